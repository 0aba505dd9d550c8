//! The moves on a sheet, and what they make of someone's Defend.

use std::{borrow::Cow, ops::Deref};

use buckler_rules::stonetop::{DefendOption, Defender, Feature, Features, PlaybookMove, Spend, Stat, Tier};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value;

use super::{Side, Stonetop, bounded::tidy, combatant::Combatant};

/// A move on a sheet. It is written as a name, or in full. A name that Buckler does not know is a reminder.
#[derive(Debug, Clone, PartialEq)]
pub struct SheetMove(Cow<'static, PlaybookMove>);

/// A way to spend Readiness that someone has.
#[derive(Clone)]
pub struct NamedOption<'a> {
    /// What a `spend` calls it.
    pub name: String,
    pub option: &'a DefendOption,
    /// The move that gives it, unless everyone has it.
    pub from: Option<&'a PlaybookMove>,
}

impl SheetMove {
    pub fn named(name: &str) -> Self {
        Self(PlaybookMove::find(name).map_or_else(|| Cow::Owned(PlaybookMove::reminder(name)), Cow::Borrowed))
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.0, Cow::Borrowed(_))
    }

    pub fn is_only_a_name(&self) -> bool {
        **self == PlaybookMove::reminder(&self.name)
    }

    /// What a list of `features` calls it.
    pub fn key(&self) -> String {
        if self.is_built_in() { self.id() } else { self.name.clone() }
    }

    fn feature(&self) -> Option<Feature> {
        self.is_built_in().then(|| self.name.parse().ok()).flatten()
    }

    fn checked(mut written: PlaybookMove) -> Result<Self, &'static str> {
        let PlaybookMove { name, text, strong_hit, weak_hit, miss, hold, defend, option, .. } = &mut written;
        let texts = [text, strong_hit, weak_hit, miss].into_iter().chain(&mut hold.spends);
        for (most, text) in [name, &mut hold.name, &mut option.label]
            .map(|name| (80, name))
            .into_iter()
            .chain(texts.map(|text| (600, text)))
        {
            *text = tidy(text);
            if text.chars().count() > most {
                return Err(
                    "this is too long: the limit is 80 characters for a name, and 600 for a move's other words",
                );
            }
        }
        hold.spends.retain(|spend| !spend.is_empty());
        let amounts = [hold.strong_hit, hold.weak_hit, hold.miss, defend.readiness, defend.shield, defend.presence];
        if amounts.iter().any(|amount| *amount > 20) || hold.spends.len() > 12 {
            return Err("a move holds at most 20 of anything, with at most 12 ways to spend it");
        }
        if written.name.is_empty() {
            return Err("give the move a name");
        }
        let holds = Tier::ALL.iter().any(|tier| written.hold.amount(*tier) > 0) || !written.hold.spends.is_empty();
        if holds && written.hold.name.is_empty() {
            written.hold.name = written.name.clone();
        }
        if written.option != DefendOption::default() && written.option.label.is_empty() {
            written.option.label = written.name.clone();
        }
        let own = Self(Cow::Owned(written));
        Ok(if own.is_only_a_name() { Self::named(&own.name) } else { own })
    }
}

impl Deref for SheetMove {
    type Target = PlaybookMove;

    fn deref(&self) -> &PlaybookMove {
        &self.0
    }
}

impl Serialize for SheetMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_built_in() || self.is_only_a_name() {
            self.key().serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for SheetMove {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = match Value::deserialize(deserializer)? {
            Value::String(name) => PlaybookMove::reminder(&name),
            keys @ Value::Object(_) => PlaybookMove::deserialize(keys).map_err(D::Error::custom)?,
            _ => return Err(D::Error::custom("a move is a name in quotes, or a table of its keys")),
        };
        Self::checked(written).map_err(D::Error::custom)
    }
}

impl JsonSchema for SheetMove {
    fn schema_name() -> Cow<'static, str> {
        "stonetop.SheetMove".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<PlaybookMove>()] })
    }
}

impl Combatant {
    pub fn sheet_move(&self, name: &str) -> Option<&SheetMove> {
        self.features.iter().find(|known| known.is_called(name))
    }

    /// Puts a move on the sheet, in the place of any with its name.
    pub fn learn(&mut self, new: SheetMove) {
        match self.features.iter_mut().find(|known| known.is_called(&new.name)) {
            Some(known) => *known = new,
            None => self.features.push(new),
        }
    }
}

impl Stonetop {
    /// The hero whom a follower follows. A crew with none named follows the first hero who has a move for a crew.
    pub(super) fn leader_of(&self, who: &Combatant) -> Option<&Combatant> {
        let is_for_a_crew = |known: &SheetMove| known.defend.for_crew || known.defend.presence > 0;
        let leads_a_crew = |hero: &&Combatant| hero.side == Side::Hero && hero.features.iter().any(is_for_a_crew);
        match &who.leader {
            Some(leader) => self.combatants.get(leader),
            None if who.is_crew() => self.combatants.iter().find(leads_a_crew),
            None => None,
        }
    }

    fn crew_leader(&self, who: &Combatant) -> Option<&Combatant> {
        self.leader_of(who).filter(|_| who.is_crew())
    }

    /// The moves that apply to their Defend, with those that a crew has from its leader.
    pub(super) fn defend_moves<'a>(&'a self, who: &'a Combatant) -> impl Iterator<Item = &'a SheetMove> {
        let own = who.features.iter().filter(|known| who.side != Side::Hero || !known.defend.for_crew);
        let leaders = self.crew_leader(who).into_iter().flat_map(|leader| &leader.features);
        own.chain(leaders.filter(|known| known.defend.for_crew && who.sheet_move(&known.name).is_none()))
    }

    /// They, as the rules of Defend see them.
    pub(super) fn defender(&self, who: &Combatant, fitting_tag: bool) -> Defender {
        let features: Features = self.defend_moves(who).filter_map(SheetMove::feature).collect();
        let defender = Defender::new(who.modifier(Some(Stat::Con), fitting_tag)).with_shield(who.shield);
        let others = self.defend_moves(who).filter(|known| known.feature().is_none());
        others.fold(defender.with_features(features), |defender, known| defender.with_move(known))
    }

    /// The four options that anyone has, then those of their moves.
    pub(super) fn options<'a>(&'a self, who: &'a Combatant) -> impl Iterator<Item = NamedOption<'a>> {
        let basic =
            Spend::BASIC.map(|spend| NamedOption { name: spend.name().into(), option: spend.option(), from: None });
        let own = self.defend_moves(who).filter_map(|known| {
            Some(NamedOption { name: known.key(), option: known.defend_option()?, from: Some(known) })
        });
        basic.into_iter().chain(own)
    }

    /// The Presence that a crew can spend as Readiness, and the leader whose it is.
    pub(super) fn presence_for(&self, who: &Combatant) -> Option<(&Combatant, u32)> {
        let leader = self.crew_leader(who).filter(|leader| leader.is_up() && who.is_up())?;
        Some((leader, self.presence(leader))).filter(|(_, presence)| *presence > 0)
    }

    pub(super) fn presence(&self, leader: &Combatant) -> u32 {
        self.defender(leader, false).presence().saturating_sub(leader.this_fight.presence_spent)
    }

    /// Their Readiness, and any Presence that they can spend as Readiness.
    pub(super) fn spendable(&self, who: &Combatant) -> u32 {
        who.defending.readiness + self.presence_for(who).map_or(0, |(_, presence)| presence)
    }
}
