use serde_json::{Value, json};

use crate::browser::Browser;
use crate::report::{contract, show};
use crate::running::{Scratch, lines};

#[test]
fn a_review_says_what_is_absent_what_differs_and_what_was_not_compared() {
    let (Some(browser), scratch) = (Browser::start(), Scratch::new()) else { return };
    let sentences = [
        ("1", "The Buyer shall pay each invoice within 90 days."),
        ("2", "The Supplier shall be liable for any loss of data that it causes."),
        ("3", "<b>Time</b> matters."),
    ];
    let (document, mine) = contract("mine/a.pdf", &sentences);
    let (copy, copied) = contract("UK/copy.pdf", &sentences);
    let (other, theirs) = contract(
        "UK/b.pdf",
        &[
            ("7.1", "Invoices must be paid in 30 days."),
            ("7.2", "The Supplier shall not be liable for any loss of data that it causes."),
            ("8", "The Supplier shall indemnify and hold harmless the Buyer."),
            ("9", "Notices are written."),
        ],
    );
    let ranking = |(query, scores): (&Value, [f64; 4])| {
        let hits = copied.iter().zip([1.0; 3]).chain(theirs.iter().zip(scores));
        let hits: Vec<_> = hits
            .map(|(hit, score)| json!({"corpus": "UK", "id": hit["id"], "score": score}))
            .collect();
        json!({"query": query, "by": "equivalence", "hits": hits})
    };
    let scores = [[0.9, 0.1, 0.0, 0.0], [0.0, 0.2, 0.3, 0.0], [0.1, 0.0, 0.2, 0.3]];
    let records: Vec<_> = mine.iter().zip(scores).map(ranking).rev().chain([document]).collect();
    let corpus = scratch.write("UK.jsonl", lines(copied.iter().chain(&theirs)));
    let context = scratch.write("documents.jsonl", lines(&[copy, other]));
    let args = ["--review", "--corpus", &corpus, "--context", &context];
    show(&browser, &scratch, &args, &records);

    let summary = &browser.texts("#summary")[0];
    assert!(
        summary.contains("not thereby safe") && summary.contains("(UK/copy.pdf) was left out"),
        "{summary}"
    );
    assert_eq!(browser.texts("#absent tbody th"), ["Indemnity"]);
    let differing = browser.texts(".differing td:not(:first-child)");
    assert_eq!(
        differing,
        [
            "duty",
            "Supplier shall be liable for any",
            "UK Supplier shall not be liable for",
            "period",
            "90 days",
            "UK 30 days"
        ]
    );
    assert_eq!(
        browser.texts(".mine .text"),
        sentences.map(|(number, text)| format!("{number} {text}"))
    );
    assert_eq!(browser.texts(".uncompared"), ["😀 Title", "Signed"]);
    assert_eq!(browser.texts(".mine .tag"), ["Payment"]);
    browser.click(".nearest > summary");
    assert_eq!(
        browser.texts(".nearest > .text"),
        [3, 2, 0].map(|at| theirs[at]["text"].as_str().unwrap())
    );
    browser.click("#clause-0 summary");
    browser.wait_for(".section", "7.2 The Supplier shall not");

    let checklist = scratch.write("checklist.txt", "\u{feff}Timing: time + matter*\r\n");
    show(&browser, &scratch, &[&args[..], &["--checklist", &checklist]].concat(), &records);
    assert_eq!(browser.texts(".mine .tag"), ["Timing"]);
    browser.assert_no_errors();
}
