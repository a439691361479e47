//! Folders, standard input, manifests and shards.

use itertools::Itertools;

use super::drawing::docx;
use super::{pdf2clauses, texts};
use crate::running::{Scratch, run};

fn sentence(subject: &str) -> String {
    format!("The {subject} shall pay each invoice within thirty days after receiving it.")
}

#[test]
fn a_folder_names_its_corpus_its_copies_and_what_it_passes_over() {
    let scratch = Scratch::new();
    for (name, subject) in [
        ("a.TXT", "Buyer"),
        ("sub/é $b.md", "Seller"),
        ("z.txt", "Buyer"),
        (".hidden.txt", "Spy"),
        ("~$lock.docx", "Word"),
        ("logo.png", ""),
    ] {
        scratch.write(&format!("UK/{name}"), sentence(subject));
    }
    let ran = pdf2clauses(&[&scratch.path("UK/")]);
    assert!(
        ran.stderr.contains("UK/z.txt (of UK/a.TXT)") && ran.stderr.contains("UK/logo.png"),
        "{}",
        ran.stderr
    );
    let clauses = ran.records();
    assert_eq!(
        clauses.iter().map(|clause| &clause["doc"]).collect_vec(),
        ["UK/a.TXT", "UK/sub/é $b.md"]
    );
    assert_eq!(clauses[1]["corpus"], "UK");
    assert_eq!(clauses[0]["id"], pdf2clauses(&[&scratch.path("UK/z.txt")]).records()[0]["id"]);
}

#[test]
fn stdin_takes_any_format_and_may_be_empty() {
    let word = docx(&format!("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", sentence("Buyer")));
    for file in
        [word, format!("# Fees\n{}", sentence("**Buyer**")).into(), sentence("Buyer").into()]
    {
        assert_eq!(texts(&run::<&str>("pdf2clauses", &[], file).records()), [sentence("Buyer")]);
    }
    assert_eq!(pdf2clauses(&[]).output(), "");
}

#[test]
fn a_file_that_is_not_what_its_name_says_is_refused() {
    let scratch = Scratch::new();
    let error = |name, bytes: &[u8]| pdf2clauses(&[&scratch.write(name, bytes)]).error();
    assert!(error("a.pdf", &docx("")).contains("a.pdf: is not a PDF but a DOCX file"));
    assert!(error("b.docx", &docx("<w:p/>")[..60]).contains("b.docx: the DOCX file is cut off"));
    assert!(error("c.txt", b"one\ncaf\xe9").contains("c.txt: line 2: the text is not UTF-8"));
    assert!(error("d.txt", b" \n").contains("d.txt: the file holds no text"));
}

#[test]
fn tables_in_word_and_markdown_give_definitions() {
    let cell = |text: &str| format!("<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>");
    let rows = [["Fee", "the price in the order;"], ["“Term”", "Two years."]];
    let word = docx(&format!(
        "<w:tbl>{}</w:tbl>",
        rows.map(|row| format!("<w:tr>{}</w:tr>", row.map(cell).concat())).concat()
    ));
    let markdown = format!(
        "# Definitions\n\n|||\n|-|-|\n{}",
        rows.map(|row| format!("|{}|\n", row.join("|"))).concat()
    );
    for file in [word, markdown.into()] {
        let clauses = run("pdf2clauses", &["--min-words", "1"], file).records();
        assert_eq!(texts(&clauses), ["Fee the price in the order;", "“Term” Two years."]);
    }
}

#[test]
fn a_manifest_is_read_as_spreadsheets_save_it() {
    let scratch = Scratch::new();
    scratch.write("UK/a.txt", sentence("Buyer"));
    let read = |table: &str| {
        pdf2clauses(&["--manifest", &scratch.write("m.csv", table), &scratch.path("UK")])
    };
    let clean = read("file,type,page\nUK/a.txt,\"sale, goods\",3\nAU/a.txt,lease,4\n").records();
    assert_eq!([&clean[0]["type"], &clean[0]["manifest_page"]], ["sale, goods", "3"]);
    assert_eq!(
        read("\u{feff}Contracts;;\r\n\r\nType; File ;Page\r\nsale, goods;.\\UK\\A.txt;3\r\n;;\r\n")
            .records(),
        clean
    );
    assert!(read("file,type\nUK/b.txt,sale\n").stderr.contains("not in the manifest: UK/a.txt"));
    assert!(read("name,type\nUK/a.txt,sale\n").error().contains("\"file\" column"));
    assert!(
        read("file,type\nUK/a.txt,sale, goods\n")
            .error()
            .contains("m.csv:2: the row has more cells")
    );
}

#[test]
fn shards_and_threads_change_no_byte() {
    let output = |more: &[&str]| {
        pdf2clauses(&[&["--no-ocr", "--keep-going", "tests/layouts"], more].concat()).output()
    };
    let whole = output(&["--threads", "1"]);
    assert_eq!(output(&["--threads", "5"]), whole);
    assert_eq!(["1/3", "2/3", "3/3"].map(|shard| output(&["--shard", shard])).concat(), whole);
}

#[test]
fn one_run_can_write_clauses_and_documents() {
    let (scratch, file) = (Scratch::new(), "tests/layouts/chrome.pdf");
    assert_eq!(
        pdf2clauses(&["--documents-to", &scratch.path("documents"), file]).records().len(),
        42
    );
    assert_eq!(scratch.read("documents"), pdf2clauses(&["--documents", file]).output());
}
