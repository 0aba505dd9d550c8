//! An item's description as a book would print it. Foundry leaves the numbers out, as `[[/attack]]` and `[[lookup …]]`.

use regex::Captures;

use super::actor::SKILL_KEYS;
use super::item::Item;
use crate::card::wording;
use crate::draft::SKILLS;
use crate::formats::node::{Node, join};
use crate::prose::{self, lowered};
use crate::text::markup::plain;
use crate::words::{sentence_end, title_case};
use crate::{Attack, Damage, Entry, Section};

/// The item's text, with the figures that Foundry would roll.
pub(super) fn text(item: Item<'_>) -> String {
    let html = item.system.get("description.value").text();
    // Up to version 3 the rules are in a secret section, and the rest is what the players' chat shows.
    let secret = pattern!(r#"(?s)^\s*<section[^>]*class="secret"[^>]*>(.*?)</section>"#).captures(&html);
    let html = secret.and_then(|secret| secret.get(1)).map_or(&html[..], |secret| secret.as_str());
    // What a lookup finds may hold enrichers of its own.
    let mut text = plain(&enrich(&enrich(html, item), item)).replace(",,", ",");

    if let Some(attack) = item.attack(None) {
        text = with_attack(text, &attack);
    }
    let has_save = |text: &str| prose::save::clauses(&lowered(text)).next().is_some();
    if let Some(save) = item.save(None).filter(|_| !has_save(&text) && item.section() != Section::Trait) {
        text = join([text, wording::save(&save)], "\n");
    }
    text
}

/// The text, with the attack that the item's figures give in place of any other.
fn with_attack(text: String, attack: &Attack) -> String {
    let mut entry = Entry { text, ..Entry::default() };
    prose::read(&mut entry);
    let lower = lowered(&entry.text);
    let rest = match (&entry.attack, prose::attack::first_bonus(&lower)) {
        (Some(told), _)
            if told.bonus == attack.bonus
                && (attack.damage.is_empty() || told.damage.first() == attack.damage.first()) =>
        {
            return entry.text;
        }
        (Some(told), _) if told.bonus == attack.bonus && entry.save.is_some() && told.damage.is_empty() => {
            return entry.text;
        }
        (_, Some(bonus)) => {
            let damage = prose::damage::first(&lower, bonus.span.end..lower.len());
            let end = damage.map_or(bonus.span.end, |damage| damage.span.end);
            let rider = lower[end..sentence_end(&lower, end)].find(", and ");
            rider.map_or(sentence_end(&lower, end), |rider| end + rider + 2)
        }
        (_, None) => 0,
    };
    join([wording::attack(attack), entry.text[rest..].trim().to_owned()], " ")
}

fn enrich(html: &str, item: Item<'_>) -> String {
    let enricher =
        pattern!(r"(?:\[\[(/?[a-zA-Z]*) ?(.*?)\]\]|(?:@|&(?:amp;)?)([A-Za-z]+)\[([^\]]*)\])(?:\{([^}]*)\})?");
    let replaced = enricher.replace_all(html, |found: &Captures<'_>| {
        let label = found.get(5).map(|label| label.as_str().to_owned());
        match (found.get(1), found.get(4)) {
            (Some(command), _) if command.as_str() == "lookup" => lookup(&found[2], item).or(label),
            (Some(command), _) => label.or_else(|| run(command.as_str(), &found[2], item)),
            (_, Some(target)) if found[3].eq_ignore_ascii_case("reference") => {
                label.or_else(|| Some(target.as_str().split(" apply=").next()?.rsplit('=').next()?.to_owned()))
            }
            _ => label,
        }
        .unwrap_or_default()
    });
    replaced.into_owned()
}

/// The value of `key=value` among an enricher's words.
fn option<'w>(words: &'w str, key: &str) -> Option<&'w str> {
    words.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
}

fn run(command: &str, words: &str, item: Item<'_>) -> Option<String> {
    let id = option(words, "activity");
    let has = |flag: &str| words.split(' ').any(|word| word == flag);
    let stated_dc = || Some(item.rolled(option(words, "dc")?, item.activity(id, &["save", "check"]))?.average());
    match command {
        "/attack" => {
            let attack = item.attack(id)?;
            Some(if has("extended") {
                wording::aim(&attack).trim_end_matches('.').to_owned()
            } else {
                format!("{:+}", attack.bonus)
            })
        }
        "/damage" | "/heal" | "/healing" => {
            let kinds: &[&str] = if command == "/damage" { &["attack", "save", "damage"] } else { &["heal"] };
            let activity = item.activity(id, kinds);
            let damage = stated_damage(words, item, activity).map_or_else(|| item.damage(activity), |part| vec![part]);
            let damage = wording::damage(&damage);
            Some(if has("extended") { format!("Hit: {damage}") } else { damage.trim_end_matches(" damage").to_owned() })
        }
        "/save" => {
            let own = item.save(id);
            let ability =
                words.split([' ', '=']).find_map(|word| word.parse().ok()).or(own.as_ref().map(|save| save.ability))?;
            let dc = stated_dc()
                .or_else(|| words.split(' ').find_map(|word| word.parse().ok()))
                .or(own.map(|save| save.dc.into()));
            let kind = if option(words, "format") == Some("long") { " saving throw" } else { "" };
            Some(format!(
                "{}{}{kind}",
                dc.map_or(String::new(), |dc| format!("DC {dc} ")),
                buckler_rules::d20::Ability::title(ability)
            ))
        }
        "/check" | "/skill" => {
            let activity = item.activity(id, &["check"]);
            let check = activity.get("check");
            let named =
                |key: &&str| words.split([' ', '=']).any(|word| word == *key) || check.get("associated").holds(key);
            let skill = SKILL_KEYS.iter().position(named).map_or(String::new(), |skill| title_case(SKILLS[skill].0));
            let dc =
                stated_dc().or(item.dc(check, activity).map(i64::from)).map_or(String::new(), |dc| format!("DC {dc}"));
            Some(join([dc, skill, "check".to_owned()], " "))
        }
        "/item" => {
            let id = words.split(" activity=").next()?.trim_start_matches('.');
            let other = item.actor.root.get("items").items().find(|other| other.get("_id").is(id));
            Some(other.map_or_else(|| id.to_owned(), |other| other.get("name").text()))
        }
        _ => {
            let formula = if command.starts_with('/') { words.to_owned() } else { format!("{command}{words}") };
            let formula = formula.split('#').next()?.trim();
            Some(item.rolled(formula, Node::NONE).map_or_else(|| formula.to_owned(), |dice| dice.to_string()))
        }
    }
}

/// Damage that an enricher spells out: `[[/damage 2d6 + 3 type=fire average]]`.
fn stated_damage(words: &str, item: Item<'_>, activity: Node<'_>) -> Option<Damage> {
    let terms = words
        .split(' ')
        .map(|word| word.trim_start_matches("formula="))
        .filter(|word| word.starts_with(|c: char| c.is_ascii_digit() || "+-@(".contains(c)));
    let kind = words.split([' ', '=']).find_map(|word| word.parse().ok()).unwrap_or_default();
    Some(Damage::new(item.rolled(&terms.collect::<String>(), activity)?, kind))
}

fn lookup(words: &str, item: Item<'_>) -> Option<String> {
    let path = words.split(' ').find_map(|word| word.strip_prefix('@'))?;
    let id = option(words, "activity");
    let activity = item.activity(id, &[]);
    let affects = activity.get("target.affects");
    let value = match path {
        "name" => item.actor.root.get("name").text(),
        "save.dc.value" => item.save(id)?.dc.to_string(),
        "check.dc.value" => item.dc(activity.get("check"), activity)?.to_string(),
        "healing.formula" | "damage.formula" => item.damage(activity).first()?.dice.to_string(),
        "target.affects.labels.statblock" if affects.get("count").is_some() => "one creature".to_owned(),
        "target.affects.labels.statblock" => "each creature".to_owned(),
        "target.template.type" if activity.get(path).is("radius") => "emanation".to_owned(),
        _ => {
            let own = activity.get(path).or(item.system.get(path.trim_start_matches("item.")));
            let stored = own.or(item.actor.system.get(path)).text();
            let worked_out = || Some(item.rolled(&stored, activity)?.to_string());
            let of_actor = item.actor.reference(path).filter(|_| !own.is_some()).map(|number| number.to_string());
            of_actor.or_else(|| stored.contains('@').then(worked_out).flatten()).unwrap_or(stored)
        }
    };
    let styled = match () {
        () if words.contains("lowercase") => value.to_lowercase(),
        () if words.contains("capitalize") => title_case(&value),
        () => value,
    };
    Some(styled).filter(|value| !value.is_empty())
}
