//! What the tests share.

mod dataset;
mod hub;
mod repo;
mod run;
mod sandbox;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use self::dataset::{Dataset, Row, Tables, read_rows, select};
pub(crate) use self::hub::Hub;
pub(crate) use self::repo::{Repo, git};
pub(crate) use self::run::Run;
pub(crate) use self::sandbox::Sandbox;

/// A `tokenizer.json` for which every word is one token.
pub(crate) const WORD_TOKENIZER: &str = include_str!("../../fixtures/0.1/tokenizer.json");

/// A docstring that passes every step.
pub(crate) fn docstring(topic: &str) -> String {
    format!(
        "Works out the {topic} of a value.\n\nArgs:\n    value: The number to start from.\n\n\
         Returns:\n    The result, which is never negative."
    )
}

/// A function with that docstring, and a body of one line.
pub(crate) fn function(name: &str, docstring: &str, body: &str) -> String {
    let docstring = docstring.replace('\n', "\n    ").replace("\n    \n", "\n\n");
    format!("def {name}(value):\n    \"\"\"{docstring}\n    \"\"\"\n    {body}\n\n")
}

/// Letters and digits that pass for part of a token, so that none stands in the source.
pub(crate) fn secret(length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| random.alphanumeric()).collect()
}

/// Every file in a folder and below it, by its path from there.
pub(crate) fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![folder.to_owned()]);
    while let Some(next) = folders.pop() {
        for path in fs::read_dir(next).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                found.insert(path.strip_prefix(folder).unwrap().into(), fs::read(&path).unwrap());
            }
        }
    }
    found
}

/// The files in a folder and below it that have `text` in their name or their bytes.
pub(crate) fn files_with(folder: &Path, text: &str) -> Vec<PathBuf> {
    let has = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(text);
    let files = contents(folder).into_iter();
    let files =
        files.filter(|(path, bytes)| has(path.as_os_str().as_encoded_bytes()) || has(bytes));
    files.map(|(path, _)| path).collect()
}
