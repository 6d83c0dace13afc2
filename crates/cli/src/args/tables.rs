//! The flags of the commands that read tables that already exist.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use repoquarry_audit::Selection;
use repoquarry_dataset::Suite;
use repoquarry_smartcap::Caps;

use super::positive;

#[derive(Debug, Args)]
pub(crate) struct SmartcapArgs {
    /// A qna table, ours or the Code2LoRA authors'
    #[arg(value_name = "IN.parquet")]
    pub(crate) input: PathBuf,
    /// The capped table, with all the columns; it may be IN
    #[arg(value_name = "OUT.parquet")]
    pub(crate) output: PathBuf,
    /// With a build's seed, the rows are those that the build keeps
    #[arg(long, value_name = "N", default_value_t = 3407)]
    pub(crate) seed: u64,
    /// The most rows from one test file in a commit
    #[arg(long, value_name = "N", value_parser = positive, default_value_t = Caps::default().per_file)]
    per_file: usize,
    /// The most rows from one commit
    #[arg(long, value_name = "N", value_parser = positive, default_value_t = Caps::default().per_commit)]
    per_commit: usize,
    /// A target with fewer characters is trivial
    #[arg(long, value_name = "N", default_value_t = Caps::default().min_target_chars)]
    min_target_chars: usize,
    /// So is one of at most this many that ends with `)` or starts with `,`
    #[arg(long, value_name = "N", default_value_t = Caps::default().short_target_chars)]
    short_target_chars: usize,
}

impl SmartcapArgs {
    pub(crate) fn caps(&self) -> Caps {
        let mut caps = Caps::default();
        caps.per_file = self.per_file;
        caps.per_commit = self.per_commit;
        caps.min_target_chars = self.min_target_chars;
        caps.short_target_chars = self.short_target_chars;
        caps
    }
}

#[derive(Debug, Args)]
pub(crate) struct AuditArgs {
    /// The dataset's folder; it needs no manifest
    pub(crate) dir: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct ShowArgs {
    /// The dataset's folder
    pub(crate) dir: PathBuf,
    /// Only assertions of this suite
    #[arg(long, value_parser = suite())]
    suite: Option<Suite>,
    /// Only rows of this repository
    #[arg(long, value_name = "ID")]
    repo: Option<String>,
    /// Docstring pairs in place of assertions
    #[arg(long, conflicts_with_all = ["suite", "snapshots"])]
    docstrings: bool,
    /// The assertions of the snapshots
    #[arg(long)]
    snapshots: bool,
    /// The most rows to print
    #[arg(long, short = 'n', value_name = "N", value_parser = positive)]
    #[arg(default_value_t = Selection::default().rows)]
    rows: usize,
    /// Lines of the prefix above the target's own
    #[arg(long, value_name = "LINES", default_value_t = Selection::default().context_lines)]
    context: usize,
    /// Also print the whole code under test, in a dataset built with --context
    #[arg(long, conflicts_with = "docstrings")]
    pub(crate) definitions: bool,
    /// Another seed draws other rows
    #[arg(long, value_name = "N", default_value_t = Selection::default().seed)]
    seed: u64,
    /// auto colours a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", value_enum, default_value_t)]
    pub(crate) color: Color,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

fn suite() -> impl TypedValueParser<Value = Suite> {
    PossibleValuesParser::new(Suite::ALL.iter().map(|suite| suite.name()))
        .try_map(|name| name.parse::<Suite>())
}

impl ShowArgs {
    pub(crate) fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        selection.suite = self.suite;
        selection.repo_id = self.repo.clone();
        selection.docstrings = self.docstrings;
        selection.snapshots = self.snapshots;
        selection.rows = self.rows;
        selection.context_lines = self.context;
        selection.seed = self.seed;
        selection
    }
}
