//! A hero's spell at a monster.

use buckler_rules::d20::{Ability, Edge, Feature};
use buckler_statblock::bestiary;
use maud::{Markup, html};

use super::form::{BONUSES, COVER, DAMAGE, Field, Form, HP, LEVEL, Mistake, Number, ROUNDS};
use super::{Kind, report};
use crate::odds::SavingAttack;

pub const KIND: Kind = Kind {
    id: "saving-attack",
    title: "Saving attack",
    example: &[("dc", "15"), ("damage", "8d6[fire]"), ("half", "on"), ("save", "2"), ("hp", "59"), ("rounds", "4")],
    fields,
    answer,
};

const DC: Number = Number(Field("dc", "Save DC"), BONUSES);
const SAVE: Number = Number(Field("save", "Save bonus"), BONUSES);
const SLOT: Number = Number(Field("slot", "Slot level"), 1..=9);
const SPELL: Field = Field("spell", "Spell");
const ABILITY: Field = Field("ability", "It saves with");
const EDGE: Field = Field("edge", "It has");
const HALF: Field = Field("half", "Half on a save");
const MASSIVE: Field = Field("massive", "Massive Damage");

fn fields(form: &Form) -> Markup {
    let spells = bestiary::spells(form.edition()).filter(|spell| spell.save.is_some()).map(|spell| &*spell.name);
    let abilities = Ability::ALL.iter().map(|ability| (ability.name(), ability.name().to_uppercase()));
    html! {
        h2.label { "The effect, each round" }
        div.fields.pair { (form.name_field(SPELL, spells, "damage half ability")) (form.text_field(DAMAGE, "")) }
        div.fields { (form.number_field(DC)) (form.number_field(SLOT)) (form.number_field(ROUNDS)) }
        div.grid.checks { (form.check(HALF)) (form.check(MASSIVE)) }
        h2.label { "The target" }
        div.fields.pair { (form.monster_field("save hp")) (form.edge_field(EDGE)) }
        div.fields {
            (form.number_field(SAVE)) (form.number_field(HP))
            (form.select(ABILITY, [("", "Usual".to_owned())].into_iter().chain(abilities)))
        }
        (form.rules_fields())
        (form.more("Evasion, resistances and more", html! { (form.number_field(LEVEL)) (form.cover_field()) }, html! {
            @for feature in [Feature::Evasion, Feature::MagicResistance] { (form.check(Field(feature.name(), feature.title()))) }
        }))
    }
}

fn answer(form: &Form) -> Result<Markup, Mistake> {
    let (rules, edition) = form.rules()?;
    let monster = form.monster(edition)?;
    let bonus = if monster.is_some() { form.number(SAVE)? } else { Some(form.needed(SAVE)?) };
    let mut target = monster.unwrap_or_default();
    target.hp = form.number(HP)?.or(target.hp);
    target.stance.features = target.stance.features.union(form.ticked());
    target.affinities = form.affinities(target.affinities)?;

    let edge = form.read(EDGE)?;
    let mut question = SavingAttack {
        rules,
        edition,
        caster: form.hero()?,
        dc: form.needed(DC)?,
        target,
        bonus,
        ability: form.read(ABILITY)?,
        damage: form.read(DAMAGE)?,
        half: form.is_on(HALF),
        rounds: form.number(ROUNDS)?.unwrap_or(1) as u16,
        advantage: edge == Some(Edge::Advantage),
        disadvantage: edge == Some(Edge::Disadvantage),
        cover: form.read(COVER)?.unwrap_or_default(),
        massive_damage: form.is_on(MASSIVE),
        ..SavingAttack::default()
    };
    if let Some(spell) = form.text(SPELL) {
        question.cast(spell, form.number(SLOT)?.map(|slot| slot as u8))?;
    }
    Ok(report::comparison(&question.answer()?, question.target.hp))
}
