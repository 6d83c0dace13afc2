//! Where a prompt starts and ends.

use repoquarry_dataset::{DocstringRow, Table, TableWriter};
use repoquarry_export::{Source, Suites};
use repoquarry_splits::CrossRepoSplit;

use crate::fixture::{Bench, test_row};
use crate::tokenizer::{Kind, counter};

#[test]
fn a_prompt_is_the_longest_run_of_lines_within_its_budget() {
    let pieces = [
        "a", "x", "11", " ", " ", "    ", "\n", "\n", "\t", "(", ")", ",", "'s", "==", "é",
        "e\u{301}", "😀", "<|end|>",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut prefixes = Vec::from_iter((0..120).map(|_| {
        String::from_iter((0..random.usize(..70)).map(|_| pieces[random.usize(..pieces.len())]))
            + "=="
    }));
    prefixes.extend(["a".repeat(3001), "é,\n".repeat(700) + "x", " ".repeat(2000) + "x"]);
    let rows = Vec::from_iter(prefixes.iter().map(|prefix| test_row(prefix, "1")));

    for kind in Kind::ALL {
        let bench = Bench::new(&rows, kind);
        let count = counter(&bench.tokenizer);
        for budget in [2, 7, 30, 900] {
            let (manifest, exported) = bench.rows(|settings| settings.prompt_tokens = budget);
            assert_eq!(exported["cr_test"].len(), prefixes.len(), "{kind:?} {budget}");
            let mut cut_prompts = 0;
            for (prefix, row) in prefixes.iter().zip(&exported["cr_test"]) {
                let prompt = row["prompt"].as_str().unwrap();
                let context = format!("{kind:?} {budget} {prefix:?} {prompt:?}");
                assert!(count(prompt) <= budget, "{context}");
                let cut = prefix.strip_suffix(prompt).expect(&context);
                cut_prompts += u64::from(!cut.is_empty());
                if cut.is_empty() || kind == Kind::Unsplit || prefix.len() > 1000 {
                    continue;
                }
                // Starting one line earlier, or at the start of this line, would not fit.
                let earlier =
                    cut.strip_suffix('\n').unwrap_or(cut).rfind('\n').map_or(0, |at| at + 1);
                assert!(count(&prefix[earlier..]) > budget, "{context}");
                assert!(cut.ends_with('\n') || !prompt.contains('\n'), "{context}");
            }
            assert_eq!(manifest.suites[4].cut_prompts, cut_prompts);
        }
    }
}

#[test]
fn what_a_tokenizer_joins_to_the_next_word_moves_to_the_completion() {
    let prefixes = ["assert a == \t", "self.assertTrue(", "assert ((", "assert (", "f(\n  ", "f( "];
    let rows = prefixes.map(|prefix| test_row(prefix, "x"));
    for (kind, completions) in [
        (Kind::Gpt2, [" \tx", "x", "x", "x", "  x", " x"]),
        (Kind::Qwen, [" \tx", "(x", "(x", " (x", "  x", " x"]),
    ] {
        let (_, exported) = Bench::new(&rows, kind).rows(|_| {});
        for (at, row) in exported["cr_test"].iter().enumerate() {
            assert_eq!(row["completion"], completions[at]);
            let whole = [row["prompt"].as_str().unwrap(), completions[at]].concat();
            assert_eq!(whole, [prefixes[at], "x"].concat());
        }
    }
}

#[test]
fn a_prompt_does_not_depend_on_its_target() {
    let prefix = "a = 1\n".repeat(9) + "self.assertTrue(";
    let rows = ["x)", "'a')", &"a".repeat(500)].map(|target| test_row(&prefix, target));
    let (_, exported) = Bench::new(&rows, Kind::Qwen).rows(|settings| settings.prompt_tokens = 25);
    let prompts = Vec::from_iter(exported["cr_test"].iter().map(|row| &row["prompt"]));
    assert_eq!(prompts, ["a = 1\nself.assertTrue"; 3]);
}

#[test]
fn a_row_with_no_prompt_is_counted() {
    let rows = ["  ", "x😀", "x"].map(|prefix| test_row(prefix, "1"));
    let (manifest, _) = Bench::new(&rows, Kind::Gpt2).rows(|settings| settings.prompt_tokens = 1);
    assert_eq!((manifest.suites[4].rows, manifest.suites[4].left_out["empty_prompt"]), (1, 2));
}

#[test]
fn docstrings_follow_their_code_in_their_repositorys_split() {
    let bench = Bench::new(&[], Kind::Gpt2);
    let mut table =
        TableWriter::create(&bench.dataset, Table::Docstrings(CrossRepoSplit::Train), false)
            .unwrap();
    for (number, split) in
        [None, Some(CrossRepoSplit::Val), Some(CrossRepoSplit::Train)].into_iter().enumerate()
    {
        let mut pair = DocstringRow::default();
        (pair.code, pair.cross_repo_split) = (format!("def f():\n    return {number}"), split);
        pair.docstring_indented = "Returns:\n  A number.".to_owned();
        table.push(pair).unwrap();
    }
    table.finish().unwrap();

    let (_, exported) = bench.rows(|settings| settings.from = Source::Docstrings);
    let sizes = Vec::from_iter(exported.iter().map(|(suite, rows)| (suite.as_str(), rows.len())));
    assert_eq!(sizes, [("cr_test", 0), ("cr_val", 1), ("train", 2)]);
    assert_eq!(
        exported["cr_val"][0]["prompt"],
        "def f():\n    return 1\n\n# Its Google-style docstring, with Args and Returns:\n\"\"\"\n"
    );
    assert_eq!(exported["cr_val"][0]["completion"], "Returns:\n  A number.");
    assert_ne!(exported["train"][0]["id"], exported["train"][1]["id"]);
    assert!(bench.out.join("lm_eval/repoquarry_cr_val.yaml").exists());
    assert_eq!(Suites::open(&bench.out).unwrap().sizes(), [("train", 2), ("cr_val", 1)]);
}
