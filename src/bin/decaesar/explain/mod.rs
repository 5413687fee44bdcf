//! `decaesar explain`: why one message reads as it does, shown to a person.

mod command;
mod page;

pub use command::run;
