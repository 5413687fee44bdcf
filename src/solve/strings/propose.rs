//! Proposing keys for the windows that pass the filter, and growing a stretch under each key.

use super::costs::{Costs, FIRST_SUPPOSED, is_printable};
use super::key::{ByteKey, Width};
use super::stretch::{Reading, Stretch};
use crate::base::Eighths;
use crate::kernel::{Kernel, PASSED_OFFSETS, WINDOW};
use crate::tuning::strings::*;

/// The place in a window of the character that a stretch is grown from.
const MIDDLE: usize = WINDOW / 2;
/// Neighbouring windows have nearly the same characters. So one window is tried among those that
/// start within this many characters, and every string of 23 characters still holds a tried window.
const TRIED_EVERY: usize = 8;

struct Proposer<'a> {
    kernel: Kernel,
    costs: &'a Costs,
    bytes: &'a [u8],
    /// For each width and key: the end of the last stretch that was grown, so that no byte is read
    /// twice under one key.
    reached: [[u32; ByteKey::INDICES]; 2],
    stretches: Vec<Stretch<'a>>,
}

/// The stretches of `bytes` that are worth the scorer's time, in no order.
pub fn stretches<'a>(kernel: Kernel, costs: &'a Costs, bytes: &'a [u8]) -> Vec<Stretch<'a>> {
    let mut passed = Vec::new();
    kernel.filter_windows(bytes, &mut passed);
    let reached = [[0; ByteKey::INDICES]; 2];
    let mut proposer = Proposer { kernel, costs, bytes, reached, stretches: Vec::new() };
    for (number, passed) in passed.iter().enumerate() {
        proposer.try_windows(number * PASSED_OFFSETS, passed.narrow, Width::Narrow);
        proposer.try_windows(number * PASSED_OFFSETS, passed.wide, Width::Wide);
    }
    proposer.stretches
}

/// What `array::map` gives. That method is not always inlined, and is then no vector code.
#[inline(always)]
fn changed(mut window: [u8; WINDOW], change: impl Fn(u8) -> u8) -> [u8; WINDOW] {
    for byte in &mut window {
        *byte = change(*byte);
    }
    window
}

impl Proposer<'_> {
    /// Tries some of the windows that have a bit in `passed`, whose bit 0 stands for offset `first`.
    #[inline(always)]
    fn try_windows(&mut self, first: usize, mut passed: u32, width: Width) {
        let group_len = (TRIED_EVERY * width.bytes()) as u32;
        while passed != 0 {
            let group_start = passed.trailing_zeros() / group_len * group_len;
            let mut group = passed & ((1 << group_len) - 1) << group_start;
            passed ^= group;
            // The middle window of the group has the fewest bytes from outside a short string.
            for _ in 0..group.count_ones() / 2 {
                group &= group - 1;
            }
            self.try_window(first + group.trailing_zeros() as usize, width);
        }
    }

    /// Grows a stretch under each key that turns the window at offset `start` into text.
    #[inline(always)]
    fn try_window(&mut self, start: usize, width: Width) {
        let Self { kernel, costs, .. } = *self;
        let stored = &self.bytes[start..start + WINDOW * width.bytes()];
        let window: [u8; WINDOW] = std::array::from_fn(|place| stored[place * width.bytes()]);
        let as_plain = costs.window(&window);
        if as_plain <= SURELY_PLAIN_WINDOW {
            return;
        }
        let most = DEAREST_PAIRS.min(as_plain - WINDOW_LEAD);
        let mut try_key = |key: ByteKey| {
            if key.is_distinct()
                && !key.is_legible()
                && costs.window(&changed(window, |byte| key.decrypt(byte))) <= most
            {
                let middle = start + MIDDLE * width.bytes();
                self.grow(key, width, middle);
                // Text in capitals seems to be small letters with NULs between the words.
                if let Some(other) = key.in_capitals() {
                    self.grow(other, width, middle);
                }
            }
        };
        let middle = window[MIDDLE];
        let xors = changed(window, |byte| byte ^ middle);
        kernel.cheap_keys(&costs.by_xor, &xors, DEAREST_SINGLES, CLOSE_SINGLES, |lane| {
            try_key(ByteKey::Xor(middle ^ (FIRST_SUPPOSED + lane as u8)))
        });
        let steps = changed(window, |byte| byte.wrapping_sub(middle));
        kernel.cheap_keys(&costs.by_difference, &steps, DEAREST_SINGLES, CLOSE_SINGLES, |lane| {
            try_key(ByteKey::Add(middle.wrapping_sub(FIRST_SUPPOSED + lane as u8)))
        });
        kernel.cheap_keys(&costs.by_byte, &window, DEAREST_SINGLES, CLOSE_SINGLES, |lane| {
            try_key(costs.few_keys[lane])
        });
    }

    /// Grows a stretch under `key` from the character at `at`, and keeps the stretch if it may be
    /// text.
    fn grow(&mut self, key: ByteKey, width: Width, at: usize) {
        let reached = &mut self.reached[width as usize][key.index()];
        if at < *reached as usize || !is_printable(key.decrypt(self.bytes[at])) {
            return;
        }
        let Some(reading) = Reading::new(self.costs, self.bytes, key, width, at) else {
            return;
        };
        let stretch = reading.grow(at..at + width.bytes(), *reached as usize);
        *reached = stretch.bytes.end as u32;
        let least_gain = LEAST_GAIN + stretch.len() as Eighths * LEAST_GAIN_EACH;
        let is_kept = stretch.len() >= SHORTEST && stretch.gain >= least_gain;
        self.stretches.extend(is_kept.then_some(stretch));
    }
}
