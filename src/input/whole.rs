//! Reading all of an input on one thread, for callers that do not run the pipeline.

use std::io::{self, Read};

use super::feed::{Feed, Lookahead, SpareBuffer};
use super::member::Member;
use super::open::Opened;
use super::origin::{Input, Origin, ReadOptions};
use crate::base::{describe, text};

/// Calls `each` with the text of `input`, decompressed and in UTF-8, some whole lines at a time. A
/// line of over a mebibyte is cut at a space, or else between two characters. The text of an archive
/// is that of its members, and no call has text of two members.
///
/// # Errors
/// If the input or any of its members cannot be read to its end, or `each` fails.
pub fn read_all(
    input: &Input,
    options: &ReadOptions,
    mut each: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    read_input(input, &ReadOptions { mmap: false, ..options.clone() }, &mut each)
}

type TakeText<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

fn read_input(input: &Input, options: &ReadOptions, each: TakeText) -> io::Result<()> {
    match input.open(options)? {
        Opened::Text(feed) => read_feed(feed, each),
        Opened::Archive(mut members) => members.try_for_each(|input| {
            read_input(&input, options, each).map_err(|error| with_path(error, &input))
        }),
    }
}

/// `error`, with the path of the member that `input` is in front of its cause.
fn with_path(error: io::Error, input: &Input) -> io::Error {
    match input.member.as_ref().filter(|member| !member.is_archive_itself()) {
        Some(member) => {
            io::Error::new(error.kind(), format!("{}: {}", member.path.display(), describe(&error)))
        }
        None => error,
    }
}

fn read_feed(mut feed: Feed, each: TakeText) -> io::Result<()> {
    const PORTION: usize = 1 << 20;
    loop {
        let Lookahead { bytes, at_end } = feed.peek(PORTION);
        if at_end {
            each(bytes)?;
            return feed.finish();
        }
        let gap = memchr::memrchr(b'\n', bytes).or_else(|| memchr::memrchr(b' ', bytes));
        let len = gap.map_or(text::safe_cut(bytes, PORTION - 1), |at| at + 1);
        each(&bytes[..len])?;
        feed.take(len, &mut SpareBuffer::default());
    }
}

/// Calls `each` with every member of the zip or tar in `bytes`, which is called `name`, in order.
/// With a member comes a reader of its bytes, or the reason why it has none. A fault of the archive
/// as a whole comes with a member that stands in for [the archive](Member::is_archive_itself).
///
/// Returns false if `bytes` are text and no archive.
///
/// # Errors
/// If `bytes` are a document, an archive that cannot be listed, or another binary format.
pub fn each_member(
    name: &str,
    bytes: &[u8],
    mut each: impl FnMut(&Member, io::Result<Box<dyn Read + Send + '_>>),
) -> io::Result<bool> {
    let archive = Input::new(name, Origin::Memory(bytes));
    let Opened::Archive(members) = archive.open(&ReadOptions::default())? else { return Ok(false) };
    for input in members {
        if let (Some(member), Origin::Contents(contents)) = (input.member, input.origin) {
            each(&member, contents.open());
        }
    }
    Ok(true)
}
