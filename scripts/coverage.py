#!/usr/bin/env python3
"""Measures how often the intervals of --estimate hold the true count, and how wide they are.

Prints a Markdown table, and exits with 1 if a case is covered for under 90% of the seeds.
"""

import argparse
import json
import math
import random
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LEAST_COVERAGE = 0.9
# A board whose count is unknown only shows a width, which needs fewer seeds.
SEEDS_FOR_WIDTH = 3


@dataclass(frozen=True)
class Case:
    """A question. Its count is a term of a b-file, or else counted exactly if it `is_known`."""

    command: str
    name: str = ""
    picture: str = ""
    term: tuple[str, int] | None = None
    is_known: bool = True

    def title(self) -> str:
        return f"`{self.command}`" + (f": {self.name}" if self.name else "")


@dataclass(frozen=True)
class Interval:
    """The base 10 logs of an interval's ends."""

    low: float
    high: float
    has_converged: bool

    def percent(self) -> float:
        return 100 * math.expm1(min(50, math.log(10) * (self.high - self.low) / 2))


def picture(side: int, symbol: Callable[[int, int], str]) -> str:
    return "".join("".join(symbol(row, col) for col in range(side)) + "\n" for row in range(side))


def with_scattered_holes(side: int, count: int) -> str:
    """Holes of alternating colours, far enough apart to leave solutions."""
    chance = random.Random(side)
    holes: list[tuple[int, int]] = []
    while len(holes) < count:
        row, col = (2 + int(chance.random() * (side - 4)) for _ in range(2))
        is_clear = all(abs(row - r) + abs(col - c) > 2 for r, c in holes)
        if is_clear and (row + col) % 2 == len(holes) % 2:
            holes.append((row, col))
    return picture(side, lambda row, col: "#" if (row, col) in holes else ".")


def cases() -> list[Case]:
    published, chance = "src/sequences/published", random.Random(1)
    walls = picture(18, lambda r, c: "#" if (r == 6 and c < 14) or (c == 9 and r > 9) else ".")
    sparse = picture(22, lambda _row, _col: "#" if chance.random() < 0.35 else ".")
    placed = picture(20, lambda row, col: "Q" if (row, col) in [(0, 9), (7, 3), (11, 12)] else ".")
    return [
        Case("queens 27", term=(f"{published}/A000170.txt", 27)),
        Case("cycles 26", term=(f"{published}/A003763.txt", 13)),
        Case("paths 18", term=("results/b096969.txt", 18)),
        Case("paths 21 --start 0,0 --end 20,20", term=("results/b001184.txt", 10)),
        Case("paths 12x100"),
        Case("cycles -", "20×20 with 24 holes", with_scattered_holes(20, 24)),
        Case("paths -", "18×18 with 16 holes", with_scattered_holes(18, 16)),
        Case("paths -", "18×18 with two walls", walls),
        Case("queens -", "22×22, 35% holes", sparse),
        Case("queens -", "20×20 with 3 placed", placed),
        Case("queens 100", is_known=False),
        Case("queens 200", is_known=False),
        Case("cycles 40", is_known=False),
        Case("paths 40", is_known=False),
        Case("paths -", "40×40 with 60 holes", with_scattered_holes(40, 60), is_known=False),
    ]


def ask(binary: str, case: Case, options: list[str]) -> dict[str, Any] | None:
    """What gridcount answers, or nothing if it met no solution."""
    command = [binary, *case.command.split(), "--json", "--quiet", *options]
    done = subprocess.run(command, input=case.picture, capture_output=True, text=True, check=False)
    if done.returncode == 1 and "not converged" in done.stderr:
        return None
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)}: {done.stderr}")
    return dict(json.loads(done.stdout))


def true_log10(binary: str, case: Case) -> float:
    if case.term is None:
        return math.log10(int((ask(binary, case, []) or {})["count"]))
    path, index = case.term
    lines = (line.split() for line in (ROOT / path).read_text("utf-8").splitlines())
    return math.log10(next(int(words[1]) for words in lines if words[:1] == [str(index)]))


def estimate(binary: str, case: Case, options: list[str]) -> Interval:
    answer = ask(binary, case, ["--estimate", *options])
    if answer is None:
        return Interval(-math.inf, -sys.float_info.max, has_converged=False)
    return Interval(answer["log10_low"], answer["log10_high"], answer["converged"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the gridcount executable")
    parser.add_argument("--seconds", default="10", help="the time of each estimate (default 10)")
    parser.add_argument("--seeds", type=int, default=100, help="how many seeds (default 100)")
    parser.add_argument("--threads", help="the threads of each estimate (default: every core)")
    parser.add_argument("--only", default="", help="only the cases whose title holds this text")
    args = parser.parse_args()
    options = ["--seconds", args.seconds, *(["--threads", args.threads] if args.threads else [])]

    print(f"Estimates with `{' '.join(options)}`.\n")
    print("| Case | Seeds | Covered | Too low | Too high | Not converged | Median width |")
    print("|---|---|---|---|---|---|---|")
    is_honest = True
    for case in (case for case in cases() if args.only in case.title()):
        seeds = args.seeds if case.is_known else min(args.seeds, SEEDS_FOR_WIDTH)
        found = [estimate(args.binary, case, [*options, f"--seed={n}"]) for n in range(seeds)]
        coverage = "| | |"
        if case.is_known:
            truth = true_log10(args.binary, case)
            low = sum(interval.high < truth for interval in found)
            high = sum(interval.low > truth for interval in found)
            coverage = f"{seeds - low - high} | {low} | {high} |"
            is_honest &= seeds - low - high >= LEAST_COVERAGE * seeds
        doubtful = sum(not interval.has_converged for interval in found)
        width = statistics.median(interval.percent() for interval in found)
        print(f"| {case.title()} | {seeds} | {coverage} {doubtful} | ±{width:.3g}% |", flush=True)
    sys.exit(0 if is_honest else 1)


if __name__ == "__main__":
    main()
