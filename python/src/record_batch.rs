//! The results for some rows of a column, as one Arrow record batch.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int32Array, Int64Array, LargeBinaryArray,
    LargeStringArray, ListArray, RecordBatch, StringArray, StructArray,
};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Fields, Schema};
use decaesar::Span;
use decaesar::internal::Rows;

use crate::spans::with_python_offsets;

/// Which columns a table has, beside `text`, `shift`, `confidence` and `lang`.
#[derive(Clone, Copy)]
pub struct Columns {
    /// Whether `text` is binary, and not a string.
    pub is_binary: bool,
    pub has_spans: bool,
    /// Whether rows and spans have `cipher`, `key` and `layers`.
    pub has_ciphers: bool,
    pub has_decoded: bool,
}

fn field(name: &str, data_type: DataType) -> Field {
    Field::new(name, data_type, true)
}

fn list_item(data_type: DataType) -> FieldRef {
    Arc::new(Field::new_list_field(data_type, true))
}

/// Builds the columns `cipher`, `key` and `layers`.
#[derive(Default)]
struct CipherColumns {
    ciphers: StringBuilder,
    keys: StringBuilder,
    layers: ListBuilder<StringBuilder>,
}

impl CipherColumns {
    fn fields() -> [Field; 3] {
        [
            field("cipher", DataType::Utf8),
            field("key", DataType::Utf8),
            field("layers", DataType::List(list_item(DataType::Utf8))),
        ]
    }

    fn append<'a>(&mut self, cipher: &str, key: &str, layers: impl Iterator<Item = &'a str>) {
        self.ciphers.append_value(cipher);
        self.keys.append_value(key);
        self.layers.append_value(layers.map(Some));
    }

    fn append_null(&mut self) {
        self.ciphers.append_null();
        self.keys.append_null();
        self.layers.append_null();
    }

    fn finish(mut self) -> [ArrayRef; 3] {
        [
            Arc::new(self.ciphers.finish()),
            Arc::new(self.keys.finish()),
            Arc::new(self.layers.finish()),
        ]
    }
}

impl Columns {
    fn span_fields(self) -> Fields {
        let mut fields = vec![
            field("start", DataType::Int64),
            field("end", DataType::Int64),
            field("shift", DataType::Int32),
            field("confidence", DataType::Float64),
        ];
        if self.has_ciphers {
            fields.extend(CipherColumns::fields());
        }
        fields.into()
    }

    pub fn schema(self) -> Schema {
        let text = if self.is_binary { DataType::LargeBinary } else { DataType::LargeUtf8 };
        let mut fields = vec![
            field("text", text),
            field("shift", DataType::Int32),
            field("confidence", DataType::Float64),
            field("lang", DataType::Utf8),
        ];
        if self.has_spans {
            let span = DataType::Struct(self.span_fields());
            fields.push(field("spans", DataType::List(list_item(span))));
        }
        if self.has_ciphers {
            fields.extend(CipherColumns::fields());
        }
        if self.has_decoded {
            fields.push(field("decoded", DataType::Boolean));
        }
        Schema::new(fields)
    }

    /// The column `spans` of `rows`.
    fn spans(self, rows: &Rows, nulls: Option<&NullBuffer>) -> ArrayRef {
        let row_numbers = 0..rows.range.len();
        let of_row = |row| with_python_offsets(rows.text(row), rows.spans(row), !self.is_binary);
        let spans: Vec<Span> = row_numbers.clone().flat_map(of_row).collect();
        let mut parts: Vec<ArrayRef> = vec![
            Arc::new(Int64Array::from_iter_values(spans.iter().map(|span| span.start as i64))),
            Arc::new(Int64Array::from_iter_values(spans.iter().map(|span| span.end as i64))),
            Arc::new(Int32Array::from_iter_values(spans.iter().map(|span| span.shift.into()))),
            Arc::new(Float64Array::from_iter_values(spans.iter().map(|span| span.confidence))),
        ];
        if self.has_ciphers {
            let mut columns = CipherColumns::default();
            for span in &spans {
                columns.append(&span.cipher.to_string(), &span.key, span.layers.iter().copied());
            }
            parts.extend(columns.finish());
        }
        Arc::new(ListArray::new(
            list_item(DataType::Struct(self.span_fields())),
            OffsetBuffer::from_lengths(row_numbers.map(|row| rows.spans(row).len())),
            Arc::new(StructArray::new(self.span_fields(), parts, None)),
            nulls.cloned(),
        ))
    }

    /// The column `text` of `rows`. It takes their memory, unless a string column held bytes that
    /// are not UTF-8.
    fn texts(self, rows: Rows, nulls: Option<NullBuffer>) -> Result<ArrayRef, ArrowError> {
        let offsets = OffsetBuffer::new(rows.offsets.iter().map(|&offset| offset as i64).collect());
        let bytes = LargeBinaryArray::try_new(offsets, Buffer::from_vec(rows.texts), nulls)?;
        if self.is_binary {
            return Ok(Arc::new(bytes));
        }
        let repaired = |_| bytes.iter().map(|row| row.map(String::from_utf8_lossy)).collect();
        Ok(Arc::new(LargeStringArray::try_from_binary(bytes.clone()).unwrap_or_else(repaired)))
    }

    /// All columns of `rows`. A row that is null in `nulls` is null in every column.
    pub fn record_batch(
        self,
        rows: Rows,
        nulls: Option<NullBuffer>,
    ) -> Result<RecordBatch, ArrowError> {
        let row_numbers = || 0..rows.range.len();
        let is_valid = |row: usize| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
        let shifts = row_numbers().map(|row| i32::from(rows.shift(row))).collect();
        let confidences = row_numbers().map(|row| rows.confidence(row)).collect();
        let langs = row_numbers().map(|row| is_valid(row).then(|| rows.lang(row)));
        let mut arrays: Vec<ArrayRef> = vec![
            Arc::new(Int32Array::try_new(shifts, nulls.clone())?),
            Arc::new(Float64Array::try_new(confidences, nulls.clone())?),
            Arc::new(StringArray::from_iter(langs)),
        ];
        if self.has_spans {
            arrays.push(self.spans(&rows, nulls.as_ref()));
        }
        if self.has_ciphers {
            let mut columns = CipherColumns::default();
            for row in row_numbers() {
                if is_valid(row) {
                    columns.append(&rows.cipher(row).to_string(), &rows.key(row), rows.layers(row));
                } else {
                    columns.append_null();
                }
            }
            arrays.extend(columns.finish());
        }
        if self.has_decoded {
            let decoded = row_numbers().map(|row| rows.is_decoded(row)).collect();
            arrays.push(Arc::new(BooleanArray::new(decoded, nulls.clone())));
        }
        arrays.insert(0, self.texts(rows, nulls)?);
        RecordBatch::try_new(Arc::new(self.schema()), arrays)
    }
}
