//! What a [`Config`] holds, and how it is made from options.

use std::ops::Range;
use std::sync::OnceLock;

use super::checks;
use crate::base::{Alphabet, Error};
use crate::ciphers::{self, CipherImpl, CribFilter};
use crate::kernel::Kernel;
use crate::options::{Case, Cipher, Digits, Keys, Method, Options};
use crate::recipe::{Caesar, CaesarSettings, Direction, Key, Recipe, Rule};
use crate::score::crib::{Cribs, Finds};
use crate::score::letters::LetterRows;
use crate::score::{Family, Languages};
use crate::selection::Selection;

/// Everything that follows from a run's options alone.
pub struct Config {
    /// The options as they were given, and the same with `all`, `rot13` and the like spelled out.
    pub(crate) given_options: Options,
    pub(crate) options: Options,
    pub(crate) kernel: Kernel,
    pub(crate) languages: Languages,
    pub(crate) selection: Selection,

    /// The code of each cipher, in the order of [`Cipher::ALL`].
    pub(super) kinds: Vec<Box<dyn CipherImpl>>,
    /// The ciphers whose keys are searched for. There are none if the key is given.
    pub(crate) searched: Vec<Cipher>,
    /// The key that the user has given, as a rule for each alphabet that can have that key.
    pub(crate) given: Vec<Rule>,
    /// The cipher that the user has named, if that is run as Caesar's over an alphabet of symbols.
    pub(super) symbol_cipher: Option<Cipher>,
    /// Whether there is more to find than Caesar's key: another cipher, or a layer.
    pub(crate) is_beyond_caesar: bool,
    /// For each cipher that has few keys: all of those. They are listed on first use.
    pub(super) small_keys: OnceLock<Vec<Vec<Rule>>>,

    /// Whether the words of a message can show that only part of the message is shifted.
    pub(crate) can_see_spans: bool,
    /// Whether a message may be given spans.
    pub(crate) may_take_spans: bool,
    /// For each alphabet: the shares of its letters, if the method counts letters.
    pub(crate) letter_rows: Option<Vec<LetterRows>>,

    /// For each common alphabet: the cribs, ready to be found under its shifts. Empty if there are
    /// no cribs.
    pub(crate) cribs: Vec<Cribs>,
    /// The cribs for each national alphabet, which few messages are searched for.
    pub(crate) national_cribs: Vec<Cribs>,
    pub(crate) lowercase_cribs: Vec<String>,
    /// For each list of `small_keys`: which of those keys could give a crib. Made on first use.
    pub(super) crib_filters: OnceLock<Vec<CribFilter>>,
}

/// The rules that the key in `options` stands for, or none if there is no key.
fn given_rules(
    options: &Options,
    languages: &Languages,
    kinds: &[Box<dyn CipherImpl>],
) -> Result<Vec<Rule>, Error> {
    let key = match (&options.key, options.shift, &options.cipher[..]) {
        (Some(_), Some(_), _) => {
            return Err(Error::conflict("give a key or a shift, and not both"));
        }
        // A blank is a byte of such a key like any other.
        (Some(key), _, [Cipher::RepeatingXor]) => key.clone(),
        (Some(key), ..) => key.trim().to_owned(),
        (_, Some(shift), _) => shift.to_string(),
        (.., [Cipher::Atbash]) => "atbash".into(),
        _ => return Ok(Vec::new()),
    };
    let cipher = match options.cipher[..] {
        [] => Cipher::Caesar,
        [only] => only,
        _ => return Err(Error::conflict("a key belongs to one cipher; name just that one")),
    };
    let reported = if cipher == Cipher::Atbash { Cipher::Affine } else { cipher };
    let mut rules = Vec::new();
    let mut wanted = None;
    for (number, family) in languages.numbered() {
        if family.script != usize::from(number) && cipher != Cipher::Caesar {
            continue;
        }
        let number = if cipher.has_alphabet() { number } else { 0 };
        match kinds[cipher as usize].parse(&family.alphabet, &key) {
            Ok(numbers) => rules.push(Rule::new(reported, number, &numbers)),
            Err(form) => wanted = wanted.or(Some(form)),
        }
    }
    rules.dedup();
    match wanted {
        Some(form) if rules.is_empty() => {
            Err(Error::bad_value(format!("the key of {cipher} is {form}, not '{key}'")))
        }
        _ => Ok(rules),
    }
}

impl Config {
    /// Prepares to decode with `options`, on this `kernel`.
    ///
    /// # Errors
    /// If an option is out of range, or two options do not fit together.
    pub fn new(options: &Options, kernel: Kernel) -> Result<Self, Error> {
        let config = Self::for_encrypting(options, kernel)?;
        checks::for_decoding(&config.options, &config.languages)?;
        Ok(config)
    }

    /// Prepares to encrypt, which needs no language to be written in the alphabet.
    ///
    /// # Errors
    /// If an option is out of range, or two options do not fit together.
    pub fn for_encrypting(given_options: &Options, kernel: Kernel) -> Result<Self, Error> {
        let mut options = given_options.spelled_out()?;
        // ROT47 and its kin have one implementation, whether they are named as a cipher or as an alphabet.
        let symbol_cipher = options.lone_symbol_cipher();
        if let Some(cipher) = symbol_cipher {
            options.alphabet = Some(Alphabet::ascii(cipher == Cipher::Ascii95));
            options.cipher = vec![Cipher::Caesar];
        }
        let languages = Languages::new(&options)?;
        checks::for_any_run(&options, &languages)?;
        let kinds: Vec<_> = Cipher::ALL
            .iter()
            .map(|&cipher| ciphers::kind(cipher, options.digits, kernel))
            .collect();
        let given = given_rules(&options, &languages, &kinds)?;
        let is_beyond_caesar = options.is_beyond_caesar();
        if let Some(key) = options.key.take_if(|_| !is_beyond_caesar) {
            // Caesar's key is a shift, and takes the path of one.
            options.shift = key.trim().parse().ok().or(Some(given[0].shift().into()));
        }
        let searched = match &options.cipher[..] {
            _ if !given.is_empty() => Vec::new(),
            [] => vec![Cipher::Caesar],
            named => named.to_vec(),
        };

        let has_words = |family: &Family| !family.models.is_empty() && family.alphabet.keeps_case();
        let can_see_spans = options.spans
            || (languages.families.iter().all(has_words) && searched.contains(&Cipher::Caesar));
        let is_all_shifted =
            options.no_spans || options.only.is_some() || options.digits != Digits::Keep;
        let letter_rows =
            languages.families.iter().map(|family| LetterRows::new(family, options.method));
        let spec = CaesarSettings {
            digits: options.digits,
            case: Case::Keep,
            direction: Direction::Decrypt,
            kernel,
        };
        let cribs_over = |(number, family): (u8, &Family)| {
            Cribs::new(&options.crib, number, Caesar::new(&family.alphabet, spec))
        };
        let cribs = languages.numbered().filter(|_| !options.crib.is_empty()).map(cribs_over);
        let mut cribs: Vec<Cribs> = cribs.collect::<Result<_, _>>()?;
        let national_cribs = cribs.split_off(cribs.len().min(languages.common().len()));
        Ok(Self {
            given_options: given_options.clone(),
            kernel,
            selection: Selection::new(options.only.as_deref())?,
            kinds,
            searched,
            given,
            symbol_cipher,
            is_beyond_caesar,
            small_keys: OnceLock::new(),
            can_see_spans,
            may_take_spans: options.spans || (can_see_spans && !is_all_shifted),
            letter_rows: (options.method != Method::Model).then(|| letter_rows.collect()),
            cribs,
            national_cribs,
            lowercase_cribs: options.crib.iter().map(|crib| crib.to_lowercase()).collect(),
            crib_filters: OnceLock::new(),
            languages,
            options,
        })
    }

    /// Whether all messages of an input must be seen, to find their one key, before any is decoded.
    pub fn finds_one_key(&self) -> bool {
        let may_run_on = self.given.iter().any(|rule| rule.cipher.may_run_on());
        self.options.keys == Keys::One && (self.given.is_empty() || may_run_on)
    }

    /// Whether the first part of the input must be seen, to learn its words, before any is decoded.
    pub fn learns(&self) -> bool {
        self.options.learn && (self.given.is_empty() || self.options.spans)
    }

    /// Whether every result lists its spans, even one that is shifted as a whole.
    pub fn lists_spans(&self) -> bool {
        self.options.spans
    }

    /// Whether reports name each message's cipher, key and layers.
    pub fn names_ciphers(&self) -> bool {
        let given = &self.given_options;
        given.all || given.unwrap || !given.cipher.is_empty() || given.key.is_some()
    }

    /// The number of shifts of the first alphabet.
    pub fn shift_count(&self) -> u8 {
        self.languages.families[0].alphabet.len() as u8
    }

    /// Caesar's key for any whole number, over the first alphabet.
    pub(crate) fn key_of_shift(&self, shift: i64) -> Key {
        Key::caesar(0, self.languages.families[0].alphabet.reduce(shift))
    }

    /// Whether the alphabets have only letters, so that no shift makes or moves any quoting.
    pub(crate) fn has_only_letters(&self) -> bool {
        self.languages.families.iter().all(|family| family.alphabet.keeps_case())
    }

    /// The flag that needs to see each message whole, if there is one.
    pub(crate) fn needs_whole_messages(&self) -> Option<&'static str> {
        match () {
            () if self.given_options.all => Some("--all"),
            () if self.selection.searches() => Some("--only"),
            () if self.options.spans => Some("--spans"),
            () if self.is_beyond_caesar => Some("--cipher or --unwrap"),
            () => None,
        }
    }

    /// Whether a message may be under Caesar's cipher, if its key is among those `given`.
    pub(crate) fn has_shifts(&self, given: &[Rule]) -> bool {
        given
            .first()
            .map_or(self.searched.contains(&Cipher::Caesar), |rule| rule.cipher == Cipher::Caesar)
    }

    /// `recipe` under the name that the user has given to its cipher.
    pub(crate) fn as_named(&self, recipe: Recipe) -> Recipe {
        match self.symbol_cipher {
            Some(cipher) if recipe.rule.shift() != 0 => {
                recipe.with(Rule::new(cipher, 0, recipe.rule.numbers()))
            }
            _ => recipe,
        }
    }

    /// Whether `text` has digits that a key moves.
    pub(crate) fn has_digits(&self, text: &[u8]) -> bool {
        self.options.digits == Digits::Shift && text.iter().any(u8::is_ascii_digit)
    }

    /// Widens a `span` of `text` over the numbers beside the span, if keys move digits.
    pub(crate) fn take_in_digits(&self, text: &[u8], span: &mut Range<usize>) {
        if self.options.digits == Digits::Keep {
            return;
        }
        span.start -=
            text[..span.start].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let after = &text[span.end..];
        let figures = after
            .iter()
            .take_while(|byte| byte.is_ascii_digit() || b" .,:-".contains(byte))
            .count();
        span.end +=
            after[..figures].iter().rposition(u8::is_ascii_digit).map_or(0, |last| last + 1);
    }

    pub(crate) fn has_cribs(&self) -> bool {
        !self.cribs.is_empty()
    }

    /// The cribs that some shift of a common alphabet gives in `text`.
    pub(crate) fn find_cribs(&self, text: &[u8]) -> Finds {
        let mut finds = Finds::new();
        self.cribs.iter().for_each(|cribs| cribs.find(text, &mut finds));
        finds
    }
}

#[cfg(test)]
impl Config {
    pub(crate) fn english() -> Self {
        Self::of("en", Kernel::default())
    }

    pub(crate) fn of(lang: &str, kernel: Kernel) -> Self {
        let lang = crate::model::Model::builtin(lang).unwrap();
        Self::new(&Options { lang, ..Options::default() }, kernel).unwrap()
    }
}
