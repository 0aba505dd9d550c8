//! Feeds a simulated fight's dice and choices to the live table, which must reach the same HP.

use std::collections::BTreeSet;

use buckler_rules::d20::{Condition, Vitals};
use serde_json::{Value, json};

use super::report_of;
use crate::fight::Fight;
use crate::games::Opening;
use crate::games::fifth::{Fifth, Options, PromptKind as Kind};
use crate::sim::bout::{Bout, Chronicle, Note};
use crate::sim::plan::Move;
use crate::sim::{PARTIES, Plan, Setup};
use crate::table::{Table, Viewer};

const D20S: [Kind; 5] = [Kind::Defense, Kind::SavingAttack, Kind::Attack, Kind::Save, Kind::DeathSave];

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

    fn prompt(&self, kinds: &[Kind], who: Option<&str>) -> Option<Value> {
        let prompts = crate::table::Game::gm_view(self.0.state()).prompts;
        let found = prompts.iter().find(|it| kinds.contains(&it.kind) && who.is_none_or(|who| it.who.as_str() == who));
        found.map(|prompt| json!(prompt.id))
    }

    fn answer(&mut self, kinds: &[Kind], who: Option<&str>, mut answer: Value) {
        let prompt = self.prompt(kinds, who).unwrap_or_else(|| panic!("the table asks {who:?} for no {kinds:?}"));
        (answer["type"], answer["prompt"]) = (json!("answer"), prompt);
        self.send(answer);
    }

    /// Declines whatever the simulator did not take up.
    fn pass(&mut self, kinds: &[Kind]) {
        while self.prompt(kinds, None).is_some() {
            self.answer(kinds, None, json!({ "choice": "pass" }));
        }
    }

    fn vitals(&self, id: &str) -> Vitals {
        self.0.state().combatants().find(|(who, _)| who.id.as_str() == id).unwrap().0.vitals
    }
}

/// Plays one simulated fight at the table, from wherever that stands, and adds what happened in it to `seen`.
fn feed(mut live: Live, seed: u64, seen: &mut BTreeSet<String>) {
    let plan = Plan::new(&Setup::from(live.0.state())).unwrap();
    let id = |who: usize| plan.fighters[who].member.who.id.as_str();
    let mut bout = Bout::new(&plan, Chronicle::default());
    bout.play(seed, 0);
    let notes = bout.into_witness().notes;
    let mut vitals: Vec<_> = plan.fighters.iter().map(|fighter| fighter.member.who.vitals).collect();
    let mut rider_dice = Vec::new();

    for (place, (note, dice)) in notes.iter().enumerate() {
        match note {
            Note::Reacts { .. } => {}
            Note::LegendaryResistance(_) => live.pass(&[Kind::Reaction]),
            _ => live.pass(&[Kind::Reaction, Kind::LegendaryResistance]),
        }
        match *note {
            // The table breaks ties its own way, so it is given the order and not the totals.
            Note::Initiative { who, .. } => {
                live.send(json!({ "type": "initiative", "target": id(who), "total": 100 - place }))
            }
            Note::Round(1) if place > 0 => live.send(json!({ "type": "next_turn" })),
            Note::Turn(who) => assert_eq!(live.0.state().acting()[0].as_str(), id(who)),
            Note::TurnEnds | Note::Over => {
                for (who, expected) in vitals.iter().enumerate() {
                    let (table, name) = (live.vitals(id(who)), plan.name(who));
                    assert_eq!(
                        (table.hp, table.life),
                        (expected.hp, expected.life),
                        "{name}, seed {seed}, note {place}"
                    );
                }
                if matches!(note, Note::Over) || matches!(notes[place + 1].0, Note::Over) {
                    return;
                }
                assert_eq!(live.prompt(&D20S, None), None, "the table wants a roll that was not simulated");
                live.send(json!({ "type": "next_turn" }));
            }
            // The one die that the table never asks for.
            Note::Recharge { who, name, back } => {
                live.send(json!({ "type": "resource", "target": id(who), "name": name, "left": u8::from(back) }));
                seen.insert("recharge".into());
            }
            Note::Uses { who, what } if what.action.has_effect() => {
                let (targets, pack_tactics) = aims(what, &notes[place + 1..]);
                let targets: Vec<_> = targets.into_iter().map(id).collect();
                live.send(order(&plan, who, what, &targets, pack_tactics));
                seen.insert(what.action.name.clone());
            }
            Note::Attack { throw, .. } | Note::Save { throw: Some(throw), .. } => {
                live.answer(&D20S, Some(id(throw.holder)), json!({ "dice": dice }));
                if let Note::Save { against, .. } = note {
                    seen.insert((*against).into());
                }
            }
            Note::DeathSave { who, now, .. } => {
                live.answer(&[Kind::DeathSave], Some(id(who)), json!({ "dice": dice }));
                vitals[who] = now;
                seen.insert("death save".into());
            }
            Note::Reacts { who, with, .. } => {
                while live.prompt(&[Kind::Reaction], Some(id(who))).is_none() {
                    live.answer(&[Kind::Reaction], None, json!({ "choice": "pass" }));
                }
                live.answer(&[Kind::Reaction], Some(id(who)), json!({ "choice": with.name(), "dice": dice }));
                seen.insert(with.title().into());
            }
            Note::LegendaryResistance(_) => {
                live.answer(&[Kind::LegendaryResistance], None, json!({ "choice": "use" }));
                seen.insert("Legendary Resistance".into());
            }
            Note::Rider { name, slot } => {
                let choice = slot.map_or(name.into(), |slot| format!("{name} {slot}"));
                live.answer(&[Kind::Damage], None, json!({ "choice": choice }));
                rider_dice.extend(dice);
                seen.insert(name.into());
            }
            Note::Rolled => {
                rider_dice.extend(dice);
                let dice: Vec<u32> = std::mem::take(&mut rider_dice);
                if !dice.is_empty() {
                    live.answer(&[Kind::Damage, Kind::Healing], None, json!({ "dice": dice }));
                }
            }
            Note::Regenerates { who, amount, now } => {
                live.send(json!({ "type": "heal", "target": id(who), "amount": amount.to_string() }));
                vitals[who] = now;
            }
            Note::Ends { who, name, by_hand: true } => {
                live.send(json!({ "type": "condition", "target": id(who), "remove": name }))
            }
            Note::Hurt { who, now, .. }
            | Note::Healed { who, now, .. }
            | Note::Falls { who, now }
            | Note::Stands { who, now } => vitals[who] = now,
            _ => {}
        }
    }
}

/// Whom a move was aimed at, from the notes that follow it, and whether Pack Tactics was in play.
fn aims(what: &Move, later: &[(Note, Vec<u32>)]) -> (Vec<usize>, bool) {
    let own = later.iter().map(|(note, _)| note).take_while(|note| !matches!(note, Note::Uses { .. } | Note::TurnEnds));
    let target = |note: &Note| match note {
        Note::Attack { at, .. } => Some(*at),
        _ if what.action.bonus.is_some() => None,
        Note::Save { who, against, .. } if *against == what.action.name => Some(*who),
        Note::Hurt { who, .. } | Note::Healed { who, .. } if what.action.save.is_none() => Some(*who),
        _ => None,
    };
    (
        own.clone().filter_map(target).collect(),
        own.clone().any(|note| matches!(note, Note::Attack { pack_tactics: true, .. })),
    )
}

fn order(plan: &Plan, who: usize, what: &Move, targets: &[&str], advantage: bool) -> Value {
    let (member, name) = (&plan.fighters[who].member, &what.action.name);
    let (kind, cast_as) = match (member.sheet.action(name), what.again) {
        (Some(_), _) => ("act", None),
        (None, false) => ("cast", what.action.slot),
        (None, true) => {
            let first_cast = plan.kit(who).moves.windows(2).find(|pair| std::ptr::eq(&pair[1], what));
            ("cast", first_cast.and_then(|pair| pair[0].action.slot))
        }
    };
    json!({
        "type": kind, "by": member.who.id, "name": name, "targets": targets,
        "slot": cast_as, "again": what.again, "advantage": advantage,
    })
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
slots = [2, 3]
features = ["cutting-words", "lucky"]
spells = ["Hold Person", "Vicious Mockery"]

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
    let text = fight(heading, 1, OTHERS, "ghoul, dire wolf, dire wolf, ogre zombie, troll, gladiator, cult fanatic");
    let mut seen = BTreeSet::new();
    (0..8).for_each(|seed| feed(Live::open(&text), seed, &mut seen));
    assert_saw(
        &seen,
        "Fireball, Spirit Guardians, Healing Word, Hold Person, Shield, Uncanny Dodge, Cutting Words, Lucky",
    );
    assert_saw(&seen, "Sneak Attack, Divine Smite, death save, losing concentration, the killing blow");
}

#[test]
fn a_legendary_dragon_reaches_the_same_hp_at_the_table() {
    let mut seen = BTreeSet::new();
    for (seed, damage) in (0..6).zip(["average", "player"].iter().cycle()) {
        let text = fight(&format!("settings = {{ monster_damage = '{damage}' }}"), 2, "", "adult black dragon");
        feed(Live::open(&text), seed, &mut seen);
    }
    assert_saw(&seen, "Acid Breath, recharge, Frightful Presence, Tail, Legendary Resistance");
}

#[test]
fn timed_conditions_end_as_they_do_at_the_table() {
    let caster = "[[heroes]]\nname = 'Bard'\nac = 14\nhp = 60\nspell_dc = 15\nslots = [2, 2]\n\
                  spells = ['Sleep', 'Heat Metal', 'Ray of Sickness', 'Hex']";
    let text =
        fight("edition = 2024\nsettings = { monster_damage = 'player' }", 1, caster, "ghoul, ghast, oni, wyvern");
    let mut seen = BTreeSet::new();
    (0..8).for_each(|seed| feed(Live::open(&text), seed, &mut seen));
    assert_saw(&seen, "Claw, Sting, Ray of Sickness, Heat Metal, Sleep");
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
        json!({ "type": "condition", "target": ogre, "add": Condition::Poisoned, "rounds": 2 }),
    ];
    commands.into_iter().for_each(|command| live.send(command));
    live
}

#[test]
fn a_fight_taken_up_in_the_middle_goes_on_from_the_tables_hp_slots_and_turn() {
    let mut seen = BTreeSet::new();
    (0..6).for_each(|seed| feed(in_play(), seed, &mut seen));
    assert_saw(&seen, "Healing Word, Scorching Ray");
    assert!(!seen.contains("Fireball"), "the wizard has no slot for it");
    assert!(report_of(&in_play().0.state().into(), 1).assumptions.iter().any(|it| it.contains("turn in progress")));
}
