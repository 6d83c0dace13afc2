//! A build, from its options to the published folder.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use repoquarry_dataset::{Manifest, Table, card};

use crate::cache::Cache;
use crate::config::Config;
use crate::corpus::Corpus;
use crate::error::{Error, Result};
use crate::event::{Activity, Event, Observer};
use crate::graph::Graph;
use crate::lock::{Lock, Splits};
use crate::options::{Executor, Options};
use crate::output::Output;
use crate::tasks::Work;
use crate::write::{Group, Written};
use crate::{describe, dry_run, execute, threads};

/// A request that has been checked.
#[derive(Debug)]
pub struct Build {
    config: Config,
}

/// What a build did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What was built, dropped and skipped, and what failed.
    pub manifest: Manifest,
    /// The dataset's folder.
    pub out: PathBuf,
    /// Whether the folder was written. It is not when it was up to date, or when every source
    /// failed and it holds an earlier dataset.
    pub is_written: bool,
    /// How many tasks ran.
    pub tasks_run: usize,
    /// How many had their result in the cache.
    pub tasks_cached: usize,
    /// The wall time of each stage.
    pub timings: Vec<(&'static str, Duration)>,
}

impl Build {
    /// Reads the recipe and the lists. It writes nothing and touches no network.
    pub fn new(options: Options) -> Result<Self> {
        Ok(Self { config: Config::new(options)? })
    }

    /// Whether it makes embeddings, for which this crate needs its feature `embed`.
    pub fn embeds(&self) -> bool {
        self.config.embedding_model.is_some()
    }

    /// What [`run`](Self::run) would do, and why. It touches no network.
    pub fn graph(&self, observer: Observer<'_>) -> Result<Graph> {
        self.config.notes.iter().for_each(|note| observer(Event::Note(note)));
        Output::check(&self.config.out, &self.tables())?;
        let cache = Cache::open(&self.config.cache_dir, observer)?;
        let lock = Lock::of(&self.config)?;
        let corpus = Corpus::gather(&self.config, &cache, &lock, true, observer)?;
        if self.config.locked {
            let mut planned = lock.with_sources(&self.config, &corpus);
            lock.allow(&planned, &self.config)?;
            planned.assign_splits(&self.config, &corpus)?;
            lock.allow(&planned, &self.config)?;
        }
        dry_run::plan(&self.config, &lock, corpus)
    }

    /// Builds the dataset.
    pub fn run(&self, observer: Observer<'_>) -> Result<Outcome> {
        let (config, mut clock) = (&self.config, Clock(Instant::now(), Vec::new()));
        if self.embeds() && !cfg!(feature = "embed") {
            return Err(Error::NoEmbeddings);
        }
        config.notes.iter().for_each(|note| observer(Event::Note(note)));
        let output = Output::open(&config.out, &self.tables(), observer)?;
        let cache = Cache::open(&config.cache_dir, observer)?;
        let old_lock = Lock::of(&self.config)?;
        if config.executor == Executor::Slurm {
            execute::wait_for_earlier_array(config, observer)?;
        }

        let mut corpus = Corpus::gather(config, &cache, &old_lock, false, observer)?;
        let mut lock = old_lock.with_sources(config, &corpus);
        old_lock.allow(&lock, config)?;
        let done = |works: &[Work]| works.iter().map(|it| it.tasks.len() - it.missing()).sum();
        let mut tasks_cached: usize = done(&corpus.works);
        clock.lap("resolve");

        corpus.complete(config)?;
        let mut tasks_run = done(&corpus.works).saturating_sub(tasks_cached);
        let splits = lock.assign_splits(config, &corpus)?;
        old_lock.allow(&lock, config)?;
        old_lock.comment_on(&splits, config, &corpus);
        clock.lap("mine");

        let keeps_previous = corpus.has_only_failures() && output.previous().is_some();
        let (groups, rewritten) = match keeps_previous {
            true => (Vec::new(), 0),
            false => self.write(&corpus, &splits, &output)?,
        };
        (tasks_run, tasks_cached) =
            (tasks_run + rewritten, tasks_cached + groups.len() - rewritten);
        clock.lap("write");

        let manifest = describe::manifest(config, &corpus, &splits, groups);
        let is_written = !keeps_previous && !output.is_current(&manifest);
        let report = is_written.then(|| {
            observer(Event::Stage { name: "describe", tasks: 1 });
            let _activity = Activity::start(observer, "describe".to_owned());
            repoquarry_audit::report(&|table| output.locate(&manifest, table), &manifest)
        });
        let report = report.transpose()?;
        // Before the dataset, so that no split is ever published and not recorded.
        let is_recorded = lock == old_lock && config.lock_file.exists();
        if !is_recorded && !keeps_previous && !config.locked {
            lock.write(&config.lock_file)?;
        }
        if let Some(report) = report {
            output.publish(&manifest, &card(&manifest), &report, observer)?;
        }
        clock.lap("describe");
        let (out, timings) = (config.out.clone(), clock.1);
        Ok(Outcome { manifest, out, is_written, tasks_run, tasks_cached, timings })
    }

    fn tables(&self) -> Vec<Table> {
        let settings = &self.config.settings;
        Group::all(settings).flat_map(|group| group.tables(settings)).collect()
    }

    /// Stages each group of tables that the folder does not hold already, and counts those.
    fn write(
        &self,
        corpus: &Corpus<'_>,
        splits: &Splits,
        output: &Output,
    ) -> Result<(Vec<(Group, Written)>, usize)> {
        let (cache, mut groups, mut stale) = (corpus.worker.cache, Vec::new(), Vec::new());
        for group in Group::all(&corpus.worker.context.settings) {
            let inputs = group.inputs(corpus, splits);
            let written = cache.get::<Written>(&inputs).map(|entry| entry.summary);
            match written.filter(|written| written.files.iter().all(|file| output.holds(file))) {
                Some(written) => groups.push((group, written)),
                None => stale.push((group, inputs)),
            }
        }
        let rewritten = stale.len();
        if rewritten > 0 {
            (corpus.worker.observer)(Event::Stage { name: "write", tasks: rewritten as u64 });
        }
        groups.extend(threads::map(self.config.jobs, stale, |(group, inputs)| {
            let written = group.write(corpus, splits, output.staging())?;
            cache.remember(group.name(), &inputs)?;
            Ok((group, cache.writer(&inputs)?.finish(written)?.summary))
        })?);
        Ok((groups, rewritten))
    }
}

struct Clock(Instant, Vec<(&'static str, Duration)>);

impl Clock {
    fn lap(&mut self, stage: &'static str) {
        self.1.push((stage, std::mem::replace(&mut self.0, Instant::now()).elapsed()));
    }
}
