//! The cascade's short cuts, against reading every shift in full.

use fastrand::Rng;

use super::caesar::Cascade;
use super::cascade::Rescorer;
use super::verdict::{Standing, Verdict, Verdicts};
use super::*;
use crate::base::Message;
use crate::cipher::Key;
use crate::kernel::Kernel;
use crate::score::Family;

const TEXT: &str = include_str!("../../data/test/en-sentences.txt");

/// Runs of real words under random keys; if `spoiled`, with odd characters put in.
fn ciphertexts(count: usize, spoiled: bool) -> Vec<String> {
    let (words, mut random): (Vec<_>, _) = (TEXT.split_whitespace().collect(), Rng::with_seed(2));
    let message = |_| {
        let longest = [2, 6, 30, 150][random.usize(..4)];
        let run = &words[random.usize(..words.len() - 150)..][..random.usize(1..=longest)];
        let mut text: Vec<char> =
            run.join(if spoiled && random.u8(..4) == 0 { "" } else { " " }).chars().collect();
        if spoiled && random.u8(..5) == 0 {
            text.retain(char::is_ascii_alphabetic);
            text = text.chunks(5).collect::<Vec<_>>().join(&' ');
        }
        for _ in 0..random.usize(..4) * usize::from(spoiled) {
            let odd = random.choice(['é', 'ñ', 'ß', '3', ' ', '0', 'X', '\'', '_', 'я']).unwrap();
            text.insert(random.usize(..=text.len()), odd);
        }
        crate::encode(&String::from_iter(text), random.i64(0..26))
    };
    (0..count).map(message).collect()
}

fn crack(setup: &Setup, text: &str, detail: Detail) -> Verdict {
    let (messages, mut verdicts) = (&[Message::new(0..text.len(), 0)], Verdicts::default());
    let words = &mut crate::score::WordScores::new(&setup.languages, setup.kernel);
    let texts = Texts { bytes: text.as_bytes(), messages };
    Cascade::new(setup).solve(words, texts, detail, &mut verdicts);
    verdicts.list[0]
}

/// The reference cracker: every shift is read as words, and the best score wins.
fn every_score(setup: &Setup, text: &str) -> Vec<(Key, u8, i32)> {
    let (keys, mut rescorer) =
        (setup.languages.families.iter().map(Family::all_shifts).collect(), Rescorer::new(setup));
    let odds = rescorer.weigh_each(text.as_bytes(), &keys, &Default::default());
    odds.iter().map(|odds| (odds.key, odds.lang, odds.score)).collect()
}

#[test]
fn every_kernel_gives_the_same_scores_and_verdicts() {
    for lang in ["en", "de,fr,ru"] {
        let setups: Vec<_> = Kernel::available().map(|kernel| Setup::of(lang, kernel)).collect();
        let (plain, vectors) = setups.split_last().unwrap();
        for text in ciphertexts(150, true) {
            let all = |setup| (every_score(setup, &text), crack(setup, &text, Detail::Full));
            let expected = all(plain);
            vectors.iter().for_each(|own| assert_eq!(all(own), expected, "{} {text}", own.kernel));
        }
    }
}

#[test]
fn the_cascade_finds_the_key_that_the_reference_finds() {
    let setup = Setup::english();
    let texts = ciphertexts(4000, false);
    let differs = |text: &&String| {
        let (verdict, scores) = (crack(&setup, text, Detail::Key), every_score(&setup, text));
        verdict.standing != Standing::Blank && verdict.key != scores[0].0
    };
    // Pairs and words may disagree on the odd name or abbreviation.
    let different: Vec<_> = texts.iter().filter(differs).collect();
    assert!(different.len() <= texts.len() / 500, "{different:?}");
}

#[test]
fn asking_for_confidence_changes_no_key() {
    for lang in ["en", "auto"] {
        let setup = Setup::of(lang, Kernel::default());
        for text in ciphertexts(1000, true) {
            let [key, full] =
                [Detail::Key, Detail::Full].map(|detail| crack(&setup, &text, detail));
            assert_eq!((key.key, key.standing), (full.key, full.standing), "{text}");
        }
    }
}
