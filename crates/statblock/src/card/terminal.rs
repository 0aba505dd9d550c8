//! A card as wrapped text.

use super::sheet::{Sheet, Span};
use crate::Section;
use crate::words::plain_char;

const PLAIN: &str = "";
const BOLD: &str = "1";
const FAINT: &str = "2";
const ITALIC: &str = "3";
const WARNING: &str = "33";
const ACCENT: &str = "1;36";

struct Writer {
    out: String,
    width: usize,
    ansi: bool,
    column: usize,
    /// A space is owed before the next word.
    spaced: bool,
}

impl Writer {
    /// Adds wrapped text in a style.
    fn put(&mut self, style: &str, text: &str) {
        for piece in text.split_inclusive([' ', '\n']) {
            let word: String =
                piece.trim_end().chars().filter(|&c| plain_char(c).is_some() && !c.is_control()).collect();
            let length = word.chars().count();
            if length > 0 {
                if self.spaced && self.column + 1 + length > self.width {
                    self.wrap();
                } else if self.spaced {
                    self.raw(PLAIN, " ");
                }
                self.raw(style, &word);
            }
            self.spaced = piece.ends_with(' ') && self.column > 0;
            if piece.ends_with('\n') {
                self.wrap();
            }
        }
    }

    fn raw(&mut self, style: &str, text: &str) {
        self.column += text.chars().count();
        self.out += &if self.ansi && style != PLAIN { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() };
    }

    fn wrap(&mut self) {
        self.end_line();
        self.raw(PLAIN, "  ");
    }

    fn end_line(&mut self) {
        self.out.push('\n');
        (self.column, self.spaced) = (0, false);
    }

    fn fields(&mut self, fields: &[(&str, String)]) {
        for (label, text) in fields {
            self.put(BOLD, &format!("{label} "));
            self.put(PLAIN, text);
            self.end_line();
        }
    }

    fn row<'a>(&mut self, label: &str, margin: usize, style: &str, cells: impl Iterator<Item = &'a str>) {
        self.raw(BOLD, &format!("{label:margin$}"));
        cells.for_each(|cell| self.raw(style, &format!("{cell:>9}")));
        self.end_line();
    }
}

pub(super) fn write(sheet: &Sheet<'_>, width: usize, ansi: bool) -> String {
    let mut out = Writer { out: String::new(), width, ansi, column: 0, spaced: false };
    out.put(BOLD, sheet.name);
    out.end_line();
    if !sheet.kind.is_empty() {
        out.put(ITALIC, sheet.kind);
        out.end_line();
    }
    out.fields(&sheet.vitals);

    let margin = sheet.saves_label.len();
    out.end_line();
    out.row("", margin, BOLD, sheet.columns.iter().map(|column| column.ability));
    out.row("", margin, PLAIN, sheet.columns.iter().map(|column| column.score.as_str()));
    out.row(&sheet.saves_label, margin, ACCENT, sheet.columns.iter().map(|column| column.save.as_str()));
    out.end_line();
    out.fields(&sheet.details);
    for doubt in &sheet.doubts {
        out.put(WARNING, &format!("[Check {doubt}]"));
        out.end_line();
    }

    for (section, paragraphs) in &sheet.sections {
        out.end_line();
        if *section != Section::Trait {
            out.put(FAINT, &section.heading().to_uppercase());
            out.end_line();
        }
        for paragraph in paragraphs {
            if !paragraph.title.is_empty() {
                out.put(BOLD, &format!("{}. ", paragraph.title));
            }
            for span in &paragraph.spans {
                match span {
                    Span::Plain(text) => out.put(PLAIN, text),
                    Span::Dc(text) => out.put(ACCENT, text),
                    Span::Mirror(text) => out.put(ITALIC, &format!(" {text}")),
                }
            }
            paragraph.doubts.iter().for_each(|doubt| out.put(WARNING, &format!(" [Check: it {doubt}]")));
            out.end_line();
        }
    }
    out.out
}
