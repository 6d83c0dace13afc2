//! An environment as it is planned, and as it was made.

use std::env;
use std::path::{Path, PathBuf};

use repoquarry_sandbox::Job;
use serde::{Deserialize, Serialize};

use crate::{Declarations, Python, Settings};

/// All that decides an environment, beside the project's name and version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// Nothing that was published after this day is installed.
    pub day: String,
    /// The interpreter.
    pub python: Python,
    /// What the project declares.
    pub declarations: Declarations,
    /// What the user adds.
    pub settings: Settings,
    /// The modules that tests lacked in a first try. With any, the project's other declarations count too.
    pub missing: Vec<String>,
}

impl Plan {
    /// Raise this when the same plan is to give another environment.
    pub const VERSION: u32 = 1;
    /// Older packages were not made for the oldest Python that can be used.
    pub const EARLIEST_DAY: &str = "2020-01-01";
}

/// An environment that was made. It holds none of the project's own code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Environment {
    /// What was installed, each as `name==version`.
    pub packages: Vec<String>,
    /// What was declared and could not be installed.
    pub left_out: Vec<String>,
    /// The project's folders from which its modules are imported.
    pub(crate) roots: Vec<String>,
}

impl Environment {
    /// The folder, within an environment's, of the files that building the project added to its code.
    pub const GENERATED: &str = "generated";

    /// A job that starts this environment's Python, which is in `folder`, on the checkout in `tree`.
    /// It can write only `own_folder`, which holds that checkout.
    pub fn job(&self, plan: &Plan, folder: &Path, own_folder: &Path, tree: &Path) -> Job {
        let mut job = Job::new(folder.join("venv/bin/python"), own_folder);
        job.start_in = tree.to_owned();
        job.reads = [plan.python.folders(), vec![folder.to_owned()]].concat();
        let joined = |paths: Vec<PathBuf>| env::join_paths(paths).unwrap_or_default();
        job.set("PATH", joined(vec![folder.join("venv/bin"), "/usr/bin".into(), "/bin".into()]));
        job.set(
            "PYTHONPATH",
            joined(self.roots.iter().map(|it| tree.join(it).components().collect()).collect()),
        );
        plan.declarations.variables.iter().for_each(|(name, value)| job.set(name, value));
        job.private_variables.extend(
            plan.settings.variables.iter().map(|(name, value)| (name.into(), value.into())),
        );
        job
    }
}
