//! Runs that are killed or find the disk full. The next one gives the bytes of a clean one.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::{JOBS, Job, contents, files, shell};
use crate::running::{Scratch, finish, make_command};

/// A write past this many blocks ends the process on the spot.
fn die_after(blocks: u32) -> String {
    format!("ulimit -c 0 -f {blocks}")
}

/// A write past this many blocks fails, as on a full disk.
fn full_after(blocks: u32) -> String {
    format!("trap '' XFSZ; {}", die_after(blocks))
}

/// Kills the command and its children at a random moment within `time`.
fn kill_within(time: Duration, command: &mut Command, random: &mut ChaCha8Rng) {
    command.stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    let mut child = command.spawn().unwrap();
    std::thread::sleep(time.mul_f64(random.random()));
    // Until it is waited for, the group's number is nobody else's.
    finish(Command::new("bash").args(["-c", &format!("kill -9 -- -{}", child.id())]), "");
    child.wait().unwrap();
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

#[track_caller]
fn assert_whole_or_absent(job: Job, folder: &Scratch) {
    for (name, bytes) in contents(&folder.path("made")) {
        assert!(
            name.starts_with('.') || bytes == job.clean_outcome().made[&name],
            "{job:?}: {name}"
        );
    }
}

#[test]
fn a_killed_tool_leaves_nothing_in_the_way() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for job in JOBS {
        let ((_, time), folder) = (timed(|| job.run(&files::folder(), "")), files::folder());
        for _ in 0..3 {
            kill_within(time, &mut job.command(&folder, "", ""), &mut random);
            assert_whole_or_absent(job, &folder);
        }
        assert!(job.outcome(&folder, "") == *job.clean_outcome(), "{job:?}");
    }
}

#[test]
fn a_full_disk_is_named_and_leaves_nothing_in_the_way() {
    for job in JOBS {
        let folder = files::folder();
        job.clean_outcome();
        for limit in [die_after(0), die_after(1), full_after(0), full_after(2)] {
            let ran = finish(&mut job.command(&folder, &limit, ""), "");
            let is_told = ran.stderr.contains(": cannot ") && ran.stderr.contains("File too large");
            assert!(ran.succeeded || is_told || !limit.contains("trap"), "{job:?}: {}", ran.stderr);
            assert!(!ran.succeeded || ran.stdout == job.clean_outcome().stdout, "{job:?}");
            assert_whole_or_absent(job, &folder);
        }
        assert!(job.outcome(&folder, "") == *job.clean_outcome(), "{job:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_fails_the_status() {
    for job in JOBS.into_iter().filter(|job| !job.clean_outcome().stdout.is_empty()) {
        let error = job.run(&files::folder(), "> /dev/full").error();
        assert!(error.contains("cannot write to stdout: No space left"), "{job:?}: {error}");
    }
}

#[test]
fn no_label_is_lost_to_an_import_that_dies_or_runs_beside_another() {
    let folder = files::folder();
    let sh = |script: &str| finish(&mut shell(&folder, script), "");
    let stored = || sh("label merge --stored --labelled").output();
    let import = "label import --labeller me pairs.jsonl > /dev/null";
    let all = sh("label import --labeller me --labels clean pairs.jsonl > /dev/null && label merge --stored --labels clean").output();
    sh("head -2 pairs.jsonl | label import --labeller me").output();
    let mut before = stored();
    for blocks in 2..7 {
        let limit = [die_after, full_after][blocks as usize % 2](blocks);
        sh(&format!("{limit}; {import}")).error();
        let after = stored();
        assert!(after.starts_with(&before) && all.starts_with(&after), "after {blocks} blocks");
        before = after;
    }
    sh(&format!("{import} & {import} && wait $!")).output();
    assert_eq!(stored(), all);
}

#[test]
fn a_killed_make_goes_on_to_the_same_files() {
    let (folder, mut random) = (files::folder(), ChaCha8Rng::seed_from_u64(2));
    for corpus in ["AU", "UK"] {
        let sample = crate::running::repository().join(format!("tests/contracts/{corpus}/nda.pdf"));
        folder.write(&format!("in/{corpus}/nda.pdf"), fs::read(sample).unwrap());
    }
    let variables = [("CONTRACTS", "in"), ("OUT", "out"), ("LABELS", "labels")];
    let variables = variables.map(|(name, path)| format!("{name}={}", folder.path(path)));
    let make = || {
        let mut make = make_command();
        make.arg("-j2").args(&variables);
        make
    };
    let visible = || {
        let mut files = contents(&folder.path("out"));
        files.retain(|name, _| !name.starts_with(".work"));
        files
    };
    let (_, time) = timed(|| finish(&mut make(), "").output());
    let clean = visible();
    fs::remove_dir_all(folder.path("out")).unwrap();
    for _ in 0..6 {
        kill_within(time / 2, &mut make(), &mut random);
    }
    finish(&mut make(), "").output();
    let resumed = visible();
    assert_eq!(Vec::from_iter(resumed.keys()), Vec::from_iter(clean.keys()));
    clean.iter().for_each(|(name, bytes)| assert!(resumed[name] == *bytes, "{name}"));
}
