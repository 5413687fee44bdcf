//! What a run is asked to do, where its output goes, and what it counts.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

use super::input::{Input, ReadOptions};
use crate::base::{Note, choice, limits::MAX_THREADS};
use crate::cracker::{Class, Cracker, Encoder, Engine, Flaws, Scheme, engine};
use crate::format::{Layout, Split};
use crate::options::{Case, Cipher, Keys};
use crate::output::suffixes;
use crate::output::survey::Survey;

/// Half this doubles the writer's changes of core, which costs a tenth more time on long messages;
/// twice this no longer fits a core's L2 cache with its output, and gains nothing.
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
    /// Nothing.
    None,
    /// The file and the line stand before each message.
    Places,
    /// There are only the names of those that have a selected message.
    Files,
}

/// Where a run's keys come from.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// They are found, and taken off.
    Decode(&'a Engine),
    /// They are handed out, and applied.
    Encode(&'a Encoder),
}

/// The settings of one run.
#[derive(Clone)]
pub struct Job<'a> {
    /// Which way to go.
    pub task: Task<'a>,
    /// What a message is.
    pub layout: Layout<'a>,
    /// The case of the output. If `None`, capitals for decoded blocks, and otherwise the options' own.
    pub case: Option<Case>,
    /// What the output looks like.
    pub format: OutputFormat,
    /// How many candidates to show for each message.
    pub top: usize,
    /// The classes of message to write; if there are none, all.
    pub selection: &'a [Class],
    /// Whether to write nothing, and fill [`Totals::survey`].
    pub survey: bool,
    /// Whether the output says where each message is from.
    pub naming: Naming,
    /// How to read.
    pub read: ReadOptions,
    /// The number of threads, or `None` for one on each core.
    pub threads: Option<NonZeroUsize>,
    /// About how many bytes a thread takes at a time.
    pub batch_bytes: usize,
    /// Whether to fill [`Totals::keys`].
    pub count_keys: bool,
    /// Whether to fill [`Totals::flaws`].
    pub seek_flaws: bool,
    /// Whether to mark spans for colour.
    pub highlight: bool,
    /// Whether to fill [`Totals::locked`].
    pub time_locks: bool,
    /// Where the output of a small input goes in place of the sink, if no order need be kept.
    pub store: Option<Store<'a>>,
}

/// Takes all the output of the input with this number, on any thread. If it returns false, or the
/// input has notes, the sink gets the input as usual.
pub type Store<'a> = &'a (dyn Fn(usize, &[&[u8]]) -> bool + Sync);

impl<'a> Job<'a> {
    /// Decodes lines or blocks to text, on all cores.
    pub fn new(cracker: &'a Cracker) -> Self {
        Self::of(Task::Decode(engine(cracker)))
    }

    /// Encrypts them.
    pub fn encoding(encoder: &'a Encoder) -> Self {
        Self::of(Task::Encode(encoder))
    }

    fn of(task: Task<'a>) -> Self {
        Self {
            task,
            layout: Layout::default(),
            case: None,
            format: OutputFormat::Text,
            top: 0,
            selection: &[],
            survey: false,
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

    pub(super) fn engine(&self) -> Option<&'a Engine> {
        if let Task::Decode(engine) = self.task { Some(engine) } else { None }
    }

    pub(super) fn scheme(&self) -> &'a Scheme {
        match self.task {
            Task::Decode(engine) => &engine.scheme,
            Task::Encode(encoder) => &encoder.scheme,
        }
    }

    /// Whether each input is read twice, to find one key for all of it.
    pub fn pools(&self) -> bool {
        matches!(self.task, Task::Decode(engine) if engine.pools())
    }

    /// Whether the first part of the inputs is read before any is decoded.
    pub fn learns(&self) -> bool {
        matches!(self.task, Task::Decode(engine) if engine.learns())
    }

    /// Whether the output is the input decoded, and not a report on its messages.
    pub fn is_plain_text(&self) -> bool {
        self.format == OutputFormat::Text && self.top == 0 && !self.survey
    }

    /// Whether the output has all of the input's text.
    pub fn is_whole(&self) -> bool {
        self.is_plain_text() && self.selection.is_empty() && self.naming == Naming::None
    }

    /// How to split `input`.
    pub(super) fn layout_for(&self, input: &Input) -> Layout<'a> {
        let unwraps = |engine: &Engine| engine.options.unwrap && engine.options.only.is_none();
        Layout {
            has_folds: !input.live && self.engine().is_some_and(unwraps),
            is_encrypting: self.engine().is_none(),
            is_detailed: self.is_detailed(),
            ..self.layout
        }
    }

    /// How to read each input.
    pub(super) fn reading(&self) -> ReadOptions {
        let split = self.layout.split;
        let takes_binary = split.is_raw() || self.scheme().ciphers.makes_any_byte();
        ReadOptions { has_nuls: split == Split::Nul, takes_binary, ..self.read.clone() }
    }

    /// Whether the output is more than the input with its messages changed.
    pub(super) fn is_detailed(&self) -> bool {
        !self.is_whole() || !self.layout.suffixes.is_empty()
    }

    /// Whether each message's class is needed.
    pub(super) fn has_classes(&self) -> bool {
        self.survey || !self.selection.is_empty()
    }

    /// Has each row or record annotated.
    pub fn annotate(&mut self) {
        if let Task::Decode(engine) = self.task {
            let count =
                3 + 2 * usize::from(engine.names_ciphers()) + usize::from(engine.options.unwrap);
            self.layout.suffixes = suffixes(count, engine.options.spans);
        }
    }

    /// How many bytes of `input` to take at a time. A report on a tiny message is many times its
    /// size, so reports that list candidates or repeat a long name take less.
    pub(super) fn chunk_bytes(&self, input: &Input) -> usize {
        let growth = if self.is_plain_text() && self.naming != Naming::Places {
            0
        } else {
            4 * self.top.min(128) + input.name.len() / 32
        };
        // A search takes so long that the last whole batch would keep the other threads waiting.
        let slowness = if self.scheme().ciphers.is_wide { 3 } else { 0 };
        (self.batch_bytes / (1 + growth + slowness)).max(1)
    }

    /// Whether a message's key may depend on the inputs before its own.
    pub(super) fn links_inputs(&self) -> bool {
        matches!(self.task, Task::Encode(encoder) if encoder.is_random()) || self.has_senders()
    }

    /// Whether messages lean on their senders.
    pub(super) fn has_senders(&self) -> bool {
        self.layout.key_by.is_some()
            && self.engine().is_some_and(|engine| engine.options.keys == Keys::Runs)
    }

    /// The most threads that the run will use.
    pub fn thread_count(&self) -> usize {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        threads.map_or(1, usize::from).min(MAX_THREADS)
    }
}

/// Receives a run's output and notes, in order. Inputs are numbered as they were given.
pub trait Sink: Send {
    /// Takes the next bytes of an input's output.
    fn write(&mut self, input: usize, bytes: &[u8]) -> io::Result<()>;

    /// Takes a note on an input.
    fn note(&mut self, input: usize, note: Note);

    /// Learns that nothing more comes of an input.
    fn finish(&mut self, _input: usize) -> io::Result<()> {
        Ok(())
    }

    /// Passes on what it has held back. It is called after each batch, with or without output.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps everything in memory.
impl Sink for (Vec<u8>, Vec<Note>) {
    fn write(&mut self, _: usize, bytes: &[u8]) -> io::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn note(&mut self, _: usize, note: Note) {
        self.1.push(note);
    }
}

/// What a run, or a batch of it, has done.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// Messages written.
    pub messages: u64,
    /// Bytes of text read, after any decompression.
    pub bytes: u64,
    /// Messages left as they came for lack of confidence.
    pub withheld: u64,
    /// Under other ciphers: the messages that are not blank, those that nothing explains, and the
    /// lines whose end may be a byte of ciphertext.
    pub searched: [u64; 3],
    /// Messages that have a sender.
    pub grouped: u64,
    /// How many messages had each shift. Those that no key changes are not counted.
    pub keys: BTreeMap<u8, u64>,
    /// How many had each cipher, if ciphers are named.
    pub ciphers: BTreeMap<Cipher, u64>,
    /// What is in the inputs, if that was asked.
    pub survey: Option<Box<Survey>>,
    /// What a sample of the answers has wrong.
    pub flaws: Flaws,
    /// The time that threads spent at work under a lock, summed.
    pub locked: Duration,
}

impl Totals {
    pub(super) fn add(&mut self, more: &Self) {
        self.messages += more.messages;
        self.bytes += more.bytes;
        self.withheld += more.withheld;
        self.grouped += more.grouped;
        self.searched.iter_mut().zip(more.searched).for_each(|(all, more)| *all += more);
        if let Some(more) = &more.survey {
            self.survey.get_or_insert_default().add(more);
        }
        self.flaws.add(&more.flaws);
        more.ciphers.iter().for_each(|(&key, n)| *self.ciphers.entry(key).or_default() += n);
        more.keys.iter().for_each(|(&key, n)| *self.keys.entry(key).or_default() += n);
    }
}
