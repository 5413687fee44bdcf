//! Encrypting, which needs keys and no verdicts.

use super::scheme::Scheme;
use crate::base::{Error, bits::split_mix};
use crate::cipher::{Key, Plan, Plans, Recipe};
use crate::kernel::Kernel;
use crate::options::Options;
use crate::solve::ciphers::CipherSet;

/// Which keys to encrypt with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EncodeKey {
    /// This one for all messages.
    Shift(i64),
    /// One for each message, drawn from this seed.
    Random(u64),
    /// That of the options.
    Told,
}

/// Hands out the keys of an encrypting run.
pub struct Encoder {
    pub(crate) scheme: Scheme,
    key: EncodeKey,
    /// Has the recipe, unless the keys are random.
    pub(crate) plans: Plans,
}

/// How `ciphers` say to encrypt.
pub(super) fn recipe(ciphers: &CipherSet) -> Result<Recipe, Error> {
    let rule = ciphers.told.first().ok_or_else(|| Error::new("encrypting needs a key"))?;
    Ok(Recipe::PLAIN.with(*rule))
}

impl Encoder {
    /// Encrypts over the first alphabet of `options`, which needs no model.
    pub fn new(options: &Options, kernel: Kernel, key: EncodeKey) -> Result<Self, Error> {
        let options = &options.spelled_out()?;
        let shift = if let EncodeKey::Shift(shift) = key { Some(shift) } else { options.shift };
        let ciphers = CipherSet::new(&Options { shift, ..options.clone() }, kernel)?;
        let common = match key {
            EncodeKey::Random(_) if ciphers.is_wide => {
                return Err(Error::new("random keys are for Caesar's cipher; give this one a key"));
            }
            EncodeKey::Random(_) => None,
            _ => Some(Plan::whole(recipe(&ciphers)?)),
        };
        let plans = Plans { list: Vec::new(), common };
        Ok(Self { scheme: Scheme::new(options, ciphers)?, key, plans })
    }

    pub(crate) fn is_random(&self) -> bool {
        matches!(self.key, EncodeKey::Random(_))
    }

    /// The key of the run's message number `serial`, which does not depend on its batch.
    pub(crate) fn key(&self, serial: u64) -> Key {
        match self.key {
            EncodeKey::Random(seed) => self.scheme.key((split_mix(seed, serial) >> 1) as i64),
            _ => self.plans.common.as_ref().map_or(Key::default(), |plan| plan.recipe().key()),
        }
    }
}
