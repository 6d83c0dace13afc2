//! Reads a JSON value in no more memory than its text takes. A tree of values could take 30 times that.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

pub(crate) enum Value {
    Text(String),
    Number(String),
    /// The strings in a list or an object, at any depth, each ending with a line break.
    Lines(String),
    Other,
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(format!("{number:?}")))
    }

    fn visit_bool<E>(self, _: bool) -> Result<Value, E> {
        Ok(Value::Other)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Other)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut lines = String::new();
        while let Some(element) = list.next_element::<Value>()? {
            element.add_to(&mut lines);
        }
        Ok(Value::Lines(lines))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        let mut lines = String::new();
        while let Some((IgnoredAny, value)) = object.next_entry::<_, Value>()? {
            value.add_to(&mut lines);
        }
        Ok(Value::Lines(lines))
    }
}

impl Value {
    fn add_to(self, lines: &mut String) {
        match self {
            Self::Text(text) => lines.extend([&text, "\n"]),
            Self::Lines(more) => lines.push_str(&more),
            Self::Number(_) | Self::Other => {}
        }
    }
}

/// Puts U+FFFD for each escape that is half of a surrogate pair. Python writes those for the bytes of
/// a file name that are not UTF-8, and a Rust string cannot hold them.
pub(crate) fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (Cow::Borrowed(json), 0);
    while let Some(found) = json.as_bytes().iter().skip(at).position(|&byte| byte == b'\\') {
        at += found;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    mended
}
