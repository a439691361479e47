//! One form for the British and American spellings of a word, and for its commonest slips.

use unicode_normalization::UnicodeNormalization;

/// Appends the form of a lower-case word. It need not be English, only differ from other words'.
pub fn push_common_form(word: &str, out: &mut String) {
    let word = match word {
        "&" => "and",
        "whilst" => "while",
        "amongst" => "among",
        "programme" => "program",
        "programmes" => "programs",
        "willful" => "wilful",
        "willfully" => "wilfully",
        "adviser" => "advisor",
        "advisers" => "advisors",
        "enquiry" => "inquiry",
        "enquiries" => "inquiries",
        "despatch" => "dispatch",
        "monies" => "moneys",
        "connexion" => "connection",
        word => word,
    };
    if !word.is_ascii() {
        return out.extend(word.nfc());
    }
    // Short words are too close to each other: four and for, prize and prise.
    if word.len() < 5 {
        return out.push_str(word);
    }
    let mut at = 0;
    while at < word.len() {
        let (form, length) = match word.as_bytes()[at..] {
            [b'i', b'z', b'e' | b'a' | b'i', ..] if at >= 3 => ("is", 2),
            [b'y', b'z', ..] => ("ys", 2),
            [b'o', b'u', b'r', ..] if at >= 3 => ("or", 3),
            [b'e', b'n', b'c', b'e' | b'i', ..] if at >= 3 => ("ens", 3),
            [b't', b'r', b'e'] | [b't', b'r', b'e', b's'] => ("ter", 3),
            [b'd', b'g', b'e', b'm', ..] => ("dg", 3),
            [b'c', b'i', b'e', b'v', ..] => ("cei", 3),
            [b'l', b'l', ..] if at >= 4 => ("l", 2),
            _ => (&word[at..=at], 1),
        };
        out.push_str(form);
        at += length;
    }
}
