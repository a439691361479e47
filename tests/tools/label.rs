use std::process::Stdio;

use serde_json::{Value, json};

use crate::browser::{Background, Browser, announced, client};
use crate::running::{Ran, Scratch, lines, run, tool};

const MARKUP: &str = "=HYPERLINK(\"x\"); <img src=x onerror=alert(1)> शुल्क, is due in 30 days.";

/// A scratch folder with three pairs in `dev.jsonl`.
struct Desk(Scratch);

impl Desk {
    fn new() -> Self {
        let pair = |(id, text)| {
            let clauses = [
                json!({"corpus": "AU", "text": text}),
                json!({"corpus": "UK", "text": "It is due in 45 days."}),
            ];
            json!({"id": id, "clauses": clauses, "split": "dev"})
        };
        let scratch = Scratch::new();
        let pairs =
            [("0012e45", MARKUP), ("p2", "The second\nclause."), ("p3", "The third.")].map(pair);
        scratch.write("dev.jsonl", lines(&pairs));
        Self(scratch)
    }

    fn label(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
        run("label", &[args, &["--labels", &self.0.path("labels")]].concat(), stdin)
    }

    fn import(&self, labeller: &str, answers: impl AsRef<[u8]>) -> Ran {
        self.label(
            &["import", "--labeller", labeller, "--pairs", &self.0.path("dev.jsonl")],
            answers,
        )
    }

    fn merged(&self) -> Value {
        let pairs = self.label(&["merge", &self.0.path("dev.jsonl")], "").records();
        pairs.iter().map(|pair| pair["equivalent"].clone()).collect()
    }

    fn serve(&self, args: &[&str]) -> (Background, String) {
        let mut command = tool("label");
        command.args([
            "serve",
            &self.0.path("dev.jsonl"),
            "--port",
            "0",
            "--labels",
            &self.0.path("labels"),
        ]);
        let mut server = Background(command.args(args).stderr(Stdio::piped()).spawn().unwrap());
        let url = announced(server.0.stderr.take().unwrap(), ") at ");
        (server, url)
    }
}

#[test]
fn a_person_labels_resumes_and_adjudicates_from_the_keyboard() {
    let Some(browser) = Browser::start() else { return };
    let desk = Desk::new();
    let press = |key, progress| {
        browser.press(key);
        browser.wait_for("#progress", progress);
    };
    let (server, url) = desk.serve(&["--labeller", "First"]);
    browser.open(&url);
    assert_eq!(browser.texts(".text")[0], MARKUP);
    assert_eq!(browser.texts(".text .term"), ["30 days", "45 days"]);
    assert!(!std::fs::exists(desk.0.path("labels")).unwrap());
    press("n", "1 of 3");
    press("u", "0 of 3");
    press("e", "1 of 3");
    press("s", "1 skipped");
    drop(server);
    assert_eq!(desk.merged(), json!([true, null, null]));
    assert_eq!(desk.0.read("labels/frozen/dev.jsonl").lines().count(), 3);

    let (_server, url) = desk.serve(&["--labeller", "first"]);
    browser.open(&url);
    assert_eq!(browser.texts(".text")[0], "The third.");
    press("N", "2 of 3");
    press("e", "3 of 3");
    browser.wait_for("#done", "Every pair");

    desk.import("second", "id,equivalent\n0012e45,yes\np2,no\np3,no").output();
    assert_eq!(desk.merged(), json!([true, null, false]));
    let (_server, url) = desk.serve(&["--labeller", "first", "--adjudicate"]);
    browser.open(&url);
    assert_eq!(browser.texts("#answers"), ["first: equivalent · second: not equivalent"]);
    press("n", "1 of 1");
    assert_eq!(desk.merged(), json!([true, false, false]));
    browser.assert_no_errors();

    let agreement = &run("score", &["agreement", &desk.0.path("labels")], "").records()[0];
    assert!((agreement["kappa"].as_f64().unwrap() - 0.4).abs() < 1e-12);
    assert_eq!(agreement["disagreements"][0]["id"], "p2");
}

#[test]
fn the_server_refuses_other_sites_and_stale_pages() {
    let (desk, client) = (Desk::new(), client());
    let (_server, url) = desk.serve(&["--labeller", "a"]);
    assert!(url.starts_with("http://127.0.0.1:"));
    let page = client.get(&url).send().unwrap().text().unwrap();
    let path = regex::Regex::new(r"answer/\w+/equivalent").unwrap().find(&page).unwrap().as_str();
    let answer = format!("{url}{path}");
    for (name, value) in [
        ("Origin", "http://other.invalid"),
        ("Origin", "null"),
        ("Host", "other.invalid"),
        ("Sec-Fetch-Site", "cross-site"),
    ] {
        assert_eq!(client.post(&answer).header(name, value).send().unwrap().status(), 403);
        assert_eq!(client.get(&url).header(name, value).send().unwrap().status(), 403);
    }
    assert_eq!(client.get(&answer).send().unwrap().status(), 404);
    assert_eq!(desk.merged(), json!([null, null, null]));
    assert_eq!(client.post(&answer).send().unwrap().status(), 200);
    assert_eq!(client.post(&answer).send().unwrap().status(), 409);
    assert_eq!(desk.merged(), json!([true, null, null]));
}

#[test]
fn an_answer_that_cannot_be_saved_is_asked_again() {
    let (desk, client) = (Desk::new(), client());
    let (_server, url) = desk.serve(&["--labeller", "a"]);
    let page = client.get(&url).send().unwrap().text().unwrap();
    let path = regex::Regex::new(r"answer/\w+/equivalent").unwrap().find(&page).unwrap().as_str();
    desk.0.write("labels/answers", "a file where the folder should be");
    let page = client.post(format!("{url}{path}")).send().unwrap().text().unwrap();
    assert!(page.contains("NOT saved") && page.contains(path), "{page}");
}

#[test]
fn a_sheet_comes_back_as_spreadsheets_save_it() {
    for (separator, top) in [(b',', "\u{feff}"), (b';', "sep=;\r\n"), (b'\t', "Dev pairs\r\n\r\n")]
    {
        let desk = Desk::new();
        let sheet = desk.label(&["export", &desk.0.path("dev.jsonl")], "").output();
        assert!(
            sheet.starts_with('\u{feff}') && sheet.contains("'0012e45,AU,\"'=HYPERLINK"),
            "{sheet}"
        );
        let mut saved = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::from(top));
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(sheet.as_bytes());
        for (row, answer) in reader.records().zip(["Equivalent ", "YES", "0", ""]) {
            let row = row.unwrap();
            let id = row[0].replace("'0012e45", "1.2E+46");
            saved.write_record([&id, &row[2], &row[4], answer]).unwrap();
        }
        let saved = saved.into_inner().unwrap();
        assert_eq!(desk.label(&["import", "--labeller", "a"], &saved).records().len(), 2);
        assert_eq!(desk.merged(), json!([true, false, null]));
        desk.import("a", &saved).output();
        assert_eq!(desk.0.read("labels/answers/a.jsonl").lines().count(), 2);
    }
}

#[test]
fn an_import_stores_all_or_nothing_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.import("a", "id,equivalent\np2,yes").output();
    let journal = desk.0.read("labels/answers/a.jsonl");
    for (rows, cause) in [
        ("p3,yes\np2,maybe", "row 3: \"maybe\" is no answer"),
        ("p3,yes\np9,no", "row 3: the pair \"p9\" is unknown"),
        ("p3,yes\np3,no", "row 3: an earlier row"),
        ("p3,yes\np2,no", "row 3: a gave the other answer"),
        ("p2,yes,The third.,It is due in 45 days.", "row 2: the clauses are another pair's"),
    ] {
        let error = desk.import("a", format!("id,equivalent,clause_a,clause_b\n{rows}")).error();
        assert!(error.contains(cause), "{error}");
        assert_eq!(desk.0.read("labels/answers/a.jsonl"), journal);
    }
    assert!(desk.import("../a", "").error().contains("a labeller's name"));
    desk.label(&["import", "--labeller", "a", "--revise"], "id,equivalent\np2,no").output();
    assert!(desk.0.read("labels/answers/a.jsonl").starts_with(&journal));
    assert_eq!(desk.merged(), json!([null, false, null]));
}

#[test]
fn label_studio_tasks_come_back_with_their_users() {
    let desk = Desk::new();
    let tasks =
        desk.label(&["export", &desk.0.path("dev.jsonl"), "--format", "label-studio"], "").output();
    let mut tasks: Value = serde_json::from_str(&tasks).unwrap();
    let said = |user, choice, cancelled| json!({"completed_by": user, "was_cancelled": cancelled, "result": [{"value": {"choices": [choice]}}]});
    tasks[0]["annotations"] =
        json!([said(1, "Not equivalent", false), said(2, "Equivalent", true)]);
    tasks[1]["annotations"] =
        json!([said(1, "Equivalent", false), said(2, "Not equivalent", false)]);
    desk.import("firm", format!("{tasks:#}")).output();
    assert_eq!(desk.merged(), json!([false, null, null]));
    assert_eq!(desk.0.read("labels/answers/firm-2.jsonl").lines().count(), 1);

    let mut flat = tasks[2]["data"].clone();
    (flat["id"], flat["equivalent"]) = (17.into(), "Equivalent".into());
    desk.import("firm", json!([flat]).to_string()).output();
    assert_eq!(desk.merged(), json!([false, null, true]));
}

#[test]
fn format_1_keeps_opening() {
    let pairs =
        run("label", &["merge", "--stored", "--labels", "tests/stored/labels-1"], "").records();
    assert_eq!(
        pairs.iter().map(|pair| pair["equivalent"].as_bool()).collect::<Vec<_>>(),
        [Some(true), Some(false), None]
    );
}

#[test]
fn agreement_reads_one_file_of_labelled_pairs_per_labeller() {
    let scratch = Scratch::new();
    let file = |labels: &str| {
        lines(
            &labels
                .chars()
                .zip(0..)
                .map(|(label, id)| json!({"id": id, "equivalent": label == 'y'}))
                .collect::<Vec<_>>(),
        )
    };
    let args = ["agreement", "--gold", &scratch.write("gold", file("yynn"))];
    let agreement = &run("score", &args, file("ynnny")).records()[0];
    assert_eq!(
        [&agreement["kappa"], &agreement["agreement"], &agreement["pairs"]],
        [&json!(0.5), &json!(0.75), &json!(4)]
    );
}
