//! Running a survey.

use std::io::{self, IsTerminal};
use std::path::Path;

use decaesar::internal::{Config, Job, Note, Sink};

use super::findings::Findings;
use super::{html, json, screen};
use crate::advice;
use crate::args::SurveyArgs;
use crate::failure::{Failure, Outcome, print};
use crate::identity::FileId;
use crate::inputs::{self, Listing};
use crate::output_file::{OutputFile, Style};
use crate::report::Reporter;

/// Passes notes on. A survey writes nothing while it runs.
struct Listener<'a>(&'a mut Reporter, &'a Listing);

impl Sink for Listener<'_> {
    fn write(&mut self, _: usize, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.tick();
        Ok(())
    }

    fn note(&mut self, input: usize, note: Note) {
        let entry = &self.1.entries[input];
        self.0.note(entry.label(), &entry.explained(note));
    }
}

fn open_page(path: &Path, listing: &Listing) -> Outcome<OutputFile> {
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
    Reporter::new(args.running.quiet).hints(advice::idle_flags(&options, Some(&args.input)));
    let job = args.input.job(Job { survey: true, ..Job::new(&config) }, &args.running)?;
    let (mut job, mut reporter) =
        (Job { seek_flaws: true, ..job }, Reporter::new(args.running.quiet));
    let listing = inputs::list(&args.input.files, None, job.thread_count(), &mut reporter);
    job.layout.expects_table = args.input.expects_table(&listing);
    let page = args.html.as_deref().map(|path| open_page(path, &listing)).transpose()?;
    let inputs: Vec<_> = listing.entries.iter().map(|entry| entry.input(false)).collect();
    if io::stderr().is_terminal() {
        reporter.show_progress(job.read.progress.clone(), listing.total_size());
    }
    let started = std::time::Instant::now();
    let totals = decaesar::internal::run(&job, &inputs, &mut Listener(&mut reporter, &listing));
    let (totals, status) =
        (totals.map_err(|error| Failure::on("the survey", &error))?, reporter.close());
    reporter.hints(advice::unmet_names(&totals, &args.input).into_iter().collect());
    let findings = Findings::new(&totals, &listing, &config, &options);
    // As with other output, a run that failed before it read anything leaves the old page.
    let page = page.filter(|_| totals.messages > 0 || !reporter.has_failed());
    if let Some((mut page, path)) = page.zip(args.html.as_deref()) {
        let written = page
            .write(html::page(&findings).as_bytes(), Style::Plain)
            .and_then(|()| page.finish(|| true));
        written.map_err(|error| Failure::on(path.display(), &error))?;
    }
    print(if args.json {
        json::object(&findings, args.input.key_by.is_some())
    } else {
        screen::page(&findings)
    })?;
    if args.running.stats {
        crate::report::stats(&totals, started.elapsed(), kernel, job.thread_count());
    }
    status
}
