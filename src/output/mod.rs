//! Turning a decided batch into bytes or into results. Nothing here decides a key, or knows of threads.

mod annotation;
mod class;
mod cracked;
mod jsonl;
mod message;
mod plaintexts;
mod ranked;
pub mod records;
mod report;
mod rows;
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
