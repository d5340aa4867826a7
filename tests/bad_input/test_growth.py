"""Long but legal input along each dimension. The long form is ten times the short one."""

import pytest

from repetition import each
from sizes import sized

pytestmark = pytest.mark.unsanitized


def count_where(condition):
    return f"SELECT COUNT(*) FROM t WHERE {condition}"


# The size of the short form; the query of a size; and the last value of its first row.
QUERIES = {
    "literal": (100_000, lambda n: f"SELECT LENGTH('{'a' * n}')", lambda n: n),
    "in-list": (5000, lambda n: count_where(f"x IN ({each('{i}', n)})"), lambda n: 10),
    "or": (1000, lambda n: count_where(each(f"x = {n} - {{i}}", n, " OR ")), lambda n: 10),
    "and": (1000, lambda n: count_where(each(f"x != {n} - {{i}} + 2", n, " AND ")), lambda n: 1),
    "or-of-pairs": (
        500,
        lambda n: count_where(each(f"x = {n} - {{i}} AND s != '{{i}}x'", n, " OR ")),
        lambda n: 10,
    ),
    "or-as-value": (
        1000,
        lambda n: f"SELECT COUNTIF(b) FROM (SELECT {each(f'x = {n} - {{i}}', n, ' OR ')} b FROM t)",
        lambda n: 10,
    ),
    "case": (
        500,
        lambda n: f"SELECT SUM(CASE {each('WHEN x = {i} THEN {i}', n, ' ')} END) FROM t",
        lambda n: 55,
    ),
    "coalesce": (
        300,
        lambda n: f"SELECT SUM(COALESCE({each('NULLIF(x + {i}, x + {i})', n)}, x)) FROM t",
        lambda n: 55,
    ),
    "columns": (1000, lambda n: f"SELECT {each('x + {i}', n)} FROM t WHERE x = 1", lambda n: n + 1),
    "named-columns": (
        1000,
        lambda n: f"SELECT {each('c{i}', n)} FROM (SELECT {each('{i} AS c{i}', n)} FROM t)",
        lambda n: n,
    ),
    "values": (
        3000,
        lambda n: f"INSERT t (x, s) VALUES {each('({i}, NULL)', n)}; SELECT COUNT(*) FROM t",
        lambda n: n + 10,
    ),
    "unions": (
        300,
        lambda n: f"SELECT MAX(y) FROM ({each('SELECT x + {i} y FROM t', n, ' UNION ALL ')})",
        lambda n: n + 10,
    ),
    "with-filters": (
        90,
        lambda n: (
            "WITH c0 AS (SELECT x FROM t), "
            + each("c{i} AS (SELECT * FROM c{before} WHERE x != {i} + 1)", n)
            + f" SELECT COUNT(*) FROM c{n}"
        ),
        lambda n: 1,
    ),
    "with-groups": (
        30,
        lambda n: (
            "WITH c0 AS (SELECT x, 0 AS y FROM t), "
            + each("c{i} AS (SELECT x, MAX(y) + 1 AS y FROM c{before} GROUP BY x)", n)
            + f" SELECT y FROM c{n}"
        ),
        lambda n: n,
    ),
    "joins": (
        50,
        lambda n: (
            f"SELECT SUM(t{n}.x) FROM t t0 " + each("JOIN t t{i} ON t{i}.x = t{before}.x", n, " ")
        ),
        lambda n: 55,
    ),
    "statements": (
        3000,
        lambda n: f"DECLARE v DEFAULT 0; {each('SET v = v + 1;', n, ' ')} SELECT v",
        lambda n: n,
    ),
}


@sized("times", 1, 10)
@pytest.mark.parametrize("dimension", QUERIES)
def test_queries(numbers, dimension, times):
    size, query, answer = QUERIES[dimension]
    assert numbers.rows(query(size * times))[0][-1] == str(answer(size * times))


@sized("count", 1000, 10_000)
def test_parameters(numbers, count):
    parameters = [
        {"name": f"p{i}", "parameterType": {"type": "INT64"}, "parameterValue": {"value": i}}
        for i in range(1, count + 1)
    ]
    sql = count_where(f"x IN ({each('@p{i}', count)})")
    assert numbers.rows(sql, queryParameters=parameters) == [["10"]]


def load_files(project, contents):
    project.server.call("POST", "/storage/v1/b?project=p", {"name": "files"})
    for name, content in enumerate(contents):
        path = f"/upload/storage/v1/b/files/o?uploadType=media&name={name}"
        project.server.call("POST", path, content)
    project.query(
        "LOAD DATA INTO u (s STRING) FROM FILES (format = 'CSV', uris = ['gs://files/*'])"
    )
    return project.rows("SELECT COUNT(*), SUM(LENGTH(s)) FROM u")[0]


@sized("length", 9_000_000, 90_000_000)
def test_one_cell(numbers, length):
    assert load_files(numbers, [b"a" * length]) == ["1", str(length)]


@sized("count", 100, 1000)
def test_files(numbers, count):
    assert load_files(numbers, [b"a\n"] * count) == [str(count), str(count)]
