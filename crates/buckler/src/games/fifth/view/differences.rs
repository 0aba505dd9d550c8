//! How two states of a fight differ, for the preview of a fix.

use super::{ResourceView, combatant::condition_names};
use crate::games::fifth::{Combatant, State};

pub fn differences(before: &State, after: &State) -> Vec<String> {
    let mut lines = Vec::new();
    for now in after.combatants.iter() {
        match before.combatants.get(&now.id) {
            Some(was) => {
                lines.extend(changes((before, was), (after, now)).map(|change| format!("{}: {change}", now.name)))
            }
            None => lines.push(format!("{} is at the table", now.name)),
        }
    }
    lines.extend(
        before
            .combatants
            .iter()
            .filter(|was| after.combatants.get(&was.id).is_none())
            .map(|was| format!("{} is gone", was.name)),
    );
    if let Some(turn) = after.scene.turn.as_ref().filter(|_| after.acting() != before.acting()) {
        lines.push(format!("It is {}'s turn", after.name(turn)));
    }
    for (one, other, word) in [(after, before, "Now waiting"), (before, after, "No longer waiting")] {
        let is_there = |view: &super::PromptView| {
            other.prompts().iter().any(|same| same.gm.id == view.id && same.gm.title == view.title)
        };
        lines.extend(
            one.prompts()
                .iter()
                .filter(|prompt| !is_there(&prompt.gm))
                .map(|prompt| format!("{word}: {}", prompt.gm.title)),
        );
    }
    lines
}

fn changes(
    (before, was): (&State, &Combatant),
    (after, now): (&State, &Combatant),
) -> impl Iterator<Item = String> + use<> {
    fn moved<T: PartialEq + std::fmt::Display>(was: T, now: T, unit: &str) -> Option<String> {
        (was != now).then(|| format!("{was} → {now} {unit}").trim_end().to_owned())
    }
    let (had, has) = (condition_names(&before.rulebook, was), condition_names(&after.rulebook, now));
    let gained: Vec<_> = has.iter().filter(|name| !had.contains(name)).map(|name| format!("now {name}")).collect();
    let lost: Vec<_> = had.iter().filter(|name| !has.contains(name)).map(|name| format!("no longer {name}")).collect();
    let resources = ResourceView::all(&before.rulebook, was)
        .into_iter()
        .zip(ResourceView::all(&after.rulebook, now))
        .filter(|(was, now)| was.name == now.name);
    [
        moved(was.vitals.hp, now.vitals.hp, "HP"),
        moved(was.vitals.temp_hp, now.vitals.temp_hp, "temporary HP"),
        moved(was.vitals.life, now.vitals.life, ""),
        moved(was.vitals.failures, now.vitals.failures, "death saves failed"),
        moved(u8::from(!was.reaction_used), u8::from(!now.reaction_used), "reaction"),
    ]
    .into_iter()
    .flatten()
    .chain(gained)
    .chain(lost)
    .chain(resources.filter_map(|(was, now)| moved(was.left, now.left, &now.name)))
}
