//! The forms that a marker is written in.

use clausekit_pdf::PICTURE;

use super::{Marker, Style, roman_value};
use crate::words;

/// A marker's label, style and end.
type Found<'a> = Option<(&'a str, Style, usize)>;

pub fn find(text: &str) -> Found<'_> {
    match text.chars().next()? {
        '0'..='9' => number(text),
        '(' => bracketed(text),
        'a'..='z' | 'A'..='Z' => lettered(text).or_else(|| named(text)),
        PICTURE => Some(("", Style::Unreadable, PICTURE.len_utf8())),
        _ => bullet(text),
    }
}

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

#[rustfmt::skip]
fn number(text: &str) -> Found<'_> {
    let (label, style) = decimal(text)?;
    let rest = &text[label.len()..];
    let after = rest.trim_start_matches(['.', ':']);
    let is_unit = matches!(
        &*words::bare(words::first(after)),
        "million" | "billion" | "per" | "percent" | "times" | "days" | "hours" | "weeks"
        | "months" | "years" | "am" | "pm" | "a.m" | "p.m" | "and" | "or" | "of" | "above"
        | "below" | "hereof"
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
                || is_gap(rest) && rest[..rest.floor_char_boundary(80)].contains(&format!(" {label}.1 ")) && words::starts_upper(rest.trim_start())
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
