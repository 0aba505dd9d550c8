//! The moves beside Defend.

use buckler_dice::Expr;
use buckler_rules::stonetop::{CLASH_BONUS_DIE, Debility, Edge, Move, PlaybookMove, Roll, Stat, Tier};

use super::{
    Context, Life, Played, Side, Stonetop,
    announce::Group,
    combatant::{Combatant, Target},
    command::{AttackEntry, MakeMove},
    damage::{Damage, OutgoingDamage},
    defend::cue,
    prompt::Kind,
    threat::Threat,
    wording::dotted,
};
use crate::table::{CombatantId, PromptId, Refusal, Tally, Tone};

impl Stonetop {
    /// Someone whom the sender may roll a move for.
    fn roller(&self, id: &CombatantId, cx: &Context) -> Result<&Combatant, Refusal> {
        match self.actor(id, cx)? {
            who if who.side == Side::Monster => Err(Refusal::rule("monsters roll no moves: announce a threat instead")),
            who => Ok(who),
        }
    }

    /// The same, if they are on their feet.
    pub(super) fn able_roller(&self, id: &CombatantId, cx: &mut Context) -> Result<&Combatant, Refusal> {
        let who = self.roller(id, cx)?;
        if !who.is_up() {
            cx.breaks_rule(format!("{} is down, and cannot make that move", who.name))?;
        }
        Ok(who)
    }

    /// Rolls a move, which uses up any Aid and marks XP on a 6−. Gives the result and its sum in words.
    pub(super) fn roll_move(
        &mut self,
        who: &Combatant,
        roll: Roll,
        debility: Option<Debility>,
        real: Option<&[u32]>,
        cx: &mut Context,
    ) -> Result<(Tier, String), Refusal> {
        let rolled = cx.roll(real, |dice| roll.roll(dice))?;
        let is_hit = rolled.tier != Tier::Miss;
        let chance = 1.0 - f64::from(roll.ways(Tier::Miss)) / f64::from(Roll::WAYS);
        cx.tally(Tally::rolled(&who.id, rolled.kept.iter().sum(), is_hit, chance));
        let marks_xp = !is_hit && who.side == Side::Hero;
        self.change(&who.id, |who| (who.aided, who.xp) = (false, who.xp + u32::from(marks_xp)));
        let notes = [
            (roll.edge != Edge::None).then(|| roll.edge.name()),
            who.aided.then_some("aided"),
            debility.map(Debility::name),
            marks_xp.then_some("marks XP"),
        ];
        Ok((rolled.tier, dotted([rolled.to_string(), dotted(notes.into_iter().flatten())])))
    }

    pub(super) fn make_move(&mut self, made: &MakeMove, cx: &mut Context) -> Played {
        let kind = made.r#move;
        let who =
            if kind == Move::DeathsDoor { self.roller(&made.hero, cx) } else { self.able_roller(&made.hero, cx) }?
                .clone();
        let target = made.target.as_ref().map(|target| self.find(target, cx)).transpose()?.cloned();
        if target.as_ref().is_some_and(|target| target.id == who.id) {
            return Err(Refusal::rule(format!("{} needs someone else as its target", kind.title())));
        }
        let own_move = who.sheet_move(&made.name).filter(|_| kind == Move::Other).map(|known| &**known);
        let stat = match kind {
            Move::Aid => return self.aid(&who, target, made.granted.unwrap_or(true), cx),
            Move::DefyDanger if who.side == Side::Hero && made.stat.is_none() => {
                return Err(Refusal::invalid("Defy Danger needs a stat: STR, DEX, CON, INT, WIS or CHA"));
            }
            Move::DefyDanger => made.stat,
            Move::DeathsDoor => self.check_deaths_door(&who, cx).map(|()| None)?,
            Move::Other => made.stat.or(own_move.and_then(|known| known.stat)),
            // Some playbook moves change the stat of an attack.
            _ => made.stat.or(kind.stat()),
        };
        if kind.is_attack() && target.as_ref().is_some_and(|target| target.side != Side::Monster) {
            cx.breaks_rule(format!("{} is for a foe, and that is a friend", kind.title()))?;
        }
        let damage = who.weapon(made.action.as_deref())?.map(|weapon| Damage::of(&who, weapon));
        if kind.is_attack() && !made.defensive.unwrap_or_else(|| self.defender(&who, false).has_formation()) {
            self.take_the_offensive(&who.id, cx);
        }

        let debility = who.debility(stat);
        let edge = Edge::new(made.advantage || who.aided, made.disadvantage || debility.is_some());
        let roll = Roll::new(who.modifier(stat, made.fitting_tag && kind != Move::DeathsDoor), edge);
        let (tier, working) = self.roll_move(&who, roll, debility, made.dice.as_deref(), cx)?;
        let foe = target.filter(|_| kind.is_attack()).map(|target| target.id);
        let held = own_move.map(|known| self.hold(&who.id, known, tier)).transpose()?.unwrap_or_default();
        let outcome = own_move.map(|known| known.outcome(tier)).filter(|words| !words.is_empty());
        // What a move holds says enough about a hit.
        let usual = if held.is_empty() || tier == Tier::Miss { kind.outcome(tier) } else { "" };
        let purpose = purpose(made, own_move, stat);
        cx.say(self.line(if tier == Tier::Miss { Tone::Bad } else { Tone::Good }, &[&who.id], |names| {
            let at = foe.as_ref().map(|foe| format!(" against {}", names.of(foe))).unwrap_or_default();
            let text = format!("{} rolls {}{purpose}{at}", who.name, tier.range());
            (text, dotted([outcome.unwrap_or(usual), &held, &working]))
        }));

        let id = self.new_prompt_id("m", cx);
        let outgoing = OutgoingDamage { by: who.id.clone(), foe, damage: damage.unwrap_or_default(), nonlethal: false };
        match (kind, tier) {
            (Move::DeathsDoor, Tier::StrongHit) => self.change(&who.id, |who| who.regain(u32::from(who.hp == 0))),
            (Move::DeathsDoor, Tier::WeakHit) => self.change(&who.id, |who| who.fall(Life::Stable)),
            (Move::DeathsDoor, Tier::Miss) => self.ask(id, Kind::LastChoice(who.id.clone()))?,
            (_, Tier::Miss) => cue(&who, "make a hard move", cx),
            (Move::Clash, Tier::StrongHit) => self.ask(id, Kind::Clash(outgoing))?,
            (Move::Clash, Tier::WeakHit) => self.exchange_damage(&id, outgoing, true, cx)?,
            (Move::LetFly, _) => self.exchange_damage(&id, outgoing, false, cx)?,
            (Move::DefyDanger, _) => {
                let attack = self.attack_defied(made, |threat| threat.reopened.is_none());
                self.evade(attack.as_ref(), &who.id, cx);
            }
            _ => {}
        }
        Ok(())
    }

    /// Holds what a move gives for `tier`, and says so. As with Readiness, the higher amount is kept.
    fn hold(&mut self, who: &CombatantId, known: &PlaybookMove, tier: Tier) -> Result<String, Refusal> {
        let amount = known.hold.amount(tier);
        let Some(who) = self.combatants.get_mut(who).filter(|_| amount > 0) else { return Ok(String::new()) };
        let counter = who.counter_mut(&known.hold.name)?;
        counter.set(counter.value.max(amount));
        Ok(format!("holds {} {}", counter.value, counter.name))
    }

    /// The attack that a Defy Danger names, or else the first that comes at its maker of those that `may_be_meant`.
    pub(super) fn attack_defied(&self, made: &MakeMove, may_be_meant: impl Fn(&Threat) -> bool) -> Option<PromptId> {
        let is_meant = |threat: &Threat| may_be_meant(threat) && threat.lands_on() == Some(&made.hero);
        let first = || self.threats().find(|(_, threat)| is_meant(threat)).map(|(id, _)| id.clone());
        made.prompt.clone().or_else(first).filter(|_| made.r#move == Move::DefyDanger && !made.other_danger)
    }

    /// The attack that a Clash's foe already has in the air at its maker. A Clash is over that one, not a second.
    fn attack_met_by(&self, OutgoingDamage { by, foe, .. }: &OutgoingDamage) -> Option<PromptId> {
        let is_the_foes = |threat: &Threat| foe.as_ref().is_some_and(|foe| threat.attackers.contains(foe));
        let is_it = |threat: &Threat| threat.lands_on() == Some(by) && is_the_foes(threat) && threat.reopened.is_none();
        self.threats().find(|(_, threat)| is_it(threat)).map(|(id, _)| id.clone())
    }

    /// Takes an attack out of the air, if it is still coming at `who`.
    fn evade(&mut self, attack: Option<&PromptId>, who: &CombatantId, cx: &mut Context) {
        let comes_at_them = |kind: &Kind| matches!(kind, Kind::Incoming(_)) && kind.whose() == Some(who);
        if let Some(attack) = attack.filter(|id| self.prompts.get(id).is_some_and(|prompt| comes_at_them(&prompt.kind)))
        {
            self.prompts.remove(attack);
            self.tell(Tone::Good, who, "is clear of the attack", "", cx);
        }
    }

    fn check_deaths_door(&self, who: &Combatant, cx: &mut Context) -> Played {
        if self.prompts.iter().any(|prompt| prompt.kind == Kind::LastChoice(who.id.clone())) {
            return Err(Refusal::rule(format!("{} has rolled already, and has a last choice to make", who.name)));
        }
        if who.life != Life::Dying {
            cx.breaks_rule(format!("{} is not dying: Death’s Door is for 0 HP from something lethal", who.name))?;
        }
        Ok(())
    }

    /// Asks for the hero's damage and, if they `suffer` it, puts the foe's attack in the air.
    fn exchange_damage(&mut self, id: &PromptId, outgoing: OutgoingDamage, suffer: bool, cx: &mut Context) -> Played {
        let (hero, foe) =
            (Target::Someone(outgoing.by.clone()), outgoing.foe.as_ref().and_then(|foe| self.combatants.get(foe)));
        let suffer = suffer && self.attack_met_by(&outgoing).is_none();
        let attacker = foe.filter(|foe| suffer && !foe.block.attacks.is_empty()).map(|foe| foe.id.clone());
        if outgoing.damage.dice == Expr::default() {
            self.tell(Tone::Warning, &outgoing.by, "has no damage die, so deals none", "give them one with Edit", cx);
        } else {
            self.ask(id.then("damage"), Kind::Damage(outgoing))?;
        }
        if attacker.is_none() {
            return Ok(());
        }
        let entry = AttackEntry { attacker, ..AttackEntry::default() };
        self.announce(id.then("attack"), &Group { index: 0, target: hero, entries: vec![&entry] }, None, cx)
    }

    pub(super) fn settle_clash(
        &mut self,
        id: &PromptId,
        mut outgoing: OutgoingDamage,
        presses: bool,
        cx: &mut Context,
    ) -> Played {
        let action = if presses { "presses the attack, and suffers the foe’s" } else { "avoids the foe’s attack" };
        self.tell(Tone::Plain, &outgoing.by, action, "", cx);
        if presses {
            outgoing.damage.dice = outgoing.damage.dice.plus(&Expr::dice(1, CLASH_BONUS_DIE));
        } else {
            self.evade(self.attack_met_by(&outgoing).as_ref(), &outgoing.by, cx);
        }
        self.exchange_damage(id, outgoing, presses, cx)
    }

    fn aid(&mut self, helper: &Combatant, helped: Option<Combatant>, granted: bool, cx: &mut Context) -> Played {
        let helped = helped.filter(|helped| helped.side != Side::Monster);
        let helped = helped.ok_or_else(|| Refusal::invalid("Aid needs a `target`: a hero or a follower"))?;
        if granted {
            self.settle_aid(&helper.id, &helped.id, true, cx);
            return Ok(());
        }
        self.tell(Tone::Plain, &helper.id, &format!("offers Aid to {}", helped.name), "", cx);
        self.ask(self.new_prompt_id("m", cx), Kind::Aid { helper: helper.id.clone(), helped: helped.id })
    }

    pub(super) fn settle_aid(&mut self, helper: &CombatantId, helped: &CombatantId, granted: bool, cx: &mut Context) {
        self.change(helped, |helped| helped.aided |= granted);
        cx.say(self.line(if granted { Tone::Good } else { Tone::Plain }, &[helper, helped], |names| {
            let detail = if granted { "advantage on the next move" } else { "the GM grants no advantage" };
            (format!("{} Aids {}", names.of(helper), names.of(helped)), detail.to_owned())
        }));
    }

    pub(super) fn settle_last_choice(&mut self, who: &CombatantId, stays: bool, cx: &mut Context) {
        self.change(who, |who| who.fall(if stays { Life::Stable } else { Life::Dead }));
        self.tell(Tone::Bad, who, if stays { "stays, at a price" } else { "goes through the Door" }, "", cx);
    }
}

/// What a roll is for, such as ` to Clash`.
fn purpose(made: &MakeMove, own_move: Option<&PlaybookMove>, stat: Option<Stat>) -> String {
    match (made.r#move, own_move.map_or(&*made.name, |known| &known.name)) {
        (Move::Other, "") => stat.map(|stat| format!(" with {}", stat.name().to_uppercase())).unwrap_or_default(),
        (Move::Other, name) => format!(" to {name}"),
        (Move::DeathsDoor, _) => format!(" at {}", made.r#move.title()),
        (kind, _) => format!(" to {}", kind.title()),
    }
}
