import pytest

from server import refusal, unwrap

NUMBERS = "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 10000)) n "
CASES = {
    "TAKE 2 ROWS FROM scores PRESORT points": ["blue Ed 2", "blue Di 4"],
    "TAKE 1 ROW FROM d.scores PRESORT points DESC": ["red Bo 9"],
    "TAKE 1 ROW FROM scores PRESORT points DESC NULLS FIRST": ["red Cy None"],
    "SELECT * FROM scores TAKE 1 ROW PREPARTITION BY team PRESORT points": [
        "blue Ed 2",
        "red Ann 7",
    ],
    "TAKE 2 ROWS FROM scores PREPARTITION BY team SELECT COUNT(*)": ["4"],
    "TAKE 1 ROW FROM (SELECT player FROM scores) PRESORT player DESC": ["Flo"],
    "SELECT player FROM scores ORDER BY points DESC PRINT 3 ROWS": ["Bo", "Ann", "Flo"],
    "SELECT player FROM scores ORDER BY points DESC TAKE 2 ROWS": ["Bo", "Ann"],
    "SELECT * FROM scores SELECT team, SUM(points) GROUP BY team ORDER BY 2": ["blue 12", "red 16"],
    "SELECT * FROM scores SELECT * TAKE 1 ROW PRESORT player": ["red Ann 7"],
    "SELECT 1 AS n SELECT n UNION ALL SELECT n + 1 ORDER BY 1": ["1", "2"],
    "a = SELECT 1 AS n a = SELECT n + 1 AS n FROM a b = SELECT 5 AS m SELECT * FROM a, b": ["2 5"],
    "scores = SELECT * FROM scores WHERE points > 8; SELECT player FROM scores;": ["Bo"],
    "top = WITH w AS (SELECT 3 AS n) SELECT n FROM w SELECT 4 AS n PRINT FROM top": ["3"],
    "sample = SELECT 2 AS take SELECT 3 * take AS print FROM sample": ["6"],
    "SELECT 1 AS n PRINT title = SELECT n + 1 AS n": ["2"],
    "SELECT DATE '2026-01-01' + INTERVAL 1 DAY = (DATE '2026-01-02')": ["true"],
    "SELECT 1 AS n YIELD DATAFRAME AS unused": ["1"],
    NUMBERS + "SAMPLE 40 ROWS SELECT COUNT(DISTINCT n), MAX(n) > 40": ["40 true"],
    NUMBERS + "SAMPLE 20 PERCENT SELECT COUNT(*) BETWEEN 1600 AND 2400": ["true"],
    NUMBERS + "SAMPLE APPROX 0.0 PERCENT": [],
    NUMBERS + "s = SAMPLE 50 PERCENT (SELECT * FROM s) EXCEPT DISTINCT (SELECT * FROM s)": [],
}
REFUSALS = {
    "SELECT * FROM scores\n  TRANSFORM USING f": "does not support TRANSFORM; the real Fugue",
    "LOAD 'x.parquet'": "does not support LOAD",
    "SELECT 1 AS n SAMPLE 1 ROWS SEED 3": "SAMPLE with SEED",
    "SELECT 1 AS n OUTPUT USING my.writer": "the extension my.writer",
    "SELECT 1 AS n YIELD DATAFRAME": "Expected keyword AS",
    "SELECT 1 AS n SAMPLE 101 PERCENT": "a percentage from 0 to 100",
    "TAKE 1 ROW": "No earlier statement",
    "SELECT 1 AS n\nx = SELECT n,\n\tnope PRINT": "Unrecognized name: nope at [3:9]",
    "SELECT 1 AS n\n  TAKE 1 ROW PRESORT m": "Unrecognized name: m at [2:22]",
    "SELECT (1": "Syntax error",
    "-- nothing": "Unexpected end of script",
    "SELECT 1 AS n " * 201: "at most 200 statements",
    "SELECT {{ missing }}": "variable 'missing' not found",
    "{% include 'other' %}": "Jinja's statement include",
    "SELECT {{ 1 % 0 }}": "arithmetic",
    "SELECT {{ [] | first }}": "Jinja's function first",
    "{{" + "(" * 5000: "does not end within",
    "{% for i in range(1000000000) %}{% endfor %}": "too much text",
    "{% for i in range(999) %}{% for j in range(99) %}{% endfor %}{% endfor %}": "turns",
    "{% for i in range(9000) %}" + " " * 1000 + "{% endfor %}": "too much text",
}


def test_scripts(fugue):
    assert {script: fugue(script) for script in CASES} == CASES


@pytest.mark.parametrize("script", REFUSALS, ids=lambda script: script[:40])
def test_refusals(fugue, script):
    assert REFUSALS[script] in refusal(fugue, script).message


def test_the_longest_script_runs(fugue):
    assert fugue("SELECT 1 AS n " + "SELECT n + 1 AS n " * 199) == ["200"]


def test_templates(fugue):
    script = """## a comment
        {# and another #}
        SELECT player{% for c in extra %}, {{ loop.index }} * {{ c }}{% endfor %} FROM `{{table}}`
        WHERE player IN ('{{ players | join("', '") }}')
        {% if team == 'red' %} AND team = 'red' {% elif team %} AND FALSE {% endif %}
        TAKE {{ n | default(1) }} ROWS PRESORT player"""
    given = {"table": "d.scores", "players": '["Bo", "Di"]', "extra": '["points", 10]'}
    assert fugue(script, **given, team="red", n="5") == ["Bo 9 20"]
    assert fugue(script, **given, team="", n="5") == ["Bo 9 20", "Di 4 20"]
    assert fugue(script, **given, team="") == ["Bo 9 20"]
    assert fugue(script, **given, team="green") == []
    assert fugue("SELECT '{{v}}', {% if n > 9 %}1{% endif %}", v="1.10", n="10") == ["1.10 1"]


def test_steps_fuse_so_that_a_later_filter_prunes(project, statistics):
    project.query("""CREATE TABLE days PARTITION BY day OPTIONS (require_partition_filter = TRUE)
        AS SELECT day, 'unread' AS s
        FROM UNNEST(GENERATE_DATE_ARRAY('2026-01-01', '2026-01-09')) day""")
    ran = statistics("SELECT * FROM days SELECT day WHERE day = '2026-01-02' PRINT")
    assert (ran["totalBytesProcessed"], ran.get("numChildJobs")) == ("8", None)


def test_all_outputs_see_the_same_sample(project, statistics):
    ran = statistics(NUMBERS + "SAMPLE 1 PERCENT PRINT 9999 ROWS ROWCOUNT PRINT 9999 ROWS PRINT")
    first, second, last = ran["query"]["dremlinPrints"]
    rows = [
        sorted(unwrap(project.call("GET", f"/queries/{shown['jobId']}")["rows"]))
        for shown in (first, second)
    ]
    assert rows[0] == rows[1]
    assert (first["rowCount"], last) == (str(len(rows[0])), {})


def test_yields_last_in_a_session_and_may_replace_what_they_read(project):
    session = project.query("SELECT 1", createSession=True)["sessionInfo"]["sessionId"]
    inside = {"connectionProperties": [{"key": "session_id", "value": session}]}
    project.query("a = SELECT 1 AS n YIELD DATAFRAME", dremlinDialect="fugue", **inside)
    script = """old = SELECT n FROM a
        SELECT n + 10 AS n YIELD LOCAL DATAFRAME AS a
        SELECT n + 100 AS n FROM old YIELD TABLE AS b"""
    project.query(script, dremlinDialect="fugue", dryRun=True, **inside)
    project.query(script, dremlinDialect="fugue", **inside)
    assert project.rows("SELECT * FROM a, b", **inside) == [["11", "101"]]


def test_a_yielded_frame_keeps_its_order(project):
    script = """SELECT n FROM UNNEST(GENERATE_ARRAY(1, 300000)) n ORDER BY n DESC
        YIELD DATAFRAME AS a PRINT 2 ROWS"""
    rows = project.rows(script, dremlinDialect="fugue", createSession=True)
    assert rows == [["300000"], ["299999"]]


def test_an_unknown_dialect_is_refused(project):
    assert "dremlinDialect" in refusal(project.query, "SELECT 1", dremlinDialect="spark").message
