//! The results of tasks, under the digests of their inputs. Any of it can be deleted or damaged
//! at the cost of time alone.

mod clean;
mod entry;
mod inputs;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

pub use self::clean::clean;
pub(crate) use self::entry::{Entry, Writer};
pub(crate) use self::inputs::{Inputs, digest};
use crate::error::{At, Result};
use crate::event::Observer;
use crate::{files, locking};

/// Everything is under this one folder, whose name holds the version of the layout.
const ROOT: &str = "repoquarry-v1";
const LOCK_FILE: &str = "lock";
const CLONES: &str = "clones";
const REMEMBERED_RUNS: usize = 8;

#[derive(Debug)]
pub(crate) struct Cache {
    root: PathBuf,
    /// Shared between builds, and exclusive while the cache is cleaned.
    _lock: File,
}

impl Cache {
    pub(crate) fn open(dir: &Path, observer: Observer<'_>) -> Result<Self> {
        Self::lock(dir, false, observer)
    }

    fn lock(dir: &Path, exclusive: bool, observer: Observer<'_>) -> Result<Self> {
        let root = dir.join(ROOT);
        fs::create_dir_all(&root).at(&root)?;
        let _lock = locking::lock(&root.join(LOCK_FILE), exclusive, "the cache", observer)?;
        Ok(Self { root, _lock })
    }

    pub(crate) fn clones(&self) -> PathBuf {
        self.root.join(CLONES)
    }

    pub(crate) fn sample(&self) -> PathBuf {
        self.root.join("sample")
    }

    pub(crate) fn slurm(&self) -> PathBuf {
        self.root.join("slurm")
    }

    /// The result for these inputs, if it is here and every byte of it is sound.
    pub(crate) fn get<S: DeserializeOwned>(&self, inputs: &Inputs) -> Option<Entry<S>> {
        Entry::open(self.sharded("results", &inputs.key()))
    }

    /// Makes results that other machines wrote visible: NFS remembers that a name was absent
    /// until its folder is opened again.
    pub(crate) fn refresh(&self) {
        for shard in fs::read_dir(self.root.join("results")).into_iter().flatten().flatten() {
            _ = fs::read_dir(shard.path());
        }
    }

    pub(crate) fn writer(&self, inputs: &Inputs) -> Result<Writer> {
        Writer::new(&self.root.join("unfinished"), self.sharded("results", &inputs.key()))
    }

    /// Notes that a task has run, for [`earlier`](Self::earlier).
    pub(crate) fn remember(&self, task: &str, inputs: &Inputs) -> Result<()> {
        let others = self.earlier(task).into_iter().filter(|earlier| earlier != inputs);
        let runs: Vec<_> =
            [inputs.clone()].into_iter().chain(others).take(REMEMBERED_RUNS).collect();
        let json = serde_json::to_vec(&runs).expect("every key is a string");
        files::replace(&self.sharded("runs", &digest(&task)), &json, false)
    }

    /// The inputs of the last few runs of a task, newest first.
    pub(crate) fn earlier(&self, task: &str) -> Vec<Inputs> {
        let json = fs::read(self.sharded("runs", &digest(&task))).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    /// Why [`get`](Self::get) has nothing for a task.
    pub(crate) fn why_missing(&self, task: &str, inputs: &Inputs) -> String {
        if self.is_present(inputs) {
            return "its cached result is damaged".to_owned();
        }
        let runs = self.earlier(task);
        match runs.iter().map(|earlier| inputs.changes_from(earlier)).min_by_key(Vec::len) {
            None => "it has not run before".to_owned(),
            Some(changes) if changes.is_empty() => "its cached result is gone".to_owned(),
            Some(changes) => format!("changed: {}", changes.join(", ")),
        }
    }

    /// Whether there is a file for these inputs, sound or not.
    pub(crate) fn is_present(&self, inputs: &Inputs) -> bool {
        self.sharded("results", &inputs.key()).exists()
    }

    fn sharded(&self, folder: &str, key: &str) -> PathBuf {
        self.root.join(folder).join(&key[..2]).join(key)
    }
}
