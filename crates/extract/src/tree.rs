//! Compares two git trees and lists the regular files that differ. Comparing with no tree lists all
//! the files of the other.

use std::cmp::Ordering;

use foldhash::HashMap;
use gix::ObjectId;
use gix::objs::TreeRefIter;
use gix::objs::tree::{EntryKind, EntryRef};
use repoquarry_text::common_start;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::objects::Reader;

const MAX_DEPTH: usize = 256;
const MAX_ENTRIES: usize = 10_000_000;
/// A comparison with more entries than this is counted before it is listed.
const UNCOUNTED_ENTRIES: usize = 100_000;

const USUAL_ENTRY_BYTES: usize = 40;

/// A regular file's content and mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Blob {
    #[serde(with = "hex")]
    pub id: ObjectId,
    pub is_executable: bool,
}

/// The file at a path before and after a commit. Symbolic links and submodules count as absent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub path: Vec<u8>,
    pub old: Option<Blob>,
    pub new: Option<Blob>,
}

/// A path as text. Bytes that are not UTF-8 become `\xNN`, which keeps such paths apart.
pub(crate) fn path_text(path: &[u8]) -> std::borrow::Cow<'_, str> {
    let escape = |chunk: std::str::Utf8Chunk<'_>| {
        format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())
    };
    str::from_utf8(path).map_or_else(|_| path.utf8_chunks().map(escape).collect(), Into::into)
}

/// The changes to the paths that `wanted` accepts, in git's order. `wanted` is also called for each
/// folder, with a final `/`, and a folder that it refuses is not read.
pub(crate) fn changes(
    reader: &Reader,
    old: Option<ObjectId>,
    new: ObjectId,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<Change>> {
    walk(reader, [old, Some(new)], wanted, regular_file)
}

/// The paths of a tree's symbolic links that `wanted` accepts, which is called as in [`changes`].
pub(crate) fn links(
    reader: &Reader,
    tree: ObjectId,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<Vec<u8>>> {
    let found = walk(reader, [None, Some(tree)], wanted, |entry| {
        entry.mode.is_link().then(|| Blob { id: entry.oid.to_owned(), is_executable: false })
    });
    Ok(found?.into_iter().map(|it| it.path).collect())
}

fn walk(
    reader: &Reader,
    trees: [Option<ObjectId>; 2],
    wanted: &dyn Fn(&str) -> bool,
    blob_of: fn(EntryRef<'_>) -> Option<Blob>,
) -> Result<Vec<Change>> {
    let list = |max_entries, counted| {
        let (path, changes) = Default::default();
        let mut walk =
            Walk { reader, wanted, blob_of, path, changes, entries: 0, max_entries, counted };
        walk.compare(trees, 0).map(|()| walk.changes)
    };
    match list(UNCOUNTED_ENTRIES, None) {
        // A few trees that repeat each other can stand for billions of files. Counting them is quick.
        Err(Error::TreeTooLarge) => {
            list(MAX_ENTRIES, Some(HashMap::default()))?;
            list(MAX_ENTRIES, None)
        }
        listed => listed,
    }
}

struct Walk<'a> {
    reader: &'a Reader,
    wanted: &'a dyn Fn(&str) -> bool,
    /// An entry for which this gives nothing counts as absent.
    blob_of: fn(EntryRef<'_>) -> Option<Blob>,
    path: Vec<u8>,
    changes: Vec<Change>,
    entries: usize,
    max_entries: usize,
    /// In a walk that only counts, the entries below each pair of trees that it has compared.
    counted: Option<HashMap<[Option<ObjectId>; 2], usize>>,
}

impl Walk<'_> {
    fn compare(&mut self, trees: [Option<ObjectId>; 2], depth: usize) -> Result<()> {
        let before = self.entries;
        if let Some(&below) = self.counted.as_ref().and_then(|counted| counted.get(&trees)) {
            return self.count(below, depth);
        }
        self.compare_entries(trees, depth)?;
        if let Some(counted) = &mut self.counted {
            counted.insert(trees, self.entries - before);
        }
        Ok(())
    }

    fn count(&mut self, entries: usize, depth: usize) -> Result<()> {
        self.entries += entries;
        if depth > MAX_DEPTH || self.entries > self.max_entries {
            Err(Error::TreeTooLarge)
        } else {
            Ok(())
        }
    }

    fn compare_entries(&mut self, trees: [Option<ObjectId>; 2], depth: usize) -> Result<()> {
        // Read the newer tree first, because the older one is usually stored as a delta against it.
        let (new_data, old_data) =
            (self.reader.read_tree(trees[1])?, self.reader.read_tree(trees[0])?);
        self.count(0, depth)?;
        let mut old = Entries { tree: trees[0], rest: &old_data };
        let mut new = Entries { tree: trees[1], rest: &new_data };
        loop {
            let equal = common_start(old.rest, new.rest);
            if equal == old.rest.len().max(new.rest.len()) {
                return self.count(equal / USUAL_ENTRY_BYTES, depth);
            }
            let (before, mut skipped) = (old.rest.len(), 0);
            while let Some(bytes) =
                old.first_bytes().filter(|it| before - old.rest.len() + it <= equal)
            {
                (old.rest, skipped) = (&old.rest[bytes..], skipped + 1);
            }
            new.rest = &new.rest[before - old.rest.len()..];
            self.count(skipped + 1, depth)?;
            let firsts = [old.first()?, new.first()?];
            let order = match firsts {
                [Some(old), Some(new)] => old.cmp(&new),
                [Some(_), None] => Ordering::Less,
                [None, _] => Ordering::Greater,
            };
            let pair = [firsts[0].filter(|_| order.is_le()), firsts[1].filter(|_| order.is_ge())];
            order.is_le().then(|| old.skip());
            order.is_ge().then(|| new.skip());
            self.visit(pair, depth)?;
        }
    }

    fn visit(&mut self, pair: [Option<EntryRef<'_>>; 2], depth: usize) -> Result<()> {
        let Some(entry) = pair[0].or(pair[1]) else { return Ok(()) };
        let [old, new] = pair.map(|entry| entry.and_then(self.blob_of));
        if !entry.mode.is_tree() && old == new {
            return Ok(());
        }
        let parent = self.path.len();
        self.path.extend_from_slice(entry.filename);
        if entry.mode.is_tree() {
            self.path.push(b'/');
        }
        if (self.wanted)(&path_text(&self.path)) {
            if entry.mode.is_tree() {
                self.compare(pair.map(|entry| Some(entry?.oid.to_owned())), depth + 1)?;
            } else if self.counted.is_none() {
                self.changes.push(Change { path: self.path.clone(), old, new });
            }
        }
        self.path.truncate(parent);
        Ok(())
    }
}

/// What is left of a tree. Two versions share most entries, which are skipped without being parsed.
struct Entries<'a> {
    tree: Option<ObjectId>,
    rest: &'a [u8],
}

impl<'a> Entries<'a> {
    fn first(&self) -> Result<Option<EntryRef<'a>>> {
        let Some(id) = self.tree else { return Ok(None) };
        let entry = TreeRefIter::from_bytes(self.rest, id.kind()).next().transpose();
        entry.map_err(|error| Error::damaged(format!("tree {id}"), &error))
    }

    /// An entry is a mode, a name, a zero and an id.
    fn first_bytes(&self) -> Option<usize> {
        Some(memchr::memchr(0, self.rest)? + 1 + self.tree?.kind().len_in_bytes())
    }

    fn skip(&mut self) {
        self.rest = self.first_bytes().and_then(|it| self.rest.get(it..)).unwrap_or_default();
    }
}

pub(crate) fn entries(tree: Option<ObjectId>, data: &[u8]) -> Result<Vec<EntryRef<'_>>> {
    let Some(id) = tree else { return Ok(Vec::new()) };
    let mut entries = Vec::with_capacity(data.len() / 32);
    for entry in TreeRefIter::from_bytes(data, id.kind()) {
        entries.push(entry.map_err(|error| Error::damaged(format!("tree {id}"), &error))?);
    }
    Ok(entries)
}

pub(crate) fn regular_file(entry: EntryRef<'_>) -> Option<Blob> {
    let is_executable = match entry.mode.kind() {
        EntryKind::Blob => false,
        EntryKind::BlobExecutable => true,
        _ => return None,
    };
    Some(Blob { id: entry.oid.to_owned(), is_executable })
}

/// Serialises an object id as hexadecimal text.
mod hex {
    use gix::ObjectId;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(id: &ObjectId, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&id.to_string())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<ObjectId, D::Error> {
        ObjectId::from_hex(String::deserialize(from)?.as_bytes()).map_err(D::Error::custom)
    }
}
