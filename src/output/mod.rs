//! Turning a batch into bytes. A format decides nothing, and knows nothing of threads.

mod annotation;
mod jsonl;
mod plaintexts;
mod ranked;
pub mod records;
mod report;
pub mod survey;
pub mod tallies;
pub mod text;

pub use annotation::suffixes;
pub use jsonl::write as write_jsonl;
pub use ranked::write as write_ranked;
pub use report::{Page, Report};
