//! Finding the user's words under every key, by one search for all their ciphertexts.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::costs::{Costs, is_printable};
use super::key::{ByteKey, Width};
use super::stretch::{CribMatch, Reading, Stretch};
use crate::base::Error;

/// The fewest characters of a crib. One offset in 130 spells any two under some key.
const SHORTEST_CRIB: usize = 3;
/// The most characters of all cribs together. Each character takes up to 6,000 states of the search.
const MOST_CHARACTERS: usize = 1024;
/// Cribs of up to this many characters together are searched by a table, which is faster,
/// but takes a kibibyte for each state.
const MOST_FOR_A_TABLE: usize = 10;

/// How one pattern of the search was made.
struct Spelling {
    key: ByteKey,
    width: Width,
    is_as_typed: bool,
}

pub struct Cribs {
    search: AhoCorasick,
    /// One entry for each pattern of `search`.
    spellings: Vec<Spelling>,
}

/// `crib` as it was typed, in small letters, in capitals, and with one capital at its start.
fn in_each_case(crib: &str) -> BTreeSet<String> {
    let mut titled = crib.to_ascii_lowercase();
    titled[..1].make_ascii_uppercase();
    [crib.into(), crib.to_ascii_lowercase(), crib.to_ascii_uppercase(), titled].into()
}

/// The ways in which a file may hold `word` under `key`. A plain crib is no hit, though some key
/// makes it of the word in another case than was typed.
fn ciphertexts(word: &str, is_as_typed: bool, key: ByteKey) -> Vec<(Width, Vec<u8>)> {
    let narrow = Vec::from_iter(word.bytes().map(|byte| key.encrypt(byte)));
    if narrow == word.as_bytes() || (!is_as_typed && narrow.eq_ignore_ascii_case(word.as_bytes())) {
        return Vec::new();
    }
    let wide = |filler: u8| (Width::Wide, narrow.iter().flat_map(|&byte| [byte, filler]).collect());
    let mut all = Vec::from_iter(BTreeSet::from([0, key.encrypt(0)]).into_iter().map(wide));
    all.push((Width::Narrow, narrow));
    all
}

impl Cribs {
    /// Prepares the search for `cribs`.
    ///
    /// # Errors
    /// If a crib is too short or is not printable ASCII, or the cribs are too long together.
    pub fn new(cribs: &[String]) -> Result<Self, Error> {
        let is_fit = |crib: &&String| crib.len() >= SHORTEST_CRIB && crib.bytes().all(is_printable);
        if let Some(crib) = cribs.iter().find(|crib| !is_fit(crib)) {
            return Err(Error::bad_value(format!(
                "a crib for strings needs {SHORTEST_CRIB} or more characters of printable ASCII, \
                 not '{crib}'"
            )));
        }
        let characters: usize = cribs.iter().map(String::len).sum();
        if characters > MOST_CHARACTERS {
            return Err(Error::bad_value(format!(
                "the cribs for strings may have {MOST_CHARACTERS} characters in all"
            )));
        }
        let mut patterns = Vec::new();
        let mut spellings = Vec::new();
        for word in BTreeSet::from_iter(cribs.iter().flat_map(|crib| in_each_case(crib))) {
            let is_as_typed = cribs.contains(&word);
            for key in ByteKey::all() {
                for (width, pattern) in ciphertexts(&word, is_as_typed, key) {
                    patterns.push(pattern);
                    spellings.push(Spelling { key, width, is_as_typed });
                }
            }
        }
        let kind = (characters <= MOST_FOR_A_TABLE).then_some(AhoCorasickKind::DFA);
        let search = AhoCorasick::builder().kind(kind).build(patterns);
        Ok(Self { search: search.map_err(|error| Error::bad_value(error.to_string()))?, spellings })
    }

    /// Adds a stretch for each place in `bytes` that holds a crib under some key.
    pub fn find<'a>(&self, costs: &'a Costs, bytes: &'a [u8], stretches: &mut Vec<Stretch<'a>>) {
        // For each width and key, this is the end of the last stretch that was grown.
        let mut reached = [[0; ByteKey::INDICES]; 2];
        for found in self.search.find_overlapping_iter(bytes) {
            let Spelling { key, width, is_as_typed } = self.spellings[found.pattern()];
            let reached = &mut reached[width as usize][key.index()];
            if found.start() >= *reached
                && let Some(reading) = Reading::new(costs, bytes, key, width, found.start())
            {
                let stretch = reading.grow(found.range(), *reached);
                *reached = stretch.bytes.end;
                let crib = Some(CribMatch { bytes: found.range(), is_as_typed });
                stretches.push(Stretch { crib, ..stretch });
            }
        }
    }
}
