//! `--stats`: a run's counts and speed, on stderr.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::time::Duration;

use decaesar::internal::{Kernel, Totals};

use crate::failure::say;

/// Prints the statistics of a run that took this `time`.
pub fn print(totals: &Totals, time: Duration, kernel: Kernel, threads: usize) {
    let seconds = time.as_secs_f64();
    let megabyte_rate = totals.bytes as f64 / seconds / 1e6;
    let message_rate = totals.messages as f64 / seconds;
    say(&format!("messages    {}", totals.messages));
    say(&format!("bytes       {}", totals.bytes));
    say(&format!("time        {seconds:.3} s"));
    say(&format!("throughput  {megabyte_rate:.1} MB/s, {message_rate:.0} messages/s"));
    say(&format!(
        "keys        {} seen (shift:messages) {}",
        totals.keys.len(),
        pairs(&totals.keys)
    ));
    say(&format!("kernel      {kernel}"));
    say(&format!("threads     {threads}"));
    if !totals.ciphers.is_empty() {
        say(&format!("ciphers     {}", pairs(&totals.ciphers)));
    }
    let locked = totals.locked.as_secs_f64();
    say(&format!("locked      {locked:.4} s, {:.1}% of the time", 100.0 * locked / seconds));
}

/// `counts` as `name:count` pairs, with spaces between.
fn pairs(counts: &BTreeMap<impl Display, u64>) -> String {
    let pairs: Vec<_> = counts.iter().map(|(name, count)| format!("{name}:{count}")).collect();
    pairs.join(" ")
}
