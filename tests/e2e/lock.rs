//! What `dataset.lock` records, and what `--locked` refuses.

use crate::imports::json_line;
use crate::support::{Sandbox, WORD_TOKENIZER, contents};

#[test]
fn the_lock_is_beside_the_recipe_or_else_in_the_dataset_and_paths_follow_head() {
    let sandbox = Sandbox::with(&[("a", 3)]);
    sandbox.build("a --out typed");
    assert!(sandbox.path("typed/dataset.lock").exists() && !sandbox.path("dataset.lock").exists());
    sandbox.write("project/mine.toml", "repos = '../a'");
    for _ in 0..2 {
        sandbox.repo("a").grow(1);
        sandbox.build("--recipe project/mine.toml");
        assert!(sandbox.read("project/dataset.lock").contains(&sandbox.repo("a").head()));
    }
    assert!(!sandbox.path("dataset/dataset.lock").exists());
}

#[test]
fn locked_refuses_each_difference_and_changes_nothing() {
    let recipe = "repos = ['a', 'b']\n[[import]]\nsource = 'A'\npath = 'a.jsonl'";
    let with = |keys: &str| format!("{keys}\n{recipe}");
    let files = [
        ("dataset.toml", recipe),
        ("a.jsonl", &json_line("a")),
        ("tokenizer.json", WORD_TOKENIZER),
    ];
    let sandbox = Sandbox::with(&[("a", 4), ("b", 3), ("c", 3)]);
    let restore = || files.iter().for_each(|(name, text)| sandbox.write(name, text));
    restore();
    let folder = sandbox.build("--tokenizer tokenizer.json").path;
    let before = (sandbox.read("dataset.lock"), contents(&folder));
    for (name, text, words) in [
        ("dataset.toml", recipe.replace("'b'", "'b', 'c'"), "the repository c is new"),
        ("dataset.toml", recipe.replace(", 'b'", ""), "the repository b is gone"),
        ("dataset.toml", with("until = 2020-01-03"), "the repository a: cut-off"),
        ("dataset.toml", with("seed = 1"), "seed 3407 -> 1"),
        ("dataset.toml", with("pins.a = 'test'"), "split train -> cr_test"),
        ("a.jsonl", json_line("b"), "the import A: digest"),
        ("tokenizer.json", WORD_TOKENIZER.replace('?', "!"), "the tokenizer: digest"),
    ] {
        sandbox.write(name, text);
        sandbox.try_build("--tokenizer tokenizer.json --locked").exits(2).says(words);
        assert!((sandbox.read("dataset.lock"), contents(&folder)) == before, "{words}");
        restore();
    }
    for flags in ["--only qna", "--only docstrings", "--no-cap"] {
        sandbox.build(&format!("--tokenizer tokenizer.json --locked {flags}"));
    }
    sandbox.repo("b").grow(1);
    sandbox.try_build("--tokenizer tokenizer.json --locked").exits(2).says("repository b: commit");
}

#[test]
fn no_repository_changes_split_as_others_come_go_grow_or_fail() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let sandbox = Sandbox::with(&names.map(|name| (name, 3)));
    let (mut random, mut seen) = (fastrand::Rng::with_seed(1), std::collections::BTreeMap::new());
    for round in 0..12 {
        let mut listed = random.choose_multiple(names, 2 + round % 6);
        sandbox.repo(listed[0]).grow(2);
        let failing = format!("{}=./absent", listed.pop().unwrap());
        sandbox.recipe(&format!("repos = {:?}", [listed, vec![&failing]].concat()));
        let dataset = sandbox.dataset("dataset", sandbox.try_build("--only qna").exits(1));
        for (id, split) in dataset.splits() {
            assert_eq!(*seen.entry(id).or_insert(split.clone()), split, "round {round}");
        }
    }
    assert!(["train", "cr_val", "cr_test"].iter().all(|split| seen.values().any(|it| it == split)));
}

#[test]
fn a_fork_that_comes_later_joins_its_origin_even_after_that_has_left() {
    let sandbox = Sandbox::with(&[("a", 3), ("b", 3), ("c", 3)]);
    let splits = sandbox.build("a b c").splits();
    let (held_out, _) = splits.iter().find(|(_, split)| *split == "cr_test").unwrap();
    sandbox.git(&format!("clone --bare {held_out} fork"));
    assert_eq!(sandbox.build("fork=fork").splits()["fork"], "cr_test");
}

#[test]
fn pins_win_over_the_lock_and_may_not_part_a_family() {
    let sandbox = Sandbox::with(&[("a", 5), ("b", 3), ("c", 3)]);
    sandbox.git("clone --bare a fork");
    let repos = "repos = ['a', 'b', 'c', 'fork=fork']";
    for split in ["train", "cr_val", "cr_test"] {
        sandbox.recipe(&format!("{repos}\npins.a = '{split}'"));
        let splits = sandbox.build("").splits();
        assert_eq!([&splits["a"], &splits["fork"]], [split; 2]);
        assert_eq!(sandbox.lock()["repositories"]["a"]["split"], split);
    }
    sandbox.recipe(&format!("{repos}\npins = {{a = 'train', fork = 'test'}}"));
    sandbox.try_build("").exits(2).says("must stay together");
}

#[test]
fn a_lock_saved_by_an_editor_works_and_a_damaged_one_is_named_and_kept() {
    let sandbox = Sandbox::with(&[("a", 3)]);
    sandbox.recipe("repos = 'a'");
    sandbox.build("");
    let lock = sandbox.read("dataset.lock");
    sandbox.write("dataset.lock", format!("\u{feff}{}", lock.replace('\n', "\r\n")));
    sandbox.build("--locked");
    for text in [lock.replace("[splits]", "<<<<<<< HEAD"), lock.replace("\"train\"", "\"trian\"")] {
        sandbox.write("dataset.lock", &text);
        let line = 1 + lock.lines().zip(text.lines()).position(|(old, new)| old != new).unwrap();
        sandbox.try_build("").exits(2).says(&format!("dataset.lock: line {line}:"));
        assert_eq!(sandbox.read("dataset.lock"), text);
    }
}

#[test]
fn a_source_added_on_the_command_line_keeps_the_recipes_splits() {
    let sandbox = Sandbox::with(&[("a", 3), ("b", 3), ("c", 3), ("d", 3)]);
    sandbox.recipe("repos = ['a', 'b', 'c']\npins = { a = 'test', b = 'test', c = 'test' }");
    sandbox.build("");
    sandbox.recipe("repos = ['a', 'b', 'c']");
    sandbox.build("--recipe dataset.toml d");
    assert_eq!(sandbox.read("dataset/dataset.lock").matches("split = \"cr_test\"").count(), 3);
    sandbox.try_build("").exits(0).says("there is no training repository");
}

#[test]
fn a_shallow_clone_stays_with_its_origin() {
    let sandbox = Sandbox::with(&[("a", 4), ("b", 3)]);
    sandbox.git(&format!("clone --quiet --depth 2 {} cut", sandbox.repo("a").file_url()));
    sandbox.recipe("repos = ['a', 'b', 'cut=cut']");
    sandbox.build("");
    let lock = sandbox.lock();
    assert_eq!(lock["repositories"]["a"]["split"], lock["repositories"]["cut"]["split"]);
}

#[test]
fn another_file_url_under_the_same_id_is_not_held_to_the_old_commit() {
    let sandbox = Sandbox::with(&[("a", 3)]);
    sandbox.git("clone --quiet --bare a behind");
    sandbox.repo("a").grow(1);
    sandbox.build(&format!("x=file://{}", sandbox.path("behind").display()));
    sandbox.build(&format!("x={}", sandbox.repo("a").file_url()));
    assert!(sandbox.read("dataset/dataset.lock").contains(&sandbox.repo("a").head()));
}

#[test]
fn the_cards_command_gives_the_same_bytes() {
    let sandbox = Sandbox::with(&[("a", 12)]);
    sandbox.recipe("repos = ['a']");
    let built = sandbox.build("--rules paper --seed 5 --no-cap --only qna");
    let card = sandbox.read("dataset/README.md");
    let flags = card.lines().find_map(|line| line.strip_prefix("repoquarry build-dataset "));
    assert_eq!(sandbox.build(&format!("{} --out again", flags.unwrap())).tables, built.tables);
}
