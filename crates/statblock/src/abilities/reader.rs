//! Goes through an entry's sentences, and keeps track of what each clause belongs to.

use std::sync::Arc;

use buckler_fifth::language::{Does, Fact, Lasting, Modifier, Predicate, Step, Trigger, Until, Whom};
use buckler_rules::d20::{Condition, Conditions};

use super::text::{self, OwnNames, Text};
use super::{Reading, wordings};
use crate::{Entry, Monster, Section};

/// No rule is this long. The rest of a longer text is left to the table.
const MOST_SENTENCES: usize = 40;
const LONGEST_SENTENCE: usize = 600;

/// What the clauses that come next belong to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// What always holds.
    Passive,
    /// Using it, or a hit.
    Use,
    Failure,
    Success,
    /// Both outcomes of the save.
    Either,
    /// A failure of the save when it is repeated.
    SecondFailure,
    /// The last trigger.
    Trigger,
    /// Whatever a sentence that was not understood has begun.
    Unknown,
}

#[derive(Clone)]
pub(super) struct Reader<'a> {
    pub entry: &'a Entry,
    pub monster: &'a Monster,
    pub out: Reading,
    pub place: Place,
    /// Whom "the target" means.
    pub victim: Whom,
    /// The entry's save has been come to.
    pub has_met_save: bool,
    pub has_met_save_damage: bool,
    pub has_met_hit_damage: bool,
    /// A moment has been named only to say when a modifier holds, so its trigger may stay empty.
    pub is_moment_used: bool,
    /// The conditions of the sentence before, for an "otherwise".
    pub earlier_ifs: Vec<Predicate>,
    pub sentence: Sentence,
}

/// What holds to the end of one sentence.
#[derive(Clone, Default)]
pub(super) struct Sentence {
    pub subject: Whom,
    /// These hold for all that it adds.
    pub only_if: Vec<Predicate>,
    /// It adds to the last effect: "while poisoned, …".
    pub extends: bool,
    /// Whom it has laid an effect on, which later clauses add to.
    pub laid_on: Option<Whom>,
    /// A duration that came before its effect.
    pub until: Option<Until>,
    /// It has a clause about which nothing but story is said.
    pub is_story: bool,
}

pub(super) fn read(entry: &Entry, monster: &Monster, names: &OwnNames) -> Reading {
    let mut reader = Reader::new(entry, monster);
    let mut sentences = text::sentences(&entry.text);
    for sentence in sentences.by_ref().take(MOST_SENTENCES) {
        let start = &sentence[..sentence.floor_char_boundary(LONGEST_SENTENCE)];
        let plain = text::plain(start, names);
        let mut attempt = reader.clone();
        if start == sentence && attempt.read_sentence(&plain).is_some() {
            reader = attempt;
        } else if start == sentence && reader.is_an_aside(&plain) {
            reader.out.asides.push(sentence.to_owned());
        } else {
            reader.out.unread.push(start.to_owned());
            reader.place = Place::Unknown;
        }
    }
    reader.out.unread.extend(sentences.next().map(|_| "The rest of its text.".to_owned()));
    reader.finish()
}

/// For an entry that was stored with neither its text nor a reading.
pub(super) fn of_figures(entry: &Entry, monster: &Monster) -> Reading {
    let mut reader = Reader::new(entry, monster);
    reader.impose_figures();
    if let Some(bonus) = entry.ac_bonus {
        reader.out.triggers.push(wordings::parry(bonus, vec![Predicate::Melee]));
    }
    reader.out.feature = crate::prose::traits::feature(entry, "").map(|feature| feature.name().to_owned());
    let is_flagged = monster.unread.iter().any(|unread| unread.place == entry.name);
    let has_figures = entry.attack.is_some() || entry.save.is_some() || entry.healing.is_some();
    let refers = !entry.routines.is_empty() || entry.spellcasting.is_some();
    if is_flagged || !has_figures && !refers && reader.out == Reading::default() {
        reader.out.by_hand.push("Whatever the book says of it besides its figures.".to_owned());
    }
    reader.out
}

impl<'a> Reader<'a> {
    fn new(entry: &'a Entry, monster: &'a Monster) -> Self {
        let is_passive = entry.section == Section::Trait && entry.attack.is_none();
        Self {
            entry,
            monster,
            out: Reading::default(),
            place: if is_passive { Place::Passive } else { Place::Use },
            victim: Whom::Target,
            has_met_save: false,
            has_met_save_damage: false,
            has_met_hit_damage: false,
            is_moment_used: false,
            earlier_ifs: Vec::new(),
            sentence: Sentence::default(),
        }
    }

    fn read_sentence(&mut self, plain: &str) -> Option<()> {
        let before = self.out.clone();
        let subject = if self.place == Place::Passive { Whom::Bearer } else { self.victim };
        self.sentence = Sentence { subject, ..Sentence::default() };
        let mut text = Text(plain);
        while !text.0.is_empty() {
            wordings::clause(self, &mut text)?;
        }
        // A duration with nothing to time belongs to something that was not seen.
        if self.sentence.until.is_some() && !self.sentence.is_story {
            return None;
        }
        self.earlier_ifs = std::mem::take(&mut self.sentence.only_if);
        if self.earlier_ifs.is_empty() { Some(()) } else { self.add_ifs(&before) }
    }

    /// Makes all that a sentence has added hang on its conditions.
    fn add_ifs(&mut self, before: &Reading) -> Option<()> {
        let Reading { then, failure, success, modifiers, triggers, .. } = &mut self.out;
        let (old_triggers, new_triggers) = triggers.split_at_mut(before.triggers.len());
        let lists = [(then, &before.then), (failure, &before.failure), (success, &before.success)];
        let in_triggers = old_triggers.iter_mut().zip(&before.triggers).map(|(now, was)| (&mut now.then, &was.then));
        let steps = lists.into_iter().chain(in_triggers).flat_map(|(now, was)| now.iter_mut().skip(was.len()));
        let mut added: Vec<_> = steps.map(|step| &mut step.only_if).collect();
        added.extend(modifiers.iter_mut().skip(before.modifiers.len()).map(|modifier| &mut modifier.only_if));
        added.extend(new_triggers.iter_mut().map(|trigger| &mut trigger.only_if));
        let is_placed = !added.is_empty() || self.sentence.is_story;
        added.into_iter().for_each(|only_if| only_if.extend(self.earlier_ifs.iter().cloned()));
        is_placed.then_some(())
    }

    /// What befalls a target may be a rule in words of its own: "the target is dazed".
    fn is_an_aside(&self, plain: &str) -> bool {
        let befalls = self.entry.section != Section::Trait && self.entry.attack.is_some() || self.has_met_save;
        let is_of_a_target = pattern!(r"\b(?:target|creature|failure|success)").is_match(plain);
        let is_done_to_one =
            pattern!(r"\b(?:the|that) (?:target|creature) (?:is|becomes|can't|must|loses)").is_match(plain);
        !text::bears_on_a_fight(plain) && !(befalls && is_of_a_target) && !is_done_to_one
    }

    fn finish(mut self) -> Reading {
        let rules = |trigger: &Trigger| !trigger.then.is_empty() || !trigger.modifiers.is_empty();
        let triggers = self.out.triggers.len();
        self.out.triggers.retain(rules);
        let is_moot = self.is_moment_used || !self.out.story.is_empty();
        if self.out.triggers.len() < triggers && self.out.unread.is_empty() && !is_moot {
            self.out.unread.push(self.entry.text.clone());
        }
        match &self.entry.save {
            _ if !self.out.unread.is_empty() => self.impose_figures(),
            Some(_) if !self.has_met_save => self.out.has_no_save = true,
            Some(save) => self.out.has_no_save_damage = !save.damage.is_empty() && !self.has_met_save_damage,
            None => {}
        }
        self.out
    }

    /// Where no clause has imposed anything, the conditions among the entry's figures do.
    fn impose_figures(&mut self) {
        let Reading { then, failure, has_no_save, .. } = &mut self.out;
        if let Some(attack) = self.entry.attack.as_ref().filter(|it| then.is_empty() && !it.conditions.is_empty()) {
            then.push(Lasting { until: attack.until, ..Lasting::of(attack.conditions) }.into());
        }
        let save = self.entry.save.as_ref().filter(|it| failure.is_empty() && !it.conditions.is_empty());
        if let Some(save) = save.filter(|_| !*has_no_save) {
            let repeats = save.repeats.then_some(save.ability);
            failure.push(Lasting { until: save.until, repeats, ..Lasting::of(save.conditions) }.into());
        }
    }

    /// The list that steps now go on.
    pub fn steps(&mut self) -> Option<&mut Vec<Step>> {
        match self.place {
            Place::Use => Some(&mut self.out.then),
            Place::Failure | Place::Either => Some(&mut self.out.failure),
            Place::Success => Some(&mut self.out.success),
            Place::SecondFailure => wordings::second_failure(&mut self.out.failure),
            Place::Trigger => self.out.triggers.last_mut().map(|trigger| &mut trigger.then),
            Place::Passive | Place::Unknown => None,
        }
    }

    /// Adds a step that is done to the sentence's subject.
    pub fn step(&mut self, does: Does) -> Option<()> {
        let step = Step::from(does).to(self.sentence.subject);
        if self.place == Place::Either {
            self.out.success.push(step.clone());
        }
        self.steps()?.push(step);
        Some(())
    }

    /// Starts a trigger, which the clauses that follow fill.
    pub fn open(&mut self, trigger: Trigger, victim: Whom) {
        self.out.triggers.push(trigger);
        (self.place, self.victim, self.sentence.subject) = (Place::Trigger, victim, victim);
    }

    /// The effect that the subject is given: the one that this sentence has laid or goes on from, or else a new one.
    pub fn effect(&mut self) -> Option<&mut Lasting> {
        let subject = self.sentence.subject;
        let goes_on = self.sentence.extends && subject != Whom::Bearer || self.sentence.laid_on == Some(subject);
        if !goes_on {
            if self.place == Place::Either {
                return None;
            }
            let lasting = Lasting { until: self.sentence.until.take(), ..Lasting::default() };
            self.step(Does::Apply(Arc::new(lasting)))?;
            self.sentence.laid_on = Some(subject);
        }
        self.last_effect()
    }

    /// The last effect that was laid, but for a fall, which lasts until someone stands up.
    pub fn last_effect(&mut self) -> Option<&mut Lasting> {
        let steps = match self.place {
            Place::Unknown if self.has_met_save => &mut self.out.failure,
            Place::Unknown => &mut self.out.then,
            Place::Either => return None,
            _ => self.steps()?,
        };
        steps.iter_mut().rev().find_map(|step| match &mut step.does {
            Does::Apply(lasting) if lasting.conditions != Conditions::EMPTY.with(Condition::Prone) => {
                Some(Arc::make_mut(lasting))
            }
            _ => None,
        })
    }

    /// Gives the subject a modifier: for good in a trait, and otherwise for as long as an effect lasts.
    pub fn give(&mut self, modifier: impl Into<Modifier>) -> Option<()> {
        match self.place {
            Place::Passive if self.sentence.subject == Whom::Bearer => self.out.modifiers.push(modifier.into()),
            _ => self.effect()?.modifiers.push(modifier.into()),
        }
        Some(())
    }

    /// What only the table knows of the monster. An ability has room for one such thing.
    pub fn fact(&mut self, is: &str) -> Option<Predicate> {
        let is = crate::abilities::sheet::shortened(is, 100);
        let fact = self.out.fact.get_or_insert_with(|| Fact { is: is.clone(), ..Fact::default() });
        (fact.is == is).then_some(Predicate::Fact)
    }

    pub fn tell(&mut self, story: impl Into<String>) {
        let story = story.into();
        self.sentence.is_story = true;
        if !self.out.story.contains(&story) {
            self.out.story.push(story);
        }
    }

    /// Leaves to the table something that was understood, and that the language cannot say.
    pub fn leave(&mut self, words: impl Into<String>) {
        self.sentence.is_story = true;
        self.out.by_hand.push(words.into());
    }
}
