//! Proves an ability's mirror fair: every way that it can end has the same chance under a rule set as in ordinary 5e.
//!
//! It is given to a hero, and then to a monster. Its holder uses it, and from each state that this leaves, the two trade
//! attacks and saving throws and take their turns. Every offer is taken, and damage comes off HP at its average.

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Edition, RuleSet};

use super::branches::{Branches, Path, Unrolled, Weighted};
use super::duel::aimed_at;
use super::{Duel, Duelist, Error, Offers};
use crate::engine::{AbilityId, Creature, Declaration, Engine, Fight, Moment, Outcome, Rulebook, Settings, Side, Who};
use crate::language::{Definition, Part, Predicate, Window};
use crate::sheet::{Action, SaveEffect, Sheet};

const HP: i32 = 200;
/// The most replays of any one move.
const MOST_BRANCHES: u32 = 20_000;
/// The most states after its use that an ability is tried from.
const MOST_STATES: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Finding {
    /// The endings whose chances were compared.
    pub cases: u64,
    pub mismatches: u64,
}

pub struct Auditor {
    rulebook: Rulebook,
    duelist: Duelist,
    melee: AbilityId,
    ranged: AbilityId,
    /// In the order of the six abilities.
    saves: Vec<AbilityId>,
}

type Creatures = Vec<(Who, Creature)>;
type Ending = (Option<Outcome>, Vec<Unrolled>, Creatures);

#[derive(Clone, Copy)]
enum Move {
    Use(Declaration<'static>),
    /// The same, on someone with 1 HP.
    Finish(Declaration<'static>),
    Turn(Who),
}

impl Auditor {
    pub fn new(edition: Edition, rules: RuleSet) -> Self {
        let mut rulebook = Rulebook::new(edition, rules, Settings::default());
        let mut keep = |action: Action| rulebook.keep(action.definition());
        let weapon =
            Action { bonus: Some(5), damage: Some(Expr::dice(2, 8).labelled("slashing")), ..Action::default() };
        let (melee, ranged) = (keep(weapon.clone()), keep(Action { ranged: true, ..weapon }));
        let blast = |ability: &Ability| {
            let damage = Some(Expr::dice(4, 6).labelled("fire"));
            let save = Some(SaveEffect { damage, half: true, ..SaveEffect::new(*ability) });
            // It is a spell, so that what answers a casting is tried too.
            let spell = Some(crate::language::Spell { level: 4 });
            rulebook.keep(Definition { spell, ..Action { save, ..Action::default() }.definition() })
        };
        let saves = Ability::ALL.iter().map(blast).collect();
        let each = |figure| Ability::ALL.iter().map(|ability| (*ability, figure)).collect();
        let sheet = Sheet {
            ac: 15,
            level: 5,
            saves: each(2),
            scores: each(14),
            spell_dc: Some(14),
            creature_type: "humanoid".into(),
            ..Sheet::default()
        };
        Self { rulebook, duelist: Duelist { sheet, hp: Some(HP), ..Duelist::default() }, melee, ranged, saves }
    }

    pub fn audit(&self, definition: &Definition) -> Result<Finding, Error> {
        let mut rulebook = self.rulebook.clone();
        let ability = rulebook.define(definition.clone());
        let holder = Duelist { given: vec![definition.name.clone()], ..self.duelist.clone() };
        let mut finding = Finding::default();
        for (who, hero, monster) in [(Duel::HERO, &holder, &self.duelist), (Duel::MONSTER, &self.duelist, &holder)] {
            let duel = Duel::new(rulebook.clone(), hero, monster).expect("its one ability has just been defined");
            let classic = &mut duel.rulebook.clone();
            classic.rules = RuleSet::CLASSIC;
            let mut compare = |state: &Creatures, play: Move| {
                let ours = endings(&duel.rulebook, state, play)?;
                finding.count(&ours, &endings(classic, state, play)?);
                Ok::<_, Error>(ours)
            };

            let start = opening(&duel, who, ability);
            let has_own_rules = !definition.modifiers.is_empty() || !definition.triggers.is_empty();
            let mut states: Vec<_> = has_own_rules.then(|| start.clone()).into_iter().collect();
            for declared in uses(&duel, who, ability) {
                for ((.., state), _) in compare(&start, Move::Use(declared))? {
                    let has_effects = state.iter().any(|(_, creature)| !creature.effects.is_empty());
                    if has_effects && !states.iter().any(|earlier| have_the_same_effects(earlier, &state)) {
                        states.push(state);
                    }
                }
            }
            let moves = self.moves(&duel, definition);
            for state in states.iter().take(MOST_STATES) {
                moves.iter().try_for_each(|play| compare(state, *play).map(drop))?;
            }
        }
        Ok(finding)
    }

    /// What each duelist does that the ability could bear on. The conditions that it lays have their own audit.
    fn moves(&self, duel: &Duel, definition: &Definition) -> Vec<Move> {
        let has_rules = definition.has(|part| matches!(part, Part::Modifier(_) | Part::Trigger(_)));
        let listens =
            |windows: &[Window]| definition.has(|part| matches!(part, Part::Trigger(it) if windows.contains(&it.on)));
        let asks = |is_it: &dyn Fn(&Predicate) -> bool| {
            definition.has(|part| matches!(part, Part::Predicate(it) if is_it(it)))
        };

        let mut abilities = Vec::new();
        if has_rules {
            let is_asked_for = |save| asks(&|it| matches!(it, Predicate::Save(saves) if saves.contains(save)));
            let saves = Ability::ALL.iter().filter(|save| **save == Ability::Dex || is_asked_for(**save));
            abilities.extend(saves.map(|save| self.saves[*save as usize]).chain([self.melee]));
            abilities.extend(
                asks(&|it| matches!(it, Predicate::Ranged | Predicate::Melee | Predicate::Within5ft))
                    .then_some(self.ranged),
            );
        }
        let has_turns = listens(&[Window::TurnStart, Window::TurnEnd, Window::Ended])
            || definition.zone.is_some()
            || definition.lastings().iter().any(|lasting| lasting.repeats.is_some());
        let mut moves = Vec::new();
        for who in [Duel::HERO, Duel::MONSTER] {
            let declare = |ability| duel.declare(who, ability, Default::default());
            moves.extend(abilities.iter().map(|ability| Move::Use(declare(*ability))));
            moves.extend(listens(&[Window::Dropping, Window::Died]).then(|| Move::Finish(declare(self.melee))));
            moves.extend(has_turns.then_some(Move::Turn(who)));
        }
        moves
    }
}

/// The duelists, of whom the ability's fact holds, and a friend for its holder if it asks for one.
fn opening(duel: &Duel, holder: Who, ability: AbilityId) -> Creatures {
    let mut creatures = duel.creatures.clone();
    creatures.iter_mut().for_each(|(_, creature)| creature.facts.push((ability, true)));
    if duel.rulebook.definition(ability).has(|part| matches!(part, Part::Predicate(Predicate::HasAlly))) {
        let side = if holder == Duel::HERO { Side::Ally } else { Side::Monster };
        creatures.push((Who(3), Creature::new(side, duel.fresh().creature(Duel::foe_of(holder)).profile, HP)));
    }
    creatures
}

/// With each of its options, and again if that differs.
fn uses(duel: &Duel, by: Who, ability: AbilityId) -> Vec<Declaration<'static>> {
    let definition = duel.rulebook.definition(ability);
    let usual = Declaration {
        targets: aimed_at(duel.used_on(by, ability).unwrap_or(Duel::foe_of(by))),
        amount: 5,
        form: duel.creatures[0].1.profile,
        ..duel.declare(by, ability, Default::default())
    };
    let options = if definition.then.is_empty() { 0 } else { definition.options.len().max(1) };
    let again = definition.again.iter().filter(|again| !again.then.is_empty());
    let again = again.map(|_| Declaration { again: true, targets: aimed_at(Duel::foe_of(by)), ..usual });
    (0..options).map(|option| Declaration { option: option as u8, ..usual }).chain(again).collect()
}

fn have_the_same_effects(one: &Creatures, other: &Creatures) -> bool {
    one.iter().zip(other).all(|((_, one), (_, other))| one.effects == other.effects)
}

fn endings(rulebook: &Rulebook, state: &Creatures, play: Move) -> Result<Weighted<Ending>, Error> {
    let mut start = Fight::new(rulebook, state.iter().cloned());
    let target = match play {
        Move::Use(declared) | Move::Finish(declared) => declared.targets[0].who,
        Move::Turn(who) => who,
    };
    if matches!(play, Move::Finish(_)) {
        start.change(target, |creature| (creature.vitals.hp, creature.vitals.temp_hp) = (1, 0));
    }
    let (mut fight, mut branches) = (start.clone(), Branches::new(target, &Offers::All, MOST_BRANCHES));
    branches.deals_averages = true;
    branches.each(|branches| {
        fight.reset_to(&start);
        branches.path = Path::default();
        let mut engine = Engine::new(&mut fight, branches);
        match play {
            Move::Use(declared) | Move::Finish(declared) => engine.play(&declared),
            Move::Turn(who) => {
                engine.count_down(who);
                engine.play_turn(who, Moment::Start);
                engine.play_turn(who, Moment::End);
            }
        }
        let creatures = fight.everyone().map(|who| (who, fight.creature(who).clone())).collect();
        (branches.path.outcome(), std::mem::take(&mut branches.path.damage), creatures)
    })
}

impl Finding {
    fn count(&mut self, ours: &Weighted<Ending>, ordinary: &Weighted<Ending>) {
        let total = |all: &Weighted<Ending>| all.iter().map(|(_, weight)| u128::from(*weight)).sum::<u128>();
        let weight_in = |all: &Weighted<Ending>, wanted: &Ending| {
            all.iter().find(|(ending, _)| ending == wanted).map_or(0, |(_, weight)| u128::from(*weight))
        };
        let only_ordinary = ordinary.iter().filter(|(ending, _)| weight_in(ours, ending) == 0);
        for (ending, _) in ours.iter().chain(only_ordinary) {
            let is_fair = weight_in(ours, ending) * total(ordinary) == weight_in(ordinary, ending) * total(ours);
            self.cases += 1;
            self.mismatches += u64::from(!is_fair);
        }
    }
}
