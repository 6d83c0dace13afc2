//! Reads JSON Lines: one JSON object on each line.
//!
//! Tables such as CodeSearchNet have large values that we do not need, such as lists of tokens. So
//! a line is read with serde visitors that skip those values without building them.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::columns::{PerField, Rank, TEXT_FIELDS};
use crate::error::{Error, Result};
use crate::json_value::{Value, without_lone_surrogates};
use crate::rows::Reader;
use crate::text::{self, BUFFER_BYTES, MAX_ROW_BYTES, Text};
use crate::{Columns, Row};

const INVALID_LINE_REMEDY: &str = "JSON Lines has one whole object on each line, with null for NaN; mend it, or copy the file again";

/// The lines of a file that are not blank.
pub(crate) struct Lines {
    path: PathBuf,
    input: BufReader<Box<dyn Read + Send>>,
    buffer: Vec<u8>,
    pub(crate) number: u64,
}

impl Lines {
    pub(crate) fn new(path: &Path, Text { head, rest }: Text) -> Result<Self> {
        if text::without_bom(&String::from_utf8_lossy(&head)).trim_start().starts_with('[') {
            let remedy = "write one object a line, as `jq -c '.[]'` does";
            return Err(Error::malformed(path, 1, "it is a JSON array, not JSON Lines", remedy));
        }
        Ok(Self {
            path: path.to_owned(),
            input: BufReader::with_capacity(BUFFER_BYTES, Box::new(Cursor::new(head).chain(rest))),
            buffer: Vec::new(),
            number: 0,
        })
    }

    /// Parses the next line, or returns `None` at the end of the file.
    pub(crate) fn parse_next<T>(
        &mut self,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        while self.read_line()? {
            let line = str::from_utf8(&self.buffer)
                .map_err(|_| text::not_utf8(&self.path, self.number))?;
            // Check every line, because files joined with `cat` have a byte order mark on each
            // part.
            let line = text::without_bom(line).trim_end();
            if !line.is_empty() {
                let invalid = || {
                    Error::malformed(&self.path, self.number, fault_of(line), INVALID_LINE_REMEDY)
                };
                return parse(line).map(Some).ok_or_else(invalid);
            }
        }
        Ok(None)
    }

    /// Reads the next line into the buffer. Returns `false` at the end of the file.
    fn read_line(&mut self) -> Result<bool> {
        self.buffer.clear();
        self.number += 1;
        let read = self.input.by_ref().take(MAX_ROW_BYTES + 1).read_until(b'\n', &mut self.buffer);
        match read.map_err(|error| text::unreadable(&self.path, self.number, &error))? as u64 {
            count @ ..=MAX_ROW_BYTES => Ok(count > 0),
            _ => Err(text::too_long(&self.path, self.number)),
        }
    }
}

fn fault_of(line: &str) -> String {
    match serde_json::from_str::<IgnoredAny>(line) {
        Ok(_) => "the line is not a JSON object".into(),
        Err(error) if error.is_eof() => "the line is cut short".into(),
        Err(error) => format!("invalid JSON ({})", error.to_string().replace("line 1 ", "")),
    }
}

pub(crate) struct JsonLines {
    lines: Lines,
    has_rows: bool,
    keys: SeenKeys,
}

impl JsonLines {
    pub(crate) fn new(path: &Path, text: Text, columns: &Columns) -> Result<Self> {
        let keys =
            SeenKeys { columns: columns.clone(), ranks: BTreeMap::new(), present: [false; _] };
        Ok(Self { lines: Lines::new(path, text)?, has_rows: false, keys })
    }
}

impl Reader for JsonLines {
    fn next_row(&mut self) -> Result<Option<Row>> {
        let row = self.lines.parse_next(|line| parse(line, &mut self.keys))?;
        self.has_rows |= row.is_some();
        // There is no header, so a missing column shows only when every row has been read.
        if row.is_none() && self.has_rows {
            let found: Vec<_> = self.keys.ranks.keys().cloned().collect();
            self.keys.columns.ensure_required_columns(
                &self.lines.path,
                self.keys.present,
                &found,
            )?;
        }
        Ok(row)
    }
}

fn parse(line: &str, keys: &mut SeenKeys) -> Option<Row> {
    let mut read = |line: &str| {
        let mut parser = serde_json::Deserializer::from_str(line);
        parser.deserialize_map(RowVisitor(keys)).ok().filter(|_| parser.end().is_ok())
    };
    if let Some(row) = read(line) {
        return Some(row);
    }
    serde_json::from_str::<IgnoredAny>(line).ok().filter(|_| line.trim_start().starts_with('{'))?;
    // The line is valid JSON that Rust cannot hold as it is. Code must not be altered, so a row whose
    // code is affected is given empty, and is counted as a drop.
    let is_code_whole = |row: &Row| !row.code.as_ref().is_some_and(|it| it.contains('\u{fffd}'));
    Some(read(&without_lone_surrogates(line)).filter(is_code_whole).unwrap_or_default())
}

/// The keys seen so far in the file. As a serde visitor, it reads one key and returns how well that
/// key matches each field.
struct SeenKeys {
    columns: Columns,
    /// Caches [`Columns::ranks`] for each key.
    ranks: BTreeMap<String, PerField<Option<Rank>>>,
    /// Whether any key so far has matched each field.
    present: PerField<bool>,
}

impl<'de> DeserializeSeed<'de> for &mut SeenKeys {
    type Value = PerField<Option<Rank>>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for &mut SeenKeys {
    type Value = PerField<Option<Rank>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        if let Some(ranks) = self.ranks.get(key) {
            return Ok(*ranks);
        }
        let ranks = self.columns.ranks(key);
        for (present, rank) in self.present.iter_mut().zip(ranks) {
            *present |= rank.is_some();
        }
        // Bound the cache, because a file could have new keys in every row.
        if self.ranks.len() < 256 && key.len() < 256 {
            self.ranks.insert(key.to_owned(), ranks);
        }
        Ok(ranks)
    }
}

/// Reads one JSON object into a row. Each field takes the value of the key that matches it best.
struct RowVisitor<'a>(&'a mut SeenKeys);

impl<'de> Visitor<'de> for RowVisitor<'_> {
    type Value = Row;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Row, A::Error> {
        let mut cells = PerField::<Option<String>>::default();
        let mut best = PerField::<Option<Rank>>::default();
        while let Some(ranks) = object.next_key_seed(&mut *self.0)? {
            let improves = |field: usize| {
                ranks[field].is_some_and(|rank| best[field].is_none_or(|best| rank < best))
            };
            let fills: PerField<bool> = std::array::from_fn(improves);
            if !fills.contains(&true) {
                object.next_value::<IgnoredAny>()?;
                continue;
            }
            let value: Value = object.next_value()?;
            for field in (0..fills.len()).filter(|field| fills[*field]) {
                best[field] = ranks[field];
                cells[field] = match &value {
                    Value::Text(text) => Some(text.clone()),
                    Value::Number(number) if field >= TEXT_FIELDS => Some(number.clone()),
                    _ => None,
                };
            }
        }
        Ok(Row::from_cells(cells))
    }
}
