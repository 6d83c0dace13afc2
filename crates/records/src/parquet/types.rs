//! Arrow types: how they are read, and what users call them.

use arrow_schema::{DataType, Field};

/// Text is read as views, which point into pages and dictionaries instead of copying them.
pub(super) fn retyped(field: &Field) -> Field {
    field.clone().with_data_type(in_memory(field.data_type()))
}

fn in_memory(data_type: &DataType) -> DataType {
    match data_type {
        DataType::Utf8 | DataType::LargeUtf8 => DataType::Utf8View,
        DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
        DataType::List(item) | DataType::LargeList(item) => DataType::List(retyped(item).into()),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(|it| retyped(it)).collect()),
        DataType::Dictionary(_, values) => in_memory(values),
        _ => data_type.clone(),
    }
}

/// A type's name as pyarrow prints it, for the types that a dataset's columns can have.
pub(crate) fn type_name(data_type: &DataType) -> String {
    let item = |field: &Field| {
        let required = if field.is_nullable() { "" } else { " not null" };
        format!("{}: {}{required}", field.name(), type_name(field.data_type()))
    };
    match data_type {
        DataType::Utf8 => "string".to_owned(),
        DataType::LargeUtf8 => "large_string".to_owned(),
        DataType::Utf8View => "string_view".to_owned(),
        DataType::LargeBinary => "large_binary".to_owned(),
        DataType::BinaryView => "binary_view".to_owned(),
        DataType::Boolean => "bool".to_owned(),
        DataType::Float16 => "halffloat".to_owned(),
        DataType::Float32 => "float".to_owned(),
        DataType::Float64 => "double".to_owned(),
        DataType::List(field) => format!("list<{}>", item(field)),
        DataType::LargeList(field) => format!("large_list<{}>", item(field)),
        DataType::FixedSizeList(field, len) => format!("fixed_size_list<{}>[{len}]", item(field)),
        DataType::Dictionary(keys, values) => {
            let (keys, values) = (type_name(keys), type_name(values));
            format!("dictionary<values={values}, indices={keys}, ordered=0>")
        }
        other => other.to_string().to_lowercase(),
    }
}
