//! Traits that keep a monster alive: absorption, last stands, and those that many share figures and all.

use buckler_fifth::language::{Amount, Change, Cost, Does, Predicate, Stat, Step, Trigger, Verb, Whom, Window};
use buckler_rules::d20::DamageType;

use super::drains::damage_taken;
use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::{self, Text};

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if reader.place != Place::Passive {
        return None;
    }
    if let Some(id) = feature(text) {
        reader.out.feature = Some(id.to_owned());
        return Some(());
    }
    if reader.out.feature.is_some() {
        let rest = wording!(
            r"on a success(?:ful save)?, @ drops to 1 hp instead$|it can't use this trait if it is incapacitated$"
        );
        return text.skip(rest).then_some(());
    }
    if let Some(found) = text.take(wording!(
        r"(?:whenever|when|if) @ is subjected to (<type>) damage, it (?:takes no damage and (?:instead )?)?regains "
        r"(?:a number of )?hp equal to the (?:<type> )?damage dealt"
    )) {
        let kind: DamageType = found[1].parse().ok()?;
        let heal = Step::from(Does::Heal(damage_taken(Some(&found[1]))?)).to(Whom::Bearer);
        let only_if = vec![Predicate::Deals(text::named(&found[1]))];
        reader.out.triggers.push(Trigger { only_if, ..Trigger::on(Window::BeforeDamage, vec![heal]) });
        return reader.give(Change::Immune(vec![kind.into()]));
    }
    if let Some(found) = text
        .take(wording!(r"if @ takes (\d+) damage or less that would reduce it to 0 hp, it is reduced to 1 hp instead"))
    {
        let is_slight = Predicate::AtLeast(Box::new([Amount::number(found[1].parse().ok()?), Stat::Damage.into()]));
        let costs = reader.entry.usage.map(|_| Cost::Use).into_iter().collect();
        let stays_up = vec![Step::from(Does::Do(Verb::StayUp)).to(Whom::Bearer)];
        reader.out.triggers.push(Trigger {
            only_if: vec![is_slight],
            costs,
            ..Trigger::on(Window::Dropping, stays_up)
        });
        return Some(());
    }
    let found = text.take(wording!(r"(?:can't be|is immune to being) (<conditions>)$"))?;
    reader.give(Change::CannotBe(text::named(&found[1])))
}

/// The built-in ability that a whole sentence is.
fn feature(text: &mut Text) -> Option<&'static str> {
    let wordings = [
        ("legendary-resistance", wording!(r"(?:if|when) @ fails a save, it can choose to succeed instead$")),
        ("magic-resistance", wording!(r"@ has advantage on saves against spells and (?:other )?magic(?:al)? effects$")),
        (
            "pack-tactics",
            wording!(
                r"@ has advantage on (?:an attack roll|attack rolls) against a (?:creature|target) if at least one of (?:@'s|its) "
                r"allies is within 5 feet of the (?:creature|target) and (?:the|that) ally isn't incapacitated$"
            ),
        ),
        (
            "undead-fortitude",
            wording!(
                r"if damage reduces @ to 0 hp, it (?:must make|makes) a constitution save (?:with a dc of|\(dc) 5 ?(?:\+|plus) ?"
                r"the damage taken[,)] unless the damage is radiant or from a critical hit$"
            ),
        ),
        (
            "evasion",
            wording!(
                r"if @ is subjected to an effect that allows it to make a dexterity save to take only half damage, (?:@|it) "
                r"instead takes no damage if it succeeds on the save,? and only half damage if it fails$"
            ),
        ),
    ];
    wordings.into_iter().find(|(_, wording)| text.skip(wording)).map(|(id, _)| id)
}
