//! The price of a plaintext: the bits that it takes to write down every byte of it.
//!
//! The price is the cost of the text's *shape*, which is its spaces, capitals, digits and marks,
//! and the cost of each word in the language that suits the text best. A shift over letters changes
//! only the words, so the quicker scores for such shifts leave the shape out.

use super::noise::LONGEST_DATA;
use super::rows::is_shouted;
use super::scorer::Scorer;
use crate::base::{Alphabet, Eighths, terminal, terminal::ESC, text};
use crate::model::shape::Shape;
use crate::tuning::noise::{GAP_COST, LENGTH, noise_cost};
use crate::tuning::shape::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct Price {
    /// The whole price, of the shape and the words together.
    pub total: Eighths,
    pub shape: Shape,
    /// The log odds of the text's words against random letters.
    pub score: Eighths,
    /// The number of the language that suits the text best.
    pub lang: u8,
}

impl Scorer<'_> {
    /// The price of `text` as a plaintext.
    pub fn price(&mut self, text: &[u8]) -> Price {
        self.price_within(text, Eighths::MAX).unwrap_or_default()
    }

    /// The price of `text`, or `None` if the shape alone shows that the price is over `most`. A
    /// price that is returned may still be over `most`.
    pub fn price_within(&mut self, text: &[u8], most: Eighths) -> Option<Price> {
        // A terminal's colour codes have a flat price, and the text is priced without them.
        let is_colour = |code: &[u8]| matches!(code, [ESC, b'[', .., b'm' | b'K']);
        if text.contains(&ESC) && terminal::sequences(text).all(|code| is_colour(&text[code])) {
            let price = self.price(&terminal::between(text).collect::<Vec<_>>().concat());
            let codes = terminal::sequences(text).count() as Eighths * COLOUR_CODE;
            return Some(Price { total: price.total + codes, ..price });
        }
        // A text in capitals may be cheaper as small letters, with one charge for the shouting.
        let in_small_letters = if is_shouted(text) {
            self.price_within(&text.to_ascii_lowercase(), most)
        } else {
            None
        };
        let shouted = in_small_letters.map(|price| Price { total: price.total + SHOUTED, ..price });
        self.as_written(text, most).into_iter().chain(shouted).min_by_key(|price| price.total)
    }

    /// The shape of `text`. A text that is full of numbers may be of a kind that the automaton of
    /// shapes has never seen. Its cost may then come mostly from a code that learns from the text
    /// itself.
    fn shape(&mut self, text: &[u8]) -> Shape {
        let shape = Shape::of(text);
        let digits = text.iter().filter(|byte| byte.is_ascii_digit());
        if text.len() > LONGEST_DATA || digits.count() < (text.len() / 4).max(MANY_DIGITS) {
            return shape;
        }
        // Each run of letters becomes one `a` or `A`, by the case of its first letter.
        let runs = text.chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_alphabetic());
        let outline =
            runs.map(|run| if run[0].is_ascii_alphabetic() { run[0] & 0xE0 | 1 } else { run[0] });
        let learned = self.adaptive.cost(&Vec::from_iter(outline));
        Shape { cost: shape.cost.min((shape.cost + 3 * learned) / 4 + NEW_SHAPE), ..shape }
    }

    /// What [`Scorer::price_within`] gives if no allowance is made for colour codes or for
    /// shouting.
    fn as_written(&mut self, text: &[u8], most: Eighths) -> Option<Price> {
        let shape = self.shape(text);
        if shape.cost + shape.least_for_words() > most {
            return None;
        }
        let mut price = Price { total: shape.cost, shape, ..Price::default() };
        let mut unknown_letters = shape.letters;
        let mut best_score = Eighths::MIN;
        // Each script pays for the words that are written in it.
        let scripts =
            self.languages.scripts_of(text).filter(|(_, family)| !family.models.is_empty());
        for (number, family) in scripts {
            if number == 0 || family.occurs_in(text) {
                let words = self.reader.words(family, text);
                price.total += words.cost;
                price.score += words.score;
                unknown_letters -= words.letters;
                // The script with the best score names the language. If the first script has no
                // letters, it names the language only until another script has some.
                if words.score > best_score && (words.letters > 0 || number == 0) {
                    price.lang = words.lang;
                    if words.letters > 0 {
                        best_score = words.score;
                    }
                }
            }
        }
        price.total += unknown_letters.max(0) * UNKNOWN_LETTER;
        Some(price)
    }

    /// The price of `text` once `shift` is taken off over an `alphabet` that does not keep case,
    /// such as printable ASCII.
    ///
    /// Such a shift changes the shape too. So the score that is returned is the log odds of the
    /// whole plaintext against random symbols, and not just those of its words. Returns `None` if
    /// the shape alone puts the score under `floor`.
    pub fn price_under_shift(
        &mut self,
        alphabet: &Alphabet,
        text: &[u8],
        shift: u8,
        floor: Option<Eighths>,
    ) -> Option<Price> {
        let random_symbol = noise_cost(alphabet.len());
        let mut plain = String::with_capacity(text.len());
        let mut noise = LENGTH;
        for c in text::chars(text) {
            noise +=
                if alphabet.contains(c) || c.is_alphabetic() { random_symbol } else { GAP_COST };
            plain.push(alphabet.turn(c, alphabet.len() - usize::from(shift), false));
        }
        let most = floor.map_or(Eighths::MAX, |floor| noise - floor);
        let price = self.price_within(plain.as_bytes(), most)?;
        Some(Price { score: noise - price.total, ..price })
    }
}

#[test]
fn every_byte_is_paid_for() {
    let languages = super::Languages::new(&Default::default()).unwrap();
    let price =
        |text: &str| Scorer::new(&languages, Default::default()).price(text.as_bytes()).total;
    let plain = price("Keep the lamp lit, Jo.");
    for spoiled in ["Keep the lamp lit- Jo/", "kEEP THE LAMP LIT, jO.", "Keep\0the lamp lit, Jo."] {
        assert!(price(spoiled) > plain + 40, "{spoiled}");
    }
    for spoiled in ["Keep the lamp lit, Jo.7", "Keep the lamp lit, Jo.λ"] {
        assert!(price(spoiled) > plain + 40, "{spoiled}");
    }
    assert!(price("KEEP THE LAMP LIT, JO.") < plain + 100);
}
