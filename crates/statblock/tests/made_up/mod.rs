//! Sheets of our own making, for the tests and the benchmark.

use lopdf::{Document, Object, dictionary, text_string};

/// A field's name, its value, and where its lower left corner is.
pub type Field = (String, String, (i32, i32));

/// Fields down a page's left edge, from lines of `name=value`. A `¶` is a line break.
pub fn column(lines: &str) -> Vec<Field> {
    let fields = lines.lines().filter_map(|line| line.trim_start().split_once('='));
    (0..)
        .zip(fields)
        .map(|(row, (name, value))| (name.into(), value.replace('¶', "\n"), (40, 750 - 12 * row)))
        .collect()
}

/// A PDF with widgets and no list of fields, as D&D Beyond writes one.
pub fn document(pages: &[Vec<Field>]) -> Document {
    let mut document = Document::with_version("1.5");
    let tree = document.new_object_id();
    let mut kids: Vec<Object> = Vec::new();
    for fields in pages {
        let mut widget = |(name, value, (x, y)): &Field| -> Object {
            let corners: Vec<Object> = [*x, *y, x + 100, y + 10].map(Object::from).into();
            let widget = dictionary! { "Subtype" => "Widget", "T" => text_string(name), "V" => text_string(value), "Rect" => corners };
            document.add_object(widget).into()
        };
        let widgets: Vec<_> = fields.iter().map(&mut widget).collect();
        kids.push(document.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Annots" => widgets }).into());
    }
    document
        .objects
        .insert(tree, dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids }.into());
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    document
}

pub fn pdf(pages: &[Vec<Field>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    document(pages).save_to(&mut bytes).expect("memory takes it");
    bytes
}

/// A sheet in the layout of D&D Beyond's PDF.
pub fn paladin() -> Vec<Vec<Field>> {
    include_str!("../fixtures/beyond-pdf.txt").split("\n\n").map(column).collect()
}
