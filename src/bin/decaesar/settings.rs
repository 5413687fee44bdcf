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
        let most = MAX_FIELDS - usize::from(self.key_by.is_some());
        let fault = match (self.split, self.field.len()) {
            _ if self.line_buffered && job.pools() => {
                "--keys one needs the whole input, so it cannot go with --line-buffered".into()
            }
            _ if self.line_buffered && job.learns() => {
                "--learn reads ahead in the input, so it cannot go with --line-buffered".into()
            }
            _ if self.key_by.is_some() && job.pools() => {
                "--keys one gives an input one key, so it cannot go with --key-by".into()
            }
            (Split::Jsonl | Split::Json | Split::Csv, 0) => {
                format!("--split {} needs --field NAME", self.split)
            }
            (_, count) if count > most => format!("at most {most} fields can be decoded at once"),
            (Split::Jsonl | Split::Json | Split::Csv | Split::Mail | Split::Auto, _) => {
                String::new()
            }
            (_, 1..) => {
                "--field goes with --split jsonl or --split csv, or with --split json".into()
            }
            _ if self.key_by.is_some() => {
                "--key-by goes with --split jsonl, json, csv or mail".into()
            }
            _ => String::new(),
        };
        if !fault.is_empty() {
            return Err(Failure::Usage(fault));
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

    /// With no `--split`, each input goes by its name. Says which of them do not fit the flags.
    pub fn check_names(&self, listing: &Listing, reporter: &Reporter) -> Outcome {
        let entries = listing.entries.iter().filter(|_| self.split == Split::Auto);
        let (named, others): (Vec<_>, Vec<_>) =
            entries.partition(|entry| Split::of_name(entry.name()).is_some());
        let flag = if self.field.is_empty() {
            self.key_by.as_ref().map(|_| "--key-by")
        } else {
            Some("--field")
        };
        match (flag, named.first(), others.first().map(|entry| entry.label())) {
            (None, Some(first), _) => {
                let is_mail = Split::of_name(first.name()) == Some(Split::Mail);
                let advice = if is_mail {
                    "headers too; --split mail decodes just the text"
                } else {
                    "names and other fields too; --field NAME decodes just one"
                };
                reporter.hint(&format!("{}: each whole line is shifted, {advice}", first.label()));
            }
            (Some(flag), None, Some(name)) => {
                return Err(Failure::Usage(format!(
                    "{flag} goes with --split jsonl or --split csv, json or mail, since the name {name} does not say which"
                )));
            }
            (Some(_), Some(_), Some(name)) => {
                let more = if others.len() > 1 {
                    format!(" and {} more", others.len() - 1)
                } else {
                    String::new()
                };
                reporter.hint(&format!(
                    "{name}{more}: read as plain text, since the name says no other format"
                ));
            }
            _ => {}
        }
        Ok(())
    }
}
