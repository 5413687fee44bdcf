//! The third step of the cascade, the screen: all letter pairs of an excerpt, or of the whole
//! message, in every common alphabet.
//!
//! A key's *gain* is how far its pairs are ahead of "not language". A key is *in the running* if
//! its gain is close to the best gain of its script.

use smallvec::SmallVec;

use crate::base::{Fine, fine};
use crate::config::Config;
use crate::kernel::CLOSE;
use crate::recipe::Key;
use crate::score::{Excerpt, KeySet, Leaders, ShiftSet, Tally};
use crate::solve::evidence::Evidence;
use crate::tuning::pairs::*;

/// What the letter pairs of a message say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PairOutcome {
    /// No other key is in the running, and this one is ahead of noise by this margin.
    Settled(Key, Fine),
    /// Words must choose among these keys, of which there is at least one.
    Contenders(KeySet),
    /// This step cannot say.
    Open,
}

impl PairOutcome {
    /// This finding or, if it leaves the message open, that of the `next` step.
    #[inline]
    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Open) { next() } else { self }
    }
}

/// The best key of one family. The order of the fields makes the greater gain the greater value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FamilyBest {
    gain: Fine,
    key: Key,
    /// The gain of reading the text as spaced letters, such as `M E E T`.
    spaced_letters: Fine,
    /// Whether the family's alphabet is one of letters, rather than of symbols.
    keeps_case: bool,
}

pub struct Screen<'a> {
    config: &'a Config,
    /// The evidence of the last text that was gathered or narrowed.
    pub evidence: Evidence,
    /// For each family: the costs of the last text's pairs.
    tallies: Vec<Tally>,
    excerpt: Excerpt,
}

impl<'a> Screen<'a> {
    pub fn new(config: &'a Config) -> Self {
        let tallies = config.languages.common().iter().map(|_| Tally::default()).collect();
        Self { config, evidence: Evidence::default(), tallies, excerpt: Excerpt::default() }
    }

    /// Replaces the tallies with those of `text`. A family that does not occur gets no totals.
    fn tally(&mut self, text: &[u8]) {
        for (family, tally) in self.config.languages.families.iter().zip(&mut self.tallies) {
            tally.totals.clear();
            if family.occurs_in(text) {
                family.pairs().tally(self.config.kernel, &family.alphabet, text, tally);
            }
        }
    }

    /// Turns the tallies, which are those of `text`, into evidence.
    fn collect(&mut self, text: &[u8]) -> &Evidence {
        self.evidence.begin(self.config, text);
        let all = self.tallies.iter().zip(&mut self.evidence.families);
        for (tally, gains) in all.filter(|(tally, _)| !tally.totals.is_empty()) {
            let [noise, spaced_letters] = tally.others.map(fine);
            gains.shifts.extend(tally.totals.iter().map(|&total| noise - fine(total)));
            gains.spaced_letters = noise - spaced_letters;
        }
        &self.evidence
    }

    /// What the letter pairs and the cribs of `text` say for each key.
    pub fn gather(&mut self, text: &[u8]) -> &Evidence {
        self.tally(text);
        self.collect(text)
    }

    /// How far the best shift of the first family is ahead of "not language". Returns `None` if
    /// `text` has none of that family's symbols.
    pub fn margin(&mut self, text: &[u8]) -> Option<Fine> {
        self.tally(text);
        self.tallies[0].leaders(self.config.kernel).map(|leaders| leaders.gains[0])
    }

    /// The key that the tallies settle. The key must have the margin [`FITS`], and no other key may
    /// be close.
    ///
    /// This finds what [`narrow`] does, in a fraction of the time. A run with cribs, and a text in
    /// two scripts, are left open.
    fn leader(&self) -> PairOutcome {
        let mut best: Option<FamilyBest> = None;
        let mut rival_gain = None;
        let mut script = None;
        for ((number, family), tally) in self.config.languages.numbered().zip(&self.tallies) {
            let Some(Leaders { shift, gains, spaced_letters }) = tally.leaders(self.config.kernel)
            else {
                continue;
            };
            if self.config.has_cribs() || *script.get_or_insert(family.script) != family.script {
                return PairOutcome::Open;
            }
            let [gain, second_gain] = gains;
            let key = Key::caesar(number, shift);
            let keeps_case = family.alphabet.keeps_case();
            let of_family = Some(FamilyBest { gain, key, spaced_letters, keeps_case });
            let beaten_gain = best.min(of_family).map(|lesser| lesser.gain);
            rival_gain = rival_gain.max(Some(second_gain)).max(beaten_gain);
            best = best.max(of_family);
        }
        match best {
            Some(FamilyBest { gain, key, spaced_letters, keeps_case })
                if gain >= fine(FITS)
                    && rival_gain.max(Some(spaced_letters)) <= Some(floor(gain, keeps_case, 1)) =>
            {
                PairOutcome::Settled(key, gain)
            }
            _ => PairOutcome::Open,
        }
    }

    /// Settles a long message if an excerpt of it is clear. A shorter message is not tried, since
    /// cutting an excerpt costs as much as scoring three times its size. Nor is any message if
    /// there are cribs, which could lie anywhere.
    pub fn excerpt(&mut self, text: &[u8]) -> PairOutcome {
        if text.len() <= 4 * EXCERPT_BYTES || self.config.has_cribs() {
            return PairOutcome::Open;
        }
        let languages = &self.config.languages;
        let mut excerpt = std::mem::take(&mut self.excerpt);
        self.gather(excerpt.of(&languages.families, text, EXCERPT_BYTES));
        self.excerpt = excerpt;
        match narrow_within(self.config, &self.evidence, EXCERPT_CAUTION) {
            clear @ PairOutcome::Settled(_, margin) if margin >= fine(EXCERPT_FITS) => clear,
            _ => PairOutcome::Open,
        }
    }

    /// What all the pairs of `text` say. Only a text that has no letters is left open.
    pub fn whole(&mut self, text: &[u8]) -> PairOutcome {
        self.tally(text);
        self.leader().or_else(|| narrow(self.config, self.collect(text)))
    }
}

/// The keys that `evidence` leaves in the running: those close to the best of their script. A
/// lone key is settled if it reads as language.
pub fn narrow(config: &Config, evidence: &Evidence) -> PairOutcome {
    narrow_within(config, &evidence.with_cribs(), 1)
}

/// The gain that a rival must pass to be close to the `best` gain. The usual distance is multiplied
/// by `caution`, and at least doubled if the pairs fit too poorly to be trusted.
fn floor(best: Fine, keeps_case: bool, caution: Fine) -> Fine {
    // Pairs know little of punctuation, which an alphabet of symbols shifts too.
    let is_trusted = best >= fine(if keeps_case { FITS } else { BEYOND_DOUBT });
    best - fine(CLOSE) * caution.max(if is_trusted { 1 } else { 2 })
}

/// The [`MOST_READ_SINGLY`] best of `shifts` by their `gains`. There must be more shifts than that.
#[inline]
fn best_few(shifts: ShiftSet, gains: &[Fine]) -> ShiftSet {
    let mut ranked: SmallVec<[_; 128]> =
        shifts.iter().map(|shift| (-gains[usize::from(shift)], shift)).collect();
    let (best, _, _) = ranked.select_nth_unstable(MOST_READ_SINGLY);
    best.iter().map(|&(_, shift)| shift).collect()
}

/// Narrows the keys as [`narrow`] does, but ignores cribs, and keeps rivals in the running from
/// `caution` times as far behind.
fn narrow_within(config: &Config, evidence: &Evidence, caution: Fine) -> PairOutcome {
    let languages = &config.languages;
    let family_bests: SmallVec<[_; 4]> =
        evidence.families.iter().map(|gains| gains.shifts.iter().copied().max()).collect();
    let mut keys = KeySet::new();
    // The key and the gain that are settled if that key turns out to be the only one in the
    // running.
    let mut if_alone = None;
    for (((number, family), gains), family_best) in
        languages.numbered().zip(&evidence.families).zip(&family_bests)
    {
        let all = languages.families.iter().zip(&family_bests);
        let of_script = all.filter(|(other, _)| other.script == family.script);
        let script_best = of_script.filter_map(|(_, &best)| best).max().unwrap_or(0);
        let floor = floor(script_best, family.alphabet.keeps_case(), caution);
        let mut shifts = ShiftSet::above(&gains.shifts, floor);
        if !family.alphabet.keeps_case() && shifts.len() as usize > MOST_READ_SINGLY {
            shifts = best_few(shifts, &gains.shifts);
        }
        if let Some((shift, gain)) = shifts.iter().next().zip(*family_best) {
            let reads_as_language = script_best >= fine(FITS) && gains.spaced_letters <= floor;
            if_alone = reads_as_language.then_some((Key::caesar(number, shift), gain));
        }
        keys.push(shifts);
    }
    let count: u32 = keys.iter().map(|shifts| shifts.len()).sum();
    match if_alone {
        _ if count == 0 => PairOutcome::Open,
        Some((key, gain)) if count == 1 => PairOutcome::Settled(key, gain),
        _ => PairOutcome::Contenders(keys),
    }
}

#[test]
fn the_screen_settles_prose_and_passes_on_the_rest() {
    let config = Config::english();
    let sentence = "wkh ihuub ohdyhv dw qrrq dqg zh vkdoo eh rq lw ";
    let mut screen = Screen::new(&config);
    let settled =
        |finding| if let PairOutcome::Settled(key, _) = finding { Some(key.shift) } else { None };
    assert_eq!(settled(screen.whole(sentence.as_bytes())), Some(3));
    assert_eq!(settled(screen.excerpt(sentence.repeat(40).as_bytes())), Some(3));
    assert_eq!(screen.excerpt(sentence.as_bytes()), PairOutcome::Open);
    assert_eq!(screen.whole(b"12:30"), PairOutcome::Open);
    for text in ["uv", "w k h i h u u b o h d y h v", "xqz wvk jjpr qqzx"] {
        assert!(matches!(screen.whole(text.as_bytes()), PairOutcome::Contenders(_)), "{text}");
    }
}

#[test]
fn the_leader_of_the_tallies_is_what_narrowing_settles() {
    let text = include_str!("../../../data/test/ru-sentences.txt");
    let config = Config::of("ru", Default::default());
    let mut settled = 0;
    let mut screen = Screen::new(&config);
    for (line, len) in text.lines().zip((0..120).cycle()) {
        let text = &line.as_bytes()[len % 7..line.len().min(len + 7)];
        let hide = |c| config.languages.families[len % 2].alphabet.turn(c, len % 31, false);
        let text = String::from_iter(String::from_utf8_lossy(text).chars().map(hide)).into_bytes();
        let narrowed = Some(narrow(&config, screen.gather(&text)))
            .filter(|found| matches!(found, PairOutcome::Settled(..)));
        settled += usize::from(narrowed.is_some());
        assert_eq!(screen.leader(), narrowed.unwrap_or(PairOutcome::Open));
    }
    assert!((50..950).contains(&settled), "{settled}");
}
