//! The price of a plaintext: the bits that it takes to write down every byte of it.
//!
//! That is the cost of its shape, and of each word in the language that suits the text best. A
//! shift over letters changes only the words, so its short cuts look at nothing else.

use super::noise::LONGEST;
use super::rows::is_shouted;
use super::scorer::Scorer;
use crate::base::{Alphabet, Eighths, terminal, terminal::ESC, text};
use crate::model::shape::Shape;
use crate::tuning::noise::{GAP_COST, LENGTH, noise_cost};
use crate::tuning::shape::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct Price {
    pub total: Eighths,
    pub shape: Shape,
    /// The odds of its words against random letters.
    pub score: Eighths,
    pub lang: u8,
}

impl Scorer<'_> {
    pub fn price(&mut self, text: &[u8]) -> Price {
        self.within(text, Eighths::MAX).unwrap_or_default()
    }

    /// The same, unless its shape alone shows that it is over `most`.
    pub fn within(&mut self, text: &[u8], most: Eighths) -> Option<Price> {
        let is_colour = |code: &[u8]| matches!(code, [ESC, b'[', .., b'm' | b'K']);
        if text.contains(&ESC) && terminal::sequences(text).all(|code| is_colour(&text[code])) {
            let price = self.price(&terminal::between(text).collect::<Vec<_>>().concat());
            let codes = terminal::sequences(text).count() as Eighths * COLOUR_CODE;
            return Some(Price { total: price.total + codes, ..price });
        }
        let shouted = is_shouted(text).then(|| self.within(&text.to_ascii_lowercase(), most));
        let shouted =
            shouted.flatten().map(|price| Price { total: price.total + SHOUTED, ..price });
        self.as_it_is(text, most).into_iter().chain(shouted).min_by_key(|price| price.total)
    }

    /// The shape of `text`. If it is full of numbers, it may be of a kind that the automaton has never
    /// seen, and then a code that learns as it goes has most of the say.
    fn shape(&mut self, text: &[u8]) -> Shape {
        let (shape, digits) = (Shape::of(text), text.iter().filter(|byte| byte.is_ascii_digit()));
        if text.len() > LONGEST || digits.count() < (text.len() / 4).max(MANY_DIGITS) {
            return shape;
        }
        let runs = text.chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_alphabetic());
        let marks =
            runs.map(|run| if run[0].is_ascii_alphabetic() { run[0] & 0xE0 | 1 } else { run[0] });
        let learned = self.adaptive.cost(&Vec::from_iter(marks));
        Shape { cost: shape.cost.min((shape.cost + 3 * learned) / 4 + NEW_SHAPE), ..shape }
    }

    fn as_it_is(&mut self, text: &[u8], most: Eighths) -> Option<Price> {
        let shape = self.shape(text);
        if shape.cost + shape.least_for_words() > most {
            return None;
        }
        let (mut price, mut unknown) =
            (Price { total: shape.cost, shape, ..Price::default() }, shape.letters);
        let mut best = Eighths::MIN;
        for (number, family) in self.languages.scripts().filter(|entry| !entry.1.models.is_empty())
        {
            if number == 0 || family.occurs_in(text) {
                let words = self.reader.words(family, text);
                (price.total, price.score) = (price.total + words.cost, price.score + words.score);
                unknown -= words.letters;
                if words.score > best && (words.letters > 0 || number == 0) {
                    (best, price.lang) =
                        (if words.letters > 0 { words.score } else { best }, words.lang);
                }
            }
        }
        price.total += unknown.max(0) * UNKNOWN_LETTER;
        Some(price)
    }

    /// The price of `text` once `shift` is taken off over an `alphabet` of symbols, with its odds
    /// against random symbols as the score.
    pub fn under(&mut self, alphabet: &Alphabet, text: &[u8], shift: u8) -> Price {
        let (mut plain, mut noise, each) = (String::new(), 0, noise_cost(alphabet.len()));
        for c in text::chars(text) {
            noise += if alphabet.contains(c) || c.is_alphabetic() { each } else { GAP_COST };
            plain.push(alphabet.turn(c, alphabet.len() - usize::from(shift), false));
        }
        let price = self.price(plain.as_bytes());
        Price { score: noise + LENGTH - price.total, ..price }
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
