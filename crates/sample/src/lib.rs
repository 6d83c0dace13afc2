#![doc = include_str!("../README.md")]

mod history;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

/// This is part of every folder's name. Raise it when the same text gives different repositories.
const FORMAT_VERSION: &str = "1";
const CHECKSUM_FILE: &str = "checksum";

const LICENSE: &str = include_str!("../data/license.txt");
const HISTORIES: [(&str, &str); 6] = [
    ("backoff", include_str!("../data/backoff.history")),
    ("intervals", include_str!("../data/intervals.history")),
    ("ledger", include_str!("../data/ledger.history")),
    ("ledger-fork", include_str!("../data/ledger-fork.history")),
    ("signals", include_str!("../data/signals.history")),
    ("slugs", include_str!("../data/slugs.history")),
];
const TOKENIZER: [(&str, &str); 2] = [
    ("merges.txt", include_str!("../data/tokenizer/merges.txt")),
    ("vocab.json", include_str!("../data/tokenizer/vocab.json")),
];

/// Lists the ids of the sample repositories.
pub fn ids() -> impl Iterator<Item = String> {
    HISTORIES.iter().map(|(name, _)| format!("sample/{name}"))
}

/// Writes the repositories under `folder`, unless they are there and intact, and returns the id and
/// path of each.
pub fn repositories(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let texts = HISTORIES.into_iter().chain([("license", LICENSE)]);
    let corpus = write_unless_intact(folder, &folder_name("repositories", texts), |corpus| {
        HISTORIES.iter().try_for_each(|(name, text)| {
            history::write_repository(&corpus.join(name), text).map_err(io::Error::other)
        })
    })?;
    Ok(ids().zip(HISTORIES.map(|(name, _)| corpus.join(name))).collect())
}

/// Writes the tokenizer under `folder`, unless it is there and intact, and returns its own folder.
pub fn tokenizer(folder: &Path) -> io::Result<PathBuf> {
    write_unless_intact(folder, &folder_name("tokenizer", TOKENIZER), |target| {
        TOKENIZER.iter().try_for_each(|(name, text)| fs::write(target.join(name), text))
    })
}

fn folder_name<'a>(kind: &str, texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut hasher = Xxh3::new();
    for (name, text) in texts {
        hash_file(&mut hasher, name.as_bytes(), text.as_bytes());
    }
    format!("{kind}-v{FORMAT_VERSION}-{:016x}", hasher.digest())
}

/// Returns `folder/name`, filled anew by `write` unless it matches its checksum.
fn write_unless_intact(
    folder: &Path,
    name: &str,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let target = folder.join(name);
    if is_intact(&target) {
        return Ok(target);
    }
    fs::create_dir_all(folder)?;
    let lock = File::create(folder.join(format!("{name}.lock")))?;
    // Where the file system cannot lock, the work goes on without.
    _ = lock.lock();
    // Another process may have written it during the wait.
    if !is_intact(&target) {
        if target.is_dir() {
            fs::remove_dir_all(&target)?;
        } else if target.exists() {
            fs::remove_file(&target)?;
        }
        fs::create_dir(&target)?;
        write(&target)?;
        // The checksum is written last, so that what a killed process leaves never looks intact.
        fs::write(target.join(CHECKSUM_FILE), checksum(&target)?)?;
    }
    Ok(target)
}

fn is_intact(folder: &Path) -> bool {
    fs::read_to_string(folder.join(CHECKSUM_FILE))
        .is_ok_and(|recorded| checksum(folder).is_ok_and(|actual| actual == recorded))
}

fn checksum(folder: &Path) -> io::Result<String> {
    let mut hasher = Xxh3::new();
    hash_folder(&mut hasher, folder)?;
    Ok(format!("{:016x}\n", hasher.digest()))
}

fn hash_folder(hasher: &mut Xxh3, folder: &Path) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name();
        if entry.file_type()?.is_dir() {
            hash_file(hasher, name.as_encoded_bytes(), b"/");
            hash_folder(hasher, &entry.path())?;
        } else if name != CHECKSUM_FILE {
            hash_file(hasher, name.as_encoded_bytes(), &fs::read(entry.path())?);
        }
    }
    Ok(())
}

fn hash_file(hasher: &mut Xxh3, name: &[u8], content: &[u8]) {
    for part in [name, content] {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
}
