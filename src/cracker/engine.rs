//! Options, checked and made ready. It is the same for all threads, and never changes.

use super::pen::Pen;
use super::scheme::Scheme;
use crate::base::{Buffer, Error};
use crate::cipher::Direction;
use crate::kernel::Kernel;
use crate::options::{Keys, Options};
use crate::score::{Languages, letters};
use crate::solve::Setup;

/// What a [`Cracker`](crate::Cracker) is made of.
pub struct Engine {
    pub(crate) options: Options,
    pub(crate) scheme: Scheme,
    pub(crate) setup: Setup,
    /// Decrypts, in the case that the options ask for.
    pub(crate) pen: Pen,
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

impl Engine {
    pub(crate) fn new(options: &Options, kernel: Kernel) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&options.min_confidence) {
            let given = options.min_confidence;
            return Err(Error::new(format!("the least confidence is from 0 to 1, not {given}")));
        }
        let languages = Languages::new(options)?;
        let scheme = Scheme::new(options, &languages, kernel)?;
        let (setup, pen) =
            (Setup::new(options, languages, kernel)?, scheme.pen(Direction::Decrypt, None));
        Ok(Self { options: options.clone(), scheme, setup, pen })
    }

    /// Whether all messages must be seen before any is decoded.
    pub fn pools(&self) -> bool {
        self.options.keys == Keys::One && self.options.shift.is_none()
    }

    /// Whether the first part of the input must be seen before any is decoded.
    pub fn learns(&self) -> bool {
        self.options.learn && (self.options.shift.is_none() || self.options.spans)
    }

    /// The histogram of `plaintext` over the alphabet named `alphabet`, beside that of `lang`.
    pub fn letter_shares(&self, plaintext: &[u8], alphabet: &str, lang: &str) -> Vec<LetterShares> {
        let alphabet = self.scheme.alphabets.iter().find(|own| own.name() == alphabet);
        let model = self.setup.languages.models.iter().find(|model| model.name() == lang);
        let (Some(alphabet), Some(model)) = (alphabet, model) else { return Vec::new() };
        let (mut shifted, mut counts) = (Buffer::default(), Vec::new());
        self.scheme.lens.append_shifted(plaintext, None, &mut shifted);
        letters::count(alphabet, &shifted, &mut counts);
        let total = f64::from(counts.iter().sum::<u32>().max(1));
        let columns = alphabet.symbols().iter().zip(counts).zip(letters::shares(alphabet, model));
        columns
            .map(|((&symbol, count), usual)| LetterShares {
                symbol,
                seen: f64::from(count) / total,
                usual,
            })
            .collect()
    }
}
