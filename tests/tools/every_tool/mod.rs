//! What holds for all the tools, tested on one small job for each tool and subcommand.

mod faults;
mod files;
mod limits;
mod manners;
mod saved;
mod storage;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use crate::running::{Ran, Scratch, finish, repository, tools_folder};

/// Each command, and the file on its stdin. What it writes beside stdout goes in `made`.
const JOBS: [Job; 25] = [
    Job("pdf2clauses --documents-to made/documents", "contract.txt"),
    Job("dedup --against UK.jsonl --dropped made/dropped", "AU.jsonl"),
    Job("retrieve --corpus AU.jsonl UK.jsonl --by bm25 --by $TINY/t5-gated", "IN.jsonl"),
    Job("fuse", "rankings.jsonl"),
    Job("rerank --corpus AU.jsonl UK.jsonl --by $TINY/roberta --across all", "rankings.jsonl"),
    Job("rerank --corpus AU.jsonl UK.jsonl --by equivalence --depth 1", "rankings.jsonl"),
    Job("pair --corpus AU.jsonl UK.jsonl", "rankings.jsonl"),
    Job("score matches --gold types.jsonl", "pairs.jsonl"),
    Job("score ranking --gold qrels.txt", "rankings.jsonl"),
    Job("score labels --gold pairs.jsonl", "pairs.jsonl"),
    Job("score agreement", "pairs.jsonl"),
    Job("score dataset", "pairs.jsonl"),
    Job("score spans --gold cuad.json", "spans.jsonl"),
    Job("vet --threshold 1 --dropped made/dropped", "AU.jsonl"),
    Job("vet train --out made/model", "AU.jsonl"),
    Job("anonymise --context UK.jsonl --key made/key", "AU.jsonl"),
    Job("partition --out made --dev 2 --test 2", "pairs.jsonl"),
    Job("label export", "pairs.jsonl"),
    Job("label import --labeller me", "pairs.jsonl"),
    Job("label merge", "pairs.jsonl"),
    Job("classify", "pairs.jsonl"),
    Job("classify train --out made/model", "pairs.jsonl"),
    Job("spans --documents --min-probability 0 --category Insurance", "documents.jsonl"),
    Job("spans train --out made/model --encoder $TINY/mpnet --layers 1", "cuad.json"),
    Job("report --context AU.jsonl", "pairs.jsonl"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Job(&'static str, &'static str);

/// What a run printed, and the files in `made`.
#[derive(Debug, PartialEq)]
struct Outcome {
    stdout: String,
    made: BTreeMap<String, Vec<u8>>,
}

impl Job {
    fn named(name: &str) -> Self {
        JOBS.into_iter().find(|job| job.name() == name).unwrap()
    }

    /// The tool, and its subcommand if it has one.
    fn name(self) -> &'static str {
        self.0.split(" --").next().unwrap()
    }

    /// The files that it reads: stdin's, and those that its flags name.
    fn inputs(self) -> impl Iterator<Item = &'static str> {
        let named = self.0.split(' ').filter(|word| word.contains('.'));
        [self.1].into_iter().chain(named.filter(move |name| *name != self.1))
    }

    /// The job in a shell: `before` sets limits, and `after` adds flags or redirections.
    fn command(self, folder: &Scratch, before: &str, after: &str) -> Command {
        let mut command = shell(folder, &format!("{before}\nexec {} < {} {after}", self.0, self.1));
        // A tiny model fills a new cache in no time.
        if self.0.contains("$TINY") {
            folder.own_cache(&mut command);
        }
        command
    }

    fn run(self, folder: &Scratch, after: &str) -> Ran {
        finish(&mut self.command(folder, "", after), "")
    }

    #[track_caller]
    fn outcome(self, folder: &Scratch, after: &str) -> Outcome {
        let ran = self.run(folder, after);
        assert!(ran.succeeded, "{self:?}: {}", ran.stderr);
        Outcome { stdout: ran.stdout, made: contents(&folder.path("made")) }
    }

    /// Of an undisturbed run on the usual files.
    fn clean_outcome(self) -> &'static Outcome {
        static OUTCOMES: [OnceLock<Outcome>; JOBS.len()] = [const { OnceLock::new() }; _];
        let position = JOBS.iter().position(|job| *job == self).unwrap();
        OUTCOMES[position].get_or_init(|| self.outcome(&files::folder(), ""))
    }
}

/// A script to run in `folder`, with the tools on its `PATH`.
fn shell(folder: &Scratch, script: &str) -> Command {
    let path = format!("{}:{}", tools_folder().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-c", script]).current_dir(folder.path("")).env("PATH", path);
    shell.env("TINY", repository().join("tests/models")).env_remove("LABELS");
    shell
}

/// Every file under `folder`, by its path from there.
fn contents(folder: &str) -> BTreeMap<String, Vec<u8>> {
    let read = |path: &Path| {
        (path.strip_prefix(folder).unwrap().display().to_string(), fs::read(path).unwrap())
    };
    crate::running::files_under(folder).iter().map(|path| read(path)).collect()
}
