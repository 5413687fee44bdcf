//! The public calls on text in memory.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::LazyLock;

use regex_automata::util::pool::Pool;

use super::answer::{Cracked, Span, into_string};
use super::batch::Batch;
use super::encoder;
use super::engine::Engine;
use super::rows::{Group, crack_rows};
use super::worker::{Pass, Worker};
use crate::base::{Buffer, Error};
use crate::cipher::{Direction, Layer, Plan, Recipe, Treatment};
use crate::kernel::Kernel;
use crate::options::Options;
use crate::solve::Detail;
use crate::solve::context::Linker;
use crate::solve::verdict::{Answer, Verdict, probability};

/// After a longer message, the memory that it took is given back.
const LONGEST_KEPT: usize = 64 << 10;

/// Cracks messages with one set of [`Options`]. Make it once, and share it between threads.
pub struct Cracker(Equipped);

/// The tables that a call on one message works with. They are kept, and warm, for the next call.
type Workers<'a> = Pool<Option<Box<(Worker<'a>, Batch<Buffer>)>>>;

self_cell::self_cell! {
    struct Equipped {
        owner: Engine,
        #[not_covariant]
        dependent: Workers,
    }
}

// A worker is out of the pool while it works, so a panic leaves none half done.
impl UnwindSafe for Cracker {}
impl RefUnwindSafe for Cracker {}

/// A cracker that runs on `kernel`.
pub fn with_kernel(options: &Options, kernel: Kernel) -> Result<Cracker, Error> {
    Ok(Cracker(Equipped::new(Engine::new(options, kernel)?, |_| Pool::new(|| None))))
}

/// What `cracker` is made of.
pub fn engine(cracker: &Cracker) -> &Engine {
    cracker.0.borrow_owner()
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
        self.in_rows(messages, None)
    }

    /// The same, where each message comes with the name of its sender, or an empty one. Under
    /// [`Keys::Runs`](crate::Keys::Runs), the unsure then lean on their own sender's sure messages.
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
        let texts: Vec<_> = messages.iter().map(|pair| pair.1.as_ref()).collect();
        self.in_rows(&texts, Some(&|i| messages[i].0.as_ref().as_bytes()))
    }

    fn in_rows<S: AsRef<str> + Sync>(&self, messages: &[S], group: Option<Group>) -> Vec<Cracked> {
        let row = |i: usize| messages[i].as_ref().as_bytes();
        let batches = crack_rows(engine(self), messages.len(), (row, group), None, |rows| {
            let texts = rows.offsets.windows(2).map(|ends| rows.text[ends[0]..ends[1]].to_vec());
            let result = |(row, text)| {
                self.result((rows.verdicts[row], rows.recipe(row)), text, rows.spans(row).to_vec())
            };
            texts.map(into_string).enumerate().map(result).collect::<Vec<_>>()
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

    /// Encrypts `text` over this cracker's first alphabet, so that cracking finds `shift`.
    pub fn encode(&self, text: &str, shift: i64) -> String {
        into_string(self.encode_bytes(text.as_bytes(), shift))
    }

    /// [`encode`](Self::encode) for a message that need not be UTF-8.
    pub fn encode_bytes(&self, bytes: &[u8], shift: i64) -> Vec<u8> {
        let scheme = &engine(self).scheme;
        scheme.writer(Direction::Encrypt, None).whole(bytes, Treatment::Shift(scheme.key(shift)))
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
        let plan = Plan::whole(encoder::recipe(&engine(self).setup.ciphers)?);
        let how = Treatment::of(Some(plan.recipe().key()), Some(&plan));
        Ok(engine(self).scheme.writer(Direction::Encrypt, None).whole(bytes, how))
    }

    /// What `read` makes of a batch of one message that has been through the stages.
    fn alone<R>(&self, bytes: &[u8], top: usize, read: impl FnOnce(&mut Batch<Buffer>) -> R) -> R {
        self.0.with_dependent(|engine, workers| {
            let mut place = workers.get();
            let new = || Box::new((Worker::new(engine, Detail::Full), Batch::default()));
            let mut kept = place.take().unwrap_or_else(new);
            let (worker, batch) = &mut *kept;
            batch.load([bytes].into_iter());
            worker.solve(batch, Pass::Crack);
            Linker::default().link(&mut batch.solution.context, &batch.found.messages, bytes.len());
            worker.finish(batch, true, top);
            let outcome = read(batch);
            *place = Some(kept).filter(|_| bytes.len() <= LONGEST_KEPT);
            outcome
        })
    }

    fn answer(&self, bytes: &[u8]) -> Answer {
        self.alone(bytes, 0, |batch| batch.solution.verdicts.answer(0))
    }

    fn ranked(&self, bytes: &[u8]) -> Vec<Answer> {
        self.alone(bytes, usize::MAX, |batch| batch.ranked.swap_remove(0))
    }

    /// `bytes` under an answer, with their plaintext as `convert` makes it.
    fn read_as<T>(&self, answer: &Answer, bytes: &[u8], convert: fn(Vec<u8>) -> T) -> Cracked<T> {
        let mut marks = Vec::new();
        let mut out = Buffer::default();
        let verdict = answer.verdict;
        let plan = answer.plan.as_ref();
        engine(self).writer.write((bytes, None), verdict.treatment(plan), &mut marks, &mut out);
        marks.retain(|_| engine(self).finds_spans() || plan.is_some_and(|plan| !plan.is_whole()));
        let spans = Span::all(&engine(self).setup.ciphers, verdict, plan, &marks).collect();
        self.result((verdict, verdict.recipe(plan)), convert(out.into()), spans)
    }

    fn result<T>(&self, found: (Verdict, Recipe), text: T, spans: Vec<Span>) -> Cracked<T> {
        let ((verdict, recipe), languages) = (found, &engine(self).setup.languages);
        Cracked {
            text,
            shift: verdict.key.shift,
            confidence: probability(verdict.confidence),
            lang: languages.name(verdict.lang).to_owned(),
            alphabet: languages.family(verdict.key).alphabet.name().to_owned(),
            spans,
            cipher: recipe.rule.cipher,
            key: engine(self).setup.ciphers.key(recipe.rule),
            layers: recipe.layers().map(Layer::name).collect(),
        }
    }
}

impl fmt::Debug for Cracker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cracker").field(&engine(self).options).finish()
    }
}
