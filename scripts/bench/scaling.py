"""How time and memory grow with the board, and how work divides among threads."""

import heapq
import itertools
import os
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from .timing import Bench, Row, on, run_once

METHODS = ["dfs", "subset", "frontier", "transfer", "corner"]
WORKERS = [2**power for power in range(11)]


def sizes(bench: Bench) -> Iterator[Row]:
    """Paths on 3×3, 3×4, 4×4 and so on, for as long as each method is forecast to be quick."""
    most_seconds = 0.3 if bench.quick else 6.0
    for method in METHODS:
        for step in itertools.count(6):
            board = f"{step // 2}x{step - step // 2}"
            command = on(1, f"paths {board} --method {method}")
            forecast = bench.answers(f"{command} --dry-run")
            if not forecast or forecast[0]["seconds"] > most_seconds:
                break
            (answer,) = bench.answers(f"{command} --stats")
            yield {
                "method": method,
                "board": board,
                "cells": step // 2 * (step - step // 2),
                "seconds": bench.ours(command).seconds,
                "megabytes": (answer["stats"]["peak_memory_bytes"] or 0) / 1e6,
            }


def threads(bench: Bench) -> Iterator[Row]:
    cores = len(os.sched_getaffinity(0))
    counts = sorted({count for count in WORKERS if count < cores} | {cores})
    quick = ["paths 7 --method dfs", "paths 15", "cycles 8 --wrap torus", "queens 17"]
    full = ["paths 7x8 --method dfs", "paths 17", "cycles 8 --wrap torus", "queens 19"]
    for job in quick if bench.quick else full:
        for count in counts:
            seconds = bench.ours(on(count, job)).seconds
            speed_up = bench.ours(on(1, job)).seconds / seconds
            yield {"job": job, "threads": count, "seconds": seconds, "speed_up": speed_up}


def shards(bench: Bench) -> Iterator[Row]:
    quick = ["cycles 18", "queens 17"]
    full = ["cycles 24", "queens 20", "paths 7x8 --method dfs", "pieces 13 Q"]
    for job in quick if bench.quick else full:
        yield each_shard(bench, job, 4 if bench.quick else 64)


def each_shard(bench: Bench, job: str, count: int) -> Row:
    """Runs every shard alone on one thread. Its start-up is the time to plan and refuse it."""
    whole = bench.ours(on(len(os.sched_getaffinity(0)), job)).core_seconds
    planning = bench.words(on(1, f"{job} --shard 0/{count} --dry-run --memory 1MB")) or []
    start_up = statistics.median(run_once(planning, is_refused=True).core_seconds for _ in range(5))

    def timed(index: int) -> float:
        return run_once(bench.words(on(1, f"{job} --shard {index}/{count}")) or []).core_seconds

    seconds = [timed(index) for index in range(count)]
    # The longest of many single runs is mostly noise, so it must be the median of three.
    retimed: set[int] = set()
    while (longest := seconds.index(max(seconds))) not in retimed:
        seconds[longest] = statistics.median([seconds[longest], timed(longest), timed(longest)])
        retimed.add(longest)
    return {
        "job": job,
        "shards": count,
        "whole_core_seconds": whole,
        "start_up_seconds": start_up,
        "median_shard_seconds": statistics.median(seconds),
        "longest_shard_seconds": max(seconds),
        "percent_of_ideal": 100 * whole / count / max(seconds),
        "percent_without_start_up": 100 * (whole - start_up) / count / (max(seconds) - start_up),
    }


@dataclass(frozen=True)
class Items:
    """A search's work items in order: their times, and the parts that no idle thread can share."""

    job: str
    seconds: list[float]
    spans: list[float]

    def makespan(self, workers: int) -> float:
        """Workers take items in order. Once none is left, the idle ones share what can be shared,
        which by Brent's bound takes at most the work left over the workers, plus its longest span.
        """
        running: list[tuple[float, float]] = []
        now = 0.0
        for seconds, span in zip(self.seconds, self.spans, strict=True):
            if len(running) == workers:
                now, _ = heapq.heappop(running)
            heapq.heappush(running, (now + seconds, span / seconds if seconds else 1.0))
        left = [(end - now, serial) for end, serial in running]
        shared = sum(rest for rest, _ in left) / workers + max(
            rest * serial for rest, serial in left
        )
        return now + min(shared, max(rest for rest, _ in left))


def work_items(bench: Bench) -> list[Items]:
    quick = ["paths 7 --method dfs", "queens 18"]
    full = ["paths 7x8 --method dfs", "queens 20", "pieces 13 Q"]
    times = {
        job: bench.answers(on(1, f"{job} --stats"))[0]["stats"]["item_seconds"]
        for job in (quick if bench.quick else full)
    }
    return [Items(job, times["each"], times["spans"]) for job, times in times.items()]


def balance(jobs: list[Items]) -> Iterator[Row]:
    for items in jobs:
        yield {
            "job": items.job,
            "items": len(items.seconds),
            "total_seconds": sum(items.seconds),
            "median_seconds": statistics.median(items.seconds),
            "longest_seconds": max(items.seconds),
            "longest_span_seconds": max(items.spans),
        }


def projection(jobs: list[Items]) -> Iterator[Row]:
    for items, workers in itertools.product(jobs, WORKERS):
        yield {
            "job": items.job,
            "workers": workers,
            "projected_threads": sum(items.seconds) / items.makespan(workers),
        }
