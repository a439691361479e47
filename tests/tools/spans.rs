use itertools::Itertools;
use serde_json::{Value, json};

use crate::running::{Scratch, make, parse_lines, run};

const SAMPLE: &str = "tests/contracts/UK/services-agreement.pdf";
const STORED_MODEL: &str = "tests/stored/spans-1.model";

fn texts<'a>(spans: &'a [Value], category: &str) -> Vec<&'a str> {
    let of_category = spans.iter().filter(|span| span["category"] == category);
    of_category.map(|span| span["text"].as_str().unwrap()).collect()
}

fn range(span: &Value) -> [usize; 2] {
    ["start", "end"].map(|edge| span[edge].as_u64().unwrap() as usize)
}

/// An invented contract in CUAD's layout, with a category of sentences and one of phrases.
fn lease(number: usize) -> Value {
    let (rent, animal) = (format!("£{}", 700 + 15 * number), ["dog", "cat", "parrot"][number % 3]);
    let pets = format!("The Tenant must not keep a {animal} or any other pet in the flat.");
    let mut clauses = [
        format!("The monthly rent is {rent} and is paid in advance."),
        format!("A deposit of £{} is held by the café's agent.", 2000 + number),
        "The Landlord shall repair the roof and the drains.".into(),
        pets.clone(),
        "Notices must be given in writing at the flat.".into(),
    ];
    clauses.rotate_left(number % 5);
    let (title, context) = (format!("lease {number}"), clauses.join("\n"));
    let question = |category, text: &str| {
        let start = context[..context.find(text).unwrap()].chars().count();
        let answers = [json!({"text": text, "answer_start": start})];
        json!({"id": format!("{title}__{category}"), "question": category, "answers": answers})
    };
    let qas = [question("Pets", &pets), question("Rent", &rent)];
    json!({"title": title, "paragraphs": [{"context": context, "qas": qas}]})
}

fn leases(numbers: std::ops::Range<usize>) -> String {
    json!({"data": numbers.map(lease).collect_vec()}).to_string()
}

#[track_caller]
fn assert_finds_pets_and_rent(model: &str) {
    let spans =
        run("spans", &["--by", model, "--min-probability", "0.5"], leases(31..32)).records();
    assert_eq!(
        texts(&spans, "Pets"),
        ["The Tenant must not keep a cat or any other pet in the flat."]
    );
    assert_eq!(texts(&spans, "Rent"), ["£1165"]);
}

#[test]
fn finds_the_clauses_and_the_names_of_a_contract() {
    let spans = run("spans", &[SAMPLE], "").records();
    let law = spans.iter().find(|span| span["category"] == "Governing Law").unwrap();
    assert!(law["text"].as_str().unwrap().ends_with("the law of England and Wales."));
    assert_eq!(law["page"], 4);
    assert!(texts(&spans, "Cap On Liability")[0].contains("£1,000,000"));
    assert!(texts(&spans, "Parties").contains(&"PELLINGHAM FACILITIES LIMITED"));
    assert_eq!(texts(&spans, "Source Code Escrow"), [""; 0]);
}

#[test]
fn the_whole_list_points_into_the_document_and_repeats_nothing() {
    let document = run("pdf2clauses", &["--documents", SAMPLE], "").output();
    let all = |threads| {
        run("spans", &["--documents", "--min-probability=0", "--threads", threads], &document)
            .output()
    };
    let output = all("1");
    assert_eq!(output, all("3"));
    let spans = parse_lines(&output);
    let text = parse_lines(&document)[0]["text"].as_str().unwrap().chars().collect_vec();
    for span in &spans {
        let [start, end] = range(span);
        assert_eq!(span["text"], String::from_iter(&text[start..end]));
    }
    for (a, b) in spans.iter().cartesian_product(&spans).filter(|(a, b)| a != b) {
        let ([a_start, a_end], [b_start, b_end]) = (range(a), range(b));
        let shared = a_end.min(b_end).saturating_sub(a_start.max(b_start));
        let joint = a_end.max(b_end) - a_start.min(b_start);
        assert!(a["category"] != b["category"] || 2 * shared <= joint, "{a} {b}");
    }
    assert!(texts(&spans, "Parties").iter().all(|name| name.split_whitespace().count() <= 14));
    assert_eq!(spans.iter().map(|span| &span["category"]).unique().count(), 41);
}

#[test]
fn lists_and_selects_categories() {
    let categories = run("spans", &["--list-categories"], "").records();
    assert_eq!(categories.len(), 41);
    assert_eq!(categories[0]["description"], "The name of the contract");
    let text = "This Agreement is governed by the laws of Victoria. Neither party may assign it.";
    let spans = run("spans", &["--category", "governing law"], text).records();
    assert_eq!(spans.iter().map(range).collect_vec(), [[0, 51]]);
    assert!(run("spans", &["--category", "Law"], text).error().contains("there are Document Name"));
}

#[test]
fn odd_texts_give_no_likely_span_and_no_fault() {
    assert_eq!(run::<&str>("spans", &[], "").output(), "");
    let document = |text: &str| format!("{}\n", json!({"doc": "odd", "text": text}));
    let odd =
        ["", "...", "契約", &"word ".repeat(2000), &"(a) ".repeat(500)].map(document).concat();
    assert_eq!(run("spans", &["--documents", "--min-probability=0.9"], odd).output(), "");
}

#[test]
fn learns_new_categories_alike_at_any_thread_count() {
    let scratch = Scratch::new();
    let [one, three] = ["1", "3"].map(|threads| {
        let model = scratch.path(threads);
        let report = run("spans", &["train", "--out", &model, "--threads", threads], leases(0..12));
        assert_eq!(report.records()[0]["ceiling"], 1.0);
        std::fs::read(model).unwrap()
    });
    assert!(one == three);
    assert_finds_pets_and_rent(&scratch.path("1"));
}

#[test]
fn a_stored_model_of_format_1_still_works() {
    assert_finds_pets_and_rent(STORED_MODEL);
}

#[test]
fn faults_in_training_files_are_named_and_leave_no_model() {
    let scratch = Scratch::new();
    let error =
        |json: &str| run("spans", &["train", "--out", &scratch.path("model")], json).error();
    assert!(error(&leases(0..3)).contains("needs 4 contracts with answers"));
    assert!(error(&leases(0..4).replace("lease 1__Pets", "q1")).contains("must be \"lease 1__\""));
    assert!(error(&leases(0..4).replace("lease 1", "lease 0")).contains("a second contract"));
    let shifted = leases(0..4).replace("\"context\":\"", "\"context\":\" ");
    assert!(error(&shifted).contains("is not at answer_start"));
    assert!(error("{\"text\":\"a clause\"}").contains("stdin: not in CUAD's layout"));
    assert!(!std::path::Path::new(&scratch.path("model")).exists());
}

#[test]
fn make_predicts_and_scores_a_split() {
    let scratch = Scratch::new();
    scratch.write("my $data/test.json", format!("\u{feff}{}\r\n", leases(40..43)));
    let folders =
        [format!("CUAD={}", scratch.path("my $data")), format!("OUT={}", scratch.path("out"))];
    let model = format!("SPANS_BY={STORED_MODEL}");
    let printed = make(&["-s", "cuad", "SPLIT=test", &model, &folders[0], &folders[1]]).records();
    assert_eq!((&printed[0]["aupr"], &printed[0]["answers"]), (&json!(1.0), &json!(6)));
    assert!(scratch.read("out/cuad/test.spans.jsonl").contains("\"doc\":\"lease 42\""));
}

/// The expected values are those of `scripts/peers/spans_transformers.py`.
#[test]
fn asks_as_transformers_does_and_looks_past_the_first_window() {
    let best = |flags: &[&str], text: &str| {
        let flags = [&["--documents", "--ask", "Who repairs the roof?"], flags].concat();
        run("spans", &flags, json!({"doc": "lease", "text": text}).to_string()).records().remove(0)
    };
    let text = "The café's rent is £700. Ms Quillfeather shall repair the roof and the drains.";
    let exact = best(&["--exact"], text);
    assert_eq!((range(&exact), &exact["category"]), ([25, 40], &json!("Who repairs the roof?")));
    assert!((exact["probability"].as_f64().unwrap() - 0.9251).abs() < 1e-3, "{exact}");
    let long = "Notices must be given in writing at the flat. ".repeat(45) + text;
    assert_eq!(range(&best(&[], &long)), [46 * 45 + 25, 46 * 45 + 40]);
}
