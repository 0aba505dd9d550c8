//! The prompts that have been answered, for fixing a die.

use super::PromptView;
use crate::games::fifth::{Command, Fifth};
use crate::table::{Cause, Revision, Table};

impl Table<Fifth> {
    /// Each answer that followed from `cause`, or with none the answer at `revision`, and the prompt as it then stood.
    pub fn answers(&self, cause: Option<Cause>, revision: Revision) -> Vec<(Revision, PromptView)> {
        if self.command_at(revision).is_none() {
            return Vec::new();
        }
        let first = cause.map_or(revision, |cause| cause.revision);
        // Each attack of a batch is fixed by itself, but a spell's targets share its damage.
        let is_batch = matches!(self.command_at(first), Some(Command::Attack { .. }));
        let follows = |cause: Option<Cause>, of: Cause| {
            cause.is_some_and(|it| it.revision == of.revision && (!is_batch || it.index == of.index))
        };
        let (mut answers, mut reached) = (Vec::new(), false);
        for (at, command, fight) in self.commands_from(first) {
            let goes_on = cause.is_some_and(|cause| fight.prompts().iter().any(|prompt| follows(prompt.cause, cause)));
            if reached && !goes_on {
                break;
            }
            if let Command::Answer(answer) = command
                && let Some(prompt) = fight.prompts().iter().find(|prompt| prompt.gm.id == answer.prompt)
                && cause.is_none_or(|cause| follows(prompt.cause, cause))
            {
                answers.push((at, prompt.gm.clone()));
            }
            reached |= at == revision;
        }
        answers
    }
}
