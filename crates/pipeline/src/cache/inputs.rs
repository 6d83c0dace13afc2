//! Everything that a task's result depends on, by name.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::entry::LAYOUT_VERSION;
use super::libraries::Libraries;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Inputs(BTreeMap<String, String>);

impl Inputs {
    /// Starts with the code that does the task. `rules_version` must be raised whenever our own code
    /// is to give another result for the same inputs.
    pub(crate) fn new(task: &str, rules_version: u32, libraries: Libraries) -> Self {
        Self(BTreeMap::new())
            .with("task", task)
            .with("version", (env!("CARGO_PKG_VERSION"), LAYOUT_VERSION, rules_version))
            // Unicode's tables, which come with Rust, decide what counts as a letter or a space.
            .with("libraries", digest(&(libraries, char::UNICODE_VERSION)))
    }

    pub(crate) fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.insert(name.to_owned(), json(&value));
        self
    }

    pub(crate) fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Option<T> {
        serde_json::from_str(self.0.get(name)?).ok()
    }

    /// A task's checkpoint, from which a later run goes on, is cached beside its result under these.
    pub(crate) fn of_checkpoint(&self) -> Self {
        self.clone().with("checkpoint", true)
    }

    pub(crate) fn key(&self) -> String {
        digest(self)
    }

    /// Lists the names of the inputs that differ.
    pub(crate) fn changes_from<'a>(&'a self, earlier: &'a Self) -> Vec<&'a str> {
        let names: BTreeSet<_> = self.0.keys().chain(earlier.0.keys()).collect();
        let changed = names.into_iter().filter(|&name| self.0.get(name) != earlier.0.get(name));
        changed.map(String::as_str).collect()
    }
}

/// Returns the SHA-256 of a value's JSON, in hexadecimal.
pub(crate) fn digest(value: &impl Serialize) -> String {
    hex::encode(Sha256::digest(json(value)))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("inputs hold no paths, and every key is a string")
}
