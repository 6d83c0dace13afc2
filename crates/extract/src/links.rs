//! Follows symbolic links inside a commit. Mining ignores links, but a licence may stand behind one.

use gix::ObjectId;
use gix::objs::tree::EntryKind;

use crate::error::Result;
use crate::objects::Reader;
use crate::repository::{File, Repository, object_id};
use crate::tree::{entries, links, path_text};

/// This also ends a circle of links.
const MAX_HOPS: usize = 8;
const MAX_LINK_BYTES: u64 = 4096;

impl Repository {
    /// The links of a commit whose paths `wanted` accepts, which is called as in [`files`](Self::files).
    /// Each has its own path and the content of the file that it leads to. A link that leaves the
    /// commit is passed over.
    pub fn linked_files(&self, commit: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<File>> {
        self.objects.with_reader(|reader| {
            let root = self.commit(reader, object_id(commit)?)?.tree;
            let mut files = Vec::new();
            for link in links(reader, root, &wanted)? {
                let path = path_text(&link).into_owned();
                files.extend(follow(reader, root, &link)?.map(|id| File { path, id }));
            }
            Ok(files)
        })
    }
}

/// The blob of the regular file that a path leads to.
fn follow(reader: &Reader, root: ObjectId, path: &[u8]) -> Result<Option<ObjectId>> {
    // The parts of the path that are left, last first, and the folders that have been entered.
    let mut parts = Vec::from_iter(path.rsplit(|&byte| byte == b'/').map(<[u8]>::to_vec));
    let (mut folders, mut hops) = (vec![root], 0);
    while let (Some(part), Some(&folder)) = (parts.pop(), folders.last()) {
        if matches!(&part[..], b"" | b"." | b"..") {
            folders.truncate(folders.len() - usize::from(part == b".."));
            continue;
        }
        let data = reader.read_tree(Some(folder))?;
        let entries = entries(Some(folder), &data)?;
        let Some(entry) = entries.iter().find(|entry| **entry.filename == *part) else { break };
        let id = entry.oid.to_owned();
        match entry.mode.kind() {
            EntryKind::Tree => folders.push(id),
            EntryKind::Blob | EntryKind::BlobExecutable if parts.is_empty() => return Ok(Some(id)),
            EntryKind::Link if hops < MAX_HOPS => {
                let target = reader.read_blob_within(id, MAX_LINK_BYTES)?;
                let Some(target) = target.filter(|it| !it.starts_with(b"/")) else { break };
                parts.extend(target.rsplit(|&byte| byte == b'/').map(<[u8]>::to_vec));
                hops += 1;
            }
            _ => break,
        }
    }
    Ok(None)
}
