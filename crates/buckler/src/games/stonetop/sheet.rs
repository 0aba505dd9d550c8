//! Combatants as they are written in a fight file, in `add` and in `edit`.

use std::collections::BTreeMap;

use buckler_rules::{nearest, stonetop::Stat};
use buckler_statblock::stonetop::{self as typed, Attack, Monster};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{
    Side, Stonetop,
    bounded::{Few, Name, Paragraph, Text, Within, strings, tidy},
    combatant::Combatant,
    counter::MAX_COUNTERS,
    playbook::SheetMove,
};
use crate::document::FightError;
use crate::table::{CombatantId, MAX_COMBATANTS, Refusal};

pub const MAX_TEXT_BYTES: usize = 100_000;
const MAX_BLOCK_BYTES: usize = 6_000;
const NAME_TAKEN: &str = "someone at this table has that name already; choose another";
const MAX_MOVES: usize = 60;
const MAX_MOVES_BYTES: usize = 24_000;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.Sheet")]
pub struct Sheet {
    /// One monster or several, as people type them. The other keys override it.
    pub text: Option<String>,
    /// At most 80 characters, before any number.
    pub name: Option<Text<90>>,
    /// How many there are. They are numbered.
    pub count: Option<Within<1, 500>>,
    /// The most HP that they can have.
    pub hp: Option<Within<1, 1_000_000>>,
    /// The total, with any shield.
    pub armor: Option<Within<0, 100>>,
    /// Such as `d6+1`, or `bite d8 (close, 1 piercing) or tail d6`.
    pub damage: Option<Paragraph>,
    pub tags: Option<Few<Paragraph, 3000>>,
    pub stats: Option<BTreeMap<Stat, Within<-3, 5>>>,
    pub shield: Option<bool>,
    /// Playbook moves: each a name, or written out in full.
    pub features: Option<Few<SheetMove, MAX_MOVES>>,
    /// The name or id of the hero whose phone runs this follower.
    pub leader: Option<Name>,
    /// The players do not know of this monster.
    pub hidden: Option<bool>,
    pub qualities: Option<Paragraph>,
    pub instinct: Option<Paragraph>,
    /// A monster's moves, for the GM.
    pub moves: Option<Few<Paragraph, 3000>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Within<1, 100>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub xp: Option<Within<0, 1000>>,
    /// Each is set, and the others stay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counters: Option<Few<WrittenCounter, MAX_COUNTERS>>,
    /// Any lines. A hero's are seen only by their player and the GM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "stonetop.WrittenCounter")]
pub struct WrittenCounter {
    name: Name,
    /// The default is `max`, or else 0.
    value: Option<Within<0, 1_000_000>>,
    max: Option<Within<1, 1_000_000>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "stonetop.Cast")]
pub struct Sheets {
    pub heroes: Few<Sheet, MAX_COMBATANTS>,
    pub allies: Few<Sheet, MAX_COMBATANTS>,
    pub monsters: Few<Sheet, MAX_COMBATANTS>,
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
    scene.add_each(&Sheets { heroes, allies, monsters })?;
    Ok(scene)
}

pub fn read_attacks(line: &str) -> Result<Vec<Attack>, Refusal> {
    typed::read_attacks(line).map_err(|error| Refusal::invalid(error.to_string()))
}

/// Refuses a sheet that is too large to store with each change, unless it was no smaller `before`.
pub fn check_size(who: &Combatant, before: Option<&Combatant>) -> Result<(), Refusal> {
    let sizes = |who: &Combatant| {
        let moves = serde_json::to_string(&who.features).map_or(0, |moves| moves.len());
        [who.block.name.chars().count(), who.block.to_string().len(), who.features.len(), moves]
    };
    let limits = [
        (80, "80 characters of name"),
        (MAX_BLOCK_BYTES, "6,000 characters of figures and notes"),
        (MAX_MOVES, "60 moves"),
        (MAX_MOVES_BYTES, "24,000 characters of moves"),
    ];
    let (now, before) = (sizes(who), before.map(sizes).unwrap_or_default());
    let passed = limits.iter().enumerate().find(|(place, (most, _))| now[*place] > before[*place].max(*most));
    let start: String = who.block.name.chars().take(40).collect();
    passed.map_or(Ok(()), |(_, (_, limit))| Err(Refusal::invalid(format!("{start} is too long: the limit is {limit}"))))
}

impl Sheet {
    /// The keys that a form shows for someone.
    pub fn of(who: &Combatant) -> Self {
        let block = &who.block;
        let paragraphs = |lines: &[String]| Some(lines.iter().map(|line| line.as_str().into()).collect());
        Self {
            name: Some(who.name.as_str().into()),
            hp: Some(Within(block.hp as i32)),
            armor: Some(Within(block.armor as i32)),
            damage: Some(block.damage_line().as_str().into()),
            tags: paragraphs(&block.tags),
            stats: Some(
                Stat::ALL.iter().map(|stat| (*stat, Within(who.stats.get(stat).copied().unwrap_or(0)))).collect(),
            ),
            shield: Some(who.shield),
            leader: Some(who.leader.as_ref().map_or("", CombatantId::as_str).into()),
            qualities: Some(block.qualities.as_str().into()),
            instinct: Some(block.instinct.as_str().into()),
            moves: paragraphs(&block.moves),
            ..Self::default()
        }
    }

    pub fn drop_what_matches(&mut self, old: &Self) {
        macro_rules! each {
            ($($key:ident),+) => { $(self.$key.take_if(|new| Some(&*new) == old.$key.as_ref());)+ };
        }
        each!(name, hp, armor, damage, tags, shield, leader, qualities, instinct, moves);
        if let (Some(stats), Some(old)) = (&mut self.stats, &old.stats) {
            stats.retain(|stat, value| old.get(stat) != Some(value));
        }
    }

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
        typed::read(text)
            .into_iter()
            .map(|block| block.map_err(|problem| Refusal::invalid(problem.to_string())))
            .collect()
    }
}

impl Stonetop {
    /// Brings in everyone, and gives their ids.
    pub(super) fn add_all(&mut self, all: &Sheets) -> Result<Vec<CombatantId>, Refusal> {
        self.add_each(all).map_err(|error| Refusal::Invalid(error.message))
    }

    fn add_each(&mut self, all: &Sheets) -> Result<Vec<CombatantId>, FightError> {
        let mut ids = Vec::new();
        let lists = [("heroes", &all.heroes), ("allies", &all.allies), ("monsters", &all.monsters)];
        for (side, (list, sheets)) in [Side::Hero, Side::Ally, Side::Monster].into_iter().zip(lists) {
            for (place, sheet) in sheets.iter().enumerate() {
                let whose = sheet.name.as_deref().filter(|name| !name.is_empty()).map(String::from);
                let whose = whose.or_else(|| (sheets.len() > 1).then(|| format!("number {} of {list}", place + 1)));
                self.add_sheet(side, sheet, &mut ids).map_err(|refusal| {
                    let whose = whose.map(|whose| format!("{whose}: ")).unwrap_or_default();
                    FightError::new(format!("{whose}{refusal}")).in_entry(list, place, &refusal)
                })?;
            }
        }
        Ok(ids)
    }

    fn add_sheet(&mut self, side: Side, sheet: &Sheet, ids: &mut Vec<CombatantId>) -> Result<(), Refusal> {
        for block in sheet.blocks()? {
            let count = sheet.count.map_or(1, |count| count.0 as usize);
            let who =
                self.newcomer(Combatant { name: block.name.clone(), block, ..Combatant::new(side) }, sheet, count)?;
            if side == Side::Hero {
                self.check_name(&who)?;
            }
            for name in self.free_names(&who.name, count) {
                let id = CombatantId::for_name(&name, |id| self.combatants.get(id).is_some());
                ids.push(id.clone());
                self.insert(Combatant { id, name, ..who.clone() });
            }
        }
        Ok(())
    }

    /// A player does this, so neither the refusals nor the id may depend on a hidden monster.
    pub(super) fn add_follower(&mut self, hero: &CombatantId, sheet: &Sheet) -> Result<CombatantId, Refusal> {
        if sheet.count.is_some() || sheet.text.is_some() || sheet.leader.is_some() {
            return Err(Refusal::invalid("a follower is recruited with no `count`, `text` or `leader`"));
        }
        let who = self.newcomer(Combatant { leader: Some(hero.clone()), ..Combatant::new(Side::Ally) }, sheet, 1)?;
        if self.combatants.iter().any(|other| !other.hidden && other.name.to_lowercase() == who.name.to_lowercase()) {
            return Err(Refusal::invalid(NAME_TAKEN));
        }
        let id = CombatantId::for_name(&format!("{hero}\n{}", who.name), |id| self.combatants.get(id).is_some());
        self.insert(Combatant { id: id.clone(), ..who });
        Ok(id)
    }

    /// `who` with the keys of `sheet`, if there is room for `count` of them.
    fn newcomer(&self, mut who: Combatant, sheet: &Sheet, count: usize) -> Result<Combatant, Refusal> {
        self.fill_in(&mut who, sheet)?;
        check_size(&who, None)?;
        if who.block.hp == 0 {
            return Err(Refusal::invalid("give the `hp`, from 1 to 1,000,000"));
        }
        if self.combatants.len() + count > MAX_COMBATANTS {
            return Err(Refusal::invalid(format!("a table holds at most {MAX_COMBATANTS} combatants")));
        }
        Ok(Combatant { hp: who.block.hp, ..who })
    }

    /// Heroes come first, then followers, then monsters.
    fn insert(&mut self, who: Combatant) {
        let place = self.combatants.iter().filter(|other| other.side <= who.side).count();
        self.combatants.insert(place, who);
    }

    /// `Hound`, or `Hound 1` and so on where there are several.
    fn free_names(&self, name: &str, count: usize) -> Vec<String> {
        let taken: std::collections::HashSet<_> = self.combatants.iter().map(|who| who.name.to_lowercase()).collect();
        let is_free = |name: &String| !taken.contains(&name.to_lowercase());
        let has_twin = !is_free(&name.to_owned());
        if count == 1 && !has_twin && is_free(&format!("{name} 1")) {
            return vec![name.to_owned()];
        }
        (1 + usize::from(has_twin)..).map(|number| format!("{name} {number}")).filter(is_free).take(count).collect()
    }

    fn check_name(&self, who: &Combatant) -> Result<(), Refusal> {
        let name = who.name.to_lowercase();
        match self.combatants.iter().any(|other| other.id != who.id && other.name.to_lowercase() == name) {
            true => Err(Refusal::invalid(NAME_TAKEN)),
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
        after.hp = after.hp.min(after.block.hp);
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
        set(&mut block.notes, sheet.notes.as_ref().map(|notes| notes.trim().lines().map(tidy).collect()));
        set(&mut who.shield, sheet.shield);
        set(&mut who.xp, sheet.xp.map(|xp| xp.0.unsigned_abs()));
        set(&mut who.level, sheet.level.map(|level| Some(level.0.unsigned_abs())));
        if let Some(moves) = &sheet.features {
            who.features.clear();
            moves.iter().for_each(|new| who.learn(new.clone()));
        }
        for WrittenCounter { name, value, max } in sheet.counters.iter().flat_map(|counters| counters.iter()) {
            let counter = who.counter_mut(name)?;
            counter.max = max.map(|max| max.0.unsigned_abs());
            counter.set(value.map(|value| value.0.unsigned_abs()).or(counter.max).unwrap_or(0));
        }
        set(&mut who.hidden, sheet.hidden);
        set(&mut who.leader, sheet.leader.as_deref().map(|leader| self.leader_called(leader)).transpose()?);
        who.stats.extend(sheet.stats.iter().flatten().map(|(stat, value)| (*stat, value.0)));

        let faults = [
            (who.name.is_empty(), "give a name"),
            (who.hidden && who.side != Side::Monster, "only a monster can be `hidden`"),
            (who.leader.is_some() && who.side != Side::Ally, "only a follower has a `leader`"),
            (sheet.count.is_some_and(|count| count.0 > 1) && who.side == Side::Hero, "a hero has no `count`"),
        ];
        faults.into_iter().find(|(is_so, _)| *is_so).map_or(Ok(()), |(_, fault)| Err(Refusal::invalid(fault)))
    }

    fn leader_called(&self, name: &str) -> Result<Option<CombatantId>, Refusal> {
        let heroes = || self.combatants.iter().filter(|who| who.side == Side::Hero);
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
