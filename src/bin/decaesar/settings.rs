//! Turns the flags into the library's options and jobs, and refuses flags that do not fit together.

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
        options.alphabet = self.alphabet;
        options.digits = self.digits;
        options.only = self.only;
        options.cipher = self.cipher.as_deref().map_or(Ok(Vec::new()), Cipher::list)?;
        options.key = self.key;
        Ok(options)
    }
}

impl KeyArgs {
    pub fn apply(self, options: &mut Options) {
        options.shift = self.shift;
        options.method = self.method;
        options.crib = self.crib;
        options.all = self.all;
        options.spans = self.spans;
        options.no_spans = self.no_spans;
        options.unwrap = self.unwrap;
    }
}

impl CrackingArgs {
    pub fn options(self, quiet: bool) -> Outcome<Options> {
        let mut options = self.cipher.options(quiet)?;
        self.key.apply(&mut options);
        options.keys = self.keys;
        options.learn = self.learn;
        options.min_confidence = self.min_confidence;
        Ok(options)
    }
}

impl InputArgs {
    /// Why the flags of the input do not fit each other or `job`, if they do not.
    fn conflict(&self, job: &Job) -> Option<String> {
        let most_fields = MAX_FIELDS - usize::from(self.key_by.is_some());
        if self.field.len() > most_fields {
            return Some(format!("at most {most_fields} fields can be decoded at once"));
        }
        let cause = if self.line_buffered && job.finds_one_key() {
            "--keys one needs the whole input, so it cannot go with --line-buffered"
        } else if self.line_buffered && job.learns() {
            "--learn reads ahead in the input, so it cannot go with --line-buffered"
        } else if self.key_by.is_some() && job.finds_one_key() {
            "--keys one gives an input one key, so it cannot go with --key-by"
        } else if self.split.is_raw() && !self.field.is_empty() {
            "--field goes with --split csv, tsv, jsonl or json"
        } else if self.split.is_raw() && self.key_by.is_some() {
            "--key-by goes with --split csv, tsv, jsonl, json or mail"
        } else {
            return None;
        };
        Some(cause.to_owned())
    }

    /// `job`, set to read and to run as the flags say.
    pub fn job<'a>(&'a self, job: Job<'a>, running: &RunningArgs) -> Outcome<Job<'a>> {
        if let Some(cause) = self.conflict(&job) {
            return Err(Failure::Usage(cause));
        }
        Ok(Job {
            layout: Layout {
                split: self.split,
                fields: &self.field,
                header: self.header,
                key_by: self.key_by.as_deref(),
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

    /// Whether an input that is neither JSON nor mail must be a table. That is so if the flags name a
    /// field, and no input's name shows a format that could have the field.
    pub fn expects_table(&self, listing: &Listing) -> bool {
        let names_field = !self.field.is_empty() || self.key_by.is_some();
        names_field && listing.entries.iter().all(|entry| Split::of_name(entry.name()).is_none())
    }
}
