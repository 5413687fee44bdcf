//! One message from Python, and its result on the way back.

use decaesar::{Cracked, Span};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};

use crate::spans::with_python_offsets;

/// The Python module that defines the classes `Cracked` and `Span`.
const RESULTS: &str = "decaesar._results";

/// A `str` or a `bytes`. A result has the type that its message had.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub bytes: &'a [u8],
    /// Whether the message is a `str`.
    pub is_text: bool,
}

impl<'a> Message<'a> {
    pub fn of(object: &'a Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = object.cast::<PyString>() {
            Ok(Self { bytes: text.to_str()?.as_bytes(), is_text: true })
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            Ok(Self { bytes: bytes.as_bytes(), is_text: false })
        } else {
            let found = object.get_type().name()?;
            Err(PyTypeError::new_err(format!("a message is str or bytes, not {found}")))
        }
    }

    /// `bytes` as a Python object of the same type as this message.
    pub fn in_same_type<'py>(self, py: Python<'py>, bytes: &[u8]) -> Bound<'py, PyAny> {
        if self.is_text {
            PyString::new(py, &String::from_utf8_lossy(bytes)).into_any()
        } else {
            PyBytes::new(py, bytes).into_any()
        }
    }

    /// The Python `Cracked` for a reading of this message.
    pub fn result<'py>(
        self,
        py: Python<'py>,
        found: Cracked<Vec<u8>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let results = py.import(RESULTS)?;
        let spans = with_python_offsets(&found.text, &found.spans, self.is_text);
        let spans = spans.into_iter().map(|span| python_span(&results, span));
        results.getattr("Cracked")?.call1((
            self.in_same_type(py, &found.text),
            found.shift,
            found.confidence,
            found.lang,
            found.alphabet,
            found.decoded,
            PyTuple::new(py, spans.collect::<PyResult<Vec<_>>>()?)?,
            found.cipher.to_string(),
            found.key,
            PyTuple::new(py, found.layers)?,
        ))
    }
}

fn python_span<'py>(results: &Bound<'py, PyModule>, span: Span) -> PyResult<Bound<'py, PyAny>> {
    results.getattr("Span")?.call1((
        span.start,
        span.end,
        span.shift,
        span.confidence,
        span.cipher.to_string(),
        span.key,
        PyTuple::new(results.py(), span.layers)?,
    ))
}
