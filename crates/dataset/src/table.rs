//! The layout of a dataset's folder.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use repoquarry_splits::{CrossRepoSplit, InRepoSplit};

use crate::Error;

/// A set of rows to train or evaluate on.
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

/// One Parquet file of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Table {
    /// Assertions, as [`QnaRow`](crate::QnaRow)s.
    Qna(CrossRepoSplit),
    /// Kept commits, as [`CommitRow`](crate::CommitRow)s.
    Commits(CrossRepoSplit),
    /// Assertions for a model that sees one state (a snapshot) of each repository.
    SnapshotQna(Suite),
    /// The commits of the snapshot assertions, without diffs.
    SnapshotCommits(Suite),
    /// Code and docstring pairs, as [`DocstringRow`](crate::DocstringRow)s.
    Docstrings,
    /// The pairs that were dropped, with the reason.
    RejectedDocstrings,
    /// The code under test, as [`DefinitionRow`](crate::DefinitionRow)s.
    Definitions,
}

impl Table {
    /// Every table that a dataset can have.
    pub fn all() -> impl Iterator<Item = Self> {
        (CrossRepoSplit::ALL.map(Self::Qna).into_iter())
            .chain(CrossRepoSplit::ALL.map(Self::Commits))
            .chain(Suite::ALL.map(Self::SnapshotQna))
            .chain(Suite::ALL.map(Self::SnapshotCommits))
            .chain([Self::Docstrings, Self::RejectedDocstrings, Self::Definitions])
    }

    /// Its path from the dataset's folder, with `/` between parts.
    pub fn path(self) -> String {
        format!("{}/{}.parquet", self.folder(), self.stem())
    }

    /// The table's file in a dataset, if there is one. The Code2LoRA authors call
    /// `cr_train.parquet` `train.parquet`, so that name is accepted too.
    pub fn find(self, dataset: impl AsRef<Path>) -> Option<PathBuf> {
        let path = dataset.as_ref().join(self.path());
        let alias = (self.stem() == "cr_train").then(|| path.with_file_name("train.parquet"));
        [Some(path), alias].into_iter().flatten().find(|path| path.is_file())
    }

    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Qna(_) => "qna",
            Self::Commits(_) => "commits",
            Self::SnapshotQna(_) => "snapshots/qna",
            Self::SnapshotCommits(_) => "snapshots/commits",
            Self::Docstrings => "docstrings",
            Self::RejectedDocstrings => "docstrings-rejected",
            Self::Definitions => "context",
        }
    }

    pub(crate) fn stem(self) -> &'static str {
        match self {
            Self::Qna(CrossRepoSplit::Train) | Self::Commits(CrossRepoSplit::Train) => "cr_train",
            Self::Qna(split) | Self::Commits(split) => split.name(),
            Self::SnapshotQna(suite) | Self::SnapshotCommits(suite) => suite.name(),
            Self::Docstrings | Self::RejectedDocstrings => "train",
            Self::Definitions => "definitions",
        }
    }
}
