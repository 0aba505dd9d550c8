//! What a report must own up to: what it assumed of this fight, and what it left out.

use buckler_fifth::engine::{AbilityId, Fight};
use buckler_fifth::language::{Definition, Part, Played, Window, same_name};
use buckler_rules::d20::Condition;
use buckler_statblock::Section;

use super::play::{Aim, MONSTERS, Move, PARTY, does_anything};
use super::{Plan, report::Gap, setup::Member};
use crate::games::fifth::Tactics;

impl Plan {
    /// The assumptions that bear on this fight, as sentences.
    pub(super) fn assumptions(&self) -> Vec<String> {
        let (lineup, fight) = (&self.lineup, self.lineup.opening());
        let whom = |team: usize| match lineup.tactics[team] {
            Tactics::Focus => "the foe with the fewest HP left (focus)",
            Tactics::Spread => "the foe with the most HP left (spread)",
            Tactics::Random => "any foe (random)",
        };
        let mut all = vec![match lineup.tactics[PARTY] == lineup.tactics[MONSTERS] {
            true => format!("Both sides attack {}, and never the fallen.", whom(PARTY)),
            false => format!("The party attacks {}, and the monsters {}.", whom(PARTY), whom(MONSTERS)),
        }];
        all.push("There is no map: everyone can reach everyone, and no one flees.".into());

        let everyone = || self.cast.iter().map(|member| member.who.number);
        let moves = || everyone().flat_map(|who| lineup.repertoire(&fight, who).played());
        let definition = |it: &Move| fight.rulebook.definition(it.frame.origin.ability);
        let areas = moves().filter(|it| definition(it).area.is_some() && it.aim == Aim::Foes);
        let areas = distinct(areas.map(|it| format!("{} {}", definition(it).name, it.reach)));
        if !areas.is_empty() {
            all.push(format!("Foes caught in an area, at most: {}.", areas.join(", ")));
        }
        let known = everyone().flat_map(|who| &fight.profile(who).abilities);
        let known = distinct(known.map(|known| known.ability)).into_iter().map(|it| fight.rulebook.definition(it));
        let known: Vec<_> = known.collect();
        for (name, fact) in known.iter().filter_map(|it| Some((&it.name, it.fact.as_ref()?))) {
            let who = if fact.simulated.unwrap_or(fact.usually) { "everyone" } else { "no one" };
            all.push(format!("For {name}, {who} is taken to be {}.", fact.is));
        }
        let is_a_rider = |part: Part| matches!(part, Part::Trigger(it) if it.on == Window::DamageRoll);
        let in_play = [
            (
                everyone().any(|who| !fight.profile(who).pools.is_empty()),
                "Slots and limited uses are spent freely: none is kept for later.",
            ),
            (
                moves().any(|it| self.imposes_without_end(definition(it))),
                "A condition with no stated end lasts until the end of its victim's next turn.",
            ),
            (known.iter().any(|it| it.has(is_a_rider)), "Whatever can be added to a hit is, if it can be paid for."),
            (lineup.acting.is_some(), "The turn in progress is taken afresh, and open prompts are set aside."),
        ];
        all.extend(in_play.into_iter().filter(|(bears, _)| *bears).map(|(_, sentence)| sentence.to_owned()));
        all.push("After a win the dying are saved. After a wipe they roll their death saves alone.".into());
        all.push(format!("A fight still going after {} rounds is a draw.", lineup.round_limit));
        all
    }

    fn imposes_without_end(&self, definition: &Definition) -> bool {
        let is_harmful = |condition| condition != Condition::Prone && self.lineup.harmful.contains(condition);
        let mut endless = definition.lastings().into_iter().filter(|it| it.until.is_none() && it.repeats.is_none());
        definition.rounds.is_none()
            && !definition.concentration
            && endless.any(|it| it.conditions.iter().any(is_harmful))
    }

    /// Each kind of combatant that has something which was not played, or only in part, with the names of those things.
    pub(super) fn not_modelled(&self) -> Vec<Gap> {
        let fight = self.lineup.opening();
        let gap = |member: &Member| Gap { who: member.kind().to_owned(), what: self.gaps(&fight, member) };
        distinct(self.cast.iter().map(gap).filter(|gap| !gap.what.is_empty()))
    }

    fn gaps(&self, fight: &Fight, member: &Member) -> Vec<String> {
        let (who, sheet) = (&member.who, &member.sheet);
        let (profile, moves) = (fight.profile(who.number), self.lineup.repertoire(fight, who.number).played());
        let is_used = |ability: AbilityId| moves.clone().any(|it| it.frame.origin.ability == ability);
        let definitions =
            profile.abilities.iter().map(|known| (known.ability, fight.rulebook.definition(known.ability)));
        let mut gaps = Vec::new();
        for (ability, definition) in definitions.clone().filter(|(_, definition)| !definition.name.is_empty()) {
            let is_passive = !definition.modifiers.is_empty() || definition.triggers.iter().any(does_anything);
            let is_only_story = definition.then.is_empty() && definition.played() == Played::Whole;
            let lends_its_pool = definitions
                .clone()
                .any(|(other, it)| it.spends.as_ref().is_some_and(|pool| definition.is_called(pool)) && is_used(other));
            if !(is_used(ability) || is_passive || lends_its_pool || is_only_story && definition.routines.is_empty()) {
                gaps.push(definition.name.clone());
            } else if definition.played() == Played::Part {
                gaps.push(format!("part of {}", definition.name));
            }
        }
        let blocks = || member.stat_block.iter();
        let entries = blocks().flat_map(|block| &block.entries).filter(|entry| {
            let has_a_key = entry.regeneration.is_some() || sheet.action(&entry.name).is_some();
            let lists_spells = entry.spellcasting.is_some() && entry.section != Section::Legendary;
            let name = entry.name.split(" (").next().unwrap_or_default();
            let is_an_ability =
                definitions.clone().any(|(_, it)| it.is_called(name) || same_name(&it.name, &entry.name));
            !has_a_key
                && !lists_spells
                && !is_an_ability
                && matches!(entry.section, Section::Trait | Section::Legendary)
        });
        gaps.extend(entries.map(|entry| entry.name.clone()).filter(|name| !name.is_empty()));
        for action in sheet.all_actions() {
            gaps.extend(action.alternatives.iter().map(|other| format!("{} ({})", action.name, other.when)));
        }
        let others = [
            (!sheet.portent.is_empty(), "Portent"),
            (who.hidden, "being hidden"),
            (
                !profile.counts_slots && moves.clone().any(|it| it.price.slot.is_some()),
                "running out of slots (the sheet lists none)",
            ),
            (!moves.clone().any(|it| it.aim == Aim::Foes), "any way to attack (it has none that these foes feel)"),
        ];
        gaps.extend(others.into_iter().filter(|(has, _)| *has).map(|(_, name)| name.to_owned()));
        gaps.extend(blocks().flat_map(|block| &block.unread).map(|unread| format!("part of {}", unread.place)));
        distinct(gaps.into_iter())
    }
}

fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    all.fold(Vec::new(), |mut kept, one| {
        if !kept.contains(&one) {
            kept.push(one);
        }
        kept
    })
}
