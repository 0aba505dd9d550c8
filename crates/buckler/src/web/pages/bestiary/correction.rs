//! The figures of a monster or a hero as a form, and what typing in it changes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Affinity, DamageType};
use buckler_statblock::{Attack, Damage, Doubt, Entry, Hero, Monster, PerAbility, Routine, Save, Section, Step, Usage};
use maud::{Markup, html};

/// What is in each field of a form, by the field's key.
pub type Typed = BTreeMap<String, String>;

const BONUS: RangeInclusive<i32> = -20..=99;
const STATIC: RangeInclusive<i32> = 1..=99;

/// One figure, as the text of a field, and the way to change it.
pub struct Figure<T> {
    /// The part of the stat block that it stands under.
    group: String,
    key: String,
    label: String,
    text: String,
    is_long: bool,
    set: Setter<T>,
}

type Setter<T> = Box<dyn Fn(&mut T, &str) -> Result<(), String>>;

pub trait Figures: Clone + 'static {
    fn figures(&self) -> Vec<Figure<Self>>;

    /// Called once the figures of these groups have been changed.
    fn settle(&mut self, _changed: &[(&str, &str)]) {}
}

/// A block with the GM's corrections, and the ones that would not do.
pub struct Corrected<T> {
    pub original: T,
    pub block: T,
    typed: Typed,
    pub faults: BTreeMap<String, String>,
}

impl<T: Figures> Corrected<T> {
    pub fn new(original: T, typed: Option<&Typed>) -> Self {
        let mut corrected = Self {
            block: original.clone(),
            original,
            typed: typed.cloned().unwrap_or_default(),
            faults: BTreeMap::new(),
        };
        let figures = if corrected.typed.is_empty() { Vec::new() } else { corrected.original.figures() };
        let mut changed = Vec::new();
        for figure in &figures {
            let Some(text) = corrected.typed.get(&figure.key).filter(|text| **text != figure.text) else { continue };
            match (figure.set)(&mut corrected.block, text) {
                Ok(()) => changed.push((figure.group.as_str(), figure.label.as_str())),
                Err(fault) => drop(corrected.faults.insert(figure.key.clone(), format!("{}: {fault}", figure.label))),
            }
        }
        corrected.block.settle(&changed);
        corrected
    }
}

pub fn form<T: Figures>(id: &str, corrected: &Corrected<T>) -> Markup {
    let figures = corrected.original.figures();
    html! {
        form.stack id={ "figures-" (id) } data-draft={ "typed." (id) } aria-label="Figures" {
            h2.label { "Correct any figure" }
            @for group in figures.chunk_by(|a, b| a.group == b.group) {
                fieldset.figures {
                    @if !group[0].group.is_empty() { legend { (group[0].group) } }
                    @for figure in group {
                        label.field.long[figure.is_long] {
                            span { (figure.label) }
                            input name=(figure.key) value=(corrected.typed.get(&figure.key).unwrap_or(&figure.text)) data-blank=r#""""#
                                autocomplete="off" aria-invalid=[corrected.faults.contains_key(&figure.key).then_some("true")];
                        }
                    }
                    @for fault in group.iter().filter_map(|figure| corrected.faults.get(&figure.key)) { p.note.bad data-announce { (fault) } }
                }
            }
        }
    }
}

/// Gathers the fields of a form.
struct Fields<T> {
    all: Vec<Figure<T>>,
    group: String,
}

impl<T: 'static> Fields<T> {
    fn add(
        &mut self,
        label: &str,
        text: String,
        is_long: bool,
        set: impl Fn(&mut T, &str) -> Result<(), String> + 'static,
    ) {
        let key = format!("f{}", self.all.len());
        self.all.push(Figure {
            group: self.group.clone(),
            key,
            label: label.to_owned(),
            text,
            is_long,
            set: Box::new(set),
        });
    }

    /// A number, which is shown with its sign if it can be below 0.
    fn number(
        &mut self,
        label: &str,
        value: impl Into<Option<i32>>,
        range: RangeInclusive<i32>,
        set: impl Fn(&mut T, i32) + 'static,
    ) {
        let show = |value: i32| if *range.start() < 0 { format!("{value:+}") } else { value.to_string() };
        self.add(label, value.into().map(show).unwrap_or_default(), false, move |block, text| {
            let number = text
                .replace(['−', '–'], "-")
                .replace([' ', ','], "")
                .parse()
                .ok()
                .filter(|number| range.contains(number));
            set(block, number.ok_or_else(|| format!("give a whole number from {} to {}", range.start(), range.end()))?);
            Ok(())
        });
    }

    fn name(&mut self, name: &str, own: fn(&mut T) -> &mut String) {
        self.add("Name", name.to_owned(), true, move |block, text| {
            let fits = (1..=80).contains(&text.chars().count()) && !text.contains(char::is_control);
            fits.then(|| text.clone_into(own(block))).ok_or_else(|| "give one of 1 to 80 letters".to_owned())
        });
    }

    fn abilities(
        &mut self,
        group: &str,
        numbers: PerAbility,
        range: &RangeInclusive<i32>,
        own: fn(&mut T) -> &mut PerAbility,
    ) {
        group.clone_into(&mut self.group);
        for &ability in Ability::ALL {
            self.number(ability.short(), numbers[ability], range.clone(), move |block, number| {
                own(block)[ability] = number
            });
        }
    }

    fn damage(&mut self, label: &str, parts: &[Damage], set: impl Fn(&mut T, Vec<Damage>) + 'static) {
        let part = |part: &Damage| format!("{} {}", part.dice, part.kind).trim_end_matches(" untyped").to_owned();
        let text = parts.iter().map(part).collect::<Vec<_>>().join(" + ");
        self.add(label, text, true, move |block, text| damage(text).map(|parts| set(block, parts)));
    }

    /// The fields of the entry that `own` finds. One that was in `doubt` gets blank fields for what it lacks.
    fn entry(&mut self, entry: &Entry, doubts: &[Doubt], own: impl Fn(&mut T) -> &mut Entry + Copy + 'static) {
        self.group.clone_from(&entry.name);
        if entry.attack.is_some() || doubts.contains(&Doubt::Attack) {
            let bonus = entry.attack.as_ref().map(|attack| attack.bonus);
            let parts = &attack(&mut entry.clone()).damage.clone();
            self.number("Attack bonus", bonus, BONUS, move |block, bonus| attack(own(block)).bonus = bonus);
            self.damage("Damage", parts, move |block, parts| attack(own(block)).damage = parts);
        }
        if entry.save.is_some() || doubts.contains(&Doubt::Save) {
            let known = entry.save.as_ref();
            self.number("Save DC", known.map(|save| save.dc), STATIC, move |block, dc| save(own(block)).dc = dc);
            self.add("Ability", known.map_or("", |save| save.ability.short()).to_owned(), false, move |block, text| {
                text.parse().map(|ability| save(own(block)).ability = ability).map_err(|error| format!("{error}"))
            });
            self.add(
                "Half on a save",
                if known.is_some_and(|save| save.half) { "yes" } else { "no" }.to_owned(),
                false,
                move |block, text| {
                    let half = [("yes", true), ("no", false)]
                        .into_iter()
                        .find(|(word, _)| !text.is_empty() && word.starts_with(&text.to_lowercase()));
                    half.map(|(_, half)| save(own(block)).half = half).ok_or_else(|| "say yes or no".to_owned())
                },
            );
            self.damage("Damage on a failure", known.map_or(&[], |save| &save.damage), move |block, parts| {
                save(own(block)).damage = parts
            });
        }
        match entry.usage {
            Some(Usage::Recharge(face)) => self.number("Recharges on", i32::from(face), 1..=6, move |block, face| {
                own(block).usage = Some(Usage::Recharge(face as u8))
            }),
            Some(Usage::PerDay(uses)) => self.number("Uses a day", i32::from(uses), STATIC, move |block, uses| {
                own(block).usage = Some(Usage::PerDay(uses as u8))
            }),
            _ => {}
        }
        if entry.cost > 0 {
            self.number("Cost", i32::from(entry.cost), 1..=9, move |block, cost| own(block).cost = cost as u8);
        }
        if let Some(casting) = &entry.spellcasting {
            self.number("Spell save DC", casting.dc, STATIC, move |block, dc| {
                own(block).spellcasting.get_or_insert_default().dc = Some(dc)
            });
            self.number("Spell attack", casting.attack_bonus, BONUS, move |block, bonus| {
                own(block).spellcasting.get_or_insert_default().attack_bonus = Some(bonus)
            });
        }
    }
}

fn attack(entry: &mut Entry) -> &mut Attack {
    let is_ranged = entry.text.to_lowercase().starts_with("ranged");
    entry.attack = entry.attack.take().or_else(|| entry.attack_with(0));
    entry.attack.get_or_insert_with(|| {
        let mut attack = Attack::default();
        (attack.melee, attack.ranged) = (!is_ranged, is_ranged);
        attack
    })
}

fn save(entry: &mut Entry) -> &mut Save {
    let named = entry.text.split(' ').find_map(|word| word.parse().ok());
    entry.save.get_or_insert(Save::new(named.unwrap_or(Ability::Dex), 10))
}

/// `2d6+3 slashing + 1d6 fire`, with or without square brackets about the types.
fn damage(text: &str) -> Result<Vec<Damage>, String> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let word = |word: &str| match word.parse::<DamageType>() {
        Ok(kind) => format!("[{kind}]"),
        Err(_) => word.replace("plus", "+").replace("damage", ""),
    };
    let notation: Vec<_> = text.replace(['[', ']'], " ").replace('+', " + ").split(' ').map(word).collect();
    let dice: Expr = notation.join(" ").parse().map_err(|_| "write it like 2d6+3 slashing + 1d6 fire".to_owned())?;
    Ok(dice.parts().into_iter().map(|(label, dice)| Damage::new(dice, DamageType::of_label(label))).collect())
}

/// `Bite, 2 Claw; 3 Tail Spike`.
fn routines(text: &str, monster: &Monster) -> Result<Vec<Routine>, String> {
    let step = |step: &str| {
        let counted = step.trim().split_once(' ').and_then(|(count, name)| Some((count.parse().ok()?, name)));
        let (count, name) = counted.filter(|(count, _)| (1..=20).contains(count)).unwrap_or((1, step.trim()));
        let action = monster
            .action(name)
            .ok_or_else(|| format!("it has no action called “{name}”; write it like Bite, 2 Claw; 3 Sling"))?;
        Ok(Step { action: action.name.clone(), count })
    };
    text.split(';')
        .filter(|routine| !routine.trim().is_empty())
        .map(|routine| routine.split(',').map(step).collect())
        .collect()
}

fn listed<I: ToString>(items: impl IntoIterator<Item = I>, joint: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(joint)
}

impl Figures for Monster {
    fn figures(&self) -> Vec<Figure<Self>> {
        let mut fields = Fields::<Self> { all: Vec::new(), group: String::new() };
        fields.name(&self.name, |monster| &mut monster.name);
        fields.number("Armor Class", self.ac, STATIC, |monster, ac| monster.ac = ac);
        fields.number("Hit Points", i32::try_from(self.hp).ok(), 1..=1_000_000, |monster, hp| {
            monster.hp = hp.unsigned_abs()
        });
        fields.number("Initiative", self.initiative, BONUS, |monster, bonus| monster.initiative = bonus);
        fields.add("Challenge", listed(self.challenge, ""), false, |monster, text| {
            text.parse().map(|challenge| monster.challenge = Some(challenge)).map_err(|error| format!("{error}"))
        });
        fields.abilities("Saving Throws", self.saves, &BONUS, |monster| &mut monster.saves);

        for (at, entry) in self.entries.iter().enumerate().filter(|(_, entry)| entry.section != Section::Note) {
            let doubts: Vec<_> =
                self.unread.iter().filter(|unread| unread.place == entry.name).map(|unread| unread.doubt).collect();
            fields.entry(entry, &doubts, move |monster| &mut monster.entries[at]);
            if entry.is_multiattack() {
                let step = |step: &Step| {
                    if step.count == 1 { step.action.clone() } else { format!("{} {}", step.count, step.action) }
                };
                let text = listed(entry.routines.iter().map(|routine| listed(routine.iter().map(step), ", ")), "; ");
                fields.add("Takes (a semicolon means “or”)", text, true, move |monster, text| {
                    routines(text, monster).map(|routines| monster.entries[at].routines = routines)
                });
            }
        }

        fields.abilities("Ability scores", self.scores, &STATIC, |monster| &mut monster.scores);
        "Skills".clone_into(&mut fields.group);
        for (skill, &bonus) in &self.skills {
            let mut letters = skill.chars();
            let label: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
            let skill = skill.clone();
            fields.number(&label, bonus, BONUS, move |monster, bonus| monster.skills.extend([(skill.clone(), bonus)]));
        }
        fields.number("Passive", self.passive_perception, STATIC, |monster, passive| {
            monster.passive_perception = passive
        });
        "Defenses".clone_into(&mut fields.group);
        type List = fn(&mut Monster) -> &mut Vec<Affinity>;
        let lists: [(&str, &[Affinity], List); 3] = [
            ("Resistances", &self.resistances, |monster| &mut monster.resistances),
            ("Immunities", &self.immunities, |monster| &mut monster.immunities),
            ("Vulnerabilities", &self.vulnerabilities, |monster| &mut monster.vulnerabilities),
        ];
        for (label, list, own) in lists {
            fields.add(label, listed(list, ", "), true, move |monster, text| {
                let kinds = text.split([',', ';']).filter(|kind| !kind.trim().is_empty()).map(str::parse);
                *own(monster) = kinds.collect::<Result<_, _>>().map_err(|error| format!("{error}"))?;
                monster.details.retain(|(known, _)| known != label);
                monster.details.splice(..0, (!text.is_empty()).then(|| (label.to_owned(), text.to_owned())));
                Ok(())
            });
        }
        fields.all
    }

    fn settle(&mut self, changed: &[(&str, &str)]) {
        self.unread
            .retain(|unread| !changed.iter().any(|&(group, label)| unread.place == group || unread.place == label));
        for entry in self.entries.iter_mut().filter(|entry| changed.iter().any(|(group, _)| *group == entry.name)) {
            entry.restate();
            if let Some(Usage::PerDay(uses)) = entry.usage.filter(|_| entry.name.starts_with("Legendary Resistance")) {
                self.legendary_resistance = uses;
            }
        }
    }
}

impl Figures for Hero {
    fn figures(&self) -> Vec<Figure<Self>> {
        let mut fields = Fields::<Self> { all: Vec::new(), group: String::new() };
        fields.name(&self.name, |hero| &mut hero.name);
        fields.number("Armor Class", self.ac, STATIC, |hero, ac| hero.ac = ac);
        fields.number("Hit Points", i32::try_from(self.hp).ok(), 1..=1_000_000, |hero, hp| hero.hp = hp.unsigned_abs());
        fields.number("Spell save DC", self.spell_dc, STATIC, |hero, dc| {
            (hero.spell_dc, hero.spell_attack) = (Some(dc), None)
        });
        fields.number("Initiative", self.initiative, BONUS, |hero, bonus| hero.initiative = bonus);
        fields.number("Passive", self.passive_perception, STATIC, |hero, passive| hero.passive_perception = passive);
        fields.abilities("Saving Throws", self.saves, &BONUS, |hero| &mut hero.saves);
        for (at, attack) in self.attacks.iter().enumerate() {
            fields.entry(attack, &[], move |hero| &mut hero.attacks[at]);
        }
        fields.all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corrected(entry: &str, changes: &[(&str, &str)]) -> Corrected<Monster> {
        let block = format!("Imp\nAC 12\nHP 9\nSTR 8 DEX 14 CON 10 INT 10 WIS 10 CHA 10\nActions\n{entry}");
        let monster = buckler_statblock::read(block.as_bytes()).unwrap().monsters.remove(0);
        let key = |label: &str| monster.figures().into_iter().find(|figure| figure.label == label).unwrap().key;
        let typed = changes.iter().map(|(label, text)| (key(label), (*text).to_owned())).collect();
        Corrected::new(monster, Some(&typed))
    }

    #[test]
    fn a_corrected_figure_is_corrected_in_the_text_too() {
        let sting =
            "Sting. Melee Weapon Attack: +61 to hit, reach 5 ft. Hit: 4 (1d4 + 2) piercing damage, and it itches.";
        let imp = corrected(sting, &[("Attack bonus", "+6"), ("Damage", "1d6+2 piercing plus 1d4[poison]")]).block;
        assert_eq!(
            imp.entries[0].text,
            "Melee Weapon Attack: +6 to hit, reach 5 ft. Hit: 5 (1d6 + 2) piercing damage plus 2 (1d4) poison damage, and it itches."
        );
        assert_eq!(imp.unread, []);
    }

    #[test]
    fn an_attack_whose_bonus_was_garbled_keeps_its_damage() {
        let hook = "Hook. Melee Weapon Attack: +S to hit, reach 10 ft., one target. Hit: 10 (2d6 + 3) slashing damage.";
        let imp = corrected(hook, &[("Attack bonus", "5")]);
        assert!(imp.original.figures().iter().any(|figure| figure.text == "2d6+3 slashing"));
        let (entry, attack) = imp.block.attacks().next().unwrap();
        assert_eq!((attack.bonus, attack.reach, attack.damage.len()), (5, Some(10), 1));
        assert_eq!(entry.text, hook["Hook. ".len()..].replace("+S", "+5"));
    }

    #[test]
    fn a_save_that_was_a_formula_can_be_given_its_dc() {
        let imp = corrected(
            "Hex. The target must make a Wisdom saving throw against your spell save DC.",
            &[("Save DC", "14")],
        )
        .block;
        assert_eq!(imp.entries[0].save, Some(Save::new(Ability::Wis, 14)));
    }

    #[test]
    fn a_figure_that_will_not_do_is_named_and_changes_nothing() {
        let imp = corrected("Grin. It grins.", &[("Hit Points", "lots")]);
        assert_eq!(imp.faults.values().collect::<Vec<_>>(), ["Hit Points: give a whole number from 1 to 1000000"]);
        assert_eq!(imp.block, imp.original);
    }
}
