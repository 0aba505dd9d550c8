//! Mends what a scanner or a hurried writer does to a line's figures, before anything reads them.

use regex::Captures;

use super::markup::Line;

pub(super) fn mend(line: &mut Line) {
    unscan(line);
    put_labels_first(line);
}

/// A scanner takes 1 for `l` or `I`, and 0 for `O`: `ld8`, `2dlO`, `(+l)`. The line keeps its length.
fn unscan(line: &mut Line) {
    let misread = pattern!(
        r"\b[lI][0-9O]?d(?:[468]|[1lI][02O]|2[0O])\b|\b\d+d(?:[lI][02O]|[12]O)\b"
        r"|\([-+][lIO]\)|[ :]\+[lI][0-9lO]? to hit|^Challenge [lI][0-9lO]?\b"
    );
    if misread.is_match(&line.text) {
        let digits = |found: &Captures<'_>| {
            let (label, figure) = found[0].split_at(if found[0].starts_with('C') { "Challenge".len() } else { 0 });
            label.to_owned() + &figure.replace(['l', 'I'], "1").replace('O', "0")
        };
        line.text = misread.replace_all(&line.text, digits).into_owned();
    }
}

/// `13 AC, 32 HP` as `AC 13, HP 32`.
fn put_labels_first(line: &mut Line) {
    if pattern!(r"(?i-u)^\d+ (?:ac|hp)[,;/ ]+\d+ (?:ac|hp)\b").is_match(&line.text) {
        let field = pattern!(r"(?i-u)(\d+(?: ?ft\.?)?) (ac|hp|speed)\b");
        (line.text, line.lead) = (field.replace_all(&line.text, "$2 $1").into_owned(), 0);
    }
}
