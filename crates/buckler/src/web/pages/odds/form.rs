//! The question's fields: drawing them with what was typed, and reading them.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use buckler_dice::OddsError;
use buckler_fifth::engine::{Circumstances, Rulebook, Settings};
use buckler_fifth::language::{Definition, Played};
use buckler_fifth::library::Library;
use buckler_rules::d20::{Affinity, Edge, Edition, RuleSet};
use buckler_rules::{Named, Set};
use buckler_statblock::bestiary;
use maud::{Markup, html};

use crate::odds::{Creature, QuestionError};
use crate::store::Store;
use crate::web::App;
use crate::web::pages::parts;

/// A field's name in the address, and its label.
#[derive(Clone, Copy)]
pub struct Field(pub &'static str, pub &'static str);

/// A field for a whole number.
pub struct Number(pub Field, pub RangeInclusive<i32>);

const MOST_TICKED: usize = 100;

pub const BONUSES: RangeInclusive<i32> = -1000..=1000;
pub const HP: Number = Number(Field("hp", "HP"), 1..=crate::odds::MOST_HP);
pub const ATTACKS: Number = Number(Field("attacks", "How many"), 1..=crate::odds::MOST_ATTACKS as i32);
pub const ROUNDS: Number = Number(Field("rounds", "Rounds"), 1..=crate::odds::MOST_ROUNDS as i32);
pub const LEVEL: Number = Number(Field("level", "Hero's level"), 1..=20);
pub const DAMAGE: Field = Field("damage", "Damage");
pub const MONSTER: Field = Field("monster", "Monster");
pub const COVER: Field = Field("cover", "Cover");
pub const EDGE: Field = Field("edge", "It has");
const ABILITIES: [Field; 2] = [Field("feature", "Any other ability"), Field("feature2", "And another")];
const RULES: Field = Field("rules", "Rule set");
const NUMBERS: Field = Field("numbers", "Or your own: off AC/DC base, off save DC/DC base");
const EDITION: Field = Field("edition", "Edition");
const AFFINITIES: [Field; 3] =
    [Field("resist", "Resists"), Field("immune", "Immune to"), Field("vulnerable", "Vulnerable to")];

#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("{0}: {1}")]
    InField(&'static str, String),
    #[error("{0} needs a value")]
    Blank(&'static str),
    #[error(transparent)]
    Question(#[from] QuestionError),
    #[error(transparent)]
    Odds(#[from] OddsError),
}

pub struct Form {
    asked: HashMap<String, String>,
    /// The app, if it is the GM who asks, for their own monsters.
    hosts: Option<App>,
    /// Likewise their own abilities.
    abilities: Library,
}

impl Form {
    /// What is not asked about the rules is as the server was started.
    pub fn new(mut asked: HashMap<String, String>, app: &App, is_host: bool) -> Self {
        if let Some(rules) = app.defaults.rules.filter(|_| !asked.contains_key(RULES.0)) {
            let field = if RuleSet::named().any(|named| named == rules) { RULES } else { NUMBERS };
            asked.entry(field.0.to_owned()).or_insert(rules.to_string());
        }
        asked.entry(EDITION.0.to_owned()).or_insert(app.defaults.edition.unwrap_or_default().to_string());
        let abilities = is_host.then(|| app.store.abilities().ok()).flatten().unwrap_or_default();
        Self { asked, hosts: is_host.then(|| app.clone()), abilities }
    }

    /// Every ability that can be asked about, by name.
    pub fn abilities(&self) -> Vec<&Definition> {
        let mut all = self.abilities.search(self.edition(), "");
        all.sort_by_key(|definition| &definition.name);
        all
    }

    fn library(&self) -> Option<&Store> {
        self.hosts.as_ref().map(|app| &*app.store)
    }

    /// What was typed, unless it is blank.
    pub fn text(&self, Field(name, _): Field) -> Option<&str> {
        self.asked.get(name).map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    pub fn is_on(&self, field: Field) -> bool {
        self.text(field).is_some()
    }

    pub fn read<T: FromStr<Err: Display>>(&self, field: Field) -> Result<Option<T>, Mistake> {
        self.text(field).map(|text| parse(field, text)).transpose()
    }

    pub fn number(&self, Number(field, range): Number) -> Result<Option<i32>, Mistake> {
        let read = |text: &str| text.replace('−', "-").parse().ok().filter(|number| range.contains(number));
        let mistake =
            || Mistake::InField(field.1, format!("give a whole number from {} to {}", range.start(), range.end()));
        self.text(field).map(|text| read(text).ok_or_else(mistake)).transpose()
    }

    pub fn needed(&self, number: Number) -> Result<i32, Mistake> {
        let label = number.0.1;
        self.number(number)?.ok_or(Mistake::Blank(label))
    }

    /// The members that have a ticked box of their name.
    pub fn ticked<T: Named>(&self) -> Set<T> {
        T::ALL.iter().copied().filter(|member| self.is_on(Field(member.name(), ""))).collect()
    }

    pub fn rulebook(&self, settings: Settings) -> Result<Rulebook, Mistake> {
        let rules = self.read(if self.is_on(NUMBERS) { NUMBERS } else { RULES })?;
        let edition = self.read(EDITION)?.unwrap_or_default();
        Ok(Rulebook::with_library(edition, rules.unwrap_or_default(), settings, self.abilities.clone()))
    }

    pub fn circumstances(&self) -> Result<Circumstances, Mistake> {
        let (edge, cover) = (self.read(EDGE)?, self.read(COVER)?.unwrap_or_default());
        let (advantage, disadvantage) = (edge == Some(Edge::Advantage), edge == Some(Edge::Disadvantage));
        Ok(Circumstances { advantage, disadvantage, cover, ..Circumstances::default() })
    }

    pub fn monster(&self, edition: Edition) -> Result<Option<Creature>, Mistake> {
        Ok(self.text(MONSTER).map(|name| Creature::in_bestiary(edition, name, self.library())).transpose()?)
    }

    /// A hero of the level that was typed.
    pub fn hero(&self) -> Result<Creature, Mistake> {
        let mut hero = Creature::default();
        hero.sheet.level = self.number(LEVEL)?.unwrap_or(1) as u32;
        Ok(hero)
    }

    /// Gives a question's target the HP, abilities and resistances that were typed or ticked.
    pub fn lay_over(&self, target: &mut Creature) -> Result<(), Mistake> {
        let [resists, immune, vulnerable] = AFFINITIES
            .map(|field| self.list(field).map(|name| parse(field, name)).collect::<Result<Vec<Affinity>, _>>());
        target.sheet.resistances.extend(resists?);
        target.sheet.immunities.extend(immune?);
        target.sheet.vulnerabilities.extend(vulnerable?);
        target.hp = self.number(HP)?.or(target.hp);
        let typed = ABILITIES.into_iter().flat_map(|field| self.list(field)).map(String::from);
        target.given = self.ticked_abilities().into_iter().map(Definition::id).chain(typed).collect();
        Ok(())
    }

    fn list(&self, field: Field) -> impl Iterator<Item = &str> {
        self.text(field).unwrap_or_default().split(',').map(str::trim).filter(|name| !name.is_empty())
    }

    /// An ability's box has its id for a name.
    fn ticked_abilities(&self) -> Vec<&Definition> {
        let ticked = self.asked.iter().filter(|(_, value)| *value == "on").take(MOST_TICKED);
        let found =
            ticked.filter_map(|(id, _)| self.abilities.find(self.edition(), id).ok().filter(|it| it.id() == *id));
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|definition| &definition.name);
        found
    }
}

fn parse<T: FromStr<Err: Display>>(field: Field, text: &str) -> Result<T, Mistake> {
    text.parse().map_err(|error: T::Err| Mistake::InField(field.1, error.to_string()))
}

/// Drawing.
impl Form {
    pub fn number_field(&self, Number(field, range): Number) -> Markup {
        let value = self.text(field).map(|text| text.trim_start_matches('+'));
        parts::field(
            field.1,
            html! { input type="number" name=(field.0) value=[value] min=(range.start()) max=(range.end()); },
        )
    }

    pub fn text_field(&self, field: Field, hint: &str) -> Markup {
        parts::field(
            field.1,
            html! {
                input name=(field.0) value=[self.text(field)] placeholder=(hint) autocapitalize="none" spellcheck="false";
            },
        )
    }

    /// A field that offers `names`. Typing in it blanks the fields that it `replaces`.
    pub fn name_field<'a>(&self, field: Field, names: impl Iterator<Item = &'a str>, replaces: &str) -> Markup {
        let list = format!("{}-list", field.0);
        html! {
            (parts::field(field.1, html! {
                input name=(field.0) value=[self.text(field)] list=(list) placeholder="by name" data-replaces=(replaces);
            }))
            datalist id=(list) { @for name in names { option value=(name) {} } }
        }
    }

    pub fn monster_field(&self, replaces: &str) -> Markup {
        let own = self.library().and_then(|store| store.monster_names().ok()).unwrap_or_default();
        let built_in = bestiary::monsters(self.edition()).map(|monster| &*monster.name);
        let names: BTreeSet<_> = own.iter().map(|(_, name)| name.as_str()).chain(built_in).collect();
        self.name_field(MONSTER, names.into_iter(), replaces)
    }

    pub fn edition(&self) -> Edition {
        self.read(EDITION).ok().flatten().unwrap_or_default()
    }

    /// Each option is a value and its label.
    pub fn select<V: Display, L: Display>(&self, field: Field, options: impl IntoIterator<Item = (V, L)>) -> Markup {
        let chosen = self.text(field).unwrap_or_default();
        parts::field(
            field.1,
            html! {
                select name=(field.0) {
                    @for (value, label) in options {
                        @let value = value.to_string();
                        option value=(value) selected[value == chosen] { (label) }
                    }
                }
            },
        )
    }

    pub fn edge_field(&self, field: Field) -> Markup {
        self.select(field, [("", "No advantage"), ("advantage", "Advantage"), ("disadvantage", "Disadvantage")])
    }

    pub fn cover_field(&self) -> Markup {
        self.select(COVER, [("", "None"), ("half", "Half"), ("three_quarters", "Three quarters")])
    }

    pub fn check(&self, field: Field) -> Markup {
        html! { label.check { input type="checkbox" name=(field.0) checked[self.is_on(field)]; (field.1) } }
    }

    /// A box for each ability that is `likely` to be asked about or is ticked, and fields for any other.
    pub fn ability_fields(&self, likely: fn(&Definition) -> bool) -> Markup {
        let played: Vec<_> = self.abilities().into_iter().filter(|it| it.played() != Played::None).collect();
        let ticked = self.ticked_abilities();
        let is_ticked = |definition: &Definition| ticked.iter().any(|it| it.name == definition.name);
        html! {
            div.grid.checks {
                @for definition in played.iter().filter(|it| likely(it) || is_ticked(it)) {
                    label.check { input type="checkbox" name=(definition.id()) checked[is_ticked(definition)]; (definition.name) }
                }
            }
            div.fields.pair {
                @for field in ABILITIES {
                    (parts::field(field.1, html! { input name=(field.0) value=[self.text(field)] list="ability-list" placeholder="by name"; }))
                }
            }
            datalist #ability-list { @for definition in &played { option value=(definition.name) {} } }
        }
    }

    pub fn rules_fields(&self) -> Markup {
        html! {
            div.fields.pair {
                (self.select(RULES, RuleSet::named().map(|rules| (rules, rules.title()))))
                (self.text_field(NUMBERS, "10/12,8/14"))
            }
        }
    }

    /// What most questions leave alone.
    pub fn more(&self, summary: &str, fields: Markup, checks: Markup) -> Markup {
        html! {
            details {
                summary { (summary) }
                div.stack {
                    (checks)
                    div.fields.pair {
                        (fields)
                        @for field in AFFINITIES { (self.text_field(field, "fire, cold")) }
                        (self.select(EDITION, Edition::ALL.iter().map(|edition| (edition, edition))))
                    }
                }
            }
        }
    }
}
