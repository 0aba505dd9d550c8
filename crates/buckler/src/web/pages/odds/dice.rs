//! Any dice.

use buckler_dice::Expr;
use buckler_dice::exact::DEPTH;
use maud::{Markup, html};

use super::form::{Field, Form, Mistake, Number};
use super::{Kind, report};
use crate::odds::{decimal, explosion_note};
use crate::web::pages::chart::BarChart;

pub const KIND: Kind =
    Kind { id: "dice", title: "Dice", example: &[("dice", "4d6kh3"), ("at_least", "15")], fields, answer };

const DICE: Field = Field("dice", "Dice");
const AT_LEAST: Number = Number(Field("at_least", "At least"), -1_000_000_000..=1_000_000_000);
const EXPLOSIONS: Number = Number(Field("depth", "Explosions followed"), 0..=100);

const NOTATION: [(&str, &str); 6] = [
    ("4d6kh3", "keep the highest 3; also kl, dh and dl"),
    ("2d6ro<3", "reroll 1s and 2s once; rr until they pass"),
    ("8d6min2", "no die counts under 2; also max"),
    ("2d6!", "a 6 adds another die"),
    ("(8d6)/2", "half, rounded down"),
    ("d%", "a d100"),
];

fn fields(form: &Form) -> Markup {
    html! {
        (form.text_field(DICE, "2d6+3"))
        div.fields.pair { (form.number_field(AT_LEAST)) (form.number_field(EXPLOSIONS)) }
        details {
            summary { "Notation" }
            table.small { @for (dice, meaning) in NOTATION { tr { td { code { (dice) } } td { (meaning) } } } }
        }
    }
}

fn answer(form: &Form) -> Result<Markup, Mistake> {
    let dice: Expr = form.read(DICE)?.ok_or(Mistake::Blank(DICE.1))?;
    let (at_least, depth) =
        (form.number(AT_LEAST)?.map(i64::from), form.number(EXPLOSIONS)?.map_or(DEPTH, |depth| depth as u8));
    let exact = dice.distribution_to(depth)?;
    let reaching = at_least.map(|total| format!("{total} or more"));
    let bars = report::bars(&exact, None, at_least);
    Ok(html! {
        div.card.stack.tight {
            h2 role="status" {
                (dice) " averages " (decimal(&exact.mean()))
                @if let Some((total, words)) = at_least.zip(reaching.as_ref()) {
                    ", and is " (words) " " (exact.at_least(total).percent()) " of the time"
                }
            }
            p.dim { "The median is " (exact.percentile(50)) ". Nine rolls in ten fall from " (exact.percentile(5)) " to " (exact.percentile(95)) "." }
            @if let Some(note) = explosion_note(&dice, depth) { small.dim { (note) } }
        }
        (BarChart { title: "The chance of each total", axis: "total", bars, alarming: reaching.as_deref(), ..BarChart::default() }.render())
    })
}
