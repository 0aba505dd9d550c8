//! A prompt in words and numbers. It lists its own choices, so that a new feature touches no page.

use buckler_dice::Expr;
use buckler_rules::d20::{AttackOutcome, Contest, Cost, Edge, Effect, Reaction, Remedy, RuleSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::Sum;
use crate::games::fifth::prompt::{Ask, D20, Prompt, Purpose, Rolled, Strike, Test, Throw};
use crate::games::fifth::stakes::{Outcome, Reason, Stakes};
use crate::games::fifth::{Fifth, Sheet};
use crate::table::{CombatantId, PromptId};

pub const PASS: &str = "pass";
pub const HAND_TO_GM: &str = "hand_to_gm";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    Gm,
    Player,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FifthPromptKind")]
pub enum PromptKind {
    Defense,
    SavingAttack,
    /// An ordinary attack roll: a hero's own, or a monster's that was handed to the GM.
    Attack,
    /// An ordinary saving throw.
    Save,
    Check,
    DeathSave,
    Reaction,
    LegendaryResistance,
    /// An attack whose target dropped first. It takes a choice, or a new `target`.
    Confirm,
    Damage,
    Healing,
    /// Takes two d20s.
    Contest,
    /// A free-form roll.
    Roll,
    Initiative,
    /// New foretold dice.
    Portent,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthPrompt")]
pub struct PromptView {
    pub id: PromptId,
    pub kind: PromptKind,
    /// Whose roll or choice it is.
    #[serde(rename = "for")]
    pub who: CombatantId,
    /// Such as `Orc 2 attacks Brannoch: Greataxe`.
    pub title: String,
    /// For a reaction, the sum that it would answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modifier: Option<i32>,
    /// Absent where it would give away a secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dc: Option<i32>,
    /// For a reaction, the total that was rolled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<i32>,
    /// Present when the answer is d20s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub d20: Option<D20View>,
    /// Present when the answer is these dice, or their `total`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dice: Option<Expr>,
    /// `extra` dice can be added to this damage.
    pub takes_extra: bool,
    /// Why it has advantage or a bonus, in the terms of whoever holds the die.
    pub reasons: Vec<String>,
    pub choices: Vec<Choice>,
    /// What the GM can `force`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<&'static str>,
    /// Only the GM sees it.
    pub gm_only: bool,
    /// Something earlier must be settled before it is worked out.
    pub queued: bool,
    /// Its dice are in, and wait for that.
    pub answered: bool,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct D20View {
    /// How many d20s to give.
    pub count: usize,
    /// Which of two is kept. With `none`, each one counts.
    pub edge: Edge,
    /// The lowest face that succeeds, before any other dice; 21 if none does. Absent when `dc` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<u32>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthChoice")]
pub struct Choice {
    /// What `answer` takes as its `choice`.
    pub id: String,
    pub label: String,
    pub detail: String,
    /// The sides of the die that it rolls, whose face may be given as `dice`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub die: Option<u32>,
}

impl Choice {
    fn new(id: impl Into<String>, label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { id: id.into(), label: label.into(), detail: detail.into(), die: None }
    }
}

impl PromptKind {
    pub(super) fn of(fight: &Fifth, ask: &Ask) -> Self {
        match ask {
            Ask::D20(d20) => match (&d20.test, fight.rules_of(d20) != RuleSet::CLASSIC) {
                (Test::Strike(_), true) => Self::Defense,
                (Test::Strike(_), false) => Self::Attack,
                (Test::Throw(_), true) => Self::SavingAttack,
                (Test::Throw(_), false) => Self::Save,
                (Test::Check { .. }, _) => Self::Check,
                (Test::DeathSave(_), _) => Self::DeathSave,
            },
            Ask::Reaction { .. } => Self::Reaction,
            Ask::LegendaryResistance(_) => Self::LegendaryResistance,
            Ask::Confirm(_) => Self::Confirm,
            Ask::Blast { blast, .. } if fight.blasts.get(blast).is_some_and(|blast| blast.heals()) => Self::Healing,
            Ask::Hit { .. } | Ask::Blast { .. } => Self::Damage,
            Ask::Contest { .. } => Self::Contest,
            Ask::Free { .. } => Self::Roll,
            Ask::Initiative(_) => Self::Initiative,
            Ask::Foretell(_) => Self::Portent,
        }
    }
}

/// What a prompt is about. It names no one who is hidden.
pub fn title(fight: &Fifth, ask: &Ask) -> String {
    let of_strike = |Strike { attacker, target, action, .. }: &Strike, verb: &str| {
        format!("{} {verb} {}: {}", fight.known_as(attacker), fight.known_as(target), action.name)
    };
    match ask {
        Ask::D20(D20 { test, .. }) => test_title(fight, test),
        Ask::Reaction { rolled, .. } => test_title(fight, &rolled.d20.test),
        Ask::LegendaryResistance(throw) => format!("{}. Legendary Resistance?", throw_title(fight, throw)),
        Ask::Confirm(strike) => of_strike(strike, "was to attack the fallen"),
        Ask::Hit { hit, .. } => of_strike(&hit.strike, if hit.critical { "critically hits" } else { "hits" }),
        Ask::Blast { blast, extra_for, .. } => {
            fight.blasts.get(blast).map_or_else(String::new, |blast| {
                match extra_for.and_then(|place| blast.targets.get(place)) {
                    Some(caught) => format!("{}: extra dice on {}", blast.action.name, fight.known_as(&caught.id)),
                    None => blast.action.name.clone(),
                }
            })
        }
        Ask::Contest { label, .. } | Ask::Free { label, .. } => label.clone(),
        Ask::Initiative(_) => "Initiative".into(),
        Ask::Foretell(_) => "Portent for the day".into(),
    }
}

fn test_title(fight: &Fifth, test: &Test) -> String {
    match test {
        Test::Strike(strike) => {
            format!(
                "{} attacks {}: {}",
                fight.known_as(&strike.attacker),
                fight.known_as(&strike.target),
                strike.action.name
            )
        }
        Test::Throw(throw) => throw_title(fight, throw),
        Test::Check { label, .. } => label.clone(),
        Test::DeathSave(_) => "Death save".into(),
    }
}

fn throw_title(fight: &Fifth, Throw { saver, against, ability, purpose, .. }: &Throw) -> String {
    let (saver, ability) = (fight.known_as(saver), ability.title());
    match purpose {
        Purpose::Blast { .. } => format!("{against} on {saver} ({ability})"),
        Purpose::Repeat => format!("{against} still on {saver}? ({ability})"),
        Purpose::Concentration => format!("{saver}'s concentration"),
        Purpose::UndeadFortitude => format!("{saver}'s {against}"),
    }
}

impl PromptView {
    pub(super) fn of(fight: &Fifth, place: usize, Prompt { id, ask, .. }: &Prompt, audience: Audience) -> Self {
        let asked = fight.asked(ask);
        let mut view = Self {
            id: id.clone(),
            kind: PromptKind::of(fight, ask),
            title: title(fight, ask),
            detail: None,
            modifier: None,
            dc: None,
            total: None,
            d20: None,
            dice: None,
            takes_extra: false,
            reasons: Vec::new(),
            choices: Vec::new(),
            outcomes: Vec::new(),
            gm_only: asked.seat.is_none(),
            queued: fight.is_behind(place, ask),
            answered: false,
            who: asked.who,
        };
        if let Some(test) = ask.test().filter(|_| audience == Audience::Gm) {
            view.outcomes = test.outcomes().into_iter().map(|(name, _)| name).collect();
        }
        view.fill_in(fight, ask, audience);
        view
    }

    fn fill_in(&mut self, fight: &Fifth, ask: &Ask, audience: Audience) -> Option<()> {
        let told_dc = audience == Audience::Gm || fight.scene.settings.show_dc;
        let plain_d20s = |count, edge| Some(D20View { count, edge, needs: None });
        match ask {
            Ask::D20(d20) => {
                // An ordinary attack's DC is its target's AC.
                let told_dc = told_dc && (audience == Audience::Gm || self.kind != PromptKind::Attack);
                self.fill_in_d20(fight, d20, &fight.stakes(d20).ok()?, told_dc);
            }
            Ask::Reaction { rolled, reactor } => self.fill_in_reaction(fight, rolled, reactor, audience)?,
            Ask::LegendaryResistance(throw) => {
                let left =
                    fight.cast.get(&throw.saver)?.left(fight.sheet(&throw.saver).ok()?, Sheet::LEGENDARY_RESISTANCE)?;
                self.choices =
                    vec![Choice::new("use", "Resist", format!("{left} left")), Choice::new(PASS, "Let it land", "")];
            }
            Ask::Confirm(_) => {
                self.choices = vec![Choice::new("confirm", "Attack anyway", ""), Choice::new("cancel", "Hold back", "")]
            }
            Ask::Hit { hit, roller } => {
                self.dice = fight.hit_dice(&hit.strike, hit.critical, &hit.riders);
                self.reasons = hit.riders.iter().map(|(name, _)| format!("with {name}")).collect();
                self.takes_extra = *roller == hit.strike.attacker;
                let offers = fight.riders(hit).into_iter().filter(|_| self.takes_extra).map(|offer| {
                    let slot = offer.slot.map(|level| format!(" · a level {level} slot")).unwrap_or_default();
                    Choice::new(offer.id(), &offer.name, format!("+{}{slot}", offer.dice))
                });
                self.choices = offers.collect();
            }
            Ask::Blast { blast, extra_for, .. } => self.dice = fight.blasts.get(blast)?.dice_for(*extra_for),
            Ask::Contest { modifier, against, .. } => {
                (self.modifier, self.d20) = (Some(*modifier), plain_d20s(2, Edge::None));
                self.dc = told_dc.then(|| Contest::new(*modifier, *against).dc());
                self.reasons.push("add both dice; one short is a tie".into());
            }
            Ask::Free { dice, dc, .. } => (self.dice, self.dc) = (Some(dice.clone()), dc.filter(|_| told_dc)),
            Ask::Initiative(hero) => {
                let (terms, bonus) = fight.initiative_terms(hero).ok()?;
                (self.modifier, self.d20) = (Some(bonus), plain_d20s(terms.edge().dice(), terms.edge()));
            }
            Ask::Foretell(hero) => self.d20 = plain_d20s(fight.sheet(hero).ok()?.portent.len(), Edge::None),
        }
        Some(())
    }

    fn fill_in_d20(&mut self, fight: &Fifth, d20: &D20, stakes: &Stakes, told_dc: bool) {
        self.modifier = Some(stakes.modifier());
        self.dc = told_dc.then(|| stakes.dc());
        self.d20 =
            Some(D20View { count: stakes.edge().dice(), edge: stakes.edge(), needs: told_dc.then(|| stakes.needs(0)) });
        self.answered = d20.early.is_some();
        let dice = d20.boons.iter().filter_map(|boon| Some(format!("+1d{}: {}", boon.die?, boon.name)));
        self.reasons = stakes
            .reasons
            .iter()
            .filter_map(|reason| in_words(reason, stakes, &d20.test, told_dc))
            .chain(dice)
            .collect();
        if let (Test::Throw(Throw { saver, ability, .. }), false) = (&d20.test, stakes.is_inverted())
            && fight.is_hero(saver)
            && fight.sheet(saver).is_ok_and(|sheet| !sheet.saves.contains_key(ability))
        {
            self.reasons.push(format!("no {} save on the sheet: add it, or give your total", ability.short()));
        }
        let boons = fight.boons(d20).into_iter().map(|boon| {
            Choice::new(
                &boon.name,
                &boon.name,
                boon.die.map_or("roll two, keep the higher".into(), |sides| format!("add 1d{sides}")),
            )
        });
        let hand_over =
            (stakes.is_inverted() && d20.boons.is_empty()).then(|| Choice::new(HAND_TO_GM, "Let the GM roll", ""));
        self.choices = boons.chain(hand_over).filter(|_| !self.answered).collect();
    }

    fn fill_in_reaction(
        &mut self,
        fight: &Fifth,
        rolled: &Rolled,
        reactor: &CombatantId,
        audience: Audience,
    ) -> Option<()> {
        let stakes = fight.stakes_of(rolled).ok()?;
        let told_margin = audience == Audience::Gm || fight.scene.settings.show_dc;
        // A monster's own sum would show its bonus.
        if audience == Audience::Gm || stakes.is_inverted() {
            self.total = Some(rolled.face as i32 + stakes.modifier() + rolled.extra());
            self.detail = Some(Sum::addition(rolled, &stakes));
            self.dc = told_margin.then(|| stakes.dc());
        }
        let critical = stakes.outcome(rolled.face, rolled.extra()) == Outcome::Attack(AttackOutcome::CriticalHit);
        let coming = match &rolled.d20.test {
            Test::Strike(strike) => fight.hit_dice(strike, critical, &[]),
            _ => None,
        };
        let choice = |reaction: Reaction| {
            let turns_it =
                told_margin && fight.scene.settings.show_dc && matches!(reaction.remedy, Remedy::Armor { .. });
            let label = format!("{}{}", reaction.feature.title(), if turns_it { ": it misses" } else { "" });
            let detail =
                [Some(remedy_in_words(reaction.remedy, coming.as_ref())), what_is_left(fight, reactor, &reaction)];
            let detail = detail.into_iter().flatten().collect::<Vec<_>>().join(" · ");
            Choice { die: reaction.remedy.die(), ..Choice::new(reaction.feature.name(), label, detail) }
        };
        let offers = fight.reactions(rolled, reactor);
        let own_hit = matches!(&rolled.d20.test, Test::Strike(strike) if strike.target == *reactor);
        let pass =
            if own_hit && !offers.iter().any(|offer| offer.before_verdict) { "Take the hit" } else { "Let it be" };
        self.choices = offers.into_iter().map(choice).chain([Choice::new(PASS, pass, "")]).collect();
        Some(())
    }
}

/// A reason, in the terms of whoever holds the die.
fn in_words(Reason { effect, why, .. }: &Reason, stakes: &Stakes, test: &Test, told_dc: bool) -> Option<String> {
    let signed = |amount: i32| Sum::signed(amount).replace(' ', "");
    let edge = |sign| if stakes.mirror(sign) > 0 { "advantage" } else { "disadvantage" }.to_owned();
    let is_strike = matches!(test, Test::Strike(_));
    let what = match (*effect, stakes.is_inverted()) {
        (Effect::Advantage, _) => edge(1),
        (Effect::Disadvantage, _) => edge(-1),
        (Effect::D4(sign), _) => format!("{}d4", signed(stakes.mirror(sign))),
        (Effect::Bonus(amount), true) if !is_strike => told_dc.then(|| format!("DC {}", signed(amount)))?,
        (Effect::Bonus(amount), _) => signed(stakes.mirror(amount)),
        (Effect::Against(amount), true) => signed(amount),
        (Effect::Against(amount), false) => told_dc.then(|| format!("AC {}", signed(amount)))?,
        (Effect::AlwaysCritical, _) => "any hit is critical".into(),
        (Effect::NeverCritical, _) if told_dc || stakes.is_inverted() => "no hit is critical".into(),
        _ => return None,
    };
    Some(format!("{what}: {why}"))
}

fn remedy_in_words(remedy: Remedy, coming: Option<&Expr>) -> String {
    let amounts = coming.into_iter().flat_map(Expr::parts).map(|(_, part)| part.average());
    let about = amounts.fold(0, i64::saturating_add);
    match remedy {
        Remedy::Armor { bonus, lasts: true, .. } => format!("+{bonus} until your next turn"),
        Remedy::Armor { bonus, .. } => format!("+{bonus} against this attack"),
        Remedy::Die(sides) => format!("add 1d{sides} to the defense"),
        Remedy::NewD20 => "one new d20; the better counts".into(),
        Remedy::Halve => format!("half the damage, which is about {about}"),
        Remedy::Reduce(flat) => format!("1d10 {} off the damage, which is about {about}", Sum::signed(flat)),
        _ => String::new(),
    }
}

fn what_is_left(fight: &Fifth, reactor: &CombatantId, reaction: &Reaction) -> Option<String> {
    let (who, sheet) = (fight.cast.get(reactor)?, fight.sheet(reactor).ok()?);
    match reaction.cost() {
        Cost::Slot => {
            let level = who.slot_for(sheet, 1)?;
            Some(format!("level {level} slots left: {}", who.left(sheet, &Sheet::slot_name(level))?))
        }
        _ => Some(format!("{} left", who.left(sheet, reaction.feature.title())?)),
    }
}
