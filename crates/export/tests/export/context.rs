//! Context never takes a prompt, or its own share of one, over the budget.

use repoquarry_dataset::{DefinitionRow, Table, TableWriter};
use repoquarry_export::Error;

use crate::fixture::{Bench, suite_of, test_row};
use crate::tokenizer::{Kind, counter};

const ROWS: usize = 40;
const TEST_FILE: &str = "# t .py\n";

/// Writes rows with random prefixes, which name random ones of twenty random definitions. Only the
/// first `stored` of those are in the table.
fn bench(kind: Kind, stored: usize) -> Bench {
    let pieces = ["a", "x", "11", " ", "    ", "\n", "\t", "(", ")", ",", "'s", "==", "é", "😀"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = |most| {
        String::from_iter((0..random.usize(..most)).map(|_| pieces[random.usize(..pieces.len())]))
    };
    let bench = Bench::new(&[], kind);
    let mut definitions = TableWriter::create(&bench.dataset, Table::Definitions, false).unwrap();
    for id in 0..stored {
        let mut row = DefinitionRow::default();
        (row.definition_id, row.path, row.text) = (id.to_string(), "a.py".into(), text(20));
        definitions.push(row).unwrap();
    }
    definitions.finish().unwrap();

    let table = Table::Qna(test_row("", "").cross_repo_split);
    let mut rows = TableWriter::create_with(
        &bench.dataset,
        table,
        repoquarry_dataset::Extras { embeddings: false, context: true },
    )
    .unwrap();
    for number in 0..ROWS {
        let mut row = test_row(&(text(90) + "=="), "1");
        row.test_file = "t\n.py".into();
        row.context_ids =
            Some((0..number % 6).map(|it| ((number + it) % 20).to_string().into()).collect());
        rows.push(row).unwrap();
    }
    rows.finish().unwrap();
    bench
}

#[test]
fn both_budgets_are_hard_caps_under_every_kind_of_tokenizer() {
    for kind in Kind::ALL {
        let bench = bench(kind, 20);
        let count = counter(&bench.tokenizer);
        for (prompt_tokens, context_tokens) in [(41, 40), (70, 45), (120, 60), (400, 300)] {
            let (manifest, exported) = bench.rows(|settings| {
                (settings.prompt_tokens, settings.context_tokens) = (prompt_tokens, context_tokens);
            });
            let (rows, mut with_context) = (&exported[suite_of(&test_row("", ""))], 0);
            let (_, plain) = bench.rows(|settings| settings.prompt_tokens = prompt_tokens);
            for (row, plain) in rows.iter().zip(&plain[suite_of(&test_row("", ""))]) {
                let [prompt, plain] = [row, plain].map(|row| row["prompt"].as_str().unwrap());
                assert_eq!(prompt.lines().last(), plain.lines().last());
                assert!(
                    count(prompt) <= prompt_tokens && prompt.ends_with('='),
                    "{kind:?} {prompt:?}"
                );
                if let Some(start) = prompt.find(TEST_FILE) {
                    let context = &prompt[..start + TEST_FILE.len()];
                    assert!(count(context) <= context_tokens, "{kind:?} {context:?}");
                    with_context += 1;
                }
            }
            assert_eq!((rows.len(), manifest.suites[4].with_context), (ROWS, with_context));
            assert!(with_context > 0, "{kind:?} {context_tokens}");
        }
    }
}

#[test]
fn a_missing_definition_is_an_error_and_not_a_shorter_prompt() {
    let result = bench(Kind::Gpt2, 19).export(|settings| settings.context_tokens = 100);
    assert!(matches!(result, Err(Error::Malformed { cause, .. }) if cause.contains("\"19\"")));
}
