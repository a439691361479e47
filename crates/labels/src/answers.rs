//! What the journals add up to.

use std::collections::BTreeMap;

use clausekit_records::Match;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{Action, Entry, Role, pair_key};

#[derive(Default)]
pub struct Answers {
    histories: Vec<History>,
    positions: FxHashMap<String, usize>,
    added: usize,
    /// `file:line` of each write that was cut short.
    pub cut_off: Vec<String>,
}

struct History {
    pair: Match,
    /// Each person's actions that were not undone, oldest first.
    steps: BTreeMap<(Role, String), Vec<Step>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub action: Action,
    /// Counts up through a journal.
    pub order: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Unanswered,
    /// Every labeller who answered gave this label.
    Agreed {
        equivalent: bool,
        labellers: usize,
    },
    Adjudicated {
        equivalent: bool,
    },
    Unsettled,
}

impl Answers {
    pub fn add(&mut self, entry: Entry) {
        let position = *self.positions.entry(pair_key(&entry.pair)).or_insert_with(|| {
            self.histories.push(History { pair: entry.pair, steps: BTreeMap::new() });
            self.histories.len() - 1
        });
        let steps = self.histories[position].steps.entry((entry.role, entry.labeller)).or_default();
        self.added += 1;
        match entry.action {
            Action::Undo => _ = steps.pop(),
            action => steps.push(Step { action, order: self.added }),
        }
    }

    /// Every pair that anybody acted on.
    pub fn pairs(&self) -> impl Iterator<Item = &Match> {
        self.histories.iter().map(|history| &history.pair)
    }

    pub fn has(&self, key: &str) -> bool {
        self.positions.contains_key(key)
    }

    /// Each person's last answer on the pair with this key.
    pub fn latest(&self, key: &str, role: Role) -> BTreeMap<&str, bool> {
        self.people(key, role)
            .filter_map(|(name, steps)| Some((name, labels(steps).last()?)))
            .collect()
    }

    /// Each labeller's first answer. One that was undone was a slip, and does not count.
    pub fn first(&self, key: &str) -> BTreeMap<&str, bool> {
        let people = self.people(key, Role::Labeller);
        people.filter_map(|(name, steps)| Some((name, labels(steps).next()?))).collect()
    }

    pub fn is_disputed(&self, key: &str) -> bool {
        !self.latest(key, Role::Labeller).values().all_equal()
    }

    pub fn verdict(&self, key: &str) -> Verdict {
        let (rulings, answers) =
            (self.latest(key, Role::Adjudicator), self.latest(key, Role::Labeller));
        let deciding = if rulings.is_empty() { &answers } else { &rulings };
        match deciding.values().next() {
            None => Verdict::Unanswered,
            Some(_) if !deciding.values().all_equal() => Verdict::Unsettled,
            Some(&equivalent) if !rulings.is_empty() => Verdict::Adjudicated { equivalent },
            Some(&equivalent) => Verdict::Agreed { equivalent, labellers: answers.len() },
        }
    }

    pub(crate) fn last_step(&self, key: &str, role: Role, labeller: &str) -> Option<Step> {
        self.people(key, role).find(|(name, _)| *name == labeller)?.1.last().copied()
    }

    fn people(&self, key: &str, role: Role) -> impl Iterator<Item = (&str, &[Step])> {
        let history = self.positions.get(key).map(|&position| &self.histories[position]);
        let everyone = history.into_iter().flat_map(|history| &history.steps);
        everyone.filter(move |(who, _)| who.0 == role).map(|(who, steps)| (&*who.1, &steps[..]))
    }
}

fn labels(steps: &[Step]) -> impl Iterator<Item = bool> {
    steps.iter().filter_map(|step| step.action.label())
}

#[cfg(test)]
mod tests {
    use clausekit_records::Clause;

    use super::*;
    use crate::Action::*;

    #[test]
    fn the_verdict_follows_answers_undoing_and_rulings() {
        let pair = Match::new(vec![Clause::new("x"), Clause::new("y")]);
        let (mut answers, key) = (Answers::default(), pair_key(&pair));
        let mut act = |name: &str, role, action| {
            answers.add(Entry::new(&name.parse().unwrap(), role, action, &pair));
            answers.verdict(&key)
        };
        let agreed = |equivalent, labellers| Verdict::Agreed { equivalent, labellers };
        assert_eq!(act("a", Role::Labeller, Skip), Verdict::Unanswered);
        assert_eq!(act("a", Role::Labeller, NotEquivalent), agreed(false, 1));
        assert_eq!(act("A", Role::Labeller, Undo), Verdict::Unanswered);
        assert_eq!(act("a", Role::Labeller, Equivalent), agreed(true, 1));
        assert_eq!(act("b", Role::Labeller, NotEquivalent), Verdict::Unsettled);
        let ruled = Verdict::Adjudicated { equivalent: false };
        assert_eq!(act("a", Role::Adjudicator, NotEquivalent), ruled);
        assert_eq!(act("c", Role::Adjudicator, Equivalent), Verdict::Unsettled);
        assert_eq!(act("c", Role::Adjudicator, Undo), ruled);
        assert_eq!(act("a", Role::Adjudicator, Undo), Verdict::Unsettled);
        assert_eq!(act("b", Role::Labeller, Equivalent), agreed(true, 2));
        assert_eq!(answers.first(&key), BTreeMap::from([("a", true), ("b", false)]));
    }
}
