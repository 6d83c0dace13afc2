//! Opens a table of any format as a stream of blocks.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use crate::block::Rows;
use crate::delimited::Delimited;
use crate::files::Format;
use crate::parquet::Guarded;
use crate::text::{self, Input};
use crate::{Block, Cell, Error, Position, Result, TableReader, is_same_name, json};

/// The columns that a caller knows by name. A CSV file's header is the row that has most of them.
#[derive(Clone, Copy, Debug)]
pub enum Wanted<'a> {
    /// The others may be left out.
    Only(&'a [&'a str]),
    /// The others are wanted too.
    AllWith(&'a [&'a str]),
}

/// The blocks of one table, in order. It ends after an error.
pub struct Records {
    path: Arc<Path>,
    columns: Option<Vec<(String, String)>>,
    source: Source,
}

enum Source {
    /// The text, and how many of its lines have been read.
    JsonLines(Input, u64),
    Delimited(Box<Delimited>),
    Parquet(Box<Guarded>),
    Last(Option<Rows>),
}

impl Records {
    /// Opens a table. The file's extension decides the format.
    pub fn open(path: &Path, wanted: Wanted<'_>) -> Result<Self> {
        let (Wanted::Only(names) | Wanted::AllWith(names)) = wanted;
        let is_known = |name: &str| names.iter().any(|known| is_same_name(known, name));
        let this = match Format::of(path) {
            (Some(Format::Parquet), _) => {
                text::open_checked(path, false)?;
                let table = TableReader::open(path)?;
                let columns = table.columns();
                let read = columns
                    .iter()
                    .filter(|it| matches!(wanted, Wanted::AllWith(_)) || is_known(&it.0));
                let source = Source::Parquet(Box::new(Guarded::new(
                    table,
                    read.map(|it| it.0.clone()).collect(),
                )?));
                Self { path: path.into(), columns: Some(columns), source }
            }
            (Some(Format::Delimited), is_gzip) => {
                Self::delimited(path, text::open(path, is_gzip)?, names)?
            }
            (_, is_gzip) => Self {
                path: path.into(),
                columns: None,
                source: Source::JsonLines(text::open(path, is_gzip)?, 0),
            },
        };
        let mut known =
            Vec::from_iter(this.columns.iter().flatten().map(|it| &it.0).filter(|it| is_known(it)));
        known.sort();
        match known.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Error::malformed(
                path,
                None,
                format!("two columns are named {:?}", pair[0]),
                "rename or remove one",
            )),
            None => Ok(this),
        }
    }

    /// Reads a text that a search tool exported: a JSON array, a JSON object with a list of `items`,
    /// or CSV whose header has one of `names`. It returns `None` for any other text. A string in an
    /// array is a record whose one column has an empty name. `path` is only for messages.
    pub fn in_text(path: &Path, text: &str, names: &[&str]) -> Result<Option<Self>> {
        let text = text.trim_start_matches('\u{feff}');
        let list = match (text.trim_start().as_bytes().first(), Cell::Json(text).field("items")) {
            (Some(b'['), _) => text,
            (_, Some(Cell::Json(items))) => items,
            (Some(b'{'), _) => return Ok(None),
            _ => {
                let table = Self::delimited(path, Box::new(Cursor::new(text.to_owned())), names);
                return Ok(table.ok().filter(|it| names.iter().any(|name| it.has(name))));
            }
        };
        // The parser's own message may quote a value, which may hold credentials.
        let items = json::items(list).map_err(|error| {
            let cause = format!("the JSON array breaks at column {}", error.column());
            Error::malformed(path, Position::Line(error.line() as u64), cause, "export it again")
        })?;
        let (mut text, mut rows) = (Vec::new(), Vec::new());
        for (number, item) in (1..).zip(items) {
            rows.push((Position::Row(number), text.len()..text.len() + item.len()));
            text.extend(item.bytes());
        }
        Ok(Some(Self {
            path: path.into(),
            columns: None,
            source: Source::Last(Some(Rows::Json(text, rows))),
        }))
    }

    fn delimited(path: &Path, input: Input, names: &[&str]) -> Result<Self> {
        let table = Delimited::new(path, input, names)?;
        let columns = table.names.iter().map(|name| (name.clone(), "string".to_owned())).collect();
        Ok(Self {
            path: path.into(),
            columns: Some(columns),
            source: Source::Delimited(Box::new(table)),
        })
    }

    /// Each column's name, and its type as pyarrow prints it. JSON Lines has no header, and gives `None`.
    pub fn columns(&self) -> Option<&[(String, String)]> {
        self.columns.as_deref()
    }

    /// Whether its header has this column.
    pub fn has(&self, name: &str) -> bool {
        self.columns.iter().flatten().any(|column| is_same_name(&column.0, name))
    }

    /// Divides a table that has not been read yet into parts that threads can decompress side by side.
    pub fn split(self) -> Vec<Self> {
        let Source::Parquet(table) = &self.source else { return vec![self] };
        let part = |it| Self {
            path: self.path.clone(),
            columns: None,
            source: Source::Parquet(Box::new(it)),
        };
        table.row_groups().map(part).collect()
    }
}

impl Iterator for Records {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        let rows = match &mut self.source {
            Source::JsonLines(input, lines) => text::next_lines(&self.path, input, lines),
            Source::Delimited(table) => table.next_rows(),
            Source::Parquet(table) => table.next_batch().map(|batch| batch.map(Rows::Parquet)),
            Source::Last(rows) => Ok(rows.take()),
        };
        if !matches!(rows, Ok(Some(_))) {
            self.source = Source::Last(None);
        }
        Some(rows.transpose()?.map(|rows| Block { path: self.path.clone(), rows }))
    }
}
