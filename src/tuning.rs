//! Every statistical constant, by subject.
//!
//! Costs and leads are in [`Eighths`] of a bit, unless their type says otherwise. `benches/rebuild fit`
//! sets those marked `fitted`, by the steps given. The rest are estimates, for the reason given.

use crate::base::{BIT, Eighths, Fine, HalfBits};

/// What each way to make a message costs before the message is seen.
pub mod priors {
    use super::*;

    /// Plain text, where other ciphers are searched for too.
    pub const AS_IT_CAME: Eighths = BIT;
    /// Famous keys. Any other shift costs the choice among all of them, and this much more.
    pub const ROT13: Eighths = 4 * BIT;
    pub const CAESARS_OWN: Eighths = 5 * BIT;
    pub const UNFAMOUS_KEY: Eighths = 2 * BIT;
    /// Any cipher but Caesar's. The four after it come on top.
    pub const OTHER_CIPHER: Eighths = 5 * BIT; // fitted, by 2
    pub const ROT47: Eighths = 0;
    pub const SMALL_KEY: Eighths = 5 * BIT;
    pub const ATBASH: Eighths = BIT;
    /// The length of a keyword.
    pub const KEYWORD: Eighths = 3 * BIT;
    /// Each layer.
    pub const LAYER: Eighths = 6 * BIT; // fitted, by 2
    /// Data that is no language, and random letters in the shape of text.
    pub const DATA: Eighths = 12 * BIT; // fitted, by 4
    pub const RANDOM_LETTERS: Eighths = 9 * BIT; // fitted, by 3
    /// What a crib earns its key for each symbol. One symbol is soon found by chance, and earns less.
    pub const CRIB_SYMBOL: Eighths = 12 * BIT;
    pub const CRIB_DISCOUNT: Eighths = 6 * BIT;
}

/// What the messages nearby, and a sample of the input, make likely.
pub mod context {
    use super::*;

    pub struct SourceKind {
        /// How likely a source is to be of this kind, and a column or a path.
        pub chance: f32,
        pub among_fields: f32,
        /// The share of the source's messages that are hidden.
        pub hidden: f32,
    }

    /// A source that is nearly all plain, a mixed one, and one that gives every message a key.
    pub const SOURCES: [SourceKind; 3] = [
        SourceKind { chance: 0.45, among_fields: 0.6, hidden: 1.0 / 16384.0 },
        SourceKind { chance: 0.1, among_fields: 0.01, hidden: 0.3 },
        SourceKind { chance: 0.45, among_fields: 0.39, hidden: 25.0 / 26.0 },
    ];

    #[derive(Clone, Copy)]
    pub struct Habit {
        /// How likely a source is to have this habit.
        pub chance: f32,
        /// The chance that the next message keeps the key.
        pub keeps_key: f32,
    }

    /// Neighbours that disagree point to the first habit, and then count for nothing.
    pub const HABITS: [Habit; 3] = [
        Habit { chance: 0.1, keeps_key: 0.0 },
        Habit { chance: 0.15, keeps_key: 0.8 },
        Habit { chance: 0.75, keeps_key: 0.985 },
    ];

    /// A shift that people choose because it is well known.
    pub struct FamousShift {
        pub shift: u8,
        /// The shift's share of the messages that have a famous key.
        pub share: f32,
    }

    pub const FAMOUS_SHARE: f32 = 0.25;
    pub const FAMOUS_SHIFTS: [FamousShift; 2] =
        [FamousShift { shift: 13, share: 0.65 }, FamousShift { shift: 3, share: 0.35 }];
    /// What the chance of another cipher is multiplied by, among shifted and among plain messages.
    pub const RECIPE_AMONG_SHIFTS: f32 = 1.0 / 256.0;
    pub const RECIPE_AMONG_PLAIN: f32 = 1.0 / 1024.0;
    /// What the chance of a bare shift is multiplied by, among messages under other ciphers.
    pub const SHIFT_AMONG_RECIPES: f32 = 1.0 / 8.0;
    /// The chance that a message is plain although the user has given its key.
    pub const PLAIN_BESIDE_A_KEY: f32 = 1.0 / 32.0;
    /// The share of plain messages that are no language, such as codes and unknown tongues, and the
    /// share of hidden messages that are.
    pub const NOISE_IN_PLAIN: f32 = 1.0 / 32.0;
    pub const NOISE_IN_HIDDEN: f32 = 1.0 / 200.0;
    /// A language that the user has not named, before the sample has shown it.
    pub const UNEXPECTED_LANGUAGE: Eighths = 7 * BIT;
    /// Messages are read in every language that costs no more than this.
    pub const DEAREST_LANGUAGE: Eighths = 8 * BIT;
    /// Supposing a span where spans are known to be common, and where nothing suggests any.
    pub const EXPECTED_SPAN: Eighths = 10 * BIT;
    pub const UNEXPECTED_SPAN: Eighths = 16 * BIT;
    /// The most that the sample says for or against names and markup having been left plain.
    pub const MOST_FOR_MARKUP: Eighths = 12 * BIT;
    /// The most that one sampled message says of that, and the odds from which every message is
    /// searched for names and markup.
    pub const MOST_FOR_ONE_NAME: Eighths = 6 * BIT;
    pub const PLAIN_MARKUP: Eighths = 4 * BIT;
    /// Supposing the recipe of a sure neighbour, if that of the other side agrees and if it does not.
    pub const BORROWED: Eighths = 0;
    pub const DISPUTED: Eighths = 4 * BIT;
    /// A swap in a borrowed alphabet. The neighbour may have lacked the two letters.
    pub const BORROWED_SWAP: Eighths = 6 * BIT;
    /// Every message in this many first bytes of an input is searched for spans.
    pub const OPENING_BYTES: u64 = 16 << 10;
    /// The sample thins out to one message in this many bytes, and reads only this much of each.
    pub const WIDEST_STRIDE: u64 = 256 << 10;
    pub const SAMPLED_BYTES: usize = 512;
    /// Shifts are in doubt unless one sampled message in this many has one.
    pub const RAREST_SHIFTS: u32 = 8;
    /// A sampled message is read in every language unless it scores this much for each byte, beyond
    /// what is enough for any message.
    pub const EXPECTED_BYTE: Eighths = 2;
    /// The chance from which the sample believes what a message seems to be.
    pub const OBSERVED: f64 = 0.99;
    /// Odds up to these say nothing of a source hiding messages.
    pub const CHANCE_ODDS: Eighths = 3 * BIT;
    /// The most that one message says for its source hiding messages, and against, in half bits.
    pub const MOST_HIDDENNESS: Eighths = 26;
    pub const LEAST_HIDDENNESS: Eighths = -9;
    /// The most that 32 messages may say in all, to count as a plain stretch.
    pub const PLAIN_STRETCH: Eighths = -48;
    /// What a shift says that letter pairs alone have settled.
    pub const SETTLED_HIDDENNESS: Eighths = 16;
}

/// The price of a plaintext, beyond its words and the automaton of shapes.
pub mod shape {
    use super::*;

    /// Which of ten digits, of the usual marks beyond ASCII, and of the control characters.
    pub const EACH_DIGIT: Eighths = 27;
    pub const EACH_FOREIGN: Eighths = 5 * BIT;
    pub const EACH_CONTROL: Eighths = 4 * BIT;
    /// What a byte that is not UTF-8 costs beyond the Latin-1 character that it is read as.
    pub const STRAY_BYTE: Eighths = 8 * BIT;
    /// A letter that no model has: about as much as the rarest that one has.
    pub const UNKNOWN_LETTER: Eighths = 16 * BIT;
    /// A terminal's colour code, of which few are in use.
    pub const COLOUR_CODE: Eighths = 10 * BIT;
    /// Writing a whole text in capitals.
    pub const SHOUTED: Eighths = 5 * BIT; // fitted, by 2
    /// A shape that is learned from the text itself, which must have this many digits.
    pub const NEW_SHAPE: Eighths = 8 * BIT; // fitted, by 8
    pub const MANY_DIGITS: usize = 16;
    /// A word that its text has had before.
    pub const REPEAT: Eighths = 7 * BIT;
    /// Hardly any text has words that are cheaper than this.
    pub const LEAST_FOR_A_LETTER: Eighths = BIT;
    pub const LEAST_FOR_A_WORD: Eighths = 4 * BIT;
}

/// What is no language.
pub mod noise {
    use super::*;

    /// The end of a word, or a character that no key moves: one character in five is a gap.
    pub const GAP_COST: Eighths = 2 * BIT + BIT / 4;
    /// Where a text ends.
    pub const LENGTH: Eighths = 6 * BIT;
    /// A mark between the parts of a code.
    pub const MARK_IN_A_CODE: Eighths = 7 * BIT;
    /// Base64 has a capital after a small letter in one place out of six. Even camelCase seldom has in
    /// one of this many, and its pairs then fit.
    pub const BYTES_FOR_A_HUMP: usize = 20;
    /// Nearly all of Base64 has one in this many, and a digit before a letter in one of that many.
    /// camelCase may have the humps, and pairs as bad as noise, but not the digits too.
    pub const BYTES_FOR_A_SURE_HUMP: usize = 10;
    pub const BYTES_FOR_A_DIGIT: usize = 20;
    /// The score of every shift of encoded data, whose words are not read.
    pub const ENCODED: Eighths = -40 * BIT;
    /// The score of noise for a text that is mostly in a script which no language has.
    pub const FOREIGN_SCRIPT: Eighths = 20 * BIT;
    /// The score of noise for a text that has digits to shift and no letters.
    pub const DIGITS_ALONE: Eighths = 9 * BIT;
    /// The most distinct symbols that count as few: the letters among the hex digits, and `x`.
    pub const FEW: u32 = 7;
    /// Real words shorter than this often have no more.
    pub const FEWEST_SYMBOLS: u32 = 8;
    /// What this kind of noise pays at the start, and for naming each of its symbols.
    pub const FEW_KINDS: Eighths = 4 * BIT;
    pub const EACH_KIND: Eighths = 3 * BIT;
    /// It knows as well as the model does that the runs of letters between digits are short.
    pub const AFTER_A_DIGIT: Eighths = 4 * BIT;

    /// A symbol of an alphabet of `len`: any is as likely as another, and the word goes on.
    pub fn noise_cost(len: usize) -> Eighths {
        crate::base::bits::cost(0.8 / len as f64)
    }
}

/// Which keys the ciphers propose, by their cheap models.
pub mod proposals {
    use super::*;

    /// The most keys of one cipher, and how close to its best. A text of fewer bytes than this says
    /// less, and gets twice as many.
    pub const MOST_KEYS: usize = 4;
    pub const CLOSE_KEY: Eighths = 20 * BIT;
    pub const SHORT_TEXT: usize = 24;
    /// The price of a plaintext is seldom under so many eighths of its cost by pairs, or by bytes.
    pub const PRICE_OVER_PAIRS: Eighths = 4;
    pub const PRICE_OVER_BYTES: Eighths = 4;
    /// Even the pairs of a log or a formula are no further behind those of noise.
    pub const PAIRS_BEHIND_NOISE: Eighths = 16 * BIT;
    /// Pairs cost prose under 4.5 bits for each letter and word end, and the best wrong key 5.5.
    pub const DEAREST_PAIR: Eighths = 5 * BIT;
    /// Prose costs about 4.6 bits a byte, capitals and logs up to 7.5, and random bytes over 9.
    pub const DEAREST_BYTE: Eighths = 8 * BIT;
    /// The shares of bytes that are small letters, capitals and digits: generous, to suit any text.
    pub const SMALL_LETTERS: f32 = 0.7;
    pub const CAPITAL_LETTERS: f32 = 0.35;
    pub const DIGITS: f32 = 0.35;
    /// With fewer letters, a second number in a key could not pay for itself, at this much for each.
    pub const FEWEST_LETTERS: usize = 7;
    pub const LEAST_FOR_A_NUMBER: Eighths = 4 * BIT;
}

/// The search for a keyword.
pub mod keywords {
    use super::*;

    /// With fewer letters than this for each of the key, some key spells almost anything.
    pub const FEWEST_FOR_EACH: usize = 3;
    /// The same where there are no gaps to help, and the cipher is not known.
    pub const FEWEST_JOINED: usize = 7;
    /// Where the cipher is not known either, a key must pay for that too, which takes this many more.
    pub const FEWEST_SPARE: usize = 12;
    /// The letters that a beam reads for each of the key. More would change nothing.
    pub const ENOUGH_FOR_EACH: usize = 24;
    /// The most periods that are searched, and how close to the best they are.
    pub const MOST_PERIODS: usize = 4;
    pub const CLOSE_PERIOD: Eighths = 24 * BIT;
    /// None is that is this far behind noise. Without gaps a key has more letters to show it.
    pub const DEAREST_PERIOD: Eighths = 10 * BIT;
    pub const DEAREST_JOINED: Eighths = 0;
    /// The widths of the beam, and how far behind the best a key leaves it.
    pub const NARROW_BEAM: usize = 12;
    pub const WIDE_BEAM: usize = 160;
    pub const BEAM: Eighths = 20 * BIT;
    /// What a narrow beam must gain on noise for each letter to be worth a wide one, and to spare
    /// the other periods.
    pub const FAINT: Eighths = -BIT / 2;
    pub const FLUENT_SPELLING: Eighths = BIT;
    /// The most keys of a beam that are scored in full; the most that are proposed, and how close.
    pub const MOST_RESCORED: usize = 64;
    pub const MOST_KEYWORDS: usize = 10;
    pub const CLOSE_KEYWORD: Eighths = 12 * BIT;
}

/// The searches for a repeating XOR key, a substitution and a rail fence.
pub mod long_keys {
    use super::*;

    /// A key that a cheap model puts this far behind may still be the best by whole words.
    pub const NEAR_RIVAL: Eighths = 28 * BIT;
    /// With fewer bytes in all, or for each of the key, some key makes text of anything.
    pub const SHORTEST_UNDER_XOR: usize = 16;
    pub const BYTES_FOR_EACH: usize = 5;
    /// What a byte of text costs at most, with its share of the key. Random bytes cost over 8 bits.
    pub const DEAREST_UNDER_XOR: Eighths = 7 * BIT;
    /// The periods that are searched, and the key bytes of each column.
    pub const XOR_PERIODS: usize = 3;
    pub const KEY_BYTES: usize = 16;
    /// With fewer letters, a whole alphabet seldom pays for itself.
    pub const FEWEST_SUBSTITUTED: usize = 50;
    /// How often two letters are equal, in hundredths of chance. Languages have 170 to 200.
    pub const LEAST_COINCIDENCE: usize = 125;
    /// The most coolings, and the swaps of each.
    pub const STARTS: usize = 12;
    pub const SWAPS: Eighths = 4000;
    /// Two coolings that end this close have found one key.
    pub const SAME_KEY: Eighths = BIT;
    /// The heat that a cooling starts at grows with the letters, up to so many.
    pub const LEAST_HEAT: Eighths = 6 * BIT;
    pub const HEAT_FOR_TEN_LETTERS: Eighths = 3;
    pub const HOTTEST_LETTERS: Eighths = 400;
    /// With fewer letters, some fence spells a word by chance.
    pub const FEWEST_TRANSPOSED: Eighths = 12;
    pub const MOST_RAILS: usize = 20;
    /// What a character of text costs at most by pairs.
    pub const DEAREST_TRANSPOSED: Eighths = 6 * BIT;
}

/// The most that the words of a plaintext could gain on random letters.
pub mod gain {
    use super::*;

    /// No words gain more than this.
    pub const MOST_FOR_A_LETTER: Eighths = 4 * BIT;
    /// What longer sequences may save on pairs for each letter, and what a word pays for being new.
    pub const BEYOND_PAIRS: Eighths = BIT;
    pub const UNKNOWN_WORD: Eighths = 6 * BIT;
    /// Junk loses more than this, unless it is a repeat or a part of a code.
    pub const WORST_WORD: Eighths = -2 * BIT;
    /// What a word may gain besides by its role, as a name or alone.
    pub const UNSEEN_GAIN: Eighths = 4 * BIT;
}

/// When the search for a recipe stops.
pub mod search {
    use super::*;

    /// Random letters reach this score under one of a thousand keys about once in 2^14 messages.
    pub const STRONG: Eighths = 24 * BIT;
    /// What words gain on random letters for each letter: under a wrong cipher, less than the first;
    /// with one word in four wrong, less than the second; and in prose, over two bits.
    pub const WORDY: Eighths = 3 * BIT / 4;
    pub const FLUENT: Eighths = 14 * BIT / 8;
    /// Under a long key, the words of the best shift lose more than this each.
    pub const JUNK_WORD: Eighths = -3 * BIT;
    /// A text whose words gain this much as it came is under no other cipher of letters. A shift
    /// must gain thrice that, and so much for each letter that a keyword could not leave as many right.
    pub const PLAIN_WORDS: Eighths = 4 * BIT;
    pub const SHIFTED_LETTER: Eighths = 5 * BIT / 4;
    /// What a letter of a word costs, beside the shape of its text, and one that is not yet read.
    pub const A_LETTER: Eighths = 5 * BIT / 2;
    pub const A_NEW_LETTER: Eighths = 5 * BIT;
    /// No plaintext is cheaper than this for each byte, and this in all.
    pub const LEAST_FOR_A_BYTE: Eighths = 7 * BIT / 4;
    pub const LEAST_FOR_A_TEXT: Eighths = 8 * BIT;
    /// The prior of noise, as a cost, where recipes are measured against the message as it came.
    pub const NOISE_PRIOR: Eighths = 6 * BIT;
    /// With fewer bytes, a text is some coding by chance, and only a shift can be told from chance.
    pub const SHORTEST: usize = 8;
    /// In a shorter text, a recipe must give better words than the text has as it came.
    pub const SHORTEST_BY_SHAPE: usize = 12;
    /// A shorter text cannot pay for a reversal and another cipher too.
    pub const SHORTEST_REVERSED: usize = 24;
    /// A text is not reversed, unless its bytes are moved too, if that makes its shape this much dearer.
    pub const WORSE_REVERSED: Eighths = BIT;
    /// With this many small letters on each side of where a shift wraps, it is one of letters.
    pub const WRAPPED_LETTERS: u8 = 3;
    /// Pairs may vouch for a text with this many letters among its figures, or for one word this long.
    pub const ENOUGH_LETTERS: u32 = 12;
    pub const LONGEST_WORD: usize = 14;
    /// From this length on, a few kinds of byte, or an even spread of many, show that a text is data.
    pub const SHORTEST_DATA: usize = 24;
    /// Two bytes of a text are equal once in 15 times, under any key, and of Base64 once in 64.
    pub const FEWEST_COINCIDENCES: usize = 32;
    /// The same for a list of small numbers, which have fewer values than Base64 has.
    pub const FEWEST_IN_A_LIST: usize = 22;
    /// Random bits repeat with some period by four standard deviations once in a thousand texts.
    pub const PERIOD_VARIANCES: i32 = 16;
    /// The most times that the best key is replaced by one of its near rivals.
    pub const MOST_ROUNDS: usize = 16;
}

/// Stretches of a message that have their own recipe.
pub mod spans {
    use super::*;

    /// A message of this many words is looked into if it scores less than this for each byte.
    pub const FEWEST_UNEVEN_WORDS: u16 = 4;
    pub const FLUENT_BYTE: Eighths = 5;
    /// That message is then searched for spans if a stretch gains this much under another shift.
    pub const UNEVEN: Eighths = 30 * BIT;
    /// What each letter of valid markup gains on random letters.
    pub const MARKUP_LETTER: Eighths = 7 * BIT / 2;
    /// The odds that a name stayed plain when its message was shifted: a speaker in angle brackets,
    /// a chat program's reference, a mention after `@`, and any other label at the start.
    pub const PLAIN_SPEAKER: Eighths = -2 * BIT;
    pub const PLAIN_REFERENCE: Eighths = 12 * BIT;
    pub const PLAIN_MENTION: Eighths = BIT;
    pub const PLAIN_LABEL: Eighths = -9 * BIT;
    /// Supposing that a stretch of a plain message is no words, however many it has.
    pub const JUNK_STRETCH: Eighths = 16 * BIT;
    /// Leaving a key.
    pub const CLOSE: Eighths = BIT;
    /// The most that a crib takes off the cost of its key.
    pub const MOST_FOR_A_CRIB: Eighths = 12 * BIT;
    /// Scores are capped at about that of a word of this many letters. Each further one adds this.
    pub const CAPPED_LETTERS: usize = 6;
    pub const BEYOND_THE_CAP: Eighths = 4 * BIT;
    /// A stretch under another cipher or in a coding, before its recipe and its seams.
    pub const OPEN_RECIPE: Eighths = 10 * BIT; // fitted, by 4
    /// A token that costs more than this for each byte, and this once, is no text as it stands.
    pub const DEAREST_BYTE: Eighths = 5 * BIT + BIT / 2;
    pub const LONE_TOKEN: Eighths = 8 * BIT;
    /// What such tokens must cost too much to be searched, and what cheap ones take to part them.
    pub const SUSPECT: Eighths = 10 * BIT;
    pub const PARTED: Eighths = 30 * BIT;
    /// The fewest characters of a coding inside a text.
    pub const SHORTEST_CODING: usize = 12;

    /// Changing the key between two words. People hide a spoiler, a value or what is in brackets far
    /// more often than the second half of a word.
    pub const AT_A_MARK: Eighths = 0;
    pub const AT_A_STOP: Eighths = 2 * BIT;
    pub const AT_A_COMMA: Eighths = 3 * BIT;
    pub const AT_A_SPACE: Eighths = 4 * BIT;
    /// As at a hyphen, or between the parts of a path.
    pub const IN_A_TOKEN: Eighths = 12 * BIT;
    /// At a hump, an apostrophe or a drive's colon.
    pub const IN_A_WORD: Eighths = 24 * BIT;
}

/// How scores become confidence, and what lowers it.
pub mod doubt {
    use super::*;

    /// The sixteenths of a lead that count, since text is never quite like the training text.
    pub const TEMPER: i64 = 14; // fitted, by 1
    /// A lead this large is clear evidence for a key.
    pub const CLEAR: Eighths = 10 * BIT;
    /// How far ahead of noise a key must also be for its message to count as sure.
    pub const SURE_OVER_NOISE: Eighths = 7 * BIT;
    /// From this lead on, no usual prior could lower the highest confidence.
    pub const BEYOND_DOUBT: Eighths = 26 * BIT;
    /// The choice among the 25 shifts that change a text.
    pub const AMONG_SHIFTS: Eighths = 37;
    /// A recipe further behind than this is dropped.
    pub const HOPELESS: Eighths = 20 * BIT;
    /// Spans that are this far from winning cannot move a confidence.
    pub const NEGLIGIBLE: Eighths = 10 * BIT;
    /// A letter that is drawn out to this length sways both pairs and sequences to the shift that
    /// makes it `l`. These are the odds that another shift is right, in a message of up to so many bytes.
    pub const DRAWN_OUT: usize = 6;
    pub const SWAYED: f32 = 0.25;
    pub const LONGEST_SWAYED: usize = 96;
    /// With fewer letters, a message cannot show a language that the sample has not.
    pub const FEWEST_FOREIGN: usize = 20;
    /// Repeats can fool the pairs of a message this short, so its words give its confidence.
    pub const LONGEST_RESCORED: usize = 64;
    /// With fewer letters than this, a lack of odd pairs says too little.
    pub const FEWEST_LETTERS: u32 = 12;
    /// The confidence under which a message is unsure, unless the options name another.
    pub const USUAL_LEAST: f64 = 0.9;
}

/// Learning from a corpus, and training a model.
pub mod learning {

    /// The confidence that an answer needs to be learned from.
    pub const TRUSTED: u16 = 9750;
    /// What the first round learns makes more answers sure, and the second learns from those too.
    pub const ROUNDS: usize = 2;
    /// Counts are taken as if this many more words had been new, so that a few say little.
    pub const UNHEARD: f64 = 100.0;
    /// The most that a corpus counts for beside the model.
    pub const MOST_CORPUS_WEIGHT: f64 = 0.85;
    /// Fewer letters than this say nothing of a language.
    pub const FEWEST_LETTERS: f64 = 50.0;
    /// With fewer letters than this, sequences of four are too sparse to be worth their table.
    pub const LETTERS_FOR_FOUR: f64 = 20_000.0;
    /// An accented letter commoner than this, such as й, gets a symbol of its own. Those of A
    /// to Z never do, so that the symbols are the alphabet and all shifts can be judged at once.
    pub const COMMON_ACCENT: f64 = 0.01;
    /// A letter rarer than this is taken for a stray from another script.
    pub const RARE_LETTER: f64 = 0.000_2;
    /// The share of the pair table that stands for text without spaces.
    pub const JOINED_SHARE: f64 = 0.08;
}

/// When letter pairs settle a shift. A margin is how far those of the best are ahead of noise.
pub mod pairs {
    use super::*;

    /// Under this margin of 4 bits the pairs do not fit, and are not trusted to rule keys out.
    pub const FITS: HalfBits = 8;
    /// From this margin of 18 bits on, the words would only confirm the highest confidence.
    pub const BEYOND_DOUBT: HalfBits = 36;
    /// The odds against "not language" at which words need no other reading, language or shift. A wrong
    /// shift is as good as noise, so it gets there about once in 2^16 tries.
    pub const ENOUGH: Eighths = 16 * BIT;
    /// A lead this large is as good as [`ENOUGH`], though there is junk beside the words that earn it.
    pub const DECISIVE: Eighths = 24 * BIT;
    /// The margin that a sample needs if it sees only part of a message, which may mix two keys.
    pub const SAMPLE_FITS: HalfBits = 24;
    /// A shorter message is seldom settled by its pairs, and its words are read as quickly.
    pub const SHORTEST: usize = 12;
    /// A message of up to this many bytes is read in its odd readings only when it is decided.
    pub const LONGEST_DEFERRED: usize = 14;
    /// From this length on the two overlap little. It is then enough that they agree, rule out all other
    /// shifts between them, and have this margin together.
    pub const FEWEST_TO_AGREE: usize = 80;
    pub const BOTH_FIT: HalfBits = 20;
    /// The bytes of a long message that are tried before all of it: about fifty words.
    pub const EXCERPT_BYTES: usize = 256;
    /// The margin that an excerpt needs. Half plain text and half ciphertext reads as noise under
    /// either key, so it falls short and the whole is scored.
    pub const EXCERPT_FITS: HalfBits = 100;
    /// The rest of a message may differ from its excerpt, so rivals stay in for this much longer.
    pub const EXCERPT_CAUTION: Fine = 3;
    /// The symbols from the middle of a message that are tried first where there is no sample. With
    /// fewer, the same words in the other case, or in a kindred alphabet, are too often close.
    pub const MIDDLE_SYMBOLS: usize = 48;
    /// The margin that they need.
    pub const MIDDLE_FITS: HalfBits = 40;
    /// The most that stray letters outside the middle count for. It is less than a close rival's gap, so that the
    /// middle must agree with them.
    pub const MOST_FOR_STRAYS: HalfBits = 20;
    /// The most shifts of an alphabet of symbols that are passed on, since each must be read on its own.
    pub const MOST_READ_SINGLY: usize = 6;
    /// What a letter costs that only a kindred alphabet has, as `ё` is beside the 32 other letters. It
    /// is rare in plaintext, but one letter in 33 of that alphabet's ciphertext.
    pub const STRAY: HalfBits = 12;
    /// The number of word ends for each letter.
    pub const ENDS: f32 = 0.22;
}

/// What it costs to read letters as words in each way.
pub mod words {
    use super::*;

    /// What it costs to call a word random letters: rare in prose, common in codes and identifiers.
    pub const JUNK: Eighths = 13 * BIT;
    pub const JUNK_IN_CAPITALS: Eighths = 8 * BIT;
    pub const JUNK_BY_A_DIGIT: Eighths = 4 * BIT;
    /// What a reading pays for each camelCase hump that it cuts at, or digit that it reads as a letter.
    pub const HUMP: Eighths = 2 * BIT;
    pub const LEET_DIGIT: Eighths = 3 * BIT;
    /// And for each word with a digit on both sides, which codes have and language has not.
    pub const BETWEEN_DIGITS: Eighths = 2 * BIT;
    /// With fewer capitals than this, a message may be just abbreviations.
    pub const FEWEST_SHOUTED: usize = 7;
    /// What it costs to read capitals as meaningless, or digits as letters, at all.
    pub const ODD_CAPITALS: Eighths = 4 * BIT;
    pub const LEET: Eighths = 2 * BIT;
    /// What reading words as arbitrary groups costs, less this much for each group that fits.
    pub const GROUPED: Eighths = 10 * BIT;
    pub const EACH_GROUP: Eighths = 3 * BIT;
    /// A word this long may be several run together, which costs less in a one-word message.
    pub const SHORTEST_JOINED: usize = 5;
    pub const JOINED: Eighths = 10 * BIT;
    pub const JOINED_ALONE: Eighths = 4 * BIT;
    /// Under an alphabet of symbols a word is all between two spaces, of which this much is read, and
    /// this is what calling it junk costs.
    pub const LONGEST_TOKEN: usize = 32;
    pub const JUNK_TOKEN: Eighths = 16 * BIT;
    /// The sixteenths of a name's score that count, and the least that the name then scores.
    pub const NAME_SIXTEENTHS: Eighths = 10;
    pub const WORST_NAME: Eighths = -5 * BIT;
    /// What a word pays for lying in a span of another script.
    pub const OTHER_SCRIPT: u8 = 6 * BIT as u8;
}
