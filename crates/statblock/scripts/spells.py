"""Spells' figures. Both packages' structured fields have gaps, so what a spell does is read from its text."""

import re

from record import Record

TYPES = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
ABILITIES = "(?:str|dex|con|int|wis|cha)[a-z]*"
CONDITIONS = "blinded|charmed|deafened|frightened|grappled|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious"
DICE = r"\d+d\d+(?: ?\+ ?\d+)?"
NUMBERS = {word: number for number, word in enumerate("one two three four five six seven eight nine ten".split(), 1)}
ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": 14400}
TIMES = {"action": "action", "bonus": "bonus_action", "reaction": "reaction"}


def of_2014(records: list[Record]) -> list[Record]:
    def spell(record: Record) -> Record | None:
        length = re.search(r"(\d+) (round|minute|hour|day)", record["duration"])
        feet = re.search(r"^(\d+) (feet|mile)", record["range"])
        header = {
            "casting_time": TIMES.get(record["casting_time"].split()[1], "longer"),
            "range": int(feet[1]) * (5280 if feet[2] == "mile" else 1) if feet else 5 * (record["range"] == "Touch"),
            "rounds": length and int(length[1]) * ROUNDS[length[2]],
        }
        return read(record, header, " ".join(record["desc"]), " ".join(record.get("higher_level", [])))

    return [found for found in map(spell, records) if found]


def of_2024(records: list[Record]) -> list[Record]:
    def spell(record: Record) -> Record | None:
        text = re.sub(r"&amp;Reference\[(\w+)[^\]]*\]", r"\1", record["description"]).split("Foundry Note")[0]
        text = re.sub(r"\[\[/save [^\]]*?\b(str|dex|con|int|wis|cha)[^\]]*\]\]", r"\1", text)
        template = record["activities"][0]["target"]["template"] if record["activities"] else {}
        text = text.replace(
            "[[lookup @labels.description.template]]", f"{template.get('size')}-foot {template.get('type')}"
        )
        text = re.sub(r"\[\[/\w+ ([^\]#]*)[^\]]*\]\](?:\{([^}]*)\})?", lambda roll: roll[2] or roll[1], text)
        text, _, higher = text.partition("Using a Higher-Level Spell Slot")
        reach, length = record["range"], record["duration"]
        header = {
            "casting_time": TIMES.get(record["casting_time"]["unit"], "longer"),
            "range": (reach["value"] or 0) * (5280 if reach["units"] == "mi" else 1) or 5 * (reach["units"] == "touch"),
            "rounds": (length["value"] or 0) * ROUNDS.get(length["units"], 0),
        }
        return read(record, header, text, higher)

    return [found for found in map(spell, records) if found]


def read(record: Record, header: Record, text: str, higher: str) -> Record | None:
    text, higher = " ".join(text.lower().split()), higher.lower()
    attack = re.search(r"(melee|ranged) spell attack", text)
    save = re.search(rf"\b(?:makes?|succeeds? on|fails?|attempt|must) (?:an? )?({ABILITIES}) sav", text)
    healing = re.search(
        rf"(?:regains?|restores?) (?:a number of )?(?:hit points equal to ({DICE})|({DICE}|\d\d+) hit points)", text
    )
    damage = damage_in(text)
    if not (attack or save or healing or damage):
        return None
    area = area_in(text)
    rays = re.search(r"(three) (?:glowing |fiery )?(?:darts|rays)", text)
    several = re.search(rf"(?:up to|choose) ({'|'.join(NUMBERS)}) (?:creatures|targets)", text)
    anyone = area or re.search(r"each creature|creatures of your choice", text)
    return {
        "name": record["name"],
        "level": record["level"],
        **header,
        "concentration": record["concentration"],
        "attack": attack and attack[1],
        "save": save and save[1][:3],
        "half": bool(save and damage and re.search(r"half (?:as much|the|damage)", text)),
        "conditions": conditions_in(text[save.start() :]) if save else [],
        "until": until_in(text),
        "delivery": delivery_in(text) if not save else None,
        "repeats": bool(
            save
            and re.search(
                r"end of each of its turns[^.]*(?:another|repeats?|can make|make an?) [^.]*sav|(?:repeats? the sav|another \w+ sav|make an? \w+ sav)[^.]*end of each of its turns",
                text,
            )
        ),
        "area": area,
        "adds_modifier": bool(re.search(rf"{DICE} (?:\+|plus) your spellcasting", text)),
        "damage": damage,
        "healing": healing and (healing[1] or healing[2]).replace(" ", ""),
        "rays": NUMBERS[rays[1]] if rays else 1,
        "targets": NUMBERS[several[1]] if several else None if anyone else 1,
        "growth": growth_in(text, higher),
    }


def damage_in(text: str) -> list[list[str]]:
    """The first damage that a spell deals, as a list of dice and type."""
    part = rf"({DICE}) ({TYPES}) damage|({TYPES}) damage equal to ({DICE})|({DICE}) damage"
    first = re.search(rf"(?:{part})(?:,? (?:and|plus) (?:{part}))?", text)
    parts = re.findall(part, first[0]) if first else []
    return [[(a or d or e).replace(" ", ""), b or c or "untyped"] for a, b, c, d, e in parts]


def area_in(text: str) -> Record | None:
    text = re.sub(r"light in a \d+-foot[- ]radius", "", text)
    found = re.search(
        r"(\d+)[- ]foot[- ,]*(?:radius|long)?[ ,]*(?:\d+-foot[- ](?:high|tall|wide) )?(cone|line|sphere|cube|square|cylinder|emanation|radius)",
        text,
    )
    line = re.search(r"line (?:of [a-z ]+ )?(\d+) feet long", text)
    if found:
        return {"shape": {"square": "cube", "radius": "sphere"}.get(found[2], found[2]), "feet": int(found[1])}
    return {"shape": "line", "feet": int(line[1])} if line else None


def conditions_in(text: str) -> list[str]:
    failure = " ".join(re.split(r"(?<=\.) ", text)[:3]).split("on a success")[0]
    imposed = rf"\b(?:be|is|becomes?|falls?|knocked|ha(?:s|ve) the) ({CONDITIONS})(?: and ({CONDITIONS}))?"
    return [condition for pair in re.findall(imposed, failure)[:1] for condition in pair if condition]


def until_in(text: str) -> str | None:
    """When a spell's conditions end, if that is before the spell does."""
    if re.search(r"spell ends (?:for|on) [a-z ]+ if it takes (?:any )?damage", text):
        return "damaged"
    turn = re.search(
        rf"(?:{CONDITIONS})(?: condition)? until (?:the (start|end) of )?(your next|its next|the current) turn", text
    )
    whose = {"your next": "user", "its next": "target", "the current": "this"}
    return f"{whose[turn[2]]}_turn_{turn[1] or 'start'}s" if turn else None


def delivery_in(text: str) -> str | None:
    """Whether a spell's damage is added to its caster's hits."""
    extra = re.search(rf"(?:you deal|your [a-z ]*attacks[a-z ]* deal|attack you make deals) an extra {DICE}[^.]*", text)
    return ("on_weapon_hits" if "weapon" in extra[0] else "on_hits") if extra else None


def growth_in(text: str, higher: str) -> dict[str, int]:
    """What each higher slot adds, or for a cantrip each of the levels 5, 11 and 17."""
    dice = re.search(r"increases? by (\d+)(d\d+)?", higher if re.search("damage|healing", higher) else "")
    dice = dice or re.search(r"increases by (\d+)(d\d+) when you reach", text)
    return {
        "amount": int(dice[1]) if dice else 0,
        "every": 2 if "every two" in higher else 1,
        "rays": int(bool(re.search(r"(?:additional|more) (?:ray|dart)", higher) or "two beams" in text)),
        "targets": int(bool(re.search(r"additional (?:creature|humanoid|beast|bolt|target)", higher))),
    }


def grown(dice: str, amount: int) -> str:
    """Adds to the count of dice, or to a flat number."""
    return re.sub(r"^\d+", lambda count: str(int(count[0]) + amount), dice)


def finish(spell: Record) -> Record:
    """Works out the effect at every level, and leaves out what is at its default."""
    growth = {"amount": 0, "every": 1, "rays": 0, "targets": 0, "part": 0, **spell.pop("growth", {})}
    damage, healing = spell.pop("damage", []), spell.pop("healing", None)
    rays, targets = spell.pop("rays", 1), spell.pop("targets", None)
    if not spell.get("conditions") and spell.get("rounds") != 1:
        spell.pop("until", None)
    # Lasting damage that no roll delivers waits on something else, such as a step or a blow.
    if damage and spell.get("rounds") and not any(map(spell.get, ["attack", "save", "delivery"])):
        spell["delivery"] = "by_hand"
    spell["effects"], last = [], None
    for step, level in enumerate(range(spell["level"], 10) if spell["level"] else [1, 5, 11, 17]):
        more = step // growth["every"] * growth["amount"]
        effect = {
            "damage": [
                {"dice": grown(dice, more * (growth["part"] in (at, "all"))), "type": kind}
                for at, (dice, kind) in enumerate(damage)
            ],
            "healing": healing and grown(healing, more),
            "rays": rays + step * growth["rays"],
        }
        effect["targets"] = effect["rays"] if effect["rays"] > 1 else targets and targets + step * growth["targets"]
        if effect != last:
            spell["effects"].append({"from": level, **{name: value for name, value in effect.items() if value}})
        last = effect
    return {name: value for name, value in spell.items() if value}
