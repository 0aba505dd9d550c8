use buckler_dice::Expr;

use super::{
    Cause, CombatantId, Game, Hand, Line, PromptId, Refusal, Revision, Tally, Viewer,
    dice::{CommandDice, TotalledDice},
    places::Places,
};

/// What a game has to hand while it plays one command: who sent it, its dice, and the log.
pub struct Context<'a, G: Game> {
    pub(super) by: &'a Viewer,
    pub(super) revision: Revision,
    pub(super) serial: u64,
    pub(super) places: &'a Places,
    pub(super) struck: Option<&'a G::Command>,
    pub(super) former: &'a [G::Event],
    pub(super) dice: CommandDice,
    pub(super) lines: Vec<Line>,
    pub(super) tallies: Vec<Tally>,
    pub(super) warnings: Vec<String>,
}

impl<'a, G: Game> Context<'a, G> {
    /// Who sent the command. When the past is worked out again it is the GM, so use this only to allow or refuse.
    pub fn by(&self) -> &'a Viewer {
        self.by
    }

    /// Refuses a seat. `what` completes "only the GM can …".
    pub fn gm_only(&self, what: &'static str) -> Result<(), Refusal> {
        if *self.by == Viewer::Gm { Ok(()) } else { Err(Refusal::GmOnly(what)) }
    }

    /// Whether the sender may act for this hero.
    pub fn runs(&self, hero: &CombatantId) -> bool {
        match self.by {
            Viewer::Gm => true,
            Viewer::Seat(heroes) => heroes.contains(hero),
        }
    }

    /// The command breaks a rule of the game: a player is refused, and the GM is only warned.
    pub fn breaks_rule(&mut self, reason: impl Into<String>) -> Result<(), Refusal> {
        if *self.by != Viewer::Gm {
            return Err(Refusal::rule(reason));
        }
        let reason = reason.into();
        if !self.warnings.contains(&reason) {
            self.warnings.push(reason);
        }
        Ok(())
    }

    /// The revision that names this command. It counts secret commands too, so it is for the GM's eyes only.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The id of a prompt that this command opens; `purpose` tells its prompts apart.
    ///
    /// Commands that no player saw share their ids with the next, so pass `taken` for the prompts still open.
    pub fn prompt_id(&self, purpose: impl std::fmt::Display, taken: impl Fn(&PromptId) -> bool) -> PromptId {
        let first = PromptId::from(format!("p{}{purpose}", self.serial).as_str());
        let others = (2..).map(|count: u32| first.then(count));
        std::iter::once(first.clone()).chain(others).find(|id| !taken(id)).unwrap_or(first)
    }

    /// The number for the prompts' ids of one of [`Game::parts`], so that its dice stay with it through a fix.
    pub fn place(&self, part: usize) -> usize {
        self.places.of(part)
    }

    /// The command that this one struck out: see [`Game::strikes_out`].
    pub fn struck(&self) -> Option<&'a G::Command> {
        self.struck
    }

    /// Rolls for a person: with the `real` faces that they gave, or else by the app.
    ///
    /// Too few faces, too many, or one that the die lacks is a refusal.
    pub fn roll<T>(
        &mut self,
        real: Option<&[u32]>,
        roll: impl FnOnce(&mut Hand) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.dice.for_person(real, roll)
    }

    /// Whether this is an old command, being worked out again after a fix.
    pub fn is_replaying(&self) -> bool {
        self.dice.again
    }

    /// What came of this command before a fix, or of the one that it replaces.
    pub fn former_events(&self) -> &'a [G::Event] {
        self.former
    }

    /// Whether the app rolled the damage of `prompt` for this command before a fix.
    pub fn app_had_rolled(&self, prompt: &PromptId) -> bool {
        self.dice.app_had_rolled(prompt)
    }

    /// Takes a `total` that a person added up from `dice`, and any `more` that they rolled to choose among.
    pub fn total(&mut self, dice: &Expr, more: Option<u32>, total: i64) -> Result<i64, Refusal> {
        let pools = dice.pools().into_iter().chain(more.map(|sides| (1, sides))).collect();
        // An export holds no larger number.
        let least = dice.bounds().0.clamp(-1_000_000, 1_000_000);
        self.dice.total(TotalledDice { pools, least }, total)
    }

    /// Dice that the app rolls unasked, such as a recharge.
    pub fn app_dice(&mut self) -> Hand<'_> {
        self.dice.for_app()
    }

    /// The dice of the damage that follows a prompt. They stand even when a fix has that prompt asked again.
    pub fn damage_dice(&mut self, cause: Cause, prompt: &PromptId) -> Hand<'_> {
        self.dice.for_prompt(cause.revision, prompt)
    }

    /// Adds a line to the log.
    pub fn say(&mut self, line: Line) {
        self.lines.push(line);
    }

    /// Counts something for the recap.
    pub fn tally(&mut self, tally: Tally) {
        self.tallies.push(tally);
    }
}
