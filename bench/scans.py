"""Loading a CSV of made-up sales, and scanning it. Python works out the answers."""

import datetime
import random
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from bench.session import Session, query
from bench.systems import Rows, Sql, System

COLUMNS = {
    "id": "INT64",
    "sold_on": "DATE",
    "customer": "INT64",
    "city": "STRING",
    "price": "FLOAT64",
    "note": "STRING",
}
CITIES = ["Accra", "Bergen", "Cusco", "Delhi", "Eilat", "Faro", "Graz", "Hanoi"]
WORDS = ["late", "gift", "fragile", "repeat", "urgent", "bulk", "sample", "return"]


class Sale(NamedTuple):
    id: int
    sold_on: datetime.date
    customer: int
    city: str
    price: float
    note: str


def make_sales(count: int) -> list[Sale]:
    draw = random.Random(1)
    days = [datetime.date(2025, 1, 1) + datetime.timedelta(n) for n in range(365)]
    return [
        Sale(
            id=i,
            sold_on=draw.choice(days),
            customer=draw.randrange(count // 10),
            city=draw.choice(CITIES),
            price=draw.randrange(100, 50_000) / 100,
            note=" ".join(draw.choices(WORDS, k=3)),
        )
        for i in range(count)
    ]


def scans_of(sales: list[Sale]) -> dict[str, tuple[str, Rows]]:
    late = [s.price for s in sales if s.sold_on >= datetime.date(2025, 7, 1) and "gift" in s.note]
    orders = Counter(s.customer for s in sales)
    busiest = sorted(orders.items(), key=lambda item: (-item[1], item[0]))[:10]
    dearest = sorted(sales, key=lambda s: (-s.price, s.id))[:10]
    return {
        "filter and sum": (
            """SELECT COUNT(*), SUM(price) FROM bench.sales
            WHERE sold_on >= DATE '2025-07-01' AND note LIKE '%gift%'""",
            [[len(late), sum(late)]],
        ),
        "group by few keys": (
            "SELECT city, SUM(price) FROM bench.sales GROUP BY city ORDER BY city",
            [[city, sum(s.price for s in sales if s.city == city)] for city in CITIES],
        ),
        "group by many keys": (
            """SELECT customer, COUNT(*) AS n FROM bench.sales
            GROUP BY customer ORDER BY n DESC, customer LIMIT 10""",
            [list(item) for item in busiest],
        ),
        "top ten": (
            "SELECT id FROM bench.sales ORDER BY price DESC, id LIMIT 10",
            [[s.id] for s in dearest],
        ),
        "join": (
            """SELECT COUNT(*) FROM bench.sales a JOIN bench.sales b ON a.customer = b.id
            WHERE a.city = b.city""",
            [[sum(s.city == sales[s.customer].city for s in sales)]],
        ),
    }


def load(session: Session) -> None:
    """A CSV of a million rows, then five scans of it."""
    sales = make_sales(session.scaled(1_000_000))
    totals = Sql("SELECT COUNT(*), SUM(id), SUM(price) FROM bench.sales")
    with tempfile.TemporaryDirectory() as folder, session.running() as systems:
        path = Path(folder, "sales.csv")
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in [COLUMNS, *sales]))

        def load_file(system: System) -> Rows:
            system.load_csv("sales", path, COLUMNS)
            return []

        session.measure(
            f"load a CSV of {len(sales):,} rows",
            systems,
            load_file,
            [[len(sales), sum(s.id for s in sales), sum(s.price for s in sales)]],
            before=query(Sql("DROP TABLE IF EXISTS bench.sales")),
            answer=query(totals),
        )
        for name, (sql, want) in scans_of(sales).items():
            session.measure(name, systems, query(Sql(sql)), want, runs=3)
