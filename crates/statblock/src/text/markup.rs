//! Strips the markup of markdown, HTML, Homebrewery, Obsidian, forums and wikis, and keeps what it said about the layout.

use std::borrow::Cow;

use regex::Captures;

use crate::words::{plain_char, tidy};

/// One line of a document, as plain text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// Its line in the source, from 0. HTML may put several on one.
    pub source: usize,
    /// Empty for a blank line, or one of markup alone.
    pub text: String,
    /// Its heading level, or 0.
    pub heading: u8,
    /// The length of the bold or italic words that open it, or 0.
    pub lead: usize,
    /// It is an item of a list.
    pub bullet: bool,
    /// The source breaks the line here on purpose.
    pub hard_break: bool,
    /// How many quotes, fences and Homebrewery frames it is inside.
    pub depth: usize,
}

/// Stands for any emphasis while a line is being cleaned.
const MARK: char = '\u{1}';

/// The lines of a document.
pub(crate) fn lines(document: &str) -> Vec<Line> {
    let mut out: Vec<Line> = Vec::new();
    let (mut frames, mut fenced) = (0_usize, false);
    let mut labels = Vec::new();
    let mut shown = without_hidden(document);
    if shown.contains('\u{A0}') || shown.contains('\t') {
        shown = Cow::Owned(shown.replace(['\u{A0}', '\t'], " "));
    }
    for (source, raw) in super::pages::in_reading_order(&shown) {
        let quoted = raw.trim_start().starts_with('>');
        let raw = raw.trim_start_matches(|c: char| c == '>' || c.is_whitespace());
        let is_fence = raw.starts_with("```") || raw.starts_with("~~~");
        fenced ^= is_fence;
        frames += raw.matches("{{").count();
        let depth = frames + usize::from(quoted) + usize::from(fenced);
        frames = frames.saturating_sub(raw.matches("}}").count());

        let inline = if is_fence { Cow::Borrowed("") } else { labelled(inline(raw), &mut labels) };
        let pieces = inline.trim_matches([' ', '\n']).split('\n');
        let broken = inline.contains('\n');
        for line in pieces.map(|piece| Line { source, depth, hard_break: broken, ..line(piece) }) {
            let is_more_gap =
                line.text.is_empty() && out.last().is_some_and(|last| last.text.is_empty() && last.depth == depth);
            if !is_more_gap {
                out.push(line);
            }
        }
    }
    out
}

/// Turns a table with `Armor Class | Hit Points | Speed` across its top into a line for each label.
fn labelled<'a>(row: Cow<'a, str>, labels: &mut Vec<String>) -> Cow<'a, str> {
    if !row.contains('|') || !row.contains(char::is_alphanumeric) {
        return row;
    }
    let cells: Vec<_> = row.trim().trim_matches('|').split('|').map(|cell| line(cell).text).collect();
    let is_label = |cell: &String| super::label(cell).is_some_and(|(_, length)| length == cell.len());
    if cells.len() > 1 && cells.iter().all(is_label) {
        *labels = cells;
        return Cow::Borrowed("");
    }
    if labels.is_empty() {
        return row;
    }
    labels.drain(..).zip(cells).map(|(label, cell)| format!("{label} {cell}\n")).collect()
}

/// Text from a field of JSON or YAML, without its markup and with a newline between paragraphs.
pub(crate) fn plain(text: &str) -> String {
    let lines: Vec<_> = lines(text).into_iter().map(|line| line.text).filter(|text| !text.is_empty()).collect();
    lines.join("\n")
}

/// Blanks out comments and style sheets, and keeps the count of lines.
fn without_hidden(document: &str) -> Cow<'_, str> {
    if !document.contains('<') {
        return Cow::Borrowed(document);
    }
    let mut lower = document.to_ascii_lowercase();
    let mut shown = document.to_owned();
    for (open, close) in [("<!--", "-->"), ("<style", "</style>"), ("<head>", "</head>")] {
        let (mut kept, mut done) = (String::with_capacity(shown.len()), 0);
        while let Some(start) = lower[done..].find(open).map(|at| done + at)
            && let Some(end) = lower[start..].find(close).map(|at| start + at + close.len())
        {
            kept.push_str(&shown[done..start]);
            kept.extend(shown[start..end].matches('\n'));
            done = end;
        }
        shown = kept + &shown[done..];
        lower = shown.to_ascii_lowercase();
    }
    Cow::Owned(shown)
}

/// Resolves tags, links and entities. Emphasis becomes `*`, and a block's end a newline.
fn inline(raw: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(raw);
    let mut replace = |marks: &[char], pattern: fn() -> &'static regex::Regex, with: fn(&Captures<'_>) -> String| {
        if text.contains(marks) {
            text = Cow::Owned(pattern().replace_all(&text, with).into_owned());
        }
    };
    let first_group = |found: &Captures<'_>| {
        found.iter().skip(1).flatten().next().map_or(String::new(), |group| group.as_str().to_owned())
    };
    replace(&['<'], || pattern!(r"<(/?)([a-zA-Z]+)([1-6]?)(?:[ /][^<>]*)?>"), tag);
    // BBCode, D&D Beyond's tooltips and rolls, and a wiki's link beside each heading
    replace(
        &['['],
        || {
            pattern!(
                r"(?i)\[/?([biu])\]|;\{[^{}]*\}\[/rollable\]|\[edit(?: source)?\]"
                r"|\[(?:size|color|font|url|spoiler|quote)=[^\]]*\]|\[/?(?:hr|list|center|table|t[rdh]|rollable)\]"
                r"|\[/(?:size|color|font|url|spoiler|quote|condition|spell|skill|sense|action|monster|item)\]"
                r"|\[(?:spoiler|quote|condition|spell|skill|sense|action|monster|item)\]([^(\]])"
            )
        },
        |found| if found.get(1).is_some() { "*" } else { found.get(2).map_or("", |next| next.as_str()) }.to_owned(),
    );
    // MediaWiki's emphasis, headings and tables. In 5'6'' the marks are inches.
    replace(
        &['\''],
        || pattern!(r"(\d'\d+'')|'{2,5}"),
        |found| found.get(1).map_or("*", |kept| kept.as_str()).to_owned(),
    );
    replace(
        &['='],
        || pattern!(r"^(={2,6}) ?([^=]+?) ?={2,6} *$"),
        |found| found[1].replace('=', "#") + " " + &found[2],
    );
    replace(&['|', '!'], || pattern!(r"^\{\|.*|^\|\}|^! | !! "), |_| " ".to_owned());
    // Obsidian's dice roller: `dice: 1d20+4|noform|text(+4)`
    replace(&['`'], || pattern!(r"`dice:[^`]*\|text\(([^`]*)\)[^`)]*`|`dice: ?([^`|]*)[^`]*`|`"), first_group);
    replace(
        &['['],
        || {
            pattern!(
                r"!\[\[[^\]]*\]\]|!\[[^\]]*\]\([^)]*\)|\[\[(?:[^\]|]*\|)?([^\]]*)\]\]|\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)|^\[![a-z-]+\][-+]?"
            )
        },
        first_group,
    );
    replace(
        &['{', '}'],
        || pattern!(r#"\{\{(?:[-a-zA-Z0-9_#,:.%=]|"[^"]*")*|\}\}|\{[-a-z]+:[^{}]*\}|\{[#.][^{}]*\}"#),
        first_group,
    );
    replace(&['\\'], || pattern!(r"^\\(?i:page|column)[a-zA-Z]*|\\([^a-zA-Z0-9])|\\$"), first_group);
    replace(&['&'], || pattern!(r"&(?:amp;)?(#?[a-zA-Z0-9]{2,32});"), entity);
    text
}

/// A tag that HTML does not know, such as `<name>`, is somebody's text and stays.
fn tag(found: &Captures<'_>) -> String {
    let closes = !found[1].is_empty();
    match found[2].to_ascii_lowercase().as_str() {
        "b" | "strong" | "i" | "em" => "*".to_owned(),
        "h" if !closes && !found[3].is_empty() => format!("\n{} ", "#".repeat(found[3].parse().unwrap_or(1))),
        "li" if !closes => "\n- ".to_owned(),
        "br" | "p" | "div" | "h" | "hr" | "li" | "ul" | "ol" | "tr" | "table" | "section" | "blockquote" | "dt"
        | "article" => "\n".to_owned(),
        "td" | "th" | "dd" => " ".to_owned(),
        "span" | "a" | "img" | "u" | "sup" | "sub" | "font" | "small" | "center" | "thead" | "tbody" | "col"
        | "colgroup" | "dl" | "html" | "body" | "code" | "mark" => String::new(),
        _ => found[0].to_owned(),
    }
}

/// Pages that were escaped twice have `&amp;nbsp;`, and those in capitals `&NBSP;`.
fn entity(found: &Captures<'_>) -> String {
    let decoded = |name: &str| {
        let entity = format!("&{name};");
        Some(html_escape::decode_html_entities(&entity).into_owned()).filter(|text| *text != entity)
    };
    decoded(&found[1]).or_else(|| decoded(&found[1].to_ascii_lowercase())).unwrap_or_else(|| found[0].to_owned())
}

fn line(piece: &str) -> Line {
    let piece = piece.trim();
    if piece.chars().all(|c| "-_*:|= ".contains(c)) {
        return Line::default();
    }
    let unheaded = piece.trim_start_matches('#');
    let heading = (piece.len() - unheaded.len()).min(6) as u8;
    let piece = if heading > 0 { unheaded.trim_end_matches('#').trim() } else { piece };
    // "- 1 to hit" is the end of a wrapped line.
    let item = ["- ", "* ", "•", "◦", "▪", "●"].iter().find_map(|bullet| piece.strip_prefix(bullet));
    let item = item.filter(|item| !piece.starts_with('-') || !pattern!(r"^\d+\)").is_match(item));
    let item = item.or_else(|| ornamented(piece));

    let marked = marks(item.unwrap_or(piece).trim_start());
    let lead = marked.strip_prefix(MARK).and_then(|rest| rest.trim_start_matches([MARK, ' ']).split_once(MARK));
    let lead = lead.map_or(0, |(lead, _)| tidy(lead).len());
    let text = tidy(&marked);
    Line { lead: text.floor_char_boundary(lead), text, heading, bullet: item.is_some(), ..Line::default() }
}

/// An item's text, after a less usual bullet: an arrow, a dingbat, an emoji, `+` or `a)`.
fn ornamented(piece: &str) -> Option<&str> {
    let (bullet, item) = piece.split_once(' ')?;
    let is_symbol = |c: char| c >= '←' && !c.is_alphanumeric() && plain_char(c) == Some(c);
    let is_bullet = match bullet.as_bytes() {
        // "+ 3) slashing" is the end of a wrapped line.
        b"+" => item.starts_with(['*', '_']),
        [b'a'..=b'h', b')'] => item.starts_with(char::is_uppercase),
        _ => bullet.chars().all(is_symbol),
    };
    is_bullet.then_some(item)
}

/// Puts [`MARK`] for each sign of emphasis, and a space for the separators of tables and definitions.
fn marks(piece: &str) -> String {
    let piece = piece.replace("::", " ");
    let mut out = String::with_capacity(piece.len());
    for (at, c) in piece.char_indices() {
        let between = |test: fn(char) -> bool| piece[..at].ends_with(test) && piece[at + 1..].starts_with(test);
        out.push(match c {
            '*' if multiplies(&piece[..at], &piece[at + 1..]) => c,
            '_' if between(char::is_alphanumeric) => c,
            '*' | '_' => MARK,
            '|' => ' ',
            _ => c,
        });
    }
    out
}

/// Whether a `*` between these is a sign of arithmetic, and not of emphasis: `2d4*2`, `(1d6 + 1) *10`, `5 * level`.
fn multiplies(before: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let follows_number = before.trim_end().ends_with(is_digit);
    if before.ends_with(' ') && after.starts_with(' ') {
        return follows_number || (before.ends_with(") ") && after[1..].starts_with(is_digit));
    }
    let follows_dice = || {
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(24))..];
        pattern!(r"[dD]\d+(?: ?[-+] ?\d+)?\)? ?$").is_match(near)
    };
    (before.ends_with(is_digit) && after.starts_with(is_digit))
        || (after.trim_start().starts_with(is_digit) && follows_dice())
}
