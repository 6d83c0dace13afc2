//! One line of JSON Lines: an `id` with its `prediction`, or a sample of lm-evaluation-harness.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::table::COLUMNS_REMEDY;
use super::{Prediction, Text};

const ONE_A_LINE: &str =
    "write one whole JSON object on each line, or name the file .csv or .parquet if it is that";

/// What is wrong with a line, and what to do about it.
type Fault = (String, &'static str);

#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "even_null")]
    prediction: Option<&'a RawValue>,
    /// The row that the harness made its prompt from.
    #[serde(borrow)]
    doc: Option<&'a RawValue>,
    /// What the model wrote, before the task's filters.
    #[serde(borrow)]
    resps: Option<&'a RawValue>,
    #[serde(borrow)]
    filtered_resps: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct Doc<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow)]
    slot: Option<Cow<'a, str>>,
}

fn even_null<'de, D: Deserializer<'de>>(parser: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(parser).map(Some)
}

/// Gives nothing for a blank line.
pub(super) fn parse(line: &[u8], number: u64) -> Result<Option<Prediction<'_>>, Fault> {
    let line = str::from_utf8(line)
        .map_err(|_| ("the text is not valid UTF-8".to_owned(), "save the file as UTF-8"))?;
    // Files joined with `cat` have a BOM at the start of each part.
    let line = line.trim_start_matches('\u{feff}').trim();
    match line.as_bytes().first() {
        None => return Ok(None),
        Some(b'{') => {}
        Some(b'[') => {
            let remedy = "write one object on each line, as `jq -c '.[]'` does";
            return Err(("it is a JSON array, not JSON Lines".to_owned(), remedy));
        }
        Some(_) => return Err(("the line is not a JSON object".to_owned(), ONE_A_LINE)),
    }
    let prediction = prediction(line, number).or_else(|_| {
        let line = with_nulls(line);
        let Prediction { id, text, slot, .. } = prediction(&line, number)?;
        Ok(Prediction { number, id: id.into_owned().into(), text: text.into_owned(), slot })
    });
    prediction.map(Some)
}

fn prediction(line: &str, number: u64) -> Result<Prediction<'_>, Fault> {
    let object: Object<'_> = serde_json::from_str(line).map_err(|error| match error.is_eof() {
        true => ("the line is cut short".to_owned(), ONE_A_LINE),
        false => {
            (format!("invalid JSON ({})", error.to_string().replace("line 1 ", "")), ONE_A_LINE)
        }
    })?;
    let (id, value, slot) = match object.resps.or(object.filtered_resps) {
        Some(responses) if object.prediction.is_none() => {
            let doc = object.doc.and_then(|doc| serde_json::from_str(doc.get()).ok());
            let Doc { id, slot } = doc.unwrap_or_default();
            let remedy = "run the tasks in an export's lm_eval folder";
            let id = id.ok_or_else(|| ("the sample's `doc` has no `id`".to_owned(), remedy))?;
            (Some(id), first(responses).and_then(first), slot.and_then(|slot| slot.parse().ok()))
        }
        _ => (object.id, object.prediction, None),
    };
    let id = match text(id, "id")? {
        Text::Plain(id) => id,
        Text::Escaped(id) => unescaped(id).into(),
    };
    Ok(Prediction { number, id, text: text(value, "prediction")?, slot })
}

/// The first item of a list, or the value itself if it is no list.
fn first(value: &RawValue) -> Option<&RawValue> {
    match value.get().starts_with('[') {
        true => serde_json::from_str::<Vec<&RawValue>>(value.get()).ok()?.first().copied(),
        false => Some(value),
    }
}

/// A string, a number as it is written, or nothing for a null.
fn text<'a>(value: Option<&'a RawValue>, key: &str) -> Result<Text<'a>, Fault> {
    let value = value.ok_or_else(|| (format!("the line has no `{key}`"), COLUMNS_REMEDY))?.get();
    Ok(Text::Plain(Cow::Borrowed(match value.as_bytes() {
        b"null" => "",
        [b'-' | b'0'..=b'9', ..] => value,
        [b'"', inside @ ..] if inside.contains(&b'\\') => return Ok(Text::Escaped(value)),
        [b'"', ..] => &value[1..value.len() - 1],
        _ => return Err((format!("`{key}` is not a string"), COLUMNS_REMEDY)),
    })))
}

/// The value of a JSON string that has been checked already.
pub(super) fn unescaped(string: &str) -> String {
    serde_json::Deserializer::from_str(string).deserialize_bytes(LossyText).unwrap_or_default()
}

/// Reads a string as bytes, because a model that was cut off may leave half of a surrogate pair.
struct LossyText;

impl Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(str::from_utf8(bytes)
            .map_or_else(|_| String::from_utf8_lossy(bytes).into(), str::to_owned))
    }
}

/// The line with `null` for each `NaN` and `Infinity`, which Python writes although JSON lacks them.
fn with_nulls(line: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let pieces = line.split_inclusive(move |character: char| {
        let is_quote = character == '"' && !is_escaped;
        is_escaped = in_string && character == '\\' && !is_escaped;
        in_string ^= is_quote;
        is_quote
    });
    let mended = pieces.enumerate().map(|(index, piece)| match index % 2 {
        0 => ["NaN", "-Infinity", "Infinity"]
            .iter()
            .fold(piece.to_owned(), |piece, word| piece.replace(word, "null")),
        _ => piece.to_owned(),
    });
    mended.collect()
}
