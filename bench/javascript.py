"""JavaScript functions, which plain DuckDB does not have."""

from bench.session import Session, from_integers, query
from bench.systems import Bqemulator, Dremlin, Sql, System

COLUMNS = Sql("i / 8 AS f, CONCAT('item-', CAST(i AS STRING), '-left') AS s")
FUNCTIONS = [
    """CREATE FUNCTION bench.scale(x FLOAT64) RETURNS FLOAT64 LANGUAGE js
        AS 'return x * 2 + 1;'""",
    """CREATE FUNCTION bench.code(s STRING) RETURNS STRING LANGUAGE js
        AS 'return s.split("-")[1].padStart(8, "x").toUpperCase();'""",
]


def measure(session: Session, rows: int, *kinds: type[System]) -> None:
    with session.running(*kinds) as systems:
        for system in systems:
            system.rows(from_integers("CREATE TABLE bench.samples", COLUMNS, rows))
            for function in FUNCTIONS:
                system.rows(Sql(function))
        session.measure(
            f"JavaScript, {rows:,} numbers",
            systems,
            query(Sql("SELECT SUM(bench.scale(f)) FROM bench.samples")),
            [[rows * (rows - 1) / 8 + rows]],
        )
        session.measure(
            f"JavaScript, {rows:,} strings",
            systems,
            query(Sql("SELECT MIN(bench.code(s)) FROM bench.samples")),
            [[min(str(i).rjust(8, "X") for i in range(rows))]],
        )


def javascript(session: Session) -> None:
    """Two small JavaScript functions over 2,000 rows, and over a million."""
    measure(session, session.scaled(2_000), Dremlin, Bqemulator)
    # bqemulator would need many minutes for each run.
    measure(session, session.scaled(1_000_000), Dremlin)
