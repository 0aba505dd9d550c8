//! Keeps an entry's text true after its figures have been corrected.

use std::ops::Range;

use super::wording;
use crate::prose::attack::{self, Kind};
use crate::prose::{self, damage, lowered, save};
use crate::{Attack, Damage, Entry};

impl Entry {
    /// Rewrites the figures in the text to match the attack, save and spellcasting fields, and leaves its other words.
    ///
    /// Call it after correcting a figure, since a card shows the text.
    pub fn restate(&mut self) {
        if self.text.is_empty() {
            return;
        }
        self.restate_save();
        self.restate_attack();
        let Some(casting) = &self.spellcasting else { return };
        let lower = lowered(&self.text);
        if let (Some(bonus), Some(told)) =
            (casting.attack_bonus, attack::bonuses(&lower).find(|told| told.kind == Kind::Spells))
            && told.value != bonus
        {
            self.text.replace_range(told.span, &format!("{bonus:+} to hit"));
        }
        let lower = lowered(&self.text);
        if let (Some(dc), Some(told)) =
            (casting.dc, pattern!(r"save dc:? ?(\d+)").captures(&lower).and_then(|found| found.get(1)))
        {
            self.text.replace_range(told.range(), &dc.to_string());
        }
    }

    /// The rest of an attack whose bonus could not be read, as it would be with this one.
    pub fn attack_with(&self, bonus: i32) -> Option<Attack> {
        Self { text: self.text_with(bonus)?, ..Self::default() }.told().attack
    }

    /// The text with a bonus in place of whatever stands where one should.
    fn text_with(&self, bonus: i32) -> Option<String> {
        let lower = lowered(&self.text);
        let place = pattern!(r"\battack(?: roll)? ?:([^,.:\n]*?)(?: to hit\b|,)").captures(&lower)?.get(1)?;
        Some(format!("{} {bonus:+}{}", &self.text[..place.start()], &self.text[place.end()..]))
    }

    /// What the text alone says.
    fn told(&self) -> Self {
        let mut told = Self { text: self.text.clone(), ..Self::default() };
        prose::read(&mut told);
        told
    }

    fn restate_attack(&mut self) {
        let Some(attack) = &self.attack else { return };
        if let Some(mended) = self.text_with(attack.bonus).filter(|_| self.told().attack.is_none()) {
            self.text = mended;
        }
        let (Some(told), Some(bonus)) = (self.told().attack, attack::first_bonus(&lowered(&self.text))) else {
            self.text = format!("{}\n{}", wording::attack(attack), self.text);
            return;
        };
        if told.damage != attack.damage {
            restate_damage(&mut self.text, bonus.span.end, &told.damage, &attack.damage, "Hit");
        }
        if told.bonus != attack.bonus {
            self.text.replace_range(bonus.span, &format!("{:+} to hit", attack.bonus));
        }
    }

    fn restate_save(&mut self) {
        let Some(save) = &self.save else { return };
        let (Some(told), Some(clause)) = (self.told().save, save::clauses(&lowered(&self.text)).next()) else {
            self.text = format!("{}\n{}", self.text, wording::save(save));
            return;
        };
        if told.damage != save.damage {
            restate_damage(&mut self.text, clause.span.end, &told.damage, &save.damage, "Failure");
        }
        if told.half != save.half {
            self.text += if save.half { " Success: half damage." } else { " (Corrected: a success takes no damage.)" };
        }
        if (told.ability, told.dc) != (save.ability, save.dc) {
            self.text.replace_range(clause.span, &format!("DC {} {} saving throw", save.dc, save.ability.title()));
        }
    }
}

/// Puts `new` where `old` stands after `from`, or at the end under `label` if it stands nowhere.
fn restate_damage(text: &mut String, from: usize, old: &[Damage], new: &[Damage], label: &str) {
    let lower = lowered(text);
    let mut span: Option<Range<usize>> = None;
    for part in old {
        let next = damage::first(&lower, span.as_ref().map_or(from, |span| span.end)..lower.len());
        let Some(next) = next.filter(|next| next.damage == *part) else { break };
        span = Some(span.map_or(next.span.start, |span| span.start)..next.span.end);
    }
    let words = if new.is_empty() { "no damage".to_owned() } else { wording::damage(new) };
    match span {
        Some(span) => text.replace_range(span, &words),
        None => *text += &format!(" {label}: {words}."),
    }
}
