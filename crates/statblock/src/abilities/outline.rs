//! What cards and lists say of a monster's entries, and of how much of each is played.

use buckler_fifth::language::{Amount, Definition, Does, Kind, Outline, Played, Predicate, Step, id_of};
use buckler_fifth::packs;

use super::Reading;
use super::sheet::{Part, uses};
use super::text::shortened;
use crate::card::wording;
use crate::{Entry, Monster, Section};

/// How much of a sentence shows which one is meant.
const OPENING_WORDS: usize = 6;

impl Monster {
    /// What each of its entries does, and how much of that is played.
    #[doc(hidden)]
    pub fn outlines(&self) -> Vec<Outline> {
        let entries = self.entries.iter().zip(self.readings()).filter(|(entry, _)| entry.is_played());
        let mut outlines: Vec<_> = entries.map(|(entry, reading)| (entry, self.outline(entry, reading))).collect();
        // An entry that offers a choice of others is played as far as they are.
        let left = |(entry, outline): &(&Entry, Outline)| {
            let heading = entry.option_of.clone().filter(|_| !outline.by_hand.is_empty())?;
            Some((heading, format!("{}: {}", outline.name, outline.by_hand)))
        };
        for (heading, words) in outlines.iter().filter_map(left).take(64).collect::<Vec<_>>() {
            if let Some((_, outline)) = outlines.iter_mut().find(|(entry, _)| entry.name == heading) {
                outline.by_hand = format!("{} {words}", outline.by_hand).trim_start().to_owned();
                outline.played = Played::Part;
            }
        }
        outlines.into_iter().map(|(_, outline)| outline).collect()
    }

    fn outline(&self, entry: &Entry, reading: Reading) -> Outline {
        let feature = reading.feature.as_ref().and_then(|id| packs::find(self.edition, id).ok());
        let played_alternatives = usize::from(reading.plays_alternative);
        let uses_stated = entry.usage.and_then(|_| self.action_of(entry, reading.clone()).definition().pool);
        let mut definition = match self.part(entry, reading) {
            Part::Action(action) => action.definition(),
            Part::Own(definition) | Part::Heading(definition) => *definition,
        };
        // Its spells, or the GM, may keep count of them in its place.
        definition.pool = definition.pool.or(uses_stated);
        if let Some(feature) = feature.cloned() {
            definition.modifiers.extend(feature.modifiers);
            definition.triggers.extend(feature.triggers);
            definition.fact = definition.fact.or(feature.fact);
            definition.pool = feature.pool;
            definition.pool.iter_mut().for_each(|pool| pool.size = Amount::number(uses(entry).into()));
        }
        // A reminder only repeats `by_hand`, and a routine that stands for a spell only repeats its name.
        definition.by_hand = definition.left_to_the_table();
        definition.triggers.retain(|trigger| !matches!(trigger.then[..], [Step { does: Does::ByHand(_), .. }]));
        definition.routines.retain(|_| !entry.routines.is_empty());
        // That an attack's modifiers are for that attack goes without saying.
        let own = Predicate::From(definition.id());
        definition.modifiers.iter_mut().for_each(|modifier| modifier.only_if.retain(|it| *it != own));
        let kind = if entry.section == Section::Trait { Kind::Trait } else { Kind::Action };
        let mut outline = Outline { id: id_of(&entry.name), name: entry.name.clone(), kind, ..(&definition).into() };
        if entry.is_multiattack() && !entry.routines.is_empty() {
            outline.summary.insert_str(0, "In one action: ");
        }
        if let Some(attack) = &entry.attack {
            let distance = wording::distance(attack);
            outline.summary.extend(distance.strip_prefix(", r").map(|rest| format!(" R{rest}")));
            let others = attack.alternatives.iter().skip(played_alternatives);
            outline.summary.extend(others.map(|it| format!(" Or {} {}.", wording::damage(&it.damage), it.when)));
        }
        // A trigger that only tells of movement leaves nothing else to play.
        if outline.by_hand.is_empty() {
            outline.played = Played::Whole;
        }
        self.add_spells(entry, &mut outline);
        outline
    }

    /// An entry that casts spells is played as far as they are.
    fn add_spells(&self, entry: &Entry, outline: &mut Outline) {
        let Some(casting) = entry.spellcasting.as_ref().filter(|casting| !casting.spells.is_empty()) else { return };
        let lists = wording::spells(casting, entry.usage);
        let lists = lists.trim().trim_end_matches('.').replace('\n', ". ");
        outline.summary = format!("{} {lists}.", outline.summary).trim_start().to_owned();
        outline.summary.extend(casting.dc.map(|dc| format!(" Spell save DC {dc}.")));
        outline.summary.extend(casting.attack_bonus.map(|bonus| format!(" Spell attacks at {bonus:+}.")));
        outline.summary.extend(casting.caster_level.map(|level| format!(" Caster level {level}.")));
        let is_left =
            |name: &&str| packs::find(self.edition, name).map_or(true, |spell| spell.left_to_the_table().is_some());
        let left: Vec<_> = casting.spells.iter().map(|spell| spell.name.as_str()).filter(is_left).collect();
        if !left.is_empty() {
            let spells = format!("Some of what these spells do: {}.", left.join(", "));
            outline.by_hand = format!("{} {spells}", outline.by_hand).trim_start().to_owned();
        }
        outline.played = if outline.by_hand.is_empty() { Played::Whole } else { Played::Part };
    }
}

/// For the card of a monster that has its text: which of an entry's sentences a table does not play.
pub(crate) fn left_to_the_table(reading: &Reading) -> Option<String> {
    let opening = |sentence: &String| {
        let words: Vec<_> = sentence.split_whitespace().collect();
        let cut = if words.len() > OPENING_WORDS { "…" } else { "" };
        format!("“{}{cut}”", shortened(&words[..words.len().min(OPENING_WORDS)].join(" "), 80))
    };
    let left: Vec<_> = reading.unread.iter().take(3).map(opening).chain(reading.by_hand.iter().cloned()).collect();
    let more = if reading.unread.len() > 3 { " and more" } else { "" };
    (!left.is_empty()).then(|| format!("By hand: {}{more}", left.join(" ")))
}

/// For the card of a monster that has no text: what an entry does besides what its figures show.
pub(crate) fn remarks(entry: &Entry, monster: &Monster) -> Vec<String> {
    let Some(reading) = entry.reading.as_deref() else { return Vec::new() };
    let action = monster.action_of(entry, reading.clone());
    let labelled = |label: &str, steps: &[Step]| {
        let words: Vec<_> = steps.iter().map(Step::summary).collect();
        (!words.is_empty()).then(|| format!("{label}{}.", words.join("; ").trim_end_matches('.')))
    };
    let spared: Vec<_> = reading.save_if.iter().map(Predicate::to_string).collect();
    let rules = Definition {
        then: if action.bonus.is_none() { reading.then.clone() } else { Vec::new() },
        concentration: reading.concentration,
        rounds: action.rounds,
        zone: action.zone,
        again: action.again,
        modifiers: reading.modifiers.iter().skip(reading.plays_alternative.into()).cloned().collect(),
        triggers: action.triggers,
        fact: action.fact,
        story: action.story,
        ..Definition::default()
    };
    let feature = reading.feature.as_ref().and_then(|id| packs::find(monster.edition, id).ok());
    let remarks = [
        reading.attacks_as.as_ref().map(|name| format!("It attacks with {name}.")),
        labelled("On a hit, ", &reading.then).filter(|_| action.bonus.is_some()),
        reading.crit_damage.as_ref().map(|dice| format!("A critical hit adds {dice} more.")),
        reading.other_save.map(|other| format!("A target may save with {} instead.", other.title())),
        (!spared.is_empty()).then(|| format!("The save comes only if {}.", spared.join(" and "))),
        labelled("On a failure, ", &reading.failure),
        labelled("On a success, ", &reading.success),
        feature.map(|feature| Definition { pool: None, ..feature.clone() }.summary()),
        Some(rules.summary()).filter(|summary| !summary.is_empty()),
        reading.once_a_round.then(|| "Once a round.".to_owned()),
        action.by_hand.map(|words| format!("By hand: {words}")),
    ];
    remarks.into_iter().flatten().collect()
}
