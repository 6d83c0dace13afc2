//! Chooses one repository's commit, and fetches it if it is remote.

use std::collections::BTreeMap;
use std::path::PathBuf;

use repoquarry_extract::Repository;
use repoquarry_fetch::Error::NoSuchRevision;
use repoquarry_fetch::{Mirror, Remote, unbundle};
use repoquarry_progress::Event;
use repoquarry_recipe::{Place, RepositorySource};

use super::resolver::{Mode, Resolver};
use crate::environment::Environment;
use crate::lock::Request;
use crate::mend::clone_again;
use crate::source::{Fetch, PinnedRepository};
use crate::stop::{Remedy, Stop};

pub(super) struct Found {
    pub pinned: PinnedRepository,
    pub request: Request,
    /// Its path or URL, for messages.
    pub place: String,
}

impl Resolver<'_> {
    /// Pins a repository. If its clone in the cache proves damaged, it is cloned again once.
    pub(super) fn repository(
        &self,
        source: &RepositorySource,
        samples: &BTreeMap<String, PathBuf>,
    ) -> Result<Found, Stop> {
        let remote = match &source.place {
            Place::Remote(remote) => remote,
            Place::Local(path) => return self.pin_local(source, path.clone()),
            Place::Sample => return self.pin_local(source, samples[&source.id].clone()),
        };
        let Environment { cache, watcher, .. } = self.environment;
        let was_cached = self.mirror(remote).path().exists();
        match self.pin_remote(source, remote) {
            Err(Stop::Source(error))
                if error.remedy == Remedy::CloneAgain
                    && was_cached
                    && self.may_reach(remote)
                    && !watcher.is_cancelled()
                    && clone_again(cache, &source.id, remote, self.revision(source), *watcher) =>
            {
                self.pin_remote(source, remote)
            }
            found => found,
        }
    }

    pub(super) fn will_fetch(&self, source: &RepositorySource) -> bool {
        let Place::Remote(remote) = &source.place else { return false };
        let is_cached = |commit| self.mirror(remote).has_commit(commit);
        self.may_reach(remote) && !self.revision(source).is_some_and(is_cached)
    }

    fn pin_local(&self, source: &RepositorySource, path: PathBuf) -> Result<Found, Stop> {
        let place = path.display().to_string();
        if !path.exists() {
            return Err(Stop::because(format!("{place} does not exist; check the path")));
        }
        let path = unbundle(&path, &self.environment.cache.clones())?.unwrap_or(path);
        let repository = Repository::open(&path)?;
        let commit = repository.resolve(source.revision.as_deref())?;
        let url = repository.origin().and_then(|origin| public_url(&Remote::parse(&origin)?));
        let pinned = PinnedRepository { path, commit, url, ..Default::default() };
        self.finish_pinning(source, &repository, pinned, place)
    }

    fn pin_remote(&self, source: &RepositorySource, remote: &Remote) -> Result<Found, Stop> {
        let mirror = self.mirror(remote);
        let (commit, fetch) = self.fetch(source, remote, &mirror)?;
        let (path, url) = (mirror.path().to_owned(), public_url(remote));
        let repository = Repository::open(&path).map_err(Stop::damage)?;
        let (place, remote) = (remote.to_string(), Some(remote.clone()));
        let pinned = PinnedRepository { path, commit, url, remote, fetch, ..Default::default() };
        self.finish_pinning(source, &repository, pinned, place)
    }

    /// Moves the commit back to the cut-off date, and warns of a history that is incomplete.
    fn finish_pinning(
        &self,
        source: &RepositorySource,
        repository: &Repository,
        mut pinned: PinnedRepository,
        place: String,
    ) -> Result<Found, Stop> {
        let warn = |text: String| self.environment.watcher.hear(Event::Warning(&text));
        let id = &source.id;
        if let (Some(tip), Some(until)) = (&pinned.commit, source.until) {
            pinned.commit = repository.find_ancestor(tip, |_, date| date < until)?;
            if pinned.commit.is_none() {
                warn(format!("all commits of {id} are later than `until`"));
            }
        }
        (pinned.id, pinned.shallow) = (id.clone(), repository.shallow_commits());
        if !pinned.shallow.is_empty() {
            warn(format!(
                "{id} is a shallow clone, so its early history is missing; run \
                 `git fetch --unshallow` in {place} for all of it"
            ));
        }
        Ok(Found { pinned, request: Request::of(source), place })
    }

    /// Returns the commit that the lock file pins, or else the remote's newest.
    fn fetch(
        &self,
        source: &RepositorySource,
        remote: &Remote,
        mirror: &Mirror,
    ) -> Result<(Option<String>, Fetch), Stop> {
        let Environment { config, watcher, .. } = self.environment;
        let revision = self.revision(source);
        if let Some(commit) = revision.filter(|commit| mirror.has_commit(commit)) {
            return Ok((Some(commit.to_ascii_lowercase()), Fetch::Cached));
        }
        let fetch = match config.update {
            _ if !config.may_reach(remote) => Fetch::Cached,
            true => Fetch::Needed("--update is set"),
            false => Fetch::Needed("the lock file does not pin it"),
        };
        if !self.may_reach(remote) {
            let cause = format!("{remote} is not in the cache; run once without --offline");
            return Ok((Some(mirror.cached(revision).ok_or(Stop::because(cause))?), fetch));
        }
        let activity = watcher.start(format!("fetch {}", source.id));
        let fetched = mirror.fetch_watched(revision, &activity);
        match (fetched, self.locked_commit(source)) {
            (Ok(commit), _) => Ok((commit, fetch)),
            (Err(NoSuchRevision { .. }), Some(locked)) => Err(Stop::because(format!(
                "{remote} no longer has the commit {locked} that the lock file pins; run with \
                 --update to take its newest"
            ))),
            (Err(error), _) => Err(error.into()),
        }
    }

    /// Returns the commit that the lock file pins, or else the revision that was asked for.
    fn revision<'a>(&'a self, source: &'a RepositorySource) -> Option<&'a str> {
        self.locked_commit(source).or(source.revision.as_deref())
    }

    fn locked_commit(&self, source: &RepositorySource) -> Option<&str> {
        let Environment { config, old_lock, .. } = self.environment;
        let locked = old_lock.repositories.get(&source.id).filter(|_| !config.update)?;
        locked.commit.as_deref().filter(|_| locked.request == Request::of(source))
    }

    fn may_reach(&self, remote: &Remote) -> bool {
        self.mode == Mode::Build && self.environment.config.may_reach(remote)
    }

    fn mirror(&self, remote: &Remote) -> Mirror {
        Mirror::new(&self.environment.cache.clones(), remote)
    }
}

fn public_url(remote: &Remote) -> Option<String> {
    (!remote.is_local()).then(|| remote.public_url().to_owned())
}
