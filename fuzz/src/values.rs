//! Changes to JSON that leave its syntax whole.

use serde_json::{Value, json};

use crate::chance::Chance;

pub fn change_a_value(mut whole: Value, chance: &mut Chance) -> Value {
    let mut all = Vec::new();
    pointers(&whole, String::new(), &mut all);
    let place = chance.pick(&all);
    let namesakes: Vec<_> =
        all.iter().filter(|other| other.rsplit('/').next() == place.rsplit('/').next()).cloned().collect();
    let namesake = whole.pointer(&chance.pick(&namesakes)).cloned().unwrap_or_default();
    match whole.pointer_mut(&place) {
        Some(value @ Value::Number(_)) => {
            *value = chance
                .pick(&[0, 1, -1, 21, 255, 1_000_000, -1_000_000, i32::MAX.into(), u32::MAX.into(), i64::MAX])
                .into();
        }
        Some(Value::Bool(flag)) => *flag ^= true,
        Some(Value::Array(items)) if !items.is_empty() => match chance.below(3) {
            0 => items.clear(),
            1 => drop(items.remove(chance.below(items.len()))),
            _ => items.push(chance.pick(items)),
        },
        Some(value) if chance.one_in(4) => *value = chance.pick(&[Value::Null, json!(""), json!(0), json!(1_000_000)]),
        Some(value) => *value = namesake,
        None => {}
    }
    whole
}

/// Puts a part of `donor` into a list or a table of `whole` that lies under the same key as its own does.
pub fn graft(mut whole: Value, donor: &Value, chance: &mut Chance) -> Value {
    let (mut places, mut parts) = (Vec::new(), Vec::new());
    pointers(&whole, String::new(), &mut places);
    pointers(donor, String::new(), &mut parts);
    let part = chance.pick(&parts);
    let Some((parent, key)) = part.rsplit_once('/') else { return whole };
    places.retain(|place| kind(place) == kind(parent));
    let place = if places.is_empty() { String::new() } else { chance.pick(&places) };
    match (whole.pointer_mut(&place), donor.pointer(&part).cloned()) {
        (Some(Value::Array(items)), Some(value)) => items.push(value),
        (Some(Value::Object(fields)), Some(value)) if !places.is_empty() => drop(fields.insert(key.into(), value)),
        _ => {}
    }
    whole
}

/// A pointer's last key, and how many places in lists follow it.
fn kind(pointer: &str) -> Option<(usize, &str)> {
    pointer.rsplit('/').enumerate().find(|(_, step)| step.parse::<usize>().is_err())
}

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    for (key, field) in value.as_object().into_iter().flatten().filter(|(key, _)| *key != "stat_block") {
        pointers(field, format!("{here}/{key}"), all);
    }
    for (place, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{here}/{place}"), all);
    }
    all.push(here);
}
