//! `decaesar survey`: what is in a corpus, on one screen, as JSON or as a page.

mod command;
mod findings;
mod html;
mod json;
mod screen;

pub use command::run;
