//! A card's content, converted and ready for any of the writers.

use std::ops::Range;

use buckler_rules::d20::{Ability, Edge, RuleSet};

use super::wording;
use crate::abilities::{Reading, left_to_the_table};
use crate::prose::attack::{self, Kind};
use crate::prose::{lowered, traits};
use crate::words::title_case;
use crate::{D20Test, Doubt, Entry, Monster, Section};

pub(super) enum Span {
    Plain(String),
    /// A converted figure.
    Dc(String),
    /// What a trait means when the players roll, or what of it is left to the table.
    Mirror(String),
}

pub(super) struct Paragraph {
    pub title: String,
    /// Its text, in which a newline starts a line.
    pub spans: Vec<Span>,
    pub doubts: Vec<Doubt>,
}

pub(super) struct Column {
    pub ability: &'static str,
    /// `16 (+3)`
    pub score: String,
    /// `DC 25`, or `+3` if the monster rolls.
    pub save: String,
}

pub(super) struct Sheet<'a> {
    pub name: &'a str,
    pub kind: &'a str,
    pub vitals: Vec<(&'a str, String)>,
    /// What the row of saves is called.
    pub saves_label: String,
    pub columns: Vec<Column>,
    pub details: Vec<(&'a str, String)>,
    pub sections: Vec<(Section, Vec<Paragraph>)>,
    /// What is unread in the header.
    pub doubts: Vec<String>,
}

impl<'a> Sheet<'a> {
    pub fn new(monster: &'a Monster, rules: RuleSet) -> Self {
        let vitals = [
            ("Armor Class", format!("{} {}", monster.ac, monster.ac_note)),
            ("Hit Points", format!("{} {}", monster.hp, monster.hp_note)),
            ("Speed", monster.speed.clone()),
            ("Initiative", format!("{:+}", monster.initiative)),
        ];
        let column = |&ability: &Ability| Column {
            ability: ability.short(),
            score: match monster.scores[ability] {
                // A monster that was written out for one fight has saves and no scores.
                0 => "–".to_owned(),
                score => format!("{score} ({:+})", monster.modifier(ability)),
            },
            save: save(monster.saves[ability], rules),
        };
        let skills =
            monster.skills.iter().map(|(skill, &bonus)| format!("{} {}", title_case(skill), check(bonus, rules)));
        let skills = (
            if rules.defense().is_some() { "Passive checks" } else { "Skills" },
            skills.collect::<Vec<_>>().join(", "),
        );
        let details = monster.details.iter().map(|(label, text)| (label.as_str(), text.clone()));
        let challenge = ("Challenge", monster.challenge.map(String::from).unwrap_or_default());
        let filled =
            |(label, text): (&'a str, String)| (!text.trim().is_empty()).then(|| (label, text.trim().to_owned()));

        let entries: Vec<_> = monster.entries.iter().zip(monster.readings()).collect();
        let runs = entries.chunk_by(|a, b| a.0.section == b.0.section);
        let in_header = |place: &str| !monster.entries.iter().any(|entry| place_of(entry) == place);
        Self {
            name: &monster.name,
            kind: &monster.kind,
            vitals: vitals.into_iter().filter_map(filled).collect(),
            saves_label: saves_label(rules),
            columns: Ability::ALL.iter().map(column).collect(),
            details: [skills].into_iter().chain(details).chain([challenge]).filter_map(filled).collect(),
            sections: runs.map(|run| (run[0].0.section, section(run, monster, rules))).collect(),
            doubts: monster
                .unread
                .iter()
                .take(64)
                .filter(|unread| in_header(&unread.place))
                .map(ToString::to_string)
                .collect(),
        }
    }
}

pub(super) fn saves_label(rules: RuleSet) -> String {
    title_case(if rules.saving_attack().is_some() { rules.saving_attack_name() } else { "save" })
}

pub(super) fn save(bonus: i32, rules: RuleSet) -> String {
    rules.saving_attack().map_or_else(|| format!("{bonus:+}"), |numbers| format!("DC {}", numbers.dc(bonus)))
}

pub(super) fn check(bonus: i32, rules: RuleSet) -> String {
    rules.defense().map_or_else(|| format!("{bonus:+}"), |numbers| format!("DC {}", numbers.dc(bonus)))
}

fn defend(bonus: i32, rules: RuleSet) -> String {
    rules.defense().map_or_else(|| format!("{bonus:+} to hit"), |numbers| format!("Defend vs DC {}", numbers.dc(bonus)))
}

/// Each attack bonus in some text, with the words that replace it.
pub(super) fn conversions(lower: &str, rules: RuleSet) -> impl Iterator<Item = (Range<usize>, String)> {
    attack::bonuses(lower).filter(move |_| rules.defense().is_some()).map(move |bonus| {
        let words = defend(bonus.value, rules);
        if bonus.kind == Kind::Spells && lower[bonus.span.end..].starts_with(" with ") {
            (bonus.span.start..bonus.span.end + " with".len(), words + " against")
        } else {
            (bonus.span, words)
        }
    })
}

fn place_of(entry: &Entry) -> &str {
    if entry.name.is_empty() { entry.section.heading() } else { &entry.name }
}

fn section(entries: &[(&Entry, Reading)], monster: &Monster, rules: RuleSet) -> Vec<Paragraph> {
    let paragraph = |(entry, reading): &(&Entry, Reading)| {
        let mut spans =
            if entry.text.is_empty() { worded(entry, monster, rules) } else { converted(&entry.text, rules) };
        spans.extend(mirrored(entry, rules).map(Span::Mirror));
        spans.extend(left_to_the_table(reading).filter(|_| !entry.text.is_empty()).map(Span::Mirror));
        let doubts =
            monster.unread.iter().take(64).filter(|unread| unread.place == place_of(entry)).map(|unread| unread.doubt);
        // What its figures leave to the GM, its wording may play.
        let is_played =
            |doubt: &Doubt| reading.is_whole() && matches!(doubt, Doubt::FurtherSave | Doubt::Partly | Doubt::Unrolled);
        Paragraph { title: title(entry), spans, doubts: doubts.filter(|doubt| !is_played(doubt)).collect() }
    };
    let lacks_count = entries[0].0.section == Section::Legendary && !entries[0].0.name.is_empty();
    let count = lacks_count.then(|| {
        let spans = vec![Span::Plain(format!("{} a round.", monster.legendary_actions))];
        Paragraph { title: String::new(), spans, doubts: Vec::new() }
    });
    count.into_iter().chain(entries.iter().map(paragraph)).collect()
}

/// An entry's name with its recharge, uses and cost.
fn title(entry: &Entry) -> String {
    let cost = (entry.cost > 1).then(|| format!("Costs {} Actions", entry.cost));
    let (name, own) = entry.name.strip_suffix(')').and_then(|name| name.split_once(" (")).unwrap_or((&entry.name, ""));
    let usage = entry.usage.map(|usage| usage.to_string()).filter(|usage| !own.starts_with(&usage[..3]));
    let remarks: Vec<_> = usage.into_iter().chain(cost).chain((!own.is_empty()).then(|| own.to_owned())).collect();
    if remarks.is_empty() { name.to_owned() } else { format!("{name} ({})", remarks.join(", ")) }
}

fn converted(text: &str, rules: RuleSet) -> Vec<Span> {
    let (mut spans, mut done) = (Vec::new(), 0);
    for (span, words) in conversions(&text.to_ascii_lowercase(), rules) {
        if span.start >= done {
            spans.extend([Span::Plain(text[done..span.start].to_owned()), Span::Dc(words)]);
            done = span.end;
        }
    }
    spans.push(Span::Plain(text[done..].to_owned()));
    spans
}

fn worded(entry: &Entry, monster: &Monster, rules: RuleSet) -> Vec<Span> {
    let mut spans = Vec::new();
    if let Some(attack) = &entry.attack {
        let rest = wording::distance(attack) + &wording::hit(attack);
        spans.extend([Span::Plain(wording::lead(attack)), Span::Dc(defend(attack.bonus, rules)), Span::Plain(rest)]);
    }
    let mut sentence =
        |words: String| spans.push(Span::Plain(if spans.is_empty() { words } else { format!(" {words}") }));
    wording::effects(entry, monster).into_iter().for_each(&mut sentence);
    if let Some(casting) = &entry.spellcasting {
        casting.dc.into_iter().for_each(|dc| sentence(format!("Spell save DC {dc}.")));
        if let Some(bonus) = casting.attack_bonus {
            sentence("Spell attacks: ".to_owned());
            spans.extend([Span::Dc(defend(bonus, rules)), Span::Plain(".".to_owned())]);
        }
        let lists = wording::spells(casting, entry.usage);
        spans.push(Span::Plain(if spans.is_empty() { lists.trim_start().to_owned() } else { lists }));
    }
    spans
}

/// What an entry means when the players hold the dice.
pub(super) fn mirrored(entry: &Entry, rules: RuleSet) -> Option<String> {
    rules.defense().filter(|_| entry.section != Section::Note)?;
    let edge = |&(test, edge): &(D20Test, Edge)| {
        let roll = match test {
            D20Test::Attack => "the defense",
            D20Test::Save => &format!("the {}", rules.saving_attack_name()),
            D20Test::Check => "the passive check",
        };
        format!("{} on {roll}", edge.inverted())
    };
    let reading = match traits::feature(entry, &lowered(&entry.text)) {
        Some(feature) => feature.summary().to_owned(),
        None if entry.name.starts_with("Legendary Resistance") => {
            "the GM may turn a landed effect into a resisted one".to_owned()
        }
        None if entry.edges.is_empty() => return None,
        None => entry.edges.iter().map(edge).collect::<Vec<_>>().join(", and ") + " when this applies",
    };
    Some(format!("Players roll: {reading}."))
}
