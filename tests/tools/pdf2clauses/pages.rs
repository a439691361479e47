//! Layouts and fonts that tests/layouts does not have.

use itertools::Itertools;

use super::drawing::{lines, pdf, stream};
use super::texts;
use crate::running::{Ran, run};

fn read(file: Vec<u8>) -> Ran {
    run("pdf2clauses", &["--no-ocr", "--min-words", "1"], file)
}

#[test]
fn a_definition_table_is_read_row_by_row() {
    let meanings = lines(250, 100, &["the day on which the", "last party signs this", "contract;"])
        + &lines(250, 150, &["the price that the order", "states for the goods."]);
    let at_top = lines(72, 100, &["\"Start", "Date\""]) + &lines(72, 150, &["\"Fee\""]);
    let centred = lines(72, 106, &["\"Start", "Date\""]) + &lines(72, 156, &["\"Fee\""]);
    let ruled = centred.clone() + "60 712 440 1 re 60 663 440 1 re 60 630 440 1 re f\n";
    for terms in [at_top, centred, ruled] {
        let expected = [
            "\"Start Date\" the day on which the last party signs this contract;",
            "\"Fee\" the price that the order states for the goods.",
        ];
        assert_eq!(texts(&read(pdf(&[terms + &meanings], "", &[])).records()), expected);
    }
}

#[test]
fn a_footnote_does_not_cut_the_sentence_above_it() {
    let first = lines(
        72,
        676,
        &[
            "The Buyer shall pay for the goods that the Seller has",
            "delivered, and shall do so within thirty days after the",
        ],
    );
    let footnote = "BT /F 7 Tf 72 70 Td (1 Days are calendar days.) Tj ET";
    let clauses =
        read(pdf(&[first + footnote, lines(72, 72, &["date of the invoice."])], "", &[])).records();
    assert!(
        texts(&clauses)[0].ends_with("thirty days after the date of the invoice."),
        "{clauses:?}"
    );
}

#[test]
fn a_sentence_goes_on_over_struck_out_lines() {
    let text = [
        "The Buyer shall pay the price to the Agent of the",
        "Bank that is named in the order or else to the new",
        "Seller within thirty days.",
    ];
    let page = lines(72, 100, &text) + "294 703 72 0.5 re 72 691 300 0.5 re f";
    assert_eq!(
        texts(&read(pdf(&[page], "", &[])).records()),
        ["The Buyer shall pay the price to the Seller within thirty days."]
    );
}

/// A page in a font whose codes are ASCII, and say what `meaning` gives. "#" is twice as wide.
fn in_font(text: &[&str], meaning: impl Fn(u8) -> u8) -> Vec<u8> {
    let widths = (32..127).map(|code| if code == b'#' { 1000 } else { 500 }).join(" ");
    let font =
        format!("<</Subtype/TrueType/BaseFont/Odd/FirstChar 32/Widths[{widths}]/ToUnicode 4 0 R>>");
    let pairs = (32..127).map(|code| format!("<{code:02x}> <00{:02x}>", meaning(code))).join("\n");
    let map = format!(
        "begincmap 1 begincodespacerange <00> <ff> endcodespacerange 95 beginbfchar\n{pairs}\nendbfchar endcmap"
    );
    pdf(&[lines(72, 100, text).replace("/F", "/G")], "", &[font, stream("", &map)])
}

#[test]
fn a_ligature_that_claims_one_letter_or_none_is_mended() {
    for claim in [b't', 0] {
        let file = in_font(&["The Par#es shall give no#ce of termina#on."], |code| {
            if code == b'#' { claim } else { code }
        });
        assert_eq!(texts(&read(file).records()), ["The Parties shall give notice of termination."]);
    }
}

#[test]
fn fonts_that_give_garbage_are_refused() {
    let text = ["The Supplier shall deliver the goods before the agreed date."; 5];
    let shifted = in_font(&text, |code| if code.is_ascii_alphabetic() { code - 29 } else { code });
    for file in [shifted, in_font(&text, |code| if code == b' ' { code } else { 1 })] {
        assert!(read(file).error().contains("its fonts give only garbage"));
    }
}
