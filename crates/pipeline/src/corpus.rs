//! The sources of a build, each with the state of its tasks.

use std::collections::BTreeSet;

use crate::cache::Cache;
use crate::config::{Config, Location};
use crate::error::Result;
use crate::event::{Event, Observer};
use crate::execute::execute;
use crate::fault::{Remedy, isolate};
use crate::lock::Lock;
use crate::options::Part;
use crate::sources::{MODEL, Pinned, Resolved, Resolver, Sources, TOKENIZER, clone_again};
use crate::tasks::{Context, Job, Tool, Work, Worker};
use crate::threads;

const WITHOUT_TOKENIZER: &str = "Docstrings are not built without it. To go on, pass \
    `--tokenizer PATH` (a folder with tokenizer.json, or with vocab.json and merges.txt), \
    `--tokenizer NAME` (another on the hub), or `--tokenizer none` (no bounds on tokens)";
const WITHOUT_MODEL: &str = "The tables are built without embeddings. To add them, pass \
    `--embed-model PATH` or `--embed-model NAME`";

pub(crate) struct Corpus<'a> {
    pub worker: Worker<'a>,
    pub sources: Sources,
    /// One for each of the sources' repositories, in order, and then one for each imported file.
    pub works: Vec<Work>,
    /// Whether a source failed only because the cluster did not finish it.
    pub is_unfinished: bool,
}

impl<'a> Corpus<'a> {
    /// Resolves every source, the tools first, and looks its tasks up in the cache.
    pub(crate) fn gather(
        config: &Config,
        cache: &'a Cache,
        lock: &Lock,
        is_dry_run: bool,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let resolver = Resolver { config, cache, lock, observer, is_dry_run };
        let context = Context { settings: config.settings.clone(), tokenizer: None, model: None };
        let mut worker = Worker::new(cache, context, config.jobs, observer)?;
        let mut sources = Sources::default();
        if let Some(location) = &config.tokenizer {
            let found = isolate(|| {
                let found = resolver.tokenizer(location)?;
                worker.context.tokenizer = Some(found.tool());
                resolver.try_once(&found, || worker.filter().map(drop))?;
                Ok(found)
            })?;
            sources.tokenizer = resolver.or_fail(found, TOKENIZER, WITHOUT_TOKENIZER, &mut sources);
        }
        if let Some(location) = &config.embedding_model {
            let found = isolate(|| {
                let found = resolver.model(location)?;
                worker.context.model = Some(found.tool());
                resolver.try_once(&found, || worker.model().map(drop))?;
                Ok(found)
            })?;
            sources.model = resolver.or_fail(found, MODEL, WITHOUT_MODEL, &mut sources);
        }
        // A dry run plans as if what is missing had been fetched.
        let tool = |found: &Option<Resolved>, location: &Option<Location>| match found {
            Some(found) => Some(found.tool()),
            None => resolver.would_fetch(location.as_ref()?).then(Tool::default),
        };
        worker.context.tokenizer = tool(&sources.tokenizer, &config.tokenizer);
        worker.context.model = tool(&sources.model, &config.embedding_model);
        if config.tokenizer.is_some() && worker.context.tokenizer.is_none() {
            worker.context.settings.only.remove(&Part::Docstrings);
        }
        if !worker.context.settings.only.is_empty() {
            resolver.add_data(&mut sources, worker.context.builds(Part::Docstrings))?;
        }

        let repositories = sources.repositories.iter().map(|it| Job::Repository(it.job.clone()));
        let files = sources.imports.iter().flat_map(|it| it.jobs.iter().cloned().map(Job::Import));
        let works =
            threads::map(config.jobs, repositories.chain(files), |job| Ok(worker.inspect(job)))?;
        Ok(Self { worker, sources, works, is_unfinished: false })
    }

    /// Runs every task that lacks a result, and then leaves out each source that failed.
    pub(crate) fn complete(&mut self, config: &Config) -> Result<()> {
        execute(config, &self.worker, self.works.iter_mut())?;
        let mut mended = Vec::new();
        for (pinned, work) in self.sources.repositories.iter().zip(&mut self.works) {
            let is_damaged = work.fault.as_ref().is_some_and(|it| it.remedy == Remedy::CloneAgain);
            let (Worker { cache, observer, .. }, job) = (&self.worker, &pinned.job);
            if let Some(remote) =
                pinned.remote.as_ref().filter(|it| is_damaged && config.may_reach(it))
                && clone_again(cache, &job.id, remote, job.commit.as_deref(), *observer)
            {
                mended.push(work);
            }
        }
        execute(config, &self.worker, mended.into_iter())?;

        // An import is used whole or not at all.
        let (mut repositories, mut imports) = (BTreeSet::new(), BTreeSet::new());
        for work in &self.works {
            let Some(fault) = &work.fault else { continue };
            let (subject, failed) = match &work.job {
                Job::Repository(job) => (&job.id, &mut repositories),
                Job::Import(job) => (&job.label, &mut imports),
            };
            failed.insert(subject.clone());
            (self.worker.observer)(Event::Failed { subject, cause: &fault.cause });
            self.sources.fail(subject, &fault.cause);
            self.is_unfinished |= fault.remedy == Remedy::RunAgain;
        }
        self.sources.repositories.retain(|pinned| !repositories.contains(&pinned.job.id));
        self.sources.imports.retain(|import| !imports.contains(&import.label));
        self.works.retain(|work| match &work.job {
            Job::Repository(job) => !repositories.contains(&job.id),
            Job::Import(job) => !imports.contains(&job.label),
        });
        Ok(())
    }

    pub(crate) fn has_only_failures(&self) -> bool {
        self.works.is_empty() && !self.sources.failures.is_empty()
    }

    pub(crate) fn repositories(&self) -> impl Iterator<Item = (&Pinned, &Work)> {
        self.sources.repositories.iter().zip(&self.works)
    }
}
