//! The flags of `clean`.

use std::path::PathBuf;

use clap::Args;
use repoquarry_pipeline::{Cleaning, Size};

#[derive(Debug, Args)]
pub(crate) struct CleanArgs {
    /// The cache [default: the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Keep the clones of remote repositories
    #[arg(long)]
    keep_clones: bool,
    /// Drop only what was used longest ago, until the cache fits this size, such as 50GB
    #[arg(long, value_name = "SIZE")]
    cache_limit: Option<Size>,
    /// Say what the cache holds and what would be freed, and remove nothing
    #[arg(long)]
    dry_run: bool,
}

impl CleanArgs {
    pub(crate) fn into_cleaning(self) -> Cleaning {
        let mut cleaning = Cleaning::default();
        (cleaning.cache_dir, cleaning.keep_clones) = (self.cache_dir, self.keep_clones);
        (cleaning.limit, cleaning.dry_run) = (self.cache_limit, self.dry_run);
        cleaning
    }
}
