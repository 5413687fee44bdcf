//! The command that a survey suggests running next: the user's own arguments, with the flags that
//! would help most.

use std::ffi::OsStr;

use decaesar::internal::is_unprintable;

use super::findings::Findings;
use crate::advice;

/// A wider search is suggested if more than this share of the messages is unsure.
const MANY_UNSURE: f64 = 0.2;

/// The command to run next, quoted for a shell.
pub fn suggest(findings: &Findings) -> String {
    let added = words_to_add(findings);
    let mut words = vec!["decaesar".to_owned()];
    words.extend(added.split_whitespace().map(str::to_owned));
    // The first two arguments are the program's name and `survey`.
    let mut given = std::env::args_os().skip(2).map(|word| shell_quoted(&word));
    while let Some(word) = given.next() {
        match flag_name(&word) {
            // All that follows `--` is a path, however it looks.
            "--" => words.extend([word].into_iter().chain(given.by_ref())),
            flag if !is_dropped(flag, &added) => words.push(word),
            // The value of a dropped flag is dropped too, where it is a word of its own.
            "--html" | "--lang" | "--cipher" if !word.contains('=') => drop(given.next()),
            _ => {}
        }
    }
    words.join(" ")
}

/// The words to put before the user's arguments: a wider survey if one might explain more, and
/// otherwise a decoding run that selects the messages of interest.
fn words_to_add(findings: &Findings) -> String {
    let [decoded, plain, unsure] = findings.survey.classes;
    let flaw = findings.totals.flaws.commonest();
    let for_flaw = flaw.and_then(|flaw| advice::flags_to_try(Some(flaw), findings.options));
    let for_unsure = || {
        advice::flags_to_try(None, findings.options)
            .filter(|_| findings.share(unsure) > MANY_UNSURE)
    };
    match for_flaw.or_else(for_unsure) {
        Some(flags) => format!("survey {flags}"),
        None if decoded == 0 && unsure > 0 => "--select unsure".into(),
        None if decoded > 0 && plain > decoded => "--select decoded".into(),
        None => String::new(),
    }
}

/// Whether the user's `flag` is left out of the next command: because the `added` words repeat or
/// imply the flag, or because the flag only chose this survey's output.
fn is_dropped(flag: &str, added: &str) -> bool {
    let is_implied =
        added.ends_with("--all") && ["--cipher", "--unwrap", "--spans"].contains(&flag);
    let is_repeated = flag.starts_with("--") && added.split(' ').any(|word| word == flag);
    is_implied || is_repeated || ["--json", "--html"].contains(&flag)
}

/// A shell-quoted `word` without its opening quote, and without any `=value`.
fn flag_name(word: &str) -> &str {
    word.trim_start_matches(['$', '\'']).split('=').next().unwrap_or_default()
}

/// `word`, quoted as far as a shell needs. Unprintable characters get the `$'...'` form.
fn shell_quoted(word: &OsStr) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "-_./,=:+".contains(c);
    match word.to_str().filter(|word| !word.contains(is_unprintable)) {
        Some(word) if !word.is_empty() && word.chars().all(is_safe) => word.to_owned(),
        Some(word) => format!("'{}'", word.replace('\'', r"'\''")),
        None => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}
