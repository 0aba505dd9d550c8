//! All that a creature could do with its turn, listed once before the first die.

use buckler_fifth::engine::{AbilityId, Declaration, Event, Fight, Frame, Known, Origin, Price, ProfileId, Scope, Who};
use buckler_fifth::language::{Area, Definition, Does, Kind, Part, Predicate, Shape, State, Step, Takes, Verb, Window};
use buckler_rules::d20::Conditions;

use super::value::Value;

/// How much is spent at a time of a pool whose user says how much.
const AMOUNTS: [u8; 3] = [1, 5, 20];
const MOST_OPTIONS: usize = 8;

/// One ability, with its slot and all else that its user decides but its targets.
#[derive(Clone)]
pub struct Move {
    /// With no user yet.
    pub frame: Frame,
    pub again: bool,
    /// It can be used again on later turns.
    pub goes_on: bool,
    pub takes: Takes,
    pub price: Price,
    pub aim: Aim,
    /// The most creatures that it catches.
    pub reach: usize,
    pub rays: usize,
    pub is_attack: bool,
    /// An attack that can be made several times with one action.
    pub is_weapon: bool,
    /// All that it can impose.
    pub conditions: Conditions,
    pub limit: Limit,
    /// It has no price and no limit.
    pub is_at_will: bool,
    /// Its steps ask how someone stands, so that `values` is only a guide.
    pub is_conditional: bool,
    /// On each kind of creature.
    pub values: Vec<Value>,
    /// There are foes to whom it can do nothing.
    pub is_selective: bool,
    /// It is one attack, which can hurt any foe, so its target need not be weighed.
    pub goes_by_tactics: bool,
    pub heals: bool,
    /// It is no part of a fight, as Hit Dice are not.
    pub is_for_rests: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Foes,
    Friends,
    User,
    /// Nothing that it does is of any use in this fight.
    Useless,
}

/// When the policy allows a move, besides being able to pay.
#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    None,
    /// No one drops a spell to concentrate on another.
    NotConcentrating,
    /// It is not cast anew while it lasts.
    NotSustained,
    Sustained,
    /// Likewise, and only to bring new foes into an area that harms them by itself.
    Refills,
    /// Those who save against a presence or a song are commonly immune afterwards.
    Once,
}

/// One way to spend part of a turn, as places among the moves.
pub struct Choice {
    /// The routine that names them, which is paid for first.
    pub routine: Option<usize>,
    pub moves: Vec<usize>,
    /// The most that it can be worth, while no friend needs healing.
    pub ceiling: f32,
    pub heals: bool,
}

impl Choice {
    fn new(routine: Option<usize>, moves: Vec<usize>) -> Self {
        Self { routine, moves, ceiling: f32::INFINITY, heals: false }
    }
}

#[derive(Default)]
pub struct Repertoire {
    pub moves: Vec<Move>,
    pub actions: Vec<Choice>,
    /// Each of those starts with an attack, so a lone one need not be weighed.
    pub only_attacks: bool,
    pub bonus_actions: Vec<Choice>,
    pub legendary: Vec<Choice>,
    /// What takes no part of a turn.
    pub free: Vec<Choice>,
    /// Single attacks, for those that an effect adds.
    pub weapons: Vec<Choice>,
}

impl Move {
    pub fn frame_of(&self, who: Who) -> Frame {
        Frame { bearer: who, caster: who, ..self.frame }
    }

    /// With no targets yet.
    #[inline(always)]
    pub fn declared_by(&self, by: Who) -> Declaration<'static> {
        let Frame { origin, slot, option, count, form, .. } = self.frame;
        Declaration {
            by,
            ability: origin.ability,
            slot,
            option,
            amount: count,
            form,
            again: self.again,
            ..Declaration::default()
        }
    }

    pub fn first_effect(&self) -> Origin {
        Origin { part: 1, ..self.frame.origin }
    }

    fn new(fight: &Fight, known: Known, frame: Frame, again: bool, area_targets: Option<usize>) -> Self {
        let (definition, event) = (fight.rulebook.definition(known.ability), Event::of(frame.caster));
        let count = |amount| fight.number(amount, Scope::new(&frame, &event)).clamp(1, 100) as usize;
        let in_area = definition.area.map(|area| area_targets.unwrap_or_else(|| usually_catches(area)));
        let price = if again { Price::default() } else { fight.price(known, frame.slot, frame.count.max(1) as u8) };
        let takes = definition.again.as_ref().filter(|_| again).map_or(definition.takes, |again| again.takes);
        let is_free = price == Price::default();
        let attack = definition.steps(again).iter().find_map(Step::attack);
        let limit = limit(definition, again, takes, is_free);
        Self {
            frame,
            again,
            goes_on: !again && definition.again.is_some(),
            takes,
            price,
            aim: Aim::Useless,
            reach: definition.targets.as_ref().map(count).or(in_area).unwrap_or(1),
            rays: definition.rays.as_ref().map_or(1, count),
            is_attack: attack.is_some(),
            is_weapon: attack.is_some_and(|it| !it.spell) && definition.spell.is_none() && is_free,
            conditions: definition.lastings().iter().fold(Conditions::EMPTY, |all, it| all.union(it.conditions)),
            limit,
            is_at_will: is_free && limit == Limit::None,
            is_conditional: definition.has(|part| matches!(part, Part::Step(step) if step.only_if.iter().any(varies)))
                || definition
                    .has(|part| matches!(part, Part::Step(Step { does: Does::Roll(it), .. }) if it.weakest_first))
                || definition.affects.iter().any(varies)
                || cures(definition),
            values: Vec::new(),
            is_selective: false,
            goes_by_tactics: false,
            heals: definition
                .has(|part| matches!(part, Part::Step(Step { does: Does::Heal(_) | Does::Do(Verb::Revive), .. }))),
            is_for_rests: takes == Takes::Nothing && is_for_rests(definition),
        }
    }
}

fn limit(definition: &Definition, again: bool, takes: Takes, is_free: bool) -> Limit {
    let harms_by_itself = || {
        definition.zone.is_some()
            || definition
                .has(|part| matches!(part, Part::Trigger(it) if matches!(it.on, Window::TurnStart | Window::TurnEnd)))
    };
    match () {
        _ if again && takes == Takes::Nothing && harms_by_itself() => Limit::Refills,
        _ if again => Limit::Sustained,
        _ if definition.concentration => Limit::NotConcentrating,
        _ if definition.again.is_some() => Limit::NotSustained,
        _ if is_free && definition.area.is_some() && !definition.has(deals_damage) => Limit::Once,
        _ => Limit::None,
    }
}

/// Whether all that it does is to end conditions.
pub fn cures(definition: &Definition) -> bool {
    !definition.then.is_empty() && definition.then.iter().all(|step| matches!(step.does, Does::Remove(_)))
}

/// Of what takes no part of a turn: an action that only heals, or whatever only gives back slots.
fn is_for_rests(definition: &Definition) -> bool {
    match &definition.then[..] {
        [Step { does: Does::Heal(_), .. }] => definition.kind() == Kind::Action && definition.legendary == 0,
        [Step { does: Does::Regain(step), .. }] => step.slot.is_some(),
        _ => false,
    }
}

pub fn deals_damage(part: Part) -> bool {
    match part {
        Part::Step(Step { does: Does::Attack(attack), .. }) => attack.damage.is_some(),
        Part::Step(Step { does: Does::Save(save), .. }) => save.damage.is_some(),
        Part::Step(step) => matches!(step.does, Does::Damage(_) | Does::Strike(_)),
        _ => false,
    }
}

/// Whether a predicate on a step may change in the course of a fight.
fn varies(predicate: &Predicate) -> bool {
    match predicate {
        Predicate::Bearer(state) | Predicate::Source(state) | Predicate::Target(state) => {
            !matches!(state, State::Type(_) | State::MayBe(_) | State::Friend)
        }
        Predicate::AtLeast(_) | Predicate::Equal(_) => true,
        Predicate::Not(other) => varies(other),
        Predicate::Any(others) | Predicate::All(others) => others.iter().any(varies),
        _ => false,
    }
}

/// How many foes an area of this size catches when there is no map.
fn usually_catches(area: Area) -> usize {
    let feet_for_each = match area.shape {
        Shape::Line => 30,
        Shape::Cone => 10,
        _ => 5,
    };
    area.feet.div_ceil(feet_for_each).max(1) as usize
}

/// Each ability that a creature can use on its turn or as a legendary action, in each way that it can.
pub fn moves_of(fight: &Fight, who: Who, forms: &[(AbilityId, ProfileId)], area_targets: Option<usize>) -> Vec<Move> {
    let (profile, mut moves) = (fight.profile(who), Vec::new());
    for &known in &profile.abilities {
        let definition = fight.rulebook.definition(known.ability);
        if definition.steps(true).is_empty() && definition.routines.is_empty() {
            continue;
        }
        let lowest = known.level.unwrap_or(0).max(definition.level());
        let has_a_choice = lowest > 0 && !known.innate && profile.counts_slots && definition.spell.is_some();
        let slots = lowest..=if has_a_choice { 9 } else { lowest };
        let form = forms.iter().find(|(of, _)| *of == known.ability).map(|(_, form)| *form).unwrap_or_default();
        let any_amount = definition.pool.as_ref().is_some_and(|pool| pool.any_amount);
        for slot in slots.filter(|slot| !has_a_choice || fight.has_slot(who, *slot)) {
            let amounts = if any_amount { &AMOUNTS[..] } else { &[0] };
            let options = 0..definition.options.len().clamp(1, MOST_OPTIONS) as u8;
            for (&amount, option) in amounts.iter().flat_map(|amount| options.clone().map(move |it| (amount, it))) {
                let (count, held) = (amount.into(), definition.concentration);
                let frame = Frame { slot, option, count, form, held, ..fight.frame(who, known.ability) };
                moves.push(Move::new(fight, known, frame, false, area_targets));
                moves.extend(
                    definition
                        .again
                        .as_ref()
                        .filter(|again| again.picks || option == 0)
                        .map(|_| Move::new(fight, known, frame, true, area_targets)),
                );
            }
        }
    }
    moves.retain(|it| fight.can_pay(who, &it.price) && (it.price.legendary == 0 || profile.legendary.is_some()));
    moves
}

impl Repertoire {
    /// Files each move that is of any use under the part of the turn that it takes.
    pub fn new(fight: &Fight, who: Who, mut moves: Vec<Move>) -> Self {
        // Another option that comes to the same need not be weighed.
        moves.dedup_by(|later, first| {
            let is_same = |it: &Move| (it.frame.origin, it.again, it.price, it.is_conditional);
            is_same(later) == is_same(first) && !first.is_conditional && later.values == first.values
        });
        let mut all = Self { moves, ..Self::default() };
        for place in 0..all.moves.len() {
            let it = &all.moves[place];
            let routines = &fight.rulebook.definition(it.frame.origin.ability).routines;
            let routine = |names| Choice::new(Some(place), all.named(fight, names, true));
            let mut choices: Vec<_> = routines.iter().map(|names| routine(names)).collect();
            choices.retain(|choice| !choice.moves.is_empty());
            if it.aim != Aim::Useless && !all.is_rationed(fight, it) {
                let repeats = it.is_weapon && it.takes == Takes::Action;
                let times = if repeats { fight.profile(who).attacks_per_turn.max(1) } else { 1 };
                choices.push(Choice::new(None, vec![place; times.into()]));
                all.weapons.extend(repeats.then(|| Choice::new(None, vec![place])));
            }
            match it.takes {
                _ if it.is_for_rests => {}
                _ if it.price.legendary > 0 => all.legendary.extend(choices),
                Takes::Action => all.actions.extend(choices),
                Takes::BonusAction => all.bonus_actions.extend(choices),
                // Any other is a trait or a lair action, whose moment only its words give.
                Takes::Nothing if it.again || it.aim == Aim::User => all.free.extend(choices),
                _ => {}
            }
        }
        all.only_attacks = all.actions.iter().all(|choice| all.moves[choice.moves[0]].is_attack);
        all
    }

    /// Puts the choices that can be worth the most first, so that few others need be weighed.
    pub fn rank(&mut self, ceiling: impl Fn(&Move) -> f32) {
        let ceilings: Vec<_> = self.moves.iter().map(ceiling).collect();
        for choices in
            [&mut self.actions, &mut self.bonus_actions, &mut self.legendary, &mut self.weapons, &mut self.free]
        {
            for choice in choices.iter_mut() {
                choice.ceiling = choice.moves.iter().map(|place| ceilings[*place]).sum();
                choice.heals = choice.moves.iter().any(|place| self.moves[*place].heals);
            }
            choices.sort_by(|one, other| other.ceiling.total_cmp(&one.ceiling));
        }
    }

    /// Whether a spell is listed as free only because an action that has uses of its own casts it.
    fn is_rationed(&self, fight: &Fight, it: &Move) -> bool {
        let definition = |it: &Move| fight.rulebook.definition(it.frame.origin.ability);
        let limited = self.moves.iter().filter(|other| other.price.pool.is_some() && other.price.legendary == 0);
        let mut names = limited.flat_map(|other| definition(other).routines.iter().flatten());
        let is_free = it.price == Price::default() && !it.again;
        is_free && definition(it).spell.is_some() && names.any(|name| definition(it).is_called(name))
    }

    /// The moves that a routine names. One of them may be a routine itself, as in a legendary Multiattack.
    fn named(&self, fight: &Fight, names: &[String], may_nest: bool) -> Vec<usize> {
        let definition = |it: &Move| fight.rulebook.definition(it.frame.origin.ability);
        let place_of = |name: &String| self.moves.iter().position(|it| definition(it).is_called(name));
        let expand = |place: usize| match definition(&self.moves[place]).routines.first() {
            _ if self.moves[place].aim != Aim::Useless => vec![place],
            Some(inner) if may_nest => self.named(fight, inner, false),
            _ => Vec::new(),
        };
        names.iter().filter_map(place_of).flat_map(expand).collect()
    }

    /// Every move that it may ever make.
    pub fn played(&self) -> impl Iterator<Item = &Move> + Clone {
        let choices = [&self.actions, &self.bonus_actions, &self.legendary, &self.free].into_iter().flatten();
        choices.flat_map(|choice| choice.routine.iter().chain(&choice.moves)).map(|place| &self.moves[*place])
    }
}
