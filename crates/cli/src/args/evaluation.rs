//! The flags of the commands that lead from a dataset to a score.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use repoquarry_evaluate::{Options, Run};
use repoquarry_export::{Format, Settings, Source, Style};

use super::build::Execution;
use super::positive;
use crate::caller::Worker;
use crate::commands::evaluation::Testing;

const SELECTION: &str = "Choosing evaluation rows";

#[derive(Debug, Args)]
pub(crate) struct ExportArgs {
    /// The dataset's folder
    pub(crate) dir: PathBuf,
    /// The folder to write
    pub(crate) out: PathBuf,
    /// The tokenizer of the model that will read the prompts
    #[arg(long, value_name = "NAME|PATH")]
    pub(crate) tokenizer: String,
    /// The most tokens in a prompt; a longer prefix loses its start
    #[arg(long, value_name = "N", value_parser = positive)]
    #[arg(default_value_t = Settings::default().prompt_tokens)]
    prompt_tokens: usize,
    /// Leave out rows whose completion has more tokens
    #[arg(long, value_name = "N", value_parser = positive)]
    completion_tokens: Option<usize>,
    /// The most of a prompt's tokens that go to the code under test
    #[arg(long, value_name = "N", default_value_t = 0)]
    context_tokens: usize,
    /// The tables to export
    #[arg(long, value_name = "TABLES", default_value = "qna")]
    #[arg(value_parser = one_of::<Source, _>(&["qna", "snapshots", "docstrings"]))]
    from: Source,
    /// The kind of model: one that continues text, fills in the middle, or chats
    #[arg(long, default_value = "completion", value_parser = one_of::<Style, _>(&["completion", "fim", "chat"]))]
    style: Style,
    /// The layout of a fim prompt, such as '<PRE>{prefix}<SUF>{suffix}<MID>'
    #[arg(long, value_name = "TEXT")]
    fim_template: Option<String>,
    /// A file with the text that opens a chat prompt
    #[arg(long, value_name = "FILE")]
    pub(crate) instruction: Option<PathBuf>,
    /// The format of the suites' files
    #[arg(long, default_value = "parquet", value_parser = one_of::<Format, _>(&["parquet", "jsonl"]))]
    format: Format,
    /// Use only a tokenizer that is on disk already
    #[arg(long)]
    pub(crate) offline: bool,
    /// Print no progress
    #[arg(long, short)]
    pub(crate) quiet: bool,

    /// Only rows that cannot be guessed, copied or recalled from training
    #[arg(long, help_heading = SELECTION)]
    hard: bool,
    /// Only rows committed on this day or later, such as 2025-04-01
    #[arg(long, value_name = "DATE", help_heading = SELECTION)]
    since: Option<String>,
    /// Only rows whose test can be run and passes, which this finds out in a sandbox
    #[arg(long, help_heading = SELECTION)]
    runnable: bool,
    /// The first N rows of each commit; the Code2LoRA paper scores 8
    #[arg(long, value_name = "N", value_parser = positive, help_heading = SELECTION)]
    per_commit: Option<usize>,
    /// A sample of N rows of each repository, spread over its commits
    #[arg(long, value_name = "N", value_parser = positive, help_heading = SELECTION)]
    per_repo: Option<usize>,
    /// For docstrings without a split, the share of repositories to evaluate on
    #[arg(long, value_name = "PERCENT", default_value_t = 0, help_heading = SELECTION)]
    #[arg(value_parser = |text: &str| text.trim_end_matches('%').parse::<u8>().map_err(|_| "give a whole number from 0 to 100"))]
    hold_out: u8,
    /// The seed of those samples
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed, help_heading = SELECTION)]
    seed: u64,
    #[command(flatten)]
    pub(crate) testing: TestingArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Running tests")]
pub(crate) struct TestingArgs {
    /// Where a repository is, if not at the manifest's URL; repeatable
    #[arg(long = "repo", value_name = "ID=PATH")]
    repos: Vec<String>,
    /// A list of such repositories; repeatable
    #[arg(long, value_name = "FILE")]
    repos_from: Vec<PathBuf>,
    /// A TOML file with the Python, extras, packages, variables or pytest arguments of some repositories
    #[arg(long, value_name = "FILE")]
    environments: Option<PathBuf>,
    /// Run other people's code without a sandbox; only for use inside one
    #[arg(long)]
    no_sandbox: bool,
    /// Where clones, environments and verdicts are kept [default: the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    #[command(flatten)]
    execution: Execution,
}

impl TestingArgs {
    pub(crate) fn request(&self, worker: Worker) -> Testing {
        let mut options = self.execution.clone().added_to(Default::default(), worker);
        (options.repos, options.repos_from) = (self.repos.clone(), self.repos_from.clone());
        options.cache_dir.clone_from(&self.cache_dir);
        Testing { options, environments: self.environments.clone(), no_sandbox: self.no_sandbox }
    }
}

impl ExportArgs {
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.prompt_tokens = self.prompt_tokens;
        settings.completion_tokens = self.completion_tokens;
        settings.context_tokens = self.context_tokens;
        settings.from = self.from;
        settings.format = self.format;
        settings.style = self.style;
        settings.fim_template.clone_from(&self.fim_template);
        settings.hold_out = self.hold_out;
        settings.runnable = self.runnable;
        settings.hard = self.hard;
        settings.since.clone_from(&self.since);
        settings.per_commit = self.per_commit;
        settings.per_repo = self.per_repo;
        settings.seed = self.seed;
        settings
    }
}

fn one_of<T, E>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = E> + Clone + Send + Sync + 'static,
    E: std::error::Error + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

#[derive(Debug, Args)]
pub(crate) struct ScoreArgs {
    /// The dataset or export that the predictions are for
    pub(crate) dir: PathBuf,
    /// One model's predictions, as a file or a folder; NAME= in front names the run
    #[arg(value_name = "FILE", required = true)]
    runs: Vec<OsString>,
    /// Score only the rows that have a prediction; otherwise the rest count as wrong
    #[arg(long)]
    partial: bool,
    /// Also run each row's test with the prediction in it, in a sandbox
    #[arg(long)]
    pub(crate) execute: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Also write each row's scores to this file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Also write a web page with the scores, and with rows on which the runs disagree
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The seed of the sample of rows that the page shows
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// Print no progress
    #[arg(long, short)]
    pub(crate) quiet: bool,
    #[command(flatten)]
    pub(crate) testing: TestingArgs,
}

impl ScoreArgs {
    pub(crate) fn runs(&self) -> Vec<Run> {
        self.runs.iter().map(Run::from_argument).collect()
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.partial = self.partial;
        options.seed = self.seed;
        options.rows_file.clone_from(&self.rows);
        options.html_file.clone_from(&self.html);
        options
    }
}
