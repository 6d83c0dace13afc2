//! A table and the file that holds it.

use std::path::{Path, PathBuf};

use repoquarry_dataset::{Suite, Table, TableReader};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};
use serde::Serializer;

use crate::excerpt::start_of;
use crate::terminal::escape_line_keeping_tabs;
use crate::{Error, Result};

pub(crate) struct TableFile {
    pub(crate) table: Table,
    pub(crate) path: PathBuf,
    /// Its path from the dataset's folder.
    pub(crate) name: String,
}

impl TableFile {
    /// The tables that `locate` finds. Each is named by its path in a finished dataset, even if
    /// its file is somewhere else during a build.
    pub(crate) fn located(locate: &dyn Fn(Table) -> Option<PathBuf>) -> Vec<Self> {
        let file = |table: Table| Some(Self { table, path: locate(table)?, name: table.path() });
        Table::all().filter_map(file).collect()
    }

    /// The tables in a folder. It is an error if there are none.
    pub(crate) fn all_in(dir: &Path) -> Result<Vec<Self>> {
        let mut files = Self::located(&|table| table.find(dir));
        for file in files.iter_mut().filter(|file| !file.path.ends_with(&file.name)) {
            file.name = file.name.replace("cr_train", "train");
        }
        if files.is_empty() { Err(Error::NoTables { dir: dir.to_owned() }) } else { Ok(files) }
    }

    pub(crate) fn open(&self) -> Result<TableReader> {
        Ok(TableReader::open(&self.path)?)
    }

    pub(crate) fn bytes(&self) -> Result<u64> {
        let failed = |cause| Error::Size { path: self.path.clone(), cause };
        Ok(self.path.metadata().map_err(failed)?.len())
    }

    pub(crate) fn is_snapshot(&self) -> bool {
        matches!(self.table, Table::SnapshotQna(_) | Table::SnapshotCommits(_))
    }

    /// The split of the repositories that belong in this table. The docstring tables hold every
    /// split, and give `Train`.
    pub(crate) fn cross_repo_split(&self) -> CrossRepoSplit {
        match self.table {
            Table::Qna(split) | Table::Commits(split) => split,
            _ if self.holds(Suite::CrVal) => CrossRepoSplit::Val,
            _ if self.holds(Suite::CrTest) => CrossRepoSplit::Test,
            _ => CrossRepoSplit::Train,
        }
    }

    /// Whether rows of `suite` belong in this table.
    pub(crate) fn holds(&self, suite: Suite) -> bool {
        match self.table {
            Table::Qna(split) | Table::Commits(split) => {
                InRepoSplit::ALL.into_iter().any(|in_repo| Suite::of(split, in_repo) == suite)
            }
            Table::SnapshotQna(own) | Table::SnapshotCommits(own) => own == suite,
            _ => false,
        }
    }

    pub(crate) fn suites(&self) -> impl Iterator<Item = Suite> {
        Suite::ALL.into_iter().filter(|&suite| self.holds(suite))
    }

    pub(crate) fn malformed(&self, cause: String) -> Error {
        Error::Malformed {
            path: self.path.clone(),
            cause: escape_line_keeping_tabs(&start_of(&cause, 500)),
        }
    }
}

/// Serialises a suite as its name.
pub(crate) fn suite_name<S: Serializer>(suite: &Suite, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(suite.name())
}
