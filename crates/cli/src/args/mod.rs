//! The command line. Doc comments here are the text of `--help`.

mod build;
mod clean;
mod evaluation;
mod examples;
mod tables;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

pub(crate) use self::build::{BuildArgs, Request};
pub(crate) use self::clean::CleanArgs;
pub(crate) use self::evaluation::{ExportArgs, ScoreArgs};
pub(crate) use self::tables::{AuditArgs, Color, ShowArgs, SmartcapArgs};

/// Turns git repositories into training datasets for code models
#[derive(Debug, Parser)]
#[command(name = "repoquarry", version, after_help = examples::PROGRAM)]
pub(crate) enum Command {
    /// Build a dataset from repositories and imports, or from a recipe
    #[command(after_help = examples::BUILD)]
    BuildDataset(Box<BuildArgs>),
    /// Print the tasks of a build, and which of them would run
    #[command(after_help = examples::GRAPH)]
    Graph {
        /// How to print them
        #[arg(long, value_enum, default_value_t)]
        format: GraphFormat,
        /// The same as --format dot
        #[arg(long, conflicts_with = "format")]
        dot: bool,
        #[command(flatten)]
        request: Box<Request>,
    },
    /// Write a commented recipe, dataset.toml
    #[command(after_help = examples::INIT)]
    Init {
        /// The folder for it, which is made if need be
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Take the repositories, last commits and splits from this dataset, such as Code2LoRA's
        #[arg(long, value_name = "DATASET")]
        from: Option<PathBuf>,
    },
    /// Say what the cache holds, and empty it or cut it down to a size
    #[command(after_help = examples::CLEAN)]
    Clean(CleanArgs),
    /// Cap the training rows of a table that already exists
    #[command(after_help = examples::SMARTCAP)]
    Smartcap(SmartcapArgs),
    /// Check a dataset's invariants and measure its leakage
    #[command(after_help = examples::VERIFY)]
    Verify(AuditArgs),
    /// Count a dataset's rows, types and lengths
    #[command(after_help = examples::STATS)]
    Stats(AuditArgs),
    /// Print sample rows, with the target marked
    #[command(after_help = examples::SHOW)]
    Show(ShowArgs),
    /// Write a dataset as prompts and completions, for trainers and evaluation harnesses
    #[command(after_help = examples::EXPORT)]
    Export(Box<ExportArgs>),
    /// Score models' predictions, with intervals and baselines
    #[command(after_help = examples::SCORE)]
    Score(Box<ScoreArgs>),
    /// Print a shell's completion script
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Run one element of a Slurm job array
    #[command(hide = true)]
    RunTasks { plan: PathBuf, index: usize, count: usize },
    /// Run one element of a Slurm job array of tests
    #[command(hide = true)]
    RunTests { plan: PathBuf, index: usize, count: usize },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum GraphFormat {
    #[default]
    Text,
    Dot,
}

/// Reads a count that cannot be zero.
fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("use a whole number, 1 or more")
}

#[cfg(test)]
mod tests;
