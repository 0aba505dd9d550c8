//! Small tools for text, which every reader shares.

use regex::{Captures, Regex};

/// A regex compiled on first use. It is meant for [`tidy`] text in ASCII lower case, whose offsets are the original's.
///
/// `\b` and `\d` are ASCII, which keeps matching fast, and `<ability>`, `<type>` and `<condition>` stand for those words.
macro_rules! pattern {
    ($($source:literal)+) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::words::compile(concat!($($source),+)));
        &*PATTERN
    }};
}

const SHORTHANDS: [(&str, &str); 5] = [
    ("<ability>", "(?:strength|dexterity|constitution|intelligence|wisdom|charisma|str|dex|con|int|wis|cha)"),
    (
        "<type>",
        "(?:bludgeoning|piercing|slashing|acid|cold|fire|force|lightning|necrotic|poison|psychic|radiant|thunder)",
    ),
    (
        "<condition>",
        "(?:blinded|charmed|deafened|frightened|grappled|incapacitated|invisible|paraly[sz]ed|petrified|poisoned|prone\
         |restrained|stunned|unconscious)",
    ),
    (r"\b", r"(?-u:\b)"),
    (r"\d", "[0-9]"),
];

/// A pattern without its shorthands.
pub(crate) fn spelt_out(source: &str) -> String {
    SHORTHANDS.iter().fold(source.to_owned(), |source, (short, long)| source.replace(short, long))
}

pub(crate) fn compile(source: &str) -> Regex {
    Regex::new(&spelt_out(source)).expect("the tests use every pattern")
}

/// The first of a match's groups that took part, parsed.
pub(crate) fn captured<T: std::str::FromStr>(found: &Captures<'_>) -> Option<T> {
    found.iter().skip(1).flatten().next()?.as_str().parse().ok()
}

/// Looks for `pattern` in `text`, and parses the first of its groups that took part.
pub(crate) fn figure<T: std::str::FromStr>(pattern: &Regex, text: &str) -> Option<T> {
    captured(&pattern.captures(text)?)
}

/// A bonus such as `+5`, `- 1` or `3`.
pub(crate) fn signed(text: &str) -> Option<i32> {
    text.replace(' ', "").replace('—', "-").parse().ok()
}

/// A small number, in digits or as a word.
pub(crate) fn count(word: &str) -> Option<u8> {
    const WORDS: [&str; 12] =
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
    (1..).zip(WORDS).find(|(_, name)| *name == word).map(|(number, _)| number).or_else(|| word.parse().ok())
}

/// One character as the readers want it. `None` for one that cannot be seen or that would steer a terminal.
pub(crate) fn plain_char(c: char) -> Option<char> {
    Some(match c {
        '\u{AD}' | '\u{2010}'..='\u{2013}' | '\u{2212}' | '\u{FE63}' | '\u{FF0D}' => '-',
        '\u{FF0B}' => '+',
        '‘' | '’' | 'ʼ' | '′' => '\'',
        '“' | '”' | '„' => '"',
        '⁄' => '/',
        _ if c.is_whitespace() => ' ',
        '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' => {
            return None;
        }
        _ if c.is_control() => return None,
        _ => c,
    })
}

/// One line with plain quotes and dashes, single spaces, and nothing invisible.
pub(crate) fn tidy(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        let spelt = match c {
            // A terminal's colour code goes whole.
            '\x1B' if chars.peek() == Some(&'[') => {
                chars.find(char::is_ascii_alphabetic);
                ""
            }
            'ﬀ' => "ff",
            'ﬁ' => "fi",
            'ﬂ' => "fl",
            'ﬃ' => "ffi",
            'ﬄ' => "ffl",
            '½' => "1/2",
            '¼' => "1/4",
            '⅛' => "1/8",
            // Inside a word a soft hyphen is nothing; elsewhere PDF readers put it for a dash.
            '\u{AD}' if out.ends_with(char::is_alphabetic) && chars.peek().is_some_and(|c| c.is_lowercase()) => "",
            _ => {
                match plain_char(c) {
                    Some(' ') if out.is_empty() || out.ends_with(' ') => {}
                    Some('-') if out.ends_with('-') => {}
                    plain => out.extend(plain),
                }
                continue;
            }
        };
        out.push_str(spelt);
    }
    out.truncate(out.trim_end().len());
    out
}

/// Where the sentence that goes on at `from` ends. The stop in `5 ft.` ends none.
pub(crate) fn sentence_end(lower: &str, from: usize) -> usize {
    let bytes = lower.as_bytes();
    let ends = |at: &usize| match bytes[*at] {
        b'\n' => true,
        b'.' => !bytes[..*at].ends_with(b"ft") && !bytes.get(at + 1).is_some_and(|next| b",0123456789".contains(next)),
        _ => false,
    };
    (from..bytes.len()).find(ends).map_or(bytes.len(), |at| at + 1)
}

/// Where the sentence that goes on at `at` starts.
pub(crate) fn sentence_start(lower: &str, at: usize) -> usize {
    let stops = lower[..at].rmatch_indices(['.', '\n']).map(|(stop, _)| stop);
    stops.into_iter().find(|&stop| !lower[..stop].ends_with("ft")).map_or(0, |stop| stop + 1)
}

/// The sentences of some text, each with its stop.
pub(crate) fn sentences(lower: &str) -> impl Iterator<Item = &str> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from;
        from = sentence_end(lower, start);
        (start < from).then(|| lower[start..from].trim())
    })
    .filter(|sentence| !sentence.is_empty())
}

/// Some text without its remarks in brackets.
pub(crate) fn without_brackets(text: &str) -> std::borrow::Cow<'_, str> {
    pattern!(r"\([^)]*\)").replace_all(text, "")
}

/// Whether a title leaves this word in lower case.
pub(crate) fn is_small_word(word: &str) -> bool {
    const SMALL: [&str; 21] = [
        "a", "an", "and", "as", "at", "by", "for", "from", "in", "into", "is", "of", "on", "or", "per", "the", "to",
        "upon", "vs", "with", "without",
    ];
    SMALL.iter().any(|small| small.eq_ignore_ascii_case(word))
}

/// `sleight of hand` as `Sleight of Hand`.
pub(crate) fn title_case(text: &str) -> String {
    let lower = text.to_lowercase();
    let mut out = String::with_capacity(lower.len());
    for piece in lower.split_inclusive([' ', '-', '(', '/']) {
        let mut letters = piece.chars();
        if out.is_empty() || !is_small_word(piece.trim_end_matches([' ', '-'])) {
            out.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        }
        out.extend(letters);
    }
    out
}

/// A name that was set in capitals, or typed with none, as a title.
pub(crate) fn proper_name(name: &str) -> String {
    let mixed = name.contains(char::is_lowercase) && name.contains(char::is_uppercase);
    if mixed { name.to_owned() } else { title_case(name) }
}

/// A spell level as `1st` or `4th`.
pub(crate) fn ordinal(level: impl std::fmt::Display) -> String {
    let level = level.to_string();
    let ending = match level.as_str() {
        "1" => "st",
        "2" => "nd",
        "3" => "rd",
        _ => "th",
    };
    level + ending
}
