//! What a lawyer checks first in a clause, and where two clauses disagree on it.

use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

use crate::term::{Meaning, terms};
use crate::token::Tokens;
use crate::{Modal, Quantity, Role, Unit, party};

/// A value, and the bytes of the text that state it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention<T> {
    pub value: T,
    pub range: Range<usize>,
}

/// Computed once per clause. Each list is in the order of the text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traits {
    pub negations: Vec<Mention<()>>,
    pub modals: Vec<Mention<Modal>>,
    /// Money and percentages.
    pub amounts: Vec<Mention<Quantity>>,
    pub periods: Vec<Mention<Quantity>>,
    /// Other numbers, less numbering and cross-references.
    pub numbers: Vec<Mention<Quantity>>,
    pub parties: Vec<Mention<Role>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Negation,
    Modal,
    Amount,
    Period,
    Number,
    Party,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Negation, Self::Modal, Self::Amount, Self::Period, Self::Number, Self::Party];

    /// For people to read.
    pub fn name(self) -> &'static str {
        match self {
            Self::Negation => "negation",
            Self::Modal => "modal verb",
            Self::Amount => "amount",
            Self::Period => "period",
            Self::Number => "number",
            Self::Party => "party",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub kind: Kind,
    /// The words at stake in each text. One side is empty when only the other has such a term.
    pub ranges: [Vec<Range<usize>>; 2],
}

/// The differences between two texts, in the order of [`Kind`].
pub fn differences(first: &str, second: &str) -> Vec<Difference> {
    Traits::of(first).differences(&Traits::of(second))
}

impl Traits {
    pub fn of(text: &str) -> Self {
        let tokens = Tokens::of(text);
        let mut traits = Self::default();
        for term in terms(&tokens) {
            let range = tokens.bytes(&term.tokens);
            match term.meaning {
                Meaning::Negation => traits.negations.push(Mention { value: (), range }),
                Meaning::Modal(value) => traits.modals.push(Mention { value, range }),
                Meaning::Party(value) => traits.parties.push(Mention { value, range }),
                Meaning::Quantity(value) => match value.unit {
                    // "one party", "any one of them"
                    Unit::Count if text[range.clone()].eq_ignore_ascii_case("one") => {}
                    Unit::Count => traits.numbers.push(Mention { value, range }),
                    unit if unit.is_time() => traits.periods.push(Mention { value, range }),
                    _ => traits.amounts.push(Mention { value, range }),
                },
                _ => {}
            }
        }
        let open = party::open_role(traits.parties.iter().map(|party| party.value));
        for party in traits.parties.iter_mut().filter(|party| party.value == Role::Open) {
            party.value = open;
        }
        traits
    }

    /// Allocates nothing, for models that compare many pairs.
    pub fn differs(&self, other: &Self, kind: Kind) -> bool {
        match kind {
            Kind::Negation => self.negations.len() != other.negations.len(),
            Kind::Modal => !same_values(&self.modals, &other.modals),
            Kind::Amount => !same_values(&self.amounts, &other.amounts),
            Kind::Period => !same_values(&self.periods, &other.periods),
            Kind::Number => !same_values(&self.numbers, &other.numbers),
            // The party named first is as a rule the one that acts.
            Kind::Party => matches!(
                (self.parties.first(), other.parties.first()),
                (Some(ours), Some(theirs)) if ours.value != theirs.value
                    && ours.value != Role::Open && theirs.value != Role::Open
            ),
        }
    }

    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let kinds = Kind::ALL.into_iter().filter(|&kind| self.differs(other, kind));
        let ranges = |kind| [self.at_stake(other, kind), other.at_stake(self, kind)];
        kinds.map(|kind| Difference { kind, ranges: ranges(kind) }).collect()
    }

    fn at_stake(&self, other: &Self, kind: Kind) -> Vec<Range<usize>> {
        match kind {
            Kind::Negation => unshared(&self.negations, &[]).collect_vec(),
            Kind::Modal => unshared(&self.modals, &other.modals).collect(),
            Kind::Amount => unshared(&self.amounts, &other.amounts).collect(),
            Kind::Period => unshared(&self.periods, &other.periods).collect(),
            Kind::Number => unshared(&self.numbers, &other.numbers).collect(),
            Kind::Party => unshared(&self.parties, &[]).take(1).collect(),
        }
    }
}

fn unshared<'a, T: PartialEq>(
    ours: &'a [Mention<T>],
    theirs: &'a [Mention<T>],
) -> impl Iterator<Item = Range<usize>> + 'a {
    let lacking = |our: &&Mention<T>| theirs.iter().all(|their| their.value != our.value);
    ours.iter().filter(lacking).map(|our| our.range.clone())
}

fn same_values<T: PartialEq>(ours: &[Mention<T>], theirs: &[Mention<T>]) -> bool {
    unshared(ours, theirs).chain(unshared(theirs, ours)).next().is_none()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{differing_words, essence};

    fn described(first: &str, second: &str) -> Vec<String> {
        let quote =
            |text: &str, ranges: &[Range<usize>]| ranges.iter().map(|r| &text[r.clone()]).join("+");
        let describe = |Difference { kind, ranges }| {
            format!("{}: {}/{}", kind.name(), quote(first, &ranges[0]), quote(second, &ranges[1]))
        };
        differences(first, second).into_iter().map(describe).collect()
    }

    #[test]
    fn names_each_difference_with_its_words() {
        let found = described(
            "The Supplier shall not pay Rs. 5 lakh within thirty (30) days, in 2 parts.",
            "The Buyer may pay £500 within 60 days, in three parts.",
        );
        let expected = [
            "negation: not/",
            "modal verb: shall/may",
            "amount: Rs. 5 lakh/£500",
            "period: thirty (30) days/60 days",
            "number: 2/three",
            "party: Supplier/Buyer",
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn other_wordings_of_one_term_agree() {
        let pairs = [
            (
                "The Vendor must pay in one year under clause 4.",
                "The Contractor shall pay in 12 months.",
            ),
            ("Neither party may assign.", "A party shall not assign."),
            ("It shall be entitled to end it.", "It may end it, as the case may be."),
            (
                "It must pay no later than 1 May 2030.",
                "It will pay by 1 May 2030, whether or not asked.",
            ),
            ("Costs, including but not limited to tax.", "Costs, including tax."),
        ];
        for (first, second) in pairs {
            assert_eq!(described(first, second), [""; 0], "{first}");
        }
    }

    const PIECES: &str = "( ?(clause|Rs|one|hundred|days|not|or|and|t|a|A|May|sub|Buyer|İ|[0-9]{1,2}|[-().,;'$%]|\\PC)){0,16}";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3000, ..Default::default() })]

        #[test]
        fn any_text_gives_ranges_that_slice_it(first in PIECES, second in PIECES) {
            described(&first, &second);
            prop_assert!(differences(&first, &first).is_empty());
            prop_assert_eq!(essence(&first), essence(&format!(" {first}\n")));
            let [marks, _] = differing_words(&first, &second);
            prop_assert!(marks.into_iter().all(|range| first.get(range).is_some()));
        }
    }
}
