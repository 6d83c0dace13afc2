//! Pins all the repositories, and finds out how they are related.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use repoquarry_disk::At;
use repoquarry_extract::Repository;
use repoquarry_progress::Event;
use repoquarry_recipe::{Place, RepositorySource};

use super::repository::Found;
use super::resolver::{Attempt, FETCHES_AT_ONCE, Resolution, Resolver};
use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::source::{Fetch, PinnedRepository, Source};
use crate::stop::isolate;
use crate::threads;

impl Resolver<'_> {
    /// Returns the repositories in order of id, each of them once.
    pub(super) fn repositories(&self, resolution: &mut Resolution) -> Result<Vec<Source>> {
        let Environment { config, watcher, .. } = self.environment;
        let samples = self.write_samples()?;
        let fetches = config.repositories.iter().filter(|source| self.will_fetch(source)).count();
        if fetches > 0 {
            watcher.hear(Event::Stage { name: "fetch", tasks: fetches as u64 });
        }
        let attempts = threads::map(FETCHES_AT_ONCE, &config.repositories, |source| {
            let is_fetchable = matches!(&source.place, Place::Remote(it) if config.may_reach(it));
            self.attempt(&source.id, is_fetchable, || self.repository(source, &samples))
        })?;

        let mut all = Vec::new();
        for (source, attempt) in config.repositories.iter().zip(attempts) {
            match attempt {
                Attempt::Found(found) => self.add_once(&mut all, found)?,
                Attempt::Unfetched => resolution.unfetched.push(stand_in_for(source)),
                Attempt::Failed(failure) => resolution.failures.push(failure),
            }
        }
        self.find_cuts(&mut all)?;
        let pin = |Found { pinned, request, .. }| {
            let locked = resolution.lock.repositories.entry(pinned.id.clone()).or_default();
            (locked.request, locked.commit) = (request, pinned.commit.clone());
            Source::Repository(pinned)
        };
        Ok(all.into_iter().map(pin).collect())
    }

    /// Returns the path of each sample repository by its id, if the build uses any.
    fn write_samples(&self) -> Result<BTreeMap<String, PathBuf>> {
        let Environment { config, cache, .. } = self.environment;
        if !config.repositories.iter().any(|source| matches!(source.place, Place::Sample)) {
            return Ok(BTreeMap::new());
        }
        let folder = cache.sample();
        Ok(repoquarry_sample::repositories(&folder).at(&folder)?.into_iter().collect())
    }

    /// Two places with the same id count as one repository if they are at the same commit.
    fn add_once(&self, all: &mut Vec<Found>, found: Found) -> Result<()> {
        let id = &found.pinned.id;
        match all.last_mut().filter(|earlier| earlier.pinned.id == *id) {
            None => all.push(found),
            Some(earlier) if earlier.pinned.commit == found.pinned.commit => {
                let note = format!("{id} is listed twice, and is read once");
                self.environment.watcher.note(&note);
                if found.pinned.shallow.is_empty() && !earlier.pinned.shallow.is_empty() {
                    *earlier = found;
                }
            }
            Some(earlier) => {
                return Err(Error::Options(format!(
                    "two sources at different commits are both named {id}: {} and {}; leave one \
                     out, or name each as ID=REPO",
                    earlier.place, found.place
                )));
            }
        }
        Ok(())
    }

    /// Forks are recognised by a shared root commit, which a shallow clone lacks. So this looks in
    /// every repository for the commits at which the shallow clones are cut off.
    fn find_cuts(&self, all: &mut [Found]) -> Result<()> {
        let cuts: BTreeSet<_> = all.iter().flat_map(|found| found.pinned.shallow.clone()).collect();
        let search = |Found { pinned, .. }: &mut Found| {
            // A repository that cannot be read is passed over here, and fails in its own tasks.
            let stored = isolate(|| {
                let others = cuts.iter().filter(|cut| !pinned.shallow.contains(cut));
                Ok(Repository::open(&pinned.path)?.stored(others.map(String::as_str)))
            })?;
            pinned.cuts_of_others = stored.into_iter().flatten().map(str::to_owned).collect();
            Ok(())
        };
        let searched = all.iter_mut().filter(|_| !cuts.is_empty());
        threads::map(self.environment.config.jobs, searched, search).map(drop)
    }
}

fn stand_in_for(source: &RepositorySource) -> Source {
    Source::Repository(PinnedRepository {
        id: source.id.clone(),
        commit: Some("unknown".to_owned()),
        fetch: Fetch::MISSING,
        ..Default::default()
    })
}
