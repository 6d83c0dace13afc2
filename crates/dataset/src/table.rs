//! The layout of a dataset's folder.

use std::path::{Path, PathBuf};

use repoquarry_splits::CrossRepoSplit;

use crate::Suite;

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
    Docstrings(CrossRepoSplit),
    /// The pairs that were dropped, with the reason.
    RejectedDocstrings,
    /// The code under test, as [`DefinitionRow`](crate::DefinitionRow)s.
    Definitions,
}

/// A folder of tables that have the same columns. Hugging Face calls it a config.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants of `Table` explain these")]
pub enum TableKind {
    Qna,
    Commits,
    SnapshotQna,
    SnapshotCommits,
    Docstrings,
    RejectedDocstrings,
    Definitions,
}

impl TableKind {
    /// Whether its rows are assertions.
    pub fn has_assertions(self) -> bool {
        matches!(self, Self::Qna | Self::SnapshotQna)
    }

    /// Whether its rows are commits.
    pub fn has_commits(self) -> bool {
        matches!(self, Self::Commits | Self::SnapshotCommits)
    }

    /// Whether it is in `snapshots/`.
    pub fn is_snapshot(self) -> bool {
        matches!(self, Self::SnapshotQna | Self::SnapshotCommits)
    }

    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Qna => "qna",
            Self::Commits => "commits",
            Self::SnapshotQna => "snapshots/qna",
            Self::SnapshotCommits => "snapshots/commits",
            Self::Docstrings => "docstrings",
            Self::RejectedDocstrings => "docstrings-rejected",
            Self::Definitions => "context",
        }
    }
}

impl Table {
    /// Every table that a dataset can have. Those of one kind are next to each other.
    pub fn all() -> impl Iterator<Item = Self> {
        (CrossRepoSplit::ALL.map(Self::Qna).into_iter())
            .chain(CrossRepoSplit::ALL.map(Self::Commits))
            .chain(Suite::ALL.map(Self::SnapshotQna))
            .chain(Suite::ALL.map(Self::SnapshotCommits))
            .chain(CrossRepoSplit::ALL.map(Self::Docstrings))
            .chain([Self::RejectedDocstrings, Self::Definitions])
    }

    /// The table of this kind that a suite's rows go to. Some kinds have only one table.
    pub fn of(kind: TableKind, suite: Suite) -> Self {
        match kind {
            TableKind::Qna => Self::Qna(suite.repository_split()),
            TableKind::Commits => Self::Commits(suite.repository_split()),
            TableKind::SnapshotQna => Self::SnapshotQna(suite),
            TableKind::SnapshotCommits => Self::SnapshotCommits(suite),
            TableKind::Docstrings => Self::Docstrings(suite.repository_split()),
            TableKind::RejectedDocstrings => Self::RejectedDocstrings,
            TableKind::Definitions => Self::Definitions,
        }
    }

    /// What its rows are.
    pub fn kind(self) -> TableKind {
        match self {
            Self::Qna(_) => TableKind::Qna,
            Self::Commits(_) => TableKind::Commits,
            Self::SnapshotQna(_) => TableKind::SnapshotQna,
            Self::SnapshotCommits(_) => TableKind::SnapshotCommits,
            Self::Docstrings(_) => TableKind::Docstrings,
            Self::RejectedDocstrings => TableKind::RejectedDocstrings,
            Self::Definitions => TableKind::Definitions,
        }
    }

    /// Whether it is the table of its kind for this suite's assertions or commits.
    pub fn holds(self, suite: Suite) -> bool {
        let kind = self.kind();
        (kind.has_assertions() || kind.has_commits()) && Self::of(kind, suite) == self
    }

    /// The split of the repositories in it, or `None` for a table that mixes them.
    pub fn repository_split(self) -> Option<CrossRepoSplit> {
        match self {
            Self::Qna(split) | Self::Commits(split) | Self::Docstrings(split) => Some(split),
            Self::SnapshotQna(suite) | Self::SnapshotCommits(suite) => {
                Some(suite.repository_split())
            }
            Self::RejectedDocstrings | Self::Definitions => None,
        }
    }

    /// Its path from the dataset's folder, with `/` between parts.
    pub fn path(self) -> String {
        format!("{}/{}.parquet", self.kind().folder(), self.stem())
    }

    /// The table's file in a dataset, if there is one. The Code2LoRA authors call
    /// `cr_train.parquet` `train.parquet`, so that name is accepted too.
    pub fn find(self, dataset: impl AsRef<Path>) -> Option<PathBuf> {
        let path = dataset.as_ref().join(self.path());
        let alias = (self.stem() == "cr_train").then(|| path.with_file_name("train.parquet"));
        [Some(path), alias].into_iter().flatten().find(|path| path.is_file())
    }

    pub(crate) fn stem(self) -> &'static str {
        match self {
            Self::Qna(CrossRepoSplit::Train) | Self::Commits(CrossRepoSplit::Train) => "cr_train",
            Self::Qna(split) | Self::Commits(split) | Self::Docstrings(split) => split.name(),
            Self::SnapshotQna(suite) | Self::SnapshotCommits(suite) => suite.name(),
            Self::RejectedDocstrings => "train",
            Self::Definitions => "definitions",
        }
    }
}
