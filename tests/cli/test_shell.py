import pytest

from command import Terminal

PROMPT = "dremlin> "


@pytest.fixture
def shell(project):
    project.query("CREATE TABLE d.planets AS SELECT 'Mars' AS planet_name, 2 AS moon_count")
    arguments = ("query", "--endpoint", project.server.url, "--project", project.id)
    with Terminal(*arguments) as terminal:
        terminal.expect(PROMPT)
        yield terminal


def enter(shell, line, prompt=PROMPT):
    shell.type(line + "\n")
    return shell.expect("\n") + shell.expect(prompt)


def test_statements_span_lines_and_share_a_session(shell):
    enter(shell, "DECLARE x INT64 DEFAULT 40;")
    enter(shell, "IF x > 0 THEN SET x = x + 1;", prompt="-> ")
    enter(shell, "END IF;")
    enter(shell, "SELECT x + 1 AS answer -- not yet;", prompt="-> ")
    assert "│     42 │" in enter(shell, ";")


def test_it_goes_on_after_an_error_or_ctrl_c_and_ends_on_ctrl_d(shell):
    assert "Unrecognized name: nope" in enter(shell, "SELECT nope;")
    enter(shell, "SELECT abandoned", prompt="-> ")
    shell.type("\x03")
    shell.expect(PROMPT)
    assert "│ é! " in enter(shell, "SELECT 'é' || '!';")
    shell.type("\x04")
    assert shell.process.wait(timeout=60) == 0


def test_completion_of_keywords_tables_functions_and_columns(shell):
    assert "│ Mars " in enter(shell, "sele\t * FROM d.pl\t WHERE safe_divid\t(moon_\t, 2) = 1;")
    shell.type("SELECT REGEXP_\t")
    assert "REGEXP_CONTAINS" in shell.expect("REGEXP_REPLACE")


def test_commands(shell):
    enter(shell, ".format csv")
    assert "d,planets" in enter(shell, ".tables")
    assert "Not found" in enter(shell, ".use nothing")
    enter(shell, ".use d")
    assert "moon_count,INT64" in enter(shell, ".schema planets")


def test_long_and_wide_results_fit_the_screen(shell):
    printed = enter(shell, "SELECT n, REPEAT('x', 500) FROM UNNEST(GENERATE_ARRAY(1, 999)) n;")
    assert {len(line) for line in printed.splitlines() if line.startswith("│")} == {80}
    assert "The first 100 of 999 rows" in printed


def test_history_outlives_the_shell():
    for keys in ["SELECT 6 * 7 AS answer;", "\x10"]:
        with Terminal("query", "--in-memory") as shell:
            shell.expect(PROMPT)
            assert "│     42 │" in enter(shell, keys)
