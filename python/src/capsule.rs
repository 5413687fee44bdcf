//! Taking arrays through the Arrow PyCapsule interface.

use std::ffi::CStr;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_array::{ArrayReader, ArrayRef, make_array};
use arrow_schema::{ArrowError, DataType};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::column::is_supported;
use crate::error::bad_value;

fn pointer<T>(capsule: &Bound<'_, PyAny>, name: &CStr) -> PyResult<*mut T> {
    Ok(capsule.cast::<PyCapsule>()?.pointer_checked(Some(name))?.as_ptr().cast())
}

fn unsupported(found: impl std::fmt::Display) -> PyErr {
    PyTypeError::new_err(format!("messages must be a string or binary column, not {found}"))
}

/// An Arrow column that Python has handed over.
pub struct Imported {
    pub data_type: DataType,
    pub chunks: Vec<ArrayRef>,
}

/// The column that has these `chunks`, if they hold messages or nothing but nulls.
fn supported(data_type: DataType, chunks: Vec<ArrayRef>) -> PyResult<Imported> {
    let is_null = |array: &ArrayRef| array.logical_null_count() == array.len();
    match data_type {
        DataType::Struct(_) => Err(unsupported("a table; pass one of its columns")),
        _ if is_supported(&data_type) || chunks.iter().all(is_null) => {
            Ok(Imported { data_type, chunks })
        }
        _ => Err(unsupported(data_type)),
    }
}

/// Takes over `object`, if that is an Arrow column.
pub fn import(object: &Bound<'_, PyAny>) -> PyResult<Option<Imported>> {
    if object.hasattr("__arrow_c_array__")? {
        let (schema, array): (Bound<PyAny>, Bound<PyAny>) =
            object.call_method0("__arrow_c_array__")?.extract()?;
        // SAFETY: capsules with these names hold a schema and an array of that schema. The capsules live
        // to the end of this block, and the array is moved out, as the interface allows.
        return unsafe {
            let schema: &FFI_ArrowSchema = &*pointer(&schema, c"arrow_schema")?;
            let data_type = DataType::try_from(schema).map_err(unsupported)?;
            let array = FFI_ArrowArray::from_raw(pointer(&array, c"arrow_array")?);
            let data = from_ffi_and_data_type(array, data_type.clone()).map_err(bad_value)?;
            supported(data_type, vec![make_array(data)]).map(Some)
        };
    }
    if !object.hasattr("__arrow_c_stream__")? {
        return Ok(None);
    }
    let capsule = object.call_method0("__arrow_c_stream__")?;
    // SAFETY: a capsule with this name holds a stream, which is moved out. Strings are only ever
    // read as bytes, so they need not be UTF-8.
    let reader = unsafe { ArrayStreamReader::from_raw(pointer(&capsule, c"arrow_array_stream")?) };
    let reader = reader.map_err(|error| match error {
        ArrowError::CDataInterface(cause) if cause.contains("still not supported") => {
            unsupported(cause)
        }
        _ => bad_value(error),
    })?;
    let data_type = reader.field().data_type().clone();
    // A table is refused without being read.
    let chunks = reader.take(if matches!(data_type, DataType::Struct(_)) { 0 } else { usize::MAX });
    let arrays = chunks.collect::<Result<_, _>>().map_err(bad_value)?;
    supported(data_type, arrays).map(Some)
}
