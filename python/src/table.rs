//! The result of `crack_many`: an Arrow table that needs no Arrow library in Python.

use std::num::NonZeroUsize;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{
    ArrayRef, Float64Array, Int32Array, LargeBinaryArray, LargeStringArray, RecordBatch,
    RecordBatchIterator,
};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use decaesar::Cracker;
use decaesar::internal::{Rows, crack_rows, engine};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyType};

use crate::column::Column;
use crate::details;
use crate::error::bad_value;

/// The columns `text`, `shift`, `confidence` and `lang`, and any that the options add. Pass it to
/// `pyarrow.table` or `polars.DataFrame`.
#[pyclass(frozen, module = "decaesar")]
pub struct Table {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl Table {
    pub fn crack(
        cracker: &Cracker,
        (column, groups): (&Column, Option<&Column>),
        threads: Option<NonZeroUsize>,
    ) -> Result<Self, ArrowError> {
        let text = if column.is_binary { DataType::LargeBinary } else { DataType::LargeUtf8 };
        let fields = [
            ("text", text),
            ("shift", DataType::Int32),
            ("confidence", DataType::Float64),
            ("lang", DataType::Utf8),
        ];
        let fields = fields.into_iter().chain(details::fields(engine(cracker)));
        let fields = fields.map(|(name, data_type)| Field::new(name, data_type, true));
        let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
        let has_nulls = column.has_nulls();

        let row = |row| column.get(row).unwrap_or_default();
        let group = groups.map(|groups| |row| groups.get(row).unwrap_or_default());
        let rows = (row, group.as_ref().map(|group| group as _));
        let batches = crack_rows(engine(cracker), column.len, rows, threads, |rows| {
            let nulls = has_nulls.then(|| {
                rows.range.clone().map(|row| column.get(row).is_some()).collect::<NullBuffer>()
            });
            let shifts = rows.keys().map(|(shift, ..)| i32::from(shift)).collect();
            let confidences = rows.keys().map(|(_, confidence, _)| confidence).collect();
            let mut langs = StringBuilder::with_capacity(rows.range.len(), 2 * rows.range.len());
            for (row, (.., lang)) in rows.keys().enumerate() {
                let is_valid = nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
                langs.append_option(is_valid.then_some(lang));
            }
            let more = details::columns(engine(cracker), &rows, nulls.as_ref(), !column.is_binary);
            let columns = vec![
                texts(rows, nulls.clone(), column.is_binary)?,
                Arc::new(Int32Array::try_new(shifts, nulls.clone())?),
                Arc::new(Float64Array::try_new(confidences, nulls)?),
                Arc::new(langs.finish()),
            ];
            RecordBatch::try_new(schema.clone(), [columns, more].concat())
        });
        Ok(Self { batches: batches.into_iter().collect::<Result<_, _>>()?, schema })
    }
}

/// The plaintexts, without a copy unless a string column held bytes that are not UTF-8.
fn texts(rows: Rows, nulls: Option<NullBuffer>, is_binary: bool) -> Result<ArrayRef, ArrowError> {
    let offsets = OffsetBuffer::new(rows.offsets.iter().map(|&offset| offset as i64).collect());
    let bytes = LargeBinaryArray::try_new(offsets, Buffer::from_vec(rows.text), nulls)?;
    if is_binary {
        return Ok(Arc::new(bytes));
    }
    let repaired = |_| bytes.iter().map(|row| row.map(String::from_utf8_lossy)).collect();
    Ok(Arc::new(LargeStringArray::try_from_binary(bytes.clone()).unwrap_or_else(repaired)))
}

#[pymethods]
impl Table {
    /// The interface leaves a producer free to keep its own schema.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        let reader =
            RecordBatchIterator::new(self.batches.clone().into_iter().map(Ok), self.schema.clone());
        PyCapsule::new_with_value(
            py,
            FFI_ArrowArrayStream::new(Box::new(reader)),
            c"arrow_array_stream",
        )
    }

    /// A pickle holds the table in Arrow's own stream format.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        let write = || {
            let mut writer = StreamWriter::try_new(Vec::new(), &self.schema)?;
            self.batches.iter().try_for_each(|batch| writer.write(batch))?;
            writer.into_inner()
        };
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (write().map_err(bad_value)?,)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, stream: &[u8]) -> PyResult<Self> {
        let reader = StreamReader::try_new(stream, None).map_err(bad_value)?;
        Ok(Self {
            schema: reader.schema(),
            batches: reader.collect::<Result<_, _>>().map_err(bad_value)?,
        })
    }

    fn __len__(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    fn __repr__(&self) -> String {
        let names: Vec<_> =
            self.schema.fields().iter().map(|field| field.name().as_str()).collect();
        format!("<decaesar.Table: {} rows of {}>", self.__len__(), names.join(", "))
    }
}
