//! Replies kept between runs: a file each, so that runs side by side need no lock.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clausekit_records::{WholeFile, digest};
use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::Reply;

const FORMAT: &str = "clausekit reply 1";

/// Where one request's reply is kept. The request itself, which holds the clauses, is not.
pub struct Slot(PathBuf);

impl Slot {
    pub fn new(folder: &Path, request: &str) -> Self {
        Self(folder.join(format!("{:02x}", Sha256::digest(request).iter().format(""))))
    }

    /// A damaged reply, or one of another format, is asked for again.
    pub fn read(&self) -> Option<Reply> {
        parse(&fs::read_to_string(&self.0).ok()?)
    }

    pub fn write(&self, reply: &Reply) -> Result<()> {
        let json = serde_json::to_string(reply)?;
        let stored = format!("{}\n{json}\n", header(&json));
        WholeFile::create_private(&self.0)?.commit_with(stored.as_bytes())
    }
}

fn header(json: &str) -> String {
    format!("{FORMAT} {}", digest([json]))
}

fn parse(stored: &str) -> Option<Reply> {
    let (first, json) = stored.lines().collect_tuple()?;
    (first == header(json)).then(|| serde_json::from_str(json).ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_reply_opens_unless_it_is_damaged() {
        let stored = include_str!("../../../tests/stored/reply-1");
        assert_eq!(parse(stored).unwrap().tokens[0].rivals.len(), 2);
        assert!(parse(&stored.replace("Yes", "Yet")).is_none());
    }
}
