//! The six questions. Nobody shares work between the cells of the grid.

use std::sync::LazyLock;

use buckler_dice::{Expr, Fraction};
use buckler_fifth::engine::{Circumstances, Rulebook};
use buckler_fifth::odds::{self, Duel, Duelist, Harm, Offers};
use buckler_fifth::sheet::{Action, Sheet};
use buckler_rules::d20::{Edge, RuleSet};

/// The conditions, which are read from their pack once.
static RULEBOOK: LazyLock<Rulebook> =
    LazyLock::new(|| Rulebook::new(Default::default(), RuleSet::ACTIVE, Default::default()));

pub struct Question {
    pub title: &'static str,
    pub buckler: fn() -> Vec<f64>,
    /// Its name in `with_icepool.py`.
    pub icepool: &'static str,
    /// A program, whose outputs have the answers as their means.
    pub eurydice: fn() -> String,
}

pub const QUESTIONS: [Question; 6] = [
    Question { title: "`100d20`", buckler: || mean("100d20"), icepool: "sum", eurydice: || "output 100d20".into() },
    Question {
        title: "`20d6kh10`",
        buckler: || mean("20d6kh10"),
        icepool: "small_keep",
        eurydice: || "output [highest 10 of 20d6]".into(),
    },
    Question {
        title: "`100d10kh50`",
        buckler: || mean("100d10kh50"),
        icepool: "large_keep",
        eurydice: || "output [highest 50 of 100d10]".into(),
    },
    Question {
        title: "8 attacks: the mean, and 45 or more",
        buckler: || eight(5, 17, Edge::Advantage).to_vec(),
        icepool: "attacks",
        eurydice: || format!("{ATTACK} {}", eight_in_eurydice("5", "17", ADVANTAGE)),
    },
    Question {
        title: "3 attacks a round: 45 or more by each of 10 rounds",
        buckler: || greataxes(3, 5, 17, Edge::Advantage, 10).down.iter().map(Fraction::to_f64).collect(),
        icepool: "rounds",
        eurydice: || {
            format!(
                "{ATTACK} R: 3d[attack {ADVANTAGE} plus 5 against 17] + 0 T: 0
                 loop N over {{1..10}} {{ T: [lowest of T + R and 45] output T >= 45 }}"
            )
        },
    },
    Question {
        title: "8 attacks over 864 cells of AC, bonus and advantage",
        buckler: || {
            let cells = Edge::ALL.iter().flat_map(|&edge| (10..=25).map(move |ac| (edge, ac)));
            cells.flat_map(|(edge, ac)| (0..=17).flat_map(move |bonus| eight(bonus, ac, edge))).collect()
        },
        icepool: "grid",
        eurydice: || {
            let grid = |d20| {
                format!("loop C over {{10..25}} {{ loop B over {{0..17}} {{ {} }} }}", eight_in_eurydice("B", "C", d20))
            };
            format!("{ATTACK} {}", ["d20", ADVANTAGE, "[lowest 1 of 2d20]"].map(grid).join(" "))
        },
    },
];

fn mean(text: &str) -> Vec<f64> {
    vec![text.parse::<Expr>().unwrap().distribution().unwrap().mean().to_f64()]
}

fn greataxes(count: usize, bonus: i32, ac: i32, edge: Edge, rounds: u16) -> Harm {
    let hero = Duelist { sheet: Sheet { ac, ..Sheet::default() }, hp: Some(45), ..Duelist::default() };
    let mut duel = Duel::new(RULEBOOK.clone(), &hero, &Duelist::default()).unwrap();
    let greataxe = Action { bonus: Some(bonus), damage: "1d12+3".parse().ok(), ..Action::default() };
    let ability = duel.rulebook.keep(greataxe.definition());
    let (advantage, disadvantage) = (edge == Edge::Advantage, edge == Edge::Disadvantage);
    let attack = duel.declare(Duel::MONSTER, ability, Circumstances { advantage, disadvantage, ..Default::default() });
    let round = vec![attack.into(); count];
    let question = odds::Question { fight: duel.fight(), round, target: Duel::HERO, offers: Offers::Protective };
    question.answer(hero.hp, rounds).unwrap().harm
}

fn eight(bonus: i32, ac: i32, edge: Edge) -> [f64; 2] {
    let harm = greataxes(8, bonus, ac, edge, 1);
    [harm.damage.mean().to_f64(), harm.down[0].to_f64()]
}

const ADVANTAGE: &str = "[highest 1 of 2d20]";

const ATTACK: &str = "function: attack F:n plus B:n against C:n {
    if F = 20 { result: 2d12 + 3 }
    if F > 1 & F + B >= C { result: d12 + 3 }
    result: 0
}";

/// `+ 0` adds the pool up once, for both outputs.
fn eight_in_eurydice(bonus: &str, ac: &str, d20: &str) -> String {
    format!("T: 8d[attack {d20} plus {bonus} against {ac}] + 0 output T output T >= 45")
}
