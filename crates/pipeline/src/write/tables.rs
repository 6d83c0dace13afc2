//! The open writers of one kind of row.

use std::collections::BTreeMap;

use repoquarry_dataset::{FileEntry, Row, Table, TableWriter};

use crate::error::Result;

pub(super) struct Tables<R: Row>(BTreeMap<Table, TableWriter<R>>);

impl<R: Row> Tables<R> {
    pub(super) fn create(
        tables: impl IntoIterator<Item = Table>,
        create: impl Fn(Table) -> repoquarry_dataset::Result<TableWriter<R>>,
    ) -> Result<Self> {
        tables.into_iter().map(|table| Ok((table, create(table)?))).collect::<Result<_>>().map(Self)
    }

    pub(super) fn has(&self, table: Table) -> bool {
        self.0.contains_key(&table)
    }

    /// Does nothing for a table that is not being built.
    pub(super) fn push(&mut self, table: Table, row: R) -> Result<()> {
        Ok(self.0.get_mut(&table).map_or(Ok(()), |writer| writer.push(row))?)
    }

    pub(super) fn finish(self) -> Result<Vec<FileEntry>> {
        self.0.into_values().map(|writer| Ok(writer.finish()?)).collect()
    }
}
