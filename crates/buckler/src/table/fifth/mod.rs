//! A fifth-edition fight. So far it keeps hit points.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, CombatantId, Context, Game, Hero, Keyed, Line, Refusal, Roster};
use crate::fight::{FightError, Options};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fifth {
    cast: Roster<Combatant>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Combatant {
    pub id: CombatantId,
    pub name: String,
    pub hp: i32,
}

impl Keyed for Combatant {
    type Key = CombatantId;

    fn key(&self) -> &CombatantId {
        &self.id
    }
}

#[derive(Deserialize)]
pub struct File {
    #[serde(default)]
    heroes: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    hp: i32,
}

pub fn open(file: File, _options: Options) -> Result<Fifth, FightError> {
    let combatant = |Listed { name, hp }| Combatant { id: CombatantId::for_name(&name, |_| false), name, hp };
    Ok(Fifth { cast: file.heroes.into_iter().map(combatant).collect() })
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    Damage { target: CombatantId, amount: buckler_dice::Expr },
}

#[derive(PartialEq, Serialize, JsonSchema)]
pub struct Cast {
    pub combatants: Vec<Combatant>,
}

impl Game for Fifth {
    const TITLE: &'static str = "5e";

    type Command = Command;
    type Event = Change<Combatant>;
    type GmView = Cast;
    type SeatView = Cast;

    fn play(&mut self, Command::Damage { target, amount }: &Command, cx: &mut Context<Self>) -> Result<(), Refusal> {
        let hurt = self.cast.get_mut(target).ok_or_else(|| Refusal::NoSuchCombatant(target.to_string()))?;
        if !cx.runs(target) {
            return Err(Refusal::NotYours(hurt.name.clone()));
        }
        let amount = amount.total(&mut cx.app_dice())?.clamp(0, hurt.hp.into()) as i32;
        hurt.hp -= amount;
        cx.say(Line::plain(format!("{} takes {amount}", hurt.name)));
        Ok(())
    }

    fn events(&self, after: &Self) -> Vec<Self::Event> {
        self.cast.changes(&after.cast)
    }

    fn apply(&mut self, event: &Self::Event) {
        self.cast.apply(event);
    }

    fn gm_view(&self) -> Cast {
        Cast { combatants: self.cast.iter().cloned().collect() }
    }

    fn seat_view(&self, _heroes: &[CombatantId]) -> Cast {
        self.gm_view()
    }

    fn heroes(&self) -> Vec<Hero> {
        self.cast.iter().map(|hero| Hero { id: hero.id.clone(), name: hero.name.clone() }).collect()
    }

    fn differences(&self, after: &Self) -> Vec<String> {
        let changed = self.cast.iter().zip(after.cast.iter()).filter(|(was, is)| was.hp != is.hp);
        changed.map(|(was, is)| format!("{}: {} → {} HP", was.name, was.hp, is.hp)).collect()
    }

    fn opens_fight(_command: &Command) -> bool {
        false
    }
}
