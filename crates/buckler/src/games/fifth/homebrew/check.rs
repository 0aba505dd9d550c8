//! What makes an ability fit to keep, and where in its text a fault lies.

use buckler_fifth::language::{Definition, same_name};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::{FightError, Step};
use crate::games::fifth::limits::{self, MOST_HOMEBREW};
use crate::table::Refusal;

/// As JSON.
const MOST_BYTES: usize = 20_000;
/// Of lists and tables. What is stored lies deeper still, and has to read back.
const MOST_DEPTH: usize = 32;

pub fn check_definition(definition: &Definition) -> Result<(), Refusal> {
    let name: String = definition.name.chars().filter(|c| !c.is_control()).take(40).collect();
    let named = |fault| if name.trim().is_empty() { fault } else { format!("{name}: {fault}") };
    let fault = too_large(&json!(definition)).or_else(|| fault_of(definition));
    fault.map_or(Ok(()), |fault| Err(Refusal::invalid(named(fault))))
}

fn fault_of(definition: &Definition) -> Option<String> {
    definition.check().err().map(|fault| fault.to_string())
}

fn too_large(written: &Value) -> Option<String> {
    fn depth(value: &Value) -> usize {
        children(value).map(|(_, child)| 1 + depth(child)).max().unwrap_or(0)
    }
    if depth(written) > MOST_DEPTH {
        return Some(format!("its lists and tables nest at most {MOST_DEPTH} deep"));
    }
    (written.to_string().len() > MOST_BYTES).then(|| "an ability runs to 20,000 bytes".into())
}

/// Checks a file's list of `abilities`.
pub fn check_all(definitions: &[Definition]) -> Result<(), FightError> {
    let too_many = limits::at_most("abilities", definitions.len(), MOST_HOMEBREW);
    too_many.map_err(|refusal| FightError::new(refusal.to_string()).at_key("abilities"))?;
    for (place, definition) in definitions.iter().enumerate() {
        check_in_place(definition).map_err(|error| error.under("abilities", place))?;
        let is_twin =
            |other: &Definition| other.edition == definition.edition && same_name(&other.name, &definition.name);
        if definitions[..place].iter().any(is_twin) {
            let message = format!("{} is given twice; rename one, or give each an `edition`", definition.name);
            return Err(FightError::new(message).at_key("name").under("abilities", place));
        }
    }
    Ok(())
}

/// As [`check_definition`], with the way to what is at fault.
pub(super) fn check_in_place(definition: &Definition) -> Result<(), FightError> {
    let Err(refusal) = check_definition(definition) else { return Ok(()) };
    if fault_of(&Definition::named(&definition.name)).is_some() {
        return Err(FightError::new(refusal.to_string()).at_key("name"));
    }
    let written = json!(definition);
    let fault = fault_of(definition).filter(|_| too_large(&written).is_none());
    let path = fault.as_ref().and_then(|fault| cure(&written, &written, &[], fault));
    Err(FightError::new(refusal.to_string()).at(path.unwrap_or_default(), &fault.unwrap_or_default()))
}

/// The innermost value in `part` without which the ability is sound. A fault knows no place, so each is tried.
fn cure(whole: &Value, part: &Value, path: &[Step], fault: &str) -> Option<Vec<Step>> {
    const MOST_TRIED: usize = 50;
    let cures = children(part).take(MOST_TRIED).filter_map(|(step, child)| {
        let path = [path, &[step]].concat();
        let left = Definition::deserialize(without(whole.clone(), &path)?).ok().map(|rest| fault_of(&rest));
        match left {
            Some(Some(same)) if same == fault => None,
            Some(None) => cure(whole, child, &path, fault).or(Some(path)),
            _ => cure(whole, child, &path, fault),
        }
    });
    cures.max_by_key(Vec::len)
}

fn children(value: &Value) -> impl Iterator<Item = (Step, &Value)> {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(place, item)| (Step::Item(place), item));
    items.chain(value.as_object().into_iter().flatten().map(|(key, field)| (Step::Key(key.clone()), field)))
}

fn without(mut whole: Value, path: &[Step]) -> Option<Value> {
    let (last, way) = path.split_last()?;
    let parent = way.iter().try_fold(&mut whole, |value, step| match step {
        Step::Key(key) => value.get_mut(key),
        Step::Item(place) => value.get_mut(place),
    })?;
    match last {
        Step::Key(key) => parent.as_object_mut()?.remove(key)?,
        Step::Item(place) => parent.as_array_mut()?.remove(*place),
    };
    Some(whole)
}
