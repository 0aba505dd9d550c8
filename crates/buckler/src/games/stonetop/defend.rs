//! Defend: holding Readiness, and losing it.

use buckler_rules::stonetop::{Stance, Stat, Tier};

use super::{
    Context, Played, Stonetop,
    combatant::{Combatant, Defending, Target},
    command::Defend,
    threat::Threat,
};
use crate::table::{CombatantId, Line, PromptId, Refusal, Tone};

const MAX_READINESS: u32 = 20;
const ONESELF: [&str; 7] = ["self", "me", "myself", "oneself", "himself", "herself", "themselves"];

impl Stonetop {
    pub(super) fn defend(&mut self, defend: &Defend, cx: &mut Context) -> Played {
        let who = self.able_roller(&defend.hero, cx)?.clone();
        if defend.ward.as_deref().is_some_and(|ward| self.find(&ward.into(), cx).is_ok_and(|ward| ward.hidden)) {
            return Err(Refusal::rule("no one can Defend a hidden monster; reveal it first"));
        }
        let ward = self.ward_of(&who, defend)?;
        let attack = self.attack_leapt_at(defend, |threat| threat.reopened.is_none());
        self.check_no_second_try(&who, attack.as_ref(), cx)?;
        let defender = self.defender(&who, defend.fitting_tag);
        let (tier, working) = if defend.reactive && defender.has_sure_leap() && !who.this_fight.leapt {
            (Tier::StrongHit, "the first leap counts as a 10+".to_owned())
        } else {
            let debility = who.debility(Some(Stat::Con));
            let roll = defender.roll(defend.advantage || who.aided, defend.disadvantage || debility.is_some());
            self.roll_move(&who, roll, debility, defend.dice.as_deref(), cx)?
        };
        let readiness = defender.hold(who.defending.readiness, tier).min(MAX_READINESS);

        let tone = if tier == Tier::Miss { Tone::Bad } else { Tone::Good };
        cx.say(self.line(tone, &[&who.id], |names| {
            let ward = ward.as_ref().filter(|ward| ward.id() != Some(&who.id)).map(|ward| names.target(ward));
            let action = match (defend.reactive, ward) {
                (true, Some(ward)) => format!("leaps to Defend {ward}"),
                (true, None) => "leaps in to Defend".to_owned(),
                (false, Some(ward)) => format!("Defends {ward}"),
                (false, None) => "Defends".to_owned(),
            };
            let keeps = if readiness > defender.readiness(tier) { "still " } else { "" };
            let amount = if readiness == 0 { "no".to_owned() } else { readiness.to_string() };
            (format!("{} {action}: {}, {keeps}holds {amount} Readiness", who.name, tier.range()), working.clone())
        }));
        if tier == Tier::Miss {
            let stance = if defend.reactive { Stance::Reactive } else { Stance::Proactive };
            cue(&who, stance.cue(), cx);
            if let Some(attack) = &attack {
                self.change_threat(attack, |threat| threat.failed_leaps.push(who.id.clone()));
            }
        }
        self.change(&who.id, |who| {
            who.this_fight.leapt |= defend.reactive;
            who.defending = Defending { readiness, ward: ward.filter(|_| readiness > 0) };
        });
        // Whoever takes up a new stance has a fresh say in what is in the air.
        let let_already = self.threats().filter(|(_, threat)| threat.passed.contains(&who.id));
        for id in let_already.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.change_threat(&id, |threat| threat.passed.retain(|passed| *passed != who.id));
        }
        Ok(())
    }

    fn named_ward(&self, defend: &Defend) -> Option<Target> {
        let words = defend.ward.as_deref().filter(|words| !words.is_empty())?;
        let is_meant = |other: &&Combatant| other.id.as_str() == words || other.name.eq_ignore_ascii_case(words);
        let oneself = ONESELF.iter().any(|word| word.eq_ignore_ascii_case(words)).then_some(&defend.hero);
        let found = self.combatants.iter().filter(|other| !other.hidden).find(is_meant).map(|other| &other.id);
        Some(found.or(oneself).map_or_else(|| Target::Something(words.to_owned()), |id| Target::Someone(id.clone())))
    }

    /// The ward that is named. A leap with none is for whoever is under attack, and a stance keeps the ward it had.
    fn ward_of(&self, who: &Combatant, defend: &Defend) -> Result<Option<Target>, Refusal> {
        let named = self.named_ward(defend);
        if !defend.reactive {
            return Ok(named.or_else(|| who.defending.ward.clone()));
        }
        let attack = self.attack_leapt_at(defend, |threat| threat.reopened.is_none());
        let under_attack = attack.map(|id| self.threat(&id)).transpose()?.map(|threat| threat.target.clone());
        match named.or(under_attack) {
            Some(ward) if ward.id() == Some(&who.id) => Err(Refusal::rule(format!(
                "leaping to your own defense is not Defend: {} can Defy Danger, or Clash",
                who.name
            ))),
            ward => Ok(ward),
        }
    }

    /// The attack that a leap names, or else the likeliest of those that `may_be_meant`.
    pub(super) fn attack_leapt_at(&self, defend: &Defend, may_be_meant: impl Fn(&Threat) -> bool) -> Option<PromptId> {
        if !defend.reactive || defend.prompt.is_some() {
            return defend.prompt.clone().filter(|_| defend.reactive);
        }
        let ward = self.named_ward(defend);
        let is_at_the_ward = |threat: &Threat| ward.as_ref().is_none_or(|ward| threat.target == *ward);
        let attacks = self.threats().filter(|(_, threat)| may_be_meant(threat) && is_at_the_ward(threat));
        let has_failed = |id| self.failed_leaps(id).any(|failed| *failed == defend.hero);
        let likeliest = attacks.min_by_key(|(id, threat)| (threat.target.id() == Some(&defend.hero), has_failed(id)));
        likeliest.map(|(id, _)| id.clone())
    }

    /// After a failed leap, and until that attack lands, they can Defend only by leaping at another.
    fn check_no_second_try(&self, who: &Combatant, attack: Option<&PromptId>, cx: &mut Context) -> Played {
        let has_failed = match attack {
            Some(id) => self.failed_leaps(id).any(|failed| *failed == who.id),
            None => {
                self.threats().any(|(_, threat)| threat.reopened.is_none() && threat.failed_leaps.contains(&who.id))
            }
        };
        if has_failed {
            cx.breaks_rule(format!("{}’s leap failed, and there is no second try against the same attack", who.name))?;
        }
        Ok(())
    }

    pub(super) fn stand_down(&mut self, hero: &CombatantId, cx: &mut Context) -> Played {
        let who = self.actor(hero, cx)?;
        if who.defending.readiness == 0 {
            return Err(Refusal::rule(format!("{} holds no Readiness to give up", who.name)));
        }
        self.lose_readiness(hero, "stands down", cx);
        // They may have been the last whom an attack was waiting for.
        let in_the_air: Vec<_> = self.threats().map(|(id, _)| id.clone()).collect();
        in_the_air.iter().try_for_each(|id| self.land_if_let(id, cx))
    }

    pub(super) fn take_the_offensive(&mut self, who: &CombatantId, cx: &mut Context) {
        self.lose_readiness(who, "goes on the offensive", cx);
    }

    fn lose_readiness(&mut self, id: &CombatantId, action: &str, cx: &mut Context) {
        if let Some(held) = self.combatants.get(id).map(|who| who.defending.readiness).filter(|held| *held > 0) {
            self.change(id, |who| who.defending = Defending::default());
            self.tell(Tone::Plain, id, action, &format!("{held} Readiness lost"), cx);
        }
    }
}

/// Tells the GM, and only the GM, what a 6− calls for.
pub fn cue(who: &Combatant, cue: &str, cx: &mut Context) {
    cx.say(Line::new(Tone::Warning, format!("Your move, GM: {cue}")).detail(format!("{}’s 6−", who.name)).secret());
}
