//! The number, letter or bullet in front of a clause or a limb.

use clausekit_pdf::PICTURE;

use crate::words;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker<'a> {
    /// Without brackets, a last full stop or the word "Article".
    pub label: &'a str,
    pub style: Style,
    /// In bytes, with the space after it.
    pub length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// "Article IV", "Section 2".
    Article,
    /// "3." has depth 1, and "3.2" depth 2.
    Decimal(u8),
    /// "(1)", "1)".
    Bracketed,
    /// "(a)", "a.". It is also the style of "(i)" and "(v)", which may be roman.
    Letter {
        upper: bool,
    },
    Roman {
        upper: bool,
    },
    Bullet,
    /// A number that was saved as a picture.
    Unreadable,
}

impl<'a> Marker<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (label, style, end) = match text.chars().next()? {
            '0'..='9' => number(text)?,
            '(' => bracketed(text)?,
            'a'..='z' | 'A'..='Z' => lettered(text).or_else(|| named(text))?,
            PICTURE => ("", Style::Unreadable, PICTURE.len_utf8()),
            _ => bullet(text)?,
        };
        Some(Self { label, style, length: text.len() - text[end..].trim_start().len() })
    }

    pub fn is_alone(text: &str) -> bool {
        text.len() < 16
            && Marker::parse(text)
                .is_some_and(|marker| marker.length == text.len() && marker.style != Style::Article)
    }

    pub fn is_clause_number(&self) -> bool {
        matches!(self.style, Style::Article | Style::Decimal(_))
    }

    /// Whether a list can start with it.
    pub fn is_first(&self) -> bool {
        matches!(self.style, Style::Bullet | Style::Unreadable)
            || matches!(self.label.rsplit('.').next(), Some("1" | "01" | "a" | "A" | "i" | "I"))
    }

    /// Its place in a list of the given style, if it can be in one.
    pub fn ordinal(&self, style: Style) -> Option<u32> {
        match (style, self.style) {
            (
                Style::Roman { upper },
                Style::Letter { upper: own } | Style::Roman { upper: own },
            ) if upper == own => roman_value(self.label),
            (
                Style::Letter { upper },
                Style::Letter { upper: own } | Style::Roman { upper: own },
            ) if upper == own => {
                let letters = self.label.as_bytes();
                let value = 26 * (letters.len() as u32 - 1) + u32::from(letters[0] & 31);
                letters.iter().all(|&letter| letter == letters[0]).then_some(value)
            }
            _ => (style == self.style).then(|| {
                self.label.rsplit('.').next().and_then(|last| last.parse().ok()).unwrap_or(0)
            }),
        }
    }

    /// The style of a list that starts with it.
    pub fn list_style(&self) -> Style {
        match self.style {
            Style::Letter { upper } if self.label.eq_ignore_ascii_case("i") => {
                Style::Roman { upper }
            }
            style => style,
        }
    }
}

type Found<'a> = Option<(&'a str, Style, usize)>;

fn is_gap(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with([' ', '\t'])
}

/// "3", "3.2", "3.2A" or "A.1" at the start of the text.
fn decimal(text: &str) -> Option<(&str, Style)> {
    let bytes = text.as_bytes();
    let digits = |at: usize| bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (mut end, mut depth) = match bytes {
        [b'A'..=b'Z', b'.', b'0'..=b'9', ..] => (2, 1),
        [b'A'..=b'Z', ..] => (1, 0),
        _ => (0, 0),
    };
    let least = if end > 0 { 2 } else { 1 };
    while let length @ 1..=3 = digits(end)
        && depth < 7
    {
        (end, depth) = (end + length, depth + 1);
        // A clause put in later is "2A".
        end += usize::from(matches!(bytes[end..], [b'A'..=b'F', b' ' | b'\t' | b'.', ..]));
        match bytes[end..] {
            [b'.', b'0'..=b'9', ..] => end += 1,
            // OCR reads "5.4.2" as "5,4.2", and typists put "12. 4".
            [b',', b'0'..=b'9', b'.' | b',', b'0'..=b'9', ..] => end += 1,
            [b',', b'0'..=b'9', ..] if depth > 1 && digits(end + 1) < 3 => end += 1,
            [b'.', b' ', b'1'..=b'9', b'\t', ..] if depth == 1 => end += 2,
            _ => return (depth >= least).then(|| (&text[..end], Style::Decimal(depth))),
        }
    }
    None
}

fn number(text: &str) -> Found<'_> {
    let (label, style) = decimal(text)?;
    let rest = &text[label.len()..];
    let after = rest.trim_start_matches(['.', ':']);
    let is_unit = matches!(
        &*words::bare(words::first(after)),
        "million"
            | "billion"
            | "per"
            | "percent"
            | "times"
            | "days"
            | "hours"
            | "weeks"
            | "months"
            | "years"
            | "am"
            | "pm"
            | "a.m"
            | "p.m"
            | "and"
            | "or"
            | "of"
            | "above"
            | "below"
            | "hereof"
    ) && !after.starts_with('\t')
        && after.len() == rest.len()
        && !words::starts_upper(after.trim_start());
    let is_marker = match (rest.len() - after.len(), style) {
        (0, _) if rest.starts_with(')') && !rest[1..].starts_with([',', '.', ';']) => {
            return Some((
                label,
                if style == Style::Decimal(1) { Style::Bracketed } else { style },
                label.len() + 1,
            ));
        }
        // A bare number must stand apart, or before a few words like a heading's.
        (0, Style::Decimal(1)) => {
            rest.is_empty()
                || rest.starts_with('\t')
                || rest.starts_with("(a) ") && words::starts_upper(&rest[4..])
                || label.len() < 3
                    && is_gap(rest)
                    && words::at_most(rest, 7)
                    && words::starts_upper(rest.trim_start())
                    && !rest.contains(|c: char| c.is_ascii_digit() || c == ',' || c == '.')
        }
        (0 | 1, _) => {
            is_gap(after)
                || words::starts_upper(after) && after.len() > 3
                || after.starts_with('(') && Marker::parse(after).is_some()
        }
        _ => false,
    };
    (is_marker && !is_unit && !label.starts_with("0.")).then_some((
        label,
        style,
        text.len() - after.len(),
    ))
}

fn letters_style(label: &str) -> Option<Style> {
    let upper = label.starts_with(|c: char| c.is_ascii_uppercase());
    let is_uniform =
        label.bytes().all(|byte| byte.is_ascii_alphabetic() && byte.is_ascii_uppercase() == upper);
    match label.as_bytes() {
        _ if !is_uniform => None,
        [_] => Some(Style::Letter { upper }),
        _ if roman_value(label).is_some() => Some(Style::Roman { upper }),
        [a, b] | [a, b, _] if a == b && label.ends_with(char::from(*a)) && !upper => {
            Some(Style::Letter { upper })
        }
        _ => None,
    }
}

fn bracketed(text: &str) -> Found<'_> {
    let close = text.bytes().take(10).position(|byte| byte == b')')?;
    let (label, rest) = (text[1..close].trim(), &text[close + 1..]);
    let is_number =
        (1..=2).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_digit());
    let style = if is_number { Style::Bracketed } else { letters_style(label)? };
    let stop =
        usize::from(rest.strip_prefix('.').is_some_and(|after| !after.is_empty() && is_gap(after)));
    (stop == 1 || !rest.starts_with([',', '.', ';', ')', ':', '-'])).then_some((
        label,
        style,
        close + 1 + stop,
    ))
}

/// "a)", "iv.", "B." or "A.1".
fn lettered(text: &str) -> Found<'_> {
    let end = text
        .bytes()
        .take(7)
        .position(|byte| !byte.is_ascii_alphabetic())
        .unwrap_or(text.len().min(1));
    let (label, rest) = text.split_at(end);
    match rest.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] if end == 1 => number(text),
        [b')', ..] => Some((label, letters_style(label)?, end + 1)),
        // "C. J. Smith" starts with initials.
        [b'.', b' ', b'A'..=b'Z', b'.', ..] => None,
        [b'.'] | [b'.', b' ' | b'\t', ..] => Some((label, letters_style(label)?, end + 1)),
        [b'.', b'A'..=b'Z' | b'a'..=b'z', b'a'..=b'z', ..]
            if matches!(label.as_bytes(), [b'A'..=b'H'])
                && (words::starts_lower(&rest[1..])
                    || words::is_opener(words::first(&rest[1..]))) =>
        {
            Some((label, letters_style(label)?, end + 1))
        }
        [b'\t', ..] if label == "o" => Some((label, Style::Bullet, end)),
        _ => None,
    }
}

/// "Article 5" or "Section 7.5", unless a sentence starts by citing it.
fn named(text: &str) -> Found<'_> {
    let is_named =
        |name: &&&str| text.get(..name.len()).is_some_and(|word| word.eq_ignore_ascii_case(name));
    let name = ["article", "section", "clause"]
        .iter()
        .find(is_named)
        .filter(|_| words::starts_upper(text))?;
    let after = text[name.len()..].strip_prefix([' ', '\t'])?;
    let word = after.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let is_roman = words::is_upper(word) && roman_value(word).is_some();
    let (label, style) = if is_roman { (word, Style::Article) } else { decimal(after)? };
    let rest = after[label.len()..].trim_start_matches(['.', ':', '-', '–', '—', ' ', '\t']);
    let is_sentence_end = rest.is_empty() && after.ends_with('.') && !words::is_upper(text);
    let is_marker = rest.is_empty()
        || words::starts_upper(rest)
            && !rest.starts_with('(')
            && !matches!(words::first(rest), "OF" | "AND" | "OR" | "SHALL");
    (is_marker && !is_sentence_end).then_some((
        label,
        if style == Style::Decimal(1) { Style::Article } else { style },
        text.len() - rest.len(),
    ))
}

fn bullet(text: &str) -> Found<'_> {
    let c = text.chars().next()?;
    let (label, rest) = text.split_at(c.len_utf8());
    let is_bullet = match c {
        '•'
        | '·'
        | '‣'
        | '⁃'
        | '∙'
        | '\u{25a0}'..='\u{25ff}'
        | '\u{2610}'..='\u{2612}'
        | '\u{2713}'..='\u{27bf}'
        | '\u{f020}'..='\u{f0ff}' => true,
        '-' | '–' | '—' | '*' | '−' => is_gap(rest) && !rest.trim_start().starts_with(c),
        '§' => rest.starts_with('\t'),
        _ => false,
    };
    is_bullet.then_some((label, Style::Bullet, label.len()))
}

const NUMERALS: [(u32, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

pub fn roman(mut value: u32) -> String {
    let mut text = String::new();
    for (worth, numeral) in NUMERALS {
        text += &numeral.repeat((value / worth) as usize);
        value %= worth;
    }
    text
}

/// Up to 89, since "c", "cd" and "mix" are seldom numbers.
pub fn roman_value(label: &str) -> Option<u32> {
    let worth = |letter: u8| {
        [(b'i', 1), (b'v', 5), (b'x', 10), (b'l', 50)]
            .iter()
            .find(|(known, _)| *known == letter | 32)
            .map(|&(_, worth)| worth)
    };
    let (mut value, mut last) = (0, 0);
    for letter in label.bytes().take(9) {
        let worth = worth(letter)?;
        (value, last) = (value + worth - if last < worth { 2 * last } else { 0 }, worth);
    }
    ((1..90).contains(&value) && roman(value).eq_ignore_ascii_case(label)).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_usual_numberings() {
        let cases = [
            ("3.2 The", "3.2"),
            ("12. Term", "12"),
            ("9.EXPLICIT CONTENT", "9"),
            ("4\tFees", "4"),
            ("2.1A Fees", "2.1A"),
            ("B.2 Fees", "B.2"),
            ("(aa) the", "aa"),
            ("(xiv)the", "xiv"),
            ("b) the", "b"),
            ("IV. Term", "IV"),
            ("ARTICLE XI - TERM", "XI"),
            ("Section 7.5. Books", "7.5"),
            ("• the", "•"),
        ];
        for (text, label) in cases {
            assert_eq!(Marker::parse(text).map(|marker| marker.label), Some(label), "{text}");
        }
    }

    #[test]
    fn amounts_and_citations_are_not_numbers() {
        for text in [
            "30 days after",
            "2019. The",
            "1.5 million",
            "3.5% a year",
            "(b), and",
            "Section 4 applies",
            "C. J. Smith",
            "(the Buyer)",
            "i.e. this",
        ] {
            assert_eq!(Marker::parse(text), None, "{text}");
        }
    }
}
