use buckler_fifth::engine::Circumstances;
use buckler_rules::d20::{Ability, Condition};

use super::creatures::{Parties, Play, Target};
use super::report;
use crate::cli::d20::Portent;
use crate::cli::globals::{self, bonus};
use crate::cli::saving_attack::Effect;
use crate::cli::{Failure, Globals, examples};
use crate::odds::SavingAttack;

/// The chances that a hero's spell lands on one target, and drops it
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler odds saving-attack --dc 13 --save +1 --rules ua",
    "buckler odds saving-attack --dc 15 --save +2 --damage 8d6 --half --massive-damage",
    "buckler odds saving-attack --dc 15 --spell fireball --monster troll --rounds 4",
]))]
pub struct Args {
    /// The hero's save DC
    #[arg(long, value_name = "N", value_parser = bonus, required_unless_present = "hero")]
    dc: Option<i32>,
    /// The target's save bonus
    #[arg(long, value_name = "N", value_parser = bonus, required_unless_present = "monster")]
    save: Option<i32>,
    /// A spell, or one of the hero's actions, which gives the ability and the damage
    #[arg(long, value_name = "NAME")]
    spell: Option<String>,
    /// The level of the slot that it is cast with
    #[arg(long, value_name = "N", requires = "spell", value_parser = clap::value_parser!(u8).range(1..=9))]
    slot: Option<u8>,
    /// The ability that the target saves with [default: dex]
    #[arg(long)]
    ability: Option<Ability>,
    #[command(flatten)]
    effect: Effect,
    /// A condition of the hero, such as blessed
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    caster_condition: Vec<Condition>,
    #[command(flatten)]
    portent: Portent,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let Parties { mut rulebook, hero: mut caster, monster } = args.play.parties(globals)?;
    caster.conditions = caster.conditions.union(args.caster_condition.into_iter().collect());
    let own_dc = args.spell.as_ref().and_then(|name| caster.sheet.action(name)?.save.as_ref()?.dc);
    let dc = args.dc.or(own_dc).or(caster.sheet.spell_dc).ok_or_else(|| {
        Failure::new(format!("{} has no save DC", caster.name)).help("give --dc, or add `spell_dc` to the fight file")
    })?;
    let deals_damage = args.effect.damage.is_some() || args.spell.is_some();
    rulebook.settings.massive_damage = args.effect.massive_damage || rulebook.settings.massive_damage && deals_damage;

    let question = SavingAttack {
        rulebook,
        caster,
        dc,
        target: args.target.lay_over(monster.unwrap_or_default()),
        bonus: args.save,
        spell: args.spell,
        slot: args.slot,
        ability: args.ability,
        damage: args.effect.damage.as_deref().map(globals::damage).transpose()?,
        half: args.effect.half,
        rounds: args.play.rounds,
        circumstances: Circumstances {
            advantage: args.effect.target_advantage,
            disadvantage: args.effect.target_disadvantage,
            cover: args.target.cover.unwrap_or_default(),
            ..Circumstances::default()
        },
        portent: args.portent.foretold_and_used(),
    };
    report::print(&question.answer()?, globals)
}
