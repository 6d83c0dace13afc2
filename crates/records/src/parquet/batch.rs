//! A few rows of a table, by column.

use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, RecordBatch, downcast_integer_array};
use arrow_schema::DataType;

use crate::{Error, Result};

/// Consecutive rows of a table.
#[derive(Debug)]
pub struct Batch {
    /// Its values.
    pub arrow: RecordBatch,
    /// The number of its first row in the table, from 0.
    pub first_row: u64,
    pub(super) path: Arc<Path>,
}

impl Batch {
    /// How many rows it has.
    pub fn len(&self) -> usize {
        self.arrow.num_rows()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A column. It is absent if it was not asked for, is not in the table, or holds another kind of value.
    pub fn column<'a, T: Value<'a>>(&'a self, name: &'a str) -> Column<'a, T> {
        // pyarrow gives the null type to a column that holds only nulls.
        let fits = |array: &&ArrayRef| T::fits(array.data_type()) || array.data_type().is_null();
        let array = self.arrow.column_by_name(name).filter(fits).map(|array| &**array);
        Column { batch: self, name, array, kind: PhantomData }
    }

    /// Several columns of one kind.
    pub fn columns<'a, T: Value<'a>, const N: usize>(
        &'a self,
        names: [&'a str; N],
    ) -> [Column<'a, T>; N] {
        names.map(|name| self.column(name))
    }

    /// A column of strings, unless it is absent.
    pub fn text<'a>(&'a self, name: &'a str) -> Option<Column<'a, &'a str>> {
        Some(self.column(name)).filter(Column::is_present)
    }

    /// An error about what the row at position `at` holds.
    pub fn invalid(&self, at: usize, cause: impl std::fmt::Display) -> Error {
        Error::Value {
            path: self.path.to_path_buf(),
            cause: format!("{cause} in row {}", self.first_row + at as u64 + 1),
        }
    }

    /// The size of the rows in bytes, counted as if no two strings shared memory.
    pub fn expanded_size(&self) -> usize {
        let of_column =
            |column: &ArrayRef| match (column.as_string_view_opt(), column.as_binary_view_opt()) {
                (Some(views), _) => {
                    views.lengths().map(|len| len as usize + size_of::<i32>()).sum()
                }
                (_, Some(views)) => {
                    views.lengths().map(|len| len as usize + size_of::<i32>()).sum()
                }
                _ => column.to_data().get_slice_memory_size().unwrap_or(0),
            };
        self.arrow.columns().iter().map(of_column).sum()
    }
}

/// One column of a [`Batch`], which the table may lack.
#[derive(Clone, Debug)]
pub struct Column<'a, T> {
    batch: &'a Batch,
    name: &'a str,
    array: Option<&'a dyn Array>,
    kind: PhantomData<T>,
}

impl<'a, T: Value<'a>> Column<'a, T> {
    /// Whether the batch has it.
    pub fn is_present(&self) -> bool {
        self.array.is_some()
    }

    /// The value in a row of the batch, unless it is null or absent.
    pub fn get(&self, at: usize) -> Option<T> {
        T::at(self.array.filter(|array| at < array.len() && array.is_valid(at))?, at)
    }

    /// A value that must be there.
    pub fn required(&self, at: usize) -> Result<T> {
        self.get(at).ok_or_else(|| self.missing(at))
    }

    /// A value that must be there if the column is.
    pub fn if_present(&self, at: usize) -> Result<Option<T>> {
        self.array.map(|_| self.required(at)).transpose()
    }

    #[cold]
    fn missing(&self, at: usize) -> Error {
        match self.array {
            Some(_) => self.batch.invalid(at, format_args!("{} is null", self.name)),
            None => Error::Value {
                path: self.batch.path.to_path_buf(),
                cause: format!("there is no {} column {}", T::KIND, self.name),
            },
        }
    }
}

/// A kind of value that a [`Column`] can give, whatever width or encoding stores it.
pub trait Value<'a>: Sized {
    /// What messages call it.
    const KIND: &'static str;
    /// Whether a column of this type holds such values.
    fn fits(data_type: &DataType) -> bool;
    /// The value in a row that is not null.
    fn at(array: &'a dyn Array, row: usize) -> Option<Self>;
}

impl<'a> Value<'a> for &'a str {
    const KIND: &'static str = "text";

    fn fits(data_type: &DataType) -> bool {
        *data_type == DataType::Utf8View
    }

    fn at(array: &'a dyn Array, row: usize) -> Option<Self> {
        Some(array.as_string_view_opt()?.value(row))
    }
}

impl Value<'_> for i64 {
    const KIND: &'static str = "integer";

    fn fits(data_type: &DataType) -> bool {
        data_type.is_integer()
    }

    fn at(array: &dyn Array, row: usize) -> Option<Self> {
        downcast_integer_array!(array => i128::from(array.value(row)).try_into().ok(), _ => None)
    }
}

impl Value<'_> for bool {
    const KIND: &'static str = "boolean";

    fn fits(data_type: &DataType) -> bool {
        *data_type == DataType::Boolean
    }

    fn at(array: &dyn Array, row: usize) -> Option<Self> {
        Some(array.as_boolean_opt()?.value(row))
    }
}

/// A null within the list is an empty string.
impl<'a> Value<'a> for Vec<&'a str> {
    const KIND: &'static str = "list";

    fn fits(data_type: &DataType) -> bool {
        matches!(data_type, DataType::List(item) if *item.data_type() == DataType::Utf8View)
    }

    fn at(array: &'a dyn Array, row: usize) -> Option<Self> {
        let lists = array.as_list_opt::<i32>()?;
        let (offsets, texts) = (lists.value_offsets(), lists.values().as_string_view_opt()?);
        let text = |at: usize| if texts.is_valid(at) { texts.value(at) } else { "" };
        Some((offsets[row] as usize..offsets[row + 1] as usize).map(text).collect())
    }
}

/// A null within the list is NaN.
impl Value<'_> for Vec<f32> {
    const KIND: &'static str = "vector";

    fn fits(data_type: &DataType) -> bool {
        matches!(data_type, DataType::List(item) | DataType::FixedSizeList(item, _) if item.data_type().is_floating())
    }

    fn at(array: &dyn Array, row: usize) -> Option<Self> {
        let list = super::cells::list(array, row)?;
        Some(match list.data_type() {
            DataType::Float16 => floats(list.as_primitive::<Float16Type>(), f32::from),
            DataType::Float32 => floats(list.as_primitive::<Float32Type>(), |value| value),
            _ => floats(list.as_primitive_opt::<Float64Type>()?, |value| value as f32),
        })
    }
}

fn floats<T>(values: impl IntoIterator<Item = Option<T>>, convert: impl Fn(T) -> f32) -> Vec<f32> {
    values.into_iter().map(|value| value.map_or(f32::NAN, &convert)).collect()
}
