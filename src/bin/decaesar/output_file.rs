//! Opening and writing one output: a descriptor, a device or a file.
//!
//! A regular file that is opened by name is replaced only when the output is complete. A name that
//! ends in `.gz` or `.zst` gets compressed output. A terminal gets control characters escaped.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use decaesar::internal::{duplicate, is_unprintable, printable};

use crate::atomic::Replacement;
use crate::compression::{Compression, Compressor};
use crate::identity::FileId;
use crate::links;

/// The outputs of small inputs are gathered up to this size, since only one thread can write at a
/// time.
const BUFFER_BYTES: usize = 64 << 10;

/// How a terminal shows some output. A file gets the same bytes either way.
#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    /// In bold yellow.
    Highlighted,
}

enum Writer {
    Plain(BufWriter<File>),
    /// A terminal, which must get no control characters that it would obey.
    Terminal(Box<dyn Write + Send>),
    Compressed(Compressor),
}

/// An open output. Dropping it without calling `finish` discards any temporary file.
pub struct OutputFile {
    writer: Writer,
    /// Set if the output goes to a temporary file, which `finish` renames.
    replacement: Option<Replacement>,
    /// The regular file that the output goes straight into, as with the shell's `>`. That file
    /// cannot be an input too.
    pub direct_target: Option<FileId>,
}

impl OutputFile {
    /// Opens standard output. This bypasses Rust's line buffer, which would cut each write in two.
    pub fn stdout() -> io::Result<Self> {
        let mut output = Self::direct(duplicate(io::stdout())?);
        if let Writer::Terminal(terminal) = &mut output.writer {
            // Windows' console needs the conversion from UTF-8 that only `io::stdout` does.
            *terminal = Box::new(io::stdout());
        }
        Ok(output)
    }

    /// An output that goes straight into `file`.
    fn direct(file: File) -> Self {
        let direct_target = FileId::of(&file);
        let writer = if file.is_terminal() {
            Writer::Terminal(Box::new(file))
        } else {
            Writer::Plain(BufWriter::with_capacity(BUFFER_BYTES, file))
        };
        Self { writer, replacement: None, direct_target }
    }

    /// Opens the output called `path`, and does not compress it, whatever its extension. If the
    /// file is new and `is_private` is set, only its owner can open it.
    pub fn uncompressed(path: &Path, is_private: bool) -> io::Result<Self> {
        Self::open_chain(&links::chain(path), is_private)
    }

    /// Opens the output that a `chain` of symbolic links leads to. The chain is never empty.
    fn open_chain(chain: &[PathBuf], is_private: bool) -> io::Result<Self> {
        if let Some(file) = links::named_descriptor(chain) {
            return file.map(Self::direct);
        }
        // Opening the old file refuses what the shell's `>` would refuse, such as a read-only one.
        let old = match File::options().write(true).open(&chain[0]) {
            Ok(file) if !file.metadata()?.is_file() => return Ok(Self::direct(file)),
            Ok(file) => Some(file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // The file at the end of the chain is the one to replace, so that a link stays a link.
        Self::begin_replacement(chain[chain.len() - 1].clone(), old.as_ref(), is_private)
    }

    fn begin_replacement(
        target: PathBuf,
        old: Option<&File>,
        is_private: bool,
    ) -> io::Result<Self> {
        let (replacement, file) = Replacement::begin(target, old, is_private)?;
        let writer = Writer::Plain(BufWriter::with_capacity(BUFFER_BYTES, file));
        Ok(Self { writer, replacement: Some(replacement), direct_target: None })
    }

    /// Opens the output called `path`. The output is compressed if the extension of `path`, or of a
    /// link on the way to the file that is replaced, asks for that. If the file is new and
    /// `is_private` is set, only its owner can open it.
    pub fn named(path: &Path, is_private: bool, threads: usize) -> io::Result<Self> {
        let chain = links::chain(path);
        let output = Self::open_chain(&chain, is_private)?;
        let names = if output.replacement.is_some() { &chain } else { &chain[..1] };
        output.compressed(names.iter().find_map(|name| Compression::of(name)), threads)
    }

    /// Does the work of [`Self::named`] in fewer system calls, for a caller that knows that nothing
    /// exists at `path`.
    pub fn new_file(path: &Path, is_private: bool, threads: usize) -> io::Result<Self> {
        Self::begin_replacement(path.to_owned(), None, is_private)?
            .compressed(Compression::of(path), threads)
    }

    /// Applies `compression` to an output that has nothing written yet. A terminal stays
    /// uncompressed.
    fn compressed(mut self, compression: Option<Compression>, threads: usize) -> io::Result<Self> {
        self.writer = match (self.writer, compression) {
            (Writer::Plain(file), Some(compression)) => {
                Writer::Compressed(Compressor::new(file.into_parts().0, compression, threads)?)
            }
            (writer, _) => writer,
        };
        Ok(self)
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.writer, Writer::Terminal(_))
    }

    /// Whether the output takes the place of an existing file when it is finished.
    pub fn replaces(&self) -> bool {
        self.replacement.as_ref().is_some_and(|replacement| replacement.has_old)
    }

    pub fn write(&mut self, bytes: &[u8], style: Style) -> io::Result<()> {
        match &mut self.writer {
            Writer::Plain(file) => file.write_all(bytes),
            Writer::Terminal(terminal) => {
                match style {
                    Style::Plain => terminal.write_all(escape_for_terminal(bytes).as_bytes())?,
                    Style::Highlighted => {
                        write!(terminal, "\x1b[1;33m{}\x1b[0m", escape_for_terminal(bytes))?
                    }
                }
                terminal.flush()
            }
            Writer::Compressed(compressor) => compressor.write(bytes),
        }
    }

    /// Writes out any buffered bytes. A compressor is not flushed, since its blocks have a fixed
    /// size.
    pub fn flush(&mut self) -> io::Result<()> {
        if let Writer::Plain(file) = &mut self.writer { file.flush() } else { Ok(()) }
    }

    /// Ends the output. Returns false if `may_replace` kept the old file in its place.
    pub fn finish(self, may_replace: impl FnOnce() -> bool) -> io::Result<bool> {
        let file = match self.writer {
            Writer::Plain(file) => file.into_inner()?,
            Writer::Terminal(_) => return Ok(true),
            Writer::Compressed(compressor) => compressor.finish()?,
        };
        self.replacement.map_or(Ok(true), |replacement| replacement.commit(file, may_replace))
    }
}

/// `bytes` with everything escaped that a terminal would obey, but for tabs and line ends.
fn escape_for_terminal(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let mut chars = chunk.valid().chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '\r' if chars.peek() == Some(&'\n') => {}
                '\r' => shown.push('\n'),
                _ if c == '\n' || c == '\t' || !is_unprintable(c) => shown.push(c),
                _ => shown.push_str(&printable(c.encode_utf8(&mut [0; 4]).as_bytes())),
            }
        }
        shown.push_str(&printable(chunk.invalid()));
    }
    shown
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_terminal_gets_text_and_line_ends_but_no_commands() {
        assert_eq!(
            super::escape_for_terminal(b"a\tb\r\n\x1b]0;x\x07\xff\rc"),
            "a\tb\n\\x1b]0;x\\x07\\xff\nc"
        );
    }
}
