//! What is asked of a judge, and what it says.

use std::collections::BTreeMap;

use repoquarry_progress::Watcher;
use serde::{Deserialize, Serialize};

/// An assertion in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Site {
    /// The file's path in its repository.
    pub test_file: String,
    /// The assertion's line, from 1, and its column in bytes.
    pub position: (i64, i64),
    /// The target. Among a call's arguments it ends with `)`.
    pub target: String,
    /// Whether the target is among a call's arguments.
    pub is_in_call: bool,
    /// Whether the target is an exception or a warning, and not a value.
    pub is_exception: bool,
}

/// Whether a row can be run, and which of some answers pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The row's repository.
    pub repo_id: String,
    /// Its commit.
    pub commit_sha: String,
    /// Its assertion.
    pub site: Site,
    /// Each is written as the target is.
    pub answers: Vec<String>,
}

/// Whether each answer passes, or why the row is not judged.
pub type Verdict = Result<Vec<bool>, NotRun>;

/// Why a row is not judged.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum NotRun {
    /// It asks for neither an exception nor a value in a check of equality, identity or closeness.
    NotAnEquality,
    /// It is in another language than Python.
    NotPython,
    /// Its assertion cannot be found in its file, as when that is Python 2, or cannot be stopped at.
    NotFound,
    /// Its commit cannot be read.
    NoCommit,
    /// Its commit's environment cannot be made.
    NoEnvironment,
    /// Its test needs a module or a fixture that the project does not declare.
    MissingModule,
    /// Importing its test fails in another way.
    ImportFails,
    /// Its test is skipped, fails earlier, or takes another way.
    NotReached,
    /// The assertion does not hold.
    TargetFails,
    /// It holds in one run and not in another.
    Flaky,
    /// Its test takes too long.
    TimedOut,
    /// Its test ends Python, or takes too much memory.
    Crashed,
}

impl NotRun {
    /// Its name in results, such as `not_reached`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// An environment in which rows were run, or which could not be made.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UsedEnvironment {
    /// Its repository.
    pub repo_id: String,
    /// The day of its packages.
    pub day: String,
    /// The version of its Python.
    pub python: String,
    /// What was installed, each as `name==version`.
    pub packages: Vec<String>,
    /// What was declared and could not be installed.
    pub left_out: Vec<String>,
    /// Why it could not be made.
    pub failure: Option<String>,
    /// The commits that used it.
    pub commits: Vec<String>,
    /// What the first error said, for each of them that has a test which did not reach its assertion.
    pub errors: BTreeMap<String, String>,
}

/// The answers to some questions.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// One for each question, in order.
    pub verdicts: Vec<Verdict>,
    /// The environments behind them.
    pub environments: Vec<UsedEnvironment>,
}

/// What runs the tests of rows.
pub trait Judge: Sync {
    /// `urls` says where each repository of the dataset was cloned from, where that is known.
    fn judge(
        &self,
        questions: &[Question],
        urls: &BTreeMap<String, String>,
        watcher: &dyn Watcher,
    ) -> Result<Judgement, Box<dyn std::error::Error + Send + Sync>>;
}
