//! Reading the message to explain, cracking it, and choosing the sections of the page.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use decaesar::internal::{
    BOM, MAX_RECORD, Origin, ReadOptions, config, key_table, letter_shares, read_all,
};
use decaesar::{Cracked, Cracker, Options};

use super::page::{Page, describe_recipe};
use crate::args::ExplainArgs;
use crate::failure::{Failure, Outcome, print};
use crate::report::Reporter;
use crate::{advice, inputs};

pub fn run(args: ExplainArgs) -> Outcome {
    let message = read_message(&args)?;
    let mut options = args.cipher.options(false)?;
    args.key.apply(&mut options);
    let cracker = Cracker::new(&options)?;
    Reporter::new(false).hints(advice::ineffective_flags(&options, None));
    let best = cracker.crack_bytes(&message);
    let config = config(&cracker);
    let names_ciphers = config.names_ciphers();

    let mut page = Page::for_stdout();
    let shares = |text: &[u8]| letter_shares(config, text, &best.alphabet, &best.lang);
    page.histogram(&shares(&message), &shares(&best.text), &best.lang);
    page.candidates(cracker.candidates_bytes(&message).take(args.top.into()), |candidate| {
        candidate_label(candidate, &options, names_ciphers)
    });
    if !best.spans.is_empty() {
        page.spans(&best);
    }
    if let Some(table) = key_table(config, &best) {
        page.alphabets(&table);
    }
    // The answer comes last, where a short terminal still shows it.
    page.labelled("verdict", &verdict(&best, names_ciphers, options.all));
    page.labelled_excerpt("message", &message);
    page.labelled_excerpt("reads", &best.text);
    print(page.into_text())
}

/// The message to explain: the argument itself, or the text of the file or stream that it names.
fn read_message(args: &ExplainArgs) -> Outcome<Vec<u8>> {
    if let Some(text) = args.message.as_deref().filter(|argument| !names_an_input(argument)) {
        if text.to_str().is_some_and(inputs::looks_like_a_path) {
            Reporter::new(false).hint(&format!(
                "no file is named '{}', so that is taken as the message",
                text.display()
            ));
        }
        return Ok(text.as_encoded_bytes().to_vec());
    }
    let paths: Vec<PathBuf> = args.message.iter().map(Into::into).collect();
    let mut reporter = Reporter::new(false);
    let mut message = Vec::new();
    for entry in inputs::list(&paths, None, 1, &mut reporter).entries {
        if matches!(entry.origin, Origin::Terminal) {
            reporter.hint("type the message, then Ctrl-D");
        }
        let options = ReadOptions { encoding: args.encoding, ..ReadOptions::default() };
        read_all(&entry.input(false), &options, |text| {
            message.extend_from_slice(text);
            match message.len() {
                ..=MAX_RECORD => Ok(()),
                _ => Err(io::Error::other("explain shows one message, of at most 16 MiB")),
            }
        })
        .map_err(|error| Failure::on(entry.label(), &error))?;
    }
    // A file's last line ends and its byte order mark are no part of the message.
    while message.pop_if(|last| b"\r\n".contains(last)).is_some() {}
    Ok(message.strip_prefix(BOM).unwrap_or(&message).to_vec())
}

/// Whether `argument` is `-`, or the path of something that exists and is not a folder.
fn names_an_input(argument: &OsStr) -> bool {
    argument == "-" || Path::new(argument).metadata().is_ok_and(|metadata| !metadata.is_dir())
}

/// What stands before a candidate's plaintext: its cipher and key if the run names ciphers, and its
/// language and alphabet unless those go without saying.
fn candidate_label(candidate: &Cracked<Vec<u8>>, options: &Options, names_ciphers: bool) -> String {
    let expected = options.lang.first().map_or("en", |model| model.name());
    // Russian has two alphabets, so even a lone `--lang ru` leaves a choice to show.
    let has_choice = options.all || options.lang.len() > 1 || expected == "ru";
    let mut label = String::new();
    if names_ciphers {
        label +=
            &format!("[{}] ", describe_recipe(candidate.cipher, &candidate.key, &candidate.layers));
    }
    if has_choice || candidate.lang != expected {
        label += &format!("[{} {:.7}] ", candidate.lang, candidate.alphabet);
    }
    label
}

/// The key of the `best` answer and how sure that is, in words. A run that `tries_all` ciphers
/// already is not told to try them.
fn verdict(best: &Cracked<Vec<u8>>, names_ciphers: bool, tries_all: bool) -> String {
    let key = if names_ciphers {
        describe_recipe(best.cipher, &best.key, &best.layers)
    } else {
        format!("shift {}", best.shift)
    };
    match best.confidence {
        1.0.. => format!("{key}: it was given, or no shift changes this message"),
        0.99.. => format!("{key}, language {}", best.lang),
        0.5.. => format!("probably {key}, language {}", best.lang),
        _ if tries_all => "unsure: too short to tell, or no language that is built in".to_owned(),
        _ => "unsure: too short to tell, or try --all".to_owned(),
    }
}
