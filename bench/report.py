"""A run as Markdown, for the terminal and for docs/performance.md."""

import re
from collections.abc import Iterable

from bench.chart import chart
from bench.goals import Standing, Verdict, standings
from bench.results import OURS, PLAIN, Result, Run, amount, times
from bench.servers import ROOT

PAGE = ROOT / "docs/performance.md"
CHART = PAGE.with_suffix(".svg")


def table(head: list[str], rows: Iterable[list[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in [head, *rows]]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def outcome(is_met: bool | None) -> str:
    return {True: "met", False: "**missed**", None: "not compared"}[is_met]


def verdicts_cell(verdicts: list[Verdict]) -> str:
    def line(verdict: Verdict) -> str:
        text = f"{verdict.label}: {verdict.text}" if len(verdicts) > 1 else verdict.text
        return f"**{text}**" if verdict.is_met is False else text

    return "; ".join(map(line, verdicts))


def goal_row(standing: Standing) -> list[str]:
    goal, outcomes = standing.goal, {v.is_met for v in standing.emulator + standing.duckdb}
    return [
        goal.work,
        goal.against_emulator,
        verdicts_cell(standing.emulator),
        goal.against_duckdb,
        verdicts_cell(standing.duckdb),
        outcome(False if False in outcomes else None if None in outcomes else True),
    ]


def goals_table(results: list[Result]) -> str:
    head = ["Work", "Goal against the faster emulator", "Measured", "Goal against plain DuckDB"]
    return table([*head, "Measured", "Outcome"], map(goal_row, standings(results)))


def figure(result: Result, system: str) -> str:
    """The median; for the others, also as a multiple of Dremlin's."""
    if system in result.faults:
        return "wrong" if result.faults[system].startswith("wrong answer") else "failed"
    if system not in result.samples:
        return ""
    text = "over " * (system in result.capped) + amount(result.median(system), result.unit)
    if system == OURS or OURS in result.faults:
        return text
    return f"{text} ({times(result.median(system) / result.median(OURS))}×)"


def details_table(results: list[Result]) -> str:
    named = {system for result in results for system in result.samples | result.faults}
    systems = [OURS, PLAIN, *sorted(named - {OURS, PLAIN})]
    rows = ([r.name, r.size, *(figure(r, system) for system in systems)] for r in results)
    return table(["Work", "Size", *systems], rows)


def growth_row(small: Result, large: Result) -> list[str]:
    def grown(system: str) -> str:
        return f"{times(large.median(system) / small.median(system))}×"

    peaks = [amount(r.peak_bytes, "B") if r.peak_bytes else "" for r in (small, large)]
    plain = grown(PLAIN) if small.has_figure(PLAIN) and large.has_figure(PLAIN) else ""
    seconds = [amount(r.median(OURS)) for r in (small, large)]
    return [small.name, f"{small.size}; {large.size}", *seconds, grown(OURS), plain, *peaks]


def growth_table(run: Run) -> str:
    head = ["Work", "Sizes", "Time", "At ten times", "Growth", "DuckDB's growth", "Peak memory"]
    larger = {(r.workload, r.name): r for r in run.tenfold if r.has_figure(OURS)}
    pairs = [(r, larger.get((r.workload, r.name), r)) for r in run.results if r.has_figure(OURS)]
    return table([*head, "At ten times"], (growth_row(a, b) for a, b in pairs if a.size != b.size))


def sections(run: Run) -> dict[str, str]:
    """Those of the page's generated sections that the run has figures for."""
    origin = f"`{run.command}` with seed {run.seed}, on {run.machine}. {run.versions}."
    if run.tenfold:
        return {"growth": f"{origin}\n\n{growth_table(run)}"}
    goals = {"goals": f"{origin}\n\n{goals_table(run.results)}"} if standings(run.results) else {}
    return goals | {"details": details_table(run.results)}


def publish(run: Run) -> None:
    """Replaces what stands between the page's <!-- NAME --> and <!-- end -->."""
    page = PAGE.read_text()
    for name, text in sections(run).items():
        [old] = re.findall(rf"<!-- {name} -->.*?<!-- end -->", page, re.DOTALL)
        if name == "goals":
            CHART.write_text(chart(standings(run.results)))
            text = f"![Each goal beside its measured ratio]({CHART.name})\n\n{text}"
        page = page.replace(old, f"<!-- {name} -->\n\n{text}\n\n<!-- end -->")
    PAGE.write_text(page)
