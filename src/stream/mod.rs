//! From files and pipes to output in order, on all cores.

mod calls;
mod carrier;
mod flight;
pub mod input;
mod job;
mod learning;
mod lock;
mod relay;
mod round_trip;
mod source;
mod stages;
mod threads;
mod writer;

pub use calls::crack_stream;
pub use job::{Format, Job, Naming, Sink, Totals};
pub use threads::run;
