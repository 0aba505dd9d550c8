//! 5etools' inline tags, such as `{@hit 5}` and `{@spell fireball|phb|a ball of fire}`, as the words that they show.

use buckler_rules::d20::Ability;

use crate::words::signed;

pub(super) fn expand(text: &str) -> String {
    let innermost = pattern!(r"\{@([A-Za-z0-9]+) ?([^{}]*)\}");
    let mut text = text.to_owned();
    // Tags nest, but never deeply.
    for _ in 0..6 {
        if !text.contains("{@") {
            break;
        }
        text = innermost
            .replace_all(&text, |tag: &regex::Captures<'_>| shown(&tag[1].to_ascii_lowercase(), &tag[2]))
            .into_owned();
    }
    text
}

fn shown(tag: &str, body: &str) -> String {
    let parts: Vec<_> = body.split('|').map(str::trim).collect();
    let first = parts[0];
    let or_first = |index: usize| parts.get(index).filter(|part| !part.is_empty()).unwrap_or(&first).to_string();
    match tag {
        "atk" | "atkr" => attack(&first.to_ascii_lowercase(), tag == "atkr"),
        "hit" | "d20" => signed(first).map_or_else(|| first.to_owned(), |bonus| format!("{bonus:+}")),
        "h" => "Hit: ".to_owned(),
        "m" => "Miss: ".to_owned(),
        "hom" => "Hit or Miss: ".to_owned(),
        "dc" => format!("DC {}", or_first(1)),
        "recharge" => format!("(Recharge {})", if first.is_empty() { "6" } else { first }),
        "actsave" => format!("{} Saving Throw:", first.parse::<Ability>().map_or(first, |ability| ability.title())),
        "actsavefail" => format!(
            "{}Failure:",
            match first {
                "1" => "First ",
                "2" => "Second ",
                "3" => "Third ",
                _ => "",
            }
        ),
        "actsavefailby" => format!("Failure by {first} or More:"),
        "actsavesuccess" => "Success:".to_owned(),
        "actsavesuccessorfail" => "Failure or Success:".to_owned(),
        "acttrigger" => "Trigger:".to_owned(),
        "actresponse" => "Response:".to_owned(),
        "hityourspellattack" if first.is_empty() => "your spell attack modifier".to_owned(),
        "dcyourspellsave" if first.is_empty() => "your spell save DC".to_owned(),
        "chance" => format!("{first} percent"),
        "skillcheck" | "savingthrow" | "ability" => first.rsplit(' ').next().unwrap_or_default().to_owned(),
        "damage" | "dice" => or_first(1),
        "scaledamage" | "scaledice" => or_first(2),
        "book" | "adventure" | "filter" | "link" | "5etools" | "footnote" | "color" | "highlight" => first.to_owned(),
        "quickref" => or_first(4),
        _ => or_first(2),
    }
}

/// `mw,rw` is "Melee or Ranged Weapon Attack:".
fn attack(kinds: &str, is_roll: bool) -> String {
    let way = match (kinds.contains('m'), kinds.contains('r')) {
        (true, true) => "Melee or Ranged",
        (false, true) => "Ranged",
        _ => "Melee",
    };
    let means = if kinds.contains('s') {
        " Spell"
    } else if kinds.contains('w') {
        " Weapon"
    } else {
        ""
    };
    format!("{way}{means} Attack{}:", if is_roll { " Roll" } else { "" })
}
