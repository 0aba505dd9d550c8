//! What a report must own up to: what it assumed of this fight, and what it left out.

use buckler_fifth::engine::Fight;
use buckler_fifth::language::{Definition, Does, Part, Played, Step, Window, same_name};
use buckler_rules::d20::Condition;
use buckler_statblock::Section;

use super::play::{Aim, MONSTERS, Move, PARTY, does_anything};
use super::{Census, Plan, Rest, report::Gap, setup::Member};
use crate::games::fifth::Tactics;

/// A hero with more, and no level, has had it left out.
const MOST_HP_AT_LEVEL_1: i32 = 20;

impl Plan {
    /// The assumptions that bear on this fight, as sentences.
    pub(super) fn assumptions(&self) -> Vec<String> {
        let (lineup, fight) = (&self.lineup, self.lineup.opening());
        let whom = |team: usize| match lineup.tactics[team] {
            Tactics::Focus => "the foe with the fewest HP left (focus)",
            Tactics::Spread => "the foe with the most HP left (spread)",
            Tactics::Random => "any foe (random)",
            Tactics::Likely if team == PARTY => "the weakest foe in reach (likely)",
            Tactics::Likely => "one in front three times as often as one behind (likely)",
        };
        let mut all = vec![match whom(PARTY) == whom(MONSTERS) {
            true => format!("Both sides attack {}, and never the fallen.", whom(PARTY)),
            false => format!("The party attacks {}, and the monsters {}.", whom(PARTY), whom(MONSTERS)),
        }];
        if lineup.tactics.contains(&Tactics::Likely) {
            let back: Vec<_> = self.kinds().filter(|it| lineup.is_in_back(it.who.number)).map(Member::kind).collect();
            all.push(match back.is_empty() {
                true => "Everyone is in the front rank. There is no map, and no one flees.".into(),
                false => format!("In the back rank, and able to reach anyone: {}. No one flees.", back.join(", ")),
            });
        } else {
            all.push("There is no map: everyone can reach everyone, and no one flees.".into());
        }
        let is_a_day = !self.title.is_empty() || !self.stages.is_empty();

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
                !is_a_day && everyone().any(|who| !fight.profile(who).pools.is_empty()),
                "Slots and limited uses are spent freely: none is kept for later.",
            ),
            (
                is_a_day,
                "The party shares its slots and uses among the fights by their monsters' HP, until a hero drops or half of its HP are gone.",
            ),
            (
                is_a_day,
                "Between fights the fallen are healed, and so is anyone under half their HP, if it comes cheap.",
            ),
            (
                is_a_day && self.rest == Rest::Short,
                "In a short rest the fallen come round, and everyone spends Hit Dice.",
            ),
            (
                moves().any(|it| self.imposes_without_end(definition(it))),
                "A condition with no stated end lasts until the end of its victim's next turn.",
            ),
            (
                known.iter().any(|it| it.has(is_a_rider)),
                "Whatever can be added to a hit is, unless the hit should be enough.",
            ),
            (lineup.acting.is_some(), "The turn in progress is taken afresh, and open prompts are set aside."),
        ];
        all.extend(in_play.into_iter().filter(|(bears, _)| *bears).map(|(_, sentence)| sentence.to_owned()));
        all.push("After a win the dying are saved. After a wipe they roll their death saves alone.".into());
        all.push(format!("A fight still going after {} rounds is a draw.", lineup.round_limit));
        all
    }

    fn imposes_without_end(&self, definition: &Definition) -> bool {
        let is_harmful = |condition| condition != Condition::Prone && self.lineup.harmful.contains(condition);
        let mut endless = definition
            .lastings()
            .into_iter()
            .filter(|it| it.until.is_none() && it.repeats.is_none() && it.escape.is_none());
        definition.rounds.is_none()
            && !definition.concentration
            && endless.any(|it| it.conditions.iter().any(is_harmful))
    }

    /// The figures that bear on this fight and that a hero's sheet lacks, as they were taken to be.
    pub(super) fn assumed_of(&self, member: &Member) -> Vec<String> {
        let (who, sheet, lineup) = (&member.who, &member.sheet, &self.lineup);
        if !who.is_hero() {
            return Vec::new();
        }
        let (profile, fight) = (lineup.rulebook.profile(who.profile), lineup.opening());
        let moves = &lineup.repertoire(&fight, who.number).moves;
        let rank = if lineup.is_in_back(who.number) { "back" } else { "front" };
        let all = [
            (sheet.level <= 1 && who.vitals.max_hp > MOST_HP_AT_LEVEL_1, "level 1".into()),
            (sheet.saves.is_empty(), "saves +0".into()),
            (!sheet.spells.is_empty() && sheet.spell_dc.is_none(), format!("spell save DC {}", profile.spell_dc)),
            (!profile.counts_slots && moves.iter().any(|it| it.price.slot.is_some()), "slots without end".into()),
            (lineup.tactics[MONSTERS] == Tactics::Likely && member.is_in_back().is_none(), format!("{rank} rank")),
            (
                !self.stages.is_empty() && self.rest == Rest::Short && !moves.iter().any(|it| it.is_for_rests),
                "no Hit Dice".into(),
            ),
        ];
        all.into_iter().filter(|(lacks, _)| *lacks).map(|(_, assumed)| assumed).collect()
    }

    fn gaps_by(&self, what: impl Fn(&Fight, &Member) -> Vec<String>) -> Vec<Gap> {
        let fight = self.lineup.opening();
        let gap = |member: &Member| Gap { who: member.kind().to_owned(), what: what(&fight, member) };
        self.kinds().map(gap).filter(|gap| !gap.what.is_empty()).collect()
    }

    /// Each kind of combatant that could have chosen to use something and never did, with the names of those things.
    pub(super) fn unused(&self, census: &Census) -> Vec<Gap> {
        self.gaps_by(|fight, member| {
            let (used, moves) = (census.used_by(self, member), &self.lineup.repertoire(fight, member.who.number).moves);
            let is_for_rests = |ability| moves.iter().any(|it| it.frame.origin.ability == ability && it.is_for_rests);
            let known = fight.profile(member.who.number).abilities.iter().map(|known| known.ability);
            let idle = known.filter(|ability| used.iter().all(|(it, _)| it != ability) && !is_for_rests(*ability));
            let idle = idle.map(|ability| fight.rulebook.definition(ability)).filter(|it| is_chosen(it));
            distinct(idle.map(|it| it.name.clone()).filter(|name| !name.is_empty()))
        })
    }

    /// Each kind of combatant that has something which cannot be played, or only in part, with the names of those things.
    pub(super) fn not_modelled(&self) -> Vec<Gap> {
        self.gaps_by(|fight, member| self.gaps(fight, member))
    }

    fn gaps(&self, fight: &Fight, member: &Member) -> Vec<String> {
        let (who, sheet) = (&member.who, &member.sheet);
        let (profile, moves) = (fight.profile(who.number), self.lineup.repertoire(fight, who.number).played());
        let definitions = profile.abilities.iter().map(|known| fight.rulebook.definition(known.ability));
        let mut gaps = Vec::new();
        for definition in definitions.clone().filter(|definition| !definition.name.is_empty()) {
            let spends_it = |other: &Definition| other.spends.as_ref().is_some_and(|pool| definition.is_called(pool));
            match definition.played() {
                Played::None if !definitions.clone().any(spends_it) => gaps.push(definition.name.clone()),
                Played::Part => gaps.push(format!("part of {}", definition.name)),
                _ => {}
            }
        }
        let blocks = || member.stat_block.iter();
        let entries = blocks().flat_map(|block| &block.entries).filter(|entry| {
            let has_a_key = entry.regeneration.is_some() || sheet.action(&entry.name).is_some();
            let lists_spells = entry.spellcasting.is_some() && entry.section != Section::Legendary;
            let name = entry.name.split(" (").next().unwrap_or_default();
            let is_an_ability = definitions.clone().any(|it| it.is_called(name) || same_name(&it.name, &entry.name));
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

/// Whether it is played, and only when its bearer says so.
fn is_chosen(definition: &Definition) -> bool {
    let is_offered = definition.triggers.iter().any(|trigger| trigger.is_offered() && does_anything(trigger));
    let is_story = |step: &Step| matches!(step.does, Does::Story(_) | Does::ByHand(_));
    let is_taken = !definition.steps(true).iter().all(is_story) || !definition.routines.is_empty();
    definition.played() != Played::None && (is_offered || is_taken)
}

fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    all.fold(Vec::new(), |mut kept, one| {
        if !kept.contains(&one) {
            kept.push(one);
        }
        kept
    })
}
