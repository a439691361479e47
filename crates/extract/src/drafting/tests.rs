use itertools::Itertools;

use crate::{Kind, Sentence, sentences};

fn texts(contract: &str) -> Vec<String> {
    sentences(contract)
        .into_iter()
        .filter(|sentence| sentence.kind == Kind::Clause)
        .map(|sentence| sentence.text)
        .collect()
}

/// "part|section|heading" of each sentence.
fn places(contract: &str) -> Vec<String> {
    let place = |Sentence { part, section, heading, .. }| {
        [part, section, heading].map(Option::unwrap_or_default).join("|")
    };
    sentences(contract).into_iter().map(place).collect()
}

#[test]
fn every_numbering_gives_sections_and_headings() {
    let articles = "ARTICLE IV\nPAYMENT\n\nSection 4.01 Fees. The Buyer shall pay.\n\nSection 4.02 The Seller shall invoice.\n\n\
        (a) Late Payment: Interest is due.\n\n(b) No set-off is allowed.\n\nSCHEDULE 2 - PRICES\n\n1. Prices are fixed.";
    let expected = [
        "|4.01|Fees",
        "|4.02|PAYMENT",
        "|4.02(a)|Late Payment",
        "|4.02(b)|PAYMENT",
        "SCHEDULE 2|1|PRICES",
    ];
    assert_eq!(places(articles), expected);
    let roman = "I. Term\n\nA. It lasts a year.\n\nB. It may be renewed.\n\nII. Notices\n\nA. They must be written.";
    assert_eq!(places(roman), ["|I(A)|Term", "|I(B)|Term", "|II(A)|Notices"]);
}

#[test]
fn a_subheading_keeps_its_clause_number() {
    let contract = "7. Rights\n\nExisting material\n\nYou keep it.\n\n8. Fees\n\nWe will pay.\n\nExecution\n\nIt is signed below.";
    assert_eq!(places(contract), ["|7|Existing material", "|8|Fees", "||Execution"]);
}

#[test]
fn numbers_within_a_line_are_found_and_offsets_point_into_the_source() {
    let contract = "15.8 Notices.  They must be  wrítten. 15.9 Waiver. No delay is a waiver.";
    assert_eq!(places(contract), ["|15.8|Notices", "|15.9|Waiver"]);
    let first = &sentences(contract)[0];
    assert_eq!(
        String::from_iter(contract.chars().take(first.end).skip(first.start)),
        "They must be  wrítten."
    );
}

#[test]
fn headings_are_found_in_text_that_has_lost_its_line_breaks() {
    let contract = "It ends at Delivery. 5 Term and Termination 5.1 It lasts a year. 5.2 Governing Law This deed is English. 6. INSURANCE (a) eBay shall insure.";
    assert_eq!(
        places(contract),
        ["||", "|5.1|Term and Termination", "|5.2|Governing Law", "|6(a)|INSURANCE"]
    );
}

#[test]
fn limbs_and_the_words_after_them_are_one_sentence() {
    let contract = "4.1 If:\n\n(a) the Buyer is late; or\n\n(b) the goods are lost,\n\nthe Seller may stop. It must say so.";
    assert_eq!(
        texts(contract),
        [
            "If: (a) the Buyer is late; or (b) the goods are lost, the Seller may stop.",
            "It must say so."
        ]
    );
}

#[test]
fn the_words_after_a_condition_may_start_with_a_name() {
    let contract =
        "4. If:\n\n    a. a member asks; and\n\n    b. the board agrees;\n\nAcme must meet them.";
    assert_eq!(
        texts(contract),
        ["If: a. a member asks; and b. the board agrees; Acme must meet them."]
    );
}

#[test]
fn whole_sentences_under_a_lead_in_stand_alone() {
    let contract = "The parties agree as follows:\n\n(a) The Buyer shall pay.\n\n(b) The Seller shall deliver.";
    assert_eq!(texts(contract), ["The Buyer shall pay.", "The Seller shall deliver."]);
}

#[test]
fn each_limb_of_a_long_list_gets_the_lead_in() {
    let duty = ["keep proper records of the work"; 10].join(" and ");
    for gap in ["\n\n", " "] {
        let limbs =
            ('a'..='e').map(|letter| format!("({letter}) {duty}")).join(&format!("; and{gap}"));
        let found = texts(&format!("3.1 The Supplier shall:{gap}{limbs}."));
        let end = |letter| if letter == 'e' { '.' } else { ';' };
        assert_eq!(
            found,
            ('a'..='e')
                .map(|letter| format!("The Supplier shall: ({letter}) {duty}{}", end(letter)))
                .collect_vec()
        );
    }
}

#[test]
fn a_sentence_between_limbs_cuts_none_off() {
    let contract =
        "The Tenant must:\n\n(a) pay the rent. Rent is due monthly.\n\n(b) keep the house clean.";
    let expected = [
        "The Tenant must: (a) pay the rent.",
        "Rent is due monthly.",
        "The Tenant must: (b) keep the house clean.",
    ];
    assert_eq!(texts(contract), expected);
}

#[test]
fn notes_and_signature_blocks_are_not_terms() {
    let contract = "[Guidance note: Choose one. Delete the other.] The Buyer shall pay.\n\nNote: Rates may change.\n\n\
        Signed for and on behalf of the Buyer by a director who is authorised";
    let kinds = sentences(contract).into_iter().map(|sentence| sentence.kind).collect_vec();
    assert_eq!(kinds, [Kind::Note, Kind::Note, Kind::Clause, Kind::Note, Kind::Other]);
}

#[test]
fn page_numbers_and_stamps_leave_a_sentence_whole() {
    let line = "and the carrier shall deliver the goods to the place that the buyer";
    let page = |number: usize| {
        let lines = (0..16).map(|index| {
            format!(
                "{line} {}\n",
                ["names", "gives", "states", "shows", "wants", "needs", "picks"]
                    [(index * index + number) % 7]
            )
        });
        lines
            .enumerate()
            .map(|(index, text)| text.replace("goods", &"ab".repeat(1 + (number * 16 + index) % 9)))
            .join("")
    };
    let foot = |number: usize| {
        format!("@\nxq{}\n{number}\nSr. Divl. Manager Northern Depot\n", "z".repeat(number))
    };
    let contract = format!(
        "The {}ends here.",
        (1..=6).map(|number| page(number) + &foot(number)).join("") + &page(7)
    );
    let found = texts(&contract);
    assert_eq!(found.len(), 1);
    assert!(
        !found[0].contains(['@', 'q', 'M']) && !found[0].contains(char::is_numeric),
        "{found:?}"
    );
    assert_eq!(found[0].matches("carrier").count(), 7 * 16);
}
