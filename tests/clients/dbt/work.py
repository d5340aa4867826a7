"""Builds a copy of the project twice, with changed orders between, and checks the warehouse."""

import json
import os
import sys
from pathlib import Path

from dbt.cli.main import dbtRunner
from google.cloud import bigquery

client = bigquery.Client()


def dbt(*arguments):
    """The names of the nodes that did not succeed."""
    run = dbtRunner().invoke(list(arguments))
    assert run.exception is None, run.exception
    good = ("success", "pass")
    return [r.node.name for r in getattr(run.result, "results", []) if r.status not in good]


def rows(sql):
    return [tuple(row) for row in client.query_and_wait(sql)]


os.chdir(sys.argv[1])
assert dbt("build") == []
assert rows("SELECT * FROM shop.by_city ORDER BY 1") == [("Lima", 4), ("Oslo", 12.75)]
view = client.get_table("shop.by_city")
assert (view.description, view.labels) == ("Sales by city.", {"team": "sales"})
assert view.schema[0].description == "Where it went."

seed = Path("seeds/orders.csv")
header, first, *_ = seed.read_text().splitlines()
later = ["3,Oslo,3,2026-01-02 10:00:00,", "4,Kyiv,7,2026-01-03 11:00:00,true"]
seed.write_text("\n".join([header, first, *later]))
assert dbt("seed") == dbt("run") == dbt("snapshot") == []
assert rows("SELECT * FROM shop.merged ORDER BY id") == [
    (1, 10.5, None),
    (2, 4, None),
    (3, 3, "Oslo"),
    (4, 7, "Kyiv"),
]
assert rows("SELECT amount FROM shop.daily ORDER BY day") == [(14.5,), (3,), (7,)]
assert rows("SELECT id, EXTRACT(DAY FROM _PARTITIONTIME) FROM shop.copied ORDER BY id") == [
    (1, 1),
    (2, 1),
    (3, 2),
    (4, 3),
]
assert rows("SELECT * FROM shop.counts ORDER BY city") == [("Kyiv", 1), ("Oslo", 2)]
assert rows("SELECT id, amount, dbt_valid_to IS NULL FROM shop.history ORDER BY 1, 2") == [
    (1, 10.5, True),
    (2, 4, False),
    (3, 2.25, False),
    (3, 3, True),
    (4, 7, True),
]

[failed] = dbt("test")
assert rows(f"SELECT value_field FROM shop_dbt_test__audit.{failed}") == [("Kyiv",)]
assert dbt("source", "freshness") == []

dbt("docs", "generate")
catalog = json.loads(Path("target/catalog.json").read_text())
assert not catalog["errors"], catalog["errors"]
gifts = catalog["nodes"]["model.shop.gifts"]
assert gifts["columns"]["detail.city"]["comment"] == "Where it went."
statistics = {name: entry["value"] for name, entry in gifts["stats"].items()}
assert (statistics["num_rows"], statistics["partitioning_type"]) == (2, "day")
