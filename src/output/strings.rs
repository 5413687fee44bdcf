//! Writing the strings that were hidden in a binary file, one on each line.

use super::json_string::{push_escaped, push_string};
use super::jsonl::push_confidence;
use crate::base::{Buffer, text::printable};
use crate::kernel::Kernel;
use crate::solve::{HiddenString, Width};

/// Appends the line for `string`, which starts at `offset` in its input. Tabs part the columns: the
/// `file` if one is given, the offset, the cipher with its key, and the text.
pub fn write_line(file: Option<&str>, offset: u64, string: &HiddenString, out: &mut Buffer) {
    if let Some(file) = file {
        out.push(printable(file.as_bytes()).as_bytes());
        out.push(b"\t");
    }
    let HiddenString { key, width, text, .. } = string;
    let cipher = key.cipher_name();
    let key = key.shown();
    let encoding = if *width == Width::Wide { " utf-16" } else { "" };
    out.push(format!("{offset}\t{cipher} {key}{encoding}\t{}\n", printable(text)).as_bytes());
}

/// Appends the JSON object for `string`, which starts at `offset` in `file`.
pub fn write_json(
    kernel: Kernel,
    file: &str,
    offset: u64,
    string: &HiddenString,
    out: &mut Buffer,
) {
    out.push(b"{\"file\":");
    push_string(kernel, file, out);
    out.push(format!(",\"offset\":{offset},\"length\":{}", string.bytes.len()).as_bytes());
    out.push(b",\"cipher\":");
    push_string(kernel, string.key.cipher_name(), out);
    out.push(b",\"key\":");
    push_string(kernel, &string.key.shown(), out);
    out.push(b",\"encoding\":");
    push_string(kernel, if string.width == Width::Wide { "utf-16" } else { "ascii" }, out);
    push_confidence(string.confidence, out);
    out.push(b",\"text\":\"");
    push_escaped(kernel, &string.text, string.text.len(), out);
    out.push(b"\"}\n");
}
