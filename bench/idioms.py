"""What BigQuery's users write: subqueries over arrays, the latest row of each key, JSON paths."""

from bench.session import Session, from_integers
from bench.systems import Sql

KEYS = ["page", "source", "medium", "campaign", "session", "value"]
DOCUMENT = """CONCAT('{"user":{"id":', CAST(i AS STRING), ',"plan":"basic"},"tags":["a","b"],',
    '"page":"/item/', CAST(MOD(i, 977) AS STRING), '"}')"""
SHARED_COLUMNS = f"i, MOD(i, 50000) AS visitor, MOD(i * 7919, 1000003) AS moment, {DOCUMENT} AS doc"
COLUMNS = Sql(
    "{}, [{}] AS params".format(
        SHARED_COLUMNS,
        ", ".join(f"STRUCT('{k}' AS key, MOD(i, {n + 7}) AS value)" for n, k in enumerate(KEYS)),
    ),
    "{}, [{}] AS params".format(
        SHARED_COLUMNS,
        ", ".join(f"{{key: '{k}', value: i % {n + 7}}}" for n, k in enumerate(KEYS)),
    ),
)


def over_params(expression: str) -> Sql:
    """DuckDB gets the same subquery, with its own spelling of UNNEST."""
    statement = f"SELECT SUM({expression}) FROM bench.events"
    rows = "(SELECT UNNEST(params, recursive := true))"
    duckdb = statement.replace("UNNEST(params)", rows).replace("ARRAY_LENGTH", "len")
    return Sql(statement, duckdb)


LATEST = "SELECT SUM(latest) FROM (SELECT {} AS latest FROM bench.events GROUP BY visitor)"
PATHS = " + ".join(f"LENGTH({{0}}(doc, '$.{path}'))" for path in ["user.id", "user.plan", "page"])
STATEMENTS = {
    "value from UNNEST": over_params("(SELECT value FROM UNNEST(params) WHERE key = 'session')"),
    "EXISTS over UNNEST": over_params(
        "IF(EXISTS(SELECT 1 FROM UNNEST(params) WHERE key = 'value' AND value > 5), 1, 0)"
    ),
    "ARRAY over UNNEST": over_params(
        "ARRAY_LENGTH(ARRAY(SELECT value FROM UNNEST(params) WHERE value > 3))"
    ),
    "latest row of each key": Sql(
        LATEST.format("ARRAY_AGG(i ORDER BY moment DESC, i LIMIT 1)[OFFSET(0)]"),
        LATEST.format("array_agg(i ORDER BY moment DESC, i)[1]"),
    ),
    "three JSON paths": Sql(
        f"SELECT SUM({PATHS.format('JSON_VALUE')}) FROM bench.events",
        f"SELECT SUM({PATHS.format('json_extract_string')}) FROM bench.events",
    ),
}


def idioms(session: Session) -> None:
    """Subqueries over arrays, the latest row of each key and JSON paths, on a million events."""
    create = from_integers("CREATE TABLE bench.events", COLUMNS, session.scaled(1_000_000))
    session.measure_beside_duckdb(create, STATEMENTS)
