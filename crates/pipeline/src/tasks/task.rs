//! One task in a plan.

use serde::{Deserialize, Serialize, Serializer};

use super::kind::{Kind, TaskResult};
use crate::cache::Inputs;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Task {
    #[serde(serialize_with = "as_name")]
    pub kind: &'static dyn Kind,
    /// The key of its result in the cache.
    pub inputs: Inputs,
    /// There is none until the task has run, in this build or an earlier one.
    #[serde(skip)]
    pub result: Option<TaskResult>,
}

impl Task {
    pub(crate) fn is(&self, kind: &dyn Kind) -> bool {
        self.kind.name() == kind.name()
    }
}

/// Finds the result of one kind among the tasks of a source.
pub(crate) fn result_of<'a>(tasks: &'a [Task], kind: &dyn Kind) -> Option<&'a TaskResult> {
    tasks.iter().find(|task| task.is(kind))?.result.as_ref()
}

fn as_name<S: Serializer>(kind: &&dyn Kind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind.name())
}
