//! Who is in the scene, and when it ends.

use buckler_statblock::stonetop::Monster;

use super::{
    Context, Life, Played, Side, Stonetop,
    combatant::{Combatant, Defending, Target, ThisFight},
    prompt::Kind,
    sheet::{Sheet, Sheets},
};
use crate::table::{CombatantId, Line, Refusal, Roster, Tone};

const MAX_FOLLOWERS: usize = 12;

impl Stonetop {
    /// The scene's monsters, with those that are alike given once.
    pub fn kinds_of_monster(&self) -> Vec<&Monster> {
        let mut kinds = Vec::new();
        for who in self.combatants.iter().filter(|who| who.side == Side::Monster) {
            if !kinds.contains(&&who.block) {
                kinds.push(&who.block);
            }
        }
        kinds
    }

    pub(super) fn add(&mut self, sheets: &Sheets, cx: &mut Context) -> Played {
        cx.gm_only("add to the table")?;
        let ids = self.add_all(sheets)?;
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

    pub(super) fn recruit(&mut self, hero: &CombatantId, sheet: &Sheet, cx: &mut Context) -> Played {
        let leader = self.actor(hero, cx)?;
        if leader.side != Side::Hero {
            return Err(Refusal::rule("only a hero has followers"));
        }
        if self.combatants.iter().filter(|who| who.leader.as_ref() == Some(hero)).count() >= MAX_FOLLOWERS {
            return Err(Refusal::rule(format!("{} has {MAX_FOLLOWERS} followers, which is the limit", leader.name)));
        }
        let action = format!("follows {}", leader.name);
        let id = self.add_follower(hero, sheet)?;
        self.tell(Tone::Plain, &id, &action, "", cx);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: &CombatantId, cx: &mut Context) -> Played {
        let is_follower = |who: &Combatant| who.side == Side::Ally && self.is_run_by(who, cx.by());
        if !self.combatants.get(id).is_some_and(is_follower) {
            cx.gm_only("take anyone off the table")?;
        }
        if !self.find(id, cx)?.hidden {
            self.write_out_of_prompts(id);
        }
        self.tell(Tone::Plain, id, "leaves the scene", "", cx);
        self.combatants.remove(id);
        // What it had set in motion still lands; what was coming at it, or waiting for it, does not.
        self.prompts.retain(|prompt| match &prompt.kind {
            Kind::Incoming(threat) => threat.target.id() != Some(id) && threat.lands_on() != Some(id),
            Kind::Aid { helper, .. } if helper == id => false,
            other => other.whose() != Some(id),
        });
        self.landed.retain(|landed| !landed.threat.involves(id));
        self.change_all(|who| {
            who.leader.take_if(|leader| leader == id);
            who.this_fight.attention.take_if(|defender| defender == id);
            who.defending.ward.take_if(|ward| *ward == Target::Someone(id.clone()));
        });
        Ok(())
    }

    /// Gives each attack of `leaver`'s the name that it has now, since theirs is about to be forgotten.
    fn write_out_of_prompts(&mut self, leaver: &CombatantId) {
        let attacks = self.threats().filter(|(_, threat)| threat.attackers.contains(leaver));
        let titles: Vec<_> = attacks.map(|(id, threat)| (id.clone(), self.names(false).threat(threat))).collect();
        for (id, title) in titles {
            self.change_threat(&id, |threat| {
                threat.what = title;
                threat.attackers.retain(|attacker| attacker != leaver);
            });
        }
        for id in self.prompts.iter().map(|prompt| prompt.id.clone()).collect::<Vec<_>>() {
            let kind = self.prompts.get_mut(&id).map(|prompt| &mut prompt.kind);
            if let Some(Kind::Damage(outgoing) | Kind::Clash(outgoing)) = kind {
                outgoing.foe.take_if(|foe| foe == leaver);
            }
        }
    }

    pub(super) fn end_threat(&mut self, cx: &mut Context) -> Played {
        cx.gm_only("end the threat")?;
        self.end_fight(cx)?;
        cx.say(Line::plain("The threat passes").detail("all Readiness is lost"));
        Ok(())
    }

    pub(super) fn new_scene(&mut self, recover: bool, cx: &mut Context) -> Played {
        cx.gm_only("start a new scene")?;
        self.end_fight(cx)?;
        self.combatants.retain(|who| who.side != Side::Monster);
        self.change_all(|who| {
            who.aided = false;
            if recover && who.life != Life::Dead {
                who.regain(who.block.hp);
                who.conditions.clear();
            }
        });
        // It takes the place of the last bad news on each phone.
        let recovered = self.combatants.iter().filter(|who| recover && who.is_up());
        let line = if recover {
            Line::new(Tone::Good, "A new scene").detail("everyone has recovered")
        } else {
            Line::plain("A new scene")
        };
        cx.say(recovered.fold(line, |line, who| line.about(&who.id)));
        Ok(())
    }

    /// Only a choice at Death's Door outlasts the threat.
    fn end_fight(&mut self, cx: &mut Context) -> Played {
        for id in self.threats().map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.cancel(&id, cx)?;
        }
        self.prompts.retain(|prompt| matches!(prompt.kind, Kind::LastChoice(_)));
        self.landed = Roster::default();
        self.change_all(|who| (who.defending, who.this_fight) = (Defending::default(), ThisFight::default()));
        Ok(())
    }

    fn change_all(&mut self, change: impl Fn(&mut Combatant)) {
        for id in self.combatants.iter().map(|who| who.id.clone()).collect::<Vec<_>>() {
            self.change(&id, &change);
        }
    }
}
