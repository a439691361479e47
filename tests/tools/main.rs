//! The binaries and the Makefile, run as users run them.

mod browser;
mod dedup;
mod fuse;
mod label;
mod partition;
mod running;
mod score;
