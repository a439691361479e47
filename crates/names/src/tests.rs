//! The rules alone, beside a model that sees no name anywhere. `tests/tools` has the real model.

use anyhow::Result;
use clausekit_records::{Progress, Silent};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::glossary::Origin;
use crate::{Lists, Names, Piece, Recogniser};

struct Constant(f32);

impl Recogniser for Constant {
    fn recognise(&self, texts: &[&str], _: &dyn Progress) -> Result<Vec<Vec<Piece>>> {
        let whole =
            |text: &&str| Piece { bytes: 0..text.len(), probabilities: [self.0, 0.0, 0.0, 0.0] };
        Ok(texts.iter().map(|text| vec![whole(text)]).collect())
    }
}

fn anonymise(text: &str, context: &str, model: Constant) -> String {
    let origin = Origin::default();
    let names =
        Names::learn(&[(text, origin)], &[(context, origin)], Lists::default(), &model, &Silent);
    names.unwrap().replace(text, origin).text
}

/// Each line is a text, then `=>` and what it becomes; a line without that stays as it is.
#[track_caller]
fn check(context: &str, cases: &str) {
    let wrong = cases.trim().lines().map(str::trim).filter_map(|case| {
        let (text, expected) = case.split_once(" => ").unwrap_or((case, case));
        Some(anonymise(text, context, Constant(0.0))).filter(|found| found != expected)
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn contacts() {
    check(
        "",
        "Write to jo.o'neil+legal@mail.example.co.uk. => Write to <EMAIL>.
        Write to desk[at]example[dot]in today. => Write to <EMAIL> today.
        See https://example.com/a?b=1, or www.example.org. => See <URL>, or <URL>.
        See tenders.example.gov.in for more. => See <URL> for more.
        Call +44 (0)20 7946 0123 or (02) 5550 1234. => Call <PHONE> or <PHONE>.
        Ring 1300 975 707 or 98765 43210. => Ring <PHONE> or <PHONE>.
        Tel: 2345678, 2345679 Fax: 2345670 => Tel: <PHONE> Fax: <PHONE>",
    );
}

#[test]
fn identifiers() {
    check(
        "",
        "ABN 12 345 678 901 and ACN 123456789 => ABN <ID> and ACN <ID>
        with company number 01234567 and VAT No. GB 123 4567 89 => with company number <ID> and VAT No. <ID>
        PAN ABCDE1234F, GSTIN 27ABCDE1234F1Z5 => PAN <ID>, GSTIN <ID>
        CIN U12345MH2010PTC123456, Aadhaar 2345 6789 0123 => CIN <ID>, Aadhaar <ID>
        sort code 12-34-56, account number 12345678 => sort code <ID>, account number <ID>
        BSB 062-000, account 1234 5678 => BSB <ID>, account <ID>
        into IBAN GB82 WEST 1234 5698 7654 32 by => into IBAN <ID> by
        IFSC ABCD0123456 and A/c No. 123456789012 => IFSC <ID> and A/c No. <ID>",
    );
}

#[test]
fn addresses() {
    check(
        "",
        "at Level 3, 12 Wattle Street, Carlton VIC 3053 by noon => at <LOCATION> by noon
        at Kings House, 4 High Street, Reading RG1 2AB (the Premises) => at <LOCATION> (the Premises)
        at Plot No. 7, Sector 18, Gurugram - 122 001 within a week => at <LOCATION> within a week
        to GPO Box 12, Sydney NSW 2001. => to <LOCATION>.
        The Contractor shall keep the Access Road and the Car Park clear.",
    );
}

#[test]
fn forms_of_names() {
    check(
        "",
        "The Supplier and Blue Heron (UK) Ltd. agree. => The Supplier and <ORG> agree.
        A Director of Harbour Oil and Gas Pty Ltd signs. => A Director of <ORG> signs.
        ZENTRIX PRIVATE LIMITED SHALL NOT BE LIABLE. => <ORG> SHALL NOT BE LIABLE.
        Tell the Department of Fisheries and the Buyer. => Tell the <ORG> and the Buyer.
        Mrs A. Kovaleva and M/s Ganga Traders agree. => Mrs <PERSON> and M/s <ORG> agree.
        Zentrix, a Delaware Corporation, agrees. => <ORG>, a <LOCATION> Corporation, agrees.",
    );
}

#[test]
fn roles_statutes_amounts_and_periods_stay() {
    check(
        "",
        "The Relevant Authority, the Issuing Bank and the Engineer-in-Charge shall meet.
        The Reserve Bank of India Act, 1934 and the Civil Liability Act 2002 (NSW) apply.
        The UK GDPR and the Contracts (Rights of Third Parties) Act 1999 apply.
        Pay Rs. 100000000, US$ 250 000 000 or £1,000,000 plus GST within 30 Working Days.
        From 01.04.2021 to 31-03-2024, under clauses 12.3.4 and 2019 2020 2021.
        LIABILITY, INCLUDING BUT NOT LIMITED TO ANY ACT OF OURS, IS STRICTLY LIMITED.
        Australia Day is a holiday under Indian and English law.
        <ORG> shall write to <EMAIL> at <LOCATION>.",
    );
}

#[test]
fn short_names_follow_their_definitions() {
    check(
        r#"Blue Heron Mining Ltd ("Heron" or "BHM") and Zentrix Bank plc (the "Bank") fix the Equated Monthly Instalment (EQMI)."#,
        "Pay Heron, BHM’s agent or ZENTRIX. => Pay <ORG>, <ORG>’s agent or <ORG>.
        The Blue Heron Policy binds theBHM staff. => The <ORG> Policy binds <ORG> staff.
        The Bank may reset the EQMI for a heron.",
    );
}

#[test]
fn an_acronym_that_acts_as_a_party_is_a_name() {
    check(
        "QRS means the Quality Review Scheme.",
        "QRS shall pay what QRS owes. => <ORG> shall pay what <ORG> owes.
        The QRS shall be reviewed.",
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_read_and_loses_its_email_address(
        text in "((Zentrix|Ltd|of|and|the|The|Bank|Street|Act|ACT|QRS|Mr|S|A|between|means|shall|Box|PO|at|office|Émile|İZMİR|ﬁ|北|1999|12|RG1|'s|[\"(),.&/$-]) ?){0,30}",
        belief in 0..2u8,
    ) {
        let found = anonymise(&format!("{text} (jo@example.com) {text}"), &text, Constant(belief.into()));
        prop_assert!(!found.contains("example"));
        anonymise(&text, "", Constant(belief.into()));
    }
}
