//! One contract saved many ways: see tests/layouts/README.md.

use std::io::Write;
use std::process::Command;

use serde_json::Value;

use super::{pdf2clauses, texts};
use crate::running::{finish, parse_lines, repository, tool};

const SCANS: [&str; 2] = ["mixed-scan.pdf", "scanned.pdf"];

fn path(name: &str) -> String {
    format!("tests/layouts/{name}")
}

fn answers(clauses: &[Value]) -> Vec<[Value; 3]> {
    clauses
        .iter()
        .map(|clause| ["section", "heading", "text"].map(|field| clause[field].clone()))
        .collect()
}

fn expected() -> Vec<[Value; 3]> {
    answers(&parse_lines(
        &std::fs::read_to_string(repository().join(path("expected.jsonl"))).unwrap(),
    ))
}

#[test]
fn every_layout_gives_the_same_clauses_sections_and_headings() {
    let files = repository()
        .join(path(""))
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let is_layout = |name: &String| {
        [".pdf", ".docx", ".txt"].iter().any(|end| name.ends_with(end))
            && !SCANS.contains(&name.as_str())
    };
    let files = Vec::from_iter(files.filter(is_layout));
    assert_eq!(files.len(), 16);
    for name in files {
        assert_eq!(answers(&pdf2clauses(&[&path(&name)]).records()), expected(), "{name}");
    }
}

#[test]
fn scans_are_read_by_tesseract() {
    if Command::new("tesseract").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI must have Tesseract");
        // Past the test harness, which would hide it.
        return writeln!(std::io::stderr(), "skipped: scans, because Tesseract is not installed")
            .unwrap();
    }
    for name in SCANS {
        let (found, expected) = (answers(&pdf2clauses(&[&path(name)]).records()), expected());
        let right = found.iter().filter(|answer| expected.contains(answer)).count();
        assert!(
            2.0 * right as f32 >= 0.9 * (found.len() + expected.len()) as f32,
            "{name}: {right} right"
        );
    }
}

#[test]
fn without_tesseract_a_scan_is_an_error_or_is_counted() {
    let error = finish(tool("pdf2clauses").arg(path("scanned.pdf")).env("PATH", ""), "").error();
    assert!(error.contains("pages 1-4: a picture and no text (install Tesseract"), "{error}");
    let ran = pdf2clauses(&["--no-ocr", &path("mixed-scan.pdf")]);
    assert!(ran.stderr.contains("1 pages left out"), "{}", ran.stderr);
    assert!(ran.records().iter().all(|clause| clause["page"] != 2));
}

#[test]
fn the_second_reader_feeds_the_same_layout() {
    for name in ["libreoffice.pdf", "rotated.pdf", "redline.pdf", "form-fields.pdf"] {
        assert_eq!(
            answers(&pdf2clauses(&["--reader", "pdf-extract", &path(name)]).records()),
            expected(),
            "{name}"
        );
    }
}

#[test]
fn plain_cuts_page_by_page_at_every_full_stop() {
    let clauses = pdf2clauses(&["--plain", &path("libreoffice.pdf")]).records();
    let found = texts(&clauses);
    assert!(found.contains(&"If a forecast is late, the Supplier shall explain the difficulty in writing and give a revised delivery time."));
    assert!(found.iter().any(|text| text.starts_with("3.4 The Supplier") && text.ends_with("Wrenlow Data Pty.")));
    assert!(clauses.iter().all(|clause| clause["section"].is_null() && clause["page"].is_u64()));
}

#[test]
fn offsets_point_into_the_document() {
    for name in ["chrome.pdf", "word.docx", "plain.txt"] {
        let document = &pdf2clauses(&["--documents", &path(name)]).records()[0];
        let text = Vec::from_iter(document["text"].as_str().unwrap().chars());
        assert!(String::from_iter(&text).contains("\n4. Payment\n4.1 The Customer"), "{name}");
        for clause in pdf2clauses(&["--min-words", "1", &path(name)]).records() {
            let [start, end] =
                ["start", "end"].map(|field| clause[field].as_u64().unwrap() as usize);
            assert_eq!(clause["text"], String::from_iter(&text[start..end]), "{name}");
        }
    }
}

#[test]
fn bad_documents_are_named_and_the_rest_are_read() {
    let (refused, good) = (path("refused"), path("word.docx"));
    let ran = pdf2clauses(&[&refused, &good]);
    assert_eq!(parse_lines(&ran.stdout).len(), 42);
    let error = ran.error();
    let causes = [
        "empty.pdf: the file is empty",
        "named.pdf: is an HTML page",
        "truncated.pdf: the PDF is cut off",
        "password.pdf: needs a password (use --password)",
    ];
    assert!(causes.iter().all(|cause| error.contains(cause)), "{error}");
    let ran = pdf2clauses(&["--keep-going", "--password", "secret", &refused]);
    assert_eq!(ran.stderr.matches("warning: ").count(), 3);
    assert_eq!(answers(&ran.records()), expected());
}
