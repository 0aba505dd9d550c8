//! Who is in the scene, and when it ends.

use buckler_statblock::stonetop::Monster;

use super::{
    Context, Life, Played, Side, Stonetop,
    combatant::{Fray, Guard, Mark},
    command::Edit,
    prompt::Kind,
    sheet::Cast,
};
use crate::table::{CombatantId, Line, Refusal, Roster, Tone};

impl Stonetop {
    /// The scene's monsters, with those that are alike given once.
    pub fn kinds_of_monster(&self) -> Vec<&Monster> {
        let mut kinds: Vec<_> =
            self.cast.iter().filter(|who| who.side == Side::Monster).map(|who| &who.block).collect();
        kinds.dedup();
        kinds
    }

    pub(super) fn add(&mut self, cast: &Cast, cx: &mut Context) -> Played {
        cx.gm_only("add to the table")?;
        let ids = self.enlist(cast)?;
        if ids.is_empty() {
            return Err(Refusal::invalid("there is no one to add: give `heroes`, `allies` or `monsters`"));
        }
        cx.say(self.line(Tone::Plain, &ids.iter().collect::<Vec<_>>(), |names| {
            let known: Vec<_> = ids.iter().filter(|id| names.knows(id)).map(|id| names.of(id)).collect();
            let text = match known.as_slice() {
                [one] => format!("{one} joins the scene"),
                [first, second] => format!("{first} and {second} join the scene"),
                all => format!("{} and {} others join the scene", all.first().unwrap_or(&""), all.len().max(1) - 1),
            };
            (text, String::new())
        }));
        Ok(())
    }

    pub(super) fn edit(&mut self, Edit { target, sheet, readiness, xp }: &Edit, cx: &mut Context) -> Played {
        let before = self.actor(target, cx)?.clone();
        if readiness.is_some() || !sheet.is_a_players() {
            cx.gm_only("change a name, a leader or Readiness")?;
        }
        let mut after = self.revised(&before, sheet)?;
        after.xp = xp.map_or(after.xp, |xp| xp.0.unsigned_abs());
        if let Some(readiness) = readiness.map(|readiness| readiness.0.unsigned_abs()) {
            if readiness > 0 && (after.side == Side::Monster || !after.is_up()) {
                return Err(Refusal::rule("only a hero or a follower on their feet can hold Readiness"));
            }
            after.guard = Guard { readiness, ward: after.guard.ward.filter(|_| readiness > 0) };
        }
        let line = match (before.hidden, after.hidden) {
            (true, false) => Line::plain(format!("{} shows itself", after.name)),
            (false, true) => Line::plain(format!("{} slips out of sight", before.name)),
            _ if after.side == Side::Monster => Line::plain(format!("{} is changed", after.name)).secret(),
            _ => {
                Line::plain(format!("{}’s sheet is changed", after.name)).detail(before.differences(&after).join(" · "))
            }
        };
        cx.say(line);
        self.cast.put(after);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: &CombatantId, cx: &mut Context) -> Played {
        cx.gm_only("take anyone off the table")?;
        self.find(id, cx)?;
        self.tell(Tone::Plain, id, "leaves the scene", "", cx);
        self.cast.remove(id);
        // What it had set in motion still lands; what was coming at it, or waiting for it, does not.
        self.prompts.retain(|prompt| match &prompt.kind {
            Kind::Incoming(threat) => threat.target.id() != Some(id) && threat.sufferer() != Some(id),
            Kind::Aid { helper, .. } if helper == id => false,
            other => other.whose() != Some(id),
        });
        self.landed.retain(|landed| !landed.threat.involves(id));
        self.change_all(|who| {
            who.leader.take_if(|leader| leader == id);
            who.fray.attention.take_if(|defender| defender == id);
            who.guard.ward.take_if(|ward| *ward == Mark::Someone(id.clone()));
        });
        Ok(())
    }

    pub(super) fn end_threat(&mut self, cx: &mut Context) -> Played {
        cx.gm_only("end the threat")?;
        self.calm();
        cx.say(Line::plain("The threat passes").detail("all Readiness is lost"));
        Ok(())
    }

    pub(super) fn new_scene(&mut self, recover: bool, cx: &mut Context) -> Played {
        cx.gm_only("start a new scene")?;
        self.calm();
        self.cast.retain(|who| who.side != Side::Monster);
        self.change_all(|who| {
            who.aided = false;
            if recover && who.life != Life::Dead {
                who.regain(who.block.hp);
                who.conditions.clear();
            }
        });
        self.drop_last_choices();
        cx.say(Line::plain("A new scene").detail(if recover { "everyone has recovered" } else { "" }));
        Ok(())
    }

    /// Only a choice at Death's Door outlasts the threat.
    fn calm(&mut self) {
        self.prompts.retain(|prompt| matches!(prompt.kind, Kind::LastChoice(_)));
        self.landed = Roster::default();
        self.change_all(|who| (who.guard, who.fray) = (Guard::default(), Fray::default()));
    }

    fn change_all(&mut self, change: impl Fn(&mut super::Combatant)) {
        for id in self.cast.iter().map(|who| who.id.clone()).collect::<Vec<_>>() {
            self.change(&id, &change);
        }
    }
}
