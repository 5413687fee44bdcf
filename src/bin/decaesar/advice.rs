//! The wording of hints: which other flags would help, and which of the given flags can do nothing.
//! This module prints nothing itself.

use decaesar::internal::{Flaw, Header, Split, Totals};
use decaesar::{Cipher, Cracker, Digits, Keys, Method, Model, Options};

use crate::args::InputArgs;

/// How messages with `flaw` look, in words that follow "the message looks".
fn appearance(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::Mixed => "only partly shifted",
        Flaw::OtherCipher => "encoded, or under another cipher",
        Flaw::Language => "written in the script of a language that was not chosen",
        Flaw::Script => "written in a script that no --lang has",
    }
}

/// The flags to add for messages with `flaw`, or without a flaw for messages that nothing explains.
/// The flags are valid beside the `given` options. They only ever widen the search, so a user who
/// keeps following the advice comes to an end.
pub fn flags_to_try(flaw: Option<Flaw>, given: &Options) -> Option<&'static str> {
    let mut wider = given.clone();
    let builtin = Model::builtin("auto").ok()?;
    let is_missing = |model: &Model| given.lang.iter().all(|chosen| chosen.name() != model.name());
    let has_all_ciphers =
        given.all || (given.unwrap && given.cipher.len() >= Cipher::list("auto").ok()?.len());
    let flags = match flaw {
        Some(Flaw::Mixed) if !given.spans && !given.no_spans && !given.all => {
            wider.spans = true;
            "--spans"
        }
        _ if given.alphabet.is_some() => return None,
        Some(Flaw::Language) if builtin.iter().any(is_missing) => {
            wider.lang.extend(builtin);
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

/// A hint for each flag that can have no effect beside the other flags.
pub fn ineffective_flags(options: &Options, input: Option<&InputArgs>) -> Vec<String> {
    let is_key_given = options.shift.is_some()
        || options.key.is_some()
        || options.cipher == [Cipher::Atbash]
        || options.cipher == [Cipher::Rot13];
    // Even with a given key, `--spans` and `--unwrap` leave something to search for.
    let searches_nothing = is_key_given && !options.spans && !options.unwrap;
    let lacks_caesar = !options.cipher.is_empty()
        && !options.cipher.contains(&Cipher::Caesar)
        && !options.cipher.contains(&Cipher::Rot13);
    // With `--keys one`, a given keyword runs on from each message into the next.
    let has_running_keyword = options.keys == Keys::One
        && matches!(
            options.cipher[..],
            [Cipher::Vigenere | Cipher::Beaufort | Cipher::VigenereChars]
        );
    let has_header = input.is_some_and(|input| input.header != Header::Auto);
    let has_table =
        input.is_some_and(|input| matches!(input.split, Split::Auto | Split::Csv | Split::Tsv));
    let has_field_without_fields = input.is_some_and(|input| {
        matches!(input.split, Split::Mail | Split::Html) && !input.field.is_empty()
    });

    let mut hints = Vec::new();
    let mut check = |flag: &str, is_ineffective: bool, reason: &str| {
        if is_ineffective {
            hints.push(format!("{flag} has no effect {reason}"));
        }
    };
    let given = "when the key is given";
    check("--crib", searches_nothing && !options.crib.is_empty(), given);
    check("--learn", is_key_given && !options.spans && options.learn, given);
    check("--method", is_key_given && options.method != Method::Model, given);
    check("--keys", searches_nothing && options.keys != Keys::Runs && !has_running_keyword, given);
    check("--min-confidence", searches_nothing && options.min_confidence > 0.0, given);
    check("--digits", lacks_caesar && options.digits != Digits::Keep, "without Caesar's cipher");
    check("--field", has_field_without_fields, "on mail or HTML");
    check("--header", has_header && !has_table, "without a table");
    hints
}

/// A hint if `--field` or `--key-by` named nothing in any input.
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

/// The hints at the end of a run: what was left undecoded, and which flags might do better.
pub fn closing_hints(totals: &Totals, options: &Options) -> impl Iterator<Item = String> {
    [withheld_hint(totals, options), search_hint(totals), flaw_hint(totals, options)]
        .into_iter()
        .flatten()
}

/// Says how many messages `--min-confidence` left as they came, if that flag left any.
fn withheld_hint(totals: &Totals, options: &Options) -> Option<String> {
    let least = options.min_confidence;
    let Totals { withheld, messages, .. } = totals;
    let subject = match (withheld, messages) {
        (0, _) => return None,
        (_, 1) => "the message was".to_owned(),
        (1, _) => format!("1 of {messages} messages was"),
        _ => format!("{withheld} of {messages} messages were"),
    };
    let manner = if *withheld == 1 { "as it came" } else { "as they came" };
    Some(format!("{subject} under confidence {least}, and left {manner}"))
}

/// A hint if the search among other ciphers met pieces of one message, or explained nothing.
fn search_hint(totals: &Totals) -> Option<String> {
    let searched = &totals.searched;
    let hint = if searched.pieces > 1 && 2 * searched.pieces >= searched.messages {
        "the lines look like pieces of one message, whose ciphertext holds line ends; try --split whole"
    } else if searched.unexplained == 0 || searched.unexplained != searched.messages {
        return None;
    } else if searched.messages == 1 {
        "no cipher explains the message, so it was left as it came"
    } else {
        "no cipher explains any message, so all were left as they came"
    };
    Some(hint.to_owned())
}

/// Names the commonest flaw of the messages, with the flags to try if any would help.
fn flaw_hint(totals: &Totals, options: &Options) -> Option<String> {
    let flaw = totals.flaws.commonest()?;
    if flaw == Flaw::Mixed && totals.searched.unexplained > 0 {
        return None;
    }
    let subject = if totals.messages == 1 { "the message looks" } else { "many messages look" };
    let for_unknown_script = (flaw == Flaw::Script)
        .then_some("--encoding if it is not UTF-8, or else --model, or --alphabet with --shift");
    let flags = flags_to_try(Some(flaw), options).or(for_unknown_script);
    let advice = flags.map(|flags| format!("; try {flags}")).unwrap_or_default();
    Some(format!("{subject} {}{advice}", appearance(flaw)))
}
