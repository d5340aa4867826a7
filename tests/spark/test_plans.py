"""Which part of a plan goes to Spark, and what it reads there."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from server import Project, Server, refusal
from spark.engines import Engines
from spark_cluster import free_port

pytestmark = pytest.mark.spark

TABLES = """
    CREATE TABLE people AS
    SELECT n AS id, NULLIF(MOD(n, 4), 0) AS team, FORMAT('p%d', n) AS name,
      GENERATE_ARRAY(1, MOD(n, 3)) AS marks FROM UNNEST(GENERATE_ARRAY(1, 20)) AS n;
    CREATE TABLE teams AS
    SELECT * FROM UNNEST([STRUCT(1 AS team, 'a' AS title), (2, 'b'), (9, 'z')])
"""
DAYS = """
    CREATE TABLE days PARTITION BY day AS
    SELECT DATE '2026-01-01' + MOD(n, 3) AS day, n FROM UNNEST(GENERATE_ARRAY(1, 9)) AS n
"""


def staged_files(folder):
    return {path for path in folder.glob(".dremlin-staged-*/*") if path.name != "lock"}


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT id, title FROM people FULL JOIN teams USING (team) ORDER BY 1, 2 LIMIT 15 OFFSET 1",
        "SELECT id, m, o FROM people LEFT JOIN UNNEST(marks) AS m WITH OFFSET AS o ORDER BY id, o",
        """SELECT id, team IN (SELECT team FROM teams), id NOT IN (SELECT team FROM people),
          (SELECT COUNT(*) FROM teams AS t WHERE t.team = p.team),
          (SELECT title FROM teams AS t WHERE t.team = p.team) FROM people AS p
        WHERE team NOT IN (SELECT team FROM teams WHERE team > 9) ORDER BY id""",
        """WITH t AS (SELECT team FROM people)
        (SELECT * FROM t EXCEPT DISTINCT SELECT team FROM teams)
        UNION ALL (SELECT * FROM t INTERSECT DISTINCT SELECT 1) ORDER BY 1""",
        """SELECT team, GROUPING(team), COUNT(*) FROM people WHERE name = 'none'
        GROUP BY ROLLUP (team)""",
        "SELECT ARRAY_AGG(id) FROM (SELECT id FROM people ORDER BY name DESC)",
    ],
)
def test_whole_queries(engines, sql):
    engines.local(TABLES)
    engines.agree_wholly(sql)


def test_types_that_spark_lacks_pass_through(engines):
    engines.local("""
        CREATE TABLE t AS SELECT BIGNUMERIC '1e30' * n AS big, TIME(n + 1, 2, 3) AS clock,
          JSON '{"a": [1]}' AS document, ST_GEOGPOINT(n, 2) AS place, INTERVAL n DAY AS unread,
          IF(n = 0, NULL, STRUCT([STRUCT(DATETIME '0001-01-01' AS `at`)] AS times)) AS nested
        FROM UNNEST([1, -1, 0]) AS n""")
    engines.agree_wholly("SELECT * EXCEPT (unread) FROM t WHERE clock < '12:00:00' ORDER BY big")


def test_the_rest_finishes_locally(engines):
    engines.local(TABLES)
    report = engines.agree("""
        SELECT FORMAT('%s: %d', title, n)
        FROM (SELECT title, COUNT(*) AS n FROM people JOIN teams USING (team) GROUP BY title)
        ORDER BY title""")
    assert {"JOIN", "AGGREGATE"} <= set(report["spark"]) - set(report["local"])
    assert report["localBecause"].startswith("FORMAT(")


def test_a_local_condition_leaves_the_others_to_spark(engines):
    engines.local(TABLES)
    report = engines.agree("""
        SELECT id FROM people AS p, teams AS t
        WHERE p.team = t.team AND SOUNDEX(name || title) != '' ORDER BY id""")
    assert report["rowsFromSpark"] == "10"


def test_statements_that_write(engines):
    engines.local(TABLES)
    for sql in [
        "CREATE TABLE sizes AS SELECT team, COUNT(*) AS n FROM people GROUP BY team",
        "UPDATE sizes AS s SET n = n * 10 FROM teams AS t WHERE t.team = s.team",
        "DELETE sizes WHERE team IS NULL",
    ]:
        assert engines.run(sql)[1]["spark"]
    assert engines.local("SELECT n FROM sizes ORDER BY team") == [["50"], ["50"], ["5"]]


def test_a_partition_is_staged_once_for_each_version(engines, shared):
    engines.local(DAYS)
    others = staged_files(shared)
    engines.agree("SELECT SUM(n) FROM days WHERE day = '2026-01-02'")
    assert len(staged_files(shared) - others) == 1
    engines.agree("SELECT SUM(n) FROM days")
    first = staged_files(shared) - others
    assert engines.agree("SELECT COUNT(*) FROM days")["stagedBytes"] == "0"

    engines.local("DELETE days WHERE n = 3")
    assert len(staged_files(shared) & first) == 2
    assert engines.run("SELECT SUM(n) FROM days")[0] == [["42"]]
    engines.local("DROP TABLE days")
    assert staged_files(shared) == others


def test_staged_files_are_no_objects(engines, shared):
    engines.local(DAYS)
    engines.run("SELECT SUM(n) FROM days")
    server = engines.project.server
    names = [item["name"] for item in server.call("GET", "/storage/v1/b/lake/o").get("items", [])]
    assert not [name for name in names if "dremlin" in name]
    name = str(staged_files(shared).pop().relative_to(shared)).replace("/", "%2F")
    assert refusal(server.call, "GET", f"/storage/v1/b/lake/o/{name}").status == 404


def test_the_past_transactions_and_row_access(engines):
    engines.local(DAYS)
    rows, _ = engines.run("""
        DECLARE before TIMESTAMP DEFAULT CURRENT_TIMESTAMP();
        DECLARE sums ARRAY<INT64> DEFAULT [(SELECT SUM(n) FROM days)];
        DELETE days WHERE n > 3;
        BEGIN TRANSACTION;
        DELETE days WHERE n = 1;
        INSERT days VALUES ('2026-01-01', 100);
        SET sums = sums || [(SELECT SUM(n) FROM days)];
        ROLLBACK;
        SELECT sums, (SELECT SUM(n) FROM days),
          (SELECT SUM(n) FROM days FOR SYSTEM_TIME AS OF before)""")
    assert rows == [[["45", "105"], "6", "45"]]
    engines.local("""
        CREATE ROW ACCESS POLICY odd ON days GRANT TO ('allAuthenticatedUsers')
        FILTER USING (MOD(n, 2) = 1)""")
    # The hidden row would stop Spark, which the report would then give away.
    rows, report = engines.run("SELECT SUM(n) FROM days WHERE 1 / (n - 2) != 0")
    assert (rows, report["local"]) == ([["4"]], [])


def test_the_size_of_the_input_chooses(spark_url):
    with Server("--in-memory", "--spark", spark_url, "--spark-min-bytes", "100") as server:
        engines = Engines(Project(server))
        engines.local(DAYS)
        assert engines.run("SELECT SUM(n) FROM days", None) == ([["45"]], None)
        large = "SELECT SUM(n), MIN(day) FROM days"
        assert engines.run(large, None)[1]["spark"] == ["AGGREGATE", "READ"]
        assert engines.run(large, "local")[1] is None
        assert engines.run("SELECT * FROM days", None)[1]["spark"] == []


def test_an_unreachable_cluster_is_an_error_and_changes_nothing(tmp_path):
    url = f"sc://127.0.0.1:{free_port()}"
    options = ("--spark", url, "--spark-shared", tmp_path, "--bucket", f"lake={tmp_path}")
    with Server("--in-memory", *options) as server:
        engines = Engines(Project(server))
        engines.local(DAYS)
        for sql in [
            "CREATE OR REPLACE TABLE days PARTITION BY day AS SELECT * FROM days WHERE n = 1",
            "DELETE days WHERE n > 1",
            "EXPORT DATA OPTIONS (uri = 'gs://lake/*.csv', format = 'CSV') AS SELECT * FROM days",
        ]:
            assert f"Cannot reach Spark at {url}" in refusal(engines.run, sql).message
        assert engines.local("SELECT COUNT(*) FROM days") == [["9"]]
    assert list(tmp_path.iterdir()) == []


def test_the_files_of_a_killed_server_go_when_the_next_starts(spark_url, tmp_path):
    options = ("--in-memory", "--spark", spark_url, "--spark-shared", tmp_path)
    with Server(*options) as server:
        engines = Engines(Project(server))
        engines.local(DAYS)
        engines.run("SELECT SUM(n) FROM days")
        with Server(*options):
            assert len(staged_files(tmp_path)) == 3
        server.process.kill()
    with Server(*options):
        assert staged_files(tmp_path) == set()


def test_a_subquery_above_a_limit_leaves_the_limits_rows_alone(engines):
    engines.local("""
        CREATE TABLE t AS SELECT k FROM UNNEST(GENERATE_ARRAY(1, 1000)) AS k;
        CREATE TABLE u AS SELECT k FROM t WHERE MOD(k, 2) = 0""")
    top = "FROM t |> ORDER BY k DESC |> LIMIT 2 |> SELECT k, "
    for subquery, values in [
        ("EXISTS(FROM u |> WHERE u.k = t.k)", ["true", "false"]),
        ("k IN (SELECT k FROM u)", ["true", "false"]),
        ("(SELECT MAX(k) FROM u WHERE u.k = t.k)", ["1000", None]),
    ]:
        assert engines.run(top + subquery)[0] == [["1000", values[0]], ["999", values[1]]]


def test_queries_at_the_same_time_read_their_own_tables(linked_server):
    def answers(letter):
        engines = Engines(Project(linked_server))
        engines.local(f"CREATE TABLE t AS SELECT '{letter}' AS x")
        runs = [engines.run("SELECT MAX(x) FROM t") for _ in range(20)]
        return {(rows[0][0], report.get("localBecause")) for rows, report in runs}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answers, "abcd")) == [{(letter, None)} for letter in "abcd"]


@pytest.mark.parametrize(
    "rows",
    [
        "SELECT * FROM people LIMIT 4",
        "SELECT * FROM people QUALIFY ROW_NUMBER() OVER (PARTITION BY team) = 1",
        "SELECT team, ANY_VALUE(id) AS id FROM people GROUP BY team",
        "SELECT team, SUM(id / 7) AS id FROM people GROUP BY team",
    ],
)
def test_rows_that_may_vary_are_computed_once(engines, rows):
    engines.local(TABLES)
    for sql in [
        f"WITH w AS ({rows}) SELECT COUNT(*) FROM w AS a JOIN w AS b USING (id)",
        f"SELECT COUNT(id) FROM ({rows}) GROUP BY ROLLUP (team) ORDER BY 1 DESC LIMIT 1",
    ]:
        answer, report = engines.run(sql)
        assert (answer, "AGGREGATE" in report["local"]) == ([["4"]], True)
