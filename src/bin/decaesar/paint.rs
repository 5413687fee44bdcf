//! Colours, bars and excerpts, for pages that a person reads.

use std::env;

use decaesar::internal::{printable, safe_cut};

/// ANSI styles, or nothing where colour is not wanted.
pub struct Palette {
    has_colour: bool,
}

impl Palette {
    pub const BOLD: u8 = 1;
    pub const DIM: u8 = 2;
    pub const RED: u8 = 31;
    pub const GREEN: u8 = 32;
    pub const YELLOW: u8 = 33;
    pub const CYAN: u8 = 36;

    /// The palette for an output. Only a terminal gets colour, and `NO_COLOR` or a dumb terminal
    /// turns colour off.
    pub fn of(is_terminal: bool) -> Self {
        let is_declined = env::var("NO_COLOR").is_ok_and(|value| !value.is_empty());
        let is_dumb = env::var("TERM").is_ok_and(|value| value == "dumb");
        Self { has_colour: is_terminal && !is_declined && !is_dumb }
    }

    pub fn has_colour(&self) -> bool {
        self.has_colour
    }

    /// `text` in `style`, which is one of this type's constants.
    pub fn paint(&self, style: u8, text: &str) -> String {
        if self.has_colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

/// A bar that fills `share` of `width` cells, to an eighth of a cell, padded to the full width.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (8 * width) as f64).round() as usize;
    let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    format!("{:width$}", "█".repeat(eighths / 8) + tip)
}

/// `bytes` escaped, and cut to `width` columns.
pub fn excerpt(bytes: &[u8], width: usize) -> String {
    // A character has at most four bytes, so this much is enough to fill the width.
    let opening = &bytes[..safe_cut(bytes, bytes.len().min(4 * width + 8))];
    console::truncate_str(&printable(opening), width, "…").into_owned()
}
