//! What the options `spans`, `cipher`, `key` and `unwrap` add to a result.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{ArrayRef, Float64Array, Int32Array, Int64Array, ListArray, StructArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef, Fields};
use decaesar::Span;
use decaesar::internal::{Engine, Rows};

/// A span's start, end, shift and confidence.
pub type Place = (usize, usize, u8, f64);

/// The `spans` of `text` as Python slices it: by characters if it `is_text`, and else by bytes.
pub fn places(text: &[u8], spans: &[Span], is_text: bool) -> impl Iterator<Item = Place> {
    let (mut done, mut count) = (0, 0);
    let mut index = move |offset: usize| {
        let passed = &text[std::mem::replace(&mut done, offset)..offset];
        count +=
            if is_text { String::from_utf8_lossy(passed).chars().count() } else { passed.len() };
        count
    };
    spans.iter().map(move |span| (index(span.start), index(span.end), span.shift, span.confidence))
}

fn span_fields() -> Fields {
    let fields = [
        ("start", DataType::Int64),
        ("end", DataType::Int64),
        ("shift", DataType::Int32),
        ("confidence", DataType::Float64),
    ];
    fields.map(|(name, data_type)| Field::new(name, data_type, true)).to_vec().into()
}

fn item(data_type: DataType) -> FieldRef {
    Arc::new(Field::new_list_field(data_type, true))
}

/// The names and types of the added columns.
pub fn fields(engine: &Engine) -> Vec<(&'static str, DataType)> {
    let spans = engine
        .finds_spans()
        .then(|| ("spans", DataType::List(item(DataType::Struct(span_fields())))));
    let ciphers = [
        ("cipher", DataType::Utf8),
        ("key", DataType::Utf8),
        ("layers", DataType::List(item(DataType::Utf8))),
    ];
    spans.into_iter().chain(ciphers.into_iter().filter(|_| engine.names_ciphers())).collect()
}

pub fn columns(
    engine: &Engine,
    rows: &Rows,
    nulls: Option<&NullBuffer>,
    is_text: bool,
) -> Vec<ArrayRef> {
    let (mut columns, count) = (Vec::<ArrayRef>::new(), rows.range.len());
    if engine.finds_spans() {
        let of_row = |row: usize| places(&rows.text[rows.offsets[row]..], rows.spans(row), is_text);
        let all: Vec<Place> = (0..count).flat_map(of_row).collect();
        let parts: Vec<ArrayRef> = vec![
            Arc::new(Int64Array::from_iter_values(all.iter().map(|place| place.0 as i64))),
            Arc::new(Int64Array::from_iter_values(all.iter().map(|place| place.1 as i64))),
            Arc::new(Int32Array::from_iter_values(all.iter().map(|place| place.2.into()))),
            Arc::new(Float64Array::from_iter_values(all.iter().map(|place| place.3))),
        ];
        let offsets = OffsetBuffer::from_lengths((0..count).map(|row| rows.spans(row).len()));
        let spans = Arc::new(StructArray::new(span_fields(), parts, None));
        columns.push(Arc::new(ListArray::new(
            item(DataType::Struct(span_fields())),
            offsets,
            spans,
            nulls.cloned(),
        )));
    }
    if engine.names_ciphers() {
        let (mut ciphers, mut keys) = (StringBuilder::new(), StringBuilder::new());
        let mut lists = ListBuilder::new(StringBuilder::new());
        for row in 0..count {
            let ((cipher, key, layers), is_valid) =
                (rows.cipher(row), nulls.is_none_or(|nulls| nulls.is_valid(row)));
            ciphers.append_option(is_valid.then(|| cipher.to_string()));
            keys.append_option(is_valid.then_some(key));
            lists.append_option(is_valid.then(|| layers.map(Some)));
        }
        columns.extend::<[ArrayRef; 3]>([
            Arc::new(ciphers.finish()),
            Arc::new(keys.finish()),
            Arc::new(lists.finish()),
        ]);
    }
    columns
}
