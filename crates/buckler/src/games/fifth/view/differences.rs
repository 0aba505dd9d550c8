//! How two states of a fight differ, for the preview of a fix.

use super::{ResourceView, combatant::condition_names, title};
use crate::games::fifth::{Combatant, Fifth, Sheet};

pub fn differences(before: &Fifth, after: &Fifth) -> Vec<String> {
    let mut lines = Vec::new();
    for (now, sheet) in after.combatants() {
        match before.cast.get(&now.id) {
            Some(was) => lines.extend(changes(was, now, sheet).map(|change| format!("{}: {change}", now.name))),
            None => lines.push(format!("{} is at the table", now.name)),
        }
    }
    lines.extend(
        before.cast.iter().filter(|was| after.cast.get(&was.id).is_none()).map(|was| format!("{} is gone", was.name)),
    );
    if let Some(turn) = after.scene.turn.as_ref().filter(|_| after.acting() != before.acting()) {
        lines.push(format!("It is {}'s turn", after.name(turn)));
    }
    for (one, other, word) in [(after, before, "Now waiting"), (before, after, "No longer waiting")] {
        let only_here = one.prompts.iter().filter(|prompt| {
            other.prompts.get(&prompt.id).is_none_or(|same| title(other, &same.ask) != title(one, &prompt.ask))
        });
        lines.extend(only_here.map(|prompt| format!("{word}: {}", title(one, &prompt.ask))));
    }
    lines
}

fn changes(was: &Combatant, now: &Combatant, sheet: &Sheet) -> impl Iterator<Item = String> {
    fn moved<T: PartialEq + std::fmt::Display>(was: T, now: T, unit: &str) -> Option<String> {
        (was != now).then(|| format!("{was} → {now} {unit}").trim_end().to_owned())
    }
    let (had, has) = (condition_names(was), condition_names(now));
    let gained: Vec<_> = has.iter().filter(|name| !had.contains(name)).map(|name| format!("now {name}")).collect();
    let lost: Vec<_> = had.iter().filter(|name| !has.contains(name)).map(|name| format!("no longer {name}")).collect();
    let resources = ResourceView::all(was, sheet).into_iter().zip(ResourceView::all(now, sheet));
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
