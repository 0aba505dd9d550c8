//! Words for the log and the views. Each is written twice, so that the players' never names a hidden monster.

use super::{Context, Stonetop, combatant::Target, threat::Threat};
use crate::table::{CombatantId, Line, Tone};

/// What things are called, for the GM or for the players.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub scene: &'a Stonetop,
    pub for_gm: bool,
}

impl<'a> Names<'a> {
    pub fn knows(self, id: &CombatantId) -> bool {
        self.scene.combatants.get(id).is_some_and(|who| self.for_gm || !who.hidden)
    }

    /// Someone who is hidden cannot be told from someone who has left, or leaving would betray them.
    pub fn of(self, id: &CombatantId) -> &'a str {
        self.scene.combatants.get(id).filter(|_| self.knows(id)).map_or("Something unseen", |who| &who.name)
    }

    pub fn target(self, target: &Target) -> String {
        match target {
            Target::Someone(id) => self.of(id).to_owned(),
            Target::Something(words) => words.clone(),
        }
    }

    /// Such as `Hound 1's bite`, `Hound 1 and 2 others`, or the GM's own words.
    pub fn threat(self, threat: &Threat) -> String {
        let lead = threat.attackers.first().map(|lead| self.of(lead));
        match (lead, threat.attackers.as_slice()) {
            _ if !threat.what.is_empty() => threat.what.clone(),
            (None, _) => "Danger".to_owned(),
            (Some(lead), [first]) if threat.action.is_empty() || !self.knows(first) => lead.to_owned(),
            (Some(lead), [_]) => format!("{lead}’s {}", threat.action),
            (Some(lead), [_, second]) if self.knows(second) => format!("{lead} and {}", self.of(second)),
            (Some(lead), [_, _]) => format!("{lead} and another"),
            (Some(lead), all) => format!("{lead} and {} others", all.len() - 1),
        }
    }
}

impl Stonetop {
    pub(super) fn names(&self, for_gm: bool) -> Names<'_> {
        Names { scene: self, for_gm }
    }

    /// A line from its text and detail. If it is only `about` hidden monsters, the players are told nothing.
    pub(super) fn line(&self, tone: Tone, about: &[&CombatantId], words: impl Fn(Names) -> (String, String)) -> Line {
        let ((text, detail), players) = (words(self.names(true)), self.names(false));
        // What befalls a follower is news on their leader's phone.
        let leaders = about.iter().filter_map(|who| Some(&self.leader_of(self.combatants.get(who)?)?.id));
        let line = about.iter().copied().chain(leaders).fold(Line::new(tone, text).detail(detail), Line::about);
        if !about.is_empty() && !about.iter().any(|who| players.knows(who)) {
            return line.secret();
        }
        let (text, detail) = words(players);
        line.for_players(text, detail)
    }

    /// Logs what `who` does: `action` follows their name.
    pub(super) fn tell(&self, tone: Tone, who: &CombatantId, action: &str, detail: &str, cx: &mut Context) {
        cx.say(self.line(tone, &[who], |names| (format!("{} {action}", names.of(who)), detail.to_owned())));
    }
}

/// The parts that are not empty, with dots between.
pub fn dotted<S: AsRef<str>>(parts: impl IntoIterator<Item = S>) -> String {
    let parts: Vec<S> = parts.into_iter().collect();
    parts.iter().map(S::as_ref).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

pub fn quoted(words: &str) -> String {
    if words.is_empty() { String::new() } else { format!("“{words}”") }
}
