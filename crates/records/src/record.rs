//! A row of a table with any columns.

use std::borrow::Cow;

use crate::{Position, json};

/// One row, whose text is borrowed from its [`Block`](crate::Block).
#[derive(Clone, Debug)]
pub struct Record<'a> {
    /// Where it is in its file.
    pub position: Position,
    /// The name of each column with its cell, in the table's order.
    pub cells: Vec<(Cow<'a, str>, Cell<'a>)>,
}

/// One value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell<'a> {
    /// A null, or a value of a kind that has no text.
    Null,
    /// True or false.
    Flag(bool),
    /// A number, as it is written.
    Number(Cow<'a, str>),
    /// A text. Every cell of CSV is one.
    Text(&'a str),
    /// A JSON string with its quotes and escapes. It is decoded only when it is needed.
    Escaped(&'a str),
    /// A JSON list or object.
    Json(&'a str),
    /// A Parquet list.
    List(Vec<Cell<'a>>),
    /// A Parquet struct, with the name of each field.
    Struct(Vec<(&'a str, Cell<'a>)>),
}

impl<'a> Record<'a> {
    /// The cell of a column. A name that is spelt exactly so beats one that is only [the same](is_same_name).
    pub fn get(&self, name: &str) -> Option<&Cell<'a>> {
        let exact = self.cells.iter().find(|cell| cell.0 == name);
        exact
            .or_else(|| self.cells.iter().find(|cell| is_same_name(&cell.0, name)))
            .map(|cell| &cell.1)
    }

    /// The [text](Cell::text) in a column.
    pub fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        self.get(name)?.text()
    }
}

impl<'a> Cell<'a> {
    /// Its text or number. That of a list or an object has a line for each string at any depth.
    pub fn text(&self) -> Option<Cow<'a, str>> {
        let line = |cell: &Self| Some(cell.text()?.into_owned() + "\n");
        Some(match self {
            Self::Null | Self::Flag(_) => return None,
            Self::Number(number) => number.clone(),
            Self::Text(text) => Cow::Borrowed(*text),
            Self::Escaped(string) => json::unescaped(string).into(),
            Self::Json(value) => json::lines(value).into(),
            Self::List(items) => items.iter().filter_map(line).collect(),
            Self::Struct(fields) => fields.iter().filter_map(|field| line(&field.1)).collect(),
        })
    }

    /// Its text or, if it is a chat's list of messages, the `content` of the last one.
    pub fn content(&self) -> Option<Cow<'a, str>> {
        match self.items() {
            Some(messages) => messages.last()?.field("content")?.text(),
            None => self.text(),
        }
    }

    /// Whether it is a list or an object.
    pub fn is_nested(&self) -> bool {
        matches!(self, Self::Json(_) | Self::List(_) | Self::Struct(_))
    }

    /// Whether its text has lost half of a surrogate pair.
    pub fn is_lossy(&self) -> bool {
        matches!(self, Self::Escaped(it) if it.contains("\\u") && serde_json::from_str::<String>(it).is_err())
    }

    /// The items of a list.
    pub fn items(&self) -> Option<Vec<Self>> {
        match self {
            Self::Json(list) => Some(json::items(list).ok()?.into_iter().map(json::cell).collect()),
            Self::List(items) => Some(items.clone()),
            _ => None,
        }
    }

    /// A value of an object.
    pub fn field(&self, name: &str) -> Option<Self> {
        match self {
            Self::Json(object) => {
                json::cells(object).ok()?.into_iter().find(|it| it.0 == name).map(|it| it.1)
            }
            Self::Struct(fields) => fields.iter().find(|it| it.0 == name).map(|it| it.1.clone()),
            _ => None,
        }
    }
}

/// Whether two names differ only in case, surrounding spaces, and the choice of `_`, `-` or a space.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let plain = |c: char| if c.is_whitespace() || c == '-' { '_' } else { c };
    let [a, b] = [a, b].map(|name| name.trim().chars().map(plain));
    a.flat_map(char::to_lowercase).eq(b.flat_map(char::to_lowercase))
}
