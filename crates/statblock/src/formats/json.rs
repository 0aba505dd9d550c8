//! JSON and YAML as people keep it: under a title, a record to a line, with curly quotes, or cut short.

use std::collections::HashMap;

use serde_json::Value;

use crate::{Error, Problem};

const MOST_LEVELS: usize = 64;

#[derive(Default)]
pub(super) struct Parsed {
    pub values: Vec<Value>,
    /// The records of a list that were skipped for their syntax.
    pub broken: Vec<Problem>,
    /// What is wrong with the whole, if these are only the parts that could be saved.
    pub fault: Option<Error>,
}

/// The values of a JSON file or of a Foundry actor in YAML. `None` if the text is neither.
pub(super) fn parse(text: &str) -> Result<Option<Parsed>, Error> {
    let opening = pattern!(r#"(?m)^[ \t\u{A0}]*(?:\[\s*)*(?:\{\s*["“”]|\[\s*\[\s*\[|\[\s*\]|\{\s*\})"#);
    let head = &text[..text.floor_char_boundary(2048)];
    let yaml = pattern!(r"(?mi)^(?:system|data):\s*$").is_match(text)
        && pattern!(r"(?mi)^type: *.?(?:npc|character)").is_match(text);
    match opening.find(head) {
        _ if yaml && !text.trim_start().starts_with(['{', '[']) => parse_yaml(text).map(Some),
        Some(opening) => parse_json(text, opening.start()).map(Some),
        None => Ok(None),
    }
}

/// Strict YAML, after any harm from a word processor is undone.
pub(super) fn yaml(text: &str) -> Result<Value, serde_saphyr::Error> {
    let parse = |text: &str| serde_saphyr::from_str::<Value>(text);
    if pattern!(r"”:|: [“‘]|:\u{A0}").is_match(text) {
        parse(&straightened(text)).or_else(|_| parse(text))
    } else {
        parse(text)
    }
}

fn parse_yaml(text: &str) -> Result<Parsed, Error> {
    let start = pattern!(r"(?m)^[A-Za-z_]+:").find(text).map_or(0, |key| key.start());
    let untabbed = |tabs: &regex::Captures<'_>| "  ".repeat(tabs[0].len());
    let value = yaml(&pattern!(r"(?m)^\t+").replace_all(text[start..].trim_end().trim_end_matches("```"), untabbed));
    let first_line = |error: serde_saphyr::Error| {
        error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
    };
    let value = value.map_err(|error| Error::Syntax { format: "YAML", reason: first_line(error) })?;
    Ok(Parsed { values: vec![value], ..Parsed::default() })
}

fn parse_json(text: &str, start: usize) -> Result<Parsed, Error> {
    let body = text[start..].trim_end().trim_end_matches("```");
    if brackets(body).any(|(_, _, depth)| depth > MOST_LEVELS) {
        return Err(Error::TooDeep);
    }
    // Keeps the parser's line numbers those of the file.
    let lines_above = text[..start].matches('\n').count();
    let error = match values(body).or_else(|error| values(&mended(body)).map_err(|_| error)) {
        Ok(values) => return Ok(Parsed { values, ..Parsed::default() }),
        Err(error) => syntax(&error, lines_above),
    };
    let salvaged = salvage(body, lines_above);
    if salvaged.values.is_empty() { Err(error) } else { Ok(Parsed { fault: Some(error), ..salvaged }) }
}

/// The values at the start of some text. What follows a whole one and is no JSON, such as a signature, is ignored.
fn values(text: &str) -> Result<Vec<Value>, serde_json::Error> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    let mut values = Vec::new();
    while values.is_empty() || text[stream.byte_offset()..].trim_start().starts_with(['{', '[', ',', '"', '}', ']']) {
        let Some(value) = stream.next() else { break };
        values.push(value?);
    }
    Ok(values)
}

fn syntax(error: &serde_json::Error, lines_above: usize) -> Error {
    let whole = error.to_string();
    let cause = whole.split(" at line ").next().unwrap_or_default();
    Error::Syntax { format: "JSON", reason: format!("{cause} on line {}", error.line() + lines_above) }
}

fn straightened(text: &str) -> String {
    text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{A0}', " ")
}

/// Undoes what a word processor or a hand does to JSON.
fn mended(text: &str) -> String {
    let text =
        if pattern!(r#"[“”]\s*:"#).is_match(text) { straightened(text) } else { text.replace('\u{A0}', " ") };
    let slips = pattern!(r#"("(?:[^"\\]|\\.)*")|,(\s*[}\]])|//[^\n]*"#);
    slips.replace_all(&text, "$1$2").into_owned()
}

/// Each bracket outside a string, with its place and its depth.
fn brackets(text: &str) -> impl Iterator<Item = (usize, u8, usize)> {
    let (mut depth, mut quoted, mut escaped) = (0_usize, false, false);
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            // No string spans lines, so a lost quote spoils only its own.
            b'\n' => quoted = false,
            b'{' | b'[' if !quoted => {
                depth += 1;
                return Some((at, byte, depth));
            }
            b'}' | b']' if !quoted => {
                depth = depth.saturating_sub(1);
                return Some((at, byte, depth + 1));
            }
            _ => {}
        }
        None
    })
}

/// Reads the records of a broken list one by one.
fn salvage(text: &str, lines_above: usize) -> Parsed {
    let list = pattern!(r#"^\s*(?:\[|\{[^\n]*\}\s*\n)|"(?i:monsters?|results|creatures)"\s*:\s*\["#).find(text);
    let Some(list) = list else { return Parsed::default() };
    let from = if list.as_str().ends_with('[') { list.end() } else { 0 };
    let mut starts: Vec<_> = brackets(&text[from..])
        .filter(|&(_, byte, depth)| byte == b'{' && depth == 1)
        .map(|(at, ..)| from + at)
        .collect();
    // A lost bracket upsets the depths, but in a tidy file each record still starts at the same indent.
    if let Some(indent) = starts.first().and_then(|&first| text[..first].rfind('\n').map(|line| &text[line..=first]))
        && indent.trim() == "{"
    {
        starts = text[from..].match_indices(indent).map(|(at, _)| from + at + indent.len() - 1).collect();
    }

    let (mut parsed, mut line, mut counted) = (Parsed::default(), lines_above, 0);
    for (index, &start) in starts.iter().enumerate() {
        let record = &text[start..starts.get(index + 1).copied().unwrap_or(text.len())];
        line += text[counted..start].matches('\n').count();
        counted = start;
        match serde_json::Deserializer::from_str(record).into_iter().next() {
            Some(Ok(value)) => parsed.values.push(value),
            Some(Err(error)) => {
                let name =
                    name_pattern().captures(record).and_then(|name| crate::words::captured(&name)).unwrap_or_default();
                parsed.broken.push(Problem { line: line + 1, name, error: syntax(&error, line) });
            }
            None => {}
        }
    }
    parsed.values = if parsed.values.is_empty() { Vec::new() } else { vec![Value::Array(parsed.values)] };
    parsed
}

fn name_pattern() -> &'static regex::Regex {
    pattern!(r#"(?m)"(?i:name)"\s*:\s*"([^"\n]*)"|^name: *(.+)$"#)
}

/// The first line, from 1, on which each name is given.
pub(super) fn lines_of_names(text: &str) -> HashMap<String, usize> {
    let mut lines = HashMap::new();
    for (line, text) in (1..).zip(text.lines()) {
        for name in name_pattern().captures_iter(text).filter_map(|name| crate::words::captured(&name)) {
            lines.entry(name).or_insert(line);
        }
    }
    lines
}
