//! The production diffs of kept commits, in git's unified format.

mod header;
mod hunks;

use std::cmp::Reverse;

use gix::objs::Kind;

use crate::error::Result;
use crate::objects::{Objects, Reader};
use crate::renames::{Pair, follow};
use crate::rules::Limits;
use crate::tree::{Blob, Change};

const FILE_TOO_LARGE: &str = "left out of the diff: file over the size limit";
const DIFF_TOO_LARGE: &str = "left out of the diff: diff over the size limit";
const NOT_UTF_8: &str = "bytes that are not UTF-8 replaced in the diff";

/// One commit's diff before it is written: the files that fit the limits.
#[derive(Default)]
pub(crate) struct Plan {
    pairs: Vec<Pair>,
    /// The size of their text, which bounds the diff's.
    pub bytes: u64,
    skipped: Vec<(Vec<u8>, &'static str)>,
}

/// A diff, and the paths for which it is not exact.
pub(crate) struct Diff {
    pub text: String,
    pub skipped: Vec<(Vec<u8>, &'static str)>,
}

pub(crate) fn plan(reader: &Reader, changes: Vec<Change>, limits: Limits) -> Result<Plan> {
    let mut plan = Plan::default();
    for pair in follow(reader, changes, limits.file_bytes)? {
        let mut bytes = 0;
        for blob in contents(&pair.change).into_iter().flatten() {
            bytes = bytes.max(reader.size(blob.id)?);
        }
        if bytes > limits.file_bytes {
            plan.skipped.push((pair.change.path, FILE_TOO_LARGE));
        } else if plan.bytes + bytes > limits.diff_bytes {
            plan.skipped.push((pair.change.path, DIFF_TOO_LARGE));
        } else {
            plan.bytes += bytes;
            plan.pairs.push(pair);
        }
    }
    Ok(plan)
}

/// Writes the diffs of consecutive commits together, so that each file is read from new to old.
pub(crate) fn write(objects: &Objects, plans: Vec<Plan>) -> Result<Vec<Diff>> {
    let mut pairs: Vec<_> = plans.iter().flat_map(|plan| &plan.pairs).enumerate().collect();
    pairs.sort_unstable_by_key(|(index, pair)| (&pair.change.path, Reverse(*index)));
    let mut patches =
        objects.map(&pairs, |reader, (index, pair)| Ok((*index, patch(reader, pair)?)))?;
    patches.sort_unstable_by_key(|(index, _)| *index);

    let mut patches = patches.into_iter();
    let join = |Plan { pairs, mut skipped, .. }| {
        let mut text = String::new();
        for (pair, (_, patch)) in pairs.into_iter().zip(&mut patches) {
            match str::from_utf8(&patch) {
                Ok(patch) => text.push_str(patch),
                Err(_) => {
                    text.push_str(&String::from_utf8_lossy(&patch));
                    skipped.push((pair.change.path, NOT_UTF_8));
                }
            }
        }
        Diff { text, skipped }
    };
    Ok(plans.into_iter().map(join).collect())
}

/// The blobs to compare: none when only the name or the mode changed.
fn contents(change: &Change) -> [Option<Blob>; 2] {
    match (change.old, change.new) {
        (Some(old), Some(new)) if old.id == new.id => [None, None],
        (old, new) => [old, new],
    }
}

/// Git's test: a zero byte near the start.
pub(crate) fn is_binary(data: &[u8]) -> bool {
    memchr::memchr(0, &data[..data.len().min(8000)]).is_some()
}

fn patch(reader: &Reader, pair: &Pair) -> Result<Vec<u8>> {
    let read =
        |blob: Option<Blob>| blob.map_or(Ok(Vec::new()), |it| reader.read(it.id, Kind::Blob));
    let [old, new] = contents(&pair.change);
    let (new, old) = (read(new)?, read(old)?);
    let mut patch = header::summary(pair).into_bytes();
    if is_binary(&old) || is_binary(&new) {
        patch.extend(header::binary_notice(pair).bytes());
    } else if old != new {
        patch.extend(header::file_names(pair).bytes());
        hunks::write(&mut patch, &old, &new);
    }
    Ok(patch)
}
