//! What a report must own up to: what it assumed of this fight, and what it left out.

use buckler_rules::d20::{Condition, Edition, Feature};
use buckler_statblock::Section;

use super::{Fighter, Kit, MONSTERS, Move, PARTY, Plan};
use crate::games::fifth::Tactics;

impl Plan {
    /// The assumptions that bear on this fight, as sentences.
    pub(in crate::sim) fn assumptions(&self) -> Vec<String> {
        let whom = |side: usize| match self.tactics[side] {
            Tactics::Focus => "the foe with the fewest HP left (focus)",
            Tactics::Spread => "the foe with the most HP left (spread)",
            Tactics::Random => "any foe (random)",
        };
        let mut all = vec![match self.tactics[PARTY] == self.tactics[MONSTERS] {
            true => format!("Both sides attack {}, and never the fallen.", whom(PARTY)),
            false => format!("The party attacks {}, and the monsters {}.", whom(PARTY), whom(MONSTERS)),
        }];
        all.push("There is no map: everyone can reach everyone, and no one flees.".into());
        let moves = || self.kits.iter().flat_map(Kit::played);
        let areas = moves().filter(|it| it.action.area.is_some() && it.is_hostile());
        let areas = distinct(areas.map(|it| format!("{} {}", it.action.name, it.reach)));
        if !areas.is_empty() {
            all.push(format!("Foes caught in an area, at most: {}.", areas.join(", ")));
        }
        let endless = |it: &Move| {
            let on_a_save =
                it.action.save.iter().filter(|save| !save.repeats).map(|save| (save.conditions, save.until));
            let mut imposed = on_a_save.chain([(it.action.conditions, it.action.until)]);
            it.action.rounds.is_none()
                && imposed.any(|(all, until)| until.is_none() && !all.without(Condition::Prone).is_empty())
        };
        let anyone = |has: fn(&Kit) -> bool| self.kits.iter().any(has);
        let in_play = [
            (
                moves().any(|it| !it.costs.is_empty()),
                "Slots and limited uses are spent freely: none is kept for later.",
            ),
            (moves().any(endless), "A condition with no stated end lasts until the end of its victim's next turn."),
            (
                anyone(|kit| !kit.sheet.riders.is_empty()),
                "Riders such as Sneak Attack apply whenever they can be paid for.",
            ),
            (
                anyone(|kit| kit.sheet.features.contains(Feature::PackTactics)),
                "Pack Tactics holds while an ally is up.",
            ),
            (anyone(|kit| kit.sheet.regeneration > 0), "Nothing stops regeneration, but it never raises the dead."),
            (self.underway.is_some(), "The turn in progress is taken afresh, and open prompts are set aside."),
        ];
        all.extend(in_play.into_iter().filter(|(bears, _)| *bears).map(|(_, sentence)| sentence.to_owned()));
        all.push("After a win the dying are saved. After a wipe they roll their death saves alone.".into());
        all.push(format!("A fight still going after {} rounds is a draw.", self.scene.simulation.round_limit));
        all
    }

    /// Each kind of combatant that has something which was not played, with the names of those things.
    pub(in crate::sim) fn not_modelled(&self) -> Vec<(String, Vec<String>)> {
        let gaps = self.fighters.iter().map(|fighter| (fighter.member.kind().to_owned(), self.gaps(fighter)));
        distinct(gaps.filter(|(_, gaps)| !gaps.is_empty()))
    }

    fn gaps(&self, fighter: &Fighter) -> Vec<String> {
        let (kit, who) = (&self.kits[fighter.kit], &fighter.member.who);
        let sheet = &kit.sheet;
        let played = distinct(kit.played().map(|it| it.action.name.as_str()));
        let is_played = |name: &str| {
            let is_feature = name.parse().is_ok_and(|feature| sheet.features.contains(feature));
            let has_options = || kit.played().any(|it| it.action.option_of.as_deref() == Some(name));
            is_feature || played.iter().any(|played| played.eq_ignore_ascii_case(name)) || has_options()
        };
        let entries = fighter.member.stat_block.iter().flat_map(|block| &block.entries).filter(|entry| {
            let on_the_sheet = entry.regeneration.is_some() || entry.name.starts_with("Legendary Resistance");
            let lists_spells = entry.spellcasting.is_some() && entry.section != Section::Legendary;
            !on_the_sheet && !lists_spells && matches!(entry.section, Section::Trait | Section::Legendary)
        });
        let named = (entries.map(|entry| &entry.name))
            .chain(sheet.all_actions().map(|action| &action.name))
            .chain(sheet.spells.iter().map(|spell| &spell.name));
        let mut gaps: Vec<_> = named.filter(|name| !name.is_empty() && !is_played(name)).cloned().collect();

        for it in kit.played().filter(|it| !it.again) {
            let action = &it.action;
            if action.concentration && it.deals_damage() && !it.lasts {
                gaps.push(format!("{} after its first round", action.name));
            }
            gaps.extend(action.alternatives.iter().map(|other| format!("{} ({})", action.name, other.when)));
        }
        gaps.extend(
            sheet
                .features
                .iter()
                .filter_map(|feature| match feature {
                    Feature::Lucky if fighter.is_hero && self.scene.edition == Edition::E2014 => {
                        Some("Lucky but on defenses")
                    }
                    Feature::SilveryBarbs if fighter.is_hero => Some("Silvery Barbs on saving attacks"),
                    Feature::Lucky => Some(feature.title()),
                    _ if !fighter.is_hero && super::kit::REACTIONS.contains(&feature) => Some(feature.title()),
                    _ => None,
                })
                .map(String::from),
        );
        let spends_slots =
            kit.played().any(|it| it.action.slot.is_some() || it.extras.iter().any(|extra| extra.dice.len() > 1))
                || kit.reactions.iter().any(|(feature, _)| feature.cost() == buckler_rules::d20::Cost::Slot);
        let others = [
            (!who.portent.is_empty(), "Portent"),
            (who.hidden, "being hidden"),
            (spends_slots && sheet.slots.is_empty(), "running out of slots (the sheet lists none)"),
            (!kit.played().any(Move::is_hostile), "any way to attack (the sheet has none)"),
        ];
        gaps.extend(others.into_iter().filter(|(has, _)| *has).map(|(_, name)| name.to_owned()));
        let unspent = who.effects.iter().filter(|effect| effect.buff.inspiration || effect.buff.die.is_some());
        gaps.extend(unspent.map(|effect| effect.name.clone()));
        gaps.extend(
            fighter
                .member
                .stat_block
                .iter()
                .flat_map(|block| &block.unread)
                .map(|unread| format!("part of {}", unread.place)),
        );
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
