//! Bytes to text, whatever saved them.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

/// The most bytes that [`decode`] and [`read`](crate::read) take.
pub const MAX_BYTES: usize = 64 * 1024 * 1024;

/// How much of the start is looked at to tell text from other data.
const SAMPLE: usize = 4096;

/// Decodes a text file as people save it, and ends every line with `\n`.
///
/// It takes UTF-8 and UTF-16, with or without a byte order mark, and the legacy code pages.
///
/// ```
/// assert_eq!(buckler_statblock::decode(b"na\xEFve\r\n").unwrap(), "naïve\n");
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
    let (encoding, mark) = match Encoding::for_bom(bytes) {
        Some(found) => found,
        None => (guess(bytes)?, 0),
    };
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if is_binary(text.as_bytes()) {
        return Err(Error::Binary);
    }
    Ok(if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text })
}

fn guess(bytes: &[u8]) -> Result<&'static Encoding, Error> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let mostly_zero = |from| sample.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count() > sample.len() / 4;
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => return Ok(UTF_16LE),
        (true, false) => return Ok(UTF_16BE),
        _ if is_binary(bytes) => return Err(Error::Binary),
        _ => {}
    }
    // A stray byte does not make a file of UTF-8 into something else.
    let (wide, stray) = bytes.utf8_chunks().fold((0, 0), |(wide, stray), chunk| {
        (wide + chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count(), stray + chunk.invalid().len())
    });
    if wide >= stray {
        return Ok(UTF_8);
    }
    // English with a few dashes and accents gives a detector too little to go by.
    if stray * 20 < bytes.len() || bytes.len() < 64 {
        return Ok(WINDOWS_1252);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(16 * SAMPLE)], false);
    Ok(detector.guess(None, Utf8Detection::Deny))
}

fn is_binary(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let odd = sample.iter().filter(|&&byte| byte < 0x20 && !b"\t\n\x0B\x0C\r\x1B".contains(&byte)).count();
    odd > 1 && odd * 50 > sample.len()
}
