use buckler_dice::{FaceError, RollError};

/// Why a command changes nothing. A refusal goes to whoever asked, so one for a seat must hold no secret.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// The command's shape or one of its values is wrong.
    #[error("{0}")]
    Invalid(String),
    #[error("`{command}` is a {owner} command, and this table plays {game}")]
    OtherGame { command: String, owner: &'static str, game: &'static str },
    #[error("only the GM can {0}")]
    GmOnly(&'static str),
    #[error("that is for {0} to do, or the GM")]
    NotYours(String),
    #[error("no one at this table has the id {0:?}")]
    NoSuchCombatant(String),
    #[error("that prompt is no longer waiting: it was answered, cancelled or undone")]
    NoSuchPrompt,
    #[error(transparent)]
    Face(#[from] FaceError),
    /// Only while the past is worked out again: the roll needs a die that was never rolled.
    #[error("it now needs a d{0} that was not rolled")]
    LacksDie(u32),
    /// Likewise: only a total was given, and the dice that it was of have changed.
    #[error("its total was of other dice")]
    OtherDice,
    /// The game's rules, or the state of the fight, do not allow it.
    #[error("{0}")]
    Rule(String),
    #[error("there is nothing to {0}")]
    NothingTo(&'static str),
    #[error("another command came since; look at the log and try again")]
    Overtaken,
    #[error("this fight has no command {0} to change: it was undone, struck out, or belongs to an earlier fight")]
    NoSuchRevision(super::Revision),
}

impl Refusal {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    pub fn rule(message: impl Into<String>) -> Self {
        Self::Rule(message.into())
    }

    /// The `code` of the API's error.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid_command",
            Self::OtherGame { .. } => "other_game",
            Self::GmOnly(_) | Self::NotYours(_) => "forbidden",
            Self::NoSuchCombatant(_) => "no_such_combatant",
            Self::NoSuchPrompt => "no_such_prompt",
            Self::Face(_) | Self::LacksDie(_) | Self::OtherDice => "wrong_dice",
            Self::Rule(_) => "against_the_rules",
            Self::NothingTo(_) => "nothing_to_do",
            Self::Overtaken => "overtaken",
            Self::NoSuchRevision(_) => "no_such_revision",
        }
    }

    /// The HTTP status that it is answered with.
    pub fn status(&self) -> u16 {
        match self {
            Self::GmOnly(_) | Self::NotYours(_) => 403,
            Self::NoSuchPrompt | Self::Rule(_) | Self::NothingTo(_) | Self::Overtaken | Self::NoSuchRevision(_) => 409,
            _ => 422,
        }
    }
}

impl From<RollError<Refusal>> for Refusal {
    fn from(error: RollError<Refusal>) -> Self {
        match error {
            RollError::Source(refusal) => refusal,
            other => Self::Invalid(other.to_string()),
        }
    }
}
