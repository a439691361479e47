//! The main clause: a subject and a finite verb that no "if" or "which" claims.

use std::ops::Range;

use clausekit_english::{Function, Shape, Token, Trait};

use crate::outline::LIMB;

/// Finite wherever they stand, even after a comma.
const SPEECH_ACTS: &[&str] =
    &["agrees", "acknowledges", "undertakes", "represents", "confirms", "includes", "applies"];

#[derive(Default)]
pub struct Grammar {
    /// The finite verbs that stand in main clauses.
    pub main_verbs: Vec<usize>,
    pub subordinate_verbs: usize,
    /// A word that may be the main verb, in case there is no surer one.
    pub likely_verb: Option<usize>,
    /// The words before the first main verb, back to where its sentence starts.
    pub subject: Range<usize>,
    /// Where sentences start, as far as capitals show: after a heading, say.
    pub starts: Vec<usize>,
}

impl Grammar {
    pub fn of(body: &[Token]) -> Self {
        let mut grammar = Self::default();
        // The words that opened subordinate clauses which still lack their verb.
        let mut open: Vec<&Token> = Vec::new();
        let mut last_was_main = None;
        for (position, token) in body.iter().enumerate() {
            if starts_sentence(body, position) {
                grammar.starts.push(position);
                open.clear();
            }
            if subordinates(body, position) {
                open.push(token);
            } else if is_finite(body, position) {
                let is_main = match last_was_main {
                    Some(as_before) if is_joined(body, position) => as_before,
                    _ => open.pop().is_none_or(|opener| escapes(body, position, opener)),
                };
                if is_main {
                    grammar.main_verbs.push(position);
                } else {
                    grammar.subordinate_verbs += 1;
                }
                last_was_main = Some(is_main);
            } else if open.is_empty()
                && grammar.likely_verb.is_none()
                && may_be_finite(body, position)
            {
                grammar.likely_verb = Some(position);
            }
        }
        if let Some(verb) = grammar.verb() {
            let start = grammar.starts.iter().rfind(|&&start| start < verb);
            grammar.subject = start.copied().unwrap_or(0)..verb;
        }
        grammar
    }

    /// The first main verb, or the best guess at one.
    pub fn verb(&self) -> Option<usize> {
        self.main_verbs.first().copied().or(self.likely_verb)
    }
}

/// A verb after "and" shares the clause of the one before.
fn is_joined(body: &[Token], verb: usize) -> bool {
    let before =
        body[..verb].iter().rev().take(6).find(|token| !is_adverb(token) && token.key != LIMB);
    before.is_some_and(|token| token.is_one_of(&["and", "or", "but", "/", ";", ":"]))
}

/// Whether a verb is a main one although `opener` has had none: its own was missed, or it has none.
fn escapes(body: &[Token], verb: usize, opener: &Token) -> bool {
    let is_duty = body[verb].is_one_of(&["shall", "must", "will"]);
    let is_loose =
        opener.is_one_of(&["as", "before", "after", "than", "until", "once", "when", "wherever"]);
    let is_condition = opener.entry.function != Some(Function::Relative);
    (is_duty && is_loose && body[verb - 1].start != opener.start)
        || ((is_duty || is_condition) && follows_fresh_subject(body, verb))
}

/// "The Licensee consents to" and "The Principal issued a": verbs that could be nouns or adjectives.
fn may_be_finite(body: &[Token], position: usize) -> bool {
    let [.., before, token, next] = &body[..body.len().min(position + 2)] else { return false };
    let is_free = before.entry.function.is_none() && !before.is_one_of(&["'s", "-", "\""]);
    let takes_object = next.entry.function == Some(Function::Determiner);
    let takes_phrase = next.entry.function == Some(Function::Preposition) && next.key != "of";
    let is_present =
        token.is(Trait::VerbInS) || (token.is(Trait::BaseVerb) && before.key.ends_with('s'));
    let is_subject = before.is_capitalised() || token.is(Trait::MostlyVerb) || is_adverb(before);
    let is_past = token.is(Trait::Participle) && takes_object && before.is_capitalised();
    position + 1 < body.len()
        && token.shape == Shape::Lower
        && is_free
        && (is_past
            || (is_present && is_subject && (takes_object || takes_phrase || is_adverb(next))))
}

/// "The" or "If" with a capital, or any capitalised word after a full stop.
fn starts_sentence(body: &[Token], position: usize) -> bool {
    let (token, next) = (&body[position], body.get(position + 1));
    let before = position.checked_sub(1).map(|n| &body[n]);
    let opens = matches!(
        token.entry.function,
        Some(
            Function::Determiner
                | Function::Pronoun
                | Function::Subordinator
                | Function::Preposition
        )
    );
    let is_article = token.text == "A" && next.is_some_and(|next| next.shape != Shape::Mark);
    let is_capital = token.shape == Shape::Title || is_article;
    let is_after_stop = before.is_none_or(|before| before.key == "." && !token.glued);
    (token.is_capitalised() && is_after_stop)
        || (opens && is_capital && before.is_none_or(|before| before.entry.function.is_none()))
}

fn subordinates(body: &[Token], position: usize) -> bool {
    let (token, rest) = (&body[position], &body[position + 1..]);
    let before = position.checked_sub(1).map(|n| &body[n]);
    let has_verb_within = |reach: usize| {
        let words = rest.iter().take(reach).take_while(|token| token.shape != Shape::Mark).count();
        (1..=words).any(|n| is_finite(body, position + n))
    };
    match token.key.as_str() {
        // Recitals and provisos are sentences in their own right.
        "whereas" => false,
        "that" if position == 0 => false,
        "that" if position < 4 && body[..position].iter().any(|token| token.key == "provided") => {
            false
        }
        "that" if token.shape == Shape::Title => false,
        "whichever" => true,
        "that" => before.is_some_and(|before| before.entry.function != Some(Function::Preposition)),
        "as" | "before" | "after" | "than" => {
            has_verb_within(if token.key == "as" { 4 } else { 3 })
        }
        "case" | "event" | "extent" => {
            position < 4
                && rest.first().is_some_and(|next| !next.is_one_of(&["of", "that"]))
                && body[0].is_one_of(&["in", "to"])
                && before.is_some_and(|before| before.key != "no")
        }
        // "If required," and "whether or not" have no verb of their own.
        _ if token.entry.function == Some(Function::Subordinator) => {
            let is_bare = |next: &Token| {
                next.is_one_of(&[
                    "or",
                    "not",
                    "otherwise",
                    "so",
                    "applicable",
                    "necessary",
                    "possible",
                    "appropriate",
                    "and",
                    "mandatory",
                ]) || rest.get(1).is_some_and(|after| after.key == ",")
                    || (next.key.ends_with("ed") && next.shape == Shape::Lower)
            };
            rest.first().is_some_and(|next| {
                !is_bare(next) && next.entry.function != Some(Function::Preposition)
            })
        }
        _ => token.entry.function == Some(Function::Relative),
    }
}

fn is_adverb(token: &Token) -> bool {
    token.is_one_of(&["not", "also", "hereby", "further", "only", "each", "both", "then"])
        || (token.is(Trait::Adverb) && token.key.ends_with("ly") && !token.is(Trait::Noun))
}

fn is_finite(body: &[Token], position: usize) -> bool {
    let token = &body[position];
    let before = body[..position].iter().rev().take(4).find(|token| !is_adverb(token));
    let next = body.get(position + 1);
    let is_governed = before.is_some_and(|before| {
        use Function::{Auxiliary, Determiner, Modal, Preposition};
        let is_this = before.is_one_of(&["this", "these", "as"]);
        (matches!(before.entry.function, Some(Modal | Auxiliary | Preposition | Determiner))
            && !is_this)
            || before.is_one_of(&["'s", "be", "been", "being", "-"])
    });
    let is_listed = next.is_some_and(|next| next.key == "that")
        && token.is(Trait::VerbInS)
        && token.is(Trait::MostlyVerb);
    match token.entry.function {
        None if token.shape == Shape::Lower
            && !is_governed
            && (is_listed || token.is_one_of(SPEECH_ACTS)) =>
        {
            true
        }
        Some(Function::Modal) => {
            token.text != "May"
                && !before.is_some_and(|before| before.is_one_of(&["at", "the", "a"]))
        }
        Some(Function::Auxiliary) => {
            !(is_governed && token.is_one_of(&["have", "do", "had", "am"]))
        }
        Some(_) => false,
        None if token.key == "need" => next.is_some_and(|next| next.key == "not"),
        None if token.shape == Shape::Title || is_governed => false,
        None if token.is_one_of(&["means", "mean", "won", "isn", "doesn", "don"]) => {
            before.is_some_and(|before| !before.is_one_of(&["other", "and", "or"]))
        }
        None => before.is_some_and(|before| is_lexical_verb(before, token, next)),
    }
}

/// "The Supplier warrants that" and "the parties agree", but not "the Supplier records" alone.
fn is_lexical_verb(before: &Token, token: &Token, next: Option<&Token>) -> bool {
    let is_pronoun = before.entry.function == Some(Function::Pronoun)
        || before.is_one_of(&["this", "that", "which", "who"]);
    let is_subject = is_pronoun
        || before.is_one_of(&["hereto", "]"])
        || before.is_capitalised()
        || before.is(Trait::Noun)
        || before.is_one_of(&["0", "\""]);
    let takes_object = next.is_some_and(|next| {
        next.entry.function == Some(Function::Determiner) || next.key == "that"
    });
    let is_verb = takes_object
        || !token.is(Trait::Noun)
        || is_pronoun
        || (token.is(Trait::MostlyVerb)
            && next.is_some_and(|next| !next.is_one_of(&["of", ",", ".", ";"])));
    let is_plural = is_pronoun
        || before.key.ends_with('s')
        || before.key == "hereto"
        || token.is_one_of(&["agree", "acknowledge", "undertake", "apply"]);
    is_subject
        && is_verb
        && (token.is(Trait::VerbInS)
            || (is_plural && token.is(Trait::BaseVerb) && !token.is(Trait::Adjective)))
}

/// ", the Buyer shall" or "then it must".
fn follows_fresh_subject(body: &[Token], verb: usize) -> bool {
    let before = || body[..verb].iter().rev().take(7);
    let length = before().position(|token| token.is_one_of(&[",", "then"]));
    let is_clause = |token: &Token| {
        matches!(token.entry.function, Some(Function::Relative | Function::Subordinator))
            || token.key == "as"
    };
    let is_listed = |token: &Token| token.is_one_of(&["or", "/"]);
    length.is_some_and(|length| {
        length > 0 && !before().take(length).any(|token| is_clause(token) || is_listed(token))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outline::Outline;

    fn main_verb(text: &str) -> Option<&str> {
        let body = Outline::of(text).body;
        Grammar::of(&body).verb().map(|verb| body[verb].text)
    }

    #[test]
    fn finds_the_verb_of_the_main_clause() {
        assert_eq!(main_verb("If the rent is late, the Tenant must pay interest."), Some("must"));
        assert_eq!(
            main_verb("4.2 Fees The Buyer, which (as agent) has paid, may go."),
            Some("may")
        );
        assert_eq!(main_verb("Bids received after the Deadline shall be rejected."), Some("shall"));
        assert_eq!(main_verb("The Architect consents to the changes."), Some("consents"));
    }

    #[test]
    fn a_condition_or_a_limb_has_none() {
        assert_eq!(main_verb("(b) If the Supplier is insolvent or has stopped trading."), None);
        assert_eq!(main_verb("Keep records of all goods that are delivered; 4.1.2."), None);
    }
}
