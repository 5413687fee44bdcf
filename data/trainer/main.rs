//! Builds the embedded models from their sources. `data/rebuild` fetches those and runs this.

mod english;
mod genres;
mod lingua;
mod shape;
mod sphinx;
mod technical;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use decaesar::internal::{Counts, TrainOptions};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const LANGUAGES: [(&str, &str); 9] = [
    ("en", "english"),
    ("de", "german"),
    ("es", "spanish"),
    ("fr", "french"),
    ("it", "italian"),
    ("la", "latin"),
    ("nl", "dutch"),
    ("pt", "portuguese"),
    ("ru", "russian"),
];

/// Every language is counted as if from this many letters. Lingua's figures come from up to a
/// hundred million; claiming fewer smooths more, which suits text unlike its news corpora.
const LETTERS: f64 = 3e6;

fn main() -> Result<()> {
    let [sources, data] = &env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        return Err("usage: build-models SOURCES DATA (data/rebuild runs it)".into());
    };
    shape::build(sources, &data.join("models/shape.automaton"))?;
    for (code, language) in LANGUAGES {
        let source = sources.join(format!("vendor/lingua-{language}-language-model"));
        let mut counts = Counts::default();
        lingua::count(&source.join("models/ngrams.fst"), LETTERS, &mut counts)?;
        let mut held_out = vec!["sentences"];
        if code == "en" {
            english::count(sources, LETTERS, &mut counts)?;
            held_out.extend(["word-pairs", "single-words"]);
        }
        let model =
            counts.finish(&TrainOptions { name: code, alphabet: None, compact: code != "en" })?;
        fs::write(data.join(format!("models/{code}.model")), &model)?;
        println!("{code}: {} bytes", model.len());
        for kind in held_out {
            let text = fs::read(source.join(format!("testdata/{kind}.txt")))?;
            fs::write(data.join(format!("test/{code}-{kind}.txt")), text)?;
        }
    }
    Ok(())
}
