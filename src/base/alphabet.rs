//! Alphabets: the ring of symbols that a shift moves along, and how a user names or spells one.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::error::Error;
use super::text;

const LATIN: &str = "abcdefghijklmnopqrstuvwxyz";
const RU32: &str = "абвгдежзийклмнопрстуфхцчшщъыьэюя";
const RU33: &str = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя";
/// The alphabets that languages have of their own, each under the code of its language.
const NATIONAL: [(&str, &str); 8] = [
    ("da", "abcdefghijklmnopqrstuvwxyzæøå"),
    ("el", "αβγδεζηθικλμνξοπρστυφχψω"),
    ("es", "abcdefghijklmnñopqrstuvwxyz"),
    ("fi", "abcdefghijklmnopqrstuvwxyzåäö"),
    ("pl", "aąbcćdeęfghijklłmnńoóprsśtuwyzźż"),
    ("sv", "abcdefghijklmnopqrstuvwxyzåäö"),
    ("tr", "abcçdefgğhıijklmnoöprsştuüvyz"),
    ("uk", "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя"),
];
/// The names of the built-in alphabets, as error messages list them.
const NAMES: &str = "latin, da, el, es, fi, pl, sv, tr, uk, ru32, ru33, ascii94, ascii95, rot47";
/// An alphabet that is spelled out in more symbols than this is not taken for a mistyped name.
const LONGEST_NAME: usize = 12;

/// The most symbols of an alphabet. The score table grows with the cube of an alphabet's length,
/// and this limit keeps the table under 3 MiB.
const LONGEST: usize = 128;

/// The symbols that a cipher shifts, in order. Every other character stays as it is.
///
/// Parse one from a name (`latin`, `ru32`, `ru33`, `ascii94` or `rot47`, `ascii95`), from the code
/// of a language that has its own (`da`, `el`, `es`, `fi`, `pl`, `sv`, `tr`, `uk`), or from the
/// symbols themselves. Letters given in one case cover both cases, and keep theirs when shifted.
/// Any other alphabet is taken exactly as written.
///
/// ```
/// let spanish: decaesar::Alphabet = "abcdefghijklmnñopqrstuvwxyz".parse()?;
/// assert!("abca".parse::<decaesar::Alphabet>().is_err());
/// # Ok::<(), decaesar::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet {
    name: String,
    symbols: Vec<char>,
    /// The capital of each symbol; empty if the alphabet is taken exactly as written.
    capitals: Vec<char>,
    /// The place of each character, indexed by its code point less `first_code_point`.
    places: Vec<Option<Place>>,
    /// The lowest code point among the symbols and their capitals.
    first_code_point: u32,
    is_latin: bool,
}

/// Where a character stands in an alphabet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// The number of symbols before the character.
    pub index: u8,
    /// Whether the character is the capital of the symbol at `index`.
    pub capital: bool,
}

impl Alphabet {
    pub(crate) fn latin() -> Self {
        // Most models list this alphabet, and a copy is quicker to make.
        static BUILT: LazyLock<Alphabet> =
            LazyLock::new(|| Alphabet::build("latin", LATIN.chars().collect()));
        BUILT.clone()
    }

    /// ASCII's printable symbols.
    pub(crate) fn ascii(with_space: bool) -> Self {
        if with_space {
            Self::build("ascii95", (' '..='~').collect())
        } else {
            Self::build("ascii94", ('!'..='~').collect())
        }
    }

    /// The small letters of A to Z, and then the characters of `more`.
    pub(crate) fn latin_with(name: &str, more: &str) -> Self {
        Self::build(name, LATIN.chars().chain(more.chars()).collect())
    }

    /// The alphabet that the language with this `code` has of its own, if it has one.
    pub(crate) fn national(code: &str) -> Option<Self> {
        let (code, letters) = NATIONAL.iter().find(|(known, _)| *known == code)?;
        Some(Self::build(code, letters.chars().collect()))
    }

    fn named(name: &str) -> Option<Self> {
        Some(match &*name.to_ascii_lowercase() {
            "latin" => Self::latin(),
            "ru32" => Self::build("ru32", RU32.chars().collect()),
            "ru33" => Self::build("ru33", RU33.chars().collect()),
            "ascii94" | "rot47" => Self::ascii(false),
            "ascii95" => Self::ascii(true),
            code => return Self::national(code),
        })
    }

    fn build(name: &str, given: Vec<char>) -> Self {
        let (symbols, capitals) = both_cases(&given).unwrap_or((given, Vec::new()));
        let all = || symbols.iter().chain(&capitals).map(|&c| u32::from(c));
        let first = all().min().unwrap_or(0);
        let last = all().max().unwrap_or(0);
        let mut places = vec![None; (last - first + 1) as usize];
        for (letters, capital) in [(&symbols, false), (&capitals, true)] {
            for (&c, index) in letters.iter().zip(0..) {
                places[(u32::from(c) - first) as usize] = Some(Place { index, capital });
            }
        }
        let is_latin = symbols.iter().copied().eq(LATIN.chars());
        Self { name: name.to_owned(), is_latin, symbols, capitals, places, first_code_point: first }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The number of symbols, and so of keys.
    pub(crate) fn len(&self) -> usize {
        self.symbols.len()
    }

    pub(crate) fn symbols(&self) -> &[char] {
        &self.symbols
    }

    /// The symbols and their capitals.
    pub(crate) fn characters(&self) -> impl Iterator<Item = char> {
        self.symbols.iter().chain(&self.capitals).copied()
    }

    /// Whether the symbols are letters that keep their case, so that no shift changes a text's
    /// shape.
    pub(crate) fn keeps_case(&self) -> bool {
        !self.capitals.is_empty()
    }

    pub(crate) fn is_ascii(&self) -> bool {
        self.symbols.iter().all(char::is_ascii)
    }

    pub(crate) fn is_latin(&self) -> bool {
        self.is_latin
    }

    /// The shift from 0 to `len - 1` that has the effect of `shift`.
    pub(crate) fn reduce(&self, shift: i64) -> u8 {
        shift.rem_euclid(self.len() as i64) as u8
    }

    /// Where `c` stands, or `None` if `c` is not in the alphabet.
    #[inline]
    pub(crate) fn place(&self, c: char) -> Option<Place> {
        *self.places.get(u32::from(c).wrapping_sub(self.first_code_point) as usize)?
    }

    /// Whether this alphabet has any symbol of `other`.
    pub(crate) fn shares_symbol(&self, other: &Self) -> bool {
        let end = |alphabet: &Self| alphabet.first_code_point + alphabet.places.len() as u32;
        let ranges_overlap =
            self.first_code_point < end(other) && other.first_code_point < end(self);
        ranges_overlap && other.symbols.iter().any(|&c| self.contains(c))
    }

    pub(crate) fn contains(&self, c: char) -> bool {
        self.place(c).is_some()
    }

    /// `c` as a small letter. The alphabet's own pairing of cases comes before Unicode's.
    pub(crate) fn small(&self, c: char) -> char {
        let place = self.place(c).filter(|_| self.keeps_case());
        place.map_or_else(|| text::lower(c), |place| self.symbols[usize::from(place.index)])
    }

    /// `c` moved `steps` places on, where `steps` is at most `len`. A letter keeps its case, or
    /// becomes a capital if `upper` is set. A character outside the alphabet stays as it is.
    #[inline]
    pub(crate) fn turn(&self, c: char, steps: usize, upper: bool) -> char {
        let Some(place) = self.place(c) else { return c };
        let index = usize::from(place.index) + steps;
        let index = if index < self.len() { index } else { index - self.len() };
        if place.capital || (upper && self.keeps_case()) {
            self.capitals[index]
        } else {
            self.symbols[index]
        }
    }
}

/// The small and the capital forms of `given`, if they pair off one to one.
fn both_cases(given: &[char]) -> Option<(Vec<char>, Vec<char>)> {
    let has = |letters: [char; 2]| letters.iter().all(|letter| given.contains(letter));
    // Turkish pairs `ı` with `I`, and `i` with `İ`.
    let is_turkish = has(['ı', 'i']) || has(['I', 'İ']);
    let small = |&c: &char| if is_turkish && c == 'I' { 'ı' } else { text::lower(c) };
    let capital = |&c: &char| match c {
        'ß' => Some('ẞ'),
        'i' if is_turkish => Some('İ'),
        _ => {
            let mut upper = c.to_uppercase();
            upper.next().filter(|&first| upper.len() == 0 && first != c && small(&first) == c)
        }
    };
    let smalls: Vec<char> = given.iter().map(small).collect();
    let capitals: Vec<char> = smalls.iter().map(capital).collect::<Option<_>>()?;
    let is_whole = (0..given.len()).all(|i| given[i] == smalls[i] || given[i] == capitals[i]);
    (is_whole && smalls.len() < LONGEST && repeated(&smalls).is_none())
        .then_some((smalls, capitals))
}

/// What to tell a user whose `alphabet` looks like a word, and not like symbols in their order.
pub fn caution(alphabet: &Alphabet) -> Option<String> {
    let spec = &alphabet.name;
    let len = alphabet.len();
    let is_word = spec.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let is_like_a_name = is_word && len <= LONGEST_NAME && (len == 2 || !spec.bytes().is_sorted());
    (is_like_a_name && Alphabet::named(spec).is_none()).then(|| {
        format!("the alphabet '{spec}' is taken as those {len} symbols; the names are {NAMES}")
    })
}

/// The first symbol that occurs for a second time.
fn repeated(symbols: &[char]) -> Option<char> {
    (1..symbols.len()).find(|&i| symbols[..i].contains(&symbols[i])).map(|i| symbols[i])
}

impl FromStr for Alphabet {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self, Error> {
        if let Some(named) = Self::named(spec) {
            return Ok(named);
        }
        if matches!(spec.trim_end_matches(char::is_numeric), "latin" | "ru" | "ascii") {
            return Err(Error::bad_value(format!(
                "unknown alphabet '{spec}'; the names are {NAMES}"
            )));
        }
        let symbols: Vec<char> = spec.chars().collect();
        if !(2..=LONGEST).contains(&symbols.len()) {
            return Err(Error::bad_value(format!(
                "an alphabet is one of {NAMES}, or 2 to {LONGEST} symbols; this has {}",
                symbols.len()
            )));
        }
        if let Some(c) = symbols.iter().find(|c| c.is_control()) {
            return Err(Error::bad_value(format!(
                "the alphabet holds the control character {c:?}"
            )));
        }
        if let Some(c) = repeated(&symbols) {
            return Err(Error::bad_value(format!(
                "the alphabet repeats the letter '{c}', and is none of the names {NAMES}"
            )));
        }
        Ok(Self::build(spec, symbols))
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
