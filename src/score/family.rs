//! The languages of a run, grouped into families. A *family* is one alphabet with the languages
//! that may be written in it.
//!
//! A language goes by its number among the run's models, which is called `lang`. Alphabets that
//! share letters, as the two Russian ones do, are *kindred*.
//!
//! A *national* family has an alphabet that adds letters to a kindred one, as Polish does to A to Z
//! and Ukrainian to Russian. Those are its *own* letters. Most texts of a script could be in any of
//! its national alphabets, and few are. So the quick steps see only the other, *common* families,
//! and a national family is read only for a reason.
//!
//! A language that is in a common family and in a national one has a second number for the latter.
//! The sample of an input counts languages by their numbers, and so learns the alphabet too.

use std::sync::OnceLock;

use super::lexicon::{Lexicon, Tables};
use super::pairs::PairRows;
use super::shifts::{KeySet, ShiftSet};
use super::spelling::Spelling;
use crate::base::mask::mask_where;
use crate::base::{Alphabet, Eighths, Error, text};
use crate::kernel::LANES;
use crate::model::{Model, NumberedModel};
use crate::options::{Method, Options};
use crate::recipe::Key;
use crate::tuning::context::{FEW_LANGUAGES, NATIONAL_ALPHABET, UNEXPECTED_LANGUAGE};

/// The most languages that one run weighs. Even with four alphabets for each language, a family's
/// number then fits a byte.
pub const MAX_MODELS: usize = 32;

/// The models of a run, and their families.
pub struct Languages {
    /// The model of each language number. The second numbers of languages come last.
    pub models: Vec<Model>,
    /// For each second number, in order: the first number of the same language.
    first_numbers: Vec<u8>,
    /// The common families, and then the national ones.
    pub families: Vec<Family>,
    /// The number of common families.
    common: usize,
    /// How many of the first models are expected. The other models are tried only on texts where
    /// the expected ones fail.
    expected: usize,
    /// What each language costs before anything is known of the input.
    pub costs: LanguageCosts,
    /// The number of slots of all families together; see [`Languages::slot`].
    slots: usize,
}

/// What it costs to suppose each of a run's languages, in eighths of a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LanguageCosts(pub [u8; MAX_MODELS]);

impl LanguageCosts {
    /// The value that stands for a language in which no text is read.
    pub const UNREAD: u8 = u8::MAX;
    /// The costs under which no language is read.
    pub const NONE: Self = Self([Self::UNREAD; MAX_MODELS]);

    /// The cost of language number `lang`, if texts are read in it.
    #[inline]
    pub fn get(&self, lang: u8) -> Option<Eighths> {
        let cost = self.0[usize::from(lang) % MAX_MODELS];
        (cost != Self::UNREAD).then_some(cost.into())
    }

    /// Makes every language unread that costs more than `most`, except for the first `expected`
    /// languages.
    pub fn up_to(mut self, most: Eighths, expected: usize) -> Self {
        let most = most.clamp(0, u8::MAX.into()) as u8;
        for (cost, lang) in self.0.iter_mut().zip(0..) {
            *cost = if (*cost > most) & (lang >= expected as u8) { Self::UNREAD } else { *cost };
        }
        self
    }

    /// A bit for each language number, which is set if the language costs at most `most`.
    #[inline]
    pub fn within(&self, most: Eighths) -> u32 {
        let most = most.clamp(0, Eighths::from(Self::UNREAD - 1)) as u8;
        mask_where(|lang| self.0[lang] <= most)
    }

    /// A bit for each language number, which is set if texts are read in the language.
    #[inline]
    pub fn read(&self) -> u32 {
        self.within(Eighths::MAX)
    }

    /// Makes language number `lang` one that texts are read in, at no more than `cost`.
    pub fn admit(&mut self, lang: u8, cost: Eighths) {
        let entry = &mut self.0[usize::from(lang)];
        *entry = (*entry).min(cost as u8);
    }

    /// The number of languages that texts are read in.
    pub fn count(&self) -> usize {
        self.0.iter().map(|&cost| u8::from(cost != Self::UNREAD)).sum::<u8>().into()
    }
}

impl Languages {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let mut models = models(options)?;
        let expected = if options.leaves_languages_open() || options.expects_first_language {
            1
        } else {
            models.len()
        };
        let mut costs = LanguageCosts::NONE;
        for lang in 0..models.len() {
            costs.admit(lang as u8, if lang < expected { 0 } else { UNEXPECTED_LANGUAGE });
        }
        let mut groups = match &options.alphabet {
            Some(given) => vec![Group::of_knowing(&models, given)],
            None => Group::by_alphabet(&models),
        };

        // A known key and a count of letters are too little to tell A to Z from a national
        // alphabet, so those runs keep to the alphabets that the model files list.
        let is_searched = options.method == Method::Model && !options.has_key();
        let mut first_numbers = Vec::new();
        for lang in (0..models.len()).filter(|_| is_searched && options.alphabet.is_none()) {
            let model = models[lang].clone();
            if let Some(alphabet) = model.national_alphabet().filter(|_| models.len() < MAX_MODELS)
            {
                let second = models.len() as u8;
                let cost = if lang < expected { NATIONAL_ALPHABET } else { UNEXPECTED_LANGUAGE };
                costs.admit(second, cost);
                first_numbers.push(lang as u8);
                models.push(model.clone());
                groups
                    .push(Group { alphabet, models: vec![NumberedModel { lang: second, model }] });
            }
        }
        let families = families(groups, expected, is_searched);
        let common = families.iter().filter(|family| !family.is_national()).count();
        let slots = families.iter().map(|family| slots(&family.alphabet)).sum();
        Ok(Self { models, first_numbers, families, common, expected, costs, slots })
    }

    /// Each of the run's models once, without the second numbers.
    pub fn distinct_models(&self) -> &[Model] {
        &self.models[..self.models.len() - self.first_numbers.len()]
    }

    /// The first number of language number `lang`, which differs only if `lang` is a second number.
    pub fn first_number(&self, lang: u8) -> u8 {
        let place = usize::from(lang).checked_sub(self.distinct_models().len());
        place.map_or(lang, |place| self.first_numbers[place])
    }

    /// Whether language number `lang` also has a second number, for its national alphabet.
    pub fn has_second_number(&self, lang: u8) -> bool {
        self.first_numbers.contains(&lang)
    }

    /// `costs` without the languages that have many accents and cost at least `least`, for reading
    /// a text in ASCII. An expected language is dropped only if it is one of many, and
    /// `drops_expected` is set.
    #[inline]
    pub fn for_ascii(
        &self,
        mut costs: LanguageCosts,
        least: Eighths,
        drops_expected: bool,
    ) -> LanguageCosts {
        let kept = if drops_expected { self.firmly_expected() } else { self.expected };
        for (cost, model) in costs.0.iter_mut().zip(&self.models).skip(kept) {
            if (least as u8..LanguageCosts::UNREAD).contains(cost) && model.has_many_accents() {
                *cost = LanguageCosts::UNREAD;
            }
        }
        costs
    }

    /// The families that are not national. They come first, so their numbers are their indexes.
    #[inline]
    pub fn common(&self) -> &[Family] {
        &self.families[..self.common]
    }

    /// Each national family, with its number.
    pub fn national(&self) -> impl Iterator<Item = (u8, &Family)> + Clone {
        (self.common as u8..).zip(&self.families[self.common..])
    }

    /// The national family that language number `lang` is written in, with its number.
    pub fn national_of(&self, lang: u8) -> Option<(u8, &Family)> {
        self.national().find(|(_, family)| family.models.iter().any(|own| own.lang == lang))
    }

    /// Whether the first family of a national `family`'s script has the same language, and so can
    /// read that language's plain text.
    pub fn shares_language(&self, family: &Family) -> bool {
        family.models.iter().all(|own| self.first_number(own.lang) != own.lang)
    }

    pub fn expected_models(&self) -> &[Model] {
        &self.models[..self.expected]
    }

    /// How many of the first languages a decision reads, however unlikely the sample has made them.
    /// A user who names many languages has no reason to expect each.
    pub fn firmly_expected(&self) -> usize {
        if self.expected <= FEW_LANGUAGES { self.expected } else { 1 }
    }

    /// The family that `key` belongs to.
    pub fn family(&self, key: Key) -> &Family {
        &self.families[usize::from(key.family)]
    }

    /// The *slot* of one of Caesar's keys: its index when the shifts of all families are laid end
    /// to end. Each family takes whole vectors of slots, so some slots stand for no key.
    #[inline]
    pub fn slot(&self, key: Key) -> usize {
        self.family(key).first_slot + usize::from(key.shift)
    }

    /// The number of slots of all families together.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Each family, with the number that keys call it by.
    pub fn numbered(&self) -> impl Iterator<Item = (u8, &Family)> + Clone {
        (0..).zip(&self.families)
    }

    /// Each family with its number, except that only the first of several kindred families is
    /// listed.
    pub fn scripts(&self) -> impl Iterator<Item = (u8, &Family)> + Clone {
        self.numbered().filter(|(number, family)| family.script == usize::from(*number))
    }

    /// As [`Languages::scripts`], except that a national family stands for its script if `text` has
    /// its own letters, and no other family has its language.
    pub fn scripts_of<'s>(&'s self, text: &[u8]) -> impl Iterator<Item = (u8, &'s Family)> {
        self.scripts().map(move |(number, first)| {
            let stands_in = |(_, family): &(u8, &Family)| {
                family.script == first.script
                    && !self.shares_language(family)
                    && family.has_own_letters(text)
            };
            let national = if text.is_ascii() { None } else { self.national().find(stands_in) };
            national.unwrap_or((number, first))
        })
    }

    /// All shifts of the families that `wanted` accepts, and no shift of the others. `wanted` gets
    /// each family with its number.
    pub fn shifts_where(&self, wanted: impl Fn(u8, &Family) -> bool) -> KeySet {
        let shifts = |(number, family): (u8, &Family)| {
            if wanted(number, family) { family.all_shifts() } else { ShiftSet::default() }
        };
        self.numbered().map(shifts).collect()
    }

    /// A new family for `alphabet`, with those of the run's expected languages that know its
    /// letters.
    pub fn family_for(&self, alphabet: &Alphabet) -> Family {
        let group = Group::of_knowing(self.expected_models(), alphabet);
        families(vec![group], self.expected, false).swap_remove(0)
    }

    /// The name of the model that a verdict calls `lang`.
    pub fn name(&self, lang: u8) -> &str {
        self.models[usize::from(lang)].name()
    }
}

/// One alphabet, with the languages that may be written in it. The family's tables are built on
/// first use, so a family that is never used costs next to nothing.
pub struct Family {
    pub alphabet: Alphabet,
    pub models: Vec<NumberedModel>,
    /// How many of the first models are expected: at least one, if the family has any.
    expected: usize,
    /// The number of the first family whose alphabet shares a symbol with this one, which may be
    /// this family itself. Kindred families therefore have the same `script`.
    pub script: usize,
    /// For each byte: whether the UTF-8 of one of the alphabet's characters starts with that byte.
    pub starts_symbol: [bool; 256],
    /// The bytes for which `starts_symbol` is true.
    opening_bytes: Vec<u8>,
    /// The slot of the family's shift 0, which is a multiple of [`LANES`].
    first_slot: usize,
    /// The characters that a kindred common alphabet has and this alphabet lacks.
    strays: Vec<char>,
    /// The own letters of a national family, in both cases. A common family has none.
    own_letters: Vec<char>,
    /// For each byte: a bit for the six low bits of each last byte that follows it in an own
    /// letter.
    own_endings: Box<[u64; 256]>,
    /// The number of letters that noise is drawn from. A national family goes by the first alphabet
    /// of its script, so that the scores of the two can be compared.
    noise_letters: usize,
    pairs: OnceLock<PairRows>,
    /// For each model: the costs of letter pairs in that language alone.
    pairs_by_model: Vec<OnceLock<Box<PairRows>>>,
    lexicon: OnceLock<Lexicon>,
    spellings: Vec<OnceLock<Spelling>>,
}

impl Family {
    #[inline]
    pub fn is_national(&self) -> bool {
        !self.own_letters.is_empty()
    }

    /// Whether the family is national, and `bytes` have one of its own letters.
    pub fn has_own_letters(&self, bytes: &[u8]) -> bool {
        if !self.is_national() || bytes.is_ascii() {
            return false;
        }
        // The test of the last two bytes spares nearly all characters from being decoded.
        let continues_character = |_, next: u8| next & 0xC0 == 0x80;
        let may_end_one =
            |at: usize| self.own_endings[usize::from(bytes[at])] >> (bytes[at + 1] % 64) & 1 != 0;
        text::pairs_where(bytes, continues_character).any(may_end_one)
            && text::char_ranges(bytes)
                .any(|(c, range)| range.len() > 1 && self.own_letters.contains(&c))
    }

    /// The slot after the last one of the family.
    pub fn end_slot(&self) -> usize {
        self.first_slot + slots(&self.alphabet)
    }

    /// The models that letter pairs, prices and the search for other ciphers go by.
    pub fn expected_models(&self) -> &[NumberedModel] {
        &self.models[..self.expected]
    }

    /// The expected models that a plaintext is priced in, each with its index. A text that
    /// `is_ascii` is spared the languages with many accents, unless few languages are expected.
    pub fn priced_models(&self, is_ascii: bool) -> impl Iterator<Item = (usize, &NumberedModel)> {
        let are_all_priced = !is_ascii || self.expected <= FEW_LANGUAGES;
        let all = self.expected_models().iter().enumerate();
        all.filter(move |(index, own)| {
            are_all_priced || *index == 0 || !own.model.has_many_accents()
        })
    }

    /// The index of language number `lang` among the family's models, or 0 if the family lacks that
    /// language.
    pub fn model_of(&self, lang: u8) -> usize {
        self.models.iter().position(|numbered| numbered.lang == lang).unwrap_or(0)
    }

    /// The costs of letter pairs, for the family's expected languages together.
    pub fn pairs(&self) -> &PairRows {
        self.pairs.get_or_init(|| {
            PairRows::new(&self.alphabet, self.strays.clone(), self.expected_models())
        })
    }

    /// The costs of letter pairs for the model at `index` among the family's models.
    pub fn pairs_of(&self, index: usize) -> &PairRows {
        if index == 0 && self.expected == 1 {
            return self.pairs();
        }
        self.pairs_by_model[index].get_or_init(|| {
            let model = std::slice::from_ref(&self.models[index]);
            Box::new(PairRows::new(&self.alphabet, self.strays.clone(), model))
        })
    }

    /// The languages that the family reads a text in, each as its index among the family's models
    /// and its cost. If `costs` leave all of them out, the family reads its first language.
    pub fn read_languages(&self, costs: &LanguageCosts) -> impl Iterator<Item = (usize, Eighths)> {
        let numbered = self.models.iter().enumerate();
        let listed = numbered.filter_map(|(index, own)| Some((index, costs.get(own.lang)?)));
        let is_left_out = listed.clone().next().is_none() && !self.models.is_empty();
        listed.chain(is_left_out.then_some((0, 0)))
    }

    pub fn lexicon(&self) -> &Lexicon {
        self.lexicon.get_or_init(|| Lexicon::new(&self.alphabet, self.noise_letters, &self.models))
    }

    /// The tables that score words under the model at `index` among the family's models.
    #[inline]
    pub(super) fn tables(&self, index: usize) -> Tables<'_> {
        let model = &self.models[index].model;
        Tables::new(model, self.lexicon(), index)
    }

    /// The letter sequences of each of the [priced models](Self::priced_models), laid out for
    /// ciphers with long keys.
    pub fn spellings(&self, is_ascii: bool) -> impl Iterator<Item = &Spelling> {
        self.priced_models(is_ascii).map(|(index, own)| {
            self.spellings[index].get_or_init(|| Spelling::new(&self.alphabet, &own.model))
        })
    }

    pub fn all_shifts(&self) -> ShiftSet {
        ShiftSet::all(self.alphabet.len())
    }

    /// The bytes that the UTF-8 of the alphabet's characters start with.
    pub fn opening_bytes(&self) -> &[u8] {
        &self.opening_bytes
    }

    /// The offset of the first byte in `bytes` that could start one of the alphabet's characters.
    fn next_opening(&self, bytes: &[u8]) -> Option<usize> {
        match self.opening_bytes[..] {
            [one] => memchr::memchr(one, bytes),
            [one, two] => memchr::memchr2(one, two, bytes),
            [one, two, three] => memchr::memchr3(one, two, three, bytes),
            _ => bytes.iter().position(|&byte| self.starts_symbol[usize::from(byte)]),
        }
    }

    /// Whether `bytes` have one of the alphabet's characters, so that the family's keys would
    /// change them.
    pub fn occurs_in(&self, bytes: &[u8]) -> bool {
        if self.alphabet.is_latin() {
            return text::has_any(bytes, text::is_letter);
        }
        let first = self.next_opening(bytes);
        first.is_some_and(|at| text::chars(&bytes[at..]).any(|c| self.alphabet.contains(c)))
    }
}

/// The value of [`Family::own_endings`] for these `letters`.
fn endings_of(letters: &[char]) -> Box<[u64; 256]> {
    let mut endings = Box::new([0; 256]);
    for letter in letters {
        if let [.., before, last] = *letter.encode_utf8(&mut [0; 4]).as_bytes() {
            endings[usize::from(before)] |= 1 << (last % 64);
        }
    }
    endings
}

/// The number of slots that the shifts of `alphabet` take, which is rounded up to whole vectors.
fn slots(alphabet: &Alphabet) -> usize {
    alphabet.len().next_multiple_of(LANES)
}

/// Whether `model` knows most of the letters of `alphabet`, and so can score texts in that
/// alphabet.
fn knows(model: &Model, alphabet: &Alphabet) -> bool {
    let letters = || alphabet.symbols().iter().filter(|c| c.is_alphabetic());
    2 * letters().filter(|&&c| model.letter(text::lower(c)).is_some()).count() > letters().count()
}

/// The built-in models for an `alphabet` that the user has given without a language.
///
/// The name of a national alphabet stands for its language. Any other alphabet gets English if
/// English knows its letters, and each language that has the same letters as its own alphabet.
/// Failing those, it gets the first language that knows its letters.
fn models_for(alphabet: &Alphabet) -> Result<Vec<Model>, Error> {
    if Alphabet::national(alphabet.name()).is_some() {
        return Model::builtin(alphabet.name());
    } else if alphabet.is_ascii() {
        return Model::builtin("en");
    }
    let all = Model::builtin("auto")?;
    let suits = |model: &&Model| match Alphabet::national(model.name()) {
        Some(own) => own.symbols() == alphabet.symbols(),
        None => model.is_built_in_english() && knows(model, alphabet),
    };
    let mut models: Vec<Model> = all.iter().filter(suits).cloned().collect();
    if models.is_empty() {
        models.push(all.iter().find(|model| knows(model, alphabet)).unwrap_or(&all[0]).clone());
    }
    Ok(models)
}

/// The models that `options` asks for. If the options name neither a language nor an alphabet, and
/// do not leave the languages open, this is English.
fn models(options: &Options) -> Result<Vec<Model>, Error> {
    if options.lang.len() > MAX_MODELS {
        return Err(Error::bad_value(format!(
            "at most {MAX_MODELS} languages can be weighed at once"
        )));
    }
    match &options.alphabet {
        _ if !options.lang.is_empty() => Ok(options.lang.clone()),
        _ if options.leaves_languages_open() => Model::builtin("auto"),
        Some(alphabet) => models_for(alphabet),
        None => Model::builtin("en"),
    }
}

/// An alphabet and its languages, before they are made a [`Family`].
struct Group {
    alphabet: Alphabet,
    models: Vec<NumberedModel>,
}

fn numbered(models: &[Model]) -> impl Iterator<Item = NumberedModel> {
    (0..).zip(models.iter().cloned()).map(|(lang, model)| NumberedModel { lang, model })
}

impl Group {
    /// `alphabet` with those of `models` that know it, which may be none.
    fn of_knowing(models: &[Model], alphabet: &Alphabet) -> Self {
        let models = numbered(models).filter(|own| knows(&own.model, alphabet)).collect();
        Self { alphabet: alphabet.clone(), models }
    }

    /// One group for each alphabet that the files of `models` list.
    fn by_alphabet(models: &[Model]) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for own in numbered(models) {
            for alphabet in own.model.alphabets() {
                match groups.iter_mut().find(|group| group.alphabet == *alphabet) {
                    Some(group) => group.models.push(own.clone()),
                    None => {
                        groups.push(Self { alphabet: alphabet.clone(), models: vec![own.clone()] })
                    }
                }
            }
        }
        groups
    }

    /// The index of the first of `groups` whose alphabet shares a symbol with this group's.
    fn first_kindred(&self, groups: &[Self]) -> usize {
        groups.iter().position(|other| other.alphabet.shares_symbol(&self.alphabet)).unwrap_or(0)
    }

    /// The letters that make this group national beside the `first` alphabet of its script. There
    /// are none unless both alphabets are letters, and all that this one adds lie beyond ASCII.
    fn own_letters(&self, first: &Alphabet) -> Vec<char> {
        let own: Vec<char> = self.alphabet.characters().filter(|&c| !first.contains(c)).collect();
        let are_letters = self.alphabet.keeps_case() && first.keeps_case();
        if are_letters && !own.iter().any(char::is_ascii) { own } else { Vec::new() }
    }
}

/// Makes a family of each of `groups`, with the common families first. The languages whose numbers
/// are under `expected` are the expected ones. Unless `allows_national`, every family is common.
fn families(groups: Vec<Group>, expected: usize, allows_national: bool) -> Vec<Family> {
    let own_letters_of = |group: &Group| match allows_national {
        true => group.own_letters(&groups[group.first_kindred(&groups)].alphabet),
        false => Vec::new(),
    };
    let own_letters: Vec<_> = groups.iter().map(own_letters_of).collect();
    let mut sorted: Vec<_> = groups.into_iter().zip(own_letters).collect();
    sorted.sort_by_key(|(_, own_letters)| !own_letters.is_empty());
    let common = sorted.partition_point(|(_, own_letters)| own_letters.is_empty());
    let (groups, own_letters): (Vec<_>, Vec<_>) = sorted.into_iter().unzip();

    let family = |(number, own_letters): (usize, Vec<char>)| {
        let group = &groups[number];
        let Group { alphabet, models } = group;
        let expected = models.iter().filter(|own| usize::from(own.lang) < expected).count();
        let mut starts_symbol = [false; 256];
        let mut opening_bytes = Vec::new();
        for symbol in alphabet.characters() {
            let byte = symbol.encode_utf8(&mut [0; 4]).as_bytes()[0];
            if !std::mem::replace(&mut starts_symbol[usize::from(byte)], true) {
                opening_bytes.push(byte);
            }
        }
        let script = group.first_kindred(&groups);
        let kindred =
            groups[..common].iter().filter(|other| other.alphabet.shares_symbol(alphabet));
        let kindred_characters = kindred.flat_map(|other| other.alphabet.characters());
        let noise_group = if number < common { group } else { &groups[script] };
        Family {
            alphabet: alphabet.clone(),
            expected: expected.max(1).min(models.len()),
            models: models.clone(),
            script,
            starts_symbol,
            opening_bytes,
            first_slot: groups[..number].iter().map(|earlier| slots(&earlier.alphabet)).sum(),
            strays: kindred_characters.filter(|&c| !alphabet.contains(c)).collect(),
            own_endings: endings_of(&own_letters),
            own_letters,
            noise_letters: noise_group.alphabet.len(),
            pairs: OnceLock::new(),
            pairs_by_model: models.iter().map(|_| OnceLock::new()).collect(),
            lexicon: OnceLock::new(),
            spellings: models.iter().map(|_| OnceLock::new()).collect(),
        }
    };
    own_letters.into_iter().enumerate().map(family).collect()
}
