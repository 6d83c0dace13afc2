//! The kinds of task. A task is one piece of work on one source, and its result is cached.
//!
//! To add a kind, implement [`Kind`] in a file of its own and list it in [`KINDS`]. Planning,
//! running, `--dry-run`, `graph` and Slurm need nothing more.

mod anchor;
mod context;
mod docstrings;
mod embed;
mod import;
mod kind;
mod license;
mod mine;
mod stored_commit;
mod task;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

pub(crate) use self::anchor::Anchor;
pub(crate) use self::context::{AnchorContext, CommitContext, Context};
pub(crate) use self::docstrings::{Candidate, Docstrings};
pub(crate) use self::embed::{Embed, Vectors};
pub(crate) use self::import::Import;
pub(crate) use self::kind::{Kind, Need, Summary, TaskResult, Workbench};
pub(crate) use self::license::License;
pub(crate) use self::mine::Mine;
pub(crate) use self::stored_commit::{kept_commits, searched_commits};
pub(crate) use self::task::{Task, result_of};

/// Every kind of task, each after those that it needs.
pub(crate) const KINDS: [&dyn Kind; 8] =
    [&License, &Mine, &Anchor, &Context, &AnchorContext, &Docstrings, &Embed, &Import];

/// A saved plan holds each kind as its name.
impl<'de> Deserialize<'de> for &'static dyn Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let kind = KINDS.into_iter().find(|kind| kind.name() == name);
        kind.ok_or_else(|| D::Error::custom(format!("there is no task called {name}")))
    }
}
