//! The parts of the help that are no flag's own: which flags `-h` shows, and the examples.

use clap::Arg;

/// The flags that most people need, by the names of their fields in `args.rs`.
const COMMON_FLAGS: [&str; 15] = [
    "files",
    "all",
    "lang",
    "shift",
    "split",
    "field",
    "format",
    "select",
    "with_filename",
    "files_with_matches",
    "output",
    "out_dir",
    "quiet",
    // These two are flags of `survey`.
    "json",
    "html",
];

/// Lists a common flag first in `-h` and in `--help`. Any other flag is listed only in `--help`.
pub fn show_only_if_common(arg: Arg) -> Arg {
    match COMMON_FLAGS.iter().position(|&name| arg.get_id() == name) {
        Some(place) => arg.help_heading(None).display_order(place),
        None => arg.hide_short_help(true),
    }
}

/// The last line of `-h`.
pub const SHORT_CLOSING: &str = "No flag is needed to start: decaesar intercepts.txt";

/// Commands to learn from, for `--help` and the manual page.
pub const EXAMPLES: &str = "\
decaesar intercepts.txt                     each line under its own key
decaesar chat.json mail.csv page.html       only their text changes
decaesar < judge.in                         START ... END blocks
decaesar logs/ --out-dir plain              a whole folder
decaesar --all found.txt                    XOR, Vigenere, Base64 and more
decaesar survey intercepts/                 what is in there
decaesar -H --select decoded intercepts/    what is hidden, and where
decaesar --format jsonl --top 3 notes.txt   shift, confidence and rivals
tail -f feed.log | decaesar --line-buffered a live feed
decaesar explain 'Wkh ihuub ohdyhv'         why one message reads as it does
decaesar strings sample.exe                 what a program hides
decaesar encode --shift 3 plain.txt         encrypt

decaesar --key 3 notes.txt                  you know the key
decaesar --keys one notes.txt               all lines share one unknown key
decaesar --key-by sender chat.csv           each sender has an unknown key";

/// What the command's exit status means.
pub const EXIT_STATUS: &str =
    "0 on success, 1 for a fault in an input or the output, 2 for bad usage.";

/// The end of `--help`.
pub fn long_closing() -> String {
    let examples: String = EXAMPLES.lines().map(|line| format!("  {line}\n")).collect();
    format!("Examples:\n{examples}\nExit status: {EXIT_STATUS}")
}
