"""Queries of files in place, beside DuckDB's own readers."""

import os
import tempfile
import time
from pathlib import Path

import duckdb

from bench.session import Session, query
from bench.systems import Dremlin, DuckDb, Sql, System

COLUMNS = {
    "id": ("INT64", "i"),
    "given_on": ("DATE", "DATE '2020-01-01' + (i % 2000)::INT"),
    "donor": ("STRING", "'DONOR ' || md5(i::TEXT)[:18]"),
    "city": ("STRING", "'CITY ' || i % 997"),
    "state": ("STRING", "['WA', 'MN', 'NY', 'TX'][i % 4 + 1]"),
    "employer": ("STRING", "'EMPLOYER NUMBER ' || i % 50021"),
    "amount": ("INT64", "i % 1000"),
    "rate": ("FLOAT64", "i % 4000 / 8"),
    "memo": ("STRING", "CASE WHEN i % 3 > 0 THEN md5(i::TEXT) END"),
}
DUCKDB_TYPES = {name: kind.replace("FLOAT64", "DOUBLE") for name, (kind, _) in COLUMNS.items()}
# For each format: DuckDB's options to write it, its call to read it, and Dremlin's options.
FORMATS = {
    "CSV": (
        "FORMAT csv, DELIMITER '|', HEADER false",
        f"read_csv($path, delim = '|', auto_detect = false, columns = {DUCKDB_TYPES})",
        ", field_delimiter = '|'",
    ),
    "JSON": ("FORMAT json", f"read_ndjson($path, columns = {DUCKDB_TYPES})", ""),
    "PARQUET": ("FORMAT parquet", "read_parquet($path)", ""),
}


def external(session: Session) -> None:
    """A first and a repeated query of 1 GB of pipe-separated text; JSON and Parquet too."""
    for name, rows in [("CSV", 9_000_000), ("JSON", 2_000_000), ("PARQUET", 9_000_000)]:
        with tempfile.TemporaryDirectory() as folder:
            time_format(session, name, Path(folder, "gifts"), session.scaled(rows))


def time_format(session: Session, name: str, path: Path, rows: int) -> None:
    writing, reader, options = FORMATS[name]
    values = ", ".join(f"{value} AS {column}" for column, (_, value) in COLUMNS.items())
    duckdb.execute(f"COPY (SELECT {values} FROM range({rows}) t(i)) TO '{path}' ({writing})")
    schema = ", ".join(f"{column} {kind}" for column, (kind, _) in COLUMNS.items())
    create = Sql(
        f"CREATE EXTERNAL TABLE bench.gifts ({schema})"
        f" OPTIONS (format = '{name}', uris = ['gs://files/gifts'] {options})",
        "CREATE VIEW bench.gifts AS FROM " + reader.replace("$path", f"'{path}'"),
    )
    totals = query(Sql("SELECT state, SUM(amount) FROM bench.gifts GROUP BY 1 ORDER BY 1"))
    states = ["WA", "MN", "NY", "TX"]
    want = [[s, rows // 1000 * sum(range(states.index(s), 1000, 4))] for s in sorted(states)]

    def change_file(_: System) -> None:
        os.utime(path)
        time.sleep(0.05)

    with (
        Dremlin(session.on_disk, "--bucket", f"files={path.parent}") as ours,
        DuckDb(session.on_disk) as theirs,
    ):
        systems: list[System] = [ours, theirs]
        for system in systems:
            system.rows(create)
        size = f"{path.stat().st_size / 1e6:.0f} MB of {name}"
        session.measure(f"first query, {size}", systems, totals, want, before=change_file)
        if name != "PARQUET":
            totals(ours)
            session.measure(f"repeated query, {size}", systems, totals, want)
