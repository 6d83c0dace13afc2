//! From a dataset to prompts, and from predictions to a score.

use serde_json::{Value, json};

use crate::strategies::case;
use crate::support::{Hub, Sandbox, WORD_TOKENIZER, contents, read_rows, select};

const TESTS: &str = "\
def test_a(self):
    assert total(1) == 1000
    assert total(1) == 1000
    assert 'x' in names
    assert is_ready()
    self.assertEqual(3, add(1, 2), 'why')
    assert total(0) == 0
    with pytest.raises(KeyError):
        assert pair() == (1,
                          2)
";

/// Gives every row of an export's suite a prediction that is made from its completion.
fn predictions(sandbox: &Sandbox, suite: &str, predict: impl Fn(&str) -> Value) -> String {
    let rows = read_rows(&sandbox.path(format!("bench/{suite}.parquet")));
    let lines =
        rows.iter().map(|row| json!({"id": row["id"], "prediction": predict(&row["completion"])}));
    lines.map(|line| format!("{line}\n")).collect()
}

fn exported() -> Sandbox {
    let sandbox = case();
    sandbox.build("a b c d --only qna");
    sandbox.run("export dataset bench --tokenizer sample --prompt-tokens 60").exits(0);
    sandbox
}

fn scores(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("score {arguments} --json")).exits(0).stdout)
        .unwrap()
}

#[test]
fn a_table_that_is_not_the_manifests_is_refused_by_name() {
    let sandbox = exported();
    sandbox.write("run.jsonl", predictions(&sandbox, "cr_test", |it| json!(it)));
    let cases = [
        ("dataset/qna/cr_train.parquet", "export dataset other --tokenizer sample"),
        ("dataset/qna/cr_val.parquet", "score dataset run.jsonl"),
        ("bench/cr_test.parquet", "score bench run.jsonl"),
    ];
    for (table, command) in cases {
        let whole = std::fs::read(sandbox.path(table)).unwrap();
        let mut damaged = whole.clone();
        damaged[whole.len() / 3] ^= 1;
        sandbox.write(table, damaged);
        sandbox.run(command).exits(1).says(&format!("{table} is damaged"));
        sandbox.remove(table);
        sandbox.run(command).exits(1).says(&format!("{table} is missing"));
        sandbox.write(table, whole);
        sandbox.run(command).exits(0);
    }
}

#[test]
fn scores_replace_only_earlier_scores() {
    let sandbox = exported();
    let text =
        predictions(&sandbox, "cr_test", |it| json!(it)).replace("{\"id", "{\"run\":\"a\",\"id");
    ["base.jsonl", "tuned.jsonl", "notes.html"].iter().for_each(|name| sandbox.write(name, &text));
    for (flag, name) in
        [("--html", "base.jsonl"), ("--rows", "base.jsonl"), ("--html", "notes.html")]
    {
        sandbox.run(&format!("score bench {flag} {name} tuned.jsonl")).exits(2).says(name);
        assert_eq!(sandbox.read(name), text);
    }
    for _ in 0..2 {
        sandbox.run("score bench tuned.jsonl --html page.html --rows rows.jsonl").exits(0);
    }
    sandbox.run("score bench tuned.jsonl --html rows.jsonl").exits(2);
    sandbox.run("score bench tuned.jsonl --html new --rows new").exits(2).says("the same file");
}

#[test]
fn no_baseline_gets_a_hard_row_right_and_the_report_counts_the_same_rows() {
    let sandbox = Sandbox::new();
    let test = |name: &str, values: &[&str]| {
        let lines = values
            .iter()
            .enumerate()
            .map(|(n, value)| format!("    assert {name}({n}) == {value}\n"));
        format!("def test_{name}():\n{}", String::from_iter(lines))
    };
    sandbox.repo("a").commit(&[("test_a.py", test("a", &["'usual'", "'other'", "'usual'"]))]);
    let repeat = "def test_a(self):\n    self.assertEqual(\n        a(1),\n        'other')\n";
    let held_out = test("b", &["\"usual\"", "[1, 2]", "[1,2]", "result", "None"]) + repeat;
    sandbox.repo("b").commit(&[("test_b.py", held_out)]);
    sandbox.recipe("repos = ['a', 'b']\npins = { a = 'train', b = 'cr_test' }");
    sandbox.build("").run.says("(1 of 6) are hard");
    sandbox.run("export dataset bench --tokenizer sample --hard").exits(0);
    assert_eq!(
        select(&read_rows(&sandbox.path("bench/cr_test.parquet")), "completion"),
        [" [1, 2]"]
    );
}

#[test]
fn every_row_is_labelled() {
    let sandbox = Sandbox::new();
    sandbox.repo("a").commit(&[("test_a.py", TESTS)]);
    let dataset = sandbox.build("a --no-cap");
    assert_eq!(
        dataset.select("qna", "target target_role trivial verbatim copyable"),
        [
            "1000|expected|false|true|false",
            "1000|expected|false|true|true",
            "names|container|false|true|false",
            "is_ready()|condition|false|true|false",
            "add(1, 2))|actual|false|false|false",
            "0|expected|true|true|false",
            "KeyError)|exception|false|true|false",
            "(1, 2)|expected|true|false|false",
        ]
    );
    for table in ["qna", "commits", "snapshots/qna", "snapshots/commits"] {
        assert_eq!(dataset.select(table, "committed_at")[0], "2020-01-01T12:00:00Z", "{table}");
    }
    let ids = dataset.select("qna", "id");
    let capped = sandbox.build("a --seed 1 --out capped").select("qna", "id");
    assert!(capped.len() == 4 && capped.iter().all(|id| ids.contains(id)));
}

#[test]
fn an_export_holds_each_row_once_and_has_the_same_bytes_on_one_thread() {
    let mut sandbox = exported();
    let dataset = sandbox.build("a b c d --only qna");
    let suites = ["train", "ir_val", "ir_test", "cr_val", "cr_test"];
    let pairs =
        suites.map(|suite| read_rows(&sandbox.path(format!("bench/{suite}.parquet")))).concat();
    let rows = dataset.rows("qna");
    assert_eq!(pairs.len(), rows.len());
    for row in &rows {
        let pair = pairs.iter().find(|pair| pair["id"] == row["id"]).unwrap();
        let whole = format!("{}{}", row["prefix"], row["target"]);
        assert!(whole.ends_with(&format!("{}{}", pair["prompt"], pair["completion"])));
        assert!(!pair["prompt"].ends_with(' ') && pair["completion"].starts_with(' '));
    }
    sandbox.set("RAYON_NUM_THREADS", "1");
    sandbox.run("export dataset again --tokenizer sample --prompt-tokens 60").exits(0);
    assert!(contents(&sandbox.path("again")) == contents(&sandbox.path("bench")));
}

#[test]
fn an_export_counts_what_it_leaves_out_and_takes_its_tokenizer_from_the_hub() {
    let mut sandbox = exported();
    let hub = Hub::new(&[("tokenizer.json", WORD_TOKENIZER)]);
    sandbox.use_hub(&hub);
    sandbox.run("export dataset few --tokenizer o/n --offline").exits(1).says("downloads are off");
    let run = sandbox.run("export dataset few --tokenizer o/n --per-commit 1").exits(0);
    run.says("left out: over_per_commit").says("Wrote few/");
    let mut commits = select(&read_rows(&sandbox.path("bench/cr_test.parquet")), "commit_sha");
    commits.dedup();
    assert_eq!(select(&read_rows(&sandbox.path("few/cr_test.parquet")), "commit_sha"), commits);
    assert!(sandbox.read("few/export.json").contains(r#""tokenizer_name": "o/n""#));
}

#[test]
fn a_wrong_export_request_is_refused_with_its_remedy() {
    let sandbox = exported();
    sandbox.build("a --rules paper --out paper");
    sandbox.write("mine/README.md", "mine");
    for (arguments, words) in [
        ("dataset out", "--tokenizer"),
        ("dataset out --tokenizer none", "name your model's tokenizer"),
        ("dataset out --tokenizer ./missing", "missing"),
        ("nowhere out --tokenizer sample", "name a dataset's folder"),
        ("dataset out --tokenizer sample --from docstrings", "has no docstrings tables"),
        ("dataset out --tokenizer sample --since 1/2/2020", "such as 2025-04-01"),
        ("paper out --tokenizer sample --since 2020-01-02", "--rules strict"),
        ("dataset mine --tokenizer sample", "is in the way"),
    ] {
        sandbox.run(&format!("export {arguments}")).exits(2).says(words);
        assert!(!sandbox.path("out").exists(), "{arguments}");
    }
    assert_eq!(sandbox.read("mine/README.md"), "mine");
}

#[test]
fn runs_score_the_same_on_a_dataset_and_on_its_export() {
    let sandbox = exported();
    let requoted = |it: &str| json!(it.replace('\'', "\"") + ", 'why'\n    assert more()");
    sandbox.write("right.jsonl", predictions(&sandbox, "cr_test", requoted));
    sandbox.write("wrong.jsonl", predictions(&sandbox, "cr_test", |it| json!(format!("{it} + 1"))));
    let result = scores(&sandbox, "bench wrong.jsonl tuned=right.jsonl --rows rows.jsonl");
    assert_eq!(result, scores(&sandbox, "dataset wrong.jsonl tuned=right.jsonl"));

    let [wrong, right] = [0, 1].map(|run| &result["runs"][run]["suites"]["cr_test"]);
    assert_eq!([&wrong["exact_match"]["mean"], &right["exact_match"]["mean"]], [0.0, 1.0]);
    assert_eq!(right["difference"]["exact_match"]["mean"], 1.0);
    assert_eq!(right["rows"], sandbox.read("rows.jsonl").lines().count() / 2);
    let table = sandbox.run("score bench wrong.jsonl tuned=right.jsonl").exits(0);
    table.says("tuned").says("commonest_target").says("target_above").never_says("ir_val");
}

#[test]
fn predictions_are_read_as_people_save_them_or_refused_by_line() {
    let sandbox = exported();
    let clean = predictions(&sandbox, "cr_test", |it| json!(it));
    let suite = |arguments| scores(&sandbox, arguments)["runs"][0]["suites"]["cr_test"].clone();
    sandbox.write("clean.jsonl", &clean);
    sandbox.write("saved.jsonl", format!("\u{feff}{}", clean.replace("}\n", ",\"n\":1}\r\n\r\n")));
    assert_eq!(suite("bench saved.jsonl"), suite("bench clean.jsonl"));
    sandbox.write("null.jsonl", predictions(&sandbox, "cr_test", |_| Value::Null));
    assert_eq!(suite("bench null.jsonl")["exact_match"]["mean"], 0.0);

    let (first, rows) = (clean.lines().next().unwrap(), clean.lines().count());
    sandbox.write("one.jsonl", first);
    assert_eq!(suite("bench one.jsonl")["missing"], rows - 1);
    assert_eq!(suite("bench one.jsonl --partial")["exact_match"]["mean"], 1.0);
    sandbox.write("twice.jsonl", format!("{first}\n{first}\n"));
    sandbox.run("score bench twice.jsonl").exits(2).says("twice.jsonl, line 2").says("repeated");
    sandbox.write("numbers.csv", "id,prediction\n0,a\n1,b\n");
    sandbox.run("score bench numbers.csv").exits(2).says("line 2").says("ids look like");
}
