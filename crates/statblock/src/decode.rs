//! Bytes to text, whatever saved them.

use std::borrow::Cow;
use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::Error;

/// The most bytes that [`decode`] and [`read`](crate::read) take.
pub const MAX_BYTES: usize = 64 * 1024 * 1024;

/// How much of the start is looked at to tell text from other data.
const SAMPLE: usize = 4096;

/// The detector is slow, so it gets this much from the first byte that is not ASCII.
const MOST_WEIGHED: usize = 64 * 1024;

/// Decodes a text file as people save it, and ends every line with `\n`.
///
/// It takes UTF-8, UTF-16 with its byte order mark, and the legacy code pages. [`CodePage::of`] tells which of those.
///
/// ```
/// assert_eq!(buckler_statblock::decode(b"Faer\xFBn\r\n").unwrap(), "Faerûn\n");
/// ```
///
/// # Errors
/// If there are more than [`MAX_BYTES`], or they are not text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    if bytes.starts_with(b"%PDF-") {
        return Err(Error::Pdf);
    }
    // A byte order mark overrides the encoding that is given.
    let (text, ..) = CodePage::of(bytes).map_or(UTF_8, |page| page.0).decode(bytes);
    if is_binary(text.as_bytes()) {
        return Err(Error::Binary);
    }
    Ok(if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text })
}

/// The legacy code page that some text was taken to be in. That is a guess, so it displays as a note for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePage(&'static Encoding);

impl CodePage {
    /// The one that [`decode`] reads these bytes in. `None` for Unicode.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok() {
            return None;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let weighed = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + MOST_WEIGHED);
        detector.feed(&bytes[..weighed], weighed == bytes.len());
        // With no hint that the text is Western, Faerûn is misread.
        Some(Self(detector.guess(Some(b"uk"), Utf8Detection::Deny)))
    }
}

impl fmt::Display for CodePage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it is not UTF-8, and was read as {}; if letters look wrong, save it as UTF-8", self.0.name())
    }
}

fn is_binary(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let odd = sample.iter().filter(|&&byte| byte < 0x20 && !b"\t\n\x0B\x0C\r\x1B".contains(&byte)).count();
    odd > 1 && odd * 50 > sample.len()
}
