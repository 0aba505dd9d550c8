//! Puts what the engine tells into lines of the log.

use std::fmt::Display;

use buckler_fifth::engine::{
    Adjustment, Breakdown, ChoiceNeed, D20, Event, Fight, How, Mitigation, Note, Offer, Outcome, Purpose, Response,
    Side, Test, Unrolled, Who,
};
use buckler_fifth::language::{Cost, Window};
use buckler_rules::d20::{AttackOutcome, Conditions, Damage, Effect, Life, SaveOutcome, Vitals};

use super::{Sum, TableDriver, is_brief};
use crate::games::fifth::{listed, work::Held};
use crate::table::{CombatantId, Line, Tally, Tone};

/// A line that waits to see whether the next thing that happens belongs in it.
pub(super) enum Unsaid {
    /// A d20 has just been thrown, by this creature. Its verdict may follow at once.
    Thrown(Who),
    /// Its damage may follow at once.
    Hit(Event, Sum),
    /// Such as `Ana uses Lucky`, whose die may follow at once.
    Taken(Who, String),
}

fn names(conditions: Conditions) -> String {
    listed(&conditions.iter().map(|condition| condition.name()).collect::<Vec<_>>())
}

impl<'a> TableDriver<'a, '_> {
    pub(super) fn name(&self, who: Who) -> &'a str {
        self.combatants.get(&who).map_or("Someone", |who| &who.name)
    }

    /// A name that the players may read.
    pub(super) fn known_as(&self, who: Who) -> &'a str {
        if self.is_hidden(who) { "something unseen" } else { self.name(who) }
    }

    fn is_hidden(&self, who: Who) -> bool {
        self.combatants.get(&who).is_some_and(|who| who.hidden)
    }

    fn is_monster(&self, who: Who) -> bool {
        self.combatants.get(&who).is_some_and(|who| who.side == Side::Monster)
    }

    /// How it reads for the heroes when this creature comes off worse.
    fn tone_of_harm_to(&self, who: Who) -> Tone {
        if self.is_monster(who) { Tone::Good } else { Tone::Bad }
    }

    /// Logs a line about some creatures. If any of them is hidden, the players do not see it.
    pub(super) fn say(&mut self, line: Line, about: &[Who]) {
        self.finish();
        let line = self.cause().into_iter().fold(line, Line::caused_by);
        let line = about.iter().filter_map(|who| self.combatants.get(who)).fold(line, |line, who| line.about(&who.id));
        let line = if about.iter().any(|who| self.is_hidden(*who)) { line.secret() } else { line };
        self.cx.iter_mut().for_each(|cx| cx.say(line.clone()));
    }

    /// Logs "NAME what".
    pub(super) fn say_of(&mut self, who: Who, what: impl Display) {
        self.say(Line::plain(format!("{} {what}", self.name(who))), &[who]);
    }

    /// Logs what an attacker does to a target. The players are told of it even if the attacker is hidden.
    fn say_of_attack(&mut self, event: &Event, tone: Tone, sum: &Sum, sentence: impl Fn(&str, &str) -> String) {
        let (source, target) = (event.source, event.target);
        let line = Line::new(tone, sentence(self.name(source), self.name(target)));
        let about = if self.is_hidden(source) { vec![target] } else { vec![source, target] };
        self.say(sum.under_both(line, sentence(self.known_as(source), self.name(target))), &about);
    }

    fn tally(&mut self, who: Who, tally: impl FnOnce(CombatantId) -> Tally) {
        if let Some((hero, cx)) = self.combatants.get(&who).filter(|who| who.is_hero()).zip(self.cx.as_mut()) {
            cx.tally(tally(hero.id.clone()));
        }
    }

    /// Says whatever was waiting to be said.
    pub fn finish(&mut self) {
        match self.unsaid.take() {
            Some(Unsaid::Hit(event, sum)) => self.tell_of_hit(&event, None, &sum),
            Some(Unsaid::Taken(who, words)) => self.say_of(who, words),
            Some(Unsaid::Thrown(_)) | None => {}
        }
    }

    pub(super) fn note_face(&mut self, face: u32) {
        if let Some(Unsaid::Taken(_, words)) = &mut self.unsaid {
            *words += &format!(", and rolls {face}");
        }
    }

    /// Shows a roll that someone must now answer. One that only the GM can still turn is given its verdict.
    pub(super) fn tell_of_roll_so_far(&mut self, fight: &Fight, need: &ChoiceNeed, is_legendary: bool) {
        let Some((d20, breakdown)) = need.roll.filter(|_| self.cx.is_some()) else { return };
        if is_legendary {
            self.tell_of_roll(
                fight,
                d20,
                need.event,
                need.response,
                breakdown,
                d20.outcome(need.response, breakdown, 0),
            );
            let held = self.held(&self.key(""));
            self.hold(Held { told: true, ..held });
        } else if let (Some(Unsaid::Thrown(who)), Some(thrown)) = (&self.unsaid, &d20.thrown) {
            let shown = if let How::Totalled(total) = thrown.how { total } else { thrown.kept.into() };
            let (who, line) = (*who, Line::plain(format!("{} rolls {shown}", self.name(*who))));
            self.say(Sum::of(fight, d20, need.event, need.response, breakdown).under(line), &[who]);
        }
    }

    pub(super) fn write(&mut self, fight: &Fight, note: Note) {
        let rulebook = fight.rulebook;
        match note {
            Note::Rolled { d20, event, response, breakdown, outcome } => {
                self.tell_of_roll(fight, d20, event, response, breakdown, outcome)
            }
            Note::Touched(_) => self.finish(),
            Note::Triggered { offer, event } => self.tell_of_trigger(fight, offer, event),
            Note::Reminder(Offer { frame, trigger }) => {
                let words =
                    rulebook.trigger(frame.origin, *trigger).map(|trigger| trigger.summary()).unwrap_or_default();
                self.remind(frame.bearer, rulebook.name(frame.origin), &words);
            }
            Note::ByHand { origin, who, target, words } => {
                let on = if target == who { String::new() } else { format!(" on {}", self.known_as(target)) };
                self.remind(who, &format!("{}{on}", rulebook.name(origin)), words);
            }
            Note::TooDeep(offer) => {
                let text = format!(
                    "{}'s {} is not played: too many triggers have set each other off",
                    self.name(offer.frame.bearer),
                    rulebook.name(offer.frame.origin)
                );
                self.say(Line::new(Tone::Warning, text).secret(), &[]);
            }
            Note::Cancelled(event) => self.say(
                Line::plain(format!("{}'s {} comes to nothing", self.name(event.source), rulebook.name(event.origin))),
                &[event.source],
            ),
            Note::Damaged { event, rolled, mitigation, taken } => {
                self.tell_of_damage(event, *rolled, mitigation, *taken)
            }
            Note::Healed { event, amount, regained } => {
                // What a monster had room for would give its HP away.
                let (tone, shown) =
                    if self.is_monster(event.target) { (Tone::Plain, amount) } else { (Tone::Good, regained) };
                let line = Line::new(tone, format!("{} is healed for {shown}", self.name(event.target)));
                let sum = self.whence(event, "");
                self.say(sum.under(line), &[event.target]);
                self.tally(if event.source == Who::NOBODY { event.target } else { event.source }, |hero| {
                    Tally::Healed(hero, regained)
                });
            }
            Note::TempHp { who, amount, declined } => {
                let (name, kept) = (self.name(who), fight.creature(who).vitals.temp_hp);
                let line = Line::plain(if declined {
                    format!("{name} keeps {kept} temporary HP, and declines {amount}")
                } else {
                    format!("{name} has {amount} temporary HP")
                });
                self.say(if self.is_monster(who) { line.secret() } else { line }, &[who]);
            }
            Note::Fell(who) => {
                let how = match fight.creature(who).vitals.life {
                    Life::Dead => "dies",
                    Life::Dying => "falls, dying",
                    _ => "falls",
                };
                self.say(Line::new(self.tone_of_harm_to(who), format!("{} {how}", self.name(who))), &[who]);
            }
            Note::Failing(who) => {
                let text =
                    format!("{} has failed {} of 3 death saves", self.name(who), fight.creature(who).vitals.failures);
                self.say(Line::new(Tone::Bad, text), &[who]);
            }
            Note::Rose(who) => {
                self.say_of(who, if fight.creature(who).vitals.is_up() { "lives again" } else { "is stable" })
            }
            Note::DeathSaved { who, passed } => self.tell_of_death_save(who, fight.creature(who).vitals, passed),
            Note::Laid { who, effect } if let Some(score) = fight.drained_score(&effect.frame) => {
                let words = format!("{}'s {}", self.name(who), score.title());
                let line =
                    Line::new(self.tone_of_harm_to(who), format!("{words} drops to {}", fight.score(who, score)));
                let line = line.detail(rulebook.name(effect.frame.origin));
                self.say(
                    if self.is_monster(who) { line.for_players(format!("{words} drops"), "") } else { line },
                    &[who],
                );
            }
            Note::Laid { who, effect } if effect.conditions.is_empty() => {
                let line = Line::plain(format!("{} has {}", self.name(who), rulebook.name(effect.frame.origin)));
                let does = rulebook.lasting(effect.frame.origin).map(|lasting| lasting.summary());
                let does = does.filter(|does| is_brief(does)).unwrap_or_default();
                let by = effect.frame.caster;
                let from =
                    if by == who || by == Who::NOBODY { String::new() } else { format!("from {}", self.known_as(by)) };
                // The figures would tell the players of a monster's own.
                let shown = if self.is_monster(by) || by == Who::NOBODY && self.is_monster(who) {
                    from.clone()
                } else {
                    [does.as_str(), &from].join(" ")
                };
                self.say(line.detail([does, from].join(" ").trim()).players_detail(shown.trim()), &[who]);
            }
            Note::Laid { who, effect } => {
                let is_a_gift = fight.are_friends(who, effect.frame.caster);
                let tone = if is_a_gift { Tone::Plain } else { self.tone_of_harm_to(who) };
                self.say(Line::new(tone, format!("{} is {}", self.name(who), names(effect.conditions))), &[who]);
            }
            Note::Immune { who, conditions } => self.say_of(who, format_args!("cannot be {}", names(conditions))),
            Note::Ended { who, effect } => {
                self.tell_of_end(who, &crate::games::fifth::view::effect_name(rulebook, effect))
            }
            Note::Removed { who, conditions } => self.tell_of_end(who, &names(conditions)),
            Note::Expired { who, origin } => self.tell_of_end(who, rulebook.name(origin)),
            Note::Counted { who, effect } => {
                self.say(
                    Line::plain(format!(
                        "{}: {} is at {}",
                        self.name(who),
                        rulebook.name(effect.frame.origin),
                        effect.frame.count
                    )),
                    &[who],
                );
            }
            Note::Regained { who, pool, amount } => {
                let Some(pool) = fight.profile(who).pools.get(pool) else { return };
                let line = Line::plain(format!("{} regains {amount} of {}", self.name(who), pool.name));
                self.say(if self.is_monster(who) { line.secret() } else { line }, &[who]);
            }
            Note::Recharge { who, pool, face, back } => {
                let Some(pool) = fight.profile(who).pools.get(pool) else { return };
                let line = Line::plain(format!(
                    "{}'s {} {}",
                    self.name(who),
                    pool.name,
                    if back { "recharges" } else { "does not recharge" }
                ));
                let needs = if let buckler_fifth::language::Refill::Recharge(needs) = pool.refill { needs } else { 0 };
                self.say(line.detail(format!("d6: {face}, needs {needs}")).secret(), &[]);
            }
        }
    }

    /// Says what is left to the table. A monster's is for the GM alone.
    pub fn remind(&mut self, who: Who, what: &str, words: &str) {
        let line = Line::plain(format!("By hand: {}'s {what}", self.name(who))).detail(words);
        self.say(if self.seat(who).is_some() { line } else { line.secret() }, &[who]);
    }

    fn tell_of_end(&mut self, who: Who, what: &str) {
        self.say(Line::plain(format!("{}: {what} ends", self.name(who))), &[who]);
    }

    fn tell_of_trigger(&mut self, fight: &Fight, offer: &Offer, event: &Event) {
        let (who, name) = (offer.frame.bearer, fight.rulebook.name(offer.frame.origin));
        // What is certain speaks for itself, in the lines of its steps.
        let Some(trigger) = fight.rulebook.trigger(offer.frame.origin, offer.trigger).filter(|it| it.is_offered())
        else {
            return;
        };
        if self.is_legendary(offer) {
            let line = Line::new(
                Tone::Bad,
                format!("{} uses {name} against {}", self.name(who), fight.rulebook.name(event.origin)),
            );
            return self.say(line.for_players(format!("{} shrugs it off all the same", self.name(who)), ""), &[who]);
        }
        let (name, dice) = (trigger.name.as_deref().unwrap_or(name), self.added_damage(fight, offer, event));
        let words = match trigger.on {
            Window::DamageRoll if dice == Default::default() => format!("adds {name}"),
            Window::DamageRoll => format!("adds {name}: {dice}"),
            Window::BeforeRoll if !trigger.costs.contains(&Cost::Reaction) => format!("spends {name}"),
            _ => format!("uses {name}"),
        };
        self.finish();
        self.unsaid = Some(Unsaid::Taken(who, words));
        if let Some(words) = &fight
            .rulebook
            .definition(offer.frame.origin.ability)
            .by_hand
            .as_ref()
            .filter(|_| trigger.costs.contains(&Cost::Slot))
        {
            self.unsaid.take().into_iter().for_each(|unsaid| {
                self.remind(who, name, words);
                self.unsaid = Some(unsaid);
            });
        }
    }

    fn tell_of_roll(
        &mut self,
        fight: &Fight,
        d20: &D20,
        event: &Event,
        response: &Response,
        breakdown: &Breakdown,
        outcome: Outcome,
    ) {
        if self.held.len() > 0 && self.held(&self.key("")).told {
            return;
        }
        let sum = match d20.unrolled {
            Some(Unrolled::Ruled(_)) => Sum::plain("the GM's ruling"),
            Some(Unrolled::Fails) => {
                let reasons = fight.reasons(d20, event, response, breakdown);
                let why = reasons.iter().find(|reason| matches!(reason.adjustment, Adjustment::Term(Effect::Fails)));
                Sum::plain(&why.map(|reason| self.why(reason, event)).unwrap_or_default())
            }
            None => Sum::of(fight, d20, event, response, breakdown),
        };
        let thrown = d20.thrown.as_ref().filter(|thrown| thrown.how.is_thrown() && d20.unrolled.is_none());
        if let (Some(thrown), Some(seat), Some(cx)) =
            (thrown, self.asked(&d20.test, event.target, breakdown).1, &mut self.cx)
        {
            cx.tally(Tally::rolled(
                seat,
                thrown.face(response, breakdown),
                breakdown.holder_succeeds(outcome),
                breakdown.chance(thrown.extra(response, breakdown)),
            ));
        }
        match (d20.test, outcome) {
            (_, Outcome::Attack(outcome)) => self.tell_of_attack(fight, event, response, outcome, sum),
            (Test::Save { purpose, .. }, Outcome::Save(outcome)) => self.tell_of_save(event, purpose, outcome, &sum),
            (Test::DeathSave, _) => self.input.sum = sum,
            _ => {
                let who = if event.source == Who::NOBODY { event.target } else { event.source };
                let succeeds = outcome.roller_succeeds() == (who == event.source);
                let tone = if succeeds == self.is_monster(who) { Tone::Bad } else { Tone::Good };
                let label = self.work.label.as_deref().unwrap_or(fight.rulebook.name(event.origin));
                let line = Line::new(
                    tone,
                    format!("{label}: {} {}", self.name(who), if succeeds { "succeeds" } else { "fails" }),
                );
                self.say(sum.under(line), &[who]);
            }
        }
    }

    fn tell_of_attack(&mut self, fight: &Fight, event: &Event, response: &Response, outcome: AttackOutcome, sum: Sum) {
        let action = fight.rulebook.name(event.origin);
        if outcome.hits() && response.decoy().is_none() {
            self.finish();
            let mut event = *event;
            event.nature.critical = outcome == AttackOutcome::CriticalHit;
            self.unsaid = Some(Unsaid::Hit(event, sum));
            return;
        }
        let tone = self.tone_of_harm_to(event.source);
        match outcome {
            _ if outcome.hits() => self.say_of_attack(event, tone, &sum, |by, at| format!("{by} hits a decoy of {at}")),
            _ if !fight.creature(event.target).is_hero() => {
                self.say_of_attack(event, tone, &sum, |by, at| format!("{by} misses {at}"))
            }
            AttackOutcome::CriticalDefense => {
                self.say_of_attack(event, Tone::Triumph, &sum, |by, at| format!("{at} slips {by}'s {action} in style"))
            }
            _ => self.say_of_attack(event, Tone::Good, &sum, |by, at| format!("{at} avoids {by}'s {action}")),
        }
        let damage = fight
            .rulebook
            .definition(event.origin.ability)
            .attack()
            .and_then(|attack| attack.damage.as_ref()?.dice.as_ref());
        let spared = damage.map_or(0, |dice| dice.written().average().clamp(0, 1_000_000) as i32);
        self.tally(event.target, |hero| Tally::Avoided(hero, spared));
    }

    fn tell_of_hit(&mut self, event: &Event, taken: Option<i32>, sum: &Sum) {
        let hits = if event.nature.critical { "critically hits" } else { "hits" };
        let amount = taken.map(|taken| format!(" for {taken}")).unwrap_or_default();
        let tone = match self.tone_of_harm_to(event.target) {
            Tone::Good if event.nature.critical => Tone::Triumph,
            tone => tone,
        };
        self.say_of_attack(event, tone, sum, |by, at| format!("{by} {hits} {at}{amount}"));
    }

    fn tell_of_save(&mut self, event: &Event, purpose: Purpose, outcome: SaveOutcome, sum: &Sum) {
        let (name, against) = (self.name(event.target), self.state.rulebook.name(event.origin));
        let takes_three = self.state.rulebook.lasting(event.origin).is_some_and(|it| it.takes_three_saves());
        let text = match (purpose, outcome) {
            (Purpose::Repeat, _) if takes_three => {
                format!("{name} {} a save against {against}", if outcome.lands() { "fails" } else { "passes" })
            }
            (Purpose::Repeat, _) if outcome.lands() => format!("{against} keeps its hold on {name}"),
            (Purpose::Repeat, _) => format!("{name} shakes off {against}"),
            (Purpose::Concentration, _) if outcome.lands() => format!("{name}'s concentration breaks"),
            (Purpose::Concentration, _) => format!("{name} keeps concentrating"),
            (Purpose::Own, _) => format!("{name}'s {against} {}", if outcome.lands() { "fails" } else { "holds" }),
            (_, SaveOutcome::CriticalHit) => format!("{against} critically hits {name}"),
            (_, SaveOutcome::Landed) => format!("{against} lands on {name}"),
            (_, SaveOutcome::Resisted) => format!("{name} resists {against}"),
            (_, SaveOutcome::CriticalFail) => format!("{name} escapes {against} altogether"),
        };
        let tone = match (self.tone_of_harm_to(event.target), outcome) {
            (Tone::Good, SaveOutcome::CriticalHit) | (Tone::Bad, SaveOutcome::CriticalFail) => Tone::Triumph,
            (tone, _) if outcome.lands() => tone,
            (Tone::Good, _) => Tone::Bad,
            _ => Tone::Good,
        };
        let caster = if self.seat(event.source).is_some() { event.source } else { event.target };
        self.say(sum.under(Line::new(tone, text)), &[event.target, caster]);
    }

    fn tell_of_death_save(&mut self, who: Who, Vitals { life, successes, failures, .. }: Vitals, passed: bool) {
        let (tone, what) = match life {
            Life::Up => (Tone::Triumph, "is back up with 1 HP".into()),
            Life::Stable => (Tone::Good, "is stable".into()),
            Life::Dead => (Tone::Bad, "dies".into()),
            Life::Dying if passed => (Tone::Good, format!("holds on: {successes} passed, {failures} failed")),
            Life::Dying => (Tone::Bad, format!("slips: {successes} passed, {failures} failed")),
        };
        let line = std::mem::take(&mut self.input.sum).under(Line::new(tone, format!("{} {what}", self.name(who))));
        self.say(line, &[who]);
    }

    /// What damage or healing came of: its ability, or else its dice and whoever gave it.
    fn whence(&mut self, event: &Event, share: &str) -> Sum {
        let (sum, name) = (std::mem::take(&mut self.input.sum), self.state.rulebook.name(event.origin));
        match event.source {
            _ if !name.is_empty() => Sum::plain(&format!("{name}{share}")),
            source if source == Who::NOBODY || source == event.target => sum,
            source => sum.and(format_args!("from {}", self.known_as(source))),
        }
    }

    fn tell_of_damage(&mut self, event: &Event, rolled: Damage, mitigation: &Mitigation, taken: Damage) {
        let (softened, amount) = (mitigation.soften(rolled), taken.total());
        let resisted = |sum: Sum| {
            let changed = softened.parts().filter(|(kind, amount)| taken.of(*kind) != *amount);
            changed.fold(sum, |sum, (kind, amount)| sum.and(format_args!("{amount} {kind} becomes {}", taken.of(kind))))
        };
        if event.nature.attack {
            let roll = match self.unsaid.take_if(|unsaid| matches!(unsaid, Unsaid::Hit(..))) {
                Some(Unsaid::Hit(_, roll)) => roll,
                _ => Sum::default(),
            };
            let sum = roll.then(std::mem::take(&mut self.input.sum));
            self.tell_of_hit(event, Some(amount), &resisted(sum));
        } else {
            let share = if mitigation.halved_by_save { format!(", half of {}", rolled.total()) } else { String::new() };
            let line =
                Line::new(self.tone_of_harm_to(event.target), format!("{} takes {amount}", self.name(event.target)));
            let sum = resisted(self.whence(event, &share));
            self.say(sum.under(line), &[event.target]);
        }
        self.tally(event.target, |hero| Tally::Avoided(hero, rolled.total() - softened.total()));
        self.tally(event.target, |hero| Tally::Taken(hero, amount));
        self.tally(event.source, |hero| Tally::Dealt(hero, amount));
    }
}
