//! Standard output, which holds data only.

use std::fmt;
use std::io::{self, BufWriter, Stdout, Write};

use anyhow::Result;
use clausekit_records::write_line;
use rayon::prelude::*;
use serde::Serialize;

pub struct Output(BufWriter<Stdout>);

/// The reader has seen enough. Only stdout's pipe counts: any other broken one is a fault.
#[derive(Debug)]
pub(super) struct ClosedPipe;

impl fmt::Display for ClosedPipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("stdout is closed")
    }
}

impl std::error::Error for ClosedPipe {}

impl Output {
    pub(super) fn new() -> Self {
        Self(BufWriter::with_capacity(1 << 16, io::stdout()))
    }

    pub fn record(&mut self, record: &impl Serialize) -> Result<()> {
        write_line(&mut self.0, record).map_err(explain)
    }

    /// Writes records in order, serialised on all cores.
    pub fn records<T: Serialize + Sync>(&mut self, records: &[T]) -> Result<()> {
        for batch in records.chunks(1024) {
            let pieces = batch.par_chunks(32).map(|records| {
                let mut lines = Vec::new();
                records.iter().try_for_each(|record| write_line(&mut lines, record))?;
                Ok(lines)
            });
            let pieces = pieces.collect::<io::Result<Vec<_>>>()?;
            pieces.iter().try_for_each(|lines| self.bytes(lines))?;
        }
        Ok(())
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).map_err(explain)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(explain)
    }
}

fn explain(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => ClosedPipe.into(),
        _ => anyhow::Error::new(error).context("cannot write to stdout"),
    }
}
