//! Announcing a threat.

use buckler_dice::Expr;
use buckler_rules::stonetop::{Edge, best_attack, outnumbering_bonus};
use buckler_statblock::stonetop::{Attack, notation};

use super::{
    Context, Played, Side, Stonetop,
    bounded::strings,
    combatant::{Combatant, Mark, beats_armor},
    command::Assault,
    prompt::{Blow, Kind, Strike, Threat},
    sheet::read_attacks,
    telling::dotted,
};
use crate::table::{Cause, PromptId, Refusal, Tone};

const MAX_POOLED_TAGS: usize = 48;

impl Stonetop {
    pub(super) fn attack(&mut self, assaults: &[Assault], cx: &mut Context) -> Played {
        if assaults.is_empty() {
            return Err(Refusal::invalid("`attacks` is empty: give at least an `attacker` and a `target`"));
        }
        let mut gangs: Vec<(usize, Mark, Vec<&Assault>)> = Vec::new();
        for (index, assault) in assaults.iter().enumerate() {
            let target = self.check_assault(assault, cx)?;
            // A hazard, or an attacker's second blow, is a threat of its own.
            let is_fellow = |other: &&Assault| other.attacker.is_some() && other.attacker != assault.attacker;
            let joins = |gang: &[&Assault]| assault.attacker.is_some() && gang.iter().all(is_fellow);
            match gangs.iter_mut().find(|(_, at, gang)| *at == target && joins(gang)) {
                Some((_, _, gang)) => gang.push(assault),
                None => gangs.push((index, target, vec![assault])),
            }
        }
        for (index, target, gang) in gangs {
            let id = self.new_prompt_id(format_args!("a{}", cx.place(index)), cx);
            self.announce(id, target, &gang, index, cx)?;
        }
        Ok(())
    }

    /// Checks who attacks whom, reveals the attacker if that is asked, and gives the target.
    fn check_assault(&mut self, assault: &Assault, cx: &mut Context) -> Result<Mark, Refusal> {
        let target = assault.target.as_ref().map(|target| self.find(target, cx)).transpose()?;
        if target.is_none_or(|target| target.side != Side::Monster) || assault.attacker.is_none() {
            cx.gm_only("announce a threat")?;
        }
        let mark = match (target, assault.at.as_deref()) {
            (Some(target), None) => Mark::Someone(target.id.clone()),
            (None, Some(place)) if !place.is_empty() => Mark::Something(place.to_owned()),
            _ => {
                return Err(Refusal::invalid("an attack needs either a `target`, or a place or thing that it is `at`"));
            }
        };
        let Some(id) = &assault.attacker else { return Ok(mark) };
        let attacker = self.actor(id, cx)?;
        if !attacker.is_up() {
            cx.breaks_rule(format!("{} is down, and cannot attack", attacker.name))?;
        }
        if attacker.hidden && assault.reveal {
            self.change(id, |attacker| attacker.hidden = false);
        }
        Ok(mark)
    }

    /// Puts one threat in the air. Damage at a monster has nothing to wait for but its dice.
    pub(super) fn announce(
        &mut self,
        id: PromptId,
        target: Mark,
        gang: &[&Assault],
        index: usize,
        cx: &mut Context,
    ) -> Played {
        let mut threat = self.pool(target, gang, Cause { revision: cx.revision(), index })?;
        let rolled = gang.iter().filter(|assault| assault.dice.is_some());
        let leads = rolled.min_by_key(|assault| assault.attacker.as_ref() != threat.attackers.first());
        let real = leads.and_then(|assault| assault.dice.as_deref());
        if let Some(blow) = self.blow_of(&threat) {
            if real.is_some() || gang.iter().any(|assault| assault.roll) || !blow.damage.has_dice() {
                threat.thrown = Some(cx.roll(real, |dice| blow.throw(dice))?);
            }
        } else if threat.effect.is_empty() && threat.what.is_empty() {
            return Err(Refusal::invalid("this threat does nothing: give it `damage`, an `effect`, or both"));
        }

        let foe = threat.target.id().filter(|id| self.cast.get(id).is_some_and(|who| who.side == Side::Monster));
        if let Some(foe) = foe {
            let (Some(by), Some(blow), "") = (threat.attackers.first(), threat.blow, threat.effect.as_str()) else {
                return Err(Refusal::invalid("no one Defends a monster: give it `damage` or a `condition` directly"));
            };
            let strike = Strike { by: by.clone(), foe: Some(foe.clone()), blow, nonlethal: threat.nonlethal };
            for attacker in &threat.attackers {
                self.take_the_offensive(attacker, cx);
            }
            match &threat.thrown {
                Some(thrown) => self.deal(&strike, thrown, "hits", cx),
                None => self.ask(id, Kind::Damage(strike))?,
            }
            return Ok(());
        }

        let damage = self.blow_of(&threat).map(|blow| match &threat.thrown {
            Some(thrown) => format!("{} damage: {}", thrown.total, thrown.working),
            None => blow.notation(),
        });
        let tags = threat.blow.as_ref().map(|blow| blow.tags.join(", "));
        let detail = dotted([damage.unwrap_or_default(), tags.unwrap_or_default(), threat.effect.clone()]);
        let line = self.line(Tone::Plain, threat.target.id().as_slice(), |names| {
            (format!("{} → {}", names.threat(&threat), names.mark(&threat.target)), detail.clone())
        });
        cx.say(line.caused_by(threat.cause));
        self.ask(id, Kind::Incoming(Box::new(threat)))
    }

    /// Several attackers roll the best one's damage once, with 1 more for each of the others and their tags pooled.
    fn pool(&self, target: Mark, gang: &[&Assault], cause: Cause) -> Result<Threat, Refusal> {
        let mut armed = Vec::new();
        for assault in gang {
            armed.extend(self.weapon_of(assault)?.map(|(action, blow)| (assault.attacker.clone(), action, blow)));
        }
        let mut attackers: Vec<_> = gang.iter().filter_map(|assault| assault.attacker.clone()).collect();
        let (mut action, mut pooled) = (String::new(), None);
        if let Some(best) = best_attack(armed.iter().map(|(.., blow)| (&blow.damage, blow.edge()))) {
            let (lead, name, blow) = &armed[best];
            let mut tags = distinct(armed.iter().flat_map(|(.., blow)| blow.tags.iter().map(String::as_str)));
            if tags.len() > MAX_POOLED_TAGS {
                tags.sort_by_key(|tag| !beats_armor(tag));
                tags.truncate(MAX_POOLED_TAGS);
            }
            let damage = blow.damage.plus(&Expr::constant(outnumbering_bonus(armed.len())));
            (action, pooled) = (name.clone(), Some(Blow { damage, tags, ..*blow }));
            attackers.sort_by_key(|attacker| Some(attacker) != lead.as_ref());
        }
        let effects = distinct(gang.iter().map(|assault| &*assault.effect));
        Ok(Threat {
            attackers,
            action,
            what: gang.iter().map(|assault| &*assault.what).find(|what| !what.is_empty()).unwrap_or_default().into(),
            target,
            blow: pooled,
            thrown: None,
            effect: effects.join(", ").chars().take(240).collect(),
            half: String::new(),
            nonlethal: gang.iter().all(|assault| assault.nonlethal),
            spends: Vec::new(),
            passed: Vec::new(),
            cause,
        })
    }

    /// The name and the damage of one attacker's part, if it deals any.
    fn weapon_of(&self, assault: &Assault) -> Result<Option<(String, Blow)>, Refusal> {
        let hazard = Combatant::new(Side::Monster);
        // Not looked up as the sender: a Clash can draw the attack of a foe that its player cannot name.
        let attacker = assault.attacker.as_ref().and_then(|id| self.cast.get(id)).unwrap_or(&hazard);
        let attack = match &assault.damage {
            Some(line) => read_attacks(line)?.into_iter().next(),
            None => attacker.weapon(assault.action.as_deref())?.cloned(),
        };
        Ok(attack.map(|attack| {
            let mut blow = Blow::of(attacker, &attack);
            blow.advantage |= assault.advantage;
            blow.disadvantage |= assault.disadvantage;
            blow.tags.extend(strings(&assault.tags));
            (attack.name, blow)
        }))
    }

    /// A threat's damage as it would be rolled now: a foe who was stared down has disadvantage.
    pub(super) fn blow_of(&self, threat: &Threat) -> Option<Blow> {
        let lead = threat.attackers.first().and_then(|lead| self.cast.get(lead));
        let is_daunted = lead.zip(threat.sufferer()).is_some_and(|(lead, who)| lead.fray.daunted_by.contains(who));
        threat.blow.clone().map(|blow| Blow { disadvantage: blow.disadvantage || is_daunted, ..blow })
    }
}

impl Combatant {
    /// The attack called `action`, or their first. Two with one name are told apart by the whole line.
    pub fn weapon(&self, action: Option<&str>) -> Result<Option<&Attack>, Refusal> {
        let attacks = &self.block.attacks;
        let Some(action) = action.filter(|action| !action.is_empty()) else { return Ok(attacks.first()) };
        let found = attacks.iter().find(|attack| attack.name.eq_ignore_ascii_case(action));
        found.or_else(|| attacks.iter().find(|attack| attack.to_string() == action)).map(Some).ok_or_else(|| {
            Refusal::invalid(format!(
                "{} has no attack called {action:?}, only: {}",
                self.name,
                self.block.damage_line()
            ))
        })
    }
}

impl Blow {
    /// Such as `d8+2 with advantage`.
    pub fn notation(&self) -> String {
        match self.edge() {
            Edge::None => notation(&self.damage),
            edge => format!("{} with {edge}", notation(&self.damage)),
        }
    }
}

fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    words.filter(|word| !word.is_empty() && seen.insert(word.to_lowercase())).map(String::from).collect()
}
