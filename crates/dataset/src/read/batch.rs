//! A few rows of a table, by column.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{
    Array, BooleanArray, ListArray, RecordBatch, StringViewArray, downcast_integer_array,
};
use arrow_schema::DataType;

/// Consecutive rows of a table.
///
/// A column is `None` when it was not asked for, is not in the table, or holds another kind of
/// value. A value is `None` when it is null or past the end.
#[derive(Debug)]
pub struct Batch(pub(crate) RecordBatch);

impl Batch {
    /// How many rows it has.
    pub fn len(&self) -> usize {
        self.0.num_rows()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A column of strings, however they are stored.
    pub fn text(&self, name: &str) -> Option<TextColumn<'_>> {
        let array = self.column(name, |data_type| *data_type == DataType::Utf8View)?;
        Some(TextColumn(array.as_string_view_opt()))
    }

    /// A column of integers of any width.
    pub fn integers(&self, name: &str) -> Option<IntegerColumn<'_>> {
        self.column(name, DataType::is_integer).map(IntegerColumn)
    }

    /// A column of booleans.
    pub fn booleans(&self, name: &str) -> Option<BooleanColumn<'_>> {
        let array = self.column(name, |data_type| *data_type == DataType::Boolean)?;
        Some(BooleanColumn(array.as_boolean_opt()))
    }

    /// A column of lists of floats of any width.
    pub fn float_lists(&self, name: &str) -> Option<FloatListColumn<'_>> {
        use DataType::{FixedSizeList, LargeList, List};
        let holds_floats = |data_type: &DataType| match data_type {
            List(item) | LargeList(item) | FixedSizeList(item, _) => item.data_type().is_floating(),
            _ => false,
        };
        self.column(name, holds_floats).map(FloatListColumn)
    }

    /// A column of lists of strings.
    pub fn text_lists(&self, name: &str) -> Option<TextListColumn<'_>> {
        let lists = self.0.column_by_name(name)?.as_list_opt()?;
        Some(TextListColumn { lists, texts: lists.values().as_string_view_opt()? })
    }

    /// A column of the null type is accepted as any kind, because pyarrow gives that type to a
    /// column that holds only nulls.
    fn column(&self, name: &str, fits: impl Fn(&DataType) -> bool) -> Option<&dyn Array> {
        let array = self.0.column_by_name(name)?;
        (fits(array.data_type()) || array.data_type().is_null()).then_some(&**array)
    }
}

fn has_value(array: &(impl Array + ?Sized), row: usize) -> bool {
    row < array.len() && array.is_valid(row)
}

/// The strings of one column of a [`Batch`].
#[derive(Clone, Copy, Debug)]
pub struct TextColumn<'a>(Option<&'a StringViewArray>);

impl<'a> TextColumn<'a> {
    /// The value in a row of the batch.
    pub fn get(&self, row: usize) -> Option<&'a str> {
        self.0.filter(|array| has_value(*array, row)).map(|array| array.value(row))
    }
}

/// The lists of strings of one column of a [`Batch`].
#[derive(Clone, Copy, Debug)]
pub struct TextListColumn<'a> {
    lists: &'a ListArray,
    texts: &'a StringViewArray,
}

impl<'a> TextListColumn<'a> {
    /// The list in a row of the batch. A null within it is an empty string.
    pub fn get(&self, row: usize) -> Option<Vec<&'a str>> {
        let offsets = has_value(self.lists, row).then(|| self.lists.value_offsets())?;
        let text = |at: i32| TextColumn(Some(self.texts)).get(at as usize).unwrap_or_default();
        Some((offsets[row]..offsets[row + 1]).map(text).collect())
    }
}

/// The booleans of one column of a [`Batch`].
#[derive(Clone, Copy, Debug)]
pub struct BooleanColumn<'a>(Option<&'a BooleanArray>);

impl BooleanColumn<'_> {
    /// The value in a row of the batch.
    pub fn get(&self, row: usize) -> Option<bool> {
        self.0.filter(|array| has_value(*array, row)).map(|array| array.value(row))
    }
}

/// The integers of one column of a [`Batch`].
#[derive(Clone, Copy, Debug)]
pub struct IntegerColumn<'a>(&'a dyn Array);

impl IntegerColumn<'_> {
    /// The value in a row of the batch, if it fits in an `i64`.
    pub fn get(&self, row: usize) -> Option<i64> {
        let array = has_value(self.0, row).then_some(self.0)?;
        downcast_integer_array!(
            array => i64::try_from(i128::from(array.value(row))).ok(),
            _ => None
        )
    }
}

/// The lists of floats of one column of a [`Batch`].
#[derive(Clone, Copy, Debug)]
pub struct FloatListColumn<'a>(&'a dyn Array);

impl FloatListColumn<'_> {
    /// The list in a row of the batch. A null within it is NaN.
    pub fn get(&self, row: usize) -> Option<Vec<f32>> {
        let array = has_value(self.0, row).then_some(self.0)?;
        let list = match array.data_type() {
            DataType::List(_) => array.as_list::<i32>().value(row),
            DataType::LargeList(_) => array.as_list::<i64>().value(row),
            _ => array.as_fixed_size_list_opt()?.value(row),
        };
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
