//! The context of a message: what the messages of its group nearby say, and what a sample of its
//! input says. Both come from verdicts that stand on their own evidence, and from places that are
//! counted over the whole input, so no result depends on where batches end.

mod batch;
mod linker;
mod sample;
mod sequence;
mod trend;

pub use batch::{Context, Grouping};
pub use linker::Linker;
pub use sample::{Extent, Observation, is_in_opening, sampled, stride};
pub use sequence::{Member, Sequence};
