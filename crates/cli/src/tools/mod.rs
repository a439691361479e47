//! One module for each binary.

pub mod fuse;
