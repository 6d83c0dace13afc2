//! Reads the rows of an export again.

use std::path::Path;

use rayon::prelude::*;
use repoquarry_labels::Role;
use repoquarry_languages::Slot;
use repoquarry_records::{Cell, Record, Records, Wanted};

use crate::{Error, LabelledRow, Result};

#[rustfmt::skip]
const COLUMNS: [&str; 10] = [
    "id", "completion", "repo_id", "commit_sha", "assertion_type", "target_role", "slot",
    "committed_at", "target_above", "hard",
];

/// Visits the rows of one file from all threads.
pub(crate) fn for_each_batch<E: From<Error> + Send>(
    path: &Path,
    visit: impl Fn(Vec<LabelledRow>) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let parts = Records::open(path, Wanted::Only(&COLUMNS)).map_err(Error::from)?.split();
    parts.into_par_iter().flat_map(ParallelBridge::par_bridge).try_for_each(|block| {
        let block = block.map_err(Error::from)?;
        visit(block.records().map(|record| labelled_row(path, &record?)).collect::<Result<_>>()?)
    })
}

/// Visits the id, prompt and completion of each row of one file.
pub(crate) fn for_each_text(path: &Path, mut visit: impl FnMut(&str, &str, &str)) -> Result<()> {
    for block in Records::open(path, Wanted::Only(&["id", "prompt", "completion"]))? {
        for record in block?.records() {
            let record = record?;
            let text = |name| record.text(name).ok_or_else(|| lacks(path, &record, name));
            visit(&text("id")?, &text("prompt")?, &text("completion")?);
        }
    }
    Ok(())
}

fn labelled_row(path: &Path, record: &Record<'_>) -> Result<LabelledRow> {
    let text = |name| record.text(name).ok_or_else(|| lacks(path, record, name));
    let slot = text("slot")?.parse::<Slot>();
    let slot =
        slot.map_err(|cause| Error::malformed(path, format!("in {}, {cause}", record.position)))?;
    let Some(&Cell::Flag(hard)) = record.get("hard") else {
        return Err(lacks(path, record, "hard"));
    };
    Ok(LabelledRow {
        id: text("id")?.into(),
        repo_id: text("repo_id")?.into(),
        commit_sha: text("commit_sha")?.into(),
        assertion_type: text("assertion_type")?.into(),
        target: slot.target_in(&text("completion")?).to_owned(),
        slot,
        target_above: record.text("target_above").map(Into::into),
        target_role: Role::from_name(&text("target_role")?)
            .ok_or_else(|| lacks(path, record, "target_role"))?,
        hard,
        committed_at: record.text("committed_at").map(Into::into),
    })
}

fn lacks(path: &Path, record: &Record<'_>, column: &str) -> Error {
    Error::malformed(path, format!("{} has no valid {column}", record.position))
}
