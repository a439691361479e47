//! Caches, stored files and privacy: docs/storage.md.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::{JOBS, Job, files};
use crate::running::{files_under, finish, lines, run};

#[test]
fn a_damaged_cache_changes_no_byte() {
    let damages: [fn(&mut Vec<u8>, &mut ChaCha8Rng); 5] = [
        |bytes, random| bytes.truncate(random.random_range(0..bytes.len())),
        |bytes, random| *bytes.choose_mut(random).unwrap() ^= 1,
        |bytes, random| random.fill_bytes(bytes),
        |bytes, _| bytes.fill(0),
        |bytes, _| bytes.extend(b"more"),
    ];
    let (job, mut random) = (Job::named("retrieve"), ChaCha8Rng::seed_from_u64(3));
    for damage in damages {
        let folder = files::folder();
        job.outcome(&folder, "");
        let cached = files_under(&folder.path("cache"));
        assert_eq!(cached.len(), 4);
        for file in cached {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes, &mut random);
            fs::write(&file, bytes).unwrap();
            assert!(job.outcome(&folder, "") == *job.clean_outcome(), "{}", file.display());
        }
        assert!(job.run(&folder, "").stderr.contains(" 0 texts embedded"));
    }
}

#[test]
fn jobs_side_by_side_share_a_cache() {
    let (job, folder) = (Job::named("retrieve"), files::folder());
    let start = |_| job.command(&folder, "", "--quiet").stdout(Stdio::piped()).spawn().unwrap();
    for running in [(); 4].map(start) {
        assert!(
            running.wait_with_output().unwrap().stdout == job.clean_outcome().stdout.as_bytes()
        );
    }
    let ran = job.run(&folder, "");
    assert!(ran.stderr.contains(" 0 texts embedded") && ran.stdout == job.clean_outcome().stdout);
}

#[test]
fn caches_and_keys_are_their_owners_only() {
    let folder = files::folder();
    for job in ["retrieve", "anonymise"].map(Job::named) {
        finish(&mut job.command(&folder, "umask 0", ""), "").output();
    }
    for private in [folder.path("cache"), folder.path("made/key")] {
        for entry in walkdir::WalkDir::new(private).into_iter().map(Result::unwrap) {
            assert_eq!(
                fs::metadata(entry.path()).unwrap().permissions().mode() & 0o077,
                0,
                "{entry:?}"
            );
        }
    }
}

#[test]
fn a_stored_vet_model_keeps_opening() {
    // It was taught that notices are fragments, which the built-in one does not think.
    let clauses = lines(
        &["The Buyer shall give notice.", "The Buyer shall pay interest."]
            .map(|text| json!({"text": text})),
    );
    assert_eq!(run::<&str>("vet", &[], &clauses).records().len(), 2);
    let kept = run("vet", &["--model", "tests/stored/vet-1.model"], &clauses).records();
    assert_eq!(
        Vec::from_iter(kept.iter().map(|clause| &clause["text"])),
        ["The Buyer shall pay interest."]
    );
}

#[test]
fn once_the_models_are_there_nothing_connects() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    for job in JOBS {
        let (clean, folder) = (job.clean_outcome(), files::folder());
        let mut command = job.command(&folder, "", "");
        for variable in ["HF_ENDPOINT", "HTTP_PROXY", "HTTPS_PROXY"] {
            command.env(variable, &address);
        }
        assert_eq!(finish(command.env("HF_HUB_DOWNLOAD_TIMEOUT", "1"), "").output(), clean.stdout);
        assert!(listener.accept().is_err(), "{job:?}");
    }
}
