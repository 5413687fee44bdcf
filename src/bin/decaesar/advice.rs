//! Which other flags would help, and which of those given can do nothing.

use decaesar::internal::{Flaw, Header, Split, Totals};
use decaesar::{Cipher, Cracker, Digits, Keys, Method, Model, Options};

use crate::args::InputArgs;

/// How messages with `flaw` look.
pub fn look(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::Mixed => "only partly shifted",
        Flaw::OtherCipher => "encoded, or under another cipher",
        Flaw::Language => "written in the script of a language that was not chosen",
        Flaw::Script => "written in a script that no --lang has",
    }
}

/// The flags to add for messages with `flaw`, or for ones that nothing explains. They go with the
/// options `given`, and only ever widen them, so that following advice comes to an end.
pub fn flags(flaw: Option<Flaw>, given: &Options) -> Option<&'static str> {
    let mut wider = given.clone();
    let all = Model::builtin("auto").ok()?;
    let lacks = |own: &Model| given.lang.iter().all(|model| model.name() != own.name());
    let has_all_ciphers =
        given.all || (given.unwrap && given.cipher.len() >= Cipher::list("auto").ok()?.len());
    let flags = match flaw {
        Some(Flaw::Mixed) if !given.spans && !given.no_spans && !given.all => {
            wider.spans = true;
            "--spans"
        }
        _ if given.alphabet.is_some() => return None,
        Some(Flaw::Language) if all.iter().any(lacks) => {
            wider.lang.extend(all);
            "--lang auto"
        }
        None | Some(Flaw::OtherCipher) if !has_all_ciphers => {
            wider.all = true;
            wider.cipher.clear();
            "--all"
        }
        _ => return None,
    };
    Cracker::new(&wider).is_ok().then_some(flags)
}

/// A note for each flag that can have no effect beside the others.
pub fn idle_flags(options: &Options, input: Option<&InputArgs>) -> Vec<String> {
    let is_told = options.shift.is_some()
        || options.key.is_some()
        || options.cipher == [Cipher::Atbash]
        || options.cipher == [Cipher::Rot13];
    // Spans and layers are still searched for.
    let is_known = is_told && !options.spans && !options.unwrap;
    let lacks_caesar = !options.cipher.is_empty()
        && !options.cipher.contains(&Cipher::Caesar)
        && !options.cipher.contains(&Cipher::Rot13);
    let may_run_on = options.keys == Keys::One
        && matches!(
            options.cipher[..],
            [Cipher::Vigenere | Cipher::Beaufort | Cipher::VigenereChars]
        );
    let has_header = input.is_some_and(|input| input.header != Header::Auto);
    let has_table =
        input.is_some_and(|input| matches!(input.split, Split::Auto | Split::Csv | Split::Tsv));
    let given = "when the key is given";
    [
        ("--crib", is_known && !options.crib.is_empty(), given),
        ("--learn", is_told && !options.spans && options.learn, given),
        ("--method", is_told && options.method != Method::Model, given),
        ("--keys", is_known && options.keys != Keys::Runs && !may_run_on, given),
        ("--min-confidence", is_known && options.min_confidence > 0.0, given),
        ("--digits", lacks_caesar && options.digits != Digits::Keep, "without Caesar's cipher"),
        (
            "--field",
            input.is_some_and(|input| {
                matches!(input.split, Split::Mail | Split::Html) && !input.field.is_empty()
            }),
            "on mail or HTML",
        ),
        ("--header", has_header && !has_table, "without a table"),
    ]
    .iter()
    .filter(|entry| entry.1)
    .map(|(flag, _, reason)| format!("{flag} has no effect {reason}"))
    .collect()
}

/// A note if `--field` or `--key-by` named nothing in any input.
pub fn unmet_names(totals: &Totals, input: &InputArgs) -> Option<String> {
    match (&input.field[..], &input.key_by) {
        ([first, ..], _)
            if totals.messages == 0 && totals.bytes > 0 && first.contains(['?', '[']) =>
        {
            Some(format!("no message was found under --field {first}"))
        }
        (_, Some(name)) if totals.messages > 0 && totals.grouped == 0 => {
            Some(format!("no message has a sender under --key-by {name}"))
        }
        _ => None,
    }
}
