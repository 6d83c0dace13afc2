//! The split of a whole repository, with the out-of-distribution holdout among the choices.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{CrossRepoSplit, Error};

/// Every value of the column `cross_repo_split`.
///
/// [`CrossRepoSplit`] has only the first three and cannot gain a variant, so it gives `Test` for
/// `Ood` too.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum RepositorySplit {
    /// `train`
    #[default]
    #[serde(rename = "train")]
    Train,
    /// `cr_val`
    #[serde(rename = "cr_val")]
    Val,
    /// `cr_test`
    #[serde(rename = "cr_test")]
    Test,
    /// `ood_test`: repositories that began after a cut-off, so that no older model has seen them.
    #[serde(rename = "ood_test")]
    Ood,
}

impl RepositorySplit {
    /// Every split, in order.
    pub const ALL: &[Self] = &[Self::Train, Self::Val, Self::Test, Self::Ood];

    /// The split's name, as it is written in a dataset.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ood => "ood_test",
            other => other.parts().0.name(),
        }
    }

    /// The nearest [`CrossRepoSplit`], and whether this is `ood_test`.
    pub const fn parts(self) -> (CrossRepoSplit, bool) {
        match self {
            Self::Train => (CrossRepoSplit::Train, false),
            Self::Val => (CrossRepoSplit::Val, false),
            Self::Test => (CrossRepoSplit::Test, false),
            Self::Ood => (CrossRepoSplit::Test, true),
        }
    }

    /// The inverse of [`parts`](Self::parts). `is_ood` counts only with `Test`.
    pub const fn from_parts(split: CrossRepoSplit, is_ood: bool) -> Self {
        match split {
            CrossRepoSplit::Train => Self::Train,
            CrossRepoSplit::Val => Self::Val,
            CrossRepoSplit::Test if is_ood => Self::Ood,
            CrossRepoSplit::Test => Self::Test,
        }
    }
}

impl From<CrossRepoSplit> for RepositorySplit {
    fn from(split: CrossRepoSplit) -> Self {
        Self::from_parts(split, false)
    }
}

impl fmt::Display for RepositorySplit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for RepositorySplit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|split| split.name() == name).ok_or_else(|| {
            let allowed = "train, cr_val, cr_test or ood_test".to_owned();
            Error::UnknownSplit { name: name.to_owned(), allowed }
        })
    }
}
