//! Reads JSON one level at a time, so that values that nobody asks for are never built.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::Cell;

const MAX_KEYS: usize = 10_000;

type Cells<'a> = Vec<(Cow<'a, str>, Cell<'a>)>;

/// The keys and values of an object.
pub(crate) fn cells(object: &str) -> serde_json::Result<Cells<'_>> {
    let mut parser = serde_json::Deserializer::from_str(object);
    let cells = parser.deserialize_map(Object)?;
    parser.end().map(|()| cells)
}

/// The text of each item of a list.
pub(crate) fn items(list: &str) -> serde_json::Result<Vec<&str>> {
    Ok(serde_json::from_str::<Vec<&RawValue>>(list)?.into_iter().map(RawValue::get).collect())
}

/// Takes the text of a valid value.
pub(crate) fn cell(value: &str) -> Cell<'_> {
    match value.as_bytes() {
        [b'"', inside @ ..] if memchr::memchr(b'\\', inside).is_some() => Cell::Escaped(value),
        [b'"', ..] => Cell::Text(&value[1..value.len() - 1]),
        [b'[' | b'{', ..] => Cell::Json(value),
        [b'-' | b'0'..=b'9', ..] => Cell::Number(value.into()),
        b"true" | b"false" => Cell::Flag(value == "true"),
        _ => Cell::Null,
    }
}

struct Object;

impl<'de> Visitor<'de> for Object {
    type Value = Cells<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Cells<'de>, A::Error> {
        #[derive(Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        let mut cells = Vec::new();
        while let Some((Key(key), value)) = object.next_entry::<_, &RawValue>()? {
            if cells.len() == MAX_KEYS {
                return Err(de::Error::custom("the object has over 10,000 keys"));
            }
            cells.push((key, cell(value.get())));
        }
        Ok(cells)
    }
}

/// The value of a valid string. Python writes half of a surrogate pair for a byte that is not UTF-8,
/// and so does a model that was cut off. Only serde_json's reader of bytes takes those.
pub(crate) fn unescaped(string: &str) -> String {
    serde_json::Deserializer::from_str(string).deserialize_bytes(Lossy).unwrap_or_default()
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        // A surrogate makes three invalid bytes, of which 0xED is the first.
        let mark = |invalid: &[u8]| if invalid == [0xED] { "\u{fffd}" } else { "" };
        let mend =
            |_| bytes.utf8_chunks().flat_map(|it| [it.valid(), mark(it.invalid())]).collect();
        Ok(str::from_utf8(bytes).map_or_else(mend, str::to_owned))
    }
}

/// The strings of a valid value that are not keys, each ending with a line break.
pub(crate) fn lines(value: &str) -> String {
    let values =
        strings(value.as_bytes()).filter(|it| !value[it.end..].trim_start().starts_with(':'));
    values.map(|range| unescaped(&value[range]) + "\n").collect()
}

/// Overwrites each `NaN` and `Infinity` with an empty string. Python writes them, but JSON lacks them.
pub(crate) fn blank_non_numbers(line: &mut [u8]) {
    for word in ["NaN", "-Infinity", "Infinity"] {
        let mut strings = strings(line).peekable();
        let found = memchr::memmem::find_iter(line, word).filter(move |&at| {
            while strings.next_if(|string| string.end <= at).is_some() {}
            strings.peek().is_none_or(|string| at < string.start)
        });
        for at in Vec::from_iter(found) {
            line[at..at + word.len()].fill(b' ');
            line[at..at + 2].fill(b'"');
        }
    }
}

/// Where the strings are, with their quotes.
fn strings(json: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + memchr::memchr(b'"', json.get(at..)?)?;
        at = start + 1;
        loop {
            at += memchr::memchr2(b'"', b'\\', json.get(at..)?)? + 1;
            if json[at - 1] == b'"' {
                return Some(start..at);
            }
            at += 1;
        }
    })
}
