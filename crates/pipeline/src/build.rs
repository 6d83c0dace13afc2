//! A build, as a list of stages. Start reading here.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant, SystemTime};

use repoquarry_audit::Finding;
use repoquarry_dataset::{Manifest, Table};
use repoquarry_progress::{Callback, Observer, Watcher};
use repoquarry_publish::Publication;
use repoquarry_recipe::{Config, Options, Recipe};

use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::plan::Plan;
use crate::resolve::{Mode, resolve};
use crate::write::Group;
use crate::{cache, describe, publish, run, split, write};

/// A request for a dataset, which has been checked and can be run.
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
    /// What to know before training or evaluating on the dataset, as its report says it.
    pub findings: Vec<Finding>,
}

impl Build {
    /// Reads the recipe and the lists. It writes nothing and touches no network.
    pub fn new(options: Options) -> Result<Self> {
        Ok(Self { config: Config::new(options)? })
    }

    /// Takes the recipe from the caller instead of a file. The options win over it, as flags do.
    pub fn with_recipe(recipe: Recipe, options: Options) -> Result<Self> {
        Ok(Self { config: Config::with_recipe(recipe, options)? })
    }

    /// Whether it makes embeddings, for which this crate needs its feature `embed`.
    pub fn embeds(&self) -> bool {
        self.config.embedding_model.is_some()
    }

    /// Builds the dataset.
    pub fn run(&self, observer: Observer<'_>) -> Result<Outcome> {
        self.run_until(&AtomicBool::new(false), observer)
    }

    /// Builds the dataset, unless another thread sets `cancelled` first.
    ///
    /// A cancelled build returns [`Error::Cancelled`]. The previous dataset stays whole, and the
    /// tasks that finished stay cached. Slurm jobs keep running, and the next build waits for them.
    pub fn run_until(&self, cancelled: &AtomicBool, observer: Observer<'_>) -> Result<Outcome> {
        if self.embeds() && !cfg!(feature = "embed") {
            return Err(Error::NoEmbeddings);
        }
        let (outcome, needed_since) = self.run_stages(&Callback::new(observer).until(cancelled))?;
        if let Some(limit) = self.config.cache_limit {
            cache::hold_to_limit(&self.config.cache_dir, limit, needed_since, observer);
        }
        Ok(outcome)
    }

    /// Also returns a time since which all that the build needs in the cache has been used.
    fn run_stages(&self, watcher: &dyn Watcher) -> Result<(Outcome, SystemTime)> {
        let (config, mut clock) = (&self.config, Clock::start());
        self.pass_on_notes(watcher);
        let publication = Publication::open(&config.out, &self.tables(), watcher)?;
        let environment = &Environment::open(config, watcher)?;
        run::wait_for_earlier_build(environment)?;

        let (sources, lock) = resolve(environment, Mode::Build)?;
        let plan = Plan::new(environment, sources)?;
        let cached_before = plan.finished_tasks();
        clock.lap("resolve");

        let plan = run::run(environment, plan)?;
        let (splits, lock) = split::assign(environment, &plan, lock)?;
        split::warn_about_surprises(environment, &plan, &splits);
        let needed_since = SystemTime::now();
        plan.note_use(&environment.cache);
        clock.lap("mine");

        // An empty dataset must not replace a good one just because the network is down.
        let keeps_previous = plan.has_only_failures() && publication.previous().is_some();
        let tables = match keeps_previous {
            true => write::Output::default(),
            false => write::write(environment, &plan, &splits, publication.staging())?,
        };
        let tasks_run = plan.finished_tasks().saturating_sub(cached_before) + tables.rewritten;
        let tasks_cached = cached_before + tables.groups.len() - tables.rewritten;
        clock.lap("write");

        let manifest = describe::manifest(config, &plan, &splits, tables.groups);
        let (is_written, findings) = match keeps_previous {
            true => Default::default(),
            false => publish::publish(environment, publication, &manifest, &lock, tables.segments)?,
        };
        clock.lap("describe");

        let (out, timings) = (config.out.clone(), clock.laps);
        let outcome =
            Outcome { manifest, out, is_written, tasks_run, tasks_cached, timings, findings };
        Ok((outcome, needed_since))
    }

    /// Says what [`run`](Self::run) would do, and why. It touches no network.
    pub fn graph(&self, observer: Observer<'_>) -> Result<Graph> {
        let watcher = &Callback::new(observer);
        self.pass_on_notes(watcher);
        Publication::check(&self.config.out, &self.tables())?;
        let environment = &Environment::open(&self.config, watcher)?;

        let (sources, lock) = resolve(environment, Mode::DryRun)?;
        let plan = Plan::new(environment, sources)?;
        let (splits, lock) = split::assign(environment, &plan, lock)?;
        Ok(Graph::of(environment, &plan, &splits, &lock))
    }

    fn pass_on_notes(&self, watcher: &dyn Watcher) {
        self.config.notes.iter().for_each(|note| watcher.note(note));
    }

    fn tables(&self) -> Vec<Table> {
        let settings = &self.config.settings;
        Group::all(settings).flat_map(|group| group.possible_tables(settings)).collect()
    }
}

struct Clock {
    lap_start: Instant,
    laps: Vec<(&'static str, Duration)>,
}

impl Clock {
    fn start() -> Self {
        Self { lap_start: Instant::now(), laps: Vec::new() }
    }

    fn lap(&mut self, stage: &'static str) {
        self.laps.push((stage, std::mem::replace(&mut self.lap_start, Instant::now()).elapsed()));
    }
}
