//! What the first pass over a batch keeps for the decisions of the second pass, so that few
//! messages are scored twice.

use std::hint::select_unpredictable;

use super::candidate::{Candidate, Candidates};
use super::odds::odds;
use super::prior::Prior;
use crate::base::Eighths;
use crate::kernel::LANES;
use crate::recipe::{Key, Recipe};
use crate::score::LanguageCosts;
use crate::tuning::doubt::AMONG_SHIFTS;
use crate::tuning::noise::ENCODED;

/// The odds of a shift against the best shift, by its gap in eighths of a bit. A gap of 255 marks a
/// hopeless shift, whose odds are 0.
static BEHIND: [f32; 256] = {
    let mut all = [0.0; 256];
    let mut gap = 0;
    while gap < 255 {
        all[gap] = odds(-(gap as Eighths)) as f32;
        gap += 1;
    }
    all
};

/// The scores of one message under every shift of A to Z. Lane `s` of each array is for shift `s`.
#[derive(Clone, Copy, Default)]
pub struct Lanes {
    /// The number of the message in its batch.
    pub message: u32,
    /// The score of the best shift, less the cost of its language.
    pub score: i16,
    /// How far each shift is behind the best, in eighths of a bit up to 255.
    pub gaps: [u8; LANES],
    /// The language that suits each shift best.
    pub langs: [u8; LANES],
}

impl Lanes {
    /// The best shift, unless plain text is so close behind that a prior could put it ahead.
    #[inline]
    pub fn evident_shift(&self) -> Option<u8> {
        let best = self.gaps.iter().position(|&gap| gap == 0)?;
        (best == 0 || Eighths::from(self.gaps[0]) >= AMONG_SHIFTS).then_some(best as u8)
    }

    /// Adds the candidate for `shift`, unless the shift is hopeless. The lanes were scored at these
    /// language `costs`, which are refunded here because the prior charges for the language.
    #[inline]
    pub fn propose(
        &self,
        shift: u8,
        costs: &LanguageCosts,
        variants: f32,
        candidates: &mut Candidates,
    ) {
        let lane = usize::from(shift) % LANES;
        let lang = self.langs[lane];
        if self.gaps[lane] < u8::MAX {
            let score = Eighths::from(self.score) - Eighths::from(self.gaps[lane])
                + costs.get(lang).unwrap_or(0);
            candidates.list.push(Candidate {
                variants,
                ..Candidate::shift(Key::caesar(0, shift), lang, score)
            });
        }
    }

    /// Adds plain text, the shifts that `prior` favours, and the best other shift. The remaining
    /// shifts have the same prior as that best one, so they count as its variants.
    #[inline]
    pub fn propose_likeliest(
        &self,
        prior: &Prior,
        costs: &LanguageCosts,
        candidates: &mut Candidates,
    ) {
        // A shift that has been proposed is marked as hopeless here, so that it counts only once.
        let mut gaps = self.gaps;
        let mut take = |shift: u8| {
            if std::mem::replace(&mut gaps[usize::from(shift) % LANES], u8::MAX) < u8::MAX {
                self.propose(shift, costs, 0.0, candidates);
            }
        };
        take(0);
        prior.favoured_keys().filter(|key| key.family == 0).for_each(|key| take(key.shift));
        // With the shift in the low byte, one minimum finds both the least gap and its shift.
        let tagged = gaps.iter().zip(0..).map(|(&gap, shift)| u16::from_be_bytes([gap, shift]));
        let [least, best] = tagged.fold(u16::MAX, u16::min).to_be_bytes();
        if least < u8::MAX {
            // Four separate sums let the additions overlap. 28 lanes cover the 26 shifts.
            let mut sums = [0.0; 4];
            for four in gaps[..28].as_chunks::<4>().0 {
                sums = std::array::from_fn(|place| sums[place] + BEHIND[usize::from(four[place])]);
            }
            let all: f32 = sums.iter().sum();
            let variants = (all / BEHIND[usize::from(least)] - 1.0).max(0.0);
            self.propose(best, costs, variants, candidates);
        }
    }
}

/// What the first pass has kept of one message, and what its neighbours lend it.
#[derive(Clone, Copy, Default)]
pub struct Known<'a> {
    /// The message's scores by word rows.
    pub lanes: Option<&'a Lanes>,
    /// The message's shifts, if the rescorer read it.
    pub shifts: Option<&'a Candidates>,
    /// The message's shifts and recipes, if it was searched for other ciphers and layers.
    pub recipes: Option<&'a Candidates>,
    /// The recipes of the nearest sure messages before and after, unless those are bare shifts.
    pub borrowed: [Option<Recipe>; 2],
    /// Whether the message is among the [unsearched](Findings::unsearched) ones.
    pub is_unsearched: bool,
}

impl Known<'_> {
    /// The recipe that scores best for the whole message, if the message was searched for recipes.
    /// Otherwise this is [`Recipe::PLAIN`].
    pub fn best_recipe(&self) -> Recipe {
        self.recipes.map_or(Recipe::PLAIN, Candidates::best_recipe)
    }

    /// Whether the message is data whose words are not read.
    pub fn is_encoded(&self) -> bool {
        self.lanes.is_some_and(|lanes| Eighths::from(lanes.score) == ENCODED)
    }
}

/// What the first pass has kept of a batch. Messages are named by their numbers in the batch, and
/// each list is in the order of the messages.
#[derive(Default)]
pub struct Findings {
    /// Entries past `lane_count` mean nothing.
    lanes: Vec<Lanes>,
    lane_count: usize,
    /// For each message that has lanes: their place in `lanes`. Other entries mean nothing.
    lane_places: Vec<u32>,
    /// The shifts of the messages that have no lanes.
    pub shifts: Vec<(u32, Candidates)>,
    /// The other ciphers and layers of the messages that were searched for those.
    pub recipes: Vec<(u32, Candidates)>,
    /// The messages that look like a full line of Base64, and whose words have not been read.
    pub coded_lines: Vec<u32>,
    /// The messages of which a stretch reads far better under another shift than the rest.
    pub uneven: Vec<u32>,
    /// The messages whose key may be another in a reading or a language that has not been tried.
    pub unexplained: Vec<u32>,
    /// The messages that no shift explains, but that lack the signs of ciphertext. They are
    /// searched for other ciphers in full only if their context calls for that.
    pub unsearched: Vec<u32>,
    /// The number of odd pairs in each message of the input's opening, once the sample has been
    /// taken.
    pub odd_counts_in_opening: Vec<Option<u8>>,
}

/// The entry for `message` in a list that is in the order of the messages.
fn entry(list: &[(u32, Candidates)], message: usize) -> Option<&Candidates> {
    list.binary_search_by_key(&(message as u32), |(number, _)| *number).ok().map(|at| &list[at].1)
}

impl Findings {
    /// Forgets the last batch.
    pub fn clear(&mut self) {
        self.lane_count = 0;
        self.shifts.clear();
        self.recipes.clear();
        self.coded_lines.clear();
        self.uneven.clear();
        self.unexplained.clear();
        self.unsearched.clear();
        self.odd_counts_in_opening.clear();
    }

    /// Whether the first pass has found spans or other ciphers to be likely in `message`.
    #[inline]
    pub fn has_rivals(&self, message: usize) -> bool {
        entry(&self.recipes, message).is_some()
            || self.uneven.binary_search(&(message as u32)).is_ok()
    }

    /// Makes room for the lanes of `more` messages, out of a batch of `messages`.
    pub fn reserve(&mut self, more: usize, messages: usize) {
        self.lane_places.resize(self.lane_places.len().max(messages), 0);
        self.lanes.resize(self.lanes.len().max(self.lane_count + more + 2), Lanes::default());
    }

    /// Keeps `lanes` if they are `wanted`. [`reserve`](Self::reserve) must have made room. A branch
    /// on `wanted` would be hard to predict, so the lanes are written either way.
    #[inline(always)]
    pub fn keep(&mut self, lanes: Lanes, wanted: bool) {
        self.lanes[self.lane_count] = lanes;
        let place = &mut self.lane_places[lanes.message as usize];
        *place = select_unpredictable(wanted, self.lane_count as u32, *place);
        self.lane_count += usize::from(wanted);
    }

    /// What has been kept of `message`.
    #[inline]
    pub fn known(&self, message: usize) -> Known<'_> {
        Known {
            lanes: self.lanes(message),
            shifts: entry(&self.shifts, message),
            recipes: entry(&self.recipes, message),
            borrowed: [None; 2],
            is_unsearched: self.unsearched.binary_search(&(message as u32)).is_ok(),
        }
    }

    /// The lanes of `message`, if they were kept.
    #[inline]
    fn lanes(&self, message: usize) -> Option<&Lanes> {
        let place = *self.lane_places.get(message)? as usize;
        self.lanes[..self.lane_count].get(place).filter(|kept| kept.message as usize == message)
    }
}
