//! D&D Beyond's "Export to PDF".

use buckler_rules::d20::Edition;

use super::form::{self, Form, Layout};
use super::pdf::Field;
use crate::draft::affinities;
use crate::prose::conditions;
use crate::words::{figure, tidy};
use crate::{Details, Entry, Hero, HeroFeature, HeroSpell, Section, Usage};

const LAYOUT: Layout = Layout {
    hp: "MaxHP",
    initiative: "Init",
    passive: "Passive1",
    trained: ["StrProf", "DexProf", "ConProf", "IntProf", "WisProf", "ChaProf"],
};

pub(super) fn hero(form: &Form) -> Hero {
    let mut hero = form::figures(form, &LAYOUT);
    // Its rows are in alphabetical order, and the first attack is the usual one.
    let usual_damage =
        |row: &Entry| row.attack.iter().flat_map(|it| &it.damage).map(|it| it.dice.average()).sum::<i64>();
    hero.attacks.sort_by_key(|row| std::cmp::Reverse(usual_damage(row)));
    let all = |stem| form.numbered(stem).map(|(_, field)| tidy(&field.value)).collect::<Vec<_>>().join("/");
    form::read_casting(&mut hero, &all("spellsavedc"), &all("spellatkbonus"));
    read_defenses(form.raw("Defenses"), &mut hero);
    read_spells(form, &mut hero);

    let features = run_on(form, "featurestraits");
    let is_2024 =
        pattern!(r"(?m)^\* Core \w+ Traits|^\* (?:Spellcasting|Extra Attack|Fighting Style) • \S*(?:2024|free)");
    hero.details.edition = Some(if is_2024.is_match(&features) { Edition::E2024 } else { Edition::E2014 });
    read_features(&features, &mut hero.details);
    read_actions(&run_on(form, "actions"), &mut hero.details);
    let item = |(_, field): (_, &Field)| HeroFeature { name: tidy(&field.value), ..HeroFeature::default() };
    hero.details.features.extend(form.numbered("attunedname").map(item));
    hero
}

/// The text that runs on through some fields. A cut falls in mid-word, or at a line break that is then lost.
fn run_on(form: &Form, stem: &str) -> String {
    let mut fields: Vec<_> = form.numbered(stem).collect();
    fields.sort_by_key(|(number, field)| (field.page, *number));
    let mut text = String::new();
    for (_, Field { value, .. }) in fields {
        let last_line = text.rsplit('\n').next().unwrap_or_default().trim();
        let is_in_a_heading = last_line.starts_with(['*', '|', '=']) && !pattern!(r"(?:• .*|===)$").is_match(last_line);
        let ends_a_line = text.ends_with([' ', '.']) || pattern!(r"^[A-Z]").is_match(value);
        if pattern!(r"^\s*(?:\* |\| |===)").is_match(value)
            || ends_a_line && !is_in_a_heading && !last_line.starts_with('|')
        {
            text.push('\n');
        }
        text.push_str(value);
    }
    text
}

fn read_defenses(text: &str, hero: &mut Hero) {
    let text = tidy(text).to_lowercase();
    let heading = pattern!(r"(resistances|immunities|vulnerabilities) ?[-:]");
    for (name, list) in heading.captures_iter(&text).zip(heading.split(&text).skip(1)) {
        let types = list.split(',').flat_map(|part| affinities(part).0).collect();
        match &name[1] {
            "resistances" => hero.resistances = types,
            "vulnerabilities" => hero.vulnerabilities = types,
            _ => (hero.immunities, hero.details.condition_immunities) = (types, conditions::named(list)),
        }
    }
}

fn usage(text: &str) -> Option<Usage> {
    let found = pattern!(r"(\d+) ?/ ?(Short Rest|Long Rest|Day|Dawn|Other)").captures(text)?;
    let most = found[1].parse().ok().filter(|most| *most > 0)?;
    Some(if &found[2] == "Short Rest" { Usage::PerRest(most) } else { Usage::PerDay(most) })
}

fn section(text: &str) -> Section {
    let text = text.to_lowercase();
    let kinds = [("bonus action", Section::BonusAction), ("reaction", Section::Reaction), ("action", Section::Action)];
    kinds.into_iter().find(|(words, _)| text.contains(words)).map_or(Section::Trait, |(_, section)| section)
}

/// `* Name • Source`, then its text. After `|` come a subclass, a choice with its source, or uses and an action.
fn read_features(text: &str, details: &mut Details) {
    let costs = pattern!(
        r"^(?:(.+): )?((?:\d+ ?/ ?[A-Z].*)|(?:\d+ )?(?:Bonus Action|Action|Reaction|Minutes?|Hours?)|Special|No Action)$"
    );
    let (mut heading, mut owner) = (String::new(), String::new());
    for line in text.lines().map(tidy).filter(|line| !line.is_empty() && !line.starts_with("===")) {
        let name = |rest: &str| rest.split('•').next().unwrap_or_default().trim().to_owned();
        if let Some(rest) = line.strip_prefix("* ").filter(|rest| rest.contains('•')) {
            heading = pattern!(r"^\d+: ").replace(&name(rest), "").into_owned();
            owner.clone_from(&heading);
            details.features.push(HeroFeature { name: heading.clone(), ..HeroFeature::default() });
        } else if let Some(rest) = line.strip_prefix("| ") {
            if let Some(found) = costs.captures(rest) {
                let name = found.get(1).map_or(&owner[..], |label| label.as_str()).to_owned();
                let (usage, section) = (usage(&found[2]), section(&found[2]));
                details.features.push(HeroFeature {
                    name,
                    part_of: Some(owner.clone()),
                    usage,
                    section,
                    ..HeroFeature::default()
                });
            } else if heading.contains("Weapon Mastery") {
                details.masteries.extend(name(rest).split_once(" (").map(|(weapon, _)| weapon.to_owned()));
            } else if !rest.contains('•') {
                details.subclasses.extend((!rest.contains(':')).then(|| rest.to_owned()));
            } else {
                owner = name(rest);
                details.features.push(HeroFeature {
                    name: owner.clone(),
                    part_of: Some(heading.clone()),
                    ..HeroFeature::default()
                });
            }
        } else if let Some(feature) = details.features.last_mut() {
            feature.text += &format!(" {line}");
        }
    }
}

/// The first page lists what has uses again, and items' and custom actions only there: `Name • 2 / Short Rest`.
fn read_actions(text: &str, details: &mut Details) {
    let mut under = Section::Trait;
    for line in text.lines().map(tidy) {
        if line.starts_with("===") {
            under = section(&line);
        } else if let Some((name, uses)) = line.split_once(" • ").filter(|(_, uses)| usage(uses).is_some()) {
            let feature =
                HeroFeature { name: name.to_owned(), usage: usage(uses), section: under, ..HeroFeature::default() };
            details.features.push(feature);
        }
    }
}

fn read_spells(form: &Form, hero: &mut Hero) {
    let filled = |stem| form.numbered(stem).filter(|(_, field): &(_, &Field)| !field.value.trim().is_empty());
    // Names can repeat from page to page, so a row's other boxes are those of its own page.
    let mut boxes = std::collections::HashMap::new();
    boxes.extend(form.fields.iter().filter(|it| !it.value.is_empty()).map(|it| ((&it.name[..], it.page), &it.value)));
    let beside = |stem: &str, number: u32, page| {
        boxes.get(&(&format!("{stem}{number}")[..], page)).map(|it| tidy(it)).unwrap_or_default()
    };

    let level_of = |header: &Field| figure::<u8>(pattern!(r"([1-9])"), &header.value).unwrap_or(0);
    hero.slots = vec![0; 9];
    for (number, header) in filled("spellheader").filter(|(_, header)| level_of(header) > 0) {
        let slots = figure(pattern!(r"(\d+) Slots?"), &beside("spellslotheader", number, header.page));
        let most = &mut hero.slots[usize::from(level_of(header)) - 1];
        *most = slots.unwrap_or(*most);
    }

    // The first row of a page lies on its header, so a header counts as a little higher than it is.
    let headers = filled("spellheader").map(|(number, field)| (field.height + 5.0, true, number, field));
    let mut rows: Vec<_> =
        headers.chain(filled("spellname").map(|(number, field)| (field.height, false, number, field))).collect();
    rows.sort_by(|a, b| a.3.page.cmp(&b.3.page).then(b.0.total_cmp(&a.0)));
    let mut level = 0;
    for (_, is_header, number, field) in rows {
        if is_header {
            level = level_of(field);
            continue;
        }
        let row = |stem| beside(stem, number, field.page);
        let (name, roll, time) = (tidy(&field.value), row("spellsavehit"), row("spellcastingtime"));
        let per_day = figure(pattern!(r"(\d+)/(?:LR|SR)"), &row("spellnotes")).filter(|_| level > 0);
        hero.details.spells.push(HeroSpell {
            name: pattern!(r"\[R\]|<C>").replace_all(&name, "").into_owned(),
            level,
            section: match () {
                () if time.contains("BA") => Section::BonusAction,
                () if time.starts_with("1R") => Section::Reaction,
                () => Section::Action,
            },
            concentration: name.contains("<C>") || row("spellduration").starts_with("Concentration"),
            attack: roll.starts_with('+'),
            save: roll.get(..3).and_then(|ability| ability.parse().ok()),
            at_will: level > 0 && per_day.is_none() && row("spellsource").contains("Invocations"),
            per_day,
            unprepared: false,
        });
    }
}
