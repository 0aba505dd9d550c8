//! The six scores, however their table was flattened: in rows, in columns, in turns or inline.

use buckler_rules::d20::Ability;

use crate::draft::Draft;
use crate::words::signed;

#[derive(Clone, Copy)]
struct Number {
    value: i32,
    /// It has a sign, so it is no score.
    signed: bool,
}

/// Whether a line holds nothing but pieces of the table.
pub(super) fn is_row(lower: &str) -> bool {
    let mut words = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let heads = ["mod", "modifier", "save", "stat", "score", "ability", "abilities", "scores"];
    lower.contains(char::is_alphanumeric) && words.all(|word| heads.contains(&word) || word.parse::<Ability>().is_ok())
}

/// Reads the table's text into the draft's scores and saves.
pub(super) fn read(lower: &str, draft: &mut Draft) {
    // Each run is some labels and the numbers after them.
    let mut runs: Vec<(Vec<Ability>, Vec<Number>)> = Vec::new();
    for token in pattern!(r"[a-z]+|[-+—] ?\d+|\d+").find_iter(lower).map(|token| token.as_str()) {
        let number =
            signed(token).map(|value| Number { value, signed: !token.starts_with(|c: char| c.is_ascii_digit()) });
        match (token.parse::<Ability>(), number, runs.last_mut()) {
            (Ok(ability), _, Some((labels, numbers))) if numbers.is_empty() => {
                labels.extend((!labels.contains(&ability)).then_some(ability))
            }
            (Ok(ability), ..) => runs.push((vec![ability], Vec::new())),
            (_, Some(number), Some((_, numbers))) => numbers.push(number),
            (_, Some(number), None) => runs.push((Ability::ALL.to_vec(), vec![number])),
            _ => {}
        }
    }
    mend_torn(&mut runs);
    for (labels, numbers) in runs {
        for (ability, cell) in labels.iter().zip(cells(labels.len(), &numbers)) {
            let (score, save) = figures(&cell);
            let at = *ability as usize;
            (draft.scores[at], draft.saves[at]) = (draft.scores[at].or(score), draft.saves[at].or(save));
        }
    }
}

/// A PDF may give some scores alone, and all of their modifiers and saves after the last of them.
fn mend_torn(runs: &mut [(Vec<Ability>, Vec<Number>)]) {
    let Some(last) = runs.iter().position(|(labels, numbers)| labels.len() == 1 && numbers.len() > 3) else { return };
    let alone: Vec<_> = (0..last).filter(|&at| runs[at].1.len() == 1).chain([last]).collect();
    if runs[last].1.len() == 1 + 2 * alone.len() {
        let loose = runs[last].1.split_off(1);
        alone.into_iter().zip(loose.chunks(2)).for_each(|(at, pair)| runs[at].1.extend(pair));
    }
}

/// Shares out a run's numbers among its labels.
fn cells(labels: usize, numbers: &[Number]) -> Vec<Vec<Number>> {
    if labels == 1 {
        return vec![numbers.to_vec()];
    }
    let each = numbers.len() / labels;
    if numbers.len().is_multiple_of(labels) && (1..=3).contains(&each) {
        // A layout is known by where it puts the scores, which have no sign.
        let in_rows = |label, figure| figure * labels + label;
        let in_cells = |label, figure| label * each + figure;
        let with_saves_below = |label, figure| if figure < 2 { 2 * label + figure } else { 2 * labels + label };
        let layouts: [&dyn Fn(usize, usize) -> usize; 3] = [&in_rows, &in_cells, &with_saves_below];
        let is_score = |at: usize| numbers.get(at).is_some_and(|number| !number.signed && number.value > 0);
        let usable = layouts.into_iter().take(if each == 3 { 3 } else { 2 });
        let at = usable.into_iter().find(|at| (0..labels).all(|label| is_score(at(label, 0)))).unwrap_or(&in_cells);
        return (0..labels).map(|label| (0..each).map(|figure| numbers[at(label, figure)]).collect()).collect();
    }
    let scores: Vec<_> =
        numbers.iter().filter(|number| !number.signed && number.value > 0).map(|score| vec![*score]).collect();
    if scores.len() == labels { scores } else { Vec::new() }
}

/// The score and the save that one ability's numbers give.
fn figures(cell: &[Number]) -> (Option<i32>, Option<i32>) {
    match *cell {
        [] => (None, None),
        [modifier, score] if modifier.signed && !score.signed => (Some(score.value), None),
        // Some publishers print only the modifier.
        [modifier, ..] if modifier.signed => {
            (Some(modifier.value.saturating_mul(2).saturating_add(10).max(1)), cell.get(1).map(|save| save.value))
        }
        // A save that only repeats the modifier, with or without its sign, adds nothing; in a torn table it is a neighbour's.
        [score, modifier, save] if save.value != modifier.value && (save.signed || save.value != -modifier.value) => {
            (Some(score.value), Some(save.value))
        }
        [score, ..] => (Some(score.value), None),
    }
}
