"""Holds each job against its rivals."""

import re
import sys
from collections.abc import Iterator

from .jobs import Job
from .timing import GRIDCOUNT, Bench, Row, Timing


def agree(ours: Timing, theirs: Timing) -> bool:
    """Whether the peer printed all our numbers. Some count a path and its reverse once."""
    printed = {int(number) for number in re.findall(r"\d+", theirs.output)}
    printed |= {2 * number for number in printed}
    return {int(number) for number in ours.output.split()} <= printed


def rows(bench: Bench, topic: str, jobs: Iterator[Job]) -> Iterator[Row]:
    """A row for each job, with the fastest of the rivals that are present."""
    for job in jobs:
        ours = bench.ours(job.command)
        rivals = {rival: timing for rival in job.rivals if (timing := bench.peer(rival))}
        if job.same_count and not all(agree(ours, timing) for timing in rivals.values()):
            sys.exit(f"{job.command} disagrees with one of {job.rivals}")
        name, rival = min(rivals.items(), key=lambda pair: pair[1].seconds, default=("", None))
        yield {
            "topic": topic,
            "command": job.command.removeprefix(f"{GRIDCOUNT} "),
            "seconds": ours.seconds,
            "megabytes": round(ours.megabytes),
            "rival": name.removeprefix(f"{GRIDCOUNT} "),
            "rival_seconds": rival and rival.seconds,
            "rival_megabytes": rival and round(rival.megabytes),
            "speed_up": rival and rival.seconds / ours.seconds,
            "target": job.target,
        }
