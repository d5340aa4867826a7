"""Files as people save them: through `dremlin load`, the API, --file, --schema and --init."""

import unicodedata

import pytest

from command import failure, output, run
from server import Project, Server

CLEAN = "id,city,day,price\n1,Köln,2024-01-31,1234.5\n2,Århus,2024-02-01,-0.75\n"
ROWS = [["1", "Köln", "2024-01-31", "1234.5"], ["2", "Århus", "2024-02-01", "-0.75"]]
TYPES = "id integer, city string, day date, price float"
SEMICOLONS = CLEAN.replace(",", ";")


def days(first, second):
    return CLEAN.replace("2024-01-31", first).replace("2024-02-01", second)


# Each file, and what the API says of it. With no message, the API too gives the clean table.
FILES = {
    "clean": (CLEAN, ""),
    "byte-order-mark": ("\ufeff" + CLEAN, ""),
    "crlf": (CLEAN.replace("\n", "\r\n"), ""),
    "cr": (CLEAN.replace("\n", "\r"), ""),
    "tabs": (CLEAN.replace(",", "\t"), ""),
    "blank-lines": (CLEAN.replace("\n", "\n\n"), ""),
    "header-case": (CLEAN.replace("id,city", "ID,City"), ""),
    "day-first": (days("31/01/2024", "01/02/2024"), ""),
    "month-first": (days("1/31/24", "2/1/24"), ""),
    "utf-16": (CLEAN.encode("utf-16"), "Set encoding to UTF-16LE"),
    "semicolons": (SEMICOLONS, 'Set fieldDelimiter to ";"'),
    "decimal-commas": (SEMICOLONS.replace(".", ",").replace("1234", "1.234"), "fieldDelimiter"),
    "sep-line": ("sep=;\n" + SEMICOLONS, 'fieldDelimiter to ";" and skipLeadingRows to 2'),
    "title": ("Sales of 2024\n\n" + CLEAN, "Set skipLeadingRows to 3"),
    "wide-title": ("Sales,,,\n,,,\n" + CLEAN, "Set skipLeadingRows to 3"),
    "blank-first-line": ("\n" + CLEAN, "Set skipLeadingRows to 2"),
    "empty-rows": (CLEAN + ",,,\n", "Line 4 has no values"),
    "total": (CLEAN + "Total,,,1233.75\n", 'line 4 has "Total"'),
    "padding": (CLEAN.replace(",", " , "), "spaces around a field"),
    "month-names": (days("31 Jan 2024", "1 Feb 2024"), "`dremlin load` reads it as DATE"),
    "thousands": (CLEAN.replace("1234.5", '"1,234.5"'), "`dremlin load` reads it as FLOAT64"),
}


@pytest.fixture
def client(project):
    return ["--endpoint", project.server.url, "--project", project.id]


@pytest.fixture
def save(tmp_path):
    def save_file(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save_file


def table_of(files):
    return files.types().lower(), files.project.rows("SELECT * FROM t")


@pytest.mark.parametrize("name", FILES)
def test_the_command_gives_the_clean_table(files, client, save, name):
    output("load", *client, "d.t", save("a.csv", FILES[name][0]))
    assert table_of(files) == (TYPES, ROWS)


@pytest.mark.parametrize(
    ("text", "rows", "note"),
    [
        ("1,a\n2,b\n", [["1", "a"], ["2", "b"]], "line 1 is loaded as data"),
        ("1,a\n", [["1", "a"]], "line 1 is loaded as data"),
        ("\n1,a\n", [["1", "a"]], "line 2 is loaded as data"),
        (",a\n2,b\n", [["2", "b"]], "line 1 is taken as the header"),
        ("Number,Label\n2,b\n", [["2", "b"]], None),
        ("name,id\nb,2\n", [["2", "b"]], None),
    ],
)
def test_a_first_row_that_fits_the_table_is_data(files, client, save, text, rows, note):
    load = ["load", *client, "d.t", save("a.csv", text)]
    for count, schema in enumerate([["--schema", "id:INT64,name"], []], start=1):
        said = run(*load, *schema).stderr
        assert note in said if note else "Note" not in said
        assert files.project.rows("SELECT * FROM t") == rows * count


@pytest.mark.parametrize("rows", [2, 200_000])
@pytest.mark.parametrize("options", [[], ["--max-bad-records", 5]])
@pytest.mark.parametrize(
    ("usual", "last"),
    [
        ("1", "00501"),
        ("1", "+4712345678"),
        ("1", "0x1F"),
        ("true", "N"),
        ("1.5", "1234567890123456789"),
        ("1.5", "12345678901234567890123"),
        ("1234567890123456789", "NaN"),
    ],
)
def test_no_value_is_damaged_however_late_it_comes(files, client, save, rows, options, usual, last):
    output("load", *client, *options, "d.t", save("a.csv", "c\n" + f"{usual}\n" * rows + last))
    assert sorted(files.project.rows("SELECT DISTINCT c FROM t")) == sorted([[usual], [last]])


def test_a_late_code_in_json_stays_text(files, client, save):
    output("load", *client, "d.t", save("a.json", '{"c": "1"}\n' * 200_000 + '{"c": "007"}'))
    assert files.project.rows("SELECT MIN(c) FROM t") == [["007"]]


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("a.csv", "a;b\ne\u0301\u037e;x\n", [["é\u037e", "x"]]),
        ("a.json", '{"a": "e\u0301\\n\u0303"}', [["é\n\u0303"]]),
        ("a.csv", 's,e\n"a,b",""\nz,\n"",""\n', [["a,b", ""], ["z", None], ["", ""]]),
    ],
)
def test_tidying_changes_no_value(files, client, save, name, text, rows):
    output("load", *client, "d.t", save(name, text))
    assert files.project.rows("SELECT * FROM t") == rows


def test_accents_that_are_stored_apart(files, client, save):
    output("load", *client, "d.t", save("a.csv", unicodedata.normalize("NFD", CLEAN)))
    assert table_of(files) == (TYPES, ROWS)


@pytest.mark.parametrize("name", FILES)
def test_the_api_gives_it_too_or_says_why_not(files, name):
    content, message = FILES[name]
    job = files.try_load(content, autodetect=True)
    if error := job["status"].get("errorResult"):
        assert message and message in error["message"], error
    elif message:
        assert message in " ".join(job["statistics"]["load"]["dremlinNotes"])
    else:
        assert table_of(files) == (TYPES, ROWS)


def test_the_options_that_the_api_names_help(files):
    content = "Sales;;;\n\n" + SEMICOLONS
    assert files.load(content, autodetect=True, fieldDelimiter=";", skipLeadingRows=3) == ROWS
    assert files.load(SEMICOLONS, autodetect=True, skipLeadingRows=0)[0] == ["id;city;day;price"]


def test_with_a_schema_the_api_names_the_option(files):
    schema = "id INT64, city STRING, day DATE, price FLOAT64"
    titled = files.refusal("Sales\n" + CLEAN, schema=schema, skipLeadingRows=1)
    assert "set skipLeadingRows to 2" in titled
    assert "Check fieldDelimiter" in files.refusal("1;a;2024-01-31;1,5\n", schema=schema)


@pytest.mark.parametrize("strict", [[], ["--strict"]])
@pytest.mark.parametrize("day", ["01/02/2024", "1/2/24", "01.02.2024", "01-02-2024", "01/02/03"])
def test_day_and_month_are_never_guessed(files, client, save, day, strict):
    load = ["load", *client, *strict, "--replace", "d.t", save("a.csv", f"n,day\n1,{day}\n")]
    assert "--date-format" in run(*load).stderr
    assert files.records() == [{"n": 1, "day": day}]
    assert "--date-format" in failure(
        *load, "--schema", "n:INT64,day:DATE", "--skip-leading-rows", 1
    )


def test_another_encoding_must_be_named(files, client, save):
    load = ["load", *client, "d.t", save("a.csv", CLEAN.encode("cp1252"))]
    assert "Set --encoding" in failure(*load)
    output(*load, "--encoding", "windows-1252")
    assert table_of(files) == (TYPES, ROWS)


def test_the_api_tells_of_bytes_that_it_replaces(files):
    job = files.try_load(CLEAN.encode("cp1252"), autodetect=True)
    assert "Set encoding" in " ".join(job["statistics"]["load"]["dremlinNotes"])
    assert files.records()[0]["city"] == "K\ufffdln"


def test_schema_files(files, client, save):
    load = ["load", *client, "d.t", save("a.csv", "n\n1\n"), "--schema"]
    text = '// Größe\r\n[{"name": "n", "type": "NUMERIC"}]\r\n'
    assert "Line 1 of" in failure(*load, save("a.json", text.encode("cp1252")))
    assert "line 2, column 35" in failure(*load, save("b.json", text.replace("}", "},")))
    output(*load, save("C.JSON", "\ufeff" + text))
    assert files.types() == "n NUMERIC"


SQL = "-- Cities\r\nCREATE SCHEMA s;\r\nCREATE TABLE s.t AS SELECT 'Köln' AS city;\r\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_sql_files_in_another_encoding(client, save, encoding):
    file = save("a.sql", SQL.encode(encoding))
    assert "Save the file as UTF-8" in failure("query", *client, "--file", file)
    assert "Save the file as UTF-8" in failure("serve", "--in-memory", "--port", 0, "--init", file)


def test_files_for_init(save, tmp_path, capfd):
    save("a.SQL", "\ufeff" + SQL)
    save("shop/sales.CSV", FILES["sep-line"][0])
    save("shop/days.csv", "day\n01/02/2024\n")
    save("shop/~$sales.xlsx", "Excel's lock")
    with Server("--in-memory", "--init", tmp_path) as server:
        project = Project(server, "local")
        assert project.rows("SELECT city FROM s.t") == [["Köln"]]
        assert project.rows("SELECT * FROM shop.sales") == ROWS
    assert "Column day is STRING" in capfd.readouterr().err
