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

impl SlurmOptions {
    /// Asks for one GPU for each element, unless `sbatch_args` or the environment already say which.
    pub fn with_gpu(mut self) -> Self {
        let mut words = self.sbatch_args.iter().map(String::as_str);
        let mut is_chosen =
            std::env::vars_os().any(|(name, _)| name.to_string_lossy().starts_with("SBATCH_GPUS"));
        let from_environment = std::env::var("SBATCH_GRES").ok();
        let mut resources = from_environment.as_deref().filter(|it| !it.is_empty());
        while let Some(word) = words.next() {
            is_chosen |=
                word.starts_with("--gpus") || word.starts_with("-G") || word.contains("gres/gpu");
            let value = if word == "--gres" { words.next() } else { word.strip_prefix("--gres=") };
            resources = value.map(str::trim).or(resources);
        }
        if !is_chosen && !resources.is_some_and(names_gpu) {
            // sbatch takes only the last `--gres`, so this one repeats what the user's asked for.
            let others = resources.map(|others| format!("{others},")).unwrap_or_default();
            self.sbatch_args.push(format!("--gres={others}gpu:1"));
        }
        self
    }
}

/// `shard` and `mps` are parts of a GPU.
/// `none` says that the job needs to ask for nothing, as on a cluster that does not count its GPUs.
fn names_gpu(resources: &str) -> bool {
    ["gpu", "shard", "mps"].iter().any(|name| resources.contains(name)) || resources == "none"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_is_asked_for_unless_the_user_has_chosen() {
        let added = |given: &str| {
            let sbatch_args = Vec::from_iter(given.split(' ').map(str::to_owned));
            let count = sbatch_args.len();
            SlurmOptions { sbatch_args, ..Default::default() }.with_gpu().sbatch_args[count..]
                .join(" ")
        };
        assert_eq!(added("--qos=long"), "--gres=gpu:1");
        assert_eq!(added("--gres tmp:10G"), "--gres=tmp:10G,gpu:1");
        for given in [
            "--gres=gpu:a100:1",
            "--gres gpu:2",
            "--gpus-per-node=1",
            "-G1",
            "--gres=shard:1",
            "--tres-per-task=gres/gpu:1",
            "--gres=none",
        ] {
            assert_eq!(added(given), "", "{given}");
        }
    }
}
