//! Tests that the solver's short cuts give the answers that reading every shift in full gives.

use fastrand::Rng;

use super::context::Grouping;
use super::outlook::Outlook;
use super::prior::Prior;
use super::proposer::Proposer;
use super::verdict::{Standing, Verdict};
use super::*;
use crate::base::Message;
use crate::config::Config;
use crate::kernel::Kernel;
use crate::recipe::Key;

const TEXT: &str = include_str!("../../data/test/en-sentences.txt");

/// Runs of real words under random keys; if `spoiled`, with odd characters put in.
fn ciphertexts(count: usize, spoiled: bool) -> Vec<String> {
    let words: Vec<_> = TEXT.split_whitespace().collect();
    let mut random = Rng::with_seed(2);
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

/// The first verdict on `text`, and the final one.
fn crack(solver: &mut Solver, text: &str) -> [Verdict; 2] {
    let messages = &[Message::new(0..text.len(), 0)];
    let texts = Texts::new(text.as_bytes(), messages);
    let mut solution = Solution::default();
    solver.settle(texts, None, &mut solution);
    let first = solution.verdicts.list[0];
    solution.gather_context(texts, Grouping::Input, |_| None);
    solver.conclude(texts, messages, Reliance::Alone, &mut solution);
    [first, solution.verdicts.list[0]]
}

/// The reference cracker: every shift is read as words, and the best score wins. Returns each key
/// with its language and its score, the best first.
fn every_score(config: &Config, proposer: &mut Proposer, text: &str) -> Vec<(Key, u8, i32)> {
    proposer.propose_every_shift(
        text.as_bytes(),
        Default::default(),
        &Prior::alone(Outlook::alone(config, &[])),
    );
    let mut scores: Vec<_> =
        proposer.candidates.list.iter().map(|shift| (shift.key, shift.lang, shift.score)).collect();
    scores.sort_by_key(|&(_, _, score)| -score);
    scores
}

#[test]
fn every_kernel_gives_the_same_scores_and_verdicts() {
    let texts = ciphertexts(150, true);
    for lang in ["en", "de,fr,ru"] {
        let results =
            |kernel| {
                let config = &Config::of(lang, kernel);
                let mut solver = Solver::new(config, Detail::Full);
                let mut proposer = Proposer::new(config);
                Vec::from_iter(texts.iter().map(|text| {
                    (every_score(config, &mut proposer, text), crack(&mut solver, text))
                }))
            };
        let expected = results(Kernel::Table);
        for kernel in Kernel::available() {
            for ((found, expected), text) in results(kernel).iter().zip(&expected).zip(&texts) {
                assert_eq!(found, expected, "{kernel} {text}");
            }
        }
    }
}

#[test]
fn the_cascade_finds_the_key_that_the_reference_finds() {
    let config = &Config::english();
    let mut solver = Solver::new(config, Detail::Key);
    let mut proposer = Proposer::new(config);
    let texts = ciphertexts(4000, false);
    let differs = |text: &&String| {
        let [verdict, _] = crack(&mut solver, text);
        verdict.standing != Standing::Blank
            && verdict.key != every_score(config, &mut proposer, text)[0].0
    };
    // Pairs and words may disagree on the odd name or abbreviation.
    let different: Vec<_> = texts.iter().filter(differs).collect();
    assert!(different.len() <= texts.len() / 500, "{different:?}");
}

#[test]
fn asking_for_confidence_changes_no_key_and_nothing_that_neighbours_see() {
    for lang in ["en", "auto"] {
        let config = &Config::of(lang, Kernel::default());
        let mut solvers = [Detail::Key, Detail::Full].map(|detail| Solver::new(config, detail));
        for text in ciphertexts(1000, true) {
            let seen = |verdict: Verdict| (verdict.key, verdict.standing, verdict.hiddenness);
            let [key, full] = solvers.each_mut().map(|solver| {
                let [first, last] = crack(solver, &text);
                (seen(first), last.key)
            });
            assert_eq!(key, full, "{text}");
        }
    }
}
