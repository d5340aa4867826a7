"""Large tables: pruning partitions, and MERGE."""

from bench.session import Session, from_integers, query
from bench.systems import Dremlin, DuckDb, Sql


def partitions(session: Session) -> None:
    """One day of 50 million rows in 365 partitions, against the whole scan."""
    rows = session.scaled(50_000_000)
    # The days are interleaved, so nothing but partitioning can bring one day's rows together.
    columns = Sql(
        "DATE_ADD(DATE '2025-01-01', INTERVAL MOD(i, 365) DAY) AS day, MOD(i, 1000) AS amount",
        "DATE '2025-01-01' + (i % 365)::INTEGER AS day, i % 1000 AS amount",
    )
    create = from_integers("CREATE TABLE bench.events", columns, rows, "PARTITION BY day")
    whole = "SELECT SUM(amount), MAX(amount) FROM bench.events"
    one_day = f"{whole} WHERE day = DATE '2025-02-01'"
    amounts = [i % 1000 for i in range(31, rows, 365)]
    with session.running(Dremlin, DuckDb) as systems:
        for system in systems:
            system.rows(create)
        everything = [[rows // 1000 * sum(range(1000)), 999]]
        session.measure(f"scan {rows:,} rows", systems, query(Sql(whole)), everything, runs=3)
        that_day = [[sum(amounts), max(amounts)]]
        session.measure("scan one day of 365", systems, query(Sql(one_day)), that_day, runs=3)


def merge(session: Session) -> None:
    """A MERGE that changes 1% of 5 million rows: nine updates to each insert."""
    rows = session.scaled(5_000_000)
    columns = Sql("i AS id, MOD(i, 1000) AS balance, CONCAT('owner ', CAST(i AS STRING)) AS owner")
    accounts = from_integers("CREATE OR REPLACE TABLE bench.accounts", columns, rows)
    changes = Sql("""CREATE TABLE bench.changes AS
        SELECT IF(MOD(id, 1000) = 0, -1 - id, id) AS id, 7 AS amount
        FROM bench.accounts WHERE MOD(id, 100) = 0""")
    statement = Sql("""MERGE INTO bench.accounts a USING bench.changes c ON a.id = c.id
        WHEN MATCHED THEN UPDATE SET balance = a.balance + c.amount
        WHEN NOT MATCHED THEN INSERT (id, balance, owner) VALUES (c.id, c.amount, 'new')""")
    with session.running(Dremlin, DuckDb) as systems:
        for system in systems:
            system.rows(accounts)
            system.rows(changes)
        session.measure(
            f"MERGE 1% of {rows:,} rows",
            systems,
            query(statement),
            [[rows + rows // 1000, rows // 1000 * sum(range(1000)) + rows // 100 * 7]],
            before=query(accounts),
            answer=query(Sql("SELECT COUNT(*), SUM(balance) FROM bench.accounts")),
        )
