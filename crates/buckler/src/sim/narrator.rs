//! Tells a fight in sentences as it is played.

use buckler_fifth::engine::{self, Breakdown, D20, Declaration, Event, Fight, Note, Purpose, Response, Test, Who};
use buckler_rules::d20::{AttackOutcome, Conditions, Life, SaveOutcome};

use super::play::{Ending, Observer, Outcome, Progress};
use super::{Plan, replay::Passage};

pub struct Narrator<'p> {
    plan: &'p Plan,
    pub log: Vec<Passage>,
    /// The last line was about something else, so damage starts a new one.
    aside: bool,
    has_begun: bool,
}

impl Observer for Narrator<'_> {
    fn progress(&mut self, fight: &Fight, progress: Progress) {
        let plan = self.plan;
        match progress {
            Progress::Initiative { who, total } => {
                if !std::mem::replace(&mut self.has_begun, true) {
                    self.head(if plan.title.is_empty() {
                        "Initiative".into()
                    } else {
                        format!("{}: initiative", plan.title)
                    });
                }
                self.more(format!("{} {total}.", plan.name(who)));
            }
            Progress::Turn(who) if self.log.len() == 1 && self.log[0].lines.is_empty() => {
                self.line(format!("It is {}'s turn.", plan.name(who)));
            }
            Progress::Turn(_) | Progress::TurnEnds => self.aside = true,
            Progress::Round(round) => self.head(format!("Round {round}")),
            Progress::Uses(declared) => self.uses(fight, declared),
            Progress::Between { rests } => self.head(if rests { "A short rest" } else { "A breather" }.into()),
            Progress::AllIn => self.line("The party stops keeping anything back.".into()),
            Progress::Over(ending) => self.head(match ending {
                Ending { outcome: Outcome::Win, hp_left, .. } => format!("The party wins, with {hp_left} HP left"),
                Ending { outcome: Outcome::Wipe, .. } => "The party is wiped out".into(),
                Ending { rounds, .. } => format!("A draw, after {rounds} rounds"),
            }),
            _ => {}
        }
    }

    fn note(&mut self, fight: &Fight, note: Note) {
        let (plan, rulebook) = (self.plan, fight.rulebook);
        let (name, vitals) = (|who| plan.name(who), |who| fight.creature(who).vitals);
        let hp = |who, hp| format!("({hp}/{} HP)", vitals(who).max_hp);
        match note {
            Note::Rolled { d20, event, response, breakdown, outcome } => {
                self.rolled(fight, d20, event, outcome, &sum(d20, event, response, breakdown));
            }
            Note::Triggered { offer, .. } => {
                let (frame, trigger) = (&offer.frame, rulebook.trigger(offer.frame.origin, offer.trigger));
                let what = rulebook.name(frame.origin);
                match trigger.filter(|it| it.is_offered()) {
                    Some(it) if it.on == buckler_fifth::language::Window::DamageRoll => {
                        self.more(format!("With {what}{}.", at_level(frame.slot)));
                    }
                    Some(_) => self.line(format!("{} uses {what}{}.", name(frame.bearer), at_level(frame.slot))),
                    None => self.aside = true,
                }
            }
            Note::Cancelled(event) => self.more(format!("{} comes to nothing.", rulebook.name(event.origin))),
            Note::Damaged { event: Event { target, damage, .. }, .. } => {
                let (who, was) = (*target, vitals(*target));
                let left = (was.hp + was.temp_hp - damage).min(was.hp).max(0);
                self.result(format!("{} takes {damage} {}.", name(who), hp(who, left)));
            }
            Note::Healed { event, regained, .. } if regained > 0 => {
                let who = event.target;
                self.result(format!("{} regains {regained} {}.", name(who), hp(who, vitals(who).hp)));
            }
            Note::TempHp { who, amount, declined: false } => {
                self.result(format!("{} gains {amount} temporary HP.", name(who)));
            }
            Note::Fell(who) => {
                self.more(format!("{} {}.", name(who), if vitals(who).life == Life::Dead { "dies" } else { "falls" }));
            }
            Note::Rose(who) => self.more(format!("{} is {}.", name(who), vitals(who).life)),
            Note::DeathSaved { who, .. } => self.more(match vitals(who) {
                now if now.life == Life::Up => "Back up with 1 HP.".into(),
                now if now.life == Life::Dying => format!("{} passed, {} failed.", now.successes, now.failures),
                now => format!("{} is {}.", name(who), now.life),
            }),
            Note::Laid { who, effect } if effect.conditions.is_empty() => {
                self.more(format!("{} is under {}.", name(who), rulebook.name(effect.frame.origin)));
            }
            Note::Laid { who, effect } => self.more(format!("{} is {}.", name(who), listed(effect.conditions))),
            Note::Ended { who, effect } => {
                self.line(format!("{}: {} ends.", name(who), rulebook.name(effect.frame.origin)));
                self.aside = true;
            }
            Note::Removed { who, conditions } => {
                self.line(format!("{} is no longer {}.", name(who), listed(conditions)));
            }
            Note::Recharge { who, pool, back: true, .. } => {
                self.line(format!("{}'s {} recharges.", name(who), fight.profile(who).pools[pool].name));
            }
            _ => {}
        }
    }
}

impl<'p> Narrator<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self { plan, log: Vec::new(), aside: false, has_begun: false }
    }

    /// An attack that costs nothing is told by its roll, and a routine by its parts.
    fn uses(&mut self, fight: &Fight, declared: &Declaration) {
        let definition = fight.rulebook.definition(declared.ability);
        if definition.then.is_empty() || definition.attack().is_some() && (declared.slot == 0 || declared.again) {
            return;
        }
        let verb = if definition.spell.is_some() && !declared.again { "casts" } else { "uses" };
        let level = at_level(if declared.again { 0 } else { declared.slot });
        self.line(format!("{} {verb} {}{level}.", self.plan.name(declared.by), definition.name));
    }

    fn rolled(&mut self, fight: &Fight, d20: &D20, event: &Event, outcome: engine::Outcome, sum: &str) {
        let [source, target] = [event.source, event.target].map(|who: Who| self.plan.name(who));
        let (what, succeeds) = (fight.rulebook.name(event.origin), outcome.roller_succeeds());
        let either = |yes, no| if succeeds { yes } else { no };
        self.line(match (d20.test, outcome) {
            (_, engine::Outcome::Attack(outcome)) => {
                let verdict =
                    if outcome == AttackOutcome::CriticalHit { "a critical hit" } else { either("a hit", "a miss") };
                format!("{source} attacks {target} with {what}: {verdict} {sum}.")
            }
            (Test::DeathSave, _) => format!("{target} {} a death save {sum}.", either("passes", "fails")),
            (Test::Save { purpose: Purpose::Concentration, .. }, _) => {
                format!("{target} {} concentration on {what} {sum}.", either("keeps", "loses"))
            }
            (Test::Save { purpose: Purpose::Own, .. }, _) => {
                format!("{target} {} the save for {what} {sum}.", either("makes", "fails"))
            }
            (_, engine::Outcome::Save(outcome)) => {
                let verb = match outcome {
                    SaveOutcome::CriticalHit => "critically fails to resist",
                    SaveOutcome::Landed => "fails to resist",
                    SaveOutcome::Resisted => "resists",
                    SaveOutcome::CriticalFail => "wholly escapes",
                };
                format!("{target} {verb} {what} {sum}.")
            }
            (_, engine::Outcome::Check(_)) => {
                format!("{source} {} the check for {what} {sum}.", either("makes", "fails"))
            }
        });
        self.aside = !event.nature.attack;
    }

    fn head(&mut self, heading: String) {
        self.log.push(Passage { heading, lines: Vec::new() });
    }

    fn line(&mut self, line: String) {
        if let Some(passage) = self.log.last_mut() {
            passage.lines.push(line);
        }
        self.aside = false;
    }

    fn result(&mut self, sentence: String) {
        if self.aside { self.line(sentence) } else { self.more(sentence) }
    }

    /// Goes on with the last line.
    fn more(&mut self, sentence: String) {
        match self.log.last_mut().and_then(|passage| passage.lines.last_mut()) {
            Some(line) => *line = format!("{line} {sentence}"),
            None => self.line(sentence),
        }
    }
}

/// A d20 in the terms of whoever held it.
fn sum(d20: &D20, event: &Event, response: &Response, breakdown: &Breakdown) -> String {
    let Some(thrown) = &d20.thrown else { return "(no roll)".into() };
    let face = thrown.face(response, breakdown);
    let total = face as i32 + breakdown.modifier() + thrown.extra(response, breakdown);
    let natural = if face == 1 || face == 20 { format!(", natural {face}") } else { String::new() };
    let name = match (breakdown.is_inverted(), event.nature.attack) {
        (true, true) => "defense ",
        (true, false) => "saving attack ",
        (false, _) => "",
    };
    format!("({name}{total} vs {}{natural})", breakdown.dc())
}

fn at_level(slot: u8) -> String {
    if slot == 0 { String::new() } else { format!(" at level {slot}") }
}

fn listed(conditions: Conditions) -> String {
    conditions.iter().map(|condition| condition.name()).collect::<Vec<_>>().join(" and ")
}
