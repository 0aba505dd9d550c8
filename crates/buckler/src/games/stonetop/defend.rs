//! Defend: holding Readiness, spending it, and losing it.

use buckler_dice::Expr;
use buckler_rules::stonetop::{Effect, Spend, Stance, Stat, Tier};
use buckler_statblock::stonetop::Attack;

use super::{
    Command, Context, Played, Side, Stonetop,
    combatant::{Combatant, Guard, Mark},
    command::{Defend, Narration, Spending},
    prompt::{Blow, Bought, Strike, Threat},
    telling::{Names, dotted, quoted},
};
use crate::table::{CombatantId, Line, PromptId, Refusal, Tone};

const ONESELF: [&str; 7] = ["self", "me", "myself", "oneself", "himself", "herself", "themselves"];

impl Stonetop {
    pub(super) fn defend(&mut self, defend: &Defend, cx: &mut Context) -> Played {
        let who = self.mover(&defend.hero, cx)?.clone();
        if defend.ward.as_deref().is_some_and(|ward| self.find(&ward.into(), cx).is_ok_and(|ward| ward.hidden)) {
            return Err(Refusal::rule("no one can Defend a hidden monster; reveal it first"));
        }
        let ward = self.ward_of(&who, defend)?;
        let defender = self.defender(&who, defend.fitting_tag);
        let (tier, working) = if defend.reactive && defender.has_sure_leap() && !who.fray.leapt {
            (Tier::StrongHit, "the first leap counts as a 10+".to_owned())
        } else {
            let debility = who.debility(Some(Stat::Con));
            let roll = defender.roll(defend.advantage || who.aided, defend.disadvantage || debility.is_some());
            self.roll_move(&who, roll, debility, defend.dice.as_deref(), cx)?
        };
        let readiness = defender.hold(who.guard.readiness, tier);

        let tone = if tier == Tier::Miss { Tone::Bad } else { Tone::Good };
        cx.say(self.line(tone, &[&who.id], |names| {
            let ward = ward.as_ref().filter(|ward| ward.id() != Some(&who.id)).map(|ward| names.mark(ward));
            let deed = match (defend.reactive, ward) {
                (true, Some(ward)) => format!("leaps to Defend {ward}"),
                (true, None) => "leaps in to Defend".to_owned(),
                (false, Some(ward)) => format!("Defends {ward}"),
                (false, None) => "Defends".to_owned(),
            };
            let keeps = if readiness > defender.readiness(tier) { "still " } else { "" };
            let amount = if readiness == 0 { "no".to_owned() } else { readiness.to_string() };
            (format!("{} {deed}: {}, {keeps}holds {amount} Readiness", who.name, tier.range()), working.clone())
        }));
        if tier == Tier::Miss {
            let stance = if defend.reactive { Stance::Reactive } else { Stance::Proactive };
            cue(&who, stance.cue(), cx);
        }
        self.change(&who.id, |who| {
            who.fray.leapt |= defend.reactive;
            who.guard = Guard { readiness, ward: ward.filter(|_| readiness > 0) };
        });
        // Whoever takes up a new stance has a fresh say in what is in the air.
        let let_already = self.threats().filter(|(_, threat)| threat.passed.contains(&who.id));
        for id in let_already.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.change_threat(&id, |threat| threat.passed.retain(|passed| *passed != who.id));
        }
        Ok(())
    }

    /// The ward that is named. A leap with none is for whoever is under attack, and a stance keeps the ward it had.
    fn ward_of(&self, who: &Combatant, defend: &Defend) -> Result<Option<Mark>, Refusal> {
        let named = defend.ward.as_deref().filter(|words| !words.is_empty()).map(|words| {
            let is_meant = |other: &&Combatant| other.id.as_str() == words || other.name.eq_ignore_ascii_case(words);
            let oneself = ONESELF.iter().any(|word| word.eq_ignore_ascii_case(words)).then_some(who);
            let found = self.cast.iter().filter(|other| !other.hidden).find(is_meant).or(oneself);
            found.map_or_else(|| Mark::Something(words.to_owned()), |other| Mark::Someone(other.id.clone()))
        });
        if !defend.reactive {
            return Ok(named.or_else(|| who.guard.ward.clone()));
        }
        let under_attack = self.threats().map(|(_, threat)| &threat.target);
        match named.or_else(|| under_attack.min_by_key(|target| target.id() == Some(&who.id)).cloned()) {
            Some(ward) if ward.id() == Some(&who.id) => Err(Refusal::rule(format!(
                "leaping to your own defense is not Defend: {} can Defy Danger, or Clash",
                who.name
            ))),
            ward => Ok(ward),
        }
    }

    pub(super) fn spend(&mut self, spending: &Spending, cx: &mut Context) -> Played {
        let who = self.actor(&spending.hero, cx)?.clone();
        let (option, effects) = (spending.option, spending.option.effects());
        let prompt = self.attack_meant(spending)?;
        let threat = prompt.as_ref().map(|id| self.threat(id)).transpose()?.cloned();
        let occasion = threat.as_ref().map(|threat| threat.occasion(&who.id));
        let price = self.defender(&who, false).price(option, self.purse(&who), occasion);
        let price = price.map_err(|objection| Refusal::rule(format!("{} {objection}", who.name)))?;
        let foe = self.foe_meant(spending, threat.as_ref(), cx)?;

        let paid = self.pay(&who, price);
        cx.say(self.line(Tone::Good, &[&who.id], |names| {
            let text = format!("{} {}", who.name, deed(option, threat.as_ref(), foe.as_ref(), names));
            let half = if spending.half.is_empty() { String::new() } else { format!("half is: {}", &*spending.half) };
            (text, dotted([&quoted(&spending.note), &half, &*spending.ambush, &paid]))
        }));
        if let Some(id) = &prompt {
            let (by, note) = (who.id.clone(), spending.note.to_string());
            self.change_threat(id, |threat| {
                threat.spends.push(Bought { by, option, note, revision: cx.revision() });
                if effects.contains(Effect::Halve) {
                    threat.half = spending.half.to_string();
                }
            });
        }
        if let Some(foe) = foe.as_ref().and_then(|foe| self.cast.get_mut(foe)) {
            if effects.contains(Effect::DrawAttention) {
                foe.fray.attention = Some(who.id.clone());
            }
            if effects.contains(Effect::Daunt) {
                let spared: Vec<_> = [&who.id].into_iter().chain(who.guard.ward.iter().filter_map(Mark::id)).collect();
                if spared.iter().all(|id| foe.fray.daunted_by.contains(id)) {
                    return Err(Refusal::rule(format!(
                        "{} has stared that foe down already, for the whole fight",
                        who.name
                    )));
                }
                foe.fray.daunted_by.retain(|already| !spared.contains(&already));
                foe.fray.daunted_by.extend(spared.into_iter().cloned());
            }
        }
        if effects.contains(Effect::StrikeBack) {
            let unarmed = || Refusal::rule(format!("{} has no damage die to strike back with: add one", who.name));
            let weapon = who.weapon(spending.action.as_deref())?.ok_or_else(unarmed)?;
            let blow = self.riposte(&who, option, weapon, spending.ambush.is_empty());
            let thrown = cx.roll(spending.dice.as_deref(), |dice| blow.throw(dice))?;
            self.deal(&Strike { by: who.id, foe, blow, nonlethal: false }, &thrown, "hits", cx);
        }
        Ok(())
    }

    /// The damage with which someone strikes back.
    pub(super) fn riposte(&self, who: &Combatant, option: Spend, weapon: &Attack, ambush: bool) -> Blow {
        let blow = Blow::of(who, weapon);
        let bonus_dice = self.defender(who, false).strike_dice(option, ambush);
        let damage = bonus_dice.fold(blow.damage.clone(), |damage, sides| damage.plus(&Expr::dice(1, sides)));
        Blow { damage, disadvantage: true, ..blow }
    }

    fn attack_meant(&self, spending: &Spending) -> Result<Option<PromptId>, Refusal> {
        if spending.prompt.is_some() {
            return Ok(spending.prompt.clone());
        }
        let needs_attack = spending.option.effects().iter().any(Effect::needs_attack);
        let is_the_foes = |threat: &Threat| spending.target.as_ref().is_none_or(|foe| threat.attackers.contains(foe));
        let mut in_the_air = self.threats();
        match (in_the_air.next(), in_the_air.next()) {
            (Some((id, threat)), None) if needs_attack || is_the_foes(threat) => Ok(Some(id.clone())),
            (_, Some(_)) if needs_attack => {
                Err(Refusal::invalid("several attacks are in the air: give the `prompt` of the one to answer"))
            }
            _ => Ok(None),
        }
    }

    fn foe_meant(
        &self,
        spending: &Spending,
        threat: Option<&Threat>,
        cx: &mut Context,
    ) -> Result<Option<CombatantId>, Refusal> {
        let effects = spending.option.effects();
        if !effects.iter().any(Effect::needs_foe) {
            return Ok(None);
        }
        let strikes = effects.contains(Effect::StrikeBack);
        let attackers = threat.map(|threat| threat.attackers.as_slice()).unwrap_or_default();
        if let Some(target) = &spending.target {
            let foe = self.find(target, cx)?;
            if strikes && !attackers.contains(target) {
                cx.breaks_rule(format!("{} is not making this attack: strike back at one who is", foe.name))?;
            } else if !strikes && foe.side != Side::Monster && !attackers.contains(target) {
                cx.breaks_rule(format!("{} is no foe", foe.name))?;
            }
            return Ok(Some(target.clone()));
        }
        let attacker = attackers.iter().filter_map(|id| self.cast.get(id)).min_by_key(|foe| (!foe.is_up(), foe.hidden));
        let mut foes = self.cast.iter().filter(|foe| foe.side == Side::Monster && foe.is_up() && !foe.hidden);
        match attacker {
            None if strikes => Err(Refusal::rule("there is no attacker to strike back at")),
            None => Ok(foes.next().filter(|_| foes.next().is_none()).map(|foe| foe.id.clone())),
            Some(attacker) => Ok(Some(attacker.id.clone())),
        }
    }

    /// Takes the price from their Readiness, or else from their leader's Presence, and says what is left.
    fn pay(&mut self, who: &Combatant, price: u32) -> String {
        let presence = self.presence_for(who).map(|(leader, presence)| (leader.id.clone(), presence));
        if let Some((leader, presence)) = presence.filter(|_| price > who.guard.readiness) {
            self.change(&leader, |leader| leader.fray.presence_spent += price);
            return format!("{} Presence left", presence - price);
        }
        let left = who.guard.readiness.saturating_sub(price);
        self.change(&who.id, |who| {
            who.guard = Guard { readiness: left, ward: who.guard.ward.take().filter(|_| left > 0) }
        });
        format!("{}{left} Readiness left", if price == 0 { "free · " } else { "" })
    }

    pub(super) fn narrate(&mut self, Narration { hero, prompt, note, half }: &Narration, cx: &mut Context) -> Played {
        let name = self.actor(hero, cx)?.name.clone();
        if note.is_empty() && half.is_empty() {
            return Err(Refusal::invalid("type what it looks like first"));
        }
        let in_the_air = prompt.as_ref().filter(|id| self.threat(id).is_ok());
        let halved_it =
            |id: &PromptId| self.threat(id).is_ok_and(|threat| threat.occasion(hero).own.contains(Effect::Halve));
        if !half.is_empty() && in_the_air.is_some_and(|id| !halved_it(id)) {
            cx.breaks_rule(format!("{name} has not halved this attack"))?;
        }
        if let Some(id) = in_the_air {
            self.change_threat(id, |threat| {
                let own = threat.spends.iter_mut().rfind(|spend| spend.by == *hero);
                own.filter(|_| !note.is_empty()).into_iter().for_each(|spend| spend.note = note.to_string());
                if !half.is_empty() {
                    threat.half = half.to_string();
                }
            });
        }
        let half = if half.is_empty() { String::new() } else { format!("half is: {}", &**half) };
        let text = format!("{name}: {}", dotted([quoted(note), half]));
        cx.say(self.line(Tone::Plain, &[hero], |_| (text.clone(), String::new())));
        Ok(())
    }

    /// The frame has already struck the spend out.
    pub(super) fn veto(&mut self, cx: &mut Context) -> Played {
        let Some(Command::Spend(Spending { hero, option, .. })) = cx.struck() else {
            return Err(Refusal::rule("only a spend can be vetoed; give its revision"));
        };
        cx.say(self.line(Tone::Bad, &[hero], |names| {
            let text = format!("The GM vetoes {}’s “{}”", names.of(hero), option.label());
            (text, "the Readiness is kept".to_owned())
        }));
        Ok(())
    }

    pub(super) fn stand_down(&mut self, hero: &CombatantId, cx: &mut Context) -> Played {
        let who = self.actor(hero, cx)?;
        if who.guard.readiness == 0 {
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

    fn lose_readiness(&mut self, id: &CombatantId, deed: &str, cx: &mut Context) {
        if let Some(held) = self.cast.get(id).map(|who| who.guard.readiness).filter(|held| *held > 0) {
            self.change(id, |who| who.guard = Guard::default());
            self.tell(Tone::Plain, id, deed, &format!("{held} Readiness lost"), cx);
        }
    }
}

/// Tells the GM, and only the GM, what a 6− calls for.
pub fn cue(who: &Combatant, cue: &str, cx: &mut Context) {
    cx.say(Line::new(Tone::Warning, format!("Your move, GM: {cue}")).detail(format!("{}’s 6−", who.name)).secret());
}

/// What a spend does, after the defender's name.
fn deed(option: Spend, threat: Option<&Threat>, foe: Option<&CombatantId>, names: Names) -> String {
    let foe = foe.map_or("the foe", |foe| names.of(foe));
    let target = threat.map(|threat| names.mark(&threat.target)).unwrap_or_default();
    let does = |effect| match effect {
        Effect::TakeHit => format!("takes the hit for {target}"),
        Effect::Halve => "halves it".to_owned(),
        Effect::DrawAttention => format!("draws the attention of {foe}"),
        Effect::StrikeBack => "strikes back".to_owned(),
        Effect::Negate => "turns it aside".to_owned(),
        Effect::StandFirm => "holds position".to_owned(),
        Effect::Daunt => format!("stares down {foe}"),
        _ => "spends Readiness".to_owned(),
    };
    let deeds = option.effects().iter().map(does).collect::<Vec<_>>().join(" and ");
    if let Spend::Playbook(feature) = option { format!("{deeds} ({})", feature.title()) } else { deeds }
}
