//! Goes through an entry's sentences, and finds for each the wordings that lead to its end.

use buckler_fifth::language::{Amount, Change, Cost, Lasting, Predicate, Role, Step, Trigger, Whom, Window};
use serde::Deserialize;

use super::figures::Figures;
use super::text::{self, OwnNames};
use super::{Reading, effects, reminders, sheet, wordings};
use crate::words::figure;
use crate::{Doubt, Entry, Monster, Section};

/// No rule is this long. The rest of a longer text is left to the table.
const MOST_SENTENCES: usize = 40;
const LONGEST_SENTENCE: usize = 600;
/// How many wordings may be tried on one sentence.
const MOST_TRIES: u32 = 200;

/// What the clauses that come next belong to.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Place {
    /// What always holds.
    Passive,
    /// Using it, or a hit.
    Use,
    Failure,
    Success,
    /// Both outcomes of the save.
    Either,
    /// What comes after both outcomes have been given, and does not say which it belongs to.
    Afterwards,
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
    /// What follows the save, however it goes.
    pub either: Vec<Step>,
    pub place: Place,
    /// Whom "it" means.
    pub subject: Whom,
    /// Whom "the target" means.
    pub victim: Whom,
    /// A sentence has been read, or given up on.
    has_begun: bool,
    pub has_met_hit: bool,
    pub has_met_save: bool,
    pub has_met_save_damage: bool,
    pub figures: Figures,
    /// What the last clause was, for those that must follow it.
    pub last: Option<&'static str>,
    /// The conditions of the sentence before, for an "otherwise".
    pub earlier_ifs: Vec<Predicate>,
    pub sentence: Sentence,
}

/// What holds to the end of one sentence.
#[derive(Clone, Default)]
pub(super) struct Sentence {
    pub has_begun: bool,
    /// What the next clause must be.
    pub expects: Option<&'static str>,
    /// These hold for all that has been added since `before`.
    pub only_if: Vec<Predicate>,
    pub before: std::rc::Rc<(Reading, Vec<Step>)>,
    /// The condition in hand opened with "unless".
    pub negates: bool,
    pub effects: effects::InHand,
}

pub(super) fn read(entry: &Entry, monster: &Monster, names: &OwnNames) -> Reading {
    let mut reader = Reader::new(entry, monster);
    let mut sentences = text::sentences(&entry.text);
    // A book's description of the monster runs on from its last entry.
    let is_last = monster.entries.iter().rfind(|it| it.is_played()).is_some_and(|last| std::ptr::eq(last, entry));
    let mut is_in_lore = false;
    for sentence in sentences.by_ref().take(MOST_SENTENCES) {
        let start = &sentence[..sentence.floor_char_boundary(LONGEST_SENTENCE)];
        let plain = text::plain(start, names);
        reader.sentence = Sentence::default();
        reader.mark();
        is_in_lore |= is_last && reader.has_begun && text::opens_lore(&plain, monster);
        reader.has_begun = true;
        match reader.read_on(&plain, &mut { MOST_TRIES }).filter(|_| start == sentence) {
            Some(further) => reader = further,
            None if is_in_lore && !text::has_a_rule(&plain) => reader.out.asides.push(start.to_owned()),
            None if start == sentence && reader.is_an_aside(&plain) => reader.out.asides.push(sentence.to_owned()),
            None => {
                reader.out.unread.push(start.to_owned());
                reader.out.reminder = reader.out.reminder.take().or_else(|| reminders::moment_in(&plain, entry));
                (reader.place, reader.last) = (Place::Unknown, None);
            }
        }
    }
    reader.out.unread.extend(sentences.next().map(|_| "The rest of its text.".to_owned()));
    // Routines list each attack by itself, since every mix would be too many to read.
    let mixes = pattern!(
        r"any combination|makes \w+ (?:melee |ranged )?attacks\.?$|makes (?:two|three|four) [A-Z][\w ]+ or [A-Z][\w ]+ attacks"
    );
    if entry.routines.len() > 1 && mixes.is_match(entry.text.trim()) {
        reader.out.story.push("Any mix of those attacks will do.".to_owned());
    }
    reader.finish()
}

/// For an entry that was stored with neither its text nor a reading.
pub(super) fn of_figures(entry: &Entry, monster: &Monster) -> Reading {
    let mut reader = Reader::new(entry, monster);
    reader.impose_figures();
    reader.out.triggers.extend(entry.ac_bonus.map(|bonus| Trigger {
        only_if: vec![Predicate::Melee],
        costs: vec![Cost::Reaction],
        modifiers: vec![Change::Ac(Amount::number(bonus)).into()],
        ..Trigger::on(Window::Hit, Vec::new())
    }));
    reader.out.feature = crate::prose::traits::feature(entry, "").map(|feature| feature.name().to_owned());
    let is_flagged = monster.unread.iter().any(|unread| unread.place == entry.name);
    let has_figures = entry.attack.is_some() || entry.save.is_some() || entry.healing.is_some();
    let refers = !entry.routines.is_empty() || entry.spellcasting.is_some() || entry.options(monster).next().is_some();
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
            either: Vec::new(),
            place: if is_passive { Place::Passive } else { Place::Use },
            subject: Whom::Bearer,
            victim: Whom::Target,
            has_begun: false,
            has_met_hit: false,
            has_met_save: false,
            has_met_save_damage: false,
            figures: Figures::default(),
            last: None,
            earlier_ifs: Vec::new(),
            sentence: Sentence::default(),
        }
    }

    /// The reader as it stands after the rest of a sentence, by the first wordings that lead to its end.
    fn read_on(&self, rest: &str, tries: &mut u32) -> Option<Self> {
        if rest.is_empty() {
            return self.clone().end_sentence();
        }
        for (wording, spelling) in wordings::starting(rest).filter(|(wording, _)| self.has_room_for(wording)) {
            *tries = tries.checked_sub(1)?;
            let mut next = self.clone();
            let Some(taken) = next.take_clause(wording, spelling.regex(), rest) else { continue };
            if let Some(done) = next.read_on(rest[taken..].trim_start(), tries) {
                return Some(done);
            }
        }
        None
    }

    fn end_sentence(mut self) -> Option<Self> {
        if self.sentence.expects.is_some() {
            return None;
        }
        self.close_effects()?;
        self.bind_ifs()?;
        Some(self)
    }

    /// Conditions hold for what is added from here on.
    pub fn mark(&mut self) {
        self.sentence.before = (self.out.clone(), self.either.clone()).into();
    }

    /// Makes all that has been added since the mark hang on the conditions in hand.
    pub fn bind_ifs(&mut self) -> Option<()> {
        let only_if = std::mem::take(&mut self.sentence.only_if);
        if only_if.is_empty() {
            return Some(());
        }
        let (before, either_before) = &*self.sentence.before;
        let Reading { then, failure, success, modifiers, triggers, .. } = &mut self.out;
        let (old_triggers, new_triggers) = triggers.split_at_mut(before.triggers.len());
        let in_triggers = old_triggers.iter_mut().zip(&before.triggers).map(|(now, was)| (&mut now.then, &was.then));
        let lists = [(then, &before.then), (failure, &before.failure), (success, &before.success)];
        let mut added = Vec::new();
        for (now, was) in lists.into_iter().chain([(&mut self.either, either_before)]).chain(in_triggers) {
            // A change to an earlier step cannot be made to hang on anything.
            if !now.starts_with(was) {
                return None;
            }
            added.extend(now.iter_mut().skip(was.len()).map(|step| &mut step.only_if));
        }
        added.extend(modifiers.iter_mut().skip(before.modifiers.len()).map(|modifier| &mut modifier.only_if));
        added.extend(new_triggers.iter_mut().map(|trigger| &mut trigger.only_if));
        if added.is_empty() {
            return None;
        }
        added.into_iter().for_each(|own| own.extend(only_if.iter().cloned()));
        self.earlier_ifs = only_if;
        self.mark();
        Some(())
    }

    /// After a hit or a save, anything may be a rule in words of its own: "the target is dazed".
    fn is_an_aside(&self, plain: &str) -> bool {
        let befalls = self.entry.attack.is_some() || self.has_met_save || self.place == Place::Trigger;
        // An action with no figures must be seen to be about movement, senses or looks, or it may be anything.
        let has_a_purpose =
            self.entry.section == Section::Trait || self.entry.save.is_some() || self.out != Reading::default();
        !befalls && !text::bears_on_a_fight(plain) && (has_a_purpose || text::is_of_position(plain))
    }

    fn finish(mut self) -> Reading {
        self.out.failure.extend(self.either.iter().cloned());
        self.out.success.append(&mut self.either);
        self.out.magical = self.entry.attack.is_none() && self.entry.save.is_some() && self.is_called_magic();
        self.count_uses_in_lair();
        self.note_breadth();
        self.finish_triggers();
        match &self.entry.save {
            _ if !self.out.unread.is_empty() => self.impose_figures(),
            Some(_) if !self.has_met_save => self.out.has_no_save = true,
            Some(save) => self.out.has_no_save_damage = !save.damage.is_empty() && !self.has_met_save_damage,
            None => {}
        }
        if self.out.unread.is_empty() && effects::has_an_endless_one(&self.out) {
            self.out.by_hand.push("Ending it, since its text gives no end that was understood.".to_owned());
        }
        let casts_doubt = |doubt| matches!(doubt, Doubt::Attack | Doubt::Spell | Doubt::Routine | Doubt::Formula);
        let doubts = self.monster.unread.iter().take(64).filter(|unread| unread.place == self.entry.name);
        if let Some(doubt) = doubts.map(|unread| unread.doubt).find(|doubt| casts_doubt(*doubt) && self.out.is_whole())
        {
            self.out.by_hand.push(format!("It {doubt}."));
        }
        self.out
    }

    /// By its own text, or that of the entry whose option it is.
    fn is_called_magic(&self) -> bool {
        let calls_it_magic =
            pattern!(r"against this magic|magically|(?:a|emits|hear the) magical|[Mm]agical (?:darkness|energy)");
        let heading = self.entry.option_of.as_ref().and_then(|name| self.monster.action(name));
        heading.into_iter().chain([self.entry]).any(|entry| calls_it_magic.is_match(&entry.text))
    }

    /// The name keeps the second half of `(3/Day, or 4/Day in Lair)`.
    fn count_uses_in_lair(&mut self) {
        let name = self.entry.name.to_ascii_lowercase();
        let Some(uses) = figure::<u8>(pattern!(r"(\d+) ?/ ?day in (?:its )?lair"), &name) else { return };
        match uses.checked_sub(sheet::uses(self.entry)).filter(|more| *more > 0) {
            Some(more) if self.out.feature.as_deref() == Some(sheet::LEGENDARY_RESISTANCE) => {
                self.out.more_in_lair = Some(more);
                self.out.story.push(format!("In its lair it has {uses} uses: turn that fact on."));
            }
            _ => self.out.by_hand.push(format!("In its lair it has {uses} uses.")),
        }
    }

    fn finish_triggers(&mut self) {
        let Reading { triggers, save_if, modifiers, unread, story, .. } = &mut self.out;
        // Asking on each of its friends' turns too would cost more taps than it saves.
        let is_for_foes = triggers.iter().any(|trigger| trigger.role == Role::FoeOfTarget && trigger.optional);
        if is_for_foes && self.figures.get("everyone").is_some_and(|everyone| everyone == true) {
            story.push("It does not spare its own side: use it on them.".to_owned());
        }
        let is_empty = |trigger: &mut Trigger| trigger.then.is_empty() && trigger.modifiers.is_empty();
        let empty: Vec<_> = triggers.extract_if(.., is_empty).collect();
        // A moment may have been named only to say when a modifier holds.
        if !empty.is_empty() && modifiers.is_empty() && unread.is_empty() {
            unread.push(text::shortened(&self.entry.text, LONGEST_SENTENCE));
        }
        // No one is asked about a creature that would make no save.
        let auras = triggers.iter_mut().filter(|trigger| trigger.role == Role::FoeOfTarget || trigger.each_foe);
        auras.for_each(|aura| aura.only_if.extend(save_if.iter().cloned()));
        // An action is paid for when it is taken, and its triggers only follow from that.
        let is_set_off = matches!(self.entry.section, Section::Trait | Section::Reaction);
        if let Some(first) = triggers.first_mut().filter(|_| is_set_off) {
            let reaction = (self.entry.section == Section::Reaction).then_some(Cost::Reaction);
            for cost in reaction.into_iter().chain(self.entry.usage.map(|_| Cost::Use)) {
                first.costs.retain(|other| *other != cost);
                first.costs.push(cost);
            }
        }
        let played_moment = empty.first().or(triggers.first()).filter(|_| is_set_off).map(reminders::moment_of);
        // In a gaze or an aura, "its turn" is the foe's.
        let stated =
            self.out.reminder.take().filter(|_| played_moment.as_ref().is_none_or(|it| it.role != Role::FoeOfTarget));
        self.out.reminder = stated.or(played_moment).filter(|_| !self.out.is_whole());
    }

    /// Where no clause has imposed anything, the conditions among the entry's figures do.
    fn impose_figures(&mut self) {
        let Reading { then, failure, .. } = &mut self.out;
        if let Some(attack) = self.entry.attack.as_ref().filter(|it| then.is_empty() && !it.conditions.is_empty()) {
            let escape =
                attack.escape_dc.map(|dc| buckler_fifth::language::Escape { dc: Some(dc), ..Default::default() });
            then.push(Lasting { until: attack.until, escape, ..Lasting::of(attack.conditions) }.into());
        }
        if let Some(save) = self.entry.save.as_ref().filter(|it| failure.is_empty() && !it.conditions.is_empty()) {
            let repeats = save.repeats.then_some(save.ability);
            failure.push(buckler_fifth::sheet::Action::imposing(save.conditions, save.until, repeats).into());
        }
    }
}
