//! Prompts for models that fill in the middle or chat, and docstrings to evaluate on.

use std::collections::BTreeSet;
use std::sync::Mutex;

use repoquarry_dataset::{DocstringRow, Table, TableWriter};
use repoquarry_export::{Error, Format, Settings, Source, Style, Suites};
use repoquarry_splits::CrossRepoSplit;
use serde_json::{Value, json};

use crate::fixture::{Bench, history, test_row};
use crate::tokenizer::{Kind, counter};

fn styled(settings: &mut Settings, style: Style) {
    settings.style = style;
    settings.fim_template = (style == Style::Fim).then(|| "<S>{suffix}<P>{prefix}<M>".to_owned());
    settings.instruction = (style == Style::Chat).then(|| "Fill.\n".to_owned());
}

#[test]
fn a_style_that_shows_the_suffix_makes_an_exception_hard() {
    let mut row = test_row("x = '{suffix}'\nwith pytest.raises(", "KeyError)");
    (row.assertion_type, row.suffix) = ("pytest.raises".to_owned(), Some("):\n    f()".into()));
    let mut rows = [row];
    repoquarry_dataset::label_rows(&mut rows, 0, &Default::default());
    let bench = Bench::new(&rows, Kind::Gpt2);
    let exported = |style| {
        let row = &bench.rows(|it| styled(it, style)).1["cr_test"][0];
        json!([row["prompt"], row["completion"], row["hard"]])
    };
    assert_eq!(exported(Style::Completion)[2], false);
    assert_eq!(
        exported(Style::Fim),
        json!(["<S>):\n    f()<P>x = '{suffix}'\nwith pytest.raises(<M>", "KeyError", true])
    );
    let question = "Fill.\n\n```python\nx = '{suffix}'\nwith pytest.raises(<FILL>):\n    f()\n```";
    assert_eq!(
        exported(Style::Chat),
        json!([[{"role": "user", "content": question}], [{"role": "assistant", "content": "```python\nKeyError\n```"}], true])
    );
}

#[test]
fn every_style_keeps_its_budget_and_gives_its_targets_back() {
    let rows = history(8, true);
    let targets = BTreeSet::from_iter(
        rows.iter()
            .filter(|it| it.cross_repo_split == CrossRepoSplit::Test)
            .map(|it| it.target.clone()),
    );
    for (kind, style) in Kind::ALL.into_iter().flat_map(|it| [(it, Style::Fim), (it, Style::Chat)])
    {
        let bench = Bench::new(&rows, kind);
        let count = counter(&bench.tokenizer);
        let (manifest, exported) = bench.rows(|it| {
            styled(it, style);
            it.prompt_tokens = 90;
        });
        assert!(
            manifest.suites.iter().all(|it| it.left_out.is_empty())
                && manifest.suites[0].cut_prompts > 0
        );
        let text = |it: &Value| it.as_str().or(it[0]["content"].as_str()).unwrap().to_owned();
        assert!(exported.values().flatten().all(|row| count(&text(&row["prompt"])) <= 90));

        for format in [Format::Parquet, Format::Jsonl] {
            bench
                .export(|it| {
                    styled(it, style);
                    it.format = format;
                })
                .unwrap();
            let read = Mutex::new(BTreeSet::new());
            Suites::open(&bench.out)
                .unwrap()
                .for_each_batch("cr_test", |rows| {
                    read.lock().unwrap().extend(rows.into_iter().map(|it| it.target));
                    Ok::<_, Error>(())
                })
                .unwrap();
            assert_eq!(read.into_inner().unwrap(), targets);
        }
    }
}

#[test]
fn a_tokenizer_without_markers_is_refused_with_the_remedy() {
    let error = Bench::new(&[], Kind::Gpt2).export(|it| it.style = Style::Fim).unwrap_err();
    assert!(error.to_string().contains("--fim-template"));
}

#[test]
fn in_repo_rows_count_their_commits_since_the_cut() {
    let (_, exported) = Bench::new(&history(1, true), Kind::Gpt2).rows(|_| {});
    let counts =
        ["train", "ir_val", "ir_test", "cr_test"].map(|it| &exported[it][0]["commits_since_cut"]);
    assert_eq!(json!(counts), json!([null, 1, 2, null]));
}

#[test]
fn whole_repositories_are_held_out_and_no_pair_is_lost() {
    let bench = Bench::new(&[], Kind::Gpt2);
    let mut table =
        TableWriter::create(&bench.dataset, Table::Docstrings(CrossRepoSplit::Train), false)
            .unwrap();
    for number in 0..33 {
        let mut pair = DocstringRow::default();
        (pair.code, pair.docstring_indented) =
            (format!("def f(self, a):\n  return {number}"), "Text.".to_owned());
        (pair.repo_id, pair.function_name) =
            ((number < 30).then(|| format!("o/{}", number % 10)), Some("Shop.f".to_owned()));
        table.push(pair).unwrap();
    }
    table.finish().unwrap();
    let (_, exported) = bench.rows(|it| {
        styled(it, Style::Fim);
        (it.from, it.hold_out) = (Source::Docstrings, 40);
    });
    let sizes = exported.values().map(|rows| {
        (rows.len(), BTreeSet::from_iter(rows.iter().filter_map(|it| it["repo_id"].as_str())).len())
    });
    assert_eq!(Vec::from_iter(sizes), [(6, 2), (6, 2), (21, 6)]);
    let row = &exported["cr_test"][0];
    assert_eq!(row["signature"], "f(a)");
    assert!(row["prompt"].as_str().unwrap().ends_with("class Shop.\ndef f(self, a):\n  \"\"\"<M>"));
}
