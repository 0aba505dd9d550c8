//! An attack in the air: its damage is rolled, the defenders let it land, and the GM can bring it back.

use buckler_rules::stonetop::{Effect, Loss, Spend};

use super::{
    Context, Event, Life, Played, Side, Stonetop,
    combatant::{Combatant, Guard},
    command::{Answer, Choice},
    prompt::{Blow, Kind, Landed, Threat, Wound},
    telling::{Names, dotted},
};
use crate::table::{Change, CombatantId, PromptId, Refusal, Revision, Tally, Tone, Viewer};

/// How many landed attacks can be reopened.
const REMEMBERED: usize = 50;

impl Stonetop {
    /// Those who have something to spend, and have yet to let this attack land.
    pub(super) fn awaited<'a>(&'a self, threat: &'a Threat) -> impl Iterator<Item = &'a Combatant> {
        self.cast.iter().filter(|who| self.purse(who) > 0 && !threat.passed.contains(&who.id))
    }

    /// Whether `who` has a say in when this attack lands.
    pub(super) fn has_a_say(&self, who: &Combatant, threat: &Threat) -> bool {
        self.purse(who) > 0 || threat.involves(&who.id)
    }

    /// Whether `viewer` may roll this attack's damage. One at a hero is for that player, or for a defender.
    pub(super) fn may_roll(&self, threat: &Threat, viewer: &Viewer) -> bool {
        let is_at_a_hero = self.sufferer(threat).is_some_and(|who| who.side == Side::Hero);
        let mut own = self.cast.iter().filter(|who| self.is_run_by(who, viewer));
        own.any(|who| !is_at_a_hero || self.has_a_say(who, threat))
    }

    pub(super) fn sufferer(&self, threat: &Threat) -> Option<&Combatant> {
        self.cast.get(threat.sufferer()?)
    }

    /// Names the hero for whom a seat lets an attack land, so that it means the same when it is worked out again.
    pub(super) fn signed(&self, answer: Answer, heroes: &[CombatantId]) -> Answer {
        let (Ok(threat), Some(Choice::Pass), None) = (self.threat(&answer.prompt), answer.choice, &answer.hero) else {
            return answer;
        };
        let seat = Viewer::Seat(heroes.to_vec());
        let with_a_say = self.cast.iter().filter(|who| self.has_a_say(who, threat));
        let own = self.awaited(threat).chain(with_a_say).find(|who| self.is_run_by(who, &seat));
        Answer { hero: own.map(|who| &who.id).or(heroes.first()).cloned(), ..answer }
    }

    pub(super) fn answer_threat(&mut self, threat: &Threat, answer: &Answer, cx: &mut Context) -> Played {
        let id = &answer.prompt;
        match (answer.choice, &answer.hero) {
            (Some(_), None) => return self.resolve(id, cx),
            (Some(_), Some(hero)) => self.let_land(id, threat, hero, cx)?,
            (None, _) => self.roll_threat(threat, answer, cx)?,
        }
        self.land_if_let(id, cx)
    }

    fn roll_threat(&mut self, threat: &Threat, answer: &Answer, cx: &mut Context) -> Played {
        if !self.may_roll(threat, cx.by()) {
            return Err(Refusal::NotYours(self.sufferer(threat).map_or("a player", |who| &who.name).to_owned()));
        }
        let blow = self.blow_of(threat).ok_or_else(|| Refusal::rule("this threat has no damage to roll"))?;
        if let Some(thrown) = &threat.thrown {
            return Err(Refusal::rule(format!("its damage is rolled already: {}", thrown.total)));
        }
        let thrown = blow.answered(answer, cx)?;
        let line = self.line(Tone::Plain, threat.sufferer().as_slice(), |names| {
            (format!("{}: {} damage is coming", names.threat(threat), thrown.total), thrown.working.clone())
        });
        cx.say(line.caused_by(threat.cause));
        self.change_threat(&answer.prompt, |threat| threat.thrown = Some(thrown));
        Ok(())
    }

    /// A hero's word goes for their followers too.
    fn let_land(&mut self, id: &PromptId, threat: &Threat, hero: &CombatantId, cx: &Context) -> Played {
        let name = &self.actor(hero, cx)?.name;
        let seat = Viewer::Seat(vec![hero.clone()]);
        let speaks_for = self.cast.iter().filter(|who| self.is_run_by(who, &seat) && self.has_a_say(who, threat));
        let mut passing: Vec<_> = speaks_for.map(|who| who.id.clone()).collect();
        if passing.is_empty() && *cx.by() != Viewer::Gm {
            return Err(Refusal::rule(format!("{name} holds no Readiness, and this attack is at someone else")));
        }
        passing.retain(|who| !threat.passed.contains(who));
        self.change_threat(id, |threat| threat.passed.extend(passing));
        Ok(())
    }

    /// Whether the attack waits for its target's own dice.
    pub(super) fn awaits_target(&self, threat: &Threat) -> bool {
        let is_undecided = |who: &Combatant| who.side == Side::Hero && !threat.passed.contains(&who.id);
        threat.awaits_damage() && self.sufferer(threat).is_some_and(is_undecided)
    }

    /// Lands the attack if someone has let it, and no one is still deciding.
    pub(super) fn land_if_let(&mut self, id: &PromptId, cx: &mut Context) -> Played {
        let threat = self.threat(id)?;
        let is_let = !threat.passed.is_empty() && self.awaited(threat).next().is_none();
        // A veto gives Readiness back, but no new say in what had landed.
        let had_landed = former_landing(id, cx).is_some();
        if had_landed || is_let && !self.awaits_target(threat) { self.land(id, cx) } else { Ok(()) }
    }

    pub(super) fn resolve(&mut self, id: &PromptId, cx: &mut Context) -> Played {
        cx.gm_only("land an attack while others are deciding")?;
        self.land(id, cx)
    }

    /// What `damage` from this threat would cost the one it lands on. `None` if it has none, or was turned aside.
    pub(super) fn loss(&self, threat: &Threat, damage: i64) -> Option<Loss> {
        let armor = self.sufferer(threat).map_or(0, |who| who.block.armor);
        let blow = threat.blow.as_ref().filter(|_| !threat.has(Effect::Negate))?;
        Some(blow.harm(damage).halved(threat.has(Effect::Halve)).against(armor))
    }

    fn land(&mut self, id: &PromptId, cx: &mut Context) -> Played {
        let mut threat = self.threat(id)?.clone();
        let unseen_roll = self.blow_of(&threat).filter(|_| threat.awaits_damage());
        let was_a_players = cx.is_replaying()
            && !cx.app_had_rolled(id)
            && former_landing(id, cx).is_some_and(|was| was.threat.thrown.is_some());
        if let Some(&sides) = unseen_roll.as_ref().map(Blow::dice).unwrap_or_default().first().filter(|_| was_a_players)
        {
            return Err(Refusal::LacksDie(sides));
        }
        let unseen_roll = unseen_roll.map(|blow| blow.throw(cx.damage_dice(threat.cause, id))).transpose()?;
        let working = unseen_roll.as_ref().map(|thrown| thrown.working.clone()).unwrap_or_default();
        threat.thrown = threat.thrown.or(unseen_roll);
        let loss = threat.thrown.as_ref().and_then(|thrown| self.loss(&threat, thrown.total.into()));

        let outcome = |names: Names| {
            let at = threat.sufferer().map_or_else(|| names.mark(&threat.target), |who| names.of(who).to_owned());
            let (from, effect) = (names.threat(&threat), threat.effect_left());
            let text = match (loss.map(|loss| loss.hp), effect) {
                _ if threat.has(Effect::Negate) => format!("{at} is untouched"),
                (Some(hp), effect) => {
                    let harm = match (hp, threat.sufferer()) {
                        (0, _) => format!("{at} is unhurt"),
                        (_, Some(_)) => format!("{at} loses {hp} HP"),
                        (_, None) => format!("{hp} damage to {at}"),
                    };
                    effect.map_or(harm.clone(), |effect| format!("{harm}: {effect}"))
                }
                (None, Some(effect)) => format!("{at}: {effect}"),
                (None, None) => format!("It reaches {at}"),
            };
            (text, dotted([from, working.clone(), loss.map(|loss| loss.to_string()).unwrap_or_default()]))
        };
        let is_harmless = loss.is_none_or(|loss| loss.hp == 0) && threat.effect_left().is_none();
        let tone = if is_harmless { Tone::Good } else { Tone::Bad };
        cx.say(self.line(tone, threat.sufferer().as_slice(), outcome).caused_by(threat.cause));

        let wound = self.wound(&threat, loss, cx);
        self.prompts.remove(id);
        self.landed.put(Landed { id: id.clone(), revision: cx.revision(), threat, wound });
        let oldest = self.landed.iter().rev().nth(REMEMBERED).map(|landed| landed.id.clone());
        if let Some(oldest) = oldest {
            self.landed.remove(&oldest);
        }
        Ok(())
    }

    fn wound(&mut self, threat: &Threat, loss: Option<Loss>, cx: &mut Context) -> Option<Wound> {
        let before = self.sufferer(threat)?.clone();
        let (who, hp) = (before.id.clone(), loss.map_or(0, |loss| loss.hp));
        let unanswered = Threat { spends: Vec::new(), ..threat.clone() };
        let whole = threat.thrown.as_ref().and_then(|thrown| self.loss(&unanswered, thrown.total.into()));
        let blunts = |option: Spend| {
            option.effects().iter().any(|effect| matches!(effect, Effect::Halve | Effect::Negate | Effect::TakeHit))
        };
        let defender = threat.spends.iter().rfind(|spend| blunts(spend.option)).map(|spend| spend.by.clone());
        let kept_off = whole.map_or(0, |whole| whole.hp).saturating_sub(hp) as i32;
        let avoided = defender.map(|defender| (defender, kept_off));
        avoided.iter().for_each(|(defender, kept_off)| cx.tally(Tally::Avoided(defender.clone(), *kept_off)));

        let condition = threat.effect_left().and_then(|effect| self.cast.get_mut(&who)?.mark(&effect));
        let hp = self.hurt(&who, hp, !threat.nonlethal, cx);
        let after = self.cast.get(&who)?;
        let guard = if after.is_up() { Guard::default() } else { before.guard };
        Some(Wound { hp, overkill: after.overkill, life_before: before.life, guard, condition, avoided, who })
    }

    pub(super) fn reopen(&mut self, revision: Revision, cx: &mut Context) -> Played {
        cx.gm_only("reopen an attack")?;
        let landed = self.landed.iter().rfind(|landed| landed.revision == revision).cloned();
        let Landed { id, threat, wound, .. } = landed.ok_or_else(|| {
            Refusal::rule(format!(
                "command {revision} is not one of the last {REMEMBERED} attacks to land in this scene"
            ))
        })?;
        self.landed.remove(&id);
        let given_back = wound.map(|wound| self.unwound(wound, cx)).filter(|hp| *hp > 0);
        let detail = given_back.map(|hp| format!("{hp} HP given back")).unwrap_or_default();
        let words = |names: Names| (format!("Back in the air: {}", names.threat(&threat)), detail.clone());
        cx.say(self.line(Tone::Plain, threat.sufferer().as_slice(), words));
        self.ask(id, Kind::Incoming(Box::new(Threat { passed: Vec::new(), ..threat })))
    }

    /// Gives back what a wound took, less any later damage that found no HP to take.
    fn unwound(&mut self, wound: Wound, cx: &mut Context) -> u32 {
        let Some(who) = self.cast.get_mut(&wound.who) else { return 0 };
        let before = who.hp;
        who.regain(wound.hp.saturating_sub(who.overkill.saturating_sub(wound.overkill)));
        if wound.life_before == Life::Stable && who.life == Life::Dying {
            who.life = Life::Stable;
        }
        if who.is_up() && who.guard.readiness < wound.guard.readiness {
            who.guard = wound.guard;
        }
        who.conditions.retain(|condition| Some(condition) != wound.condition.as_ref());
        let given_back = who.hp.saturating_sub(before);
        cx.tally(Tally::Taken(wound.who.clone(), -(wound.hp as i32)));
        wound.avoided.into_iter().for_each(|(defender, kept_off)| cx.tally(Tally::Avoided(defender, -kept_off)));
        self.drop_last_choices();
        given_back
    }

    pub(super) fn cancel(&mut self, id: &PromptId, cx: &mut Context) -> Played {
        cx.gm_only("cancel a prompt")?;
        match self.prompts.remove(id).ok_or(Refusal::NoSuchPrompt)?.kind {
            Kind::Incoming(threat) => {
                let words = |names: Names| (format!("Nothing comes of it: {}", names.threat(&threat)), String::new());
                cx.say(self.line(Tone::Plain, threat.sufferer().as_slice(), words));
            }
            other => other.whose().into_iter().for_each(|who| self.tell(Tone::Plain, who, "is asked no more", "", cx)),
        }
        Ok(())
    }
}

/// How this command landed an attack before a fix, if it did.
fn former_landing<'a>(id: &PromptId, cx: &Context<'a>) -> Option<&'a Landed> {
    cx.former_events().iter().find_map(|event| match event {
        Event::Landed(Change::Put(landed)) if landed.id == *id => Some(&**landed),
        _ => None,
    })
}
