//! Tables: CSV, TSV and their like. Each cell that holds text is a message.
//!
//! Opening a table reads its top rows under each possible delimiter (`top`), and settles the
//! delimiter, the header and the columns (`header`, `columns`). The format in `table` then finds
//! the cells of each batch (`row`), and writes changed cells back (`cell`).

mod annotate;
mod cell;
mod columns;
mod header;
mod row;
mod table;
mod top;

pub use header::open;
