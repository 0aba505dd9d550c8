//! Attacks at a hero.

use std::collections::BTreeMap;

use buckler_dice::Distribution;
use buckler_dice::exact::MAX_STEPS;
use buckler_fifth::engine::Settings;
use buckler_fifth::language::{Definition, Role, Window};
use buckler_rules::d20::MonsterDamage;
use maud::{Markup, html};

use super::form::{ATTACKS, BONUSES, DAMAGE, EDGE, Field, Form, HP, LEVEL, Mistake, Number, ROUNDS};
use super::{Kind, report};
use crate::games::fifth::Action;
use crate::odds::{Defense, Side, lay_over};
use crate::web::pages::chart::HeatMap;
use crate::web::pages::parts;

pub const KIND: Kind = Kind {
    id: "defense",
    title: "Defense",
    example: &[("ac", "17"), ("hp", "28"), ("attack", "5"), ("damage", "1d12+3"), ("attacks", "3"), ("rounds", "5")],
    fields,
    answer,
};

const AC: Number = Number(Field("ac", "AC"), BONUSES);
const ATTACK: Number = Number(Field("attack", "Attack bonus"), BONUSES);
const CRIT_ON: Number = Number(Field("crit_on", "It crits on"), 2..=20);
const DEX: Number = Number(Field("dex", "Dexterity modifier"), BONUSES);
const ACTION: Field = Field("action", "Its attack");
const RANGED: Field = Field("ranged", "Ranged attacks");
const AVERAGE: Field = Field("average", "Average damage");
const COUNTS_AS: Field = Field("counts_as", "Defenses count as");
const HEAT: Field = Field("heat", "Heat map of");

/// Whether it lets a hero answer a hit.
fn answers_a_hit(definition: &Definition) -> bool {
    definition.triggers.iter().any(|it| {
        matches!(it.on, Window::Hit | Window::Rolled)
            && it.is_offered()
            && !matches!(it.role, Role::Source | Role::Roller)
    })
}

fn fields(form: &Form) -> Markup {
    let counts_as = [("", "Neither"), ("saves_and_attacks", "Saves"), ("ability_checks", "Ability checks")];
    html! {
        h2.label { "The hero" }
        div.fields { (form.number_field(AC)) (form.number_field(HP)) (form.number_field(ROUNDS)) }
        h2.label { "The attacks, each round" }
        div.fields.pair {
            (form.monster_field("attack damage action attacks"))
            // The answer brings the list, since it depends on the monster.
            (parts::field(ACTION.1, html! { input name=(ACTION.0) value=[form.text(ACTION)] placeholder="its usual turn" list="action-list"; }))
        }
        div.fields { (form.number_field(ATTACK)) (form.text_field(DAMAGE, "")) (form.number_field(ATTACKS)) }
        div.fields.pair {
            (form.edge_field(EDGE))
            (form.select(HEAT, [("", "Being hit"), ("damage", "Mean damage"), ("down", "Being down")]))
        }
        (form.rules_fields())
        (form.more("Abilities, resistances and more", html! {
            (form.number_field(LEVEL)) (form.number_field(DEX)) (form.number_field(CRIT_ON))
            (form.cover_field()) (form.select(COUNTS_AS, counts_as))
        }, html! {
            (form.ability_fields(answers_a_hit))
            div.grid.checks { (form.check(RANGED)) (form.check(AVERAGE)) }
        }))
    }
}

fn answer(form: &Form) -> Result<Markup, Mistake> {
    let rulebook = form.rulebook(Settings {
        rolls_count_as: form.read(COUNTS_AS)?.unwrap_or_default(),
        monster_damage: if form.is_on(AVERAGE) { MonsterDamage::Average } else { MonsterDamage::Rolled },
        ..Settings::default()
    })?;
    let mut hero = form.hero()?;
    hero.sheet.ac = form.needed(AC)?;
    hero.sheet.dexterity = form.number(DEX)?;
    form.lay_over(&mut hero)?;

    let monster = form.monster(rulebook.edition())?;
    let mut weapons = match &monster {
        Some(monster) => monster.turn(form.text(ACTION))?,
        None => vec![Action { bonus: Some(form.needed(ATTACK)?), ..Action::default() }],
    };
    for weapon in &mut weapons {
        lay_over(
            weapon,
            form.number(ATTACK)?,
            form.read(DAMAGE)?.as_ref(),
            form.number(CRIT_ON)?.map(|face| face as u32),
        );
        weapon.ranged |= form.is_on(RANGED);
    }
    let question = Defense {
        rulebook,
        hero,
        attacker: monster.clone().unwrap_or_default(),
        weapons,
        times: form.number(ATTACKS)?.unwrap_or(1) as u32,
        rounds: form.number(ROUNDS)?.unwrap_or(1) as u16,
        circumstances: form.circumstances()?,
        portent: None,
    };
    let comparison = question.answer()?;
    Ok(html! {
        (report::comparison(&comparison))
        (heat_map(&question, &comparison.ours, form.text(HEAT))?)
        datalist #action-list { @for weapon in monster.iter().flat_map(|monster| &monster.sheet.attacks) { option value=(weapon.name) {} } }
    })
}

/// How far the map reaches on each side of the question's AC and bonus.
const REACH: i32 = 5;

fn heat_map(question: &Defense, asked: &Side, wanted: Option<&str>) -> Result<Markup, Mistake> {
    let (ac, bonus) = (question.hero.sheet.ac, question.bonus());
    let steps = || -REACH..=REACH;
    let diagonals = 4 * REACH as u64 + 1;
    let lack = match (wanted, &asked.harm) {
        (Some("damage" | "down"), None) => Some("That heat map needs the damage"),
        (Some("down"), Some(harm)) if harm.down.is_empty() => Some("That heat map needs the hero's HP"),
        (Some("damage" | "down"), Some(harm)) if harm.steps * diagonals > MAX_STEPS => {
            Some("That heat map would take too long")
        }
        _ => None,
    };
    let wanted = wanted.filter(|_| lack.is_none());
    let title = match wanted {
        Some("damage") => "Mean damage in a round".to_owned(),
        Some("down") => format!("Down by round {}, in percent", question.rounds),
        _ => "Hit, in percent".to_owned(),
    };

    // Only the gap between AC and bonus matters, so each diagonal is worked out once.
    let mut by_gap = BTreeMap::new();
    for gap in -2 * REACH..=2 * REACH {
        let moved = question.with(ac + gap, bonus);
        let value = match wanted {
            Some("damage") => moved.side()?.damage().map(Distribution::mean),
            Some("down") => moved.side()?.down().last().cloned(),
            _ => Some(moved.hit_chance()?),
        };
        by_gap.insert(gap, value.unwrap_or_default().to_f64());
    }
    let (hottest, scale) =
        if wanted == Some("damage") { (by_gap.values().fold(1.0, |a, b| b.max(a)), 1.0) } else { (1.0, 100.0) };
    let cell = |value: f64| (value / hottest, format!("{:.0}", (value * scale).round()));
    let map = HeatMap {
        title: &title,
        rows: ("AC", steps().map(|step| (ac + step).to_string()).collect()),
        columns: ("attack bonus", steps().map(|step| format!("{:+}", bonus + step)).collect()),
        cells: steps().flat_map(|row| steps().map(move |column| row - column)).map(|gap| cell(by_gap[&gap])).collect(),
        chosen: (REACH as usize, REACH as usize),
    };
    Ok(
        html! { @if let Some(lack) = lack { p.note { (lack) ", so this one shows the chance of a hit." } } (map.render()) },
    )
}
