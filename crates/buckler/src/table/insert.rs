//! A command that belongs in the past: see [`Game::follows`].

use super::{
    Game, Line, Table, Tone, Viewer,
    dice::Draw,
    record::{Edit, Step},
};

impl<G: Game> Table<G> {
    /// Plays again, in its place in the past, a command that was accepted `now`. `None` if its place is the present.
    pub(super) fn insert(&self, by: &Viewer, now: &Step<G>) -> Option<Edit<G>> {
        let command = &now.command;
        let first = self.place_of(self.state().follows(command)?).ok()? + 1;
        let after = |state: &G, step: &Step<G>| {
            let mut after = state.clone();
            step.apply_to(&mut after);
            after
        };
        // It must settle the matter there exactly if it does now, or someone whose say came later would lose it.
        let settles = |after: &G| after.follows(command).is_none();
        let settles_now = settles(&after(self.state(), now));

        let (old, mut state) = (self.timeline.steps(), self.timeline.state_after(first, &[]));
        for kept in first..old.len() {
            let played = self.play(&state, by, self.next_slot(command.clone()), Draw::Fresh, &[]).ok();
            let breaks_no_more_rules = |step: &Step<G>| step.warnings.iter().all(|rule| now.warnings.contains(rule));
            let fits = |step: &Step<G>| breaks_no_more_rules(step) && settles(&after(&state, step)) == settles_now;
            if let Some(step) = played.filter(fits) {
                let (mut state, mut steps) = (after(&state, &step), vec![step]);
                for misfit in self.replay(&old[kept..], &[], &mut state, &mut steps) {
                    let dropped = Line::new(Tone::Warning, format!("No longer fits: {}", misfit.summary));
                    steps[0].lines.push(dropped.detail(misfit.reason).secret());
                }
                return Some(Edit::Rewrote { kept, steps });
            }
            old[kept].apply_to(&mut state);
        }
        None
    }
}

impl<G: Game> Step<G> {
    /// What stands for this step, which was `replayed` or did not fit. Either way it keeps all of its dice, since the
    /// past may yet turn out as it did.
    pub(super) fn while_past_is_open(&self, replayed: Option<Self>) -> Self {
        let on_hold = || {
            let line = Line::plain(self.summary()).detail("on hold, until what was reopened is settled").secret();
            Self { events: Vec::new(), lines: vec![line], tallies: Vec::new(), ..self.clone() }
        };
        Self { faces: self.faces.clone(), ..replayed.unwrap_or_else(on_hold) }
    }
}
