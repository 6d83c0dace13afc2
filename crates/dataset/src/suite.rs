//! The sets of rows that a model is trained or evaluated on.

use std::str::FromStr;

use repoquarry_splits::{CrossRepoSplit, InRepoSplit};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A set of rows to train or evaluate on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "`meaning` explains each variant")]
pub enum Suite {
    Train,
    IrVal,
    IrTest,
    CrVal,
    CrTest,
    OodTest,
}

impl Suite {
    /// Every suite, in order.
    pub const ALL: [Self; 6] =
        [Self::Train, Self::IrVal, Self::IrTest, Self::CrVal, Self::CrTest, Self::OodTest];

    /// Its name in file names and in the manifest.
    pub const fn name(self) -> &'static str {
        ["train", "ir_val", "ir_test", "cr_val", "cr_test", "ood_test"][self as usize]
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
    pub const fn of(cross_repo: CrossRepoSplit, in_repo: InRepoSplit) -> Self {
        match (cross_repo, in_repo) {
            (CrossRepoSplit::Train, InRepoSplit::Train) => Self::Train,
            (CrossRepoSplit::Train, InRepoSplit::Val) => Self::IrVal,
            (CrossRepoSplit::Train, InRepoSplit::Test) => Self::IrTest,
            (CrossRepoSplit::Val, _) => Self::CrVal,
            (CrossRepoSplit::Test, _) => Self::CrTest,
            (CrossRepoSplit::Ood, _) => Self::OodTest,
        }
    }

    /// The split of the repositories that its rows come from.
    pub const fn repository_split(self) -> CrossRepoSplit {
        match self {
            Self::Train | Self::IrVal | Self::IrTest => CrossRepoSplit::Train,
            Self::CrVal => CrossRepoSplit::Val,
            Self::CrTest => CrossRepoSplit::Test,
            Self::OodTest => CrossRepoSplit::Ood,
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
