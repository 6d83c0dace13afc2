//! Keeps local paths out of the causes that a dataset publishes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use repoquarry_recipe::{Config, Location, Place};

/// A path in a message normally ends at a space. This lists the folders that a message may name and
/// that have a space in their own path, deepest first.
pub(super) fn known_folders(config: &Config) -> Vec<PathBuf> {
    let repositories = config.repositories.iter().filter_map(|source| match &source.place {
        Place::Local(path) => Some(path.as_path()),
        _ => None,
    });
    let imports = config.imports.iter().map(|import| &import.location);
    let others = imports.chain(&config.tokenizer).chain(&config.embedding_model);
    let others = others.filter_map(|location| match location {
        Location::Local(path) => Some(path.as_path()),
        _ => None,
    });
    let caches = ["HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"].map(std::env::var_os);
    let caches = caches.iter().flatten().map(Path::new).chain([config.cache_dir.as_path()]);
    let folders = repositories.chain(others).filter_map(Path::parent).chain(caches);
    let folders = BTreeSet::from_iter(folders.filter(|it| it.to_string_lossy().contains(' ')));
    folders.into_iter().rev().map(Path::to_owned).collect()
}

/// Cuts each local path in a message down to its last part.
pub(super) fn without_paths(cause: &str, folders: &[PathBuf]) -> String {
    let mut cause = cause.to_owned();
    for folder in folders {
        cause = cause.replace(&*folder.to_string_lossy(), "/folder");
    }
    let shorten = |word: &str| {
        let path = word.trim_start_matches(['(', '"', '\'', '`']);
        match path.rsplit_once('/').filter(|_| path.starts_with('/') || path.starts_with("file:")) {
            Some((_, name)) => format!("{}{name}", &word[..word.len() - path.len()]),
            None => word.to_owned(),
        }
    };
    Vec::from_iter(cause.split(' ').map(shorten)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn causes_lose_local_paths_and_keep_urls() {
        let cause = "/home/a b/x is not (\"/c/d/HEAD\") file:///e/f https://host/o/n or 1/2";
        assert_eq!(
            without_paths(cause, &["/home/a b".into()]),
            "x is not (\"HEAD\") f https://host/o/n or 1/2"
        );
    }
}
