//! The one way from a source to a sink. Files, pipes and lists of messages all take it, a batch at
//! a time:
//!
//! ```text
//! take a chunk -> split, solve -> sequence -> decide, render -> deliver
//!   (in turn)      (parallel)    (in turn)     (parallel)      (in turn)
//! ```
//!
//! A chunk is a stretch of an input's bytes, and a batch is a chunk with all that the stages have
//! found out about its messages. A stage that runs "in turn" takes one batch at a time, in input
//! order.
//!
//! `run` is the entry. A [`Worker`] holds one thread's stages. `threads` shares a large input among
//! workers, and `inline` takes a small input, or one message, through those stages on one thread.

mod batch;
mod cursor;
mod delivery;
mod flaws;
mod inline;
mod job;
mod learning;
mod lock;
mod one_key;
mod pieces;
mod render;
mod run;
mod sequencer;
mod sink;
mod stopwatch;
mod texts;
mod threads;
mod work;
mod worker;

pub use job::{Job, Naming, OutputFormat};
pub use lock::lock;
pub use run::{run, run_list};
pub use sink::{Sink, Totals};
pub use worker::Worker;
