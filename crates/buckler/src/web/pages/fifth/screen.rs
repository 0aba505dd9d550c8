//! The shared screen: the order, whose roll it is, and what just happened.

use maud::{Markup, html};

use super::stage::Stage;
use super::{order, words};
use crate::games::fifth::{Fifth, Waiting};
use crate::table::SeatView;
use crate::web::pages::{Draft, history};

/// Prompts and lines of the log together, so that nothing has to scroll.
const ROWS: usize = 7;

pub fn page(view: &SeatView<Fifth>, table_name: &str) -> Markup {
    let draft = Draft::default();
    let stage = &Stage::of_seat(&view.table, &draft, "");
    let mut rolls: Vec<(&Waiting, usize)> = Vec::new();
    for roll in &view.table.waiting {
        match rolls.iter_mut().find(|(first, _)| first.who == roll.who) {
            Some((_, more)) => *more += 1,
            None => rolls.push((roll, 0)),
        }
    }
    let lines = ROWS.saturating_sub(rolls.len()).min(view.log.len());
    html! {
        main.tv.fifth {
            div.row { h1.grow { (table_name) } @if stage.play.round > 0 { h2.gold { "Round " (stage.play.round) } } }
            div.both {
                (order::list(stage))
                div.stack {
                    @for (roll, more) in rolls {
                        div.card.on id={ "roll-" (roll.prompt) } data-announce {
                            b.hero { (stage.name(&roll.who)) } " · " (words::kind(stage, roll.kind))
                            @if more > 0 { " " span.tag { (more) " more" } }
                            br; small.dim { (roll.title) }
                        }
                    }
                    (history::seen(&view.log[..lines]))
                }
            }
        }
    }
}
