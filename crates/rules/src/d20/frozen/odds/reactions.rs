//! Every way that one attack can end, once the defender has had their say.

use super::{Strike, Target, tally, throws};
use crate::d20::{Attack, AttackOutcome, Edge, Edition, Feature, Reaction, Remedy, Roll};

/// What the defender has spent this round, and what it still gives them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Spent {
    reaction: bool,
    luck: bool,
    armor: i32,
    armor_is_melee_only: bool,
}

/// The damage that an attack goes on to deal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Landing {
    pub critical: bool,
    pub softened: Option<Remedy>,
}

pub(super) type Endings = Vec<((Spent, Option<Landing>), u64)>;

/// Every die that a reaction rolls divides this, so each step can split a weight evenly.
const EVERY_DIE: u64 = 120;

/// The state of one defense on its way through the defender's features.
#[derive(Clone, Copy)]
struct Defense {
    face: u32,
    extra: i32,
    spent: Spent,
    weight: u64,
}

pub(super) fn endings(strike: &Strike, target: &Target, mut spent: Spent) -> Endings {
    let mut attack = strike.roll.test();
    if target.edition == Edition::E2024 && target.reactions.contains(Feature::Lucky) && !spent.luck {
        let already_hindered = attack.edge == Edge::Disadvantage || strike.terms.disadvantage;
        if !already_hindered {
            attack.edge = Edge::new(attack.edge == Edge::Advantage, true);
            spent.luck = true;
        }
    }
    let of = |feature| Reaction::of(feature, target.edition, strike.blow, target.level, target.dexterity);
    let mut reactions: Vec<_> = target.reactions.iter().filter_map(of).collect();
    // Luck costs no reaction, so it goes first. Then what is sure to stop the hit, what may, and what only softens it.
    reactions.sort_by_key(|reaction| match reaction.remedy {
        _ if !reaction.takes_reaction => (0, 0),
        Remedy::Armor { bonus, .. } => (1, bonus),
        Remedy::Die(_) | Remedy::NewD20 => (2, 0),
        Remedy::Halve | Remedy::Reduce(_) => (3, 0),
    });

    let roll = strike.roll.with_test(attack);
    let lasting = if spent.armor_is_melee_only && strike.blow.ranged { 0 } else { spent.armor };
    let mut endings = Endings::new();
    for throw in throws(&roll, &strike.terms, strike.foretold) {
        let (extra, weight) = (throw.extra - roll.mirror(lasting), throw.weight * EVERY_DIE * EVERY_DIE);
        answer(&roll, &reactions, Defense { face: throw.face, extra, spent, weight }, &mut endings);
    }
    endings
}

fn answer(roll: &Roll<Attack>, reactions: &[Reaction], defense: Defense, endings: &mut Endings) {
    let helped_by = |amount| defense.extra - roll.mirror(amount);
    let outcome = roll.resolve(defense.face, defense.extra).outcome;
    if !outcome.hits() {
        return tally(endings, (defense.spent, None), defense.weight);
    }
    let landing = |softened| Some(Landing { critical: outcome == AttackOutcome::CriticalHit, softened });
    let could_help = |reaction: &&Reaction| {
        let spent = if reaction.takes_reaction { defense.spent.reaction } else { defense.spent.luck };
        !spent && reaction.remedy.could_help(true, |bonus| roll.resolve(defense.face, helped_by(bonus)).outcome.hits())
    };
    let Some(reaction) = reactions.iter().find(could_help) else {
        return tally(endings, (defense.spent, landing(None)), defense.weight);
    };

    let mut spent = defense.spent;
    *(if reaction.takes_reaction { &mut spent.reaction } else { &mut spent.luck }) = true;
    let mut go_on = |face, extra, spent, ways: u32| {
        answer(roll, reactions, Defense { face, extra, spent, weight: defense.weight / u64::from(ways) }, endings);
    };
    match reaction.remedy {
        Remedy::Armor { bonus, lasts, melee_only } => {
            let lasting = Spent { armor: bonus, armor_is_melee_only: melee_only, ..spent };
            go_on(defense.face, helped_by(bonus), if lasts { lasting } else { spent }, 1);
        }
        Remedy::Die(sides) => (1..=sides).for_each(|face| go_on(defense.face, helped_by(face as i32), spent, sides)),
        Remedy::NewD20 => (1..=20).for_each(|face| go_on(roll.hindered(defense.face, face), defense.extra, spent, 20)),
        Remedy::Halve | Remedy::Reduce(_) => tally(endings, (spent, landing(Some(reaction.remedy))), defense.weight),
    }
}
