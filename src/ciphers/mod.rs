//! The ciphers. Each one implements [`CipherImpl`]: it parses, shows and applies keys, and proposes the
//! likely keys of a ciphertext by a cheap model. Choosing among the proposals is the solver's job.

// What the ciphers share.
mod beam;
mod clues;
mod columns;
mod cribs;
mod keys;
mod kind;
mod mapping;
mod shortlist;
mod table;

// The ciphers.
mod autokey;
mod bytewise;
mod keyword;
mod linear;
mod railfence;
mod rotation;
mod substitution;
mod xor;

pub use clues::{Clues, Parts, Stage};
pub use cribs::CribFilter;
pub use kind::{CipherImpl, KeyContext};
pub use table::kind;
