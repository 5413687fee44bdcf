//! The automaton of shapes: a context tree over prose, chat, logs and code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use decaesar::internal::shape::{EDGE, SYMBOLS, each_symbol};

use crate::genres;

/// The longest context.
const DEPTH: usize = 8;
/// About this many contexts are kept. Each takes 132 bytes.
const STATES: usize = 2400;
/// All text together is counted as if it had this many symbols. Its lines are far from independent.
const COUNTED: f64 = 5e5;
/// The weight of the shorter context, for each kind of symbol that the longer has seen.
const BACK_OFF: f64 = 5.0;

type Row = [f64; SYMBOLS];

/// How often each symbol follows each context.
fn count(genres: &[(f64, Vec<String>)]) -> BTreeMap<Vec<u8>, Row> {
    let mut counts = BTreeMap::new();
    for (share, lines) in genres {
        let shape = |line: &String| {
            let mut symbols = vec![EDGE];
            each_symbol(line.as_bytes(), |symbol| symbols.push(symbol));
            symbols
        };
        let shapes: Vec<_> = lines.iter().map(shape).collect();
        let weight = (share * COUNTED / shapes.iter().map(Vec::len).sum::<usize>() as f64).min(1.0);
        for symbols in &shapes {
            for at in 1..symbols.len() {
                for start in at.saturating_sub(DEPTH)..=at {
                    let row = counts.entry(symbols[start..at].to_vec()).or_insert([0.0; SYMBOLS]);
                    row[usize::from(symbols[at])] += weight;
                }
            }
        }
    }
    counts
}

/// Each context's chances, and the bits that they save over those of the next shorter one.
fn smooth(counts: &BTreeMap<Vec<u8>, Row>) -> BTreeMap<&[u8], (Row, f64)> {
    let mut contexts: Vec<_> = counts.iter().collect();
    contexts.sort_by_key(|entry| entry.0.len());
    let mut chances = BTreeMap::<&[u8], (Row, f64)>::new();
    for (context, seen) in contexts {
        let shorter =
            context.get(1..).map_or([1.0 / SYMBOLS as f64; SYMBOLS], |rest| chances[rest].0);
        let kinds: f64 = seen.iter().map(|count| count.min(1.0)).sum();
        let (total, prior) = (seen.iter().sum::<f64>(), BACK_OFF * kinds.max(1.0));
        let own: Row = std::array::from_fn(|i| (seen[i] + prior * shorter[i]) / (total + prior));
        let saved = (0..SYMBOLS).map(|i| seen[i] * (own[i] / shorter[i]).log2()).sum();
        chances.insert(context, (own, saved));
    }
    chances
}

pub fn build(sources: &Path, file: &Path) -> crate::Result<()> {
    let counts = count(&genres::all(sources)?);
    let chances = smooth(&counts);
    let mut ranked: Vec<_> = chances.iter().collect();
    ranked.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
    // With every part of a kept context kept too, the next state depends on this one alone.
    let mut kept: BTreeSet<&[u8]> =
        chances.keys().copied().filter(|context| context.len() < 2).collect();
    for (context, _) in ranked {
        if kept.len() < STATES {
            kept.extend((1..=context.len()).flat_map(|len| context.windows(len)));
        }
    }
    let states: Vec<&[u8]> = kept.into_iter().collect();
    let mut automaton = Vec::new();
    for context in &states {
        for (symbol, chance) in (0..).zip(chances[context].0) {
            let longer = [context, &[symbol][..]].concat();
            let next =
                (0..=longer.len()).find_map(|start| states.binary_search(&&longer[start..]).ok());
            // No symbol is taken to be rarer than one in a million.
            automaton.push((-8.0 * chance.max(1e-6).log2()).round() as u8);
            automaton.extend((next.unwrap_or(0) as u16).to_le_bytes());
        }
    }
    println!("shapes: {} bytes", automaton.len());
    Ok(fs::write(file, automaton)?)
}
