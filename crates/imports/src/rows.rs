//! Opens a table as a stream of rows.

use std::array;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use repoquarry_records::{Cell, Error, Record, Records, Result, Wanted, is_same_name};

use crate::columns::{FIELDS, PerField, TEXT_FIELDS};
use crate::{Columns, Row};

const NAME_IT: &str = "name the right one in the import's `columns` setting in the recipe";
/// A message lists at most this many of a table's columns.
const MAX_LISTED: usize = 40;

/// An iterator over the rows of one table, in order. It ends after an error, which may follow good
/// rows.
pub struct Rows {
    path: PathBuf,
    columns: Columns,
    blocks: Option<Records>,
    ready: std::vec::IntoIter<Row>,
    /// Whether any row so far has had each field's column. It is `None` before the first row.
    present: Option<PerField<bool>>,
    /// Some of the columns that the rows have had, for a message.
    seen: BTreeSet<String>,
}

/// Opens a table. The file's extension decides the format.
pub fn read(file: &Path, columns: &Columns) -> Result<Rows> {
    let names = columns.names();
    let blocks = Records::open(file, Wanted::Only(&names.concat()))?;
    if let Some(header) = blocks.columns() {
        let find = |name: &&str| header.iter().find(|column| is_same_name(&column.0, name));
        let found = names.each_ref().map(|names| names.iter().find_map(find));
        require(file, columns, found.map(|it| it.is_some()), header.iter().map(|it| &it.0))?;
        let is_text = |kind: &str| {
            !kind.contains("list<")
                && ["string", "binary", "null"].iter().any(|it| kind.contains(it))
        };
        if let Some((name, kind)) = found[..TEXT_FIELDS].iter().flatten().find(|it| !is_text(&it.1))
        {
            return Err(Error::malformed(
                file,
                None,
                format!("column {name:?} holds {kind}, not text"),
                NAME_IT,
            ));
        }
    }
    let (ready, present, seen) = Default::default();
    Ok(Rows {
        path: file.to_owned(),
        columns: columns.clone(),
        blocks: Some(blocks),
        ready,
        present,
        seen,
    })
}

/// Fails unless the code, the docstring and every column that the user named are `present`.
fn require<'a>(
    path: &Path,
    columns: &Columns,
    present: PerField<bool>,
    found: impl Iterator<Item = &'a String>,
) -> Result<()> {
    let settings = columns.settings();
    let is_missing =
        |&field: &usize| !present[field] && (field < TEXT_FIELDS || settings[field].is_some());
    let Some(field) = (0..present.len()).find(is_missing) else { return Ok(()) };
    let expected =
        Vec::from_iter(columns.names()[field].iter().map(|name| format!("{name:?}"))).join(" or ");
    let found = Vec::from_iter(found.take(MAX_LISTED).map(|name| format!("{name:.60}")));
    let cause =
        format!("it has no column {expected} for `{}`; its columns are {found:?}", FIELDS[field].0);
    Err(Error::malformed(path, None, cause, NAME_IT))
}

impl Rows {
    /// Reads the next block into `ready`, and says whether there was one.
    fn refill(&mut self) -> Result<bool> {
        let Some(mut blocks) = self.blocks.take() else { return Ok(false) };
        let Some(block) = blocks.next().transpose()? else {
            // JSON Lines has no header, so a missing column shows only when every row has been read.
            let check = |present| require(&self.path, &self.columns, present, self.seen.iter());
            return self.present.map_or(Ok(()), check).map(|()| false);
        };
        let (names, mut rows) = (self.columns.names(), Vec::with_capacity(block.len()));
        for record in block.records() {
            let record: Record<'_> = record?;
            let cells =
                names.each_ref().map(|names| names.iter().find_map(|name| record.get(name)));
            let present = self.present.get_or_insert_default();
            present.iter_mut().zip(cells).for_each(|(present, cell)| *present |= cell.is_some());
            for (name, _) in &record.cells {
                if self.seen.len() < MAX_LISTED && !self.seen.contains(&**name) {
                    self.seen.insert(name.to_string());
                }
            }
            rows.push(row(cells));
        }
        (self.ready, self.blocks) = (rows.into_iter(), Some(blocks));
        Ok(true)
    }
}

fn row(cells: PerField<Option<&Cell<'_>>>) -> Row {
    // Code must not be altered, so such a row is given empty, and is counted as a drop.
    if cells[0].is_some_and(Cell::is_lossy) {
        return Row::default();
    }
    Row::from_cells(array::from_fn(|field| {
        let fits = |cell: &&Cell<'_>| {
            !cell.is_nested() && (field >= TEXT_FIELDS || !matches!(cell, Cell::Number(_)))
        };
        Some(cells[field].filter(fits)?.text()?.into_owned())
    }))
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        loop {
            match self.ready.next().ok_or_else(|| self.refill()) {
                Ok(row) => return Some(Ok(row)),
                Err(Ok(true)) => {}
                Err(end) => return end.err().map(Err),
            }
        }
    }
}
