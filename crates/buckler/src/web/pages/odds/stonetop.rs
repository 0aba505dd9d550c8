//! Stonetop's Defend.

use buckler_rules::stonetop::odds::Danger;
use buckler_rules::stonetop::{Defender, Edge, Feature, Penetration};
use maud::{Markup, html};

use super::Kind;
use super::form::{ATTACKS, BONUSES, DAMAGE, Field, Form, Mistake, Number};
use crate::odds::Defend;
use crate::web::pages::chart::{Bar, BarChart};

pub const KIND: Kind = Kind {
    id: "stonetop",
    title: "Stonetop",
    example: &[("con", "1"), ("shield", "on"), ("armor", "1"), ("damage", "d8+2"), ("attacks", "2")],
    fields,
    answer,
};

const CON: Number = Number(Field("con", "CON"), BONUSES);
const ARMOR: Number = Number(Field("armor", "Armor"), 0..=1000);
const PIERCING: Number = Number(Field("piercing", "Piercing"), 0..=1000);
const SHIELD: Field = Field("shield", "Shield");
const EDGE: Field = Field("edge", "Defend has");
const DAMAGE_EDGE: Field = Field("damage_edge", "Damage has");
const IGNORES: Field = Field("ignores_armor", "Ignores armor");

fn fields(form: &Form) -> Markup {
    html! {
        h2.label { "The defender" }
        div.fields.pair { (form.number_field(CON)) (form.number_field(ARMOR)) }
        (form.edge_field(EDGE))
        div.grid.checks {
            (form.check(SHIELD))
            @for feature in [Feature::Guardian, Feature::MightyRampart, Feature::ShieldWall] { (form.check(Field(feature.name(), feature.title()))) }
        }
        h2.label { "The attacks" }
        div.fields { (form.text_field(DAMAGE, "")) (form.number_field(ATTACKS)) (form.number_field(PIERCING)) }
        div.fields.pair { (form.edge_field(DAMAGE_EDGE)) (form.check(IGNORES)) }
    }
}

fn answer(form: &Form) -> Result<Markup, Mistake> {
    let mut danger = form.read(DAMAGE)?.map(Danger::new);
    if let Some(danger) = &mut danger {
        danger.edge = form.read(DAMAGE_EDGE)?.unwrap_or_default();
        danger.penetration = Penetration::new(form.number(PIERCING)?.unwrap_or(0) as u32, form.is_on(IGNORES));
        danger.attacks = form.number(ATTACKS)?.unwrap_or(1) as u32;
    }
    let edge = form.read(EDGE)?;
    let question = Defend {
        defender: Defender::new(form.needed(CON)?).with_shield(form.is_on(SHIELD)).with_features(form.ticked()),
        advantage: edge == Some(Edge::Advantage),
        disadvantage: edge == Some(Edge::Disadvantage),
        armor: form.number(ARMOR)?.unwrap_or(0) as u32,
        danger,
    };
    let held = question.answer()?;
    let bars = held.readiness.iter().map(|(held, chance)| Bar {
        label: held.to_string(),
        chance: chance.to_f64(),
        ..Bar::default()
    });
    Ok(html! {
        div.card.stack.tight role="status" {
            h2 { (held.sentences[0]) }
            @for sentence in &held.sentences[1..] { p { (sentence) } }
        }
        (BarChart { title: "Readiness held", axis: "Readiness", bars: bars.collect(), ..BarChart::default() }.render())
    })
}
