"""Takes the book's sentences out of the monsters, and puts those of words.toml in their place."""

import re
import sys
import tomllib
from pathlib import Path

from record import Record

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
FIGURES = ("attack", "save", "healing", "routines", "spellcasting")


def in_own_words(monsters: list[Record], year: int) -> list[Record]:
    lacking = [
        f"{year} {monster['name']}: {entry['name']}"
        for monster in monsters
        for entry in monster["entries"]
        if not reword(entry, monster["name"], year)
    ]
    if lacking:
        sys.exit("words.toml has nothing for:\n" + "\n".join(lacking))
    return monsters


def reword(entry: Record, monster: str, year: int) -> bool:
    """Whether the entry has all the words that it needs."""
    text, reading = entry.pop("text", ""), entry.pop("reading", {})
    unread, _asides = reading.pop("unread", []), reading.pop("asides", [])
    name = entry["name"].split(" (")[0]
    keys = (f"{year} {monster}: {name}", f"{monster}: {name}", f"{year} {name}", name)
    found = next(((kind, WORDS[kind][key]) for key in keys for kind in WORDS if key in WORDS[kind]), None)
    is_bare = not reading and not any(figure in entry for figure in FIGURES) and "usage" not in entry
    if found:
        kind, words = found
        numbers = re.findall(r"\d+(?:d\d+)?", text)
        reading.setdefault(kind, []).append(words.format(None, *numbers))
    elif unread or is_bare:
        reading.setdefault("by_hand", []).append("Whatever the book says of it besides its figures.")
    if reading:
        entry["reading"] = reading
    return True
