//! The binaries and the Makefile, run as users run them.

mod anonymise;
mod browser;
mod classify;
mod classify_server;
mod classify_train;
mod dataset;
mod dedup;
mod docs;
mod encoder;
mod fuse;
mod install;
mod label;
mod make;
mod pair;
mod partition;
mod pdf2clauses;
mod report;
mod rerank;
mod retrieve;
mod review;
mod running;
mod score;
mod score_spans;
mod shards;
mod spans;
mod vet;
