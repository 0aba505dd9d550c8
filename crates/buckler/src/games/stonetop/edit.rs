//! Changing a sheet during play.

use super::{
    Context, Life, Played, Side, Stonetop,
    combatant::{Combatant, Defending},
    command::Edit,
    sheet::{Sheet, check_size},
    wording::dotted,
};
use crate::table::{Line, Refusal, Tone};

const MAX_XP: u32 = 1000;

impl Stonetop {
    pub(super) fn edit(&mut self, edit: &Edit, cx: &mut Context) -> Played {
        let before = self.actor(&edit.target, cx)?.clone();
        if edit.readiness.is_some() || !edit.sheet.is_a_players() {
            cx.gm_only("change a name, a leader or Readiness")?;
        }
        let mut after = self.revised(&before, &edit.sheet)?;
        let xp = edit.xp.map_or(after.xp, |xp| xp.0.unsigned_abs());
        after.xp = xp.saturating_add_signed(edit.mark_xp.0).min(MAX_XP);
        change_moves(&mut after, edit)?;
        check_size(&after, Some(&before))?;
        if let Some(state) = edit.state {
            if before.side == Side::Hero {
                cx.gm_only("say whether a hero lives")?;
            }
            after.set_state(state);
        }
        if let Some(readiness) = edit.readiness.map(|readiness| readiness.0.unsigned_abs()) {
            if readiness > 0 && (after.side == Side::Monster || !after.is_up()) {
                return Err(Refusal::rule("only a hero or a follower on their feet can hold Readiness"));
            }
            after.defending = Defending { readiness, ward: after.defending.ward.filter(|_| readiness > 0) };
        }
        cx.say(line(&before, &after, edit));
        self.combatants.put(after);
        Ok(())
    }

    /// `edit` less whatever it would leave as it is. A form sends every field, and one that no one touched must not
    /// overrule a later fix to the past.
    pub(super) fn only_changes(&self, mut edit: Edit) -> Edit {
        let Some(who) = self.combatants.get(&edit.target) else { return edit };
        edit.readiness.take_if(|readiness| readiness.0.unsigned_abs() == who.defending.readiness);
        edit.xp.take_if(|xp| xp.0.unsigned_abs() == who.xp);
        edit.sheet.drop_what_matches(&Sheet::of(who));
        edit
    }
}

impl Combatant {
    fn set_state(&mut self, state: Life) {
        match state {
            Life::Up => (self.hp, self.overkill, self.life) = (self.hp.max(1), 0, Life::Up),
            // Someone who flees or surrenders keeps their HP.
            Life::Stable => (self.life, self.defending) = (Life::Stable, Defending::default()),
            Life::Dying | Life::Dead => self.fall(state),
        }
    }
}

fn change_moves(who: &mut Combatant, Edit { learn, forget, .. }: &Edit) -> Played {
    let Some(name) = forget else {
        learn.iter().for_each(|new| who.learn(new.clone()));
        return Ok(());
    };
    let place = who.features.iter().position(|known| known.is_called(name));
    let place = place.ok_or_else(|| Refusal::rule(format!("{} has no move called {}", who.name, &**name)))?;
    who.features.remove(place);
    if let Some(new) = learn {
        if who.sheet_move(&new.name).is_some() {
            return Err(Refusal::rule(format!(
                "{} has another move called {}; choose another name",
                who.name, new.name
            )));
        }
        who.features.insert(place, new.clone());
    }
    Ok(())
}

fn line(before: &Combatant, after: &Combatant, edit: &Edit) -> Line {
    let name = &after.name;
    let line = match (before.hidden, after.hidden, after.life) {
        (true, false, _) => return Line::plain(format!("{name} shows itself")),
        (false, true, _) => return Line::plain(format!("{} slips out of sight", before.name)),
        (.., life) if life == before.life && after.side == Side::Monster => {
            Line::plain(format!("{name} is changed")).secret()
        }
        (.., life) if life == before.life => {
            let learnt = edit.learn.as_ref().map(|new| format!("has the move {}", new.name));
            let forgot =
                edit.forget.as_ref().filter(|_| learnt.is_none()).map(|old| format!("no longer has {}", &**old));
            let changes = before.differences(after).into_iter().chain(learnt).chain(forgot);
            Line::plain(format!("{name}’s sheet is changed")).detail(dotted(changes))
        }
        (.., Life::Up) => Line::new(Tone::Good, format!("{name} is back in the action")).about(&after.id),
        (.., Life::Stable) => Line::new(Tone::Bad, format!("{name} is out of the action")).about(&after.id),
        (.., Life::Dying) => Line::new(Tone::Bad, format!("{name} is dying")).about(&after.id),
        (.., Life::Dead) => Line::new(Tone::Bad, format!("{name} is dead")).about(&after.id),
    };
    if after.hidden { line.secret() } else { line }
}
