//! What a kind of task declares, and what it is given to work with.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::OnceLock;

use repoquarry_extract::{Repository, Rules, Skipped};
use repoquarry_progress::{Activity, Watcher};
use repoquarry_screen::license::Assessment;
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Entry, Inputs, Writer};
use crate::setup::{LoadedTools, Setup};
use crate::source::Source;
use crate::stop::Stop;

pub(crate) trait Kind: Debug + Sync {
    /// Returns the first word of its tasks' names, such as `mine`.
    fn name(&self) -> &'static str;

    /// Lists what must be ready before it runs.
    fn needs(&self) -> &'static [Need];

    /// Names everything that can change its result, or returns `None` if this source has no such
    /// task. A source's id and path are never among them, so renaming or moving it costs nothing.
    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs>;

    /// Does the work on the thread pool, and writes the result's records to `out`.
    fn run(&self, bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop>;

    /// Whether a cached result should be made again although its inputs are the same.
    fn is_outdated(&self, _source: &Source, _cached: &Summary) -> bool {
        false
    }
}

pub(crate) enum Need {
    /// The source is on disk.
    Source,
    /// The tokenizer is loaded.
    Tokenizer,
    /// The embedding model is loaded.
    Model,
    /// This other task of the same source has its result.
    Task(&'static dyn Kind),
}

/// A result in the cache: a summary, and records that are read one at a time.
pub(crate) type TaskResult = Entry<Summary>;

/// What is known of a result without reading its records. Each kind of task fills in its own part.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub license: Assessment,
    /// The commits without parents, by which forks are recognised.
    pub roots: Vec<String>,
    /// The oldest committer date in the history, in seconds since 1970.
    pub oldest_commit: Option<i64>,
    /// The files that were taken for tests because of what they hold.
    pub tests_by_content: BTreeSet<String>,
    pub kept_commits: u64,
    /// The assertions that gave no row because they only rewrote an older one.
    pub rewrites: u64,
    pub assertions: u64,
    /// How many documented functions or imported rows were judged.
    pub candidates: u64,
    /// What the commit lacks, if that explains why the task found nothing.
    pub why_empty: Option<String>,
    pub skipped: Skipped,
    /// The languages that are not read, in which the commit has tests.
    pub other_languages: Vec<String>,
}

/// Everything that a running task can use.
pub(crate) struct Workbench<'a> {
    pub source: &'a Source,
    /// The tasks of one source share its repository, and so what has been read from that.
    pub opened: &'a OnceLock<Repository>,
    pub inputs: &'a Inputs,
    /// The results of the tasks that it needs, in the order in which it lists them.
    pub needed: Vec<&'a TaskResult>,
    pub setup: &'a Setup,
    pub rules: &'a Rules,
    pub tools: &'a LoadedTools,
    pub cache: &'a Cache,
    pub watcher: &'a dyn Watcher,
    pub activity: &'a Activity<'a>,
}

impl Workbench<'_> {
    /// Opens the source's repository, and returns it with the commit to work on.
    pub(crate) fn open_repository(&self) -> Result<(&Repository, &str), Stop> {
        let pinned = self.source.repository().expect("only repositories have this kind of task");
        let repository = match self.opened.get() {
            Some(repository) => repository,
            None => Repository::open(&pinned.path).map(|it| self.opened.get_or_init(|| it))?,
        };
        Ok((repository, pinned.commit.as_deref().unwrap_or_default()))
    }

    /// The files that are tests at the source's commit only by their content, if that setting is on.
    pub(crate) fn tests_by_content(&self) -> Result<BTreeSet<String>, Stop> {
        if !self.setup.settings.tests_by_content {
            return Ok(BTreeSet::new());
        }
        let (repository, commit) = self.open_repository()?;
        Ok(repository.find_tests_by_content(commit, self.rules)?)
    }

    pub(crate) fn ensure_not_cancelled(&self) -> Result<(), Stop> {
        Ok(self.watcher.ensure_not_cancelled()?)
    }
}
