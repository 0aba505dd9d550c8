//! HP and conditions.

use buckler_dice::Expr;
use buckler_rules::stonetop::{Debility, Harm};

use super::{
    Context, Life, Played, Side, Stonetop,
    combatant::Combatant,
    command::LONGEST_CONDITION,
    damage::{DamageRoll, MAX_DAMAGE, OutgoingDamage},
    threat::HALVED,
    wording::dotted,
};
use crate::table::{CombatantId, Refusal, Tally, Tone};

const MAX_CONDITIONS: usize = 24;

/// The conditions in an effect. `weakened, prone` is two, so that the debility counts.
pub fn conditions_in(effect: &str) -> Vec<&str> {
    let parts = effect.split([',', ';', '&', '+']).flat_map(|part| part.split(" and ")).map(str::trim);
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let has_debility = parts.iter().any(|part| part.parse::<Debility>().is_ok());
    if has_debility && !effect.ends_with(HALVED) { parts } else { vec![effect] }
}

impl Combatant {
    /// Marks the conditions in an effect, and gives those that are new.
    pub fn mark(&mut self, effect: &str) -> Vec<String> {
        conditions_in(effect).into_iter().filter_map(|condition| self.mark_one(condition)).collect()
    }

    /// Gives the condition as it is kept. `None` if they have it, or have no room for more.
    fn mark_one(&mut self, condition: &str) -> Option<String> {
        let condition = condition.parse::<Debility>().map_or(condition, |debility| debility.name());
        // Pooled or halved, an effect can outgrow what the command that clears it may name.
        let condition = condition.chars().take(LONGEST_CONDITION).collect::<String>().trim_end().to_owned();
        let is_new = !self.conditions.iter().any(|marked| marked.eq_ignore_ascii_case(&condition));
        (is_new && self.conditions.len() < MAX_CONDITIONS).then(|| {
            self.conditions.push(condition.clone());
            condition
        })
    }
}

impl Stonetop {
    /// Takes away HP, tells of anyone who drops, and gives how many they had to lose.
    pub(super) fn hurt(&mut self, id: &CombatantId, hp: u32, lethal: bool, cx: &mut Context) -> u32 {
        let Some(who) = self.combatants.get_mut(id) else { return 0 };
        let (had, was) = (who.hp, who.life);
        who.lose(hp, lethal);
        let lost = had - who.hp;
        let news = match (who.life, who.side) {
            (life, _) if life == was => None,
            (_, Side::Monster) => Some((Tone::Triumph, "goes down")),
            (Life::Dying, Side::Hero) => Some((Tone::Bad, "is at Death’s Door")),
            (Life::Dying, _) => Some((Tone::Bad, "is down, and may be dying")),
            _ => Some((Tone::Bad, "is out of the action")),
        };
        if who.side != Side::Monster {
            cx.tally(Tally::Taken(id.clone(), lost as i32));
        }
        news.into_iter().for_each(|(tone, action)| self.tell(tone, id, action, "", cx));
        lost
    }

    /// Someone's damage reaches a foe. The players hear the roll, and never what armor made of it.
    pub(super) fn deal(&mut self, outgoing: &OutgoingDamage, rolled: &DamageRoll, cx: &mut Context) {
        let foe = outgoing.foe.as_ref().and_then(|foe| self.combatants.get(foe));
        let loss = outgoing.damage.harm(rolled.total.into()).against(foe.map_or(0, |foe| foe.block.armor));
        let about: Vec<_> = std::iter::once(&outgoing.by).chain(&outgoing.foe).collect();
        cx.say(self.line(Tone::Good, &about, |names| {
            let (by, total) = (names.of(&outgoing.by), rolled.total);
            let text = match &outgoing.foe {
                Some(foe) => format!("{by} hits {} for {total}", names.of(foe)),
                None => format!("{by} deals {total} damage"),
            };
            let sum = foe.filter(|foe| foe.block.armor > 0 && (names.for_gm || foe.side != Side::Monster));
            let sum = sum.map(|_| loss.to_string()).unwrap_or_default();
            (text, dotted([&rolled.working, &outgoing.damage.tags.join(", "), &sum]))
        }));
        if let Some(foe) = &outgoing.foe {
            self.hurt(foe, loss.hp, !outgoing.nonlethal, cx);
        }
        cx.tally(Tally::Dealt(outgoing.by.clone(), rolled.total as i32));
    }

    pub(super) fn damage(&mut self, id: &CombatantId, amount: &Expr, armor: bool, cx: &mut Context) -> Played {
        let who = self.actor(id, cx)?;
        let (amount, working) = roll_amount(amount, cx)?;
        let loss = Harm::new(amount.into()).against(if armor { who.block.armor } else { 0 });
        let tone = if who.side == Side::Monster { Tone::Good } else { Tone::Bad };
        cx.say(self.line(tone, &[id], |names| {
            if who.side == Side::Monster && !names.for_gm {
                return (format!("{} takes {amount} damage", who.name), working.clone());
            }
            let sum = if loss.armor > 0 { loss.to_string() } else { String::new() };
            (format!("{} loses {} HP", who.name, loss.hp), dotted([&working, &sum]))
        }));
        self.hurt(id, loss.hp, true, cx);
        Ok(())
    }

    pub(super) fn heal(&mut self, id: &CombatantId, amount: &Expr, cx: &mut Context) -> Played {
        let who = self.actor(id, cx)?;
        if who.life == Life::Dead && who.side != Side::Monster {
            cx.breaks_rule(format!("{} is dead, and past healing", who.name))?;
        }
        let (amount, working) = roll_amount(amount, cx)?;
        let regained = amount.min(who.block.hp.saturating_sub(who.hp));
        cx.say(self.line(Tone::Good, &[id], |names| match who.side == Side::Monster && !names.for_gm {
            true => (format!("{} recovers", who.name), String::new()),
            false => (format!("{} regains {regained} HP", who.name), working.clone()),
        }));
        cx.tally(Tally::Healed(id.clone(), regained as i32));
        self.change(id, |who| who.regain(amount));
        Ok(())
    }

    pub(super) fn condition(
        &mut self,
        id: &CombatantId,
        add: Option<&str>,
        remove: Option<&str>,
        cx: &mut Context,
    ) -> Played {
        let mut who = self.actor(id, cx)?.clone();
        let [add, remove] = [add, remove].map(|condition| condition.filter(|condition| !condition.is_empty()));
        if add.or(remove).is_none() {
            return Err(Refusal::invalid("give a condition to `add` or to `remove`, such as \"weakened\""));
        }
        let mut say = |text: String| cx.say(self.line(Tone::Plain, &[id], |_| (text.clone(), String::new())));
        let place_of = |cleared| who.conditions.iter().position(|marked| marked.eq_ignore_ascii_case(cleared));
        if let Some(place) = remove.and_then(place_of) {
            say(format!("{}: no longer {}", who.name, who.conditions.remove(place)));
        }
        if let Some(condition) = add {
            if who.conditions.len() >= MAX_CONDITIONS {
                return Err(Refusal::rule(format!("{} has {MAX_CONDITIONS} conditions, which is the limit", who.name)));
            }
            who.mark(condition).into_iter().for_each(|marked| say(format!("{}: {marked}", who.name)));
        }
        self.combatants.put(who);
        Ok(())
    }
}

fn roll_amount(amount: &Expr, cx: &mut Context) -> Result<(u32, String), Refusal> {
    let roll = amount.roll(&mut cx.app_dice())?;
    if amount.bounds().1.is_some_and(|most| most < 0) || roll.total() > MAX_DAMAGE {
        return Err(Refusal::invalid("give an amount from 0 to 1,000,000"));
    }
    Ok((roll.total().max(0) as u32, if amount.has_dice() { roll.to_string() } else { String::new() }))
}
