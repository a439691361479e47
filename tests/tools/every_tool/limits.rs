//! The limits on records, within a cap on memory and time. Those on contracts are in `pdf2clauses`.
#![cfg(target_os = "linux")]

use serde_json::json;

use super::{JOBS, Job, files};
use crate::running::{CAPS, Ran, Scratch, finish, lines};

fn run_capped(job: Job, folder: &Scratch, input: &str) -> Ran {
    finish(&mut job.command(folder, CAPS, &format!("--threads 2 < {input}")), "")
}

#[test]
fn endless_input_is_refused() {
    // A contract may be larger than the cap has room for.
    for job in JOBS.into_iter().filter(|job| job.name() != "pdf2clauses") {
        let error = run_capped(job, &files::folder(), "/dev/zero").error();
        assert!(error.contains("stdin") && error.contains("over the limit"), "{job:?}: {error}");
    }
}

#[test]
fn a_book_in_place_of_a_clause_ends_in_time() {
    let book = |step: usize| json!({"text": (0..200_000).map(|n| format!("w{} ", n * step % 9973)).collect::<String>()});
    let folder = files::folder();
    folder.write("books", lines([&json!({"clauses": [book(7), book(11)]})]));
    let error = run_capped(Job::named("partition"), &folder, "books").error();
    assert!(error.contains("stdin:1: the text is over the limit of 1 MiB"), "{error}");
    for name in ["report", "classify", "vet", "score dataset"] {
        run_capped(Job::named(name), &folder, "books").output();
    }
}

#[test]
fn deep_nesting_is_refused() {
    for job in JOBS.into_iter().filter(|job| job.1.ends_with(".jsonl")) {
        let folder = files::folder();
        folder.write("deep", format!("{{\"a\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000)));
        let error = run_capped(job, &folder, "deep").error();
        assert!(error.contains("stdin:1: ") && error.contains("limit"), "{job:?}: {error}");
    }
}
