//! Spending Readiness.

use buckler_dice::Expr;
use buckler_rules::stonetop::{Effect, Effects, Objection, PlaybookMove, Spend, strike_dice};
use buckler_statblock::stonetop::Attack;

use super::{
    Context, Played, Side, Stonetop,
    combatant::{Combatant, Defending, Target},
    command::{Choice, Narration, Spending},
    damage::{Damage, OutgoingDamage},
    playbook::NamedOption,
    prompt::Kind,
    threat::{Purchase, Threat},
    wording::{Names, dotted, quoted},
};
use crate::table::{CombatantId, PromptId, Refusal, Tone};

impl Stonetop {
    pub(super) fn spend(&mut self, spending: &Spending, cx: &mut Context) -> Played {
        // The option is borrowed from a sheet, and the sheets change below.
        let before = self.clone();
        let who = before.actor(&spending.hero, cx)?;
        let named = before.option_called(who, &spending.option)?;
        let effects = named.option.effects;
        let prompt = before.attack_spent_on(spending, effects, |threat| threat.reopened.is_none())?;
        let attack = prompt.as_ref().map(|id| before.threat(id).map(|threat| (id, threat))).transpose()?;
        let threat = attack.map(|(_, threat)| threat);
        let price = before.price(who, &named, attack).map_err(|why| Refusal::rule(format!("{} {why}", who.name)))?;
        let foe = before.foe_meant(spending, effects, threat, cx)?;

        let paid = self.pay(who, price);
        let about: Vec<_> = [&who.id].into_iter().chain(threat.and_then(|threat| threat.target.id())).collect();
        cx.say(self.line(Tone::Good, &about, |names| {
            let text = format!("{} {}", who.name, action(&named, threat, foe.as_ref(), names));
            (text, dotted([&quoted(&spending.note), &half_is(&spending.half), &*spending.ambush, &paid]))
        }));
        if let Some(id) = &prompt {
            self.change_threat(id, |threat| {
                threat.spends.push(Purchase::new(&who.id, &named, &spending.note, cx.revision()));
                if effects.contains(Effect::Halve) {
                    threat.half = spending.half.to_string();
                }
            });
        }
        if effects.contains(Effect::DrawAttention) {
            self.draw_attention(&who.id, foe.as_ref(), attack)?;
        }
        if let Some(foe) = foe.as_ref().filter(|_| effects.contains(Effect::Daunt)) {
            self.daunt(who, foe)?;
        }
        if effects.contains(Effect::StrikeBack) {
            let unarmed = || Refusal::rule(format!("{} has no damage die to strike back with: add one", who.name));
            let weapon = who.weapon(spending.action.as_deref())?.ok_or_else(unarmed)?;
            let damage = self.strike_back_damage(who, weapon, named.from.is_some() && spending.ambush.is_empty());
            let rolled = cx.roll(spending.dice.as_deref(), |dice| damage.roll(dice))?;
            self.deal(&OutgoingDamage { by: who.id.clone(), foe, damage, nonlethal: false }, &rolled, cx);
        }
        Ok(())
    }

    pub(super) fn option_called<'a>(&'a self, who: &'a Combatant, name: &str) -> Result<NamedOption<'a>, Refusal> {
        let spend = name.parse::<Spend>();
        let is_meant = |named: &NamedOption| {
            let is_built_in = spend.as_ref().is_ok_and(|spend| spend.name() == named.name);
            is_built_in || named.from.is_some_and(|known| known.is_called(name))
        };
        self.options(who).find(is_meant).ok_or_else(|| match (PlaybookMove::find(name), &spend) {
            (Some(known), _) if known.defend_option().is_some() => {
                Refusal::rule(format!("{} does not have the move {}", who.name, known.name))
            }
            (_, unknown) => Refusal::invalid(unknown.as_ref().err().map(ToString::to_string).unwrap_or_default()),
        })
    }

    /// What an option costs them, or else why they cannot buy it, as the end of a sentence that starts with their name.
    pub(super) fn price(
        &self,
        who: &Combatant,
        named: &NamedOption,
        attack: Option<(&PromptId, &Threat)>,
    ) -> Result<u32, String> {
        let occasion = attack.map(|(id, threat)| self.occasion(id, threat, &who.id));
        let price = self.defender(who, false).price_of(named.option, self.spendable(who), occasion);
        let price = price.map_err(|objection: Objection| objection.to_string())?;
        match attack.is_some_and(|(id, _)| self.purchases(id, &who.id).any(|bought| bought.name == named.name)) {
            true => Err("has already done that against this attack: each option counts once".to_owned()),
            false => Ok(price),
        }
    }

    /// The damage with which someone strikes back. A `riposte` is a move's own option.
    pub(super) fn strike_back_damage(&self, who: &Combatant, weapon: &Attack, riposte: bool) -> Damage {
        let damage = Damage::of(who, weapon);
        let bonus_dice = strike_dice(self.defend_moves(who).map(|known| &**known), riposte);
        let dice = bonus_dice.fold(damage.dice.clone(), |dice, sides| dice.plus(&Expr::dice(1, sides)));
        Damage { dice, disadvantage: true, ..damage }
    }

    /// The attack that a spend names, or else the one that it must mean of those that `may_be_meant`.
    pub(super) fn attack_spent_on(
        &self,
        spending: &Spending,
        effects: Effects,
        may_be_meant: impl Fn(&Threat) -> bool,
    ) -> Result<Option<PromptId>, Refusal> {
        if spending.prompt.is_some() {
            return Ok(spending.prompt.clone());
        }
        let in_the_air: Vec<_> = self.threats().filter(|(_, threat)| may_be_meant(threat)).collect();
        let is_the_foes = |threat: &Threat| spending.target.as_ref().is_none_or(|foe| threat.attackers.contains(foe));
        let needs_attack = effects.iter().any(Effect::needs_attack);
        let meant = match in_the_air.as_slice() {
            [(id, threat)] if needs_attack || is_the_foes(threat) => Some(id),
            [_, _, ..] if needs_attack => {
                return Err(Refusal::invalid("several attacks are in the air: give the `prompt` of the one to answer"));
            }
            several if effects.contains(Effect::DrawAttention) => {
                let ward = self.combatants.get(&spending.hero).and_then(|who| who.defending.ward.as_ref());
                let at_others = several.iter().filter(|(_, threat)| threat.target.id() != Some(&spending.hero));
                let foes = at_others.filter(|(_, threat)| is_the_foes(threat) && !threat.attackers.is_empty());
                foes.min_by_key(|(_, threat)| Some(&threat.target) != ward).map(|(id, _)| id)
            }
            _ => None,
        };
        Ok(meant.map(|id| (*id).clone()))
    }

    fn foe_meant(
        &self,
        spending: &Spending,
        effects: Effects,
        threat: Option<&Threat>,
        cx: &mut Context,
    ) -> Result<Option<CombatantId>, Refusal> {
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
        let attackers = attackers.iter().filter_map(|id| self.combatants.get(id));
        let mut foes = self.combatants.iter().filter(|foe| foe.side == Side::Monster && foe.is_up() && !foe.hidden);
        match attackers.min_by_key(|foe| (!foe.is_up(), foe.hidden)) {
            None if strikes => Err(Refusal::rule("there is no attacker to strike back at")),
            None => Ok(foes.next().filter(|_| foes.next().is_none()).map(|foe| foe.id.clone())),
            Some(attacker) => Ok(Some(attacker.id.clone())),
        }
    }

    /// Takes the price from their Readiness, or else from their leader's Presence, and says what is left.
    fn pay(&mut self, who: &Combatant, price: u32) -> String {
        let presence = self.presence_for(who).map(|(leader, presence)| (leader.id.clone(), presence));
        if let Some((leader, presence)) = presence.filter(|_| price > who.defending.readiness) {
            self.change(&leader, |leader| leader.this_fight.presence_spent += price);
            return format!("{} Presence left", presence - price);
        }
        let left = who.defending.readiness.saturating_sub(price);
        self.change(&who.id, |who| {
            who.defending = Defending { readiness: left, ward: who.defending.ward.take().filter(|_| left > 0) }
        });
        format!("{}{left} Readiness left", if price == 0 { "free · " } else { "" })
    }

    /// If the foe's attack is on its way to someone else, the GM is asked what becomes of it.
    fn draw_attention(
        &mut self,
        defender: &CombatantId,
        foe: Option<&CombatantId>,
        attack: Option<(&PromptId, &Threat)>,
    ) -> Played {
        if let Some(foe) = foe {
            self.change(foe, |foe| foe.this_fight.attention = Some(defender.clone()));
        }
        let is_the_foes =
            |threat: &Threat| threat.attackers.is_empty() || foe.is_none_or(|foe| threat.attackers.contains(foe));
        match attack {
            Some((id, threat)) if threat.target.id() != Some(defender) && is_the_foes(threat) => {
                let drawn = Kind::Drawn { attack: id.clone(), defender: defender.clone() };
                self.ask(id.then(format_args!("drawn-{defender}")), drawn)
            }
            _ => Ok(()),
        }
    }

    /// The defender who has drawn this swing's attention, while the GM has yet to say what comes of that.
    pub(super) fn drawn_by(&self, id: &PromptId) -> Option<&CombatantId> {
        self.prompts.iter().find_map(|prompt| match &prompt.kind {
            Kind::Drawn { attack, defender } if self.swing(id).any(|(part, _)| part == attack) => Some(defender),
            _ => None,
        })
    }

    /// What the GM says holds for the whole swing.
    pub(super) fn settle_drawn(
        &mut self,
        id: &PromptId,
        defender: &CombatantId,
        choice: Option<Choice>,
        cx: &mut Context,
    ) -> Played {
        let threat = self.threat(id)?.clone();
        let in_the_air = self.swing(id).filter(|(part, _)| self.prompts.get(part).is_some());
        let parts: Vec<_> = in_the_air.map(|(part, threat)| (part.clone(), threat.target.clone())).collect();
        let about: Vec<_> = [defender].into_iter().chain(parts.iter().filter_map(|(_, target)| target.id())).collect();
        let tone = if choice == Some(Choice::GoesOn) { Tone::Plain } else { Tone::Good };
        cx.say(self.line(tone, &about, |names| {
            let (attack, ward) = (names.threat(&threat), names.target(&threat.target));
            match choice {
                Some(Choice::BreaksOff) => (format!("{attack} breaks off"), format!("{ward} is spared")),
                Some(Choice::Turns) => {
                    (format!("{attack} turns on {}", names.of(defender)), format!("{ward} is spared"))
                }
                _ => (format!("{attack} goes on at {ward}"), String::new()),
            }
        }));
        if choice == Some(Choice::GoesOn) {
            return parts.iter().try_for_each(|(part, _)| self.land_if_let(part, cx));
        }
        let turned = Some(id).filter(|_| choice == Some(Choice::Turns));
        let spent_on_the_rest: Vec<_> =
            self.purchases(id, defender).filter(|it| !threat.spends.contains(it)).cloned().collect();
        self.prompts.retain(|prompt| Some(&prompt.id) == turned || parts.iter().all(|(part, _)| *part != prompt.id));
        self.change_threat(id, |threat| {
            threat.target = Target::Someone(defender.clone());
            threat.spends.extend(spent_on_the_rest);
            threat.passed.clear();
        });
        Ok(())
    }

    fn daunt(&mut self, who: &Combatant, foe: &CombatantId) -> Played {
        let Some(foe) = self.combatants.get_mut(foe) else { return Ok(()) };
        let spared: Vec<_> = [&who.id].into_iter().chain(who.defending.ward.iter().filter_map(Target::id)).collect();
        let daunted_by = &mut foe.this_fight.daunted_by;
        if spared.iter().all(|id| daunted_by.contains(id)) {
            return Err(Refusal::rule(format!("{} has stared that foe down already, for the whole fight", who.name)));
        }
        daunted_by.retain(|already| !spared.contains(&already));
        daunted_by.extend(spared.into_iter().cloned());
        Ok(())
    }

    pub(super) fn narrate(&mut self, Narration { hero, prompt, note, half }: &Narration, cx: &mut Context) -> Played {
        let name = self.actor(hero, cx)?.name.clone();
        if note.is_empty() && half.is_empty() {
            return Err(Refusal::invalid("type what it looks like first"));
        }
        if let Some((id, threat)) = prompt.as_ref().and_then(|id| Some((id, self.threat(id).ok()?))) {
            if !half.is_empty() && !self.occasion(id, threat, hero).own.contains(Effect::Halve) {
                cx.breaks_rule(format!("{name} has not halved this attack"))?;
            }
            self.change_threat(id, |threat| {
                if let Some(own) = threat.spends.iter_mut().rfind(|spend| spend.by == *hero && !note.is_empty()) {
                    own.note = note.to_string();
                }
                if !half.is_empty() {
                    threat.half = half.to_string();
                }
            });
        }
        let text = format!("{name}: {}", dotted([quoted(note), half_is(half)]));
        cx.say(self.line(Tone::Plain, &[hero], |_| (text.clone(), String::new())));
        Ok(())
    }
}

fn half_is(half: &str) -> String {
    if half.is_empty() { String::new() } else { format!("half is: {half}") }
}

/// What a spend does, after the defender's name.
fn action(named: &NamedOption, threat: Option<&Threat>, foe: Option<&CombatantId>, names: Names) -> String {
    let foe = foe.map_or("the foe", |foe| names.of(foe));
    let target = threat.map(|threat| names.target(&threat.target)).unwrap_or_default();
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
    let actions = named.option.effects.iter().map(does).collect::<Vec<_>>().join(" and ");
    match named.from {
        Some(_) if actions.is_empty() => format!("spends Readiness: {}", named.option.label),
        Some(known) => format!("{actions} ({})", known.name),
        None => actions,
    }
}
