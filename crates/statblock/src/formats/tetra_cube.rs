//! The `.monster` files of Tetra-cube's generator, which store the GM's choices and work every figure out from them.

use buckler_dice::Expr;
use buckler_rules::d20::Ability;
use regex::Captures;

use super::node::{Node, bracketed, join};
use crate::card::wording;
use crate::draft::{Draft, Field, SKILLS};
use crate::text::markup::plain;
use crate::words::{signed, title_case};
use crate::{Challenge, Doubt, PerAbility, Section};

const ANY: i32 = i32::MAX;

/// Each armor's base, and the most that Dexterity adds to it. Heavy armor takes no penalty either.
const ARMOR: [(&str, i32, Option<i32>); 12] = [
    ("padded", 11, Some(ANY)),
    ("leather", 11, Some(ANY)),
    ("studded", 12, Some(ANY)),
    ("hide", 12, Some(2)),
    ("chain shirt", 13, Some(2)),
    ("scale", 14, Some(2)),
    ("breastplate", 14, Some(2)),
    ("half plate", 15, Some(2)),
    ("ring", 14, None),
    ("chain mail", 16, None),
    ("splint", 17, None),
    ("plate", 18, None),
];

const HIT_DICE: [(&str, u32); 6] =
    [("tiny", 4), ("small", 6), ("medium", 8), ("large", 10), ("huge", 12), ("gargantuan", 20)];

/// Each section, with the keys of its entries, of its introduction, and of the switches that must be on to show it.
const SECTIONS: [(Section, &[&str], &str, &[&str]); 8] = [
    (Section::Trait, &["abilities"], "", &[]),
    (Section::Action, &["actions"], "", &[]),
    (Section::BonusAction, &["bonusActions", "bonus"], "", &[]),
    (Section::Reaction, &["reactions"], "", &[]),
    (Section::Legendary, &["legendaries"], "legendariesDescription", &["isLegendary"]),
    (Section::Mythic, &["mythics"], "mythicDescription", &["isLegendary", "isMythic"]),
    (Section::Lair, &["lairs"], "lairDescription", &["isLegendary", "isLair"]),
    (Section::Note, &["regionals"], "regionalDescription", &["isLegendary", "isRegional"]),
];

pub(super) fn is_monster(file: Node<'_>) -> bool {
    file.get("strPoints").is_some() && file.any(&["hitDice", "hpText"]).is_some()
}

pub(super) fn draft(file: Node<'_>) -> Draft {
    let scores = std::array::from_fn(|index| file.get(&format!("{}Points", Ability::ALL[index])).int());
    let rating = if file.get("cr").is("*") { file.get("customCr") } else { file.get("cr") }.text();
    let proficiency = file.get("cr").text().parse().map(Challenge::proficiency).ok();
    let saved = Saved {
        file,
        modifiers: PerAbility::from_fn(|ability| {
            Ability::modifier(scores[ability as usize].unwrap_or(10).clamp(0, 99))
        }),
        proficiency: proficiency.or(file.get("customProf").int()).unwrap_or(2).clamp(0, 99),
    };
    let kind =
        join([title_case(&file.get("size").text()), file.get("type").text(), bracketed(file.get("tag").text())], " ");
    let kind = join([kind, file.get("alignment").text()], ", ");
    let mut draft = Draft { name: plain(&file.get("name").text()), kind, scores, ..Draft::default() };
    draft.field(Field::Challenge, rating);
    saved.read_header(&mut draft);

    for (section, keys, introduction, switches) in SECTIONS {
        if switches.iter().all(|switch| file.get(switch).is_true()) {
            draft.entry(section, "", &saved.text(file.get(introduction)));
            for entry in file.any(keys).items() {
                draft.entry(section, &saved.text(entry.get("name")), &saved.text(entry.get("desc")));
            }
            draft.entry(section, "", &saved.text(file.get(&format!("{introduction}End"))));
        }
    }
    draft
}

struct Saved<'a> {
    file: Node<'a>,
    modifiers: PerAbility,
    proficiency: i32,
}

impl Saved<'_> {
    fn number(&self, key: &str) -> i32 {
        self.file.get(key).int().unwrap_or(0).clamp(-999, 999)
    }

    fn names(&self, key: &str) -> impl Iterator<Item = String> {
        self.file.get(key).items().map(|item| item.get("name").or(item).text())
    }

    fn read_header(&self, draft: &mut Draft) {
        let ac = self.armor_class().unwrap_or_else(|| {
            draft.doubt(Field::Ac.label(), Doubt::Missing);
            (10 + self.modifiers.dex).to_string()
        });
        draft.field(Field::Ac, ac);
        draft.field(Field::Hp, self.hit_points().unwrap_or_default());
        draft.field(Field::Speed, self.speed());

        for ability in self.names("sthrows").filter_map(|name| name.parse::<Ability>().ok()) {
            draft.saves[ability as usize] = Some(self.modifiers[ability] + self.proficiency);
        }
        let skills: Vec<_> = self.file.get("skills").items().map(|skill| self.skill(skill)).collect();
        draft.field(Field::Skills, join(skills.iter().map(|(name, bonus)| format!("{name} {bonus:+}")), ", "));
        let perception =
            skills.iter().find(|(name, _)| name == "perception").map_or(self.modifiers.wis, |skill| skill.1);
        let senses = ["blindsight", "darkvision", "tremorsense", "truesight"].map(|sense| self.feet(sense, sense));
        draft.field(
            Field::Senses,
            join(senses.into_iter().chain([format!("passive Perception {}", 10 + perception)]), ", "),
        );

        for (field, letter) in [(Field::Vulnerabilities, "v"), (Field::Resistances, "r"), (Field::Immunities, "i")] {
            let list = |key, joint| {
                let own = self.file.get(key).items().filter(|item| item.get("type").is(letter));
                join(own.map(|item| item.get("name").text().to_lowercase()), joint)
            };
            draft.field(field, join([list("damagetypes", ", "), list("specialdamage", "; ")], "; "));
        }
        draft.field(Field::ConditionImmunities, join(self.names("conditions"), ", "));
        draft.field(Field::Languages, self.languages());
    }

    /// `None` for an armor that is not known.
    fn armor_class(&self) -> Option<String> {
        let (armor, dexterity) = (self.file.get("armorName").text().to_lowercase(), self.modifiers.dex);
        let shield = self.number("shieldBonus");
        let unarmored = 10 + dexterity + shield;
        let (ac, note) = match armor.as_str() {
            "other" => return Some(self.text(self.file.get("otherArmorDesc"))),
            "none" | "" => (unarmored, String::new()),
            "mage armor" => (unarmored, format!("{} with mage armor", unarmored + 3)),
            "natural armor" => (unarmored + self.number("natArmorBonus"), armor),
            worn => {
                let (_, base, most) = ARMOR.iter().find(|(name, ..)| worn.starts_with(name))?;
                (base + most.map_or(0, |most| dexterity.min(most)) + shield, armor)
            }
        };
        let shield = if shield > 0 { "shield" } else { "" };
        Some(format!("{ac} {}", bracketed(join([note, shield.to_owned()], ", "))))
    }

    fn hit_points(&self) -> Option<String> {
        if self.file.get("customHP").is_true() {
            return Some(self.text(self.file.get("hpText")));
        }
        let (_, sides) =
            HIT_DICE.iter().find(|(size, _)| self.file.get("size").text().to_lowercase().starts_with(size))?;
        let count = self.file.get("hitDice").int().filter(|count| (1..1000).contains(count))?;
        Some(amount(&Expr::dice(count.unsigned_abs(), *sides), count * self.modifiers.con))
    }

    /// `darkvision 60 ft.`, or nothing for no feet.
    fn feet(&self, word: &str, key: &str) -> String {
        let feet = self.number(key);
        if feet > 0 { format!("{word} {feet} ft.") } else { String::new() }
    }

    fn speed(&self) -> String {
        if self.file.get("customSpeed").is_true() {
            return self.text(self.file.get("speedDesc"));
        }
        let mut others = ["burrow", "climb", "fly", "swim"].map(|way| self.feet(way, &format!("{way}Speed")));
        if self.file.get("hover").is_true() && !others[2].is_empty() {
            others[2] += " (hover)";
        }
        join([format!("{} ft.", self.number("speed"))].into_iter().chain(others), ", ")
    }

    /// A skill's name and bonus. A note on it means expertise.
    fn skill(&self, skill: Node<'_>) -> (String, i32) {
        let name = skill.get("name").text().to_lowercase();
        let usual = SKILLS.iter().find(|(known, _)| *known == name).map(|(_, ability)| *ability);
        let ability = skill.get("stat").text().parse().ok().or(usual);
        let times = if skill.get("note").is_some() { 2 } else { 1 };
        (name, ability.map_or(0, |ability| self.modifiers[ability]) + times * self.proficiency)
    }

    fn languages(&self) -> String {
        let list = |speaks: bool| {
            let own = self
                .file
                .get("languages")
                .items()
                .filter(|item| item.get("speaks").0.as_bool().unwrap_or(true) == speaks);
            join(own.map(|item| item.get("name").or(item).text()), ", ")
        };
        let (understood, but) = (list(false), self.file.get("understandsBut").text());
        let understood =
            if understood.is_empty() { understood } else { join([format!("understands {understood}"), but], " but ") };
        join([list(true), understood, self.feet("telepathy", "telepathy")], ", ")
    }

    /// Some text, with its tags worked out. One that means nothing stays as it is.
    fn text(&self, text: Node<'_>) -> String {
        let worked_out =
            |tag: &Captures<'_>| self.tag(tag[1].trim().to_lowercase().as_str()).unwrap_or_else(|| tag[0].to_owned());
        plain(&pattern!(r"\[([^\[\]]{1,40})\]").replace_all(&text.text(), worked_out))
    }

    /// `[MON]`, `[STR]`, `[STR ATK]`, `[CON SAVE]`, `[STR 3D6]` or `[2D6]`. All but the first may end in `+ 1`.
    fn tag(&self, tag: &str) -> Option<String> {
        if let Some((_, key)) = [("mon", "shortName"), ("mons", "pluralName")].iter().find(|(word, _)| *word == tag) {
            return Some(self.file.any(&[key, "name"]).text());
        }
        let found = pattern!(r"^(str|dex|con|int|wis|cha)? *(atk|save|\d*d\d+)? *([-+] *\d{1,3})?$").captures(tag)?;
        let part = |index| found.get(index).map(|part| part.as_str());
        let modifier =
            part(1).and_then(|ability| ability.parse::<Ability>().ok()).map(|ability| self.modifiers[ability]);
        let extra = part(3).and_then(signed).unwrap_or(0);
        Some(match part(2) {
            None => format!("{:+}", modifier? + extra),
            Some("atk") => format!("{:+}", modifier? + self.proficiency + extra),
            Some("save") => (8 + modifier? + self.proficiency + extra).to_string(),
            Some(dice) => amount(&dice.parse().ok()?, modifier.unwrap_or(0) + extra),
        })
    }
}

/// `12 (3d6 + 2)`, and never less than 1.
fn amount(dice: &Expr, modifier: i32) -> String {
    let sum = dice.plus(&Expr::constant(modifier.into()));
    format!("{} ({})", sum.average().max(1), wording::spaced(&sum))
}
