//! Gathers files that all come from one commit.

use std::path::PathBuf;

use super::Download;
use super::cache::{Cache, is_relative_path};
use super::client::Client;
use crate::error::{Error, Result};
use crate::files::is_commit_id;

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Hub(&'a Client),
    /// The cache, where it knows of each file whether the commit has it.
    CompleteCache,
    /// The cache, taking a file that it does not know of as absent.
    WhateverIsCached,
}

pub(super) struct Snapshot<'a> {
    cache: &'a Cache,
    source: Source<'a>,
    name: &'a str,
    revision: &'a str,
    /// For a branch or tag on the hub, this is unknown until the first answer.
    commit: Option<String>,
    files: Vec<PathBuf>,
    absent: Vec<String>,
    /// Whether the cache has been asked something that only the hub could tell.
    guessed: bool,
}

impl<'a> Snapshot<'a> {
    pub(super) fn open(
        cache: &'a Cache,
        source: Source<'a>,
        name: &'a str,
        revision: &'a str,
    ) -> Self {
        let commit = match source {
            _ if is_commit_id(revision) => Some(revision.to_ascii_lowercase()),
            Source::Hub(_) => None,
            _ => cache.commit_of(revision),
        };
        let (files, absent) = (Vec::new(), Vec::new());
        Self { cache, source, name, revision, commit, files, absent, guessed: false }
    }

    /// The path of `file` in the cache, or `None` if the commit has no such file.
    pub(super) fn get(&mut self, file: &str) -> Result<Option<PathBuf>> {
        if !is_relative_path(file) {
            let cause = format!("it names a file {file:?}, which would lie outside the cache");
            return Err(Error::failed(self.name, cause, "choose another repository"));
        }
        if let Some(commit) = &self.commit {
            let path = self.cache.snapshot(commit).join(file);
            if path.is_file() {
                self.files.push(path.clone());
                return Ok(Some(path));
            } else if self.cache.is_absent(commit, file) {
                return Ok(None);
            }
        }
        let Some(client) = self.hub()? else { return Ok(None) };
        let Some(found) = client.describe(self.commit.as_deref().unwrap_or(self.revision), file)?
        else {
            self.absent.push(file.to_owned());
            return Ok(None);
        };
        let commit = self.commit.get_or_insert_with(|| found.commit.clone());
        let path = self.cache.snapshot(commit).join(file);
        if !path.is_file() {
            let download = |to: &_| client.download(commit, file, &found, to);
            self.cache.store(commit, file, &found.etag, found.size, download)?;
        }
        self.files.push(path.clone());
        Ok(Some(path))
    }

    pub(super) fn require(&mut self, file: &str) -> Result<()> {
        self.get(file)?.map(drop).ok_or_else(|| self.lacks(file))
    }

    /// The names of all the commit's files.
    pub(super) fn list(&mut self) -> Result<Vec<String>> {
        if let (None, Source::Hub(client)) = (&self.commit, self.source) {
            self.commit = Some(client.commit_of(self.revision)?);
        }
        let commit = self.commit.clone().ok_or_else(|| self.not_cached())?;
        if let Some(files) = self.cache.listing(&commit) {
            return Ok(files);
        }
        let Some(client) = self.hub()? else {
            return self.cache.present(&commit).ok_or_else(|| self.not_cached());
        };
        let files = client.list(&commit)?;
        self.cache.record_listing(&commit, &files)?;
        Ok(files)
    }

    /// The error for a commit that has no `thing`.
    pub(super) fn lacks(&self, thing: &str) -> Error {
        if self.guessed {
            return self.not_cached();
        }
        let cause = format!("the hub has no {thing} for it at {}", self.revision);
        Error::failed(self.name, cause, "check the name and revision, or give a local path")
    }

    /// Moves the branch in the cache only now, so that it never names half a download.
    pub(super) fn finish(mut self) -> Result<Download> {
        let commit = self.commit.clone().ok_or_else(|| self.not_cached())?;
        if let Source::Hub(_) = self.source {
            self.absent.iter().try_for_each(|file| self.cache.record_absent(&commit, file))?;
            if !is_commit_id(self.revision) {
                self.cache.record_commit(self.revision, &commit)?;
            }
        }
        self.files.sort();
        Ok(Download { folder: self.cache.snapshot(&commit), revision: commit, files: self.files })
    }

    /// Who answers what the cache does not know. `None` allows a guess.
    fn hub(&mut self) -> Result<Option<&'a Client>> {
        match self.source {
            Source::Hub(client) => Ok(Some(client)),
            Source::CompleteCache => Err(self.not_cached()),
            Source::WhateverIsCached => {
                self.guessed = true;
                Ok(None)
            }
        }
    }

    fn not_cached(&self) -> Error {
        let what = format!("{} at {}", self.name, self.revision);
        Error::NotCached { what, cache: self.cache.root.clone() }
    }
}
