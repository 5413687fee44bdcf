//! Reading inputs: files, pipes and lists become chunks of whole records.
//!
//! An [`Input`] says where the bytes are. Opening the input maps it, or else decompresses it and
//! transcodes it to UTF-8, and gives a feed of bytes. A [`Chunker`] cuts the feed into [`Chunk`]s
//! where the input's format allows. A list of messages in memory needs none of those steps, and is
//! cut by a [`ListChunker`]. Opening a zip or a tar gives its [`Members`], each of which is an input
//! in turn.

#[cfg(feature = "archives")]
mod archive;
mod chunk;
mod chunker;
mod compressed;
mod encoding;
mod expansion;
mod feed;
mod guard;
mod head;
mod list;
mod map;
mod member;
mod open;
mod origin;
mod readers;
mod recording;
mod sniff;
mod stdio;
mod whole;

pub use chunk::{Chunk, Part};
pub use chunker::Chunker;
pub use feed::SpareBuffer;
pub use list::ListChunker;
pub use member::{LARGEST_SMALL_MEMBER, Member};
pub use open::Opened;
pub use origin::{Input, List, Members, Origin, ReadOptions};
pub use readers::Pull;
pub use recording::Recording;
pub use stdio::duplicate;
pub use whole::{each_member, read_all};
