//! Wizards' fillable sheet, on which players write as they please.

use buckler_fifth::language::{Kind, id_of};
use buckler_fifth::packs;
use buckler_rules::d20::Edition;

use super::form::{self, Form, Layout};
use super::pdf::Field;
use crate::words::{count, tidy, title_case};
use crate::{Hero, HeroFeature, HeroSpell, Section, Usage};

const LAYOUT: Layout = Layout {
    hp: "HPMax",
    initiative: "Initiative",
    passive: "Passive",
    trained: ["Check Box 11", "Check Box 18", "Check Box 19", "Check Box 20", "Check Box 21", "Check Box 22"],
};

/// The number in the name of the box for slots of level 1.
const FIRST_SLOTS: u32 = 19;
const MOST_LINES: usize = 200;

pub(super) fn hero(form: &Form) -> Hero {
    let mut hero = form::figures(form, &LAYOUT);
    form::read_casting(&mut hero, &form.line("SpellSaveDC 2"), &form.line("SpellAtkBonus 2"));
    let slots = |level| form.number(&format!("SlotsTotal {}", FIRST_SLOTS + level)).and_then(|it| it.try_into().ok());
    hero.slots = (0..9).map(|level| slots(level).unwrap_or(0)).collect();
    // The sheet has no box for pact slots, which follow from the class.
    if matches!(&hero.details.classes[..], [(class, _)] if class == "Warlock") && hero.slots.drain(..).any(|it| it > 0)
    {
        hero.details.unread.push("The boxes for slots were passed over: a warlock has pact slots".to_owned());
    }

    let known = |is_spell: bool| -> Vec<(String, &str)> {
        let all = [Edition::E2014, Edition::E2024].into_iter().flat_map(packs::all);
        let wanted = all.filter(|it| {
            if is_spell {
                it.kind() == Kind::Spell
            } else {
                !matches!(it.kind(), Kind::Spell | Kind::Condition | Kind::Action | Kind::Mastery)
            }
        });
        wanted
            .flat_map(|it| std::iter::once(&it.name).chain(&it.aliases).map(|name| (letters(name), &it.name[..])))
            .collect()
    };
    let spells = known(true);
    for (_, field) in form.numbered("spells").filter(|(_, field)| !field.value.trim().is_empty()).take(MOST_LINES) {
        let line = tidy(&field.value);
        let name = opening(&line, &spells).map_or_else(|| title_case(head(&line)), String::from);
        if pattern!(r"(?i)\+ ?(?:int|wis|cha)").is_match(&line) && !pattern!("(?i)cure|heal|spiritual").is_match(&name)
        {
            hero.details
                .unread
                .push(format!("“{line:.80}” is played as the book has it: add any feature that changes it"));
        }
        hero.details.spells.push(HeroSpell {
            name,
            level: level(form, field),
            section: Section::Action,
            ..HeroSpell::default()
        });
    }

    let features = known(false);
    for line in form.raw("Features and Traits").lines().map(tidy).filter(|line| !line.is_empty()).take(MOST_LINES) {
        hero.details.features.extend(read_line(&line, &features, &mut hero.details.subclasses));
    }
    // The second page's box mostly holds story, so only what is known by name is taken from it.
    let more = form.raw("Feat+Traits").lines().map(tidy).take(MOST_LINES).filter_map(|line| opening(&line, &features));
    hero.details.features.extend(more.map(|name| HeroFeature { name: name.to_owned(), ..HeroFeature::default() }));
    hero
}

/// The fields' numbers are in no order, so a spell's level is that of the nearest box for slots above it.
fn level(form: &Form, spell: &Field) -> u8 {
    let is_above = |slots: &Field| {
        slots.page == spell.page && (slots.left - spell.left).abs() < 60.0 && slots.height > spell.height
    };
    let above = form.numbered("slotstotal").filter(|(_, slots)| is_above(slots));
    let nearest = above.min_by(|a, b| a.1.height.total_cmp(&b.1.height));
    nearest.map_or(0, |(number, _)| number.saturating_sub(FIRST_SLOTS - 1).min(9) as u8)
}

/// Players leave out the article: `Pact of Tome`.
fn letters(name: &str) -> String {
    id_of(name).split('-').filter(|word| *word != "the").collect()
}

/// A line up to its remarks: `Bless (Domain)`, `Arcane Ward - temp hp 18`, `Witch Bolt 1d12`.
fn head(line: &str) -> &str {
    let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
    pattern!(r" -|- |[(\[:.,;*=]| \+?\d").split(line).next().unwrap_or_default().trim()
}

/// The known name that a line is, or starts with, though it be misspelt. The longest wins.
fn opening<'a>(line: &str, known: &[(String, &'a str)]) -> Option<&'a str> {
    let words: Vec<_> = head(line).split(' ').take(8).collect();
    (1..=words.len()).rev().find_map(|count| {
        // One word does not start a longer name that is not known: Light, and Lightning Lure or Light of Dawn.
        let is_remark =
            |word: &&str| pattern!(r"(?i)^(?:abj|con[cj]?|div|ench?|evo|ill|nec|trans|ritual|[rc])$").is_match(word);
        if count == 1 && !words.get(1).is_none_or(is_remark) {
            return None;
        }
        let typed = letters(&words[..count].join(" "));
        let allowed = if typed.len() < 7 { 0 } else { typed.len() / 12 + 1 };
        let near = known.iter().filter(|(name, _)| name.len().abs_diff(typed.len()) <= allowed);
        let slips = near.map(|(letters, name)| (strsim::osa_distance(&typed, letters), *name));
        slips.min().filter(|(slips, _)| *slips <= allowed).map(|(_, name)| name)
    })
}

/// The features of one line: `Second Wind, Action Surge`, `Fighting Style - Dueling`, `Arcane Ward - temp hp 18`.
fn read_line(line: &str, known: &[(String, &str)], subclasses: &mut Vec<String>) -> Vec<HeroFeature> {
    let subclass = pattern!(r"(?i)^(?:(?:circle|oath|college|path|way|school) of .+|\w+ domain)$");
    if subclass.is_match(head(line)) {
        subclasses.push(title_case(head(line)));
        return Vec::new();
    }
    if let Some(found) = pattern!(r"(?i)^(?:patron|subclass|archetype|domain|origin) ?[-:] ?(\pL.+)").captures(line) {
        subclasses.push(title_case(head(&found[1])));
        return Vec::new();
    }
    let parts = pattern!(r" -|- |[(:.,;/]").split(line).take(12).enumerate();
    // A later part of a line may be a remark that only starts like a name.
    let is_whole = |part: &str, name: &str| letters(head(part)).len().abs_diff(letters(name).len()) <= 2;
    let named =
        parts.filter_map(|(place, part)| opening(part, known).filter(|name| place == 0 || is_whole(part, name)));
    let mut found: Vec<_> = named.map(|name| HeroFeature { name: name.to_owned(), ..HeroFeature::default() }).collect();
    if found.is_empty() {
        let name = head(line).split(' ').take(6).collect::<Vec<_>>().join(" ");
        let text = if name.len() + 2 < line.len() { line.to_owned() } else { String::new() };
        found.push(HeroFeature {
            name: title_case(&name),
            usage: usage(&line.to_lowercase()),
            text,
            ..HeroFeature::default()
        });
    }
    found
}

/// `2/day`, `once per short rest`, `3 times a day`.
fn usage(lower: &str) -> Option<Usage> {
    let found = pattern!(r"\b(\w+?)(?: ?x| times| uses)? ?(?:/| per | an? ) ?(short|sr\b|long|lr\b|day|rest)")
        .captures(lower)?;
    let most = count(&found[1].replace("once", "1").replace("twice", "2")).filter(|most| *most > 0)?;
    Some(if found[2].starts_with(['s', 'r']) { Usage::PerRest(most) } else { Usage::PerDay(most) })
}
