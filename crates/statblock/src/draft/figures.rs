//! The header's numbers.

use buckler_fifth::hero::SKILLS;
use buckler_rules::d20::Ability;

use super::{Draft, Field};
use crate::words::{figure, signed};
use crate::{Doubt, Error, Monster, PerAbility};

pub(super) fn read(draft: &mut Draft, monster: &mut Monster) -> Result<(), Error> {
    let (ac, ac_note) = leading_figure(draft, Field::Ac, 10)?;
    let (hp, hp_note) = leading_figure(draft, Field::Hp, 1)?;
    monster.ac = i32::try_from(ac).ok().filter(|ac| *ac < 100).ok_or(Error::Lacks(Field::Ac.label()))?;
    monster.hp = u32::try_from(hp).ok().filter(|hp| (1..=1_000_000).contains(hp)).ok_or(Error::HitPoints)?;
    (monster.ac_note, monster.hp_note) = (ac_note, hp_note);
    monster.speed = draft.get(Field::Speed).unwrap_or_default().to_owned();

    let lower = |draft: &Draft, field| draft.get(field).unwrap_or_default().to_ascii_lowercase();
    monster.challenge =
        figure(pattern!(r"^\(?(\d ?/ ?\d|\d*\.\d+|\d+)"), &lower(draft, Field::Challenge).replace(" / ", "/"));

    let scores = draft.scores.map(|score| score.filter(|score| (0..100).contains(score)));
    if scores.contains(&None) {
        draft.doubt(Field::Abilities.label(), Doubt::Missing);
    }
    monster.scores = PerAbility::from_fn(|ability| scores[ability as usize].unwrap_or(10));
    monster.saves = PerAbility::from_fn(|ability| draft.saves[ability as usize].unwrap_or(monster.modifier(ability)));
    if belies_hit_dice(monster) {
        draft.doubt(Field::Hp.label(), Doubt::Average);
    }
    read_saves(draft, monster);
    read_skills(draft, monster);

    let initiative = lower(draft, Field::Initiative);
    let initiative = pattern!(r"^[-+—]? ?\d{1,2}\b").find(&initiative).and_then(|bonus| signed(bonus.as_str()));
    monster.initiative = initiative.unwrap_or(monster.modifier(Ability::Dex));

    let passive = figure(
        pattern!(r"(?:passive(?: perception| wisdom \(perception\))?|\bpp):? ?(\d{1,2})\b"),
        &lower(draft, Field::Senses),
    );
    let passive = passive.or_else(|| figure(pattern!(r"^(\d{1,2})\b"), &lower(draft, Field::Perception)));
    let perception = monster.skills.get("perception").copied().unwrap_or(monster.modifier(Ability::Wis));
    monster.passive_perception = passive.unwrap_or(10 + perception);
    Ok(())
}

/// The number that starts a field, and the rest of it. A formula gives its constant, or else `stand_in`.
fn leading_figure(draft: &mut Draft, field: Field, stand_in: i64) -> Result<(i64, String), Error> {
    let text = draft
        .get(field)
        .ok_or(Error::Lacks(field.label()))?
        .trim_start_matches("- ")
        .trim_start_matches(['—', '~', ' '])
        .to_owned();
    let lower = text.to_ascii_lowercase();
    if let Some(dice) = pattern!(r"^\(?(\d+d\d+(?: ?[-+] ?\d+)?)\)?(?: \((\d+)\))?").captures(&lower) {
        let mean = || Some(dice[1].parse::<buckler_dice::Expr>().ok()?.average());
        let stated = dice.get(2).and_then(|stated| stated.as_str().parse().ok());
        return Ok((stated.or_else(mean).ok_or(Error::Lacks(field.label()))?, format!("({})", &dice[1])));
    }
    let number = pattern!(r"^-?\d+(?:,\d{3})*").find(&lower);
    let rest = text[number.map_or(0, |number| number.end())..].trim();
    let formula = match number {
        Some(_) => pattern!(r"^(?:[+×*]|(?:plus|x|times|per)\b)").is_match(&rest.to_ascii_lowercase()),
        None if pattern!(r"\b(?:equals?|half|twice|your|level|same|varies|special|summoner|see|as)\b")
            .is_match(&lower) =>
        {
            true
        }
        // "Natural armor 15"
        None => {
            return figure(pattern!(r"^[a-z (]+(\d+)\)?$"), &lower)
                .map(|last| (last, String::new()))
                .ok_or(Error::Lacks(field.label()));
        }
    };
    let constant = number.map_or(stand_in, |number| number.as_str().replace(',', "").parse().unwrap_or(i64::MAX));
    if formula {
        draft.doubt(field.label(), Doubt::Formula);
        return Ok((constant, format!("({text})")));
    }
    Ok((constant, rest.to_owned()))
}

/// Whether the hit points are far from their dice. Designers round them, take the most, and leave out Constitution.
fn belies_hit_dice(monster: &Monster) -> bool {
    let Some(dice) = monster.hit_dice() else { return false };
    let hp = i64::from(monster.hp);
    let constitution = i64::from(dice.dice_count()) * i64::from(monster.modifier(Ability::Con));
    let readings = [dice.average(), dice.dice_only().average() + constitution];
    dice.bounds().1 != Some(hp) && readings.iter().all(|average| average.abs_diff(hp) > 2 + hp.unsigned_abs() / 4)
}

fn has_formula(lower: &str) -> bool {
    pattern!(r"\b(?:pb|proficiency|your)\b").is_match(lower)
}

fn read_saves(draft: &mut Draft, monster: &mut Monster) {
    let Some(text) = draft.get(Field::Saves).map(str::to_owned) else { return };
    let mut lower = text.to_ascii_lowercase();
    // A comma has slipped in "Dex, +4", but not in "+4 Dex, +2 Wis".
    if lower.starts_with(char::is_alphabetic) {
        lower = pattern!(r"([a-z]), ?([-+])").replace_all(&lower, "$1 $2").into_owned();
    }
    let pair = pattern!(r"\b(<ability>)\.?:? ?\(?([-+—]? ?\d{1,2})\b\)?|([-+]\d{1,2}) (<ability>)\b");
    for found in pair.captures_iter(&lower) {
        let (ability, bonus) = if found.get(1).is_some() { (&found[1], &found[2]) } else { (&found[4], &found[3]) };
        if let (Ok(ability), Some(bonus)) = (ability.parse::<Ability>(), signed(bonus)) {
            monster.saves[ability] = bonus;
        }
    }
    if !pattern!(r"^(?:[^a-z]*|none)$").is_match(&pair.replace_all(&lower, "")) {
        draft.doubt(Field::Saves.label(), if has_formula(&lower) { Doubt::Formula } else { Doubt::Partly });
        monster.details.push((Field::Saves.label().to_owned(), text));
    }
}

fn read_skills(draft: &mut Draft, monster: &mut Monster) {
    let Some(text) = draft.get(Field::Skills).map(str::to_owned) else { return };
    let lower = text.to_ascii_lowercase().replace('_', " ");
    let pair = pattern!(r"([a-z][a-z' ]*?)(?: \(<ability>\))?[:,.]? ?\(?([-+—]? ?\d{1,2})\b");
    let mut understood = pattern!(r"^(?:[^a-z]*|none)$").is_match(&pair.replace_all(&lower, ""));
    for found in pair.captures_iter(&lower) {
        let skill = SKILLS
            .iter()
            .find(|(skill, _)| skill.replace(' ', "") == found[1].trim_start_matches("and ").replace(' ', ""));
        match (skill, signed(&found[2])) {
            (Some((skill, _)), Some(bonus)) => drop(monster.skills.entry((*skill).to_owned()).or_insert(bonus)),
            _ => understood = false,
        }
    }
    if has_formula(&lower) {
        draft.doubt(Field::Skills.label(), Doubt::Formula);
    } else if !understood {
        draft.doubt(Field::Skills.label(), Doubt::Word);
    }
    if !understood {
        monster.details.push((Field::Skills.label().to_owned(), text));
    }
}
