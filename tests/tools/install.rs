//! `make install`, and the installed Makefile outside the checkout.

use std::process::Command;

use crate::running::{Ran, Scratch, finish, make};

const PREFIX: &str = "Zoë's $HOME tools";

fn files_in(folder: &str) -> Vec<String> {
    let found = finish(Command::new("find").args([".", "-type", "f"]).current_dir(folder), "");
    found.output().lines().map(|path| path[2..].to_owned()).collect()
}

/// Runs the installed Makefile, with no tool on `PATH`.
fn installed_make(scratch: &Scratch, args: &[&str]) -> Ran {
    let mut make = Command::new("make");
    make.current_dir(scratch.path("")).env_remove("MAKEFLAGS").env("PATH", "/usr/bin:/bin");
    let makefile = scratch.path(&format!("{PREFIX}/share/clausekit/Makefile"));
    finish(make.args(["-f", &makefile]).args(args), "")
}

#[test]
fn an_installation_does_the_main_job_and_leaves_no_trace() {
    let scratch = Scratch::new();
    let prefix = scratch.path(PREFIX);
    for _ in ["install", "upgrade"] {
        make(&["install", &format!("PREFIX={prefix}")]).output();
    }
    let (tools, files) = (files_in(&format!("{prefix}/bin")), files_in(&format!("{prefix}/share")));
    assert_eq!(tools.len(), 14);
    for tool in tools {
        for file in [
            format!("man/man1/{tool}.1"),
            format!("bash-completion/completions/{tool}"),
            format!("zsh/site-functions/_{tool}"),
            format!("fish/vendor_completions.d/{tool}.fish"),
        ] {
            assert!(files.contains(&file), "{file} is missing");
        }
    }
    let page = scratch.read(&format!("{PREFIX}/share/man/man1/score-ranking.1"));
    assert!(page.contains(r"\-\-judged\-only"), "{page}");
    let complete = r#"source "$0/share/bash-completion/completions/dedup"
        COMP_WORDS=(dedup --ag) COMP_CWORD=1; _dedup dedup --ag dedup; echo "${COMPREPLY[@]}""#;
    let completed = finish(Command::new("bash").args(["-c", complete, &prefix]), "");
    assert_eq!(completed.output(), "--against\n");

    installed_make(&scratch, &["-j4"]).output();
    assert!(scratch.read("out/report.html").contains("From pages to matches"));
    installed_make(&scratch, &["--question"]).output();

    installed_make(&scratch, &["uninstall"]).output();
    assert_eq!(files_in(&prefix), [""; 0]);
}

#[test]
fn another_program_of_the_same_name_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write("root/usr/bin/report", "somebody else's");
    let staged = [&*format!("DESTDIR={}", scratch.path("root")), "PREFIX=/usr"];
    let error = make(&[&staged[..], &["install"]].concat()).error();
    assert!(error.contains("bin/report is there already"), "{error}");
    assert!(make(&[&staged[..], &["uninstall"]].concat()).error().contains("not installed"));
    assert_eq!(files_in(&scratch.path("root")), ["usr/bin/report"]);
    assert_eq!(scratch.read("root/usr/bin/report"), "somebody else's");
}
