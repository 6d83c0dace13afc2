//! Chooses a repository's commit, and fetches it if it is remote.

use std::collections::BTreeMap;
use std::path::PathBuf;

use repoquarry_extract::Repository;
use repoquarry_fetch::Error::NoSuchRevision;
use repoquarry_fetch::{Mirror, Remote};

use super::{Resolver, clone_again};
use crate::cache::digest;
use crate::config::{Config, Place, RepositorySource};
use crate::error::{At, Result};
use crate::event::{Activity, Event};
use crate::fault::{Remedy, Stop};
use crate::lock::Request;
use crate::sample;
use crate::tasks::RepositoryJob;

/// A repository on disk, at one commit.
#[derive(Debug)]
pub(crate) struct Pinned {
    pub job: RepositoryJob,
    pub request: Request,
    /// Where anyone could clone it from.
    pub url: Option<String>,
    /// Where the user said it is.
    pub place: String,
    /// Set when it is read from a clone in the cache.
    pub remote: Option<Remote>,
    /// Whether the lock file left its commit open, so that a build asks the remote.
    pub is_fetched: bool,
    /// The commits here at which other sources, being shallow clones, are cut off.
    pub cuts: Vec<String>,
}

impl Resolver<'_> {
    pub(super) fn samples(&self) -> Result<BTreeMap<String, PathBuf>> {
        if !self.config.repositories.iter().any(|source| matches!(source.place, Place::Sample)) {
            return Ok(BTreeMap::new());
        }
        let folder = self.cache.sample();
        Ok(sample::repositories(&folder).at(&folder)?.into_iter().collect())
    }

    pub(super) fn repository(
        &self,
        source: &RepositorySource,
        samples: &BTreeMap<String, PathBuf>,
    ) -> Result<Pinned, Stop> {
        let Place::Remote(remote) = &source.place else { return self.pin(source, samples) };
        let was_cached = Mirror::new(&self.cache.clones(), remote).path().exists();
        let revision = self.pinned_commit(source).or(source.revision.as_deref());
        match self.pin(source, samples) {
            Err(Stop::Source(fault))
                if fault.remedy == Remedy::CloneAgain
                    && was_cached
                    && self.may_reach(remote)
                    && clone_again(self.cache, &source.id, remote, revision, self.observer) =>
            {
                self.pin(source, samples)
            }
            pinned => pinned,
        }
    }

    fn pin(
        &self,
        source: &RepositorySource,
        samples: &BTreeMap<String, PathBuf>,
    ) -> Result<Pinned, Stop> {
        let request = source.request();
        let (mut cloned, mut is_fetched) = (None, false);
        let (repository, path, place, tip);
        match &source.place {
            Place::Remote(remote) => {
                let copy = Mirror::new(&self.cache.clones(), remote);
                cloned = Some(remote.clone());
                (tip, is_fetched) = self.fetch(source, remote, &copy)?;
                (path, place) = (copy.path().to_owned(), remote.to_string());
                repository = Repository::open(&path).map_err(Stop::damage)?;
            }
            local => {
                path = match local {
                    Place::Local(path) => path.clone(),
                    _ => samples.get(&source.id).cloned().unwrap_or_default(),
                };
                place = path.display().to_string();
                if !path.exists() {
                    return Err(Stop::because(format!("{place} does not exist; check the path")));
                }
                repository = Repository::open(&path)?;
                tip = repository.resolve(source.revision.as_deref())?;
            }
        }
        let commit = match (tip, source.until) {
            (Some(tip), Some(until)) => {
                let commit = repository.find_ancestor(&tip, |_, date| date < until)?;
                if commit.is_none() {
                    let warning = format!("all commits of {} are later than `until`", source.id);
                    (self.observer)(Event::Warning(&warning));
                }
                commit
            }
            (tip, _) => tip,
        };
        let remote = cloned.clone().or_else(|| Remote::parse(&repository.origin()?));
        let url = remote.filter(|remote| !remote.is_local()).map(|it| it.public_url().to_owned());
        let (id, shallow) = (source.id.clone(), repository.shallow_commits());
        if !shallow.is_empty() {
            (self.observer)(Event::Warning(&format!(
                "{id} is a shallow clone, so its early history is missing; run \
                 `git fetch --unshallow` in {place} for all of it"
            )));
        }
        let job = RepositoryJob { id, path, commit, shallow };
        Ok(Pinned { job, request, url, place, remote: cloned, is_fetched, cuts: Vec::new() })
    }

    pub(super) fn will_fetch(&self, source: &RepositorySource) -> bool {
        let Place::Remote(remote) = &source.place else { return false };
        let commit = self.pinned_commit(source).or(source.revision.as_deref());
        let is_here = |commit| Mirror::new(&self.cache.clones(), remote).has_commit(commit);
        self.may_reach(remote) && !commit.is_some_and(is_here)
    }

    fn may_reach(&self, remote: &Remote) -> bool {
        !self.is_dry_run && self.config.may_reach(remote)
    }

    fn pinned_commit(&self, source: &RepositorySource) -> Option<&str> {
        let locked = self.lock.repositories.get(&source.id).filter(|_| !self.config.update)?;
        locked.commit.as_deref().filter(|_| locked.request == source.request())
    }

    /// The pinned commit or else the newest, and whether that takes a fetch.
    fn fetch(
        &self,
        source: &RepositorySource,
        remote: &Remote,
        mirror: &Mirror,
    ) -> Result<(Option<String>, bool), Stop> {
        let pinned = self.pinned_commit(source);
        let revision = pinned.or(source.revision.as_deref());
        if let Some(commit) = revision.filter(|commit| mirror.has_commit(commit)) {
            return Ok((Some(commit.to_ascii_lowercase()), false));
        }
        if !self.may_reach(remote) {
            let cause = format!("{remote} is not in the cache; run once without --offline");
            let commit = mirror.cached(revision).ok_or(Stop::because(cause))?;
            return Ok((Some(commit), self.config.may_reach(remote)));
        }
        let activity = Activity::start(self.observer, format!("fetch {}", source.id));
        match (mirror.fetch(revision, &|done, total| activity.progress(done, total)), pinned) {
            (Ok(commit), _) => Ok((commit, true)),
            (Err(NoSuchRevision { .. }), Some(pinned)) => Err(Stop::because(format!(
                "{remote} no longer has the commit {pinned} that the lock file pins; run with \
                 --update to take its newest"
            ))),
            (Err(error), _) => Err(error.into()),
        }
    }
}

impl Config {
    /// A `file://` URL needs no network.
    pub(crate) fn may_reach(&self, remote: &Remote) -> bool {
        !self.offline || remote.is_local()
    }
}

impl RepositorySource {
    pub(crate) fn request(&self) -> Request {
        let source = match &self.place {
            Place::Remote(remote) if remote.is_local() => {
                &format!("file:{:.16}", digest(&remote.identity()))
            }
            Place::Remote(remote) => remote.identity(),
            Place::Local(_) => "path",
            Place::Sample => "sample",
        };
        let before = self.until.and_then(|second| jiff::Timestamp::from_second(second).ok());
        Request {
            source: source.to_owned(),
            rev: self.revision.clone(),
            before: before.map(|instant| instant.to_string()),
        }
    }
}
