//! A hero's spell at a monster.

use buckler_fifth::engine::Settings;
use buckler_fifth::language::{Definition, Selector};
use buckler_rules::d20::Ability;
use maud::{Markup, html};

use super::form::{BONUSES, DAMAGE, EDGE, Field, Form, HP, LEVEL, Mistake, Number, ROUNDS};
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
const HALF: Field = Field("half", "Half on a save");
const MASSIVE: Field = Field("massive", "Massive Damage");

/// Whether it is a trait or a feature that always bears on its owner's saves.
fn bears_on_saves(definition: &Definition) -> bool {
    use buckler_fifth::language::Kind::{Feature, Trait};
    let on_saves = definition.modifiers.iter().any(|it| it.selectors() == [Selector::Save] && !it.aura);
    matches!(definition.kind(), Feature | Trait) && on_saves
}

fn fields(form: &Form) -> Markup {
    let spells = form.abilities().into_iter().filter(|it| it.spell.is_some() && SavingAttack::can_ask_about(it));
    let spells = spells.map(|spell| &*spell.name);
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
        (form.more("Abilities, resistances and more", html! { (form.number_field(LEVEL)) (form.cover_field()) }, form.ability_fields(bears_on_saves)))
    }
}

fn answer(form: &Form) -> Result<Markup, Mistake> {
    let rulebook = form.rulebook(Settings { massive_damage: form.is_on(MASSIVE), ..Settings::default() })?;
    let monster = form.monster(rulebook.edition())?;
    let bonus = if monster.is_some() { form.number(SAVE)? } else { Some(form.needed(SAVE)?) };
    let mut target = monster.unwrap_or_default();
    form.lay_over(&mut target)?;

    let question = SavingAttack {
        rulebook,
        caster: form.hero()?,
        dc: form.needed(DC)?,
        target,
        bonus,
        ability: form.read(ABILITY)?,
        damage: form.read(DAMAGE)?,
        half: form.is_on(HALF),
        rounds: form.number(ROUNDS)?.unwrap_or(1) as u16,
        spell: form.text(SPELL).map(String::from),
        slot: form.number(SLOT)?.map(|slot| slot as u8),
        circumstances: form.circumstances()?,
        portent: None,
    };
    Ok(report::comparison(&question.answer()?))
}
