//! What a run's keys mean.

use std::sync::Arc;

use super::writer::MessageWriter;
use crate::base::{Alphabet, Error};
use crate::cipher::{Direction, Key, Spec};
use crate::format::Lens;
use crate::kernel::Kernel;
use crate::options::{Case, Digits, Options};
use crate::solve::ciphers::CipherSet;

/// A run's alphabets, and what its keys may touch.
pub struct Scheme {
    pub alphabets: Vec<Alphabet>,
    pub lens: Lens,
    pub kernel: Kernel,
    pub spans: bool,
    pub ciphers: Arc<CipherSet>,
    /// Whether reports name ciphers, keys and layers.
    pub names_ciphers: bool,
    case: Case,
}

impl Scheme {
    pub fn new(options: &Options, ciphers: Arc<CipherSet>) -> Result<Self, Error> {
        let (languages, kernel) = (&ciphers.context.languages, ciphers.context.kernel);
        let alphabets: Vec<_> =
            languages.families.iter().map(|family| family.alphabet.clone()).collect();
        let clashes = |alphabet: &&Alphabet| {
            options.digits != Digits::Keep && ('0'..='9').any(|digit| alphabet.contains(digit))
        };
        if let Some(alphabet) = alphabets.iter().find(clashes) {
            return Err(Error::new(format!(
                "the alphabet '{alphabet}' already shifts digits, so digits must be 'keep'"
            )));
        }
        let lens = Lens::new(options.only.as_deref())?;
        let (spans, names_ciphers, case) = (options.spans, options.names_ciphers(), options.case);
        Ok(Self { spans, ciphers, names_ciphers, alphabets, lens, kernel, case })
    }

    /// Whether no key makes or moves any quoting.
    pub fn has_only_letters(&self) -> bool {
        self.alphabets.iter().all(Alphabet::keeps_case)
    }

    /// The flag that needs to see each message whole, if there is one.
    pub fn needs_whole_messages(&self) -> Option<&'static str> {
        let flags = [
            (self.lens.searches(), "--only"),
            (self.spans, "--spans"),
            (self.ciphers.is_wide, "--cipher or --unwrap"),
        ];
        flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
    }

    /// Caesar's key for any whole number, over the first alphabet.
    pub fn key(&self, shift: i64) -> Key {
        Key::caesar(0, self.alphabets[0].reduce(shift))
    }

    /// A writer that writes in `case`, or else in that of the options.
    pub fn writer(&self, direction: Direction, case: Option<Case>) -> MessageWriter {
        self.writer_through(self.lens.clone(), direction, case.unwrap_or(self.case))
    }

    /// A writer that decrypts the texts that were scored, which have been through the lens already.
    pub fn bare_writer(&self) -> MessageWriter {
        self.writer_through(Lens::default(), Direction::Decrypt, Case::Keep)
    }

    fn writer_through(&self, lens: Lens, direction: Direction, case: Case) -> MessageWriter {
        let spec = Spec { case, ..self.ciphers.context.spec(direction) };
        let has_spans = self.spans && direction == Direction::Decrypt;
        MessageWriter::new(spec, lens, self.ciphers.clone(), has_spans)
    }
}
