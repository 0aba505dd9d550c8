//! Amounts, worked out for one user and one slot.

use std::sync::LazyLock;

use buckler_dice::{DieSource, Expr};
use buckler_rules::d20::{Ability, Damage, DamageType, MonsterDamage};
use smallvec::SmallVec;

use super::{Event, Fight, Frame, Profile, Scope, Who};
use crate::language::{Amount, Dice, Skill, Stat};

/// Far past any figure in play, and small enough to add up.
const MOST: i32 = 1_000_000;
/// The most times that an amount's dice count.
const MOST_TIMES: i32 = 100;

/// Dice to be rolled and added up. Whatever has no damage type takes that of the first.
#[derive(Debug, Clone, Default)]
pub struct Formula<'a> {
    pieces: SmallVec<[Piece<'a>; 3]>,
    pub critical: bool,
    /// Only the dice, as Massive Damage rolls them again.
    pub dice_only: bool,
}

#[derive(Debug, Clone, Copy)]
struct Piece<'a> {
    /// With none, the piece is the number `times`.
    dice: Option<&'a Dice>,
    times: i32,
    /// A critical hit does not double it.
    once: bool,
    /// The type that was picked for it.
    picked: Option<DamageType>,
}

impl<'a> Formula<'a> {
    #[inline(always)]
    pub fn add_dice(&mut self, dice: &'a Dice) {
        self.pieces.push(Piece { dice: Some(dice), times: 1, once: false, picked: None });
    }

    /// Adds more of its first die, which a critical hit does not double.
    pub(super) fn add_first_die(&mut self, times: i32) {
        static DICE: LazyLock<[Dice; 5]> = LazyLock::new(|| [4, 6, 8, 10, 12].map(|sides| Expr::dice(1, sides).into()));
        let sides = self.pieces.first().and_then(|piece| Some(piece.dice?.written().pools().first()?.1));
        let die = DICE.iter().find(|die| die.written().pools().first().map(|pool| pool.1) == sides);
        let times = times.clamp(0, MOST_TIMES);
        self.pieces.extend(die.map(|die| Piece { dice: Some(die), times, once: true, picked: None }));
    }

    /// Keeps a critical hit from doubling what `add` adds.
    pub(super) fn add_undoubled(&mut self, add: impl FnOnce(&mut Self)) {
        let start = self.pieces.len();
        add(self);
        self.pieces[start..].iter_mut().for_each(|piece| piece.once = true);
    }

    pub fn has_dice(&self) -> bool {
        self.pieces.iter().any(|piece| piece.dice.is_some_and(|dice| dice.constant().is_none()))
    }

    /// Its dice, each as often as it counts, and the sum of its numbers.
    pub(super) fn split(&self, mut each: impl FnMut(&'a Dice)) -> i32 {
        let number = |piece: &Piece<'a>| match piece.dice {
            Some(dice) if dice.constant().is_none() => {
                (0..piece.times).for_each(|_| each(dice));
                0
            }
            dice => dice.and_then(Dice::constant).unwrap_or(1).saturating_mul(piece.times),
        };
        self.pieces.iter().map(number).fold(0, i32::saturating_add).clamp(-MOST, MOST)
    }

    #[inline]
    fn first_type(&self) -> DamageType {
        let kind = |piece: &Piece| piece.picked.or_else(|| Some(piece.dice?.parts().first()?.kind));
        self.pieces.first().and_then(kind).unwrap_or(DamageType::Untyped)
    }

    /// In dice notation, as someone who comes by their damage in this way rolls it.
    pub fn expr(&self, method: MonsterDamage) -> Expr {
        let first = self.pieces.first().and_then(|piece| piece.dice).map(|dice| dice.written().parts());
        let picked = |piece: &Piece| piece.picked.map(DamageType::name);
        let label = self.pieces.first().and_then(picked).or_else(|| first.as_ref()?.first()?.0);
        let sum = |once: bool| {
            let pieces = self.pieces.iter().enumerate().filter(|(_, piece)| piece.once == once);
            let terms = pieces.flat_map(|(place, piece)| {
                let (expr, times) = piece
                    .dice
                    .map_or((Expr::constant(piece.times.into()), 1), |dice| (dice.written().clone(), piece.times));
                let typed =
                    picked(piece).or(label.filter(|_| place > 0)).map_or(expr.clone(), |label| expr.labelled(label));
                std::iter::repeat_n(typed, times as usize)
            });
            terms.reduce(|sum, term| merged(&sum, &term)).map(|sum| if self.dice_only { sum.dice_only() } else { sum })
        };
        let doubled = method.of(&sum(false).unwrap_or_default(), self.critical);
        sum(true).map_or(doubled.clone(), |once| doubled.plus(&method.of(&once, false)))
    }

    /// Rolls what [`Self::expr`] shows, with its dice in the same order, and allocates nothing.
    #[inline(always)]
    pub fn roll<S: DieSource>(&self, method: MonsterDamage, source: &mut S) -> Damage {
        if method == MonsterDamage::Average || self.dice_only {
            return self.roll_as_written(method, source);
        }
        let mut damage = Damage::NONE;
        for (place, piece) in self.pieces.iter().enumerate() {
            let Some(dice) = piece.dice else {
                damage = damage.and(self.first_type(), piece.times.into());
                continue;
            };
            for _ in 0..piece.times {
                for part in dice.parts() {
                    let kind = match (part.kind, piece.picked) {
                        (DamageType::Untyped, Some(picked)) => picked,
                        (DamageType::Untyped, None) if place > 0 => self.first_type(),
                        (own, _) => own,
                    };
                    let expr = if self.critical && !piece.once { &part.critical } else { &part.plain };
                    // Dice that divide by zero deal nothing.
                    damage = damage.and(kind, expr.total(source).unwrap_or(0));
                }
            }
        }
        damage
    }

    #[inline(never)]
    fn roll_as_written<S: DieSource>(&self, method: MonsterDamage, source: &mut S) -> Damage {
        Damage::roll(&self.expr(method), source).map_or(Damage::NONE, |(damage, _)| damage)
    }

    /// The most that it can come to.
    pub(super) fn most(&self) -> i32 {
        let mut most = 0_i64;
        let number = self.split(|dice| most = most.saturating_add(dice.written().bounds().1.unwrap_or(MOST.into())));
        most.clamp(0, MOST.into()) as i32 + number
    }

    /// What it comes to on average, were it no critical hit.
    pub fn mean(&self) -> f64 {
        let mut mean = 0.0;
        let number = self.split(|dice| {
            let (least, most) = dice.written().bounds();
            mean += most.map_or(dice.written().average() as f64, |most| (least as f64 + most as f64) / 2.0);
        });
        mean + f64::from(number)
    }
}

/// `8d6[fire]` and `1d6[fire]` are `9d6[fire]`.
fn merged(sum: &Expr, more: &Expr) -> Expr {
    let bare = |expr: &Expr| {
        let (&[(count, sides)], [(label, dice)]) = (expr.pools().as_slice(), &expr.parts()[..]) else { return None };
        (*dice == Expr::dice(count, sides)).then(|| (count, sides, label.map(String::from)))
    };
    match (bare(sum), bare(more)) {
        (Some((count, sides, label)), Some((more, same_sides, same_label)))
            if (sides, &label) == (same_sides, &same_label) =>
        {
            let all = Expr::dice(count + more, sides);
            if all.dice_count() < count + more {
                sum.plus(&Expr::dice(more, sides))
            } else {
                label.map_or(all.clone(), |label| all.labelled(&label))
            }
        }
        _ => sum.plus(more),
    }
}

impl<'r> Fight<'r> {
    #[inline]
    pub fn formula<'a>(&self, amount: &'a Amount, scope: Scope) -> Formula<'a> {
        let mut formula = Formula::default();
        self.add_amount(&mut formula, amount, scope);
        formula
    }

    #[inline(always)]
    pub(super) fn add_amount<'a>(&self, formula: &mut Formula<'a>, amount: &'a Amount, scope: Scope) {
        match amount.only_dice() {
            Some(dice) => formula.add_dice(dice),
            None => self.add_scaled(formula, amount, scope.frame, scope.event, scope.target),
        }
    }

    fn add_scaled<'a>(&self, formula: &mut Formula<'a>, amount: &'a Amount, frame: &Frame, event: &Event, target: Who) {
        let scope = Scope { frame, event, target };
        let picked = if amount.picked_type { self.picked(frame).and_then(|option| option.parse().ok()) } else { None };
        let mut push = |dice, times: i32| {
            if times != 0 {
                formula.pieces.push(Piece { dice, times, once: false, picked });
            }
        };
        if let Some(dice) = amount.by_option.get(usize::from(frame.option)).filter(|dice| dice.constant() != Some(0)) {
            push(Some(dice), 1);
        }
        let level = if amount.by_level.is_empty() { 0 } else { self.level(frame) };
        if let Some(dice) = amount.dice_at(level, frame.slot, frame.count) {
            push(Some(dice), amount.times.map_or(1, |times| self.stat(times, scope).clamp(0, MOST_TIMES)));
        }
        if let Some(more) = &amount.each_higher_slot {
            let lowest = self.rulebook.definition(frame.origin.ability).level().max(1);
            push(Some(more), frame.slot.saturating_sub(lowest).into());
        }
        if !amount.plus.is_empty() {
            let sum = amount.plus.iter().map(|stat| self.stat(*stat, scope)).fold(0, i32::saturating_add);
            push(None, sum.max(amount.at_least.unwrap_or(-MOST)).min(MOST));
        }
    }

    /// An amount that is not rolled. Any dice in it count as their average.
    pub fn number(&self, amount: &Amount, scope: Scope) -> i32 {
        let mut averages = 0_i64;
        let number =
            self.formula(amount, scope).split(|dice| averages = averages.saturating_add(dice.written().average()));
        number + averages.clamp((-MOST).into(), MOST.into()) as i32
    }

    /// The level that an ability goes by.
    fn level(&self, frame: &Frame) -> u8 {
        self.profile(frame.caster).class_level(self.rulebook.definition(frame.origin.ability)).unwrap_or(frame.level)
    }

    fn stat(&self, stat: Stat, Scope { frame, event, target }: Scope) -> i32 {
        let modifier = |ability: Ability| self.profile(frame.caster).modifiers[ability as usize];
        match stat {
            Stat::Level => self.level(frame).into(),
            Stat::Proficiency => Profile::proficiency(frame.level),
            Stat::SpellModifier => self.profile(frame.caster).spell_modifier,
            Stat::Str => modifier(Ability::Str),
            Stat::Dex => modifier(Ability::Dex),
            Stat::Con => modifier(Ability::Con),
            Stat::Int => modifier(Ability::Int),
            Stat::Wis => modifier(Ability::Wis),
            Stat::Cha => modifier(Ability::Cha),
            Stat::StrOrDex => modifier(Ability::Str).max(modifier(Ability::Dex)),
            Stat::Slot => frame.slot.into(),
            Stat::SpellLevel => event.slot.into(),
            Stat::Damage => event.damage,
            Stat::NonphysicalDamage => event.nonphysical_damage,
            Stat::SourceSpellDc => self.profile(event.source).spell_dc,
            Stat::HalfDamage => event.damage / 2,
            Stat::Count => frame.count,
            Stat::Exhaustion => self.creature(frame.bearer).exhaustion.into(),
            Stat::TargetHp => self.creature(target).vitals.hp,
            Stat::TargetMaxHp => self.creature(target).vitals.max_hp,
            Stat::TargetToHalf => (self.creature(target).vitals.max_hp / 2 - self.creature(target).vitals.hp).max(0),
            Stat::TargetChallenge => self.profile(target).challenge.map_or(MOST, i32::from),
            Stat::TargetIntelligence => self.score(target, Ability::Int),
            Stat::Drained => self.drained(frame),
            Stat::Athletics => self.skill_bonus(frame.caster, Skill::Athletics),
            Stat::TargetEscape => {
                self.skill_bonus(target, Skill::Athletics).max(self.skill_bonus(target, Skill::Acrobatics))
            }
            Stat::TargetStr => self.profile(target).modifiers[Ability::Str as usize],
            Stat::TargetDex => self.profile(target).modifiers[Ability::Dex as usize],
        }
    }
}
