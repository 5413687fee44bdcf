//! The native half of the Python package. Users call it through `decaesar/__init__.py`.

mod capsule;
mod column;
mod error;
mod message;
mod record_batch;
mod settings;
mod spans;
mod table;

use std::ffi::CString;
use std::num::NonZeroUsize;

use decaesar::internal::{caution, config};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use column::{Column, Messages};
use error::bad_value;
use message::Message;
use record_batch::Columns;
use settings::Settings;
use table::Table;

/// A warning names the user's line, which is this many Python frames above the native call.
const FRAMES_TO_THE_USER: i32 = 3;

#[pyclass(frozen, module = "decaesar._native")]
struct Cracker {
    cracker: decaesar::Cracker,
    /// Whether a row can keep its text although it has a key, so that a table must say which did.
    has_min_confidence: bool,
}

/// The Arrow column that `object` is, or a copy of the Python list that it is.
fn read_column(object: &Bound<'_, PyAny>) -> PyResult<Column> {
    match capsule::import(object)? {
        Some(imported) => Ok(Column::from_arrow(&imported.data_type, &imported.chunks)),
        None => Column::from_objects(object),
    }
}

#[pymethods]
impl Cracker {
    #[new]
    fn new(py: Python<'_>, settings: Settings<'_>) -> PyResult<Self> {
        let options = settings.into_options().map_err(bad_value)?;
        if let Some(caution) = options.alphabet.as_ref().and_then(caution) {
            let category = py.get_type::<PyUserWarning>();
            PyErr::warn(py, &category, &CString::new(caution)?, FRAMES_TO_THE_USER)?;
        }
        let cracker = decaesar::Cracker::new(&options).map_err(bad_value)?;
        Ok(Self { cracker, has_min_confidence: options.min_confidence > 0.0 })
    }

    fn crack<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = text.py();
        let message = Message::of(text)?;
        message.result(py, py.detach(|| self.cracker.crack_bytes(message.bytes)))
    }

    fn candidates<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        top: usize,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let py = text.py();
        let message = Message::of(text)?;
        let ranked: Vec<_> =
            py.detach(|| self.cracker.candidates_bytes(message.bytes).take(top).collect());
        ranked.into_iter().map(|found| message.result(py, found)).collect()
    }

    fn encode<'py>(&self, text: &Bound<'py, PyAny>, shift: i64) -> PyResult<Bound<'py, PyAny>> {
        let message = Message::of(text)?;
        Ok(message.in_same_type(text.py(), &self.cracker.encode_bytes(message.bytes, shift)))
    }

    fn encrypt<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let message = Message::of(text)?;
        let ciphertext = self.cracker.encrypt(message.bytes).map_err(bad_value)?;
        if message.is_text && str::from_utf8(&ciphertext).is_err() {
            return Err(bad_value(
                "this key gives bytes that are no text; pass the message as bytes",
            ));
        }
        Ok(message.in_same_type(text.py(), &ciphertext))
    }

    #[pyo3(signature = (messages, threads, groups = None))]
    fn crack_many(
        &self,
        py: Python<'_>,
        messages: &Bound<'_, PyAny>,
        threads: Option<NonZeroUsize>,
        groups: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Table> {
        let texts = read_column(messages)?;
        let senders = groups.map(read_column).transpose()?;
        if let Some(senders) = senders.as_ref().filter(|senders| senders.len != texts.len) {
            return Err(bad_value(format!(
                "there are {} groups for {} messages",
                senders.len, texts.len
            )));
        }
        let config = config(&self.cracker);
        let columns = Columns {
            is_binary: texts.is_binary,
            has_spans: config.lists_spans(),
            has_ciphers: config.names_ciphers(),
            has_decoded: self.has_min_confidence,
        };
        let messages = Messages { texts, senders };
        py.detach(|| Table::crack(config, &messages, columns, threads)).map_err(bad_value)
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Cracker>()?;
    module.add_class::<Table>()
}
