//! The binaries and the Makefile, run as users run them.

mod browser;
mod dedup;
mod fuse;
mod label;
mod partition;
mod report;
mod review;
mod running;
mod score;
