use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::running::{Scratch, lines, parse_lines, run};

fn texts(args: &[&str], texts: &[&str]) -> Vec<String> {
    let clauses: Vec<_> = texts.iter().map(|text| json!({"text": text})).collect();
    let records = run("anonymise", args, lines(&clauses)).records();
    records.iter().map(|record| record["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_model_finds_what_no_rule_does() {
    let found = texts(
        &[],
        &[
            "Notices go to Priya Raghunathan or John Smith at the office in Wollongong.",
            "IN NO EVENT IS QUORVANT SYSTEMS LIABLE TO THE CUSTOMER FOR LOST PROFITS.",
            "A dispute may be referred to the Maritime Safety Commission by the Relevant Authority.",
            "The Supplier shall give the Buyer a Performance Bank Guarantee and an Exit Plan.",
            "The Contractor shall obtain approval from Sydney Water before digging.",
        ],
    );
    assert_eq!(found[0], "Notices go to <PERSON> or <PERSON> at the office in <LOCATION>.");
    assert_eq!(found[1], "IN NO EVENT IS <ORG> LIABLE TO THE CUSTOMER FOR LOST PROFITS.");
    assert_eq!(found[4], "The Contractor shall obtain approval from <ORG> before digging.");
    assert_eq!(found[2], "A dispute may be referred to the <ORG> by the Relevant Authority.");
    assert_eq!(
        found[3],
        "The Supplier shall give the Buyer a Performance Bank Guarantee and an Exit Plan."
    );
}

#[test]
fn a_definition_in_the_context_holds_in_other_documents() {
    let scratch = Scratch::new();
    let definition = json!({"corpus": "UK", "doc": "a.pdf", "text": "\"NPS\" means the Minister, as represented by the National Purchasing Service."});
    let context = scratch.write("raw.jsonl", lines(&[definition]));
    let clause = json!({"corpus": "UK", "doc": "b.pdf", "heading": "Audit by NPS", "text": "Keep the NPS records."});
    let matched = json!({"score": 0.5, "clauses": [clause]});
    let records = run("anonymise", &["--context", &context], lines(&[matched])).records();
    assert_eq!(records.len(), 1);
    assert_eq!(records[0]["score"], 0.5);
    assert_eq!(records[0]["clauses"][0]["text"], "Keep the <ORG> records.");
    assert_eq!(records[0]["clauses"][0]["heading"], "Audit by <ORG>");
}

#[test]
fn no_field_keeps_a_name_and_the_key_leads_back() {
    let scratch = Scratch::new();
    let clause = |id: &str| {
        json!({"id": id, "corpus": "zentrix", "doc": "zentrix-lease.pdf", "page": 2, "start": 5, "end": 40,
            "part": "Schedule of ZENTRIX fees", "text": "Zentrix Ltd shall pay the rent.", "type": "lease", "author": "Zentrix"})
    };
    let matched = json!({"id": "zentrix-1", "note": "Zentrix", "equivalent": true, "clauses": [clause("zentrix 7"), clause("UK-0123456789abcdef")]});
    let key = scratch.path("key.jsonl");
    let ran = run("anonymise", &["--keep", "type", "--key", &key], lines(&[matched]));
    assert!(ran.stderr.contains("fields dropped (see --keep): author, note"), "{}", ran.stderr);
    let output = ran.output();
    assert!(!output.to_lowercase().contains("zentrix"), "{output}");
    let matched = &parse_lines(&output)[0];
    let [first, second] = [0, 1].map(|n| &matched["clauses"][n]);
    assert_eq!(
        [&matched["equivalent"], &first["type"], &first["start"]],
        [&json!(true), &json!("lease"), &Value::Null]
    );
    assert_eq!((&first["doc"], &second["id"]), (&second["doc"], &json!("UK-0123456789abcdef")));
    let codes = parse_lines(&scratch.read("key.jsonl"));
    let original =
        |code: &Value| &codes.iter().find(|line| line["code"] == *code).unwrap()["original"];
    let originals = [&first["doc"], &first["id"], &first["corpus"], &matched["id"]].map(original);
    assert_eq!(originals, ["zentrix-lease.pdf", "zentrix 7", "zentrix", "zentrix-1"]);
    assert_eq!(std::fs::metadata(key).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_documents_code_does_not_depend_on_other_documents() {
    let clause = |doc: &str| json!({"corpus": "india", "doc": doc, "text": "Pay on time."});
    let alone = run::<&str>("anonymise", &[], lines(&[clause("a.pdf")])).records();
    let among = run::<&str>("anonymise", &[], lines(&[clause("a.pdf"), clause("b.pdf")])).records();
    assert_eq!(alone[0], among[0]);
    assert_ne!(among[0]["doc"], among[1]["doc"]);
    assert_eq!(alone[0]["corpus"], "india");
}

#[test]
fn a_publisher_goes_even_from_the_title_of_a_law() {
    let clause = json!({"publisher": "Grain Marketing Office", "text": "The GMO acts under the Grain Marketing Office Act 1990."});
    let records = run::<&str>("anonymise", &[], lines(&[clause])).records();
    assert_eq!(records[0]["text"], "The <ORG> acts under the <ORG> Act 1990.");
}

#[test]
fn the_users_lists_have_the_last_word() {
    let scratch = Scratch::new();
    let allow = scratch.write("allow.txt", "\u{feff}india\r\n\r\nZentrix\r\n");
    let deny = scratch.write("deny.txt", "# Code names\nproject blue\nWill Power\tperson\n北京\n");
    let text =
        "Zentrix Ltd and the Bank of India run Project Blue in India and 在北京的 with Will Power.";
    let expected = "Zentrix Ltd and the <ORG> run <ORG> in India and 在<ORG>的 with <PERSON>.";
    assert_eq!(texts(&["--allow", &allow, "--deny", &deny], &[text]), [expected]);
    let wrong = scratch.write("wrong.txt", "Acme\nJo\tfriend\n");
    let error = run("anonymise", &["--deny", &wrong], "").error();
    assert!(error.contains("wrong.txt:2: expected one name a line"), "{error}");
}

#[test]
fn deny_only_changes_nothing_else() {
    let scratch = Scratch::new();
    let deny = scratch.write("deny.txt", "Bluebird\n");
    let pair = |name: &str| {
        let text = format!("{name} pays <ORG> in India.");
        json!({"id": "my pair", "clauses": [{"id": "1", "doc": "doc-1", "heading": name, "text": text}], "split": "dev"})
    };
    let records =
        run("anonymise", &["--deny", &deny, "--deny-only"], lines(&[pair("Bluebird")])).records();
    assert_eq!(records, [pair("<ORG>")]);
}

#[test]
fn lists_what_went_and_what_remains() {
    let scratch = Scratch::new();
    let [remaining, replaced] = ["remaining", "replaced"].map(|name| scratch.path(name));
    let args = ["--remaining", &remaining, "--replaced", &replaced];
    texts(&args, &["The Buyer rings +44 20 7946 0123 about the Greenhouse for the Buyer."]);
    assert_eq!(
        scratch.read("remaining"),
        "word\tcount\tgroup\nGreenhouse\t1\trare\nBuyer\t2\tcommon\n"
    );
    assert_eq!(scratch.read("replaced"), "name\tcount\tkind\n'+44 20 7946 0123\t1\tPHONE\n");
}

#[test]
fn a_whole_document_is_read_like_its_sentences() {
    let document = |name| format!("The rent is due to {name} every month; ").repeat(5000);
    assert!(texts(&[], &[&document("Zentrix Ltd")]) == [document("<ORG>")]);
}

#[test]
fn other_scripts_go_through_whole() {
    let foreign = ["किरायेदार हर महीने किराया देगा।", "Арендатор обязан платить. 租户应按时付款。"];
    assert_eq!(texts(&[], &foreign), foreign);
}
