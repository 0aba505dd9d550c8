//! What the GM sees, and what a player sees.

use std::collections::BTreeMap;

use buckler_rules::{
    Set,
    stonetop::{Edge, Features, Spend, Stat},
};
use buckler_statblock::stonetop::Attack;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Life, Offer, Outlook, Side, Stonetop,
    combatant::{Combatant, Mark},
    command::Choice,
    prompt::{Blow, Kind, Prompt, Threat},
    telling::Names,
};
use crate::table::{CombatantId, PromptId, Revision, Viewer};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "stonetop.GmView")]
pub struct GmView {
    pub combatants: Vec<Full>,
    pub prompts: Vec<PromptView>,
    /// The revisions at which attacks landed that `reopen` can bring back.
    pub landed: Vec<Revision>,
    /// The spends on the attacks in the air, for `veto`.
    pub spends: Vec<Vetoable>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Vetoable")]
pub struct Vetoable {
    pub prompt: PromptId,
    pub hero: CombatantId,
    pub option: Spend,
    pub revision: Revision,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.SeatView")]
pub struct SeatView {
    pub combatants: Vec<Known>,
    pub prompts: Vec<PromptView>,
    /// This seat's heroes, then their followers.
    pub yours: Vec<CombatantId>,
}

/// A combatant as a player knows it.
#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "stonetop.Known")]
pub enum Known {
    Friend(Box<Full>),
    Foe(Figure),
}

/// What anyone can see of a combatant.
#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Figure")]
pub struct Figure {
    pub id: CombatantId,
    pub name: String,
    pub side: Side,
    pub state: Life,
    /// Always 0: Stonetop has none.
    pub temp_hp: u32,
    pub conditions: Vec<String>,
    pub readiness: u32,
    /// The defender who has drawn its attention.
    pub attention: Option<CombatantId>,
    /// Those against whom it has disadvantage on damage.
    pub daunted_by: Vec<CombatantId>,
}

/// A combatant with all of its figures.
#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Combatant")]
pub struct Full {
    #[serde(flatten)]
    pub figure: Figure,
    /// What it and its like are called, without a number.
    pub kind: String,
    pub hp: u32,
    pub max_hp: u32,
    pub armor: u32,
    /// Its attacks, as one line.
    pub damage: String,
    pub attacks: Vec<Attack>,
    pub tags: Vec<String>,
    pub stats: BTreeMap<Stat, i32>,
    /// The stats on which a debility gives them disadvantage.
    pub hindered: Set<Stat>,
    /// What a follower adds to a roll when one of their tags fits.
    pub with_fitting_tag: i32,
    pub shield: bool,
    pub features: Features,
    pub leader: Option<CombatantId>,
    pub hidden: bool,
    pub qualities: String,
    pub instinct: String,
    pub moves: Vec<String>,
    pub notes: Vec<String>,
    pub xp: u32,
    /// They have advantage on their next move.
    pub aided: bool,
    /// Whom or what they Defend, in words.
    pub ward: Option<String>,
    /// What a leader has left to spend as their crew's Readiness.
    pub presence: u32,
    /// Their next leap needs no roll.
    pub sure_leap: bool,
    /// The moves that apply to their Defend, with those that a crew has from its leader.
    pub defends_with: Features,
    /// What their Readiness can buy with no attack in the air.
    pub offers: Vec<Offer>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Prompt")]
pub struct PromptView {
    pub id: PromptId,
    /// Whose it is to answer, or who the attack would land on. A place or a thing has no id.
    pub r#for: Option<CombatantId>,
    pub choices: &'static [Choice],
    #[serde(flatten)]
    pub asks: Asks,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schemars(rename = "stonetop.Asks")]
pub enum Asks {
    /// An attack hangs in the air.
    Incoming(Box<Incoming>),
    /// Roll damage against a foe.
    Damage { foe: Option<String>, damage: Dice },
    /// Choose, on a 10+ to Clash.
    Clash { foe: Option<String>, damage: Dice },
    /// The GM grants advantage, or does not.
    Aid { helper: CombatantId },
    /// Choose, on a 6− at Death's Door.
    LastChoice,
}

/// Damage to be rolled.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Dice")]
pub struct Dice {
    /// Such as `d8+2 with advantage`.
    pub notation: String,
    pub edge: Edge,
    /// The sides of each die, in the order in which `dice` takes them.
    pub dice: Vec<u32>,
    pub tags: Vec<String>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Incoming")]
pub struct Incoming {
    /// Such as `Hound 1’s bite`.
    pub title: String,
    pub attackers: Vec<CombatantId>,
    /// Who it came at: an id, or a place or a thing in words, as `defend` takes its `ward`.
    pub target: String,
    pub target_name: String,
    pub damage: Option<Dice>,
    /// The damage, once it is rolled.
    pub rolled: Option<u32>,
    /// The damage has yet to be rolled, and this viewer may roll it.
    pub can_roll: bool,
    /// Its effect, before any spend.
    pub effect: String,
    /// The table's words for half of it.
    pub half: String,
    /// How it lands as things stand.
    pub outlook: Outlook,
    pub spends: Vec<Spent>,
    /// Those who hold Readiness and have yet to let it land.
    pub waiting_for: Vec<CombatantId>,
    /// Those who have let it land.
    pub passed: Vec<CombatantId>,
    /// The options of the defenders whom this viewer runs.
    pub offers: Vec<Offer>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Spent")]
pub struct Spent {
    pub hero: CombatantId,
    pub option: Spend,
    pub note: String,
}

impl Known {
    pub fn figure(&self) -> &Figure {
        match self {
            Self::Friend(full) => &full.figure,
            Self::Foe(figure) => figure,
        }
    }
}

impl PromptView {
    pub fn incoming(&self) -> Option<&Incoming> {
        if let Asks::Incoming(attack) = &self.asks { Some(attack) } else { None }
    }
}

impl Dice {
    pub fn of(blow: &Blow) -> Self {
        Self { notation: blow.notation(), edge: blow.edge(), dice: blow.dice(), tags: blow.tags.clone() }
    }
}

impl GmView {
    pub fn of(scene: &Stonetop) -> Self {
        let sight = Sight { scene, viewer: &Viewer::Gm, names: scene.names(true) };
        let spends = scene.threats().flat_map(|(prompt, threat)| {
            threat.spends.iter().map(|spend| Vetoable {
                prompt: prompt.clone(),
                hero: spend.by.clone(),
                option: spend.option,
                revision: spend.revision,
            })
        });
        Self {
            combatants: scene.cast.iter().map(|who| sight.full(who)).collect(),
            prompts: scene.prompts.iter().map(|prompt| sight.prompt(prompt)).collect(),
            landed: scene.landed.iter().map(|landed| landed.revision).collect(),
            spends: spends.collect(),
        }
    }
}

impl SeatView {
    pub fn of(scene: &Stonetop, heroes: &[CombatantId]) -> Self {
        let sight = Sight { scene, viewer: &Viewer::Seat(heroes.to_vec()), names: scene.names(false) };
        let known = scene.cast.iter().filter(|who| !who.hidden).map(|who| match who.side {
            Side::Monster => Known::Foe(figure(who)),
            _ => Known::Friend(Box::new(sight.full(who))),
        });
        // Anyone may leap in, so everyone sees an attack. The shared screen shows what each player is asked.
        let is_shown = |prompt: &&Prompt| match (&prompt.kind, prompt.kind.whose().and_then(|who| scene.cast.get(who)))
        {
            (Kind::Incoming(_), _) => true,
            (Kind::Aid { .. }, _) | (_, None) => false,
            (_, Some(who)) => who.side != Side::Monster && (heroes.is_empty() || sight.runs(who)),
        };
        Self {
            combatants: known.collect(),
            prompts: scene.prompts.iter().filter(is_shown).map(|prompt| sight.prompt(prompt)).collect(),
            yours: scene.cast.iter().filter(|who| sight.runs(who)).map(|who| who.id.clone()).collect(),
        }
    }
}

fn figure(who: &Combatant) -> Figure {
    Figure {
        id: who.id.clone(),
        name: who.name.clone(),
        side: who.side,
        state: who.life,
        temp_hp: 0,
        conditions: who.conditions.clone(),
        readiness: who.guard.readiness,
        attention: who.fray.attention.clone(),
        daunted_by: who.fray.daunted_by.clone(),
    }
}

#[derive(Clone, Copy)]
struct Sight<'a> {
    scene: &'a Stonetop,
    viewer: &'a Viewer,
    names: Names<'a>,
}

impl Sight<'_> {
    fn runs(self, who: &Combatant) -> bool {
        self.scene.is_run_by(who, self.viewer)
    }

    fn full(self, who: &Combatant) -> Full {
        let (scene, block) = (self.scene, &who.block);
        let defender = scene.defender(who, false);
        Full {
            figure: figure(who),
            kind: block.name.clone(),
            hp: who.hp,
            max_hp: block.hp,
            armor: block.armor,
            damage: block.damage_line(),
            attacks: block.attacks.clone(),
            tags: block.tags.clone(),
            stats: who.stats.clone(),
            hindered: Stat::ALL.iter().copied().filter(|stat| who.debility(Some(*stat)).is_some()).collect(),
            with_fitting_tag: who.modifier(None, true),
            shield: who.shield,
            features: who.features,
            leader: scene.leader_of(who).map(|leader| leader.id.clone()),
            hidden: who.hidden,
            qualities: block.qualities.clone(),
            instinct: block.instinct.clone(),
            moves: block.moves.clone(),
            notes: block.notes.clone(),
            xp: who.xp,
            aided: who.aided,
            ward: who.guard.ward.as_ref().filter(|ward| ward.id() != Some(&who.id)).map(|ward| self.names.mark(ward)),
            presence: scene.presence(who),
            sure_leap: defender.has_sure_leap() && !who.fray.leapt,
            defends_with: defender.features,
            offers: if self.runs(who) && scene.purse(who) > 0 {
                scene.offers(who, None, self.names)
            } else {
                Vec::new()
            },
        }
    }

    fn prompt(self, Prompt { id, kind }: &Prompt) -> PromptView {
        let name = |foe: &Option<CombatantId>| foe.as_ref().map(|foe| self.names.of(foe).to_owned());
        let asks = match kind {
            Kind::Incoming(threat) => Asks::Incoming(Box::new(self.incoming(threat))),
            Kind::Damage(strike) => Asks::Damage { foe: name(&strike.foe), damage: Dice::of(&strike.blow) },
            Kind::Clash(strike) => Asks::Clash { foe: name(&strike.foe), damage: Dice::of(&strike.blow) },
            Kind::Aid { helper, .. } => Asks::Aid { helper: helper.clone() },
            Kind::LastChoice(_) => Asks::LastChoice,
        };
        PromptView { id: id.clone(), r#for: kind.whose().cloned(), choices: kind.choices(), asks }
    }

    fn incoming(self, threat: &Threat) -> Incoming {
        let Self { scene, viewer, names } = self;
        let can_answer =
            |who: &&Combatant| scene.purse(who) > 0 || threat.spends.iter().any(|spend| spend.by == who.id);
        let defenders = scene.cast.iter().filter(can_answer).filter(|who| self.runs(who));
        let spends = threat.spends.iter();
        Incoming {
            title: names.threat(threat),
            attackers: threat.attackers.iter().filter(|id| names.knows(id)).cloned().collect(),
            target: match &threat.target {
                Mark::Someone(id) => id.to_string(),
                Mark::Something(words) => words.clone(),
            },
            target_name: names.mark(&threat.target),
            damage: scene.blow_of(threat).as_ref().map(Dice::of),
            rolled: threat.thrown.as_ref().map(|thrown| thrown.total),
            can_roll: threat.awaits_damage() && scene.may_roll(threat, viewer),
            effect: threat.effect.clone(),
            half: threat.half.clone(),
            outlook: scene.outlook(threat, names),
            spends: spends.map(|s| Spent { hero: s.by.clone(), option: s.option, note: s.note.clone() }).collect(),
            waiting_for: scene.awaited(threat).map(|who| who.id.clone()).collect(),
            passed: threat.passed.clone(),
            offers: defenders.flat_map(|who| scene.offers(who, Some(threat), names)).collect(),
        }
    }
}
