//! The tests of one commit, and its environment, as they stand in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use repoquarry_disk::{Access, At};
use repoquarry_environments::{Environment, Error as Failure, Plan, Uv};
use repoquarry_extract::Repository;
use repoquarry_judge::{Bench, Finding, Findings, NotRun, Question, Site, UsedEnvironment};
use repoquarry_progress::{Cancelled, Watcher};
use repoquarry_sandbox::Sandbox;
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Inputs, digest};
use crate::error::{Error, Result};
use crate::files;

/// An environment is whole once its folder has this file. Its jobs can write only the folder beside it.
const RESULT: &str = "result.json";
const OWN_FOLDER: &str = "files";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Task {
    pub repo_id: String,
    pub path: PathBuf,
    pub commit: String,
    /// The commit at which its environment is made.
    pub first: String,
    pub plan: Plan,
    pub asked: Vec<(Site, Vec<String>)>,
    /// The numbers of the questions that those come from.
    #[serde(skip)]
    pub questions: Vec<usize>,
}

/// All that has been found out about one commit in one environment.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub findings: Findings,
    pub environment: UsedEnvironment,
}

impl Task {
    pub(super) fn asking(self, all: &[Question], questions: Vec<usize>) -> Self {
        let asked =
            questions.iter().map(|&it| (all[it].site.clone(), all[it].answers.clone())).collect();
        Self { asked, questions, ..self }
    }

    pub(super) fn name(&self) -> String {
        format!("{} {:.10}", self.repo_id, self.commit)
    }

    pub(super) fn environment_key(&self) -> String {
        digest(&(Plan::VERSION, &self.repo_id, &self.first, &self.plan))[..20].to_owned()
    }

    fn inputs(&self) -> Inputs {
        Inputs::new("test", Bench::VERSION, &[])
            .with("commit", &self.commit)
            .with("environment", self.environment_key())
    }

    fn record(&self, cache: &Cache) -> Record {
        cache.get(&self.inputs()).map(|it| it.summary).unwrap_or_default()
    }

    /// The cached record, if it answers every question.
    pub(super) fn settled(&self, cache: &Cache) -> Option<Record> {
        let record = self.record(cache);
        let is_known = |(site, answers): &(Site, Vec<String>)| {
            record.findings.get(site).is_some_and(|it| it.verdict(answers).is_some())
        };
        self.asked.iter().all(is_known).then_some(record)
    }

    /// Its environment, or why that cannot be made, once it has been tried.
    pub(super) fn environment(&self, cache: &Cache) -> Option<Result<Environment, String>> {
        let folder = cache.environments().join(self.environment_key());
        files::note_use(&folder);
        let (made_in, result): (PathBuf, _) =
            serde_json::from_slice(&fs::read(folder.join(RESULT)).ok()?).ok()?;
        // An environment cannot be moved.
        (made_in == folder).then_some(result)
    }

    pub(super) fn make_environment(
        &self,
        uv: &Uv,
        sandbox: &Sandbox,
        cache: &Cache,
        watcher: &dyn Watcher,
    ) -> Result<()> {
        let folder = cache.environments().join(self.environment_key());
        let _lock = repoquarry_disk::lock(
            &folder.join("lock"),
            Access::Exclusive,
            "an environment",
            watcher,
        )?
        .ok_or(Cancelled)?;
        if self.environment(cache).is_some() {
            return Ok(());
        }
        let _activity = watcher.start(format!("install {} {:.10}", self.repo_id, self.first));
        let own = folder.join(OWN_FOLDER);
        own.exists().then(|| fs::remove_dir_all(&own).at(&own)).transpose()?;
        let downloads =
            cache.environments().join(format!("downloads-{:.20}", digest(&self.repo_id)));
        let made = self
            .check_out(&self.first, &own.join("project"))
            .and_then(|()| uv.install(&self.plan, &own, &downloads, sandbox, watcher));
        files::note_use(&downloads);
        let result = match made {
            Err(Failure::Unsatisfiable(cause)) => Err(cause),
            made => Ok(made?),
        };
        let json = serde_json::to_vec(&(&folder, result))
            .map_err(|error| Error::Options(format!("{error}; rename the cache's folder")))?;
        Ok(repoquarry_disk::replace(&folder.join(RESULT), &json, true)?)
    }

    pub(super) fn run(
        &self,
        sandbox: &Sandbox,
        cache: &Cache,
        watcher: &dyn Watcher,
    ) -> Result<()> {
        let _activity = watcher.start(format!("test {}", self.name()));
        let (Self { plan, .. }, mut record) = (self, self.record(cache));
        let used = &mut record.environment;
        (used.repo_id, used.day, used.python) =
            (self.repo_id.clone(), plan.day.clone(), plan.python.version.clone());
        let mut asked = BTreeMap::<_, Vec<_>>::new();
        self.asked.iter().for_each(|(site, answers)| {
            asked.entry(site.clone()).or_default().extend_from_slice(answers)
        });
        let gone = || {
            Error::Options(format!(
                "the environment of {} is gone from the cache; run again",
                self.name()
            ))
        };
        match self.environment(cache).ok_or_else(gone)? {
            Err(cause) => {
                used.failure = Some(cause);
                record.findings.extend(
                    asked.into_keys().map(|site| (site, Finding::not_run(NotRun::NoEnvironment))),
                );
            }
            Ok(environment) => {
                (used.packages, used.left_out) =
                    (environment.packages.clone(), environment.left_out.clone());
                let folder = cache.environments().join(self.environment_key()).join(OWN_FOLDER);
                let check_out = &|tree: &Path| self.check_out(&self.commit, tree);
                let bench = Bench {
                    repo_id: &self.repo_id,
                    plan,
                    environment: (&environment, &folder),
                    check_out,
                    scratch: &cache.scratch,
                    sandbox,
                    watcher,
                };
                bench.settle(&asked, &mut record.findings)?;
            }
        }
        cache.writer(&self.inputs())?.finish(record).map(drop)
    }

    fn check_out(&self, commit: &str, tree: &Path) -> Result<(), Failure> {
        let written = Repository::open(&self.path).and_then(|it| it.check_out(commit, tree));
        Ok(written.map_err(std::io::Error::other).at(&self.path)?.at(tree)?)
    }
}
