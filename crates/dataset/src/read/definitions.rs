//! Finds the definitions of one repository, without holding the whole table in memory.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use crate::{DefinitionRow, Result, TableReader};

const COLUMNS: [&str; 6] = ["definition_id", "repo_id", "path", "name", "kind", "text"];

/// Reads `context/definitions.parquet`, which the `context_ids` of assertions refer to.
#[derive(Debug)]
pub struct DefinitionReader {
    table: TableReader,
    /// For each repository, the range from its first row to its last.
    ranges: HashMap<String, Range<u64>>,
}

impl DefinitionReader {
    /// Opens the table, and notes where each repository's rows are.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (table, mut ranges) = (TableReader::open(path)?, HashMap::<String, Range<u64>>::new());
        for batch in table.batches(0..u64::MAX, &["repo_id"]) {
            let batch = batch?;
            let ids = batch.column::<&str>("repo_id");
            for (at, row) in (0..batch.len()).zip(batch.first_row..) {
                let id = ids.required(at)?;
                match ranges.get_mut(id) {
                    Some(range) => range.end = row + 1,
                    None => _ = ranges.insert(id.to_owned(), row..row + 1),
                }
            }
        }
        Ok(Self { table, ranges })
    }

    /// Visits those of a repository's definitions whose id `is_wanted` accepts.
    pub fn for_each(
        &self,
        repo_id: &str,
        is_wanted: impl Fn(&str) -> bool,
        mut visit: impl FnMut(DefinitionRow),
    ) -> Result<()> {
        let range = self.ranges.get(repo_id).cloned().unwrap_or_default();
        for batch in self.table.batches(range, &COLUMNS) {
            let batch = batch?;
            let columns = batch.columns(COLUMNS);
            for at in 0..batch.len() {
                let mut values = [""; COLUMNS.len()];
                for (value, column) in values.iter_mut().zip(&columns) {
                    *value = column.required(at)?;
                }
                if values[1] == repo_id && is_wanted(values[0]) {
                    let [definition_id, repo_id, path, name, kind, text] =
                        values.map(str::to_owned);
                    visit(DefinitionRow { definition_id, repo_id, path, name, kind, text });
                }
            }
        }
        Ok(())
    }
}
