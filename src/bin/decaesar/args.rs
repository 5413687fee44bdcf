//! The flags, and their help.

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

pub const EXAMPLES: &str = "\
  decaesar intercepts.txt                     each line under its own key
  decaesar survey intercepts.txt              what is in there
  decaesar < judge.in                         START ... END blocks
  decaesar --spans thread.txt                 shifted stretches inside plain text
  decaesar --cipher auto --unwrap found.txt   XOR, Vigenere, Base64 and more
  decaesar --format jsonl --top 3 notes.txt   shift, confidence and rivals
  decaesar chat.json mail.csv page.html       only their text changes
  decaesar -H --select decoded intercepts/    which files hide something, and where
  decaesar --lang auto logs/ --out-dir plain  a folder, in any language
  tail -f feed.log | decaesar --line-buffered a live feed
  decaesar explain 'Wkh ihuub ohdyhv'         why one message reads as it does
  decaesar encode --shift 3 plain.txt         encrypt";

pub const EXIT_STATUS: &str =
    "0 on success, 1 for a fault in an input or the output, 2 for bad usage.";

fn closing_help() -> String {
    let examples: Vec<_> = EXAMPLES.lines().map(str::trim_start).collect();
    format!("Examples:\n  {}\n\nExit status: {EXIT_STATUS}", examples.join("\n  "))
}

/// Crack Caesar ciphers in bulk: find each message's shift, and write the plaintexts in order
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, args_override_self = true, after_help = closing_help())]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub decode: DecodeArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show what is in a corpus: how much is shifted, under which keys, and where they change
    Survey(Box<SurveyArgs>),
    /// Encrypt with a given key, or with a random shift for each message
    Encode(EncodeArgs),
    /// Show one message's likeliest shifts, and its letters beside the language's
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
    /// Write plaintext, or a JSON object for each message with its shift and confidence
    #[arg(long, default_value_t, value_parser = one_of::<OutputFormat>(OutputFormat::NAMES), help_heading = OUTPUT)]
    pub format: OutputFormat,
    /// Show the N likeliest shifts of each message
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), help_heading = OUTPUT)]
    pub top: Option<u16>,
    /// Write only these classes, with commas between; unsure is under --min-confidence, or 0.9
    #[arg(long, value_name = "CLASSES", value_delimiter = ',', value_parser = one_of::<Class>(Class::NAMES), help_heading = OUTPUT)]
    pub select: Vec<Class>,
    /// Add FIELD_shift, FIELD_confidence and FIELD_lang to each CSV row or JSON record
    #[arg(long, help_heading = OUTPUT)]
    pub annotate: bool,
    /// Put FILE:LINE: before each message
    #[arg(short = 'H', long, help_heading = OUTPUT)]
    pub with_filename: bool,
    /// List only the files that have a selected message, or else a decoded one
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
    /// How messages share keys: unsure ones lean on sure neighbours, each is alone, or an input has one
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
    /// Files or folders; gzip, zstd and UTF-16 are recognised. None, or -, is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    /// The format; auto goes by each file's extension and first bytes, and otherwise takes lines
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<Split>(Split::NAMES))]
    pub split: Split,
    /// Decode only this field of JSON or CSV: a name, a path such as messages[].text, or a column's number from 1; NAME? may be missing; repeatable
    #[arg(long, value_name = "NAME")]
    pub field: Vec<String>,
    /// Let unsure messages lean on their own sender's: the column, JSON path or mail header that names it
    #[arg(long, value_name = "FIELD")]
    pub key_by: Option<String>,
    /// Whether a table has a header row, unless --field names a column
    #[arg(long, value_name = "HAS", default_value_t, value_parser = one_of::<Header>(Header::NAMES))]
    pub header: Header,
    /// Read this encoding, such as shift_jis or windows-1251, and write UTF-8
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Answer each message as it arrives, leaning only on earlier ones; implied on a terminal
    #[arg(long)]
    pub line_buffered: bool,
    /// Read files in place of mapping them; use it if another program may write into them
    #[arg(long)]
    pub no_mmap: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Language and cipher")]
pub struct CipherArgs {
    /// Only en, de, es, fr, it, la, nl, pt or ru, or several with commas; by default any, with English expected; auto expects none
    #[arg(long, value_name = "CODES")]
    pub lang: Option<String>,
    /// Use a model from `decaesar train`, beside any languages in --lang; repeatable
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub model: Vec<PathBuf>,
    /// latin, ru32, ru33, ascii94 or rot47, ascii95, or the letters themselves; by default the language's
    #[arg(long, value_name = "LETTERS")]
    pub alphabet: Option<Alphabet>,
    /// caesar (the default), rot13, ascii94, ascii95, bytes, xor, repeating-xor, affine, atbash, progressive, vigenere, vigenere-chars, beaufort, autokey, substitution or railfence; several with commas; or auto for all
    #[arg(long, value_name = "NAMES")]
    pub cipher: Option<String>,
    /// The cipher's key, if it is known: such as 3, 0x17 for xor, 5,8 for affine, or OAK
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
    /// Take this known key: the shift that encrypted
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub shift: Option<i64>,
    /// Score with the language model, by letter frequency, or by taking the commonest letter for E
    #[arg(long, default_value_t, value_parser = one_of::<Method>(Method::NAMES))]
    pub method: Method,
    /// Favour shifts whose plaintext holds TEXT; repeatable
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub crib: Vec<String>,
    /// Try everything: --cipher auto --unwrap --spans, in every language unless --lang names some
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
    /// Write to FILE, which is replaced only when the output is complete; .gz and .zst are compressed
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Write a file under DIR for each input, mirroring folders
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
    /// Print no notes and no progress bar; errors are still printed
    #[arg(short, long)]
    pub quiet: bool,
}

fn thread_count() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u16)
        .range(1..=MAX_THREADS as i64)
        .try_map(|count| usize::from(count).try_into())
}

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
