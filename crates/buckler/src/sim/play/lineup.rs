//! Everyone in a fight, with all that can be worked out about them before the first die.

use std::sync::Arc;

use buckler_fifth::engine::{AbilityId, Creature, Effect, Event, Fight, ProfileId, Rulebook, Scope, Side, Who};
use buckler_fifth::language::{Does, Part, Step, Verb, Whom};
use buckler_rules::d20::{Condition, Conditions};

use super::repertoire::{Aim, Choice, Move, Repertoire, cures, deals_damage, moves_of};
use super::value::{Appraiser, Pace, Value};
use super::worth::LASTING_USES;
use crate::games::fifth::{Simulation, Tactics};

/// The heroes and their allies, as an index into what each team has.
pub const PARTY: usize = 0;
pub const MONSTERS: usize = 1;

pub struct Entrant {
    pub who: Who,
    pub creature: Creature,
    /// What it has rolled, if it has.
    pub initiative: Option<i32>,
    /// Whether it keeps to the back rank, if its sheet says.
    pub is_in_back: Option<bool>,
    /// The form that each of its abilities usually gives.
    pub forms: Vec<(AbilityId, ProfileId)>,
}

pub struct Lineup {
    pub rulebook: Arc<Rulebook>,
    /// In turn order, if turns have started.
    pub entrants: Vec<Entrant>,
    /// The place among them of the one acting.
    pub acting: Option<usize>,
    pub round_limit: u32,
    pub tactics: [Tactics; 2],
    pub teams: [Vec<Who>; 2],
    /// Those with legendary actions.
    pub(super) legendary: Vec<Who>,
    /// Whether each team has any way to hurt the other.
    pub can_hurt: [bool; 2],
    /// The conditions that anyone would be rid of.
    pub harmful: Conditions,
    /// What each team deals in a usual round.
    pub(super) deals: [f32; 2],
    /// The action by which anyone gets free.
    pub(super) escape: Option<AbilityId>,
    /// By number.
    back_rank: Vec<bool>,
    kinds: Vec<Kind>,
    /// By number: the place of each one's kind, in its own form.
    kind_of: Vec<usize>,
}

/// Creatures of one side with one profile.
struct Kind {
    side: Side,
    profile: ProfileId,
    forms: Vec<(AbilityId, ProfileId)>,
    pace: Pace,
    repertoire: Repertoire,
}

impl Kind {
    fn new(side: Side, profile: ProfileId, forms: &[(AbilityId, ProfileId)]) -> Self {
        Self { side, profile, forms: forms.to_vec(), pace: Pace::default(), repertoire: Repertoire::default() }
    }
}

impl Lineup {
    pub fn new(rulebook: Arc<Rulebook>, entrants: Vec<Entrant>, acting: Option<usize>, assumed: &Simulation) -> Self {
        let numbers = entrants.iter().map(|it| usize::from(it.who.0) + 1).max().unwrap_or(1);
        let (mut kinds, mut kind_of, mut teams) = (Vec::<Kind>::new(), vec![0; numbers], [vec![], vec![]]);
        for Entrant { who, creature, forms, .. } in &entrants {
            let (side, profile) = (creature.side, creature.own_profile());
            teams[side.team()].push(*who);
            let is_it = |kind: &Kind| kind.side == side && rulebook.profile(kind.profile) == rulebook.profile(profile);
            kind_of[usize::from(who.0)] = kinds.iter().position(is_it).unwrap_or_else(|| {
                kinds.push(Kind::new(side, profile, forms));
                kinds.len() - 1
            });
        }
        for Entrant { creature, forms, .. } in &entrants {
            let present = creature.own_form.as_ref().map(|_| (creature.side, creature.profile));
            // A form can be laid on a foe too.
            let later = forms.iter().flat_map(|(_, form)| [Side::Hero, Side::Monster].map(|side| (side, *form)));
            for (side, form) in present.into_iter().chain(later) {
                if !kinds.iter().any(|kind| (kind.side.team(), kind.profile) == (side.team(), form)) {
                    kinds.push(Kind::new(side, form, &[]));
                }
            }
        }
        let escapes = |step: &Step| step.does == Does::Do(Verb::Escape) && step.to == Whom::Bearer;
        let escape = rulebook.kept().position(|kept| matches!(&kept.definition.then[..], [step] if escapes(step)));
        let mut lineup = Self {
            rulebook,
            entrants,
            acting,
            round_limit: assumed.round_limit,
            tactics: [assumed.party_tactics, assumed.monster_tactics],
            teams,
            legendary: Vec::new(),
            can_hurt: [false; 2],
            harmful: Conditions::EMPTY,
            deals: [1.0; 2],
            escape: escape.map(|place| AbilityId(place as u32)),
            back_rank: vec![false; numbers],
            kinds,
            kind_of,
        };
        lineup
            .appraise([assumed.party_area_targets, assumed.monster_area_targets].map(|it| it.or(assumed.area_targets)));
        for entrant in &lineup.entrants {
            let kind = &lineup.kinds[lineup.kind_as(entrant.who, &entrant.creature)];
            lineup.back_rank[usize::from(entrant.who.0)] =
                entrant.is_in_back.unwrap_or_else(|| lineup.fights_from_afar(kind));
        }
        lineup
    }

    pub fn is_in_back(&self, who: Who) -> bool {
        self.back_rank[usize::from(who.0)]
    }

    /// Whether the most that it can deal at will, it deals with no melee attack.
    fn fights_from_afar(&self, kind: &Kind) -> bool {
        let (mut melee, mut other) = (0.0, 0.0);
        for choice in &kind.repertoire.actions {
            let moves = choice.moves.iter().map(|place| &kind.repertoire.moves[*place]).filter(|it| it.is_at_will);
            let harm = |it: &Move| self.on_foes(kind, it).map(|value| value.target.harm).fold(0.0, f32::max);
            let is_melee =
                |it: &Move| self.rulebook.definition(it.frame.origin.ability).attack().is_some_and(|it| !it.ranged);
            let most: &mut f32 = if moves.clone().any(is_melee) { &mut melee } else { &mut other };
            *most = most.max(moves.map(|it| harm(it) * it.rays as f32).sum());
        }
        other > melee
    }

    /// The most foes that any of a team's areas catches, of those whose size decides it.
    pub fn widest_area(&self, team: usize) -> Option<usize> {
        let moves = self.kinds.iter().filter(|kind| kind.side.team() == team).flat_map(|kind| kind.repertoire.played());
        let goes_by_size = |it: &&Move| {
            let definition = self.rulebook.definition(it.frame.origin.ability);
            it.aim == Aim::Foes && definition.area.is_some() && definition.targets.is_none()
        };
        moves.filter(goes_by_size).map(|it| it.reach).max()
    }

    /// The fight before its first simulated turn.
    pub fn opening(&self) -> Fight<'_> {
        let mut fight = Fight::new(&self.rulebook, self.entrants.iter().map(|it| (it.who, it.creature.clone())));
        (fight.simulated, fight.in_turns) = (true, true);
        fight
    }

    #[inline]
    pub(super) fn kind(&self, fight: &Fight, who: Who) -> usize {
        self.kind_as(who, fight.creature(who))
    }

    #[inline]
    fn kind_as(&self, who: Who, creature: &Creature) -> usize {
        let form = creature.own_form.as_ref().and_then(|_| self.kind_with(creature.side, creature.profile));
        form.unwrap_or(self.kind_of[usize::from(who.0)])
    }

    #[cold]
    fn kind_with(&self, side: Side, profile: ProfileId) -> Option<usize> {
        self.kinds.iter().position(|kind| (kind.side.team(), kind.profile) == (side.team(), profile))
    }

    pub(super) fn pace(&self, fight: &Fight, who: Who) -> Pace {
        self.kinds[self.kind(fight, who)].pace
    }

    fn with_appraiser<T>(&self, fight: &Fight, work: impl FnOnce(Appraiser) -> T) -> T {
        let pace = |who, profile| {
            let form =
                (profile != fight.creature(who).profile).then(|| self.kind_with(fight.creature(who).side, profile));
            form.flatten().map_or_else(|| self.pace(fight, who), |kind| self.kinds[kind].pace)
        };
        work(Appraiser { fight, pace: &pace })
    }

    /// What an effect gains its bearer.
    pub(super) fn effect(&self, fight: &Fight, Effect { frame, .. }: &Effect) -> f32 {
        let (lasting, event) = (fight.rulebook.lasting(frame.origin), fight.event(frame, frame.bearer));
        lasting.map_or(0.0, |lasting| self.with_appraiser(fight, |it| it.effect(lasting, frame, &event)))
    }

    #[inline]
    pub fn repertoire(&self, fight: &Fight, who: Who) -> &Repertoire {
        &self.kinds[self.kind(fight, who)].repertoire
    }

    /// What a move would come to on a target, as the fight stands.
    #[inline]
    pub(super) fn value(&self, fight: &Fight, who: Who, it: &Move, target: Who) -> Value {
        if !it.is_conditional {
            return it.values[self.kind(fight, target)];
        }
        self.with_appraiser(fight, |appraiser| appraiser.using(steps_of(fight, it), &it.frame_of(who), target))
    }

    /// Values every move in a fight with one fresh creature of each kind. What an effect is worth depends on how much
    /// everyone deals, so damage is settled in a first pass.
    fn appraise(&mut self, area_targets: [Option<usize>; 2]) {
        let rulebook = Arc::clone(&self.rulebook);
        let fresh = |kind: &Kind| Creature::new(kind.side, kind.profile, rulebook.profile(kind.profile).full_hp.max(1));
        let mut fight = Fight::new(&rulebook, (1..).map(Who).zip(self.kinds.iter().map(fresh)));
        fight.simulated = true;
        for _ in 0..2 {
            for (place, who) in fight.everyone().enumerate() {
                let kind = &self.kinds[place];
                let mut moves = moves_of(&fight, who, &kind.forms, area_targets[kind.side.team()]);
                moves.iter_mut().for_each(|it| self.appraise_move(&fight, who, it));
                self.kinds[place].repertoire = Repertoire::new(&fight, who, moves);
            }
            self.set_paces();
        }
        for place in 0..self.kinds.len() {
            let mut repertoire = std::mem::take(&mut self.kinds[place].repertoire);
            repertoire.rank(|it| self.ceiling(&self.kinds[place], it));
            self.kinds[place].repertoire = repertoire;
        }

        let is_present = |place: usize| self.entrants.iter().any(|it| self.kind_of[usize::from(it.who.0)] == place);
        let present: Vec<_> = (0..self.kinds.len()).filter(|place| is_present(*place)).collect();
        for (kind, who) in present.into_iter().map(|place| (&self.kinds[place], Who(place as u16 + 1))) {
            let harms = |it: &Move| {
                let may_harm = it.is_conditional || it.frame.form != ProfileId::default();
                may_harm || self.on_foes(kind, it).any(|value| value.target.harm > 0.0)
            };
            let lingers = |part: Part| matches!(part, Part::Trigger(_));
            let mut known = fight.profile(who).abilities.iter().map(|known| rulebook.definition(known.ability));
            let can_hurt =
                kind.repertoire.played().any(harms) || known.any(|it| it.has(lingers) && it.has(deals_damage));
            self.can_hurt[kind.side.team()] |= can_hurt;
        }
        let (frame, event) = (fight.frame(Who(1), Default::default()), Event::of(Who(1)));
        let appraiser = Appraiser { fight: &fight, pace: &|_, _| Pace::default() };
        let is_harmful = |condition: &Condition| appraiser.condition(*condition, Scope::new(&frame, &event), 1.0) < 0.0;
        self.harmful = Condition::ALL.iter().copied().filter(is_harmful).collect();
        let has_any = |who: &Who| !self.kinds[self.kind_of[usize::from(who.0)]].repertoire.legendary.is_empty();
        self.legendary = self.entrants.iter().map(|it| it.who).filter(has_any).collect();
    }

    /// The most that a move can be worth while no friend needs healing.
    fn ceiling(&self, user: &Kind, it: &Move) -> f32 {
        if it.is_conditional {
            return if it.heals && it.aim == Aim::Friends { 0.0 } else { f32::INFINITY };
        }
        let most = |values: &mut dyn Iterator<Item = f32>| values.fold(0.0, f32::max);
        let (team, each) = match it.aim {
            Aim::Foes => {
                let mut gains = self.on_foes(user, it).map(|it| it.target.harm - it.target.effects.min(0.0));
                (1 - user.side.team(), most(&mut gains))
            }
            _ => (user.side.team(), most(&mut it.values.iter().map(|it| it.target.effects))),
        };
        let times =
            (it.reach.min(self.teams[team].len()) * it.rays) as f32 * if it.goes_on { LASTING_USES } else { 1.0 };
        each * times + most(&mut it.values.iter().map(|it| it.user.effects))
    }

    fn appraise_move(&self, fight: &Fight, who: Who, it: &mut Move) {
        let kind = |who: Who| &self.kinds[usize::from(who.0) - 1];
        let pace = |who, profile| self.kind_with(kind(who).side, profile).map_or(kind(who), |it| &self.kinds[it]).pace;
        let (appraiser, steps) = (Appraiser { fight, pace: &pace }, steps_of(fight, it));
        it.values = fight.everyone().map(|target| appraiser.using(steps, &it.frame, target)).collect();

        let harms = |value: Value| value.target.harm > value.target.effects;
        let helps =
            |value: Value| value.target.healing + value.target.effects + value.target.revival > value.target.harm;
        let helps_its_user = it.values.iter().any(|value| value.user.healing + value.user.effects > value.user.harm);
        let mut on_friends = fight.everyone().zip(&it.values).filter(|(other, _)| fight.are_friends(who, *other));
        let definition = fight.rulebook.definition(it.frame.origin.ability);
        let marks = helps_its_user && definition.lastings().iter().any(|lasting| lasting.marks);
        let may_harm = it.is_conditional && (it.is_attack || definition.has(deals_damage));
        it.is_selective = !marks && (it.is_conditional || !self.on_foes(kind(who), it).all(harms));
        it.aim = match () {
            _ if marks || may_harm || self.on_foes(kind(who), it).any(harms) => Aim::Foes,
            _ if cures(definition) || on_friends.any(|(_, value)| helps(*value)) => Aim::Friends,
            _ if helps_its_user && !steps.iter().any(Step::reaches_a_target) => Aim::User,
            _ if it.is_conditional && !steps.iter().any(Step::reaches_a_target) => Aim::User,
            _ if it.is_conditional && it.heals => Aim::Friends,
            _ if it.is_conditional => Aim::Foes,
            _ => Aim::Useless,
        };
        it.goes_by_tactics = it.aim == Aim::Foes && it.is_attack && !it.is_selective && (it.reach, it.rays) == (1, 1);
    }

    fn on_foes(&self, user: &Kind, it: &Move) -> impl Iterator<Item = Value> {
        let team = user.side.team();
        self.kinds.iter().zip(&it.values).filter(move |(kind, _)| kind.side.team() != team).map(|(_, value)| *value)
    }

    /// Each kind deals what its best action does, and shares what the other team deals.
    fn set_paces(&mut self) {
        for place in 0..self.kinds.len() {
            let (kind, moves) = (&self.kinds[place], &self.kinds[place].repertoire.moves);
            let deals = |it: &Move| {
                let most = self.on_foes(kind, it).map(|value| value.target.harm).fold(0.0, f32::max);
                let is_limited = it.price != Default::default() || it.again;
                most * it.rays as f32 / if is_limited { 2.0 } else { 1.0 }
            };
            let pace = |choice: &Choice| {
                let moves = choice.moves.iter().map(|place| &moves[*place]);
                let attacks = moves.clone().filter(|it| it.is_attack).map(|it| it.rays as f32).sum();
                Pace { deals: moves.map(deals).sum::<f32>().max(0.1), attacks, ..Pace::default() }
            };
            let best = kind.repertoire.actions.iter().map(pace).max_by(|one, other| one.deals.total_cmp(&other.deals));
            self.kinds[place].pace = best.unwrap_or(Pace { deals: 0.1, attacks: 0.0, ..Pace::default() });
        }
        self.deals = [0.0; 2];
        for Entrant { who, creature, .. } in &self.entrants {
            self.deals[creature.side.team()] += self.kinds[self.kind_as(*who, creature)].pace.deals;
        }
        for kind in &mut self.kinds {
            let team = kind.side.team();
            kind.pace.takes = self.deals[1 - team] / self.teams[team].len() as f32;
        }
    }
}

/// A spell that only readies something, such as a blade, is worth what is then done with it.
fn steps_of<'r>(fight: &Fight<'r>, it: &Move) -> &'r [Step] {
    let definition = fight.rulebook.definition(it.frame.origin.ability);
    definition.steps(it.again || definition.then.is_empty())
}
