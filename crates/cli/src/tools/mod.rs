//! One module for each binary.

pub mod dedup;
pub mod fuse;
pub mod score;
