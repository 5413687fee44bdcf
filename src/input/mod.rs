//! From files, pipes and lists to chunks of whole records: mapping, decompressing, transcoding.

mod chunks;
mod compressed;
mod encoding;
mod feed;
mod guard;
mod list;
mod map;
mod origin;
mod readers;
mod recording;

pub use chunks::{Chunk, Chunker, Part};
pub use feed::Spare;
pub use list::ListChunker;
pub use origin::{Input, List, Origin, ReadOptions, duplicate, read_all};
pub use readers::Pull;
pub use recording::Recording;
