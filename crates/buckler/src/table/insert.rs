//! A new command that belongs in the past: the answer to a prompt that a fix opened, or see [`Game::follows`].

use super::{Game, Table, Viewer, amend::Amended, dice::FaceSource, record::Step, replay::Replay};

impl<G: Game> Table<G> {
    /// Plays again a command that was accepted `now`: in its place in the past, or as soon after as it fits. `None` if
    /// that is the present.
    pub(super) fn insert(&self, by: &Viewer, now: &Step<G>) -> Option<Amended<G>> {
        let command = &now.command;
        let first = self.past_place_of(command)?;
        // It must settle the matter there exactly if it does now, or someone whose say came later would lose it.
        let settles = |step: &Step<G>, state: &G| {
            let mut after = state.clone();
            step.apply_to(&mut after);
            after.follows(command).is_none()
                && G::prompt_of(command).is_none_or(|id| !after.open_prompts().contains(id))
        };
        let settles_now = settles(now, self.state());

        let (old, mut state) = (self.timeline.steps(), self.timeline.state_after(first, &[]));
        for (kept, next) in old.iter().enumerate().skip(first) {
            let played = self.play(&state, by, self.next_pending(command.clone()), FaceSource::Late, &[]).ok();
            let breaks_no_more_rules = |step: &Step<G>| step.warnings.iter().all(|rule| now.warnings.contains(rule));
            let fits = |step: &Step<G>| breaks_no_more_rules(step) && settles(step, &state) == settles_now;
            if let Some(step) = played.filter(fits) {
                let mut replay = Replay::from(self, kept, &[]);
                replay.put_in(step);
                replay.play_the_rest();
                return Some(replay.finish());
            }
            next.apply_to(&mut state);
        }
        None
    }

    /// The place of the step that `command` belongs before.
    fn past_place_of(&self, command: &G::Command) -> Option<usize> {
        if let Some(revision) = self.state().follows(command) {
            return self.place_of(revision).ok().map(|place| place + 1);
        }
        let (prompt, start) = (G::prompt_of(command)?, self.timeline.fight_start());
        self.timeline.steps()[start..].iter().position(|step| step.awaits.contains(prompt)).map(|place| start + place)
    }
}
