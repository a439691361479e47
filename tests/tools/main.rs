//! The binaries and the Makefile, run as users run them.

mod dedup;
mod fuse;
mod running;
mod score;
