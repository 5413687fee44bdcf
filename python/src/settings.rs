//! Python's keyword options as the library's.

use decaesar::{Cipher, Error, Model, Options};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// The Python class `Settings`, which has already checked the type of each option.
#[derive(FromPyObject)]
pub struct Settings<'py> {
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
    no_spans: bool,
    learn: bool,
    cipher: Option<String>,
    key: Option<String>,
    unwrap: bool,
    all: bool,
}

impl Settings<'_> {
    pub fn into_options(self) -> Result<Options, Error> {
        let mut options = Options::default();
        options.lang = self.lang.as_deref().map_or(Ok(Vec::new()), Model::builtin)?;
        for bytes in self.model {
            options.lang.push(Model::from_bytes(bytes.as_bytes().to_vec())?);
        }
        options.alphabet = self.alphabet.map(|letters| letters.parse()).transpose()?;
        options.digits = self.digits.parse()?;
        options.method = self.method.parse()?;
        options.keys = self.keys.parse()?;
        options.shift = self.shift;
        options.crib = self.crib;
        options.only = self.only;
        options.min_confidence = self.min_confidence;
        options.case = self.case.parse()?;
        options.spans = self.spans;
        options.no_spans = self.no_spans;
        options.learn = self.learn;
        options.cipher = self.cipher.as_deref().map_or(Ok(Vec::new()), Cipher::list)?;
        options.key = self.key;
        options.unwrap = self.unwrap;
        options.all = self.all;
        Ok(options)
    }
}
