//! The command line: one file in `tools` for each tool, over the `manners` that they share.

pub mod contracts;
pub mod manners;
pub mod tools;

pub use manners::{Tool, main};
