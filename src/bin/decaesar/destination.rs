//! Where output goes: one stream or file, or a tree of files. No input is ever lost to it.

use std::collections::HashSet;

use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use decaesar::internal::{BOM, Note, Origin, Severity, describe, duplicate};

use crate::args::OutputArgs;
use crate::failure::{Failure, Outcome};
use crate::identity::{FileId, Stamp};
use crate::inputs::{Entry, Listing};
use crate::mirror::{self, Mirror};
use crate::output_file::{OutputFile, Style};
use crate::report::Reporter;

const IS_OUTPUT: &str = "this input is also the output, and was skipped; use -o to replace a file";
const IS_REPORT: &str =
    "not replaced, since a report or a selection does not hold all of it; write to another file";
const LACKS_TEXT: &str =
    "not replaced, since the output lacks some of its text; write to another file";
const HAS_CHANGED: &str = "not replaced, since it changed while it was being read";

/// An output that is being written.
struct Open {
    output: OutputFile,
    path: PathBuf,
    /// The inputs that are the very file that it will replace.
    replaced: Vec<usize>,
    /// Whether one of those has text that the output lacks.
    lacks_text: bool,
    /// The last input that wrote to it, and whether its last line is unended.
    last: Option<(usize, bool)>,
    /// What ends a line, or else a message.
    ending: u8,
}

impl Open {
    /// Fails if the output would replace one of `inputs` without all of its text.
    fn new<'a>(
        output: OutputFile,
        path: &Path,
        inputs: impl Iterator<Item = (usize, &'a Entry)>,
        (is_whole, ending): (bool, u8),
    ) -> io::Result<Self> {
        let old = output.replaces().then(|| FileId::at(path)).flatten();
        let mut replaced = Vec::new();
        for (input, entry) in inputs.filter(|(_, entry)| old.is_some() && entry.id == old) {
            let is_part_read = !matches!(entry.origin, Origin::Path(_))
                && duplicate(io::stdin())?.stream_position()? > 0;
            if !is_whole || is_part_read {
                return Err(io::Error::other(if is_whole { LACKS_TEXT } else { IS_REPORT }));
            }
            replaced.push(input);
        }
        Ok(Self { output, path: path.to_owned(), replaced, lacks_text: false, last: None, ending })
    }

    fn mirroring(
        mirror: &Mirror,
        (input, entry): (usize, &Entry),
        shape: (bool, u8),
        threads: usize,
    ) -> io::Result<Self> {
        let (path, output) = mirror.open(entry, threads);
        Self::new(output?, &path, [(input, entry)].into_iter(), shape)
    }

    /// Writes the next `bytes` of `input`. Each input starts on a line of its own, and only the
    /// first keeps its byte order mark.
    fn write(&mut self, input: usize, mut bytes: &[u8], style: Style) -> io::Result<()> {
        let earlier = self.last.filter(|last| last.0 != input);
        if earlier.is_some() {
            bytes = bytes.strip_prefix(BOM).unwrap_or(bytes);
        }
        let Some(end) = bytes.last() else { return Ok(()) };
        if earlier.is_some_and(|(_, is_unended)| is_unended) {
            self.output.write(&[self.ending], Style::Plain)?;
        }
        self.last = Some((
            input,
            *end != self.ending && (*end != b'\r' || self.ending == 0) && bytes != BOM,
        ));
        self.output.write(bytes, style)
    }

    /// Ends it. Returns why the old file was kept, if it was.
    fn commit(self, listing: &Listing) -> io::Result<Option<&'static str>> {
        let Self { output, path, replaced, lacks_text, .. } = self;
        let is_as_read = |&input: &usize| listing.entries[input].stamp == Stamp::at(&path);
        let is_replaced = output.finish(|| !lacks_text && replaced.iter().all(is_as_read))?;
        Ok((!is_replaced).then_some(if lacks_text { LACKS_TEXT } else { HAS_CHANGED }))
    }

    fn finish(self, listing: &Listing, reporter: &mut Reporter) -> Outcome {
        let name = self.path.display().to_string();
        if let Some(cause) = self.commit(listing).map_err(|error| Failure::on(&name, &error))? {
            reporter.note(&name, &Note::failure(cause));
        }
        Ok(())
    }
}

/// How far the writing of a folder has come.
struct Tree {
    mirror: Mirror,
    /// The files written so far. Links, or letter case, can give one of them a second name.
    written: HashSet<FileId>,
    /// Whether the output of the current input has been opened, or has failed to be.
    is_begun: bool,
}

pub struct Destination {
    open: Option<Open>,
    tree: Option<Tree>,
    /// Whether the output is the input decoded, and not a report on it.
    is_whole: bool,
    ending: u8,
    threads: usize,
    /// The worst that is known of the current input.
    worst: Option<Severity>,
}

impl Destination {
    /// Opens the destination, and takes the inputs that it would harm off `listing`.
    pub fn open(
        args: &OutputArgs,
        (is_whole, ending, threads): (bool, u8, usize),
        listing: &mut Listing,
        reporter: &mut Reporter,
    ) -> Outcome<Self> {
        let unopened = Self { open: None, tree: None, is_whole, ending, threads, worst: None };
        if let Some(folder) = &args.out_dir {
            let mirror = Mirror::plan(folder, listing, reporter)
                .map_err(|error| Failure::on(folder.display(), &error))?;
            let tree = Tree { mirror, written: HashSet::new(), is_begun: false };
            return Ok(Self { tree: Some(tree), ..unopened });
        }
        let is_stdout = |path: &Path| {
            let stdout = duplicate(io::stdout()).ok().and_then(|stdout| FileId::of(&stdout));
            path.as_os_str() == "-" || (stdout.is_some() && FileId::at(path) == stdout)
        };
        let (path, output) = match args.output.as_deref().filter(|path| !is_stdout(path)) {
            Some(path) => (path, OutputFile::named(path, listing.is_private(), threads)),
            None => (Path::new("standard output"), OutputFile::stdout()),
        };
        let output = output.map_err(|error| Failure::on(path.display(), &error))?;
        listing.entries.retain(|entry| {
            let is_output = output.direct.is_some() && entry.id == output.direct;
            // The shell has just made the empty file in `decaesar logs > logs/out`.
            if is_output && !(entry.walked && entry.size() == Some(0)) {
                reporter.note(entry.label(), &Note::failure(IS_OUTPUT));
            }
            !is_output
        });
        let open = Open::new(output, path, listing.entries.iter().enumerate(), (is_whole, ending));
        let open = Some(open.map_err(|error| Failure::on(path.display(), &error))?);
        Ok(Self { open, ..unopened })
    }

    /// What writes all the output of one input on any thread, if the order does not matter. Where
    /// it fails it leaves nothing, and the output comes again in its turn, to be reported.
    pub fn store<'a>(
        &self,
        listing: &'a Listing,
    ) -> Option<impl Fn(usize, &[&[u8]]) -> bool + Sync + use<'a>> {
        let mirror =
            self.tree.as_ref().map(|tree| tree.mirror.clone()).filter(|own| own.are_apart)?;
        let shape = (self.is_whole, self.ending);
        Some(move |input: usize, parts: &[&[u8]]| {
            let stored = Open::mirroring(&mirror, (input, &listing.entries[input]), shape, 1)
                .and_then(|mut open| {
                    parts.iter().try_for_each(|bytes| open.write(input, bytes, Style::Plain))?;
                    open.commit(listing)
                });
            matches!(stored, Ok(None))
        })
    }

    pub fn flush(&mut self) -> Outcome {
        let Some(open) = &mut self.open else { return Ok(()) };
        open.output.flush().map_err(|error| Failure::on(open.path.display(), &error))
    }

    pub fn is_terminal(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.output.is_terminal())
    }

    /// Under a tree, opens the output of `input`. If that fails, only this input goes without.
    fn begin(&mut self, input: usize, entry: &Entry, reporter: &mut Reporter) {
        let Some(tree) = self.tree.as_mut().filter(|tree| !tree.is_begun) else { return };
        tree.is_begun = true;
        let path = tree.mirror.folder.join(&entry.mirror);
        if FileId::at(&path).is_some_and(|id| tree.written.contains(&id)) {
            return reporter.note(entry.label(), &mirror::taken_by_another(&path));
        }
        match Open::mirroring(
            &tree.mirror,
            (input, entry),
            (self.is_whole, self.ending),
            self.threads,
        ) {
            Ok(open) => self.open = Some(open),
            Err(error) => {
                let cause = format!("skipped: {}: {}", path.display(), describe(&error));
                reporter.note(entry.label(), &Note::failure(cause));
            }
        }
    }

    pub fn write(
        &mut self,
        input: usize,
        bytes: &[u8],
        style: Style,
        listing: &Listing,
        reporter: &mut Reporter,
    ) -> Outcome {
        self.begin(input, &listing.entries[input], reporter);
        let Some(open) = &mut self.open else { return Ok(()) };
        open.write(input, bytes, style).map_err(|error| Failure::on(open.path.display(), &error))
    }

    /// Learns of a note on the current input. A broken record passes through, so it loses nothing.
    pub fn learn(&mut self, severity: Severity) {
        if matches!(severity, Severity::Skipped | Severity::Failed) {
            self.worst = self.worst.max(Some(severity));
        }
    }

    /// Ends one input's output.
    pub fn finish(&mut self, input: usize, listing: &Listing, reporter: &mut Reporter) -> Outcome {
        let worst = self.worst.take();
        if worst != Some(Severity::Failed) {
            // An empty input is mirrored too.
            self.begin(input, &listing.entries[input], reporter);
        }
        if let Some(open) = &mut self.open {
            open.lacks_text |= worst.is_some() && open.replaced.contains(&input);
        }
        let Some(tree) = &mut self.tree else { return Ok(()) };
        tree.is_begun = false;
        let Some(open) = self.open.take() else { return Ok(()) };
        let path = open.path.clone();
        open.finish(listing, reporter)?;
        tree.written.extend(FileId::at(&path));
        Ok(())
    }

    /// Ends the run's output. A run that failed before it wrote anything leaves the old file.
    pub fn close(self, listing: &Listing, reporter: &mut Reporter) -> Outcome {
        let open = self.open.filter(|open| open.last.is_some() || !reporter.has_failed());
        open.map_or(Ok(()), |open| open.finish(listing, reporter))
    }
}
