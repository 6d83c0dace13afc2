//! One column: its declared type, and how its values come out of rows.

use std::sync::Arc;

use arrow_array::builder::{BinaryViewBuilder, Float16Builder, ListBuilder, StringBuilder};
use arrow_array::{ArrayRef, BooleanArray, Int32Array, StringArray};
use arrow_buffer::Buffer;
use arrow_schema::{ArrowError, DataType, Field};
use bytes::Bytes;
use half::f16;

use crate::{Prefix, SharedText};

/// A column's name, and a function that gets its value from a row.
pub enum Column<R> {
    Text(&'static str, fn(&R) -> &str),
    NullableText(&'static str, fn(&R) -> Option<&str>),
    /// A short text that the row holds in another form.
    Formatted(&'static str, fn(&R) -> Option<String>),
    Integer(&'static str, fn(&R) -> i32),
    NullableInteger(&'static str, fn(&R) -> Option<i32>),
    NullableBoolean(&'static str, fn(&R) -> Option<bool>),
    /// Text too large to copy. The second function moves it out of the row.
    LargeText(&'static str, fn(&R) -> &str, fn(&mut R) -> Prefix),
    Embedding(&'static str, fn(&R) -> Option<&[f16]>),
    TextList(&'static str, fn(&R) -> &[Arc<str>]),
}

impl<R> Column<R> {
    /// The field that readers see.
    pub(super) fn declared(&self) -> Field {
        match *self {
            Self::Text(name, _) => Field::new(name, DataType::Utf8, false),
            Self::NullableText(name, _) | Self::Formatted(name, _) => {
                Field::new(name, DataType::Utf8, true)
            }
            Self::Integer(name, _) => Field::new(name, DataType::Int32, false),
            Self::NullableInteger(name, _) => Field::new(name, DataType::Int32, true),
            Self::NullableBoolean(name, _) => Field::new(name, DataType::Boolean, true),
            Self::LargeText(name, ..) => Field::new(name, DataType::LargeUtf8, false),
            Self::Embedding(name, _) => Field::new_list(name, element(DataType::Float16), true),
            Self::TextList(name, _) => Field::new_list(name, element(DataType::Utf8), false),
        }
    }

    /// The field of the array that [`Self::array`] makes. Large text is passed as binary, because
    /// Arrow checks that strings are UTF-8, which would scan the same file again for each prefix.
    pub(super) fn in_memory(&self) -> Field {
        match self {
            Self::LargeText(..) => self.declared().with_data_type(DataType::BinaryView),
            _ => self.declared(),
        }
    }

    /// The bytes that the value takes once it is read back.
    pub(super) fn size(&self, row: &R) -> usize {
        size_of::<i32>()
            + match self {
                Self::Text(_, get) | Self::LargeText(_, get, _) => get(row).len(),
                Self::NullableText(_, get) => get(row).map_or(0, str::len),
                Self::Integer(..)
                | Self::NullableInteger(..)
                | Self::NullableBoolean(..)
                | Self::Formatted(..) => 0,
                Self::Embedding(_, get) => get(row).map_or(0, size_of_val),
                Self::TextList(_, get) => get(row).iter().map(|text| text.len()).sum(),
            }
    }

    pub(super) fn array(&self, rows: &mut [R]) -> Result<ArrayRef, ArrowError> {
        Ok(match self {
            Self::Text(_, get) => Arc::new(StringArray::from_iter_values(rows.iter().map(get))),
            Self::NullableText(_, get) => Arc::new(StringArray::from_iter(rows.iter().map(get))),
            Self::Formatted(_, get) => Arc::new(StringArray::from_iter(rows.iter().map(get))),
            Self::Integer(_, get) => Arc::new(Int32Array::from_iter_values(rows.iter().map(get))),
            Self::NullableInteger(_, get) => Arc::new(Int32Array::from_iter(rows.iter().map(get))),
            Self::NullableBoolean(_, get) => {
                Arc::new(BooleanArray::from_iter(rows.iter().map(get)))
            }
            Self::LargeText(_, _, take) => views(rows.iter_mut().map(take))?,
            Self::Embedding(_, get) => {
                let mut lists =
                    ListBuilder::new(Float16Builder::new()).with_field(element(DataType::Float16));
                for vector in rows.iter().map(get) {
                    lists.values().append_slice(vector.unwrap_or_default());
                    lists.append(vector.is_some());
                }
                Arc::new(lists.finish())
            }
            Self::TextList(_, get) => {
                let mut lists =
                    ListBuilder::new(StringBuilder::new()).with_field(element(DataType::Utf8));
                rows.iter().for_each(|row| lists.append_value(get(row).iter().map(Some)));
                Arc::new(lists.finish())
            }
        })
    }
}

fn element(data_type: DataType) -> Field {
    Field::new("element", data_type, true)
}

/// Makes an array that points into the shared texts instead of copying them.
fn views(prefixes: impl Iterator<Item = Prefix>) -> Result<ArrayRef, ArrowError> {
    let mut views = BinaryViewBuilder::new();
    let (mut text, mut block) = (SharedText::default(), 0);
    for prefix in prefixes {
        if !text.is_same(&prefix.text) {
            text = prefix.text.clone();
            // Arrow stores the length of a view in 32 bits.
            let viewable_len = text.len().min(i32::MAX as usize);
            block = views
                .append_block(Buffer::from(Bytes::from_owner(text.clone()).slice(..viewable_len)));
        }
        views.try_append_view(block, 0, prefix.len() as u32)?;
    }
    Ok(Arc::new(views.finish()))
}
