"""Runs and times whole processes."""

import importlib.util
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# The exit status of a refusal.
TOO_LARGE = 3
GRIDCOUNT = "gridcount"
# The commands that are scripts in this folder, and the module that each needs.
MODULES = {"graphillion": "graphillion", "python": "gridcount"}
MOST_RUNS = 101
# Once a command has run for this long, it is not repeated.
LONG_SECONDS = 15.0
# Other processes spoil a time once they use this many cores, on average. The kernel counts in
# hundredths of a second, so less than this many seconds of theirs may be rounding.
SPOILING_CORES = 0.1
SPOILING_SECONDS = 0.1

Row = dict[str, Any]


@dataclass(frozen=True)
class Timing:
    """The median time of a command, its peak memory, what it printed, and its processor time."""

    seconds: float
    megabytes: float
    output: str
    core_seconds: float


@dataclass(frozen=True)
class Clock:
    """The time, and the processor time that has gone to others on the cores that we may use."""

    seconds: float
    others_seconds: float

    @staticmethod
    def now() -> "Clock":
        cores = {f"cpu{core}" for core in os.sched_getaffinity(0)}
        rows = [line.split() for line in Path("/proc/stat").read_text("utf-8").splitlines()]
        # User, nice, system, and the time that a virtual machine's host took.
        ticks = sum(int(row[column]) for row in rows if row[0] in cores for column in (1, 2, 3, 8))
        own = sum(os.times()[:4])
        return Clock(time.perf_counter(), ticks / os.sysconf("SC_CLK_TCK") - own)

    def spoiling_cores(self) -> float | None:
        """The cores that others have kept busy since, if they are enough to spoil a time."""
        now = Clock.now()
        others = now.others_seconds - self.others_seconds
        cores = others / (now.seconds - self.seconds)
        return cores if cores >= SPOILING_CORES and others >= SPOILING_SECONDS else None


def on(threads: int, command: str) -> str:
    return f"{GRIDCOUNT} {command} --threads {threads}"


def run_once(words: list[str], is_refused: bool = False) -> Timing:
    started = time.perf_counter()
    sink = subprocess.DEVNULL if "--list" in words else subprocess.PIPE
    errors = subprocess.DEVNULL if is_refused else None
    with subprocess.Popen(words, stdout=sink, stderr=errors, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != (TOO_LARGE if is_refused else 0):
        sys.exit(f"{' '.join(words)} failed")
    # A script may time itself, to leave out its imports.
    output, _, own_seconds = output.partition("seconds: ")
    seconds = float(own_seconds or time.perf_counter() - started)
    return Timing(seconds, usage.ru_maxrss * 1024 / 1e6, output, usage.ru_utime + usage.ru_stime)


@dataclass
class Bench:
    """The programs to time. A command is repeated until it has run for `enough_seconds`."""

    binary: Path
    peers: Path | None
    quick: bool
    known: dict[str, Timing | None] = field(default_factory=dict)
    spoiled: list[str] = field(default_factory=list)

    @contextmanager
    def watching(self, what: str) -> Iterator[None]:
        """Warns, and notes `what` as spoiled, if other load runs meanwhile."""
        started = Clock.now()
        yield
        if cores := started.spoiling_cores():
            self.spoiled.append(what)
            print(f"warning: other load took {cores:.1f} cores during {what}", file=sys.stderr)

    def words(self, command: str) -> list[str] | None:
        """None if the command is of a peer that is not there."""
        name, *arguments = command.split()
        if name == GRIDCOUNT:
            return [str(self.binary), *arguments, "--fresh", "--quiet"]
        if name in MODULES and importlib.util.find_spec(MODULES[name]):
            return [sys.executable, str(Path(__file__).with_name(f"with_{name}.py")), *arguments]
        if self.peers and (self.peers / name).exists():
            return [str(self.peers / name), *arguments]
        return None

    def repeat(self, words: list[str]) -> Timing:
        enough_seconds = 0.2 if self.quick else 2.0
        fewest = 3 if words[0] == str(self.binary) and not self.quick else 1
        runs: list[Timing] = []
        while len(runs) < MOST_RUNS and sum(run.seconds for run in runs) < (
            LONG_SECONDS if len(runs) < fewest else enough_seconds
        ):
            runs.append(run_once(words))
        seconds = statistics.median(run.seconds for run in runs)
        core_seconds = statistics.median(run.core_seconds for run in runs)
        return Timing(seconds, max(run.megabytes for run in runs), runs[0].output, core_seconds)

    def peer(self, command: str) -> Timing | None:
        if command not in self.known:
            words = self.words(command)
            with self.watching(f"`{command}`"):
                self.known[command] = self.repeat(words) if words else None
        return self.known[command]

    def ours(self, command: str) -> Timing:
        timing = self.peer(command)
        assert timing is not None
        return timing

    def answers(self, command: str) -> list[Row]:
        """The JSON objects of one run; none if the job is refused as too large."""
        words = [*(self.words(command) or []), "--json"]
        result = subprocess.run(words, capture_output=True, text=True, check=False)
        if result.returncode not in (0, TOO_LARGE):
            sys.exit(f"{command} failed: {result.stderr}")
        return [json.loads(line) for line in result.stdout.splitlines()]
