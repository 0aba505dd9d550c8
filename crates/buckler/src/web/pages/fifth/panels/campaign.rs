//! Rests, the next fight, and fights prepared ahead.

use maud::{Markup, html};
use serde_json::json;

use super::super::fields::text;
use super::super::fight::FightView;
use super::Panel;
use crate::games::fifth::command::Rest;
use crate::games::fifth::{Command, GmTable, Side};

pub fn panel(fight: &FightView, table: &GmTable) -> Markup {
    let foes_stand = fight.living().any(|who| who.side == Side::Monster);
    let is_under_way = foes_stand && (fight.play.round > 0 || !fight.prompts.is_empty());
    let ask_to_end = is_under_way.then_some("This fight is not over. Clear its monsters away, and start the next?");
    html! {
        div.toolbar {
            @for (kind, label) in [(Rest::Short, "Short rest"), (Rest::Long, "Long rest")] {
                button type="button" data-command=(Command::Rest { kind }) data-clear="open"
                    data-confirm=[foes_stand.then_some("Foes are still standing. Rest anyway?")] { (label) }
            }
        }
        h3.label { "The next fight" }
        p.dim.small { "The monsters are cleared away. The party keeps its wounds and what it has spent." }
        @for prepared in &table.prepared {
            div.card.row.wrap {
                span.grow { b { (prepared.title) } br; small.dim { (prepared.combatants.join(", ")) } }
                button.quiet type="button" aria-label={ "Discard " (prepared.title) } data-confirm={ "Discard " (prepared.title) "?" }
                    data-command=(Command::Discard { prepared: prepared.title.clone(), entry: None }) { "Discard" }
                button type="button" aria-label={ "Add to " (prepared.title) }
                    data-set=(json!({ "open": { "panel": Panel::AddMonster, "prepared": prepared.title } })) { "Add…" }
                button.primary type="button" aria-label={ "Start " (prepared.title) } data-clear="open aim queue"
                    data-confirm=[ask_to_end] data-command=(Command::NewFight { title: Some(prepared.title.clone()) }) { "Start" }
            }
        }
        button type="button" data-confirm=[ask_to_end] data-command=(Command::NewFight { title: None }) data-clear="aim queue" data-set=(Panel::AddMonster.open()) {
            "Start a new fight"
        }
        form #prepare .entry data-draft="open" data-draft-base=(json!({ "panel": Panel::Fights })) data-set=(json!({ "open.panel": Panel::AddMonster })) {
            (text("Or prepare one for later", "prepared").hint("The bridge").required())
            button { "Prepare…" }
        }
    }
}
