//! A refusal in a GM's words. The API's name keys and types, which mean nothing on a page.

use crate::web::WebError;

/// The keys whose own words are not those of a page.
const LABELS: &[(&str, &str)] = &[
    ("ac", "AC"),
    ("hp", "HP"),
    ("dc", "DC"),
    ("current_hp", "current HP"),
    ("temp_hp", "temporary HP"),
    ("spell_dc", "spell save DC"),
    ("passive_perception", "passive Perception"),
    ("crit_on", "the lowest face that is critical"),
    ("count", "how many"),
    ("portent", "a foretold die"),
    ("saves", "a save bonus"),
    ("dexterity", "the Dexterity modifier"),
    ("against", "the foe's modifier"),
    ("label", "what it is for"),
    ("attacks", "the bonus to hit"),
    ("passive", "their passive score"),
    ("add", "a condition"),
    ("area_targets", "how many an area catches"),
];

impl WebError {
    pub fn in_plain_words(self) -> Self {
        Self { message: in_plain_words(&self.message), ..self }
    }
}

pub fn in_plain_words(message: &str) -> String {
    // "`dice` of `answer`: " says where in the JSON, and the page has just shown that.
    let place = message.strip_prefix('`').and_then(|rest| rest.split_once("`: "));
    let fault = place.filter(|(place, _)| place.contains("` of `")).map_or(message, |(_, fault)| fault);
    if let Some((key, fault)) = key_in_file(fault) {
        return format!("{}: {}", with_labels(&format!("`{key}`")), in_plain_words(fault));
    }
    // Advice on how to write a file.
    let fault = fault.split_once("; list any other as {").map_or(fault, |(fault, _)| fault);
    if let Some(key) = fault.strip_prefix("missing field ") {
        return format!("{} is missing", with_labels(key));
    }
    wrong_value(fault).unwrap_or_else(|| with_labels(fault))
}

/// Splits "heroes[0].ac: …" into `ac` and what is wrong with it.
fn key_in_file(message: &str) -> Option<(&str, &str)> {
    let (path, fault) = message.split_once(": ")?;
    Some((path.rsplit_once('.').filter(|_| !path.contains(' '))?.1, fault))
}

/// Rewrites serde's "invalid type: string "abc", expected u32".
fn wrong_value(fault: &str) -> Option<String> {
    let (found, wanted) = fault.strip_prefix("invalid ")?.rsplit_once(", expected ")?;
    let wanted = match wanted {
        "u8" => "a whole number from 0 to 255",
        "u16" | "u32" | "u64" | "usize" => "a whole number that is neither negative nor huge",
        "i8" | "i16" | "i32" | "i64" => "a whole number that is not huge",
        _ if wanted.starts_with("a number within") => "a whole number that is not huge",
        _ if wanted.starts_with("a whole number") => wanted,
        _ => "something else",
    };
    Some(match found.split(['`', '"']).nth(1) {
        Some(value) => format!("“{value}” will not do here: give {wanted}"),
        None => format!("that will not do here: give {wanted}"),
    })
}

/// Replaces each `key` with the words for it.
fn with_labels(message: &str) -> String {
    let label = |key: &str| match LABELS.iter().find(|(known, _)| *known == key) {
        Some((_, label)) => (*label).to_owned(),
        None => key.replace('_', " "),
    };
    let pieces = message.split('`').enumerate();
    pieces.map(|(place, piece)| if place % 2 == 1 { label(piece) } else { piece.to_owned() }).collect()
}

#[cfg(test)]
mod tests {
    use super::in_plain_words;

    #[test]
    fn keys_and_types_become_words() {
        for (api, page) in [
            ("`temp_hp` runs from 0 to 9, and -1 does not", "temporary HP runs from 0 to 9, and -1 does not"),
            (
                "`changes` of `edit`: invalid value: integer `300`, expected u8",
                "“300” will not do here: give a whole number from 0 to 255",
            ),
            (
                "heroes[0].current_hp: invalid value: integer `300`, expected a whole number from 0 to 255",
                "current HP: “300” will not do here: give a whole number from 0 to 255",
            ),
            ("missing field `target`", "target is missing"),
            ("Ana is stunned, and cannot act", "Ana is stunned, and cannot act"),
        ] {
            assert_eq!(in_plain_words(api), page);
        }
    }
}
