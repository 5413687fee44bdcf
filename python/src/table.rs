//! The result of `crack_many`: an Arrow table that needs no Arrow library in Python.

use std::num::NonZeroUsize;
use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_buffer::NullBuffer;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, SchemaRef};
use decaesar::internal::{Config, run_list};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyType};

use crate::column::Messages;
use crate::error::bad_value;
use crate::record_batch::Columns;

/// The columns `text`, `shift`, `confidence` and `lang`, and any that the options add. Pass the table
/// to `pyarrow.table` or `polars.DataFrame`.
#[pyclass(frozen, module = "decaesar")]
pub struct Table {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl Table {
    /// Cracks `messages` on `threads` threads, or else on all cores.
    pub fn crack(
        config: &Config,
        messages: &Messages,
        columns: Columns,
        threads: Option<NonZeroUsize>,
    ) -> Result<Self, ArrowError> {
        let has_nulls = messages.texts.has_nulls();
        let batches = run_list(config, messages, threads, |rows| {
            let validity = rows.range.clone().map(|row| messages.texts.get(row).is_some());
            let nulls = has_nulls.then(|| validity.collect::<NullBuffer>());
            columns.record_batch(rows, nulls)
        });
        let batches = batches.into_iter().collect::<Result<_, _>>()?;
        Ok(Self { schema: Arc::new(columns.schema()), batches })
    }
}

#[pymethods]
impl Table {
    /// Arrow's PyCapsule interface lets a producer ignore the requested schema.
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
