//! Collects the files of one download, which must all come from the same commit.
//!
//! The first response from the hub fixes the commit, so a branch that moves during the download
//! cannot mix two versions.

use std::path::PathBuf;

use super::Download;
use super::cache::{Cache, is_relative_path};
use super::client::Client;
use crate::error::{Error, Result};
use crate::files::is_commit_id;

/// Where a snapshot gets its files.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// The hub, for every file that is not yet cached.
    Hub(&'a Client),
    /// Only the cache. It is an error if the cache has neither a file nor a record of its absence.
    CompleteCache,
    /// Only the cache. A file that is not cached is assumed not to exist.
    BestEffortCache,
}

pub(super) struct Snapshot<'a> {
    cache: &'a Cache,
    source: Source<'a>,
    name: &'a str,
    revision: &'a str,
    /// The commit that `revision` names. For a branch or tag, it is `None` until the hub responds.
    commit: Option<String>,
    files: Vec<PathBuf>,
    absent: Vec<String>,
    /// Whether a file was assumed not to exist only because it is not cached.
    assumed_absent: bool,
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
        Self { cache, source, name, revision, commit, files, absent, assumed_absent: false }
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
        let Some(found) =
            client.file_metadata(self.commit.as_deref().unwrap_or(self.revision), file)?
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
        self.get(file)?.map(drop).ok_or_else(|| self.missing_error(file))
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

    /// The error for a commit that has no `thing`. If the hub was not asked, it blames the cache
    /// instead.
    pub(super) fn missing_error(&self, thing: &str) -> Error {
        if self.assumed_absent {
            return self.not_cached();
        }
        let cause = format!("the hub has no {thing} for it at {}", self.revision);
        Error::failed(self.name, cause, "check the name and revision, or give a local path")
    }

    /// Completes the download. Only now does the cache record the branch's new commit, so that a
    /// branch never points to a partial download.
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

    /// The client to ask about something that is not cached. `None` means that the caller should
    /// make do with what is cached.
    fn hub(&mut self) -> Result<Option<&'a Client>> {
        match self.source {
            Source::Hub(client) => Ok(Some(client)),
            Source::CompleteCache => Err(self.not_cached()),
            Source::BestEffortCache => {
                self.assumed_absent = true;
                Ok(None)
            }
        }
    }

    fn not_cached(&self) -> Error {
        let what = format!("{} at {}", self.name, self.revision);
        Error::NotCached { what, cache: self.cache.root.clone() }
    }
}
