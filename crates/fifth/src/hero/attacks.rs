//! The attacks that a hero's weapons give.

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, DamageType};

use super::enchantment;
use super::figures::Hero;
use super::tables::{Weapon, at_level};
use crate::language::same_name;
use crate::sheet::{Action, Alternative};

impl Hero<'_> {
    /// All of its attacks, and the names of those that are worked out. One that is written out beats a weapon of its name.
    pub(super) fn attacks(&self) -> (Vec<Action>, Vec<String>) {
        let held = self.sheet.build.weapons.iter().filter_map(|name| Some(self.with(self.tables.weapon(name)?, name)));
        let made: Vec<_> = held.chain((!self.classes.is_empty()).then(|| self.unarmed())).collect();
        let is_its_own = |attack: &&Action| !made.iter().any(|it| same_name(&it.name, &attack.name));
        let mut all: Vec<_> = self.sheet.attacks.iter().filter(is_its_own).cloned().collect();
        let mut names = Vec::new();
        for attack in &made {
            let written = self.sheet.attacks.iter().find(|it| same_name(&it.name, &attack.name));
            if !all.iter().chain(&self.sheet.actions).any(|earlier| same_name(&earlier.name, &attack.name)) {
                names.extend(written.is_none().then(|| attack.name.clone()));
                all.push(written.unwrap_or(attack).clone());
            }
        }
        (all, names)
    }

    fn with(&self, weapon: &Weapon, called: &str) -> Action {
        let (ranged, plus, martial_die) = (weapon.is("ranged"), enchantment(called), self.martial_die(Some(weapon)));
        let modifier = if weapon.is("finesse") || martial_die.is_some() {
            self.nimble()
        } else {
            self.modifier(if ranged { Ability::Dex } else { Ability::Str })
        };
        let bound = self.figures.iter().find_map(|(it, _)| it.melee_ability).filter(|_| !ranged);
        let modifier = bound.map_or(modifier, |ability| modifier.max(self.modifier(ability)));
        let proficiency = if bound.is_some() || self.is_proficient(weapon) { self.proficiency() } else { 0 };
        let aim = if ranged { self.sum(|it| it.ranged_bonus) } else { 0 };
        let style = if ranged || weapon.is("two_handed") { 0 } else { self.sum(|it| it.one_handed_damage) };
        let deals = |dice: &str, more: i32| damage(dice, martial_die, modifier + plus + more, weapon.deals);
        let heavy: String = self.figures.iter().filter(|_| !ranged).map(|(it, _)| &*it.two_handed_dice).collect();
        let dice = format!("{}{}", weapon.dice, if weapon.is("two_handed") { &heavy } else { "" });
        let in_two_hands = weapon.versatile.iter().filter(|_| !self.sheet.build.shield);
        let plain = if plus == 0 { weapon.name.clone() } else { format!("{} +{plus}", weapon.name) };
        let has_its_own_name = called.split_whitespace().count() > plain.split(' ').count();
        Action {
            name: if has_its_own_name { called.into() } else { plain },
            bonus: Some(modifier + proficiency + plus + aim),
            damage: Some(deals(&dice, style)),
            alternatives: in_two_hands
                .map(|dice| Alternative { when: "with two hands".into(), damage: deals(&format!("{dice}{heavy}"), 0) })
                .collect(),
            ranged,
            magical: plus > 0,
            ..Action::default()
        }
    }

    fn unarmed(&self) -> Action {
        let die = self.martial_die(None);
        let modifier = if die.is_some() { self.nimble() } else { self.modifier(Ability::Str) };
        Action {
            name: "Unarmed Strike".into(),
            bonus: Some(modifier + self.proficiency()),
            damage: Some(damage("1", die, modifier, DamageType::Bludgeoning)),
            ..Action::default()
        }
    }

    fn nimble(&self) -> i32 {
        self.modifier(Ability::Str).max(self.modifier(Ability::Dex))
    }

    /// Where the tables do not know the whole hero, they take it that a weapon is carried for a reason.
    fn is_proficient(&self, weapon: &Weapon) -> bool {
        let given = self.sources.iter().flat_map(|(source, _)| &source.weapons);
        let mut trained = given.chain(self.figures.iter().flat_map(|(it, _)| &it.weapons));
        self.classes.is_empty() || self.unknown().next().is_some() || trained.any(|word| weapon.is(word))
    }

    /// The sides of the die that can take the place of a weapon's, or of a bare hand's 1.
    fn martial_die(&self, weapon: Option<&Weapon>) -> Option<u32> {
        let (arts, level) = self.figures.iter().find_map(|(it, level)| Some((it.martial_arts.as_ref()?, *level)))?;
        let serves = |weapon: &Weapon| {
            let is_barred = weapon.is("ranged") || arts.one_handed && weapon.is("two_handed");
            !is_barred && arts.weapons.iter().any(|word| weapon.is(word))
        };
        let is_free = !self.sheet.build.is_armored() && !self.sheet.build.shield;
        at_level(&arts.die, level).filter(|_| is_free && weapon.is_none_or(serves))
    }
}

fn damage(dice: &str, or_a_die: Option<u32>, plus: i32, kind: DamageType) -> Expr {
    let sides = dice.strip_prefix("1d").unwrap_or(dice).parse::<u32>().ok();
    let dice = or_a_die.filter(|die| sides.is_some_and(|own| own < *die)).map_or(dice.into(), |die| format!("1d{die}"));
    let total = match dice.parse::<i32>() {
        Ok(flat) => (flat + plus).max(0).to_string(),
        Err(_) if plus == 0 => dice,
        Err(_) => format!("{dice}{plus:+}"),
    };
    format!("{total}[{kind}]").parse().expect("a test wields every weapon")
}
