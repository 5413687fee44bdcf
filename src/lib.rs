//! Cracks Caesar ciphers: finds each message's unknown shift, and says how sure it is.
//!
//! ```
//! let found = decaesar::crack("Wkh ihuub ohdyhv dw qrrq");
//! assert_eq!(found.text, "The ferry leaves at noon");
//! assert_eq!(found.shift, 3);
//! assert!(found.confidence > 0.99);
//! ```
//!
//! A shift is always the one that encrypted. For other languages and alphabets, cribs, ranked
//! candidates or many messages at once, make a [`Cracker`]:
//!
//! ```
//! use decaesar::{Cracker, Model, Options};
//!
//! let mut options = Options::default();
//! options.lang = Model::builtin("auto")?;
//! let cracker = Cracker::new(&options)?;
//!
//! let secret = decaesar::encode("el tren sale de la plaza a las ocho", 11);
//! let found = cracker.crack(&secret);
//! assert_eq!((found.shift, found.lang.as_str()), (11, "es"));
//! # Ok::<(), decaesar::Error>(())
//! ```
//!
//! [`crack_stream`] goes from a reader to a writer, in memory that does not grow with the input.
#![deny(missing_docs)]
// Without its vectors, WebAssembly runs only the plain twin of each kernel.
#![cfg_attr(all(target_family = "wasm", not(target_feature = "simd128")), allow(unused))]

// Each module imports only those above it.
mod base;

mod tuning;

mod kernel;

mod model;

mod options;

mod cipher;

mod score;

mod solve;

mod format;

mod cracker;

mod output;

mod stream;

pub use base::{Alphabet, Error};
pub use cracker::{Cracked, Cracker, Span, crack, encode};
pub use model::Model;
pub use options::{Case, Cipher, Digits, Keys, Method, Options};
pub use stream::crack_stream;

/// What this repository's command, bindings and trainer build on. It is not part of the public API,
/// and changes in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::base::limits::{MAX_FIELDS, MAX_RECORD, MAX_THREADS};
    pub use crate::base::text::{BOM, encoding_for_label, is_unprintable, printable, safe_cut};
    pub use crate::base::{Flaw, Note, Severity, caution, describe};
    pub use crate::cracker::{
        Class, EncodeKey, Encoder, Engine, HIGHLIGHT, LetterShares, Rows, crack_rows, engine,
        with_kernel,
    };
    pub use crate::format::{Header, Layout, Split};
    pub use crate::kernel::Kernel;
    pub use crate::model::MAX_BYTES as MAX_MODEL_BYTES;
    pub use crate::model::dictionary::Role;
    pub use crate::model::reading::each_word;
    pub use crate::model::shape;
    pub use crate::model::train::{Counts, EDGE, Recipe};
    pub use crate::output::survey::{KeyRun, Survey};
    pub use crate::output::tallies::{Group, Holding, KeyMap};
    pub use crate::stream::input::{Input, Origin, Pull, ReadOptions, duplicate, read_all};
    pub use crate::stream::{Job, Naming, OutputFormat, Sink, Totals, run};
}
