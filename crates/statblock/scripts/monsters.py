"""Monsters' figures: the packages' records go through Buckler's own reader, and then lose their text."""

import json
import os
import re
import subprocess

from record import Record

SECTIONS = ["trait", "action", "bonus_action", "reaction", "legendary", "mythic", "lair"]
FORM = re.compile(r", \w+ Form$")


def key(entry: Record) -> str:
    return f"{entry['section']}:{entry['name']}"


def reader(task: str, records: list[Record]) -> list[Record]:
    built = os.environ.get("BESTIARY_DATA")
    command = [built] if built else ["cargo", "run", "-q", "-p", "buckler-statblock", "--example", "bestiary_data"]
    done = subprocess.run([*command, task], input=json.dumps(records).encode(), stdout=subprocess.PIPE, check=True)
    monsters: list[Record] = json.loads(done.stdout)
    return monsters


def read(records: list[Record]) -> list[Record]:
    return [figures(monster) for monster in reader("read", records)]


def figures(monster: Record) -> Record:
    # The corrections settle the reader's doubts, and each entry's reading says what of it is left to the GM.
    monster.pop("unread", None)
    monster["entries"] = [entry for entry in monster["entries"] if entry["name"] and entry["section"] != "note"]
    return monster


def finish(monster: Record) -> Record:
    monster["entries"].sort(
        key=lambda entry: (SECTIONS.index(entry["section"]), not entry["name"].startswith("Multiattack"))
    )
    return monster


def of_2014(records: list[Record]) -> list[Record]:
    """The package has a record for each form of a shapechanger, where the book has one block."""
    whole: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: not re.search("Human|Vampire Form", record["name"])):
        first = whole.setdefault(FORM.sub("", record["name"]), record)
        known = [action["name"] for action in first.get("actions", [])]
        first["actions"] = first.get("actions", []) + [a for a in record.get("actions", []) if a["name"] not in known]
    return read([{**record, "name": name} for name, record in whole.items()])


def of_2024(records: list[Record]) -> list[Record]:
    return read([actor(record) for record in records])


def actor(record: Record) -> Record:
    """The package was made from Foundry's actors, and this turns a record back into one."""
    scores = record["ability_scores"]
    abilities = {
        ability: {"value": score, "proficient": record["saving_throws"][ability] not in (None, score // 2 - 5)}
        for ability, score in scores.items()
    }
    sizes = {"small": "sm", "medium": "med", "large": "lg", "gargantuan": "grg"}
    lists = {
        "dv": "damage_vulnerabilities",
        "dr": "damage_resistances",
        "di": "damage_immunities",
        "ci": "condition_immunities",
    }
    sections = {"special_abilities": None, "actions": "action", "legendary_actions": "legendary"}
    system = {
        "source": {"rules": "2024"},
        "abilities": abilities,
        "skills": skills(record),
        "attributes": {
            "ac": {"calc": "flat", "flat": record["ac"]},
            "hp": {"max": record["hp"], "formula": record["hp_dice"]},
            "movement": record["movement"],
            "senses": record["senses"],
            "spellcasting": record["spellcasting_ability"],
        },
        "details": {"cr": record["cr"], "alignment": record["alignment"], "type": {"value": record["creature_type"]}},
        "traits": {
            "size": sizes.get(record["creature_size"], record["creature_size"]),
            "languages": {"custom": ", ".join(record["languages"])},
            **{short: {"value": record[name]} for short, name in lists.items()},
        },
        "resources": {
            "legact": {"max": record["legendary_action_uses"]},
            "legres": {"max": record["legendary_resistance_uses"]},
        },
    }
    items = [item(entry, section) for name, section in sections.items() for entry in record[name]]
    return {"name": record["name"], "type": "npc", "system": system, "items": items}


SKILLS = (
    "acr:acrobatics:dex ani:animal_handling:wis arc:arcana:int ath:athletics:str dec:deception:cha his:history:int "
    "ins:insight:wis itm:intimidation:cha inv:investigation:int med:medicine:wis nat:nature:int prc:perception:wis "
    "prf:performance:cha per:persuasion:cha rel:religion:int slt:sleight_of_hand:dex ste:stealth:dex sur:survival:wis"
)


def skills(record: Record) -> Record:
    """Each listed skill as a multiple of the proficiency bonus."""
    found = {}
    for short, name, ability in (skill.split(":") for skill in SKILLS.split()):
        if record["skills"][name] is not None:
            modifier = record["ability_scores"][ability] // 2 - 5
            found[short] = {"value": (record["skills"][name] - modifier) / record["proficiency_bonus"]}
    return found


def item(entry: Record, section: str | None) -> Record:
    activities = {activity["id"]: {**activity, "type": activity["kind"]} for activity in entry["activities"]}
    system: Record = {
        "description": {"value": entry["description"]},
        "activities": activities,
        "type": {"value": "natural"},
    }
    for activity in activities.values():
        if section == "legendary":
            activity["activation"].update(type=section, value=entry["legendary_cost"])
        # The package folds a weapon's own dice into the attack's.
        if activity["type"] == "attack" and activity["damage"]["parts"] and activity["damage"]["include_base"]:
            system["damage"] = {"base": activity["damage"]["parts"].pop(0)}
    if section is None:
        system["properties"] = ["trait"]
    if entry["recharge"]:
        system["recharge"] = {"value": re.findall(r"\d", str(entry["recharge"]))[0]}
    if entry["uses_per_day"]:
        system["uses"] = {"max": entry["uses_per_day"], "per": "day"}
    return {"name": entry["name"], "type": "weapon" if "damage" in system else "feat", "system": system}
