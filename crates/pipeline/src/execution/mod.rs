//! Runs the tests of rows, as cached tasks: one for each environment, and one for each commit.

mod planning;
mod repositories;
mod slurm;
mod task;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use repoquarry_environments::{Settings, Uv};
use repoquarry_judge::{Judge, Judgement, NotRun, Question, UsedEnvironment};
use repoquarry_progress::{Event, Watcher};
use repoquarry_recipe::{Config, Executor, Options, Recipe};
use repoquarry_sandbox::Sandbox;

pub use self::slurm::run_tests;
use self::task::{Record, Task};
use crate::cache::{Cache, hold_to_limit};
use crate::error::{Error, Result};
use crate::threads;

/// A [`Judge`] that makes environments and runs tests, here or on Slurm.
#[derive(Debug)]
pub struct Execution {
    config: Config,
    settings: BTreeMap<String, Settings>,
    has_sandbox: bool,
}

impl Execution {
    /// Checks a request. Of the options it uses the repositories, the cache, the jobs and the executor.
    /// `settings` is a TOML file with a table of [`Settings`] for some repositories.
    pub fn new(mut options: Options, settings: Option<&Path>, has_sandbox: bool) -> Result<Self> {
        // The sample's rows can be run too, and with it a request always has a source.
        options.sample = true;
        let read = |path: &Path| {
            toml::from_str(&repoquarry_recipe::read_text(path, 16)?).map_err(|error| Error::Input {
                path: path.to_owned(),
                cause: format!("{error}\neach repository has a table, such as [\"owner/name\"]"),
            })
        };
        let settings = settings.map(read).transpose()?.unwrap_or_default();
        Ok(Self { config: Config::with_recipe(Recipe::default(), options)?, settings, has_sandbox })
    }

    fn run(
        &self,
        questions: &[Question],
        urls: &BTreeMap<String, String>,
        watcher: &dyn Watcher,
    ) -> Result<Judgement> {
        let cache = &Cache::open(&self.config.cache_dir, watcher)?;
        let uv = Uv::find(&cache.environments().join("pythons"))?;
        let sandbox = sandbox(self.has_sandbox)?;
        let known =
            |id: &String| urls.contains_key(id) || questions.iter().any(|it| it.repo_id == *id);
        for id in self.settings.keys().filter(|it| !known(it)) {
            watcher.warn(&format!(
                "the settings for {id} are not used, since no row to run is of that repository"
            ));
        }
        let paths = repositories::find(&self.config, questions, urls, cache, watcher)?;
        let mut tasks = planning::tasks(self, questions, &paths, &uv, watcher)?;

        let mut verdicts = vec![Err(NotRun::NoCommit); questions.len()];
        let mut environments = BTreeMap::<_, UsedEnvironment>::new();
        while !tasks.is_empty() {
            let mut again = Vec::new();
            let records = self.complete(&tasks, &uv, &sandbox, cache, watcher)?;
            for (task, Record { findings, environment }) in tasks.into_iter().zip(records) {
                let used = environments.entry(task.environment_key()).or_insert(environment);
                used.commits.push(task.commit.clone());
                let (mut lacking, mut missing) = (Vec::new(), BTreeSet::new());
                for &number in &task.questions {
                    let Question { site, answers, .. } = &questions[number];
                    let Some(finding) = findings.get(site) else { continue };
                    let verdict = finding.verdict(answers).unwrap_or(Err(NotRun::Crashed));
                    // A Python that is too old to read the test says less than the try before it.
                    if task.plan.earlier_tries == 0 || verdict != Err(NotRun::NotFound) {
                        verdicts[number] = verdict;
                    }
                    if let Some(error) = &finding.error {
                        used.errors.entry(task.commit.clone()).or_insert_with(|| error.clone());
                    }
                    missing.extend(
                        finding.missing.clone().filter(|it| !task.plan.missing.contains(it)),
                    );
                    let is_lacking = matches!(
                        finding.not_run,
                        Some(NotRun::MissingModule | NotRun::ImportFails)
                    );
                    lacking.extend(is_lacking.then_some(number));
                }
                let has_import_failed =
                    lacking.iter().any(|&it| verdicts[it] == Err(NotRun::ImportFails));
                let made = task.environment(cache).and_then(Result::ok);
                let next = made
                    .and_then(|it| task.plan.after_failure(missing, has_import_failed, &it, &uv));
                again.extend(next.map(|plan| Task { plan, ..task.asking(questions, lacking) }));
            }
            tasks = again;
        }
        let mut environments = Vec::from_iter(environments.into_values());
        environments.sort();
        Ok(Judgement { verdicts, environments })
    }

    /// Runs the tasks whose answers the cache lacks, and returns the record of each.
    fn complete(
        &self,
        tasks: &[Task],
        uv: &Uv,
        sandbox: &Sandbox,
        cache: &Cache,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Record>> {
        let jobs = self.config.jobs;
        let pending = Vec::from_iter(tasks.iter().filter(|task| task.settled(cache).is_none()));
        let by_environment =
            BTreeMap::from_iter(pending.iter().map(|&task| (task.environment_key(), task)));
        let unmade = Vec::from_iter(
            by_environment.into_values().filter(|task| task.environment(cache).is_none()),
        );
        if !unmade.is_empty() {
            watcher.hear(Event::Stage { name: "make environments", tasks: unmade.len() as u64 });
            threads::map(jobs, unmade, |task| task.make_environment(uv, sandbox, cache, watcher))?;
        }
        match self.config.executor {
            _ if pending.is_empty() => {}
            Executor::Slurm => slurm::submit(self, &pending, cache, watcher)?,
            _ => {
                watcher.hear(Event::Stage { name: "run tests", tasks: pending.len() as u64 });
                threads::map(jobs, pending, |task| task.run(sandbox, cache, watcher))?;
            }
        }
        let unfinished = |task: &Task| {
            Error::Slurm(format!(
                "the tests of {} did not finish (the logs are in {}); run again to submit only what is \
             missing, with more time or memory if the logs call for it",
                task.name(),
                cache.slurm().display()
            ))
        };
        tasks.iter().map(|task| task.settled(cache).ok_or_else(|| unfinished(task))).collect()
    }
}

impl Judge for Execution {
    fn judge(
        &self,
        questions: &[Question],
        urls: &BTreeMap<String, String>,
        watcher: &dyn Watcher,
    ) -> Result<Judgement, Box<dyn std::error::Error + Send + Sync>> {
        let start = SystemTime::now();
        let judgement = self.run(questions, urls, watcher)?;
        if let Some(limit) = self.config.cache_limit {
            hold_to_limit(&self.config.cache_dir, limit, start, &|event| watcher.hear(event));
        }
        Ok(judgement)
    }
}

fn sandbox(is_wanted: bool) -> Result<Sandbox> {
    let found = if is_wanted { Sandbox::find() } else { Ok(Sandbox::none()) };
    Ok(found.map_err(repoquarry_environments::Error::from)?)
}
