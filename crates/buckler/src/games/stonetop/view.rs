//! What the GM sees, and what a player sees.

use std::collections::BTreeMap;

use buckler_rules::{
    Set,
    stonetop::{Defender, Edge, Effects, Features, Stat},
};
use buckler_statblock::stonetop::Attack;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Life, Offer, Outlook, Side, Stonetop,
    combatant::{Combatant, Target},
    command::Choice,
    counter::Counter,
    damage::Damage,
    playbook::SheetMove,
    prompt::{Kind, Prompt},
    threat::{Purchase, Threat},
    wording::Names,
};
use crate::table::{Cause, CombatantId, PromptId, Revision, Viewer};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "stonetop.GmView")]
pub struct GmView {
    pub combatants: Vec<CombatantView>,
    pub prompts: Vec<PromptView>,
    /// The revisions at which attacks landed that `reopen` can bring back.
    pub landed: Vec<Revision>,
    /// The same attacks, in full.
    pub reopenable: Vec<Reopenable>,
    /// The spends on the attacks in the air, for `veto`.
    pub spends: Vec<Vetoable>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Vetoable")]
pub struct Vetoable {
    pub prompt: PromptId,
    pub hero: CombatantId,
    pub option: String,
    pub revision: Revision,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Reopenable")]
pub struct Reopenable {
    pub prompt: PromptId,
    pub revision: Revision,
    /// The same as its line's in the log.
    pub cause: Cause,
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
    Friend(Box<CombatantView>),
    Foe(PublicView),
}

/// What anyone can see of a combatant.
#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Figure")]
pub struct PublicView {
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
pub struct CombatantView {
    #[serde(flatten)]
    pub public: PublicView,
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
    /// The names of the moves on their sheet.
    pub features: Vec<String>,
    /// Those moves, if the viewer runs them: each a name if it is built in or only a reminder, and otherwise in full.
    pub playbook: Vec<SheetMove>,
    pub level: u32,
    pub counters: Vec<Counter>,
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
    /// All that decides their Defend, with the moves that they wrote themselves.
    #[serde(skip)]
    pub defender: Defender,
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
    /// The GM says what becomes of `attack`, whose attention was drawn.
    Drawn { attack: PromptId, title: String, target_name: String },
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
    /// The others whom the same swing comes at.
    pub also_at: Vec<String>,
    /// For the GM, the `swing` that it was announced with.
    pub swing: String,
    /// Those who may not leap in front of it again.
    pub failed_leaps: Vec<CombatantId>,
    /// The defender who has drawn its attention, until the GM says what comes of that.
    pub drawn_by: Option<CombatantId>,
    /// The options of the defenders whom this viewer runs.
    pub offers: Vec<Offer>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "stonetop.Spent")]
pub struct Spent {
    pub hero: CombatantId,
    pub option: String,
    pub label: String,
    pub effects: Effects,
    pub note: String,
}

impl Known {
    pub fn public(&self) -> &PublicView {
        match self {
            Self::Friend(friend) => &friend.public,
            Self::Foe(foe) => foe,
        }
    }
}

impl PromptView {
    pub fn incoming(&self) -> Option<&Incoming> {
        if let Asks::Incoming(attack) = &self.asks { Some(attack) } else { None }
    }
}

impl Dice {
    pub fn of(damage: &Damage) -> Self {
        Self { notation: damage.notation(), edge: damage.edge(), dice: damage.sides(), tags: damage.tags.clone() }
    }
}

impl Spent {
    fn of(spend: &Purchase) -> Self {
        let (label, effects) = (spend.option().label.clone(), spend.option().effects);
        Self { hero: spend.by.clone(), option: spend.name.clone(), label, effects, note: spend.note.clone() }
    }
}

impl GmView {
    pub fn of(scene: &Stonetop) -> Self {
        let viewpoint = Viewpoint { scene, viewer: &Viewer::Gm, names: scene.names(true) };
        let spends = scene.threats().flat_map(|(prompt, threat)| {
            threat.spends.iter().map(|spend| Vetoable {
                prompt: prompt.clone(),
                hero: spend.by.clone(),
                option: spend.name.clone(),
                revision: spend.revision,
            })
        });
        Self {
            combatants: scene.combatants.iter().map(|who| viewpoint.combatant(who)).collect(),
            prompts: scene.prompts.iter().map(|prompt| viewpoint.prompt(prompt)).collect(),
            landed: scene.landed.iter().map(|landed| landed.revision).collect(),
            reopenable: scene
                .landed
                .iter()
                .map(|it| Reopenable { prompt: it.id.clone(), revision: it.revision, cause: it.threat.cause })
                .collect(),
            spends: spends.collect(),
        }
    }
}

impl SeatView {
    pub fn of(scene: &Stonetop, heroes: &[CombatantId]) -> Self {
        let viewpoint = Viewpoint { scene, viewer: &Viewer::Seat(heroes.to_vec()), names: scene.names(false) };
        let known = scene.combatants.iter().filter(|who| !who.hidden).map(|who| match who.side {
            Side::Monster => Known::Foe(public_view(who)),
            _ => Known::Friend(Box::new(viewpoint.combatant(who))),
        });
        // Anyone may leap in, so everyone sees an attack. The shared screen shows what each player is asked.
        let is_shown =
            |prompt: &&Prompt| match (&prompt.kind, prompt.kind.whose().and_then(|who| scene.combatants.get(who))) {
                (Kind::Incoming(_), _) => true,
                (Kind::Aid { .. } | Kind::Drawn { .. }, _) | (_, None) => false,
                (_, Some(who)) => who.side != Side::Monster && (heroes.is_empty() || viewpoint.runs(who)),
            };
        Self {
            combatants: known.collect(),
            prompts: scene.prompts.iter().filter(is_shown).map(|prompt| viewpoint.prompt(prompt)).collect(),
            yours: scene.combatants.iter().filter(|who| viewpoint.runs(who)).map(|who| who.id.clone()).collect(),
        }
    }
}

fn public_view(who: &Combatant) -> PublicView {
    PublicView {
        id: who.id.clone(),
        name: who.name.clone(),
        side: who.side,
        state: who.life,
        temp_hp: 0,
        conditions: who.conditions.clone(),
        readiness: who.defending.readiness,
        attention: who.this_fight.attention.clone(),
        daunted_by: who.this_fight.daunted_by.clone(),
    }
}

#[derive(Clone, Copy)]
struct Viewpoint<'a> {
    scene: &'a Stonetop,
    viewer: &'a Viewer,
    names: Names<'a>,
}

impl Viewpoint<'_> {
    fn runs(self, who: &Combatant) -> bool {
        self.scene.is_run_by(who, self.viewer)
    }

    fn combatant(self, who: &Combatant) -> CombatantView {
        let (scene, block) = (self.scene, &who.block);
        let defender = scene.defender(who, false);
        CombatantView {
            public: public_view(who),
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
            features: who.features.iter().map(SheetMove::key).collect(),
            playbook: if self.runs(who) { who.features.clone() } else { Vec::new() },
            level: who.level.unwrap_or(1),
            counters: who.counters.clone(),
            leader: scene.leader_of(who).map(|leader| leader.id.clone()),
            hidden: who.hidden,
            qualities: block.qualities.clone(),
            instinct: block.instinct.clone(),
            moves: block.moves.clone(),
            notes: if self.runs(who) || who.side != Side::Hero { block.notes.clone() } else { Vec::new() },
            xp: who.xp,
            aided: who.aided,
            ward: who
                .defending
                .ward
                .as_ref()
                .filter(|ward| ward.id() != Some(&who.id))
                .map(|ward| self.names.target(ward)),
            presence: scene.presence(who),
            sure_leap: defender.has_sure_leap() && !who.this_fight.leapt,
            defends_with: defender.features,
            defender,
            offers: if self.runs(who) && scene.spendable(who) > 0 {
                scene.offers(who, None, self.names)
            } else {
                Vec::new()
            },
        }
    }

    fn prompt(self, Prompt { id, kind }: &Prompt) -> PromptView {
        let name = |foe: &Option<CombatantId>| foe.as_ref().map(|foe| self.names.of(foe).to_owned());
        let asks = match kind {
            Kind::Incoming(threat) => Asks::Incoming(Box::new(self.incoming(id, threat))),
            Kind::Damage(outgoing) => Asks::Damage { foe: name(&outgoing.foe), damage: Dice::of(&outgoing.damage) },
            Kind::Clash(outgoing) => Asks::Clash { foe: name(&outgoing.foe), damage: Dice::of(&outgoing.damage) },
            Kind::Aid { helper, .. } => Asks::Aid { helper: helper.clone() },
            Kind::LastChoice(_) => Asks::LastChoice,
            Kind::Drawn { attack, .. } => {
                let threat = self.scene.threat(attack).ok();
                Asks::Drawn {
                    attack: attack.clone(),
                    title: threat.map(|threat| self.names.threat(threat)).unwrap_or_default(),
                    target_name: threat.map(|threat| self.names.target(&threat.target)).unwrap_or_default(),
                }
            }
        };
        PromptView { id: id.clone(), r#for: kind.whose().cloned(), choices: kind.choices(), asks }
    }

    fn incoming(self, id: &PromptId, threat: &Threat) -> Incoming {
        let Self { scene, viewer, names } = self;
        let can_answer =
            |who: &&Combatant| scene.spendable(who) > 0 || threat.spends.iter().any(|spend| spend.by == who.id);
        let defenders = scene.combatants.iter().filter(can_answer).filter(|who| self.runs(who));
        let other_parts = scene.swing(id).filter(|(part, _)| *part != id);
        Incoming {
            title: names.threat(threat),
            attackers: threat.attackers.iter().filter(|id| names.knows(id)).cloned().collect(),
            target: match &threat.target {
                Target::Someone(id) => id.to_string(),
                Target::Something(words) => words.clone(),
            },
            target_name: names.target(&threat.target),
            damage: scene.damage_of(threat).as_ref().map(Dice::of),
            rolled: threat.rolled.as_ref().map(|rolled| rolled.total),
            can_roll: threat.awaits_damage() && scene.may_roll(threat, viewer),
            effect: threat.effect.clone(),
            half: threat.half.clone(),
            outlook: scene.outlook(threat, names),
            spends: threat.spends.iter().map(Spent::of).collect(),
            waiting_for: scene.awaited(threat).map(|who| who.id.clone()).collect(),
            passed: threat.passed.clone(),
            also_at: other_parts.map(|(_, part)| names.target(&part.target)).collect(),
            swing: if names.for_gm { threat.swing.clone() } else { String::new() },
            failed_leaps: scene.failed_leaps(id).cloned().collect(),
            drawn_by: scene.drawn_by(id).cloned(),
            offers: defenders.flat_map(|who| scene.offers(who, Some((id, threat)), names)).collect(),
        }
    }
}
