//! The context of a message: what the messages of its group nearby say, and what a sample of its
//! input says. Both come from verdicts that stand on their own evidence, and from places that are
//! counted over the whole input, so no result depends on where batches end.
//!
//! A *group* is the messages of one sender, column or path, or else all messages. `batch` sorts a
//! batch by its groups, and `linker` passes context between batches. `trend` finds the messages
//! that their neighbours call into question, and `sequence` gathers the neighbours of each.

mod batch;
mod linker;
mod sample;
mod sequence;
mod trace;
mod trend;

pub use batch::{Context, Group, Grouping};
pub use linker::Linker;
pub use sample::{Extent, Observation, is_in_opening, sampled, stride};
pub use sequence::{Member, Sequence};
pub use trend::Questioned;
