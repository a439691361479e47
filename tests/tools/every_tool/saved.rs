//! Files as other programs save them, and text in other scripts.

use serde_json::{Value, json};

use super::files::{self, OTHER_SCRIPTS};
use super::{JOBS, Job};
use crate::running::{lines, parse_lines, run};

/// Saves each of a job's files again, and expects the same outcome.
fn assert_same_after(is_affected: fn(&str) -> bool, save: fn(String) -> Vec<u8>) {
    for job in JOBS.into_iter().filter(|job| job.inputs().any(is_affected)) {
        let folder = files::folder();
        for file in job.inputs().filter(|file| is_affected(file)) {
            folder.write(file, save(folder.read(file)));
        }
        assert!(job.outcome(&folder, "") == *job.clean_outcome(), "{job:?}");
    }
}

#[test]
fn as_powershell_saves_them() {
    // A contract's bytes go into its ids.
    assert_same_after(
        |file| file != "contract.txt",
        |text| {
            let text = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
    );
}

/// Whatever looks like a number becomes a float, as in a column with gaps.
fn to_floats(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(to_floats),
        Value::Object(fields) => {
            for (key, field) in fields {
                let number = match (key.as_str(), &*field) {
                    ("id" | "doc", Value::String(text)) => text.parse().ok(),
                    ("equivalent" | "predicted", Value::Bool(label)) => Some(f64::from(*label)),
                    _ => field.as_f64(),
                };
                match number {
                    Some(number) => *field = number.into(),
                    None => to_floats(field),
                }
            }
        }
        _ => {}
    }
}

#[test]
fn as_pandas_saves_them() {
    assert_same_after(
        |file| file.ends_with(".jsonl"),
        |text| {
            let mut records = parse_lines(&text);
            records.iter_mut().for_each(to_floats);
            let escape = |unit| match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii() => vec![byte],
                _ => format!("\\u{unit:04x}").into(),
            };
            lines(&records).encode_utf16().flat_map(escape).collect()
        },
    );
}

#[test]
fn nulls_are_absent_values() {
    let clause = json!({"id": null, "corpus": null, "page": null, "text": "Pay."});
    let pair = json!({"id": null, "score": null, "clauses": [clause, clause], "equivalent": null});
    let classified = &run("classify", &["--by", "jaccard"], lines([&pair])).records()[0];
    assert_eq!((&classified["predicted"], classified.get("equivalent")), (&json!(true), None));
    let hit = json!({"corpus": null, "id": -7, "score": 1});
    let ranking = json!({"query": clause, "by": null, "hits": [hit], "groups": null});
    assert_eq!(run::<&str>("fuse", &[], lines([&ranking])).records()[0]["hits"][0]["id"], "-7");
}

#[test]
fn a_value_that_cannot_be_read_is_named_by_its_field() {
    let clauses = json!([{"text": "a"}, {"text": "b"}]);
    for (record, cause) in [
        (
            json!({"clauses": clauses, "equivalent": "maybe"}),
            "\"equivalent\": must be true or false",
        ),
        (json!({"clauses": clauses, "id": 1.2e19}), "\"id\": 1.2e19 has lost digits"),
        (json!({"clauses": ["@{text=a}"]}), "\"clauses[0]\": invalid type: string"),
        (json!({"clauses": [{"text": null}]}), "\"clauses[0]\": \"text\" must be a string"),
    ] {
        for tool in ["classify", "vet", "report"] {
            let error = run::<&str>(tool, &[], lines([&record])).error();
            assert!(error.contains(&format!("stdin:1: {cause}")), "{tool}: {error}");
        }
    }
}

#[test]
fn other_scripts_go_through_whole() {
    let writes_text = |job: &Job| {
        !job.name().ends_with("train") && !job.name().starts_with("score") && job.name() != "spans"
    };
    for job in JOBS.into_iter().filter(writes_text) {
        let outcome = job.clean_outcome();
        let made = outcome.made.values().map(|bytes| str::from_utf8(bytes).unwrap());
        let written =
            if outcome.stdout.is_empty() { made.collect() } else { outcome.stdout.clone() };
        for text in OTHER_SCRIPTS {
            assert!(written.contains(text), "{job:?} lost {text}");
        }
    }
}

#[test]
fn spans_count_code_points_in_other_scripts() {
    let documents = parse_lines(&files::folder().read("documents.jsonl"));
    let job = Job::named("spans");
    let spans = parse_lines(&job.clean_outcome().stdout);
    assert!(spans.len() >= documents.len());
    for span in spans {
        let document = documents.iter().find(|document| document["doc"] == span["doc"]).unwrap();
        let [start, end] = ["start", "end"].map(|edge| span[edge].as_u64().unwrap() as usize);
        let text = document["text"].as_str().unwrap().chars().take(end).skip(start);
        assert_eq!(span["text"], text.collect::<String>());
    }
}
