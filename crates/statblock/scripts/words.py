"""Gives the reader each entry's text, and afterwards puts the words of words.toml in its place."""

import json
import re
import sys
from pathlib import Path

import tomllib
from record import Record

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
UNUSED = {(table, key) for table, keys in WORDS.items() for key in keys}
FIGURES = ("attack", "save", "healing", "routines", "usage")


def identity(monster: str, entry: Record) -> tuple[str, str, bool]:
    """A legendary action may have the name of one of the others."""
    name = re.sub(r"[^a-z]", "", entry["name"].split("(")[0].lower())
    return monster.lower(), name, entry["section"].startswith("legendary")


def look_up(table: str, year: int, monster: Record, entry: Record) -> str | None:
    name = entry["name"].split(" (")[0]
    keys = (f"{year} {monster['name']}: {name}", f"{monster['name']}: {name}", f"{year} {name}", name)
    key = next((key for key in keys if key in WORDS[table]), None)
    UNUSED.discard((table, key))
    words: str | None = WORDS[table].get(key)
    return words


def with_text(monsters: list[Record], year: int, folder: Path) -> list[Record]:
    """The 2024 package has slips in its text, so there Open5e's comes first. Ours is for where both are at fault."""
    entries = json.loads((folder / f"monster-entries-{year}.json").read_text(encoding="utf-8"))
    texts = {identity(entry["monster"], entry): entry["text"] for entry in entries}
    names = {identity(entry["monster"], entry): entry["name"] for entry in entries}
    for monster in monsters:
        for entry in monster["entries"]:
            theirs = [entry.get("text"), texts.get(identity(monster["name"], entry))]
            # Open5e's lists of spells have lost their brackets.
            prefers_open5e = year == 2024 and entry["name"] != "Spellcasting"
            found = [look_up("text", year, monster, entry), *(reversed(theirs) if prefers_open5e else theirs)]
            entry["text"] = next((text for text in found if text), "")
            # Only Open5e's names have the uses in a lair. The reader takes them from there.
            if in_lair := re.search(r"or \d/Day in Lair", names.get(identity(monster["name"], entry), "")):
                entry["name"] += f" ({in_lair[0]})"
    return monsters


def in_own_words(monsters: list[Record], year: int) -> list[Record]:
    lacking = [
        f"{year} {monster['name']}: {entry['name']}"
        for monster in monsters
        for entry in monster["entries"]
        if not reword(entry, monster, year)
    ]
    if lacking:
        sys.exit("words.toml has nothing for:\n" + "\n".join(lacking))
    return monsters


def reword(entry: Record, monster: Record, year: int) -> bool:
    """Whether the entry has all the words that it needs."""
    text, reading = entry.pop("text", ""), entry.pop("reading", {})
    entry["name"] = re.sub(r" \(or \d/Day in Lair\)", "", entry["name"])
    if not text:
        reading.pop("by_hand", None)
    has_spells = entry.get("spellcasting", {}).get("spells")
    is_bare = not reading and not has_spells and not any(figure in entry for figure in FIGURES)
    unread, asides = reading.pop("unread", None), reading.pop("asides", None)
    needs_words = unread or asides or is_bare
    found = {table: look_up(table, year, monster, entry) for table in ("story", "by_hand") if needs_words}
    if found.get("by_hand"):
        reading.pop("by_hand", None)
    spells = [("by_hand", look_up("spells", year, monster, spell)) for spell in has_spells or []]
    numbers, unit = re.findall(r"\d+(?:d\d+)?", text), "".join(re.findall(r"\d (\w+)", text)[:1])
    if story := found.get("story"):
        reading.setdefault("story", []).insert(0, story.format(None, *numbers, unit=unit))
    details = ("story", look_up("details", year, monster, entry))
    for table, words in [("by_hand", found.get("by_hand")), *spells, details]:
        if words:
            reading.setdefault(table, []).append(words)
    if "by_hand" not in reading:
        reading.pop("reminder", None)
    if reading:
        entry["reading"] = reading
    if any(words for _, words in spells):
        return True
    # Story cannot stand for a sentence that bears on a fight, or a pasted copy would be played less than this one.
    return bool(found.get("by_hand")) if unread else not needs_words or any(found.values())
