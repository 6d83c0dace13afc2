//! Reads the rows of an export again.

use std::borrow::Cow;
use std::path::Path;

use rayon::prelude::*;
use repoquarry_labels::Role;
use repoquarry_records::{Cell, Record, Records, Wanted};

use repoquarry_languages::Slot;

use crate::{Error, LabelledRow, Result, Source};

#[rustfmt::skip]
const COLUMNS: [&str; 17] = [
    "id", "completion", "repo_id", "commit_sha", "assertion_type", "target_role", "slot",
    "committed_at", "target_above", "hard", "trivial", "lead", "commits_since_cut", "signature",
    "test_file", "lineno", "col_offset",
];

/// Visits the rows of one file from all threads.
pub(crate) fn for_each_batch<E: From<Error> + Send>(
    path: &Path,
    source: Source,
    visit: impl Fn(Vec<LabelledRow>) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let parts = Records::open(path, Wanted::Only(&COLUMNS)).map_err(Error::from)?.split();
    parts.into_par_iter().flat_map(ParallelBridge::par_bridge).try_for_each(|block| {
        let block = block.map_err(Error::from)?;
        visit(
            block
                .records()
                .map(|record| labelled_row(path, source, &record?))
                .collect::<Result<_>>()?,
        )
    })
}

/// Visits the id, prompt and completion of each row of one file.
pub(crate) fn for_each_text(path: &Path, mut visit: impl FnMut(&str, &str, &str)) -> Result<()> {
    for block in Records::open(path, Wanted::Only(&["id", "prompt", "completion"]))? {
        for record in block?.records() {
            let record = record?;
            let text = |name| required(path, &record, name);
            visit(&text("id")?, &text("prompt")?, &text("completion")?);
        }
    }
    Ok(())
}

fn labelled_row(path: &Path, source: Source, record: &Record<'_>) -> Result<LabelledRow> {
    let (text, optional) =
        (|name| required(path, record, name), |name| record.text(name).map(String::from));
    let flag = |name| match record.get(name) {
        Some(&Cell::Flag(flag)) => Some(flag),
        _ => None,
    };
    let number = |name| record.text(name)?.parse::<i64>().ok();
    let row = LabelledRow {
        test_file: optional("test_file"),
        position: number("lineno").zip(number("col_offset")),
        id: text("id")?.into(),
        repo_id: optional("repo_id").unwrap_or_else(|| "unknown".to_owned()),
        commit_sha: optional("commit_sha").unwrap_or_default(),
        assertion_type: String::new(),
        target: text("completion")?.into(),
        slot: Slot::new(Default::default(), repoquarry_languages::Part::Test.into()),
        target_above: optional("target_above"),
        target_role: None,
        hard: false,
        trivial: flag("trivial"),
        committed_at: optional("committed_at"),
        commits_since_cut: record.text("commits_since_cut").and_then(|it| it.parse().ok()),
        signature: None,
    };
    if source == Source::Docstrings {
        return Ok(LabelledRow { signature: Some(text("signature")?.into()), ..row });
    }
    let slot = text("slot")?.parse::<Slot>();
    let slot =
        slot.map_err(|cause| Error::malformed(path, format!("in {}, {cause}", record.position)))?;
    let role =
        Role::from_name(&text("target_role")?).ok_or_else(|| lacks(path, record, "target_role"))?;
    Ok(LabelledRow {
        assertion_type: text("assertion_type")?.into(),
        target: slot.target_in(&row.target),
        slot: slot.with_lead(record.text("lead").as_deref()),
        target_role: Some(role),
        hard: flag("hard").ok_or_else(|| lacks(path, record, "hard"))?,
        ..row
    })
}

fn required<'a>(path: &Path, record: &Record<'a>, column: &str) -> Result<Cow<'a, str>> {
    record.get(column).and_then(Cell::content).ok_or_else(|| lacks(path, record, column))
}

fn lacks(path: &Path, record: &Record<'_>, column: &str) -> Error {
    Error::malformed(path, format!("{} has no valid {column}", record.position))
}
