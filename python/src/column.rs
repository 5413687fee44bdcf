//! Any column of messages, as rows of bytes. The rows of an Arrow column are not copied.

use arrow_array::builder::{ArrayBuilder, LargeBinaryBuilder};
use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BinaryArray, BinaryViewArray, FixedSizeBinaryArray, LargeBinaryArray,
};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use decaesar::internal::List;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::message::Message;

/// The type of the values of a dictionary, or else `data_type` itself.
fn value_type(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, values) => values,
        other => other,
    }
}

fn is_binary(data_type: &DataType) -> bool {
    use DataType::{Binary, BinaryView, FixedSizeBinary, LargeBinary};
    matches!(value_type(data_type), Binary | LargeBinary | BinaryView | FixedSizeBinary(_))
}

pub fn is_supported(data_type: &DataType) -> bool {
    use DataType::{LargeUtf8, Null, Utf8, Utf8View};
    is_binary(data_type) || matches!(value_type(data_type), Utf8 | LargeUtf8 | Utf8View | Null)
}

/// The values of one array. Strings are read as bytes, so they need not be UTF-8.
enum Values {
    Small(BinaryArray),
    Large(LargeBinaryArray),
    View(BinaryViewArray),
    Fixed(FixedSizeBinaryArray),
    Null,
}

impl Values {
    fn of(array: &dyn Array) -> Self {
        match array.data_type() {
            DataType::Utf8 => Self::Small(array.as_string::<i32>().clone().into()),
            DataType::Binary => Self::Small(array.as_binary().clone()),
            DataType::LargeUtf8 => Self::Large(array.as_string::<i64>().clone().into()),
            DataType::LargeBinary => Self::Large(array.as_binary().clone()),
            DataType::Utf8View => Self::View(array.as_string_view().clone().to_binary_view()),
            DataType::BinaryView => Self::View(array.as_binary_view().clone()),
            DataType::FixedSizeBinary(_) => Self::Fixed(array.as_fixed_size_binary().clone()),
            _ => Self::Null,
        }
    }
}

/// One array of a column.
struct Chunk {
    /// The number of the array's first row in the column.
    first: usize,
    values: Values,
    /// For a dictionary: each row's place among the values.
    keys: Option<Vec<usize>>,
    nulls: Option<NullBuffer>,
}

pub struct Column {
    chunks: Vec<Chunk>,
    pub len: usize,
    pub is_binary: bool,
}

impl Column {
    pub fn from_arrow(data_type: &DataType, arrays: &[ArrayRef]) -> Self {
        let mut column = Self { chunks: Vec::new(), len: 0, is_binary: is_binary(data_type) };
        for array in arrays.iter().filter(|array| !array.is_empty()) {
            // A dictionary without values has only null rows, and its keys mean nothing.
            let dictionary =
                array.as_any_dictionary_opt().filter(|dictionary| !dictionary.values().is_empty());
            let values = Values::of(dictionary.map_or(array, |dictionary| dictionary.values()));
            let keys = dictionary.map(|dictionary| dictionary.normalized_keys());
            column.chunks.push(Chunk {
                first: column.len,
                values,
                keys,
                nulls: array.logical_nulls(),
            });
            column.len += array.len();
        }
        column
    }

    /// Copies a list of `str` or of `bytes`, with `None` for nulls.
    pub fn from_objects(messages: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut builder = LargeBinaryBuilder::new();
        let mut is_text = None;
        for item in messages.try_iter()? {
            let item = item?;
            if item.is_none() {
                builder.append_null();
                continue;
            }
            let message = Message::of(&item)?;
            if *is_text.get_or_insert(message.is_text) != message.is_text {
                return Err(PyTypeError::new_err(format!(
                    "message {} mixes str with bytes",
                    builder.len()
                )));
            }
            builder.append_value(message.bytes);
        }
        let data_type = if is_text == Some(false) { DataType::Binary } else { DataType::Utf8 };
        Ok(Self::from_arrow(&data_type, &[ArrayBuilder::finish(&mut builder)]))
    }

    pub fn has_nulls(&self) -> bool {
        self.chunks
            .iter()
            .any(|chunk| chunk.nulls.as_ref().is_some_and(|nulls| nulls.null_count() > 0))
    }

    /// Row `row`, unless it is null.
    #[inline]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        let chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk.first <= row) - 1];
        let row = row - chunk.first;
        if chunk.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) {
            return None;
        }
        let place = chunk.keys.as_ref().map_or(row, |keys| keys[row]);
        match &chunk.values {
            Values::Small(values) => Some(values.value(place)),
            Values::Large(values) => Some(values.value(place)),
            Values::View(values) => Some(values.value(place)),
            Values::Fixed(values) => Some(values.value(place)),
            Values::Null => None,
        }
    }
}

/// A column of messages, and perhaps one of their senders, as a source for the pipeline. A null is an
/// empty message, or no sender.
pub struct Messages {
    pub texts: Column,
    pub senders: Option<Column>,
}

impl List for Messages {
    fn count(&self) -> usize {
        self.texts.len
    }

    fn message(&self, row: usize) -> &[u8] {
        self.texts.get(row).unwrap_or_default()
    }

    fn sender(&self, row: usize) -> Option<&[u8]> {
        self.senders.as_ref().map(|senders| senders.get(row).unwrap_or_default())
    }
}
