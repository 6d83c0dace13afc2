//! Lists what the cache holds, as items that can each be removed alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{CLONES, ENVIRONMENTS, RESULTS, RUNS, SAMPLE, SLURM, TABLES, scratch};
use crate::files;

/// What the items are called, in the order in which they are shown.
pub(super) const KINDS: [&str; 6] = [
    "clones",
    "results of tasks",
    "parts of tables",
    "Slurm scripts and logs",
    "other files",
    "environments of tests",
];

/// Each folder, with the number of its kind and how many levels down its items are.
const FOLDERS: [(&str, usize, usize); 8] = [
    (ENVIRONMENTS, 5, 1),
    (CLONES, 0, 1),
    (RESULTS, 1, 2),
    (RUNS, 1, 2),
    (TABLES, 2, 2),
    (SLURM, 3, 1),
    (SAMPLE, 4, 0),
    (scratch::FOLDER, 4, 1),
];

pub(super) struct Item {
    pub path: PathBuf,
    /// Its index in [`KINDS`].
    pub kind: usize,
    pub bytes: u64,
    pub last_used: SystemTime,
}

/// The items that take any space, from the one that was used longest ago.
pub(super) fn items(root: &Path) -> Vec<Item> {
    let mut items = Vec::new();
    for (folder, kind, depth) in FOLDERS {
        let paths = (0..depth).fold(vec![root.join(folder)], |folders, _| {
            // What a link leads to may be anybody's.
            let own = folders.iter().filter(|folder| !folder.is_symlink());
            let entries = own.filter_map(|folder| fs::read_dir(folder).ok()).flatten();
            entries.filter_map(|entry| Some(entry.ok()?.path())).collect()
        });
        items.extend(paths.into_iter().filter_map(|path| {
            let metadata = path.symlink_metadata().ok().filter(|it| !it.is_symlink())?;
            let bytes = files::size_of(&path);
            (bytes > 0).then_some(Item {
                path,
                kind,
                bytes,
                last_used: files::last_use(&metadata)?,
            })
        }));
    }
    items.sort_by_key(|item| item.last_used);
    items
}
