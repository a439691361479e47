//! The number, letter or bullet in front of a clause or a limb.

mod forms;
mod roman;

pub use roman::{roman, roman_value};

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
        let (label, style, end) = forms::find(text)?;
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
