//! Describes a need that waits, for the GM and for the player who is asked.

use buckler_dice::Expr;
use buckler_fifth::engine::{
    AbilityId, Breakdown, ChoiceNeed, D20, D20Need, DiceFor, DiceNeed, Event, Fight, Outcome, Purpose, Response, Scope,
    Side, Test, Who,
};
use buckler_fifth::language::{Change, Does, Trigger, Verb, Window};
use buckler_rules::d20::{AttackOutcome, CheckOutcome, Contest, Edge, MonsterDamage, SaveOutcome};

use super::{HAND_TO_GM, PASS, Sum, TableDriver, choices::Offered, is_brief};
use crate::games::fifth::work::{Ask, Held};
use crate::games::fifth::{Choice, D20View, PromptKind, PromptView};
use crate::table::{Cause, CombatantId, PromptId};

#[derive(Debug, Clone)]
pub struct Prompt {
    pub gm: PromptView,
    pub player: PromptView,
    /// The hero whose player answers. With none, only the GM sees it.
    pub seat: Option<CombatantId>,
    pub work: PromptId,
    pub cause: Option<Cause>,
    /// The place of the one target of that work that it is about.
    pub place: Option<u16>,
    /// The key of the d20 that it rolls or answers.
    pub roll: Option<PromptId>,
    pub test: Option<Test>,
    /// If that d20 has not been rolled: whether it has changed hands.
    pub unrolled: Option<bool>,
    /// What each of its choices of a fact is about.
    pub facts: Vec<(String, Who, AbilityId)>,
}

impl Prompt {
    pub(super) fn waiting(mut self, queued: bool, answered: bool) -> Self {
        [&mut self.gm, &mut self.player].into_iter().for_each(|view| (view.queued, view.answered) = (queued, answered));
        self
    }
}

/// The results that the GM can force, by name.
pub fn outcomes(test: &Test) -> Vec<(&'static str, Outcome)> {
    let (passes, fails) = (Outcome::Save(SaveOutcome::Resisted), Outcome::Save(SaveOutcome::Landed));
    match test {
        Test::Attack { .. } => {
            AttackOutcome::ALL[..3].iter().map(|outcome| (outcome.name(), Outcome::Attack(*outcome))).collect()
        }
        Test::Save { .. } => vec![("landed", fails), ("resisted", passes)],
        Test::Passive { .. } => {
            CheckOutcome::ALL.iter().map(|outcome| (outcome.name(), Outcome::Check(*outcome))).collect()
        }
        // A check's outcome is named for whoever it is made against.
        Test::Check { .. } => {
            vec![("success", Outcome::Check(CheckOutcome::Failure)), ("failure", Outcome::Check(CheckOutcome::Success))]
        }
        Test::DeathSave => vec![("success", passes), ("failure", fails)],
    }
}

impl TableDriver<'_, '_> {
    /// `fill_in` is told whether the view is the GM's.
    fn prompt(
        &self,
        key: &PromptId,
        kind: PromptKind,
        who: Who,
        seat: Option<&CombatantId>,
        title: String,
        fill_in: impl Fn(&mut PromptView, bool),
    ) -> Prompt {
        let who = self.combatants.get(&who).map_or("".into(), |who| who.id.clone());
        let mut gm = PromptView { gm_only: seat.is_none(), ..PromptView::new(self.id_of(key), kind, who, title) };
        let mut player = gm.clone();
        fill_in(&mut gm, true);
        fill_in(&mut player, false);
        let (work, place) = (self.work.id.as_str().into(), self.targets().next().map(|target| target.place));
        Prompt {
            gm,
            player,
            seat: seat.cloned(),
            work,
            cause: self.cause(),
            place,
            roll: None,
            test: None,
            unrolled: None,
            facts: Vec::new(),
        }
    }

    fn of_roll(&self, mut prompt: Prompt, d20: &D20) -> Prompt {
        prompt.gm.outcomes = outcomes(&d20.test).into_iter().map(|(name, _)| name).collect();
        Prompt { roll: Some(self.key("")), test: Some(d20.test), ..prompt }
    }

    /// What a roll is about. It names no one who is hidden.
    fn title(&self, test: &Test, event: &Event) -> String {
        let (name, target) = (self.state.rulebook.name(event.origin), self.known_as(event.target));
        match test {
            Test::Attack { .. } => self.sentence(event, "attacks"),
            Test::Save { purpose: Purpose::Concentration, .. } => format!("{target}'s concentration"),
            Test::Save { purpose: Purpose::Own, .. } => format!("{target}'s {name}"),
            Test::Save { purpose: Purpose::Repeat, ability, .. } => {
                format!("{name} still on {target}? ({})", ability.title())
            }
            Test::Save { ability, .. } => format!("{name} on {target} ({})", ability.title()),
            Test::DeathSave => "Death save".into(),
            Test::Passive { .. } if event.source != Who::NOBODY => self.sentence(event, "strains against"),
            Test::Check { .. } | Test::Passive { .. } => self.work.label.as_deref().unwrap_or(name).into(),
        }
    }

    fn sentence(&self, event: &Event, verb: &str) -> String {
        format!(
            "{} {verb} {}: {}",
            self.known_as(event.source),
            self.known_as(event.target),
            self.state.rulebook.name(event.origin)
        )
    }

    pub(super) fn d20_prompt(
        &self,
        fight: &Fight,
        need: &D20Need,
        key: &PromptId,
        offers: &[Offered],
        held: &Held,
        queued: bool,
    ) -> Prompt {
        let D20Need { d20, event, response, breakdown, .. } = *need;
        let (who, seat) = self.asked(&d20.test, event.target, breakdown);
        let kind = match (d20.test, breakdown.is_inverted()) {
            (Test::Attack { .. }, true) => PromptKind::Defense,
            (Test::Attack { .. }, false) => PromptKind::Attack,
            (Test::Save { .. }, true) => PromptKind::SavingAttack,
            (Test::Save { .. }, false) => PromptKind::Save,
            (Test::Check { .. } | Test::Passive { .. }, _) => PromptKind::Check,
            (Test::DeathSave, _) => PromptKind::DeathSave,
        };
        let facts = fight
            .facts_about(d20, event)
            .into_iter()
            .map(|(who, ability)| (fight.rulebook.id(ability).to_owned(), who, ability));
        let (facts, reasons): (Vec<_>, _) = (facts.collect(), fight.reasons(d20, event, response, breakdown));
        let prompt = self.prompt(key, kind, who, seat, self.title(&d20.test, event), |view, is_gm| {
            // An ordinary attack's DC is its target's AC, and a monster's own bonus is its secret.
            let told_dc = is_gm || fight.rulebook.settings.show_dc && kind != PromptKind::Attack;
            view.modifier =
                (is_gm || fight.creature(breakdown.holder).side != Side::Monster).then(|| breakdown.modifier());
            view.dc = told_dc.then(|| breakdown.dc());
            view.d20 = Some(D20View {
                count: breakdown.edge().dice(),
                edge: breakdown.edge(),
                needs: told_dc.then(|| breakdown.needs(0)),
            });
            view.reasons = reasons.iter().filter_map(|reason| self.in_words(reason, need, told_dc)).collect();
            view.reasons.dedup();
            view.reasons.extend(
                self.missing_save(fight, need).into_iter().chain(response.decoy().map(|_| "it goes at a decoy".into())),
            );
            if held.early.is_none() {
                view.choices = offers.iter().map(|offer| self.choice(fight, offer, event, Some(breakdown))).collect();
                let own_facts = facts
                    .iter()
                    .filter(|(_, about, _)| is_gm || self.seat(*about).is_some_and(|own| Some(own) == seat));
                view.choices.extend(own_facts.map(|(id, about, ability)| self.fact(fight, id, *about, *ability)));
                view.choices.extend(
                    (breakdown.is_inverted() && !self.has_spent(need))
                        .then(|| Choice::new(HAND_TO_GM, "Let the GM roll", "")),
                );
            }
        });
        let unrolled = held.early.is_none().then_some(breakdown.is_inverted());
        Prompt { facts, unrolled, ..self.of_roll(prompt, d20).waiting(queued, held.early.is_some()) }
    }

    fn fact(&self, fight: &Fight, id: &str, who: Who, ability: AbilityId) -> Choice {
        let definition = fight.rulebook.definition(ability);
        let (is, not) =
            (definition.fact.as_ref().map_or("", |fact| &fact.is), if fight.fact(who, ability) { "not " } else { "" });
        let label = format!("{}: {} is {not}{is}", definition.name, self.known_as(who));
        Choice { fact: true, ability: Some(id.into()), ..Choice::new(id, label, "Tap to say so. It is remembered.") }
    }

    fn missing_save(&self, fight: &Fight, need: &D20Need) -> Option<String> {
        let (Test::Save { ability, .. }, saver) = (need.d20.test, fight.creature(need.event.target)) else {
            return None;
        };
        let is_missing = saver.is_hero() && !self.state.filed(saver.profile)?.sheet.saves.contains_key(&ability);
        is_missing.then(|| format!("no {} save on the sheet: add it, or give your total", ability.short()))
    }

    /// An offer as a button: its name, what it would do, and what it would leave.
    fn choice(&self, fight: &Fight, offered: &Offered, event: &Event, breakdown: Option<&Breakdown>) -> Choice {
        let (rulebook, frame) = (fight.rulebook, &offered.offer.frame);
        let mut choice = Choice::new(&offered.id, rulebook.name(frame.origin), "");
        choice.ability = Some(rulebook.id(frame.origin.ability).into());
        choice.label.extend(self.foe_of(&offered.offer).map(|foe| format!(" on {}", foe.name)));
        let Some(trigger) = rulebook.trigger(frame.origin, offered.offer.trigger) else { return choice };
        choice.label = trigger.name.clone().unwrap_or(choice.label);
        let (price, pools) = (fight.price_of(&offered.offer, trigger), &fight.profile(frame.bearer).pools);
        let slot = price.slot.map(|level| match fight.slot_pool(frame.bearer, level) {
            Some(pool) => format!("level {level} slots left: {}", fight.left(frame.bearer, pool)),
            None => format!("a level {level} slot"),
        });
        let pool = price.pool.filter(|(pool, _)| usize::from(*pool) < pools.len());
        let left = pool.map(|(pool, _)| format!("{} left", fight.left(frame.bearer, pool.into())));
        let (words, die) = self.result(fight, offered, trigger, event, breakdown);
        let words = Some(words).filter(|words| is_brief(words));
        Choice { detail: [words, slot, left].into_iter().flatten().collect::<Vec<_>>().join(" · "), die, ..choice }
    }

    /// What taking an offer does, with its figures worked out, and the one die that it rolls at once.
    fn result(
        &self,
        fight: &Fight,
        offered: &Offered,
        trigger: &Trigger,
        event: &Event,
        breakdown: Option<&Breakdown>,
    ) -> (String, Option<u32>) {
        let scope = Scope::new(&offered.offer.frame, event);
        let dice = |amount| fight.formula(amount, scope).expr(MonsterDamage::Rolled);
        let with_die =
            |words: String, dice: &Expr| (words, if let [(1, sides)] = dice.pools()[..] { Some(sides) } else { None });
        let is_a_defense = breakdown.is_some_and(Breakdown::is_inverted);
        let first_change = trigger.modifiers.first().map(|modifier| &modifier.change);
        match (
            trigger.then.first().map(|step| &step.does),
            first_change,
            fight.most_shift(&offered.offer, trigger, event),
        ) {
            (Some(Does::SubtractFromRoll(amount)), ..) if is_a_defense => {
                with_die(format!("add {} to the defense", dice(amount)), &dice(amount))
            }
            (Some(Does::SubtractFromRoll(amount)), ..) => {
                with_die(format!("{} off the roll", dice(amount)), &dice(amount))
            }
            (Some(Does::AddToRoll(amount)), ..) => with_die(format!("add {}", dice(amount)), &dice(amount)),
            (Some(Does::ReduceDamage(amount)), ..) => {
                with_die(format!("{} off the damage", dice(amount)), &dice(amount))
            }
            (Some(Does::Do(Verb::RerollLower | Verb::RerollHigher)), ..) => {
                ("one new d20; the better for you counts".into(), Some(20))
            }
            (Some(Does::Do(Verb::Reroll)), ..) => ("roll the d20 again".into(), Some(20)),
            (Some(Does::D20AtLeast(face)), ..) => (format!("the d20 counts as {face}"), None),
            (Some(Does::Do(Verb::HalveDamage)), ..) => ("half the damage".into(), None),
            (None, _, Some(shift)) => (format!("+{} against this attack", -shift), None),
            (Some(_), _, Some(shift)) => (format!("+{} for as long as it lasts", -shift), None),
            (None, Some(Change::Damage(_)), _) => {
                (format!("+{}", self.added_damage(fight, &offered.offer, event)), None)
            }
            (None, Some(Change::Add(amount)), _) => (format!("add {}", dice(amount)), None),
            (None, Some(Change::Gives(_)), _) if breakdown.is_some_and(|it| it.holder == offered.bearer) => {
                ("roll two, keep the higher".into(), None)
            }
            (Some(Does::Do(Verb::Use)), ..) => (
                fight.rulebook.definition(scope.frame.origin.ability).then.iter().map(|step| step.summary()).collect(),
                None,
            ),
            _ => (trigger.result(), None),
        }
    }

    /// The dice that an offer adds to a hit, as far as the players may know them.
    pub(super) fn added_damage(&self, fight: &Fight, offer: &buckler_fifth::engine::Offer, event: &Event) -> Expr {
        let first =
            fight.rulebook.trigger(offer.frame.origin, offer.trigger).and_then(|trigger| trigger.modifiers.first());
        match first.map(|modifier| &modifier.change) {
            Some(Change::Damage(amount)) => {
                fight.formula(amount, Scope::new(&offer.frame, event)).expr(MonsterDamage::Rolled)
            }
            _ => Expr::default(),
        }
    }

    pub(super) fn prompt_beside(&self, fight: &Fight, need: &D20Need, who: Who, offers: &[Offered]) -> Prompt {
        let title = self.title(&need.d20.test, need.event);
        self.prompt(&self.key_beside(who), PromptKind::Reaction, who, self.seat(who), title, |view, _| {
            view.detail = Some("It has not been rolled yet, and does not wait for this.".into());
            let choices = offers.iter().map(|offer| self.choice(fight, offer, need.event, Some(need.breakdown)));
            view.choices = choices.chain([Choice::new(PASS, "Let it be", "")]).collect();
        })
    }

    pub(super) fn choice_prompt(&self, fight: &Fight, need: &ChoiceNeed, key: &PromptId, offers: &[Offered]) -> Prompt {
        let (event, first) = (need.event, &offers[0].offer);
        let window =
            fight.rulebook.trigger(first.frame.origin, first.trigger).map_or(Window::Hit, |trigger| trigger.on);
        let (source, target, name) =
            (self.known_as(event.source), self.known_as(event.target), fight.rulebook.name(event.origin));
        let is_legendary = self.is_legendary(first);
        let title = match (need.roll, window) {
            (Some((d20, _)), _) if is_legendary => {
                format!("{}. {}?", self.title(&d20.test, event), fight.rulebook.name(first.frame.origin))
            }
            (Some((d20, _)), _) => self.title(&d20.test, event),
            (_, Window::Casting) => format!("{source} casts {name}"),
            (_, Window::Targeted) => self.sentence(event, "targets"),
            (_, Window::AfterMiss) => self.sentence(event, "missed"),
            (_, Window::TurnStart) => format!("{target}'s turn starts"),
            (_, Window::TurnEnd) => format!("{target}'s turn ends"),
            (_, Window::Dropping) => format!("{target} is about to fall"),
            (_, Window::Died) => format!("{target} dies"),
            (_, Window::BeforeDamage) => format!("{target} is about to take {}", event.damage),
            _ if name.is_empty() => format!("{target} takes {}", event.damage),
            _ => self.sentence(event, "hurt"),
        };
        let kind = if is_legendary { PromptKind::LegendaryResistance } else { PromptKind::Reaction };
        let prompt = self.prompt(key, kind, need.who, self.seat(need.who), title, |view, is_gm| {
            let choice = |offer: &Offered| {
                let mut choice = self.choice(fight, offer, event, need.roll.map(|(_, breakdown)| breakdown));
                let trigger = fight.rulebook.trigger(offer.offer.frame.origin, offer.offer.trigger);
                let is_armor = choice.die.is_none()
                    && trigger.and_then(|it| fight.most_shift(&offer.offer, it, event)).is_some_and(|shift| shift < 0);
                if is_armor && need.roll.is_some() && (fight.rulebook.settings.show_dc || self.seat(need.who).is_none())
                {
                    choice.label += ": it misses";
                }
                choice
            };
            let pass = match window {
                Window::FailedSave => "Let it land",
                Window::Hit if event.target == need.who => "Take the hit",
                _ => "Let it be",
            };
            view.choices = offers.iter().map(choice).chain([Choice::new(PASS, pass, "")]).collect();
            if let Some((d20, breakdown)) = need.roll.filter(|_| !is_legendary) {
                show_roll(view, fight, d20, need.response, breakdown, is_gm);
            }
        });
        match need.roll {
            Some((d20, _)) if !is_legendary => self.of_roll(prompt, d20),
            Some(_) => Prompt { roll: Some(self.key("")), ..prompt },
            None => prompt,
        }
    }

    pub(super) fn dice_prompt(
        &self,
        fight: &Fight,
        need: &DiceNeed,
        key: &PromptId,
        roller: Who,
        dice: &Expr,
        offers: &[Offered],
    ) -> Prompt {
        let (event, name) = (need.event, fight.rulebook.name(need.event.origin));
        let (kind, title) = match need.purpose {
            DiceFor::Hit { .. } => (
                PromptKind::Damage,
                self.sentence(event, if event.nature.critical { "critically hits" } else { "hits" }),
            ),
            DiceFor::Critical => (PromptKind::Damage, format!("{name}: extra dice on {}", self.known_as(event.target))),
            DiceFor::Healing => (PromptKind::Healing, name.into()),
            DiceFor::Own => (PromptKind::Roll, name.into()),
            _ => (PromptKind::Damage, name.into()),
        };
        self.prompt(key, kind, roller, self.seat(roller), title, |view, is_gm| {
            (view.dice, view.takes_extra) = (Some(dice.clone()), matches!(need.purpose, DiceFor::Healing));
            if let DiceFor::Hit { response, extras } = need.purpose {
                let is_a_rider = |fired: &&buckler_fifth::engine::Offer| {
                    fight
                        .rulebook
                        .trigger(fired.frame.origin, fired.trigger)
                        .is_some_and(|it| it.on == Window::DamageRoll)
                };
                let riders = response
                    .in_force()
                    .filter(is_a_rider)
                    .map(|fired| fight.rulebook.name(fired.frame.origin).to_owned());
                view.reasons = riders
                    .chain(extras.iter().map(|extra| extra.written().to_string()))
                    .map(|name| format!("with {name}"))
                    .collect();
                view.takes_extra = roller == need.by;
            }
            let own = offers.iter().filter(|offer| is_gm || self.seat(offer.bearer) == self.seat(roller));
            view.choices = own.map(|offer| self.choice(fight, offer, event, None)).collect();
        })
    }

    pub(super) fn confirm_prompt(&self, attack: &Event, key: &PromptId) -> Prompt {
        self.prompt(
            key,
            PromptKind::Confirm,
            attack.source,
            None,
            self.sentence(attack, "was to attack the fallen"),
            |view, _| {
                view.choices =
                    vec![Choice::new("confirm", "Attack anyway", ""), Choice::new("cancel", "Hold back", "")];
            },
        )
    }

    /// Lists a roll that no ability hangs on. `None` if its hero has left.
    pub(super) fn ask(&mut self, fight: &Fight, id: &PromptId, cause: Option<Cause>, ask: &Ask) -> Option<()> {
        let hero = self.state.combatants.get(ask.hero())?;
        let (kind, title) = match ask {
            Ask::Contest { label, .. } => (PromptKind::Contest, label.as_str()),
            Ask::Free { label, .. } => (PromptKind::Roll, label.as_str()),
            Ask::Initiative(_) => (PromptKind::Initiative, "Initiative"),
            Ask::Foretell(_) => (PromptKind::Portent, "Portent for the day"),
        };
        let foretold = self.state.filed(hero.own_profile()).map_or(0, |filed| filed.sheet.portent.len());
        let fill_in = |view: &mut PromptView, is_gm: bool| {
            let (told_dc, d20s) =
                (is_gm || fight.rulebook.settings.show_dc, |count, edge| Some(D20View { count, edge, needs: None }));
            match ask {
                Ask::Contest { modifier, against, .. } => {
                    (view.modifier, view.d20) = (Some(*modifier), d20s(2, Edge::None));
                    view.dc = told_dc.then(|| Contest::new(*modifier, *against).dc());
                    view.reasons.push("add both dice; one short is a tie".into());
                }
                Ask::Free { dice, dc, .. } => (view.dice, view.dc) = (Some(dice.clone()), dc.filter(|_| told_dc)),
                Ask::Initiative(_) => {
                    let initiative = fight.initiative(hero.number);
                    (view.modifier, view.d20) =
                        (Some(initiative.modifier), d20s(initiative.edge.dice(), initiative.edge));
                }
                Ask::Foretell(_) => view.d20 = d20s(foretold, Edge::None),
            }
        };
        self.list(|driver| Prompt {
            work: id.clone(),
            cause,
            ..driver.prompt(id, kind, hero.number, Some(&hero.id), title.into(), fill_in)
        });
        Some(())
    }
}

/// Shows the roll that a reaction would answer. A monster's own sum would show its bonus.
fn show_roll(view: &mut PromptView, fight: &Fight, d20: &D20, response: &Response, breakdown: &Breakdown, is_gm: bool) {
    let is_the_partys = fight.creature(breakdown.holder).side != Side::Monster;
    let Some(thrown) = d20.thrown.as_ref().filter(|_| is_gm || is_the_partys) else { return };
    view.total =
        Some(thrown.face(response, breakdown) as i32 + breakdown.modifier() + thrown.extra(response, breakdown));
    view.detail = Some(Sum::addition(fight.rulebook, thrown, response, breakdown));
    let is_against_ac = matches!(d20.test, Test::Attack { .. }) && !breakdown.is_inverted();
    view.dc = (is_gm || fight.rulebook.settings.show_dc && !is_against_ac).then(|| breakdown.dc());
}
