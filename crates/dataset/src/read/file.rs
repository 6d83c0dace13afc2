//! A table and the file that holds it.

use std::path::{Path, PathBuf};

use repoquarry_text::{escape_line_keeping_tabs, start_of};

use crate::{Error, Result, Section, Suite, Table, TableReader};

/// One of a dataset's tables.
#[derive(Clone, Debug)]
pub struct TableFile {
    /// Which table it is.
    pub table: Table,
    /// Its file.
    pub path: PathBuf,
    /// Its path from the dataset's folder.
    pub name: String,
}

impl TableFile {
    /// The tables that `locate` finds. Each is named by its path in a finished dataset, even if
    /// its file is somewhere else during a build.
    pub fn located(locate: &dyn Fn(Table) -> Option<PathBuf>) -> Vec<Self> {
        let file = |table: Table| Some(Self { table, path: locate(table)?, name: table.path() });
        Table::all().filter_map(file).collect()
    }

    /// The tables in a folder. It is an error if there are none, or if a build left them half replaced.
    pub fn all_in(dir: &Path) -> Result<Vec<Self>> {
        crate::ensure_finished(dir)?;
        let mut files = Self::located(&|table| table.find(dir));
        for file in files.iter_mut().filter(|file| !file.path.ends_with(&file.name)) {
            file.name = file.name.replace("cr_train", "train");
        }
        if files.is_empty() { Err(Error::NoTables { dir: dir.to_owned() }) } else { Ok(files) }
    }

    /// Opens it to be read by column.
    pub fn open(&self) -> Result<TableReader> {
        Ok(TableReader::open(&self.path)?)
    }

    /// Opens it to be read by row.
    pub fn rows(&self) -> Result<Section> {
        self.open().map(Section::whole)
    }

    /// Whether it is in `snapshots/`.
    pub fn is_snapshot(&self) -> bool {
        self.table.kind().is_snapshot()
    }

    /// The suites whose assertions or commits belong in it.
    pub fn suites(&self) -> impl Iterator<Item = Suite> {
        Suite::ALL.into_iter().filter(|&suite| self.table.holds(suite))
    }

    /// An error about a value in it.
    pub fn malformed(&self, cause: String) -> Error {
        let cause = escape_line_keeping_tabs(&start_of(&cause, 500));
        repoquarry_records::Error::Value { path: self.path.clone(), cause }.into()
    }
}
