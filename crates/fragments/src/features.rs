//! The evidence about one text: words for the linear model, and measures for the trees.

use clausekit_english::{Shape, Token, Trait};
use clausekit_learner::{Features, Key};

use crate::facts::Text;
use crate::grammar::Grammar;
use crate::outline::{LIMB, Outline, class};
use crate::vetter::Reason;

/// Longer texts are judged by their start and their end.
const LONGEST: usize = 4000;

pub struct Evidence {
    pub words: Features,
    pub measures: Vec<f32>,
    /// The best account of what is wrong, if something is.
    pub reason: Reason,
}

impl Evidence {
    pub fn of(text: &str) -> Self {
        let shortened;
        let mut text = text;
        if text.len() > LONGEST {
            let (head, tail) = (
                text.floor_char_boundary(LONGEST - 500),
                text.floor_char_boundary(text.len() - 500),
            );
            shortened = format!("{} {}", &text[..head], &text[tail..]);
            text = &shortened;
        }
        let outline = Outline::of(text);
        let grammar = Grammar::of(&outline.body);
        let text = Text { outline, grammar };
        let facts = text.facts();
        let measures = facts.iter().map(|&fact| f32::from(fact)).chain(text.measures()).collect();
        Self { words: text.words(&facts), measures, reason: text.reason() }
    }
}

impl Text<'_> {
    fn measures(&self) -> [f32; 16] {
        let (body, grammar) = (self.body(), &self.grammar);
        let verb = grammar.verb().map_or(f32::NAN, |verb| verb as f32);
        let brackets = self.share(|token| token.key == "(") - self.share(|token| token.key == ")");
        [
            body.len() as f32,
            verb,
            verb / body.len() as f32,
            body.len() as f32 - verb,
            grammar.subject.len() as f32,
            grammar.main_verbs.len() as f32,
            grammar.subordinate_verbs as f32,
            (grammar.main_verbs.len() + grammar.subordinate_verbs) as f32 / body.len() as f32,
            body.iter().filter(|token| token.key == LIMB).count() as f32,
            self.share(|token| token.shape == Shape::Lower),
            self.share(|token| token.shape == Shape::Title),
            self.share(|token| token.shape == Shape::Number),
            self.share(|token| token.shape == Shape::Mark),
            self.share(|token| token.entry.function.is_some()),
            self.share(|token| token.is_word() && !token.is(Trait::Ordinary)),
            brackets,
        ]
    }

    fn words(&self, facts: &[bool]) -> Features {
        let body = self.body();
        let word = |token: &Token| Key::new(&token.key);
        let cased = |token: &Token| Key::new(class(token)).and(usize::from(token.is_capitalised()));
        let mut features = Features::default();
        features.add_set("word", body.iter().map(word), 2.0);
        features.add_set(
            "pair",
            body.windows(2).map(|pair| word(&pair[0]).and(word(&pair[1]))),
            1.0,
        );
        features.add_set(
            "classes",
            body.windows(2).map(|pair| cased(&pair[0]).and(cased(&pair[1]))),
            1.0,
        );
        // Each run of up to three tokens from the start, from the end, and about the main verb.
        let verb = self.grammar.verb().unwrap_or(body.len());
        let mut add_runs = |name: &str, tokens: &mut dyn Iterator<Item = &Token>| {
            let (mut words, mut classes) = (Key::new(name), Key::new(name).and("class"));
            for token in tokens.take(3) {
                (words, classes) = (words.and(word(token)), classes.and(cased(token)));
                features.add(words, 0.3);
                features.add(classes, 0.3);
            }
        };
        add_runs("start", &mut body.iter());
        add_runs("end", &mut body.iter().rev());
        add_runs("subject", &mut self.subject().iter());
        add_runs("before verb", &mut self.subject().iter().rev());
        add_runs("verb", &mut body[verb..].iter());
        let modal = self.main_verb().map_or(Key::default(), word);
        for (fact, _) in facts.iter().enumerate().filter(|(_, holds)| **holds) {
            features.add(Key::new("fact").and(fact), 0.6);
            features.add(Key::new("fact").and(fact).and(modal), 0.2);
        }
        let shares = self.measures();
        features.add_vector("shares", shares[9..15].iter().map(|share| 2.0 * share));
        features
    }
}
