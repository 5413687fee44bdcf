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

use decaesar::Alphabet;
use decaesar::internal::{Counts, ModelSize, TrainOptions};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each language's code, its name among Lingua's crates, and the size of its model. A published
/// crate may have 10 MB, and a model of half size takes a twentieth of that.
const LANGUAGES: [(&str, &str, ModelSize); 18] = [
    ("en", "english", ModelSize::Full),
    ("de", "german", ModelSize::Half),
    ("es", "spanish", ModelSize::Half),
    ("fr", "french", ModelSize::Half),
    ("it", "italian", ModelSize::Half),
    ("la", "latin", ModelSize::Half),
    ("nl", "dutch", ModelSize::Half),
    ("pt", "portuguese", ModelSize::Half),
    ("ru", "russian", ModelSize::Half),
    ("cs", "czech", ModelSize::Small),
    ("da", "danish", ModelSize::Small),
    ("el", "greek", ModelSize::Small),
    ("fi", "finnish", ModelSize::Small),
    ("id", "indonesian", ModelSize::Small),
    ("pl", "polish", ModelSize::Small),
    ("sv", "swedish", ModelSize::Small),
    ("tr", "turkish", ModelSize::Small),
    ("uk", "ukrainian", ModelSize::Small),
];

/// The number of test sentences that are kept for a language with a small model.
const FEW_SENTENCES: usize = 100;

/// Every language is counted as if from this many letters. Lingua's figures come from up to a
/// hundred million; claiming fewer smooths more, which suits text unlike its news corpora.
const LETTERS: f64 = 3e6;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [sources, data, codes @ ..] = &arguments[..] else {
        return Err("usage: build-models SOURCES DATA [CODE...] (data/rebuild runs it)".into());
    };
    if codes.is_empty() {
        shape::build(sources, &data.join("models/shape.automaton"))?;
    }
    for (code, language, size) in LANGUAGES {
        if !codes.is_empty() && !codes.contains(&code.into()) {
            continue;
        }
        let source = sources.join(format!("vendor/lingua-{language}-language-model"));
        let mut counts = Counts::default();
        lingua::count(&source.join("models/ngrams.fst"), LETTERS, &mut counts)?;
        let mut held_out = vec!["sentences"];
        if code == "en" {
            english::count(sources, LETTERS, &mut counts)?;
            held_out.extend(["word-pairs", "single-words"]);
        }
        // The trainer works out the alphabets of Latin and Russian text from the letters.
        let alphabet: Option<Alphabet> =
            matches!(code, "el" | "uk").then(|| code.parse()).transpose()?;
        let model =
            counts.finish(&TrainOptions { name: code, alphabet: alphabet.as_ref(), size })?;
        fs::write(data.join(format!("models/{code}.model")), &model)?;
        println!("{code}: {} bytes", model.len());
        for kind in held_out {
            let text = fs::read_to_string(source.join(format!("testdata/{kind}.txt")))?;
            // Lingua's sentences are sorted, so the few that are kept come from all over the list.
            let step = match size {
                ModelSize::Small => text.lines().count().div_ceil(FEW_SENTENCES),
                _ => 1,
            };
            let kept: String = text.split_inclusive('\n').step_by(step).collect();
            fs::write(data.join(format!("test/{code}-{kind}.txt")), kept)?;
        }
    }
    Ok(())
}
