//! Feeds a simulated fight's dice and choices to the live table, which must reach the same HP.
//!
//! The fights have no die that the table rolls unasked, but for recharges, which `next_turn` takes.

use std::collections::BTreeSet;

use buckler_fifth::engine::{DiceFor, Fight as Played, Note, Test, Who};
use buckler_rules::d20::{Conditions, Life};
use serde_json::{Value, json};

use super::report_of;
use crate::fight::Fight;
use crate::games::Opening;
use crate::games::fifth::{Fifth, Options, PromptKind as Kind, PromptView};
use crate::sim::play::{Observer, Progress, Simulator};
use crate::sim::{PARTIES, Plan, Setup};
use crate::table::{Game, Table, Viewer};

/// One thing that the simulator did, for the table to do too.
#[derive(Debug)]
enum Logged {
    Initiative(Who),
    FirstRound,
    Uses {
        by: Who,
        command: Value,
        targets: Vec<Who>,
        has_rays: bool,
    },
    /// An attack roll of the last use was made against them.
    Attacked(Who),
    D20(Who, Vec<u32>),
    Dice(Vec<u32>),
    /// The die of the offer that has just been taken.
    OfferDie(Vec<u32>),
    Recharge(Vec<u32>),
    Takes {
        who: Who,
        ability: String,
        slot: u8,
    },
    Passes(Who),
    Recovers(Who, Conditions),
    TurnEnds(Vec<(Who, i32, Life)>),
    Over(Vec<(Who, i32, Life)>),
}

#[derive(Default)]
struct Recorder {
    faces: Vec<u32>,
    log: Vec<Logged>,
    /// The names of the abilities that came into it.
    seen: BTreeSet<String>,
}

impl Observer for Recorder {
    fn face(&mut self, face: u32) {
        self.faces.push(face);
    }

    fn note(&mut self, fight: &Played, note: Note) {
        match note {
            Note::Triggered { offer, .. } => {
                let (frame, rulebook) = (offer.frame, fight.rulebook);
                self.seen.insert(rulebook.definition(frame.origin.ability).name.clone());
                if rulebook.trigger(frame.origin, offer.trigger).unwrap().is_offered() {
                    let ability = rulebook.id(frame.origin.ability).into();
                    self.log.push(Logged::Takes { who: frame.bearer, ability, slot: frame.slot });
                }
            }
            Note::Rolled { d20, event, .. } if matches!(d20.test, Test::Attack { .. }) && event.depth == 0 => {
                self.log.push(Logged::Attacked(event.target));
            }
            Note::DeathSaved { .. } => _ = self.seen.insert("a death save".into()),
            Note::Recharge { .. } => _ = self.seen.insert("a recharge".into()),
            _ => {}
        }
    }

    fn progress(&mut self, fight: &Played, progress: Progress) {
        let faces = std::mem::take(&mut self.faces);
        let vitals = |who| (who, fight.creature(who).vitals.hp, fight.creature(who).vitals.life);
        self.log.push(match progress {
            Progress::Initiative { who, .. } => Logged::Initiative(who),
            Progress::Round(1) if !self.log.is_empty() => Logged::FirstRound,
            Progress::Uses(declared) => {
                let definition = fight.rulebook.definition(declared.ability);
                if definition.then.is_empty() {
                    return;
                }
                self.seen.insert(definition.name.clone());
                let command = json!({
                    "type": if definition.spell.is_some() { "cast" } else { "act" },
                    "name": definition.name,
                    "slot": Some(declared.slot).filter(|slot| *slot > 0),
                    "again": declared.again,
                    "option": definition.options.get(usize::from(declared.option)).filter(|_| !declared.again),
                    "amount": declared.amount.max(1),
                });
                let targets = declared.targets.iter().map(|target| target.who).collect();
                let has_rays = definition.attack().is_some() && declared.targets.len() > 1;
                Logged::Uses { by: declared.by, command, targets, has_rays }
            }
            Progress::D20(who) => Logged::D20(who, faces),
            Progress::Dice(_) if faces.is_empty() => return,
            Progress::Dice(DiceFor::Offer | DiceFor::Reroll { .. }) => Logged::OfferDie(faces),
            Progress::Dice(DiceFor::Recharge) => Logged::Recharge(faces),
            Progress::Dice(_) => Logged::Dice(faces),
            Progress::Passed(who) => Logged::Passes(who),
            Progress::Recovers { who, conditions } => Logged::Recovers(who, conditions),
            Progress::TurnEnds => Logged::TurnEnds(fight.everyone().map(vitals).collect()),
            Progress::Over(_) => Logged::Over(fight.everyone().map(vitals).collect()),
            Progress::Round(_) | Progress::Turn(_) | Progress::Between { .. } | Progress::AllIn => return,
        });
    }
}

struct Live(Table<Fifth>);

impl Live {
    fn open(text: &str) -> Self {
        let Opening::Fifth(fight) = Fight::read(text, Options::default()).unwrap().opening else { panic!("not 5e") };
        Self(Table::new(fight, [0; 32]))
    }

    fn send(&mut self, command: Value) {
        let decision = self.0.decide(&Viewer::Gm, &command).unwrap_or_else(|refusal| panic!("{command}: {refusal}"));
        self.0.commit(decision.record.unwrap()).unwrap();
    }

    fn id(&self, number: Who) -> Value {
        json!(self.0.state().combatants().find(|(who, _)| who.number == number).unwrap().0.id)
    }

    /// Answers the first prompt for which `answer` has something.
    fn answer(&mut self, entry: &Logged, answer: impl Fn(&PromptView) -> Option<Value>) {
        let prompts = self.0.state().gm_view().prompts;
        let found = prompts.iter().find_map(|prompt| Some((prompt, answer(prompt)?)));
        let (prompt, mut command) =
            found.unwrap_or_else(|| panic!("the table does not ask for {entry:?}: {prompts:?}"));
        (command["type"], command["prompt"]) = (json!("answer"), json!(prompt.id));
        self.send(command);
    }

    fn assert_stands(&self, expected: &[(Who, i32, Life)]) {
        for (who, _) in self.0.state().combatants() {
            let stands = (who.number, who.vitals.hp, who.vitals.life);
            assert!(expected.contains(&stands), "{} is {stands:?} at the table, among {expected:?}", who.name);
        }
    }

    /// Says what the simulator takes for granted.
    fn state_facts(&mut self) {
        for who in self.0.state().gm_view().combatants {
            for ability in &who.private.abilities {
                if let Some(holds) = ability.definition().fact.as_ref().and_then(|fact| fact.simulated) {
                    self.send(json!({ "type": "fact", "target": who.public.id, "name": ability.id, "holds": holds }));
                }
            }
        }
    }

    fn play(&mut self, entry: &Logged, later: &[Logged]) {
        let is_a_new_use =
            |entry: &&Logged| matches!(entry, Logged::Uses { .. } | Logged::TurnEnds(_) | Logged::Over(_));
        let following = || later.iter().take_while(|entry| !is_a_new_use(entry));
        match entry {
            // The table breaks ties its own way, so it is given the order and not the totals.
            Logged::Initiative(who) => {
                self.send(json!({ "type": "initiative", "target": self.id(*who), "total": later.len().min(900) }));
                self.send(json!({ "type": "reorder", "target": self.id(*who) }));
            }
            Logged::Uses { by, command, targets, has_rays } => {
                // The simulator moves a ray on from the slain, where a player would have aimed it so.
                let attacked =
                    following().filter_map(|entry| if let Logged::Attacked(who) = entry { Some(who) } else { None });
                let targets: Vec<_> = if *has_rays { attacked.collect() } else { targets.iter().collect() };
                let mut command = command.clone();
                command["by"] = self.id(*by);
                command["targets"] = targets.into_iter().map(|who| self.id(*who)).collect();
                self.send(command);
            }
            Logged::D20(who, dice) => {
                let id = self.id(*who);
                self.answer(entry, |it| (it.d20.is_some() && json!(it.who) == id).then(|| json!({ "dice": dice })));
            }
            Logged::Dice(dice) => self.answer(entry, |it| it.dice.as_ref().map(|_| json!({ "dice": dice }))),
            Logged::Takes { who, ability, slot } => {
                let (id, dice) =
                    (self.id(*who), if let [Logged::OfferDie(dice), ..] = later { Some(dice) } else { None });
                self.answer(entry, |it| {
                    let mut offers = it.choices.iter().filter(|choice| choice.ability.as_ref() == Some(ability));
                    let lowest = offers.next().filter(|_| json!(it.who) == id)?;
                    let choice = offers.find(|choice| choice.id.ends_with(&format!(" {slot}"))).unwrap_or(lowest);
                    Some(json!({ "choice": choice.id, "dice": dice }))
                });
            }
            Logged::Passes(who) => {
                let (id, kinds) = (self.id(*who), [Kind::Reaction, Kind::LegendaryResistance]);
                self.answer(entry, |it| {
                    (kinds.contains(&it.kind) && json!(it.who) == id).then(|| json!({ "choice": "pass" }))
                });
            }
            Logged::Recovers(who, conditions) => {
                for condition in conditions.iter() {
                    self.send(json!({ "type": "condition", "target": self.id(*who), "remove": condition }));
                }
            }
            Logged::FirstRound | Logged::TurnEnds(_) => {
                assert_eq!(self.0.state().gm_view().prompts, [], "the table wants a roll that was not simulated");
                let recharges =
                    following().flat_map(|entry| if let Logged::Recharge(dice) = entry { &dice[..] } else { &[] });
                self.send(json!({ "type": "next_turn", "recharges": recharges.collect::<Vec<_>>() }));
            }
            Logged::Attacked(_) | Logged::OfferDie(_) | Logged::Recharge(_) | Logged::Over(_) => {}
        }
    }
}

/// Plays simulated fights at tables, from wherever those stand, and gives what came into them.
fn feed(seeds: std::ops::Range<u64>, open: impl Fn() -> Live) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    for seed in seeds {
        let mut live = open();
        let plan = Plan::new(&Setup::from(live.0.state())).unwrap();
        let mut simulator = Simulator::new(&plan.lineup, Recorder::default());
        simulator.play(seed, 0);
        let Recorder { log, seen: in_this_fight, .. } = simulator.into_observer();
        seen.extend(in_this_fight);
        live.state_facts();
        for (place, entry) in log.iter().enumerate() {
            if let Logged::TurnEnds(expected) | Logged::Over(expected) = entry {
                live.assert_stands(expected);
            }
            if let Logged::Over(_) = entry {
                break;
            }
            live.play(entry, &log[place + 1..]);
        }
    }
    seen
}

fn assert_saw(seen: &BTreeSet<String>, expected: &str) {
    let missed: Vec<_> = expected.split(", ").filter(|name| !seen.contains(*name)).collect();
    assert!(missed.is_empty(), "these fights never came to {missed:?}, only to {seen:?}");
}

fn fight(heading: &str, party: usize, others: &str, monsters: &str) -> String {
    let monsters = (1..)
        .zip(monsters.split(", "))
        .map(|(n, from)| format!("[[monsters]]\nfrom = '{from}'\nname = '{from} {n}'\n"));
    format!("{heading}\n{}\n{others}\n{}", PARTIES[party].text, monsters.collect::<String>())
}

const OTHERS: &str = r#"
[[heroes]]
name = "Bard"
level = 5
ac = 14
hp = 30
spell_dc = 15
slots = [3, 3]
features = ["cutting-words", "lucky"]
spells = ["Hold Person", "Vicious Mockery", "Hellish Rebuke"]

[[heroes]]
name = "Paladin"
rules = "classic"
level = 5
ac = 15
hp = 31
slots = [2, 1]
resistances = ["fire"]
riders = ["Divine Smite"]
attacks = [{ name = "Maul", bonus = 7, damage = "2d6+4[bludgeoning]", crit_damage = "1d6[thunder]" }]
"#;

#[test]
fn a_melee_with_spells_and_reactions_reaches_the_same_hp_at_the_table() {
    let heading = "rules = 'ua'\nsettings = { monster_damage = 'player', massive_damage = true }";
    let text = fight(heading, 1, OTHERS, "ghoul, dire wolf, dire wolf, ogre zombie, troll, gladiator, wight");
    let seen = feed(0..6, || Live::open(&text));
    assert_saw(&seen, "Fireball, Spirit Guardians, Healing Word, Shield, Uncanny Dodge, Cutting Words, Lucky");
    assert_saw(&seen, "Sneak Attack, Divine Smite, Undead Fortitude, Regeneration, a death save");
}

#[test]
fn a_legendary_dragon_reaches_the_same_hp_at_the_table() {
    let text = fight("settings = { monster_damage = 'average' }", 2, "", "adult black dragon");
    assert_saw(&feed(0..5, || Live::open(&text)), "Acid Breath, a recharge, Frightful Presence, Tail");
}

#[test]
fn timed_conditions_end_as_they_do_at_the_table() {
    let caster = "[[heroes]]\nname = 'Bard'\nac = 14\nhp = 60\nspell_dc = 15\nslots = [2, 2]\n\
                  spells = ['Heat Metal', 'Ray of Sickness']";
    let text = fight("edition = 2024\nsettings = { monster_damage = 'player' }", 1, caster, "ghoul, ghast, wyvern");
    assert_saw(&feed(0..5, || Live::open(&text)), "Claw, Sting, Heat Metal");
}

/// A table in its first round, with wounds, a spent slot, a blessing and a condition.
fn in_play() -> Live {
    let mut live = Live::open(&fight("settings = { monster_damage = 'player' }", 1, "", "ogre, ogre, owlbear"));
    let ids: Vec<_> = live.0.state().combatants().map(|(who, _)| who.id.clone()).collect();
    for (total, id) in ids.iter().enumerate() {
        live.send(json!({ "type": "initiative", "target": id, "total": total }));
    }
    let [fighter, rogue, cleric, wizard, ogre, ..] = &ids[..] else { panic!("too few") };
    let commands = [
        json!({ "type": "next_turn" }),
        json!({ "type": "next_turn" }),
        json!({ "type": "damage", "target": rogue, "amount": "38" }),
        json!({ "type": "buff", "target": fighter, "name": "Bless", "by": cleric, "slot": 1 }),
        json!({ "type": "buff", "target": fighter, "name": "Rage" }),
        json!({ "type": "resource", "target": wizard, "name": "Level 3 slots", "left": 0 }),
        json!({ "type": "condition", "target": ogre, "add": "poisoned", "rounds": 2 }),
    ];
    commands.into_iter().for_each(|command| live.send(command));
    live
}

#[test]
fn a_fight_taken_up_in_the_middle_goes_on_from_the_tables_hp_slots_and_turn() {
    let seen = feed(0..4, in_play);
    assert_saw(&seen, "Healing Word, Scorching Ray");
    assert!(!seen.contains("Fireball"), "the wizard has no slot for it");
    assert!(report_of(&in_play().0.state().into(), 1).assumptions.iter().any(|it| it.contains("turn in progress")));
}
