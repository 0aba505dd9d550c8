//! The latest results on the GM's screen, each with an attack that answers it in one tap.

use buckler_rules::stonetop::Move;
use maud::{Markup, html};

use super::announce::app_rolls;
use super::scene::Scene;
use crate::games::stonetop::command::AttackEntry;
use crate::games::stonetop::{CombatantView, Command, Life, Side, Stonetop};
use crate::table::{CombatantId, Entry, GmView, Tone};
use crate::web::pages::GmPage;

/// A result can be answered until this many lines have followed it.
const RECENT_LINES: usize = 10;
const HAZARD_DICE: [&str; 3] = ["d4", "d6", "d8"];

struct Rolled<'a> {
    hero: &'a CombatantId,
    /// The foe that the move was against.
    foe: Option<&'a CombatantId>,
    line: &'a Entry,
    /// What the GM is told on a 6−.
    cue: Option<&'a Entry>,
}

/// Each hero's last move, unless they have been attacked since.
fn unanswered<'a>(view: &'a GmView<Stonetop>, page: &GmPage<'a, Stonetop>) -> Vec<Rolled<'a>> {
    let mut done: Vec<&CombatantId> = Vec::new();
    let mut results = Vec::new();
    for lines in view.log[..view.log.len().min(RECENT_LINES)].chunk_by(|one, other| one.revision == other.revision) {
        let (hero, foe) = match page.table.command_at(lines[0].revision) {
            Some(Command::Move(made)) if made.r#move != Move::Aid => (&made.hero, made.target.as_ref()),
            // A leap has its attack already.
            Some(Command::Defend(defend)) if !defend.reactive => (&defend.hero, None),
            Some(Command::Attack { attacks }) => {
                done.extend(attacks.iter().filter_map(|entry| entry.target.as_ref()));
                continue;
            }
            _ => continue,
        };
        let drew_an_attack = lines.iter().any(|line| line.cause.is_some());
        let line = lines.iter().rfind(|line| matches!(line.tone, Tone::Good | Tone::Bad));
        if let Some(line) = line.filter(|_| !done.contains(&hero) && !drew_an_attack) {
            results.push(Rolled { hero, foe, line, cue: lines.iter().find(|line| line.tone == Tone::Warning) });
        }
        done.push(hero);
    }
    results
}

pub fn list(view: &GmView<Stonetop>, page: &GmPage<Stonetop>, scene: &Scene, chosen: Option<&CombatantView>) -> Markup {
    let results = unanswered(view, page);
    let newest = view.log.iter().filter(|line| line.revision == view.revision);
    let is_shown_below =
        |line: &Entry| results.iter().any(|result| result.cue.is_some_and(|cue| std::ptr::eq(cue, line)));
    let can_attack = |who: &&CombatantView| {
        who.public.side == Side::Monster && who.public.state == Life::Up && !who.attacks.is_empty()
    };
    let foes = || view.table.combatants.iter().filter(can_attack);
    html! {
        @for cue in newest.filter(|line| line.tone == Tone::Warning && !is_shown_below(line)) {
            p.note data-announce { b { (cue.text) } " " small.dim { (cue.detail) } }
        }
        @for Rolled { hero, foe, line, cue } in &results {
            @let likeliest = |who: &&CombatantView| (Some(&who.public.id) != *foe, chosen.is_none_or(|chosen| chosen.public.id != who.public.id), who.hidden);
            div.card.row.wrap.result id={ "result-" (line.revision) } role="group" aria-label={ "Answer " (scene.name(hero)) } {
                div.grow.roomier {
                    (line.text) " " small.dim { (line.detail) }
                    @if let Some(cue) = cue { br; b.gold data-announce { (cue.text) } }
                }
                (attacks(scene, hero, foes().min_by_key(likeliest)))
            }
        }
    }
}

/// A button for each attack of `foe`, or for a few hazards if there is none.
fn attacks(scene: &Scene, hero: &CombatantId, foe: Option<&CombatantView>) -> Markup {
    let entry =
        AttackEntry { target: Some(hero.clone()), roll: app_rolls(scene), reveal: true, ..AttackEntry::default() };
    let command = |entry: AttackEntry| Command::Attack { attacks: [entry].into_iter().collect() };
    html! {
        @if let Some(foe) = foe {
            @for attack in foe.attacks.iter().take(3) {
                @let action = Some(attack.to_string().as_str().into());
                button data-command=(command(AttackEntry { attacker: Some(foe.public.id.clone()), action, ..entry.clone() })) {
                    (foe.public.name) @if attack.name.is_empty() { " attacks" } @else { ": " (attack.name) }
                }
            }
        } @else {
            @for dice in HAZARD_DICE { button data-command=(command(AttackEntry { damage: Some(dice.into()), ..entry.clone() })) { (dice) " damage" } }
        }
    }
}
