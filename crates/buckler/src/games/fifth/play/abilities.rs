//! What the table says of abilities: standing answers, facts and homebrew.

use std::sync::Arc;

use buckler_fifth::engine::{AbilityId, Provenance};
use buckler_fifth::language::Definition;

use super::{Done, Play};
use crate::games::fifth::limits::{self, MOST_HOMEBREW, MOST_IN_A_LIST};
use crate::games::fifth::{Standing, check_definition, stored::Event};
use crate::table::{CombatantId, Line, Refusal};

impl Play<'_, '_> {
    /// A fix replays a command by the built-in definitions that it brought to the table, whatever the packs now say.
    pub(super) fn keep_former_definitions(&mut self) {
        for event in self.cx.former_events().iter().filter(|_| self.cx.is_replaying()) {
            if let Event::Ability(kept) = event
                && kept.provenance == Provenance::BuiltIn(self.state.scene.edition)
                && self.state.rulebook.find(&kept.definition.name).is_none()
            {
                self.state.rulebook_mut().push(Arc::clone(kept));
            }
        }
    }

    /// The ability of this name that any of these combatants has, or bears an effect of.
    fn ability_among<'a>(
        &self,
        among: impl Iterator<Item = &'a CombatantId>,
        owner: &CombatantId,
        name: &str,
    ) -> Result<AbilityId, Refusal> {
        let rulebook = &self.state.rulebook;
        let all = among.filter_map(|id| self.state.combatants.get(id)).flat_map(|who| {
            let own =
                [who.profile, who.own_profile()].into_iter().flat_map(|profile| &rulebook.profile(profile).abilities);
            let effects = who.effects.iter().map(|effect| effect.frame.origin.ability);
            let conditions = who.conditions().iter().map(|condition| rulebook.condition(condition));
            own.map(|known| known.ability).chain(effects).chain(conditions)
        });
        let all: Vec<_> = all.collect();
        let missing = || {
            limits::none_called(
                self.state.name(owner),
                "ability",
                name,
                all.iter().map(|it| rulebook.definition(*it).name.as_str()),
            )
        };
        all.iter().copied().find(|ability| rulebook.definition(*ability).is_called(name)).ok_or_else(missing)
    }

    pub(super) fn standing(&mut self, target: &CombatantId, name: &str, answer: Standing) -> Done {
        self.must_run(target)?;
        let (ability, rulebook) =
            (self.ability_among([target].into_iter(), target, name)?, Arc::clone(&self.state.rulebook));
        let (id, name) = (rulebook.id(ability), &rulebook.definition(ability).name);
        if [answer, self.state.who(target)?.standing_on(id)].contains(&Standing::Remind) {
            self.cx.gm_only("say which abilities are played by hand")?;
        }
        let who = self.state.who_mut(target)?;
        if answer == Standing::Ask {
            who.standing.remove(id)
        } else {
            who.standing.insert(id.into(), answer)
        };
        who.note_reminders(&rulebook);
        limits::at_most("standing answers", who.standing.len(), MOST_IN_A_LIST)?;
        let words = match answer {
            Standing::Ask => "is asked about",
            Standing::Always => "always uses",
            Standing::Never => "is never asked about",
            Standing::Remind => "is only reminded of",
        };
        self.tell_of_own(target, format!("{words} {name}"))
    }

    pub(super) fn fact(&mut self, target: &CombatantId, name: &str, holds: bool) -> Done {
        self.must_run(target)?;
        let team = self.state.who(target)?.side.team();
        let friends =
            self.state.combatants.iter().filter(|who| who.side.team() == team && !who.hidden).map(|who| &who.id);
        let ability = self.ability_among(std::iter::once(target).chain(friends), target, name)?;
        let definition = self.state.rulebook.definition(ability);
        let fact = definition
            .fact
            .as_ref()
            .ok_or_else(|| Refusal::invalid(format!("{} hangs on no fact", definition.name)))?;
        let words = format!("is {}{}", if holds { "" } else { "not " }, fact.is);
        self.state.who_mut(target)?.creature.set_fact(ability, holds);
        self.tell_of_own(target, words)
    }

    /// Logs "NAME what". The players are not told of what the GM runs.
    fn tell_of_own(&mut self, target: &CombatantId, what: String) -> Done {
        let who = self.state.who(target)?;
        let line = Line::plain(format!("{} {what}", who.name));
        self.tell(if who.seat().is_some() { line } else { line.secret() }, &[target]);
        Ok(())
    }

    pub(super) fn define(&mut self, definition: &Definition) -> Done {
        self.cx.gm_only("bring homebrew to the table")?;
        check_definition(definition)?;
        self.state.rulebook_mut().define(definition.clone());
        let homebrew = self.state.rulebook.kept().filter(|kept| kept.provenance == Provenance::Homebrew);
        limits::at_most("homebrew abilities at the table", homebrew.count(), MOST_HOMEBREW)?;
        self.cx.say(Line::plain(format!("{} is at the table", definition.name)).detail(definition.summary()).secret());
        self.refile_everyone()
    }
}
