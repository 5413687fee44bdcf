//! Finding layers. Those outside a cipher show in its text. One inside shows only under the right key.

use super::scale::{Parts, Scale};
use crate::cipher::{Direction, Layer, Recipe, Rule};

/// A shorter text is some coding by chance, and a longer one is not unwrapped.
const SHORTEST: usize = 8;
pub const LONGEST: usize = 1 << 20;
/// The bytes of a coded text that are tried under each key.
const OPENING: usize = 24;
/// The most keys whose whole text is then peeled.
const MOST_KEYS: usize = 16;

fn peel(layer: Layer, parts: &Parts) -> Option<Parts> {
    let peeled: Parts = parts
        .iter()
        .map(|part| layer.peel(&part[Recipe::PLAIN.over(layer, false)?.extent(part)]))
        .collect::<Option<_>>()?;
    (layer == Layer::Reverse || parts.iter().map(Vec::len).sum::<usize>() >= SHORTEST)
        .then_some(peeled)
}

/// Adds to `texts` all that up to three layers can wrap: at most 40 for each, and mostly one or two.
pub fn unfold(texts: &mut Vec<(Recipe, Parts)>, is_inner: bool) {
    let mut next = 0;
    while let Some(&(recipe, _)) =
        texts.get(next).filter(|text| text.1.iter().all(|part| part.len() <= LONGEST))
    {
        let reverse = (recipe.layers().last() != Some(Layer::Reverse)).then_some(Layer::Reverse);
        for layer in Layer::CODINGS.into_iter().chain(reverse) {
            let inner = recipe
                .over(layer, is_inner)
                .and_then(|inner| Some((inner, peel(layer, &texts[next].1)?)));
            // Inside the cipher, each coding gives plain text or another coding.
            texts.extend(inner.filter(|inner| {
                !is_inner || inner.1.iter().all(|part| is_text(&part[..part.len().min(OPENING)]))
            }));
        }
        next += 1;
    }
}

/// Whether `bytes` can be the start of a text.
#[inline]
fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| *byte >= b' ' || b"\t\r\n".contains(byte))
        && str::from_utf8(bytes).map_or_else(|bad| bad.error_len().is_none(), |_| true)
}

/// Proposes those of `rules` that turn `parts` into a coding of some text.
pub fn propose(scale: &mut Scale, outer: Recipe, parts: &Parts, rules: &[Rule]) {
    let Some(longest) = parts
        .iter()
        .max_by_key(|part| part.len())
        .filter(|part| (2 * SHORTEST..=LONGEST).contains(&part.len()))
    else {
        return;
    };
    // Padding may take the last six bytes.
    let opening = &longest[..OPENING.min((longest.len() - 6) / 8 * 8)];
    let (mut plain, mut room, mut found) = (Vec::new(), [0; OPENING], 0);
    let has_spaces = opening.contains(&b' ');
    for &rule in rules.iter().filter(|rule| !has_spaces || rule.cipher.moves_bytes()) {
        let alphabet = &scale.setup.languages.families[usize::from(rule.family)].alphabet;
        let is_symbol = |&byte: &u8| rule.on_byte(byte, Direction::Decrypt) > b'*';
        if rule.cipher.moves_bytes() && !opening.iter().all(is_symbol) {
            continue;
        }
        plain.clear();
        rule.apply((alphabet, scale.setup.digits), Direction::Decrypt, opening, &mut plain);
        if !Layer::CODINGS.iter().any(|layer| layer.peek(&plain, &mut room).is_some_and(is_text)) {
            continue;
        }
        let decrypt = |part: &Vec<u8>| {
            let mut plain = Vec::new();
            rule.apply((alphabet, scale.setup.digits), Direction::Decrypt, part, &mut plain);
            plain
        };
        let mut texts = vec![(outer.with(rule), parts.iter().map(decrypt).collect())];
        unfold(&mut texts, true);
        for (recipe, parts) in texts.iter().filter(|text| {
            text.0.layers().skip(outer.layers().count()).any(|layer| layer != Layer::Reverse)
        }) {
            scale.add_as(*recipe, Rule::PLAIN, parts, scale.price(*recipe));
        }
        found += usize::from(texts.len() > 2);
        if found == MOST_KEYS || scale.is_settled() {
            return;
        }
    }
}
