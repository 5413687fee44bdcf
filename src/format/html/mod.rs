//! HTML. Only text between tags is read: tags, attributes, comments, scripts and styles stay.

mod declaration;
mod elements;
mod page;
mod tags;
mod text;

pub use elements::has_shifted_tags;
pub use page::WebPage;
pub use text::HtmlText;
