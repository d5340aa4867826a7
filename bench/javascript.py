"""JavaScript functions, which plain DuckDB does not have."""

from bench.session import Session, from_integers, query
from bench.systems import Bqemulator, Dremlin, Sql

COLUMNS = Sql("i / 8 AS f, CONCAT('item-', CAST(i AS STRING), '-left') AS s")
FUNCTIONS = [
    """CREATE FUNCTION bench.scale(x FLOAT64) RETURNS FLOAT64 LANGUAGE js
        AS 'return x * 2 + 1;'""",
    """CREATE FUNCTION bench.code(s STRING) RETURNS STRING LANGUAGE js
        AS 'return s.split("-")[1].padStart(8, "x").toUpperCase();'""",
]


def javascript(session: Session) -> None:
    """Two small JavaScript functions, each over a million rows."""
    rows = session.scaled(1_000_000)
    with session.running(Dremlin, Bqemulator) as systems:
        for system in systems:
            system.rows(from_integers("CREATE TABLE bench.samples", COLUMNS, rows))
            for function in FUNCTIONS:
                system.rows(Sql(function))
        session.measure(
            "JavaScript on numbers",
            systems,
            query(Sql("SELECT SUM(bench.scale(f)) FROM bench.samples")),
            [[rows * (rows - 1) / 8 + rows]],
        )
        session.measure(
            "JavaScript on strings",
            systems,
            query(Sql("SELECT MIN(bench.code(s)) FROM bench.samples")),
            [[min(str(i).rjust(8, "X") for i in range(rows))]],
        )
