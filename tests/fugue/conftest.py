import pytest


@pytest.fixture
def scores(project):
    project.query("""CREATE TABLE scores AS SELECT * FROM UNNEST([
        STRUCT('red' AS team, 'Ann' AS player, 7 AS points), ('red', 'Bo', 9), ('red', 'Cy', NULL),
        ('blue', 'Di', 4), ('blue', 'Ed', 2), ('blue', 'Flo', 6)])""")
    return project


@pytest.fixture
def fugue(scores):
    """Runs a script, and returns its rows, each as one string."""

    def run(script, **variables):
        rows = scores.rows(script, dremlinDialect="fugue", dremlinVariables=variables)
        return [" ".join(map(str, row)) for row in rows]

    return run


@pytest.fixture
def statistics(scores):
    """Runs a script, and returns its job's statistics."""

    def run(script):
        job = scores.query(script, dremlinDialect="fugue")["jobReference"]["jobId"]
        return scores.call("GET", f"/jobs/{job}")["statistics"]

    return run
