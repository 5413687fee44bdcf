//! Where a run's output goes: to one stream or file for all inputs, or under `--out-dir` to a file
//! for each input. An input that the output would damage is skipped or kept, with a note.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use decaesar::internal::{Member, Note, Severity, describe, duplicate};

use crate::args::OutputArgs;
use crate::failure::{Failure, Outcome};
use crate::identity::FileId;
use crate::inputs::Listing;
use crate::member_files::MemberFiles;
use crate::mirror::{self, Mirror};
use crate::open_output::{Content, OpenOutput};
use crate::output_file::{OutputFile, Style};
use crate::report::Reporter;

const IS_OUTPUT: &str = "this input is also the output, and was skipped; use -o to replace a file";

/// How far the writing of the files under `--out-dir` has come.
struct Tree {
    mirror: Mirror,
    /// The files written so far. Links, or letter case, can give one file a second name.
    written: HashSet<FileId>,
    /// Whether opening the current input's output has been tried.
    has_tried_opening: bool,
    /// This is made when the first member of an archive needs a file.
    member_files: Option<MemberFiles>,
}

impl Tree {
    /// Opens the output of input number `input`, or of its `member`. The error is what to tell the
    /// user.
    fn open(
        &mut self,
        input: usize,
        member: Option<&Member>,
        listing: &Listing,
        content: Content,
        threads: usize,
    ) -> Result<OpenOutput, String> {
        let entry = &listing.entries[input];
        if let Some(member) = member {
            let files = self.member_files.get_or_insert_with(|| MemberFiles::new(listing));
            let (file, path) =
                files.open(&self.mirror, entry, member, &mut self.written, threads)?;
            return OpenOutput::new(file, &path, std::iter::empty(), content)
                .map_err(|error| describe(&error));
        }
        let path = self.mirror.path_of(entry);
        if FileId::at(&path).is_some_and(|id| self.written.contains(&id)) {
            return Err(mirror::taken_by_another(&path));
        }
        OpenOutput::in_mirror(&self.mirror, input, entry, content, threads)
            .map_err(|error| format!("skipped: {}: {}", path.display(), describe(&error)))
    }
}

pub struct Destination {
    /// The one output of the run, or under `--out-dir` the output of the current input.
    output: Option<OpenOutput>,
    /// Set under `--out-dir`.
    tree: Option<Tree>,
    content: Content,
    /// The number of threads that may compress the output.
    threads: usize,
    /// The severity of the worst note so far that says that the current input has lost text.
    worst_loss: Option<Severity>,
    /// The member that is being written, if the current input is an archive.
    member: Option<Arc<Member>>,
}

impl Destination {
    /// Opens the destination that `args` name, and takes the inputs that it would harm off
    /// `listing`.
    pub fn open(
        args: &OutputArgs,
        content: Content,
        threads: usize,
        listing: &mut Listing,
        reporter: &mut Reporter,
    ) -> Outcome<Self> {
        let mut destination =
            Self { output: None, tree: None, content, threads, worst_loss: None, member: None };
        if let Some(folder) = &args.out_dir {
            let mirror = Mirror::plan(folder, listing, reporter)
                .map_err(|error| Failure::on(folder.display(), &error))?;
            destination.tree = Some(Tree {
                mirror,
                written: HashSet::new(),
                has_tried_opening: false,
                member_files: None,
            });
        } else {
            let path = args.output.as_deref();
            destination.output = Some(open_single(path, content, threads, listing, reporter)?);
        }
        Ok(destination)
    }

    /// A function that writes all the output of one input, given by number, on any thread. There is
    /// such a function only if each input has a distinct file, so that the order does not matter.
    ///
    /// If the function fails, it leaves no file and returns false. The pipeline then sends that
    /// output through [`Self::write`] in its turn, where the failure is reported.
    pub fn store<'a>(
        &self,
        listing: &'a Listing,
    ) -> Option<impl Fn(usize, &[&[u8]]) -> bool + Sync + use<'a>> {
        let mirror = self.tree.as_ref()?.mirror.clone();
        if !mirror.has_distinct_outputs {
            return None;
        }
        let content = self.content;
        Some(move |input: usize, parts: &[&[u8]]| {
            let opened = OpenOutput::in_mirror(&mirror, input, &listing.entries[input], content, 1);
            let refusal = opened.and_then(|mut output| {
                parts.iter().try_for_each(|bytes| output.write(bytes, Style::Plain))?;
                output.commit(listing)
            });
            matches!(refusal, Ok(None))
        })
    }

    pub fn flush(&mut self) -> Outcome {
        let Some(output) = &mut self.output else { return Ok(()) };
        output.flush().map_err(|error| Failure::on(output.path().display(), &error))
    }

    pub fn is_terminal(&self) -> bool {
        self.output.as_ref().is_some_and(OpenOutput::is_terminal)
    }

    /// Starts on a `member` of the archive that is input number `input`. Until the member is
    /// finished, it takes the place of the current input.
    pub fn begin_member(&mut self, input: usize, member: Arc<Member>) {
        if let Some(output) = &mut self.output {
            output.record_archive(input);
        }
        if let Some(tree) = &mut self.tree {
            // The archive itself gets no file.
            tree.has_tried_opening = member.is_archive_itself();
        }
        self.member = Some(member);
    }

    /// The member that is being written, if the current input is an archive.
    pub fn member(&self) -> Option<&Member> {
        self.member.as_deref()
    }

    /// Under `--out-dir`, opens the output of input number `input`, unless that has been tried. A
    /// failure is noted, and costs only this input its output.
    fn begin_input(&mut self, input: usize, listing: &Listing, reporter: &mut Reporter) {
        let Some(tree) = self.tree.as_mut().filter(|tree| !tree.has_tried_opening) else { return };
        tree.has_tried_opening = true;
        let member = self.member.as_deref();
        match tree.open(input, member, listing, self.content, self.threads) {
            Ok(output) => self.output = Some(output),
            Err(cause) => {
                reporter.note(&listing.entries[input].label_of(member), &Note::failure(cause));
            }
        }
    }

    /// Writes the next `bytes` of the output of input number `input`.
    pub fn write(
        &mut self,
        input: usize,
        bytes: &[u8],
        style: Style,
        listing: &Listing,
        reporter: &mut Reporter,
    ) -> Outcome {
        self.begin_input(input, listing, reporter);
        let Some(output) = &mut self.output else { return Ok(()) };
        output.write(bytes, style).map_err(|error| Failure::on(output.path().display(), &error))
    }

    /// Records the `severity` of a note on the current input, if such a note means lost text. A
    /// broken record is copied to the output, so it loses nothing.
    pub fn record_note(&mut self, severity: Severity) {
        if matches!(severity, Severity::Skipped | Severity::Failed) {
            self.worst_loss = self.worst_loss.max(Some(severity));
        }
    }

    /// Ends the output of input number `input`.
    pub fn finish_input(
        &mut self,
        input: usize,
        listing: &Listing,
        reporter: &mut Reporter,
    ) -> Outcome {
        let worst_loss = self.worst_loss.take();
        if worst_loss != Some(Severity::Failed) {
            // An input with no output still gets its file under `--out-dir`.
            self.begin_input(input, listing, reporter);
        }
        self.member = None;
        if let Some(output) = &mut self.output {
            output.end_input();
            if worst_loss.is_some() {
                output.record_lost_text(input);
            }
        }
        let Some(tree) = &mut self.tree else { return Ok(()) };
        tree.has_tried_opening = false;
        let Some(output) = self.output.take() else { return Ok(()) };
        let path = output.path().to_owned();
        output.finish(listing, reporter)?;
        tree.written.extend(FileId::at(&path));
        Ok(())
    }

    /// Ends the run's output. A run that failed and wrote nothing leaves the old file in its place.
    pub fn close(self, listing: &Listing, reporter: &mut Reporter) -> Outcome {
        match self.output {
            Some(output) if !output.is_empty() || !reporter.has_failed() => {
                output.finish(listing, reporter)
            }
            _ => Ok(()),
        }
    }
}

/// Opens the one output of all inputs: the file at `path`, or else standard output.
fn open_single(
    path: Option<&Path>,
    content: Content,
    threads: usize,
    listing: &mut Listing,
    reporter: &mut Reporter,
) -> Outcome<OpenOutput> {
    let path = path.filter(|path| !is_stdout(path));
    let name = path.unwrap_or(Path::new("standard output"));
    let failure = |error: io::Error| Failure::on(name.display(), &error);
    let file = match path {
        Some(path) => OutputFile::named(path, listing.is_private(), threads),
        None => OutputFile::stdout(),
    };
    let file = file.map_err(failure)?;
    if let Some(target) = file.direct_target {
        skip_inputs_that_are(target, listing, reporter);
    }
    OpenOutput::new(file, name, listing.entries.iter().enumerate(), content).map_err(failure)
}

/// Whether `path` is `-`, or names the file that standard output is redirected to.
fn is_stdout(path: &Path) -> bool {
    let stdout = duplicate(io::stdout()).ok().and_then(|stdout| FileId::of(&stdout));
    path.as_os_str() == "-" || (stdout.is_some() && FileId::at(path) == stdout)
}

/// Takes the file `output` off `listing`, since reading a file while writing to it might never end.
fn skip_inputs_that_are(output: FileId, listing: &mut Listing, reporter: &mut Reporter) {
    listing.entries.retain(|entry| {
        let is_output = entry.id == Some(output);
        // In `decaesar logs > logs/out`, the shell has just made the empty file. That needs no
        // note.
        let is_made_by_shell = entry.is_from_folder && entry.size() == Some(0);
        if is_output && !is_made_by_shell {
            reporter.note(entry.label(), &Note::failure(IS_OUTPUT));
        }
        !is_output
    });
}
