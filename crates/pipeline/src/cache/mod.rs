//! The cache holds each task's result under the digest of its inputs. Deleting or damaging any of it
//! costs only the time to make it again.

mod clean;
mod contents;
mod entry;
mod inputs;
pub(crate) mod libraries;
mod scratch;
mod stored_file;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use repoquarry_disk::{Access, At, persist, temporary};
use repoquarry_progress::{Cancelled, Watcher};
use serde::de::DeserializeOwned;

pub(crate) use self::clean::hold_to_limit;
pub use self::clean::{Cleaned, Cleaning, Holding};
pub(crate) use self::entry::{Entry, Writer};
pub(crate) use self::inputs::{Inputs, digest};
pub(crate) use self::stored_file::StoredFile;
use crate::error::Result;
use crate::files;

/// Everything is under this one folder, whose name holds the version of the layout.
const ROOT: &str = "repoquarry-v1";
const LOCK_FILE: &str = "lock";
const CLONES: &str = "clones";
const ENVIRONMENTS: &str = "environments";
const RESULTS: &str = "results";
const RUNS: &str = "runs";
const SAMPLE: &str = "sample";
const SLURM: &str = "slurm";
const TABLES: &str = "tables";
const REMEMBERED_RUNS: usize = 8;

#[derive(Debug)]
pub(crate) struct Cache {
    root: PathBuf,
    /// Where files are made before they get their names.
    pub scratch: PathBuf,
    /// Shared between builds, and exclusive while the cache is cleaned.
    _lock: File,
}

impl Cache {
    pub(crate) fn open(dir: &Path, watcher: &dyn Watcher) -> Result<Self> {
        scratch::sweep(&dir.join(ROOT), &dir.join(ROOT).join(LOCK_FILE));
        Self::lock(dir, Access::Shared, watcher)
    }

    fn lock(dir: &Path, access: Access, watcher: &dyn Watcher) -> Result<Self> {
        let root = dir.join(ROOT);
        let lock = repoquarry_disk::lock(&root.join(LOCK_FILE), access, "the cache", watcher)?;
        let _lock = lock.ok_or(Cancelled)?;
        Ok(Self { scratch: scratch::folder(&root), root, _lock })
    }

    pub(crate) fn clones(&self) -> PathBuf {
        self.root.join(CLONES)
    }

    /// Each item there is an environment, one repository's downloads, or the Pythons that uv fetched.
    pub(crate) fn environments(&self) -> PathBuf {
        self.root.join(ENVIRONMENTS)
    }

    pub(crate) fn sample(&self) -> PathBuf {
        self.root.join(SAMPLE)
    }

    pub(crate) fn slurm(&self) -> PathBuf {
        self.root.join(SLURM)
    }

    /// Returns the result for these inputs, if it is here and its checksum is right.
    pub(crate) fn get<S: DeserializeOwned>(&self, inputs: &Inputs) -> Option<Entry<S>> {
        Entry::open(self.sharded(RESULTS, &inputs.key()))
    }

    /// Makes results that other machines wrote visible: NFS remembers that a name was absent
    /// until its folder is opened again.
    pub(crate) fn refresh(&self) {
        for shard in fs::read_dir(self.root.join(RESULTS)).into_iter().flatten().flatten() {
            _ = fs::read_dir(shard.path());
        }
    }

    pub(crate) fn writer(&self, inputs: &Inputs) -> Result<Writer> {
        Writer::new(&self.scratch, self.sharded(RESULTS, &inputs.key()))
    }

    /// Notes that a task has run, for [`earlier`](Self::earlier).
    pub(crate) fn remember(&self, task: &str, inputs: &Inputs) -> Result<()> {
        let others = self.earlier(task).into_iter().filter(|earlier| earlier != inputs);
        let runs: Vec<_> =
            [inputs.clone()].into_iter().chain(others).take(REMEMBERED_RUNS).collect();
        let json = serde_json::to_vec(&runs).expect("every key is a string");
        let mut file = temporary(&self.scratch)?;
        file.write_all(&json).at(&self.scratch)?;
        Ok(persist(file.into_temp_path(), &self.sharded(RUNS, &digest(&task)))?)
    }

    /// Returns the inputs of the last few runs of a task, newest first.
    pub(crate) fn earlier(&self, task: &str) -> Vec<Inputs> {
        let json = fs::read(self.sharded(RUNS, &digest(&task))).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    /// Notes the use of a task's result, and of what a later run of it would go on from.
    pub(crate) fn note_use_of_task(&self, task: &str, inputs: &Inputs) {
        files::note_use(&self.sharded(RESULTS, &inputs.key()));
        files::note_use(&self.sharded(RESULTS, &inputs.of_checkpoint().key()));
        files::note_use(&self.sharded(RUNS, &digest(&task)));
    }

    /// Notes the use of a repository, if it is one of the cache's own.
    pub(crate) fn note_use_of_repository(&self, path: &Path) {
        if path.starts_with(self.clones()) {
            files::note_use(path);
        } else if path.starts_with(self.sample()) {
            files::note_use(&self.sample());
        }
    }

    /// Explains why [`get`](Self::get) has nothing for a task.
    pub(crate) fn why_missing(&self, task: &str, inputs: &Inputs) -> String {
        if self.has_file_for(inputs) {
            return "its cached result is damaged".to_owned();
        }
        let runs = self.earlier(task);
        match runs.iter().map(|earlier| inputs.changes_from(earlier)).min_by_key(Vec::len) {
            None => "it has not run before".to_owned(),
            Some(changes) if changes.is_empty() => "its cached result is gone".to_owned(),
            Some(changes) => format!("changed: {}", changes.join(", ")),
        }
    }

    /// Whether there is a file for these inputs, damaged or not.
    pub(crate) fn has_file_for(&self, inputs: &Inputs) -> bool {
        self.sharded(RESULTS, &inputs.key()).exists()
    }

    fn sharded(&self, folder: &str, key: &str) -> PathBuf {
        self.root.join(folder).join(&key[..2]).join(key)
    }
}
