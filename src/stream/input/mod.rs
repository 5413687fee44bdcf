//! From files and pipes to chunks of whole records: mapping, decompressing, transcoding.

mod chunks;
mod compressed;
mod encoding;
mod feed;
mod guard;
mod map;
mod origin;
mod readers;

pub use chunks::{Chunk, Chunker, Part};
pub use feed::Spare;
pub use origin::{Input, Origin, ReadOptions, duplicate, read_all};
pub use readers::{Pull, Stream};
