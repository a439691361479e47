//! Roman numerals.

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
