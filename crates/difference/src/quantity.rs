//! Amounts and periods, in digits or words: "Rs. 5,00,000/-", "five lakh", "thirty (30) days".

use serde::Serialize;

use crate::token::{Shape, Tokens};

/// Weeks are held as days and years as months, so that equal periods compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Quantity {
    pub value: f64,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// A bare number.
    Count,
    Percent,
    /// An ISO 4217 code, or `$` where the text does not say whose dollars.
    Money(&'static str),
    Minutes,
    Hours,
    BusinessHours,
    Days,
    BusinessDays,
    Months,
}

impl Unit {
    pub fn is_time(self) -> bool {
        !matches!(self, Self::Count | Self::Percent | Self::Money(_))
    }
}

/// A quantity with its restatement in brackets, if that agrees.
pub fn read(tokens: &Tokens, at: usize) -> Option<(Quantity, usize)> {
    let (mut quantity, mut end) = stated(tokens, at)?;
    if tokens.word(end) == "("
        && let Some((again, close)) = stated(tokens, end + 1)
        && let Some(after) = tokens.phrase(tokens.skip(close, &["only"]), &[")"])
        && again.value == quantity.value
        && (again.unit == quantity.unit || [again.unit, quantity.unit].contains(&Unit::Count))
    {
        end = after;
        if quantity.unit == Unit::Count {
            quantity = again;
        }
    }
    // The unit may follow a bracket: "thirty (30) days", "[30] days".
    if quantity.unit == Unit::Count {
        let closed = tokens.skip(end, &["]", ")"]);
        (quantity, end) = with_unit(tokens, closed, quantity.value).unwrap_or((quantity, end));
    }
    Some((quantity, end))
}

fn stated(tokens: &Tokens, at: usize) -> Option<(Quantity, usize)> {
    if let Some((code, after)) = currency(tokens, at) {
        let (value, end) = number(tokens, tokens.skip(tokens.skip(after, &["."]), &["["]))?;
        let (factor, end) = match tokens.word(end) {
            "k" if tokens.touches(end) => (1e3, end + 1),
            "m" if tokens.touches(end) => (1e6, end + 1),
            _ => (1.0, end),
        };
        let quantity = Quantity { value: times(value, factor), unit: Unit::Money(code) };
        return Some((quantity, tokens.phrase(end, &["/", "-"]).unwrap_or(end)));
    }
    let (value, end) = number(tokens, at)?;
    with_unit(tokens, end, value).or(Some((Quantity { value, unit: Unit::Count }, end)))
}

fn currency(tokens: &Tokens, at: usize) -> Option<(&'static str, usize)> {
    Some(match (tokens.word(at), tokens.word(at + 1)) {
        ("a" | "au", "$") if tokens.touches(at + 1) => ("AUD", at + 2),
        ("aud", "$") | ("australian", "dollars") => ("AUD", at + 2),
        ("us" | "usd", "$" | "dollars") if tokens.capitalised(at) => ("USD", at + 2),
        ("pounds", "sterling") => ("GBP", at + 2),
        ("indian", "rupees") => ("INR", at + 2),
        ("aud", _) => ("AUD", at + 1),
        ("usd", _) => ("USD", at + 1),
        ("$" | "dollar" | "dollars", _) => ("$", at + 1),
        ("£" | "gbp" | "pound" | "pounds", _) => ("GBP", at + 1),
        ("€" | "eur" | "euro" | "euros", _) => ("EUR", at + 1),
        ("₹" | "₨" | "rs" | "inr" | "rupee" | "rupees", _) => ("INR", at + 1),
        _ => return None,
    })
}

fn with_unit(tokens: &Tokens, at: usize, value: f64) -> Option<(Quantity, usize)> {
    if let Some((code, end)) = currency(tokens, at)
        && !tokens.is(tokens.skip(end, &["."]), Shape::Number)
    {
        return Some((Quantity { value, unit: Unit::Money(code) }, end));
    }
    let at = tokens.skip(at, &["-"]);
    let business = matches!(tokens.word(at), "business" | "working");
    let at = tokens.skip(at, &["business", "working", "calendar", "clear", "consecutive", "full"]);
    let (factor, unit) = match tokens.word(at) {
        "%" | "percent" => (1.0, Unit::Percent),
        "per" if tokens.word(at + 1) == "cent" => {
            return Some((Quantity { value, unit: Unit::Percent }, at + 2));
        }
        "minute" | "minutes" => (1.0, Unit::Minutes),
        "hour" | "hours" | "hrs" if business => (1.0, Unit::BusinessHours),
        "hour" | "hours" | "hrs" => (1.0, Unit::Hours),
        "day" | "days" if business => (1.0, Unit::BusinessDays),
        "day" | "days" => (1.0, Unit::Days),
        "week" | "weeks" => (7.0, Unit::Days),
        "month" | "months" => (1.0, Unit::Months),
        "year" | "years" => (12.0, Unit::Months),
        _ => return None,
    };
    Some((Quantity { value: times(value, factor), unit }, at + 1))
}

fn number(tokens: &Tokens, at: usize) -> Option<(f64, usize)> {
    if !tokens.is(at, Shape::Number) {
        return in_words(tokens, at);
    }
    let value = in_digits(tokens.word(at))?;
    Some(scale(tokens.word(at + 1)).map_or((value, at + 1), |by| (times(value, by), at + 2)))
}

/// Commas group thousands, or lakhs and crores. Dates, codes and "1,5" are no numbers.
fn in_digits(word: &str) -> Option<f64> {
    let whole = word.split('.').next()?;
    let mut groups = whole.split(',').skip(1).map(str::len).collect::<Vec<_>>();
    let grouped =
        groups.pop().is_none_or(|last| last == 3) && groups.iter().all(|&n| n == 2 || n == 3);
    let digits = word.replace(',', "");
    (grouped && digits.len() <= 15).then(|| digits.parse().ok())?
}

/// "one hundred and eighty", "two lakh fifty thousand", "twenty-four".
fn in_words(tokens: &Tokens, at: usize) -> Option<(f64, usize)> {
    let (mut total, mut group, mut end) = (0.0, small(tokens.word(at))?, at + 1);
    // The next small number must fit under the word before it: "twenty four", not "two three".
    let room_after = |value: f64| if value >= 20.0 && value % 10.0 == 0.0 { 10.0 } else { 0.0 };
    let mut room = room_after(group);
    loop {
        let next = tokens.skip(end, if room == 100.0 { &["and", "-"] } else { &["-"] });
        match (small(tokens.word(next)), scale(tokens.word(next))) {
            (Some(value), _) if value < room => (group, room) = (group + value, room_after(value)),
            (_, Some(100.0)) if group > 0.0 => (group, room) = (group * 100.0, 100.0),
            (_, Some(by)) if group > 0.0 => (total, group, room) = (total + group * by, 0.0, 100.0),
            _ => return Some((total + group, end)),
        }
        end = next + 1;
    }
}

#[rustfmt::skip]
fn small(word: &str) -> Option<f64> {
    Some(f64::from(match word {
        "zero" => 0, "one" => 1, "two" => 2, "three" => 3, "four" => 4, "five" => 5, "six" => 6,
        "seven" => 7, "eight" => 8, "nine" => 9, "ten" => 10, "eleven" => 11, "twelve" => 12,
        "thirteen" => 13, "fourteen" => 14, "fifteen" => 15, "sixteen" => 16, "seventeen" => 17,
        "eighteen" => 18, "nineteen" => 19, "twenty" => 20, "thirty" => 30, "forty" => 40,
        "fifty" => 50, "sixty" => 60, "seventy" => 70, "eighty" => 80, "ninety" => 90,
        _ => return None,
    }))
}

fn scale(word: &str) -> Option<f64> {
    Some(match word {
        "hundred" => 1e2,
        "thousand" => 1e3,
        "lakh" | "lakhs" | "lac" | "lacs" => 1e5,
        "million" | "millions" | "mn" => 1e6,
        "crore" | "crores" | "cr" => 1e7,
        "billion" | "bn" => 1e9,
        _ => return None,
    })
}

/// Rounded, so that 1.1 lakh equals 110,000.
fn times(value: f64, factor: f64) -> f64 {
    if factor == 1.0 { value } else { (value * factor * 1e4).round() / 1e4 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_whole_of_each_form() {
        let forms = [
            ("thirty (30) days", 30.0, Unit::Days),
            ("3(Three) years", 36.0, Unit::Months),
            ("twenty-four hours", 24.0, Unit::Hours),
            ("one hundred and eighty (180) calendar days", 180.0, Unit::Days),
            ("10 Business Days", 10.0, Unit::BusinessDays),
            ("two-week", 14.0, Unit::Days),
            ("Rs. 2,50,000/- (Rupees Two Lakh Fifty Thousand only)", 250e3, Unit::Money("INR")),
            ("₹1.1 lakh", 110e3, Unit::Money("INR")),
            ("five crore rupees", 5e7, Unit::Money("INR")),
            ("£2.5m", 2.5e6, Unit::Money("GBP")),
            ("A$20 million", 2e7, Unit::Money("AUD")),
            ("ten thousand dollars ($10,000.00)", 1e4, Unit::Money("$")),
            ("ten per cent (10%)", 10.0, Unit::Percent),
            (".5%", 0.5, Unit::Percent),
        ];
        for (text, value, unit) in forms {
            let tokens = Tokens::of(text);
            assert_eq!(read(&tokens, 0), Some((Quantity { value, unit }, tokens.len())), "{text}");
        }
    }

    #[test]
    fn stops_where_the_number_does() {
        let value = |text| read(&Tokens::of(text), 0).map(|(quantity, end)| (quantity.value, end));
        assert_eq!(value("thirty (60) days"), Some((30.0, 1)));
        assert_eq!(value("two three"), Some((2.0, 1)));
        assert_eq!(value("one and two"), Some((1.0, 1)));
        assert_eq!(value("01.04.2020"), None);
        assert_eq!(value("1,5"), None);
    }
}
