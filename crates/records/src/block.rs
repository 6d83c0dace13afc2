//! Some consecutive rows of a table, which have been read but not yet parsed.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::de::IgnoredAny;

use crate::text::{self, MAX_ROW_BYTES};
use crate::{Batch, Cell, Error, Position, Record, Result, json};

/// A few thousand rows at most.
#[derive(Debug)]
pub struct Block {
    pub(crate) path: Arc<Path>,
    pub(crate) rows: Rows,
}

#[derive(Debug)]
pub(crate) enum Rows {
    /// A text, and where each row's JSON is in it.
    Json(Vec<u8>, Vec<(Position, Range<usize>)>),
    /// The names of the columns, and each row's line and cells.
    Delimited(Arc<[String]>, Vec<(u64, Vec<String>)>),
    Parquet(Batch),
}

impl Block {
    /// How many rows it has.
    pub fn len(&self) -> usize {
        match &self.rows {
            Rows::Json(_, rows) => rows.len(),
            Rows::Delimited(_, rows) => rows.len(),
            Rows::Parquet(batch) => batch.len(),
        }
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Parses each of its rows.
    pub fn records(&self) -> impl Iterator<Item = Result<Record<'_>>> {
        (0..self.len()).map(|at| self.record(at))
    }

    /// Parses one of its rows. `at` must be less than its length.
    pub fn record(&self, at: usize) -> Result<Record<'_>> {
        match &self.rows {
            Rows::Json(text, rows) => self.object(rows[at].0, &text[rows[at].1.clone()]),
            Rows::Delimited(names, rows) => {
                let cells = rows[at]
                    .1
                    .iter()
                    .map(|it| if it.is_empty() { Cell::Null } else { Cell::Text(it) });
                Ok(Record {
                    position: Position::Line(rows[at].0),
                    cells: names.iter().map(Into::into).zip(cells).collect(),
                })
            }
            Rows::Parquet(batch) => {
                let record = batch.record(at);
                let bytes: usize =
                    record.cells.iter().filter_map(|it| Some(it.1.text()?.len())).sum();
                if bytes as u64 > MAX_ROW_BYTES {
                    Err(text::too_long(&self.path, record.position))
                } else {
                    Ok(record)
                }
            }
        }
    }

    fn object<'a>(&self, position: Position, json: &'a [u8]) -> Result<Record<'a>> {
        let json = str::from_utf8(json).map_err(|_| text::not_utf8(&self.path, position))?;
        if let (Position::Row(_), true) = (position, json.starts_with('"')) {
            return Ok(Record { position, cells: vec![("".into(), json::cell(json))] });
        }
        let error = match json::cells(json) {
            Ok(cells) => return Ok(Record { position, cells }),
            Err(error) => error,
        };
        let mut remedy = "write one whole JSON object on each line, or name the file .csv or .parquet if it is that";
        let cause = match json.as_bytes()[0] {
            b'[' if position == Position::Line(1)
                || serde_json::from_str::<IgnoredAny>(json).is_err() =>
            {
                remedy = "write one object on each line, as `jq -c '.[]'` does";
                "it is a JSON array, not JSON Lines".to_owned()
            }
            b'{' if error.is_eof() => "the line is cut short".to_owned(),
            b'{' => format!("invalid JSON ({})", error.to_string().replace("line 1 ", "")),
            // The parser's own message may quote a value, which may hold credentials.
            _ => "the line is not a JSON object".to_owned(),
        };
        Err(Error::malformed(&self.path, position, cause, remedy))
    }
}
