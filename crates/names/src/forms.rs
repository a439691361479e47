//! Names that show by their form: "Acme Pty Ltd", "Ministry of Power", "Mrs Rao".

use clausekit_english::{Function, Shape, Trait};

use crate::mention::{Kind, Mention, Span};
use crate::sentence::{LONGEST_NAME, Sentence, Word};
use crate::vocabulary::Class;

pub fn find(sentence: &Sentence) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    for position in sentence.all() {
        let org = company(sentence, position).or_else(|| institution(sentence, position));
        let found = org.map(|span| Mention { span, kind: Kind::Org });
        mentions.extend(found.or_else(|| introduced(sentence, position)));
        mentions.extend(described(sentence, position));
    }
    mentions
}

/// The end of the legal form that starts at `position`: "Ltd", "L.L.C.", "S.A.", "& Co".
pub fn suffix_end(sentence: &Sentence, position: usize) -> Option<usize> {
    const DOTTED: [&str; 11] =
        ["llc", "llp", "plc", "lp", "sa", "na", "nv", "bv", "ag", "spa", "sarl"];
    let (word, next) = (sentence.at(position), sentence.at(position + 1));
    if word.key.len() == 1 && word.shape == Shape::Upper && next.key == "." {
        let letters = (position..).step_by(2).take(4).take_while(|&n| {
            sentence.at(n).key.len() == 1 && (n == position || sentence.back(n, 1).key == ".")
        });
        let end = letters.filter(|&n| sentence.at(n).is_word()).last()? + 1;
        return DOTTED.contains(&&*sentence.key(&(position..end)).replace(' ', "")).then_some(end);
    }
    let is_suffix = match word.key.as_str() {
        "limited" | "incorporated" => {
            let goes_on = next.is_one_of(&["to", "liability", "warranty", "licence", "license"]);
            word.is_capitalised()
                && !goes_on
                && !(next.shape == Shape::Upper && next.is_one_of(&["by", "in", "into", "herein"]))
        }
        "co" => {
            word.is_capitalised()
                && (next.key == "." || (sentence.back(position, 1).key == "&" && next.key != "-"))
        }
        "corporation" => word.is_capitalised() && !next.is_one_of(&["of", "tax", "law"]),
        "private" => next.is_one_of(&["limited", "ltd"]),
        "spa" => word.shape == Shape::Mixed,
        _ => word.has(Class::Suffix) && (word.is_capitalised() || word.key.len() > 2),
    };
    is_suffix.then_some(position + 1)
}

/// The end of all the legal forms that follow a name that ends at `end`: ", Co., Ltd".
pub fn after_suffixes(sentence: &Sentence, mut end: usize) -> usize {
    let next = |end: usize| (end..end + 3).find(|&n| !sentence.at(n).is_one_of(&[".", ","]));
    while let Some(further) = next(end).and_then(|n| suffix_end(sentence, n)) {
        end = further;
    }
    end
}

fn company(sentence: &Sentence, suffix: usize) -> Option<Span> {
    let end = after_suffixes(sentence, suffix_end(sentence, suffix)?);
    let name_end = suffix - usize::from(sentence.back(suffix, 1).is_one_of(&[",", "&"]));
    let name_end = name_end - usize::from(sentence.back(name_end, 1).key == "'s");
    let name = name_start(sentence, name_end)..name_end;
    let describes = |word: &Word| {
        word.has_any(&[Class::Suffix, Class::Role, Class::Paper, Class::Instrument])
            || word.is_one_of(&["private", "public", "company", "co"])
            || word.key.len() == 1
    };
    let is_named = !sentence.words_in(&name).all(describes)
        || sentence.quote(&(name.start..end)).contains('&');
    // "RIGHTS ARE STRICTLY LIMITED" and "Time Limited Offer" name no company.
    let is_word = sentence.at(suffix).is(Trait::Everyday) && end == suffix + 1;
    let last = sentence.back(name_end, 1);
    let is_prose = is_word
        && !sentence
            .words_in(&name)
            .any(|word| word.is_rare() || word.is_head() || word.has(Class::Trade))
        && (name.len() < 2 || last.is(Trait::Adverb) || last.is(Trait::Participle));
    // "a Delaware Corporation" is one of many.
    let is_kind = sentence.back(name.start, 1).is_one_of(&["a", "an"])
        && (sentence.back(name.start, 2).key == "," || is_word);
    (!name.is_empty() && is_named && !is_prose && !is_kind).then_some(name.start..end)
}

/// Where an organisation's name starts, given the end of its last word.
pub fn name_start(sentence: &Sentence, end: usize) -> usize {
    let mut start = end;
    loop {
        let inner_end = before_aside(sentence, start);
        let run = sentence.run_to(inner_end);
        // A role ends the name, unless it is part of one: "Acme Builders Ltd".
        let stops = |&n: &usize| {
            let word = sentence.at(n);
            let is_inner = n + 1 == end || (n > run.start && sentence.back(n, 1).is_rare());
            let is_suffix = word.has(Class::Suffix) && word.key != "corporation";
            sentence.is_paper(n) || is_suffix || (word.has(Class::Role) && !is_inner)
        };
        let first = run.clone().rfind(stops).map_or(run.start, |stop| stop + 1);
        if first == inner_end {
            return start + usize::from(start < end && !sentence.is_name_word(start));
        }
        if first > run.start || end - first > LONGEST_NAME || !is_link(sentence, first, end) {
            return first;
        }
        start = first - 1;
    }
}

/// Steps back over "(UK)" or "2005" inside a name.
pub fn before_aside(sentence: &Sentence, end: usize) -> usize {
    match sentence.back(end, 1) {
        word if word.shape == Shape::Number => end - 1,
        word if word.key == ")" => {
            let inside = sentence.run_to(end - 1);
            let is_aside = !inside.is_empty() && sentence.back(inside.start, 1).key == "(";
            if is_aside { inside.start - 1 } else { end }
        }
        _ => end,
    }
}

/// Whether the token before `first` lies inside the name: "Bank of Baroda Ltd", "Oil and Gas Ltd".
fn is_link(sentence: &Sentence, first: usize, end: usize) -> bool {
    let (left, link) = (sentence.back(first, 2), sentence.back(first, 1));
    let is_whole = sentence.words_in(&(first..end)).any(Word::is_rare);
    sentence.is_name_word(first.wrapping_sub(2))
        && match link.key.as_str() {
            "of" | "for" => left.is_head(),
            "and" => !is_whole && !left.is_head() && !left.has(Class::Role),
            "de" | "du" | "van" | "von" => true,
            _ => {
                link.shape == Shape::Number
                    && link.key.len() < 3
                    && !left.has_any(&[Class::Paper, Class::Plain, Class::Unit])
            }
        }
}

/// "University of Bristol", "Reserve Bank of India", "Department for Work and Pensions".
fn institution(sentence: &Sentence, head: usize) -> Option<Span> {
    let word = sentence.at(head);
    if !word.is_head() {
        return None;
    }
    let tail = head + 1..complement_end(sentence, head + 1);
    let start = name_start(sentence, head + 1).min(head);
    let is_always_named =
        word.is_one_of(&["ministry", "department", "university", "institute", "bureau"]);
    let first = sentence.words_in(&tail).find(|word| word.is_capitalised())?;
    let is_a_role = first.has_any(&[Class::Role, Class::Qualifier]) && tail.len() <= 3;
    let is_named = sentence.words_in(&tail).any(Word::is_unknown)
        && !word.is_one_of(&[
            "company", "court", "service", "office", "group", "board", "fund", "exchange",
        ]);
    (is_named || (is_always_named && !is_a_role)).then_some(start..tail.end)
}

/// The end of "of the Prime Minister and Cabinet" that starts at `start`, or else `start`.
pub fn complement_end(sentence: &Sentence, start: usize) -> usize {
    let mut end = start;
    let dot = usize::from(sentence.at(start).key == "." && sentence.back(start, 1).key.len() == 4);
    let mut link = start + dot;
    while end - start < LONGEST_NAME {
        let is_first = end == start || sentence.back(end, 1).is_head();
        let links: &[&str] = if is_first { &["of", "for"] } else { &["and", ",", "'"] };
        let article = usize::from(is_first && sentence.at(link + 1).key == "the");
        let run = sentence.run_from(link + 1 + article);
        let opens_title = |n| sentence.at(n).is_one_of(&["enterprise", "non", "confidentiality"]);
        let stop = run
            .clone()
            .find(|&n| sentence.at(n).has_any(&[Class::Paper, Class::Statute]) || opens_title(n));
        let part = run.start..stop.unwrap_or(run.end);
        // After "and", a role or another name is no longer this one.
        let is_other = |word: &Word| word.is_unknown() || word.is_head() || word.has(Class::Role);
        let is_closed = sentence.back(end, 1).is_unknown()
            || sentence.words_in(&part).any(is_other)
            || (sentence.at(link).key == "," && sentence.at(part.end).key != "and");
        if !sentence.at(link).is_one_of(links) || part.is_empty() || (!is_first && is_closed) {
            break;
        }
        (end, link) = (part.end, part.end);
    }
    end
}

/// "Mrs A. Rao", "son of Ram Lal", "M/s Gupta Traders", "trading as Blue Door".
fn introduced(sentence: &Sentence, position: usize) -> Option<Mention> {
    let word = sentence.at(position);
    let ends = |keys: &[&str]| {
        keys.iter().rev().zip(0..).all(|(key, n)| sentence.back(position, n).key == *key)
    };
    let kind = match word.key.as_str() {
        "s" if ends(&["m", "/", "s"]) => Kind::Org,
        "a" if ends(&["d", "/", "b", "/", "a"]) || ends(&["t", "/", "a"]) => Kind::Org,
        "as" if ends(&["trading", "as"]) || ends(&["business", "as"]) => Kind::Org,
        "dba" | "messrs" => Kind::Org,
        "o" if ["s", "d", "w"].iter().any(|kin| ends(&[kin, "/", "o"])) => Kind::Person,
        "/" if ends(&["/", "s", "/"]) => Kind::Person,
        "of" if sentence.back(position, 1).is_one_of(&["son", "daughter", "wife"]) => Kind::Person,
        _ if word.has(Class::Honorific)
            && (word.shape == Shape::Title
                || (word.shape == Shape::Upper
                    && word.is_one_of(&["mr", "mrs", "shri", "smt"]))) =>
        {
            Kind::Person
        }
        _ => return None,
    };
    let run = sentence.run_from(position + 1 + usize::from(sentence.at(position + 1).key == "."));
    let is_outside = |word: &Word| word.has_any(&[Class::Role, Class::Paper, Class::Honorific]);
    let end = run.clone().take(8).take_while(|&n| !is_outside(sentence.at(n))).last()? + 1;
    let end = if kind == Kind::Org { complement_end(sentence, end) } else { end };
    let span = sentence.trim(run.start..end, |word| !word.is_word());
    let is_sure = kind == Kind::Org || word.is_one_of(&["mr", "mrs", "ms", "shri", "smt"]);
    let is_named = sentence.words_in(&span).any(|word| word.is_rare() || word.is(Trait::Proper));
    (!span.is_empty() && (is_sure || is_named)).then_some(Mention { span, kind })
}

/// "Synchron, a Nevada corporation" and "Jo Park, an individual".
fn described(sentence: &Sentence, article: usize) -> Option<Mention> {
    const BODIES: &[&str] = &["corporation", "company", "partnership", "llc", "society", "body"];
    if !sentence.at(article).is_one_of(&["a", "an"]) || sentence.back(article, 1).key != "," {
        return None;
    }
    let is_plain = |word: &&Word| {
        word.is_word() && word.entry.function.is_none_or(|f| f == Function::Particle)
    };
    let mut description = sentence.words[article + 1..].iter().take(7).take_while(is_plain);
    let kind = match description.find(|word| word.is_one_of(BODIES) || word.key == "individual")? {
        word if word.key == "individual" => Kind::Person,
        _ => Kind::Org,
    };
    let span = name_start(sentence, article - 1)..article - 1;
    let is_named = sentence.words_in(&span).any(Word::is_rare) || span.len() > 1;
    let is_role = sentence.back(span.end, 1).has_any(&[Class::Role, Class::Paper]);
    let is_defined = sentence.back(span.start, 1).entry.function == Some(Function::Determiner);
    (is_named && !is_role && !is_defined).then_some(Mention { span, kind })
}
