#!/usr/bin/env python3
"""Times gridcount beside other programs, and prints each ratio with its target as Markdown.

docs/benchmarks.md says what each executable in the peers' folder must do.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

GRIDCOUNT = "gridcount"
# A command is repeated until it has run this long, or this often.
ENOUGH_SECONDS = 4.0
ENOUGH_RUNS = 101
# gridcount is run at least this often, however long it takes.
FEWEST_RUNS = 3


@dataclass(frozen=True)
class Job:
    """A gridcount command, the commands it is held against, and the speed-up to reach."""

    command: str
    rivals: tuple[str, ...]
    target: float
    same_count: bool = True


@dataclass(frozen=True)
class Timing:
    """The median time of a command, its peak memory, and what it printed."""

    seconds: float
    megabytes: float
    output: str


def on(threads: int, command: str) -> str:
    return f"{GRIDCOUNT} {command} --threads {threads}"


def scaling(command: str, target: float) -> Job:
    return Job(on(2, command), (on(1, command),), target)


def save(name: str, rows: Iterator[str]) -> str:
    Path(name).write_text("".join(f"{row}\n" for row in rows), "utf-8")
    return name


def holed(side: int, holes: int) -> str:
    closed = set(random.Random(side).sample(range(side * side), holes))
    cells = ["#" if cell in closed else "." for cell in range(side * side)]
    rows = ("".join(cells[row * side : (row + 1) * side]) for row in range(side))
    return save(f"{side}x{side}-{holes}-holes", rows)


def weighted(side: int, seed: int) -> str:
    draw = random.Random(100 * side + seed).randrange
    rows = (" ".join(str(draw(100)) for _ in range(side)) for _ in range(side))
    return save(f"weights-{side}-{seed}", rows)


def torus_edges(side: int, *, shuffled: bool) -> str:
    names = list(range(side * side))
    edges = [(cell, cell - cell % side + (cell + 1) % side) for cell in names]
    edges = sorted(edges + [(cell, (cell + side) % len(names)) for cell in names])
    if shuffled:
        shuffle = random.Random(side).shuffle
        shuffle(names)
        shuffle(edges)
    name = f"torus-{side}-{'shuffled' if shuffled else 'natural'}"
    return save(name, (f"v{names[a]} v{names[b]}" for a, b in edges))


def path_jobs() -> Iterator[Job]:
    yield Job(on(1, "paths 14"), ("dynahamp 14",), 100)
    yield Job(on(2, "paths 12"), ("graphillion 12",), 500)
    yield Job(on(2, "paths 18"), ("dynahamp 14",), 2, same_count=False)
    yield Job(on(2, "cycles 18"), ("fastgrid 2",), 3)
    yield Job(on(2, "paths 17 --start 0,0 --end 16,16"), ("ggcount 2",), 3)
    yield Job(on(2, "paths 12 --by-start"), ("dynahamp 12",), 10, same_count=False)
    yield Job(on(2, "paths 6 --method dfs"), ("yardstick paths 6",), 1000)
    yield Job(on(1, "paths 7 --method dfs"), ("ssham 7",), 30)
    yield scaling("paths 7x8 --method dfs", 1.85)
    yield scaling("paths 17", 1.6)


def queen_jobs() -> Iterator[Job]:
    for side, over_yardstick in [(17, 80), (18, 87)]:
        command = on(1, f"queens {side}")
        yield Job(command, (f"colorsplit {side}", f"kluev {side}"), 4)
        yield Job(command, (f"yardstick queens {side}",), over_yardstick)
    yield scaling("queens 20", 1.9)
    command = on(1, f"queens {holed(18, 20)}")
    yield Job(command, ("colorsplit 18", "kluev 18"), 1, same_count=False)
    command = on(2, "queens 14 --colors 2")
    yield Job(command, ("yardstick queens 16",), 1, same_count=False)


def weight_jobs() -> Iterator[Job]:
    for board in (weighted(side, seed) for side in (16, 24, 32) for seed in range(5)):
        yield Job(on(1, f"queens {board} --max-weight"), (f"highs {board}",), 3)


def rook_jobs() -> Iterator[Job]:
    board = holed(20, 120)
    yield Job(on(1, f"rooks {board} --through-holes"), (f"sage_rooks {board}",), 40)
    yield Job(on(2, f"rooks {holed(20, 80)}"), (), 0)
    yield Job(on(2, f"rooks {holed(24, 115)}"), (), 0)


def graph_jobs() -> Iterator[Job]:
    for name, command in [
        ("box344", "paths 3x4x4"),
        ("torus8", "cycles 8 --wrap torus"),
        ("king8", "paths 8 --moves king"),
        ("knight6x8", "cycles 6x8 --moves knight"),
    ]:
        yield Job(on(1, command), (f"tdzdd {name}", f"dynaham {name}"), 3)
        yield scaling(command, 1.7)
    shuffled, natural = (
        on(1, f"cycles {torus_edges(8, shuffled=shuffled)} --format edges")
        for shuffled in (True, False)
    )
    yield Job(shuffled, (natural,), 0.5)


def solution_jobs() -> Iterator[Job]:
    yield Job(on(1, "paths 7 --list"), ("ssham 7",), 2, same_count=False)
    command = on(2, "paths 14 --sample 1000 --seed 1")
    yield Job(command, ("dynahamp 14",), 5, same_count=False)
    for plain in ["paths 17 --undirected", "paths 18 --undirected", "cycles 18"]:
        yield Job(on(2, f"{plain} --unique"), (on(2, plain),), 0.5, same_count=False)
    for command in ["paths 60", "queens 100"]:
        yield Job(on(1, f"{command} --list --limit 1"), (), 0)


def report_puzzles(binary: Path) -> None:
    """Times the uniqueness check of 9×9 Numbrix puzzles with 16 clues, cut from uniform paths."""
    sampled = run_once([str(binary), *["paths", "9", "--sample", "1000", "--seed", "1", "--quiet"]])
    draw, names = random.Random(9), []
    for number, path in enumerate(sampled.output.splitlines()):
        clues = dict(draw.sample(list(zip(path.split(), range(1, 82), strict=True)), 16))
        rows = (" ".join(str(clues.get(f"{r},{c}", ".")) for c in range(9)) for r in range(9))
        names.append(save(f"puzzle-{number}", rows))
    options = ["--format", "numbered", "--limit", "2", "--threads", "1", "--json", "--quiet"]
    timing = run_once([str(binary), "paths", *names, *options])
    worst = max(json.loads(line)["seconds"] for line in timing.output.splitlines())
    mean = timing.seconds / len(names)
    print(f"\n{len(names)} numbered puzzles, `--limit 2` on 1 thread: {1000 * mean:.2f} ms each")
    print(f"(target 1), and {1000 * worst:.1f} ms at worst (target 100).")


TOPICS: dict[str, Callable[[], Iterator[Job]]] = {
    "paths": path_jobs,
    "queens": queen_jobs,
    "weights": weight_jobs,
    "rooks": rook_jobs,
    "graphs": graph_jobs,
    "solutions": solution_jobs,
}


def run_once(words: list[str]) -> Timing:
    started = time.perf_counter()
    sink = subprocess.DEVNULL if "--list" in words else subprocess.PIPE
    with subprocess.Popen(words, stdout=sink, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(words)} failed")
    return Timing(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6, output)


@cache
def measure(command: str, binary: Path, peers: Path) -> Timing | None:
    """None if the command is of a peer that is not there."""
    name, *arguments = command.split()
    words, fewest = [str(peers / name), *arguments], 1
    if name == GRIDCOUNT:
        words, fewest = [str(binary), *arguments, "--fresh", "--quiet"], FEWEST_RUNS
    elif not (peers / name).exists():
        return None
    runs: list[Timing] = []
    while len(runs) < fewest or (
        len(runs) < ENOUGH_RUNS and sum(run.seconds for run in runs) < ENOUGH_SECONDS
    ):
        runs.append(run_once(words))
    seconds = statistics.median(run.seconds for run in runs)
    return Timing(seconds, max(run.megabytes for run in runs), runs[0].output)


def agree(ours: Timing, theirs: Timing) -> bool:
    """Whether the peer printed all our numbers. Some count a path and its reverse once."""
    printed = {int(number) for number in re.findall(r"\d+", theirs.output)}
    printed |= {2 * number for number in printed}
    return {int(number) for number in ours.output.split()} <= printed


def cells(command: str, timing: Timing) -> str:
    shown = command.removeprefix(f"{GRIDCOUNT} ")
    return f"`{shown}` | {timing.seconds:.3g} | {timing.megabytes:.0f}"


def row(job: Job, binary: Path, peers: Path) -> str:
    ours = measure(job.command, binary, peers)
    assert ours is not None
    timings = {rival: measure(rival, binary, peers) for rival in job.rivals}
    rivals = {rival: timing for rival, timing in timings.items() if timing}
    if not rivals:
        return f"| {cells(job.command, ours)} | | | | | |"
    if job.same_count and not all(agree(ours, timing) for timing in rivals.values()):
        sys.exit(f"{job.command} disagrees with one of {job.rivals}")
    ratio = min(timing.seconds for timing in rivals.values()) / ours.seconds
    columns = zip(*(cells(*rival).split(" | ") for rival in rivals.items()), strict=True)
    against = " | ".join(", ".join(column) for column in columns)
    shown = f"{ratio:.2f}" if ratio < 10 else f"{ratio:.0f}"
    verdict = "" if ratio >= job.target else " (missed)"
    return f"| {cells(job.command, ours)} | {against} | {shown} | {job.target:g}{verdict} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of gridcount")
    parser.add_argument("peers", type=Path, help="a folder of executables")
    parser.add_argument("--only", action="append", choices=TOPICS, help="one topic")
    options = parser.parse_args()
    binary, peers = options.binary.resolve(), options.peers.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for topic in options.only or TOPICS:
            print(f"\n## {topic.capitalize()}\n")
            print("| gridcount | s | MB | Against | s | MB | Speed-up | Target |")
            print("|---|--:|--:|---|--:|--:|--:|--:|")
            for job in TOPICS[topic]():
                print(row(job, binary, peers), flush=True)
            if topic == "solutions":
                report_puzzles(binary)


if __name__ == "__main__":
    main()
