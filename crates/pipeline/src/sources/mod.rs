//! From the names of sources to exact commits and files on disk. Only this touches the network.

mod mend;
mod repository;
mod resource;

use std::collections::BTreeSet;

use repoquarry_dataset::Failure;
use repoquarry_extract::Repository;

pub(crate) use self::mend::clone_again;
pub(crate) use self::repository::Pinned;
pub(crate) use self::resource::{Import, Resolved};
use crate::cache::{Cache, Inputs};
use crate::config::{Config, Location};
use crate::error::{Error, Result};
use crate::event::{Event, Observer};
use crate::fault::{Fault, Stop, isolate};
use crate::lock::Lock;
use crate::threads;

/// Enough to hide a server's delays, and few enough that it does not refuse.
const FETCHES_AT_ONCE: usize = 4;

pub(crate) const TOKENIZER: &str = "tokenizer";
pub(crate) const MODEL: &str = "embedding model";

pub(crate) struct Resolver<'a> {
    pub config: &'a Config,
    pub cache: &'a Cache,
    pub lock: &'a Lock,
    pub observer: Observer<'a>,
    /// Whether to use only what is here, and note what a build would fetch.
    pub is_dry_run: bool,
}

/// The sources that could be had.
#[derive(Default)]
pub(crate) struct Sources {
    /// Sorted by id, which is unique.
    pub repositories: Vec<Pinned>,
    /// Sorted by label and content.
    pub imports: Vec<Import>,
    pub tokenizer: Option<Resolved>,
    pub model: Option<Resolved>,
    pub failures: Vec<Failure>,
}

impl Sources {
    pub(crate) fn fail(&mut self, subject: &str, cause: &str) {
        let mut failure = Failure::default();
        (failure.subject, failure.cause) = (subject.to_owned(), cause.to_owned());
        self.failures.push(failure);
    }

    pub(crate) fn has_failed(&self, subject: &str) -> bool {
        self.failures.iter().any(|failure| failure.subject == subject)
    }
}

impl Resolver<'_> {
    /// Adds the imports and repositories.
    pub(crate) fn add_data(&self, sources: &mut Sources, with_imports: bool) -> Result<()> {
        let config = self.config;
        let imports = config.imports.iter().filter(|_| with_imports);
        let imports = threads::map(FETCHES_AT_ONCE, imports, |source| {
            Ok((source, self.told(&source.label, isolate(|| self.import(source))?)))
        })?;
        for (source, import) in &imports {
            if let Err(fault) = import {
                sources.fail(&source.label, &fault.cause);
            }
        }
        // The imports under one label are used together or not at all.
        let failed = imports
            .iter()
            .filter(|(it, import)| import.is_err() && !self.would_fetch(&it.location));
        let failed = Vec::from_iter(failed.map(|&(source, _)| &source.label));
        let imports = imports.into_iter().filter_map(|(_, import)| import.ok());
        sources.imports.extend(imports.filter(|import| !failed.contains(&&import.label)));
        sources
            .imports
            .sort_by_cached_key(|it| (it.label.clone(), it.resolved.resource.sha256.clone()));

        let samples = self.samples()?;
        let tasks = config.repositories.iter().filter(|source| self.will_fetch(source)).count();
        if tasks > 0 {
            (self.observer)(Event::Stage { name: "fetch", tasks: tasks as u64 });
        }
        let pinned = threads::map(FETCHES_AT_ONCE, &config.repositories, |source| {
            Ok(self.told(&source.id, isolate(|| self.repository(source, &samples))?))
        })?;
        for (source, pinned) in config.repositories.iter().zip(pinned) {
            match pinned {
                Ok(pinned) => self.add_once(&mut sources.repositories, pinned)?,
                Err(fault) => sources.fail(&source.id, &fault.cause),
            }
        }
        self.find_cuts(&mut sources.repositories)
    }

    /// A shallow clone lacks the root that would tie it to its origin, so its cut stands in.
    fn find_cuts(&self, all: &mut [Pinned]) -> Result<()> {
        let cuts: BTreeSet<_> = all.iter().flat_map(|pinned| pinned.job.shallow.clone()).collect();
        let search = |pinned: &mut Pinned| {
            // One that cannot be read fails by name in its tasks.
            let found = isolate(|| {
                let others = cuts.iter().filter(|cut| !pinned.job.shallow.contains(cut));
                Ok(Repository::open(&pinned.job.path)?.stored(others.map(String::as_str)))
            })?;
            pinned.cuts = found.into_iter().flatten().map(str::to_owned).collect();
            Ok(())
        };
        threads::map(self.config.jobs, all.iter_mut().filter(|_| !cuts.is_empty()), search)
            .map(drop)
    }

    /// Two places under one id are one repository when they are at one commit.
    fn add_once(&self, all: &mut Vec<Pinned>, pinned: Pinned) -> Result<()> {
        let id = &pinned.job.id;
        match all.last_mut().filter(|earlier| earlier.job.id == *id) {
            None => all.push(pinned),
            Some(earlier) if earlier.job.commit == pinned.job.commit => {
                (self.observer)(Event::Note(&format!("{id} is listed twice, and is read once")));
                if pinned.job.shallow.is_empty() && !earlier.job.shallow.is_empty() {
                    *earlier = pinned;
                }
            }
            Some(earlier) => {
                return Err(Error::Options(format!(
                    "two sources at different commits are both named {id}: {} and {}; leave one \
                     out, or name each as ID=REPO",
                    earlier.place, pinned.place
                )));
            }
        }
        Ok(())
    }

    /// Loads a tool to see that it works, unless files with its digest have loaded before.
    pub(crate) fn try_once(
        &self,
        tool: &Resolved,
        load: impl FnOnce() -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let inputs = Inputs::new("load", 1).with("files", &tool.resource.sha256);
        if !self.is_dry_run && self.cache.get::<()>(&inputs).is_none() {
            load()?;
            self.cache.writer(&inputs)?.finish(())?;
        }
        Ok(())
    }

    /// The tool, or else a failure that ends with the advice.
    pub(crate) fn or_fail(
        &self,
        found: Result<Resolved, Fault>,
        subject: &str,
        advice: &str,
        sources: &mut Sources,
    ) -> Option<Resolved> {
        let advised = |fault: Fault| Fault { cause: format!("{}. {advice}", fault.cause), ..fault };
        let found = self.told(subject, found.map_err(advised));
        found.map_err(|fault| sources.fail(subject, &fault.cause)).ok()
    }

    /// Tells of a failure at once, since the build may run for hours after it.
    fn told<T>(&self, subject: &str, result: Result<T, Fault>) -> Result<T, Fault> {
        if let (Err(fault), false) = (&result, self.is_dry_run) {
            (self.observer)(Event::Failed { subject, cause: &fault.cause });
        }
        result
    }

    /// Whether this is a dry run, and the build would ask the hub for what is not here.
    pub(crate) fn would_fetch(&self, location: &Location) -> bool {
        self.is_dry_run && !self.config.offline && matches!(location, Location::Hub { .. })
    }

    fn is_offline(&self) -> bool {
        self.config.offline || self.is_dry_run
    }
}
