//! Reading and converting a book, and one ten times as long: `cargo bench -p buckler-statblock`.

use buckler_rules::d20::{Edition, RuleSet};
use buckler_statblock::{Card, bestiary, convert_document, read};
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
