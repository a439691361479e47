//! One person working through pairs.

use anyhow::Result;
use clausekit_records::{Match, digest};
use serde::Serialize;

use crate::answers::Step;
use crate::{Action, Answers, Entry, HeldOut, Labeller, Role, Store, pair_key};

pub struct Session {
    store: Store,
    answers: Answers,
    labeller: Labeller,
    role: Role,
    pairs: Vec<(String, Match)>,
    /// Frozen by the first answer, so that only looking changes nothing.
    held_out: HeldOut,
}

/// What the page shows.
#[derive(Serialize)]
pub(crate) struct View<'a> {
    labeller: &'a str,
    role: Role,
    total: usize,
    answered: usize,
    skipped: usize,
    pub current: Option<Current<'a>>,
    undo: Option<Previous>,
}

#[derive(Serialize)]
pub(crate) struct Current<'a> {
    ticket: String,
    pub pair: &'a Match,
    was_skipped: bool,
    /// Shown to adjudicators only: labellers must not see each other's answers.
    answers: Vec<(&'a str, bool)>,
}

#[derive(Serialize)]
struct Previous {
    ticket: String,
    action: Action,
}

impl Session {
    pub fn new(
        store: Store,
        labeller: Labeller,
        role: Role,
        pairs: Vec<Match>,
        held_out: HeldOut,
    ) -> Result<Self> {
        let pairs = pairs.into_iter().map(|pair| (pair_key(&pair), pair)).collect();
        Ok(Self { answers: store.answers()?, store, labeller, role, pairs, held_out })
    }

    pub(crate) fn view(&self) -> View<'_> {
        let actions = || self.steps().map(|(_, step)| step.action);
        View {
            labeller: self.labeller.name(),
            role: self.role,
            total: self.pairs.len(),
            answered: actions().filter_map(Action::label).count(),
            skipped: actions().filter(|&action| action == Action::Skip).count(),
            current: self.next().map(|position| self.current(position)),
            undo: self.previous().map(|(position, step)| Previous {
                ticket: self.ticket(position),
                action: step.action,
            }),
        }
    }

    /// Records an action on the pair that `ticket` names. False if the page that sent it is out of
    /// date: a key pressed twice must not answer a pair that nobody has read.
    pub(crate) fn act(&mut self, ticket: &str, action: Action) -> Result<bool> {
        let position = match action {
            Action::Undo => self.previous().map(|(position, _)| position),
            _ => self.next(),
        };
        let Some(position) = position.filter(|&position| self.ticket(position) == ticket) else {
            return Ok(false);
        };
        let entry = Entry::new(&self.labeller, self.role, action, &self.pairs[position].1);
        self.store.freeze(&self.held_out)?;
        self.store.journal(&self.labeller).append(std::slice::from_ref(&entry))?;
        self.answers.add(entry);
        Ok(true)
    }

    fn current(&self, position: usize) -> Current<'_> {
        let (key, pair) = &self.pairs[position];
        let answers = match self.role {
            Role::Adjudicator => self.answers.latest(key, Role::Labeller).into_iter().collect(),
            Role::Labeller => Vec::new(),
        };
        let was_skipped = self.step(position).is_some();
        Current { ticket: self.ticket(position), pair, was_skipped, answers }
    }

    /// The first pair not yet seen, else the one skipped longest ago.
    fn next(&self) -> Option<usize> {
        (0..self.pairs.len()).find(|&position| self.step(position).is_none()).or_else(|| {
            let skipped = self.steps().filter(|(_, step)| step.action == Action::Skip);
            skipped.min_by_key(|(_, step)| step.order).map(|(position, _)| position)
        })
    }

    fn previous(&self) -> Option<(usize, Step)> {
        self.steps().max_by_key(|(_, step)| step.order)
    }

    fn steps(&self) -> impl Iterator<Item = (usize, Step)> {
        (0..self.pairs.len()).filter_map(|position| Some((position, self.step(position)?)))
    }

    fn step(&self, position: usize) -> Option<Step> {
        self.answers.last_step(&self.pairs[position].0, self.role, self.labeller.name())
    }

    /// Covers the person too, because a page left open may reach the next labeller's server.
    fn ticket(&self, position: usize) -> String {
        let role = format!("{:?}", self.role);
        digest([self.labeller.name(), &role, &self.pairs[position].0])
    }
}
