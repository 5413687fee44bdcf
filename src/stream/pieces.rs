//! Counting the lines that look like pieces of one message, whose ciphertext holds line ends.

use crate::options::Cipher;
use crate::output::Report;
use crate::solve::verdict::Standing;

/// How many messages of `report` are not blank, how many of those nothing explains, and, if they
/// `are_lines`, how many may be pieces of one: raw bytes, or under a key that makes line ends of
/// common characters.
pub fn count_pieces(report: &Report, are_lines: bool) -> [u64; 3] {
    let (mut counts, page) = ([0; 3], report.page);
    for (index, verdict) in
        report.verdicts.iter().enumerate().filter(|entry| entry.1.standing != Standing::Blank)
    {
        let (text, recipe) = (
            &page.bytes[page.messages[index].range()],
            verdict.recipe(verdict.key.is_planned.then(|| page.plans.of(index)).flatten()),
        );
        let is_unexplained = !verdict.is_explained() && verdict.confidence == 0;
        let is_piece = match recipe.rule.cipher {
            _ if is_unexplained => {
                text.iter()
                    .filter(|byte| byte.is_ascii_control() && !b"\t\x1b".contains(byte))
                    .count()
                    * 16
                    > text.len()
            }
            Cipher::Xor | Cipher::Bytes if recipe.layers().next().is_none() => report
                .ciphers
                .decrypt(&recipe.rule, b"\n\r")
                .iter()
                .any(|byte| b" etaoinshr".contains(byte)),
            _ => false,
        };
        counts = [
            counts[0] + 1,
            counts[1] + u64::from(is_unexplained),
            counts[2] + u64::from(is_piece && are_lines),
        ];
    }
    counts
}
