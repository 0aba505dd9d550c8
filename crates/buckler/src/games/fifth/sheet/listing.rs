//! A combatant as people write one: in a fight file, or in the `add` and `edit` commands.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    marker::PhantomData,
    sync::Arc,
};

use buckler_dice::Expr;
use buckler_fifth::engine::Rulebook;
use buckler_fifth::hero::{self, Classes, PactSlots};
use buckler_fifth::language::{Definition, Kind, Size, id_of};
use buckler_fifth::packs::NotFound;
use buckler_fifth::sheet::Rank;
use buckler_rules::d20::{Ability, Affinity, Conditions, Edition, RuleSet};
use buckler_statblock::{Monster, bestiary};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::checked_action;
use crate::games::fifth::limits::{BONUS, FACE, HP, HP_LEFT, MOST_IN_A_LIST, STATIC_VALUE, same_name};
use crate::games::fifth::{Action, KnownSpell, Lookup, Options, Rider, Sheet, Side, check_definition, limits};
use crate::table::{MAX_COMBATANTS, Refusal};

/// A sheet and its stat block, as JSON, may take this many bytes.
const LARGEST_SHEET: usize = 100_000;

/// Declares a struct in which every key may be left out, and is left out when stored.
macro_rules! all_optional {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$key_meta:meta])* $key:ident: $kind:ty,)+ }) => {
        $(#[$meta])*
        pub struct $name {
            $($(#[$key_meta])* #[serde(default, skip_serializing_if = "Option::is_none")] pub $key: Option<$kind>,)+
        }
    };
}

all_optional! {
    /// A combatant's keys. Each one that is given overrides what `from` or `stat_block` says.
    #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct Listing {
        /// A monster in the bestiary. In a fight file it may be a stat block's file, or a hero's sheet.
        from: String,
        /// A whole stat block, as the library stores it.
        stat_block: Arc<Monster>,
        name: String,
        /// Several that share a turn: Orc 1, Orc 2, Orc 3.
        count: usize,
        /// The players know nothing of it until it acts.
        hidden: bool,
        /// The name of the hero whose player runs this ally.
        owner: String,
        /// Each class with its level. The first gives the saves, and the first level's HP.
        classes: Classes,
        subclasses: Vec<String>,
        species: String,
        /// Such as `chain mail` or `plate +1`.
        armor: String,
        shield: bool,
        /// Such as `longsword +1`. The first is the usual attack.
        weapons: Vec<String>,
        /// The weapons whose mastery property is used.
        masteries: Vec<String>,
        /// The skills that add the proficiency bonus, unless `skills` gives their figures.
        proficiencies: Vec<String>,
        /// The skills that add it twice.
        expertise: Vec<String>,
        /// Where the simulator takes it to stand.
        rank: Rank,
        ac: i32,
        /// Maximum HP.
        hp: i32,
        /// HP left, if it is wounded.
        current_hp: i32,
        temp_hp: i32,
        exhaustion: u8,
        level: u32,
        /// The initiative bonus.
        initiative: i32,
        /// The Dexterity modifier, for Deflect, if it is not the initiative bonus.
        dexterity: i32,
        /// Save bonuses. Those left out stay as they are, or are 0.
        saves: BTreeMap<Ability, i32>,
        skills: BTreeMap<String, i32>,
        passive_perception: i32,
        spell_dc: i32,
        spell_attack: i32,
        /// This hero's own rule set. `classic` hands all of their rolls to the GM.
        rules: RuleSet,
        /// Ability scores, for the abilities that go by them.
        scores: BTreeMap<Ability, i32>,
        /// Such as `undead`.
        creature_type: String,
        /// From `tiny` to `gargantuan`.
        size: Size,
        /// Abilities by name or id: built in, or the table's homebrew.
        features: BTreeSet<String>,
        /// Abilities written out, which are this combatant's alone.
        abilities: Vec<Definition>,
        /// How often a feature such as `lucky` can be used between rests, if not as often as usual.
        uses: BTreeMap<String, u8>,
        /// Foretold dice.
        portent: Vec<u32>,
        resistances: Vec<Affinity>,
        immunities: Vec<Affinity>,
        vulnerabilities: Vec<Affinity>,
        condition_immunities: Conditions,
        /// For an improvised foe: the bonus of one plain attack, which deals 1d6+1.
        attack: i32,
        attacks: Vec<Action>,
        attacks_per_turn: u8,
        /// The names of the actions that its Multiattack takes.
        multiattack: Vec<String>,
        /// Breaths, healing and whatever else is not an attack roll.
        actions: Vec<Action>,
        riders: Vec<NameOr<Rider>>,
        spells: Vec<NameOr<KnownSpell>>,
        /// Spell slots of each level, from the first. With none listed, none are counted.
        slots: Vec<u8>,
        /// Slots that a short rest restores.
        pact_slots: PactSlots,
        legendary_resistance: u8,
        legendary_actions: u8,
        /// The HP that it regains at the start of its turn.
        regeneration: u32,
        /// Keys to take off the sheet, before those that are given are written.
        unset: Vec<OptionalKey>,
    }
}

/// A key that a sheet can do without, or that a hero's classes then work out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OptionalKey {
    Dexterity,
    PassivePerception,
    SpellDc,
    SpellAttack,
    Rules,
    Rank,
    PactSlots,
    Ac,
    Hp,
    Level,
    Initiative,
    Saves,
    AttacksPerTurn,
    Slots,
}

/// Something built in, by name, or written out.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "NameOr{T}")]
pub enum NameOr<T> {
    Name(String),
    Full(T),
}

// An untagged enum would hide which key is wrong.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for NameOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Either<T> {
            type Value = NameOr<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name, or a table of keys")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
                Ok(NameOr::Name(name.into()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, keys: A) -> Result<Self::Value, A::Error> {
                T::deserialize(de::value::MapAccessDeserializer::new(keys)).map(NameOr::Full)
            }
        }
        deserializer.deserialize_any(Either(PhantomData))
    }
}

/// A listing that has been looked up and checked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recruit {
    pub name: String,
    pub side: Side,
    pub count: usize,
    pub hidden: bool,
    pub owner: Option<String>,
    pub hp: i32,
    pub current_hp: Option<i32>,
    pub temp_hp: i32,
    pub exhaustion: u8,
    pub sheet: Arc<Sheet>,
    pub stat_block: Option<Arc<Monster>>,
}

impl Recruit {
    /// Such as `Orc ×3`.
    pub fn label(&self) -> String {
        if self.count == 1 { self.name.clone() } else { format!("{} ×{}", self.name, self.count) }
    }
}

impl Listing {
    pub(in crate::games::fifth) fn recruit(
        &self,
        side: Side,
        rulebook: &mut Rulebook,
        options: Options,
    ) -> Result<Recruit, Refusal> {
        let named = options.sheets.zip(self.from.as_ref()).filter(|_| side != Side::Monster);
        let hero = named.map_or(Ok(None), |(find, file)| find(file, rulebook.edition())).map_err(Refusal::Invalid)?;
        let stat_block = if hero.is_some() { None } else { self.find_stat_block(rulebook.edition(), options.lookup)? };
        let mut base = hero.or_else(|| stat_block.as_deref().map(Self::from)).unwrap_or_default();
        let other_edition = stat_block.as_ref().map(|block| block.edition).filter(|own| *own != rulebook.edition());
        base.abilities.iter_mut().for_each(|abilities| abilities.extend(other_edition.map(edition_mark)));
        let missing = |key| Refusal::invalid(format!("`{key}` is missing; `name`, `ac` and `hp` are enough"));
        let name = limits::name("name", self.name.as_ref().or(base.name.as_ref()).ok_or_else(|| missing("name"))?)?;
        let sheet = self.written_on(base.written_on(Sheet::blank(), rulebook)?, rulebook)?;
        let hp = limits::within("hp", self.hp.or(base.hp).or(sheet.worked_out.hp).ok_or_else(|| missing("hp"))?, HP)?;
        if side == Side::Hero && self.ac.or(base.ac).is_none() && sheet.build.is_empty() {
            return Err(missing("ac"));
        }
        self.check_side(side)?;
        check_size(&(&sheet, &stat_block))?;
        let count = self.count.unwrap_or(1);
        limits::at_most("combatants at the table", count, MAX_COMBATANTS)?;
        Ok(Recruit {
            name,
            side,
            count: limits::within("count", count, 1..=MAX_COMBATANTS)?,
            hidden: self.hidden.unwrap_or(false),
            owner: self.owner.clone(),
            hp,
            current_hp: self.current_hp.map(|current| limits::within("current_hp", current, 0..=hp)).transpose()?,
            temp_hp: self.temp_hp.unwrap_or(0),
            exhaustion: self.exhaustion.unwrap_or(0),
            sheet: Arc::new(sheet),
            stat_block,
        })
    }

    pub(in crate::games::fifth) fn check_side(&self, side: Side) -> Result<(), Refusal> {
        match side {
            Side::Hero if self.hidden == Some(true) => Err(Refusal::invalid("a hero cannot be `hidden`")),
            Side::Hero | Side::Monster if self.owner.is_some() => {
                Err(Refusal::invalid("only an ally can have an `owner`"))
            }
            _ => Ok(()),
        }
    }

    fn find_stat_block(&self, edition: Edition, lookup: Option<Lookup>) -> Result<Option<Arc<Monster>>, Refusal> {
        let (None, Some(name)) = (&self.stat_block, &self.from) else { return Ok(self.stat_block.clone()) };
        let own = lookup.map_or(Ok(None), |find| find(name, edition)).map_err(Refusal::Invalid)?;
        let in_the_other =
            |missing: buckler_statblock::NotFound| bestiary::monster(missing.elsewhere.unwrap_or(edition), name);
        let built_in = || {
            let found = bestiary::monster(edition, name).or_else(in_the_other);
            found.cloned().map_err(|missing| Refusal::invalid(missing.to_string()))
        };
        Ok(Some(Arc::new(own.map_or_else(built_in, Ok)?)))
    }

    /// `sheet`, with every key that this listing gives.
    pub(in crate::games::fifth) fn written_on(
        &self,
        mut sheet: Sheet,
        rulebook: &mut Rulebook,
    ) -> Result<Sheet, Refusal> {
        self.check_figures()?;
        let before = sheet.clone();
        for key in self.unset.iter().flatten() {
            match key {
                OptionalKey::Dexterity => sheet.dexterity = None,
                OptionalKey::PassivePerception => sheet.passive_perception = None,
                OptionalKey::SpellDc => sheet.spell_dc = None,
                OptionalKey::SpellAttack => sheet.spell_attack = None,
                OptionalKey::Rules => sheet.rules = None,
                OptionalKey::Rank => sheet.rank = None,
                OptionalKey::PactSlots => sheet.pact_slots = None,
                _ => {}
            }
        }
        macro_rules! copy {
            ($($key:ident),+; $($optional:ident),+) => {
                $(if let Some(value) = &self.$key { sheet.$key.clone_from(value); })+
                $(sheet.$optional = self.$optional.or(sheet.$optional);)+
            };
        }
        copy!(
            ac, level, initiative, skills, creature_type, abilities, portent, resistances, immunities, vulnerabilities,
            condition_immunities, attacks_per_turn, slots, legendary_resistance, legendary_actions, regeneration;
            dexterity, passive_perception, spell_dc, spell_attack, rules, rank, pact_slots, size
        );
        sheet.saves.extend(self.saves.iter().flatten());
        sheet.scores.extend(self.scores.iter().flatten());
        if let Some(features) = &self.features {
            sheet.features = features.iter().map(|name| id(name, rulebook)).collect::<Result<_, _>>()?;
        }
        if let Some(uses) = &self.uses {
            sheet.uses =
                uses.iter().map(|(name, most)| Ok((id(name, rulebook)?, *most))).collect::<Result<_, Refusal>>()?;
        }
        self.write_actions(&mut sheet)?;
        if let Some(spells) = &self.spells {
            sheet.spells.clear();
            for listed in spells {
                let spell = spell(listed, rulebook)?;
                if !sheet.spells.contains(&spell) {
                    sheet.spells.push(spell);
                }
            }
        }
        self.build_on(&mut sheet, &before, rulebook.edition())?;
        self.write_multiattack(&mut sheet)?;
        let riders = self.riders.clone().unwrap_or_else(|| sheet.riders.drain(..).map(NameOr::Full).collect());
        sheet.riders = riders.iter().map(|listed| rider(listed, sheet.level, rulebook)).collect::<Result<_, _>>()?;
        check_size(&sheet)?;
        Ok(sheet)
    }

    fn write_actions(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let checked = |actions: &[Action]| -> Result<Vec<Action>, Refusal> {
            limits::at_most("actions", actions.len(), MOST_IN_A_LIST)?;
            actions.iter().cloned().map(checked_action).collect()
        };
        if let Some(attacks) = &self.attacks {
            sheet.attacks = checked(attacks)?;
            if let Some(idle) = sheet.attacks.iter().find(|attack| attack.bonus.is_none() && attack.save.is_none()) {
                return Err(Refusal::invalid(format!("the attack {:?} needs a `bonus`", idle.name)));
            }
        }
        if let Some(actions) = &self.actions {
            sheet.actions = checked(actions)?;
        }
        number_namesakes(sheet);
        if self.attack.is_some() {
            let damage = Some(Expr::dice(1, 6).plus(&Expr::constant(1)));
            sheet.attacks.retain(|attack| attack.name != "Attack");
            sheet.attacks.insert(0, checked_action(Action { bonus: self.attack, damage, ..Action::default() })?);
        }
        Ok(())
    }

    fn write_multiattack(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let Some(steps) = &self.multiattack else { return Ok(()) };
        sheet.actions.retain(|action| !same_name(&action.name, "Multiattack"));
        if let Some(unknown) = steps.iter().find(|step| sheet.action(step).is_none()) {
            let known = sheet.all_actions().map(|action| action.name.as_str());
            return Err(limits::none_called("for `multiattack`, the sheet", "action", unknown, known));
        }
        if !steps.is_empty() {
            let multiattack = Action { name: "Multiattack".into(), routines: vec![steps.clone()], ..Action::default() };
            sheet.actions.insert(0, checked_action(multiattack)?);
        }
        Ok(())
    }

    fn check_figures(&self) -> Result<(), Refusal> {
        for (key, value) in
            [("ac", self.ac), ("spell_dc", self.spell_dc), ("passive_perception", self.passive_perception)]
        {
            limits::maybe(key, value, STATIC_VALUE)?;
        }
        for (key, value) in
            [("initiative", self.initiative), ("dexterity", self.dexterity), ("spell_attack", self.spell_attack)]
        {
            limits::maybe(key, value, BONUS)?;
        }
        limits::maybe("pact_slots.level", self.pact_slots.map(|slots| slots.level), 1..=9)?;
        limits::maybe("temp_hp", self.temp_hp, HP_LEFT)?;
        limits::maybe("exhaustion", self.exhaustion, 0..=5)?;
        limits::maybe("level", self.level, 1..=30)?;
        limits::maybe("attacks_per_turn", self.attacks_per_turn, 1..=20)?;
        limits::maybe("regeneration", self.regeneration, 0..=1_000_000)?;
        self.saves.iter().flatten().try_for_each(|(_, bonus)| limits::maybe("saves", Some(*bonus), BONUS))?;
        self.skills.iter().flatten().try_for_each(|(_, bonus)| limits::maybe("skills", Some(*bonus), BONUS))?;
        self.portent.iter().flatten().try_for_each(|face| limits::maybe("portent", Some(*face), FACE))?;
        self.scores.iter().flatten().try_for_each(|(_, score)| limits::maybe("scores", Some(*score), 1..=30))?;
        self.abilities.iter().flatten().try_for_each(check_definition)?;
        self.creature_type
            .iter()
            .filter(|kind| !kind.is_empty())
            .try_for_each(|kind| limits::name("creature_type", kind).map(drop))?;
        limits::at_most("abilities", self.abilities.as_ref().map_or(0, Vec::len), MOST_IN_A_LIST)?;
        limits::at_most(
            "features",
            self.features.as_ref().map_or(0, BTreeSet::len).max(self.uses.as_ref().map_or(0, BTreeMap::len)),
            MOST_IN_A_LIST,
        )?;
        limits::at_most("foretold dice", self.portent.as_ref().map_or(0, Vec::len), 10)?;
        limits::at_most("levels of slots", self.slots.as_ref().map_or(0, Vec::len), 9)?;
        limits::at_most("riders", self.riders.as_ref().map_or(0, Vec::len), MOST_IN_A_LIST)?;
        limits::at_most("spells", self.spells.as_ref().map_or(0, Vec::len), 2 * MOST_IN_A_LIST)
    }
}

/// Shows on a monster's sheet that it comes from the other edition.
fn edition_mark(edition: Edition) -> Definition {
    let story = format!("Its figures are those of the {edition} rules. Conditions and spells follow the table's.");
    Definition { kind: Some(Kind::Trait), story: Some(story), ..Definition::named(format!("{edition} rules")) }
}

/// An action is taken by its name, so a second Dagger becomes Dagger (2).
fn number_namesakes(sheet: &mut Sheet) {
    let mut names: Vec<String> = Vec::new();
    for action in sheet.attacks.iter_mut().chain(&mut sheet.actions) {
        let (name, mut number) = (action.name.clone(), 1);
        while names.iter().any(|taken| same_name(taken, &action.name)) {
            number += 1;
            action.name = format!("{name} ({number})");
        }
        names.push(action.name.clone());
    }
}

fn check_size(sheet: &impl Serialize) -> Result<(), Refusal> {
    limits::at_most("bytes in one sheet", serde_json::to_vec(sheet).map_or(0, |json| json.len()), LARGEST_SHEET)
}

/// The ability that a name means, so that a misspelling is caught.
fn named<'r>(name: &str, rulebook: &'r mut Rulebook) -> Result<&'r Definition, Refusal> {
    let ability = rulebook.look_up(name).map_err(|missing| Refusal::invalid(missing.to_string()))?;
    Ok(rulebook.definition(ability))
}

fn id(name: &str, rulebook: &mut Rulebook) -> Result<String, Refusal> {
    let as_id = |missing: NotFound| NotFound { nearest: missing.nearest.as_deref().map(id_of), ..missing };
    match rulebook.look_up(name) {
        Ok(ability) => Ok(rulebook.id(ability).into()),
        Err(_) if hero::is_in_the_figures(name) => Ok(hero::reminder(name).id()),
        Err(missing) => Err(Refusal::invalid(as_id(missing).to_string())),
    }
}

fn rider(listed: &NameOr<Rider>, level: u32, rulebook: &mut Rulebook) -> Result<Rider, Refusal> {
    match listed {
        NameOr::Name(name) | NameOr::Full(Rider { name, built_in: true, .. }) => {
            let definition = named(name, rulebook)?;
            Rider::showing(definition, level as u8)
                .ok_or_else(|| Refusal::invalid(format!("{} adds no dice to a hit", definition.name)))
        }
        NameOr::Full(rider) => Ok(Rider { name: limits::name("name", &rider.name)?, ..rider.clone() }),
    }
}

/// A name alone must be a spell that is known. Written out, any spell can be kept.
fn spell(listed: &NameOr<KnownSpell>, rulebook: &mut Rulebook) -> Result<KnownSpell, Refusal> {
    match listed {
        NameOr::Full(spell) => {
            limits::maybe("level", spell.level, 0..=9)?;
            Ok(KnownSpell { name: limits::name("name", &spell.name)?, ..spell.clone() })
        }
        NameOr::Name(name) => Ok(KnownSpell { name: named(name, rulebook)?.name.clone(), ..KnownSpell::default() }),
    }
}
