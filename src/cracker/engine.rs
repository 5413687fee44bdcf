//! Options, checked and made ready. It is the same for all threads, and never changes.

use super::scheme::Scheme;
use super::writer::MessageWriter;
use crate::base::{Buffer, Eighths, Error, choice, limits::IS_PAGE};
use crate::cipher::Direction;
use crate::kernel::Kernel;
use crate::options::Digits;
use crate::options::{Cipher, Keys, Options};
use crate::score::{Scorer, letters};
use crate::solve::Setup;
use crate::solve::ciphers::CipherSet;
use crate::solve::verdict::{Standing, Verdict, probability};
use crate::tuning::doubt::USUAL_LEAST;
use crate::tuning::search::{ENOUGH_LETTERS, SHIFTED_LETTER};

/// What a [`Cracker`](crate::Cracker) is made of.
pub struct Engine {
    pub(crate) options: Options,
    pub(crate) scheme: Scheme,
    pub(crate) setup: Setup,
    /// Decrypts, in the case that the options ask for.
    pub(crate) writer: MessageWriter,
}

/// One symbol of an alphabet in a histogram.
#[derive(Clone, Copy, Debug)]
pub struct LetterShares {
    /// The symbol.
    pub symbol: char,
    /// Its share of the text.
    pub seen: f64,
    /// Its share of the language.
    pub usual: f64,
}

choice! {
    /// Each message is in one class.
    Class {
        /// Something was changed.
        Decoded = "decoded",
        /// Nothing was.
        #[default]
        Plain = "plain",
        /// Its confidence is too low.
        Unsure = "unsure",
    }
}

impl Engine {
    pub(crate) fn new(options: &Options, kernel: Kernel) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&options.min_confidence) {
            let given = options.min_confidence;
            return Err(Error::new(format!("the least confidence is from 0 to 1, not {given}")));
        }
        let mut options = options.spelled_out()?;
        let ciphers = CipherSet::new(&options, kernel)?;
        // Caesar's key is a shift, and takes the path of one.
        if let Some(key) = options.key.take_if(|_| !ciphers.is_wide) {
            options.shift = key.trim().parse().ok().or(Some(ciphers.told[0].shift().into()));
            options.cipher = vec![Cipher::Caesar];
        }
        let scheme = Scheme::new(&options, ciphers.clone())?;
        let (setup, writer) =
            (Setup::new(&options, ciphers)?, scheme.writer(Direction::Decrypt, None));
        Ok(Self { options, scheme, setup, writer })
    }

    /// Whether all messages must be seen before any is decoded.
    pub fn pools(&self) -> bool {
        let may_run_on = self.setup.ciphers.told.iter().any(|rule| rule.cipher.may_run_on());
        !IS_PAGE && self.options.keys == Keys::One && (!self.setup.is_told() || may_run_on)
    }

    /// Whether the first part of the input must be seen before any is decoded.
    pub fn learns(&self) -> bool {
        !IS_PAGE && self.options.learn && (!self.setup.is_told() || self.options.spans)
    }

    /// The number of shifts of the first alphabet.
    pub fn shift_count(&self) -> u8 {
        self.scheme.alphabets[0].len() as u8
    }

    /// Whether results have spans.
    pub fn finds_spans(&self) -> bool {
        self.scheme.spans
    }

    /// Whether they name their cipher, key and layers.
    pub fn names_ciphers(&self) -> bool {
        self.scheme.names_ciphers
    }

    /// The histogram of `plaintext` over the alphabet named `alphabet`, beside that of `lang`.
    pub fn letter_shares(&self, plaintext: &[u8], alphabet: &str, lang: &str) -> Vec<LetterShares> {
        let alphabet = self.scheme.alphabets.iter().find(|own| own.name() == alphabet);
        let model = self.setup.languages.models.iter().find(|model| model.name() == lang);
        let (Some(alphabet), Some(model)) = (alphabet, model) else { return Vec::new() };
        let mut shifted = Buffer::default();
        self.scheme.lens.append_shifted(plaintext, None, &mut shifted);
        let counts = letters::count(alphabet, &shifted);
        let total = f64::from(counts.iter().sum::<u32>().max(1));
        let seen = counts.map(|count| f64::from(count) / total);
        let columns = alphabet.symbols().iter().zip(seen).zip(letters::shares(alphabet, model));
        columns.map(|((&symbol, seen), usual)| LetterShares { symbol, seen, usual }).collect()
    }

    /// Whether `plaintext` has enough letters to tell, and reads badly in every language of the run.
    pub fn is_foreign(&self, plaintext: &[u8]) -> bool {
        let price = Scorer::new(&self.setup.languages, self.setup.kernel)
            .price(&plaintext[..plaintext.len().min(1000)]);
        price.shape.letters >= 2 * ENOUGH_LETTERS as Eighths
            && price.score < SHIFTED_LETTER * price.shape.letters
    }

    /// The confidence under which a message is unsure.
    fn least_confidence(&self) -> f64 {
        if self.options.min_confidence > 0.0 { self.options.min_confidence } else { USUAL_LEAST }
    }

    /// The class of a message. Without its `text`, it is taken to have letters.
    #[inline]
    pub(crate) fn class(&self, verdict: Verdict, text: Option<&[u8]>) -> Class {
        let key = verdict.key;
        if !verdict.is_explained() || probability(verdict.confidence) < self.least_confidence() {
            return Class::Unsure;
        }
        let has_letters = || {
            verdict.standing == Standing::Sure
                || text.is_none_or(|text| self.setup.languages.family(key).occurs_in(text))
        };
        let moves_digits = match self.options.digits {
            Digits::Rot5 => key.shift != 0 || !self.options.spans,
            Digits::Shift => !key.shift.is_multiple_of(10),
            _ => false,
        };
        let has_digits = || text.is_some_and(|text| text.iter().any(u8::is_ascii_digit));
        let is_changed = (key.is_planned && text != Some(b""))
            || (key.shift != 0 && has_letters())
            || (moves_digits && has_digits());
        if is_changed { Class::Decoded } else { Class::Plain }
    }
}
