//! Reads tables with any columns, such as benchmarks and lists of repositories.

use std::io::{self, Cursor};
use std::path::Path;

use serde::Deserializer;

use crate::columns::normalize_name;
use crate::delimited::Delimited;
use crate::error::{Error, Result};
use crate::files::Format;
use crate::json_lines::Lines;
use crate::json_value::without_lone_surrogates;
use crate::parquet_rows::{self, ParquetCursor};
use crate::record::{JsonRecord, Record, RecordVisitor};
use crate::rows;
use crate::text::{self, BUFFER_BYTES, Text};

/// Visits the rows of a table of any format that [`read`](crate::read) takes.
///
/// A CSV file's header is its first row that has one of `header_names` or, if there are none, its
/// very first row.
pub fn read_records<E: From<Error>>(
    file: &Path,
    header_names: &[&str],
    mut visit: impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    let format = Format::of(file).ok_or_else(|| Error::NoTable { path: file.to_owned() })?;
    let input = rows::open(file)?;
    match format {
        Format::Parquet => {
            let (builder, names) = parquet_rows::open(file, input)?;
            let mut cursor = ParquetCursor::new(file, builder, &Vec::from_iter(0..names.len()))?;
            while let Some(cells) = cursor.next_cells()? {
                visit(record(cursor.rows_read, &names, cells))?;
            }
        }
        Format::JsonLines { gzip } => {
            let mut lines = Lines::new(file, text::open(file, input, gzip)?)?;
            while let Some(record) = lines.parse_next(json_line)? {
                visit(Record { position: lines.number, ..record })?;
            }
        }
        Format::Delimited { gzip } => {
            delimited(file, text::open(file, input, gzip)?, header_names, visit)?;
        }
    }
    Ok(())
}

/// The rows of a text that a search tool exported: a JSON array, a JSON object with a list of `items`,
/// or CSV whose header has one of `header_names`. Returns `None` for any other text.
///
/// `path` is only for messages.
pub fn records_in(path: &Path, text: &str, header_names: &[&str]) -> Result<Option<Vec<Record>>> {
    let text = text::without_bom(text);
    if text.trim_start().starts_with(['[', '{']) {
        return match serde_json::from_str::<JsonRecord>(&without_lone_surrogates(text)) {
            Ok(JsonRecord { items, .. }) => Ok(items),
            Err(_) if text.trim_start().starts_with('{') => Ok(None),
            // The parser's own message may quote a value, which may hold credentials.
            Err(error) => {
                let cause = format!("the JSON array breaks at column {}", error.column());
                Err(Error::malformed(path, error.line() as u64, cause, "export it again"))
            }
        };
    }
    let (head, rest) = text.as_bytes().split_at(text.len().min(BUFFER_BYTES));
    let text = Text { head: head.to_vec(), rest: Box::new(Cursor::new(rest.to_vec())) };
    let header_only = Text { head: head.to_vec(), rest: Box::new(io::empty()) };
    if open_delimited(path, header_only, header_names).is_err() {
        return Ok(None);
    }
    let mut records = Vec::new();
    delimited(path, text, header_names, |record| {
        records.push(record);
        Ok::<_, Error>(())
    })?;
    Ok(Some(records))
}

fn json_line(line: &str) -> Option<Record> {
    let line = without_lone_surrogates(line);
    let mut parser = serde_json::Deserializer::from_str(&line);
    let found = parser.deserialize_map(RecordVisitor { reads_items: false }).ok()?;
    parser.end().ok().map(|()| found.record)
}

fn open_delimited(path: &Path, text: Text, wanted: &[&str]) -> Result<Delimited<Vec<String>>> {
    let is_wanted =
        |name: &String| wanted.iter().any(|it| normalize_name(it) == normalize_name(name));
    Delimited::with_header(path, text, &|names| {
        if wanted.is_empty() || names.iter().any(is_wanted) {
            return Ok(names.to_vec());
        }
        let cause = format!("it has none of the columns {wanted:?}");
        Err((Error::malformed(path, 1, cause, "check their names"), 0))
    })
}

fn delimited<E: From<Error>>(
    path: &Path,
    text: Text,
    header_names: &[&str],
    mut visit: impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    let mut table = open_delimited(path, text, header_names)?;
    while table.advance()? {
        let names = &table.header.columns;
        visit(record(table.line(), names, (0..names.len()).map(table.cells()?)))?;
    }
    Ok(())
}

fn record(
    position: u64,
    names: &[String],
    cells: impl IntoIterator<Item = Option<String>>,
) -> Record {
    let cells = names.iter().zip(cells).filter_map(|(name, cell)| Some((name.clone(), cell?)));
    Record { position, cells: cells.collect() }
}
