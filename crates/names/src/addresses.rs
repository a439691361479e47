//! Postal addresses: a street, a box or a postcode, and the parts that lie around it.

use clausekit_english::{Shape, Trait};

use crate::forms::before_aside;
use crate::mention::{Kind, Mention, Span};
use crate::sentence::{LONGEST_NAME, Sentence, Word};
use crate::vocabulary::Class;

/// How many everyday words an address may hold in a row: "Golf Course Ground".
const LONGEST_GAP: usize = 3;

/// `names` are the other names of the sentence. Places among them join an address, the rest end it.
pub fn find(sentence: &Sentence, names: &[Mention]) -> Vec<Mention> {
    let text = Surroundings { sentence, names };
    let mut addresses: Vec<Mention> = Vec::new();
    for position in sentence.all() {
        if addresses.last().is_none_or(|last| last.span.end <= position)
            && let Some(core) = text.core(position)
        {
            let span = text.grow_left(core.start)..core.end;
            addresses.push(Mention { span, kind: Kind::Location });
        }
    }
    addresses
}

struct Surroundings<'a> {
    sentence: &'a Sentence<'a>,
    names: &'a [Mention],
}

impl Surroundings<'_> {
    /// An address from `position` to its end.
    fn core(&self, position: usize) -> Option<Span> {
        if self.kind_at(position).is_some_and(|kind| kind != Kind::Location) {
            return None;
        }
        let start = self.street(position).or_else(|| self.post_box(position));
        let start = start.or_else(|| self.seat(position));
        start
            .map(|start| start.start..self.grow_right(start.end))
            .or_else(|| self.postcode(position))
    }

    /// A body of one word may be the town that it is named after, and so counts for nothing here.
    fn kind_at(&self, position: usize) -> Option<Kind> {
        let names = self.names.iter().filter(|name| name.span.contains(&position));
        let longest = names.max_by_key(|name| name.span.len())?;
        (longest.span.len() > 1 || !matches!(longest.kind, Kind::Org | Kind::Person))
            .then_some(longest.kind)
    }

    /// "Fatehabad Road" and "3 Orchard Way", but not "the Access Road" or "4 Delivery Place".
    fn street(&self, position: usize) -> Option<Span> {
        let (sentence, word) = (self.sentence, self.sentence.at(position));
        if !word.is_capitalised() || !word.has_any(&[Class::Street, Class::Building]) {
            return None;
        }
        let is_aside = sentence.back(position, 1).key == ")";
        let run =
            sentence.run_to(if is_aside { before_aside(sentence, position) } else { position });
        let start = run.rev().take_while(|&n| !ends_address(sentence.at(n))).take(4).last()?;
        let is_rare = sentence.words_in(&(start..position)).any(Word::is_rare);
        let number = self.house_number(start);
        let is_listed = sentence.at(position + 1).key == "," && self.is_sure(position + 2);
        let signs = [word.has(Class::Street), is_rare, number < start, is_listed];
        (signs.into_iter().filter(|&sign| sign).count() >= 2).then_some(number..position + 1)
    }

    /// The start of "12", "12A," or "1/1-9" before `end`, or else `end`.
    fn house_number(&self, end: usize) -> usize {
        let sentence = self.sentence;
        let last =
            end.wrapping_sub(1 + usize::from(matches!(sentence.back(end, 1).text, "," | "The")));
        let mut start = last;
        while sentence.at(start).glued && !sentence.back(start, 1).is_one_of(&["(", ",", ":", "\""])
        {
            start -= 1;
        }
        let is_number = |n| sentence.at(n).shape == Shape::Number;
        let is_clause_number = || (start..end).any(|n| sentence.at(n).is_one_of(&[".", ")"]));
        let is_counted =
            sentence.back(start, 1).has_any(&[Class::Paper, Class::Plain, Class::Statute]);
        let is_house = last < end && (is_number(start) || is_number(last)) && !is_clause_number();
        if is_house && !is_counted { start } else { end }
    }

    /// "GPO Box 390", "Locked Bag 5", "Plot No. 7".
    fn post_box(&self, position: usize) -> Option<Span> {
        let (word, before) = (self.sentence.at(position), self.sentence.back(position, 1));
        let is_box = word.is_one_of(&["box", "bag"])
            && before.is_one_of(&["po", "gpo", "o", ".", "post", "office", "locked", "private"]);
        if !is_box && !word.is_one_of(&["plot", "khasra", "flat", "postcode", "pincode", "dx"]) {
            return None;
        }
        let number = (position + 1..position + 5)
            .find(|&n| !self.sentence.at(n).is_one_of(&["no", ".", ":", "-", "#"]))?;
        let start = if is_box { self.sentence.run_to(position).start } else { position };
        let start =
            if before.key == "." { self.sentence.run_to(position - 1).start } else { start };
        let is_numbered = self.sentence.at(number).shape == Shape::Number;
        let is_numbered =
            is_numbered && (!word.key.ends_with("code") || self.numeric_postcode(number).is_some());
        (is_numbered && word.is_capitalised()).then_some(start..number + 1)
    }

    /// A British postcode anywhere, and a numeric one after its place.
    fn postcode(&self, position: usize) -> Option<Span> {
        let sentence = self.sentence;
        if let Some(end) = self.british_postcode(position) {
            return Some(position..end);
        }
        let is_dashed = sentence.back(position, 1).is_one_of(&["-", ","]);
        let place = position.checked_sub(1 + usize::from(is_dashed))?;
        let end = self.numeric_postcode(position)?;
        // "Canberra ACT 2600" has a postcode, and "in India 2019" has a year.
        let is_state =
            sentence.at(place).shape == Shape::Upper && self.is_sure(place.wrapping_sub(1));
        let is_indian = sentence.key(&(position..end)).len() > 5
            && sentence.at(place).is_unknown()
            && sentence.at(place).shape == Shape::Title;
        let is_place = self.kind_at(place) == Some(Kind::Location) || is_indian;
        (is_place && (is_state || !sentence.at(position).is_year())).then_some(place..end)
    }

    fn british_postcode(&self, position: usize) -> Option<usize> {
        let at = |n| self.sentence.at(position + n);
        let letters = |n, most| at(n).shape == Shape::Upper && at(n).key.len() <= most;
        let digits = |n, most| at(n).shape == Shape::Number && at(n).key.len() <= most;
        let inward = 2 + usize::from(letters(2, 1) && at(2).glued);
        let is_outward = letters(0, 2) && digits(1, 2) && at(1).glued;
        let unit = at(inward + 1);
        let is_inward =
            digits(inward, 1) && letters(inward + 1, 2) && unit.glued && unit.key.len() == 2;
        (is_outward && is_inward).then_some(position + inward + 2)
    }

    /// "3182", "282002", "110 001", "22102-5004".
    fn numeric_postcode(&self, position: usize) -> Option<usize> {
        let at = |n| self.sentence.at(position + n);
        let digits = |n| if at(n).shape == Shape::Number { at(n).key.len() } else { 0 };
        match (digits(0), digits(1), digits(2)) {
            (5, _, 4) if at(1).key == "-" => Some(position + 3),
            (3, 3, _) if at(1).key.starts_with('0') => Some(position + 2),
            (4..=6, ..) => Some(position + 1),
            _ => None,
        }
    }

    /// The first part of what follows "registered office at" or "residing at".
    fn seat(&self, position: usize) -> Option<Span> {
        const SEATS: &[&str] =
            &["office", "offices", "residing", "business", "situated", "address"];
        let sentence = self.sentence;
        let verb = usize::from(sentence.back(position, 2).is_one_of(&["is", "located"]));
        let is_seat = sentence.back(position, 1).key == "at"
            && sentence.back(position, 2 + verb).is_one_of(SEATS);
        (is_seat && self.may_be_part(position) && self.grow_right(position) > position)
            .then_some(position..position)
    }

    fn grow_right(&self, core_end: usize) -> usize {
        let (mut end, mut gap, mut position) = (core_end, 0, core_end);
        while gap <= LONGEST_GAP && position < core_end + 2 * LONGEST_NAME {
            let postcode =
                self.british_postcode(position).or_else(|| self.numeric_postcode(position));
            let follows_number = self.sentence.back(position, 1).shape == Shape::Number;
            if let Some(after) =
                postcode.filter(|_| self.kind_at(position).is_none() && !follows_number)
            {
                return after;
            }
            if !self.may_be_part(position) {
                break;
            }
            gap += usize::from(self.sentence.at(position).shape != Shape::Mark);
            position += 1;
            if self.is_sure(position - 1) {
                (end, gap) = (position, 0);
            }
        }
        end
    }

    fn grow_left(&self, core_start: usize) -> usize {
        let (mut start, mut gap) = (core_start, 0);
        for position in (core_start.saturating_sub(LONGEST_NAME)..core_start).rev() {
            if gap > LONGEST_GAP || !self.may_be_part(position) {
                break;
            }
            gap += usize::from(self.sentence.at(position).is_word());
            if self.is_sure(position) {
                (start, gap) = (position, 0);
            }
        }
        let first = self.sentence.at(start);
        if start == core_start
            || !first.is_word()
            || (first.has(Class::Unit) && first.key != "floor")
        {
            return start;
        }
        // "Kings" belongs to "House", and "3rd" to "Floor".
        let run = self.sentence.run_to(start);
        self.house_number(run.rev().take_while(|&n| self.may_be_part(n)).last().unwrap_or(start))
    }

    fn may_be_part(&self, position: usize) -> bool {
        let (word, before) = (self.sentence.at(position), self.sentence.back(position, 1));
        self.kind_at(position).is_none_or(|kind| kind == Kind::Location)
            && match word.shape {
                Shape::Number => true,
                Shape::Mark if word.key == "." => {
                    before.is_word() && before.key.len() <= 3 && !self.starts_sentence(position + 1)
                }
                Shape::Mark => word.is_one_of(&[",", "-", "/", "#", "&", "'s"]),
                Shape::Lower => {
                    word.has(Class::Unit) || (word.glued && before.shape == Shape::Number)
                }
                _ => {
                    !ends_address(word) || word.has(Class::Unit) || self.kind_at(position).is_some()
                }
            }
    }

    fn starts_sentence(&self, position: usize) -> bool {
        self.sentence.at(position).is(Trait::Everyday) && !self.is_sure(position)
    }

    /// Belongs to an address that it lies next to.
    fn is_sure(&self, position: usize) -> bool {
        let sentence = self.sentence;
        let (word, before) = (sentence.at(position), sentence.back(position, 1));
        let is_numbered =
            |n| sentence.at(n).shape == Shape::Number || sentence.at(n).key.len() == 1;
        match word.shape {
            _ if self.kind_at(position) == Some(Kind::Location) => true,
            Shape::Number => {
                before.has(Class::Unit)
                    || (before.shape == Shape::Mark
                        && sentence.back(position, 2).has(Class::Unit)
                        && before.key != ",")
            }
            Shape::Upper if word.key.len() == 1 => {
                sentence.at(position + 1).key == "." && before.key == ","
            }
            _ if word.has(Class::Unit) => {
                word.is_capitalised() && (is_numbered(position + 1) || word.key == "floor")
            }
            _ => {
                word.is_capitalised()
                    && (word.is_rare() || word.has_any(&[Class::Street, Class::Building]))
            }
        }
    }
}

fn ends_address(word: &Word) -> bool {
    (word.entry.function.is_some() && word.key.len() > 1)
        || word.has_any(&[Class::Role, Class::Paper])
}
