//! Corrections that carry with them whatever follows from the figure.

mod restate;

use buckler_dice::Expr;
use buckler_rules::d20::Ability;

use crate::Monster;
use crate::draft::{Field, SKILLS};

impl Monster {
    /// Changes a score, and with it the save, the skills, the initiative and the hit points that rest on it.
    ///
    /// Armor class, attacks and DCs stay, since a block does not say which score they come from.
    pub fn set_score(&mut self, ability: Ability, score: i32) {
        let gain = Ability::modifier(score) - self.modifier(ability);
        let follows_dice = self.hit_dice().filter(|dice| Some(dice) == self.fitted_hit_dice(self.hp).as_ref());
        self.scores[ability] = score;
        self.saves[ability] += gain;
        for (skill, _) in SKILLS.iter().filter(|(_, own)| *own == ability) {
            self.skills.entry((*skill).to_owned()).and_modify(|bonus| *bonus += gain);
        }
        match (ability, follows_dice) {
            (Ability::Dex, _) => self.initiative += gain,
            (Ability::Wis, _) => self.set_passive_perception(self.passive_perception + gain),
            (Ability::Con, Some(dice)) => {
                let dice = self.with_constitution(&dice.dice_only());
                self.hp = dice.average().clamp(1, 1_000_000) as u32;
                self.hp_note = hit_dice_note(&dice);
            }
            _ => {}
        }
    }

    /// Changes the bonus of a skill, named in lower case. Passive Perception follows Perception.
    pub fn set_skill(&mut self, skill: &str, bonus: i32) {
        let before = self.skills.insert(skill.to_owned(), bonus);
        if skill == "perception" {
            let before = before.unwrap_or(self.modifier(Ability::Wis));
            self.set_passive_perception(self.passive_perception + bonus - before);
        }
    }

    /// Changes passive Perception, among the senses too.
    pub fn set_passive_perception(&mut self, passive: i32) {
        self.passive_perception = passive;
        let stated = pattern!(r"(?i-u)((?:passive(?: perception| wisdom \(perception\))?|\bpp):? ?)\d+");
        for (_, senses) in self.details.iter_mut().filter(|(label, _)| label == Field::Senses.label()) {
            *senses = stated.replace(senses, format!("${{1}}{passive}")).into_owned();
        }
    }

    /// Changes the hit points. The hit dice become as many as average that, or go if no number does.
    pub fn set_hp(&mut self, hp: u32) {
        self.hp_note = self.fitted_hit_dice(hp).as_ref().map(hit_dice_note).unwrap_or_default();
        self.hp = hp;
    }

    /// Changes the armor class. A note with figures of its own, such as `(15 with mage armor)`, goes.
    pub fn set_ac(&mut self, ac: i32) {
        self.ac = ac;
        if self.ac_note.contains(|c: char| c.is_ascii_digit()) {
            self.ac_note.clear();
        }
    }

    pub(crate) fn hit_dice(&self) -> Option<Expr> {
        self.hp_note.parse().ok().filter(|dice: &Expr| dice.pools().len() == 1)
    }

    /// The number of its hit dice that averages `hp`, with Constitution.
    fn fitted_hit_dice(&self, hp: u32) -> Option<Expr> {
        let (_, sides) = self.hit_dice()?.pools()[0];
        let doubled_each = i64::from(sides) + 1 + 2 * i64::from(self.modifier(Ability::Con));
        let count = (2 * i64::from(hp) + 1).checked_div(doubled_each)?.try_into().ok()?;
        Some(self.with_constitution(&Expr::dice(count, sides))).filter(|dice| dice.average() == i64::from(hp))
    }

    fn with_constitution(&self, dice: &Expr) -> Expr {
        dice.plus(&Expr::constant(i64::from(dice.dice_count()) * i64::from(self.modifier(Ability::Con))))
    }
}

fn hit_dice_note(dice: &Expr) -> String {
    format!("({})", crate::card::wording::spaced(dice))
}
