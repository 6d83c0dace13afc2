//! The second stage: the plan, which lists every task of every source and what the cache has of it.
//!
//! This one value is what a build runs, what `--dry-run` and `graph` print, and what Slurm's nodes
//! are sent.

use std::collections::BTreeSet;

use repoquarry_dataset::{Failure, Resource};
use repoquarry_screen::{Policy, Screens};
use serde::{Deserialize, Serialize};

use crate::benchmark::LoadedBenchmark;
use crate::cache::Cache;
use crate::environment::Environment;
use crate::error::Result;
use crate::resolve::Sources;
use crate::setup::Setup;
use crate::source::{PinnedRepository, Source};
use crate::stop::SourceError;
use crate::tasks::{KINDS, Kind, License, Task, TaskResult, result_of};
use crate::threads;

pub(crate) struct Plan {
    pub setup: Setup,
    /// The repositories in order of id, and then the files of the imports.
    pub sources: Vec<SourcePlan>,
    /// The imports that those files belong to.
    pub imports: Vec<Resource>,
    /// The benchmarks that the rows are screened against.
    pub benchmarks: Vec<LoadedBenchmark>,
    /// What had to be left out, and why.
    pub failures: Vec<Failure>,
    /// Whether a source was left out only because the cluster did not finish its tasks.
    pub is_unfinished: bool,
}

/// One source with its tasks. This is the unit that a thread or a Slurm element takes on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SourcePlan {
    pub source: Source,
    /// Each task comes after those that it needs.
    pub tasks: Vec<Task>,
    /// Whether its licence is not allowed. It then has no task but reading the licence.
    pub is_excluded: bool,
    /// Why its tasks could not all be run.
    pub error: Option<SourceError>,
}

impl Plan {
    pub(crate) fn new(environment: &Environment<'_>, sources: Sources) -> Result<Self> {
        let Sources { setup, found, imports, benchmarks, failures } = sources;
        let sources = threads::map(environment.config.jobs, found, |source| {
            environment.watcher.ensure_not_cancelled()?;
            let mut planned = SourcePlan::new(source, &setup);
            if !planned.source.is_stand_in() {
                planned.look_up_results(&environment.cache, &setup);
            }
            Ok(planned)
        })?;
        Ok(Self { setup, sources, imports, benchmarks, failures, is_unfinished: false })
    }

    pub(crate) fn repositories(&self) -> impl Iterator<Item = (&PinnedRepository, &SourcePlan)> {
        self.sources.iter().filter_map(|planned| Some((planned.source.repository()?, planned)))
    }

    /// Sets up the screens that every row passes through before it is written.
    pub(crate) fn screens(&self) -> Screens {
        let mut policy = Policy::default();
        policy.drop_credentials = self.setup.settings.drop_credentials;
        policy.benchmarks = self.benchmarks.iter().map(|it| it.screen.clone()).collect();
        Screens::new(&policy)
    }

    /// Marks all that the sources need as used now, so that it outlasts the older results which this
    /// build went on from.
    pub(crate) fn note_use(&self, cache: &Cache) {
        for planned in &self.sources {
            planned.source.repository().inspect(|it| cache.note_use_of_repository(&it.path));
            for task in &planned.tasks {
                cache.note_use_of_task(&planned.name_of(task), &task.inputs);
            }
        }
    }

    pub(crate) fn finished_tasks(&self) -> usize {
        self.sources.iter().map(|planned| planned.tasks.len() - planned.missing_results()).sum()
    }

    pub(crate) fn has_only_failures(&self) -> bool {
        self.sources.is_empty() && !self.failures.is_empty()
    }
}

impl SourcePlan {
    /// Asks each kind of task whether it applies to this source.
    pub(crate) fn new(source: Source, setup: &Setup) -> Self {
        let task = |&kind: &&'static dyn Kind| {
            Some(Task { kind, inputs: kind.inputs(setup, &source)?, result: None })
        };
        let tasks = KINDS.iter().filter_map(task).collect();
        Self { source, tasks, is_excluded: false, error: None }
    }

    /// Gives each task its result, where the cache has one.
    pub(crate) fn look_up_results(&mut self, cache: &Cache, setup: &Setup) {
        for Task { kind, inputs, result } in &mut self.tasks {
            let is_current = |found: &TaskResult| !kind.is_outdated(&self.source, &found.summary);
            *result = cache.get(inputs).filter(is_current);
        }
        self.follow_license(cache, setup);
    }

    /// Once the licence is known, drops the other tasks if it is not in `allow_licenses`, or else
    /// makes the folders that they may not read one of their inputs.
    pub(crate) fn follow_license(&mut self, cache: &Cache, setup: &Setup) {
        if let (Some(allowed), Some(found)) =
            (&setup.settings.allow_licenses, self.result(&License))
            && !found.summary.license.is_admitted_by(allowed)
        {
            self.is_excluded = true;
            self.tasks.retain(|task| task.is(&License));
        }
        let closed = self.closed_folders(setup);
        for task in self.tasks.iter_mut().filter(|it| !closed.is_empty() && !it.is(&License)) {
            let inputs = task.inputs.clone().with("closed folders", &closed);
            if inputs.key() != task.inputs.key() {
                (task.result, task.inputs) = (cache.get(&inputs), inputs);
            }
        }
    }

    /// The folders whose own terms `allow_licenses` does not admit.
    pub(crate) fn closed_folders(&self, setup: &Setup) -> BTreeSet<String> {
        let folders = self.result(&License).into_iter().flat_map(|it| &it.summary.license.folders);
        let allowed = setup.settings.allow_licenses.as_ref();
        let closed =
            folders.filter(|(_, terms)| allowed.is_some_and(|it| !terms.is_admitted_by(it)));
        closed.map(|(path, _)| path.clone()).collect()
    }

    pub(crate) fn result(&self, kind: &dyn Kind) -> Option<&TaskResult> {
        result_of(&self.tasks, kind)
    }

    pub(crate) fn missing_results(&self) -> usize {
        self.tasks.iter().filter(|task| task.result.is_none()).count()
    }

    /// Returns a task's name in messages, such as `mine pallets/click`.
    pub(crate) fn name_of(&self, task: &Task) -> String {
        format!("{} {}", task.kind.name(), self.source.name())
    }
}
