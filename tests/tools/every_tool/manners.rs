//! "What every tool does" in docs/records.md.

use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;

use super::{JOBS, Job, contents, files};
use crate::running::{finish, repository, run};

/// It ends only on empty or bad input.
const SERVE: Job = Job("label serve --labeller me --port 0", "pairs.jsonl");

fn help(name: &str) -> String {
    let words = name.split(' ').chain(["--help"]).collect_vec();
    run(words[0], &words[1..], "").output()
}

fn subcommands(tool: &str) -> Vec<String> {
    let help = help(tool);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let rows = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = rows.filter_map(|row| row.split_whitespace().next()).filter(|name| *name != "help");
    names.map(|name| format!("{tool} {name}")).collect()
}

/// Every tool and subcommand.
fn names() -> BTreeSet<String> {
    let sources = fs::read_dir(repository().join("src/bin")).unwrap();
    let tools = sources.map(|file| file.unwrap().file_name().to_str().unwrap().replace(".rs", ""));
    tools.flat_map(|tool| [subcommands(&tool), vec![tool]].concat()).collect()
}

#[test]
fn whatever_reads_input_has_a_job() {
    let jobless = names().into_iter().filter(|name| JOBS.iter().all(|job| job.name() != name));
    assert_eq!(jobless.collect_vec(), ["classify prompt", "label", SERVE.name(), "score"]);
}

#[test]
fn help_shows_a_pipeline_whose_flags_exist() {
    let names = names();
    for name in &names {
        let text = help(name);
        assert!(text.contains("--quiet") && text.contains("--threads"), "{name}");
        let (_, examples) = text.split_once("\nExample").unwrap_or_else(|| panic!("{name}"));
        assert!(examples.contains(" |"), "{name}{examples}");
        for stage in examples.split(['|', ';', '{', '\n']).map(str::trim) {
            let Some(tool) = names.iter().rfind(|tool| stage.starts_with(*tool)) else { continue };
            let known = help(tool);
            for flag in stage.split(' ').filter(|word| word.starts_with("--")) {
                let is_known = |line: &str| {
                    line.trim().starts_with('-') && line.split_whitespace().contains(&flag)
                };
                assert!(known.lines().any(is_known), "{name}: {tool} has no {flag}");
            }
        }
    }
}

#[test]
fn stderr_gets_one_summary_line() {
    for job in JOBS {
        let stderr = job.run(&files::folder(), "").stderr;
        let tool = job.name().split(' ').next().unwrap();
        assert!(
            stderr.starts_with(&format!("{tool}: ")) && stderr.lines().count() == 1,
            "{job:?}: {stderr}"
        );
    }
}

#[test]
fn quiet_says_nothing_and_threads_change_no_byte() {
    for (job, threads) in JOBS.into_iter().cartesian_product([1, 5]) {
        let folder = files::folder();
        let outcome = job.outcome(&folder, &format!("--quiet --threads {threads} 2> said"));
        assert!(outcome == *job.clean_outcome(), "{job:?} on {threads} threads");
        assert_eq!(folder.read("said"), "", "{job:?}");
    }
}

#[test]
fn empty_input_gives_empty_output_or_no_model() {
    for job in JOBS.into_iter().chain([SERVE]) {
        let folder = files::folder();
        let ran = job.run(&folder, "< /dev/null");
        assert_eq!(ran.stdout, "", "{job:?}");
        assert_eq!(ran.succeeded, !job.name().ends_with("train"), "{job:?}: {}", ran.stderr);
        assert!(ran.succeeded || contents(&folder.path("made")).is_empty(), "{job:?}");
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    for job in JOBS.into_iter().filter(|job| !job.clean_outcome().stdout.is_empty()) {
        let (folder, (_, closed)) = (files::folder(), std::io::pipe().unwrap());
        let ran = job.command(&folder, "", "").stdout(closed).output().unwrap();
        assert!(ran.status.success() && ran.stderr.is_empty(), "{job:?}: {ran:?}");
    }
}

#[test]
fn a_bad_line_in_any_file_is_named_with_its_cause() {
    let faults: [(&[u8], _); 3] = [
        (b"{\"text\":\"caf\xe9\"}", "not UTF-8"),
        (b"{\"text\":\"cut", "cut off"),
        (b"{\"score\": NaN}", "NaN"),
    ];
    for job in JOBS.into_iter().chain([SERVE]) {
        for (file, (line, cause)) in job.inputs().cartesian_product(faults) {
            if !file.ends_with(".jsonl") && cause != "not UTF-8" {
                continue;
            }
            let folder = files::folder();
            let text = folder.read(file);
            let (first, rest) = text.split_once('\n').unwrap();
            folder.write(file, [first.as_bytes(), line, rest.as_bytes()].join(&b'\n'));
            let error =
                finish(&mut job.command(&folder, "", ""), "").error().replace(": line ", ":");
            let is_placed = error.contains(&format!("{file}:2: ")) || error.contains("stdin:2: ");
            assert!(is_placed && error.contains(cause), "{job:?}, {file}: {error}");
        }
    }
}

#[test]
fn a_missing_file_is_named() {
    for job in JOBS {
        for file in job.inputs().skip(1) {
            let folder = files::folder();
            fs::remove_file(folder.path(file)).unwrap();
            let error = job.run(&folder, "").error();
            assert!(error.contains(&format!("{file}: No such file")), "{job:?}: {error}");
        }
    }
}
