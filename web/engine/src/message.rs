//! One message: its plaintext and the reasons for it, its other readings, and its ciphertext.

use std::ops::Range;

use decaesar::internal::{Engine, LetterShares, engine};
use decaesar::{Cracked, Cracker};
use serde_json::{Value, json};

use crate::Outcome;

const READINGS: usize = 6;
/// The most lines that are also tried one by one.
const MOST_LINES: usize = 100;

fn reading(engine: &Engine, found: &Cracked) -> Value {
    // The page's strings count other units than bytes, so it gets the text in pieces.
    let (mut pieces, mut done) = (Vec::new(), 0);
    let piece = |range: Range<usize>| found.text.get(range).unwrap_or_default();
    for span in found.spans.iter().filter(|span| found.text.get(span.start..span.end).is_some()) {
        pieces.push(json!({"text": piece(done..span.start)}));
        let recipe =
            json!({"cipher": span.cipher.to_string(), "key": span.key, "layers": span.layers});
        pieces.push(json!({"text": piece(span.start..span.end), "recipe": recipe}));
        done = span.end;
    }
    pieces.push(json!({"text": piece(done..found.text.len())}));
    pieces.retain(|piece| piece["text"] != "");

    let shares = engine.letter_shares(found.text.as_bytes(), &found.alphabet, &found.lang);
    let share =
        |own: &LetterShares| json!({"symbol": own.symbol, "seen": own.seen, "usual": own.usual});
    let Cracked { text, shift, confidence, lang, cipher, key, layers, .. } = found;
    json!({
        "text": text, "shift": shift, "confidence": confidence, "lang": lang,
        "cipher": cipher.to_string(), "key": key, "layers": layers,
        "pieces": pieces, "letters": Value::from_iter(shares.iter().map(share)),
        "isForeign": engine.is_foreign(text.as_bytes()),
    })
}

/// The answer for all of `text`, or for each line alone if those are likelier to be right.
pub fn crack(cracker: &Cracker, text: &str) -> Value {
    let (whole, engine) = (cracker.crack(text), engine(cracker));
    let lines = text.split('\n');
    if whole.confidence >= 0.9 || !(2..=MOST_LINES).contains(&lines.clone().count()) {
        return reading(engine, &whole);
    }
    let each: Vec<_> = lines.map(|line| cracker.crack(line)).collect();
    let confidence: f64 = each.iter().map(|found| found.confidence).product();
    let Some(mut all) = each
        .iter()
        .max_by_key(|found| found.text.len())
        .filter(|_| confidence > whole.confidence)
        .cloned()
    else {
        return reading(engine, &whole);
    };
    (all.text, all.spans, all.confidence) = (String::new(), Vec::new(), confidence);
    for (found, number) in each.into_iter().zip(0..) {
        all.text += if number > 0 { "\n" } else { "" };
        for mut span in found.spans {
            (span.start, span.end) = (span.start + all.text.len(), span.end + all.text.len());
            all.spans.push(span);
        }
        all.text += &found.text;
    }
    reading(engine, &all)
}

pub fn readings(cracker: &Cracker, text: &str) -> Value {
    let best = cracker.candidates(text).take(READINGS);
    json!({"readings": Value::from_iter(best.map(|found| reading(engine(cracker), &found)))})
}

/// A ciphertext that could not be copied as text comes in hex, which cracking unwraps.
pub fn encrypt(cracker: &Cracker, text: &str) -> Outcome {
    let bytes = cracker.encrypt(text.as_bytes())?;
    let is_new_control = |c: char| c.is_control() && !text.contains(c);
    Ok(match str::from_utf8(&bytes).ok().filter(|own| !own.contains(is_new_control)) {
        Some(text) => json!({"text": text, "isHex": false}),
        None => {
            json!({"text": String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))), "isHex": true})
        }
    })
}
