"""What a test suite pays again and again: starting, a small query, and a table's short life."""

from contextlib import ExitStack

from bench.session import Session, query
from bench.systems import Rows, Sql, System


def startup(session: Session) -> None:
    """From launch to the first answer."""
    with ExitStack() as started:

        def start_and_ask(system: System) -> Rows:
            return started.enter_context(system).rows(Sql("SELECT 1"))

        systems = session.systems()
        session.measure("start-up", systems, start_and_ask, [[1]], before=lambda _: started.close())


def small(session: Session) -> None:
    """A constant, and an aggregate of a hundred stored rows."""
    values = ", ".join(f"({i}, 'name {i % 3}')" for i in range(100))
    grouped = Sql("SELECT s, SUM(n) FROM bench.t WHERE n >= 10 GROUP BY s ORDER BY s")
    sums = [[f"name {r}", sum(i for i in range(10, 100) if i % 3 == r)] for r in range(3)]
    with session.running() as systems:
        for system in systems:
            system.rows(Sql("CREATE TABLE bench.t (n INT64, s STRING)"))
            system.rows(Sql(f"INSERT INTO bench.t VALUES {values}"))
        session.measure("SELECT 1", systems, query(Sql("SELECT 1")), [[1]], runs=40)
        session.measure("small query", systems, query(grouped), sums, runs=40)


def cycle(session: Session) -> None:
    """Create, insert, query and drop, as one unit test would."""

    def one_life(system: System) -> Rows:
        system.rows(Sql("CREATE TABLE bench.t (n INT64, s STRING)"))
        system.rows(Sql("INSERT INTO bench.t VALUES (1, 'a'), (2, 'b'), (3, 'a')"))
        rows = system.rows(Sql("SELECT s, SUM(n) FROM bench.t GROUP BY s ORDER BY s"))
        system.rows(Sql("DROP TABLE bench.t"))
        return rows

    with session.running() as systems:
        session.measure(
            "create, insert, query, drop", systems, one_life, [["a", 4], ["b", 2]], runs=10
        )
