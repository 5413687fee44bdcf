//! What the messages near a message say of it. `context/sequence.rs` gathers a neighbourhood, and
//! `prior.rs` turns the neighbourhood into chances.

use crate::base::Eighths;
use crate::recipe::Key;
use crate::tuning::context::LASTING_SOURCE;

/// The furthest that a neighbour counts, in messages of the same group.
pub const REACH: usize = 32;

/// A *sure* message, whose own evidence for its key is clear, near the one that is being decided.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    /// The neighbour's key, which for plain text is the default key.
    pub key: Key,
    /// How many messages of the group away the neighbour is, from 1 to [`REACH`].
    pub distance: usize,
}

/// What the messages of the same group, nearby, say of one message. The default says nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbourhood {
    /// For each kind of source in [`SOURCES`](crate::tuning::context::SOURCES): the log of the odds
    /// of the nearby messages under that kind, against the plain kind.
    pub source_odds: [Eighths; 3],
    /// The two nearest sure messages before the message, the nearer first.
    pub before: [Option<Neighbour>; 2],
    /// The two nearest sure messages after the message, the nearer first.
    pub after: [Option<Neighbour>; 2],
    /// Whether the group is a column or a path, which seldom mixes plain and hidden messages.
    pub is_field: bool,
}

impl Neighbourhood {
    /// The neighbourhood of a message whose source hides every message, and keeps to `key`.
    pub fn within_run(key: Key) -> Self {
        let side = [1, 2].map(|distance| Some(Neighbour { key, distance }));
        let if_mixed = LASTING_SOURCE / 2;
        let if_all_hidden = LASTING_SOURCE;
        let source_odds = [0, if_mixed, if_all_hidden];
        Self { source_odds, before: side, after: side, is_field: false }
    }

    /// The neighbourhood of a line that continues some data, which is plain whatever lies further off.
    pub fn within_data() -> Self {
        Self { source_odds: [0, -LASTING_SOURCE / 2, -LASTING_SOURCE], ..Self::default() }
    }

    /// Whether there are at least three sure neighbours, and all of them have one key.
    #[inline]
    pub fn is_run(&self) -> bool {
        // Three neighbours need at least one on each side.
        let ([Some(first), second], [Some(third), fourth]) = (self.before, self.after) else {
            return false;
        };
        let agrees = |other: Option<Neighbour>| other.is_none_or(|other| other.key == first.key);
        third.key == first.key && second.or(fourth).is_some() && agrees(second) && agrees(fourth)
    }
}
