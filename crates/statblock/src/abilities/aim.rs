//! Words that say whom an entry is aimed at. The GM picks the targets, so most of this is for the table to know.

use buckler_fifth::language::{Predicate, State};
use buckler_rules::d20::Conditions;

use super::reader::Reader;
use super::{Gathers, figures, text, vocabulary};
use crate::words::{count, figure, title_case};

impl Reader<'_> {
    pub(super) fn aim(&mut self, who: &str) -> Option<()> {
        let hides_a_rule = pattern!(
            r"\d+d\d|advantage|damage|\b(?:saves?|dc|ac|automatically|must|hp or|turns?|regains?|hits?|takes?|becomes?)\b"
        );
        if hides_a_rule.is_match(who) {
            return None;
        }
        let is_one = pattern!(r"^(?:one|an?) ").is_match(who) && !who.starts_with("one or ");
        let most = pattern!(r"^up to ([a-z0-9]+) ").captures(who).and_then(|most| count(&most[1]));
        if self.entry.attack.is_none() {
            self.out.targets = most.or(is_one.then_some(1)).or(self.out.targets);
        }
        self.figures.set("everyone", (!pattern!(r"\b(?:choice|enemy|enemies|hostile)\b").is_match(who)).into());
        let mut limits = self.limit_by_type(who);
        let has_an_area = self.entry.save.as_ref().is_some_and(|save| save.area.is_some());
        let feet: Option<u32> = match has_an_area {
            true => figure(pattern!(r"point[a-z@ ]* within (\d+) feet"), who),
            false => figure(pattern!(r"(\d+)(?: feet|-foot)"), who),
        };
        let states: Conditions = figures::named(who);
        let state = |name: &str| {
            let is_its_doing = ["@", "it"].iter().any(|whom| who.contains(&format!("{name} by {whom}")));
            format!("{name}{}", if is_its_doing { " by it" } else { "" })
        };
        let states: Vec<_> = states.iter().map(|condition| state(condition.name())).collect();
        let from = if who.contains("the space it left") { " of where it stood" } else { "" };
        let is_negated = pattern!(r"\b(?:not|isn't) <condition>").is_match(who);
        let size = pattern!(r"\b(small|medium|large|huge) or smaller").captures(who);
        let flagged = |holds: bool, words: &str| holds.then(|| words.to_owned());
        let in_true_form = if who.contains("true form") { " in its true form" } else { "" };
        let is_seen = pattern!(r"(?:@|it) can see").is_match(who);
        let others = [
            feet.filter(|_| !has_an_area).map(|feet| format!("within {feet} feet{from}")),
            size.map(|size| format!("{} or smaller", title_case(&size[1]))),
            (!states.is_empty()).then(|| {
                let not = if is_negated { "not " } else { "" };
                format!("{not}{}{}", states.join(" or "), if who.contains("willing") { ", or willing" } else { "" })
            }),
            flagged(who.contains("it is grappling"), "in its grip"),
            flagged(who.contains("0 hp"), "at 0 HP"),
            flagged(who.contains("'s space"), "in its space"),
            flagged(who.contains("in @'s destination space"), "where it lands"),
            flagged(who.starts_with("the creature thrown and each"), "the one who is thrown, or where they land"),
            flagged(is_seen && feet.is_none_or(|_| !has_an_area), "in its sight"),
            flagged(who.contains("see each other"), "in its sight, and able to see it"),
            flagged(pattern!(r"\b(?:living|still alive)\b").is_match(who), "still alive"),
            flagged(who.contains("choice"), "one that it chooses"),
            flagged(pattern!(r"\b(?:enemy|enemies|hostile)\b").is_match(who), "its foe"),
            flagged(pattern!(r"(?:can|to) hear").is_match(who), "able to hear it"),
            flagged(pattern!(r"(?:that|and) can see").is_match(who), &format!("able to see it{in_true_form}")),
            flagged(pattern!(r"\ball(?:y|ies)\b").is_match(who), "its friend"),
            flagged(who.contains("aware of"), "aware of it"),
        ];
        limits.extend(others.into_iter().flatten());
        if who.contains("currently affected by this") {
            let own = text::shortened(&self.entry.name, super::sheet::LONGEST_NAME);
            self.out.save_if.push(!Predicate::Target(State::Bears(own)));
        }
        let is_for_all = !has_an_area && pattern!(r"^(?:each|every|all|creatures|one or more) ").is_match(who);
        let whoever = if is_for_all { "It is for everyone who is" } else { "A target must be" };
        let room = pattern!(r"(?:up to|only) ([a-z]+) creatures? swallowed").captures(who);
        let story = [
            room.and_then(|room| count(&room[1])).map(|room| format!("It has room for {room}.")),
            flagged(who.contains("while it is underwater"), "Only under water."),
            flagged(who.contains("each object"), "It harms loose objects too."),
            flagged(who.contains("whose space @ enters"), "It is for each creature whose space it enters, once."),
            feet.filter(|_| has_an_area).map(|feet| {
                format!("Its middle can be {feet} feet away{}.", if is_seen { ", in its sight" } else { "" })
            }),
            (!limits.is_empty()).then(|| format!("{whoever} {}.", all_of(&limits))),
        ];
        if !vocabulary::TARGETS.covers(who, self.entry, self.monster) {
            self.out.asides.push(format!("It is for {}.", who.replace("@'s", "its").replace('@', "it")));
        }
        self.out.story.gather(story.into_iter().flatten().collect())
    }

    /// Keeps what a list says in brackets of any spell, besides its level and its uses.
    pub(super) fn note_spells(&mut self, list: &str) {
        let is_a_figure = pattern!(r"^(?:level \d(?: version)?|\d[a-z]{2}.level(?: version)?|\d ?/ ?day|ritual)$");
        for found in pattern!(r"([a-z][a-z'/ ]*?) ?\(([^)]+)\)").captures_iter(list).take(16) {
            let (spell, remark) = (title_case(&found[1]), &found[2]);
            if remark == "self only" {
                self.out.story.push(format!("{spell} is for itself alone."));
            } else if pattern!(r"concentration|duration|lasts|\d+d\d|\bhp\b").is_match(remark) {
                self.out.unread.push(format!("{spell}: {}.", remark.replace('@', "it")));
            } else if !is_a_figure.is_match(remark) {
                self.out.asides.push(format!("{spell}: {}.", remark.replace('@', "it")));
            }
        }
    }

    /// An area's figures have only its length or its radius.
    pub(super) fn note_breadth(&mut self) {
        let breadth = pattern!(r"(\d+)[- ]?(?:foot|feet|ft\.?)[- ](wide|high|tall)");
        if self.entry.save.as_ref().is_some_and(|save| save.area.is_some()) {
            let found = breadth.captures(&self.entry.text);
            self.out.story.extend(found.map(|found| format!("The area is {} feet {}.", &found[1], &found[2])));
        }
    }

    /// Creature types are played. Gives the words for any other kind that is spared.
    fn limit_by_type(&mut self, who: &str) -> Vec<String> {
        let spared = pattern!(r"(?:non-|isn't an? |other than an? )([a-z]+)").captures(who);
        let wanted = pattern!(r"^(?:one|each|every|any|all) ([a-z]+(?: (?:and|or) [a-z]+)?)").captures(who);
        match (spared.map(|kind| (text::creature_types(&kind[1]), kind)), wanted) {
            (Some((types, kind)), _) if types.is_empty() => return vec![format!("other than a {}", &kind[1])],
            (Some((types, _)), _) => self.out.save_if.push(!Predicate::Target(State::Type(types))),
            (None, Some(kinds)) if self.entry.save.is_some() && !text::creature_types(&kinds[1]).is_empty() => {
                self.out.save_if.push(Predicate::Target(State::MayBe(text::creature_types(&kinds[1]))));
            }
            _ => {}
        }
        Vec::new()
    }
}

/// The last is set off by a comma, since any of them may have an "or" of its own.
fn all_of(limits: &[String]) -> String {
    match limits {
        [first @ .., last] if !first.is_empty() => format!("{}, and {last}", first.join(", ")),
        _ => limits.concat(),
    }
}
