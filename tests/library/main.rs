//! The library, from outside.

mod accuracy;
mod alphabets;
mod ciphers;
mod formats;
mod honesty;
mod layers;
mod long_keys;
mod models;
mod national;
mod options;
mod pipeline;
mod programs;
#[path = "../support/reference.rs"]
mod reference;
mod reports;
mod spans;
mod splitting;
#[path = "../support/mod.rs"]
mod support;

use decaesar::{Cracker, Options};

fn cracker(adjust: impl FnOnce(&mut Options)) -> Cracker {
    let mut options = Options::default();
    adjust(&mut options);
    Cracker::new(&options).unwrap()
}
