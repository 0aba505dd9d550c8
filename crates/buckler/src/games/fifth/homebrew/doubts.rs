//! Names in an ability that look misspelt. They are no fault, since a table may have what they name.

use buckler_fifth::language::{Definition, Does, Part, Predicate, State, Step, same_name};
use buckler_fifth::library::Library;
use buckler_rules::{d20::Edition, nearest};
use buckler_statblock::bestiary;

const CREATURE_TYPES: &str =
    "aberration beast celestial construct dragon elemental fey fiend giant humanoid monstrosity ooze plant undead";
const MOST_DOUBTS: usize = 5;

/// A line for each name in `definition` that finds nothing, and is near one that does. `file` is what came with it.
pub fn doubts(definition: &Definition, file: &[Definition], library: &Library, edition: Edition) -> Vec<String> {
    let edition = definition.edition.unwrap_or(edition);
    let (mut abilities, mut types, mut forms) = (Vec::from_iter(&definition.spends), Vec::new(), Vec::new());
    definition.walk(&mut |part| match part {
        Part::Step(Step { does: Does::Lift(names), .. }) => abilities.extend(names),
        Part::Lasting(lasting) => forms.extend(lasting.form.iter().map(|form| &form.usually)),
        Part::Predicate(Predicate::From(name)) => abilities.push(name),
        Part::Predicate(Predicate::Bearer(state) | Predicate::Source(state) | Predicate::Target(state)) => {
            match state {
                State::Has(names) => abilities.extend(names),
                State::Bears(name) => abilities.push(name),
                State::Type(names) | State::MayBe(names) => types.extend(names),
                _ => {}
            }
        }
        _ => {}
    });
    let known_abilities = || file.iter().chain(library.search(edition, "")).flat_map(names_in).collect();
    let slips = [
        slips("ability or effect", abilities, known_abilities),
        slips("creature type", types, || CREATURE_TYPES.split(' ').collect()),
        slips("built-in monster", forms, || bestiary::monsters(edition).map(|monster| &*monster.name).collect()),
    ];
    slips.concat()
}

/// Its own names, and those of its pool and its effects.
fn names_in(definition: &Definition) -> impl Iterator<Item = &str> {
    let effects = definition.lastings().into_iter().flat_map(|lasting| &lasting.name);
    let pool = definition.pool.iter().flat_map(|pool| &pool.name);
    [&definition.name].into_iter().chain(&definition.aliases).chain(pool).chain(effects).map(String::as_str)
}

fn slips<'a>(kind: &str, mut typed: Vec<&String>, known: impl FnOnce() -> Vec<&'a str>) -> Vec<String> {
    typed.sort();
    typed.dedup();
    let known = if typed.is_empty() { Vec::new() } else { known() };
    let unknown = typed.into_iter().filter(|name| !known.iter().any(|other| same_name(other, name)));
    let slip = |name: &String| {
        let near = nearest(name, known.iter().copied())?;
        Some(format!("no {kind} is called {name:?}; did you mean {near:?}?"))
    };
    unknown.take(MOST_DOUBTS).filter_map(slip).collect()
}
