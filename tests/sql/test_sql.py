"""Runs the .test files; README.md has their format."""

import base64
import re
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from server import ApiError, unwrap

FOLDER = Path(__file__).parent
SQL_NAMES = {"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL"}


def cases(path):
    """Yields each case's line number, statement and expected lines."""
    start, statement, expected = 0, [], []
    for number, line in enumerate([*path.read_text().split("\n"), ""], 1):
        if line.startswith(">") and not expected:
            start = start or number
            statement.append(line[2:])
        elif not line and statement:
            yield start, "\n".join(statement), expected
            start, statement, expected = 0, [], []
        elif statement:
            expected.append(line)
        else:
            assert not line or line.startswith("#"), f"{path.name}:{number} belongs to no case"


def type_of(field):
    name = SQL_NAMES.get(field["type"], field["type"])
    if name == "RECORD":
        name = f"STRUCT<{', '.join(map(type_of, field['fields']))}>"
    elif name == "RANGE":
        name = f"RANGE<{field['rangeElementType']['type']}>"
    return f"ARRAY<{name}>" if field.get("mode") == "REPEATED" else name


def text_of(field, value):
    if value is None:
        return "NULL"
    if field.get("mode") == "REPEATED":
        return f"[{', '.join(text_of(field | {'mode': 'NULLABLE'}, item) for item in value)}]"
    match field["type"]:
        case "RECORD":
            return f"({', '.join(map(text_of, field['fields'], value))})"
        case "FLOAT":
            return repr(float(f"{float(value):.15g}" if abs(float(value)) < 1e308 else value))
        case "BYTES":
            return repr(base64.b64decode(value))
        case "TIMESTAMP":
            moment = datetime(1970, 1, 1) + timedelta(microseconds=int(value))
            return moment.isoformat(" ", "microseconds").rstrip("0").rstrip(".") + " UTC"
    return value.replace("\n", "\\n") or "''"


def is_ordered(statement):
    outer, count = re.subn(r"\([^()]*\)", "", statement)
    return is_ordered(outer) if count else "ORDER BY" in outer.upper()


def difference(project, statement, expected):
    """Returns what came back if that is not what was expected."""
    try:
        options = {"useLegacySql": None} if statement.startswith("#legacySQL") else {}
        reply = project.query(statement, **options)
    except ApiError as error:
        wanted = "\n".join(expected).partition("error: ")
        matches = error.status < 500 and not wanted[0] and wanted[1] and wanted[2] in error.message
        return None if matches else [f"error: {error.message}"]

    fields = reply.get("schema", {}).get("fields", [])
    headings = {
        "columns: ": ", ".join(field["name"] for field in fields),
        "types: ": ", ".join(map(type_of, fields)),
    }
    got = [
        key + text for line in expected for key, text in headings.items() if line.startswith(key)
    ]
    got += [" | ".join(map(text_of, fields, row)) for row in unwrap(reply.get("rows", []))]
    arrange = list if is_ordered(statement) else sorted
    return None if arrange(got) == arrange(expected) else got or ["(no rows)"]


@pytest.mark.parametrize(
    "path", sorted(FOLDER.rglob("*.test")), ids=lambda path: str(path.relative_to(FOLDER))
)
def test_file(project, path):
    failures = [
        "\n".join([f"{path.name}:{line}: {statement}", "expected:", *expected, "got:", *got])
        for line, statement, expected in cases(path)
        if (got := difference(project, statement, expected))
    ]
    if failures:
        pytest.fail("\n\n".join(failures), pytrace=False)
