//! What one run is asked to do with its inputs: the settings in [`Job`], and the questions that the
//! stages ask of those settings.

use std::num::NonZeroUsize;

use crate::base::{Error, ErrorKind, choice, limits::MAX_THREADS};
use crate::config::Config;
use crate::format::{Layout, Split};
use crate::input::{Input, ReadOptions};
use crate::options::{Case, Keys};
use crate::output::{Class, Rows, suffixes};
use crate::solve::Detail;

/// The usual size of a batch. Half this size doubles how often the output changes core, which costs
/// a tenth more time on long messages. Twice this size no longer fits a core's L2 cache with its
/// output, and gains nothing.
const BATCH_BYTES: usize = 256 << 10;

choice! {
    /// What the output looks like.
    OutputFormat {
        /// The plaintext.
        #[default]
        Text = "text",
        /// A JSON object on a line for each message.
        Jsonl = "jsonl",
    }
}

/// What plain text output says of its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// The output names no file.
    None,
    /// The file and the line stand before each message.
    Places,
    /// The output is only the names of the files that have a selected message.
    Files,
}

/// Where a run's keys come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// The keys are found or given, and are taken off.
    Decode,
    /// The given key is applied to every message.
    Encode,
    /// A shift is drawn for each message from this seed, and is applied.
    EncodeAtRandom(u64),
}

/// A function that takes all the output of one input, on any thread. Its arguments are the input's
/// number and the output in parts. If the function returns false, or the input has notes, the sink
/// gets the input as usual.
pub type Store<'a> = &'a (dyn Fn(usize, &[&[u8]]) -> bool + Sync);

/// A function that takes the results of one batch, on any thread and in no order.
pub type Collect<'a> = &'a (dyn Fn(Rows) + Sync);

/// The settings of one run.
#[derive(Clone)]
pub struct Job<'a> {
    /// The ciphers, keys and languages.
    pub config: &'a Config,
    /// Whether to decode or to encrypt.
    pub task: Task,
    /// What a message is.
    pub layout: Layout<'a>,
    /// The case of the output. If `None`: capitals for a judge's blocks, and otherwise the options'
    /// own.
    pub case: Option<Case>,
    /// What the output looks like.
    pub format: OutputFormat,
    /// How many candidates to show for each message.
    pub top: usize,
    /// The classes of message to write. If there are none, all messages are written.
    pub classes: &'a [Class],
    /// Whether to write nothing, and fill in [`Totals::survey`](super::Totals::survey).
    pub survey: bool,
    /// Where the results go in place of any output, if they are wanted as values.
    pub collect: Option<Collect<'a>>,
    /// Whether the output says where each message is from.
    pub naming: Naming,
    /// How to read the inputs.
    pub read: ReadOptions,
    /// The number of threads, or `None` for one on each core.
    pub threads: Option<NonZeroUsize>,
    /// About how many bytes a thread takes at a time.
    pub batch_bytes: usize,
    /// Whether to count the messages under each key and cipher.
    pub count_keys: bool,
    /// Whether to look for signs that other options would do better.
    pub seek_flaws: bool,
    /// Whether decoded spans go to the sink as highlighted.
    pub highlight: bool,
    /// Whether to time the work that is done under locks.
    pub time_locks: bool,
    /// Where the output of a small input goes in place of the sink, if no order need be kept.
    pub store: Option<Store<'a>>,
}

impl<'a> Job<'a> {
    /// Decodes any format to text, on all cores.
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            task: Task::Decode,
            layout: Layout::default(),
            case: None,
            format: OutputFormat::Text,
            top: 0,
            classes: &[],
            survey: false,
            collect: None,
            naming: Naming::None,
            read: ReadOptions::default(),
            threads: None,
            batch_bytes: BATCH_BYTES,
            count_keys: false,
            seek_flaws: false,
            highlight: false,
            time_locks: false,
            store: None,
        }
    }

    /// Encrypts any format: with a shift for each message if there is a `seed`, and otherwise with
    /// the key of `config`.
    ///
    /// # Errors
    /// If there is neither a key nor a seed, or the cipher has no shifts to draw.
    pub fn encoding(config: &'a Config, seed: Option<u64>) -> Result<Self, Error> {
        let task = match seed {
            Some(_) if config.is_beyond_caesar => {
                return Err(Error::conflict(
                    "random keys are for Caesar's cipher; give this one a key",
                ));
            }
            Some(seed) => Task::EncodeAtRandom(seed),
            None if config.given.is_empty() => {
                return Err(Error::new(ErrorKind::MissingKey, "encrypting needs a key"));
            }
            None => Task::Encode,
        };
        Ok(Self { task, ..Self::new(config) })
    }

    /// Whether the job takes keys off, and does not encrypt.
    pub(super) fn decodes(&self) -> bool {
        self.task == Task::Decode
    }

    /// Whether each input is read twice, to find one key for all of that input.
    pub fn finds_one_key(&self) -> bool {
        self.decodes() && self.config.finds_one_key()
    }

    /// Whether the first part of the inputs is read before any message is decoded.
    pub fn learns(&self) -> bool {
        self.decodes() && self.config.learns()
    }

    /// Whether the output is the input decoded, and not a report on the messages.
    pub fn is_plain_text(&self) -> bool {
        self.format == OutputFormat::Text && self.top == 0 && !self.survey && self.collect.is_none()
    }

    /// Whether the output has all of the input's text.
    pub fn is_whole(&self) -> bool {
        self.is_plain_text() && self.classes.is_empty() && self.naming == Naming::None
    }

    /// Whether the output is more than the input with its messages changed.
    pub(super) fn is_detailed(&self) -> bool {
        !self.is_whole() || !self.layout.suffixes.is_empty()
    }

    /// How much of each verdict the job needs.
    pub(super) fn detail(&self) -> Detail {
        if self.is_detailed() || self.config.options.min_confidence > 0.0 {
            Detail::Full
        } else {
            Detail::Key
        }
    }

    /// Whether each message's class is needed.
    pub(super) fn has_classes(&self) -> bool {
        self.survey || !self.classes.is_empty()
    }

    /// Makes the job add each message's shift, confidence and language to its row or record.
    pub fn annotate(&mut self) {
        self.layout.suffixes = suffixes(self.config);
    }

    /// How to split `input`.
    pub(super) fn layout_for(&self, input: &Input) -> Layout<'a> {
        let options = &self.config.options;
        Layout {
            has_folds: !input.live && self.decodes() && options.unwrap && options.only.is_none(),
            is_encrypting: !self.decodes(),
            is_detailed: self.is_detailed(),
            // The members to come are unknown, and any of them may be the one with the named field.
            expects_table: self.layout.expects_table && input.member.is_none(),
            ..self.layout
        }
    }

    /// How to read each input.
    pub(super) fn read_options(&self) -> ReadOptions {
        let split = self.layout.split;
        let takes_binary = split.is_raw() || self.config.makes_any_byte();
        ReadOptions { has_nuls: split == Split::Nul, takes_binary, ..self.read.clone() }
    }

    /// How many bytes of `input` to take at a time.
    pub(super) fn chunk_bytes(&self, input: &Input) -> usize {
        // A report on a tiny message is many times its size if it lists candidates or has a long
        // name. The chunks are smaller then, so that a batch's output stays about as large as
        // usual.
        let is_report = !self.is_plain_text() || self.naming == Naming::Places;
        let growth = if is_report { 4 * self.top.min(128) + input.name.len() / 32 } else { 0 };
        // A search among other ciphers takes so long that a full-sized last batch would keep the
        // other threads waiting.
        let slowness = if self.config.is_beyond_caesar { 3 } else { 0 };
        (self.batch_bytes / (1 + growth + slowness)).max(1)
    }

    /// Whether a message's key may depend on the inputs before the message's own.
    pub(super) fn links_inputs(&self) -> bool {
        matches!(self.task, Task::EncodeAtRandom(_)) || self.has_senders()
    }

    /// Whether a message's context is its sender's messages, in all inputs.
    pub(super) fn has_senders(&self) -> bool {
        self.layout.key_by.is_some() && self.decodes() && self.config.options.keys == Keys::Runs
    }

    /// The most threads that the run will use.
    pub fn thread_count(&self) -> usize {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        threads.map_or(1, usize::from).min(MAX_THREADS)
    }
}
