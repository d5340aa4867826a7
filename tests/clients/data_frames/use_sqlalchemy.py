"""Tables are defined, filled, changed, queried and reflected through SQLAlchemy."""

import datetime
from decimal import Decimal

import pandas as pd
import sqlalchemy as sa
from google.cloud import bigquery
from sqlalchemy import orm

bigquery.Client().create_dataset("d")
engine = sa.create_engine("bigquery://local/d")


class Base(orm.DeclarativeBase):
    pass


class Order(Base):
    __tablename__ = "orders"
    __table_args__ = {"bigquery_clustering_fields": ["city"], "comment": "What was sold."}
    id = orm.mapped_column(sa.Integer, primary_key=True, autoincrement=False)
    city = orm.mapped_column(sa.String(20), comment="Where it went.")
    amount = orm.mapped_column(sa.Numeric(10, 2))
    day = orm.mapped_column(sa.Date)
    tags = orm.mapped_column(sa.ARRAY(sa.String))


Base.metadata.create_all(engine)
day = datetime.date(2026, 1, 31)
with orm.Session(engine) as session:
    for n, city in enumerate(["Oslo", "Lima", "Oslo", "100%"]):
        session.add(Order(id=n, city=city, amount=Decimal("1.25") * n, day=day, tags=["a", city]))
    session.commit()
    session.get(Order, 2).amount = Decimal("9.99")
    assert session.execute(sa.delete(Order).where(Order.city.in_(["Lima", "Rome"]))).rowcount == 1
    session.commit()
    totals = sa.select(Order.city, sa.func.sum(Order.amount)).group_by(Order.city)
    assert session.execute(totals.order_by(Order.city).limit(5)).all() == [
        ("100%", Decimal("3.75")),
        ("Oslo", Decimal("9.99")),
    ]
    found = session.scalars(sa.select(Order).where(Order.city.contains("%", autoescape=True))).one()
    assert (found.day, found.tags) == (day, ["a", "100%"])

inspector = sa.inspect(engine)
assert inspector.get_schema_names() == ["d"]
assert inspector.get_table_names() == ["orders"]
assert inspector.get_table_comment("orders") == {"text": "What was sold."}
city = inspector.get_columns("orders")[1]
assert (city["type"].length, city["comment"]) == (20, "Where it went.")

pd.DataFrame({"n": [1, 2], "s": ["a", None]}).to_sql("frame", engine, index=False)
assert pd.read_sql("SELECT COUNT(s) AS c, SUM(n) AS t FROM frame", engine).values.tolist() == [
    [1, 3]
]
Base.metadata.drop_all(engine)
assert sa.inspect(engine).get_table_names() == ["frame"]
