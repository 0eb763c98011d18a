//! Reads board files. Every refusal names the file, line and column.

mod array;
mod edges;
mod numbered;
mod picture;
mod source;
mod table;
mod title;
mod weights;

pub use edges::EdgeList;
pub use picture::{Drawing, Format};
pub use source::{MAX_FILE_BYTES, Source};
pub use weights::Weights;
