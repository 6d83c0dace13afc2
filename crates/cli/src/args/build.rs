//! The flags that describe a build, and their translation to the pipeline's options.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use repoquarry_pipeline::{Executor, Options, Part, RuleSet, Size, Until};

use super::positive;
use crate::caller::Worker;

#[derive(Debug, Args)]
pub(crate) struct BuildArgs {
    /// Say what would run and why, and build nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Also print the time of each stage
    #[arg(long, conflicts_with = "dry_run")]
    pub(crate) timings: bool,
    /// Print no progress or notes; warnings and the summary stay
    #[arg(long, short)]
    pub(crate) quiet: bool,
    #[command(flatten)]
    pub(crate) request: Request,
    #[command(flatten)]
    pub(crate) execution: Execution,
}

#[derive(Debug, Args)]
pub(crate) struct Request {
    /// A path, git URL or GitHub owner/name; ID= in front names it, #REVISION after pins it
    #[arg(value_name = "REPO")]
    repos: Vec<String>,
    /// Sources and settings; flags win over it [default: dataset.toml]
    #[arg(long, value_name = "FILE", help_heading = "Sources")]
    recipe: Option<PathBuf>,
    /// One REPO a line, or a search tool's CSV or JSON; repeatable
    #[arg(long, value_name = "FILE", help_heading = "Sources")]
    repos_from: Vec<PathBuf>,
    /// Code and docstring rows from a file, folder or hub dataset; repeatable
    #[arg(long = "import", value_name = "SOURCE=PATH", help_heading = "Sources")]
    imports: Vec<String>,
    /// Add the small sample corpus, which needs no network
    #[arg(long, help_heading = "Sources")]
    sample: bool,
    /// Leave out commits after this day, such as 2024-12-31
    #[arg(long, value_name = "DATE", help_heading = "Sources")]
    until: Option<Until>,
    /// Refuse any difference from dataset.lock
    #[arg(long, conflicts_with = "update", help_heading = "Sources")]
    locked: bool,
    /// Move remote sources to their newest revisions
    #[arg(long, help_heading = "Sources")]
    update: bool,
    /// Touch no network
    #[arg(long, help_heading = "Sources")]
    offline: bool,

    /// The dataset's folder [default: dataset]
    #[arg(long, value_name = "DIR", help_heading = "Dataset")]
    out: Option<PathBuf>,
    /// Where clones and finished tasks are kept [default: the user's cache folder]
    #[arg(long, value_name = "DIR", help_heading = "Dataset")]
    cache_dir: Option<PathBuf>,
    /// Any of qna (with commits), docstrings and snapshots, with commas between [default: all]
    #[arg(long, value_name = "LIST", value_parser = Part::list, help_heading = "Dataset")]
    only: Vec<Parts>,
    /// Any of python, javascript, typescript, java, go and rust, or all [default: python]
    #[arg(long, value_name = "LIST", help_heading = "Dataset")]
    languages: Vec<String>,
    /// Which assertions count as new [default: strict]
    #[arg(long, help_heading = "Dataset")]
    rules: Option<RulesName>,
    /// Add the code under test to each assertion, as it was at that commit
    #[arg(long, help_heading = "Dataset")]
    context: bool,
    /// Hold out the repositories that began after this day, as ood_test
    #[arg(long, value_name = "DATE", help_heading = "Dataset")]
    holdout_after: Option<Until>,
    /// Drop training rows and docstring pairs that hold a text of this table; repeatable
    #[arg(long, value_name = "NAME=PATH", help_heading = "Dataset")]
    decontaminate: Vec<String>,
    /// Keep every training row
    #[arg(long, help_heading = "Dataset")]
    no_cap: bool,
    /// The seed of the splits and caps [default: 3407]
    #[arg(long, value_name = "N", help_heading = "Dataset")]
    seed: Option<u64>,
    /// Counts a docstring's tokens; also `sample` or `none` [default: Salesforce/codet5p-220m]
    #[arg(long, value_name = "NAME|PATH", help_heading = "Dataset")]
    tokenizer: Option<String>,
    /// Also write each dropped docstring with its reason
    #[arg(long, help_heading = "Dataset")]
    keep_rejected: bool,
    /// Leave what look like live credentials in the tables, in place of masking them
    #[arg(long, help_heading = "Dataset")]
    keep_credentials: bool,
    /// Add embeddings of each diff and repository state
    #[arg(long, help_heading = "Dataset")]
    embed: bool,
    /// The model for them; implies --embed [default: Qwen/Qwen3-Embedding-0.6B]
    #[arg(long, value_name = "NAME|PATH", help_heading = "Dataset")]
    embed_model: Option<String>,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Execution")]
pub(crate) struct Execution {
    /// Threads [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = positive)]
    jobs: Option<usize>,
    /// Afterwards, drop what was used longest ago until the cache fits this size, such as 50GB
    #[arg(long, value_name = "SIZE")]
    cache_limit: Option<Size>,
    /// local, or slurm with a cache that every node can reach [default: local]
    #[arg(long, hide_possible_values = true)]
    executor: Option<ExecutorName>,
    /// The partition to submit to
    #[arg(long, value_name = "NAME")]
    slurm_partition: Option<String>,
    /// The account to charge
    #[arg(long, value_name = "NAME")]
    slurm_account: Option<String>,
    /// The time limit of each array element, such as 02:00:00
    #[arg(long, value_name = "TIME")]
    slurm_time: Option<String>,
    /// The memory of each array element, such as 8G
    #[arg(long, value_name = "SIZE")]
    slurm_memory: Option<String>,
    /// The cores of each array element
    #[arg(long, value_name = "N", value_parser = positive)]
    slurm_cpus: Option<usize>,
    /// The most array elements that run at once
    #[arg(long, value_name = "N", value_parser = positive)]
    slurm_throttle: Option<usize>,
    /// Pack the tasks into this many elements [default: the cluster's limit]
    #[arg(long, value_name = "N", value_parser = positive)]
    slurm_max_array_size: Option<usize>,
    /// One more argument for sbatch, such as --qos=long; repeatable
    #[arg(long = "sbatch-arg", value_name = "ARG", allow_hyphen_values = true)]
    sbatch_args: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum RulesName {
    Strict,
    Paper,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ExecutorName {
    Local,
    Slurm,
}

type Parts = Vec<Part>;

impl Request {
    pub(crate) fn into_options(self) -> Options {
        let mut options = Options::default();
        options.repos = self.repos;
        options.recipe = self.recipe;
        options.repos_from = self.repos_from;
        options.imports = self.imports;
        options.sample = self.sample;
        options.locked = self.locked;
        options.update = self.update;
        options.offline = self.offline;
        options.out = self.out;
        options.cache_dir = self.cache_dir;
        options.only = self.only.concat();
        options.rules = self.rules.map(|name| match name {
            RulesName::Strict => RuleSet::Strict,
            RulesName::Paper => RuleSet::Paper,
        });
        options.languages = self.languages;
        options.context = self.context;
        options.until = self.until;
        options.holdout_after = self.holdout_after;
        options.decontaminate = self.decontaminate;
        options.no_cap = self.no_cap;
        options.seed = self.seed;
        options.tokenizer = self.tokenizer;
        options.keep_rejected = self.keep_rejected;
        options.keep_credentials = self.keep_credentials;
        options.embed = self.embed;
        options.embed_model = self.embed_model;
        options
    }
}

impl Execution {
    pub(crate) fn added_to(self, mut options: Options, worker: Worker) -> Options {
        options.jobs = self.jobs;
        options.cache_limit = self.cache_limit;
        options.executor = self.executor.map(|name| match name {
            ExecutorName::Local => Executor::Local,
            ExecutorName::Slurm => Executor::Slurm,
        });
        (options.worker, options.worker_args) = (worker.program, worker.args);
        let slurm = &mut options.slurm;
        slurm.partition = self.slurm_partition;
        slurm.account = self.slurm_account;
        slurm.time = self.slurm_time;
        slurm.memory = self.slurm_memory;
        slurm.cpus = self.slurm_cpus;
        slurm.throttle = self.slurm_throttle;
        slurm.max_array_size = self.slurm_max_array_size;
        slurm.sbatch_args = self.sbatch_args;
        options
    }
}
