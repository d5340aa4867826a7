"""Legacy SQL's ways with repeated fields, beside DuckDB's own for the same rows."""

from bench.session import Session, from_integers, query
from bench.systems import Dremlin, DuckDb, Sql

COLUMNS = Sql("i AS n, [i, i + 1, i + 2] AS r, CONCAT('a/', CAST(i AS STRING), '/b') AS path")


def legacy(session: Session) -> None:
    """WITHIN RECORD, a filter on a repeated field, and SPLIT, over 2 million rows."""
    rows = session.scaled(2_000_000)
    cases = [
        (
            "WITHIN RECORD",
            "SELECT MAX(s) FROM (SELECT SUM(r) WITHIN RECORD AS s FROM bench.lists)",
            "SELECT max(list_sum(r)) FROM bench.lists",
            3 * rows,
        ),
        (
            "repeated filter",
            "SELECT SUM(n) FROM bench.lists WHERE r = 5",
            "SELECT sum(n) FROM bench.lists WHERE list_contains(r, 5)",
            3 + 4 + 5,
        ),
        (
            "NTH of SPLIT",
            "SELECT MAX(INTEGER(NTH(2, SPLIT(path, '/')))) FROM bench.lists",
            "SELECT max(split_part(path, '/', 2)::BIGINT) FROM bench.lists",
            rows - 1,
        ),
    ]
    with session.running(Dremlin, DuckDb) as systems:
        for system in systems:
            system.rows(from_integers("CREATE TABLE bench.lists", COLUMNS, rows))
        for name, text, duckdb, answer in cases:
            sql = Sql(f"#legacySQL\n{text}", duckdb)
            session.measure(f"Legacy SQL, {name}", systems, query(sql), [[answer]])
