//! Combatants as they are written in a fight file, in `add` and in `edit`.

use std::collections::BTreeMap;

use buckler_rules::{
    nearest,
    stonetop::{Features, Stat},
};
use buckler_statblock::stonetop::{self as typed, Attack, Monster};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{
    Side, Stonetop,
    bounded::{Few, Name, Sentence, Tags, Text, Within, strings},
    combatant::Combatant,
};
use crate::document::FightError;
use crate::table::{CombatantId, MAX_COMBATANTS, Refusal};

/// Such as `d6+1`, or `bite d8 (close, 1 piercing) or tail d6`.
pub type DamageLine = Text<400>;

pub const MAX_TEXT_BYTES: usize = 100_000;
const MAX_MONSTER_BYTES: usize = 6_000;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.Sheet")]
pub struct Sheet {
    /// One monster or several, as people type them. The other keys override it.
    text: Option<String>,
    name: Option<Name>,
    /// How many there are. They are numbered.
    count: Option<Within<1, 500>>,
    /// The most HP that they can have.
    hp: Option<Within<1, 1_000_000>>,
    /// The total, with any shield.
    armor: Option<Within<0, 100>>,
    damage: Option<DamageLine>,
    tags: Option<Tags>,
    stats: Option<BTreeMap<Stat, Within<-3, 5>>>,
    shield: Option<bool>,
    features: Option<Features>,
    /// The name or id of the hero whose phone runs this follower.
    leader: Option<Name>,
    /// The players do not know of this monster.
    hidden: Option<bool>,
    qualities: Option<Text<1000>>,
    instinct: Option<Sentence>,
    moves: Option<Few<Sentence, 24>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.Cast")]
pub struct Cast {
    heroes: Few<Sheet, MAX_COMBATANTS>,
    allies: Few<Sheet, MAX_COMBATANTS>,
    monsters: Few<Sheet, MAX_COMBATANTS>,
}

/// A Stonetop fight file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.Fight")]
pub struct File {
    #[serde(rename = "game")]
    #[schemars(with = "String")]
    _game: IgnoredAny,
    #[serde(rename = "title")]
    #[schemars(with = "String")]
    _title: IgnoredAny,
    heroes: Few<Sheet, MAX_COMBATANTS>,
    allies: Few<Sheet, MAX_COMBATANTS>,
    monsters: Few<Sheet, MAX_COMBATANTS>,
}

pub fn open(File { heroes, allies, monsters, .. }: File) -> Result<Stonetop, FightError> {
    let mut scene = Stonetop::default();
    scene.enlist_each(&Cast { heroes, allies, monsters })?;
    Ok(scene)
}

pub fn read_attacks(line: &str) -> Result<Vec<Attack>, Refusal> {
    typed::read_attacks(line).map_err(|error| Refusal::invalid(error.to_string()))
}

impl Sheet {
    /// Whether it changes only what a player keeps for their own hero.
    pub fn is_a_players(&self) -> bool {
        self.text.is_none() && self.name.is_none() && self.leader.is_none()
    }

    /// The monsters of its `text`, or one blank.
    fn blocks(&self) -> Result<Vec<Monster>, Refusal> {
        let Some(text) = &self.text else { return Ok(vec![Monster::default()]) };
        if text.len() > MAX_TEXT_BYTES {
            return Err(Refusal::invalid("the text is too long: the limit is 100,000 bytes at a time"));
        }
        let checked = |block: Result<Monster, typed::Problem>| match block {
            Err(problem) => Err(Refusal::invalid(problem.to_string())),
            Ok(block) if block.name.chars().count() > 80 || block.to_string().len() > MAX_MONSTER_BYTES => {
                let start: String = block.name.chars().take(40).collect();
                Err(Refusal::invalid(format!("{start} is too long: the limit is 80 characters of name, 6,000 in all")))
            }
            Ok(block) => Ok(block),
        };
        typed::read(text).into_iter().map(checked).collect()
    }
}

impl Stonetop {
    /// Brings in everyone in `cast`, and gives their ids.
    pub(super) fn enlist(&mut self, cast: &Cast) -> Result<Vec<CombatantId>, Refusal> {
        self.enlist_each(cast).map_err(|error| Refusal::Invalid(error.message))
    }

    fn enlist_each(&mut self, cast: &Cast) -> Result<Vec<CombatantId>, FightError> {
        let mut ids = Vec::new();
        let lists = [("heroes", &cast.heroes), ("allies", &cast.allies), ("monsters", &cast.monsters)];
        for (side, (list, sheets)) in [Side::Hero, Side::Ally, Side::Monster].into_iter().zip(lists) {
            for (place, sheet) in sheets.iter().enumerate() {
                let whose = sheet.name.as_deref().filter(|name| !name.is_empty()).map(String::from);
                let whose = whose.or_else(|| (sheets.len() > 1).then(|| format!("number {} of {list}", place + 1)));
                self.enlist_sheet(side, sheet, &mut ids).map_err(|refusal| {
                    let whose = whose.map(|whose| format!("{whose}: ")).unwrap_or_default();
                    FightError::new(format!("{whose}{refusal}")).in_entry(list, place, &refusal)
                })?;
            }
        }
        Ok(ids)
    }

    fn enlist_sheet(&mut self, side: Side, sheet: &Sheet, ids: &mut Vec<CombatantId>) -> Result<(), Refusal> {
        for block in sheet.blocks()? {
            let mut who = Combatant { name: block.name.clone(), block, ..Combatant::new(side) };
            self.fill_in(&mut who, sheet)?;
            if who.block.hp == 0 {
                return Err(Refusal::invalid("give the `hp`, from 1 to 1,000,000"));
            }
            let count = sheet.count.map_or(1, |count| count.0 as usize);
            if self.cast.len() + count > MAX_COMBATANTS {
                return Err(Refusal::invalid(format!("a table holds at most {MAX_COMBATANTS} combatants")));
            }
            if side == Side::Hero {
                self.check_name(&who)?;
            }
            for name in self.free_names(&who.name, count) {
                let id = CombatantId::for_name(&name, |id| self.cast.get(id).is_some());
                ids.push(id.clone());
                let place = self.cast.iter().filter(|other| other.side <= side).count();
                self.cast.insert(place, Combatant { id, name, hp: who.block.hp, ..who.clone() });
            }
        }
        Ok(())
    }

    /// `Hound`, or `Hound 1` and so on where there are several.
    fn free_names(&self, name: &str, count: usize) -> Vec<String> {
        let taken: std::collections::HashSet<_> = self.cast.iter().map(|who| who.name.to_lowercase()).collect();
        let is_free = |name: &String| !taken.contains(&name.to_lowercase());
        let has_twin = !is_free(&name.to_owned());
        if count == 1 && !has_twin && is_free(&format!("{name} 1")) {
            return vec![name.to_owned()];
        }
        (1 + usize::from(has_twin)..).map(|number| format!("{name} {number}")).filter(is_free).take(count).collect()
    }

    fn check_name(&self, who: &Combatant) -> Result<(), Refusal> {
        let name = who.name.to_lowercase();
        match self.cast.iter().any(|other| other.id != who.id && other.name.to_lowercase() == name) {
            true => Err(Refusal::invalid("someone at this table has that name already; choose another")),
            false => Ok(()),
        }
    }

    /// `who` with the keys of `sheet` changed. Their wounds stay as deep.
    pub(super) fn revised(&self, who: &Combatant, sheet: &Sheet) -> Result<Combatant, Refusal> {
        if sheet.count.is_some() || sheet.text.is_some() {
            return Err(Refusal::invalid("`count` and `text` are for `add`; an edit changes one combatant's keys"));
        }
        let mut after = who.clone();
        self.fill_in(&mut after, sheet)?;
        if after.name != who.name {
            self.check_name(&after)?;
        }
        if who.is_up() {
            after.hp = after.block.hp.saturating_sub(who.block.hp.saturating_sub(who.hp)).max(1);
        }
        Ok(after)
    }

    fn fill_in(&self, who: &mut Combatant, sheet: &Sheet) -> Result<(), Refusal> {
        fn set<T>(field: &mut T, value: Option<T>) {
            value.into_iter().for_each(|value| *field = value);
        }
        if let Some(name) = sheet.name.as_deref().filter(|name| *name != who.name) {
            (who.name, who.block.name) = (name.into(), name.into());
        }
        let block = &mut who.block;
        set(&mut block.hp, sheet.hp.map(|hp| hp.0.unsigned_abs()));
        set(&mut block.armor, sheet.armor.map(|armor| armor.0.unsigned_abs()));
        set(&mut block.attacks, sheet.damage.as_deref().map(read_attacks).transpose()?);
        set(&mut block.tags, sheet.tags.as_deref().map(strings));
        set(&mut block.qualities, sheet.qualities.as_deref().map(String::from));
        set(&mut block.instinct, sheet.instinct.as_deref().map(String::from));
        set(&mut block.moves, sheet.moves.as_deref().map(strings));
        set(&mut who.shield, sheet.shield);
        set(&mut who.features, sheet.features);
        set(&mut who.hidden, sheet.hidden);
        set(&mut who.leader, sheet.leader.as_deref().map(|leader| self.leader_called(leader)).transpose()?);
        who.stats.extend(sheet.stats.iter().flatten().map(|(stat, value)| (*stat, value.0)));

        let faults = [
            (who.name.is_empty(), "give a `name`"),
            (who.hidden && who.side != Side::Monster, "only a monster can be `hidden`"),
            (who.leader.is_some() && who.side != Side::Ally, "only a follower has a `leader`"),
            (sheet.count.is_some_and(|count| count.0 > 1) && who.side == Side::Hero, "a hero has no `count`"),
        ];
        faults.into_iter().find(|(is_so, _)| *is_so).map_or(Ok(()), |(_, fault)| Err(Refusal::invalid(fault)))
    }

    fn leader_called(&self, name: &str) -> Result<Option<CombatantId>, Refusal> {
        let heroes = || self.cast.iter().filter(|who| who.side == Side::Hero);
        match heroes().find(|hero| hero.id.as_str() == name || hero.name.eq_ignore_ascii_case(name)) {
            Some(hero) => Ok(Some(hero.id.clone())),
            None if name.is_empty() => Ok(None),
            None => {
                let near = nearest(name, heroes().map(|hero| hero.name.as_str()));
                let mend = near.map_or("name one of the heroes".into(), |near| format!("did you mean {near:?}?"));
                Err(Refusal::invalid(format!("there is no hero called {name:?} to be the leader; {mend}")))
            }
        }
    }
}
