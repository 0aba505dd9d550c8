"""Answers one of the benchmark's questions with icepool. Prints the seconds that it took, then the figures."""

import sys
import time
from collections.abc import Callable
from fractions import Fraction

from icepool import Die, d


def greataxe(bonus: int, ac: int, d20: Die[int]) -> Die[int]:
    hit, critical = d(12) + 3, 2 @ d(12) + 3
    return d20.map(lambda face: critical if face == 20 else hit if face > 1 and face + bonus >= ac else 0).simplify()


def eight(bonus: int, ac: int, d20: Die[int]) -> list[Fraction]:
    total = 8 @ greataxe(bonus, ac, d20)
    return [total.mean(), total.probability(">=", 45)]


def rounds() -> list[Fraction]:
    each = 3 @ greataxe(5, 17, d(20).highest(2))
    each = each.clip(max_outcome=45)
    totals = [each]
    while len(totals) < 10:
        totals.append((totals[-1] + each).clip(max_outcome=45))
    return [total.probability(">=", 45) for total in totals]


def grid() -> list[Fraction]:
    d20s = d(20), d(20).highest(2), d(20).lowest(2)
    return [figure for d20 in d20s for ac in range(10, 26) for bonus in range(18) for figure in eight(bonus, ac, d20)]


QUESTIONS: dict[str, Callable[[], list[Fraction]]] = {
    "sum": lambda: [(100 @ d(20)).mean()],
    "small_keep": lambda: [d(6).highest(20, 10).mean()],
    "large_keep": lambda: [d(10).highest(100, 50).mean()],
    "attacks": lambda: eight(5, 17, d(20).highest(2)),
    "rounds": rounds,
    "grid": grid,
}

# Loads what icepool imports lazily, on dice that no question uses.
(2 @ d(3).highest(3, 2).map(lambda face: d(5) + face)).mean()

start = time.perf_counter()
figures = QUESTIONS[sys.argv[1]]()
print(time.perf_counter() - start, *map(float, figures))
