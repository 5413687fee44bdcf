//! The flags and subcommands. The first paragraph of a flag's comment is its text in `-h`, and the
//! whole comment is its text in `--help`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};
use decaesar::internal::{
    Class, Header, Kernel, MAX_THREADS, OutputFormat, Split, encoding_for_label,
};
use decaesar::{Alphabet, Case, Digits, Error, Keys, Method};
use encoding_rs::Encoding;

use crate::help;

/// Crack Caesar ciphers in bulk: decode what is shifted, and leave the rest
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(mut_args = help::show_only_if_common, after_help = help::SHORT_CLOSING, after_long_help = help::long_closing())]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub decode: DecodeArgs,
}

// The flags of a subcommand are set up only if it is named, which shortens the start of a run.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Show how much of a corpus is shifted, and under which keys
    Survey(Box<SurveyArgs>),
    /// Find the text that is hidden in programs and other binary files
    Strings(StringsArgs),
    /// Encrypt with a given key, or with random shifts
    Encode(EncodeArgs),
    /// Show why one message reads as it does
    Explain(ExplainArgs),
    /// Make a model of your own language or jargon, for --model
    Train(TrainArgs),
    /// Measure this machine on a generated corpus
    Bench(BenchArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

/// Parses a flag that takes one of `names`.
fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    encoding_for_label(label)
        .ok_or("unknown encoding; try a label such as utf-16le, shift_jis, gbk or windows-1251")
}

#[derive(Args)]
pub struct DecodeArgs {
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub cracking: CrackingArgs,
    /// Write text, or jsonl with keys and confidence
    ///
    /// By default the output is the input with its messages decoded. With jsonl, it is one JSON
    /// object for each message.
    #[arg(long, default_value_t, hide_default_value = true, hide_possible_values = true, value_parser = one_of::<OutputFormat>(OutputFormat::NAMES), help_heading = OUTPUT)]
    pub format: OutputFormat,
    /// Show the N likeliest shifts of each message
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), help_heading = OUTPUT)]
    pub top: Option<u16>,
    /// Write only decoded, plain or unsure messages
    ///
    /// Name several classes with commas between. A message is unsure if its confidence is under
    /// --min-confidence, or by default under 0.9.
    #[arg(long, value_name = "CLASSES", hide_possible_values = true, value_delimiter = ',', value_parser = one_of::<Class>(Class::NAMES), help_heading = OUTPUT)]
    pub select: Vec<Class>,
    /// Add FIELD_shift, FIELD_confidence and FIELD_lang to each CSV row or JSON record
    #[arg(long, help_heading = OUTPUT)]
    pub annotate: bool,
    /// Put FILE:LINE: before each message
    #[arg(short = 'H', long, help_heading = OUTPUT)]
    pub with_filename: bool,
    /// List the files that hide something
    ///
    /// Those are the files with a decoded message or, under --select, with a selected one.
    #[arg(short = 'l', long, conflicts_with_all = ["format", "top", "annotate", "out_dir"], help_heading = OUTPUT)]
    pub files_with_matches: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct CrackingArgs {
    #[command(flatten)]
    pub cipher: CipherArgs,
    #[command(flatten)]
    pub key: KeyArgs,
    /// Say how the unknown keys of the messages relate
    ///
    /// With runs, an unsure message is likely to have the key of the sure ones nearby. With each,
    /// every message is judged alone. With one, a whole input has one key.
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<Keys>(Keys::NAMES), help_heading = KEY)]
    pub keys: Keys,
    /// Learn the input's own words from the sure answers in its first 4 MiB, then crack all of it
    #[arg(long, help_heading = KEY)]
    pub learn: bool,
    /// Leave a message as it came if its confidence is under P, from 0 to 1
    #[arg(long, value_name = "P", default_value_t, hide_default_value = true, help_heading = KEY)]
    pub min_confidence: f64,
}

#[derive(Args)]
#[command(mut_args = help::show_only_if_common)]
pub struct SurveyArgs {
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub cracking: CrackingArgs,
    /// Print one JSON object in place of the screen
    #[arg(long, help_heading = OUTPUT)]
    pub json: bool,
    /// Also write a page with charts to FILE; it loads nothing from outside
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = OUTPUT)]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub running: RunningArgs,
}

const KEY: &str = "Finding the key";
const OUTPUT: &str = "Output";

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Files, folders or archives (zip, tar); by default standard input
    ///
    /// The name - is standard input too. Gzip, zstd and UTF-16 are recognised.
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    /// Read this format, such as lines, csv or mail
    ///
    /// The formats are lines, paragraphs, whole, nul, blocks, csv, tsv, jsonl, json, mail and html.
    /// By default (auto), each file's extension and first bytes choose its format, and any other
    /// text is read as lines.
    #[arg(long, value_name = "FORMAT", default_value_t, hide_default_value = true, hide_possible_values = true, value_parser = one_of::<Split>(Split::NAMES))]
    pub split: Split,
    /// Decode only this column or JSON field
    ///
    /// Give a name, a path such as messages[].text, or a column's number from 1. End the name with
    /// ? if the field may be missing. Repeat the flag for several fields.
    #[arg(long, value_name = "NAME")]
    pub field: Vec<String>,
    /// Expect each sender to keep a key; FIELD is the column, JSON path or mail header of the sender
    #[arg(long, value_name = "FIELD")]
    pub key_by: Option<String>,
    /// Whether a table has a header row, unless --field names a column
    #[arg(long, value_name = "HAS", default_value_t, value_parser = one_of::<Header>(Header::NAMES))]
    pub header: Header,
    /// Read this encoding, such as shift_jis or windows-1251, and write UTF-8
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Answer each message as it arrives, with only earlier ones as its context; implied on a terminal
    #[arg(long)]
    pub line_buffered: bool,
    /// Read files in place of mapping them; use it if another program may write into them
    #[arg(long)]
    pub no_mmap: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Language and cipher")]
pub struct CipherArgs {
    /// Try only these languages, such as en or de,fr
    ///
    /// The languages are cs, da, de, el, en, es, fi, fr, id, it, la, nl, pl, pt, ru, sv, tr and uk.
    /// By default all are tried, and English is expected. With auto, all are equally likely.
    #[arg(long, value_name = "CODES")]
    pub lang: Option<String>,
    /// Use a model from `decaesar train`, beside any languages in --lang; repeatable
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub model: Vec<PathBuf>,
    /// Shift over this alphabet; by default over each language's own
    ///
    /// Give latin, ru32, ru33, ascii94 (or rot47) or ascii95; a language's own alphabet by its
    /// code (da, el, es, fi, pl, sv, tr, uk); or the letters themselves in order.
    #[arg(long, value_name = "LETTERS")]
    pub alphabet: Option<Alphabet>,
    /// Try these ciphers, with commas between, or auto for all; by default caesar
    ///
    /// The ciphers are caesar, rot13, ascii94, ascii95, bytes, xor, repeating-xor, affine, atbash,
    /// progressive, vigenere, vigenere-chars, beaufort, autokey, substitution, railfence, space27
    /// and alnum36.
    #[arg(long, value_name = "NAMES")]
    pub cipher: Option<String>,
    /// Use this known key of the cipher: such as 3, 0x17 for xor, 5,8 for affine, or OAK
    #[arg(long, value_name = "KEY", allow_hyphen_values = true, conflicts_with = "shift")]
    pub key: Option<String>,
    /// Digits stay, move by five as in ROT18, or move by the key
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<Digits>(Digits::NAMES))]
    pub digits: Digits,
    /// Score and shift only what REGEX matches, or its group 1
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub only: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = KEY)]
pub struct KeyArgs {
    /// Use this known shift, the one that encrypted
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub shift: Option<i64>,
    /// Score with the language model, by letter frequency, or by taking the commonest letter for E
    #[arg(long, default_value_t, value_parser = one_of::<Method>(Method::NAMES))]
    pub method: Method,
    /// Favour shifts whose plaintext holds TEXT; repeatable
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub crib: Vec<String>,
    /// Try every cipher, coding and language
    ///
    /// This means --cipher auto --unwrap --spans, in every language unless --lang names some.
    #[arg(short, long)]
    pub all: bool,
    /// Search every message for shifted stretches, even where the input shows no sign of any
    #[arg(long)]
    pub spans: bool,
    /// Give every message one key as a whole
    #[arg(long, conflicts_with = "spans")]
    pub no_spans: bool,
    /// Peel up to three layers, such as Base64, hex, decimals and reversal, inside or outside the cipher
    #[arg(long)]
    pub unwrap: bool,
}

#[derive(Args)]
#[command(next_help_heading = OUTPUT)]
pub struct OutputArgs {
    /// Keep the case, or write capitals, as decoded blocks are by default
    #[arg(long, value_parser = one_of::<Case>(Case::NAMES))]
    pub case: Option<Case>,
    /// Write to FILE
    ///
    /// The file is replaced only when the output is complete. A .gz or .zst file is compressed.
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Write a file under DIR for each input
    ///
    /// The files of a folder keep their paths below that folder.
    #[arg(long, value_name = "DIR", conflicts_with = "output", value_hint = ValueHint::DirPath)]
    pub out_dir: Option<PathBuf>,
    #[command(flatten)]
    pub running: RunningArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunningArgs {
    /// Use N threads; by default one for each core
    #[arg(long, value_name = "N", value_parser = thread_count())]
    pub threads: Option<NonZeroUsize>,
    /// Use this instruction set, or table for none; by default the fastest
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<Kernel>,
    /// Print messages, bytes, time, throughput, keys, kernel and time under locks on stderr
    #[arg(long)]
    pub stats: bool,
    /// Print no notes and no progress bar
    ///
    /// Errors are still printed.
    #[arg(short, long)]
    pub quiet: bool,
}

fn thread_count() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u16)
        .range(1..=MAX_THREADS as i64)
        .try_map(|count| usize::from(count).try_into())
}

/// The value of `encode --shift`.
#[derive(Clone, Copy)]
pub enum ShiftArg {
    Shift(i64),
    Random,
}

fn encode_key(word: &str) -> Result<ShiftArg, &'static str> {
    match word {
        "random" => Ok(ShiftArg::Random),
        _ => word.parse().map(ShiftArg::Shift).map_err(|_| "expected a whole number, or random"),
    }
}

#[derive(Args)]
pub struct EncodeArgs {
    /// Move letters N places on, or back if negative; random gives each message its own key
    #[arg(long, value_name = "N|random", allow_negative_numbers = true, value_parser = encode_key, required_unless_present_any = ["key", "cipher"])]
    pub shift: Option<ShiftArg>,
    /// Draw the random keys from this seed, to get the same ones again
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub cipher: CipherArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct StringsArgs {
    /// Files or folders, read as they are stored; by default standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    /// Also list TEXT under every key, however short its string is; repeatable
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub crib: Vec<String>,
    /// Expect these languages, such as de,fr, or auto for all; by default English
    #[arg(long, value_name = "CODES")]
    pub lang: Option<String>,
    /// List a string only if its confidence is at least P, from 0 to 1
    #[arg(long, value_name = "P", default_value_t, hide_default_value = true)]
    pub min_confidence: f64,
    /// Write text, or jsonl with lengths and confidence
    #[arg(long, default_value_t, hide_default_value = true, hide_possible_values = true, value_parser = one_of::<OutputFormat>(OutputFormat::NAMES))]
    pub format: OutputFormat,
    /// Start each line with the file's name, as is done for several files
    #[arg(short = 'H', long)]
    pub with_filename: bool,
    /// Write to FILE
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Read files in place of mapping them; use it if another program may write into them
    #[arg(long)]
    pub no_mmap: bool,
    #[command(flatten)]
    pub running: RunningArgs,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// The message, or a file that holds it. None, or -, is standard input
    pub message: Option<OsString>,
    /// Show the N likeliest shifts
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    pub top: u16,
    /// Read a file or standard input in this encoding
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    #[command(flatten)]
    pub cipher: CipherArgs,
    #[command(flatten)]
    pub key: KeyArgs,
}

#[derive(Args)]
pub struct TrainArgs {
    /// Files or folders of plain text in the language; - is standard input
    #[arg(required = true, value_hint = ValueHint::AnyPath)]
    pub corpus: Vec<PathBuf>,
    /// Write the model to FILE
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    /// What results call the language; by default FILE's name without its extension
    #[arg(long)]
    pub name: Option<String>,
    /// The alphabet that the language is shifted over; by default its letters decide
    #[arg(long, value_name = "LETTERS")]
    pub alphabet: Option<Alphabet>,
    /// Read the corpus in this encoding
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Print no summary
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct BenchArgs {
    /// Time these files or folders, in place of made-up text
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The size of each corpus, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 128, value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub size: u16,
    /// Make the corpora from this seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// Go up to N threads; by default one for each core
    #[arg(long, value_name = "N", value_parser = thread_count())]
    pub threads: Option<NonZeroUsize>,
    /// Use this instruction set, or table for none; by default the fastest
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<Kernel>,
    /// Print one JSON object in place of the table
    #[arg(long)]
    pub json: bool,
}
