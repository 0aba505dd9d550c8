//! The form fields of a PDF, read within a cap on memory.

use std::cell::Cell;
use std::sync::LazyLock;

use lopdf::{DecompressError, Dictionary, Document, LoadOptions, Object, ObjectId};
use regex::bytes::Regex;

use crate::PdfFault;

const MOST_BYTES: usize = 32 << 20;
/// What all the packed objects may unpack to. Artwork is never unpacked.
const MOST_UNPACKED: usize = 16 << 20;
/// Each number or name takes over 100 bytes once it is parsed.
const MOST_VALUES: usize = 1_000_000;
const MOST_FIELDS: usize = 20_000;
/// Many fields can share one long value.
const MOST_TEXT: usize = 4 << 20;

pub(super) struct Field {
    pub name: String,
    /// A ticked box holds the name of its state, and one that is not ticked is empty.
    pub value: String,
    pub page: usize,
    pub left: f32,
    /// The height of its middle above the foot of the page.
    pub height: f32,
}

thread_local! {
    /// The bytes and the values that may still be unpacked. lopdf's filter is a plain `fn`, which can carry no state.
    static ALLOWANCE: Cell<Option<(usize, usize)>> = const { Cell::new(None) };
}

pub(crate) fn is_pdf(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start().starts_with(b"%PDF-")
}

/// Every field, page by page. D&D Beyond's sheets have no list of them, so each page's widgets are walked.
pub(super) fn fields(bytes: &[u8]) -> Result<Vec<Field>, PdfFault> {
    let document = load(bytes)?;
    let (mut fields, mut text, mut widgets_seen) = (Vec::new(), 0, 0);
    let pages: Vec<_> = document.page_iter().take(MOST_FIELDS).collect();
    for (page, id) in pages.iter().enumerate() {
        let widgets = document.get_dictionary(*id).and_then(|page| page.get_deref(b"Annots", &document)?.as_array());
        for widget in widgets.into_iter().flatten() {
            let widget = document.dereference(widget).and_then(|(_, widget)| widget.as_dict());
            let field = widget.ok().and_then(|widget| field(&document, widget, page));
            text += field.as_ref().map_or(0, |field| field.name.len() + field.value.len());
            widgets_seen += 1;
            if widgets_seen > MOST_FIELDS || text > MOST_TEXT {
                return Err(PdfFault::Unpacks);
            }
            fields.extend(field);
        }
    }
    if pages.is_empty() { Err(PdfFault::Damaged) } else { Ok(fields) }
}

fn load(bytes: &[u8]) -> Result<Document, PdfFault> {
    static ENCRYPTED: LazyLock<Regex> = LazyLock::new(|| compile(r"/Encrypt\s*(?:\d+\s+\d+\s+R|<<)"));
    static STREAM: LazyLock<Regex> = LazyLock::new(|| compile(r"(?s)>>\s*stream[\r\n].*?endstream"));
    if bytes.len() > MOST_BYTES {
        return Err(PdfFault::TooLarge);
    }
    // An update that is cut off leaves an older sheet whole, which must not pass for the new one.
    let end = bytes.windows(5).rposition(|word| word == b"%%EOF").ok_or(PdfFault::CutOff)?;
    if bytes[end..].windows(4).any(|word| word == b" obj") {
        return Err(PdfFault::CutOff);
    }
    if ENCRYPTED.is_match(bytes) {
        return Err(PdfFault::Encrypted);
    }
    // A file with fewer bytes cannot have too many values.
    let plain = if bytes.len() < MOST_VALUES { bytes.len() / 4 } else { STREAM.split(bytes).map(values).sum() };
    ALLOWANCE.set(Some((MOST_UNPACKED, MOST_VALUES.checked_sub(plain).ok_or(PdfFault::Unpacks)?)));
    let options =
        LoadOptions { filter: Some(within_allowance), ..LoadOptions::with_max_decompressed_size(MOST_UNPACKED) };
    match Document::load_mem_with_options(bytes, options) {
        _ if ALLOWANCE.get().is_none() => Err(PdfFault::Unpacks),
        Ok(document) => Ok(document),
        Err(lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => Err(PdfFault::Unpacks),
        Err(_) => Err(PdfFault::Damaged),
    }
}

fn compile(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("the tests use every pattern")
}

/// About how many numbers, names and brackets there are.
fn values(source: &[u8]) -> usize {
    let starts = |pair: &&[u8]| b"/[(<".contains(&pair[1]) || pair[0] <= b' ' && pair[1] > b' ';
    source.windows(2).filter(starts).count()
}

/// Charges each stream of packed objects to the allowance before it is parsed, and lets the artwork go.
fn within_allowance(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    let (bytes, most_values) = ALLOWANCE.get()?;
    let Object::Stream(stream) = object else { return Some((id, object.clone())) };
    if !stream.dict.has_type(b"ObjStm") {
        return None;
    }
    let left = match stream.decompressed_content_with_limit(bytes) {
        Err(lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => None,
        unpacked => {
            let unpacked = unpacked.as_ref().unwrap_or(&stream.content);
            bytes.checked_sub(unpacked.len()).zip(most_values.checked_sub(values(unpacked)))
        }
    };
    ALLOWANCE.set(left);
    left.map(|_| (id, Object::Null))
}

fn field(document: &Document, widget: &Dictionary, page: usize) -> Option<Field> {
    // A widget's name and value may be those of a field above it.
    let inherited = |key: &[u8]| {
        let line = std::iter::successors(Some(widget), |it| it.get_deref(b"Parent", document).ok()?.as_dict().ok());
        line.take(8).find_map(|it| it.get_deref(key, document).ok())
    };
    let corners = widget.get_deref(b"Rect", document).and_then(Object::as_array).ok();
    let corner = |place: usize| corners.and_then(|all| all.get(place)?.as_float().ok()).unwrap_or_default();
    Some(Field {
        name: text(inherited(b"T")?),
        value: inherited(b"V").map(text).unwrap_or_default(),
        page,
        left: corner(0).min(corner(2)),
        height: corner(1).midpoint(corner(3)),
    })
}

fn text(value: &Object) -> String {
    let text = match value {
        Object::Name(state) if state != b"Off" => String::from_utf8_lossy(state).into_owned(),
        Object::Integer(number) => number.to_string(),
        // lopdf's table for PDFDocEncoding has no line breaks.
        Object::String(bytes, format) if !bytes.starts_with(b"\xFE\xFF") && !bytes.starts_with(b"\xEF\xBB\xBF") => {
            let decoded = |line: &[u8]| lopdf::decode_text_string(&Object::String(line.to_vec(), *format));
            let lines = bytes.split(|byte| b"\r\n".contains(byte)).map(|line| decoded(line).unwrap_or_default());
            lines.collect::<Vec<_>>().join("\n")
        }
        _ => lopdf::decode_text_string(value).unwrap_or_default(),
    };
    text.replace('\r', "\n")
}
