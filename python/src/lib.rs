//! The native half of the Python package. `decaesar/__init__.py` is its public face.

mod capsule;
mod column;
mod details;
mod error;
mod table;

use std::ffi::CString;
use std::num::NonZeroUsize;

use decaesar::internal::caution;
use decaesar::{Cipher, Cracked, Model, Options};
use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use column::Column;
use details::Place;
use error::bad_value;
use table::Table;

/// A `str` or `bytes`. What comes back has the type that went in.
#[derive(Clone, Copy)]
struct Message<'a> {
    bytes: &'a [u8],
    is_text: bool,
}

impl<'a> Message<'a> {
    fn of(object: &'a Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = object.cast::<PyString>() {
            Ok(Self { bytes: text.to_str()?.as_bytes(), is_text: true })
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            Ok(Self { bytes: bytes.as_bytes(), is_text: false })
        } else {
            let found = object.get_type().name()?;
            Err(PyTypeError::new_err(format!("a message is str or bytes, not {found}")))
        }
    }

    fn alike(self, py: Python<'_>, bytes: &[u8]) -> Py<PyAny> {
        match self.is_text {
            true => PyString::new(py, &String::from_utf8_lossy(bytes)).into_any().unbind(),
            false => PyBytes::new(py, bytes).into_any().unbind(),
        }
    }

    fn result(self, py: Python<'_>, found: Cracked<Vec<u8>>) -> Fields {
        let Cracked { text, shift, confidence, lang, alphabet, spans, cipher, key, layers, .. } =
            found;
        let details = (
            details::places(&text, &spans, self.is_text).collect(),
            cipher.to_string(),
            key,
            layers,
        );
        ((self.alike(py, &text), shift, confidence, lang, alphabet), details)
    }
}

/// The fields of the Python class `Cracked`, and then its spans, cipher, key and layers.
type Fields =
    ((Py<PyAny>, u8, f64, String, String), (Vec<Place>, String, String, Vec<&'static str>));

/// The keyword options, with their types already checked.
#[derive(FromPyObject)]
struct Settings<'py> {
    lang: Option<String>,
    model: Vec<Bound<'py, PyBytes>>,
    alphabet: Option<String>,
    digits: String,
    method: String,
    keys: String,
    shift: Option<i64>,
    crib: Vec<String>,
    only: Option<String>,
    min_confidence: f64,
    case: String,
    spans: bool,
    learn: bool,
    cipher: Option<String>,
    key: Option<String>,
    unwrap: bool,
}

impl Settings<'_> {
    fn into_options(self) -> Result<Options, decaesar::Error> {
        let mut options = Options::default();
        options.lang = self.lang.as_deref().map_or(Ok(Vec::new()), Model::builtin)?;
        for bytes in self.model {
            options.lang.push(Model::from_bytes(bytes.as_bytes().to_vec())?);
        }
        options.alphabet = self.alphabet.map(|letters| letters.parse()).transpose()?;
        (options.digits, options.method) = (self.digits.parse()?, self.method.parse()?);
        (options.keys, options.case) = (self.keys.parse()?, self.case.parse()?);
        (options.shift, options.crib, options.only) = (self.shift, self.crib, self.only);
        options.min_confidence = self.min_confidence;
        (options.spans, options.learn, options.unwrap) = (self.spans, self.learn, self.unwrap);
        options.cipher = self.cipher.as_deref().map_or(Ok(Vec::new()), Cipher::list)?;
        options.key = self.key;
        Ok(options)
    }
}

#[pyclass(frozen, module = "decaesar._native")]
struct Cracker(decaesar::Cracker);

#[pymethods]
impl Cracker {
    #[new]
    fn new(py: Python<'_>, settings: Settings<'_>) -> PyResult<Self> {
        let options = settings.into_options().map_err(bad_value)?;
        if let Some(caution) = options.alphabet.as_ref().and_then(caution) {
            // Past `cracker` and the public function, to the user's own line.
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(caution)?, 3)?;
        }
        decaesar::Cracker::new(&options).map(Self).map_err(bad_value)
    }

    fn crack(&self, py: Python<'_>, text: &Bound<'_, PyAny>) -> PyResult<Fields> {
        let message = Message::of(text)?;
        Ok(message.result(py, py.detach(|| self.0.crack_bytes(message.bytes))))
    }

    fn candidates(
        &self,
        py: Python<'_>,
        text: &Bound<'_, PyAny>,
        top: usize,
    ) -> PyResult<Vec<Fields>> {
        let message = Message::of(text)?;
        let ranked: Vec<_> =
            py.detach(|| self.0.candidates_bytes(message.bytes).take(top).collect());
        Ok(ranked.into_iter().map(|found| message.result(py, found)).collect())
    }

    fn encode(&self, py: Python<'_>, text: &Bound<'_, PyAny>, shift: i64) -> PyResult<Py<PyAny>> {
        let message = Message::of(text)?;
        Ok(message.alike(py, &self.0.encode_bytes(message.bytes, shift)))
    }

    fn encrypt(&self, py: Python<'_>, text: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        let message = Message::of(text)?;
        let cipher = self.0.encrypt(message.bytes).map_err(bad_value)?;
        if message.is_text && str::from_utf8(&cipher).is_err() {
            return Err(bad_value(
                "this key gives bytes that are no text; pass the message as bytes",
            ));
        }
        Ok(message.alike(py, &cipher))
    }

    #[pyo3(signature = (messages, threads, groups = None))]
    fn crack_many(
        &self,
        py: Python<'_>,
        messages: &Bound<'_, PyAny>,
        threads: Option<NonZeroUsize>,
        groups: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Table> {
        let read = |object| match capsule::import(object)? {
            Some((data_type, arrays)) => Ok(Column::from_arrow(&data_type, &arrays)),
            None => Column::from_objects(object),
        };
        let (column, groups) = (read(messages)?, groups.map(read).transpose()?);
        if let Some(groups) = groups.as_ref().filter(|groups| groups.len != column.len) {
            return Err(bad_value(format!(
                "there are {} groups for {} messages",
                groups.len, column.len
            )));
        }
        py.detach(|| Table::crack(&self.0, (&column, groups.as_ref()), threads)).map_err(bad_value)
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Cracker>()?;
    module.add_class::<Table>()
}
