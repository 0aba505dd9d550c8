//! What stands above a header: the name, the kind, and whatever a publisher sets among them.

use super::markup::Line;
use super::names;
use crate::words::figure;

/// What stands above a header.
#[derive(Default)]
pub(super) struct Title {
    pub name: String,
    pub kind: String,
    pub challenge: Option<String>,
    /// A description between the name and the header.
    pub between: Vec<String>,
    /// How many lines it takes.
    pub lines: usize,
    /// The name is set as one, and stands right above.
    pub is_sure: bool,
}

impl Title {
    pub fn above(lines: &[Line]) -> Self {
        let near: Vec<_> =
            lines.iter().rev().enumerate().take(24).filter(|(_, line)| !line.text.is_empty()).take(6).collect();
        let mut title = Self::default();
        let mut rest = &near[..];

        // The kind may be wrapped, or be followed by a line of description.
        let is_kind = |(index, (_, line)): (usize, &(usize, &Line))| {
            let has_name = near.get(index + 1).is_some_and(|(_, above)| !above.text.ends_with('.'));
            line.heading == 0 && names::is_kind(&line.text) && (has_name || line.text.contains(','))
        };
        let kind_at = near.iter().enumerate().take(3).position(is_kind).or_else(|| {
            // With no size, a kind is known by standing between a heading and the header.
            let [(_, kind), (_, name), ..] = near[..] else { return None };
            let plain = kind.text.contains(',')
                && !kind.text.ends_with('.')
                && !names::is_title(&kind.text)
                && names::is_title(&name.text);
            (kind.heading == 0
                && kind.text.len() < 90
                && names::split_kind(&kind.text).is_none()
                && (name.heading > 0 || plain))
                .then_some(0)
        });
        if let Some(kind_at) = kind_at.filter(|&at| near[..at].iter().all(|(_, line)| line.heading == 0)) {
            title.kind.clone_from(&near[kind_at].1.text);
            for (_, line) in near[..kind_at].iter().rev() {
                if is_badge(&line.text) {
                    continue;
                } else if line.text.len() < 30 {
                    title.kind = format!("{} {}", title.kind, line.text)
                } else {
                    title.between.push(line.text.clone())
                }
            }
            title.lines = near[kind_at].0 + 1;
            rest = &near[kind_at + 1..];
        }

        let is_passed = |text: &str| is_badge(text) || is_tag(text);
        let is_name = |line: &Line| {
            line.heading > 0 || (line.text.len() <= 80 && !line.text.ends_with(['.', ',']) && !is_passed(&line.text))
        };
        let reach = |index: usize| {
            index == 0
                || rest[..index].iter().all(|(_, line)| is_passed(&line.text))
                || (index < 3 && rest[index].1.heading > 0)
        };
        let one_line =
            rest.first().and_then(|(_, line)| names::split_kind(&line.text)).filter(|_| title.kind.is_empty());
        let found = rest.iter().position(|(_, line)| is_name(line) || one_line.is_some()).filter(|&index| reach(index));
        let Some(index) = found.filter(|&index| names::section(&rest[index].1.text).is_none()) else { return title };

        let (back, line) = rest[index];
        let (name, kind) = one_line.unwrap_or((&line.text, ""));
        title.kind.push_str(kind);
        let skipped = rest[..index].iter().rev().map(|(_, line)| line.text.clone());
        title.between.splice(..0, skipped.filter(|text| !is_badge(text)));
        title.lines = back + 1;
        title.is_sure = rest[..index].iter().all(|(_, line)| is_tag(&line.text))
            && (line.heading > 0
                || names::is_title(name.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit()))
                || (near.len() == 1 && names::is_loose_name(name, 5)));

        let rated = pattern!(r"[ ,(—-]+(?:cr|challenge(?: rating)?):? ?(\d+(?:/\d)?)\b.*$");
        let lower = name.to_ascii_lowercase();
        let rating = rated.captures(&lower);
        let badges = near.iter().filter(|(above, line)| *above < back && is_badge(&line.text));
        let mut on_badges =
            badges.filter_map(|(_, line)| figure(rated, &format!(" {}", line.text.to_ascii_lowercase())));
        title.challenge = rating.as_ref().map(|rating| rating[1].to_owned()).or_else(|| on_badges.next());
        let name = &name[..rating.map_or(name.len(), |rating| rating.get_match().start())];
        let labelled = pattern!(r"^(?:name|title|monster): ").find(&lower).map_or(0, |label| label.end());
        title.name = name.get(labelled..).unwrap_or_default().trim_end_matches([':', ' ']).to_owned();
        title
    }
}

/// Whether a line is a mark of a site or a publisher that says nothing but the challenge.
fn is_badge(text: &str) -> bool {
    pattern!(
        r"^(?:legacy|learn more|(?:legacy )?this doesn't reflect.*|[\d,]+ xp|xp:? [\d,]+(?: \(.*)?"
        r"|(?:cr|challenge(?: rating)?):? \d.*|\d{1,3})$"
    )
    .is_match(&text.to_ascii_lowercase())
}

/// Whether a line is a field of a form or a catalogue: `Size: Large`, `Family: Mites`.
fn is_tag(text: &str) -> bool {
    pattern!(r"^(?:size|(?:creature )?type|alignment|race|role|family|source|environment|tags?):")
        .is_match(&text.to_ascii_lowercase())
}
