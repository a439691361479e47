use serde_json::{Value, json};

use crate::browser::{Browser, ENTER, HOME, TAB};
use crate::running::{Scratch, lines, run};

const MARKUP: &str = "=1+1 </script><!--<img src=x onerror=alert(1)> 😀 is capped at 10%.";

/// A document, and its clauses: each line is a section's number and a sentence.
pub fn contract(doc: &str, sentences: &[(&str, &str)]) -> (Value, Vec<Value>) {
    let (corpus, mut text, mut clauses) =
        (doc.split('/').next(), String::from("😀 Title\n"), Vec::new());
    for (section, sentence) in sentences {
        text += &format!("{section} ");
        let start = text.chars().count();
        text += &format!("{sentence}\n");
        clauses.push(json!({
            "id": format!("{doc}#{section}"), "corpus": corpus, "doc": doc, "page": 3, "section": section,
            "start": start, "end": start + sentence.chars().count(), "text": sentence,
        }));
    }
    (json!({"doc": doc, "text": text + "Signed"}), clauses)
}

pub fn show(browser: &Browser, scratch: &Scratch, args: &[&str], records: &[Value]) {
    browser.open(&scratch.write("page.html", run("report", args, lines(records)).output()));
}

#[test]
fn ten_thousand_matches_can_be_searched_opened_and_downloaded() {
    let (Some(browser), scratch) = (Browser::start(), Scratch::new()) else { return };
    let (document, ours) = contract(
        "IN/a.pdf",
        &[("1.1", "Pay."), ("2.1", MARKUP), ("2.2", "Fraud is not."), ("3", "Law.")],
    );
    let (_, theirs) = contract("UK/b.pdf", &[("9", "Liability is not capped at 20%.")]);
    let filler = |number| json!({"score": 0.2, "clauses": [{"corpus": "AU", "text": format!("Clause {number}")}, theirs[0]]});
    let mut matches: Vec<_> = (1..10_000).map(filler).collect();
    matches.push(
        json!({"id": "m", "score": 0.9, "clause_type": "cap", "clauses": [ours[1], theirs[0]]}),
    );
    let context = scratch.write("context.jsonl", lines([&document].into_iter().chain(&ours)));
    show(&browser, &scratch, &["--context", &context], &matches);
    assert_eq!(browser.texts("#count"), ["10,000 matches, showing 1–25"]);
    browser.press("n");
    assert_eq!(browser.texts(".match b")[0], "Match 26");
    browser.evaluate("dispatchEvent(new Event('beforeprint'))");
    assert_eq!(browser.texts(".match").len(), 500);
    browser.evaluate("dispatchEvent(new Event('afterprint'))");

    browser.press(&format!("/\"IS CAPPED\" a.pdf{ENTER}o"));
    browser.wait_for(".section mark", MARKUP);
    assert_eq!(browser.texts(".section"), [format!("2.1 {MARKUP}\n2.2 Fraud is not.")]);
    assert_eq!(browser.texts(".source")[0], "IN a.pdf · PDF page 3 · 2.1");
    assert_eq!(browser.texts("p.text")[0], MARKUP);
    assert_eq!(
        browser.texts(".callouts li"),
        ["amount 20% here, 10% in IN", "negation not here, none in IN"]
    );

    browser.evaluate("void (URL.createObjectURL = blob => { window.sheet = blob; return '#'; })");
    browser.evaluate("void (HTMLAnchorElement.prototype.click = () => {})");
    browser.click("#download");
    let sheet = browser.evaluate("sheet.text()");
    let rows: Vec<_> = csv::Reader::from_reader(sheet.as_str().unwrap().as_bytes())
        .into_records()
        .flatten()
        .collect();
    assert_eq!((rows.len(), &rows[0][10], &rows[1][4]), (2, &*format!("'{MARKUP}"), "UK"));

    for (filter, value, count) in
        [("least", "0.5", "1"), ("type", "cap", "1"), ("origin", "corpus:AU", "9,999")]
    {
        browser.open(&scratch.path("page.html"));
        let control =
            format!("Object.assign(document.getElementById('{filter}'), {{value: '{value}'}})");
        browser
            .evaluate(&format!("{control}.dispatchEvent(new Event('input', {{bubbles: true}}))"));
        assert!(browser.texts("#count")[0].starts_with(&format!("{count} of 10,000")), "{filter}");
    }
    browser.assert_no_errors();
}

#[test]
fn the_slider_moves_passages_between_found_and_not_found() {
    let (Some(browser), scratch) = (Browser::start(), Scratch::new()) else { return };
    let (document, clauses) = contract("a.pdf", &[("1", MARKUP), ("2", "English law applies.")]);
    let span = |at: usize, category, probability| {
        let Value::Object(mut span) = clauses[at].clone() else { unreachable!() };
        span.extend([
            ("category".into(), json!(category)),
            ("probability".into(), json!(probability)),
        ]);
        Value::from(span)
    };
    let mut records = [document, span(0, "Cap on Liability", 0.9), span(1, "Governing Law", 0.1)];
    show(&browser, &scratch, &[], &records);
    assert_eq!(browser.texts("#contract mark"), [MARKUP]);
    assert_eq!(browser.texts("#contract"), [records[0]["text"].as_str().unwrap()]);
    assert!(browser.texts("#not-found")[0].contains("Governing Law"));
    browser.press(&format!("{TAB}{HOME}"));
    assert_eq!(browser.texts("#found h3").len(), 2);
    let not_found = &browser.texts("#not-found")[0];
    assert!(!not_found.contains("Governing Law") && not_found.contains("Insurance"), "{not_found}");
    browser.assert_no_errors();

    records[1]["start"] = 0.into();
    assert!(
        run::<&str>("report", &[], lines(&records)).error().contains("is not that document's text")
    );
}

#[test]
fn scores_become_a_curve_a_matrix_and_a_funnel() {
    let (Some(browser), scratch) = (Browser::start(), Scratch::new()) else { return };
    let pair = |(equivalent, predicted)| {
        let text = format!("{equivalent} {predicted}");
        json!({"clauses": [{"corpus": "A", "text": text}, {"corpus": "B", "text": "b"}], "equivalent": equivalent, "predicted": predicted})
    };
    let pairs = lines(&[(true, true), (true, false), (false, false)].map(pair));
    let mut scores =
        ["labels", "dataset"].map(|what| run("score", &[what], &pairs).records()).concat();
    let curve = json!([{"precision": null, "recall": 0.0}, {"precision": 0.75, "recall": 0.5}]);
    scores.push(json!({"aupr": 0.375, "curve": curve}));
    show(&browser, &scratch, &[], &scores);
    assert_eq!(browser.texts(".confusion tbody td"), ["1", "0", "1", "1"]);
    assert_eq!(browser.texts(".funnel tbody .number"), ["3", "1", "4"]);
    assert_eq!(
        browser.evaluate("document.querySelector('polyline').getAttribute('points')"),
        "50.00,25.00"
    );
    browser.assert_no_errors();
}

#[test]
fn other_records_are_refused_with_the_remedy() {
    let error = |record: Value| run::<&str>("report", &[], lines([&record])).error();
    assert!(
        error(json!({"name": "x"}))
            .contains("stdin:1: the fields [\"name\"] are not those of a match")
    );
    assert!(error(json!({"id": "1", "text": "x"})).contains("pdf2clauses --documents"));
    assert!(error(json!({"query": {"text": "x"}, "hits": []})).contains("`pair`"));
}
