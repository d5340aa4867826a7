"""The project's goals for speed, and how a run stands against each."""

import re
import statistics
from dataclasses import dataclass

from bench.results import OURS, PLAIN, Result, times


@dataclass(frozen=True)
class Part:
    """The results whose "workload/name" matches. Several count by their geometric mean."""

    label: str
    pattern: str
    faster_than_emulator: float
    faster_than_duckdb: float | None = None
    within_duckdb: float | None = None
    each_within_duckdb: float | None = None


@dataclass(frozen=True)
class Goal:
    work: str
    against_emulator: str
    against_duckdb: str
    parts: list[Part]


GOALS = [
    Goal("Start to first answer", "20 times", "", [Part("start", "startup/start", 20)]),
    Goal("Memory when idle", "a third", "", [Part("idle memory", "startup/memory", 3)]),
    Goal(
        "`SELECT 1`; a 60-line report on tiny tables",
        "20 times; 10 times",
        "",
        [Part("SELECT 1", "small/SELECT 1", 20), Part("report", "small/60-line", 10)],
    ),
    Goal(
        "A test's cycle (create dataset and table, insert, query, drop), with 1 and 8 clients",
        "10 times",
        "",
        [Part(f"cycle, {n}", f"cycle/.*{n}", 10) for n in ["1 client", "8 clients"]],
    ),
    Goal("`insertAll`, batches of 500", "10 times", "", [Part("insertAll", "insert/", 10)]),
    Goal(
        "Loading a million rows of CSV, nested JSON, Parquet",
        "3 times",
        "within 1.25 times, plus the upload",
        [
            Part(f"load {name}", f"load/load {name}", 3, within_duckdb=1.25)
            for name in ["CSV", "nested JSON", "Parquet"]
        ],
    ),
    Goal(
        "Paging 200,000 rows over REST",
        "10 times",
        "",
        [Part(f"page a {name}", f"paging/page a {name}", 10) for name in ["table", "query"]],
    ),
    Goal(
        "Analytic queries on 5 million rows, and TPC-H at scale 1 (geometric mean)",
        "1.5 times",
        "within 1.1 times; none past 1.5",
        [
            Part(label, pattern, 1.5, within_duckdb=1.1, each_within_duckdb=1.5)
            for label, pattern in [("analytic", "analytics/"), ("TPC-H", "tpch/")]
        ],
    ),
    Goal(
        "Correlated `UNNEST` subqueries on event-shaped data",
        "5 times",
        "5 times faster",
        [Part(f"UNNEST, {n}", f"idioms/{n}", 5, 5) for n in ["value", "EXISTS", "ARRAY"]],
    ),
    Goal(
        "Latest row per key by `ARRAY_AGG(... ORDER BY ... LIMIT 1)`;"
        " several `JSON_VALUE` calls on one column",
        "2 times",
        "2 times faster",
        [Part("latest row", "idioms/latest", 2, 2), Part("JSON_VALUE", "idioms/.*JSON", 2, 2)],
    ),
    Goal(
        "UPDATE and MERGE of 1% of a table, with history kept",
        "5 times",
        "within 3 times",
        [Part(name, f"dml/{name}", 5, within_duckdb=3) for name in ["UPDATE", "MERGE"]],
    ),
    Goal("A script of 1,000 small statements", "10 times", "", [Part("script", "script/", 10)]),
]


@dataclass(frozen=True)
class Verdict:
    """`speed` and `goal` are the other system's figure over Dremlin's, so more is better."""

    label: str
    text: str
    goal: float
    speed: float | None = None
    is_met: bool | None = None  # None where there is nothing to compare with.


def results_of(part: Part, results: list[Result]) -> list[Result]:
    return [r for r in results if re.match(part.pattern, f"{r.workload}/{r.name}")]


def against_emulator(part: Part, results: list[Result]) -> list[Verdict]:
    goal = part.faster_than_emulator
    if any(OURS in result.faults for result in results):
        return [Verdict(part.label, "failed", goal, is_met=False)]
    rivals = [(r, rival) for r in results if (rival := r.faster_emulator())]
    if not rivals:
        return [Verdict(part.label, "no emulator answered", goal)]
    speed = statistics.geometric_mean(r.median(rival) / r.median(OURS) for r, rival in rivals)
    text = f"{1 / speed:.0%} as much" if results[0].unit == "B" else f"{times(speed)}×"
    if any(rival in r.capped for r, rival in rivals):
        text = f"over {text}"
    if len(rivals) < len(results):
        text += f" on {len(rivals)} of {len(results)}"
    return [Verdict(part.label, text, goal, speed, speed >= goal)]


def within(label: str, slowness: float, limit: float, note: str = "") -> Verdict:
    text = f"{times(slowness)}× the time{note}"
    return Verdict(label, text, 1 / limit, 1 / slowness, slowness <= limit)


def against_duckdb(part: Part, results: list[Result]) -> list[Verdict]:
    if not (part.within_duckdb or part.faster_than_duckdb):
        return []
    if any({OURS, PLAIN} & result.faults.keys() for result in results):
        return [Verdict(part.label, "failed", 1, is_met=False)]
    each = {r.name: (r.median(OURS) - r.upload_seconds) / r.median(PLAIN) for r in results}
    slowness = statistics.geometric_mean(max(ratio, 1e-3) for ratio in each.values())
    verdicts = []
    if goal := part.faster_than_duckdb:
        speed = 1 / slowness
        verdicts.append(Verdict(part.label, f"{times(speed)}× as fast", goal, speed, speed >= goal))
    if part.within_duckdb:
        verdicts.append(within(part.label, slowness, part.within_duckdb))
    if limit := part.each_within_duckdb:
        worst = max(each, key=each.__getitem__)
        verdicts.append(within(f"{part.label}, worst", each[worst], limit, f" ({worst})"))
    return verdicts


@dataclass(frozen=True)
class Standing:
    goal: Goal
    emulator: list[Verdict]
    duckdb: list[Verdict]


def standings(results: list[Result]) -> list[Standing]:
    """For each goal of which the run has measured something."""
    found = []
    for goal in GOALS:
        if parts := [(p, matching) for p in goal.parts if (matching := results_of(p, results))]:
            emulator = [verdict for part in parts for verdict in against_emulator(*part)]
            duckdb = [verdict for part in parts for verdict in against_duckdb(*part)]
            found.append(Standing(goal, emulator, duckdb))
    return found
