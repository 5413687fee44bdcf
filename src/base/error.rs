//! The error for an option or a model that cannot be used.

use std::fmt;

/// What kind of fault an [`Error`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option has a value that it cannot take, such as an unknown language or a malformed key.
    BadValue,
    /// Two options, each valid alone, do not fit together.
    Conflict,
    /// The call needs a key, and the options have none.
    MissingKey,
    /// A model file is damaged, or comes from a later release.
    BadModel,
}

/// An option or a model file that cannot be used. Its text says which, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    cause: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into() }
    }

    pub(crate) fn bad_value(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadValue, cause)
    }

    pub(crate) fn conflict(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Conflict, cause)
    }

    /// The kind of fault, for a program to match on.
    ///
    /// ```
    /// let error = decaesar::Model::builtin("xx").unwrap_err();
    /// assert_eq!(error.kind(), decaesar::ErrorKind::BadValue);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
