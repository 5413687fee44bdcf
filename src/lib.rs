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

// Each module imports only those above it. The blank lines keep rustfmt from sorting them.
mod base;

mod tuning;

mod kernel;

mod model;

mod options;

mod recipe;

mod score;

mod ciphers;

mod selection;

mod config;

mod solve;

mod format;

mod input;

mod output;

mod pipeline;

mod api;

pub use api::{Cracker, crack, crack_stream, encode};
pub use base::{Alphabet, Error, ErrorKind};
pub use model::Model;
pub use options::{Case, Cipher, Digits, Keys, Method, Options};
pub use output::{Cracked, Span};

/// What this repository's command, bindings and trainer build on. It is not part of the public API,
/// and changes in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::api::{
        KeyTable, LetterShares, config, key_table, letter_shares, with_fetched_models, with_kernel,
    };
    pub use crate::base::limits::{MAX_FIELDS, MAX_RECORD, MAX_THREADS};
    pub use crate::base::text::{BOM, encoding_for_label, is_unprintable, printable, safe_cut};
    pub use crate::base::{Flaw, LazyPool, Note, Severity, caution, describe};
    pub use crate::config::Config;
    pub use crate::format::{Header, Layout, Split};
    pub use crate::input::{Input, List, Origin, Pull, ReadOptions, duplicate, read_all};
    pub use crate::input::{Member, each_member};
    pub use crate::kernel::Kernel;
    pub use crate::model::MAX_BYTES as MAX_MODEL_BYTES;
    pub use crate::model::dictionary::Role;
    pub use crate::model::reading::each_word;
    pub use crate::model::shape;
    pub use crate::model::train::{Counts, EDGE, ModelSize, TrainOptions};
    pub use crate::output::survey::{KeyRun, Survey};
    pub use crate::output::tallies::{FileCounts, KeyMap, Sender};
    pub use crate::output::{Class, Rows};
    pub use crate::pipeline::{Job, Naming, OutputFormat, Sink, Totals, run, run_list};
    pub use crate::solve::StringSearch;
}
