//! An output that inputs are being written to. This module keeps the inputs' texts apart, and
//! guards an input that the output is to replace: that input is replaced only by all of its own
//! text.

use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use decaesar::internal::{BOM, Note, Origin, duplicate};

use crate::failure::{Failure, Outcome};
use crate::identity::{FileId, Stamp};
use crate::inputs::{Entry, Listing};
use crate::mirror::Mirror;
use crate::output_file::{OutputFile, Style};
use crate::report::Reporter;

const IS_REPORT: &str =
    "not replaced, since a report or a selection does not hold all of it; write to another file";
const LACKS_TEXT: &str =
    "not replaced, since the output lacks some of its text; write to another file";
const IS_ARCHIVE: &str = "not replaced, since it is an archive; write to another file";
const HAS_CHANGED: &str = "not replaced, since it changed while it was being read";

/// What a run's output holds.
#[derive(Clone, Copy)]
pub struct Content {
    /// Whether the output has all of the inputs' text, and is not a report or a selection.
    pub is_whole: bool,
    /// The byte that ends a record: a line feed, or NUL if NULs separate the messages.
    pub terminator: u8,
}

/// The most recent write that was not empty.
#[derive(Clone, Copy)]
struct LastWrite {
    /// Whether the bytes came from an input or a member that has ended.
    has_ended: bool,
    /// Whether the bytes stopped in the middle of a record.
    is_unterminated: bool,
}

pub struct OpenOutput {
    file: OutputFile,
    /// The output's name in error messages, which is its path unless it is standard output.
    path: PathBuf,
    /// The numbers of the inputs that are the very file that the output will replace.
    replaced_inputs: Vec<usize>,
    /// Why one of `replaced_inputs` must be kept, if the run has found a reason.
    refusal: Option<&'static str>,
    last_write: Option<LastWrite>,
    terminator: u8,
}

impl OpenOutput {
    /// Prepares `file`, which is called `path`, for the output of these numbered `inputs`.
    ///
    /// Fails if the file would replace one of the inputs without all of that input's text.
    pub fn new<'a>(
        file: OutputFile,
        path: &Path,
        inputs: impl Iterator<Item = (usize, &'a Entry)>,
        content: Content,
    ) -> io::Result<Self> {
        let old_file = file.replaces().then(|| FileId::at(path)).flatten();
        let mut replaced_inputs = Vec::new();
        for (input, entry) in inputs.filter(|(_, entry)| old_file.is_some() && entry.id == old_file)
        {
            // Another program may have read the start of the file that is on standard input.
            let is_partly_read = !matches!(entry.origin, Origin::Path(_))
                && duplicate(io::stdin())?.stream_position()? > 0;
            if !content.is_whole {
                return Err(io::Error::other(IS_REPORT));
            }
            if is_partly_read {
                return Err(io::Error::other(LACKS_TEXT));
            }
            replaced_inputs.push(input);
        }
        Ok(Self {
            file,
            path: path.to_owned(),
            replaced_inputs,
            refusal: None,
            last_write: None,
            terminator: content.terminator,
        })
    }

    /// Opens the file in `mirror` that belongs to `entry`, which is input number `input`.
    pub fn in_mirror(
        mirror: &Mirror,
        input: usize,
        entry: &Entry,
        content: Content,
        threads: usize,
    ) -> io::Result<Self> {
        let path = mirror.path_of(entry);
        let file = mirror.open(entry, &path, threads)?;
        Self::new(file, &path, [(input, entry)].into_iter(), content)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    /// Whether nothing has been written so far.
    pub fn is_empty(&self) -> bool {
        self.last_write.is_none()
    }

    /// Writes the next `bytes` of the current input. Each input, and each member of an archive,
    /// starts a new record, and only the first keeps its byte order mark.
    pub fn write(&mut self, mut bytes: &[u8], style: Style) -> io::Result<()> {
        let earlier_input = self.last_write.filter(|last| last.has_ended);
        if earlier_input.is_some() {
            bytes = bytes.strip_prefix(BOM).unwrap_or(bytes);
        }
        let Some(&last_byte) = bytes.last() else { return Ok(()) };
        if earlier_input.is_some_and(|last| last.is_unterminated) {
            self.file.write(&[self.terminator], Style::Plain)?;
        }
        // A lone carriage return ends a line too.
        let ends_record =
            last_byte == self.terminator || (last_byte == b'\r' && self.terminator != 0);
        self.last_write =
            Some(LastWrite { has_ended: false, is_unterminated: !ends_record && bytes != BOM });
        self.file.write(bytes, style)
    }

    /// Marks the end of the current input or member.
    pub fn end_input(&mut self) {
        if let Some(last) = &mut self.last_write {
            last.has_ended = true;
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }

    /// Records that some text of input number `input` did not reach the output, so that the output
    /// will not replace that input.
    pub fn record_lost_text(&mut self, input: usize) {
        self.keep(input, LACKS_TEXT);
    }

    /// Records that input number `input` is an archive, so that the output will not replace it.
    pub fn record_archive(&mut self, input: usize) {
        self.keep(input, IS_ARCHIVE);
    }

    fn keep(&mut self, input: usize, reason: &'static str) {
        if self.replaced_inputs.contains(&input) {
            self.refusal.get_or_insert(reason);
        }
    }

    /// Ends the output. If the old file had to be kept in its place, returns the reason.
    pub fn commit(self, listing: &Listing) -> io::Result<Option<&'static str>> {
        let Self { file, path, replaced_inputs, refusal, .. } = self;
        let is_unchanged = |&input: &usize| listing.entries[input].stamp == Stamp::at(&path);
        let is_replaced =
            file.finish(|| refusal.is_none() && replaced_inputs.iter().all(is_unchanged))?;
        Ok((!is_replaced).then_some(refusal.unwrap_or(HAS_CHANGED)))
    }

    /// Ends the output. If the old file had to be kept in its place, tells the user why.
    pub fn finish(self, listing: &Listing, reporter: &mut Reporter) -> Outcome {
        let name = self.path.display().to_string();
        if let Some(cause) = self.commit(listing).map_err(|error| Failure::on(&name, &error))? {
            reporter.note(&name, &Note::failure(cause));
        }
        Ok(())
    }
}
