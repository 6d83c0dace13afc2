//! Finds what a job lacks in the cache, and makes it.

use std::sync::OnceLock;

use repoquarry_extract::{Repository, Rules};
use repoquarry_filters::{Filter, Tokenizer};

use super::{
    Context, Job, Kind, RepositoryJob, Summary, Task, Work, anchor, docstrings, import, license,
    mine,
};
use crate::cache::{Cache, Entry};
use crate::error::{Error, Result};
use crate::event::{Activity, Event, Observer};
use crate::fault::{Stop, isolate};
use crate::license::is_allowed;

pub(crate) struct Worker<'a> {
    pub cache: &'a Cache,
    pub context: Context,
    pub pool: rayon::ThreadPool,
    pub observer: Observer<'a>,
    pub(super) rules: Rules,
    filter: OnceLock<Result<Filter, String>>,
    #[cfg(feature = "embed")]
    model: OnceLock<Result<repoquarry_embed::Model, String>>,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(
        cache: &'a Cache,
        context: Context,
        threads: usize,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let rules = Rules::new(&context.settings.extract);
        Ok(Self {
            cache,
            rules: rules.map_err(|error| Error::Options(error.to_string()))?,
            context,
            pool: crate::threads::pool(threads)?,
            observer,
            filter: OnceLock::new(),
            #[cfg(feature = "embed")]
            model: OnceLock::new(),
        })
    }

    /// The job's tasks, with the results that the cache has.
    pub(crate) fn inspect(&self, job: Job) -> Work {
        let task = |(kind, inputs)| {
            let is_final = |it: &Entry<Summary>| {
                kind != Kind::License || !license::has_arrived(&job, &it.summary)
            };
            Task { kind, result: self.cache.get(&inputs).filter(is_final), inputs }
        };
        let tasks = self.context.tasks(&job).into_iter().map(task).collect();
        let mut work = Work { job, tasks, is_excluded: false, fault: None };
        self.apply_allow_list(&mut work);
        work
    }

    /// Runs the tasks that lack a result, until one fails. Call it from outside the pool, where
    /// waiting for a tool to load cannot block the thread that is loading it.
    pub(crate) fn complete(&self, work: &mut Work) -> Result<()> {
        work.fault = None;
        while let Some(index) = work.tasks.iter().position(|task| task.result.is_none()) {
            let task = &work.tasks[index];
            let name = work.name_of(task.kind);
            if self.cache.is_present(&task.inputs)
                && self.cache.get::<Summary>(&task.inputs).is_none()
            {
                (self.observer)(Event::Note(&format!(
                    "the cached result of {name} is damaged, and is made again"
                )));
            }
            match isolate(|| self.run(work, task, &Activity::start(self.observer, name.clone())))? {
                Ok(result) => {
                    self.cache.remember(&name, &task.inputs)?;
                    work.tasks[index].result = Some(result);
                    self.apply_allow_list(work);
                }
                Err(fault) => {
                    work.fault = Some(fault);
                    break;
                }
            }
        }
        Ok(())
    }

    fn apply_allow_list(&self, work: &mut Work) {
        if let (Some(allowed), Some(found)) =
            (&self.context.settings.allow_licenses, work.result(Kind::License))
            && !is_allowed(found.summary.license.as_deref(), allowed)
        {
            work.is_excluded = true;
            work.tasks.retain(|task| task.kind == Kind::License);
        }
    }

    fn run(
        &self,
        work: &Work,
        task: &Task,
        activity: &Activity<'_>,
    ) -> Result<Entry<Summary>, Stop> {
        let mut out = self.cache.writer(&task.inputs)?;
        let summary = match &work.job {
            Job::Import(job) => {
                let filter = self.filter()?;
                self.pool.install(|| import::judge(self, filter, job, &mut out))?
            }
            Job::Repository(RepositoryJob { path, commit, .. }) => {
                let (repository, commit) =
                    (&Repository::open(path)?, commit.as_deref().unwrap_or_default());
                let history = || work.result(Kind::Mine).expect("mining comes first");
                let out = &mut out;
                match task.kind {
                    Kind::License => license::detect(repository, commit)?,
                    Kind::Mine => self.pool.install(|| {
                        mine::mine(self, repository, commit, &task.inputs, activity, out)
                    })?,
                    Kind::Anchor => {
                        self.pool.install(|| anchor::collect(self, repository, history(), out))?
                    }
                    Kind::Docstrings => {
                        let filter = self.filter()?;
                        self.pool.install(|| {
                            docstrings::judge(self, filter, repository, commit, activity, out)
                        })?
                    }
                    #[cfg(feature = "embed")]
                    Kind::Embed => {
                        let model = self.model()?;
                        self.pool.install(|| {
                            super::embed::embed(self, model, repository, history(), activity, out)
                        })?
                    }
                    _ => return Err(Error::NoEmbeddings.into()),
                }
            }
        };
        Ok(out.finish(summary)?)
    }

    pub(crate) fn filter(&self) -> Result<&Filter, Stop> {
        let load = || {
            let tokenizer = self.context.tokenizer.as_ref().map(|tool| Tokenizer::load(&tool.path));
            let tokenizer = tokenizer.transpose().map_err(|error| error.to_string())?;
            Ok(Filter::new(self.context.settings.docstrings.clone(), tokenizer))
        };
        self.filter.get_or_init(load).as_ref().map_err(Stop::because)
    }

    #[cfg(feature = "embed")]
    pub(crate) fn model(&self) -> Result<&repoquarry_embed::Model, Stop> {
        let load = || {
            let tool = self.context.model.as_ref().ok_or("no model is set")?;
            repoquarry_embed::Model::load(&tool.path).map_err(|error| error.to_string())
        };
        self.model.get_or_init(load).as_ref().map_err(Stop::because)
    }

    #[cfg(not(feature = "embed"))]
    pub(crate) fn model(&self) -> Result<(), Stop> {
        Err(Error::NoEmbeddings.into())
    }
}
