//! A card in HTML.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Card;
use super::sheet::{Paragraph, Sheet, Span};

/// About how many lines of a card fit one column of a Letter page.
const COLUMN_LINES: usize = 69;
/// About how many characters of a wide typeface fit one of those lines.
const LINE_LENGTH: usize = 50;

pub(super) fn card(sheet: &Sheet<'_>) -> Markup {
    // On paper, a card too tall for a column takes the page's width, and then smaller type.
    let lines = lines(sheet);
    let scale = ((2 * COLUMN_LINES - 14) as f32 / lines as f32).sqrt().max(0.6);
    html! {
        article.stat-card.long[lines > COLUMN_LINES] style=[(scale < 1.0).then(|| format!("--card-scale: {scale:.2}"))] {
            header {
                h2 { (sheet.name) }
                @if !sheet.kind.is_empty() { p { (sheet.kind) } }
            }
            div.body {
                (fields("vitals", &sheet.vitals))
                table {
                    caption { (sheet.saves_label) }
                    tr { @for column in &sheet.columns { th scope="col" { (column.ability) } } }
                    tr { @for column in &sheet.columns { td { (column.score) } } }
                    tr.saves { @for column in &sheet.columns { td { (column.save) } } }
                }
                (fields("details", &sheet.details))
                @for doubt in &sheet.doubts { p { mark { "Check " (doubt) "." } } }
                @for (section, paragraphs) in &sheet.sections {
                    h3 { (section.heading()) }
                    @for each in paragraphs { (paragraph(each)) }
                }
            }
        }
    }
}

fn fields(class: &str, fields: &[(&str, String)]) -> Markup {
    html! { dl class=(class) { @for (label, text) in fields { div { dt { (label) } " " dd { (text) } } } } }
}

fn paragraph(paragraph: &Paragraph) -> Markup {
    html! {
        p {
            @if !paragraph.title.is_empty() { b { (paragraph.title) "." } " " }
            @for span in &paragraph.spans {
                @match span {
                    Span::Plain(text) => @for (index, line) in text.split('\n').enumerate() { @if index > 0 { br; } (line) },
                    Span::Dc(text) => strong { (text) },
                    Span::Mirror(text) => { " " em { (text) } }
                }
            }
            @for doubt in &paragraph.doubts { " " mark { "Check: it " (doubt) "." } }
        }
    }
}

/// About how many lines a card takes in one column.
fn lines(sheet: &Sheet<'_>) -> usize {
    let wrapped = |text: &str| text.split('\n').map(|line| line.len() / LINE_LENGTH + 1).sum::<usize>();
    let paragraph = |paragraph: &Paragraph| {
        let spans =
            paragraph.spans.iter().map(|(Span::Plain(text) | Span::Dc(text) | Span::Mirror(text))| text.as_str());
        wrapped(&[paragraph.title.as_str()].into_iter().chain(spans).collect::<String>()) + paragraph.doubts.len()
    };
    let sections = sheet.sections.iter().map(|(_, all)| 2 + all.len() / 4 + all.iter().map(paragraph).sum::<usize>());
    let details = sheet.details.iter().map(|(label, text)| wrapped(&format!("{label} {text}")));
    10 + sheet.doubts.len() + details.chain(sections).sum::<usize>()
}

/// Orders cards so that they fill their columns: each goes in the first of the last few that has room.
fn packed<'s>(sheets: impl Iterator<Item = &'s Sheet<'s>>) -> impl Iterator<Item = &'s Sheet<'s>> {
    let mut columns: Vec<(usize, Vec<_>)> = Vec::new();
    for sheet in sheets {
        let (height, recent) = (lines(sheet), columns.len().saturating_sub(6));
        match columns[recent..].iter_mut().find(|(used, _)| used + height <= COLUMN_LINES) {
            Some((used, column)) => {
                *used += height;
                column.push(sheet);
            }
            None => columns.push((height, vec![sheet])),
        }
    }
    columns.into_iter().flat_map(|(_, column)| column)
}

pub(super) fn page(title: &str, sheets: &[Sheet<'_>], footer: &str) -> Markup {
    let (short, long): (Vec<_>, Vec<_>) = sheets.iter().partition(|sheet| lines(sheet) <= COLUMN_LINES);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { "html { color-scheme: light dark }" (PreEscaped(Card::CSS)) }
            }
            body {
                main.stat-cards {
                    @for sheet in long { (card(sheet)) }
                    div {
                        @for sheet in packed(short.into_iter()) { (card(sheet)) }
                        @if !footer.is_empty() { footer { (footer) } }
                    }
                }
            }
        }
    }
}
