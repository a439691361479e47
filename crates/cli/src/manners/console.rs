//! Everything that a tool says on stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clausekit_records::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use itertools::Itertools;

/// Shorter work shows no bar.
const LONG_WORK: Duration = Duration::from_millis(500);

pub struct Console {
    tool: String,
    quiet: bool,
    bar: ProgressBar,
    summary: Mutex<Summary>,
    failed: AtomicBool,
}

#[derive(Default)]
struct Summary {
    counts: Vec<(String, usize)>,
    notes: Vec<String>,
}

impl Console {
    pub(super) fn new(tool: String, quiet: bool) -> Self {
        let bar = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
        Self { tool, quiet, bar, summary: Mutex::default(), failed: AtomicBool::new(false) }
    }

    /// Adds to a figure of the summary line: `count("clauses read", 3)` gives "3 clauses read".
    pub fn count(&self, what: &str, more: usize) {
        let counts = &mut self.summary.lock().unwrap().counts;
        match counts.iter_mut().find(|(known, _)| known == what) {
            Some((_, count)) => *count += more,
            None => counts.push((what.into(), more)),
        }
    }

    /// Like [`count`](Self::count), for what is worth a mention only when it happens.
    pub fn count_if_any(&self, what: &str, more: usize) {
        if more > 0 {
            self.count(what, more);
        }
    }

    /// Adds words to the end of the summary line.
    pub fn note(&self, note: impl Display) {
        self.summary.lock().unwrap().notes.push(note.to_string());
    }

    /// Says something at once, even under `--quiet`.
    pub fn say(&self, message: impl Display) {
        let line = format!("{}: {message}\n", self.tool);
        // Nothing more can be said when stderr itself is closed.
        self.bar.suspend(|| _ = io::stderr().write_all(line.as_bytes()));
    }

    /// Names a fault and fails the status. The run may go on.
    pub fn fail(&self, message: impl Display) {
        self.failed.store(true, Ordering::Relaxed);
        self.say(message);
    }

    pub(super) fn print_summary(&self) {
        self.bar.finish_and_clear();
        let Summary { counts, notes } = &*self.summary.lock().unwrap();
        let counts = counts.iter().map(|(what, count)| format!("{count} {what}")).join(", ");
        let line = [&counts].into_iter().chain(notes).filter(|part| !part.is_empty()).join("; ");
        if !self.quiet && !line.is_empty() {
            self.say(line);
        }
    }

    pub(super) fn status(self) -> ExitCode {
        if self.failed.into_inner() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

impl Progress for Console {
    fn start(&self, task: &str, total: u64) {
        let template = match total {
            0 => "{msg} {human_pos}",
            _ => "{msg} {wide_bar} {percent}% ({eta} left)",
        };
        self.bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        self.bar.reset();
        self.bar.set_length(total);
        self.bar.set_message(format!("{}: {task}", self.tool));
    }

    fn advance(&self, steps: u64) {
        if !self.quiet && self.bar.is_hidden() && self.bar.elapsed() > LONG_WORK {
            // This target stays hidden when stderr is no terminal.
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(steps);
    }
}
