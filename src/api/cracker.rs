//! The public calls on text in memory.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::LazyLock;

use regex_automata::util::pool::Pool;

use crate::base::{Buffer, Error};
use crate::config::Config;
use crate::input::List;
use crate::kernel::Kernel;
use crate::options::Options;
use crate::output::{Cracked, MessageWriter, Span};
use crate::pipeline::{Job, OutputFormat, Worker, run_list};
use crate::recipe::{Direction, Plan, Recipe, Rule, Treatment};
use crate::solve::verdict::Answer;

/// After a message longer than this, the memory that the message took is given back.
const LONGEST_KEPT: usize = 64 << 10;

/// Cracks messages with one set of [`Options`]. Make it once, and share it between threads.
pub struct Cracker(ConfigWithWorkers);

/// The workers of calls on one message. They are kept for the next call, with their words cached.
type Workers<'a> = Pool<Option<Box<Worker<'a>>>>;

self_cell::self_cell! {
    struct ConfigWithWorkers {
        owner: Config,
        #[not_covariant]
        dependent: Workers,
    }
}

// A worker is out of the pool while it works, so a panic leaves none half done.
impl UnwindSafe for Cracker {}
impl RefUnwindSafe for Cracker {}

/// A cracker that runs on `kernel`.
pub fn with_kernel(options: &Options, kernel: Kernel) -> Result<Cracker, Error> {
    Ok(Cracker(ConfigWithWorkers::new(Config::new(options, kernel)?, |_| Pool::new(|| None))))
}

/// The prepared options of `cracker`.
pub fn config(cracker: &Cracker) -> &Config {
    cracker.0.borrow_owner()
}

/// A shift keeps text as text. What a layer or a cipher of bytes gives that is not UTF-8 becomes U+FFFD.
fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned())
}

struct Messages<'a, S>(&'a [S]);

impl<S: AsRef<str> + Sync> List for Messages<'_, S> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn message(&self, row: usize) -> &[u8] {
        self.0[row].as_ref().as_bytes()
    }
}

/// Pairs of a sender's name and a message.
struct SentMessages<'a, G, S>(&'a [(G, S)]);

impl<G: AsRef<str> + Sync, S: AsRef<str> + Sync> List for SentMessages<'_, G, S> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn message(&self, row: usize) -> &[u8] {
        let (_, message) = &self.0[row];
        message.as_ref().as_bytes()
    }

    fn sender(&self, row: usize) -> Option<&[u8]> {
        let (sender, _) = &self.0[row];
        Some(sender.as_ref().as_bytes())
    }
}

static DEFAULT: LazyLock<Cracker> =
    LazyLock::new(|| Cracker::new(&Options::default()).expect("the default options are valid"));

/// Cracks one message, in any built-in language.
pub fn crack(text: &str) -> Cracked {
    DEFAULT.crack(text)
}

/// Moves each letter A to Z `shift` places on, keeping its case. A negative shift moves it back.
///
/// ```
/// assert_eq!(decaesar::encode("Zebra!", 2), "Bgdtc!");
/// ```
pub fn encode(text: &str, shift: i64) -> String {
    DEFAULT.encode(text, shift)
}

impl Cracker {
    /// Checks `options` and prepares for them.
    ///
    /// # Errors
    /// If an option is out of range, or two do not fit together.
    pub fn new(options: &Options) -> Result<Self, Error> {
        with_kernel(options, Kernel::default())
    }

    /// Cracks one message.
    pub fn crack(&self, text: &str) -> Cracked {
        let bytes = text.as_bytes();
        self.read_as(&self.answer(bytes), bytes, into_string)
    }

    /// Cracks one message that need not be UTF-8. Bytes outside the alphabet stay as they are.
    pub fn crack_bytes(&self, bytes: &[u8]) -> Cracked<Vec<u8>> {
        self.read_as(&self.answer(bytes), bytes, Vec::from)
    }

    /// Cracks many messages on all cores. They share keys as [`Options::keys`] says.
    pub fn crack_many<S: AsRef<str> + Sync>(&self, messages: &[S]) -> Vec<Cracked> {
        self.crack_list(&Messages(messages))
    }

    /// Cracks many messages, each of which comes after the name of its sender, or an empty name. Under
    /// [`Keys::Runs`](crate::Keys::Runs), a message's context is then its own sender's messages.
    ///
    /// ```
    /// let cracker = decaesar::Cracker::new(&Default::default())?;
    /// let said = [("Al", "Wkh ihuub ohdyhv dw qrrq"), ("Jo", "Xrrc gur ynzc yvg"), ("Al", "rn")];
    /// assert_eq!(cracker.crack_grouped(&said)[2].text, "ok");
    /// # Ok::<(), decaesar::Error>(())
    /// ```
    pub fn crack_grouped<G: AsRef<str> + Sync, S: AsRef<str> + Sync>(
        &self,
        messages: &[(G, S)],
    ) -> Vec<Cracked> {
        self.crack_list(&SentMessages(messages))
    }

    fn crack_list(&self, list: &dyn List) -> Vec<Cracked> {
        let batches = run_list(config(self), list, None, |rows| {
            let result = |row: usize| rows.cracked(row, into_string(rows.text(row).to_vec()));
            (0..rows.range.len()).map(result).collect::<Vec<_>>()
        });
        batches.into_iter().flatten().collect()
    }

    /// The message under every shift, and the best keys of other ciphers, the likeliest first.
    /// Each is decoded when it is reached.
    pub fn candidates(&self, text: &str) -> impl Iterator<Item = Cracked> {
        self.ranked(text.as_bytes())
            .into_iter()
            .map(move |answer| self.read_as(&answer, text.as_bytes(), into_string))
    }

    /// [`candidates`](Self::candidates) for a message that need not be UTF-8.
    pub fn candidates_bytes(&self, bytes: &[u8]) -> impl Iterator<Item = Cracked<Vec<u8>>> {
        self.ranked(bytes).into_iter().map(move |answer| self.read_as(&answer, bytes, Vec::from))
    }

    /// Encrypts `text` with `shift` as the key, over this cracker's first alphabet.
    ///
    /// If the options name one cipher, that cipher is used. Its key is then `shift` as a number or as
    /// one letter. A cipher that has no such key takes the [key](Options::key) of the options.
    pub fn encode(&self, text: &str, shift: i64) -> String {
        into_string(self.encode_bytes(text.as_bytes(), shift))
    }

    /// [`encode`](Self::encode) for a message that need not be UTF-8.
    pub fn encode_bytes(&self, bytes: &[u8], shift: i64) -> Vec<u8> {
        self.encrypt_under(config(self).rule_of_shift(shift), bytes)
    }

    /// Encrypts `bytes` under the [cipher](Options::cipher) and [key](Options::key) of the options.
    /// A cipher of bytes may give line ends, and bytes that are not UTF-8.
    ///
    /// ```
    /// let mut options = decaesar::Options::default();
    /// (options.cipher, options.key) = (vec![decaesar::Cipher::Vigenere], Some("OAK".into()));
    /// assert_eq!(decaesar::Cracker::new(&options)?.encrypt(b"The ferry")?, b"Hho tebfy");
    /// # Ok::<(), decaesar::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the options have no key.
    pub fn encrypt(&self, bytes: &[u8]) -> Result<Vec<u8>, Error> {
        let config = config(self);
        Job::encoding(config, None)?;
        Ok(self.encrypt_under(config.given[0], bytes))
    }

    fn encrypt_under(&self, rule: Rule, bytes: &[u8]) -> Vec<u8> {
        let config = config(self);
        let plan = Plan::whole(Recipe::PLAIN.with(rule));
        let treatment = Treatment::of(Some(plan.recipe().key()), Some(&plan));
        let mut out = Buffer::default();
        MessageWriter::new(config, Direction::Encrypt, config.options.case).write(
            bytes,
            None,
            treatment,
            &mut Vec::new(),
            &mut out,
        );
        out.into()
    }

    /// What `work` makes of a worker that is free, for a message of `len` bytes.
    fn with_worker<R>(&self, len: usize, work: impl FnOnce(&mut Worker) -> R) -> R {
        self.0.with_dependent(|config, workers| {
            let mut place = workers.get();
            let new =
                || Box::new(Worker::new(&Job { format: OutputFormat::Jsonl, ..Job::new(config) }));
            let mut worker = place.take().unwrap_or_else(new);
            let outcome = work(&mut worker);
            *place = Some(worker).filter(|_| len <= LONGEST_KEPT);
            outcome
        })
    }

    fn answer(&self, bytes: &[u8]) -> Answer {
        self.with_worker(bytes.len(), |worker| worker.answer(bytes))
    }

    fn ranked(&self, bytes: &[u8]) -> Vec<Answer> {
        self.with_worker(bytes.len(), |worker| worker.ranked(bytes))
    }

    /// The message `bytes` under `answer`, with its plaintext as `convert` makes that.
    fn read_as<T>(&self, answer: &Answer, bytes: &[u8], convert: fn(Vec<u8>) -> T) -> Cracked<T> {
        let verdict = answer.verdict;
        let plan = answer.plan.as_ref();
        let mut marks = Vec::new();
        let mut out = Buffer::default();
        self.with_worker(0, |worker| {
            worker.writer().write(bytes, None, verdict.treatment(plan), &mut marks, &mut out)
        });
        let spans = Span::all(config(self), verdict, plan, &marks).collect();
        Cracked::new(config(self), bytes, verdict, plan, convert(out.into()), spans)
    }
}

impl fmt::Debug for Cracker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cracker").field(&config(self).given_options).finish()
    }
}
