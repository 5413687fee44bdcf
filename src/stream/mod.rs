//! From files and pipes to output in order, on all cores.

mod calls;
pub mod input;
mod job;
mod learning;
mod parcel;
mod relay;
mod round_trip;
mod source;
mod stages;
mod threads;
mod turnstile;
mod writer;

pub use calls::crack_stream;
pub use job::{Format, Job, Sink, Totals};
pub use threads::run;
