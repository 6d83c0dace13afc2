//! The resources that an array asks for.

use serde::{Deserialize, Serialize};

/// What to ask of Slurm. What is unset is left to the cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SlurmOptions {
    /// `--partition`
    pub partition: Option<String>,
    /// `--account`
    pub account: Option<String>,
    /// `--time`, for each element of the array.
    pub time: Option<String>,
    /// `--mem`, for each element of the array.
    pub memory: Option<String>,
    /// `--cpus-per-task`
    pub cpus: Option<usize>,
    /// The most elements that run at once.
    pub throttle: Option<usize>,
    /// The most elements in the array; the cluster's limit by default.
    pub max_array_size: Option<usize>,
    /// More arguments for `sbatch`.
    pub sbatch_args: Vec<String>,
}
