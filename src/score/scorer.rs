//! The scorer of one thread. Every step that needs the cost of a text asks this, so each word is
//! worked out once.

use super::family::{Family, Languages};
use super::noise::Adaptive;
use super::rows::WordRows;
use super::words::{Brief, Reader};
use crate::base::Eighths;
use crate::kernel::Kernel;

pub struct Scorer<'a> {
    pub languages: &'a Languages,
    pub kernel: Kernel,
    /// The quick way to the scores of words, if the first alphabet is A to Z.
    pub rows: Option<WordRows<'a>>,
    /// The plain way, for every alphabet and every way to read a text.
    pub(super) reader: Reader,
    pub(super) adaptive: Adaptive,
}

impl<'a> Scorer<'a> {
    pub fn new(languages: &'a Languages, kernel: Kernel) -> Self {
        let rows = WordRows::new(kernel, &languages.families[0]);
        Self { languages, kernel, rows, reader: Reader::default(), adaptive: Adaptive::default() }
    }

    /// Calls `each` with the shift, the best language and its score, for the shifts of `brief` over
    /// an alphabet of letters.
    pub fn score_shifts(
        &mut self,
        family: &Family,
        text: &[u8],
        brief: Brief,
        each: impl FnMut(u8, u8, Eighths),
    ) {
        self.reader.score_shifts(self.kernel, family, text, brief, each);
    }

    /// What `text` costs as data that is no language. It has at most [`LONGEST`](super::noise::LONGEST) bytes.
    pub fn as_data(&mut self, text: &[u8]) -> Eighths {
        super::noise::flat(text).min(self.adaptive.cost(text))
    }
}
