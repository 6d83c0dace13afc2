//! The files of one commit, each read at most once.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use repoquarry_language::{Entry, Files, Language, ReadError, Unreadable};

use super::File;
use crate::engine::Grammar;

pub(crate) struct Project<'a> {
    pub(super) grammar: Grammar,
    files: &'a mut dyn Files<Error = ReadError>,
    cache: &'a mut HashMap<(String, u128), Arc<File>>,
    by_path: HashMap<String, Option<Arc<File>>>,
    /// What [`Profile::locate`](crate::profile::Profile::locate) gave.
    located: HashMap<[String; 3], Vec<String>>,
    texts: HashMap<String, Option<Arc<str>>>,
    unreadable: BTreeMap<String, String>,
    /// The first error ends the work, but only once it is over.
    error: Option<ReadError>,
}

impl<'a> Project<'a> {
    pub(super) fn new(
        grammar: Grammar,
        files: &'a mut dyn Files<Error = ReadError>,
        cache: &'a mut HashMap<(String, u128), Arc<File>>,
    ) -> Self {
        let (by_path, located, texts, unreadable) = Default::default();
        Self { grammar, files, cache, by_path, located, texts, unreadable, error: None }
    }

    pub(super) fn finish(self) -> Result<Vec<Unreadable>, ReadError> {
        self.error.map_or(
            Ok(self
                .unreadable
                .into_iter()
                .map(|(path, reason)| Unreadable { path, reason })
                .collect()),
            Err,
        )
    }

    fn noting<T: Default>(&mut self, result: Result<T, ReadError>) -> T {
        result.map_err(|error| _ = self.error.get_or_insert(error)).unwrap_or_default()
    }

    fn version(&mut self, path: &str) -> Option<u128> {
        let entry = self.files.entry(path);
        if let Entry::File { version } = self.noting(entry)? { Some(version) } else { None }
    }

    pub(crate) fn has(&mut self, path: &str) -> bool {
        self.version(path).is_some()
    }

    /// The paths of the files in a folder, in order.
    pub(crate) fn files_in(&mut self, folder: &str) -> Vec<String> {
        let names = self.files.files(folder);
        let mut paths =
            Vec::from_iter(self.noting(names).iter().map(|name| resolved(folder, name)));
        paths.sort_unstable();
        paths
    }

    /// The text of a file that describes the project, such as `go.mod`.
    pub(crate) fn text(&mut self, path: &str) -> Option<Arc<str>> {
        if !self.texts.contains_key(path) {
            let bytes = self.files.read(path);
            let text = self.noting(bytes).map(|it| String::from_utf8_lossy(&it).into());
            self.texts.insert(path.to_owned(), text);
        }
        self.texts[path].clone()
    }

    /// The nearest folder around a file that has a file of this name, and the text of that.
    pub(crate) fn nearest<'p>(&mut self, path: &'p str, name: &str) -> Option<(&'p str, Arc<str>)> {
        let mut folders = std::iter::successors(Some(folder_of(path)), |it| {
            (!it.is_empty()).then(|| folder_of(it))
        });
        folders.find_map(|folder| Some((folder, self.text(&resolved(folder, name))?)))
    }

    pub(super) fn locate(&mut self, from: &str, module: &str, name: &str) -> Vec<String> {
        let key = [from, module, name].map(str::to_owned);
        if !self.located.contains_key(&key) {
            let found = (self.grammar.profile.locate)(self, from, module, name);
            self.located.insert(key.clone(), found);
        }
        self.located[&key].clone()
    }

    pub(super) fn file(&mut self, path: &str) -> Option<Arc<File>> {
        if !self.by_path.contains_key(path) {
            let file = self.read(path);
            self.by_path.insert(path.to_owned(), file);
        }
        self.by_path[path].clone()
    }

    fn read(&mut self, path: &str) -> Option<Arc<File>> {
        let key =
            (path.to_owned(), self.version(path).filter(|_| !self.grammar.is_foreign_path(path))?);
        if !self.cache.contains_key(&key) {
            let bytes = self.files.read(path);
            let text = match self.noting(bytes) {
                Some(bytes) => {
                    self.grammar.decode(&bytes).map(String::from).map_err(|it| format!("it {it}"))
                }
                None => Err("it is over the size limit".to_owned()),
            };
            let text =
                text.map_err(|reason| self.unreadable.insert(path.to_owned(), reason)).ok()?;
            self.cache.insert(key.clone(), File::new(self.grammar, path, text).into());
        }
        self.cache.get(&key).cloned()
    }
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |it| it.0)
}

/// The path that a relative one leads to from a folder.
pub(crate) fn resolved(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            ".." if parts.last().is_some_and(|it| *it != "..") => _ = parts.pop(),
            "" | "." => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
