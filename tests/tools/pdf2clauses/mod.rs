mod drawing;
mod files;
mod layouts;
mod limits;
mod pages;

use serde_json::Value;

use crate::running::{Ran, run};

fn pdf2clauses(args: &[&str]) -> Ran {
    run("pdf2clauses", args, "")
}

fn texts(clauses: &[Value]) -> Vec<&str> {
    clauses.iter().map(|clause| clause["text"].as_str().unwrap()).collect()
}
