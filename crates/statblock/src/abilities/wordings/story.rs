//! Movement and story within a rule, which the table is told of in a few words.

use crate::abilities::reader::{Place, Reader};
use crate::abilities::text::Text;

pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    // `$1` stands for a figure, and what is left empty goes without saying.
    let wordings = [
        (
            wording!(
                r"(?:(?:is|be) (?:pushed|flung)|@ pushes the target) (?:back |up (?:to )?)?(\d+) feet(?: straight)?(?: away| back)?"
                r"(?: from (?:@|itself|it))?(?: in a random direction)?"
            ),
            "The target is pushed up to $1 feet away.",
        ),
        (
            wording!(
                r"(?:(?:is|be) pulled|@ pulls the target) (?:up to )?(\d+) feet (?:straight )?towards? (?:@|itself|it)"
            ),
            "The target is pulled up to $1 feet closer.",
        ),
        (
            wording!(r"(?:its|the target's) speed (?:decreases|is reduced) by (\d+) feet"),
            "It takes $1 feet off a speed",
        ),
        (wording!(r"(?:its|the target's) speed is halved"), "It halves the target's speed"),
        (wording!(r"(?:have )?(?:its|the target's) speed (?:is |reduced to |becomes )0"), "The target cannot move"),
        (
            wording!(
                r"(?:can )?(?:then )?(?:moves?|fly|flies) up to (half )?its (?:fly |flying )?speed(?: without provoking opportunity attacks)?"
            ),
            "It may move ${1}its speed.",
        ),
        (
            wording!(
                r"(?:can )?teleports?(?:, along with [a-z ]+,)? up to (\d+) feet to an unoccupied space (?:it|@) can see"
            ),
            "It teleports up to $1 feet.",
        ),
        (
            wording!(
                r"(?:is |are )?(?:unable to breathe|suffocating|at risk of suffocating)(?: unless it can breathe water)?|can't breathe"
            ),
            "The target cannot breathe.",
        ),
        (wording!(r"can't teleport"), "The target cannot teleport."),
        (wording!(r"can't cast spells with a verbal component"), "The target cannot speak a spell."),
        (
            wording!(r"(?:when|if) @ moves, <target> moves with it(?:, costing it no extra movement)?"),
            "It carries the target along.",
        ),
        (
            wording!(
                r"if <target> is a flammable object that isn't being worn or carried, it (?:catches fire|starts burning)"
            ),
            "It sets loose things alight.",
        ),
        (wording!(r"(?:the explosion ignites )?flammable objects <any>*"), "It sets loose things alight."),
        (
            wording!(r"being underwater doesn't grant resistance (?:to|against) this (?:<type> )?damage"),
            "Water is no shield from it.",
        ),
        (
            wording!(r"a humanoid (?:slain|reduced to 0 hp) <any>*? rises <any>*?as an? ([a-z ]+?) under <any>*"),
            "A humanoid that it kills later rises as its $1.",
        ),
        (wording!(r"(?:hit or miss: |hitom)the [a-z]+ returns to @'s hand<any>*"), "Thrown, it comes back."),
        (wording!(r"magic can't put @ to sleep"), "No magic puts it to sleep."),
        (wording!(r"even after regaining hp|@ touches (?:another|a) creature(?: with its [a-z]+)?$"), ""),
    ];
    let (found, words) = wordings.into_iter().find_map(|(wording, words)| Some((text.take(wording)?, words)))?;
    let mut story = String::new();
    found.expand(words, &mut story);
    if !story.is_empty() && !story.ends_with('.') {
        // A change of speed is timed by the table, unless it is part of an effect.
        let until = super::conditions::duration(text).map(|until| format!(" {until}"));
        story = format!("{story}{}.", until.unwrap_or_default());
    }
    if !story.is_empty() {
        let on_success = if reader.place == Place::Success { "Even on a success: " } else { "" };
        reader.tell(format!("{on_success}{story}"));
    }
    Some(())
}
