//! `decaesar strings`: its flags, and the job that they ask for. The job then runs as any other.

use std::path::PathBuf;
use std::time::Instant;

use decaesar::internal::{Config, Header, Job, Naming, Split, StringSearch};
use decaesar::{Model, Options};

use crate::args::{InputArgs, OutputArgs, StringsArgs};
use crate::failure::Outcome;
use crate::run::execute;

/// Whether `paths` may stand for more than one file.
fn are_several(paths: &[PathBuf]) -> bool {
    paths.len() > 1 || paths.iter().any(|path| path.is_dir())
}

pub fn run(args: StringsArgs) -> Outcome {
    let started = Instant::now();
    let mut options = Options::default();
    options.lang = args.lang.as_deref().map_or(Ok(Vec::new()), Model::builtin)?;
    options.min_confidence = args.min_confidence;
    let config = Config::new(&options, args.running.kernel.unwrap_or_default())?;
    let search = StringSearch::new(&config, &args.crib)?;
    let names_files = args.with_filename || are_several(&args.files);
    let job = Job {
        strings: Some(&search),
        format: args.format,
        naming: if names_files { Naming::Places } else { Naming::None },
        ..Job::new(&config)
    };
    let input = InputArgs {
        files: args.files,
        split: Split::default(),
        field: Vec::new(),
        key_by: None,
        header: Header::default(),
        encoding: None,
        line_buffered: false,
        no_mmap: args.no_mmap,
    };
    let output =
        OutputArgs { case: None, output: args.output, out_dir: None, running: args.running };
    execute(job, &input, &output, &options, started)
}
