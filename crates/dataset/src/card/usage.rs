//! The card's opening: what the dataset is, one row of it, and code that is safe to copy.

use super::markdown::{code, size, text};
use super::{Split, splits};
use crate::{Manifest, Table, TableKind};

pub(super) fn introduction(manifest: &Manifest) -> Vec<String> {
    let mut origin = format!(
        "Training data for code models, mined from Python code by {}. `report.html` says how fit it \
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
    let splits = splits(manifest);
    let of_kind = |kind| splits.iter().filter(move |split| split.table.kind() == kind);
    let assertions = of_kind(TableKind::Qna).chain(of_kind(TableKind::SnapshotQna)).next();
    let Some(first) = assertions.or(of_kind(TableKind::Docstrings).next()) else {
        return Vec::new();
    };

    let mut snippet =
        "from datasets import load_dataset\n\nfolder = \"path/to/this/folder\"\n".to_owned();
    snippet.extend(of_kind(first.table.kind()).map(load));
    snippet.extend(of_kind(TableKind::Docstrings).filter(|_| assertions.is_some()).map(load));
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
        "To work with the tables themselves:".to_owned(),
        format!("```python\n{snippet}```"),
        advice,
    ]
}

/// The lines that load one split. Where it mixes training and evaluation rows, they part the two.
fn load(Split { config, table, .. }: &Split<'_>) -> String {
    let call = format!("load_dataset(folder, \"{config}\", split=\"{}\")", table.stem());
    match table.stem() {
        "cr_train" => format!(
            "# This split holds three suites. Do not train on all of it.\nrows = {call}\n\
             train = rows.filter(lambda row: row[\"in_repo_split\"] == \"train\")\n\
             ir_test = rows.filter(lambda row: row[\"in_repo_split\"] == \"test\")\n"
        ),
        _ if *table == Table::Docstrings => format!(
            "# Pairs from held-out repositories would leak their code into training.\npairs = {call}\n\
             pairs = pairs.filter(lambda row: row[\"cross_repo_split\"] in (None, \"train\"))\n"
        ),
        stem => format!("{stem} = {call}\n"),
    }
}
