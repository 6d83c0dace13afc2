//! A row of a batch as a record, whatever its columns hold.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, downcast_integer_array};
use arrow_schema::DataType;

use super::Batch;
use crate::{Cell, Position, Record};

impl Batch {
    pub(crate) fn record(&self, at: usize) -> Record<'_> {
        let columns = self.arrow.schema_ref().fields().iter().zip(self.arrow.columns());
        let cells =
            columns.map(|(field, column)| (field.name().into(), cell(column, at))).collect();
        Record { position: Position::Row(self.first_row + at as u64 + 1), cells }
    }
}

fn cell(column: &dyn Array, row: usize) -> Cell<'_> {
    if column.is_null(row) {
        return Cell::Null;
    }
    let number = |number: &dyn ToString| Cell::Number(number.to_string().into());
    downcast_integer_array! {
            column => number(&column.value(row)),
            DataType::Utf8View => Cell::Text(column.as_string_view().value(row)),
            DataType::BinaryView => str::from_utf8(column.as_binary_view().value(row)).map_or(Cell::Null, Cell::Text),
            DataType::Boolean => Cell::Flag(column.as_boolean().value(row)),
            DataType::Float32 => number(&column.as_primitive::<Float32Type>().value(row)),
            DataType::Float64 => number(&column.as_primitive::<Float64Type>().value(row)),
            DataType::Struct(fields) => {
    let cells = fields.iter().zip(column.as_struct().columns());
    Cell::Struct(cells.map(|(field, values)| (field.name().as_str(), cell(values, row))).collect())
    }
    _ => items(column, row).map_or(Cell::Null, |(values, own)| Cell::List(own.map(|at| cell(values, at)).collect())),
        }
}

/// The items in a row of a column of lists.
pub(super) fn list(column: &dyn Array, row: usize) -> Option<ArrayRef> {
    items(column, row).map(|(values, own)| values.slice(own.start, own.len()))
}

/// The items of all the lists in a column, and which of them are those of one row.
fn items(column: &dyn Array, row: usize) -> Option<(&ArrayRef, Range<usize>)> {
    let Some(lists) = column.as_list_opt::<i32>() else {
        let lists = column.as_fixed_size_list_opt()?;
        let length = lists.value_length() as usize;
        return Some((lists.values(), row * length..(row + 1) * length));
    };
    let offsets = lists.value_offsets();
    Some((lists.values(), offsets[row] as usize..offsets[row + 1] as usize))
}
