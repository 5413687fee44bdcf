//! Finding the cells of the *tidy* rows of a CSV or TSV table. A tidy row is one line long, and its
//! quotes stand exactly at the edges of its cells or are doubled inside them.
//!
//! In `7,"a,b"`, a running xor over the quotes marks `"a,b` as inside, which leaves one delimiter.
//! An *edge* is a delimiter, a line end or a quote. A quote that opens must follow an edge, and a
//! quote that closes must be followed by an edge.

use fearless_simd::{prelude::*, u8x64};

use super::backend::{Kernel, dispatch};

impl Kernel {
    /// The offset of the first byte that makes a row untidy, if there is such a byte. A line end is
    /// taken to follow `bytes`. In TSV, a tab inside quotes makes a row untidy too.
    ///
    /// The offsets of the delimiters between cells, up to that byte, are appended to `delimiters`.
    pub fn tidy_rows(
        self,
        bytes: &[u8],
        delimiter: u8,
        delimiters: Option<&mut Vec<u32>>,
    ) -> Option<usize> {
        dispatch!(
            self, simd => tidy_rows(simd, bytes, delimiter, delimiters),
            else plain_tidy_rows(bytes, delimiter, delimiters)
        )
    }
}

fn plain_tidy_rows(
    bytes: &[u8],
    delimiter: u8,
    mut delimiters: Option<&mut Vec<u32>>,
) -> Option<usize> {
    let is_edge = |byte: u8| [delimiter, b'\n', b'\r', b'"'].contains(&byte);
    let mut in_quotes = false;
    let mut previous = b'\n';
    for (at, &byte) in bytes.iter().chain(b"\n").enumerate() {
        let is_untidy = match byte {
            b'\n' | b'\r' => in_quotes,
            b'"' => !in_quotes && !is_edge(previous),
            _ if byte == delimiter => in_quotes && delimiter == b'\t',
            _ => !in_quotes && previous == b'"',
        };
        if is_untidy {
            return Some(at);
        }
        if let Some(delimiters) = &mut delimiters
            && byte == delimiter
            && !in_quotes
        {
            delimiters.push(at as u32);
        }
        in_quotes ^= byte == b'"';
        previous = byte;
    }
    None
}

/// The vector version of [`plain_tidy_rows`]. Bit `i` of each mask stands for byte `i` of a block.
#[inline(always)]
fn tidy_rows<S: Simd>(
    simd: S,
    bytes: &[u8],
    delimiter: u8,
    mut delimiters: Option<&mut Vec<u32>>,
) -> Option<usize> {
    let (blocks, tail) = bytes.as_chunks::<64>();
    let mut last_block = [b'\n'; 64];
    last_block[..tail.len()].copy_from_slice(tail);
    // These three bits describe the byte before the block. The start of the text counts as an edge.
    let mut was_inside = 0;
    let mut was_edge = 1;
    let mut was_closing = 0;
    for (block, at) in blocks.iter().chain([&last_block]).zip((0..).step_by(64)) {
        let block = u8x64::from_slice(simd, block);
        let quotes = block.simd_eq(b'"').to_bitmask();
        let cuts = block.simd_eq(delimiter).to_bitmask();
        let line_ends = (block.simd_eq(b'\n') | block.simd_eq(b'\r')).to_bitmask();
        // After these six steps, each bit is the xor of all the quotes up to and including its
        // byte.
        let inside = [1, 2, 4, 8, 16, 32]
            .into_iter()
            .fold(quotes ^ was_inside, |bits, distance| bits ^ bits << distance);
        let edges = quotes | cuts | line_ends;
        let closing = quotes & !inside;

        let barred_inside = inside & (line_ends | if delimiter == b'\t' { cuts } else { 0 });
        let opens_mid_cell = quotes & inside & !(edges << 1 | was_edge);
        let follows_closing = (closing << 1 | was_closing) & !edges;
        let untidy = barred_inside | opens_mid_cell | follows_closing;
        if let Some(delimiters) = &mut delimiters {
            let before_untidy = untidy.wrapping_sub(1) & !untidy;
            let mut between_cells = cuts & !inside & before_untidy;
            while between_cells != 0 {
                delimiters.push(at as u32 + between_cells.trailing_zeros());
                between_cells &= between_cells - 1;
            }
        }
        if untidy != 0 {
            return Some(at + untidy.trailing_zeros() as usize);
        }
        was_inside = inside >> 63;
        was_edge = edges >> 63;
        was_closing = closing >> 63;
    }
    None
}
