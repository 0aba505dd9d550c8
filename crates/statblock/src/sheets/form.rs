//! The boxes that D&D Beyond's sheet and Wizards' have in common: scores, saves, skills and the rows of attacks.

use std::collections::HashMap;

use buckler_dice::Expr;
use buckler_fifth::hero::{Tables, Weapon};
use buckler_rules::d20::{Ability, DamageType, Edition};

use super::attack_entry;
use super::pdf::Field;
use crate::draft::SKILLS;
use crate::words::{figure, signed, tidy, title_case};
use crate::{Attack, Damage, Hero, PerAbility, Range, Term};

const MOST_ROWS: usize = 30;

pub(super) struct Form {
    /// Each name is a [`key`].
    pub fields: Vec<Field>,
    /// The first field of each name that holds something, or else the first.
    places: HashMap<String, usize>,
}

/// A field's name without its stray spaces and capitals.
fn key(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

impl Form {
    pub fn new(mut fields: Vec<Field>) -> Self {
        fields.iter_mut().for_each(|field| field.name = key(&field.name));
        let mut places = HashMap::new();
        for (place, field) in fields.iter().enumerate() {
            let first: &mut usize = places.entry(field.name.clone()).or_insert(place);
            if fields[*first].value.trim().is_empty() {
                *first = place;
            }
        }
        Self { fields, places }
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.places.contains_key(&key(name))
    }

    pub fn raw(&self, name: &str) -> &str {
        self.places.get(&key(name)).map_or("", |place| &self.fields[*place].value)
    }

    /// A box as one line.
    pub fn line(&self, name: &str) -> String {
        tidy(self.raw(name))
    }

    /// The first number in a box.
    pub fn number(&self, name: &str) -> Option<i32> {
        number(&self.line(name))
    }

    /// The fields that are called `stem` and a number, with that number.
    pub fn numbered<'a>(&'a self, stem: &'a str) -> impl Iterator<Item = (u32, &'a Field)> + Clone {
        self.fields.iter().filter_map(move |field| Some((field.name.strip_prefix(stem)?.parse().ok()?, field)))
    }
}

pub(super) fn number(text: &str) -> Option<i32> {
    signed(pattern!(r"(?:[-+] ?)?\d+").find(text)?.as_str()).filter(|number| (-99..=999).contains(number))
}

/// What the two layouts call the boxes that they name differently.
pub(super) struct Layout {
    pub hp: &'static str,
    pub initiative: &'static str,
    pub passive: &'static str,
    /// The tick beside each save.
    pub trained: [&'static str; 6],
}

/// A hero with the figures of the first page. A blank box is listed, with what stands in for it.
pub(super) fn figures(form: &Form, layout: &Layout) -> Hero {
    let mut hero = Hero { name: form.line("CharacterName"), ..Hero::default() };
    let mut unread = Vec::new();
    let (classes, subclasses) = classes(&form.line("ClassLevel"), &mut unread);
    let level: i32 = classes.iter().map(|(_, level)| i32::from(*level)).sum();
    let proficiency = form.number("ProfBonus").filter(|bonus| (2..=9).contains(bonus)).unwrap_or(2 + (level - 1) / 4);

    hero.scores = PerAbility::from_fn(|ability| {
        score(form, ability).unwrap_or_else(|| {
            unread.push(format!("{} is blank: taken as 10", ability.title()));
            10
        })
    });
    let scores = hero.scores;
    let modifier = |ability| Ability::modifier(scores[ability]);
    let mut blank_saves = Vec::new();
    hero.saves = PerAbility::from_fn(|ability| {
        form.number(&format!("ST {}", ability.title())).unwrap_or_else(|| {
            blank_saves.push(ability.title());
            let mut ticks = Ability::ALL.iter().zip(layout.trained);
            let is_trained = ticks.any(|(own, tick)| *own == ability && !form.line(tick).is_empty());
            modifier(ability) + if is_trained { proficiency } else { 0 }
        })
    });
    if !blank_saves.is_empty() {
        unread.push(format!("Saves are blank, and were worked out: {}", blank_saves.join(", ")));
    }
    for (skill, ability) in SKILLS {
        let stated = form.number(skill).or_else(|| form.number(skill.split(' ').next()?));
        hero.details.skills.extend(stated.filter(|bonus| *bonus != modifier(ability)).map(|it| (skill.to_owned(), it)));
    }

    let mut or_else = |stated: Option<i32>, label: &str, stand_in: i32| {
        stated.unwrap_or_else(|| {
            unread.push(format!("{label} is blank: taken as {stand_in}"));
            stand_in
        })
    };
    hero.ac = or_else(form.number("AC").filter(|ac| *ac > 0), "AC", 10 + modifier(Ability::Dex));
    hero.ac_terms = as_stated(hero.ac);
    hero.initiative = or_else(form.number(layout.initiative), "Initiative", modifier(Ability::Dex));
    let perception = hero.details.skills.get("perception").copied().unwrap_or(modifier(Ability::Wis));
    hero.passive_perception =
        or_else(form.number(layout.passive).filter(|it| *it > 0), "Passive Perception", 10 + perception);
    // `31/43` is what is left, and the most.
    let most = |name: &str| form.line(name).split('/').filter_map(number).max().filter(|hp| *hp > 0);
    hero.hp = most(layout.hp).or_else(|| most("HPCurrent")).unwrap_or(0).unsigned_abs();
    if most(layout.hp).is_none() && hero.hp > 0 {
        unread.push(format!("The hit point maximum is blank: taken as {}", hero.hp));
    }

    hero.details.species = form.line("Race");
    (hero.details.classes, hero.details.subclasses, hero.details.unread) = (classes, subclasses, unread);
    (1..=MOST_ROWS).for_each(|row| read_attack(form, row, proficiency, &mut hero));
    hero
}

fn as_stated(value: i32) -> Vec<Term> {
    vec![Term { source: "On the sheet".to_owned(), value }]
}

/// A multiclass sheet has a figure for each class: `13 / 15`. The best stands.
pub(super) fn read_casting(hero: &mut Hero, dc: &str, attack: &str) {
    let best = |text: &str| text.split(['/', '|', ',']).filter_map(number).max();
    hero.spell_dc = best(dc).filter(|dc| *dc > 0);
    hero.spell_dc_terms = hero.spell_dc.map(as_stated).unwrap_or_default();
    hero.spell_attack = best(attack);
}

/// The score and its modifier may have changed places, or one may be missing.
fn score(form: &Form, ability: Ability) -> Option<i32> {
    let boxes = [form.line(&ability.to_string()), form.line(&format!("{ability}mod"))];
    let unsigned = boxes.iter().filter(|text| !text.starts_with(['+', '-'])).filter_map(|text| number(text)).max();
    let numbers: Vec<_> = boxes.iter().filter_map(|text| number(text)).collect();
    let is_score = |score: &i32| *score > 5 || numbers.len() == 2 && numbers.contains(&Ability::modifier(*score));
    unsigned.filter(is_score).or_else(|| Some(10 + 2 * numbers.first()?)).map(|score| score.clamp(1, 30))
}

/// The classes and subclasses of `Monk 5 / Rogue 5`, `Cleric6 Barbarian5`, `rogue 5 /Assassin` or `Level 3 Life Cleric`.
fn classes(text: &str, unread: &mut Vec<String>) -> (Vec<(String, u8)>, Vec<String>) {
    let text = &text[..text.floor_char_boundary(200)];
    if text.contains('/') && text.split('/').all(|part| pattern!(r"^ ?\pL[^0-9]+\d+ ?$").is_match(part)) {
        let (classes, subclasses): (Vec<_>, Vec<_>) = text.split('/').map(|part| classes(part, unread)).unzip();
        return (classes.concat(), subclasses.concat());
    }
    let class = pattern!(
        "(?i)artificer|barbarian|blood ?hunter|bard|cleric|druid|fighter|monk|paladin|ranger|rogue|rouge|sorcer[eo]r"
        "|warlock|wizard"
    );
    let spelt = |name: &str| title_case(&name.to_lowercase().replace("rouge", "rogue").replace("eror", "erer"));
    let levels = pattern!(r"\d+").find_iter(text).filter_map(|level| level.as_str().parse::<u8>().ok());
    let levels: Vec<_> = levels.filter(|level| (1..=30).contains(level)).collect();
    let rest = class.replace_all(text, "/");
    let rest = pattern!(r"(?i)\d+(?:st|nd|rd|th)?|\b(?:level|lvl|lv)\b\.?|[/,()|;:&]| - ").split(&rest);
    let others = rest.map(|words| words.trim_matches([' ', '-', '.'])).filter(|words| words.len() > 2);
    let mut others: Vec<_> = others.map(title_case).collect();
    let mut names: Vec<_> = class.find_iter(text).map(|name| spelt(name.as_str())).collect();
    names.dedup();
    // A level that no known class takes is a homebrew class's.
    while names.len() < levels.len() && !others.is_empty() && (names.is_empty() || text.contains('/')) {
        names.push(class_meant(others.remove(0)));
    }
    if names.is_empty() {
        unread.push("Class and level are blank: taken as level 1".to_owned());
    } else if levels.len() < names.len() {
        unread.push(format!("“{text}” lacks a level: taken as 1"));
    }
    (names.into_iter().zip(levels.into_iter().chain(std::iter::repeat(1))).collect(), others)
}

/// `Barb`, `Wiz` and `Palladin` are classes that are known, and `Warlord` is homebrew.
fn class_meant(typed: String) -> String {
    let classes: Vec<_> = Tables(Edition::E2014).classes().into_iter().map(|class| &class.name).collect();
    let misspelt = || classes.iter().find(|class| strsim::osa_distance(class, &typed) <= 1);
    classes.iter().find(|class| class.starts_with(&typed)).or_else(misspelt).map_or(typed.clone(), ToString::to_string)
}

/// The modifier that a weapon goes by.
fn modifier_for(weapon: &Weapon, scores: PerAbility) -> i32 {
    Ability::modifier(match (weapon.is("finesse"), weapon.is("ranged")) {
        (true, _) => scores.str.max(scores.dex),
        (_, true) => scores.dex,
        _ => scores.str,
    })
}

fn read_attack(form: &Form, row: usize, proficiency: i32, hero: &mut Hero) {
    let name = form.line(&if row == 1 { "Wpn Name".to_owned() } else { format!("Wpn Name {row}") });
    let (mut to_hit, mut damage) =
        (form.line(&format!("Wpn{row} AtkBonus")), form.line(&format!("Wpn{row} Damage")).to_lowercase());
    if name.is_empty() && damage.is_empty() {
        return;
    }
    let name = if name.is_empty() { format!("Attack {row}") } else { name };
    let (lower, notes) = (name.to_lowercase(), form.line(&format!("Wpn Notes {row}")).to_lowercase());
    let weapon = Tables(Edition::E2014).weapon(&name.to_lowercase().replace("xbow", " crossbow"));
    let weapon = weapon.or_else(|| Tables(Edition::E2014).weapon(&name.replace(' ', "")));
    if let Some(weapon) = weapon {
        let (modifier, unread) = (modifier_for(weapon, hero.scores), &mut hero.details.unread);
        let by_the_book = [
            (&mut to_hit, "attack bonus", format!("{:+}", modifier + proficiency)),
            (&mut damage, "damage", format!("{}{modifier:+}", weapon.dice)),
        ];
        for (text, label, stand_in) in by_the_book.into_iter().filter(|(text, ..)| text.is_empty()) {
            unread.push(format!("The {label} of {name} is blank: taken as {stand_in}"));
            *text = stand_in;
        }
    }
    let is_save = pattern!(r"(?i)dc|save|^<ability> ?\d\d|^\d\d ?<ability>").is_match(&to_hit);
    let bonus = match !to_hit.contains(|c: char| c.is_ascii_digit()) {
        true => sum(&to_hit.to_lowercase(), hero.scores, proficiency).map(|(sum, _)| sum.average() as i32),
        false => number(&pattern!(r"(?i)1?d20").replace(&to_hit, "")),
    };
    let Some(bonus) = bonus.filter(|bonus| !is_save && bonus.abs() < 100) else {
        hero.details.unread.push(format!("{name} has no attack bonus, and is not among the attacks"));
        let text = format!("{to_hit} {damage}");
        return hero.details.features.push(crate::HeroFeature { name, text, ..Default::default() });
    };

    let kind = |text: &str| pattern!("<type>").find(text).and_then(|kind| kind.as_str().parse().ok());
    let short = || {
        let short: String = figure(pattern!(r"[\d ](b|p|s|bl[ud]+g?|pierc?e?|slash)\.?$"), &damage)?;
        [DamageType::Bludgeoning, DamageType::Piercing, DamageType::Slashing]
            .into_iter()
            .find(|it| it.name()[..1] == short[..1])
    };
    let extra = |text: &str| -> Vec<Damage> {
        let parts = pattern!(r"(?:^|, |[a-z] ?)\+ ?(\d*d\d+(?:[-+]\d+)?|\d+) (<type>)").captures_iter(text);
        parts.filter_map(|part| Some(Damage::new(part[1].parse().ok()?, part[2].parse().ok()?))).take(4).collect()
    };
    let usual = sum(&damage, hero.scores, proficiency);
    let usual_kind = kind(&damage).or_else(short).or(weapon.map(|it| it.deals)).unwrap_or_default();
    match &usual {
        None => hero.details.unread.push(format!("{name} has no damage that can be read")),
        Some((dice, false)) if kind(&damage).is_none() => {
            hero.details.unread.push(format!("The damage of {name} is unclear: taken as {dice}"));
        }
        Some(_) if usual_kind == DamageType::default() => {
            hero.details.unread.push(format!("{name} has no damage type, so nothing resists it"));
        }
        _ => {}
    }
    let usual = usual.map(|(dice, _)| Damage::new(dice, usual_kind));
    // What follows the first type is another part: `1d8+3 slashing + 1d6 fire`.
    let later = pattern!("<type>").find(&damage).map_or("", |kind| damage[kind.end()..].trim_start());

    let range = pattern!(r"range \((\d+)(?:/(\d+))?").captures(&notes).and_then(|feet| {
        Some(Range { normal: feet[1].parse().ok()?, long: feet.get(2).and_then(|long| long.as_str().parse().ok()) })
    });
    let is_shot = notes.contains("ammunition") || pattern!(r"bow|sling|dart|blowgun|pistol|musket").is_match(&lower);
    let attack = Attack {
        bonus,
        melee: !is_shot,
        ranged: is_shot || range.is_some(),
        range,
        magical: pattern!(r"\+ ?[1-3]\b|magic").is_match(&lower),
        damage: usual.into_iter().chain(extra(later)).chain(extra(&notes)).collect(),
        ..Attack::default()
    };
    hero.attacks.push(attack_entry(&name, attack));
}

/// The sum that a box starts with, such as `1d8 + dex`. Of `1d8/1d10 + 3`, the first die counts.
/// The flag is false if other figures follow it.
fn sum(lower: &str, scores: PerAbility, proficiency: i32) -> Option<(Expr, bool)> {
    let text = pattern!(r"(d\d+) ?(?:(?:/|-|or) ?\d*d\d+|\( ?\d*d\d+ ?\))").replace_all(lower, "$1");
    let term = pattern!(r"^ ?([-+])? ?\(?(?:(\d{0,2} ?d\d{1,3})|(\d{1,3})|(<ability>|prof)[a-z]*(?: ?mod)?)\)?");
    let (mut rest, mut dice, mut flat, mut is_first) = (&text[..], Vec::new(), 0, true);
    while let Some(found) = term.captures(rest).filter(|found| dice.len() < 8 && (is_first || found.get(1).is_some())) {
        let sign = if found.get(1).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
        match (found.get(2), found.get(3), found.get(4)) {
            (Some(die), ..) => dice.push(die.as_str().replace(' ', "")),
            (_, Some(number), _) => flat += sign * number.as_str().parse::<i32>().ok()?,
            (.., word) => {
                flat += sign * word?.as_str().parse().map_or(proficiency, |it: Ability| Ability::modifier(scores[it]))
            }
        }
        (rest, is_first, flat) = (&rest[found[0].len()..], false, flat.clamp(-999, 999));
    }
    let sum = match (dice.is_empty(), flat) {
        _ if is_first => None,
        (true, _) => flat.max(0).to_string().parse().ok(),
        (false, 0) => dice.join("+").parse().ok(),
        (false, _) => format!("{}{flat:+}", dice.join("+")).parse().ok(),
    };
    Some((sum?, !rest.contains(|c: char| c.is_ascii_digit())))
}
