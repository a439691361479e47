//! The examples and links of README.md and docs/. docs/make.md says how to mark an example.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::running::{Scratch, finish, repository, tools_folder};

#[derive(Default)]
struct Page {
    path: PathBuf,
    blocks: Vec<Block>,
    links: Vec<String>,
    headings: Vec<String>,
}

struct Block {
    line: usize,
    /// What follows the opening fence.
    info: String,
    code: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.into(), ..Self::default() };
        let mut inside = String::new();
        for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let line = 1 + text[..range.start].matches('\n').count();
                    page.blocks.push(Block { line, info: info.to_string(), code: String::new() });
                    inside.clear();
                }
                Event::Start(Tag::Heading { .. }) => inside.clear(),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Text(words) | Event::Code(words) => inside += &words,
                Event::End(TagEnd::Heading(_)) => page.headings.push(anchor(&inside)),
                Event::End(TagEnd::CodeBlock) => {
                    let fenced = page.blocks.last_mut().filter(|block| block.code.is_empty());
                    fenced.into_iter().for_each(|block| block.code.clone_from(&inside));
                }
                _ => {}
            }
        }
        page
    }

    fn name(&self) -> String {
        self.path.strip_prefix(repository()).unwrap().display().to_string()
    }

    fn leads_somewhere(&self, link: &str) -> bool {
        let (file, heading) = link.split_once('#').unwrap_or((link, ""));
        let path = if file.is_empty() { self.path.clone() } else { self.path.with_file_name(file) };
        path.exists()
            && (heading.is_empty() || Page::read(&path).headings.iter().any(|has| has == heading))
    }

    /// Runs the examples in order in one folder, and describes the first that fails.
    fn failure(&self, cache: &Scratch) -> Option<String> {
        let folder = example_folder();
        self.blocks.iter().find_map(|Block { line, info, code }| {
            let options = match info.split_whitespace().collect_vec()[..] {
                ["sh"] => "-ex",
                ["sh", mark] if mark.starts_with("needs=") => "-n",
                ["sh" | "bash" | "shell" | "console", ..] => {
                    return Some(format!("{}:{line}: write `sh` or `sh needs=WHAT`", self.name()));
                }
                _ => return None,
            };
            let path = format!("{}:{}", tools_folder().display(), std::env::var("PATH").unwrap());
            let mut bash = Command::new("bash");
            cache.own_cache(&mut bash).current_dir(folder.path(""));
            bash.env("PATH", path).env("HOME", folder.path("home")).env_remove("MAKEFLAGS");
            let ran = finish(bash.args(["-o", "pipefail", options, "-c", code]), "");
            (!ran.succeeded).then(|| format!("{}:{line}:\n{}", self.name(), ran.stderr))
        })
    }
}

/// As GitHub makes it from a heading.
fn anchor(heading: &str) -> String {
    let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
    heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")
}

/// The checkout without Cargo.toml, so that nothing is built, and a copy of the samples in `contracts`.
fn example_folder() -> Scratch {
    let folder = Scratch::new();
    let licences = ["LICENSE-APACHE", "LICENSE-MIT"];
    for name in ["Makefile", "make", "docs", "src", "tests", "README.md"].iter().chain(&licences) {
        symlink(repository().join(name), folder.path(name)).unwrap();
    }
    fs::create_dir(folder.path("home")).unwrap();
    let copy = ["-R", "tests/contracts", "contracts"];
    finish(Command::new("cp").args(copy).current_dir(folder.path("")), "").output();
    folder
}

/// Every page, or those whose path holds `$PAGE`.
fn pages() -> Vec<Page> {
    let wanted = std::env::var("PAGE").unwrap_or_default();
    let folders = [repository().to_owned(), repository().join("docs")];
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let files = files.map(|entry| entry.unwrap().path()).sorted();
    let pages = files.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let pages = pages.map(|path| Page::read(&path)).filter(|page| page.name().contains(&wanted));
    let pages = pages.collect_vec();
    assert!(!pages.is_empty(), "no page is named {wanted:?}");
    pages
}

#[test]
fn every_example_runs() {
    let cache = Scratch::new();
    let failures = pages().iter().filter_map(|page| page.failure(&cache)).join("\n");
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_relative_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let relative = page.links.iter().filter(|link| !link.contains(':'));
        let dead = relative.filter(|link| !page.leads_somewhere(link));
        broken.extend(dead.map(|link| format!("{}: {link}", page.name())));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn a_failing_example_and_a_broken_link_are_caught() {
    let (mut page, cache) = (Page::read(&repository().join("docs/score.md")), Scratch::new());
    assert!(page.leads_somewhere("#score-labels") && page.leads_somewhere("../Makefile"));
    assert!(!page.leads_somewhere("fuse.md#score-labels") && !page.leads_somewhere("Makefile"));
    page.blocks[0].code = "fuse missing.jsonl | cat\ntrue".into();
    assert!(page.failure(&cache).unwrap().contains("fuse: missing.jsonl"));
    page.blocks[0].info = "sh needs=data".into();
    assert_eq!(page.failure(&cache), None);
}
