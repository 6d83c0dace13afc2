//! A row of a table with any columns.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use crate::columns::normalize_name;
use crate::json_value::Value;

/// The cells of one row that hold text or a number. A list or an object is one cell, with a line for each string.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// Its line in a text file, or its number from 1 in Parquet or a JSON array.
    pub position: u64,
    /// The name of each column with its cell, in the table's order.
    pub cells: Vec<(String, String)>,
}

impl Record {
    /// The cell of a column. Case, and the choice of `_`, `-` or a space, do not matter in its name.
    pub fn get(&self, column: &str) -> Option<&str> {
        let column = normalize_name(column);
        self.cells.iter().find(|cell| normalize_name(&cell.0) == column).map(|cell| &*cell.1)
    }
}

/// A JSON object as a record, with the records in its list `items`, where search tools put their results.
#[derive(Default)]
pub(crate) struct JsonRecord {
    pub record: Record,
    pub items: Option<Vec<Record>>,
}

/// Reads an object, or a list of objects as if they were an object's `items`. A string counts as an
/// object whose one key is empty.
pub(crate) struct RecordVisitor {
    pub reads_items: bool,
}

impl<'de> Deserialize<'de> for JsonRecord {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_any(RecordVisitor { reads_items: true })
    }
}

impl<'de> Visitor<'de> for RecordVisitor {
    type Value = JsonRecord;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<JsonRecord, E> {
        let record = Record { position: 1, cells: vec![(String::new(), text.to_owned())] };
        Ok(JsonRecord { record, items: None })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<JsonRecord, A::Error> {
        let mut items = Vec::new();
        while let Some(JsonRecord { record, .. }) = list.next_element()? {
            items.push(Record { position: items.len() as u64 + 1, ..record });
        }
        Ok(JsonRecord { items: Some(items), ..JsonRecord::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<JsonRecord, A::Error> {
        const MAX_CELLS: usize = 10_000;
        let mut found = JsonRecord::default();
        while let Some(key) = object.next_key::<String>()? {
            if self.reads_items && key == "items" {
                found.items = object.next_value::<JsonRecord>()?.items;
            } else if let Value::Text(cell) | Value::Number(cell) | Value::Lines(cell) =
                object.next_value()?
            {
                found.record.cells.push((key, cell));
            }
            if found.record.cells.len() > MAX_CELLS {
                return Err(serde::de::Error::custom("the object has over 10,000 keys"));
            }
        }
        Ok(found)
    }
}
