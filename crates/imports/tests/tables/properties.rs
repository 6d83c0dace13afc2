use fastrand::Rng;
use serde_json::json;

use crate::parquet_files::{parquet, strings};
use crate::{gzip, pairs, rows};

fn random_pairs(random: &mut Rng, count: usize) -> Vec<[String; 2]> {
    let alphabet: Vec<char> = "ab \t\n\"',;|\\{é語".chars().collect();
    let mut text = || {
        let tail = (0..random.usize(..200)).filter_map(|_| random.choice(&alphabet).copied());
        std::iter::once('x').chain(tail).collect()
    };
    (0..count).map(|_| [text(), text()]).collect()
}

fn in_every_format(pairs: &[[String; 2]]) -> Vec<(&'static str, Vec<u8>)> {
    let lines: String = pairs
        .iter()
        .map(|[code, doc]| format!("{}\n", json!({"code": code, "docstring": doc})))
        .collect();
    let delimited = |separator| {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["code", "docstring"]).unwrap();
        pairs.iter().for_each(|pair| writer.write_record(pair).unwrap());
        writer.into_inner().unwrap()
    };
    let column =
        |index: usize| strings(&pairs.iter().map(|pair| &*pair[index]).collect::<Vec<_>>());
    vec![
        ("a.jsonl.gz", gzip(&lines)),
        ("a.jsonl", lines.into()),
        ("a.csv", delimited(b',')),
        ("a.tsv.gz", gzip(delimited(b'\t'))),
        ("a.parquet", parquet(vec![("code", column(0)), ("docstring", column(1))])),
    ]
}

#[test]
fn every_format_gives_back_what_was_written() {
    let mut random = Rng::with_seed(1);
    for count in [0, 1, 256, 700] {
        let written = random_pairs(&mut random, count);
        for (name, bytes) in in_every_format(&written) {
            assert!(pairs(name, bytes) == written, "{name}, {count} rows");
        }
    }
}

#[test]
fn damage_gives_rows_or_a_message_and_never_passes_through_gzip() {
    let mut random = Rng::with_seed(2);
    for (name, clean) in in_every_format(&random_pairs(&mut random, 3)) {
        let expected = rows(name, &clean).unwrap();
        for _ in 0..300 {
            let (mut bytes, place) = (clean.clone(), random.usize(..clean.len()));
            match random.bool() {
                true => bytes[place] = random.u8(..),
                false => bytes.truncate(place),
            }
            match rows(name, bytes) {
                Ok(found) => {
                    assert!(!name.ends_with(".gz") || found == expected, "{name} at {place}")
                }
                Err(error) => assert!(error.to_string().contains(name), "{error}"),
            }
        }
    }
}
