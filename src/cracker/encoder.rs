//! Encrypting, which needs keys and no verdicts.

use super::scheme::Scheme;
use crate::base::Error;
use crate::cipher::{Key, Plan, Plans, Recipe};
use crate::kernel::Kernel;
use crate::options::Options;
use crate::score::Languages;
use crate::solve::menu;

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
    /// Has the recipe, if the cipher is not Caesar's.
    pub(crate) plans: Plans,
}

/// The key that `options` give, with its plan.
fn told(options: &Options, languages: &Languages) -> Result<(EncodeKey, Option<Plan>), Error> {
    let recipe = recipe(options, languages)?;
    Ok(match recipe.key() {
        Key { is_planned: false, shift, .. } => (EncodeKey::Shift(shift.into()), None),
        _ => (EncodeKey::Told, Some(Plan::Recipe(recipe))),
    })
}

/// How `options` say to encrypt.
pub(super) fn recipe(options: &Options, languages: &Languages) -> Result<Recipe, Error> {
    let rule = menu::told(options, languages)?.first().copied();
    rule.map(|rule| Recipe::PLAIN.with(rule)).ok_or_else(|| Error::new("encrypting needs a key"))
}

impl Encoder {
    /// Encrypts over the first alphabet of `options`, which needs no model.
    pub fn new(options: &Options, kernel: Kernel, key: EncodeKey) -> Result<Self, Error> {
        let languages = Languages::new(options)?;
        let (key, common) = match key {
            EncodeKey::Random(_) if options.has_relatives() => {
                return Err(Error::new("random keys are for Caesar's cipher; give this one a key"));
            }
            EncodeKey::Random(_) => (key, None),
            EncodeKey::Shift(shift) => {
                told(&Options { shift: Some(shift), ..options.clone() }, &languages)?
            }
            EncodeKey::Told => told(options, &languages)?,
        };
        Ok(Self {
            scheme: Scheme::new(options, &languages, kernel)?,
            key,
            plans: Plans { list: Vec::new(), common },
        })
    }

    /// The key of the run's message number `serial`, which does not depend on its batch.
    pub(crate) fn key(&self, serial: u64) -> Key {
        self.scheme.key(match self.key {
            EncodeKey::Told => {
                return self
                    .plans
                    .common
                    .as_ref()
                    .and_then(Plan::recipe)
                    .unwrap_or(Recipe::PLAIN)
                    .key();
            }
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
