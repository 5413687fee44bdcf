//! The prior: how likely each kind of candidate is before its message is read.
//!
//! The prior comes from the message's [`Neighbourhood`] and its [`Outlook`], by the model in
//! `source.rs`. A shift of the whole message gets a chance, which `decide` multiplies by the odds
//! of the shift's score. Spans and borrowed recipes get a cost, which their scores pay.

use super::candidate::{Candidate, Candidates, Kind};
use super::neighbourhood::{Neighbour, Neighbourhood};
use super::outlook::Outlook;
use super::source::{CHANGING_SHIFTS, KeyHabits, Source};
use crate::base::{Eighths, bits, weight};
use crate::config::Config;
use crate::recipe::{Key, Recipe};
use crate::tuning::context::*;

/// The key of a near neighbour, and what the neighbour adds to the chance of that key.
#[derive(Clone, Copy, Debug)]
struct Favoured {
    key: Key,
    extra_chance: f32,
}

#[derive(Clone, Debug)]
pub struct Prior<'a> {
    /// The chance of plain text.
    plain: f32,
    /// The chance of all shifts together, without what `favoured` adds.
    shifted: f32,
    /// The keys of the nearest sure message on each side.
    favoured: [Favoured; 2],
    /// The share of `shifted` that goes to the famous keys. The rest is spread over all shifts.
    famous_share: f32,
    /// The chance that the source hides every message.
    all_hidden: f32,
    /// What the chance of other ciphers and layers is multiplied by.
    recipe_factor: f32,
    /// Whether the last two sure messages before this one were both hidden.
    follows_hidden: bool,
    /// Whether the neighbours are [a run](Neighbourhood::is_run) of one key.
    is_in_run: bool,
    pub outlook: Outlook<'a>,
}

impl<'a> Prior<'a> {
    /// The prior of a message that has this `neighbourhood` and this `outlook`.
    #[inline]
    pub fn new(neighbourhood: &Neighbourhood, outlook: Outlook<'a>) -> Self {
        let source = Source::infer(neighbourhood, &outlook);
        let habits = KeyHabits::infer(neighbourhood, source);
        let key_of = |nearest: Option<Neighbour>| nearest.map_or(Key::default(), |near| near.key);
        let key_before = key_of(neighbourhood.before[0]);
        let key_after = key_of(neighbourhood.after[0]);

        let new_key_factor = habits.factor(None);
        let favour = |key: Key| {
            let extra_chance = if key == Key::default() || key.is_planned {
                0.0
            } else {
                source.fresh_chance(key) * (habits.factor(Some(key)) - new_key_factor)
            };
            Favoured { key, extra_chance }
        };
        // A key that both neighbours have is favoured once, since its factor takes in both sides.
        let second_key = if key_after == key_before { Key::default() } else { key_after };
        let favoured = [favour(key_before), favour(second_key)];

        let near_keys = [key_before, key_after];
        let is_near_recipe = near_keys.iter().any(|key| key.is_planned);
        let hidden_in_plain_source = source.plain * SOURCES[0].hidden;
        let recipe_factor = if !is_near_recipe && source.all_hidden > 0.9 {
            RECIPE_AMONG_SHIFTS
        } else {
            let hidden = source.hiding * source.hidden_share + hidden_in_plain_source;
            (2.0 * hidden).clamp(RECIPE_AMONG_PLAIN, 1.0)
        };

        // Neighbours under other ciphers show that the source hides messages, but not by shifts.
        let has_only_recipes =
            is_near_recipe && near_keys.iter().all(|key| key.is_planned || key.shift == 0);
        let all_hidden = if has_only_recipes { 0.0 } else { source.all_hidden };
        let shift_factor =
            if has_only_recipes { new_key_factor * SHIFT_AMONG_RECIPES } else { new_key_factor };
        Self {
            plain: source.plain + (1.0 - source.hidden_share) * habits.factor(Some(Key::default())),
            shifted: hidden_in_plain_source + source.hidden_share * shift_factor,
            favoured,
            famous_share: if all_hidden > 0.9 { 0.0 } else { FAMOUS_SHARE },
            all_hidden,
            recipe_factor,
            is_in_run: neighbourhood.is_run(),
            follows_hidden: neighbourhood.before.iter().all(|&near| key_of(near) != Key::default()),
            outlook,
        }
    }

    /// The prior of a message that has no neighbours.
    pub fn alone(outlook: Outlook<'a>) -> Self {
        Self::new(&Neighbourhood::default(), outlook)
    }

    /// This prior for a `text` that may have no letters of the alphabet that its neighbours' key is over.
    /// Such a key leaves the text as it came, so the key's chance goes to plain text.
    #[inline]
    pub fn for_script_of(mut self, config: &Config, text: &[u8]) -> Self {
        for near in self.favoured.iter_mut().filter(|near| near.extra_chance > 0.0) {
            if !config.languages.family(near.key).occurs_in(text) && !config.has_digits(text) {
                self.plain += std::mem::take(&mut near.extra_chance);
            }
        }
        self
    }

    /// Whether the message lies among plain ones. Hidden lines of a program say little for being
    /// hidden, so a high chance of plain text is not enough.
    #[inline]
    pub fn expects_plain(&self) -> bool {
        self.of_shift(Key::default()) > 0.5 && !self.follows_hidden
    }

    /// Whether other ciphers are likely enough to be sought in a text that shows no sign of one.
    #[inline]
    pub fn expects_recipes(&self) -> bool {
        self.recipe_factor >= RECIPE_EXPECTED
    }

    /// Drops the shifts among `candidates` that the user has ruled out.
    #[inline]
    pub fn keep_allowed(&self, config: &Config, candidates: &mut Candidates) {
        let given = self.outlook.given;
        if !given.is_empty() || !config.has_shifts(given) {
            candidates.list.retain(|shift| {
                shift.is_plain() || given.contains(&Recipe::of_shift(shift.key).rule)
            });
        }
    }

    /// The shifts whose chance is above that of the rest: the keys of the neighbours, the famous
    /// keys, and the keys that the user has given. A key may come more than once.
    pub fn favoured_keys(&self) -> impl Iterator<Item = Key> {
        let near = self.favoured.iter().filter(|near| near.extra_chance > 0.0).map(|near| near.key);
        let famous = FAMOUS_SHIFTS
            .iter()
            .filter(|_| self.famous_share > 0.0)
            .map(|famous| Key::caesar(0, famous.shift));
        let given = self
            .outlook
            .given
            .iter()
            .map(|&rule| Recipe::PLAIN.with(rule).key())
            .filter(|key| !key.is_planned);
        near.chain(famous).chain(given)
    }

    /// The chance that the whole message is under any shift but 0.
    #[inline]
    fn of_any_shift(&self) -> f32 {
        self.shifted + self.favoured[0].extra_chance + self.favoured[1].extra_chance
    }

    /// The chance that a whole message is under `key`, which is a bare shift.
    #[inline]
    pub fn of_shift(&self, key: Key) -> f32 {
        if !self.outlook.given.is_empty() {
            let plain = if self.outlook.expects_spans { 0.5 } else { PLAIN_BESIDE_A_KEY };
            return match key.shift {
                _ if self.outlook.given.contains(&Recipe::of_shift(key).rule) => 0.5,
                0 => plain,
                _ => 0.0,
            };
        } else if key.shift == 0 {
            return self.plain;
        }
        let is_key = |famous: &&FamousShift| Key::caesar(0, famous.shift) == key;
        let fame = FAMOUS_SHIFTS.iter().find(is_key).map_or(0.0, |famous| famous.share);
        let share = (1.0 - self.famous_share) / CHANGING_SHIFTS + self.famous_share * fame;
        self.shifted * share + self.of_keeping(key)
    }

    /// What the neighbours that have `key` add to its chance.
    #[inline]
    fn of_keeping(&self, key: Key) -> f32 {
        let extra = |near: &Favoured| if near.key == key { near.extra_chance } else { 0.0 };
        self.favoured.iter().map(extra).sum()
    }

    /// The chance of `candidate`, beyond what its score has paid for.
    #[inline]
    pub fn of(&self, candidate: &Candidate) -> f32 {
        let chance = match candidate.kind {
            Kind::Shift => self.of_shift(candidate.key),
            Kind::AroundMarkup(_) => self.of_shift(Key { is_planned: false, ..candidate.key }),
            Kind::Spans(_) => 1.0,
            Kind::Recipe(_) if self.outlook.is_cipher_known || !self.outlook.given.is_empty() => {
                1.0
            }
            Kind::Recipe(_) => self.recipe_factor,
        };
        match self.outlook.languages.get(candidate.lang) {
            Some(cost @ 1..) => chance * weight(-cost),
            _ => chance,
        }
    }

    /// The chance that the message is noise which was never shifted.
    #[inline]
    pub fn of_plain_noise(&self) -> f32 {
        // Noise of a few letters fools the first verdicts, and so the neighbours, but not the
        // sample.
        if self.outlook.sampled > 0 && self.outlook.doubts_shifts() && self.outlook.given.is_empty()
        {
            return if self.outlook.is_mostly_codes() { NOISE_AMONG_CODES } else { NOISE_IN_PLAIN };
        }
        NOISE_IN_PLAIN * self.of_shift(Key::default()) * (1.0 - self.all_hidden)
    }

    /// The chance that the message is noise which was shifted like any other message.
    #[inline]
    pub fn of_shifted_noise(&self) -> f32 {
        NOISE_IN_HIDDEN * self.of_any_shift()
    }

    /// The part of [that chance](Self::of_shifted_noise) in which the noise has `key` because a run of
    /// neighbours has. A single neighbour is no better a guide than the noise's own letters are.
    #[inline]
    pub fn of_noise_keeping(&self, key: Key) -> f32 {
        let counts = self.is_in_run && self.outlook.given.is_empty();
        if counts { NOISE_IN_HIDDEN * self.of_keeping(key).max(0.0) } else { 0.0 }
    }

    /// What it costs to suppose that only part of the message has a key, before the key is named.
    pub fn span_cost(&self) -> Eighths {
        let hidden = 1.0 - self.plain.min(1.0 - SOURCES[0].hidden);
        self.outlook.span_cost(bits::cost(f64::from(2.0 * hidden)).max(0))
    }

    /// The chance that a span has `key`, given that there is a span.
    #[inline]
    pub fn of_span_key(&self, key: Key) -> f32 {
        if !self.outlook.given.is_empty() {
            return f32::from(self.of_shift(key) > 0.0);
        }
        // The spans of a message need not keep to the key of its neighbours, so half of the chance
        // is spread evenly.
        0.5 * self.of_shift(key) / self.of_any_shift() + 0.5 / CHANGING_SHIFTS
    }

    /// The log of the odds that a name or some markup was left out of a shift. `custom` is what
    /// those odds are for that kind of name in general, and the sample of the input adds to it.
    pub fn markup_odds(&self, custom: Eighths) -> Eighths {
        self.outlook
            .markup
            .map_or(0, |sampled| custom + sampled.clamp(-MOST_FOR_MARKUP, MOST_FOR_MARKUP))
    }

    /// What it costs to suppose the recipe of a neighbour, whose own price is then not paid. The
    /// recipe `is_disputed` if the neighbour on the other side has another.
    pub fn borrowing_cost(&self, is_disputed: bool) -> Eighths {
        // Plain messages nearby make any recipe rare, but less so that of the nearest sure message.
        let refund = bits::cost(f64::from(self.recipe_factor)) / 2;
        (if is_disputed { DISPUTED } else { BORROWED }) - refund
    }
}
