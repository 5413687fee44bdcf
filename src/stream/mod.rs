//! From files and pipes to output in order, on all cores.

mod calls;
mod carrier;
mod flight;
pub mod input;
mod job;
mod learning;
mod lock;
mod pieces;
mod relay;
mod source;
mod stages;
mod threads;
mod writer;

pub use calls::crack_stream;
pub use job::{Job, Naming, OutputFormat, Sink, Totals};
pub use threads::run;
