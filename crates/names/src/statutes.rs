//! Titles of laws, and other phrases in which a name says nothing about the parties.

use clausekit_english::{Shape, Trait};

use crate::mention::{Kind, Span};
use crate::sentence::Sentence;
use crate::vocabulary::Class;

pub struct Title {
    pub span: Span,
    /// "Reserve Bank of India Act" keeps all its words. "Acme Rules" may be a party's own, so a title
    /// that is not surely a law keeps only places: "UK GDPR", "US Dollars", "Australia Day".
    pub is_law: bool,
}

impl Title {
    pub fn keeps(&self, kind: Kind) -> bool {
        kind == Kind::Location || (self.is_law && matches!(kind, Kind::Org | Kind::Person))
    }
}

pub fn find(sentence: &Sentence) -> Vec<Title> {
    sentence.all().filter_map(|position| title(sentence, position)).collect()
}

fn title(sentence: &Sentence, last: usize) -> Option<Title> {
    let word = sentence.at(last);
    if word.is_one_of(&["$", "dollar", "dollars"]) {
        let end = last - usize::from(sentence.back(last, 1).key == ".");
        return Some(Title { span: sentence.run_to(end).start..last + 1, is_law: false });
    }
    // "Delaware Law" and "London Time" name a place as "the law of Delaware" does.
    let is_loose = word.is_one_of(&["law", "time", "order", "award", "bill", "scheme"]);
    if !word.is_capitalised() || !word.has_any(&[Class::Statute, Class::Instrument]) {
        return None;
    }
    let year = last + 1 + usize::from(sentence.at(last + 1).is_one_of(&[",", "of", "-"]));
    let is_dated = sentence.at(year).is_year();
    let is_law = is_dated || (word.has(Class::Statute) && word.shape == Shape::Title);
    let start = opening(sentence, last, is_law);
    let end = if is_dated { year + 1 } else { last + 1 };
    let has_jurisdiction = sentence.at(end).key == "(" && sentence.at(end + 2).key == ")";
    let end = if is_law && has_jurisdiction { end + 3 } else { end };
    // In "Barton ACT 2600" the capitals are a territory's.
    let is_territory = word.text == "ACT" && !is_dated;
    (start < last && !is_territory && (is_law || !is_loose))
        .then_some(Title { span: start..end, is_law })
}

/// Where the title starts whose last word is at `last`.
fn opening(sentence: &Sentence, last: usize, is_law: bool) -> usize {
    let mut start = last;
    loop {
        if is_law && sentence.back(start, 1).key == ")" {
            let open = (start.saturating_sub(20)..start).rfind(|&n| sentence.at(n).key == "(");
            start = open.unwrap_or(start);
        }
        let run = sentence.run_to(start);
        let is_company = |&n: &usize| sentence.at(n).has(Class::Suffix);
        start = run.clone().rfind(is_company).map_or(run.start, |suffix| suffix + 1);
        // In "Acme and Fair Work Act" the title starts after "and".
        let is_linked = sentence.back(start, 1).is_one_of(&["of", "and", "for"])
            && sentence.back(start, 2).is_capitalised()
            && sentence.back(start, 2).is(Trait::Ordinary);
        if !is_law || !is_linked || start == run.end || last - start > 20 {
            return start;
        }
        start -= 1;
    }
}
