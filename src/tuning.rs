//! Every statistical constant, by subject.
//!
//! A *cost* is -log2 of a chance, so each bit of cost halves the chance. A *score* is the log of
//! the odds of a text against random letters, and a *lead* is the difference between two scores.
//! All three are in [`Eighths`] of a bit, unless the type or the comment says otherwise.
//!
//! `benches/rebuild fit` sets the constants that are marked `fitted`, by the steps given, to the
//! values with the least loss on its cases. The rest are estimates. Their comments give the reason
//! for the value, or else the trade-off that the value strikes.

use crate::base::{BIT, Eighths, Fine, HalfBits};

/// What each way to make a message costs before the message is seen.
pub mod priors {
    use super::*;

    /// The cost of plain text, where other ciphers are searched for too. One bit gives plain text
    /// even odds against everything else.
    pub const AS_IT_CAME: Eighths = BIT;
    /// The cost of shift 13 over 26 letters. ROT13 is the best known key, so it is the cheapest
    /// shift.
    pub const ROT13: Eighths = 4 * BIT;
    /// The cost of shift 3, which Caesar used. The key is well known, but less used than ROT13.
    pub const CAESARS_OWN: Eighths = 5 * BIT;
    /// What any other shift costs beyond the choice among all shifts. This leaves most of the
    /// chance to plain text and the famous keys.
    pub const UNFAMOUS_KEY: Eighths = 2 * BIT;
    /// What a shift over A to Z and 0 to 9 costs beyond the choice among its shifts. It gives most
    /// of the letters that Caesar's cipher gives, and also makes letters of the digits in a name,
    /// so it needs more evidence than [`UNFAMOUS_KEY`] asks for.
    pub const KEY_WITH_DIGITS: Eighths = 6 * BIT;
    /// The cost of any cipher but Caesar's, unless the user has named the cipher. The cost of the
    /// key comes on top.
    pub const OTHER_CIPHER: Eighths = 5 * BIT; // fitted, by 2
    /// The cost of the key 47 for a shift of printable ASCII. It is the usual key of that cipher,
    /// so it is free.
    pub const ROT47: Eighths = 0;
    /// The cost of a key from 1 to 5 for a shift of printable ASCII. People pick small keys, so
    /// these cost less than the choice among all 94.
    pub const SMALL_KEY: Eighths = 5 * BIT;
    /// The cost of the affine key that reverses the alphabet. Atbash is by far the best known
    /// affine key, so it costs next to nothing.
    pub const ATBASH: Eighths = BIT;
    /// The cost of the length of a keyword, as a choice among about eight lengths. Each letter of
    /// the keyword is paid for besides.
    pub const KEYWORD: Eighths = 3 * BIT;
    /// The cost of each layer of a recipe, such as Base64 or a reversal.
    pub const LAYER: Eighths = 6 * BIT; // fitted, by 2
    /// The cost of supposing that a message is data in no language, before its bytes are paid for.
    pub const DATA: Eighths = 12 * BIT; // fitted, by 4
    /// The cost of supposing that a message is random letters in the shape of text.
    pub const RANDOM_LETTERS: Eighths = 9 * BIT; // fitted, by 3
    /// What a crib earns its key for each of its symbols. This is far more than a random letter
    /// costs, since the user has said that the crib is there.
    pub const CRIB_SYMBOL: Eighths = 12 * BIT;
    /// What is taken off a crib's earnings once. A crib of one symbol is soon found by chance, and
    /// so earns only half.
    pub const CRIB_DISCOUNT: Eighths = 6 * BIT;
}

/// What the messages nearby, and a sample of the input, make likely.
pub mod context {
    use super::*;

    /// A kind of source, by how many of its messages it hides.
    pub struct SourceKind {
        /// How likely a source is to be of this kind.
        pub chance: f32,
        /// How likely a column or a path is to be of this kind.
        pub among_fields: f32,
        /// The share of the source's messages that are hidden.
        pub hidden: f32,
    }

    /// The kinds of source: nearly all plain, mixed, and one that gives every message a random key,
    /// which is shift 0 once in 26 times. Most inputs are of the first kind or the last, and a
    /// column or a path is hardly ever mixed.
    pub const SOURCES: [SourceKind; 3] = [
        SourceKind { chance: 0.45, among_fields: 0.6, hidden: 1.0 / 16384.0 },
        SourceKind { chance: 0.1, among_fields: 0.01, hidden: 0.3 },
        SourceKind { chance: 0.45, among_fields: 0.39, hidden: 25.0 / 26.0 },
    ];

    /// How a source that hides messages chooses their keys.
    #[derive(Clone, Copy)]
    pub struct Habit {
        /// How likely a source is to have this habit.
        pub chance: f32,
        /// The chance that the next message keeps the key.
        pub keeps_key: f32,
    }

    /// The habits of a source that hides messages: a new key for each message, a key that lasts a
    /// few messages, and a key that seldom changes. Neighbours that disagree point to the first
    /// habit, and then count for nothing.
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

    /// The share of shifted messages whose key was chosen for its fame. The share breaks ties in
    /// short messages, and leaves most of the chance to be spread over all shifts.
    pub const FAMOUS_SHARE: f32 = 0.25;
    /// ROT13 and Caesar's own key. ROT13 is the more widely used.
    pub const FAMOUS_SHIFTS: [FamousShift; 2] =
        [FamousShift { shift: 13, share: 0.65 }, FamousShift { shift: 3, share: 0.35 }];
    /// What the chance of another cipher is multiplied by, in a source that shifts every message.
    /// Such a source seldom changes its cipher, so another cipher needs 8 more bits of evidence.
    pub const RECIPE_AMONG_SHIFTS: f32 = 1.0 / 256.0;
    /// The least that the chance of another cipher is multiplied by, however plain the source is.
    /// The floor lets 10 more bits of evidence find one hidden message among plain ones.
    pub const RECIPE_AMONG_PLAIN: f32 = 1.0 / 1024.0;
    /// From this factor on the chance of another cipher, a message is searched even if it lacks the
    /// usual signs of ciphertext. Two or three hidden messages nearby are enough to reach it.
    pub const RECIPE_EXPECTED: f32 = 1.0 / 32.0;
    /// What the chance of a bare shift is multiplied by, among messages under other ciphers. Those
    /// neighbours show that the source hides messages, but not that it shifts them.
    pub const SHIFT_AMONG_RECIPES: f32 = 1.0 / 8.0;
    /// The chance that a message is plain although the user has given its key. The given key wins a
    /// tie, and a clearly plain message is still left as it came.
    pub const PLAIN_BESIDE_A_KEY: f32 = 1.0 / 32.0;
    /// The share of plain messages that are no language, such as codes and unknown tongues. A
    /// higher share leaves more odd messages as they came, and misses more short shifted ones.
    pub const NOISE_IN_PLAIN: f32 = 1.0 / 32.0;
    /// The chance that a message is plain and no language, in an input whose sample is mostly so. A
    /// code that recurs may spell a short word each time, and its neighbours then seem to share a key.
    pub const NOISE_AMONG_CODES: f32 = 0.75;
    /// The share of hidden messages that are no language. It is less than [`NOISE_IN_PLAIN`], since
    /// what people hide is mostly words.
    pub const NOISE_IN_HIDDEN: f32 = 1.0 / 200.0;
    /// The cost of a language that the user has not named, before the sample has shown it. The cost
    /// keeps a short message from matching some foreign word by chance, and is just within
    /// [`DEAREST_LANGUAGE`].
    pub const UNEXPECTED_LANGUAGE: Eighths = 7 * BIT;
    /// The cost of an expected language's own alphabet beside A to Z, before the sample has shown
    /// it. Most tools shift only A to Z, so a text that reads alike over both is put down to A to
    /// Z.
    pub const NATIONAL_ALPHABET: Eighths = 2 * BIT;
    /// Messages are read in every language that costs no more than this. Each language takes time,
    /// so a dearer one is tried only for prose that the others do not explain.
    pub const DEAREST_LANGUAGE: Eighths = 8 * BIT;
    /// A language has many accents if at least this share of its letters have one. Over nine in ten
    /// sentences of 60 letters then have an accent, so a text in ASCII is seldom worth reading in
    /// that language.
    pub const MANY_ACCENTS: f32 = 0.045;
    /// A language is taken to use an accent that costs at most this many eighths of a bit. The letter
    /// then has the accent at least once in a thousand times, which a foreign name does not bring about.
    pub const USUAL_ACCENT: u8 = 10 * BIT as u8;
    /// How many of a text's accented letters are looked up to find the languages that it may be in.
    /// The first may well belong to a foreign name.
    pub const TELLING_ACCENTS: usize = 3;
    /// A user who names up to this many languages of one alphabet has reason to expect each. Among
    /// more, the search for other ciphers spares a text in ASCII the languages with many accents.
    pub const FEW_LANGUAGES: usize = 8;
    /// The least cost of supposing a span, where the user or the sample says that there are spans.
    /// A lower cost finds shorter spans, and more words that read well under some shift by chance.
    pub const EXPECTED_SPAN: Eighths = 10 * BIT;
    /// The least cost of supposing a span where nothing suggests any. It is higher than
    /// [`EXPECTED_SPAN`], so that chance words do not change plain text.
    pub const UNEXPECTED_SPAN: Eighths = 16 * BIT;
    /// What a stretch of a sampled message must gain under another shift to be searched for spans.
    /// A stretch that gains less could not pay for a span, even with the words around it.
    pub const SAMPLED_SPAN: Eighths = UNEXPECTED_SPAN * 3 / 4;
    /// The most log odds that the whole sample gives for or against names and markup having been
    /// left plain. The cap lets a message's own evidence overrule the sample.
    pub const MOST_FOR_MARKUP: Eighths = 12 * BIT;
    /// The most log odds that one sampled message gives for or against names and markup having been
    /// left plain. It takes two messages to reach [`MOST_FOR_MARKUP`].
    pub const MOST_FOR_ONE_NAME: Eighths = 6 * BIT;
    /// The log odds for plain names and markup from which the sample has every message searched for
    /// them. One clear message is enough to reach these odds.
    pub const PLAIN_MARKUP: Eighths = 4 * BIT;
    /// The cost of supposing the recipe of a sure neighbour, unless the neighbour on the other side
    /// has another. That neighbour has paid for the recipe already.
    pub const BORROWED: Eighths = 0;
    /// The cost of supposing the recipe of a sure neighbour when the neighbour on the other side
    /// has another, which shows that recipes change here.
    pub const DISPUTED: Eighths = 4 * BIT;
    /// The cost of swapping two letters in a borrowed substitution. The neighbour may have lacked
    /// the two letters, so its key is no proof for them.
    pub const BORROWED_SWAP: Eighths = 6 * BIT;
    /// The length in bytes of an input's opening, in which every message is searched for spans. A
    /// small input thus gets the full search, and a large one spends little of its time on it.
    pub const OPENING_BYTES: u64 = 16 << 10;
    /// The sample thins out to one message in this many bytes. A sampled message gets a wide
    /// search, so a closer stride follows changes in the input sooner, and costs more time.
    pub const WIDEST_STRIDE: u64 = 256 << 10;
    /// The most bytes of a sampled message that are read, which bounds the time that one long
    /// message can take.
    pub const SAMPLED_BYTES: usize = 512;
    /// Shifts are in doubt unless more than one sampled message in this many has one. In a plainer
    /// input, letter pairs alone are not believed, and each shifted message is decided.
    pub const RAREST_SHIFTS: u32 = 8;
    /// What a message must score for each byte, beyond [`ENOUGH`](super::pairs::ENOUGH),
    /// not to be read in every language. A long text in a kindred language may reach a fixed score.
    pub const EXPECTED_BYTE: Eighths = 2;
    /// The chance from which the sample believes what a message seems to be. One observation can
    /// widen the search for many messages, so it must be nearly sure.
    pub const OBSERVED: f64 = 0.99;
    /// How far ahead of noise a shift must be for the sample to believe it. Under a lower bar, some
    /// lists of three random letters pass for hidden, and under a higher one, lists of short words fail.
    pub const OBSERVED_OVER_NOISE: Eighths = 8 * BIT;
    /// This many unsure messages in the sample say as much for a plain source as one plain message
    /// does. Most messages of a hidden source show their key, and a plain one may be all codes.
    pub const UNSURE_FOR_A_PLAIN: u32 = 4;
    /// Log odds up to these say nothing of a source hiding messages. Noise that is alike from line
    /// to line would otherwise add up small odds by chance.
    pub const CHANCE_ODDS: Eighths = 3 * BIT;
    /// The most that one message says for its source hiding messages. The unit is half bits, in
    /// spite of the type. One message at this cap is not quite enough to outweigh the one in 16,384
    /// of a plain source.
    pub const MOST_HIDDENNESS: Eighths = 26;
    /// The most that one message says against its source hiding messages, in half bits. Even a
    /// source that gives every message a key leaves one in 26 plain, which is odds of about 9 half
    /// bits.
    pub const LEAST_HIDDENNESS: Eighths = -9;
    /// Under this hiddenness, a message may be some word by chance. Its odds are then under 11
    /// bits, which cannot outweigh a plain source.
    pub const WEAK_HIDDENNESS: Eighths = 8;
    /// The highest sum of the hiddenness of 32 messages, in half bits, at which they count as a
    /// plain stretch. It takes at least six clearly plain messages to get there.
    pub const PLAIN_STRETCH: Eighths = -48;
    /// The fewest plain messages, in a sample that has no hidden one, that make any stretch count
    /// as plain if nothing in it seems hidden. They give odds of 8 bits, as six plain neighbours
    /// do.
    pub const FEWEST_PLAIN: u32 = 16;
    /// The fewest hidden messages, in a sample that has few plain ones, from which codes and
    /// figures near a hidden message are taken to be hidden too. It mirrors [`FEWEST_PLAIN`].
    pub const FEWEST_HIDDEN: u32 = FEWEST_PLAIN;
    /// A message in the opening goes by a sample that leaves the message itself out, unless this many
    /// others are like it. Those reach every threshold alone, and most messages then share one outlook.
    pub const MANY_ALIKE: u16 = FEWEST_PLAIN as u16;
    /// The most unsure messages for each hidden one in a sample that shows a hidden source. In a list
    /// of random codes, one in six may seem hidden by chance.
    pub const MOST_UNSURE: u32 = 3;
    /// The fewest sampled messages in a row, all with one shift, that show the key to last through
    /// tables and codes. Random keys agree this often once in billions of times.
    pub const FEWEST_FOR_A_LASTING_KEY: u32 = 8;
    /// A lasting key lapses after more than this many unsure sampled messages in a row, since plain
    /// codes may follow a hidden text. They span about a fifth of the input so far, and at most 1 MiB.
    pub const LONGEST_WITHOUT_SIGN: u32 = 3;
    /// The fewest clear messages nearby, with other keys or none, that show a lasting key to have
    /// ended. A table often has one line that spells a word under some other key by chance.
    pub const FEWEST_TO_END_A_KEY: usize = 2;
    /// The log odds that a source hides every message, against being plain, while its key lasts. The
    /// sampled messages that show the key give at least this much.
    pub const LASTING_SOURCE: Eighths = 32 * BIT;
    /// The most letters of a value that may be a code, which is as many as a postcode or a locale has.
    pub const LONGEST_CODE: usize = 4;
    /// What so short a value adds to the log odds that its column or path is plain. A few codes that
    /// spell words by chance gain less than this.
    pub const FIELD_OF_CODES: Eighths = 12 * BIT;
    /// The fewest values of a column or a path that tell codes from hidden words. Among so many codes,
    /// enough spell no word to show that the rest do so by chance.
    pub const FEWEST_TO_TELL_CODES: usize = 20;
    /// A sampled message that starts within this many bytes of its input is read as words, however
    /// usual its letter pairs are. So a short input in a language like English is still named
    /// rightly.
    pub const ALWAYS_READ_BYTES: u64 = 64;
    /// A sampled message with a clear key is taken as it seems if it has no more odd letter pairs
    /// than this. A name or a slip of the pen has one, and a long shifted word has more.
    pub const MOST_ODD_PAIRS: u8 = 1;
    /// The hiddenness, in half bits, of a shift that letter pairs alone have settled. It is less
    /// than [`MOST_HIDDENNESS`], since no words have been read.
    pub const SETTLED_HIDDENNESS: Eighths = 16;
}

/// The price of a plaintext, beyond its words and the automaton of shapes.
pub mod shape {
    use super::*;

    /// The cost of which digit a digit is: a choice among ten, or 3.3 bits.
    pub const EACH_DIGIT: Eighths = 27;
    /// The cost of which mark beyond ASCII a mark is: a choice among about 32 usual ones.
    pub const EACH_FOREIGN: Eighths = 5 * BIT;
    /// The cost of which control character a control character is: a choice among about 16.
    pub const EACH_CONTROL: Eighths = 4 * BIT;
    /// What a byte that is not UTF-8 costs beyond the Latin-1 character that it is read as. A wrong
    /// key makes such bytes far more often than text has them.
    pub const STRAY_BYTE: Eighths = 8 * BIT;
    /// The cost of a letter that no model has: about as much as the rarest letter that a model has.
    pub const UNKNOWN_LETTER: Eighths = 16 * BIT;
    /// The cost of a terminal's colour code. Few codes are in use, so one costs far less than its
    /// bytes would.
    pub const COLOUR_CODE: Eighths = 10 * BIT;
    /// The cost of writing a whole text in capitals. The text is then priced in small letters.
    pub const SHOUTED: Eighths = 5 * BIT; // fitted, by 2
    /// The cost of a shape that is learned from the text itself, as that of a table of figures can
    /// be.
    pub const NEW_SHAPE: Eighths = 8 * BIT; // fitted, by 8
    /// The fewest digits from which a text's own shape is learned. Learning takes time, and a text
    /// with fewer digits has little to gain.
    pub const MANY_DIGITS: usize = 16;
    /// The most that a word costs if its text has had the word before. A repeat costs this under
    /// every key, so it is no new evidence for any.
    pub const REPEAT: Eighths = 7 * BIT;
    /// Hardly any text has words that cost less than this for each letter. The bound spares the
    /// search for keys that could not pay for themselves.
    pub const LEAST_FOR_A_LETTER: Eighths = BIT;
    /// Hardly any text has words that cost less than this for each word, on top of
    /// [`LEAST_FOR_A_LETTER`].
    pub const LEAST_FOR_A_WORD: Eighths = 4 * BIT;
}

/// How text that is no language is recognised, and what such text costs.
pub mod noise {
    use super::*;

    /// The cost in noise of the end of a word, or of a character that no key moves. One character
    /// in five is a gap, which is about 2.3 bits.
    pub const GAP_COST: Eighths = 2 * BIT + BIT / 4;
    /// What random symbols pay for where their text ends, as a plaintext does in its price. Six
    /// bits are a choice among 64 lengths.
    pub const LENGTH: Eighths = 6 * BIT;
    /// The cost of a mark between the parts of a code, such as a hyphen among hex digits. It is
    /// dearer than a character of the code, so that text with many marks is no code.
    pub const MARK_IN_A_CODE: Eighths = 7 * BIT;
    /// A text may be encoded data if it has a capital after a small letter once in this many bytes.
    /// Base64 has such a hump in one place out of six. Even camelCase seldom has this many, and its
    /// pairs then fit.
    pub const BYTES_FOR_A_HUMP: usize = 20;
    /// A text is surely encoded data only if it has a hump once in this many bytes, as nearly all
    /// Base64 has.
    pub const BYTES_FOR_A_SURE_HUMP: usize = 10;
    /// A text is surely encoded data only if it also has a digit before a letter once in this many
    /// bytes. camelCase may have the humps, and pairs as bad as noise, but not the digits too.
    pub const BYTES_FOR_A_DIGIT: usize = 20;
    /// The score of every shift of encoded data, whose words are not read. The score is so far
    /// behind noise that no shift is chosen, and it also marks the message as encoded.
    pub const ENCODED: Eighths = -40 * BIT;
    /// What noise gains for a text that is mostly in a script which no language has. A few stray
    /// letters of a known script then cannot make the answer sure.
    pub const FOREIGN_SCRIPT: Eighths = 20 * BIT;
    /// What noise gains for a text that looks like a serial number, labelled figures, hex numbers, or
    /// the padded end of some Base64. Its few letters spell short words under some key in some
    /// language, which gains about this much by chance.
    pub const SERIAL: Eighths = 8 * BIT;
    /// The most letters of a label among figures, which is as many as a currency or a month has. Longer
    /// words seldom come about by chance.
    pub const LONGEST_LABEL: usize = 3;
    /// The fewest digits of a text that is weighed as labelled figures. Short words with fewer digits
    /// are common in chat.
    pub const FEWEST_FIGURES: usize = 3;
    /// The fewest hex digits of a text that is weighed as hex numbers, which is as many as a colour
    /// has. A shorter text may be a shifted name with a figure in it.
    pub const FEWEST_HEX_DIGITS: usize = 6;
    /// The fewest bytes of a text that is weighed as a coding that repeats one letter. A shorter text
    /// without spaces may be one word that is drawn out.
    pub const SHORTEST_WITH_REPEATS: usize = 32;
    /// The fewest equal letters that are a run. Base64 makes this many of three equal bytes.
    pub const SHORTEST_RUN: usize = 4;
    /// A text is weighed as such a coding if one byte in this many repeats a letter within a run. The
    /// few letters that pad a classical ciphertext do not reach that.
    pub const BYTES_FOR_A_RUN: usize = 5;
    /// A text is also weighed as such a coding if one byte in this many is its commonest letter. No
    /// language has a letter that is much more than half as common.
    pub const BYTES_FOR_THE_COMMONEST: usize = 3;
    /// What such a coding gains for each repeat. That is nearly all that a random letter costs, since
    /// no language can gain more.
    pub const EACH_REPEAT: Eighths = 9 * BIT / 2;
    /// The score of noise for a text that has digits to shift and no letters. Digits say nothing of
    /// their key, so noise is put ahead of every shift.
    pub const DIGITS_ALONE: Eighths = 9 * BIT;
    /// The most distinct symbols that count as few: the six letters among the hex digits, and `x`.
    pub const FEW: u32 = 7;
    /// The fewest symbols from which a text may be noise of few kinds of symbol. Real words that
    /// are shorter often have no more than [`FEW`] kinds.
    pub const FEWEST_SYMBOLS: u32 = 8;
    /// What noise of few kinds of symbol pays at the start, so that it beats random letters only
    /// where it saves more than this.
    pub const FEW_KINDS: Eighths = 4 * BIT;
    /// What noise of few kinds of symbol pays for naming each kind. A symbol must occur often to
    /// repay this.
    pub const EACH_KIND: Eighths = 3 * BIT;
    /// What noise of few kinds of symbol gains for each letter after a digit. This noise knows as
    /// well as the model does that the runs of letters between digits are short.
    pub const AFTER_A_DIGIT: Eighths = 4 * BIT;

    /// The cost in noise of one symbol of an alphabet of `len`. Any symbol is as likely as another,
    /// and the word goes on four times in five.
    pub fn noise_cost(len: usize) -> Eighths {
        crate::base::bits::cost(0.8 / len as f64)
    }
}

/// Which keys the ciphers propose, by their cheap models.
pub mod proposals {
    use super::*;

    /// The fewest letters from which a shift over A to Z with the space or the digits is searched
    /// for. Some such shift turns a shorter name with digits, such as `s3r3n1t7`, into letters.
    pub const FEWEST_IN_A_LONGER_RING: usize = 14;
    /// The most keys that one cipher proposes. Each key must be priced in full, which is the dear
    /// part of a search.
    pub const MOST_KEYS: usize = 4;
    /// A key is proposed only if the cheap model puts it less than this behind the cipher's best
    /// key. A wider gap loses fewer right keys, and prices more wrong ones.
    pub const CLOSE_KEY: Eighths = 20 * BIT;
    /// A text of fewer bytes than this tells a cheap model less, and gets twice [`MOST_KEYS`].
    pub const SHORT_TEXT: usize = 24;
    /// The price of a plaintext is seldom under this many eighths of its cost by letter pairs. This
    /// is a ratio, not a cost. A key that is over the budget even so is not priced.
    pub const PRICE_OVER_PAIRS: Eighths = 4;
    /// The price of a plaintext is seldom under this many eighths of its cost by single bytes. This
    /// is a ratio, not a cost. A key that is over the budget even so is not priced.
    pub const PRICE_OVER_BYTES: Eighths = 4;
    /// A shift is not proposed if its pairs are this far behind those of noise. Even the pairs of a
    /// log or a formula are no further behind.
    pub const PAIRS_BEHIND_NOISE: Eighths = 16 * BIT;
    /// The most that a linear cipher's key may cost for each pair. Pairs cost prose under 4.5 bits
    /// for each letter and word end, and the best wrong key 5.5.
    pub const DEAREST_PAIR: Eighths = 5 * BIT;
    /// The most that a key for single bytes may cost for each byte. Prose costs about 4.6 bits a
    /// byte, capitals and logs up to 7.5, and random bytes over 9.
    pub const DEAREST_BYTE: Eighths = 8 * BIT;
    /// The share of bytes that are small letters, in the cheap model of bytes. The three shares are
    /// generous, to suit any kind of text, and so add up to more than one.
    pub const SMALL_LETTERS: f32 = 0.7;
    /// The share of bytes that are capitals, in the cheap model of bytes. It is high enough for a
    /// text that is all in capitals.
    pub const CAPITAL_LETTERS: f32 = 0.35;
    /// The share of bytes that are digits, in the cheap model of bytes. It is high enough for a log
    /// or a table.
    pub const DIGITS: f32 = 0.35;
    /// The shortest text, in bytes, that is searched for a key of two numbers or more, unless the
    /// cipher is known. In a shorter text, the second number could not pay for itself.
    pub const FEWEST_LETTERS: usize = 7;
    /// The least that each number of a key costs: a little under the choice among 26. A cipher is
    /// not tried if its key would break the budget even at this rate.
    pub const LEAST_FOR_A_NUMBER: Eighths = 4 * BIT;
}

/// The search for a keyword.
pub mod keywords {
    use super::*;

    /// The fewest letters of text for each letter of a keyword. With fewer, some key spells almost
    /// anything.
    pub const FEWEST_FOR_EACH: usize = 3;
    /// The fewest letters of text for each letter of a keyword, where the text has no gaps to help
    /// and the cipher is not known.
    pub const FEWEST_JOINED: usize = 7;
    /// The letters of text that are set aside before the longest keyword is worked out, where the
    /// cipher is not known. A key must then pay for its cipher too.
    pub const FEWEST_SPARE: usize = 12;
    /// The most letters of text that a beam reads for each letter of the keyword. More would take
    /// time and change nothing.
    pub const ENOUGH_FOR_EACH: usize = 24;
    /// The most lengths of keyword that are searched, the most promising first. Each length takes a
    /// beam search of its own.
    pub const MOST_PERIODS: usize = 4;
    /// A period is searched only if its estimate is less than this behind that of the best period.
    /// The estimate is rough, so the gap is wide.
    pub const CLOSE_PERIOD: Eighths = 24 * BIT;
    /// A period is not searched if it costs this much more than random letters do, unless the
    /// cipher is known.
    pub const DEAREST_PERIOD: Eighths = 10 * BIT;
    /// In a text without gaps, a period is not searched if it costs this much more than random
    /// letters do. Such a text has more letters for each of the key to show the period, so it gets
    /// no slack.
    pub const DEAREST_JOINED: Eighths = 0;
    /// The number of partial keys that the first, quick beam keeps. Most texts end there, so this
    /// width sets the usual time of a search.
    pub const NARROW_BEAM: usize = 12;
    /// The number of partial keys that the last beam keeps. This beam runs only when cheaper
    /// searches have failed, so it can be slow.
    pub const WIDE_BEAM: usize = 160;
    /// A partial key leaves the beam once it is this far behind the best one. Later letters seldom
    /// make up so much.
    pub const BEAM: Eighths = 20 * BIT;
    /// What the best key of a narrow beam must gain on noise for each letter, for its period to be
    /// searched further. The gain may be negative, since a narrow beam can miss some letters of the
    /// key.
    pub const FAINT: Eighths = -BIT / 2;
    /// A narrow beam whose best key gains more than this on noise for each letter has found
    /// language, and spares the other periods.
    pub const FLUENT_SPELLING: Eighths = BIT;
    /// The most keys of a beam that are scored in full, which bounds the time that a wide beam
    /// takes at its end.
    pub const MOST_RESCORED: usize = 64;
    /// The most keywords that one beam proposes. Each keyword must then be priced by whole words.
    pub const MOST_KEYWORDS: usize = 10;
    /// A beam proposes only the keywords that are less than this behind its best one, since whole
    /// words seldom overturn a larger lead.
    pub const CLOSE_KEYWORD: Eighths = 12 * BIT;
}

/// The searches for a repeating XOR key, a substitution and a rail fence.
pub mod long_keys {
    use super::*;

    /// A key that a cheap model puts up to this far behind may still be the best by whole words,
    /// and so is tried as a rival.
    pub const NEAR_RIVAL: Eighths = 28 * BIT;
    /// The fewest bytes that are searched for a repeating XOR key, unless the cipher is known. With
    /// fewer, some key makes text of anything.
    pub const SHORTEST_UNDER_XOR: usize = 16;
    /// The fewest bytes of text for each byte of a repeating XOR key. With fewer, some key makes
    /// text of anything.
    pub const BYTES_FOR_EACH: usize = 5;
    /// The most that a byte of text may cost under a repeating XOR key, with its share of the key.
    /// Random bytes cost over 8 bits.
    pub const DEAREST_UNDER_XOR: Eighths = 7 * BIT;
    /// The most lengths of XOR key that are searched, the most promising first. Each length takes a
    /// search of its own.
    pub const XOR_PERIODS: usize = 3;
    /// The number of key bytes that stay in the running for each column of a repeating XOR key. The
    /// search tries every pair of them for columns side by side, so its time grows with the square.
    pub const KEY_BYTES: usize = 16;
    /// The fewest letters that are searched for a substitution, unless the cipher is known. With
    /// fewer, a whole alphabet seldom pays for itself.
    pub const FEWEST_SUBSTITUTED: usize = 50;
    /// How often two letters of a text must be equal for a substitution to be searched for, in
    /// hundredths of chance. A substitution keeps this rate, and languages have 170 to 200.
    pub const LEAST_COINCIDENCE: usize = 125;
    /// The most runs of the annealer on one text. A run may end on a wrong key, and the search
    /// stops early once two runs agree.
    pub const STARTS: usize = 12;
    /// The most languages that get all those runs, beside the first language. One run in each
    /// language picks them, since a run that misses the key still fits its own language better than
    /// most.
    pub const FURTHER_LANGUAGES: usize = 2;
    /// The number of swaps that one run of the annealer tries. This is a count, in spite of the
    /// type. More swaps cool more slowly, and take longer.
    pub const SWAPS: Eighths = 4000;
    /// Two runs of the annealer whose costs end this close have found one key. Two runs seldom
    /// agree on a wrong key.
    pub const SAME_KEY: Eighths = BIT;
    /// The temperature that the annealer starts at, before any is added for the length of the text.
    /// A hotter run takes more swaps that make the text dearer, and so escapes more wrong keys.
    pub const LEAST_HEAT: Eighths = 6 * BIT;
    /// What ten letters of text add to the annealer's starting temperature. A swap changes the cost
    /// of a longer text by more.
    pub const HEAT_FOR_TEN_LETTERS: Eighths = 3;
    /// The number of letters beyond which the annealer's starting temperature grows no more. This
    /// is a count, in spite of the type.
    pub const HOTTEST_LETTERS: Eighths = 400;
    /// The fewest letters that are searched for a rail fence, unless the cipher is known. With
    /// fewer, some fence spells a word by chance. This is a count, in spite of the type.
    pub const FEWEST_TRANSPOSED: Eighths = 12;
    /// The most rails of a fence that are tried. Each number of rails takes a pass over the text.
    pub const MOST_RAILS: usize = 20;
    /// The most that a character may cost by pairs under a rail fence that is proposed. Text in its
    /// right order costs less.
    pub const DEAREST_TRANSPOSED: Eighths = 6 * BIT;
}

/// The most that the words of a plaintext could gain on random letters.
pub mod gain {
    use super::*;

    /// No words gain more than this for each letter. The bound stands in for the estimate where a
    /// text is not in A to Z.
    pub const MOST_FOR_A_LETTER: Eighths = 4 * BIT;
    /// What longer sequences may save on pairs for each letter. It is granted to every unknown
    /// word, so that the estimate errs on the high side.
    pub const BEYOND_PAIRS: Eighths = BIT;
    /// What a word pays for not being in the dictionary, beyond the cost of its pairs.
    pub const UNKNOWN_WORD: Eighths = 6 * BIT;
    /// The least that one word is taken to gain. Junk loses more than this, unless it is a repeat
    /// or a part of a code, so the floor errs on the high side.
    pub const WORST_WORD: Eighths = -2 * BIT;
    /// What a text is granted once, for what a word may gain by its role as a name or alone. The
    /// estimate does not look at those roles.
    pub const UNSEEN_GAIN: Eighths = 4 * BIT;
    /// The most that one word counts towards a stretch of junk, and the most for each of its
    /// letters if that is more. With these caps, one odd name or abbreviation is no such stretch.
    pub const WORST_JUNK_WORD: Eighths = 8 * BIT;
    pub const WORST_JUNK_LETTER: Eighths = 5 * BIT / 4;
    /// The most that a short word counts for each letter after its first. Lists of registers and of
    /// units are short words that no dictionary has.
    pub const WORST_SHORT_LETTER: Eighths = 3 * BIT;
}

/// The signs of ciphertext, by which a text earns a search where other ciphers are not expected.
pub mod signs {
    use super::*;

    /// The fewest symbols that show a sign. Fewer could not pay for a key among plain messages.
    pub const FEWEST_SYMBOLS: usize = 12;
    /// The fewest characters of Base64, and of hex or Base32, that are unwrapped where no coding is
    /// expected. They hold twelve bytes. Programs are full of shorter names and numbers.
    pub const SHORTEST_BASE64: usize = 16;
    pub const SHORTEST_HEX: usize = 24;
    /// The least percentage of a token's characters that differ in kind from the one before, for it
    /// to be Base64. Base64 has about 60, and a long name in camelCase about 30.
    pub const CHANGES_OF_KIND: usize = 40;
    /// The highest percentage of small letters in a token of Base64. Base64 has about 45, and a
    /// name in camelCase about 80.
    pub const SMALL_IN_BASE64: usize = 72;
    /// A text of this many bytes with no space may be a coding under any cipher.
    pub const FEWEST_UNSPACED: usize = 12;
    /// The percentage of a text's symbols that must lie within a third of all symbols. Prose has
    /// about 90, or 75 if its spaces are symbols too, and a line of a program has about 55.
    pub const IN_ONE_RANGE: usize = 62;
    /// That percentage for an indented line, which is far more often part of a program. Its indent
    /// shows that its spaces are no symbols.
    pub const INDENTED_IN_ONE_RANGE: usize = 85;
    /// The fewest symbols of an indented line that show a sign, and the highest percentage of
    /// digits among them. Programs are full of short names in capitals, and of tables of figures.
    pub const FEWEST_INDENTED: usize = 20;
    pub const DIGITS_IF_INDENTED: usize = 40;
    /// The fewest bytes inside a coding that are searched for a key. Tables in programs often have
    /// eight bytes on a line, and two or three words have more.
    pub const FEWEST_DECODED: usize = 9;
    /// The fewest pairs of values from which a list of small numbers shows a repeating key. Random
    /// numbers below 32 then pass [`FEWEST_IN_A_COLUMN`](super::layers::FEWEST_IN_A_COLUMN) for one
    /// period in a thousand.
    pub const FEWEST_PAIRS_IN_A_LIST: usize = 1000;
    /// The highest percentage of a text's bytes that one byte may take. Prose has 18 in its spaces,
    /// and Russian in UTF-8 about 33 in one lead byte. Binary data is often half zeros.
    pub const ONE_BYTE: usize = 40;
    /// What the words of a stretch must lose to random letters for it to be searched. It takes
    /// three words of junk, which is the least that could pay for a span under another cipher.
    pub const JUNK: Eighths = 20 * BIT;
    /// The fewest odd letter pairs of a message with such a stretch. Junk has an odd pair in every
    /// word or two.
    pub const FEWEST_ODD_PAIRS: u8 = 2;
    /// The loss that is enough where other ciphers are expected: more than one word can have.
    pub const EXPECTED_JUNK: Eighths = 9 * BIT;
    /// What a token that is no word of prose takes off a stretch's loss, where other ciphers are
    /// not expected. Programs are full of such tokens, and ciphers of letters make none.
    pub const ODD_TOKEN: Eighths = 4 * BIT;
    /// The fewest pairs of letters that can show a text to be pronounceable.
    pub const FEWEST_PAIRS: usize = 20;
    /// The least percentages in a pronounceable text: of vowels among the letters, of pairs that
    /// have one vowel and one consonant, and of words that have a vowel. In data/test, 97% or more
    /// of the long sentences of five languages reach all three. Under 3% of English ones do so
    /// under a random substitution, and under 1% do under a keyword.
    pub const VOWELS: usize = 32;
    pub const MIXED_PAIRS: usize = 55;
    pub const WORDS_WITH_VOWEL: usize = 80;
}

/// When the search for a recipe stops.
pub mod search {
    use super::*;

    /// The score from which a recipe may end the search. Random letters reach this score under one
    /// of a thousand keys about once in 2^14 messages.
    pub const STRONG: Eighths = 24 * BIT;
    /// The gain on random letters, for each letter, from which a plaintext counts as words. Under a
    /// wrong cipher, words gain less.
    pub const WORDY: Eighths = 3 * BIT / 4;
    /// The gain on random letters, for each letter, from which a plaintext counts as wholly right.
    /// A text with one word in four wrong gains less, and prose gains over two bits.
    pub const FLUENT: Eighths = 14 * BIT / 8;
    /// A text is junk if it scores at most this for each word under every shift. Under a long key,
    /// the words of the best shift lose more than this each.
    pub const JUNK_WORD: Eighths = -3 * BIT;
    /// A text whose words gain this much as it came is under no other cipher of letters. A shifted
    /// text must gain three times as much to be spared the search.
    pub const PLAIN_WORDS: Eighths = 4 * BIT;
    /// What a shift must gain for each letter to spare its text the search. A keyword could not
    /// leave so many letters right under one shift.
    pub const SHIFTED_LETTER: Eighths = 5 * BIT / 4;
    /// What a letter of a word is taken to cost, beside the shape of its text, when shifts of
    /// symbols are compared without reading words.
    pub const A_LETTER: Eighths = 5 * BIT / 2;
    /// What a letter is taken to cost if a shift of symbols makes it out of some other symbol. Such
    /// a letter has not been read as part of a word, so it costs about as much as a random one.
    pub const A_NEW_LETTER: Eighths = 5 * BIT;
    /// No plaintext is cheaper than this for each byte. A cipher is not tried if even such a
    /// plaintext could not beat the best recipe so far.
    pub const LEAST_FOR_A_BYTE: Eighths = 7 * BIT / 4;
    /// What the cheapest plaintext costs once, on top of [`LEAST_FOR_A_BYTE`] for each byte.
    pub const LEAST_FOR_A_TEXT: Eighths = 8 * BIT;
    /// The prior of noise, as a cost, where recipes are measured against the message as it came. It
    /// is close to the cost of [`NOISE_IN_PLAIN`](super::context::NOISE_IN_PLAIN).
    pub const NOISE_PRIOR: Eighths = 6 * BIT;
    /// The fewest bytes that are searched for codings and, as a rule, for other ciphers. A shorter
    /// text is some coding by chance, and only a shift can be told from chance.
    pub const SHORTEST: usize = 8;
    /// In a text of fewer bytes, a recipe must give better words than the text has as it came. Some
    /// recipe improves the shape of so short a text by chance.
    pub const SHORTEST_BY_SHAPE: usize = 12;
    /// The fewest bytes in which a reversal is tried together with a cipher other than Caesar's. A
    /// shorter text cannot pay for both.
    pub const SHORTEST_REVERSED: usize = 24;
    /// A text is not reversed, unless its bytes are moved too, if reversing makes its shape dearer
    /// by more than this. A cipher of letters keeps the shape, so no key could mend it.
    pub const WORSE_REVERSED: Eighths = BIT;
    /// With this many small letters on each side of where a shift wraps from `z` to `a`, and as
    /// many more for each mark beside the letters, the shift is one of letters. A shift of all
    /// symbols would have made such marks of the letters past `z`.
    pub const WRAPPED_LETTERS: u8 = 3;
    /// A text may be shifted over A to Z and 0 to 9 if a digit touches a letter once in this many
    /// bytes, however its letters wrap. A shift that wraps there turns a quarter of all letters or
    /// more into digits.
    pub const BYTES_FOR_A_MIXED_PAIR: usize = 12;
    /// The fewest letters from which usual pairs may vouch for a text that is mostly figures. Fewer
    /// letters have usual pairs by chance too often.
    pub const ENOUGH_LETTERS: u32 = 12;
    /// The fewest letters from which a lack of odd pairs shows that a text has not been transposed.
    /// Letters in no order have an odd pair in about every seven.
    pub const FEWEST_IN_ORDER: u32 = 40;
    /// The most letters of a text without spaces that usual pairs may vouch for as one word. Few
    /// words are longer.
    pub const LONGEST_WORD: usize = 14;
    /// From this many bytes on, a few kinds of byte, or an even spread of many, show that a text is
    /// data. Shorter text may have either by chance.
    pub const SHORTEST_DATA: usize = 24;
    /// A text is evenly spread if two of its bytes are equal less than once in this many times. Two
    /// bytes of a text are equal once in 15 times, under any key, and of Base64 once in 64.
    pub const FEWEST_COINCIDENCES: usize = 32;
    /// A list of small numbers may hide text only if two of its values are equal at least once in
    /// this many times. The bar is higher than [`FEWEST_COINCIDENCES`], since such numbers have
    /// fewer values than Base64 has.
    pub const FEWEST_IN_A_LIST: usize = 22;
    /// The most bytes for each space in a list of numbers that passes for words. Prose has a space in
    /// six bytes, and random printable bytes have one in 95.
    pub const BYTES_FOR_A_SPACE: usize = 16;
    /// The square of the number of standard deviations by which the top bits of bytes must repeat
    /// to show a period. Random bits repeat with some period by four standard deviations once in a
    /// thousand texts.
    pub const PERIOD_VARIANCES: i32 = 16;
    /// The most times that the best key is replaced by one of its near rivals. The cap bounds the
    /// time that one text can take.
    pub const MOST_ROUNDS: usize = 16;
}

/// Telling escapes that conceal from escapes that quote, and a block of ciphertext from words.
pub mod layers {
    use super::*;

    /// The fewest escapes that must stand for letters for a text to count as concealed. A manual
    /// that explains escapes shows one or two.
    pub const FEWEST_ESCAPED_LETTERS: usize = 3;
    /// The fewest escaped spaces from which a text is a sentence that was escaped as a whole. The
    /// name of a file seldom has as many.
    pub const FEWEST_ESCAPED_SPACES: usize = 4;
    /// The fewest groups of one size in a row that are taken for layout. Words seldom have one
    /// length so often, and then read nearly as well without their spaces.
    pub const FEWEST_GROUPS: usize = 4;
    /// The fewest letters from which a line without spaces is a line of a block, and not one word.
    pub const FEWEST_UNSPACED: usize = 20;
    /// The least score of a title that counts as plain. A title may have one word that is junk,
    /// such as a name, but a title under a cipher has several.
    pub const PLAIN_TITLE: Eighths = -6 * BIT;
    /// A list of small numbers may be under a repeating key if two of its values under the same
    /// byte of the key are equal once in this many times. Two bytes of a text are equal once in 15
    /// times, and random numbers below 32 once in 32.
    pub const FEWEST_IN_A_COLUMN: usize = 20;
    /// The fewest pairs of values from which their share of equal pairs is trusted. Random numbers
    /// below 32 then pass [`FEWEST_IN_A_COLUMN`] for one period in twenty.
    pub const FEWEST_PAIRS: usize = 300;
    /// The fewest numbers from which a list that was not read is reported
    /// as unexplained. Shorter lists are mostly dates, versions and addresses.
    pub const FEWEST_UNREAD: usize = 12;
    /// The score of noise for a code with no letters that was not read. This is well over the cost
    /// of the prior of noise, so that the code is not reported as plain text.
    pub const UNREAD_CODE: Eighths = 10 * BIT;
}

/// Stretches of a message that have their own recipe.
pub mod spans {
    use super::*;

    /// The fewest words from which the first pass asks whether a message has two keys or another
    /// language. Fewer words often score poorly by chance.
    pub const FEWEST_UNEVEN_WORDS: u16 = 4;
    /// The score for each byte, in eighths of a bit, under which a message reads too poorly to be
    /// all in one key and a known language. Only such messages pay for a closer look.
    pub const FLUENT_BYTE: Eighths = 5;
    /// A message that reads poorly is searched for spans if a stretch gains this much under another
    /// shift. Nothing else suggests a span here, so the bar is near the cap of 255 on the measure.
    pub const UNEVEN: Eighths = 30 * BIT;
    /// What each letter of valid markup gains on random letters. Tags and the like are seldom
    /// words, so the model alone would undervalue them.
    pub const MARKUP_LETTER: Eighths = 7 * BIT / 2;
    /// The log odds that a speaker's name in angle brackets stayed plain when its message was
    /// shifted. Either way is likely, so the odds are near even.
    pub const PLAIN_SPEAKER: Eighths = -2 * BIT;
    /// The log odds that a chat program's reference, such as `<@name>`, stayed plain when its
    /// message was shifted. The program writes the reference, and not the person.
    pub const PLAIN_REFERENCE: Eighths = 12 * BIT;
    /// The log odds that a mention after `@` stayed plain when its message was shifted. Either way
    /// is likely, so the odds are near even.
    pub const PLAIN_MENTION: Eighths = BIT;
    /// The log odds that any other label at the start, as in `name:` or `[name]`, stayed plain when
    /// its message was shifted. Such a label is mostly a part of the message.
    pub const PLAIN_LABEL: Eighths = -9 * BIT;
    /// The cost of supposing that a stretch of a plain message is no words, however many it has.
    /// Without this rival, a run of junk would be sure to take the shift that suits it least badly.
    pub const JUNK_STRETCH: Eighths = 16 * BIT;
    /// The cost of leaving a key at the end of a span. It is small, since every span that opens
    /// must end.
    pub const CLOSE: Eighths = BIT;
    /// The most that a crib takes off the cost of a span under its key. A crib shows that the key
    /// is in use, but not which other words have it.
    pub const MOST_FOR_A_CRIB: Eighths = 12 * BIT;
    /// The score of a word is capped to fit a byte, at about that of a word of this many letters.
    pub const CAPPED_LETTERS: usize = 6;
    /// What each further letter adds to a word whose score is at the cap. This is about what a
    /// letter of a known word gains at most.
    pub const BEYOND_THE_CAP: Eighths = 4 * BIT;
    /// The cost of a stretch under another cipher or in a coding, before its recipe and its seams.
    pub const OPEN_RECIPE: Eighths = 10 * BIT; // fitted, by 4
    /// A token that costs more than this for each byte, and [`LONE_TOKEN`] besides, is no text as
    /// it stands. Prose costs less than this, and ciphertext more.
    pub const DEAREST_BYTE: Eighths = 5 * BIT + BIT / 2;
    /// What each token is allowed to cost beyond [`DEAREST_BYTE`], since a token is priced as if it
    /// were a whole text.
    pub const LONE_TOKEN: Eighths = 8 * BIT;
    /// How much a stretch of tokens must cost beyond their allowance to be searched for other
    /// ciphers. A lower bar finds shorter stretches, and searches more odd names.
    pub const SUSPECT: Eighths = 10 * BIT;
    /// How far under their allowance the tokens between two suspect stretches must be to part the
    /// two. A few cheap tokens may lie within one ciphertext by chance.
    pub const PARTED: Eighths = 30 * BIT;
    /// The fewest characters of a coding inside a text. Many shorter words are valid Base64 by
    /// chance.
    pub const SHORTEST_CODING: usize = 12;
    /// The fewest numbers of a list inside a text. That is two or three words, and few other lists
    /// have so many numbers in a row that are all printable characters.
    pub const SHORTEST_LIST: usize = 12;
    /// A key whose best path stays this far behind at every word is left out of a span's
    /// confidence. All such keys together could not change the fourth decimal.
    pub const FAR_BEHIND: Eighths = 22 * BIT;
    /// From this cost of a span on, a message needs two odd pairs of letters to be searched for
    /// one. A stretch that could pay so much has four or five, and a third of technical prose has
    /// one.
    pub const DEAR_SPAN: Eighths = 18 * BIT;
    /// From this cost of a span on, it takes three odd pairs for a message's confidence to be
    /// tested against spans. A sample of some 40 messages, all shifted as a whole, leads to this
    /// cost, and a span that can pay it has about 15 letters.
    pub const DEAREST_SPAN: Eighths = 24 * BIT;
    /// The fewest bytes of a message whose stretches are measured for spans. Two shorter stretches
    /// could not gain enough to pay for a change of key.
    pub const SHORTEST_PARTED: usize = 10;
    /// The fewest bytes of a message whose clear shift stands whether or not its names and markup
    /// were shifted. In a shorter message, a name may have given most of the evidence for the
    /// shift.
    pub const SHORTEST_BESIDE_HOLES: usize = 40;

    /// The cost of changing the key at a square or curly bracket, a `>`, a tab, or a colon and a
    /// space. People hide a spoiler, a value or what is in brackets far more often than the second
    /// half of a word, so the costs rise from here as the gap gets weaker.
    pub const AT_A_MARK: Eighths = 0;
    /// The cost of changing the key at the end of a sentence, a quotation mark or a parenthesis.
    pub const AT_A_STOP: Eighths = 2 * BIT;
    /// The cost of changing the key at a comma or a semicolon.
    pub const AT_A_COMMA: Eighths = 3 * BIT;
    /// The cost of changing the key at a bare space between two words.
    pub const AT_A_SPACE: Eighths = 4 * BIT;
    /// The cost of changing the key within a token, as at a hyphen or between the parts of a path.
    pub const IN_A_TOKEN: Eighths = 12 * BIT;
    /// The cost of changing the key within a word: at a hump, an apostrophe or a drive's colon. The
    /// pieces of an identifier often read well under some shift by chance.
    pub const IN_A_WORD: Eighths = 24 * BIT;
}

/// How scores become confidence, and what lowers it.
pub mod doubt {
    use super::*;

    /// The sixteenths of a lead that count towards a confidence, since text is never quite like the
    /// training text.
    pub const TEMPER: i64 = 14; // fitted, by 1
    /// A lead this large over the next key is clear evidence, at odds of some hundreds to one. A
    /// message needs such a lead to count as sure for its neighbours.
    pub const CLEAR: Eighths = 10 * BIT;
    /// How far ahead of noise a key must also be for its message to count as sure. The best of 25
    /// shifts of noise is often a few bits ahead by chance.
    pub const SURE_OVER_NOISE: Eighths = 7 * BIT;
    /// From this lead on, no usual prior could lower the highest confidence, so the message needs
    /// no decision.
    pub const BEYOND_DOUBT: Eighths = 26 * BIT;
    /// The cost of the choice among the 25 shifts that change a text, which is 4.6 bits.
    pub const AMONG_SHIFTS: Eighths = 37;
    /// A recipe further behind the best than this is dropped. Its odds are too small to show in a
    /// confidence of four decimals.
    pub const HOPELESS: Eighths = 20 * BIT;
    /// Spans that are this far from winning hardly move a confidence, and are not searched for.
    /// The edges of a span cost some 4 bits more, so its chance is under one in two thousand.
    pub const NEGLIGIBLE: Eighths = 7 * BIT;
    /// A letter that comes this many times in a row sways both pairs and sequences to the shift
    /// that makes it `l`.
    pub const DRAWN_OUT: usize = 6;
    /// The odds that another shift is right, in a message with a drawn-out letter. They hold its
    /// confidence to 0.8 at most, which is under [`USUAL_LEAST`].
    pub const SWAYED: f32 = 0.25;
    /// The most bytes of a message that a drawn-out letter can sway. A longer message has enough
    /// other words.
    pub const LONGEST_SWAYED: usize = 96;
    /// With fewer letters than this, a message cannot show a language that the sample has not
    /// shown.
    pub const FEWEST_FOREIGN: usize = 20;
    /// A text is no prose if it has a hump, an underscore or the like more often than once in this
    /// many letters. The shortest prose may have one, as in a speaker's name.
    pub const LETTERS_FOR_A_NAME: usize = FEWEST_FOREIGN;
    /// Repeats can fool the pairs of a message of up to this many bytes. So if a stretch of it
    /// reads better under another shift, its words give its confidence.
    pub const LONGEST_RESCORED: usize = 64;
    /// A message with at most one odd pair of letters in this many bytes has its key backed by its
    /// pairs. A name or a slip of the pen makes one such pair, and a wrong key one in every few
    /// bytes.
    pub const BYTES_FOR_AN_ODD_PAIR: usize = 40;
    /// With fewer letters than this, a lack of odd pairs says too little to vouch for a key.
    pub const FEWEST_LETTERS: u32 = 12;
    /// The confidence under which a message is reported as unsure, unless the options name another.
    /// An answer at this confidence is wrong once in ten times.
    pub const USUAL_LEAST: f64 = 0.9;
}

/// Learning from a corpus, and training a model.
pub mod learning {
    /// The confidence, in ten-thousandths, that an answer needs to be learned from. A wrong answer
    /// would teach its junk as words.
    pub const TRUSTED: u16 = 9750;
    /// The number of passes that learn from a corpus. What the first round learns makes more
    /// answers sure, and the second learns from those too.
    pub const ROUNDS: usize = 2;
    /// A corpus's counts are taken as if this many more words had been new, so that a few words say
    /// little.
    pub const UNHEARD: f64 = 100.0;
    /// The greatest share that a corpus counts for beside the model. The rest keeps the words that
    /// the corpus lacks within reach.
    pub const MOST_CORPUS_WEIGHT: f64 = 0.85;
    /// The fewest letters that a model is trained on. Fewer say nothing of a language.
    pub const FEWEST_LETTERS: f64 = 50.0;
    /// With fewer letters of training text than this, sequences of four are too sparse to be worth
    /// their table.
    pub const LETTERS_FOR_FOUR: f64 = 20_000.0;
    /// An accented letter with at least this share of all letters, such as й, gets a symbol of its
    /// own. The accented forms of A to Z never do, so that the symbols are the alphabet and all
    /// shifts can be judged at once.
    pub const COMMON_ACCENT: f64 = 0.01;
    /// A letter with less than this share of all letters is taken for a stray from another script.
    pub const RARE_LETTER: f64 = 0.000_2;
    /// The share of the pair table that stands for text without spaces. A small share lets pairs
    /// allow such text, and hardly blunts them for the rest.
    pub const JOINED_SHARE: f64 = 0.08;
}

/// When letter pairs settle a shift. A margin is how far the pairs of the best shift are ahead of
/// noise, in half bits.
pub mod pairs {
    use super::*;

    /// Under this margin of 4 bits the pairs do not fit. They then settle nothing, and are trusted
    /// less to rule keys out.
    pub const FITS: HalfBits = 8;
    /// From this margin of 18 bits on, the words would only confirm the highest confidence.
    pub const BEYOND_DOUBT: HalfBits = 36;
    /// The score of words against "not language" at which they need no other reading, language or
    /// shift. A wrong shift is as good as noise, so it gets there about once in 2^16 tries.
    pub const ENOUGH: Eighths = 16 * BIT;
    /// A lead this large over the next shift is as good as a score of [`ENOUGH`], though there is
    /// junk beside the words that earn the lead.
    pub const DECISIVE: Eighths = 24 * BIT;
    /// The margin, of 12 bits, that a sample needs if it sees only part of a message. It is more
    /// than [`FITS`], since the message may mix two keys.
    pub const SAMPLE_FITS: HalfBits = 24;
    /// The fewest bytes of a message that is sampled. A shorter message is seldom settled by its
    /// pairs, and its words are read as quickly.
    pub const SHORTEST: usize = 12;
    /// A message of up to this many bytes is read in its odd readings only when it is decided. Many
    /// such messages are names among plain ones, and never need a decision.
    pub const LONGEST_DEFERRED: usize = 14;
    /// The words of a message are not read in the first pass if its sample puts plain text at most
    /// this far, 5 bits, behind the best shift. Pairs that hardly favour a shift leave words too
    /// little to find for a message among plain ones to change.
    pub const PLAIN_FITS: HalfBits = 10;
    /// The most bytes of a message that is left unread in this way. Two samples see about half of
    /// such a message, and so seldom miss a hidden stretch that is long enough to be believed.
    pub const LONGEST_UNREAD: usize = 128;
    /// An indented line of up to this many bytes is taken for code, even if it is mostly letters. A
    /// longer one may be a paragraph in a language that has not been read.
    pub const LONGEST_CODE_LINE: usize = 48;
    /// The fewest numbers such as `0x1f` that show a line's shift by their prefix. One or two could
    /// be figures with a unit.
    pub const FEWEST_HEX_NUMBERS: usize = 3;
    /// The score of the shift that such numbers show, over noise. Their letters are few, and would
    /// fit by chance about once in a thousand lines.
    pub const HEX_TABLE: Eighths = 16 * BIT;
    /// From this many bytes on, the first and the second sample of a message overlap little. It is
    /// then enough that the two agree, rule out all other shifts between them, and reach
    /// [`BOTH_FIT`].
    pub const FEWEST_TO_AGREE: usize = 80;
    /// The margin, of 10 bits, that two samples which agree need together. Their agreement makes up
    /// for its being less than [`SAMPLE_FITS`].
    pub const BOTH_FIT: HalfBits = 20;
    /// The bytes of a long message that are tried before all of it: about fifty words.
    pub const EXCERPT_BYTES: usize = 256;
    /// The margin, of 50 bits, that an excerpt needs. Half plain text and half ciphertext reads as
    /// noise under either key, so it falls short and the whole message is scored.
    pub const EXCERPT_FITS: HalfBits = 100;
    /// How many times as far behind as usual a rival stays in the running in an excerpt. The rest
    /// of a message may differ from its excerpt. This is a factor, in spite of the type.
    pub const EXCERPT_CAUTION: Fine = 3;
    /// The most shifts of an alphabet of symbols that the screen passes on, since each must be read
    /// on its own.
    pub const MOST_READ_SINGLY: usize = 6;
    /// The cost, of 6 bits, of a letter that only a kindred alphabet has, as `ё` is beside the 32
    /// other letters. Such a letter is rare in plaintext, but is one letter in 33 of that
    /// alphabet's ciphertext.
    pub const STRAY: HalfBits = 12;
    /// The margin, of 8 bits, at which the pairs of a national alphabet have the words of a text
    /// read although nothing else points to that alphabet. Several alphabets have some thirty
    /// shifts each, so random letters often reach [`FITS`] under one of them.
    pub const NATIONAL_FITS: HalfBits = 16;
    /// The number of word ends for each letter, for words of four or five letters. It gives the
    /// share of the pairs that start a word.
    pub const ENDS: f32 = 0.22;
}

/// What it costs to read letters as words in each way.
pub mod words {
    use super::*;

    /// What it costs to call a word random letters, which is rare in prose. This is the most that
    /// one word can count against a key.
    pub const JUNK: Eighths = 13 * BIT;
    /// What it costs to call a short word in capitals random letters. It is less than [`JUNK`],
    /// since many such words are abbreviations.
    pub const JUNK_IN_CAPITALS: Eighths = 8 * BIT;
    /// What it costs to call a word that touches a digit random letters, which is common in codes
    /// and identifiers.
    pub const JUNK_BY_A_DIGIT: Eighths = 4 * BIT;
    /// What a reading pays for each hump of camelCase that it cuts at. Cuts are not free, or random
    /// capitals would yield short words by chance.
    pub const HUMP: Eighths = 2 * BIT;
    /// What a reading pays for each digit that it reads as a letter, so that figures do not turn
    /// into words for free.
    pub const LEET_DIGIT: Eighths = 3 * BIT;
    /// What a reading pays for each word with a digit on both sides, which codes have and language
    /// has not.
    pub const BETWEEN_DIGITS: Eighths = 2 * BIT;
    /// The fewest capitals from which a message without small letters is read as shouted prose.
    /// With fewer, the message may be just abbreviations.
    pub const FEWEST_SHOUTED: usize = 7;
    /// What it costs, once for a message, to read its capitals as meaningless. The usual reading
    /// then wins a tie.
    pub const ODD_CAPITALS: Eighths = 4 * BIT;
    /// What it costs, once for a message, to read its digits as letters. The usual reading then
    /// wins a tie.
    pub const LEET: Eighths = 2 * BIT;
    /// What it costs to read a message's words as arbitrary groups of letters, as in `MEETM EATNO`,
    /// before [`EACH_GROUP`] is taken off.
    pub const GROUPED: Eighths = 10 * BIT;
    /// What each group that fits takes off [`GROUPED`], down to nothing. Real words seldom have one
    /// length many times in a row.
    pub const EACH_GROUP: Eighths = 3 * BIT;
    /// The fewest letters of a word that may be read as several words run together. A shorter word
    /// would too often split into short words by chance.
    pub const SHORTEST_JOINED: usize = 5;
    /// What it costs to read a word as several run together, in a message that has gaps elsewhere.
    pub const JOINED: Eighths = 10 * BIT;
    /// What it costs to read a message's only word as several run together. It is less than
    /// [`JOINED`], since nothing shows that the writer uses gaps.
    pub const JOINED_ALONE: Eighths = 4 * BIT;
    /// The most bytes of a token that are read. Under an alphabet of symbols, a token is all that
    /// lies between two spaces, and each shift of it must be priced on its own.
    pub const LONGEST_TOKEN: usize = 32;
    /// What it costs to call a token junk, under an alphabet of symbols. This is the most that one
    /// token can count against a key.
    pub const JUNK_TOKEN: Eighths = 16 * BIT;
    /// The sixteenths of a name's score that count. A name is often random letters, which some
    /// shift turns into a word by chance. This is a ratio, in spite of the type.
    pub const NAME_SIXTEENTHS: Eighths = 10;
    /// The least that a name scores. A name that is no word counts against a key for much less than
    /// [`JUNK`].
    pub const WORST_NAME: Eighths = -5 * BIT;
    /// What a word pays, in eighths of a bit, for lying in a span of another script. Such a key
    /// leaves the word as it is, so without this cost a span could run on over plain words for
    /// free.
    pub const OTHER_SCRIPT: u8 = 6 * BIT as u8;
    /// What a plain word of the first language costs in a text of another language, in eighths of a
    /// bit. Such words come in runs, so each pays only a part of the price of changing the language.
    pub const LOANWORD: u8 = 2 * BIT as u8;
    /// What such a word pays instead if its script has the lesser part of the text, as a Latin name
    /// has in a Russian sentence. The least cost keeps the edges of a span tight, and is too little
    /// for such names to cut one shift into several spans.
    pub const IN_THE_MAIN_SCRIPT: u8 = 1;
}

/// The search for strings that are hidden in binary files. `benches/rebuild strings` measures the
/// recall and the false hits that these values give.
pub mod strings {
    use super::*;

    /// The cost of supposing that a hidden string starts at a given offset. It is less than a
    /// choice among all offsets, since the filter and the rivals rule out nearly all of those.
    pub const HIDDEN_STRING: Eighths = 11 * BIT;
    /// The cost of a key of XOR or of addition: a choice among four ciphers, and then among 255.
    pub const BYTE_KEY: Eighths = 10 * BIT;
    /// The cost of a shift of letters: a choice among four ciphers, and then among 25.
    pub const SHIFT_KEY: Eighths = 7 * BIT;
    /// The cost of a rotation of bits: a choice among four ciphers, and then among 7.
    pub const ROTATION_KEY: Eighths = 5 * BIT;
    /// What a match of a crib costs beyond [`HIDDEN_STRING`]. No filter has ruled out any offset,
    /// so the match pays for the rest of a choice among the offsets of a large program.
    pub const CRIB_MATCH: Eighths = 16 * BIT;
    /// What a crib costs in another case than the user typed. It settles the tie between two keys
    /// that differ only in the case that they give.
    pub const CRIB_IN_OTHER_CASE: Eighths = 6 * BIT;

    /// The cost of a byte of machine code that repeats nothing nearby. It is under eight bits,
    /// since some bytes are far commoner in code than others.
    pub const BYTE_OF_CODE: Eighths = 7 * BIT;
    /// The cost of supposing a table whose steps repeat, which includes that of its first byte.
    pub const COUNTING_TABLE: Eighths = 8 * BIT;
    /// The cost of supposing a table whose values keep to a range as narrow as text's, beyond the
    /// cost of the key that names the range.
    pub const NARROW_TABLE: Eighths = 6 * BIT;
    /// The cost of a NUL or a line end between two strings. Each string has paid for its own end,
    /// so this is only the choice of byte.
    pub const BETWEEN_STRINGS: Eighths = 2 * BIT;
    /// A stretch that is this far behind data is dropped, since it cannot move a confidence by 1%.
    pub const NEGLIGIBLE: Eighths = 8 * BIT;
    /// The most characters of a stretch that are priced. Text has long since proved itself by then.
    pub const LONGEST_PRICED: usize = 255;

    /// The fewest characters of a stretch that has no crib. Tables spell shorter words by chance.
    pub const SHORTEST: usize = 16;
    /// A stretch needs a letter in this many characters. Under some key, a table of small numbers
    /// reads as digits and dots. A URL that names its host by number has a letter in four.
    pub const CHARACTERS_FOR_A_LETTER: usize = 5;
    /// The least gain of a stretch that is priced. It is less than any stretch needs to pay for its
    /// key and for [`HIDDEN_STRING`].
    pub const LEAST_GAIN: Eighths = 14 * BIT;
    /// What each character adds to that least gain. Prose gains three bits a character, and a
    /// command about two. A table of small numbers that reads as random letters gains about one.
    pub const LEAST_GAIN_EACH: Eighths = 7 * BIT / 8;
    /// The least gain of a short string that is listed with a longer stretch. A word of six letters
    /// gains about this much, and the stray bytes after a last string seldom do.
    pub const SHORT_GAIN: Eighths = 8 * BIT;

    /// The share of characters that the rough tables take for part of a URL, a path or a command.
    /// It bounds each character's cost, so that an odd name or number does not end a string.
    pub const TECHNICAL: f32 = 0.4;
    /// The share of small letters among such characters. This and the next four shares are
    /// estimates, and add up to one.
    pub const TECHNICAL_SMALL_LETTERS: f32 = 0.48;
    /// The share of capitals, as in the paths of Windows.
    pub const TECHNICAL_CAPITALS: f32 = 0.14;
    /// The share of digits, as in addresses and versions.
    pub const TECHNICAL_DIGITS: f32 = 0.1;
    /// The share of the seven characters that part words, names and folders.
    pub const TECHNICAL_SEPARATORS: f32 = 0.22;
    /// The share of all other marks.
    pub const TECHNICAL_MARKS: f32 = 0.06;
    /// The most that the end of a string costs in the rough tables, since a string may stop
    /// anywhere.
    pub const DEAREST_END: Eighths = 8 * BIT;
    /// The cost of a byte that no string has. Sixteen such costs, in bits, must fit a byte.
    pub const UNPRINTABLE: Eighths = 14 * BIT;
    /// What a capital costs beyond its small letter, when keys are proposed. It is low, so that the
    /// key of a string in capitals is proposed too.
    pub const CAPITAL: Eighths = 3 * BIT / 2;
    /// What the end of a string costs beyond a space. A string has about four words.
    pub const END_OVER_SPACE: Eighths = 2 * BIT;

    /// A window whose 15 pairs cost no more than this as they stand is plain text, and no key is
    /// tried. Prose costs under 4 bits a pair, and shifted prose about 7.
    pub const SURELY_PLAIN_WINDOW: Eighths = 75 * BIT;
    /// The most that a window's 16 characters may cost under a key that is proposed, in whole bits.
    /// Prose costs about 72, and a URL with numbers about 95.
    pub const DEAREST_SINGLES: u8 = 100;
    /// A key is proposed only within this many whole bits of the best key of its cipher.
    pub const CLOSE_SINGLES: u8 = 6;
    /// The most that a window's 15 pairs may cost under a key from which a stretch is grown.
    pub const DEAREST_PAIRS: Eighths = 84 * BIT;
    /// How much cheaper those pairs must be than the window's pairs as they stand.
    pub const WINDOW_LEAD: Eighths = 9 * BIT;

    /// The cost of a byte of data beside a string. The higher it is, the more of a string's odd
    /// characters are kept at its ends, and the more stray bytes too.
    pub const BYTE_BESIDE: Eighths = 15 * BIT / 2;
    /// The cost of a byte of data that is zero or repeats the two bytes before it, as padding does.
    pub const PADDING_BYTE: Eighths = 3 * BIT;
    /// The cost of a byte of data that is a small step from the byte before it, as in a table.
    pub const SMALL_STEP_BYTE: Eighths = 11 * BIT / 2;
    /// What a stretch pays for going on past the end of a string, so that it does not take in a
    /// neighbour which reads as well without the key.
    pub const ANOTHER_STRING: Eighths = 10 * BIT;
    /// What each character of a plain string beside a hidden one costs beyond its pair. It keeps
    /// the digits and marks, which a shift leaves alone, within the shifted string.
    pub const PLAIN_BESIDE: Eighths = 5 * BIT / 4;
    /// What an end of a stretch gains by lying at a NUL or a line end, which few bytes are by
    /// chance.
    pub const TERMINATED: Eighths = 12 * BIT;
    /// What a NUL costs as the end of a string, if the key could have made it of a character. It is
    /// high enough that a rare letter inside a word does not part the word.
    pub const BARE_NUL: Eighths = 5 * BIT;
    /// A stretch stops growing once its gain has fallen this far below its best.
    pub const HOPELESS: Eighths = 40 * BIT;
    /// A stretch also stops growing this many characters after its best end, which bounds the work.
    pub const LONGEST_DIP: usize = 64;
}
