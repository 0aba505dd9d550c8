//! What is stored. These shapes are the database's and the export's format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Game, Line, PromptId, Revision, Tally, Viewer,
    dice::Faces,
    line::{Words, is_default},
    places::Places,
    visibility::Seen,
};

/// One accepted command.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Record<G: Game> {
    pub revision: Revision,
    pub by: Viewer,
    pub seen: Seen,
    /// What the GM is told of an undo, a redo or a fix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Words>,
    /// The bytes that it drew on its seat's allowance.
    #[serde(default, skip_serializing_if = "is_default")]
    pub charge: u64,
    pub did: Edit<G>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
pub enum Edit<G: Game> {
    Played(Arc<Step<G>>),
    Undid,
    Redid,
    /// Kept the first `kept` steps, and put `steps` after them, among the old steps that are `unchanged`.
    Rewrote {
        kept: usize,
        steps: Vec<Arc<Step<G>>>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        unchanged: Vec<Unchanged>,
    },
}

/// A run of steps that a fix left as they were, and so does not store again.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Unchanged {
    /// How many of the fix's own steps come before it.
    after: usize,
    /// Its place among the old steps that follow those kept.
    from: usize,
    count: usize,
}

impl<G: Game> Edit<G> {
    /// Puts `new` in the place of `old`, which follow the first `kept` steps.
    pub fn rewrite(kept: usize, old: &[Arc<Step<G>>], new: Vec<Step<G>>) -> Self {
        let stored = |step: &Step<G>| serde_json::to_vec(step).ok();
        let (mut steps, mut unchanged) = (Vec::new(), Vec::<Unchanged>::new());
        for step in new {
            let next = unchanged.last().map_or(0, |run| run.from + run.count);
            let is_same = |was: &Step<G>| was.revision == step.revision && stored(was) == stored(&step);
            match ((next..old.len()).find(|place| is_same(&old[*place])), unchanged.last_mut()) {
                (Some(from), Some(run)) if from == next && run.after == steps.len() => run.count += 1,
                (Some(from), _) => unchanged.push(Unchanged { after: steps.len(), from, count: 1 }),
                (None, _) => steps.push(Arc::new(step)),
            }
        }
        Self::Rewrote { kept, steps, unchanged }
    }
}

/// All the steps that a rewrite puts in the place of `old`. `None` if it names steps that are not there.
pub fn merged<S: Clone>(old: &[S], changed: &[S], unchanged: &[Unchanged]) -> Option<Vec<S>> {
    let (mut steps, mut next_changed, mut next_old) = (Vec::new(), 0, 0);
    for run in unchanged {
        steps.extend_from_slice(changed.get(next_changed..run.after)?);
        let rest = old.get(run.from..).filter(|_| run.from >= next_old)?;
        steps.extend_from_slice(rest.get(..run.count)?);
        (next_changed, next_old) = (run.after, run.from + run.count);
    }
    steps.extend_from_slice(&changed[next_changed..]);
    Some(steps)
}

/// A command of the game, with all that came of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Step<G: Game> {
    /// The revision that it was first accepted under, which names it for good.
    pub revision: Revision,
    /// The revision of the last amend that put another command in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amended: Option<Revision>,
    /// How many changes the players had seen before it. Its prompts' ids come from this.
    pub serial: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub places: Places,
    pub command: G::Command,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub struck: Option<Box<G::Command>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub faces: Faces,
    pub events: Vec<G::Event>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Line>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tallies: Vec<Tally>,
    /// The rules that the GM broke with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Since a fix it does not fit, and counts for nothing. Each later fix tries it again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set_aside: bool,
    /// It is set aside only until an earlier prompt is answered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub postponed: bool,
    /// The batch as it was sent, if a fix has taken parts out of `command`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole: Option<Box<Batch<G>>>,
    /// The prompts that a fix opened, whose answers belong just before this step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub awaits: Vec<PromptId>,
}

/// A command, and the places of its parts.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Batch<G: Game> {
    pub command: G::Command,
    pub places: Places,
}

impl<G: Game> Step<G> {
    pub fn apply_to(&self, state: &mut G) {
        for event in self.events.iter().filter(|_| !self.set_aside) {
            state.apply(event);
        }
    }

    /// The lines that it has in the log.
    pub fn standing_lines(&self) -> &[Line] {
        if self.set_aside { &[] } else { &self.lines }
    }

    pub fn texts(&self) -> impl Iterator<Item = (Revision, &str)> {
        self.standing_lines().iter().map(|line| (self.revision, line.words.text.as_str()))
    }

    /// What it did, in a few words for the GM.
    pub fn summary(&self) -> String {
        let kind = || serde_json::to_value(&self.command).ok()?["type"].as_str().map(|kind| kind.replace('_', " "));
        self.lines.first().map(|line| line.words.text.clone()).or_else(kind).unwrap_or_default()
    }

    /// Likewise, for one of its attacks.
    pub fn summary_of_part(&self, index: usize) -> String {
        let cause = Some(super::Cause { revision: self.revision, index });
        let line = self.lines.iter().find(|line| line.cause == cause);
        line.map_or_else(|| self.summary(), |line| line.words.text.clone())
    }

    /// `verb` and its summary, over the sum or the dice that came with it.
    pub fn described(&self, verb: &str) -> Words {
        let sum = self.lines.iter().map(|line| &line.words.detail).find(|detail| !detail.is_empty());
        let faces: Vec<_> = self.faces.asked().take(10).map(|face| face.to_string()).collect();
        let rolled = || if faces.is_empty() { String::new() } else { format!("rolled {}", faces.join(", ")) };
        Words { text: format!("{verb} “{}”", self.summary()), detail: sum.cloned().unwrap_or_else(rolled) }
    }
}
