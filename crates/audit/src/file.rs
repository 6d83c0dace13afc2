//! A table and the file that holds it.

use std::path::{Path, PathBuf};

use repoquarry_dataset::{Suite, Table, TableReader};
use repoquarry_text::{escape_line_keeping_tabs, start_of};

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

    /// The tables in a folder. It is an error if there are none, or if a build left them half replaced.
    pub(crate) fn all_in(dir: &Path) -> Result<Vec<Self>> {
        repoquarry_dataset::ensure_finished(dir)?;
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
        self.table.kind().is_snapshot()
    }

    pub(crate) fn suites(&self) -> impl Iterator<Item = Suite> {
        Suite::ALL.into_iter().filter(|&suite| self.table.holds(suite))
    }

    pub(crate) fn malformed(&self, cause: String) -> Error {
        Error::Malformed {
            path: self.path.clone(),
            cause: escape_line_keeping_tabs(&start_of(&cause, 500)),
        }
    }
}
