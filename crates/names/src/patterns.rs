//! Addresses on the net, telephone numbers and identifiers.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use crate::mention::{Kind, Mention};
use crate::sentence::Sentence;

const PHONE_LABEL: &str = r"(?i:tel|telephone|phone|ph|fax|facsimile|mobile|mob|cell|call|calling|dial|helpline|hotline|helpdesk|toll[ -]?free|whatsapp|sms|contact (?:no|number)s?)";
const ID_LABEL: &str = r"(?:ABN|ACN|ARBN|ARSN|AFSL|A\.[BC]\.N|TFN|BSB|CRN|UTR|DUNS|VAT|PAN|TAN|GSTIN|CIN|DIN|LLPIN|UAN|UID|IFSC|MICR|IBAN|EIN|SSN|ABA|(?i:aadhaa?r|passport|sort code|a/c|acct|tax id|(?:company|companies house|registered|registration|regn?\.?|charity|account|gst|business|licen[cs]e|insurance|security|identification|file|routing|card|with) ?(?:no|number|#)))";
/// What may lie between a label and its value: "no.:", "number is".
const FILLER: &str =
    r"(?i:[\s.:#=(\-–]|nos?|numbers?|code|card|registration|is|on|at|us|to|of|being)*";

/// The group `name`, where a pattern has one, is the part to replace. `\b` and `\d` are ASCII.
fn patterns() -> Vec<(Kind, String)> {
    let number = r"\+?\(?\d(?:[ .\-–()]{0,3}\d){5,14}";
    let patterns = [
        (Kind::Email, r"[\w.%+'\-]*\w ?@ ?[\w\-]*[^\W\d][\w\-]*(?:\.[\w\-]+)*\.[A-Za-z]{2,}".into()),
        (Kind::Email, r"(?i)[\w.\-]+ ?[\[(]at[\])] ?[\w\-]+(?:(?: ?[\[(]dot[\])] ?|\.)[\w\-]+)+".into()),
        // A line's end breaks a long address, and leaves a space in it.
        (Kind::Url, r#"(?i)(?:(?:https?|ftp):/{1,2} ?|\bwww\. ?)[^\s<>"”]*[\w/=\-](?: [\w\-./%]*(?:[a-z]_[a-z]|%20|\.pdf|\.html?|\.aspx)(?:[\w\-./%]*[\w\-/])?)*"#.into()),
        (Kind::Url, r#"(?i)\b(?:[a-z0-9][a-z0-9\-]*\.)+(?:com|org|net|gov|edu|biz|info|io|ai|uk|au|nz|eu|scot|(?:co|gov|nic|org|net|ac|edu|res)\.in)\b(?:\.[a-z]{2}\b)?(?:/[^\s<>"”]*[\w/])?"#.into()),
        (Kind::Id, format!(r"\b{ID_LABEL}{FILLER}(?<name>[A-Z]{{0,5}}[ \-]?\d(?:[ \-/]?\d|[A-Z]){{4,}})")),
        (Kind::Id, r"(?i)\baccount[ :]+(?<name>\d(?:[ \-]?\d){6,})".into()),
        (Kind::Id, format!(r"\b(?:SWIFT|Swift|BIC){FILLER}(?<name>[A-Z]{{6}}[A-Z0-9]{{2,5}})\b")),
        (Kind::Phone, format!(r"\b{PHONE_LABEL}{FILLER}(?<name>{number}(?: ?[,/] ?{number})*)")),
        (Kind::Phone, r"\+ ?\d{1,3}(?:[ .\-–()]{0,3}\d){7,12}".into()),
        (Kind::Phone, r"(?:\(0|\b0)[1-9](?:[ \-–)]{0,2}\d){8,9}\b".into()),
        (Kind::Phone, r"\b1[ \-]?(?:300|800|860)(?:[ \-]?\d){4,8}\b|\b13 \d\d \d\d\b".into()),
        (Kind::Phone, r"(?:\(\d{3}\) ?|\b\d{3}[.\-])\d{3}[.\-]\d{4}\b|\b[6-9]\d{4}[ \-]?\d{5}\b".into()),
        // PAN and the GSTIN that holds it, CIN, IFSC, and a National Insurance number.
        (Kind::Id, r"\b(?:\d\d)?[A-Z]{5}\d{4}[A-Z](?:[A-Z\d]{3})?\b|\b[LU]\d{5}[A-Z]{2}\d{4}[A-Z]{3}\d{6}\b".into()),
        (Kind::Id, r"\b[A-Z]{4}0[A-Z\d]\d{5}\b|\b[A-Z]{2}(?: ?\d\d){3} ?[A-D]\b".into()),
        // IBAN, and the UK's VAT and company numbers.
        (Kind::Id, r"\b[A-Z]{2}\d\d ?[A-Z\d]{4}(?: ?\d{4}){2,6}(?: ?\d{1,3})?\b|\bGB(?: ?\d){9}\b|\b(?:SC|NI|OC|0\d)\d{6}\b".into()),
        // ABN and ACN, Aadhaar and cards, a US social security number, and any long number.
        (Kind::Id, r"\b(?:\d\d )?\d{3} \d{3} \d{3}\b|\b\d{4}(?:[ \-]\d{4}){2,3}\b|\b\d{3}-\d\d-\d{4}\b|\b\d{9,18}\b".into()),
    ];
    let ascii = |pattern: String| pattern.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]");
    patterns.into_iter().map(|(kind, pattern)| (kind, ascii(pattern))).collect()
}

static PATTERNS: LazyLock<(RegexSet, Vec<(Kind, Regex)>)> = LazyLock::new(|| {
    // Unicode's `\w` makes a pattern slow to build, and Latin letters are enough.
    let latin = |(kind, pattern): (Kind, String)| {
        let pattern = pattern.replace(r"[^\W[0-9]]", "[A-Za-z]").replace(r"\w", "[0-9A-Za-z_À-ɏ]");
        (kind, Regex::new(&pattern).expect("the patterns are valid"))
    };
    let each: Vec<_> = patterns().into_iter().map(latin).collect();
    let set = RegexSet::new(each.iter().map(|(_, regex)| regex.as_str()));
    (set.expect("the patterns are valid"), each)
});

/// Where two patterns match the same text, the first is the better guess at its kind.
pub fn find(sentence: &Sentence) -> Vec<Mention> {
    let (set, each) = &*PATTERNS;
    let mut mentions = Vec::new();
    for (kind, regex) in set.matches(sentence.text).into_iter().map(|n| &each[n]) {
        for found in regex.captures_iter(sentence.text) {
            let name = found.name("name");
            let span = sentence.span(&name.unwrap_or(found.get_match()).range());
            let mention = Mention { span, kind: *kind };
            if !matches!(kind, Kind::Phone | Kind::Id) || !is_quantity(sentence, &mention) {
                mentions.push(mention);
            }
        }
    }
    mentions
}

/// An amount, a date or a row of years has digits too.
fn is_quantity(sentence: &Sentence, Mention { span, .. }: &Mention) -> bool {
    const MONEY: &[&str] = &["$", "£", "€", "₹", "rs", "inr", "aud", "gbp", "usd", "eur", "rupees"];
    const UNITS: &[&str] = &["dollars", "pounds", "rupees", "shares", "units", "%"];
    let before = sentence.back(span.start, 1);
    let before = if before.key == "." { sentence.back(span.start, 2) } else { before };
    let (after, next) = (sentence.at(span.end), sentence.at(span.end + 1));
    let lengths: Vec<_> = sentence.words_in(span).map(|word| word.key.len()).collect();
    let is_date =
        matches!(lengths[..], [1 | 2, 1 | 2, 4, ..]) && sentence.at(span.start + 4).is_year();
    before.is_one_of(MONEY)
        || sentence.at(span.start).is_one_of(MONEY)
        || after.is_one_of(UNITS)
        || (after.key == "/" && next.key == "-")
        || is_date
        || sentence.words_in(span).all(|word| word.is_year())
}
