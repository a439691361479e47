//! The binaries and the Makefile, run as users run them.

mod browser;
mod classify;
mod classify_server;
mod classify_train;
mod dedup;
mod fuse;
mod label;
mod partition;
mod report;
mod review;
mod running;
mod score;
