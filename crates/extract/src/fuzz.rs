//! Seeded random input for the parsers. None may panic, lose its place, or invent text.

use std::io::{Cursor, Write};

use clausekit_pdf::{Page, Rule, Word};
use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::{Contract, Format, Options, Pages, drafting, formats, layout};

/// What drafting rules look for, and what is awkward to slice.
const TOKENS: &str = "The Supplier shall pay the fee means and or of if Term TERM Governing Law clause Schedule \
    ARTICLE Section Page Contents Note: [Guidance note: ] [ ( ) (a) (b) (c) (i) (ii) (h) (1) a) A. IV. 1. 2. 1.1 \
    1.2 2.1.1 5,4.2 A.1 7 12 • - – — * : ; , . ... ....... ? follows: date. pay; it, Ltd. Pty. No. e.g. cl. U.S. \
    “Fee” \"Fee\" “ ” ’ ' termi- nation é É ß 日本語。 है। 🙂 \u{ad} \u{a0} \u{fffc} \u{200b} _____ # ** | ~~ <b>";

fn random_cases(count: u64, check: impl Fn(&mut ChaCha8Rng)) {
    let count = std::env::var("FUZZ_CASES").map_or(count, |cases| cases.parse().unwrap());
    (0..count).for_each(|seed| check(&mut ChaCha8Rng::seed_from_u64(seed)));
}

fn token(random: &mut ChaCha8Rng) -> &'static str {
    TOKENS.split(' ').filter(|token| !token.is_empty()).choose(random).unwrap()
}

fn text(random: &mut ChaCha8Rng, most: usize) -> String {
    let gaps = [" ", " ", " ", " ", " ", " ", " ", "", "\t", "\n", "\n", "\n\n", "\r\n  ", "\x0c"];
    let gaps = &gaps[..*[7, 8, gaps.len(), gaps.len()].choose(random).unwrap()];
    (0..random.random_range(1..most))
        .flat_map(|_| [token(random), gaps.choose(random).unwrap()])
        .collect()
}

fn slice(text: &str, start: usize, end: usize) -> String {
    text.chars().take(end).skip(start).collect()
}

#[track_caller]
fn check(contract: &Contract) {
    let mut last_end = 0;
    for sentence in &contract.sentences {
        assert!(
            last_end <= sentence.start && sentence.start < sentence.end,
            "{sentence:?} in {:?}",
            contract.text
        );
        let own = slice(&contract.text, sentence.start, sentence.end);
        assert!(sentence.text.ends_with(&own), "{sentence:?} in {:?}", contract.text);
        assert!(!sentence.text.contains(['\n', '\t']), "{sentence:?}");
        last_end = sentence.end;
    }
}

fn read(bytes: Vec<u8>, format: Format) -> Option<Contract> {
    let (paragraphs, pages) =
        formats::read(bytes.into(), Some(format), &Options { no_ocr: true, ..Options::default() })
            .ok()?;
    Some(drafting::parse(paragraphs).into_contract(pages)).inspect(check)
}

#[test]
fn sentences_point_into_their_text() {
    random_cases(1500, |random| {
        let source = text(random, 400);
        read(source.clone().into(), Format::Text);
        read(source.clone().into(), Format::Markdown);
        for sentence in crate::sentences(&source) {
            let found = slice(&source, sentence.start, sentence.end);
            let last = |text: &str| text.chars().rfind(|&c| !crate::words::is_blank(c));
            assert_eq!(last(&found), last(&sentence.text), "{sentence:?} in {source:?}");
        }
    });
}

fn page(random: &mut ChaCha8Rng) -> Page {
    let (mut words, mut baseline) = (Vec::new(), 50.0);
    let tabs = [72.0, 100.0, random.random_range(0.0..600.0), 320.0];
    for _ in 0..random.random_range(0..40) {
        baseline += [0.0, 3.0, 12.0, 12.0, 12.0, 24.0, -30.0].choose(random).unwrap();
        let size = *[10.0, 10.0, 10.0, 10.0, 7.0, 14.0, 60.0].choose(random).unwrap();
        let (mut left, strong) = (*tabs.choose(random).unwrap(), random.random_bool(0.2));
        for _ in 0..random.random_range(1..9) {
            let text = token(random);
            let right = left + text.len() as f32 * size / 2.0;
            let text = if random.random_bool(0.1) { "" } else { text };
            words.push(Word {
                text: text.into(),
                left,
                right,
                baseline,
                size,
                strong,
                spaced: true,
            });
            left = right + size * [0.3, 0.3, 0.3, 0.0, 3.0].choose(random).unwrap();
        }
    }
    let rules = (0..random.random_range(0..6)).map(|_| {
        let at = random.random_range(0.0..400.0);
        *[
            Rule { left: 0.0, right: 600.0, top: at, bottom: at },
            Rule { left: at, right: at, top: 0.0, bottom: 800.0 },
        ]
        .choose(random)
        .unwrap()
    });
    Page { words, rules: rules.collect(), is_scan: false }
}

#[test]
fn layout_gives_no_text_twice() {
    random_cases(1500, |random| {
        let pages = Vec::from_iter((0..random.random_range(1..5)).map(|_| page(random)));
        let given =
            pages.iter().flat_map(|page| &page.words).flat_map(|word| word.text.chars()).counts();
        let contract = drafting::parse(layout::of_pages(pages)).into_contract(Pages::default());
        check(&contract);
        for (c, count) in contract.text.chars().filter(|c| c.is_alphanumeric()).counts() {
            assert!(count <= given[&c], "{c} in {:?}", contract.text);
        }
    });
}

#[test]
fn a_damaged_pdf_is_read_or_refused() {
    let whole = include_bytes!("../../../tests/layouts/quote-operator.pdf");
    random_cases(300, |random| {
        let mut bytes = whole.to_vec();
        for _ in 0..random.random_range(1..60) {
            bytes[random.random_range(0..whole.len())] =
                *b"0019-.()[]<>/ qQ\\\xff".choose(random).unwrap();
        }
        read(bytes, Format::Pdf);
    });
}

fn docx(numbering: &str, body: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let parts = [
        ("numbering", format!("<numbering>{numbering}</numbering>")),
        ("document", format!("<document><body>{body}</body></document>")),
    ];
    for (name, xml) in parts {
        archive
            .start_file(format!("word/{name}.xml"), zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn item(list: &str, level: &str, text: &str) -> String {
    let text = text.replace('<', "&lt;").replace('\x0c', "</t><br/><t>");
    format!(
        r#"<p><pPr><numPr><ilvl val="{level}"/><numId val="{list}"/></numPr></pPr><r><t>{text}</t></r></p>"#
    )
}

fn list(levels: &str, changes: &str) -> String {
    format!(
        r#"<abstractNum abstractNumId="0">{levels}</abstractNum><num numId="1"><abstractNumId val="0"/>{changes}</num>"#
    )
}

#[test]
fn docx_numbers_are_those_of_plain_counting() {
    let level = |depth: usize| {
        let pattern = (1..=depth + 1).map(|n| format!("%{n}")).join(".");
        format!(
            r#"<lvl ilvl="{depth}"><start val="1"/><numFmt val="decimal"/><lvlText val="{pattern}"/></lvl>"#
        )
    };
    let numbering = list(&(0..4).map(level).join(""), "");
    random_cases(100, |random| {
        let (mut counts, mut body, mut expected) = (Vec::new(), String::new(), Vec::new());
        for _ in 0..30 {
            let depth = random.random_range(0..4);
            counts.truncate(depth + 1);
            match counts.get_mut(depth) {
                Some(count) => *count += 1,
                None => counts.resize(depth + 1, 1),
            }
            body += &item("1", &depth.to_string(), "The Buyer shall pay.");
            expected.push(format!("{} The Buyer shall pay.", counts.iter().join(".")));
        }
        assert_eq!(
            Vec::from_iter(read(docx(&numbering, &body), Format::Docx).unwrap().text.lines()),
            expected
        );
    });
}

#[test]
fn any_docx_numbering_is_read() {
    random_cases(300, |random| {
        let number = |random: &mut ChaCha8Rng| {
            *["0", "1", "1", "2", "8", "9", "-1", "27", "4294967295", "x", ""]
                .choose(random)
                .unwrap()
        };
        let levels = (0..6).map(|_| {
            let [depth, start, restart] = [(); 3].map(|()| number(random));
            let format = ["decimal", "lowerLetter", "upperRoman", "bullet", "none", "?"].choose(random).unwrap();
            let pattern = ["%1.", "(%2)", "%1.%2.%9", "%0%", "Article %1", ""].choose(random).unwrap();
            format!(r#"<lvl ilvl="{depth}"><start val="{start}"/><lvlRestart val="{restart}"/><numFmt val="{format}"/><lvlText val="{pattern}"/></lvl>"#)
        });
        let levels = String::from_iter(levels);
        let changes = format!(
            r#"<lvlOverride ilvl="{}"><startOverride val="{}"/></lvlOverride>"#,
            number(random),
            number(random)
        );
        let body = (0..20).map(|_| {
            let item = item(number(random), number(random), &text(random, 12));
            if random.random_bool(0.2) {
                format!("<tbl><tr><tc>{item}</tc><tc/><tc>{item}</tc></tr></tbl>")
            } else {
                item
            }
        });
        let body = String::from_iter(body);
        read(docx(&list(&levels, &changes), &body), Format::Docx).unwrap();
    });
}
