//! Turning a batch of messages whose keys are decided into bytes or into results. Nothing here
//! decides a key, or knows of threads.
//!
//! `message` writes one message under its key. `report` gathers all that is known of a batch, and
//! each kind of output is made from that: `text`, `records`, `jsonl`, `ranked`, `rows` and
//! `survey`.

mod annotation;
mod class;
mod cracked;
mod json_string;
mod jsonl;
mod message;
mod plaintexts;
mod ranked;
pub mod records;
mod report;
mod rows;
pub mod strings;
pub mod survey;
pub mod tallies;
pub mod text;

pub use annotation::suffixes;
pub use class::Class;
pub use cracked::{Cracked, Span};
pub use jsonl::write as write_jsonl;
pub use message::{MessageWriter, Scratch};
pub use ranked::write as write_ranked;
pub use report::{BatchView, Report};
pub use rows::Rows;
