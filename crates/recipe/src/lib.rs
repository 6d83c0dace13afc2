#![doc = include_str!("../README.md")]

mod assemble;
mod benchmarks;
mod checks;
mod config;
mod error;
mod imports;
mod list;
mod loaded;
mod location;
mod mentions;
mod more_keys;
mod one_or_more;
mod options;
mod paths;
mod pinned;
mod pins;
mod recipe;
mod repeats;
mod repo;
mod settings;
mod size;
#[cfg(test)]
mod tests;
mod text;
mod until;

pub use repoquarry_slurm::SlurmOptions;

pub use config::{
    BenchmarkSource, Config, EmbeddingSettings, ImportSource, Location, Place, REPOSITORIES_LABEL,
    RepositorySource, Settings, WindowSettings,
};
pub use error::Error;
pub use more_keys::MoreKeys;
pub use options::{Executor, Options, Part};
pub use paths::default_cache_dir;
pub use pinned::{PinnedSource, pinned_recipe};
pub use recipe::{
    BenchmarkTable, EmbeddingTable, ImportTable, Pin, Recipe, RepoTable, WindowTable,
};
pub use size::Size;
pub use until::Until;

/// A recipe that builds the sample corpus, with every other setting in a comment.
pub const RECIPE_TEMPLATE: &str = include_str!("../template.toml");
pub use text::read as read_text;
