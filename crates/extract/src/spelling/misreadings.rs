//! The mistakes that OCR makes most often in clean print.

use clausekit_pdf::Word;
use compact_str::format_compact;

use super::is_known;
use crate::words;

pub fn mend_misreadings(words: &mut Vec<Word>) {
    // A speck in the gap after a number.
    words.retain(|word| !matches!(word.text.as_str(), "_" | "|" | "~" | "=" | "©"));
    for word in words.iter_mut() {
        match word.text.split_at_checked(1) {
            Some(("l" | "|", rest @ ("f" | "n" | "t" | "ts"))) => {
                word.text = format_compact!("I{rest}")
            }
            Some(("A", rest))
                if rest.len() > 4 && !is_known(&words::bare(&word.text)) && is_known(rest) =>
            {
                word.text = format_compact!("A {rest}");
            }
            _ => {}
        }
    }
    mend_quotes(words);
}

/// Tesseract confuses the kinds of quotation mark, and a page has only one kind.
fn mend_quotes(words: &mut [Word]) {
    let count = |marks: &[char]| words.iter().filter(|word| word.text.contains(marks)).count();
    if 4 * count(&['“', '”', '’']) < count(&['"', '\'']) {
        return;
    }
    for word in words.iter_mut().filter(|word| word.text.contains(['\'', '“'])) {
        let mut text = word.text.replace('\'', "’");
        let closes = |&at: &usize| {
            text.contains('“') && !text.contains('”') && !text[at..].contains(char::is_alphabetic)
        };
        if let Some(last) = text.rfind('’').filter(closes) {
            text.replace_range(last..last + '’'.len_utf8(), "”");
        }
        word.text = text.into();
    }
}
