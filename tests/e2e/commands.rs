//! Exit statuses, and the commands beside `build-dataset`.

use serde_json::Value;

use crate::support::{Run, Sandbox};

#[test]
fn bad_usage_exits_2_with_its_cause_and_writes_no_dataset() {
    let sandbox = Sandbox::with(&[("a", 1)]);
    sandbox.write("typo.toml", "repos = 'a'\n\n[cap]\nper_fil = 2\n");
    sandbox.write("shares.toml", "repos = 'a'\nin_repo_shares = {train = 70}\n");
    for (arguments, words) in [
        ("build-dataset", "repoquarry init"),
        ("build-dataset a --onyl qna", "--only"),
        ("build-dataset a --only tests", "qna, docstrings and snapshots"),
        ("build-dataset a --jobs 0", "1 or more"),
        ("build-dataset a --locked --update", "--update"),
        ("build-dataset a --locked", "--locked needs this file"),
        ("build-dataset --import a.jsonl", "SOURCE=PATH"),
        ("build-dataset --repos-from absent.txt", "absent.txt"),
        ("build-dataset --recipe typo.toml", "typo.toml: line 4"),
        ("build-dataset --recipe shares.toml", "do not add up"),
        ("smartcap typo.toml out.parquet", "typo.toml"),
        ("verify absent", "absent"),
        ("stats a", "a"),
        ("rebuild", "rebuild"),
    ] {
        let run = sandbox.run(arguments).exits(2);
        assert!(run.stdout.is_empty() && run.stderr.contains(words), "{arguments}: {run:?}");
        assert!(!sandbox.path("dataset/manifest.json").exists());
    }
}

#[test]
fn init_writes_a_recipe_that_fills_every_split_offline() {
    let sandbox = Sandbox::new();
    sandbox.run("init").exits(0);
    let dataset = sandbox.dataset("dataset", sandbox.run("build-dataset --offline").exits(0));
    assert_eq!(dataset.tables.0.len(), 19);
    assert!(dataset.manifest["files"].as_array().unwrap().iter().all(|file| file["rows"] != 0));
    assert!(dataset.funnel("github-repos").contains("too_few_tokens"));

    sandbox.recipe(include_str!("../../dataset.toml"));
    assert_eq!(sandbox.run("build-dataset --offline").exits(0).tasks_run(), 0);

    sandbox.recipe("# mine");
    sandbox.run("init").exits(2).says("exists already");
    assert_eq!(sandbox.read("dataset.toml"), "# mine");
}

#[test]
fn help_has_examples_and_each_shell_has_completions() {
    let sandbox = Sandbox::new();
    for command in ["", "build-dataset", "graph", "init", "clean", "smartcap", "verify", "show"] {
        sandbox.run(&format!("{command} --help")).exits(0).says("Example");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.run(&format!("completions {shell}")).exits(0).says("repos-from");
    }
}

#[test]
fn stats_and_show_tell_what_the_tables_hold() {
    let sandbox = Sandbox::with(&[("a", 10)]);
    sandbox.build("a");
    let json = |command| serde_json::from_str::<Value>(&sandbox.run(command).exits(0).stdout);
    let stats = json("stats dataset --json").unwrap();
    assert_eq!([&stats["suites"][0]["assertions"], &stats["suites"][0]["rows"]], [40, 29]);
    assert_eq!(stats["assertion_types"]["assert"], 40);
    assert_eq!(json("verify dataset --json").unwrap()["sound"], true);

    let shown = sandbox.run("show dataset --suite ir_test --repo a -n 99").exits(0);
    shown.says("assert version() == ⟦'v9.0'⟧");
    assert_eq!(shown.stdout.matches("[ir_test] a").count(), 6);
    sandbox.run("show dataset --docstrings").exits(0).says("Works out the a step");
    sandbox.run("show dataset --repo b").exits(2);
}

#[test]
fn a_closed_pipe_is_a_clean_exit() {
    let sandbox = Sandbox::new();
    for arguments in [
        "build-dataset --sample",
        "graph --sample",
        "show dataset",
        "stats dataset",
        "verify dataset --json",
        "completions bash",
        "--help",
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = sandbox.command(arguments);
        Run::of(command.stdout(closed.try_clone().unwrap()).stderr(closed)).exits(0);
    }
}

#[test]
fn the_docstring_recipe_names_the_original_sources() {
    let sandbox = Sandbox::new();
    sandbox.recipe(include_str!("../../recipes/google-docstrings.toml"));
    let tasks = sandbox.would_run("");
    let of_kind = |kind| Vec::from_iter(tasks.iter().filter_map(|task| task.strip_prefix(kind)));
    assert_eq!((of_kind("docstrings ").len(), of_kind("mine ").len()), (30, 0));
    assert_eq!(of_kind("import "), ["CodeSearchNet", "juraj-google-style"]);
}
