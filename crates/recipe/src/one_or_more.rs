//! Reads a key that holds a list, or one string that stands for a list of one.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Reads into a `Vec`, or into an `Option` of one. An untagged enum would be shorter, but it would
/// lose the message and the line of a bad element.
pub(crate) fn one_or_more<'de, D, T, List>(deserializer: D) -> Result<List, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
    List: From<Vec<T>>,
{
    deserializer.deserialize_any(Elements(PhantomData)).map(List::from)
}

struct Elements<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Elements<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        Ok(vec![T::deserialize(StrDeserializer::new(text))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(elements))
    }
}
