//! One open output: a descriptor, a device or a file, compressed if its name says so.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use decaesar::internal::{duplicate, is_unprintable, printable};

use crate::atomic::Replacement;
use crate::identity::FileId;
use crate::packing::{Packer, Packing};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// The outputs of small inputs are gathered up to this size, since each write is in turn.
const GATHERED: usize = 64 << 10;

/// How a terminal shows some output. A file gets the same bytes either way.
#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    /// In bold yellow.
    Highlighted,
}

enum Writer {
    Plain(BufWriter<File>),
    /// It gets nothing that it would obey.
    Terminal(Box<dyn Write + Send>),
    Packed(Packer),
}

pub struct OutputFile {
    writer: Writer,
    /// Set if the output is a temporary file so far.
    replacement: Option<Replacement>,
    /// Set if the output goes straight into a regular file, which so cannot be an input too.
    pub direct: Option<FileId>,
}

/// `path`, and where each link in its last part leads.
fn links(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).collect()
}

/// The descriptor that one of `links` names, as `/dev/fd/3` and `/dev/stderr` do. Opened by that name, it
/// would lose its place in its file.
#[cfg(unix)]
#[allow(unsafe_code)]
fn descriptor(links: &[PathBuf]) -> Option<io::Result<File>> {
    let number = links.iter().find_map(|link| {
        let number: u16 = link.file_name()?.to_str()?.parse().ok()?;
        let folder = crate::atomic::folder_of(link).canonicalize().ok()?;
        (folder == Path::new("/dev/fd").canonicalize().ok()?).then_some(number)
    })?;
    // SAFETY: the call fails if that descriptor is not open, and otherwise makes a new one that
    // nothing else owns.
    Some(unsafe {
        match libc::fcntl(number.into(), libc::F_DUPFD_CLOEXEC, 0) {
            -1 => Err(io::Error::last_os_error()),
            own => Ok(std::os::fd::FromRawFd::from_raw_fd(own)),
        }
    })
}

#[cfg(not(unix))]
fn descriptor(_: &[PathBuf]) -> Option<io::Result<File>> {
    None
}

impl OutputFile {
    /// Standard output, past the line buffer, which would cut each write in two.
    pub fn stdout() -> io::Result<Self> {
        let mut output = Self::direct(duplicate(io::stdout())?);
        if let Writer::Terminal(terminal) = &mut output.writer {
            // Windows' console needs the conversion that only this does.
            *terminal = Box::new(io::stdout());
        }
        Ok(output)
    }

    fn direct(file: File) -> Self {
        let direct = FileId::of(&file);
        let writer = if file.is_terminal() {
            Writer::Terminal(Box::new(file))
        } else {
            Writer::Plain(BufWriter::with_capacity(GATHERED, file))
        };
        Self { writer, replacement: None, direct }
    }

    /// The output called `path`, whatever its extension. A new file that `is_private` is for its
    /// owner alone.
    pub fn plain(path: &Path, is_private: bool) -> io::Result<Self> {
        Self::through(&links(path), is_private)
    }

    fn through(links: &[PathBuf], is_private: bool) -> io::Result<Self> {
        if let Some(file) = descriptor(links) {
            return file.map(Self::direct);
        }
        // Opening the old file refuses what the shell's `>` would refuse, such as a read-only one.
        let old = match File::options().write(true).open(&links[0]) {
            Ok(file) if !file.metadata()?.is_file() => return Ok(Self::direct(file)),
            Ok(file) => Some(file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // A link stays one.
        Self::replacing(links[links.len() - 1].clone(), old.as_ref(), is_private)
    }

    fn replacing(target: PathBuf, old: Option<&File>, is_private: bool) -> io::Result<Self> {
        let (replacement, file) = Replacement::begin(target, old, is_private)?;
        let writer = Writer::Plain(BufWriter::with_capacity(GATHERED, file));
        Ok(Self { writer, replacement: Some(replacement), direct: None })
    }

    /// The output called `path`, compressed if that, or the file that it leads to, is so named.
    pub fn named(path: &Path, is_private: bool, threads: usize) -> io::Result<Self> {
        let links = links(path);
        let output = Self::through(&links, is_private)?;
        let names = if output.replacement.is_some() { &links } else { &links[..1] };
        output.packed(names.iter().find_map(|name| Packing::of(name)), threads)
    }

    /// The same where it is known that nothing has that name.
    pub fn new_file(path: &Path, is_private: bool, threads: usize) -> io::Result<Self> {
        Self::replacing(path.to_owned(), None, is_private)?.packed(Packing::of(path), threads)
    }

    fn packed(mut self, packing: Option<Packing>, threads: usize) -> io::Result<Self> {
        self.writer = match (self.writer, packing) {
            (Writer::Plain(file), Some(how)) => {
                Writer::Packed(Packer::new(file.into_parts().0, how, threads)?)
            }
            (writer, _) => writer,
        };
        Ok(self)
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.writer, Writer::Terminal(_))
    }

    /// Whether it takes the place of a file when it is finished.
    pub fn replaces(&self) -> bool {
        self.replacement.as_ref().is_some_and(|replacement| replacement.has_old)
    }

    pub fn write(&mut self, bytes: &[u8], style: Style) -> io::Result<()> {
        match &mut self.writer {
            Writer::Plain(file) => file.write_all(bytes),
            Writer::Terminal(terminal) => {
                match style {
                    Style::Plain => terminal.write_all(defused(bytes).as_bytes())?,
                    Style::Highlighted => write!(terminal, "\x1b[1;33m{}\x1b[0m", defused(bytes))?,
                }
                terminal.flush()
            }
            Writer::Packed(packer) => packer.write(bytes),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if let Writer::Plain(file) = &mut self.writer { file.flush() } else { Ok(()) }
    }

    /// Ends the output. Returns false if `may_replace` kept the old file in its place.
    pub fn finish(self, may_replace: impl FnOnce() -> bool) -> io::Result<bool> {
        let file = match self.writer {
            Writer::Plain(file) => file.into_inner()?,
            Writer::Terminal(_) => return Ok(true),
            Writer::Packed(packer) => packer.finish()?,
        };
        self.replacement.map_or(Ok(true), |replacement| replacement.commit(file, may_replace))
    }
}

/// `bytes` with everything escaped that a terminal would obey, but for tabs and line ends.
fn defused(bytes: &[u8]) -> String {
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
        assert_eq!(super::defused(b"a\tb\r\n\x1b]0;x\x07\xff\rc"), "a\tb\n\\x1b]0;x\\x07\\xff\nc");
    }
}
