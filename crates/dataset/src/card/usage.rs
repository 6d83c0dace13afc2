//! The card's opening: what the dataset is, one row of it, and code that is safe to copy.

use super::markdown::{code, size, text};
use super::{splits, suites};
use crate::{Manifest, Suite, Table, TableKind};

pub(super) fn introduction(manifest: &Manifest) -> Vec<String> {
    let mut origin = format!(
        "Training data for code models, mined from source code by {}. `report.html` says how fit it \
         is to train and evaluate on. `manifest.json` has the settings, the counts and each file's SHA-256.",
        text(&manifest.generator)
    );
    if splits(manifest).is_empty() {
        origin += " The sources gave no rows, so there is nothing to load.";
    }
    vec!["# A repoquarry dataset".to_owned(), origin]
}

pub(super) fn example(manifest: &Manifest) -> Vec<String> {
    let Some(row) = &manifest.example else { return Vec::new() };
    let (input, target) = match row.is_docstring {
        true => ("`code`", "`docstring_indented`"),
        false => ("the end of `prefix`", "`target`"),
    };
    vec![
        "## An example".to_owned(),
        format!("A row from {}. A model reads {input}:", text(&row.origin)),
        code(&row.input),
        format!("It must write {target}:"),
        code(&row.target),
    ]
}

pub(super) fn loading(manifest: &Manifest) -> Vec<String> {
    let (splits, suites) = (splits(manifest), suites(manifest));
    let Some((_, first)) = suites.first() else { return Vec::new() };
    let load = |variable, config, split| {
        format!("{variable} = load_dataset(folder, \"{config}\", split=\"{split}\")\n")
    };
    let mut snippet =
        "from datasets import load_dataset\n\nfolder = \"path/to/this/folder\"\n".to_owned();
    snippet.extend(suites.iter().map(|(suite, _)| load(suite.name(), suite.name(), suite.name())));
    let pairs = Table::of(TableKind::Docstrings, Suite::Train);
    if first.table != pairs && splits.iter().any(|split| split.table == pairs) {
        snippet += &load("pairs", "docstrings", "train");
    }
    let from = match first.table.kind() {
        TableKind::Qna => "",
        TableKind::SnapshotQna => " --from snapshots",
        _ => " --from docstrings",
    };
    let (bytes, loaded) =
        splits.iter().fold((0, 0), |sum, it| (sum.0 + it.file.bytes, sum.1 + it.file.loaded_bytes));
    let mut advice =
        "To read the rows without unpacking them to disk, add `streaming=True`.".to_owned();
    if loaded > 0 {
        advice = format!(
            "The tables take {} here, and about {} once loaded. {advice}",
            size(bytes),
            size(loaded)
        );
    }
    vec![
        "## How to use it".to_owned(),
        "To train or evaluate a model, export it. That gives prompts of bounded length, a named split \
         for each suite, and tasks for lm-evaluation-harness, whose results `repoquarry score` reads."
            .to_owned(),
        format!("```sh\nrepoquarry export path/to/this/folder bench --tokenizer YOUR_MODEL{from}\n```"),
                match first.table.kind() {
            TableKind::Qna => "Each suite is also a config, and only `train` is ever the default. The config `qna` has \
                the published layout, in which the split `cr_train` holds `train`, `ir_val` and `ir_test` together.",
            _ => "Each suite is also a config, and only `train` is ever the default.",
        }
        .to_owned(),
        format!("```python\n{snippet}```"),
        advice,
    ]
}
