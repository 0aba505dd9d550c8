//! A card in markdown.

use super::sheet::{Column, Sheet, Span};
use crate::Section;

pub(super) fn write(sheet: &Sheet<'_>) -> String {
    let fields = |fields: &[(&str, String)]| {
        let lines = fields.iter().map(|(label, text)| format!("- **{}** {}", escaped(label), escaped(text)));
        lines.collect::<Vec<_>>().join("\n")
    };
    let row = |label: &str, cell: fn(&Column) -> &str| {
        format!("| {label} | {} |", sheet.columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let table = [
        row("", |column| column.ability),
        row(":--", |_| ":-:"),
        row("Score", |column| &column.score),
        row(&format!("**{}**", sheet.saves_label), |column| &column.save),
    ];
    let kind = if sheet.kind.is_empty() { String::new() } else { format!("*{}*", escaped(sheet.kind)) };
    let mut blocks = vec![
        format!("## {}", escaped(sheet.name)),
        kind,
        fields(&sheet.vitals),
        table.join("\n"),
        fields(&sheet.details),
    ];
    blocks.extend(sheet.doubts.iter().map(|doubt| format!("*Check {}.*", escaped(doubt))));

    for (section, paragraphs) in &sheet.sections {
        if *section != Section::Trait {
            blocks.push(format!("### {}", section.heading()));
        }
        for paragraph in paragraphs {
            let title = (!paragraph.title.is_empty()).then(|| format!("***{}.*** ", escaped(&paragraph.title)));
            let spans = paragraph.spans.iter().map(|span| match span {
                Span::Plain(text) => escaped(text),
                Span::Dc(text) => format!("**{text}**"),
                Span::Mirror(text) => format!(" *{text}*"),
            });
            let doubts = paragraph.doubts.iter().map(|doubt| format!(" *Check: it {doubt}.*"));
            blocks.push(title.into_iter().chain(spans).chain(doubts).collect::<String>().trim_end().to_owned());
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// Text that stays text in markdown.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => out.push_str("\n\n"),
            '<' => out.push_str("&lt;"),
            '\\' | '*' | '_' | '`' | '[' | ']' | '#' | '>' | '|' | '{' => out.extend(['\\', c]),
            _ if c.is_control() => {}
            _ => out.push(c),
        }
    }
    out
}
