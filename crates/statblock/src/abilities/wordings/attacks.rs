//! An attack's own sentence, and what adds to its damage: charges, and blows at the unwary.

use buckler_fifth::language::{Change, Cost, Modifier, Predicate, Role, Selector, Trigger, Whom, Window, id_of};

use super::{circumstances, edges};
use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if reader.entry.attack.is_some() && reader.place == Place::Use && !reader.has_met_hit_damage {
        let left = text.0.len();
        let played = opening(reader, text);
        if text.0.len() < left {
            return played;
        }
    }
    if let Some(found) = text.take(wording!(r"takes an (?:extra|additional) (<damage>)(?: from the attack)?")) {
        let extra = Modifier::from(Change::Damage(text::damage(&found[1])?));
        let hits = match reader.out.triggers.last() {
            Some(trigger) if reader.place == Place::Trigger && trigger.role == Role::Source => trigger.only_if.clone(),
            _ => (reader.entry.attack.is_some() && reader.place == Place::Use).then(Vec::new)?,
        };
        reader.out.modifiers.push(extra.only_if(hits));
        reader.is_moment_used = true;
        return Some(());
    }
    if let Some(found) = text.take(wording!(
        r"if @ moves at least (\d+) feet straight towards? an? (?:target|creature) and then hits it with (?:an?|its) "
        r"([a-z ]+?)(?: attack)? (?:on|during) the same turn"
    )) {
        let charging = reader.fact(&format!("charging at least {} feet", &found[1]))?;
        let stem = found[2].trim_end_matches('s');
        let mut attacks = reader.monster.attacks().map(|(entry, _)| id_of(&entry.name));
        let weapon = attacks.find(|id| id.starts_with(&id_of(stem)))?;
        open_on_hit(reader, vec![charging, Predicate::From(weapon)]);
        return Some(());
    }
    if text.skip(wording!(r"if @ surprises a creature and hits it with an attack during the first round of combat")) {
        let surprising = reader.fact("attacking someone whom it has surprised, in the first round")?;
        open_on_hit(reader, vec![surprising]);
        return Some(());
    }
    if let Some(found) = text.take(wording!(
        r"(?:once per turn, @ can deal|@ deals) an extra (<damage>) (?:to a creature it hits|when it hits a target) with a "
        r"weapon attack (?:(and has advantage on the attack roll, or when)|if) <target> is within 5 feet of an ally of @ "
        r"that isn't incapacitated(?: and @ doesn't have disadvantage on the attack roll)?"
    )) {
        let ally = reader.fact("attacking someone who has its ally beside them")?;
        reader.out.fact.as_mut()?.simulated = Some(true);
        let opening = if found.get(2).is_some() { Predicate::Any(vec![Predicate::Advantage, ally]) } else { ally };
        reader.out.triggers.push(Trigger {
            role: Role::Source,
            only_if: vec![Predicate::Weapon, opening],
            costs: vec![Cost::Turn],
            modifiers: vec![Change::Damage(text::damage(&found[1])?).into()],
            ..Trigger::on(Window::DamageRoll, Vec::new())
        });
        return Some(());
    }
    if text.skip(wording!(r"<any>*\((?:already )?included in (?:the|its) attacks?(?: below)?\)$")) {
        reader.tell("Its attacks' figures include this.");
        return Some(());
    }
    text.take(wording!(r"@'s (?:weapon )?attacks (?:are|count as) magical"))?;
    reader.tell("Its weapons count as magic.");
    Some(())
}

fn open_on_hit(reader: &mut Reader, only_if: Vec<Predicate>) {
    reader.open(Trigger { role: Role::Source, only_if, ..Trigger::on(Window::AfterHit, Vec::new()) }, Whom::Target);
}

/// All up to the hit's damage, whose figures the entry has already.
fn opening(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if text.skip(wording!(r"\(with advantage")) {
        let only_if = circumstances::condition(reader, text)?;
        reader.out.modifiers.push(edges::advantage(Selector::Attack).only_if(only_if));
        return text.skip(wording!(r"\)")).then_some(());
    }
    if let Some(found) = text.take(wording!(r"(?:one|up to [a-z]+) ([-a-z@', ]*?)(?:$|hit:)")) {
        let is_anyone = wording!(r"(?:target|creature)s? ?$").is_match(&found[1]);
        return if is_anyone { Some(()) } else { super::saves::aim(reader, &found[1]) };
    }
    if text.skip(wording!(
        r"(?:melee|ranged)[a-z ]{0,24}attack(?: roll)?:|[-+] ?\d+(?: to hit)?|(?:or )?(?:reach|range) [0-9/]+(?: feet| ft)?|hit:"
    )) {
        return Some(());
    }
    text.take(wording!(r"(?:<target> takes )?<damage>"))?;
    reader.has_met_hit_damage = true;
    let attack = reader.entry.attack.as_ref()?;
    if !attack.alternatives.is_empty() && text.skip(wording!(r"(?:in melee)?,? ?(?:or|plus) <damage>")) {
        // A grip or a distance is the GM's pick among the alternatives.
        let is_picked = text.skip(wording!(
            r"(?:if|when) (?:used|wielded) (?:with|in) (?:two|both) hands(?: to make a melee attack)?|at range|while enlarged"
        ));
        if !is_picked {
            reader.out.alternative_if = circumstances::condition(reader, text)?;
        }
        text.skip(wording!(r",? ?plus <damage>"));
    }
    Some(())
}
