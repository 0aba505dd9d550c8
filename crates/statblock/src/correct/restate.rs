//! Keeps an entry's text true after its figures have been corrected.

use std::ops::Range;

use buckler_dice::Expr;

use crate::card::wording;
use crate::prose::attack::{self, Kind};
use crate::prose::{self, damage, lowered, save};
use crate::words::sentence_end;
use crate::{Attack, Damage, Entry, Routine};

impl Attack {
    /// Changes the damage of a hit. The alternatives follow: they keep their own dice, and take its modifier and types.
    pub fn set_damage(&mut self, damage: Vec<Damage>) {
        let old = std::mem::replace(&mut self.damage, damage);
        let ([old_first, old_rest @ ..], [first, rest @ ..]) = (&old[..], &self.damage[..]) else {
            return self.alternatives.clear();
        };
        for alternative in &mut self.alternatives {
            if let Some(extra) = alternative.damage.strip_prefix(&old[..]) {
                alternative.damage = [&self.damage, extra].concat();
            } else if let [own, own_rest @ ..] = &alternative.damage[..] {
                let rest = if own_rest == old_rest { rest } else { own_rest };
                alternative.damage = [&[followed(own, old_first, first)], rest].concat();
            }
        }
    }
}

/// A part that stood beside `old`, as it stands beside `new`. A two-handed die stays as much larger.
fn followed(own: &Damage, old: &Damage, new: &Damage) -> Damage {
    let modifier = |dice: &Expr| dice.average() - dice.dice_only().average();
    let dice = match (&own.dice.pools()[..], &old.dice.pools()[..], &new.dice.pools()[..]) {
        (&[(count, sides)], &[(old_count, old_sides)], &[(new_count, new_sides)]) => {
            let sides = (sides + new_sides).saturating_sub(old_sides).clamp(4, new_sides.max(12));
            Expr::dice((count * new_count / old_count.max(1)).max(1), sides)
        }
        _ => own.dice.dice_only(),
    };
    let modifier = modifier(&own.dice) + modifier(&new.dice) - modifier(&old.dice);
    Damage::new(dice.plus(&Expr::constant(modifier)), if own.kind == old.kind { new.kind } else { own.kind })
}

impl Entry {
    /// Changes the actions that it takes. Buckler's words for them take the place of any text.
    pub fn set_routines(&mut self, routines: Vec<Routine>) {
        if !self.text.is_empty() {
            self.text = if routines.is_empty() { String::new() } else { wording::routines(&routines) };
        }
        self.routines = routines;
    }

    /// Rewrites the figures in the text to match the attack, save and spellcasting fields, and leaves its other words.
    ///
    /// Call it after correcting a figure, since a card shows the text.
    pub fn restate(&mut self) {
        if self.text.is_empty() {
            return;
        }
        // Libraries that were saved by 0.1.0 have this after words that still say half.
        self.text = self.text.replace(" (Corrected: a success takes no damage.)", "");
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
        if (&told.damage, &told.alternatives) != (&attack.damage, &attack.alternatives) {
            let words = if attack.damage.is_empty() { "no damage".to_owned() } else { wording::dealt(attack) };
            let span = match told.alternatives.last() {
                None => span_of(&self.text, bonus.span.end, &told.damage),
                Some(last) => span_through(&self.text, bonus.span.end, &last.when),
            };
            replace_or_add(&mut self.text, span, &words, "Hit");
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
        if told.half != (save.half && !told.damage.is_empty()) {
            restate_half(&mut self.text, save.half);
        }
        if told.damage != save.damage {
            let words = if save.damage.is_empty() { "no damage".to_owned() } else { wording::damage(&save.damage) };
            let span = span_of(&self.text, clause.span.end, &told.damage);
            replace_or_add(&mut self.text, span, &words, "Failure");
            if save.half && told.damage.is_empty() {
                restate_half(&mut self.text, true);
            }
        }
        let Some(clause) = save::clauses(&lowered(&self.text)).next() else { return };
        if (told.ability, told.dc) != (save.ability, save.dc) {
            self.text.replace_range(clause.span, &format!("DC {} {} saving throw", save.dc, save.ability.title()));
        }
    }
}

/// Makes the words about a success say half the damage, or none.
fn restate_half(text: &mut String, half: bool) {
    const NONE: &str = "no damage";
    if half {
        let lower = lowered(text);
        let found = pattern!(r"\b(?:or|and|for|takes?|success:) no damage\b").find(&lower);
        let span = found.map(|words| words.end() - NONE.len()..words.end());
        return replace_or_add(text, span, "half damage", "Success");
    }
    let plain = pattern!(r"\bhalf (?:as much(?: [a-z]+)? damage|as much|damage|dmg|(?:that|the) (?:[a-z]+ )?damage)");
    while let Some(words) = plain.find(&lowered(text)).map(|words| words.range()) {
        text.replace_range(words, NONE);
    }
    while let Some(words) = save::half_damage(&lowered(text), 0) {
        let lower = lowered(text);
        let halving = pattern!(r"half\b|halve[sd]|1/2").find_at(&lower, words.start).map_or(words, |word| word.range());
        text.replace_range(halving, NONE);
    }
}

/// Where the parts `old` stand, after `from`.
fn span_of(text: &str, from: usize, mut old: &[Damage]) -> Option<Range<usize>> {
    let lower = lowered(text);
    let mut span: Option<Range<usize>> = None;
    while let Some(next) = damage::first(&lower, span.as_ref().map_or(from, |span| span.end)..lower.len())
        && let Some(rest) = old.strip_prefix(&next.parts[..])
    {
        span = Some(span.map_or(next.span.start, |span| span.start)..next.span.end);
        old = rest;
    }
    span
}

/// Where a hit's damage stands with all of its alternatives, the last of which holds `when`.
fn span_through(text: &str, from: usize, when: &str) -> Option<Range<usize>> {
    let lower = lowered(text);
    let first = damage::first(&lower, from..lower.len())?;
    let sentence = first.span.start..sentence_end(&lower, first.span.end);
    let amounts = std::iter::successors(Some(first), |last| damage::first(&lower, last.span.end..sentence.end));
    let after_amounts = amounts.last()?.span.end;
    let clause = text[sentence.clone()].rfind(when).filter(|_| !when.is_empty());
    let end = clause.map_or(0, |at| sentence.start + at + when.len()).max(after_amounts);
    let closes = text[sentence.start..end].matches('(').count() > text[sentence.start..end].matches(')').count();
    Some(sentence.start..end + usize::from(closes && text[end..].starts_with(')')))
}

/// Puts `words` in `span`, or with no span at the end under `label`.
fn replace_or_add(text: &mut String, span: Option<Range<usize>>, words: &str, label: &str) {
    match span {
        Some(span) => text.replace_range(span, words),
        None => *text += &format!(" {label}: {words}."),
    }
}
