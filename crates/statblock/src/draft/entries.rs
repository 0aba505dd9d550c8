//! Reads a draft's entries, and then what they say about each other.

use super::Draft;
use crate::prose::attack::{self, Kind};
use crate::prose::{self, lowered, routine, save, traits};
use crate::text::names;
use crate::words::{count, figure, proper_name, sentence_start};
use crate::{Doubt, Entry, Monster, Section, Usage};

/// How many entries may refer to others. Each costs a pass over all of them.
const MOST_ROUTINES: usize = 32;

pub(super) fn read(draft: &mut Draft, monster: &mut Monster) {
    for mut entry in std::mem::take(&mut draft.entries).into_iter().flat_map(split) {
        let doubts = prose::read(&mut entry);
        entry.name = proper_name(&entry.name);
        if entry.name.is_empty() && entry.attack.is_some() {
            entry.name = "Attack".to_owned();
        }
        let place = if entry.name.is_empty() { entry.section.heading() } else { &entry.name };
        doubts.into_iter().for_each(|doubt| draft.doubt(place, doubt));
        // "Melee Attack: +5, reach 5 ft., or Ranged Attack: +3, range 20 ft. Hit: …" has one hit for both.
        if let Some(last) =
            monster.entries.last_mut().filter(|last| last.text.ends_with(" or") && entry.name.starts_with(&last.name))
            && let (Some(first), Some(second)) =
                (last.attack.as_mut().filter(|first| first.damage.is_empty()), &entry.attack)
        {
            first.damage.clone_from(&second.damage);
        }
        monster.entries.push(entry);
    }
    find_actions(&mut monster.entries);
    drop_lost_steps(monster);
    link_options(&mut monster.entries);
    share_spellcasting(&mut monster.entries);
    read_routines(draft, monster);
    read_traits(monster);
    limit_villain_actions(monster);
}

/// Splits an entry that holds several: a dragon's breaths, or two attacks whose line break was lost.
fn split(mut entry: Entry) -> Vec<Entry> {
    let mut entries = Vec::new();
    while entry.section != Section::Note
        && entries.len() < MOST_ROUTINES
        && let Some((end, name, start)) = next_part(&entry)
    {
        let rest =
            Entry { section: entry.section, name, text: entry.text[start..].trim().to_owned(), ..Entry::default() };
        entry.text = entry.text[..end].trim_end().to_owned();
        entries.push(std::mem::replace(&mut entry, rest));
    }
    entries.push(entry);
    entries
}

/// Where an entry's own text ends, and the name and the start of the part that follows.
fn next_part(entry: &Entry) -> Option<(usize, String, usize)> {
    let (text, lower) = (&entry.text, lowered(&entry.text));
    let option = lower.match_indices('\n').find_map(|(at, _)| {
        let paragraph = text[at + 1..].lines().next()?;
        let (name, rest) = names::split(paragraph)?;
        let rules = lowered(rest);
        let rolls = save::clauses(&rules).next().is_some() || attack::first_bonus(&rules).is_some();
        rolls.then(|| (at, name.to_owned(), at + 1 + paragraph.len() - rest.len()))
    });
    let second = attack::bonuses(&lower)
        .filter(|bonus| bonus.kind != Kind::Spells)
        .skip(1)
        .find(|bonus| bonus.kind == Kind::Announced);
    let second = second.map(|bonus| {
        let before = lower[..bonus.start].trim_end_matches([' ', '.', ':']).len();
        let title = sentence_start(&lower, before);
        match text[title..before].trim() {
            name if names::is_title(name) => (title, name.to_owned(), bonus.start),
            _ => {
                let way = if lower[bonus.start..].starts_with("range") { "Ranged" } else { "Melee" };
                (bonus.start, format!("{} ({way})", entry.name), bonus.start)
            }
        }
    });
    option.into_iter().chain(run_on(text, &lower)).chain(second).min_by_key(|(end, ..)| *end)
}

/// The first entry that follows a stop with no line break. Its name has a limit in brackets, or stands before a roll.
fn run_on(text: &str, lower: &str) -> Option<(usize, String, usize)> {
    let named = pattern!(
        r"(\((?:recharge|costs \d|\d/day)[^()]*\))\."
        r"|\. ?(?:(?:melee|ranged)[a-z ]{0,20} attack(?: roll)?|<ability> saving throw):"
    );
    named.captures_iter(lower).find_map(|found| {
        let stop = found.get(1).map_or(found.get_match().start(), |limit| limit.end());
        let end = lower[..stop].rfind(['.', '\n'])? + 1;
        let name = text[end..stop].trim_start();
        let name = name.strip_prefix("Actions ").unwrap_or(name);
        let is_name = names::is_title(name) && !names::is_inner_label(name) && text.contains(char::is_lowercase);
        is_name.then(|| (end, name.to_owned(), stop + 1))
    })
}

/// With no Actions heading, the actions start at the first attack.
fn find_actions(entries: &mut [Entry]) {
    if entries.iter().all(|entry| entry.section != Section::Action) {
        let first = entries.iter().position(|entry| entry.attack.is_some() || entry.is_multiattack());
        let rest = entries.iter_mut().skip(first.unwrap_or(usize::MAX));
        rest.filter(|entry| entry.section == Section::Trait).for_each(|entry| entry.section = Section::Action);
    }
}

/// An inherited routine may name an action that was taken away since.
fn drop_lost_steps(monster: &mut Monster) {
    for at in (0..monster.entries.len()).filter(|&at| !monster.entries[at].routines.is_empty()).collect::<Vec<_>>() {
        let mut routines = std::mem::take(&mut monster.entries[at].routines);
        routines.retain(|routine| routine.iter().all(|step| monster.action(&step.action).is_some()));
        monster.entries[at].routines = routines;
    }
}

/// Ties each of "the following breath weapons" to the entry that holds their recharge.
fn link_options(entries: &mut [Entry]) {
    let mut parent: Option<(Section, String)> = None;
    for entry in entries {
        let rolls = entry.save.is_some() || entry.attack.is_some();
        let announces = || pattern!("following|detailed below").is_match(&lowered(&entry.text));
        if !rolls && entry.usage.is_some() && entry.spellcasting.is_none() && announces() {
            parent = Some((entry.section, entry.name.clone()));
        } else if let Some((section, name)) = &parent {
            let numbered = entry.name.starts_with(|c: char| c.is_ascii_digit());
            let alike = entry.name.rsplit(' ').next().is_some_and(|noun| name.contains(noun));
            if *section == entry.section && entry.usage.is_none() && (numbered || alike) {
                entry.option_of = Some(name.clone());
            } else {
                parent = None;
            }
        }
    }
}

/// An entry that casts "using the same spellcasting ability" has the numbers of the main one.
fn share_spellcasting(entries: &mut [Entry]) {
    let Some(main) = entries.iter().filter_map(|entry| entry.spellcasting.clone()).find(|casting| casting.dc.is_some())
    else {
        return;
    };
    for casting in
        entries.iter_mut().filter_map(|entry| entry.spellcasting.as_mut()).filter(|casting| casting.dc.is_none())
    {
        casting.dc = main.dc;
        casting.ability = casting.ability.or(main.ability);
        casting.attack_bonus = casting.attack_bonus.or(main.attack_bonus);
    }
}

fn read_routines(draft: &mut Draft, monster: &mut Monster) {
    let refers = |entry: &Entry| {
        let extra = matches!(entry.section, Section::Legendary | Section::Mythic | Section::BonusAction);
        let own_effect = entry.attack.is_some() || entry.save.is_some() || entry.spellcasting.is_some();
        let named = entry.is_multiattack() && entry.section != Section::Note;
        entry.routines.is_empty() && (named || (extra && !own_effect && !entry.name.is_empty()))
    };
    let referring: Vec<_> =
        (0..monster.entries.len()).filter(|&at| refers(&monster.entries[at])).take(MOST_ROUTINES).collect();
    for at in referring {
        monster.entries[at].routines = routine::read(&monster.entries[at], &monster.entries);
        let entry = &monster.entries[at];
        if entry.is_multiattack() && entry.routines.is_empty() {
            draft.doubt(&entry.name, Doubt::Routine);
        }
    }
}

/// The traits that hold for the whole monster.
fn read_traits(monster: &mut Monster) {
    let (mut magical, mut crit_on, mut stated) = (false, None, None);
    for entry in monster.entries.iter().filter(|entry| entry.section != Section::Note && entry.attack.is_none()) {
        let lower = lowered(&entry.text);
        monster.features = traits::feature(entry, &lower).into_iter().fold(monster.features, |all, one| all.with(one));
        magical |= traits::has_magic_weapons(&lower);
        if entry.section == Section::Trait {
            crit_on = crit_on.or_else(|| traits::crit_range(&lower));
        }
        if entry.name.to_ascii_lowercase().starts_with("legendary resistance") {
            monster.legendary_resistance = match entry.usage {
                Some(Usage::PerDay(uses) | Usage::PerRest(uses)) => uses,
                _ => figure(pattern!(r"(\d)"), &entry.name).unwrap_or(3),
            };
        }
        let uses =
            pattern!(r"\b(?:takes?|has) (?:up to )?([a-z0-9]+) legendary action|action uses:? (\d+)|^uses:? (\d+)");
        let uses = || count(uses.captures(&lower)?.iter().skip(1).flatten().next()?.as_str());
        stated = stated.or_else(uses).or_else(|| figure(pattern!(r"^Uses:? (\d+)|Action Uses:? (\d+)"), &entry.name));
    }
    if monster.section(Section::Legendary).any(|entry| !entry.name.is_empty()) {
        monster.legendary_actions = stated.unwrap_or(3);
    }
    for attack in monster.entries.iter_mut().filter_map(|entry| entry.attack.as_mut()) {
        attack.magical |= magical;
        attack.crit_on = attack.crit_on.or(crit_on);
    }
}

/// Villain actions stand where legendary ones do, but one is taken a round, and each only once in a fight.
fn limit_villain_actions(monster: &mut Monster) {
    let is_villains = |entry: &Entry| {
        lowered(&entry.text).contains("villain action") || pattern!(r"^(?:Villain )?Action \d").is_match(&entry.name)
    };
    if monster.legendary_actions > 0 && monster.section(Section::Legendary).any(is_villains) {
        monster.legendary_actions = 1;
        for entry in monster.entries.iter_mut().filter(|entry| entry.section == Section::Legendary && entry.cost > 0) {
            entry.usage.get_or_insert(Usage::PerRest(1));
        }
    }
}
