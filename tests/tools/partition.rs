use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::running::{Scratch, lines, parse_lines, run};

const SPLITS: [&str; 3] = ["train", "dev", "test"];

/// Triplets of unlike texts from 20 documents a corpus. One in ten scores high.
pub fn matches(numbers: Range<u64>) -> Vec<Value> {
    let triplet = |number| {
        let mut random = ChaCha8Rng::seed_from_u64(number);
        let clauses = ["IN", "AU", "UK"].map(|corpus| {
            let text: String = (0..60).map(|_| random.random_range('a'..='z')).collect();
            let doc = format!("{corpus}/{}", random.random_range(0..20));
            json!({"id": format!("{corpus}{number}"), "corpus": corpus, "doc": doc, "text": text})
        });
        json!({"id": format!("m{number}"), "score": if number % 10 == 0 { 0.9 } else { 0.1 }, "clauses": clauses})
    };
    numbers.map(triplet).collect()
}

pub fn partition(scratch: &Scratch, matches: &[Value], args: &[&str]) -> [Vec<Value>; 3] {
    let (out, labels) = (scratch.path("pairs"), scratch.path("labels"));
    run("partition", &[&["--out", &out, "--labels", &labels], args].concat(), lines(matches))
        .output();
    SPLITS.map(|split| parse_lines(&scratch.read(&format!("pairs/{split}.jsonl"))))
}

#[track_caller]
fn assert_apart(splits: &[Vec<Value>; 3], key: impl Fn(&Value) -> String) {
    let mut homes = BTreeMap::new();
    for (split, pairs) in splits.iter().enumerate() {
        for key in pairs.iter().flat_map(|pair| pair["clauses"].as_array().unwrap()).map(&key) {
            assert_eq!(*homes.entry(key.clone()).or_insert(split), split, "{key} is in two splits");
        }
    }
}

/// Near-duplicates in these tests differ only in their ends.
fn opening(clause: &Value) -> String {
    clause["text"].as_str().unwrap()[..50].into()
}

fn near_duplicate(clause: &Value) -> Value {
    format!("{} too", clause["text"].as_str().unwrap()).into()
}

#[test]
fn writes_pairs_in_the_papers_proportions_without_scores() {
    let (scratch, mut matches) = (Scratch::new(), matches(0..491));
    let splits = partition(&scratch, &matches, &[]);
    assert_eq!(splits.each_ref().map(Vec::len), [421 * 3, 20 * 3, 50 * 3]);
    let to_label =
        |pairs: &Vec<Value>| pairs.iter().filter(|pair| pair["to_label"] == true).count();
    assert_eq!(splits.each_ref().map(to_label), [90, 60, 150]);
    let corpora = |pair: &Value| {
        [0, 1].map(|side| pair["clauses"][side]["corpus"].as_str().unwrap().to_owned())
    };
    assert_eq!(
        splits[1][..3].iter().map(corpora).collect_vec(),
        [["AU", "UK"], ["UK", "IN"], ["IN", "AU"]]
    );
    assert!(!scratch.read("pairs/train.jsonl").contains("\"score\""));
    assert!(!std::fs::exists(scratch.path("labels")).unwrap());

    matches.reverse();
    assert_eq!(partition(&scratch, &matches, &["--threads", "1"]), splits);
    assert_ne!(partition(&scratch, &matches, &["--seed", "1"]), splits);
}

#[test]
fn near_duplicates_stay_in_one_split() {
    let mut matches = matches(0..200);
    for index in (0..150).step_by(2) {
        matches[index]["clauses"][1]["text"] = near_duplicate(&matches[index + 1]["clauses"][2]);
    }
    let splits = partition(&Scratch::new(), &matches, &["--dev", "41", "--test", "25%"]);
    assert_eq!(splits.each_ref().map(Vec::len), [109 * 3, 41 * 3, 50 * 3]);
    assert_apart(&splits, opening);
}

#[test]
fn by_doc_keeps_documents_apart() {
    let splits = partition(&Scratch::new(), &matches(0..1500), &["--by", "doc"]);
    assert_apart(&splits, |clause| clause["doc"].to_string());
    let [train, dev, test] = splits.map(|pairs| pairs.len() / 3);
    assert!(train > 100 && test > dev && dev > 5, "{train} {dev} {test}");
}

#[test]
fn bands_give_every_split_its_high_scores() {
    for pairs in partition(&Scratch::new(), &matches(0..1500), &["--bands", "5"]) {
        let drawn = pairs.iter().filter(|pair| pair["to_label"] == true).collect_vec();
        let high =
            drawn.iter().filter(|pair| pair["match"].as_str().unwrap().ends_with('0')).count();
        assert!(
            (0.3..0.7).contains(&(high as f64 / drawn.len() as f64)),
            "{high} of {}",
            drawn.len()
        );
    }
}

#[test]
fn labelling_freezes_dev_and_test_and_keeps_labelled_pairs() {
    let scratch = Scratch::new();
    let [train, dev, test] = partition(&scratch, &matches(0..100), &[]);
    let mut labelled = train.iter().find(|pair| pair["to_label"] == true).unwrap().clone();
    labelled["equivalent"] = true.into();
    let (labels, pairs) = (scratch.path("labels"), scratch.path("pairs/train.jsonl"));
    let args = ["import", "--labels", &labels, "--labeller", "a", "--pairs", &pairs];
    run("label", &args, lines([&labelled])).output();
    std::fs::remove_dir_all(scratch.path("pairs")).unwrap();

    let mut others = matches(100..400);
    others[0]["clauses"][0]["text"] = near_duplicate(&test[0]["clauses"][0]);
    let splits = partition(&scratch, &others, &["--seed", "5"]);
    assert_eq!((&splits[1], &splits[2]), (&dev, &test));
    assert_eq!(splits[0].len(), 299 * 3 + 1);
    assert_apart(&splits, opening);
    assert_eq!(
        run("label", &["merge", "--labelled", "--labels", &labels, &pairs], "").records()[0]["id"],
        labelled["id"]
    );
}

#[test]
fn labelling_changes_no_byte_while_the_matches_stay() {
    let (scratch, matches) = (Scratch::new(), matches(0..300));
    let before = partition(&scratch, &matches, &["--bands", "5"]);
    run("label", &["export", "--labels", &scratch.path("labels")], lines(&before[0][..200]))
        .output();
    assert_eq!(partition(&scratch, &matches, &["--bands", "5"]), before);
}

#[test]
fn unknown_licences_can_be_left_out() {
    let mut matches = matches(0..30);
    for found in &mut matches {
        for (side, licence) in ["Not stated", "MIT", "OGL"].into_iter().enumerate() {
            found["clauses"][side]["licence"] = licence.into();
        }
    }
    let pairs = partition(&Scratch::new(), &matches, &["--known-licences"]).concat();
    let clauses = pairs.iter().flat_map(|pair| pair["clauses"].as_array().unwrap());
    let corpora: BTreeSet<_> = clauses.map(|clause| clause["corpus"].as_str().unwrap()).collect();
    assert_eq!((pairs.len(), corpora), (30, BTreeSet::from(["AU", "UK"])));
}

#[test]
fn any_number_of_corpora_gives_every_pair_once() {
    for count in 2..=6 {
        let clauses =
            (0..count).map(|n| json!({"corpus": n, "text": format!("clause {n}")})).collect_vec();
        let pairs = partition(&Scratch::new(), &[json!({"clauses": clauses})], &[]).concat();
        assert_eq!(
            pairs.iter().map(|pair| pair["id"].as_str()).unique().count(),
            count * (count - 1) / 2
        );
    }
}

#[test]
fn sizes_that_cannot_be_met_are_refused() {
    let args = ["--out", &Scratch::new().path("pairs"), "--dev", "8", "--test", "8"];
    assert!(
        run("partition", &args, lines(&matches(0..10))).error().contains("add up to 16 matches")
    );
}

#[test]
fn the_tables_and_the_card_count_every_stage() {
    let scratch = Scratch::new();
    let clause = |corpus, text| json!({"corpus": corpus, "doc": "doc-1", "text": text});
    let pair = |text, label: Option<bool>| json!({"clauses": [clause("A", "a b c"), clause("B", text)], "equivalent": label});
    let pairs = [
        pair("a d", Some(true)),
        pair("d e", Some(true)),
        pair("a d e", Some(false)),
        pair("a", None),
    ];
    let dev = scratch.write("dev.jsonl", lines(&pairs));
    let raw = [
        json!({"doc": "x.pdf", "type": "lease", "licence": "MIT | <b>", "text": "1"}),
        json!({"doc": "y.pdf", "type": "lease", "licence": "unknown", "text": "2"}),
    ];
    let (raw, card) = (scratch.write("A.jsonl", lines(&raw)), scratch.path("README.md"));
    let tables = &run("score", &["dataset", &dev, "--raw", &raw, "--card", &card], "").records()[0];
    assert_eq!(tables["corpora"]["A"]["documents_by_type"], json!({"lease": 2}));
    assert_eq!(tables["corpora"]["B"]["dataset_clauses"], 4);
    assert_eq!(
        tables["splits"][0]["equivalent"],
        json!({"pairs": 2, "share": 2.0 / 3.0, "jaccard_share": 0.5})
    );
    let card = scratch.read("README.md");
    for row in [
        r"| MIT \| \<b\> | 1 | 0 |",
        "| **UNKNOWN** | 1 | 1 |",
        "| | not equivalent | 1 | 33.3% | 0.0% |",
    ] {
        assert!(card.contains(row), "{row} is not in {card}");
    }
    assert!(!card.contains(".pdf"));
}
