//! Caesar's, the affine and the progressive cipher. Each becomes a shift once its multiplier or its
//! step is taken off, and letter pairs score all shifts at once.

use fearless_simd::Simd;

use super::scale::{Parts, Scale};
use crate::base::bits::{BIT, Eighths};
use crate::cipher::{Recipe, Rule, inverse};
use crate::kernel::{Kernel, dispatch};
use crate::options::Cipher;
use crate::score::bytes::add_up;
use crate::score::spelling::{Letter, MOST_LETTERS};
use crate::solve::menu::Script;

/// The letters that are scored.
const SAMPLE: usize = 48;
/// The most keys that are read as words, and how close to the best they must be.
const MOST_KEYS: usize = 4;
const CLOSE: Eighths = 14 * BIT;
/// Pairs cost prose under 4.5 bits for each letter and word end, and the best wrong key 5.5 or more.
const DEAREST_PAIR: Eighths = 5 * BIT;

/// The cost of `letters` once each has been replaced by its `places`, and moved on by each lane.
#[inline(always)]
fn totals(script: &Script, letters: &[Letter], places: &[u8; SAMPLE]) -> [u16; MOST_LETTERS] {
    let (pairs, count, mut totals) =
        (&script.spelling.pairs, script.spelling.count, [0; MOST_LETTERS]);
    let (mut rows, mut len, mut before) = ([(0, 0); 2 * SAMPLE], 0, 0);
    for (letter, &place) in letters.iter().zip(places) {
        let step = place.wrapping_sub(std::mem::replace(&mut before, place));
        rows[len] = (
            if letter.depth == 0 { count as u8 } else { step.min(step.wrapping_add(count as u8)) },
            place,
        );
        rows[len + 1] = (count as u8 + 1, place);
        len += 1 + usize::from(letter.ends_word);
    }
    for (totals, first) in totals.as_chunks_mut().0.iter_mut().zip((0..count).step_by(32)) {
        *totals = add_up(
            rows[..len]
                .iter()
                .map(|&(row, place)| pairs.lanes(row.into(), usize::from(place) + first)),
        );
    }
    totals
}

/// `letters` are those of `parts` over the alphabet of `script`.
pub fn propose(
    scale: &mut Scale,
    outer: Recipe,
    parts: &Parts,
    (script, letters): (&Script, &[Letter]),
    (with_caesar, thorough): (bool, bool),
) {
    let (menu, count, letters) =
        (scale.menu, script.spelling.count, &letters[..letters.len().min(SAMPLE)]);
    // Each is a multiplier and a step.
    let mut forms = Vec::from_iter(menu.has(Cipher::Caesar).then_some((Cipher::Caesar, 1, 0)));
    let first = usize::from(menu.has(Cipher::Caesar));
    forms.extend(
        (1 + first..count)
            .filter(|_| menu.has(Cipher::Affine))
            .map(|times| (Cipher::Affine, times, 0)),
    );
    forms.extend(
        (first..count)
            .filter(|_| menu.has(Cipher::Progressive))
            .map(|step| (Cipher::Progressive, 1, step)),
    );
    if menu.has(Cipher::Atbash) {
        scale.add(outer, Rule::new(Cipher::Affine, script.family, &[count as u8 - 1; 2]), parts);
    }
    let pairs = letters.len() + letters.iter().filter(|letter| letter.ends_word).count();
    let is_choosy = !menu.is_sure_of_cipher() && letters.len() == SAMPLE;
    let (mut keys, mut least) =
        (Vec::new(), if is_choosy { pairs as Eighths * DEAREST_PAIR } else { Eighths::MAX });
    let mut products = [0; MOST_LETTERS];
    for (cipher, times, step) in forms {
        let Some(back) = inverse(times, count) else { continue };
        let (mut places, mut moved) = ([0; SAMPLE], 0);
        // All steps of the progressive cipher share their products.
        if products[1] != back {
            for place in 1..count {
                let sum = products[place - 1] + back;
                products[place] = sum.min(sum.wrapping_sub(count));
            }
        }
        for (letter, place) in letters.iter().zip(&mut places) {
            moved = if letter.index == 0 {
                0
            } else if moved >= step {
                moved - step
            } else {
                moved + count - step
            };
            let sum = products[usize::from(letter.place) % MOST_LETTERS] + moved;
            *place = sum.min(sum.wrapping_sub(count)) as u8;
        }
        let totals = dispatch!(scale.setup.kernel, simd => totals(script, letters, &places), else totals(script, letters, &places));
        let best = Eighths::from(totals[..count].iter().copied().fold(u16::MAX, u16::min));
        // A shift is so much cheaper to name that another key must have better pairs to stand a chance.
        let extra = if cipher == Cipher::Caesar || thorough { 0 } else { first as Eighths * CLOSE };
        least = least.min(best + extra);
        if best + extra - CLOSE >= least || (cipher == Cipher::Caesar && !with_caesar) {
            continue;
        }
        for (&total, lane) in totals[..count].iter().zip(0..) {
            let total = Eighths::from(total) + extra;
            if total - CLOSE >= least {
                continue;
            }
            let plus = ((count - lane) * times % count) as u8;
            let key = match cipher {
                Cipher::Caesar => &[plus][..],
                Cipher::Affine => &[times as u8, plus],
                _ => &[plus, step as u8],
            };
            keys.push((total, Rule::new(cipher, script.family, key)));
        }
    }
    keys.sort_unstable();
    let most = if letters.len() < 20 { 2 * MOST_KEYS } else { MOST_KEYS };
    keys.iter()
        .take_while(|key| key.0 - CLOSE < least)
        .take(most)
        .for_each(|key| scale.add(outer, key.1, parts));
}
