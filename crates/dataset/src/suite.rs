//! The sets of rows that a model is trained or evaluated on.

use std::str::FromStr;

use repoquarry_splits::{CrossRepoSplit, InRepoSplit, RepositorySplit};
use serde::{Deserialize, Serialize};

use crate::Error;

/// One of the five suites that every dataset has. [`SuiteId`] has the sixth too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suite {
    /// The early commits of the training repositories.
    Train,
    /// In-repo validation: the commits that follow a training repository's early ones.
    IrVal,
    /// In-repo test: the last commits of the training repositories.
    IrTest,
    /// Cross-repo validation: repositories that are held out of training.
    CrVal,
    /// Cross-repo test: other repositories that are held out of training.
    CrTest,
}

impl Suite {
    /// Every suite, in order.
    pub const ALL: [Self; 5] = [Self::Train, Self::IrVal, Self::IrTest, Self::CrVal, Self::CrTest];

    /// Its name in file names and in the manifest.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::IrVal => "ir_val",
            Self::IrTest => "ir_test",
            Self::CrVal => "cr_val",
            Self::CrTest => "cr_test",
        }
    }

    /// The suite of a row with these splits.
    pub const fn of(cross_repo: CrossRepoSplit, in_repo: InRepoSplit) -> Self {
        match (cross_repo, in_repo) {
            (CrossRepoSplit::Train, InRepoSplit::Train) => Self::Train,
            (CrossRepoSplit::Train, InRepoSplit::Val) => Self::IrVal,
            (CrossRepoSplit::Train, InRepoSplit::Test) => Self::IrTest,
            (CrossRepoSplit::Val, _) => Self::CrVal,
            (CrossRepoSplit::Test, _) => Self::CrTest,
        }
    }
}

impl FromStr for Suite {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let suite = Self::ALL.into_iter().find(|suite| suite.name() == name);
        suite.ok_or_else(|| Error::UnknownSuite(name.to_owned()))
    }
}

/// Any suite. [`Suite`] lacks `ood_test` and cannot gain a variant, so it gives `CrTest` for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`meaning` explains each variant")]
pub enum SuiteId {
    Train,
    IrVal,
    IrTest,
    CrVal,
    CrTest,
    OodTest,
}

impl SuiteId {
    /// Every suite, in order.
    pub const ALL: &[Self] =
        &[Self::Train, Self::IrVal, Self::IrTest, Self::CrVal, Self::CrTest, Self::OodTest];

    /// Its name in file names and in the manifest.
    pub const fn name(self) -> &'static str {
        match self {
            Self::OodTest => "ood_test",
            other => other.nearest().name(),
        }
    }

    /// What it holds, in words for a reader who is new to these datasets.
    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Train => "Training: the early commits of the training repositories",
            Self::IrVal => "In-repo validation: the next commits of the training repositories",
            Self::IrTest => "In-repo test: the last commits of the training repositories",
            Self::CrVal => "Cross-repo validation: repositories that are held out of training",
            Self::CrTest => "Cross-repo test: other repositories that are held out of training",
            Self::OodTest => {
                "Out-of-distribution test: held-out repositories that began after a cut-off"
            }
        }
    }

    /// The suite of a row with these splits.
    pub fn of(repository: RepositorySplit, in_repo: InRepoSplit) -> Self {
        match repository.parts() {
            (_, true) => Self::OodTest,
            (split, false) => Suite::of(split, in_repo).into(),
        }
    }

    /// The split of the repositories that its rows come from.
    pub const fn repository_split(self) -> RepositorySplit {
        match self {
            Self::Train | Self::IrVal | Self::IrTest => RepositorySplit::Train,
            Self::CrVal => RepositorySplit::Val,
            Self::CrTest => RepositorySplit::Test,
            Self::OodTest => RepositorySplit::Ood,
        }
    }

    /// The same suite as a [`Suite`], or `CrTest` for `ood_test`.
    pub const fn nearest(self) -> Suite {
        match self {
            Self::OodTest => Suite::CrTest,
            other => Suite::ALL[other as usize],
        }
    }
}

impl From<Suite> for SuiteId {
    fn from(suite: Suite) -> Self {
        Self::ALL[suite as usize]
    }
}

impl FromStr for SuiteId {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let suite = Self::ALL.iter().copied().find(|suite| suite.name() == name);
        suite.ok_or_else(|| Error::UnknownSuite(name.to_owned()))
    }
}
