//! Counting what became of the messages in a search among other ciphers, for the hints at the end
//! of a run. A cipher of bytes can turn a letter into a line end, so that one message is read as
//! several lines. Lines that look like such pieces are counted too.

use crate::options::Cipher;
use crate::output::Report;
use crate::solve::verdict::Standing;

/// Counts of the messages that were searched for other ciphers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Searched {
    /// The messages that are not blank.
    pub messages: u64,
    /// The messages that no cipher explains.
    pub unexplained: u64,
    /// The lines whose end may be a byte of ciphertext.
    pub pieces: u64,
}

/// Whether message `index` may be a piece of a longer ciphertext. An unexplained message may be one
/// if it is full of control bytes. A decoded message may be one if its key encrypts a common
/// character as a line end.
fn may_be_piece(report: &Report, index: usize, is_unexplained: bool) -> bool {
    if is_unexplained {
        let text = &report.batch.bytes[report.batch.messages[index].range()];
        let controls =
            text.iter().filter(|byte| byte.is_ascii_control() && !b"\t\x1b".contains(byte));
        return 16 * controls.count() > text.len();
    }
    let recipe = report.recipe(index);
    let is_bytewise = matches!(recipe.rule.cipher, Cipher::Xor | Cipher::Bytes)
        && recipe.layers().next().is_none();
    let is_common = |byte: &u8| b" etaoinshr".contains(byte);
    is_bytewise && report.config.decrypt(&recipe.rule, b"\n\r").iter().any(is_common)
}

impl Searched {
    /// The counts for the messages of `report`, which can only be pieces if they `are_lines`.
    pub(super) fn of(report: &Report, are_lines: bool) -> Self {
        let mut counts = Self::default();
        for (index, verdict) in report.verdicts.iter().enumerate() {
            if verdict.standing != Standing::Blank {
                let is_unexplained = !verdict.is_explained() && verdict.confidence == 0;
                counts.messages += 1;
                counts.unexplained += u64::from(is_unexplained);
                counts.pieces +=
                    u64::from(are_lines && may_be_piece(report, index, is_unexplained));
            }
        }
        counts
    }

    pub(super) fn add(&mut self, more: Self) {
        self.messages += more.messages;
        self.unexplained += more.unexplained;
        self.pieces += more.pieces;
    }
}
