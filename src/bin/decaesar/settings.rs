//! From flags to the library's options.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use decaesar::internal::MAX_MODEL_BYTES;
use decaesar::{Cipher, Model, Options};

use crate::args::{CipherArgs, KeyArgs};
use crate::failure::{Failure, Outcome};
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
