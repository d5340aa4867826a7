"""Short queries that stand for a deep tree, an enormous plan or gigabytes of values."""

import pytest

from repetition import each, nested
from server import refusal

pytestmark = pytest.mark.unsanitized

DEPTH = 30_000
TOO_DEEP = "nested more than 1000 levels"
LEGACY = {"useLegacySql": True}
FUGUE = {"dremlinDialect": "fugue"}
ROWS = "UNNEST(GENERATE_ARRAY(1, 4096)) AS x"
MILLION = "REPEAT('a', 1000000)"


def chain(first, step, steps):
    """WITH queries, of which each reads the one before as `before`, and the last is `last`."""
    entries = each(f"c{{i}} AS ({step.replace('before', 'c{before}')})", steps)
    return f"WITH c0 AS ({first}), {entries}, last AS (SELECT * FROM c{steps}) "


def assert_refused(project, cases, **options):
    for sql, cause in cases:
        error = refusal(project.query, sql, **options)
        assert (error.status, cause in error.message) == (400, True), (sql[:80], error)


def test_deep_googlesql(numbers):
    deep = [
        "SELECT " + nested("(", "1", ")", DEPTH),
        "SELECT " + nested("ABS(", "1", ")", DEPTH),
        "SELECT " + nested("[", "1", "]", DEPTH),
        "SELECT " + nested("CASE WHEN TRUE THEN ", "1", " END", DEPTH),
        "SELECT " + nested("(SELECT ", "1", ")", DEPTH),
        "SELECT CAST(NULL AS " + nested("STRUCT<a ", "INT64", " >", DEPTH) + ")",
        nested("SELECT * FROM (", "SELECT 1", ")", DEPTH),
        nested("WITH a AS (", "SELECT 1", ") SELECT 1", DEPTH),
        "SELECT " + "NOT " * DEPTH + "TRUE",
        "SELECT x" + " || x" * DEPTH + " FROM t",
        "SELECT a" + "[0]" * DEPTH + " FROM t",
        "SELECT 1 FROM t" + ", t" * DEPTH,
        "FROM t" + " |> WHERE x > 1" * DEPTH,
    ]
    assert_refused(numbers, [(sql, TOO_DEEP) for sql in deep])
    others = [
        (nested("BEGIN ", "SELECT 1;", " END;", DEPTH), "maximum of 50"),
        ("SELECT j" + ".a" * DEPTH + " FROM (SELECT TO_JSON(x) j FROM t)", "at most 1000 names"),
        (" EXCEPT DISTINCT ".join(["SELECT 1"] * DEPTH), "at most 1000 inputs"),
        ("SELECT " + nested("STRUCT(", "x", ")", 101) + " IS NULL FROM t", "100 levels"),
        (f"SELECT PARSE_JSON(REPEAT('[', {DEPTH}))", "500"),
    ]
    assert_refused(numbers, others)
    assert numbers.rows("SELECT " + nested("(", "1", ")", 990)) == [["1"]]


def test_deep_legacy_sql(numbers):
    deep = [
        "SELECT " + nested("(", "1", ")", DEPTH),
        "SELECT " + nested("ABS(", "1", ")", DEPTH),
        nested("SELECT * FROM (", "SELECT 1", ")", 10_000),
        "SELECT * FROM " + nested("FLATTEN(", "t", ", a)", 10_000),
        "SELECT " + "NOT " * DEPTH + "TRUE",
        "SELECT 1 FROM t t0 " + each("CROSS JOIN t t{i}", 10_000, " "),
    ]
    assert_refused(numbers, [(sql, TOO_DEEP) for sql in deep], **LEGACY)


def test_deep_fuguesql(numbers):
    cases = [
        ("SELECT " + nested("(", "1", ")", DEPTH) + " FROM d.t PRINT", TOO_DEEP),
        (nested("SELECT * FROM (", "SELECT 1", ")", DEPTH) + " PRINT", TOO_DEEP),
        (nested("{% for i in range(1000) %}", "1", "{% endfor %}", 10), "10000 turns"),
        (nested("{% if true %}", "", "{% endif %}", DEPTH), "1000 Jinja statements"),
        ("{% for i in range(9000000000000) %}{% endfor %}", "too much text"),
        ("{{" + nested("(", "1", ")", DEPTH) + "}}", "1000 bytes"),
    ]
    assert_refused(numbers, cases, **FUGUE)


def test_a_plan_that_would_double_at_each_step_is_refused(numbers):
    first = "SELECT x FROM t"
    functions = "CREATE TEMP FUNCTION f0(x INT64) AS (x + 1); " + each(
        "CREATE TEMP FUNCTION f{i}(x INT64) AS (f{before}(x) + f{before}(-x) + f{before}(~x));",
        15,
        " ",
    )
    variables = each("v{i} AS v{before} | v{before}", 60)
    correlated = nested("SELECT MAX(y) AS y FROM (", "SELECT t.x AS y", ") GROUP BY -y", 40)
    cases = [
        (chain(first, "SELECT *, * FROM before", 40) + "SELECT 1 FROM last", "20000 columns"),
        (chain(first, "SELECT (x, x) AS x FROM before", 40) + "SELECT 1", "20000 fields"),
        (functions + "SELECT f15(x) FROM t", "more than 20000 times"),
        (f"SELECT WITH(v0 AS x, {variables}, v60) FROM t", "too complex"),
        ("SELECT " + nested("(SELECT SUM(x + ", "1", ") FROM t.a x)", 40) + " FROM t", "complex"),
        (f"SELECT ({correlated}) FROM t", "too complex"),
        (f"SELECT 1 FROM t GROUP BY CUBE({each('x + {i}', 70)})", "4096 grouping sets"),
    ]
    assert_refused(numbers, cases)


@pytest.mark.parametrize(
    ("step", "total"),
    [
        ("SELECT x | x AS x FROM before", 55),
        ("SELECT MAX(x) + 1 AS x FROM before AS b GROUP BY b.x", 655),
        ("SELECT DISTINCT x + 1 AS x FROM before", 655),
        ("SELECT SUM(x) OVER (PARTITION BY x) + 1 AS x FROM before", 655),
        ("SELECT x FROM before JOIN before AS b USING (x)", 55),
        ("SELECT x FROM before UNION ALL SELECT x + 1 FROM before WHERE x < 0", 55),
    ],
    ids=["operands", "groups", "distinct", "windows", "joins", "unions"],
)
def test_a_chain_of_sixty_steps_runs(numbers, step, total):
    sql = chain("SELECT x FROM t", step, 60) + "SELECT x FROM last WHERE x > 0 LIMIT 20"
    assert sum(int(x) for [x] in numbers.rows(sql)) == total


def test_nested_aggregates_run_in_every_dialect(numbers):
    step = "SELECT x, SUM(y) + 1 AS y FROM ("
    sql = nested(step, "SELECT x, 0 AS y FROM d.t WHERE x = 1", ") GROUP BY x", 60)
    assert numbers.rows(sql) == numbers.rows(sql, **LEGACY) == [["1", "60"]]
    steps = "SELECT x, 0 AS y FROM d.t WHERE x = 1\n" + "SELECT x, SUM(y) + 1 y GROUP BY x\n" * 60
    assert numbers.rows(steps + "PRINT", **FUGUE) == [["1", "60"]]
    assert numbers.rows("SELECT " + nested("(SELECT MAX(x) + ", "1", " FROM t)", 60)) == [["601"]]
    arrays = nested("(SELECT SUM(x + ", "1", ") FROM t.a x)", 10)
    assert numbers.rows(f"SELECT {arrays} FROM t WHERE x = 2") == [["21"]]


def test_one_huge_value(numbers):
    most = 2**63 - 1
    cases = [
        (f"SELECT REPEAT('ab', {most})", "1MB"),
        (f"SELECT LPAD('ab', {most})", "1MB"),
        (f"SELECT RPAD(s, {most}) FROM t", "1MB"),
        ("SELECT FORMAT('%2000000000d', 1)", "1048576"),
        ("SELECT FORMAT('%.*f', 2000000000, 1.5)", "1048576"),
        (f"SELECT GENERATE_ARRAY(1, {most})", "1048576"),
        ("SELECT GENERATE_DATE_ARRAY('0001-01-01', '9999-01-01')", "1048576"),
        ("SELECT JSON_SET(JSON '[]', '$[2000000000]', 1)", "maximum array size"),
        (rf"SELECT REGEXP_REPLACE({MILLION}, '(a+)', REPEAT(r'\1', 100000))", "100 MB"),
        ("SELECT REGEXP_CONTAINS('a', REPEAT('(a{1000})', 100000))", "too large"),
        (f"SELECT {MILLION} LIKE '%' || REPEAT('a_', 100000) || 'b%'", "too many _"),
        (f"SELECT EDIT_DISTANCE({MILLION}, REPEAT('b', 1000000))", "max_distance"),
        ("DECLARE s STRING DEFAULT 'a'; LOOP SET s = s || s; END LOOP", "size limit"),
        ("DECLARE a DEFAULT [1]; LOOP SET a = ARRAY_CONCAT(a, a); END LOOP", "size limit"),
    ]
    assert_refused(numbers, cases)


def growing(name, sql, cause, marks=pytest.mark.soak):
    return pytest.param(sql, cause, id=name, marks=marks)


def doubled(first, step):
    steps = f"SELECT {first} AS v UNION ALL SELECT {step} FROM r"
    return f"WITH RECURSIVE r AS ({steps}) SELECT COUNT(v) FROM r"


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        growing(
            "strings", f"SELECT SUM(LENGTH(REPEAT('a', 1000000 - x))) FROM {ROWS}", "memory", ()
        ),
        growing("arrays", f"SELECT GENERATE_ARRAY(x, 1000000)[0] FROM {ROWS}", "memory"),
        growing("constants", f"SELECT {MILLION} FROM {ROWS}", "memory"),
        growing("string_agg", f"SELECT STRING_AGG({MILLION}) FROM {ROWS}", "memory", ()),
        growing("ordered", f"SELECT STRING_AGG({MILLION} ORDER BY x) FROM {ROWS}", "memory"),
        growing("array_agg", f"SELECT ARRAY_AGG({MILLION}) FROM {ROWS}", "memory"),
        growing(
            "flat", f"SELECT ARRAY_CONCAT_AGG(GENERATE_ARRAY(1, 1000000)) FROM {ROWS}", "memory"
        ),
        growing("replace", f"SELECT REPLACE({MILLION}, 'a', {MILLION})", "100 MB"),
        growing("join", f"SELECT ARRAY_TO_STRING(SPLIT({MILLION}, ''), {MILLION})", "100 MB"),
        growing("hex", "SELECT " + nested("TO_HEX(CAST(", MILLION, " AS BYTES))", 40), "100 MB"),
        growing("json", "SELECT " + nested("TO_JSON_STRING(", "'a'", ")", 100), "100 MB"),
        growing("concat", doubled("'a'", "v || v"), "Resources exceeded"),
        growing("array_concat", doubled("[1]", "ARRAY_CONCAT(v, v)"), "Resources exceeded"),
        growing(
            "updates",
            "CREATE TEMP TABLE u AS SELECT [1] AS a;"
            "LOOP UPDATE u SET a = ARRAY_CONCAT(a, a) WHERE TRUE; END LOOP",
            "Resources exceeded",
        ),
    ],
)
def test_values_that_outgrow_memory(numbers, sql, cause):
    assert_refused(numbers, [(sql, cause)])
