//! Making a move. The GM and the phones share the buttons and the dialog, which is drafted under `move`.

use buckler_rules::stonetop::{Edge, Move, PlaybookMove, Stat, Tier};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::keypad::Keypad;
use super::scene::{Scene, chip, chips, signed, stat_label, switch};
use super::{deal_damage, health, spend};
use crate::games::stonetop::command::{Count, Defend, MakeMove};
use crate::games::stonetop::{CombatantView, Command, Life, PromptView, Side};
use crate::table::{CombatantId, PromptId};
use crate::web::pages::parts;

pub const DRAFT: &str = "move";

const BASIC_MOVES: [Move; 8] = [
    Move::Clash,
    Move::LetFly,
    Move::DefyDanger,
    Move::KnowThings,
    Move::SeekInsight,
    Move::Persuade,
    Move::Aid,
    Move::Other,
];

/// What has been chosen in the dialog so far.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub hero: Option<CombatantId>,
    /// With neither this, `option` nor `deals_damage`, it is Defend.
    pub kind: Option<Move>,
    /// The move on the sheet that is being made.
    pub sheet_move: Option<String>,
    /// What a plain roll is called.
    pub name: Option<String>,
    pub option: Option<String>,
    pub deals_damage: bool,
    /// The sides of a die to add to that damage.
    pub extra_die: Option<u8>,
    /// The attack that it answers.
    pub prompt: Option<PromptId>,
    pub other_danger: bool,
    pub reactive: bool,
    pub ward: Option<String>,
    pub place: Option<String>,
    pub target: Option<CombatantId>,
    pub action: Option<String>,
    pub stat: Option<Stat>,
    pub defensive: Option<bool>,
    pub advantage: bool,
    pub disadvantage: bool,
    pub fitting_tag: bool,
    pub note: Option<String>,
    pub ambush: Option<String>,
}

impl Choices {
    pub fn of_move(kind: Move) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    /// The value of a `data-set` that opens the dialog.
    pub fn open(self, hero: &CombatantId) -> Value {
        json!({ DRAFT: Self { hero: Some(hero.clone()), ..self }, "other_moves": null })
    }

    /// The foe that was chosen, or else the first.
    pub fn foe<'a>(&self, among: &'a [CombatantId]) -> Option<&'a CombatantId> {
        among.iter().find(|id| self.target.as_ref() == Some(id)).or(among.first())
    }
}

/// The moves that someone can make, and what they can spend with no attack in the air.
pub fn buttons(who: &CombatantView) -> Markup {
    let id = &who.public.id;
    let on_the_sheet =
        |known: &PlaybookMove| Choices { sheet_move: Some(known.name.clone()), ..Choices::of_move(Move::Other) };
    html! {
        @if who.public.state == Life::Dying && who.public.side == Side::Hero {
            button.primary data-set=(Choices::of_move(Move::DeathsDoor).open(id)) { "Roll Death’s Door" }
        } @else if who.public.state == Life::Up {
            (holds(who))
            div.moves {
                @for offer in who.offers.iter().filter(|offer| offer.cost.is_some()) {
                    button.gold data-set=(Choices { option: Some(offer.option.clone()), ..Choices::default() }.open(id)) { (offer.label) }
                }
                @if who.public.readiness > 0 { button data-command=(Command::StandDown { hero: id.clone() }) { "Stand down" } }
                @for known in who.playbook.iter().filter(|known| known.is_rolled()) {
                    button.hero data-set=(on_the_sheet(known).open(id)) { (known.name) }
                }
                @for kind in BASIC_MOVES { button data-set=(Choices::of_move(kind).open(id)) { (kind.title()) } }
                @if !who.attacks.is_empty() { button data-set=(Choices { deals_damage: true, ..Choices::default() }.open(id)) { "Deal damage" } }
            }
            button.primary data-set=(Choices::default().open(id)) { "Defend" }
        } @else if who.public.side == Side::Ally {
            (health::states(who))
        }
    }
}

/// What their own moves have them holding, with a button for each way to spend it.
fn holds(who: &CombatantView) -> Markup {
    html! {
        @for counter in who.counters.iter().filter(|counter| counter.value > 0) {
            @let holds: Vec<_> = who.playbook.iter().map(|known| &known.hold).filter(|hold| hold.name.to_lowercase() == counter.name.to_lowercase()).collect();
            @let spend = |note: &str| Command::Counter(Count { note: note.into(), ..Count::new(&who.public.id, &counter.name, -1) });
            @if !holds.is_empty() {
                div.card.row.wrap.hold role="group" aria-label={ "Spend " (counter.name) } {
                    b.gold { (counter.name) " " (counter.value) }
                    @for words in holds.iter().flat_map(|hold| &hold.spends) { button data-command=(spend(words)) { (words) } }
                    @if holds.iter().all(|hold| hold.spends.is_empty()) { button data-command=(spend("")) { "Spend 1" } }
                }
            }
        }
    }
}

pub fn dialog(scene: &Scene, prompts: &[PromptView]) -> Markup {
    let drawn = scene.draft.get::<Choices>(DRAFT).and_then(|choices| {
        let who = scene.own(choices.hero.as_ref()?)?;
        // The dialog goes with the attack that it answers.
        let attack = match &choices.prompt {
            Some(id) => Some(prompts.iter().find(|prompt| prompt.id == *id)?.incoming()?),
            None => None,
        };
        let form = MoveForm { scene, who, choices: &choices };
        let (title, body) = match (choices.kind, &choices.option) {
            (Some(Move::Aid), _) => ("Aid", form.aid()),
            (Some(kind), _) => {
                (form.sheet_move().map_or(kind.title(), |known| &known.name), form.other_move(kind, prompts))
            }
            (None, Some(option)) => {
                let offers = attack.map_or(&who.offers, |attack| &attack.offers);
                let offer =
                    offers.iter().find(|it| it.hero == who.public.id && it.option == *option && it.cost.is_some())?;
                (offer.label.as_str(), spend::form(scene, who, offer, &choices, attack))
            }
            (None, None) if choices.deals_damage => ("Deal damage", deal_damage::form(scene, who, &choices)),
            (None, None) => (if choices.reactive { "Leap in" } else { "Defend" }, form.defend()),
        };
        let title = if scene.you.is_some() { title.to_owned() } else { format!("{}: {title}", who.public.name) };
        Some(parts::drafted_dialog(DRAFT, &title, html! { div.stack.move { (body) } }))
    });
    drawn.unwrap_or_default()
}

struct MoveForm<'a> {
    scene: &'a Scene<'a>,
    who: &'a CombatantView,
    choices: &'a Choices,
}

impl<'a> MoveForm<'a> {
    fn sheet_move(&self) -> Option<&'a PlaybookMove> {
        let name = self.choices.sheet_move.as_ref()?;
        self.who.playbook.iter().find(|known| known.name == *name).map(|known| &**known)
    }

    fn modifier(&self, stat: Option<Stat>) -> i32 {
        match self.who.public.side {
            Side::Hero => stat.and_then(|stat| self.who.stats.get(&stat).copied()).unwrap_or(0),
            _ if self.choices.fitting_tag => self.who.with_fitting_tag,
            _ => 0,
        }
    }

    fn hindered(&self, stat: Option<Stat>) -> Option<Stat> {
        stat.filter(|stat| self.who.hindered.contains(*stat))
    }

    /// Whether the roll has advantage, and whether it has disadvantage.
    fn edges(&self, stat: Option<Stat>) -> (bool, bool) {
        (self.choices.advantage || self.who.aided, self.choices.disadvantage || self.hindered(stat).is_some())
    }

    /// The edge, the keypad and the app's button: the foot of every move.
    fn roll(&self, stat: Option<Stat>, edge: Edge, command: Command) -> Markup {
        let Self { who, choices, .. } = self;
        let dice: &[u32] = if edge == Edge::None { &[6, 6] } else { &[6, 6, 6] };
        html! {
            div.row.wrap {
                (switch("Advantage", "move.advantage", choices.advantage))
                (switch("Disadvantage", "move.disadvantage", choices.disadvantage))
                @if who.public.side == Side::Ally { (switch("A tag fits", "move.fitting_tag", choices.fitting_tag)) }
            }
            p {
                b { @match edge { Edge::None => "2d6", Edge::Advantage => "Best two of 3d6", Edge::Disadvantage => "Worst two of 3d6" } }
                b { " " (signed(self.modifier(stat))) }
                @if let Some(stat) = stat.filter(|_| who.public.side == Side::Hero) { span.dim { " " (stat.name().to_uppercase()) } }
                @if who.aided { span.dim { " · aided" } }
                @if let Some(stat) = self.hindered(stat) { span.dim { " · " (stat.debility()) } }
            }
            (Keypad { id: DRAFT.into(), dice, command, clears: Some(DRAFT) }.with_app_button())
        }
    }

    fn defend(&self) -> Markup {
        let Self { scene, who, choices } = self;
        let (advantage, disadvantage) = self.edges(Some(Stat::Con));
        let ward = choices.place.as_deref().or(choices.ward.as_deref());
        let command = Command::Defend(Defend {
            ward: ward.map(Into::into),
            reactive: choices.reactive,
            prompt: choices.prompt.clone(),
            advantage: choices.advantage,
            disadvantage: choices.disadvantage,
            fitting_tag: choices.fitting_tag,
            ..Defend::new(&who.public.id)
        });
        let wards = html! {
            @for friend in scene.friends.iter().filter(|friend| friend.public.state != Life::Dead) {
                @let id = friend.public.id.as_str();
                button type="button" aria-pressed=(ward == Some(id)) data-set=(json!({ "move.ward": id, "move.place": null })) {
                    @if friend.public.id == who.public.id && scene.you.is_some() { "Myself" } @else { (friend.public.name) }
                }
            }
            input.grow.roomier data-draft="move.place" value=[&choices.place] maxlength="80" aria-label="A place or a thing" placeholder="A place or a thing";
        };
        html! {
            @if !choices.reactive { (chips("Whom or what?", wards)) }
            @if choices.reactive && who.sure_leap {
                p { "The first leap of a fight counts as a 10+." }
                button.primary data-command=(command) data-clear=(DRAFT) { "Leap" }
            } @else {
                p.dim.small { @for tier in Tier::ALL.iter().rev() { (tier.range()) " holds " (who.defender.readiness(*tier)) ". " } }
                (self.roll(Some(Stat::Con), who.defender.roll(advantage, disadvantage).edge, command))
            }
        }
    }

    fn other_move(&self, kind: Move, prompts: &[PromptView]) -> Markup {
        let Self { scene, who, choices } = self;
        let known = self.sheet_move();
        let is_plain = kind == Move::Other && known.is_none();
        let asks_stat = (kind == Move::DefyDanger || is_plain) && who.public.side == Side::Hero;
        let stat = if asks_stat { choices.stat } else { known.map_or(kind.stat(), |known| known.stat) };
        let asks_ground = kind.is_attack() && who.public.readiness > 0;
        let foes: Vec<_> = scene.foes().filter(|_| kind.is_attack()).map(|foe| foe.id.clone()).collect();
        // A bow is for Let Fly, if there is one.
        let is_ranged = |tags: &[String]| tags.iter().any(|tag| ["near", "far", "thrown"].contains(&tag.as_str()));
        let fitting = who.attacks.iter().find(|attack| is_ranged(&attack.tags) == (kind == Move::LetFly));
        let action = choices.action.clone().or(fitting.map(ToString::to_string)).filter(|_| kind.is_attack());
        let comes_at_them =
            |prompt: &&PromptView| prompt.incoming().is_some() && prompt.r#for.as_ref() == Some(&who.public.id);
        let dangers: Vec<_> = prompts.iter().filter(comes_at_them).filter(|_| kind == Move::DefyDanger).collect();
        let danger = dangers.iter().map(|prompt| &prompt.id).min_by_key(|id| choices.prompt.as_ref() != Some(id));
        let danger = danger.filter(|_| !choices.other_danger);

        let command = Command::Move(MakeMove {
            name: known.map(|known| known.name.as_str()).or(choices.name.as_deref()).unwrap_or("").into(),
            target: choices.foe(&foes).cloned(),
            action: action.as_deref().map(Into::into),
            prompt: danger.cloned(),
            other_danger: kind == Move::DefyDanger && danger.is_none(),
            stat,
            defensive: choices.defensive,
            advantage: choices.advantage,
            disadvantage: choices.disadvantage,
            fitting_tag: choices.fitting_tag,
            ..MakeMove::new(&who.public.id, kind)
        });
        let (advantage, disadvantage) = self.edges(stat);
        html! {
            @if let Some(known) = known { (results(known)) }
            @if is_plain { input data-draft="move.name" value=[&choices.name] maxlength="80" aria-label="What is it called?" placeholder="What is it called? (optional)" autocomplete="off"; }
            @if !dangers.is_empty() { (against(&dangers, danger)) }
            @if kind.is_attack() { (targets(scene, &foes, choices)) (weapons(who, action.as_deref())) }
            @if asks_stat {
                (chips("With which stat?", html! {
                    @for &each in Stat::ALL { (chip(&stat_label(who, each), "move.stat", each, stat == Some(each))) }
                }))
            }
            @if asks_ground { (self.ground()) }
            @if !(asks_ground && choices.defensive.is_none() || asks_stat && stat.is_none() && !is_plain) {
                (self.roll(stat, Edge::new(advantage, disadvantage), command))
            }
        }
    }

    fn ground(&self) -> Markup {
        let holding = if self.who.defender.has_formation() { "In formation" } else { "Holding ground" };
        html! {
            div.options.paired role="group" aria-label="What becomes of the Readiness?" {
                @for (defensive, label, fate) in [(true, holding, "keeps"), (false, "On the offensive", "loses")] {
                    button.choice type="button" aria-pressed=(self.choices.defensive == Some(defensive)) data-set=(json!({ "move.defensive": defensive })) {
                        (label) small { (fate) " " (self.who.public.readiness) " Readiness" }
                    }
                }
            }
        }
    }

    fn aid(&self) -> Markup {
        let hero = &self.who.public.id;
        html! {
            p.dim { "No roll. If the GM agrees, their next move has advantage." }
            @for friend in self.scene.friends.iter().filter(|friend| friend.public.id != *hero && friend.public.state != Life::Dead) {
                @let aid = MakeMove { target: Some(friend.public.id.clone()), ..MakeMove::new(hero, Move::Aid) };
                button data-command=(Command::Move(aid)) data-clear=(DRAFT) { "Aid " (friend.public.name) }
            }
        }
    }
}

/// A move's own words for each result, and what each holds.
pub fn results(known: &PlaybookMove) -> Markup {
    html! {
        @if !known.text.is_empty() { p.dim.small { (known.text) } }
        @for &tier in Tier::ALL.iter().rev() {
            @let (words, held) = (known.outcome(tier), known.hold.amount(tier));
            @if !words.is_empty() || held > 0 {
                p.small { b { (tier.range()) } " " (words) @if held > 0 { span.dim { " Hold " (held) " " (known.hold.name) "." } } }
            }
        }
    }
}

/// Which of the attacks in the air a Defy Danger answers.
fn against(dangers: &[&PromptView], chosen: Option<&PromptId>) -> Markup {
    let each = html! {
        @for prompt in dangers {
            button type="button" aria-pressed=(chosen == Some(&prompt.id)) data-set=(json!({ "move.prompt": prompt.id, "move.other_danger": false })) {
                (prompt.incoming().map_or("", |attack| &attack.title))
            }
        }
        button type="button" aria-pressed=(chosen.is_none()) data-set=(json!({ "move.prompt": null, "move.other_danger": true })) { "Something else" }
    };
    chips("Against what?", each)
}

pub fn targets(scene: &Scene, foes: &[CombatantId], choices: &Choices) -> Markup {
    let each =
        html! { @for foe in foes { (chip(scene.name(foe), "move.target", foe, Some(foe) == choices.foe(foes))) } };
    html! { @if !foes.is_empty() { (chips("Which foe?", each)) } }
}

pub fn weapons(who: &CombatantView, chosen: Option<&str>) -> Markup {
    let each = html! {
        @for (place, attack) in who.attacks.iter().enumerate() {
            @let line = attack.to_string();
            (chip(&line, "move.action", &line, chosen.map_or(place == 0, |chosen| chosen == line)))
        }
    };
    html! { @if who.attacks.len() > 1 { (chips("With what?", each)) } }
}
