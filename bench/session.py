"""Times a piece of work on each system in turn, and checks what it answers."""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from bench.systems import Dremlin, DuckDb, Refused, Rows, Sql, System

Work = Callable[[System], Rows]


@dataclass
class Result:
    name: str
    seconds: dict[str, list[float]] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)

    def median(self, system: str) -> float | None:
        """None unless the system ran, and was right every time."""
        if system in self.faults or system not in self.seconds:
            return None
        return statistics.median(self.seconds[system])


def same_value(got: Any, want: Any) -> bool:
    """REST gives text. A float sum may differ in its last digits with the order of adding."""
    if isinstance(want, float) and got is not None:
        return math.isclose(float(got), want, rel_tol=1e-9)
    return str(got) == str(want)


def same_rows(got: Rows, want: Rows) -> bool:
    return len(got) == len(want) and all(
        len(a) == len(b) and all(map(same_value, a, b)) for a, b in zip(got, want, strict=True)
    )


@dataclass
class Session:
    kinds: list[type[System]]
    scale: float
    repeat: int
    on_disk: bool
    report: Callable[[Result], None]

    def scaled(self, rows: int) -> int:
        """In whole thousands, which is how tables are generated."""
        return max(round(rows * self.scale / 1000), 1) * 1000

    def systems(self, *only: type[System]) -> list[System]:
        return [kind(self.on_disk) for kind in self.kinds if not only or kind in only]

    @contextmanager
    def running(self, *only: type[System]) -> Iterator[list[System]]:
        with ExitStack() as stack:
            yield [stack.enter_context(system) for system in self.systems(*only)]

    def measure(
        self,
        name: str,
        systems: list[System],
        work: Work,
        want: Rows,
        *,
        runs: int = 1,
        before: Callable[[System], object] | None = None,
        answer: Work | None = None,
    ) -> None:
        """Systems take turns, so a busy moment slows them alike; the first turn only warms up.

        Only `work` is timed. If `answer` is given, it is checked instead of what `work` returns.
        """
        result = Result(name)
        for turn in range(1 + self.repeat * runs):
            for system in (s for s in systems if s.name not in result.faults):
                try:
                    if before:
                        before(system)
                    start = time.perf_counter()
                    got = work(system)
                    seconds = time.perf_counter() - start
                    got = answer(system) if answer else got
                    if not same_rows(got, want):
                        raise Refused(f"wrong answer {got[:3]}, not {want[:3]}")
                    if turn > 0:
                        result.seconds.setdefault(system.name, []).append(seconds)
                except Refused as fault:
                    result.faults[system.name] = str(fault)
        self.report(result)

    def measure_beside_duckdb(self, create: Sql, statements: dict[str, Sql]) -> None:
        """DuckDB's answer to each statement is the one expected."""
        with self.running(Dremlin, DuckDb) as systems:
            for system in systems:
                system.rows(create)
            [duckdb] = [system for system in systems if isinstance(system, DuckDb)]
            for name, sql in statements.items():
                self.measure(name, systems, query(sql), duckdb.rows(sql))


def query(sql: Sql) -> Work:
    return lambda system: system.rows(sql)


def from_integers(head: str, columns: Sql, rows: int, bigquery_clause: str = "") -> Sql:
    """`head` AS SELECT `columns`, over a column i that counts from 0 to `rows`."""
    integers = f"""SELECT a * 1000 + b AS i
        FROM UNNEST(GENERATE_ARRAY(0, {rows // 1000 - 1})) a, UNNEST(GENERATE_ARRAY(0, 999)) b"""
    return Sql(
        f"{head} {bigquery_clause} AS SELECT {columns.bigquery} FROM ({integers})",
        f"{head} AS SELECT {columns.duckdb or columns.bigquery} FROM range({rows}) t(i)",
    )
