//! The prior: how likely each kind of candidate is before its message is read.
//!
//! A source of messages is of one of three kinds: nearly all plain, mixed, or all hidden. A source
//! that hides messages also has a habit, of changing its key for each message or of keeping it. The
//! messages nearby say which kind and which habit this source has.

use super::candidate::{Candidate, Candidates, Kind};
use crate::base::{BIT, Eighths, bits, weight};
use crate::config::Config;
use crate::recipe::{Key, Recipe, Rule};
use crate::score::LanguageCosts;
use crate::tuning::context::*;

/// The most messages of a group that lie between a message and a neighbour that counts.
pub const REACH: usize = 32;

/// Each habit's chance of keeping the key over a distance.
static KEPT: [[f32; 3]; 2 * REACH + 1] = {
    let mut kept = [[1.0; 3]; 2 * REACH + 1];
    let mut i = 3;
    while i < 3 * kept.len() {
        kept[i / 3][i % 3] = kept[i / 3 - 1][i % 3] * HABITS[i % 3].keeps_key;
        i += 1;
    }
    kept
};

/// A sure message near the one that is being decided.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    /// Its key, which for plain text is the default one.
    pub key: Key,
    /// How many messages of the group away it is, from 1 to [`REACH`].
    pub distance: usize,
}

/// What the messages of the same group, nearby, say of one message.
#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbourhood {
    /// For each kind of source: the log of the odds of those messages, against all being plain.
    pub kinds: [Eighths; 3],
    /// The two nearest sure messages on each side, the nearer first.
    pub before: [Option<Neighbour>; 2],
    pub after: [Option<Neighbour>; 2],
    /// Whether the group is a column or a path, which seldom mixes plain and hidden messages.
    pub is_field: bool,
}

/// What the user and a sample of the input say of one message.
#[derive(Clone, Copy, Debug)]
pub struct Outlook<'a> {
    pub languages: LanguageCosts,
    /// How many sampled messages were surely plain, shifted in part, shifted as a whole, and under a
    /// cipher that the run does not search for.
    pub plain: u32,
    pub partial: u32,
    pub whole: u32,
    pub other: u32,
    /// How many messages were sampled.
    pub sampled: u32,
    /// Whether the user expects spans.
    pub expects_spans: bool,
    /// The odds that names and markup stay plain in this input. A message that is being sampled has
    /// none, and goes by its own evidence alone.
    pub markup: Option<Eighths>,
    /// The only rules that a message may have besides being plain, if those are known.
    pub given: &'a [Rule],
    /// Whether the message is known to be under the one cipher that is searched for.
    pub is_cipher_known: bool,
}

impl<'a> Outlook<'a> {
    /// The outlook of a message that stands alone, whose key is among those `given` if there are any.
    pub fn alone(config: &Config, given: &'a [Rule]) -> Self {
        Self {
            languages: config.languages.costs,
            plain: 0,
            partial: 0,
            whole: 0,
            other: 0,
            sampled: 0,
            expects_spans: config.options.spans,
            markup: Some(0),
            given,
            is_cipher_known: config.is_cipher_known(),
        }
    }

    /// What the sample adds to the odds of a plain source. It has seen more than the neighbours, which
    /// may all lie in one table of codes.
    #[inline]
    fn plain_odds(&self) -> Eighths {
        let log = |count: u32| bits::among((count as usize + 1).min(128));
        2 * (log(self.plain) - log(RAREST_SHIFTS * self.whole)).max(0)
    }

    /// Whether the sample has too few shifted messages for letter pairs alone to be believed.
    #[inline]
    pub fn doubts_shifts(&self) -> bool {
        RAREST_SHIFTS * (self.whole + self.partial) <= self.sampled
    }

    /// Whether the sample has messages of which only part is shifted, or more than the letters.
    pub fn shows_parts(&self) -> bool {
        self.partial + self.other > 0 || self.markup >= Some(PLAIN_MARKUP)
    }

    /// The least that supposing a span can cost, whatever the neighbours are.
    pub fn least_span_cost(&self) -> Eighths {
        if self.partial > 0 || self.expects_spans { EXPECTED_SPAN } else { UNEXPECTED_SPAN }
    }
}

#[derive(Clone, Debug)]
pub struct Prior<'a> {
    /// The chance of plain text.
    plain: f32,
    /// The chance of all shifts together, but for what `favoured` and `famous` add.
    shifted: f32,
    /// The keys of the nearest sure messages, each with what it adds to that key's chance.
    favoured: [(Key, f32); 2],
    /// The share of `shifted` that goes by habit rather than by chance, and so to the famous keys.
    famous: f32,
    /// The chance that the source hides every message.
    all_hidden: f32,
    /// What the chance of other ciphers and layers is multiplied by.
    recipes: f32,
    pub outlook: Outlook<'a>,
}

fn product(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[0] * b[0], a[1] * b[1], a[2] * b[2]]
}

/// For each habit: how much likelier than by `chance` a key is, at `distance` from another key that
/// `is_same` or not.
#[inline]
fn step(distance: usize, is_same: bool, chance: f32) -> [f32; 3] {
    let gain = if is_same { 1.0 / chance } else { 0.0 };
    KEPT[distance].map(|kept| 1.0 - kept + kept * gain)
}

impl<'a> Prior<'a> {
    /// The prior of a message in this `neighbourhood`.
    #[inline]
    pub fn new(neighbourhood: &Neighbourhood, outlook: Outlook<'a>) -> Self {
        let Neighbourhood { kinds, before, after, is_field } = *neighbourhood;
        let kinds = [kinds[0] + outlook.plain_odds(), kinds[1], kinds[2]];
        let most = kinds[0].max(kinds[1]).max(kinds[2]);
        let start = |kind: &SourceKind| if is_field { kind.among_fields } else { kind.chance };
        let weights = product(
            kinds.map(|odds| weight((odds - most).max(-40 * BIT))),
            SOURCES.each_ref().map(start),
        );
        let total = weights[0] + weights[1] + weights[2];
        let [plain_source, mixed, all_hidden] = weights.map(|weight| weight / total);
        let hiding = (mixed + all_hidden).max(f32::MIN_POSITIVE);
        let rate = (mixed * SOURCES[1].hidden + all_hidden * SOURCES[2].hidden) / hiding;
        let rate = rate.max(SOURCES[1].hidden);

        // The chances within a source that hides messages, by the habits that the neighbours show.
        let by_chance = |key: Key| if key == Key::default() { 1.0 - rate } else { rate / 25.0 };
        let link =
            |a: Option<Neighbour>, b: Option<Neighbour>, distance: fn(usize, usize) -> usize| {
                let Some((a, b)) = a.zip(b) else { return [1.0; 3] };
                step(
                    distance(a.distance, b.distance),
                    a.key == b.key && !a.key.is_planned,
                    by_chance(a.key),
                )
            };
        let habits = product(
            link(before[0], before[1], usize::abs_diff),
            link(after[0], after[1], usize::abs_diff),
        );
        let habits = product(habits, HABITS.map(|habit| habit.chance));
        let likelihood = |steps: [f32; 3]| product(habits, steps).iter().sum::<f32>();
        let scale = hiding / likelihood(link(before[0], after[0], |a, b| a + b));
        let factor = |key: Option<Key>| {
            let side = |neighbour: Option<Neighbour>| {
                neighbour.map_or([1.0; 3], |own| {
                    step(own.distance, Some(own.key) == key, by_chance(own.key))
                })
            };
            scale * likelihood(product(side(before[0]), side(after[0])))
        };
        let stranger = factor(None);
        let [left, right] =
            [before[0], after[0]].map(|own| own.map_or(Key::default(), |own| own.key));
        let favour = |key: Key| match key == Key::default() || key.is_planned {
            true => (key, 0.0),
            false => (key, by_chance(key) * (factor(Some(key)) - stranger)),
        };
        let hidden = hiding * rate + plain_source * SOURCES[0].hidden;
        let has_shifts = [left, right].iter().all(|key| !key.is_planned) && all_hidden > 0.9;
        let is_recipe = |key: &Key| key.is_planned;
        let has_only_recipes = [left, right].iter().any(is_recipe)
            && [left, right].iter().all(|key| key.is_planned || key.shift == 0);
        // Neighbours under other ciphers show that the source hides messages, but not by shifts.
        let all_hidden = if has_only_recipes { 0.0 } else { all_hidden };
        let stranger = if has_only_recipes { stranger * SHIFT_AMONG_RECIPES } else { stranger };
        Self {
            plain: plain_source + (1.0 - rate) * factor(Some(Key::default())),
            shifted: plain_source * SOURCES[0].hidden + rate * stranger,
            favoured: [favour(left), favour(if right == left { Key::default() } else { right })],
            famous: if all_hidden > 0.9 { 0.0 } else { FAMOUS_SHARE },
            all_hidden,
            recipes: if has_shifts {
                RECIPE_AMONG_SHIFTS
            } else {
                (2.0 * hidden).clamp(RECIPE_AMONG_PLAIN, 1.0)
            },
            outlook,
        }
    }

    /// The prior of a message that stands alone.
    pub fn alone(outlook: Outlook<'a>) -> Self {
        Self::new(&Neighbourhood::default(), outlook)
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

    /// The shifts whose chance is above that of the rest.
    pub fn favoured_keys(&self) -> impl Iterator<Item = Key> {
        let famous =
            FAMOUS_SHIFTS.iter().filter(|_| self.famous > 0.0).map(|own| Key::caesar(0, own.0));
        let given = self
            .outlook
            .given
            .iter()
            .map(|&rule| Recipe::PLAIN.with(rule).key())
            .filter(|key| !key.is_planned);
        self.favoured.iter().filter(|own| own.1 > 0.0).map(|own| own.0).chain(famous).chain(given)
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
        let is_famous = |own: &&(u8, f32)| Key::caesar(0, own.0) == key;
        let fame = FAMOUS_SHIFTS.iter().find(is_famous).map_or(0.0, |own| own.1);
        let favour: f32 =
            self.favoured.iter().map(|own| if own.0 == key { own.1 } else { 0.0 }).sum();
        self.shifted * ((1.0 - self.famous) / 25.0 + self.famous * fame) + favour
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
            Kind::Recipe(_) => self.recipes,
        };
        match self.outlook.languages.get(candidate.lang) {
            Some(cost @ 1..) => chance * weight(-cost),
            _ => chance,
        }
    }

    /// The chance that the message is noise which was never shifted.
    #[inline]
    pub fn of_plain_noise(&self) -> f32 {
        // Noise of a few letters fools the first verdicts, and so the neighbours, but not the sample.
        if self.outlook.sampled > 0 && self.outlook.doubts_shifts() && self.outlook.given.is_empty()
        {
            return NOISE_IN_PLAIN;
        }
        NOISE_IN_PLAIN * self.of_shift(Key::default()) * (1.0 - self.all_hidden)
    }

    /// The chance that the message is noise which was shifted like any other message.
    #[inline]
    pub fn of_shifted_noise(&self) -> f32 {
        NOISE_IN_HIDDEN * (self.shifted + self.favoured[0].1 + self.favoured[1].1)
    }

    /// What it costs to suppose that only part of the message has a key, before the key is named.
    pub fn span_cost(&self) -> Eighths {
        let Outlook { partial, whole, sampled, expects_spans, .. } = self.outlook;
        let log = |count: u32| bits::among((count as usize).min(128));
        let hidden = 1.0 - self.plain.min(1.0 - SOURCES[0].hidden);
        let among_plain = bits::cost(f64::from(2.0 * hidden)).max(0);
        let among_whole = 3 * log(whole + 1) / 2;
        let unseen = match expects_spans {
            true => (among_plain / 2).max(among_whole),
            false => UNEXPECTED_SPAN - EXPECTED_SPAN + among_plain.max(among_whole),
        };
        // One sampled message in many may have seemed partial by chance, so rarity counts thrice.
        let seen =
            if partial > 0 { 3 * (log(sampled) - log(partial) - BIT).max(0) } else { unseen };
        EXPECTED_SPAN + seen.min(unseen)
    }

    /// The chance that a span has `key`, given that there is a span.
    #[inline]
    pub fn of_span_key(&self, key: Key) -> f32 {
        if !self.outlook.given.is_empty() {
            return f32::from(self.of_shift(key) > 0.0);
        }
        let all = self.shifted + self.favoured[0].1 + self.favoured[1].1;
        // The spans of a message need not keep to the key of its neighbours.
        0.5 * self.of_shift(key) / all + 0.5 / 25.0
    }

    /// The odds that a name or some markup was left out of a shift, where `custom` gives those odds.
    pub fn markup_odds(&self, custom: Eighths) -> Eighths {
        self.outlook
            .markup
            .map_or(0, |sampled| custom + sampled.clamp(-MOST_FOR_MARKUP, MOST_FOR_MARKUP))
    }

    /// What it costs to suppose the recipe of a neighbour, whose own price is then not paid.
    pub fn borrowing_cost(&self, is_disputed: bool) -> Eighths {
        // Plain messages nearby make any recipe rare, but less so that of the nearest sure message.
        let refund = bits::cost(f64::from(self.recipes)) / 2;
        (if is_disputed { DISPUTED } else { BORROWED }) - refund
    }
}
