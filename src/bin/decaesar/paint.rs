//! Colours, bars and excerpts, for pages that a person reads.

use std::env;

use decaesar::internal::{printable, safe_cut};

/// ANSI styles, or nothing where colour is not wanted.
pub struct Palette(bool);

impl Palette {
    pub const BOLD: u8 = 1;
    pub const DIM: u8 = 2;
    pub const RED: u8 = 31;
    pub const GREEN: u8 = 32;
    pub const YELLOW: u8 = 33;
    pub const CYAN: u8 = 36;

    /// For output that goes to a terminal, or does not.
    pub fn of(is_terminal: bool) -> Self {
        let is_set = |name, to: fn(&str) -> bool| env::var(name).is_ok_and(|value| to(&value));
        Self(
            is_terminal
                && !is_set("NO_COLOR", |v| !v.is_empty())
                && !is_set("TERM", |v| v == "dumb"),
        )
    }

    pub fn has_colour(&self) -> bool {
        self.0
    }

    pub fn paint(&self, style: u8, text: &str) -> String {
        if self.0 { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

/// A bar `share` of `width` long, to an eighth of a cell, padded to that width.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (8 * width) as f64).round() as usize;
    let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    format!("{:width$}", "█".repeat(eighths / 8) + tip)
}

/// `bytes` escaped, and cut to `width` columns.
pub fn excerpt(bytes: &[u8], width: usize) -> String {
    let opening = &bytes[..safe_cut(bytes, bytes.len().min(4 * width + 8))];
    console::truncate_str(&printable(opening), width, "…").into_owned()
}
