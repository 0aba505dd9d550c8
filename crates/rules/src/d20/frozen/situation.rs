//! What conditions, cover and features do to a roll.
//!
//! Everything here is stated as in ordinary 5e. [`Roll`](crate::d20::Roll) mirrors it when the die changes hands.

use crate::d20::{Ability, Condition, Conditions, Cover, Edition, Effect, Feature, Features, RollsCountAs, Terms};

/// What about one creature bears on a d20.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stance {
    /// Its conditions. Someone at 0 HP is unconscious.
    pub conditions: Conditions,
    /// Its features.
    pub features: Features,
    /// Its level of exhaustion.
    pub exhaustion: u8,
}

impl Stance {
    /// A rested creature with these conditions and features.
    #[inline]
    pub const fn new(conditions: Conditions, features: Features) -> Self {
        Self { conditions, features, exhaustion: 0 }
    }

    /// Whether it can take no action or reaction.
    #[inline]
    pub fn is_incapacitated(self) -> bool {
        self.conditions.iter().any(Condition::incapacitates)
    }

    /// Whether it can see `other`.
    #[inline]
    pub fn sees(self, other: Self) -> bool {
        !self.conditions.contains(Condition::Blinded) && !other.conditions.contains(Condition::Invisible)
    }

    /// What bears on its own ability checks, initiative among them.
    pub fn check_factors(self, edition: Edition, mut found: impl FnMut(Factor)) {
        self.own_roll(Kind::Check, edition, &mut found);
    }

    fn can_dodge(self) -> bool {
        let held = self.conditions.contains(Condition::Grappled) || self.conditions.contains(Condition::Restrained);
        !held && !self.is_incapacitated()
    }

    /// What bears on any roll of this kind that the creature makes for itself.
    #[inline]
    fn own_roll(self, kind: Kind, edition: Edition, found: &mut impl FnMut(Factor)) {
        for condition in self.conditions.iter() {
            let hindered = matches!(condition, Condition::Frightened | Condition::Poisoned) && kind != Kind::Save;
            if let Some(effect) = boon(condition, kind).or(hindered.then_some(Effect::Disadvantage)) {
                found(Factor::new(Party::Roller, condition.name(), effect));
            }
        }
        let effect = match (edition, self.exhaustion) {
            (_, 0) => return,
            (Edition::E2014, ..3) if kind != Kind::Check => return,
            (Edition::E2014, _) => Effect::Disadvantage,
            (_, level) => Effect::Bonus(-2 * i32::from(level)),
        };
        found(Factor::new(Party::Roller, "exhausted", effect));
    }

    /// A hero's boons on a monster's roll that they hold, which count against that roll.
    #[inline]
    fn held_roll(self, counts_as: RollsCountAs, as_d20_test: Kind, found: &mut impl FnMut(Factor)) {
        let kind = match counts_as {
            RollsCountAs::Neither => return,
            RollsCountAs::SavesAndAttacks => as_d20_test,
            RollsCountAs::AbilityChecks => Kind::Check,
        };
        for condition in self.conditions.iter() {
            let effect = match boon(condition, kind) {
                Some(Effect::D4(sign)) => Effect::D4(-sign),
                Some(Effect::Advantage) => Effect::Disadvantage,
                _ => continue,
            };
            found(Factor::new(Party::Other, condition.name(), effect));
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Attack,
    Save,
    Check,
}

#[inline]
fn boon(condition: Condition, kind: Kind) -> Option<Effect> {
    match (condition, kind) {
        (Condition::Blessed, Kind::Attack | Kind::Save) | (Condition::Guided, Kind::Check) => Some(Effect::D4(1)),
        (Condition::Baned, Kind::Attack | Kind::Save) => Some(Effect::D4(-1)),
        (Condition::Helped, Kind::Attack | Kind::Check) => Some(Effect::Advantage),
        _ => None,
    }
}

/// One side of a roll, as it stands in ordinary 5e.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Party {
    /// The attacker, or the one saving.
    Roller,
    /// The attack's target, or the one who forces the save.
    Other,
}

/// An [`Effect`] with its reason, so that a prompt can say why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Factor {
    /// Whom the reason is about.
    pub party: Party,
    /// The reason: a state in lower case (`prone`), or a feature's title (`Pack Tactics`).
    pub cause: &'static str,
    /// What it does.
    pub effect: Effect,
}

impl Factor {
    #[inline]
    const fn new(party: Party, cause: &'static str, effect: Effect) -> Self {
        Self { party, cause, effect }
    }
}

/// Who attacks whom, and from where.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttackSituation {
    /// The edition in play.
    pub edition: Edition,
    /// The attacker.
    pub attacker: Stance,
    /// The target.
    pub target: Stance,
    /// It is a ranged attack.
    pub ranged: bool,
    /// The attacker is within 5 ft of the target.
    pub within_5ft: bool,
    /// The attack is at long range.
    pub long_range: bool,
    /// Pack Tactics is in play.
    pub pack_tactics: bool,
    /// The target's cover.
    pub cover: Cover,
    /// What the defense counts as. Leave it at `Neither` unless the target holds the die.
    pub counts_as: RollsCountAs,
}

impl AttackSituation {
    /// A melee attack from within 5 ft, or a ranged one from beyond.
    #[inline]
    pub fn new(edition: Edition, attacker: Stance, target: Stance, ranged: bool) -> Self {
        Self { edition, attacker, target, ranged, within_5ft: !ranged, ..Self::default() }
    }

    /// The sum of its factors.
    #[inline]
    pub fn terms(&self) -> Terms {
        let mut terms = Terms::default();
        self.factors(|factor| terms.add(factor.effect));
        terms
    }

    /// Hands `found` everything that bears on the roll.
    #[inline]
    pub fn factors(&self, mut found: impl FnMut(Factor)) {
        use Condition as C;
        self.attacker.own_roll(Kind::Attack, self.edition, &mut found);
        self.target.held_roll(self.counts_as, Kind::Save, &mut found);
        for condition in self.attacker.conditions.iter() {
            let effect = match condition {
                C::Blinded | C::Prone | C::Restrained => Effect::Disadvantage,
                C::Invisible if !self.attacker.conditions.contains(C::Outlined) => Effect::Advantage,
                C::Reckless if !self.ranged => Effect::Advantage,
                _ => continue,
            };
            found(Factor::new(Party::Roller, condition.name(), effect));
        }
        for condition in self.target.conditions.iter() {
            let effect = match condition {
                C::Blinded | C::Restrained | C::Reckless => Effect::Advantage,
                C::Stunned | C::Petrified | C::Paralyzed | C::Unconscious => Effect::Advantage,
                C::Outlined if !self.attacker.conditions.contains(C::Blinded) => Effect::Advantage,
                C::Invisible if self.target.conditions.contains(C::Outlined) => continue,
                C::Prone if self.within_5ft => Effect::Advantage,
                C::Prone | C::Invisible => Effect::Disadvantage,
                C::Dodging if self.target.can_dodge() && self.target.sees(self.attacker) => Effect::Disadvantage,
                _ => continue,
            };
            found(Factor::new(Party::Other, condition.name(), effect));
            if self.within_5ft && matches!(condition, C::Paralyzed | C::Unconscious) {
                found(Factor::new(Party::Other, condition.name(), Effect::AlwaysCritical));
            }
        }
        if self.long_range {
            found(Factor::new(Party::Roller, "at long range", Effect::Disadvantage));
        }
        if self.pack_tactics {
            found(Factor::new(Party::Roller, Feature::PackTactics.title(), Effect::Advantage));
        }
        if self.cover != Cover::None {
            found(Factor::new(Party::Other, "behind cover", Effect::Against(self.cover.bonus())));
        }
        if self.target.features.contains(Feature::Adamantine) {
            found(Factor::new(Party::Other, Feature::Adamantine.title(), Effect::NeverCritical));
        }
    }
}

/// Who saves against what.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveSituation {
    /// The edition in play.
    pub edition: Edition,
    /// The one saving.
    pub target: Stance,
    /// The one who forces the save.
    pub caster: Stance,
    /// The ability; a death save has none.
    pub ability: Option<Ability>,
    /// The effect is a spell or other magic.
    pub magical: bool,
    /// The save is to keep concentration.
    pub concentration: bool,
    /// The cover of the one saving.
    pub cover: Cover,
    /// What the saving attack counts as. Leave it at `Neither` unless the caster holds the die.
    pub counts_as: RollsCountAs,
}

impl SaveSituation {
    /// A save against something that is not magical, in the open.
    #[inline]
    pub fn new(edition: Edition, target: Stance, ability: Option<Ability>) -> Self {
        Self { edition, target, ability, ..Self::default() }
    }

    /// The sum of its factors.
    #[inline]
    pub fn terms(&self) -> Terms {
        let mut terms = Terms::default();
        self.factors(|factor| terms.add(factor.effect));
        terms
    }

    /// Hands `found` everything that bears on the roll.
    #[inline]
    pub fn factors(&self, mut found: impl FnMut(Factor)) {
        self.target.own_roll(Kind::Save, self.edition, &mut found);
        self.caster.held_roll(self.counts_as, Kind::Attack, &mut found);
        let mut note = |cause, effect| found(Factor::new(Party::Roller, cause, effect));
        let dexterity = self.ability == Some(Ability::Dex);
        let bodily = dexterity || self.ability == Some(Ability::Str);
        for condition in self.target.conditions.iter() {
            match condition {
                _ if bodily && condition.leaves_helpless() => note(condition.name(), Effect::Fails),
                Condition::Restrained if dexterity => note(condition.name(), Effect::Disadvantage),
                Condition::Dodging if dexterity && self.target.can_dodge() => note(condition.name(), Effect::Advantage),
                _ => {}
            }
        }
        if dexterity && self.cover != Cover::None {
            note("behind cover", Effect::Bonus(self.cover.bonus()));
        }
        for feature in self.target.features.iter() {
            let effect = match feature {
                Feature::MagicResistance if self.magical => Effect::Advantage,
                Feature::WarCaster if self.concentration => Effect::Advantage,
                Feature::Evasion if dexterity && self.can_evade() => Effect::Evasion,
                _ => continue,
            };
            note(feature.title(), effect);
        }
    }

    fn can_evade(&self) -> bool {
        self.edition == Edition::E2014 || !self.target.is_incapacitated()
    }
}
