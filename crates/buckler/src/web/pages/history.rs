//! The past, for every game: the log, Fix, undo and the recap.

use std::collections::HashMap;

use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{GmPage, parts};
use crate::table::{
    Cause, Correction, Entry, Fate, Game, GmView, HeroRecap, Misfit, Report, Revision, SeenLine, Tone, Viewer,
};

/// A result stays on a phone until this many lines have followed it.
const RECENT: usize = 6;

pub fn undo_and_redo<G: Game>(view: &GmView<G>) -> Markup {
    html! {
        @if view.can_redo { button #redo type="button" data-command=(json!({ "type": "redo" })) data-key="y" { "Redo" } }
        button #undo type="button" data-command=(json!({ "type": "undo" })) data-key="u" disabled[!view.can_undo] { "Undo" }
    }
}

fn line(tone: Tone, text: &str, detail: &str) -> Markup {
    let (class, mark) = match tone {
        Tone::Plain => ("dim", "·"),
        Tone::Good => ("good", "✓"),
        Tone::Bad => ("bad", "✕"),
        Tone::Triumph => ("gold", "★"),
        Tone::Warning => ("warn", "!"),
    };
    html! {
        b.mark.(class) aria-hidden="true" { (mark) }
        div.grow { span.gold[tone == Tone::Triumph] { (text) } @if !detail.is_empty() { " " small.dim { (detail) } } }
    }
}

/// The GM's log: the view's `entries`, or as many more as they have asked for, among the undos and fixes.
///
/// Each line that can still be changed has Fix, after the game's own `buttons` for it.
pub fn log<G: Game>(entries: &[Entry], page: &GmPage<G>, buttons: impl Fn(&Entry) -> Markup) -> Markup {
    const MORE_LINES: usize = 500;
    const FEWEST_CORRECTIONS: usize = 60;
    let most = page.draft.get::<usize>("log_lines").unwrap_or(0).max(entries.len());
    let mut shown = page.table.log(most.saturating_add(1));
    let has_earlier = shown.len() > most;
    shown.truncate(most);
    let fixable = page.table.fixable();
    let mut corrections = page.table.corrections().take(most.max(FEWEST_CORRECTIONS)).peekable();
    let mut lines_so_far = HashMap::<Revision, usize>::new();
    html! {
        h2.label { "What happened" }
        @if page.table.revision(&Viewer::Gm) == 0 { p.dim { "Each roll will show here, with its sum." } }
        ul.log.lines {
            @for (place, entry) in shown.iter().enumerate() {
                @while let Some(newer) = corrections.next_if(|newer| newer.revision > entry.revision) { (correction(newer)) }
                // With an id, a line keeps its buttons when another arrives above it in the middle of a tap.
                @let nth = *lines_so_far.entry(entry.revision).and_modify(|count| *count += 1).or_default();
                li id={ "line-" (entry.revision) "-" (nth) } data-announce[entry.revision == shown[0].revision && entry.tone != Tone::Plain] {
                    (line(entry.tone, &entry.text, &entry.detail))
                    @if entry.secret { span.tag { "private" } }
                    (buttons(entry))
                    @if fixable.contains(&entry.revision) {
                        @let fix = json!({ "fix": { "text": entry.text, "revision": entry.revision, "cause": entry.cause } });
                        button.quiet.small type="button" aria-label={ "Fix: " (entry.text) } data-set=(fix)
                            data-key=[(place == 0).then_some("f")] data-key-label=[(place == 0).then_some("Fix the last line")] { "Fix" }
                    }
                }
            }
            @if !has_earlier { @for oldest in corrections { (correction(oldest)) } }
        }
        div.row.wrap {
            @if has_earlier {
                button #earlier-lines type="button" data-set=(json!({ "log_lines": most + MORE_LINES })) { "Show earlier lines" }
            }
            @if shown.len() > entries.len() { button #fewer-lines type="button" data-clear="log_lines" { "Show only the latest" } }
        }
    }
}

fn correction(Correction { revision, text, detail }: &Correction) -> Markup {
    html! {
        li.correction id={ "correction-" (revision) } {
            b.mark.dim aria-hidden="true" { "↶" }
            div.grow.dim { (text) @if !detail.is_empty() { " " small { (detail) } } }
        }
    }
}

/// The log, as the players were told it.
pub fn seen(lines: &[SeenLine]) -> Markup {
    html! { ul.log.lines { @for seen in lines { li { (line(seen.tone, &seen.text, &seen.detail)) } } } }
}

fn latest_place(lines: &[SeenLine]) -> Option<usize> {
    lines.iter().take(RECENT).position(|line| line.mine && line.tone != Tone::Plain)
}

/// The newest few lines, less the one that [`latest`] shows.
pub fn besides_latest(lines: &[SeenLine], most: usize) -> Markup {
    let others = lines.iter().enumerate().filter(|(place, _)| Some(*place) != latest_place(lines));
    seen(&others.map(|(_, line)| line.clone()).take(most).collect::<Vec<_>>())
}

/// What last befell this phone's heroes, with a flourish if it earned one.
pub fn latest(lines: &[SeenLine]) -> Markup {
    html! {
        @if let Some(seen) = latest_place(lines).map(|place| &lines[place]) {
            @let triumph = seen.tone == Tone::Triumph;
            div.card.latest.on[triumph].flourish[triumph] data-announce { (line(seen.tone, &seen.text, &seen.detail)) }
        }
    }
}

/// The line that the GM is fixing, and the changes that they are trying out. It is `fix` in the draft.
#[derive(Deserialize)]
pub struct Fix {
    text: String,
    /// The command that wrote the line.
    pub revision: Revision,
    pub cause: Option<Cause>,
    /// By [`Fix::path`].
    #[serde(default)]
    changes: HashMap<String, Change>,
    #[serde(default)]
    keep: Vec<Revision>,
}

#[derive(Serialize, Deserialize)]
struct Change {
    revision: Revision,
    /// With none, it is struck out.
    command: Option<Value>,
}

impl Fix {
    pub fn drafted<G: Game>(page: &GmPage<G>) -> Option<Self> {
        page.draft.get::<Self>("fix").filter(|fix| page.table.command_at(fix.revision).is_some())
    }

    /// Where in the draft the change to `revision` is kept. Each command has its own, so one fix can change several.
    fn path(revision: Revision) -> String {
        format!("fix.changes.r{revision}")
    }

    fn change_to(&self, revision: Revision) -> Option<&Change> {
        self.changes.values().find(|change| change.revision == revision)
    }

    /// The `amend` or `strike_out` that makes every change, if there is one to make.
    fn as_command<G: Game>(&self, page: &GmPage<G>) -> Option<Value> {
        let differs = |change: &&Change| {
            let tried = change.command.as_ref().and_then(|command| G::Command::deserialize(command).ok());
            page.table.command_at(change.revision).is_some_and(|was| json!(was) != json!(tried))
        };
        let mut changes: Vec<_> = self.changes.values().filter(differs).collect();
        changes.sort_by_key(|change| page.table.place_of(change.revision).ok());
        let (first, also) = changes.split_first()?;
        let mut command = json!({ "type": "strike_out", "revision": first.revision, "keep": self.keep, "also": also });
        if let Some(replacement) = &first.command {
            (command["type"], command["command"]) = ("amend".into(), replacement.clone());
        }
        Some(command)
    }

    /// The command under `revision`, with the change being tried out if that is to it.
    pub fn command<G: Game>(&self, page: &GmPage<G>, revision: Revision) -> Option<Value> {
        self.change_to(revision)
            .and_then(|change| change.command.clone())
            .or_else(|| page.table.command_at(revision).map(|was| json!(was)))
    }

    /// For `data-set`: tries `command` in the place of `revision`.
    pub fn trying(revision: Revision, command: &Value) -> Value {
        json!({ Self::path(revision): { "revision": revision, "command": command } })
    }

    /// Tries `command` in the place of `revision`, as `fields` are typed into. Their names start with `command.`.
    pub fn form(revision: Revision, command: &Value, fields: Markup) -> Markup {
        let base = json!({ "revision": revision, "command": command });
        html! { form id={ "fix-" (revision) } data-draft=(Self::path(revision)) data-draft-base=(base) { (fields) } }
    }

    /// Tries striking out `revision`.
    pub fn strike_button(&self, label: &str, revision: Revision) -> Markup {
        let on = self.change_to(revision).is_some_and(|change| change.command.is_none());
        let (clear, set) = (on.then(|| Self::path(revision)), (!on).then(|| Self::trying(revision, &Value::Null)));
        html! { button.danger type="button" aria-pressed=(on) data-clear=[clear] data-set=[set] { (label) } }
    }

    /// The game's `controls`, then what the change would do, and the button that makes it.
    pub fn dialog<G: Game>(&self, page: &GmPage<G>, controls: Markup) -> Markup {
        let tried = self.as_command(page).map(|mut command| {
            command["preview"] = true.into();
            let report = page.preview(&command);
            command["preview"] = false.into();
            (command, report)
        });
        let body = html! {
            p { b { (self.text) } }
            (controls)
            @match tried {
                None => p.dim { "Change something to see what would follow. The other dice stay as they fell." },
                Some((_, Err(refusal))) => p.refusal role="alert" { (super::in_plain_words(&refusal.to_string())) },
                Some((command, Ok(report))) => {
                    (preview(&report))
                    button #make-fix .primary type="button" data-command=(command) data-clear="fix" data-key="Enter" { "Make the fix" }
                },
            }
        };
        parts::drafted_dialog("fix", "Fix", body)
    }
}

pub fn preview(report: &Report) -> Markup {
    html! {
        section.card.stack.tight aria-label="What will change" data-announce {
            h3.label { "What will change" }
            @if report.changes.is_empty() { p { "Everyone stands as they do now." } }
            @for change in &report.changes { p { b { (change) } } }
            @for line in &report.lines { p.small.dim { (line) } }
            @if !report.misfits.is_empty() { h3.label { "No longer fits" } }
            @for later in &report.misfits { (misfit(later)) }
        }
    }
}

fn misfit(Misfit { revision, summary, reason, fate }: &Misfit) -> Markup {
    let outcome = match fate {
        Fate::AskedAgain => "asked again",
        Fate::Dropped | Fate::BreaksRule => "dropped",
        Fate::Kept => "kept",
        Fate::Postponed => "put off",
    };
    html! {
        div.row {
            p.grow { (summary) " " span.tag.gold { (outcome) } br; small.dim { (reason) } }
            @if matches!(fate, Fate::BreaksRule | Fate::Kept) {
                button type="button" aria-pressed=(*fate == Fate::Kept) data-pick=(json!({ "fix.keep": revision })) { "Keep it" }
            }
        }
    }
}

pub fn recap_button() -> Markup {
    html! { button type="button" data-set=(json!({ "recap": { "every_fight": false } })) { "Recap" } }
}

/// The dialog that [`recap_button`] opens.
pub fn recap<G: Game>(page: &GmPage<G>) -> Markup {
    let Some(drafted) = page.draft.get::<Value>("recap") else { return html! {} };
    let every_fight = drafted["every_fight"] == true;
    let heroes = page.table.recap(every_fight);
    let body = html! {
        div.row.roomy {
            @for (label, every) in [("This fight", false), ("Every fight", true)] {
                button type="button" aria-pressed=(every == every_fight) data-set=(json!({ "recap.every_fight": every })) { (label) }
            }
        }
        div.scroll tabindex="0" role="region" aria-label="Each hero's figures" {
            table {
                thead { tr {
                    th { "Hero" }
                    @for title in ["Dealt", "Taken", "Avoided", "Healed", "Rolls won", "Luck"] { th.number { (title) } }
                } }
                tbody { @for hero in &heroes { (recap_row(hero)) } }
            }
        }
        p.small.dim { "Luck is the rolls won, less the number that the same rolls win on average." }
    };
    parts::drafted_dialog("recap", "Recap", body)
}

fn recap_row(hero: &HeroRecap) -> Markup {
    const MOST_FACES: usize = 40;
    let faces: Vec<_> = hero.faces[hero.faces.len().saturating_sub(MOST_FACES)..].iter().map(u32::to_string).collect();
    let luck = hero.luck();
    html! {
        tr {
            th scope="row" { (hero.name) br; small.faces.dim { @if hero.faces.len() > MOST_FACES { "… " } (faces.join(" ")) } }
            @for figure in [hero.dealt, hero.taken, hero.avoided, hero.healed] { td.number { (figure) } }
            td.number { (hero.successes) "\u{a0}of\u{a0}" (hero.faces.len()) }
            td.number.good[luck >= 0.5].bad[luck <= -0.5] { (format!("{luck:+.1}")) }
        }
    }
}
