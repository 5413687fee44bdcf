//! The scorer of one thread. Every step that needs the cost of a text asks the scorer, so that all
//! steps share its caches. `price.rs` and `table.rs` have more of its methods.

use super::family::{Family, Languages};
use super::noise::Adaptive;
use super::rows::WordRows;
use super::words::{Reader, ShiftRequest};
use crate::base::Eighths;
use crate::kernel::Kernel;

pub struct Scorer<'a> {
    pub languages: &'a Languages,
    pub kernel: Kernel,
    /// The quick way to score words, if the first family's alphabet and its models' letters are A
    /// to Z.
    pub rows: Option<WordRows<'a>>,
    /// The general way to score words, for every alphabet and every way to read a text.
    pub(super) reader: Reader,
    /// The codes that price a text as data, by learning from the text itself.
    pub(super) adaptive: Adaptive,
}

impl<'a> Scorer<'a> {
    pub fn new(languages: &'a Languages, kernel: Kernel) -> Self {
        let rows = WordRows::new(kernel, &languages.families[0]);
        Self { languages, kernel, rows, reader: Reader::default(), adaptive: Adaptive::default() }
    }

    /// Scores `text` under the shifts that `request` asks for. The family's alphabet must be
    /// letters that keep their case. `each` is called with each reported shift, its best language,
    /// and its score in that language.
    pub fn score_shifts(
        &mut self,
        family: &Family,
        text: &[u8],
        request: ShiftRequest,
        each: impl FnMut(u8, u8, Eighths),
    ) {
        self.reader.score_shifts(self.kernel, family, text, request, each);
    }

    /// What `text` costs as data that is no language. The text may have at most
    /// [`LONGEST_DATA`](super::noise::LONGEST_DATA) bytes.
    pub fn as_data(&mut self, text: &[u8]) -> Eighths {
        super::noise::uniform_cost(text).min(self.adaptive.cost(text))
    }
}
