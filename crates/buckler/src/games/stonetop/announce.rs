//! Announcing a threat.

use buckler_dice::Expr;
use buckler_rules::stonetop::{best_attack, outnumbering_bonus};
use buckler_statblock::stonetop::Attack;

use super::{
    Context, Played, Side, Stonetop,
    bounded::strings,
    combatant::{Combatant, Target, beats_armor},
    command::AttackEntry,
    damage::{Damage, OutgoingDamage},
    prompt::Kind,
    sheet::read_attacks,
    threat::Threat,
    wording::dotted,
};
use crate::table::{Cause, CombatantId, PromptId, Refusal, Tone};

const MAX_POOLED_TAGS: usize = 48;

/// The entries that come at one target as one roll.
pub struct Group<'a> {
    /// The place of the first among the command's entries.
    pub index: usize,
    pub target: Target,
    pub entries: Vec<&'a AttackEntry>,
}

impl Group<'_> {
    /// A hazard, or an attacker's second blow, is a threat of its own.
    fn takes(&self, entry: &AttackEntry, target: &Target) -> bool {
        let is_fellow = |other: &&AttackEntry| other.attacker.is_some() && other.attacker != entry.attacker;
        self.target == *target && entry.attacker.is_some() && self.entries.iter().all(is_fellow)
    }
}

impl Stonetop {
    pub(super) fn attack(&mut self, entries: &[AttackEntry], cx: &mut Context) -> Played {
        if entries.is_empty() {
            return Err(Refusal::invalid("`attacks` is empty: give at least an `attacker` and a `target`"));
        }
        let mut groups: Vec<Group> = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let target = self.check_entry(entry, cx)?;
            match groups.iter_mut().find(|group| group.takes(entry, &target)) {
                Some(group) => group.entries.push(entry),
                None => groups.push(Group { index, target, entries: vec![entry] }),
            }
        }
        let mut announced = Vec::new();
        for group in &groups {
            let id = self.new_prompt_id(format_args!("a{}", cx.place(group.index)), cx);
            let part_of = self.swing_joined_by(group, &announced);
            self.announce(id.clone(), group, part_of, cx)?;
            announced.extend(self.threat(&id).is_ok().then_some((id, group)));
        }
        Ok(())
    }

    /// Checks who attacks whom, reveals the attacker if that is asked, and gives the target.
    fn check_entry(&mut self, entry: &AttackEntry, cx: &mut Context) -> Result<Target, Refusal> {
        let someone = entry.target.as_ref().map(|target| self.find(target, cx)).transpose()?;
        if someone.is_none_or(|target| target.side != Side::Monster) || entry.attacker.is_none() {
            cx.gm_only("announce a threat")?;
        }
        let target = match (someone, entry.at.as_deref()) {
            (Some(target), None) => Target::Someone(target.id.clone()),
            (None, Some(place)) if !place.is_empty() => Target::Something(place.to_owned()),
            _ => {
                return Err(Refusal::invalid("an attack needs either a `target`, or a place or thing that it is `at`"));
            }
        };
        let Some(id) = &entry.attacker else { return Ok(target) };
        let attacker = self.actor(id, cx)?;
        if !attacker.is_up() {
            cx.breaks_rule(format!("{} is down, and cannot attack", attacker.name))?;
        }
        if attacker.hidden && entry.reveal {
            self.change(id, |attacker| attacker.hidden = false);
        }
        Ok(target)
    }

    /// The first prompt of the swing that `group` is part of: one that this command has `announced` with the same
    /// attacker and action, or one in the air that has the same name. A swing comes at each target once.
    fn swing_joined_by(&self, group: &Group, announced: &[(PromptId, &Group)]) -> Option<PromptId> {
        let is_alike = |one: &AttackEntry, other: &AttackEntry| {
            let is_same_action = || match self.attacker_of(one) {
                Some(attacker) => {
                    attacker.weapon(one.action.as_deref()).ok() == attacker.weapon(other.action.as_deref()).ok()
                }
                None => one.what == other.what && one.effect == other.effect,
            };
            one.attacker == other.attacker && one.damage == other.damage && is_same_action()
        };
        let shares_an_attack =
            |earlier: &Group| earlier.entries.iter().any(|one| group.entries.iter().any(|other| is_alike(one, other)));
        let alike = announced.iter().filter(|(_, earlier)| shares_an_attack(earlier)).map(|(id, _)| id);
        let name = &*group.entries[0].swing;
        let named = self.threats().filter(|(_, threat)| !name.is_empty() && threat.swing == name).map(|(id, _)| id);
        let has_room = |id: &&PromptId| self.swing(id).all(|(_, part)| part.target != group.target);
        let joined = alike.chain(named).find(has_room)?;
        Some(self.threat(joined).ok()?.part_of.as_ref().unwrap_or(joined).clone())
    }

    /// Puts one threat in the air. Damage at a monster has nothing to wait for but its dice.
    pub(super) fn announce(
        &mut self,
        id: PromptId,
        group: &Group,
        part_of: Option<PromptId>,
        cx: &mut Context,
    ) -> Played {
        let mut threat = Threat { part_of, ..self.pool(group, Cause { revision: cx.revision(), index: group.index })? };
        let with_dice = group.entries.iter().filter(|entry| entry.dice.is_some());
        let lead = with_dice.min_by_key(|entry| entry.attacker.as_ref() != threat.attackers.first());
        let real = lead.and_then(|entry| entry.dice.as_deref());
        if let Some(damage) = self.damage_of(&threat) {
            if real.is_some() || group.entries.iter().any(|entry| entry.roll) || !damage.dice.has_dice() {
                threat.rolled = Some(cx.roll(real, |dice| damage.roll(dice))?);
            }
        } else if threat.effect.is_empty() && threat.what.is_empty() {
            return Err(Refusal::invalid(
                "this threat does nothing yet: give it damage or an effect, or say what happens",
            ));
        }

        let is_a_monster = |id: &&CombatantId| self.combatants.get(id).is_some_and(|who| who.side == Side::Monster);
        if let Some(foe) = threat.target.id().filter(is_a_monster) {
            return self.attack_a_monster(id, foe, &threat, cx);
        }
        let dice = self.damage_of(&threat).map(|damage| match &threat.rolled {
            Some(rolled) => format!("{} damage: {}", rolled.total, rolled.working),
            None => damage.notation(),
        });
        let tags = threat.damage.as_ref().map(|damage| damage.tags.join(", "));
        let same_swing = threat.part_of.as_ref().map(|_| "the same swing".to_owned());
        let detail = dotted([dice, tags, Some(threat.effect.clone()), same_swing].into_iter().flatten());
        let line = self.line(Tone::Plain, threat.target.id().as_slice(), |names| {
            (format!("{} → {}", names.threat(&threat), names.target(&threat.target)), detail.clone())
        });
        cx.say(line.caused_by(threat.cause));
        self.ask(id, Kind::Incoming(Box::new(threat)))
    }

    fn attack_a_monster(&mut self, id: PromptId, foe: &CombatantId, threat: &Threat, cx: &mut Context) -> Played {
        let (Some(by), Some(damage), "") = (threat.attackers.first(), &threat.damage, threat.effect.as_str()) else {
            return Err(Refusal::invalid("no one Defends a monster: take its HP away, or mark a condition on it"));
        };
        let outgoing = OutgoingDamage {
            by: by.clone(),
            foe: Some(foe.clone()),
            damage: damage.clone(),
            nonlethal: threat.nonlethal,
        };
        for attacker in &threat.attackers {
            self.take_the_offensive(attacker, cx);
        }
        match &threat.rolled {
            Some(rolled) => self.deal(&outgoing, rolled, cx),
            None => self.ask(id, Kind::Damage(outgoing))?,
        }
        Ok(())
    }

    /// Several attackers roll the best one's damage once, with 1 more for each of the others and their tags pooled.
    fn pool(&self, Group { target, entries, .. }: &Group, cause: Cause) -> Result<Threat, Refusal> {
        let (mut armed, mut effects, mut action) = (Vec::new(), Vec::new(), String::new());
        for entry in entries {
            effects.push(entry.effect.to_string());
            match self.attack_of(entry)? {
                Some(attack) if attack.is_effect() => {
                    effects.extend(entry.effect.is_empty().then(|| attack.name.clone()));
                    action = attack.name;
                }
                Some(attack) => armed.push((&entry.attacker, self.entry_damage(entry, &attack), attack.name)),
                None => {}
            }
        }
        let mut attackers: Vec<_> = entries.iter().filter_map(|entry| entry.attacker.clone()).collect();
        let mut pooled = None;
        if let Some(best) = best_attack(armed.iter().map(|(_, damage, _)| (&damage.dice, damage.edge()))) {
            let (lead, damage, name) = &armed[best];
            let mut tags = distinct(armed.iter().flat_map(|(_, damage, _)| &damage.tags));
            if tags.len() > MAX_POOLED_TAGS {
                tags.sort_by_key(|tag| !beats_armor(tag));
                tags.truncate(MAX_POOLED_TAGS);
            }
            let dice = damage.dice.plus(&Expr::constant(outnumbering_bonus(armed.len())));
            (action, pooled) = (name.clone(), Some(Damage { dice, tags, ..*damage }));
            attackers.sort_by_key(|attacker| Some(attacker) != lead.as_ref());
        }
        Ok(Threat {
            attackers,
            action,
            what: entries.iter().map(|entry| &*entry.what).find(|what| !what.is_empty()).unwrap_or_default().into(),
            target: target.clone(),
            damage: pooled,
            rolled: None,
            effect: distinct(effects.iter()).join(", ").chars().take(240).collect(),
            half: String::new(),
            nonlethal: entries.iter().all(|entry| entry.nonlethal),
            spends: Vec::new(),
            passed: Vec::new(),
            cause,
            part_of: None,
            swing: entries[0].swing.to_string(),
            failed_leaps: Vec::new(),
            reopened: None,
        })
    }

    /// Not looked up as the sender: a Clash can draw the attack of a foe that its player cannot name.
    fn attacker_of(&self, entry: &AttackEntry) -> Option<&Combatant> {
        self.combatants.get(entry.attacker.as_ref()?)
    }

    fn attack_of(&self, entry: &AttackEntry) -> Result<Option<Attack>, Refusal> {
        let hazard = Combatant::new(Side::Monster);
        Ok(match &entry.damage {
            Some(line) => read_attacks(line)?.into_iter().next(),
            None => self.attacker_of(entry).unwrap_or(&hazard).weapon(entry.action.as_deref())?.cloned(),
        })
    }

    fn entry_damage(&self, entry: &AttackEntry, attack: &Attack) -> Damage {
        let mut damage = Damage::of(self.attacker_of(entry).unwrap_or(&Combatant::new(Side::Monster)), attack);
        damage.advantage |= entry.advantage;
        damage.disadvantage |= entry.disadvantage;
        damage.tags.extend(strings(&entry.tags));
        damage
    }

    /// A threat's damage as it would be rolled now: a foe who was stared down has disadvantage.
    pub(super) fn damage_of(&self, threat: &Threat) -> Option<Damage> {
        let lead = threat.attackers.first().and_then(|lead| self.combatants.get(lead));
        let is_daunted =
            lead.zip(threat.lands_on()).is_some_and(|(lead, who)| lead.this_fight.daunted_by.contains(who));
        threat.damage.clone().map(|damage| Damage { disadvantage: damage.disadvantage || is_daunted, ..damage })
    }
}

fn distinct<'a>(words: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    words.filter(|word| !word.is_empty() && seen.insert(word.to_lowercase())).cloned().collect()
}
