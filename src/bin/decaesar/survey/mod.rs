//! `decaesar survey`: what is in a corpus, shown on one screen, as JSON or as an HTML page.
//!
//! `command` runs the survey. `findings` puts the counts into words and charts, which `screen`,
//! `json` and `html` lay out.

mod chart;
mod command;
mod findings;
mod html;
mod json;
mod next_command;
mod screen;

pub use command::run;
