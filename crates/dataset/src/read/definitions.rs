//! Finds the definitions of one repository, without holding the whole table in memory.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use super::TableReader;
use crate::{DefinitionRow, Error, Result};

const COLUMNS: [&str; 6] = ["definition_id", "repo_id", "path", "name", "kind", "text"];

/// Reads `context/definitions.parquet`, which the `context_ids` of assertions refer to.
#[derive(Debug)]
pub struct DefinitionReader {
    path: PathBuf,
    table: TableReader,
    /// For each repository, the range from its first row to its last.
    ranges: HashMap<String, Range<u64>>,
}

impl DefinitionReader {
    /// Opens the table, and notes where each repository's rows are.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, table) = (path.as_ref().to_owned(), TableReader::open(&path)?);
        let (mut ranges, mut row) = (HashMap::<String, Range<u64>>::new(), 0);
        table.for_each_batch(&["repo_id"], |batch| -> Result<_> {
            let column = batch.text("repo_id");
            for at in 0..batch.len() {
                let id = column.and_then(|it| it.get(at)).ok_or_else(|| lacks(&path, "repo_id"))?;
                match ranges.get_mut(id) {
                    Some(range) => range.end = row + 1,
                    None => _ = ranges.insert(id.to_owned(), row..row + 1),
                }
                row += 1;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Self { path, table, ranges })
    }

    /// Visits those of a repository's definitions whose id `is_wanted` accepts.
    pub fn for_each(
        &self,
        repo_id: &str,
        is_wanted: impl Fn(&str) -> bool,
        mut visit: impl FnMut(DefinitionRow),
    ) -> Result<()> {
        let range = self.ranges.get(repo_id).cloned().unwrap_or_default();
        self.table.for_each_batch_in(range, &COLUMNS, |batch| {
            let columns = COLUMNS.map(|name| batch.text(name));
            for at in 0..batch.len() {
                let mut values = [""; COLUMNS.len()];
                for ((value, column), name) in values.iter_mut().zip(columns).zip(COLUMNS) {
                    *value =
                        column.and_then(|it| it.get(at)).ok_or_else(|| lacks(&self.path, name))?;
                }
                if values[1] == repo_id && is_wanted(values[0]) {
                    let [definition_id, repo_id, path, name, kind, text] =
                        values.map(str::to_owned);
                    visit(DefinitionRow { definition_id, repo_id, path, name, kind, text });
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}

fn lacks(path: &Path, column: &str) -> Error {
    Error::Damaged { path: path.to_owned(), cause: format!("a definition has no {column}") }
}
