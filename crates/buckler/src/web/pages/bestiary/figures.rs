//! The figures of a monster and of a hero that can be corrected.

use std::ops::RangeInclusive;

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Affinity, DamageType};
use buckler_statblock::{Attack, Damage, Doubt, Entry, Hero, Monster, PerAbility, Routine, Save, Section, Step, Usage};

use super::correction::{Figure, Figures};

const BONUS: RangeInclusive<i32> = -20..=99;
const STATIC: RangeInclusive<i32> = 1..=99;
const SCORES: &str = "Ability scores";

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
        let namesakes = self.all.iter().filter(|other| other.group == self.group && other.label == label).count();
        let key = format!("{}_{label}_{namesakes}", self.group).replace(|c: char| !c.is_alphanumeric(), "_");
        self.all.push(Figure {
            group: self.group.clone(),
            key,
            label: label.to_owned(),
            text,
            is_long,
            stage: u8::from(self.group != SCORES),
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
        set: fn(&mut T, Ability, i32),
    ) {
        group.clone_into(&mut self.group);
        for &ability in Ability::ALL {
            self.number(ability.short(), numbers[ability], range.clone(), move |block, number| {
                set(block, ability, number)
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
            self.damage("Damage", parts, move |block, parts| attack(own(block)).set_damage(parts));
            for (at, alternative) in entry.attack.iter().flat_map(|attack| &attack.alternatives).enumerate() {
                self.damage(&format!("Or {}", alternative.when), &alternative.damage, move |block, parts| {
                    let alternative = attack(own(block)).alternatives.get_mut(at).filter(|_| !parts.is_empty());
                    alternative.into_iter().for_each(|alternative| alternative.damage.clone_from(&parts));
                });
            }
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
            Some(Usage::PerDay(uses)) => self.number("Uses a day", i32::from(uses), STATIC, move |block, new| {
                let entry = own(block);
                entry.usage = Some(Usage::PerDay(new as u8));
                let spells = entry.spellcasting.iter_mut().flat_map(|casting| &mut casting.spells);
                spells.filter(|spell| spell.per_day == Some(uses)).for_each(|spell| spell.per_day = Some(new as u8));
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
        fields.number("Armor Class", self.ac, STATIC, Monster::set_ac);
        fields.number("Hit Points", i32::try_from(self.hp).ok(), 1..=1_000_000, |monster, hp| {
            monster.set_hp(hp.unsigned_abs())
        });
        fields.number("Initiative", self.initiative, BONUS, |monster, bonus| monster.initiative = bonus);
        fields.add("Challenge", listed(self.challenge, ""), false, |monster, text| {
            text.parse().map(|challenge| monster.challenge = Some(challenge)).map_err(|error| format!("{error}"))
        });
        fields.abilities("Saving Throws", self.saves, &BONUS, |monster, ability, bonus| monster.saves[ability] = bonus);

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
                    routines(text, monster).map(|routines| monster.entries[at].set_routines(routines))
                });
            }
        }

        fields.abilities(SCORES, self.scores, &STATIC, Monster::set_score);
        "Skills".clone_into(&mut fields.group);
        for (skill, &bonus) in &self.skills {
            let mut letters = skill.chars();
            let label: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
            let skill = skill.clone();
            fields.number(&label, bonus, BONUS, move |monster, bonus| monster.set_skill(&skill, bonus));
        }
        fields.number("Passive", self.passive_perception, STATIC, Monster::set_passive_perception);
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

    fn settle(&mut self, changed: &[(String, String)]) {
        self.unread
            .retain(|unread| !changed.iter().any(|(group, label)| unread.place == *group || unread.place == *label));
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
        fields.abilities("Saving Throws", self.saves, &BONUS, |hero, ability, bonus| hero.saves[ability] = bonus);
        for (at, attack) in self.attacks.iter().enumerate() {
            fields.entry(attack, &[], move |hero| &mut hero.attacks[at]);
        }
        fields.all
    }
}
