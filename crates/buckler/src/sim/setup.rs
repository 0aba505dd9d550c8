//! A fight as it stands, copied from a file or from a table in play.

use std::sync::Arc;

use buckler_fifth::engine::{AbilityId, Creature, Known, ProfileId, Provenance, Rulebook, Who};
use buckler_fifth::{
    language::{Kind, Lasting},
    packs,
    sheet::Rank,
};
use buckler_rules::{d20::Condition, nearest};
use buckler_statblock::Monster;

use crate::games::Opening;
use crate::games::fifth::{Combatant, Fifth, MOST_FIGHTS_A_DAY, Rest, Sheet, Side, Simulation, form};
use crate::table::{CombatantId, MAX_COMBATANTS};

#[derive(Debug, Clone)]
pub struct Setup {
    pub rulebook: Rulebook,
    pub simulation: Simulation,
    /// 0 before the first turn.
    pub round: u32,
    pub acting: Option<CombatantId>,
    /// In turn order, if turns have started.
    pub cast: Vec<Member>,
    /// Those of a day's fights. A lone fight has none.
    pub titles: Vec<String>,
    pub rest: Rest,
}

#[derive(Debug, Clone)]
pub struct Member {
    pub who: Combatant,
    pub sheet: Arc<Sheet>,
    pub stat_block: Option<Arc<Monster>>,
    /// The one fight of a day that it is in, unless it is in all.
    pub stage: Option<usize>,
    /// The form that each of its abilities usually gives, once a plan has been made.
    pub(super) forms: Vec<(AbilityId, ProfileId)>,
}

/// Why a fight cannot be simulated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Unplayable {
    #[error("Stonetop has no turns to simulate; `buckler odds stonetop` gives the exact odds of its moves")]
    Stonetop,
    #[error("this fight has no heroes; add some, or take an example party")]
    NoHeroes,
    #[error("this fight has no monsters; add at least one")]
    NoMonsters,
    #[error("this fight is already over: no {0} is up")]
    Over(&'static str),
    #[error("this fight has no monster called {typed:?}; {mend}")]
    NoSuchMonster { typed: String, mend: String },
    #[error("{0}")]
    NoSuchAbility(String),
    #[error("{0}")]
    Refused(String),
    #[error("{0}: {1}")]
    InFight(String, Box<Unplayable>),
    #[error("a day has at most {MOST_FIGHTS_A_DAY} fights, and {MAX_COMBATANTS} combatants in all")]
    LongDay,
}

impl Member {
    /// `Orc`, for Orc 2.
    pub fn kind(&self) -> &str {
        self.who.group.as_ref().unwrap_or(&self.who.name)
    }

    pub fn is_kin_of(&self, other: &Self) -> bool {
        (self.who.side, self.kind()) == (other.who.side, other.kind())
    }

    /// Whether it keeps to the back rank, if its sheet says.
    pub fn is_in_back(&self) -> Option<bool> {
        self.sheet.rank.map(|rank| rank == Rank::Back)
    }

    pub fn is_monster(&self) -> bool {
        self.who.side == Side::Monster
    }
}

impl From<&Fifth> for Setup {
    fn from(fight: &Fifth) -> Self {
        let mut cast: Vec<Member> = Vec::new();
        for (who, sheet) in fight.combatants() {
            let stat_block = fight.stat_block(&who.id).map(|block| {
                let shared = cast.last().and_then(|last| last.stat_block.clone()).filter(|last| **last == *block);
                shared.unwrap_or_else(|| Arc::new(block.clone()))
            });
            cast.push(Member {
                who: who.clone(),
                sheet: Arc::clone(sheet),
                stat_block,
                stage: None,
                forms: Vec::new(),
            });
        }
        let (scene, acting) = (fight.scene(), fight.acting().first().cloned());
        Self {
            rulebook: Rulebook::clone(fight.rulebook()),
            simulation: scene.simulation,
            round: scene.round,
            acting,
            cast,
            titles: Vec::new(),
            rest: scene.simulation.rest,
        }
    }
}

impl Setup {
    pub fn of(opening: &Opening) -> Result<Self, Unplayable> {
        match opening {
            Opening::Fifth(fight) => Ok(fight.into()),
            Opening::Stonetop(_) => Err(Unplayable::Stonetop),
        }
    }

    /// A file's `later` fights, each with its title, for [`Self::go_on_to`].
    pub fn later_in(opening: &Opening) -> Result<Vec<(String, Self)>, Unplayable> {
        let Opening::Fifth(first) = opening else { return Ok(Vec::new()) };
        let later = first.prepared_fights().map_err(|refusal| Unplayable::Refused(refusal.to_string()))?;
        Ok(later.into_iter().map(|(title, fight)| (title, Self::from(&fight))).collect())
    }

    /// Puts the heroes of `party` in the place of its own.
    pub fn take_heroes_from(&mut self, party: Self) -> Result<(), Unplayable> {
        let count = party.cast.len();
        self.cast.retain(|member| member.who.side != Side::Hero);
        self.add(party)?;
        self.cast.rotate_right(count);
        Ok(())
    }

    /// Makes it a day, in which the party goes on to the monsters and allies of each `later` fight.
    pub fn go_on_to(&mut self, title: String, later: Vec<(String, Self)>) -> Result<(), Unplayable> {
        if later.is_empty() {
            return Ok(());
        }
        self.cast.iter_mut().filter(|member| member.is_monster()).for_each(|member| member.stage = Some(0));
        self.titles = vec![title];
        for (title, mut fight) in later {
            let place = self.titles.len();
            // Allies who are listed again are the same allies.
            fight.cast.retain(|it| {
                !it.who.is_hero() && !self.cast.iter().any(|known| known.stage.is_none() && known.is_kin_of(it))
            });
            for member in &mut fight.cast {
                member.stage = Some(place);
                if self.cast.iter().any(|earlier| earlier.is_kin_of(member)) {
                    member.who.group = Some(format!("{} (fight {})", member.kind(), place + 1));
                }
            }
            if place >= MOST_FIGHTS_A_DAY || self.cast.len() + fight.cast.len() > MAX_COMBATANTS {
                return Err(Unplayable::LongDay);
            }
            self.add(fight)?;
            self.titles.push(title);
        }
        Ok(())
    }

    /// With all that anyone may take up in the fight: their usual forms, and the actions that everyone has.
    pub(super) fn prepared(&self) -> Self {
        let mut all = self.clone();
        let rulebook = &mut all.rulebook;
        let holds = |it: &Arc<Lasting>| it.escape.is_some() || it.conditions.contains(Condition::Grappled);
        // Reading the packs takes longer than a short run does.
        if rulebook.kept().any(|kept| kept.definition.lastings().into_iter().any(holds)) {
            for action in packs::all(rulebook.edition()).filter(|it| it.kind() == Kind::Action) {
                rulebook.look_up(&action.name).ok();
            }
        }
        for member in &mut all.cast {
            let own = rulebook.profile(member.who.own_profile()).abilities.clone();
            let form = |Known { ability, .. }| {
                let form = form::form_of(rulebook.definition(ability))?;
                let beast = form::shaped(&form, None, Some(&member.sheet), rulebook).ok()?;
                let profile = beast.sheet.profile(beast.hp, rulebook).ok()?;
                Some((ability, rulebook.push_profile(Arc::new(profile))))
            };
            member.forms = own.into_iter().filter_map(form).collect();
        }
        all
    }

    /// One of a day's fights.
    pub(super) fn stage(&self, place: usize) -> Self {
        let mut fight = Self { titles: Vec::new(), ..self.clone() };
        fight.cast.retain(|member| member.stage.is_none_or(|stage| stage == place));
        fight
    }

    /// The same fight, in which a member's kind lacks one ability.
    pub(super) fn without(&self, member: &Member, ability: AbilityId) -> Self {
        let (mut changed, mut profile) = (self.clone(), self.rulebook.profile(member.who.profile).clone());
        profile.abilities.retain(|known| known.ability != ability);
        let profile = changed.rulebook.push_profile(Arc::new(profile));
        changed.cast.iter_mut().filter(|it| it.is_kin_of(member)).for_each(|it| it.who.creature.profile = profile);
        changed
    }

    /// Adds everyone in another fight, with their HP but nothing else that has befallen them, and under this one's rules.
    pub fn add(&mut self, other: Self) -> Result<(), Unplayable> {
        for kept in other.rulebook.kept().filter(|kept| kept.provenance == Provenance::Homebrew) {
            if self.rulebook.find(&kept.definition.name).is_none() {
                self.rulebook.define(kept.definition.clone());
            }
        }
        for (mut member, number) in other.cast.into_iter().zip(self.free_numbers()) {
            let Creature { side, vitals, has_player, rules, .. } = member.who.creature;
            let profile = member.sheet.profile(vitals.max_hp, &mut self.rulebook);
            let profile = profile.map_err(|missing| Unplayable::NoSuchAbility(missing.to_string()))?;
            let fresh = Creature::new(side, self.rulebook.push_profile(Arc::new(profile)), vitals.max_hp);
            (member.who.number, member.who.creature) = (number, Creature { vitals, has_player, rules, ..fresh });
            self.cast.push(member);
        }
        Ok(())
    }

    fn free_numbers(&self) -> impl Iterator<Item = Who> + use<> {
        let taken: Vec<_> = self.cast.iter().map(|member| member.who.number).collect();
        (1..=u16::MAX).map(Who).filter(move |number| !taken.contains(number))
    }

    /// The name of the kind of monster that `typed` means.
    pub fn monster_called(&self, typed: &str) -> Result<String, Unplayable> {
        let mut kinds: Vec<_> = self.cast.iter().filter(|member| member.is_monster()).map(Member::kind).collect();
        kinds.dedup();
        let plain = |name: &str| name.trim().to_lowercase().replace('-', " ");
        if let Some(kind) = kinds.iter().find(|kind| plain(kind) == plain(typed)) {
            return Ok((*kind).to_owned());
        }
        let mend = match nearest(typed, kinds.iter().copied()) {
            Some(name) => format!("did you mean {name:?}?"),
            None if kinds.is_empty() => return Err(Unplayable::NoMonsters),
            None => format!("it has {}", kinds[..kinds.len().min(20)].join(", ")),
        };
        Err(Unplayable::NoSuchMonster { typed: typed.chars().take(100).collect(), mend })
    }

    /// The same fight with `count` of one kind of monster, each like the first.
    pub(super) fn with_count(&self, kind: &str, count: usize) -> Self {
        let is_kin = |member: &Member| member.is_monster() && member.kind() == kind;
        let mut changed = self.clone();
        let Some(place) = self.cast.iter().position(is_kin) else { return changed };
        changed.cast.retain(|member| !is_kin(member));
        let copies = changed.free_numbers().zip(1..=count).map(|(number, nth)| {
            let mut copy = self.cast[place].clone();
            (copy.who.number, copy.who.name) = (number, format!("{kind} {nth}"));
            copy.who.id = CombatantId::from(copy.who.name.as_str());
            copy.who.creature.effects.iter_mut().for_each(|effect| effect.frame.bearer = number);
            copy
        });
        changed.cast.splice(place..place, copies);
        changed
    }
}
