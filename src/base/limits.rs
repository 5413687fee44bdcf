//! The limits that several stages must agree on. docs/files.md states them.

/// The most of one record that is held in memory. A longer message takes its key from this much
/// and is streamed; a longer JSON or CSV record is passed through and reported.
pub const MAX_RECORD: usize = 16 << 20;

/// The most fields that one run decodes in each record. A field's number then fits in a byte.
pub const MAX_FIELDS: usize = 256;

/// The most threads that a run uses.
pub const MAX_THREADS: usize = 256;

/// A buffer that a huge record has grown past this many bytes is not kept for the next batch.
pub const KEPT_BYTES: usize = 2 << 20;
