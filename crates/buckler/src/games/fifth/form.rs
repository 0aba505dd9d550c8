//! The sheet of a form that an ability gives.

use std::sync::Arc;

use buckler_fifth::engine::Rulebook;
use buckler_fifth::language::{Definition, Form};

use super::{Listing, Options, Sheet, Side, sheet::Recruit};
use crate::table::Refusal;

pub fn form_of(definition: &Definition) -> Option<Form> {
    definition.lastings().into_iter().find_map(|lasting| lasting.form.clone())
}

/// The named monster, or else the form's usual one, with all that its bearer keeps of their `own` sheet.
pub fn shaped(
    form: &Form,
    name: Option<&str>,
    own: Option<&Sheet>,
    rulebook: &mut Rulebook,
) -> Result<Recruit, Refusal> {
    let listing = Listing { from: Some(name.unwrap_or(&form.usually).into()), ..Listing::default() };
    let mut beast = listing.recruit(Side::Monster, rulebook, Options::default())?;
    if let Some(own) = own.filter(|_| form.keeps_mind || form.keeps_features) {
        let sheet = Arc::unwrap_or_clone(beast.sheet).with_mind_of(own);
        beast.sheet = Arc::new(if form.keeps_features { sheet.with_features_of(own) } else { sheet });
    }
    Ok(beast)
}
