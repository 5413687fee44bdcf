//! Training, and the model file.

use decaesar::Model;
use decaesar::internal::{Counts, ModelSize, TrainOptions};
use fastrand::Rng;

use crate::cracker;
use crate::support::*;

/// The fixture was trained on version-1.txt. It must never be rebuilt: users have such files.
fn version_1() -> Vec<u8> {
    std::fs::read(repository("tests/fixtures/version-1.model")).unwrap()
}

fn train(name: &str, lines: &[String]) -> Result<Vec<u8>, decaesar::Error> {
    let mut counts = Counts::default();
    lines.iter().for_each(|line| counts.add_text(line.as_bytes()));
    counts.finish(&TrainOptions { name, alphabet: None, size: ModelSize::Full })
}

#[test]
fn a_model_learns_a_language_in_a_new_script() {
    let greek = "αβγδεζηθικλμνξοπρστυφχψω";
    let respell = |line: &String| -> String {
        let letter =
            |c: char| LATIN.find(c).map_or(c, |place| greek.chars().nth(place % 24).unwrap());
        line.to_lowercase().chars().map(letter).collect()
    };
    let lines: Vec<_> = held_out("it-sentences").iter().map(respell).collect();
    let bytes = train("own", &lines[..800]).unwrap();
    assert_eq!(bytes, train("own", &lines[..800]).unwrap());
    let own = cracker(|o| o.lang = vec![Model::from_bytes(bytes).unwrap()]);
    for (shift, line) in lines[800..850].iter().enumerate() {
        assert_eq!(own.crack(&encrypt_over(greek, line, shift)).text, *line);
    }
}

#[test]
fn a_model_named_en_keeps_its_own_letter_frequencies() {
    let lines: Vec<_> =
        held_out("en-sentences")[..200].iter().map(|line| encrypt(line, 13)).collect();
    let model = Model::from_bytes(train("en", &lines).unwrap()).unwrap();
    let own = cracker(|o| (o.lang, o.method) = (vec![model], decaesar::Method::Frequency));
    assert_eq!(own.crack(&encrypt(FERRY, 13)).shift, 0);
}

#[test]
fn escape_sequences_are_not_trained_on() {
    let lines = &held_out("en-sentences")[..20];
    let coloured: Vec<_> = lines.iter().map(|line| format!("\x1b[1m{line}\x1b[K")).collect();
    assert_eq!(train("own", &coloured), train("own", lines));
}

#[test]
fn too_little_text_is_refused() {
    assert!(train("own", &["12 34 ab".into()]).unwrap_err().to_string().contains("too little"));
}

#[test]
fn foreign_damaged_and_newer_files_get_clear_errors() {
    let error = |change: fn(&mut Vec<u8>)| {
        let mut bytes = version_1();
        change(&mut bytes);
        Model::from_bytes(bytes).unwrap_err().to_string()
    };
    assert!(error(Vec::clear).contains("not a decaesar model"));
    assert!(error(|bytes| bytes[8] = 2).contains("version 2, newer"));
    assert!(error(|bytes| bytes[999] ^= 1).contains("checksum"));
    assert!(error(|bytes| bytes.truncate(10)).contains("damaged"));
    assert!(error(|bytes| bytes.truncate(5000)).contains("damaged"));
}

#[test]
fn a_forged_file_is_refused_or_usable() {
    let mut opened = 0;
    for seed in 0..300 {
        let (mut bytes, mut random) = (version_1(), Rng::with_seed(seed));
        let (at, value) =
            (random.usize(16..[64, 600, bytes.len()][seed as usize % 3]), random.u8(..));
        bytes[at] = value;
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(model) = Model::from_bytes(bytes) {
            assert!(cracker(|o| o.lang = vec![model]).candidates("Vorn zäkka tul").count() >= 2);
            opened += 1;
        }
    }
    assert!((100..290).contains(&opened), "{opened}");
}

#[test]
fn a_model_of_symbols_leaves_the_spans_of_letters_alone() {
    let mut counts = Counts::default();
    held_out("en-sentences").iter().for_each(|line| counts.add_text(line.as_bytes()));
    let alphabet = "ascii94".parse().ok();
    let file = counts.finish(&TrainOptions {
        name: "sym",
        alphabet: alphabet.as_ref(),
        size: ModelSize::Full,
    });
    let mut models = Model::builtin("en").unwrap();
    models.push(Model::from_bytes(file.unwrap()).unwrap());
    let cracker = cracker(|options| (options.lang, options.spans) = (models.clone(), true));
    let found =
        cracker.crack("An introduction to the method bs angheny snzvyl cynaavat (3eq rqvg.)");
    assert_eq!(found.text, "An introduction to the method of natural family planning (3rd edit.)");
}
