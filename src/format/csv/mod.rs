//! Tables: CSV, TSV and their like.

mod annotate;
mod cell;
mod columns;
mod header;
mod row;
mod table;
mod top;

pub use header::open;
