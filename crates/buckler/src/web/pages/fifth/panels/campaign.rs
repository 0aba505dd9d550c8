//! Rests, the next fight, and fights prepared ahead.

use maud::{Markup, html};
use serde_json::json;

use super::super::fields::text;
use super::Panel;
use crate::games::fifth::GmTable;

pub fn panel(table: &GmTable) -> Markup {
    html! {
        div.toolbar {
            @for (kind, label) in [("short", "Short rest"), ("long", "Long rest")] {
                button type="button" data-command=(json!({ "type": "rest", "kind": kind })) data-clear="open" { (label) }
            }
        }
        h3.label { "The next fight" }
        p.dim.small { "The monsters are cleared away. The party keeps its wounds and what it has spent." }
        @for fight in &table.prepared {
            div.card.row.wrap {
                span.grow { b { (fight.title) } br; small.dim { (fight.combatants.join(", ")) } }
                button.quiet type="button" aria-label={ "Discard " (fight.title) } data-command=(json!({ "type": "discard", "prepared": fight.title })) { "Discard" }
                button type="button" aria-label={ "Add to " (fight.title) }
                    data-set=(json!({ "open": { "panel": Panel::AddMonster, "prepared": fight.title } })) { "Add…" }
                button.primary type="button" aria-label={ "Start " (fight.title) } data-clear="open aim queue"
                    data-command=(json!({ "type": "new_fight", "title": fight.title })) { "Start" }
            }
        }
        button type="button" data-command=(json!({ "type": "new_fight" })) data-clear="aim queue" data-set=(Panel::AddMonster.open()) {
            "Start a new fight"
        }
        form #prepare .entry data-draft="open" data-draft-base=(json!({ "panel": Panel::Fights })) data-set=(json!({ "open.panel": Panel::AddMonster })) {
            (text("Or prepare one for later", "prepared").hint("The bridge").required())
            button { "Prepare…" }
        }
    }
}
