"""The upkeep changes nothing that a client can see."""

import time

import pytest

from server import Server
from warehouse import Warehouse

SCATTER = """
    CREATE TABLE {0} (id INT64, p INT64) PARTITION BY RANGE_BUCKET(p, GENERATE_ARRAY(0, 50, 1));
    FOR i IN (SELECT * FROM UNNEST([0, 1, 2, 3, 4]) AS n) DO
      INSERT {0} SELECT i.n * 104000 + x, MOD(x, 50) FROM UNNEST(GENERATE_ARRAY(1, 104000)) AS x;
    END FOR"""
PAGE = "startIndex=100000&maxResults=10"


@pytest.mark.soak
def test_an_idle_sort_does_not_come_between_two_pages(tmp_path):
    def ids(table):
        return bq.rows(f"SELECT id FROM {table} LIMIT 10 OFFSET 100000", useQueryCache=False)

    with Server("--data", tmp_path) as server:
        bq = Warehouse(server)
        bq.query(SCATTER.format("a"))
        pages = {"a": bq.data("a", PAGE)}
    with Server("--data", tmp_path) as server:
        bq = Warehouse(server, bq.id)
        bq.query(f"{SCATTER.format('b')}; {SCATTER.format('unpaged')}")
        pages["b"] = bq.data("b", PAGE)
        scattered, deadline = ids("unpaged"), time.monotonic() + 120
        # Tables are sorted in order of name.
        while ids("unpaged") == scattered:
            assert time.monotonic() < deadline
            time.sleep(1)
        assert {table: bq.data(table, PAGE) for table in pages} == pages
