//! What each move is worth against each foe, so that choosing one in a fight is a look-up.
//!
//! It is reckoned in ordinary 5e, so that every rule set leads to the same choices.

use buckler_rules::d20::{Attack, Condition, Conditions, RuleSet, Save, SaveSituation, Stance};

use super::{Handful, Kit, Move};

/// How often a foe's attacks are taken to hit, in judging what stopping it is worth.
const USUAL_HIT: f32 = 0.6;

/// Against one target, in HP.
#[derive(Clone, Copy, Default)]
pub struct Worth {
    /// The damage to expect.
    pub harm: f32,
    /// The damage that its conditions may keep the target from dealing.
    pub hold: f32,
}

impl Worth {
    pub fn is_nothing(self) -> bool {
        self.harm + self.hold <= 0.0
    }
}

pub fn appraise(kits: &mut [Kit]) {
    let threats: Vec<_> = kits.iter().map(threat).collect();
    for kit in 0..kits.len() {
        for place in 0..kits[kit].moves.len() {
            let (it, side) = (&kits[kit].moves[place], kits[kit].side);
            let against = |(foe, threat): (&Kit, &f32)| (foe.side != side).then(|| worth(it, foe, *threat));
            let all: Vec<_> = kits.iter().zip(&threats).map(against).collect();
            let it = &mut kits[kit].moves[place];
            it.picky = all.iter().flatten().any(|worth| worth.is_nothing());
            it.worth = all.into_iter().map(Option::unwrap_or_default).collect();
        }
    }
}

/// Roughly the damage that a kit deals in a round.
fn threat(kit: &Kit) -> f32 {
    let nobody = Kit::default();
    let of_move = |place: &usize| {
        let it = &kit.moves[*place];
        let dice = it.hit.iter().chain(&it.blast).map(|[dice, _]| mean(dice, it, &nobody));
        dice.sum::<f32>() * f32::from(it.action.rays.unwrap_or(1)) / if it.costs.is_empty() { 1.0 } else { 2.0 }
    };
    kit.actions.iter().map(|choice| choice.iter().map(of_move).sum::<f32>() * USUAL_HIT).fold(1.0, f32::max)
}

fn worth(it: &Move, foe: &Kit, threat: f32) -> Worth {
    let action = &it.action;
    if action.spell && action.name.ends_with(" Person") && !foe.humanoid {
        return Worth::default();
    }
    let share = |counts: &dyn Fn(u32) -> bool| (1..=20).filter(|face| counts(*face)).count() as f32 / 20.0;
    let hits = action.bonus.map_or(1.0, |bonus| {
        let roll = Attack::new(bonus, foe.sheet.ac).under(RuleSet::CLASSIC);
        share(&|face| roll.resolve(face, 0).outcome.hits())
    });
    let (lands, portion) = action.save.as_ref().map_or((1.0, 1.0), |save| {
        let stance = Stance::new(Conditions::EMPTY, foe.sheet.features);
        let mut situation = SaveSituation::new(Default::default(), stance, Some(save.ability));
        situation.magical = action.is_magical();
        let roll = Save::new(foe.saves[save.ability as usize], save.dc.unwrap_or_default()).under(RuleSet::CLASSIC);
        let lands = share(&|face| roll.resolve(face, 0).outcome.lands());
        let lands = if situation.terms().advantage { lands * lands } else { lands };
        (
            lands,
            if save.full {
                1.0
            } else if save.half {
                0.5 + lands / 2.0
            } else {
                lands
            },
        )
    });
    let mean = |dice: &Option<[Handful; 2]>| dice.as_ref().map_or(0.0, |[dice, _]| mean(dice, it, foe));
    let extras: f32 = it.extras.iter().map(|extra| self::mean(&extra.dice[0][0], it, foe)).sum();
    let taken = it.conditions().iter().filter(|condition| !foe.sheet.condition_immunities.contains(*condition));
    let times = hits * f32::from(action.rays.unwrap_or(1));
    Worth {
        harm: times * (mean(&it.hit) + extras + portion * mean(&it.blast)),
        hold: hits * lands * threat * taken.map(rounds_lost).fold(0.0, f32::max),
    }
}

/// How many rounds of its damage a condition is taken to cost its bearer.
fn rounds_lost(condition: Condition) -> f32 {
    match condition {
        _ if condition.incapacitates() => 1.5,
        Condition::Blinded | Condition::Restrained => 0.6,
        Condition::Frightened | Condition::Poisoned | Condition::Baned => 0.4,
        Condition::Prone => 0.1,
        _ => 0.0,
    }
}

fn mean(dice: &Handful, it: &Move, foe: &Kit) -> f32 {
    const SCALE: i32 = 16;
    let part = |(kind, dice): &(_, buckler_dice::Expr)| {
        let can_deal_any = dice.bounds().1.is_none_or(|most| most > 0);
        let scaled = (dice.average().clamp(0, 1_000_000) as i32 * SCALE).max(if can_deal_any { SCALE / 4 } else { 0 });
        foe.affinities.unwrap_or_default().adjust(*kind, scaled, it.action.source()) as f32 / SCALE as f32
    };
    dice.0.iter().map(part).sum()
}
