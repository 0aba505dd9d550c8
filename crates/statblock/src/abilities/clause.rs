//! Plays one wording into a reading.

use buckler_fifth::language::{Does, Fact, Lasting, Modifier, Predicate, Role, Step, Trigger, Verb, Whom, Window};
use buckler_rules::d20::{Ability, Condition, Conditions};
use regex::Regex;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use super::reader::{Place, Reader};
use super::wordings::{Act, Need, Subject, Wording};
use super::{Gathers, Reading, effects, text, vocabulary};
use crate::Section;

/// What a wording adds, in the order in which it does.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Adds {
    remember: Map<String, Value>,
    fact: Option<String>,
    #[serde(rename = "if")]
    only_if: Vec<Predicate>,
    trigger: Option<Value>,
    earlier: Option<Value>,
    ability: Reading,
    opens: Option<Trigger>,
    victim: Option<Whom>,
    steps: Vec<Step>,
    modifiers: Vec<Modifier>,
    called: Option<String>,
    effect: Option<Value>,
    say: Option<String>,
    story: Option<String>,
    by_hand: Option<String>,
}

impl Reader<'_> {
    /// Whether a wording can stand here, whatever its words.
    pub(super) fn has_room_for(&self, wording: &Wording) -> bool {
        wording.is.as_deref() == self.sentence.expects
            && (wording.follows.is_none() || wording.follows.as_deref() == self.last)
            && (wording.places.is_empty() || wording.places.contains(&self.place))
            && wording.needs.iter().all(|need| self.has(*need))
    }

    fn has(&self, need: Need) -> bool {
        let (entry, save) = (self.entry, self.entry.save.as_ref());
        match need {
            Need::Attack => entry.attack.is_some(),
            Need::NoAttack => entry.attack.is_none(),
            Need::HitAhead => entry.attack.is_some() && self.place == Place::Use && !self.has_met_hit,
            Need::AfterHit => self.has_met_hit || entry.attack.as_ref().is_none_or(|it| it.damage.is_empty()),
            Need::Alternatives => entry.attack.as_ref().is_some_and(|attack| !attack.alternatives.is_empty()),
            Need::SaveAhead => save.is_some() && !self.has_met_save,
            Need::SaveMade => self.has_met_save,
            Need::SaveDamageAhead => {
                let is_for_all = self.place == Place::Failure && self.sentence.only_if.is_empty();
                is_for_all && !self.has_met_save_damage && save.is_some_and(|save| !save.damage.is_empty())
            }
            Need::Half => self.has_met_save_damage && save.is_some_and(|save| save.half),
            Need::BareFailure => self.place == Place::Failure && self.out.failure.is_empty(),
            Need::Staged => effects::second_failure(&mut self.out.failure.clone()).is_some(),
            Need::Effect => self.clone().last_effect().is_some(),
            Need::Repeated => self.clone().last_effect().is_some_and(|it| effects::can_be_shaken_off(it)),
            Need::Unseen => {
                let is_invisible = |it: &mut Lasting| it.conditions.contains(Condition::Invisible);
                self.subject == Whom::Bearer && self.clone().last_effect().is_some_and(is_invisible)
            }
            Need::OnlyAsleep => {
                let asleep = Conditions::EMPTY.with(Condition::Unconscious);
                self.clone().last_effect().is_some_and(|it| it.conditions == asleep && it.escape.is_none())
            }
            Need::Healing => entry.healing.is_some(),
            Need::Routines => !entry.routines.is_empty(),
            Need::Multiattack => entry.is_multiattack() && !entry.routines.is_empty(),
            Need::Spells => entry.spellcasting.is_some(),
            Need::Options => entry.options(self.monster).next().is_some(),
            Need::Triggered => entry.attack.is_none() && matches!(entry.section, Section::Trait | Section::Reaction),
            Need::Reaction => entry.section == Section::Reaction,
            Need::AnswersHarm => self.answers(Window::Damaged),
            Need::AnswersAHit => self.answers(Window::AfterHit),
            Need::Bearer => self.subject == Whom::Bearer,
            Need::Victim => self.subject != Whom::Bearer,
            Need::First => !self.sentence.has_begun,
            Need::Regeneration => {
                let mut steps = self.out.triggers.iter().flat_map(|trigger| &trigger.then);
                steps.any(|step| matches!(step.does, Does::Heal(_)))
            }
            Need::Certain => self.sentence.only_if.is_empty(),
            Need::NoRule | Need::OnlyLooks | Need::OnlyNamesActions | Need::OnlyCasts | Need::OneNonphysicalType => {
                true
            }
        }
    }

    fn answers(&self, window: Window) -> bool {
        self.out.triggers.last().is_some_and(|it| it.on == window && it.role == Role::Target && it.then.is_empty())
    }

    /// The needs that are about a clause's own words.
    fn fits(&self, need: Need, words: &str) -> bool {
        match need {
            Need::NoRule => !text::has_a_rule(words),
            Need::OnlyLooks => {
                let says_more = pattern!(
                    r"\b(?:save|must|until|lasts|turn|obscur|if\b|unless|provided|while|when|can't|difficult|ignit|extinguish|destroy|dispel|push|pull|teleport|moves)"
                );
                !text::has_a_rule(words) && !says_more.is_match(words)
            }
            Need::OnlyNamesActions => vocabulary::ROUTINES.covers(words, self.entry, self.monster),
            Need::OnlyCasts => vocabulary::CASTING.covers(words, self.entry, self.monster),
            Need::OneNonphysicalType => {
                let on_hit = self.entry.attack.iter().flat_map(|attack| &attack.damage);
                let parts = on_hit.chain(self.entry.save.iter().flat_map(|save| &save.damage));
                let kinds: Vec<_> = parts.map(|part| part.kind).filter(|kind| !kind.is_physical()).collect();
                self.figures.get("types") == Some(&json!(kinds))
            }
            _ => true,
        }
    }

    /// Gives the length of the clause. `None` if it cannot be played where it stands, which spoils this reader.
    pub(super) fn take_clause(&mut self, wording: &'static Wording, regex: &Regex, text: &str) -> Option<usize> {
        let found = regex.captures(text)?;
        self.figures.pick_out(regex, &found, self.monster)?;
        if found[1].is_empty() || !wording.needs.iter().all(|need| self.fits(*need, &found[1])) {
            return None;
        }
        if let Some(subject) = wording.subject {
            self.subject = if subject == Subject::Bearer { Whom::Bearer } else { self.victim };
        }
        if let Some(place) = wording.place {
            self.place = place;
            self.sentence.effects.start_anew();
        }
        wording.acts.iter().try_for_each(|act| self.act(*act))?;
        if !wording.adds.is_empty() {
            self.figures.set("whom", json!(self.subject));
            self.figures.set("give", json!(if self.sentence.only_if.is_empty() { "Give" } else { "Then also give" }));
            let adds = self.figures.fill(&Value::Object(wording.adds.clone()), (self.entry, self.monster))?;
            self.add(serde_json::from_value(adds).ok()?)?;
        }
        // A clause may name the victim, and yet leave "it" to mean the monster.
        if wording.subject == Some(Subject::Bearer) {
            self.subject = Whom::Bearer;
        }
        wording.then.iter().try_for_each(|act| self.act(*act))?;
        self.out.wordings.gather(wording.name.iter().cloned().collect());
        self.last = wording.is.as_deref().or(wording.name.as_deref());
        (self.sentence.expects, self.sentence.has_begun) = (wording.expects.as_deref(), true);
        Some(found[1].len())
    }

    fn figure<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.figures.get(name)?).ok()
    }

    fn act(&mut self, act: Act) -> Option<()> {
        match act {
            Act::Aim => self.aim(&self.figure::<String>("who")?)?,
            Act::MeetHit => (self.has_met_hit, self.subject) = (true, self.victim),
            Act::MeetSave => self.meet_save()?,
            Act::MeetSaveDamage => {
                let stated = json!(crate::Damage::sum(&self.entry.save.as_ref()?.damage));
                self.has_met_save_damage = true;
                (self.figures.get("damage")? == &stated).then_some(())?;
            }
            Act::Extend => self.extend()?,
            Act::Time => self.time(self.figure("until")?)?,
            Act::Impose => self.impose(self.figure("conditions")?)?,
            Act::If | Act::Unless => self.sentence.negates = matches!(act, Act::Unless),
            Act::Otherwise => {
                let [only] = self.earlier_ifs.as_slice() else { return None };
                self.sentence.only_if.push(!only.clone());
            }
            Act::Lead => self.mark(),
            Act::Trail => self.bind_ifs()?,
            Act::NoteSpells => self.note_spells(&self.figure::<String>("who")?),
            Act::LimitSave => self.out.save_if.append(&mut self.sentence.only_if),
        }
        Some(())
    }

    /// The save that the entry has the figures of. Any other is not understood.
    fn meet_save(&mut self) -> Option<()> {
        let save = self.entry.save.as_ref().filter(|_| !self.has_met_save)?;
        // With no moment for a trait's save, only the table knows when it comes.
        if (self.figure::<Ability>("ability")?, self.figure("dc")?) != (save.ability, save.dc)
            || self.place == Place::Passive
        {
            return None;
        }
        if self.place == Place::Trigger {
            let used = Step::from(Does::Do(Verb::Use)).to(self.victim);
            self.steps()?.push(used);
        }
        self.out.save_if.append(&mut self.sentence.only_if);
        (self.has_met_save, self.has_met_hit, self.place) = (true, true, Place::Failure);
        (self.victim, self.subject) = (Whom::Target, Whom::Target);
        self.close_effects()?;
        self.mark();
        Some(())
    }

    fn add(&mut self, adds: Adds) -> Option<()> {
        adds.remember.into_iter().for_each(|(name, value)| self.figures.set(&name, value));
        self.out.fact.gather(adds.fact.map(|is| Fact { is, ..Fact::default() }))?;
        let negates = self.sentence.negates;
        self.sentence.only_if.extend(adds.only_if.into_iter().map(|it| if negates { !it } else { it }));
        if let Some(keys) = adds.trigger {
            patch(self.out.triggers.last_mut()?, keys)?;
        }
        if let Some(keys) = adds.earlier {
            patch(self.last_effect()?, keys)?;
            self.sentence.effects.close();
        }
        self.out.add(adds.ability)?;
        if let Some(trigger) = adds.opens {
            self.out.triggers.push(trigger);
            self.place = Place::Trigger;
        }
        if let Some(victim) = adds.victim {
            (self.victim, self.subject) = (victim, victim);
        }
        adds.steps.into_iter().try_for_each(|step| self.step(step))?;
        adds.modifiers.into_iter().try_for_each(|modifier| self.give(modifier))?;
        if let Some(name) = adds.called {
            let effect = self.effect()?;
            if effect.conditions.is_empty() && effect.modifiers.is_empty() {
                effect.name.get_or_insert(name);
            }
        }
        if let Some(keys) = adds.effect {
            patch(self.effect()?, keys)?;
        }
        adds.say.map_or(Some(()), |words| self.say(words))?;
        self.out.story.gather(adds.story.into_iter().collect());
        self.out.by_hand.gather(adds.by_hand.into_iter().collect())
    }

    /// The list that steps now go on. An entry that stands for other actions has no steps of its own.
    pub(super) fn steps(&mut self) -> Option<&mut Vec<Step>> {
        match self.place {
            Place::Use => Some(&mut self.out.then).filter(|_| self.entry.routines.is_empty()),
            Place::Failure => Some(&mut self.out.failure),
            Place::Success => Some(&mut self.out.success),
            Place::Either | Place::Afterwards => Some(&mut self.either),
            Place::SecondFailure => effects::second_failure(&mut self.out.failure),
            Place::Trigger => self.out.triggers.last_mut().map(|trigger| &mut trigger.then),
            Place::Passive | Place::Unknown => None,
        }
    }

    /// Adds a step, which is done to the subject unless it says otherwise.
    pub(super) fn step(&mut self, step: Step) -> Option<()> {
        let to = if step.to == Whom::Target { self.subject } else { step.to };
        self.steps()?.push(step.to(to));
        Some(())
    }

    /// Story is told at its moment if it has one, and otherwise in the summary.
    fn say(&mut self, words: String) -> Option<()> {
        let follows_a_hit = self.place == Place::Use && (self.entry.attack.is_some() || self.out.attacks_as.is_some());
        match self.place {
            Place::Unknown => None,
            Place::Passive | Place::Use if !follows_a_hit => self.out.story.gather(vec![words]),
            _ => self.step(Does::Story(words).into()),
        }
    }
}

/// Writes some keys over a value's own. Lists are joined.
fn patch<T: serde::Serialize + DeserializeOwned>(value: &mut T, keys: Value) -> Option<()> {
    let (Value::Object(mut own), Value::Object(keys)) = (json!(value), keys) else { return None };
    for (key, new) in keys {
        match (own.get_mut(&key), new) {
            (Some(Value::Array(old)), Value::Array(new)) => old.extend(new),
            (_, new) => drop(own.insert(key, new)),
        }
    }
    *value = serde_json::from_value(own.into()).ok()?;
    Some(())
}
