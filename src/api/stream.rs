//! The public call from a reader to a writer.

use std::io::{self, Read, Write};
use std::sync::Mutex;

use super::cracker::{Cracker, config};
use crate::base::{Note, Severity};
use crate::format::{Layout, Split};
use crate::input::{Input, Origin, Pull, ReadOptions};
use crate::pipeline::{Job, Sink, lock, run};

/// Cracks each line of `reader` as a message, on all cores, and writes the plaintexts in order.
///
/// Memory does not grow with the input. Line ends, and all other bytes outside the alphabet, stay as
/// they are. As with the command, gzip, zstd and UTF-16 are recognised, and under
/// [`Keys::One`](crate::Keys::One) the input is first saved to a temporary file. Neither side needs
/// a buffer.
///
/// ```
/// let cracker = decaesar::Cracker::new(&Default::default())?;
/// let (intercepts, mut plain) = ("Wkh ihuub ohdyhv\nXrrc gur ynzc yvg\n", Vec::new());
/// decaesar::crack_stream(&cracker, intercepts.as_bytes(), &mut plain)?;
/// assert_eq!(plain, b"The ferry leaves\nKeep the lamp lit\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The error of `reader` or `writer`, or [`InvalidData`](io::ErrorKind::InvalidData) if the input
/// is damaged or is not text. All that could be read has been written by then.
pub fn crack_stream(
    cracker: &Cracker,
    reader: impl Read + Send,
    writer: impl Write + Send,
) -> io::Result<()> {
    // A run turns the errors of its inputs into notes, so the reader's own is kept here.
    let source = Mutex::new((reader, None));
    let read = |into: &mut [u8]| {
        let (reader, failure) = &mut *lock(&source);
        reader.read(into).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            kind => {
                *failure = Some(error);
                kind.into()
            }
        })
    };
    let input = Input::new("", Origin::Reader(Pull(&read)));
    let job = Job {
        layout: Layout { split: Split::Lines, ..Layout::default() },
        // The caller would not see where one member ends and the next begins.
        read: ReadOptions { opens_archives: false, ..ReadOptions::default() },
        ..Job::new(config(cracker))
    };
    let mut sink = Written { writer, fault: None };
    run(&job, &[input], &mut sink)?;
    sink.writer.flush()?;
    lock(&source).1.take().or(sink.fault).map_or(Ok(()), Err)
}

struct Written<W> {
    writer: W,
    fault: Option<io::Error>,
}

impl<W: Write + Send> Sink for Written<W> {
    fn write(&mut self, _: usize, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn note(&mut self, _: usize, note: Note) {
        let place = note.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        if note.severity > Severity::Remark {
            self.fault
                .get_or_insert(io::Error::new(io::ErrorKind::InvalidData, place + &note.cause));
        }
    }
}
