//! Everything that a task's result depends on, by name.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Inputs(BTreeMap<String, String>);

impl Inputs {
    /// `rules` rises whenever the same inputs are to give another result.
    pub(crate) fn new(task: &str, rules: u32) -> Self {
        let version = (env!("CARGO_PKG_VERSION"), rules);
        Self(BTreeMap::new()).with("task", task).with("version", version)
    }

    pub(crate) fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.insert(name.to_owned(), json(&value));
        self
    }

    pub(crate) fn get<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Option<T> {
        serde_json::from_str(self.0.get(name)?).ok()
    }

    pub(crate) fn key(&self) -> String {
        digest(self)
    }

    /// The names of the inputs that differ.
    pub(crate) fn changes_from<'a>(&'a self, earlier: &'a Self) -> Vec<&'a str> {
        let names: BTreeSet<_> = self.0.keys().chain(earlier.0.keys()).collect();
        let changed = names.into_iter().filter(|&name| self.0.get(name) != earlier.0.get(name));
        changed.map(String::as_str).collect()
    }
}

/// The SHA-256 of a value's JSON, in hexadecimal.
pub(crate) fn digest(value: &impl Serialize) -> String {
    hex::encode(Sha256::digest(json(value)))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("inputs hold no paths, and every key is a string")
}
