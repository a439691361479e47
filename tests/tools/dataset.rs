//! The Makefile from the sample contracts to a labelled dataset, a report and a review.

use itertools::Itertools;
use serde_json::Value;

use crate::browser::Browser;
use crate::running::{self, Ran, Scratch, parse_lines, repository};

const FILES: [&str; 3] =
    ["AU/services-agreement.pdf", "IN/services-agreement.pdf", "UK/services-agreement.pdf"];

fn add_contract(scratch: &Scratch, file: &str) {
    let sample = std::fs::read(repository().join("tests/contracts").join(file)).unwrap();
    scratch.write(&format!("contracts/{file}"), sample);
}

fn make(scratch: &Scratch, args: &[&str]) -> Ran {
    let makefile = repository().join("Makefile");
    let here = ["-C", &scratch.path(""), "-f", makefile.to_str().unwrap(), "CONTRACTS=contracts"];
    running::make(&[&here, args].concat())
}

#[test]
fn labels_outlive_new_contracts_and_the_output_folder() {
    let scratch = Scratch::new();
    FILES.iter().for_each(|file| add_contract(&scratch, file));
    scratch.write(
        "contracts/manifest.csv",
        "file,licence\nAU/services-agreement.pdf,MIT\nUK/services-agreement.pdf,MIT\n",
    );
    make(&scratch, &["all", "export-dev", "LABELLER=o'n e"]).output();
    assert!(scratch.read("out/dataset/README.md").contains("Licence unknown for 1 of"));
    assert!(scratch.read("out/report.html").contains("From pages to matches"));
    assert!(!scratch.read("out/dataset/train.jsonl").contains("services-agreement"));
    let (test, sheet) = (scratch.read("out/dataset/test.jsonl"), "labels/sheets/dev-o'n e.csv");
    scratch.write(sheet, scratch.read(sheet).replace(",,\r\n", ",yes,\r\n"));
    assert!(make(&scratch, &["export-dev", "LABELLER=o'n e"]).error().contains("may hold answers"));

    std::fs::remove_dir_all(scratch.path("out")).unwrap();
    ["AU/nda.pdf", "IN/nda.pdf", "UK/nda.pdf"].iter().for_each(|file| add_contract(&scratch, file));
    make(&scratch, &["import-dev", "LABELLER=o'n e"]).output();
    make(&scratch, &["dev-split"]).output();
    let dev = parse_lines(&scratch.read("out/dataset/dev.jsonl"));
    assert!(dev.len() >= 3 && dev.iter().all(|pair| pair["equivalent"] == true));
    assert_eq!(scratch.read("out/dataset/test.jsonl"), test);

    let words = dev[0]["clauses"][0]["text"].as_str().unwrap().split(' ');
    let name = words
        .filter(|word| word.chars().all(char::is_alphabetic))
        .max_by_key(|word| word.len())
        .unwrap();
    scratch.write("contracts/deny.txt", name);
    make(&scratch, &["dataset", "KNOWN_LICENCES=1"]).output();
    let dev = parse_lines(&scratch.read("out/dataset/dev.jsonl"));
    let corpora = |pair: &Value| [0, 1].map(|side| pair["clauses"][side]["corpus"].clone());
    assert!(
        !dev.is_empty()
            && dev.iter().all(|pair| pair["equivalent"] == true && corpora(pair) == ["AU", "UK"])
    );
    assert!(
        !dev[0]["clauses"][0]["text"].as_str().unwrap().split(' ').any(|word| word == name),
        "{name} in {}",
        dev[0]
    );
}

#[test]
fn a_contract_is_reviewed_against_the_other_corpora_or_its_own_draft() {
    let (Some(browser), scratch) = (Browser::start(), Scratch::new()) else { return };
    FILES.iter().chain(&["IN/nda.pdf"]).for_each(|file| add_contract(&scratch, file));
    let review = |args: &[&str]| {
        make(&scratch, &[&["review"], args].concat()).output();
        browser.open(&scratch.path("out/review.html"));
        browser.texts(".columns div")
    };
    let mine = "DOC=my $1 'contract', é.pdf";
    std::fs::copy(scratch.path("contracts/IN/services-agreement.pdf"), scratch.path(&mine[4..]))
        .unwrap();
    assert_eq!(review(&[mine]), ["Yours", "AU", "UK"]);
    assert!(
        browser.texts("#absent tbody th").iter().any(|name| name.starts_with("Data protection"))
    );
    assert!(browser.texts(".differing b").contains(&"15 (fifteen) days".into()));
    assert!(browser.texts(".mine .tag").contains(&"Governing Law".into()));

    assert_eq!(review(&[mine, "AGAINST=IN"]), ["Yours", "IN"]);
    let sources = browser.evaluate(
        "[...document.querySelectorAll('.theirs .source')].map(e => e.textContent.split(' ')[0])",
    );
    assert_eq!(sources.as_array().unwrap().iter().all_equal_value().ok().unwrap(), "nda.pdf");

    let draft = |days| {
        format!(
            "1. The Buyer shall pay each invoice within {days} days.\n\n2. Time is of the essence.\n"
        )
    };
    scratch.write("new.txt", draft(90));
    scratch.write("drafts/old one.txt", draft(30));
    assert_eq!(
        review(&["DOC=new.txt", "AGAINST=UK 'drafts/old one.txt'"]),
        ["Yours", "UK", "drafts"]
    );
    assert!(browser.texts(".differing td div").contains(&"drafts 30 days".into()));
    assert!(
        make(&scratch, &["review", mine, "AGAINST=FR"]).error().contains("AGAINST names \"FR\"")
    );
}
