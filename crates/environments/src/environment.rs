//! An environment as it is planned, and as it was made.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use repoquarry_sandbox::Job;
use serde::{Deserialize, Serialize};

use crate::declarations::is_like;
use crate::{Declarations, Python, Settings, Uv};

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
    pub missing: BTreeSet<String>,
    /// How many tries came before this one.
    pub earlier_tries: u8,
}

/// These left the standard library in Python 3.12 or 3.13.
const REMOVED_MODULES: [&str; 9] =
    ["asynchat", "asyncore", "cgi", "crypt", "distutils", "imghdr", "imp", "pipes", "telnetlib"];
/// These stand in for the screen and the accounts that a developer has.
#[rustfmt::skip]
const WITHOUT_A_DESK: [(&str, &str); 8] = [
    ("MPLBACKEND", "agg"), ("QT_QPA_PLATFORM", "offscreen"), ("SDL_VIDEODRIVER", "dummy"), ("USER", "user"),
    ("GIT_AUTHOR_NAME", "user"), ("GIT_COMMITTER_NAME", "user"), ("EMAIL", "user@example.org"),
    ("AWS_DEFAULT_REGION", "us-east-1"),
];
const LAST_TRY: u8 = 2;

impl Plan {
    /// Raise this when the same plan is to give another environment.
    pub const VERSION: u32 = 5;
    /// Older packages were not made for the oldest Python that can be used.
    pub const EARLIEST_DAY: &str = "2020-01-01";

    /// The plan to try next, if there is one, for tests that lacked modules or could not be imported.
    pub fn after_failure(
        &self,
        missing: BTreeSet<String>,
        has_import_failed: bool,
        made: &Environment,
        uv: &Uv,
    ) -> Option<Self> {
        let mut next = Self { earlier_tries: self.earlier_tries + 1, ..self.clone() };
        let (removed, missing): (Vec<_>, _) =
            missing.into_iter().partition(|it| REMOVED_MODULES.contains(&it.as_str()));
        // A project that nobody has moved to a new Python often has pins that need an old one.
        let was_left_out =
            made.left_out.iter().any(|it| missing.iter().any(|module| is_like(module, it)));
        if (has_import_failed || was_left_out || !removed.is_empty())
            && self.settings.python.is_none()
        {
            next.python = uv.older(&self.python, &self.declarations).unwrap_or(next.python);
        }
        // Its makers may never have updated a package whose newest release breaks it.
        if has_import_failed && (next.python == self.python || next.earlier_tries == LAST_TRY) {
            let year = self.day.get(..4).and_then(|it| it.parse::<u32>().ok()).unwrap_or(1);
            next.day = format!("{}-01-01", year - 1).max(Self::EARLIEST_DAY.to_owned());
        }
        let is_other = (&next.python, &next.day) != (&self.python, &self.day)
            || !missing.is_empty() && made.has_more;
        next.missing.extend(missing);
        (is_other && self.earlier_tries < LAST_TRY).then_some(next)
    }

    /// A test may lack one module after another, so the last try takes all that is declared.
    pub(crate) fn takes_everything(&self) -> bool {
        self.earlier_tries == LAST_TRY && !self.missing.is_empty()
    }
}

/// An environment that was made. It holds none of the project's own code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Environment {
    /// What was installed, each as `name==version`.
    pub packages: Vec<String>,
    /// What could not be installed as it was declared. Another version may be among the packages.
    pub left_out: Vec<String>,
    /// The project's folders from which its modules are imported.
    pub(crate) roots: Vec<String>,
    /// Whether the project declares packages that are not installed.
    pub(crate) has_more: bool,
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
        job.set(
            "PATH",
            joined(vec![
                folder.join("venv/bin"),
                "/usr/bin".into(),
                "/bin".into(),
                "/usr/local/bin".into(),
            ]),
        );
        let inner =
            plan.declarations.subprojects.iter().flat_map(|it| [format!("{it}src"), it.clone()]);
        let roots = self.roots.iter().cloned().chain(inner).map(|it| tree.join(it));
        // A package's own folder on the path would hide modules of the standard library.
        let roots = roots
            .enumerate()
            .filter(|(at, it)| *at < self.roots.len() || !it.join("__init__.py").exists());
        job.set("PYTHONPATH", joined(roots.map(|it| it.1.components().collect()).collect()));
        WITHOUT_A_DESK.into_iter().for_each(|(name, value)| job.set(name, value));
        plan.declarations.variables.iter().for_each(|(name, value)| job.set(name, value));
        job.private_variables.extend(
            plan.settings.variables.iter().map(|(name, value)| (name.into(), value.into())),
        );
        job
    }
}
