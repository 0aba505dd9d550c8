//! The moves beside Defend.

use buckler_dice::Expr;
use buckler_rules::stonetop::{CLASH_BONUS_DIE, Debility, Edge, Move, Roll, Tier};

use super::{
    Context, Life, Played, Side, Stonetop,
    combatant::{Combatant, Mark},
    command::{Assault, MakeMove},
    defend::cue,
    prompt::{Blow, Kind, Strike, Threat},
    telling::dotted,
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
    pub(super) fn mover(&self, id: &CombatantId, cx: &mut Context) -> Result<&Combatant, Refusal> {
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
            if kind == Move::DeathsDoor { self.roller(&made.hero, cx) } else { self.mover(&made.hero, cx) }?.clone();
        let target = made.target.as_ref().map(|target| self.find(target, cx)).transpose()?.cloned();
        if target.as_ref().is_some_and(|target| target.id == who.id) {
            return Err(Refusal::rule(format!("{} needs someone else as its target", kind.title())));
        }
        let stat = match kind {
            Move::Aid => return self.aid(&who, target, made.granted.unwrap_or(true), cx),
            Move::DefyDanger if who.side == Side::Hero && made.stat.is_none() => {
                return Err(Refusal::invalid("Defy Danger needs a `stat`: str, dex, con, int, wis or cha"));
            }
            Move::DefyDanger => made.stat,
            Move::DeathsDoor => self.check_deaths_door(&who, cx).map(|()| None)?,
            // Some playbook moves change the stat of an attack.
            _ => made.stat.or(kind.stat()),
        };
        if kind.is_attack() && target.as_ref().is_some_and(|target| target.side != Side::Monster) {
            cx.breaks_rule(format!("{} is for a foe, and that is a friend", kind.title()))?;
        }
        let blow = who.weapon(made.action.as_deref())?.map(|weapon| Blow::of(&who, weapon));
        if kind.is_attack() && !made.defensive.unwrap_or_else(|| self.defender(&who, false).has_formation()) {
            self.take_the_offensive(&who.id, cx);
        }

        let debility = who.debility(stat);
        let edge = Edge::new(made.advantage || who.aided, made.disadvantage || debility.is_some());
        let roll = Roll::new(who.modifier(stat, made.fitting_tag && kind != Move::DeathsDoor), edge);
        let (tier, working) = self.roll_move(&who, roll, debility, made.dice.as_deref(), cx)?;
        let foe = target.filter(|_| kind.is_attack()).map(|target| target.id);
        cx.say(self.line(if tier == Tier::Miss { Tone::Bad } else { Tone::Good }, &[&who.id], |names| {
            let at = foe.as_ref().map(|foe| format!(" against {}", names.of(foe))).unwrap_or_default();
            let to = if kind == Move::DeathsDoor { "at" } else { "to" };
            let text = format!("{} rolls {} {to} {}{at}", who.name, tier.range(), kind.title());
            (text, dotted([kind.outcome(tier), &working]))
        }));

        let id = self.new_prompt_id("m", cx);
        let strike = Strike { by: who.id.clone(), foe, blow: blow.unwrap_or_default(), nonlethal: false };
        match (kind, tier) {
            (Move::DeathsDoor, Tier::StrongHit) => self.change(&who.id, |who| who.regain(u32::from(who.hp == 0))),
            (Move::DeathsDoor, Tier::WeakHit) => self.change(&who.id, |who| who.fall(Life::Stable)),
            (Move::DeathsDoor, Tier::Miss) => self.ask(id, Kind::LastChoice(who.id))?,
            (_, Tier::Miss) => cue(&who, "make a hard move", cx),
            (Move::Clash, Tier::StrongHit) => self.ask(id, Kind::Clash(strike))?,
            (Move::Clash, Tier::WeakHit) => self.trade_blows(&id, strike, true, cx)?,
            (Move::LetFly, _) => self.trade_blows(&id, strike, false, cx)?,
            (Move::DefyDanger, _) => self.evade(made.prompt.as_ref(), &who.id, cx),
            _ => {}
        }
        Ok(())
    }

    /// The attack that a strike's foe already has in the air at its maker. A Clash is over that one, not a second.
    fn attack_met_by(&self, Strike { by, foe, .. }: &Strike) -> Option<PromptId> {
        let is_it = |threat: &Threat| {
            threat.sufferer() == Some(by) && foe.as_ref().is_some_and(|foe| threat.attackers.contains(foe))
        };
        let met = self.prompts.iter().find(|prompt| matches!(&prompt.kind, Kind::Incoming(threat) if is_it(threat)));
        met.map(|prompt| prompt.id.clone())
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
    fn trade_blows(&mut self, id: &PromptId, strike: Strike, suffer: bool, cx: &mut Context) -> Played {
        let (hero, foe) = (Mark::Someone(strike.by.clone()), strike.foe.as_ref().and_then(|foe| self.cast.get(foe)));
        let suffer = suffer && self.attack_met_by(&strike).is_none();
        let attacker = foe.filter(|foe| suffer && !foe.block.attacks.is_empty()).map(|foe| foe.id.clone());
        if strike.blow.damage == Expr::default() {
            self.tell(Tone::Warning, &strike.by, "has no damage die, so deals none", "give them one with Edit", cx);
        } else {
            self.ask(id.then("damage"), Kind::Damage(strike))?;
        }
        match attacker {
            Some(_) => self.announce(id.then("attack"), hero, &[&Assault { attacker, ..Assault::default() }], 0, cx),
            None => Ok(()),
        }
    }

    pub(super) fn settle_clash(
        &mut self,
        id: &PromptId,
        mut strike: Strike,
        presses: bool,
        cx: &mut Context,
    ) -> Played {
        let deed = if presses { "presses the attack, and suffers the foe’s" } else { "avoids the foe’s attack" };
        self.tell(Tone::Plain, &strike.by, deed, "", cx);
        if presses {
            strike.blow.damage = strike.blow.damage.plus(&Expr::dice(1, CLASH_BONUS_DIE));
        } else {
            self.evade(self.attack_met_by(&strike).as_ref(), &strike.by, cx);
        }
        self.trade_blows(id, strike, presses, cx)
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
