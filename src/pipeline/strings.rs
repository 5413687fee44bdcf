//! Rendering a chunk of a job that lists hidden strings. Neighbouring chunks overlap, and both find
//! a string near their common edge, so each lists only its own share.

use std::ops::Range;

use super::batch::Rendered;
use super::job::{Naming, OutputFormat};
use super::worker::Worker;
use crate::input::{Chunk, Input, MARGIN};
use crate::output::strings::{write_json, write_line};
use crate::solve::{HiddenString, StringSearch};

/// A string stays whole if it reaches no further than this to each side of an edge between chunks.
/// Both chunks then see all of the string, and as many bytes again around it.
const REACH: usize = MARGIN / 2;

/// The part of `string` that is listed by the chunk which owns the bytes in `owned`. A string
/// belongs to the chunk in which it starts, unless it is so long that it is cut at the edge.
fn own_part(mut string: HiddenString, owned: &Range<usize>) -> Option<HiddenString> {
    let Range { start, end } = string.bytes;
    let is_cut_at = |edge: usize| {
        (start + 1..end).contains(&edge) && (edge - start > REACH || end - edge > REACH)
    };
    let width = string.width.bytes();
    let characters_before = |edge: usize| (edge - start).div_ceil(width);
    if is_cut_at(owned.end) {
        string.text.truncate(characters_before(owned.end));
    }
    if is_cut_at(owned.start) {
        string.text.drain(..characters_before(owned.start));
        string.bytes.start += characters_before(owned.start) * width;
    }
    string.bytes.end = string.bytes.start + string.text.len() * width;
    (owned.contains(&string.bytes.start) && !string.text.is_empty()).then_some(string)
}

impl Worker<'_> {
    /// Fills in the output and the counts of `rendered` with the hidden strings of `chunk`.
    pub(super) fn write_strings(
        &mut self,
        search: &StringSearch,
        chunk: &Chunk,
        input: &Input,
        rendered: &mut Rendered,
    ) {
        let Self { job, solver: Some(solver), .. } = self else { return };
        let owned = chunk.owned();
        let found = solver.hidden_strings(search, chunk);
        rendered.totals.bytes = owned.len() as u64;
        let out = &mut rendered.output;
        for string in found.into_iter().filter_map(|string| own_part(string, &owned)) {
            let offset = chunk.offset + string.bytes.start as u64;
            rendered.totals.messages += 1;
            if job.format == OutputFormat::Jsonl {
                write_json(job.config.kernel, &input.name, offset, &string, out);
            } else {
                let file = (job.naming == Naming::Places).then_some(&*input.name);
                write_line(file, offset, &string, out);
            }
        }
    }
}
