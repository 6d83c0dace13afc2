//! The one routine that runs a source's tasks, in this process and on Slurm's nodes alike.

use std::sync::OnceLock;

use repoquarry_extract::{Repository, Rules};
use repoquarry_progress::Watcher;

use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::plan::SourcePlan;
use crate::setup::{LoadedTools, Setup};
use crate::stop::{Stop, isolate};
use crate::tasks::{Need, Summary, Task, TaskResult, Workbench};
use crate::threads;

pub(super) struct Runner<'a> {
    setup: &'a Setup,
    cache: &'a Cache,
    tools: &'a LoadedTools,
    watcher: &'a dyn Watcher,
    rules: Rules,
    /// All the tasks share these threads, so that one giant repository can use every core.
    pool: rayon::ThreadPool,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        cache: &'a Cache,
        tools: &'a LoadedTools,
        threads: usize,
        watcher: &'a dyn Watcher,
    ) -> Result<Self> {
        let rules = Rules::new(&setup.settings.extract);
        let rules = rules.map_err(|error| Error::Options(error.to_string()))?;
        let rules = rules.concealing_credentials(setup.settings.drop_credentials);
        Ok(Self { setup, cache, tools, watcher, rules, pool: threads::pool(threads)? })
    }

    /// Runs the tasks that lack a result, in order, until one fails.
    pub(super) fn complete(&self, planned: &mut SourcePlan) -> Result<()> {
        planned.error = None;
        let opened = OnceLock::new();
        while let Some(index) = planned.tasks.iter().position(|task| task.result.is_none()) {
            self.watcher.ensure_not_cancelled()?;
            let task = &planned.tasks[index];
            let name = planned.name_of(task);
            if self.cache.has_file_for(&task.inputs)
                && self.cache.get::<Summary>(&task.inputs).is_none()
            {
                let note = format!("the cached result of {name} is damaged, and is made again");
                self.watcher.note(&note);
            }
            match isolate(|| self.run(planned, task, &opened))? {
                Ok(result) => {
                    self.cache.remember(&name, &task.inputs)?;
                    planned.tasks[index].result = Some(result);
                    planned.follow_license(self.cache, self.setup);
                }
                Err(error) => {
                    planned.error = Some(error);
                    break;
                }
            }
        }
        Ok(())
    }

    fn run(
        &self,
        planned: &SourcePlan,
        task: &Task,
        opened: &OnceLock<Repository>,
    ) -> Result<TaskResult, Stop> {
        let Self { setup, cache, tools, watcher, .. } = *self;
        let rules = &self.rules.clone().with_closed_folders(planned.closed_folders(setup));
        let activity = &self.watcher.start(planned.name_of(task));
        let mut needed = Vec::new();
        for need in task.kind.needs() {
            match need {
                Need::Source => {}
                Need::Tokenizer => tools.filter(setup).map(drop)?,
                Need::Model => tools.model(setup).map(drop)?,
                Need::Task(kind) => needed.push(planned.result(*kind).expect("it came earlier")),
            }
        }
        let (source, inputs) = (&planned.source, &task.inputs);
        let bench = Workbench {
            source,
            opened,
            inputs,
            needed,
            setup,
            rules,
            tools,
            cache,
            watcher,
            activity,
        };
        let mut out = cache.writer(inputs)?;
        let summary = self.pool.install(|| task.kind.run(&bench, &mut out))?;
        Ok(out.finish(summary)?)
    }
}
