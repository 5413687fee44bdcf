//! Encrypting, which needs keys and no verdicts.

use super::scheme::Scheme;
use crate::base::Error;
use crate::cipher::Key;
use crate::kernel::Kernel;
use crate::options::Options;
use crate::score::Languages;

/// Which keys to encrypt with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EncodeKey {
    /// This one for all messages.
    Shift(i64),
    /// One for each message, drawn from this seed.
    Random(u64),
}

/// Hands out the keys of an encrypting run.
pub struct Encoder {
    pub(crate) scheme: Scheme,
    key: EncodeKey,
}

impl Encoder {
    /// Encrypts over the first alphabet of `options`, which needs no model.
    pub fn new(options: &Options, kernel: Kernel, key: EncodeKey) -> Result<Self, Error> {
        Ok(Self { scheme: Scheme::new(options, &Languages::new(options)?, kernel)?, key })
    }

    /// The key of the run's message number `serial`, which does not depend on its batch.
    pub(crate) fn key(&self, serial: u64) -> Key {
        self.scheme.key(match self.key {
            EncodeKey::Shift(shift) => shift,
            // SplitMix64.
            EncodeKey::Random(seed) => {
                let mut z = seed.wrapping_add((serial + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
                z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
                z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
                ((z ^ z >> 31) >> 1) as i64
            }
        })
    }
}
