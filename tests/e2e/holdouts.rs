//! The suite `ood_test`, cut-offs, tests by content, and the recipe of an existing dataset.

use serde_json::{Value, json};

use crate::support::{Row, Sandbox, Tables, read_rows};

const HOLDOUT: &str = "repos = ['a', 'b', 'old', 'young']\nholdout_after = 1990-01-01\n";

/// Only `young` began after 1990.
fn ages() -> Sandbox {
    let sandbox = Sandbox::with(&[("young", 12)]);
    for name in ["a", "b", "old"] {
        sandbox.repo(name).begin_at(86_400);
        sandbox.repo(name).grow(10);
    }
    sandbox
}

fn json_of(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("{arguments} --json")).exits(0).stdout).unwrap()
}

#[test]
fn a_young_repository_is_ood_test_from_the_build_to_the_score() {
    let sandbox = ages();
    sandbox.recipe(HOLDOUT);
    let dataset = sandbox.build("");
    assert_eq!(dataset.splits()["young"], "ood_test");
    assert_eq!(sandbox.lock()["repositories"]["young"]["split"], "ood_test");
    let rows = dataset.select("qna/ood_test", "repo_id cross_repo_split");
    assert!(rows.iter().all(|row| row == "young|ood_test"));
    assert_eq!(dataset.repository("young")["assertions"], rows.len());
    assert_eq!(dataset.rows("snapshots/qna/ood_test").len(), rows.len());
    assert!(dataset.text("README.md").contains("path: commits/ood_test.parquet"));
    assert_eq!(json_of(&sandbox, "stats dataset")["suites"][5]["rows"], rows.len());
    sandbox.run("show dataset --suite ood_test").exits(0).says("[ood_test] young");

    sandbox.run("export dataset bench --tokenizer sample").exits(0);
    let answers = read_rows(&sandbox.path("bench/ood_test.parquet"));
    let line = |row: &Row| json!({"id": row["id"], "prediction": row["completion"]});
    sandbox.write(
        "run.jsonl",
        String::from_iter(answers.iter().map(|row| format!("{}\n", line(row)))),
    );
    let scores = &json_of(&sandbox, "score bench run.jsonl")["runs"][0]["suites"]["ood_test"];
    assert_eq!(
        (&scores["rows"], &scores["exact_match"]["mean"]),
        (&json!(rows.len()), &json!(1.0))
    );
}

#[test]
fn docstrings_of_held_out_repositories_go_to_the_files_of_their_splits() {
    let sandbox = ages();
    sandbox.recipe(HOLDOUT);
    let dataset = sandbox.build("");
    let splits = dataset.select("docstrings", "cross_repo_split");
    let held_out = splits.iter().filter(|split| *split != "train").count();
    assert_eq!(json_of(&sandbox, "verify dataset")["held_out_docstrings"], held_out);
    for split in ["train", "cr_val", "cr_test", "ood_test"] {
        let wanted = vec![split; splits.iter().filter(|it| *it == split).count()];
        assert_eq!(dataset.select(&format!("docstrings/{split}"), "cross_repo_split"), wanted);
    }
    // Without histories, the lock file still knows which repositories are held out.
    let alone = sandbox.build("--only docstrings");
    alone.run.never_says("no training repository");
    assert_eq!(alone.rows("docstrings/train").len(), splits.len() - held_out);

    sandbox.run("export dataset pairs --tokenizer sample --from docstrings").exits(0);
    assert_eq!(read_rows(&sandbox.path("pairs/train.parquet")).len(), splits.len() - held_out);
    assert_eq!(read_rows(&sandbox.path("pairs/ood_test.parquet")).len(), 12);
}

#[test]
fn a_recorded_split_stays_until_a_pin_moves_it() {
    let sandbox = ages();
    sandbox.recipe("repos = ['a', 'b', 'old', 'young']");
    let before = sandbox.build("");
    assert_eq!(sandbox.lock()["version"], 1);
    let after = sandbox.build("--holdout-after 1990-01-01");
    after.run.says("young began after holdout_after, but stays in");
    assert_eq!(after.splits(), before.splits());

    sandbox.recipe("repos = ['a', 'b', 'old', 'young']\npins.old = 'ood_test'");
    assert!(sandbox.build("").select("qna/ood_test", "repo_id").iter().all(|id| id == "old"));
    assert_eq!(sandbox.lock()["version"], 2);
}

#[test]
fn a_shallow_clone_is_never_held_out_by_age() {
    let sandbox = ages();
    sandbox.git(&format!("clone --bare --depth 3 {} cut", sandbox.repo("young").file_url()));
    assert_eq!(sandbox.build("cut=cut --holdout-after 1990-01-01").splits()["cut"], "train");
}

#[test]
fn the_flag_until_cuts_every_history() {
    let sandbox = ages();
    let dataset = sandbox.build("old young --until 1990-01-01");
    assert_eq!(dataset.repository("old")["commit"], sandbox.repo("old").git("rev-parse main~10"));
    dataset.run.says("all commits of young are later");
    sandbox.try_build("old --until yesterday").exits(2).says("2024-12-31");
}

#[test]
fn a_file_that_becomes_a_test_by_content_is_one_through_its_history() {
    let sandbox = Sandbox::with(&[("a", 2)]);
    let check = "def check():\n    assert total() == 'expected'\n";
    sandbox.repo("a").commit(&[("checks.py", check)]);
    sandbox.recipe("repos = 'a'\ntests_by_content = true\nno_cap = true\ncontext = true");
    let has_row =
        |flags| sandbox.build(flags).select("qna", "test_file").contains(&"checks.py".to_owned());
    assert!(!has_row(""));
    sandbox.repo("a").commit(&[("checks.py", format!("import pytest\n{check}"))]);
    assert!(has_row(""));
    let fresh = sandbox.build_afresh("");
    assert_eq!(Tables::of(&sandbox.path("dataset")), Tables::of(&fresh.path));
    assert!(
        fresh.select("commits", "production_code_diff").iter().all(|it| !it.contains("checks.py"))
    );
}

#[test]
fn init_takes_commits_and_splits_from_a_dataset_without_a_manifest() {
    let sandbox = ages();
    sandbox.recipe(HOLDOUT);
    let splits = sandbox.build("--rules paper").splits();
    sandbox.remove("dataset/manifest.json");
    sandbox.run("init again --from dataset").exits(0);
    let recipe: Value = toml::from_str(&sandbox.read("again/dataset.toml")).unwrap();
    assert_eq!((&recipe["rules"], &recipe["tests_by_content"]), (&json!("paper"), &json!(true)));
    assert_eq!(recipe["repo"].as_array().unwrap().len(), 4);
    for repo in recipe["repo"].as_array().unwrap() {
        let id = repo["id"].as_str().unwrap();
        assert_eq!(
            (&repo["rev"], &repo["split"]),
            (&json!(sandbox.repo(id).head()), &json!(splits[id]))
        );
    }

    sandbox.write(
        "again/dataset.toml",
        sandbox.read("again/dataset.toml").replace("https://github.com/", "../"),
    );
    let again = sandbox.build("--recipe again/dataset.toml --out rebuilt");
    assert_eq!(again.rows("qna"), read_all_qna(&sandbox));
}

fn read_all_qna(sandbox: &Sandbox) -> Vec<Row> {
    let splits = ["cr_test", "cr_train", "cr_val", "ood_test"];
    splits
        .iter()
        .flat_map(|it| read_rows(&sandbox.path(format!("dataset/qna/{it}.parquet"))))
        .collect()
}

#[test]
fn the_code2lora_recipe_plans_all_its_repositories() {
    let sandbox = Sandbox::new();
    sandbox.recipe(include_str!("../../recipes/code2lora.toml"));
    assert_eq!(sandbox.would_run("").iter().filter(|task| task.starts_with("mine ")).count(), 431);
}
