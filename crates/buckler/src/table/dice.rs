//! The dice of one command.

use std::collections::BTreeMap;

use buckler_dice::{DieSource, RealDice, Uniform};
use rand_chacha::{
    ChaCha12Rng,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{PromptId, Refusal, Revision};

/// The secret from which a table's dice come.
pub type Seed = [u8; 32];

/// The faces that a command used, each as `(sides, face)`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Faces {
    /// Rolled by a person, or by the app at their asking.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    asked: Vec<(u32, u32)>,
    /// Rolled by the app unasked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unasked: Vec<(u32, u32)>,
    /// Likewise, for the damage that follows a prompt.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    damage: BTreeMap<PromptId, Vec<(u32, u32)>>,
    /// Rolled by a person who gave only the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    totalled: Option<TotalledDice>,
}

impl Faces {
    /// The faces that a person rolled, or had the app roll.
    pub fn asked(&self) -> impl Iterator<Item = u32> {
        self.asked.iter().map(|(_, face)| *face)
    }
}

/// What a total was the sum of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TotalledDice {
    /// Each as `(count, sides)`.
    pub pools: Vec<(u32, u32)>,
    /// The least that they come to, which moves with their modifier.
    pub least: i64,
}

/// How a command comes by its faces.
pub enum FaceSource {
    /// It is new.
    Fresh,
    /// It is new, and is played in the past, which may call for fewer dice than the person was asked for.
    Late,
    /// It takes an old command's place, whose faces it keeps where it can.
    Replacing(Faces),
    /// It is being worked out again. No person's die is rolled behind their back.
    Again(Faces),
}

pub struct CommandDice {
    generator: ChaCha12Rng,
    kept: Faces,
    pub again: bool,
    /// A real die that is not needed is left lying.
    allows_spares: bool,
    used: Faces,
}

impl CommandDice {
    /// The same arguments give the same dice, so an amend's preview shows what the amend will do.
    pub fn new(seed: &Seed, now: Revision, step: Revision, source: FaceSource) -> Self {
        let mut generator = ChaCha12Rng::from_seed(*seed);
        generator.set_stream(now << 32 ^ step);
        let allows_spares = matches!(source, FaceSource::Late | FaceSource::Again(_));
        let (kept, again) = match source {
            FaceSource::Fresh | FaceSource::Late => (Faces::default(), false),
            FaceSource::Replacing(kept) => (kept, false),
            FaceSource::Again(kept) => (kept, true),
        };
        Self { generator, kept, again, allows_spares, used: Faces::default() }
    }

    pub fn for_person<T>(
        &mut self,
        real: Option<&[u32]>,
        roll: impl FnOnce(&mut Hand) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let allows_spares = self.allows_spares;
        let mut hand = Hand { dice: self, real: real.map(RealDice::new), asked: true, own: None };
        let rolled = roll(&mut hand)?;
        if let Some(real) = hand.real.filter(|_| !allows_spares) {
            real.finish()?;
        }
        Ok(rolled)
    }

    pub fn for_app(&mut self) -> Hand<'_> {
        Hand { dice: self, real: None, asked: false, own: None }
    }

    /// The app's dice for one prompt of the command at `cause`. They fall the same whichever command rolls them.
    pub fn for_prompt(&mut self, cause: Revision, prompt: &PromptId) -> Hand<'_> {
        let seed = Sha256::new().chain_update(self.generator.get_seed()).chain_update(cause.to_le_bytes());
        let own = ChaCha12Rng::from_seed(seed.chain_update(prompt.as_str()).finalize().into());
        Hand { own: Some((prompt.clone(), own)), ..self.for_app() }
    }

    /// Whether the app rolled the damage of `prompt` when this command was last played.
    pub fn app_had_rolled(&self, prompt: &PromptId) -> bool {
        self.kept.damage.contains_key(prompt)
    }

    /// What a `total` comes to. After a fix it follows a changed modifier, and cannot stand for other dice.
    pub fn total(&mut self, of: TotalledDice, total: i64) -> Result<i64, Refusal> {
        let was_of = self.kept.totalled.take().filter(|_| self.again).unwrap_or_else(|| of.clone());
        if was_of.pools != of.pools {
            return Err(Refusal::OtherDice);
        }
        let total = total.saturating_add(of.least.saturating_sub(was_of.least));
        self.used.totalled = Some(was_of);
        Ok(total)
    }

    pub fn into_used(self) -> Faces {
        self.used
    }
}

/// Dice in someone's hand.
pub struct Hand<'a> {
    dice: &'a mut CommandDice,
    real: Option<RealDice<'a>>,
    asked: bool,
    /// The prompt whose damage this is, and its own generator.
    own: Option<(PromptId, ChaCha12Rng)>,
}

impl DieSource for Hand<'_> {
    type Error = Refusal;

    fn face(&mut self, sides: u32) -> Result<u32, Refusal> {
        let CommandDice { generator, kept, again, used, .. } = &mut *self.dice;
        let (generator, kept, used) = match &mut self.own {
            Some((prompt, own)) => {
                (own, kept.damage.entry(prompt.clone()).or_default(), used.damage.entry(prompt.clone()).or_default())
            }
            None if self.asked => (generator, &mut kept.asked, &mut used.asked),
            None => (generator, &mut kept.unasked, &mut used.unasked),
        };
        let fits = |&(die, face): &(u32, u32)| die == sides && (1..=sides).contains(&face);
        // Drawn even if it is not needed, so that the next die is not a copy of one that was kept.
        let Ok(fresh) = Uniform::new(|| generator.next_u64()).face(sides);
        let face = match (&mut self.real, kept.iter().position(fits)) {
            (Some(real), _) => {
                real.face(sides).map_err(|wrong| if *again { Refusal::LacksDie(sides) } else { wrong.into() })?
            }
            (None, Some(place)) => kept.remove(place).1,
            (None, None) if *again && self.asked => return Err(Refusal::LacksDie(sides)),
            (None, None) => fresh,
        };
        used.push((sides, face));
        Ok(face)
    }
}
