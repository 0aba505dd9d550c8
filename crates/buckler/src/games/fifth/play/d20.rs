//! Rolling a d20, from the faces to the verdict.

use buckler_dice::{DieSource, RealDice};
use buckler_rules::d20::{CheckOutcome, Condition, Effect, Feature, Life, RuleSet, SaveOutcome, Vitals, invert};

use super::{Done, Play};
use crate::games::fifth::command::Answer;
use crate::games::fifth::limits;
use crate::games::fifth::limits::{BONUS, same_name};
use crate::games::fifth::prompt::{Ask, D20, Origin, Rolled, Softener, Test, Thrown};
use crate::games::fifth::stakes::{Outcome, Stakes};
use crate::games::fifth::view::{HAND_TO_GM, Sum};
use crate::table::{CombatantId, Line, PromptId, Refusal, Tally, Tone, Viewer};

/// Stands for the face behind a total, which is taken to be neither a natural 1 nor a critical.
const NO_NATURAL_FACE: u32 = 2;

/// How a d20 came out.
pub(super) struct Verdict {
    pub sum: Sum,
    /// The face that counted, if a die was rolled.
    pub face: Option<u32>,
    pub softeners: Vec<Softener>,
    pub evasion: bool,
}

impl Play<'_, '_> {
    pub(super) fn answer_d20(&mut self, mut d20: D20, answer: &Answer) -> Done {
        // A sheet may lack a bonus, so an ordinary roll can be given as the total that the player worked out.
        let is_ordinary =
            self.fight.rules_of(&d20) == RuleSet::CLASSIC && matches!(d20.test, Test::Strike(_) | Test::Throw(_));
        answer.takes_only(if is_ordinary { &["dice", "choice", "total"] } else { &["dice", "choice"] })?;
        if d20.early.is_some() {
            return Err(Refusal::rule("that roll is already in, and waits for the ones before it"));
        }
        if answer.choice.is_some() {
            self.choose_before_rolling(&mut d20, answer)?;
        }
        if let Some(total) = answer.total {
            let origin = Origin::Totalled(limits::within("total", total, BONUS)?);
            d20.early = Some(Thrown { d20s: vec![NO_NATURAL_FACE], others: Vec::new(), origin });
        } else if answer.choice.is_none() || answer.dice.is_some() {
            d20.early = Some(self.throw_dice(&d20, answer.dice.as_deref())?);
        }
        // Settling works it out, now or when it reaches the front.
        self.ask_again(Ask::D20(d20))
    }

    fn choose_before_rolling(&mut self, d20: &mut D20, answer: &Answer) -> Done {
        let rules = self.fight.rules_of(d20);
        let holder = self.fight.holder(d20, rules).who;
        let boons = self.fight.boons(d20);
        let hand_over = (rules != RuleSet::CLASSIC).then_some(HAND_TO_GM);
        let Some(boon) = boons.get(answer.chosen(boons.iter().map(|boon| boon.name.as_str()).chain(hand_over))?) else {
            if answer.dice.is_some() || !d20.boons.is_empty() {
                return Err(Refusal::rule(
                    "a roll is handed to the GM with no dice, and before anything is spent on it",
                ));
            }
            d20.handed = true;
            self.tell_of(&holder, "hands the roll to the GM");
            return Ok(());
        };
        if boon.name == Feature::Lucky.title() {
            self.spend(&holder, &boon.name, 1)?;
        } else {
            self.fight.who_mut(&holder)?.effects.retain(|effect| !same_name(&effect.name, &boon.name));
        }
        self.tell_of(&holder, format_args!("spends {}", boon.name));
        d20.boons.push(boon.clone());
        Ok(())
    }

    /// Takes the faces of an answer, and checks them against the roll as it stands.
    pub(super) fn throw_dice(&mut self, d20: &D20, real: Option<&[u32]>) -> Result<Thrown, Refusal> {
        let stakes = self.fight.stakes(d20)?;
        let count = stakes.edge().dice();
        if real.is_some_and(|faces| faces.len() < count) && count > 1 && !self.cx.is_replaying() {
            return Err(Refusal::invalid(format!("this roll has {}: give two d20s", stakes.edge())));
        }
        let others = other_dice(d20, &stakes);
        let real_others = if real.is_some_and(|faces| faces.len() > count) { others.as_slice() } else { &[] };
        self.cx.roll(real, |hand| {
            Ok(Thrown {
                d20s: (0..count).map(|_| hand.face(20)).collect::<Result<_, _>>()?,
                others: real_others.iter().map(|die| hand.face(die.sides)).collect::<Result<_, _>>()?,
                origin: if real.is_some() { Origin::Real } else { Origin::App },
            })
        })
    }

    pub(super) fn portent(&mut self, hero: &CombatantId, prompt: &PromptId, die: u32, inverse: Option<bool>) -> Done {
        self.must_run(hero)?;
        let Ask::D20(mut d20 @ D20 { early: None, .. }) = self.take(prompt)? else {
            return Err(Refusal::rule("Portent replaces a d20 that has not been rolled yet"));
        };
        let rules = self.fight.rules_of(&d20);
        if self.fight.holder(&d20, rules).seat.is_none() && *self.cx.by() != Viewer::Gm {
            return Err(Refusal::NoSuchPrompt);
        }
        let diviner = self.fight.who_mut(hero)?;
        let place = diviner.portent.iter().position(|foretold| *foretold == die);
        diviner.portent.remove(place.ok_or_else(|| Refusal::rule(format!("{} has no foretold {die}", diviner.name)))?);
        let setting = self.fight.scene.settings.portent;
        let allowed: Vec<_> = if rules == RuleSet::CLASSIC { vec![die] } else { setting.faces(die).collect() };
        let face = inverse.map_or(allowed[0], |inverse| if inverse { invert(die) } else { die });
        if !allowed.contains(&face) {
            self.cx.breaks_rule(format!("on this roll a foretold {die} stands for {}", allowed[0]))?;
        }
        self.tell_of(hero, format_args!("foretold it: a {die}, which stands for {face}"));
        d20.early = Some(Thrown { d20s: vec![face], others: Vec::new(), origin: Origin::Foretold });
        self.ask_again(Ask::D20(d20))
    }

    /// Settles a d20 at the front of its queue, if it needs nothing more from anyone.
    pub(super) fn roll_unasked(&mut self, id: &PromptId, d20: &D20) -> Result<bool, Refusal> {
        let for_the_app = self.fight.is_for_the_app(d20);
        if d20.early.is_none() && !for_the_app && !matches!(d20.test, Test::Throw(_)) {
            return Ok(false);
        }
        let stakes = self.fight.stakes(d20)?;
        if let Some(reason) = stakes.reasons.iter().find(|reason| reason.effect == Effect::Fails) {
            self.take(id)?;
            return self.conclude_unrolled(&d20.test, Outcome::Save(SaveOutcome::Landed), &reason.why).map(|()| true);
        }
        let count = stakes.edge().dice();
        let thrown = match &d20.early {
            Some(early) if early.d20s.len() >= count || !early.origin.is_thrown() => early.clone(),
            Some(_) => {
                self.take(id)?;
                let holder = self.fight.asked(&Ask::D20(d20.clone())).who;
                self.tell_of(&holder, format_args!("now has {}, and rolls again", stakes.edge()));
                return self.ask_again(Ask::D20(D20 { early: None, ..d20.clone() })).map(|()| true);
            }
            None if for_the_app => {
                let d20s = (0..count).map(|_| self.cx.app_dice().face(20)).collect::<Result<_, _>>()?;
                Thrown { d20s, others: Vec::new(), origin: Origin::App }
            }
            None => return Ok(false),
        };
        self.take(id)?;
        let rolled = self.add_up(D20 { early: None, ..d20.clone() }, &stakes, thrown)?;
        if self.fight.next_reactor(&rolled).is_some() {
            let holder = self.fight.holder(&rolled.d20, rolled.rules).who;
            let line = Line::plain(format!("{} rolls {}", self.fight.name(&holder), rolled.shown()));
            self.tell(Sum::of(self.fight, &rolled, &stakes).under(line), &[&holder]);
        }
        self.offer_reactions(rolled).map(|()| true)
    }

    fn add_up(&mut self, d20: D20, stakes: &Stakes, mut thrown: Thrown) -> Result<Rolled, Refusal> {
        thrown.d20s.truncate(stakes.edge().dice());
        let face = stakes.edge().keep(thrown.d20s[0], thrown.d20s[thrown.d20s.len() - 1]);
        let mut real = RealDice::new(&thrown.others);
        let mut added = Vec::new();
        let mut others = other_dice(&d20, stakes);
        if let Origin::Totalled(total) = thrown.origin {
            others.clear();
            added.push(("the rest".into(), total - face as i32 - stakes.modifier()));
        }
        for die in others {
            let face = real.face(die.sides).or_else(|_| self.cx.app_dice().face(die.sides))?;
            added.push((die.name, die.sign * face as i32));
        }
        let rules = self.fight.rules_of(&d20);
        Ok(Rolled {
            d20,
            rules,
            thrown,
            face,
            added,
            parried: 0,
            softeners: Vec::new(),
            passed: Vec::new(),
            used: Vec::new(),
        })
    }

    /// Gives the verdict on a roll that no one can or will answer.
    pub(super) fn conclude(&mut self, rolled: Rolled) -> Done {
        let stakes = self.fight.stakes_of(&rolled)?;
        let outcome = stakes.outcome(rolled.face, rolled.extra());
        if let Some(seat) =
            self.fight.holder(&rolled.d20, rolled.rules).seat.filter(|_| rolled.thrown.origin.is_thrown())
        {
            self.cx.tally(Tally::rolled(
                &seat,
                rolled.face,
                stakes.holder_succeeds(outcome),
                stakes.chance(rolled.extra()),
            ));
        }
        let sum = Sum::of(self.fight, &rolled, &stakes);
        for (id, cause) in stakes.reasons.iter().filter_map(|reason| reason.origin.as_ref()) {
            // These help with one roll only.
            if let Ok(once @ (Condition::Helped | Condition::Guided)) = cause.parse() {
                self.lift(id, |effect| effect.conditions.contains(once))?;
            }
        }
        let verdict =
            Verdict { sum, face: Some(rolled.face), softeners: rolled.softeners, evasion: stakes.terms.evasion };
        self.follow(&rolled.d20.test, outcome, verdict)
    }

    pub(super) fn conclude_unrolled(&mut self, test: &Test, outcome: Outcome, why: &str) -> Done {
        let evasion = self.fight.stakes(&D20::from(test.clone()))?.terms.evasion;
        self.follow(test, outcome, Verdict { sum: Sum::plain(why), face: None, softeners: Vec::new(), evasion })
    }

    fn follow(&mut self, test: &Test, outcome: Outcome, verdict: Verdict) -> Done {
        match (test, outcome) {
            (Test::Strike(strike), Outcome::Attack(outcome)) => self.strike_settled(strike, outcome, verdict),
            (Test::Throw(throw), Outcome::Save(outcome)) => self.throw_settled(throw, outcome, verdict),
            (Test::DeathSave(hero), _) => self.death_save_settled(hero, outcome.roller_succeeds(), &verdict),
            (Test::Check { hero, label, .. }, _) => {
                let (tone, word) = if outcome == Outcome::Check(CheckOutcome::Success) {
                    (Tone::Good, "succeeds")
                } else {
                    (Tone::Bad, "fails")
                };
                let line = Line::new(tone, format!("{label}: {} {word}", self.fight.name(hero)));
                self.tell(verdict.sum.under(line), &[hero]);
                Ok(())
            }
            _ => Err(Refusal::invalid("that outcome does not fit this prompt")),
        }
    }

    fn death_save_settled(&mut self, hero: &CombatantId, passed: bool, verdict: &Verdict) -> Done {
        let who = self.fight.who_mut(hero)?;
        who.vitals.death_save(verdict.face.unwrap_or(10), Vitals::DEATH_SAVE_DC - i32::from(!passed));
        let Vitals { life, successes, failures, .. } = who.vitals;
        let (tone, what) = match life {
            Life::Up => (Tone::Triumph, "is back up with 1 HP".into()),
            Life::Stable => (Tone::Good, "is stable".into()),
            Life::Dead => (Tone::Bad, "dies".into()),
            Life::Dying if passed && verdict.face != Some(1) => {
                (Tone::Good, format!("holds on: {successes} passed, {failures} failed"))
            }
            Life::Dying => (Tone::Bad, format!("slips: {successes} passed, {failures} failed")),
        };
        let line = Line::new(tone, format!("{} {what}", who.name));
        self.tell(verdict.sum.under(line), &[hero]);
        Ok(())
    }
}

/// A die that is rolled beside the d20s.
struct OtherDie {
    name: String,
    sides: u32,
    /// Whether it is added to the holder's total (1), or taken from it (−1).
    sign: i32,
}

fn other_dice(d20: &D20, stakes: &Stakes) -> Vec<OtherDie> {
    let d4s = stakes.reasons.iter().filter_map(|reason| match (reason.effect, &reason.origin) {
        (Effect::D4(sign), Some((_, cause))) => {
            Some(OtherDie { name: (*cause).into(), sides: 4, sign: stakes.mirror(sign) })
        }
        _ => None,
    });
    let boons =
        d20.boons.iter().filter_map(|boon| Some(OtherDie { name: boon.name.clone(), sides: boon.die?, sign: 1 }));
    d4s.chain(boons).collect()
}
