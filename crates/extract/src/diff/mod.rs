//! Writes the production diff of each kept commit, in git's unified format.
//!
//! *Production files* are the source, `.md` and `.rst` files that are neither tests nor vendored. A
//! diff is made in two stages: `plan` chooses the files from their sizes, and `write` reads them.

mod compare;
mod header;
mod hunks;
mod lines;
mod patch;

use std::cmp::Reverse;

use self::patch::{Patch, patches};
use crate::error::Result;
use crate::objects::{Objects, Reader};
use crate::renames::{FileChange, detect_renames};
use crate::rules::{Limits, Rules};
use crate::tree::{Blob, Change};

const FILE_TOO_LARGE: &str = "left out of the diff: file over the size limit";
const DIFF_TOO_LARGE: &str = "left out of the diff: diff over the size limit";
const NOT_UTF_8: &str = "bytes that are not UTF-8 replaced in the diff";

/// However low the limit on its files is, a diff's text has this much room for headers and marks.
const LEAST_TEXT_BYTES: u64 = 1 << 20;

/// About this much of the versions of one file is read and compared together.
const VERSIONS_BYTES: u64 = 1 << 20;

struct Planned {
    file: FileChange,
    /// The size of its larger side.
    bytes: u64,
}

/// The files of one commit's diff that fit the size limits.
#[derive(Default)]
pub(crate) struct Plan {
    files: Vec<Planned>,
    /// The total size of those files, as an estimate of the memory that the diff needs.
    pub bytes: u64,
    skipped: Vec<(Vec<u8>, &'static str)>,
}

/// A diff, and the paths that it leaves out or alters, each with the reason.
pub(crate) struct Diff {
    pub text: String,
    pub has_credentials: bool,
    pub skipped: Vec<(Vec<u8>, &'static str)>,
}

pub(crate) fn plan(reader: &Reader, changes: Vec<Change>, limits: Limits) -> Result<Plan> {
    let mut plan = Plan::default();
    for file in detect_renames(reader, changes, limits.file_bytes)? {
        let mut bytes = 0;
        for blob in contents(&file.change).into_iter().flatten() {
            bytes = bytes.max(reader.size(blob.id)?);
        }
        if bytes > limits.file_bytes {
            plan.skipped.push((file.change.path, FILE_TOO_LARGE));
        } else if plan.bytes + bytes > limits.diff_bytes {
            plan.skipped.push((file.change.path, DIFF_TOO_LARGE));
        } else {
            plan.bytes += bytes;
            plan.files.push(Planned { file, bytes });
        }
    }
    Ok(plan)
}

/// Writes the diffs of consecutive commits together. That way the versions of each file are read
/// from new to old, which is the fast order in a pack.
pub(crate) fn write(objects: &Objects, plans: Vec<Plan>, rules: &Rules) -> Result<Vec<Diff>> {
    let mut files: Vec<_> = plans.iter().flat_map(|plan| &plan.files).enumerate().collect();
    files.sort_unstable_by_key(|(index, it)| (&it.file.change.path, Reverse(*index)));
    let mut bytes = 0;
    let of_each_file = Vec::from_iter(files.chunk_by(|(_, a), (_, b)| {
        bytes += a.bytes;
        let goes_on = a.file.change.path == b.file.change.path && bytes + b.bytes <= VERSIONS_BYTES;
        bytes = if goes_on { bytes } else { 0 };
        goes_on
    }));
    let patches = objects.map(&of_each_file, |reader, changes| patches(reader, changes, rules))?;
    let mut patches = Vec::from_iter(patches.into_iter().flatten());
    patches.sort_unstable_by_key(|(index, _)| *index);

    let mut patches = patches.into_iter();
    let join = |Plan { files, mut skipped, .. }| {
        let of_commit = &patches.as_slice()[..files.len()];
        let limit =
            usize::try_from(rules.limits.diff_bytes.max(LEAST_TEXT_BYTES)).unwrap_or(usize::MAX);
        let mut text =
            String::with_capacity(limit.min(of_commit.iter().map(|it| it.1.text.len()).sum()));
        let has_credentials = of_commit.iter().any(|it| it.1.has_credentials);
        for (Planned { file, .. }, (_, Patch { text: patch, .. })) in
            files.into_iter().zip(&mut patches)
        {
            match str::from_utf8(&patch) {
                // The diff of very short lines is several times the size of its files.
                _ if text.len() + patch.len() > limit => {
                    skipped.push((file.change.path, DIFF_TOO_LARGE))
                }
                Ok(patch) => text.push_str(patch),
                Err(_) => {
                    text.push_str(&String::from_utf8_lossy(&patch));
                    skipped.push((file.change.path, NOT_UTF_8));
                }
            }
        }
        Diff { text, has_credentials, skipped }
    };
    Ok(plans.into_iter().map(join).collect())
}

/// The old and new blob to compare. Both are `None` if only the name or the mode changed.
fn contents(change: &Change) -> [Option<Blob>; 2] {
    match (change.old, change.new) {
        (Some(old), Some(new)) if old.id == new.id => [None, None],
        (old, new) => [old, new],
    }
}

/// Like git, this takes a file for binary if it has a zero byte near its start.
pub(crate) fn is_binary(data: &[u8]) -> bool {
    memchr::memchr(0, &data[..data.len().min(8000)]).is_some()
}

/// A copy of a text with its credentials overwritten.
pub(crate) fn conceal(file: &[u8]) -> Vec<u8> {
    let mut copy = file.to_vec();
    repoquarry_screen::conceal_credentials(&mut copy);
    copy
}
