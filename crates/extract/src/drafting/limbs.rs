//! Whether a segment goes on with the sentence before it.

use super::segments::Segment;
use super::{Ending, Style};
use crate::paragraph::Role;
use crate::words;

/// Whether the sentence cannot go on from `last` to `next`, whatever list is open.
pub fn ends_between(last: &Segment, next: &Segment) -> bool {
    let is_label = next.role == Some(Role::Label) && next.is_heading();
    // "The duties are the following. (a) to pay" has only the wrong stop.
    let is_first_limb = next.role.is_some()
        && next.marker().is_some_and(|marker| marker.is_first() && !marker.is_clause_number())
        && words::starts_lower(next.text);
    last.ending == Ending::Stop && !is_first_limb
        || next.is_definition
        || next.part.is_some()
        || next.is_note != last.is_note
        || is_label
}

/// "(i)" after a colon starts a list, though it could follow "(h)" in one.
pub fn starts_roman(last: &Segment, next: &Segment) -> bool {
    last.ending == Ending::Colon && next.marker().is_some_and(|marker| marker.label == "i")
}

/// "If", "Where": what follows depends on it.
fn is_condition(lead: &Segment) -> bool {
    matches!(&*words::bare(words::first(lead.text)), "if" | "where" | "when" | "unless")
}

/// The words after the limbs of a condition may start with a name.
pub fn is_consequence(first: &Segment, last: &Segment, next: &Segment) -> bool {
    is_condition(first)
        && last.ending == Ending::Limb
        && next.markers.is_empty()
        && next.heading.is_none()
        && next.indent < last.indent
        && !words::is_opener(words::first(next.text))
}

/// Whether `next` is the first limb of the sentence from `first` to `last`.
pub fn starts_list(first: &Segment, last: &Segment, next: &Segment) -> bool {
    let Some(marker) = next.marker() else {
        let is_item = words::starts_lower(next.text)
            || next.ending == Ending::Limb
            || !next.is_strong && needs_lead_in(last, next);
        return last.ending == Ending::Colon && next.role == Some(Role::Body) && is_item;
    };
    // "3.3" is no limb of "3.2".
    let is_above = match (first.markers.last().map(|own| own.style), marker.style) {
        (Some(Style::Decimal(own)), Style::Decimal(depth)) => (2..=own).contains(&depth),
        (_, style) => style == Style::Article,
    };
    let is_heading = next.is_heading()
        && (next.is_strong || marker.is_clause_number() && last.ending != Ending::Colon);
    let may_start =
        marker.is_first() || words::starts_lower(next.text) && last.ending == Ending::Colon;
    may_start
        && !is_above
        && !is_heading
        && needs_lead_in(last, next)
        && (last.ending == Ending::Colon
            || words::starts_lower(next.text)
            || next.ending == Ending::Limb
            || !last.is_heading() && !words::has_verb(next.text))
}

/// False for a whole sentence under a lead-in such as "The parties agree as follows:".
pub fn needs_lead_in(lead: &Segment, limb: &Segment) -> bool {
    let is_sentence = words::starts_upper(limb.text)
        && matches!(limb.ending, Ending::Stop | Ending::Colon)
        && (limb.heading.is_some() || words::split(limb.text).skip(1).any(words::is_verb))
        && !words::is_verb(words::first(limb.text));
    let last = words::bare(words::last(lead.text.trim_end_matches([':', '-', '–', '—', ' '])));
    let announces =
        lead.text.contains("follow") || lead.text.contains("below") || lead.text.contains("FOLLOW");
    let is_condition = is_condition(lead) && !announces;
    !is_sentence
        || lead.ending == Ending::Colon
            && limb.heading.is_none()
            && (is_condition
                || words::is_verb(&last) && !announces
                || words::is_joining(&last) && last != "that")
}

/// Whether the next paragraph is only more of an unfinished sentence.
pub fn goes_on(last: &Segment, next: &Segment) -> bool {
    let is_lower = words::starts_lower(next.text) && next.heading.is_none();
    match next.marker() {
        // A list that started within a line goes on in limbs of its own.
        Some(marker) if marker.is_clause_number() => is_lower && last.ending == Ending::Limb,
        Some(_) => {
            is_lower && last.ending != Ending::Colon
                || last.ending == Ending::Limb && next.ending == Ending::Limb
        }
        None => {
            is_lower && (next.role != Some(Role::Cell) || last.ending == Ending::Open)
                || last.text.ends_with(',')
                    && !next.is_heading()
                    && next.role == Some(Role::Body)
                    && !words::is_opener(words::first(next.text))
        }
    }
}
