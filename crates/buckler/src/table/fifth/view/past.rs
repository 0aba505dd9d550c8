//! The prompts that have been answered, for fixing a die.

use super::{Audience, PromptView};
use crate::table::fifth::{Command, Fifth};
use crate::table::{Cause, Revision, Sitting};

impl Sitting<Fifth> {
    /// Each answer that followed from `cause`, or with none the answer at `revision`, and the prompt as it then stood.
    pub fn answers(&self, cause: Option<Cause>, revision: Revision) -> Vec<(Revision, PromptView)> {
        let (Ok(first), Ok(last)) =
            (self.place_of(cause.map_or(revision, |cause| cause.revision)), self.place_of(revision))
        else {
            return Vec::new();
        };
        let mut fight = self.timeline.state_after(first, &[]);
        // Each attack of a batch is fixed by itself, but a spell's targets share its damage.
        let is_batch = matches!(self.timeline.steps()[first].command, Command::Attack { .. });
        let follows = |cause: Cause, of: Cause| cause.revision == of.revision && (!is_batch || cause.index == of.index);
        let mut answers = Vec::new();
        for step in &self.timeline.steps()[first..] {
            if let Command::Answer(answer) = &step.command
                && let Some(prompt) = fight.prompts.get(&answer.prompt)
                && cause.is_none_or(|cause| follows(prompt.cause, cause))
            {
                answers.push((step.revision, PromptView::of(&fight, 0, prompt, Audience::Gm)));
            }
            step.apply_to(&mut fight);
            let goes_on = fight.prompts.iter().any(|prompt| cause.is_some_and(|cause| follows(prompt.cause, cause)));
            if !goes_on && step.revision == self.timeline.steps()[last].revision {
                break;
            }
        }
        answers
    }
}
