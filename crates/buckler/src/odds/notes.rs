//! What an answer assumes or leaves out, in words.

use buckler_dice::Expr;
use buckler_dice::exact::DEPTH;
use buckler_fifth::engine::{AbilityId, Who};
use buckler_fifth::odds::{Answer, Duel, Omission};
use buckler_rules::d20::DamageType;

use super::explosion_note;

/// `dice` are those of the question's damage.
pub fn of<'a>(duel: &Duel, target: Who, answer: &Answer, dice: impl Iterator<Item = &'a Expr> + Clone) -> Vec<String> {
    let name = |ability: AbilityId| duel.rulebook.definition(ability).name.as_str();
    let mut notes = Vec::new();
    let mut note = |mut names: Vec<&str>, words: &str| {
        names.sort_unstable();
        names.dedup();
        notes.extend((!names.is_empty()).then(|| format!("{}: {words}.", names.join(", "))));
    };
    let used_on = |on: Who| {
        let used = duel.given.iter().filter(|(by, ability)| duel.used_on(*by, *ability) == Some(on));
        used.map(|(_, ability)| name(*ability)).collect()
    };
    note(used_on(target), "already in force, and never runs out of time");
    note(used_on(Duel::foe_of(target)), "already used on the foe, who failed any save");
    note(
        answer.taken.iter().copied().map(name).collect(),
        "used once a round, on the first hit that it could change, and never used up",
    );
    for (why, words) in [
        (Omission::Damage, "whatever depends on the damage taken or the HP left is left out"),
        (Omission::Concentration, "saves to keep concentration are left out"),
        (Omission::Turn, "what happens as a turn starts or ends is left out"),
        (Omission::Drain, "a death by a drained score is not counted as going down"),
        (Omission::Offer, "left out"),
    ] {
        note(answer.left_out.iter().filter(|it| it.why == why).map(|it| name(it.ability)).collect(), words);
    }
    note(answer.immune.iter().map(|condition| condition.name()).collect(), "the target is immune");

    let by_hand = answer.left_out.iter().filter(|it| it.why == Omission::ByHand).map(|it| it.ability);
    for ability in by_hand.chain(duel.given.iter().map(|(_, ability)| *ability)) {
        let left = duel.rulebook.definition(ability).left_to_the_table();
        notes.extend(left.map(|left| format!("Left out of {}: {left}", name(ability))));
    }

    let fight = duel.fresh();
    let profile = fight.profile(target);
    let has_affinities =
        [&profile.resistances, &profile.immunities, &profile.vulnerabilities].iter().any(|it| !it.is_empty());
    let is_untyped =
        |dice: &Expr| dice.parts().iter().any(|(label, _)| DamageType::of_label(*label) == DamageType::Untyped);
    if has_affinities && dice.clone().any(is_untyped) {
        notes
            .push("Resistances and the like do not apply to damage with no type. Give it one, as in 2d6[fire].".into());
    }
    notes.extend({ dice }.find_map(|dice| explosion_note(dice, DEPTH)));
    notes
}
