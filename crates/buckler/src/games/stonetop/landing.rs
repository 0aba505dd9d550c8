//! An attack in the air: its damage is rolled, and the defenders let it land.

use buckler_rules::stonetop::{Effect, Loss};

use super::{
    Context, Event, Played, Side, Stonetop,
    combatant::{Combatant, Defending},
    command::{Answer, Choice},
    damage::Damage,
    reopen::{Landed, Wound},
    threat::{Purchase, Threat},
    wording::{Names, dotted},
};
use crate::table::{Change, CombatantId, Line, PromptId, Refusal, Tally, Tone, Viewer};

/// How many landed attacks can be reopened.
const REMEMBERED: usize = 50;

impl Stonetop {
    /// Those who have something to spend, and have yet to let this attack land.
    pub(super) fn awaited<'a>(&'a self, threat: &'a Threat) -> impl Iterator<Item = &'a Combatant> {
        self.combatants.iter().filter(|who| self.spendable(who) > 0 && !threat.passed.contains(&who.id))
    }

    /// Whether `who` has a say in when this attack lands.
    pub(super) fn has_a_say(&self, who: &Combatant, threat: &Threat) -> bool {
        self.spendable(who) > 0 || threat.involves(&who.id)
    }

    /// Whether `viewer` may roll this attack's damage. One at a hero is for that player, or for a defender.
    pub(super) fn may_roll(&self, threat: &Threat, viewer: &Viewer) -> bool {
        let is_at_a_hero = self.lands_on(threat).is_some_and(|who| who.side == Side::Hero);
        let mut own = self.combatants.iter().filter(|who| self.is_run_by(who, viewer));
        own.any(|who| !is_at_a_hero || self.has_a_say(who, threat))
    }

    pub(super) fn lands_on(&self, threat: &Threat) -> Option<&Combatant> {
        self.combatants.get(threat.lands_on()?)
    }

    /// Names the hero for whom a seat lets an attack land, so that it means the same when it is worked out again.
    pub(super) fn with_hero(&self, answer: Answer, heroes: &[CombatantId]) -> Answer {
        let (Ok(threat), Some(Choice::Pass), None) = (self.threat(&answer.prompt), answer.choice, &answer.hero) else {
            return answer;
        };
        let seat = Viewer::Seat(heroes.to_vec());
        let with_a_say = self.combatants.iter().filter(|who| self.has_a_say(who, threat));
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
            return Err(Refusal::NotYours(self.lands_on(threat).map_or("a player", |who| &who.name).to_owned()));
        }
        let damage = self.damage_of(threat).ok_or_else(|| Refusal::rule("this threat has no damage to roll"))?;
        if let Some(rolled) = &threat.rolled {
            return Err(Refusal::rule(format!("its damage is rolled already: {}", rolled.total)));
        }
        let rolled = damage.answered(answer, cx)?;
        let line = self.line(Tone::Plain, threat.lands_on().as_slice(), |names| {
            (format!("{}: {} damage is coming", names.threat(threat), rolled.total), rolled.working.clone())
        });
        cx.say(line.caused_by(threat.cause));
        self.change_threat(&answer.prompt, |threat| threat.rolled = Some(rolled));
        Ok(())
    }

    /// A hero's word goes for their followers too.
    fn let_land(&mut self, id: &PromptId, threat: &Threat, hero: &CombatantId, cx: &Context) -> Played {
        let name = &self.actor(hero, cx)?.name;
        let seat = Viewer::Seat(vec![hero.clone()]);
        let speaks_for = self.combatants.iter().filter(|who| self.is_run_by(who, &seat) && self.has_a_say(who, threat));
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
        threat.awaits_damage() && self.lands_on(threat).is_some_and(is_undecided)
    }

    /// Lands the attack if someone has let it, and no one is still deciding.
    pub(super) fn land_if_let(&mut self, id: &PromptId, cx: &mut Context) -> Played {
        let threat = self.threat(id)?;
        let is_let = !threat.passed.is_empty() && self.awaited(threat).next().is_none() && self.drawn_by(id).is_none();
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
        let armor = self.lands_on(threat).map_or(0, |who| who.block.armor);
        let dice = threat.damage.as_ref().filter(|_| !threat.has(Effect::Negate))?;
        Some(dice.harm(damage).halved(threat.has(Effect::Halve)).against(armor))
    }

    fn land(&mut self, id: &PromptId, cx: &mut Context) -> Played {
        let mut threat = self.threat(id)?.clone();
        let unseen_roll = self.damage_of(&threat).filter(|_| threat.awaits_damage());
        let was_a_players = cx.is_replaying()
            && !cx.app_had_rolled(id)
            && former_landing(id, cx).is_some_and(|was| was.threat.rolled.is_some());
        if let Some(&sides) =
            unseen_roll.as_ref().map(Damage::sides).unwrap_or_default().first().filter(|_| was_a_players)
        {
            return Err(Refusal::LacksDie(sides));
        }
        let unseen_roll = unseen_roll.map(|damage| damage.roll(cx.damage_dice(threat.cause, id))).transpose()?;
        let working = unseen_roll.as_ref().map(|rolled| rolled.working.clone()).unwrap_or_default();
        threat.rolled = threat.rolled.or(unseen_roll);
        let loss = self.rolled_loss(&threat);
        cx.say(self.landing_line(&threat, &working).caused_by(threat.cause));

        let wound = self.wound(&threat, loss, cx);
        self.prompts.remove(id);
        self.landed.put(Landed { id: id.clone(), revision: cx.revision(), threat, wound });
        let oldest = self.landed.iter().rev().nth(REMEMBERED).map(|landed| landed.id.clone());
        if let Some(oldest) = oldest {
            self.landed.remove(&oldest);
        }
        Ok(())
    }

    fn rolled_loss(&self, threat: &Threat) -> Option<Loss> {
        self.loss(threat, threat.rolled.as_ref()?.total.into())
    }

    /// How an attack lands. `working` is the sum behind damage that no one has seen rolled.
    pub(super) fn landing_line(&self, threat: &Threat, working: &str) -> Line {
        let (loss, effect) = (self.rolled_loss(threat), threat.effect_left());
        let outcome = |names: Names| {
            let at = threat.lands_on().map_or_else(|| names.target(&threat.target), |who| names.of(who).to_owned());
            let harm = loss.map(|loss| match (loss.hp, threat.lands_on()) {
                (0, _) => format!("{at} is unhurt"),
                (hp, Some(_)) => format!("{at} loses {hp} HP"),
                (hp, None) => format!("{hp} damage to {at}"),
            });
            let text = match (harm, &effect) {
                _ if threat.has(Effect::Negate) => format!("{at} is untouched"),
                (Some(harm), Some(effect)) => format!("{harm}: {effect}"),
                (Some(harm), None) => harm,
                (None, Some(effect)) => format!("{at}: {effect}"),
                (None, None) => format!("It reaches {at}"),
            };
            (text, dotted([&names.threat(threat), working, &loss.map(|loss| loss.to_string()).unwrap_or_default()]))
        };
        let is_harmless = loss.is_none_or(|loss| loss.hp == 0) && effect.is_none();
        self.line(if is_harmless { Tone::Good } else { Tone::Bad }, threat.lands_on().as_slice(), outcome)
    }

    fn wound(&mut self, threat: &Threat, loss: Option<Loss>, cx: &mut Context) -> Option<Wound> {
        let before = self.lands_on(threat)?.clone();
        let (who, hp) = (before.id.clone(), loss.map_or(0, |loss| loss.hp));
        let unanswered = Threat { spends: Vec::new(), ..threat.clone() };
        let whole = self.rolled_loss(&unanswered);
        let blunts = |spend: &&Purchase| {
            spend
                .option()
                .effects
                .iter()
                .any(|effect| matches!(effect, Effect::Halve | Effect::Negate | Effect::TakeHit))
        };
        let defender = threat.spends.iter().rfind(blunts).map(|spend| spend.by.clone());
        let kept_off = whole.map_or(0, |whole| whole.hp).saturating_sub(hp) as i32;
        let avoided = defender.map(|defender| (defender, kept_off));
        avoided.iter().for_each(|(defender, kept_off)| cx.tally(Tally::Avoided(defender.clone(), *kept_off)));

        let effect = threat.effect_left();
        let marked = effect.and_then(|effect| Some(self.combatants.get_mut(&who)?.mark(&effect)));
        let mut marked = marked.unwrap_or_default().into_iter();
        let (condition, more_conditions) = (marked.next(), marked.collect());
        let hp = self.hurt(&who, hp, !threat.nonlethal, cx);
        let after = self.combatants.get(&who)?;
        let defending = if after.is_up() { Defending::default() } else { before.defending };
        Some(Wound {
            hp,
            overkill: after.overkill,
            life_before: before.life,
            defending,
            condition,
            more_conditions,
            avoided,
            who,
        })
    }
}

/// How this command landed an attack before a fix, if it did.
fn former_landing<'a>(id: &PromptId, cx: &Context<'a>) -> Option<&'a Landed> {
    cx.former_events().iter().find_map(|event| match event {
        Event::Landed(Change::Put(landed)) if landed.id == *id => Some(&**landed),
        _ => None,
    })
}
