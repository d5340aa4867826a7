import pytest

from command import Terminal, failure, run


@pytest.fixture
def query(scores):
    place = ("--endpoint", scores.server.url, "--project", scores.id, "--dataset", "d")
    return ("query", "--dialect", "fugue", "--format", "csv", *place)


def test_prints_charts_and_the_last_result(query, tmp_path):
    (tmp_path / "barplot.svg").write_text("mine")
    script = """SELECT player, points FROM scores WHERE team = '{{team}}' ORDER BY points
        PRINT 1 ROW ROWCOUNT TITLE 'Lowest'
        OUTPUT USING sns:barplot(x=player, y=points)
        SELECT SUM(points) AS total"""
    done = run(*query, "--var", "team=blue", "--charts", tmp_path, script)
    assert done.stdout == "player,points\nEd,2\ntotal\n12\n"
    assert done.stderr == f"Lowest\n3 rows in all\nWrote {tmp_path}/barplot-2.svg\n"
    assert (tmp_path / "barplot.svg").read_text() == "mine"
    assert ">Flo<" in (tmp_path / "barplot-2.svg").read_text()


def test_bad_variables(query):
    assert "--var takes NAME=VALUE" in failure(*query, "--var", "n", "SELECT 1")
    assert "--dialect fugue" in failure("query", "--in-memory", "--var", "n=1", "SELECT 1")


def test_the_shell_keeps_what_is_yielded(query):
    with Terminal(*query) as shell:
        shell.expect("dremlin> ")
        shell.type("best = TAKE 1 ROW FROM scores PRESORT points DESC YIELD DATAFRAME;\n")
        shell.expect("(?s)Yielded best.*dremlin> ")
        shell.type("PRINT FROM best;\n")
        assert "team,player,points" in shell.expect("red,Bo,9")
