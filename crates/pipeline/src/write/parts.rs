//! The open writers of one segment, for one kind of row. Each makes a *part* of a table in the cache.

use std::collections::BTreeMap;

use repoquarry_dataset::{Extras, Row, Table, TablePart, TableWriter};
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use crate::cache::{Cache, Inputs, StoredFile};
use crate::error::Result;

/// A finished part, which has rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct StoredPart {
    /// The path of its table in the dataset.
    pub table: String,
    pub file: StoredFile,
    pub part: TablePart,
}

pub(super) struct Parts<R: Row>(BTreeMap<Table, (TableWriter<R>, TempPath)>);

impl<R: Row> Parts<R> {
    pub(super) fn create(
        tables: impl Iterator<Item = Table>,
        extras: Extras,
        cache: &Cache,
    ) -> Result<Self> {
        let create = |table| {
            let file = repoquarry_disk::temporary(&cache.scratch)?.into_temp_path();
            Ok((table, (TableWriter::create_part(&file, table, extras)?, file)))
        };
        tables.map(create).collect::<Result<_>>().map(Self)
    }

    pub(super) fn has(&self, table: Table) -> bool {
        self.0.contains_key(&table)
    }

    /// Does nothing for a table that is not being built.
    pub(super) fn push(&mut self, table: Table, row: R) -> Result<()> {
        Ok(self.0.get_mut(&table).map_or(Ok(()), |(writer, _)| writer.push(row))?)
    }

    /// `inputs` are those of the segment.
    pub(super) fn finish(self, cache: &Cache, inputs: &Inputs) -> Result<Vec<StoredPart>> {
        let mut stored = Vec::new();
        for (table, (writer, file)) in self.0 {
            let (table, part) = (table.path(), writer.finish_part()?);
            if part.rows > 0 {
                let file = StoredFile::new(cache, &inputs.clone().with("part", &table), file)?;
                stored.push(StoredPart { table, file, part });
            }
        }
        Ok(stored)
    }
}
