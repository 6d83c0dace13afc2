//! Reads the rows of an export again.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use repoquarry_dataset::TableReader;
use repoquarry_labels::Role;
use repoquarry_score::Slot;
use serde::Deserialize;

use crate::input::{self, Columns};
use crate::{Error, Format, LabelledRow, Result};

const REQUIRED: [&str; 7] =
    ["id", "completion", "repo_id", "commit_sha", "assertion_type", "target_role", "slot"];
const OTHERS: [&str; 3] = ["committed_at", "target_above", "hard"];
/// About how much of a JSON Lines file one thread parses at a time.
const BLOCK_BYTES: u64 = 4 << 20;

#[derive(Deserialize)]
struct StoredRow {
    id: String,
    completion: String,
    repo_id: String,
    commit_sha: String,
    assertion_type: String,
    target_role: String,
    slot: String,
    committed_at: Option<String>,
    target_above: Option<String>,
    hard: bool,
}

impl StoredRow {
    /// The error is the cause, without the file or the row.
    fn parse(self) -> Result<LabelledRow, String> {
        let slot = self.slot.parse::<Slot>().map_err(|error| error.to_string())?;
        let unknown_role = || format!("{:?} is not a target role", self.target_role);
        Ok(LabelledRow {
            target: slot.target_in(&self.completion).to_owned(),
            target_role: Role::from_name(&self.target_role).ok_or_else(unknown_role)?,
            slot,
            id: self.id,
            repo_id: self.repo_id,
            commit_sha: self.commit_sha,
            assertion_type: self.assertion_type,
            target_above: self.target_above,
            hard: self.hard,
            committed_at: self.committed_at,
        })
    }
}

/// Visits the rows of one file from all threads. It is an error if the file does not have the
/// number of rows that the manifest lists.
pub(crate) fn for_each_batch<E: From<Error> + Send>(
    path: &Path,
    format: Format,
    listed_rows: u64,
    visit: impl Fn(Vec<LabelledRow>) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let found = AtomicU64::new(0);
    let visit = |rows: Vec<LabelledRow>| {
        found.fetch_add(rows.len() as u64, Ordering::Relaxed);
        visit(rows)
    };
    match format {
        Format::Parquet => {
            let reader = TableReader::open(path).map_err(Error::from)?;
            let names = [&REQUIRED[..], &OTHERS].concat();
            Vec::from_iter(reader.row_groups()).into_par_iter().try_for_each(|group| {
                let mut rows = Vec::new();
                input::for_each_batch(path, &reader, group, &names, |it| {
                    read_batch(it, &mut rows)
                })?;
                visit(rows)
            })?;
        }
        Format::Jsonl => blocks(path)?.par_bridge().try_for_each(|block| {
            let (first_line, bytes) = block?;
            visit(read_lines(path, first_line, &bytes)?)
        })?,
    }
    match found.into_inner() {
        found if found == listed_rows => Ok(()),
        found => {
            let cause =
                format!("it has {found} rows, but the export's manifest lists {listed_rows}");
            Err(Error::malformed(path, cause).into())
        }
    }
}

/// Visits the id, prompt and completion of each row of one file.
pub(crate) fn for_each_text(
    path: &Path,
    format: Format,
    mut visit: impl FnMut(&str, &str, &str),
) -> Result<()> {
    #[derive(Deserialize)]
    struct Texts {
        id: String,
        prompt: String,
        completion: String,
    }
    let names = ["id", "prompt", "completion"];
    match format {
        Format::Parquet => {
            input::for_each_batch(path, &TableReader::open(path)?, 0..u64::MAX, &names, |columns| {
                let [id, prompt, completion] = names.map(|name| columns.text(name));
                for at in 0..columns.batch.len() {
                    visit(id.required(at)?, prompt.required(at)?, completion.required(at)?);
                }
                Ok(())
            })
        }
        Format::Jsonl => blocks(path)?.try_for_each(|block| {
            for row in serde_json::Deserializer::from_slice(&block?.1).into_iter::<Texts>() {
                let row = row.map_err(|error| Error::malformed(path, error.to_string()))?;
                visit(&row.id, &row.prompt, &row.completion);
            }
            Ok(())
        }),
    }
}

fn read_batch(columns: Columns, rows: &mut Vec<LabelledRow>) -> Result<()> {
    let [id, completion, repo_id, commit_sha, assertion_type, target_role, slot] =
        REQUIRED.map(|name| columns.text(name));
    let [committed_at, target_above] = ["committed_at", "target_above"].map(|it| columns.text(it));
    let hard = columns.batch.booleans("hard");
    for at in 0..columns.batch.len() {
        let no_hard = || columns.malformed(at, "hard is neither true nor false");
        let row = StoredRow {
            id: id.required(at)?.to_owned(),
            completion: completion.required(at)?.to_owned(),
            repo_id: repo_id.required(at)?.to_owned(),
            commit_sha: commit_sha.required(at)?.to_owned(),
            assertion_type: assertion_type.required(at)?.to_owned(),
            target_role: target_role.required(at)?.to_owned(),
            slot: slot.required(at)?.to_owned(),
            committed_at: committed_at.optional(at).map(str::to_owned),
            target_above: target_above.optional(at).map(str::to_owned),
            hard: hard.and_then(|column| column.get(at)).ok_or_else(no_hard)?,
        };
        rows.push(row.parse().map_err(|cause| columns.malformed(at, cause))?);
    }
    Ok(())
}

/// The file in blocks of whole lines, each with the number of its first line.
fn blocks(path: &Path) -> Result<impl Iterator<Item = Result<(usize, Vec<u8>)>>> {
    let mut file = BufReader::new(File::open(path).map_err(Error::reading(path))?);
    let mut next_line = 1;
    Ok(std::iter::from_fn(move || {
        let mut block = Vec::new();
        let read = file.by_ref().take(BLOCK_BYTES).read_to_end(&mut block);
        if let Err(cause) = read.and_then(|_| file.read_until(b'\n', &mut block)) {
            return Some(Err(Error::reading(path)(cause)));
        }
        let first_line = next_line;
        next_line += memchr::memchr_iter(b'\n', &block).count();
        (!block.is_empty()).then_some(Ok((first_line, block)))
    }))
}

fn read_lines(path: &Path, first_line: usize, block: &[u8]) -> Result<Vec<LabelledRow>> {
    let lines = block.split(|&byte| byte == b'\n').zip(first_line..);
    let row = |(line, number): (&[u8], usize)| {
        let stored = serde_json::from_slice(line).map_err(|error| error.to_string());
        let row = stored.and_then(StoredRow::parse);
        row.map_err(|cause| Error::malformed(path, format!("in row {number}, {cause}")))
    };
    lines.filter(|(line, _)| !line.trim_ascii().is_empty()).map(row).collect()
}
