//! Reading a book, one ten times as long, and a character sheet: `cargo bench -p buckler-statblock`.

#[path = "../tests/made_up/mod.rs"]
mod made_up;

use buckler_rules::d20::{Edition, RuleSet};
use buckler_statblock::{Card, bestiary, convert_document, read, read_with_pdf};
use divan::Bencher;
use divan::counter::BytesCount;

fn main() {
    divan::main();
}

/// The 2014 bestiary written out as markdown, `times` over.
fn book(times: usize) -> String {
    let cards =
        bestiary::monsters(Edition::E2014).map(|monster| Card::new(monster, RuleSet::CLASSIC).to_markdown() + "\n");
    cards.collect::<String>().repeat(times)
}

#[divan::bench(args = [1, 10], sample_count = 10)]
fn to_cards(bencher: Bencher, times: usize) {
    let book = book(times);
    bencher.counter(BytesCount::of_str(&book)).bench(|| {
        let monsters = read(book.as_bytes()).expect("the book has stat blocks").monsters;
        monsters.iter().map(|monster| Card::new(monster, RuleSet::ACTIVE).to_html()).collect::<Vec<_>>()
    });
}

#[divan::bench(args = [1, 10], sample_count = 10)]
fn in_place(bencher: Bencher, times: usize) {
    let book = book(times);
    bencher.counter(BytesCount::of_str(&book)).bench(|| convert_document(&book, RuleSet::ACTIVE));
}

/// A sheet of six pages that has, as D&D Beyond's do, some 2,000 boxes.
#[divan::bench(sample_count = 10)]
fn sheet_as_pdf(bencher: Bencher) {
    let mut pages = made_up::paladin();
    let boxes: String = (0..1000).map(|row| format!("Eq Name{row}=Torch\n")).collect();
    pages.extend([made_up::column(&boxes), made_up::column(&boxes)]);
    let sheet = made_up::pdf(&pages);
    bencher.counter(BytesCount::of_slice(&sheet)).bench(|| read_with_pdf(&sheet).expect("it is a sheet"));
}
