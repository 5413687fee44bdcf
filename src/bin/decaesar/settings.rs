//! From flags to the library's options and jobs.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use decaesar::internal::{Job, Layout, MAX_FIELDS, MAX_MODEL_BYTES, ReadOptions, Split};
use decaesar::{Cipher, Model, Options};

use crate::args::{CipherArgs, CrackingArgs, InputArgs, KeyArgs, RunningArgs};
use crate::failure::{Failure, Outcome};
use crate::inputs::Listing;
use crate::report::Reporter;

fn load_model(path: &Path) -> Outcome<Model> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_MODEL_BYTES as u64).read_to_end(&mut bytes))
        .map_err(|error| Failure::on(path.display(), &error))?;
    Model::from_bytes(bytes).map_err(|error| Failure::Io(format!("{}: {error}", path.display())))
}

impl CipherArgs {
    pub fn options(self, quiet: bool) -> Outcome<Options> {
        let mut options = Options::default();
        options.lang = self.lang.as_deref().map_or(Ok(Vec::new()), Model::builtin)?;
        for path in &self.model {
            options.lang.push(load_model(path)?);
        }
        Reporter::new(quiet).caution(self.alphabet.as_ref());
        (options.alphabet, options.digits, options.only) = (self.alphabet, self.digits, self.only);
        options.cipher = self.cipher.as_deref().map_or(Ok(Vec::new()), Cipher::list)?;
        options.key = self.key;
        Ok(options)
    }
}

impl KeyArgs {
    pub fn apply(self, options: &mut Options) {
        (options.shift, options.method, options.crib) = (self.shift, self.method, self.crib);
        (options.spans, options.unwrap) = (self.spans, self.unwrap);
    }
}

impl CrackingArgs {
    pub fn options(self, quiet: bool) -> Outcome<Options> {
        let mut options = self.cipher.options(quiet)?;
        self.key.apply(&mut options);
        (options.keys, options.learn, options.min_confidence) =
            (self.keys, self.learn, self.min_confidence);
        Ok(options)
    }
}

impl InputArgs {
    /// `job`, set to read and to run as the flags say.
    pub fn job<'a>(&'a self, job: Job<'a>, running: &RunningArgs) -> Outcome<Job<'a>> {
        let fault = match (self.split, self.field.len()) {
            _ if self.line_buffered && job.pools() => {
                "--keys one needs the whole input, so it cannot go with --line-buffered".into()
            }
            _ if self.line_buffered && job.learns() => {
                "--learn reads ahead in the input, so it cannot go with --line-buffered".into()
            }
            (Split::Jsonl | Split::Csv, 0) => format!("--split {} needs --field NAME", self.split),
            (Split::Jsonl | Split::Csv | Split::Auto, ..=MAX_FIELDS) | (_, 0) => String::new(),
            (_, ..=MAX_FIELDS) => "--field goes with --split jsonl or --split csv".into(),
            _ => format!("at most {MAX_FIELDS} fields can be decoded at once"),
        };
        if !fault.is_empty() {
            return Err(Failure::Usage(fault));
        }
        Ok(Job {
            layout: Layout {
                split: self.split,
                fields: &self.field,
                header: self.header,
                ..job.layout
            },
            read: ReadOptions {
                mmap: !self.no_mmap,
                encoding: self.encoding,
                ..ReadOptions::default()
            },
            threads: running.threads,
            count_keys: running.stats,
            seek_flaws: !running.quiet,
            ..job
        })
    }

    /// With no `--split`, the names of the inputs must fit whether there is a `--field`.
    pub fn check_names(&self, listing: &Listing, reporter: &Reporter) -> Outcome {
        let mut entries = listing.entries.iter().filter(|_| self.split == Split::Auto);
        match entries.find(|entry| Split::of_name(entry.name()).is_some() == self.field.is_empty()).map(|entry| entry.label()) {
            Some(name) if self.field.is_empty() => reporter.hint(&format!("{name}: each whole line is shifted, names and other fields too; --field NAME decodes just one")),
            Some(name) => return Err(Failure::Usage(format!("--field goes with --split jsonl or --split csv, since the name {name} does not say which"))),
            None => {}
        }
        Ok(())
    }
}
