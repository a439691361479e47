//! The binaries and the Makefile, run as users run them.

mod fuse;
mod running;
