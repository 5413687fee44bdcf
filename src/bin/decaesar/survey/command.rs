//! Running a survey: from its flags, through the pipeline, to the outputs that the flags ask for.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use decaesar::internal::{Config, Job, Member, Note, Sink};

use super::findings::{Findings, SurveyedFile};
use super::{html, json, screen};
use crate::args::SurveyArgs;
use crate::failure::{Failure, Outcome, print};
use crate::identity::FileId;
use crate::inputs::{self, Listing};
use crate::output_file::{OutputFile, Style};
use crate::report::Reporter;
use crate::{advice, stats};

/// A sink that passes notes to the user, and lists the files. A survey writes nothing while it runs.
struct NoteSink<'a> {
    reporter: &'a mut Reporter,
    listing: &'a Listing,
    /// The member that is being read, if the current input is an archive.
    member: Option<Arc<Member>>,
    /// The inputs and members that have ended, in the order in which the survey numbers them.
    files: Vec<SurveyedFile>,
}

impl Sink for NoteSink<'_> {
    fn begin_member(&mut self, _: usize, member: &Arc<Member>) {
        self.member = Some(member.clone());
    }

    fn finish(&mut self, input: usize) -> io::Result<()> {
        self.files
            .push(self.member.take().map_or(SurveyedFile::Input(input), SurveyedFile::Member));
        Ok(())
    }

    fn write(&mut self, _: usize, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.reporter.update_progress();
        Ok(())
    }

    fn note(&mut self, input: usize, note: Note) {
        let entry = &self.listing.entries[input];
        self.reporter.note(&entry.label_of(self.member.as_deref()), &entry.with_advice(note));
    }
}

/// Opens the file of `--html`, unless that file is one of the inputs.
fn open_html(path: &Path, listing: &Listing) -> Outcome<OutputFile> {
    if FileId::at(path).is_some_and(|id| listing.entries.iter().any(|entry| entry.id == Some(id))) {
        return Err(Failure::Io(format!(
            "{}: not replaced, since it is an input; write to another file",
            path.display()
        )));
    }
    OutputFile::named(path, listing.is_private(), 1)
        .map_err(|error| Failure::on(path.display(), &error))
}

pub fn run(args: SurveyArgs) -> Outcome {
    let options = args.cracking.options(args.running.quiet)?;
    let kernel = args.running.kernel.unwrap_or_default();
    let config = Config::new(&options, kernel)?;
    let mut reporter = Reporter::new(args.running.quiet);
    reporter.hints(advice::ineffective_flags(&options, Some(&args.input)));
    let mut job = args.input.job(Job { survey: true, ..Job::new(&config) }, &args.running)?;
    // The suggested next command depends on the flaws, so even a quiet survey looks for them.
    job.seek_flaws = true;
    let listing = inputs::list(&args.input.files, None, job.thread_count(), &mut reporter);
    job.layout.expects_table = args.input.expects_table(&listing);
    // The file is opened first, so that a bad path fails before a long run.
    let html_file = args.html.as_deref().map(|path| open_html(path, &listing)).transpose()?;
    let inputs: Vec<_> = listing.entries.iter().map(|entry| entry.input(false)).collect();
    if io::stderr().is_terminal() {
        reporter.show_progress(job.read.progress.clone(), listing.total_size());
    }

    let started = Instant::now();
    let mut sink =
        NoteSink { reporter: &mut reporter, listing: &listing, member: None, files: Vec::new() };
    let totals = decaesar::internal::run(&job, &inputs, &mut sink)
        .map_err(|error| Failure::on("the survey", &error))?;
    let files = sink.files;
    let status = reporter.close();
    reporter.hints(advice::unmet_names(&totals, &args.input));

    let findings = Findings::new(&totals, &listing, &files, &config, &options);
    // A run that failed and read no message leaves the old HTML page in its place.
    let html_file = html_file.filter(|_| totals.messages > 0 || !reporter.has_failed());
    if let Some((mut file, path)) = html_file.zip(args.html.as_deref()) {
        file.write(html::render(&findings).as_bytes(), Style::Plain)
            .and_then(|()| file.finish(|| true))
            .map_err(|error| Failure::on(path.display(), &error))?;
    }
    print(if args.json {
        json::render(&findings, args.input.key_by.is_some())
    } else {
        screen::render(&findings)
    })?;
    if args.running.stats {
        stats::print(&totals, started.elapsed(), kernel, job.thread_count());
    }
    status
}
