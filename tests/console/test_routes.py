"""The console's files and its own calls."""

import re

from server import Server

SAVED = "/dremlin/v1/savedQueries"


def test_the_page_has_a_strict_policy_with_a_fresh_nonce(server):
    nonces = set()
    for _ in range(2):
        _, headers, page = server.request("GET", "/")
        policy = headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'; script-src 'self';")
        nonce = re.search(r"'nonce-(\w+)'", policy)[1]
        assert f'nonce="{nonce}"' in page.decode()
        nonces.add(nonce)
    assert len(nonces) == 2


def test_a_token_guards_all_but_the_consoles_files():
    with Server("--in-memory", "--token", "sesame") as server:
        paths = ["/", "/_console/main.js", SAVED, "/dremlin/v1/functions"]
        assert [server.request("GET", path)[0] for path in paths] == [200, 200, 401, 401]


def test_saved_queries_outlive_the_server(tmp_path):
    with Server("--data", tmp_path) as server:
        server.call("PUT", f"{SAVED}/a%2Fb", {"sql": "SELECT 1"})
        server.call("PUT", f"{SAVED}/a%2Fb", {"sql": "SELECT 2", "dialect": "legacy"})
        server.call("PUT", f"{SAVED}/gone", {"sql": "SELECT 3"})
        server.call("DELETE", f"{SAVED}/gone")
        assert server.request("DELETE", f"{SAVED}/gone")[0] == 404
        assert server.request("PUT", f"{SAVED}/x", {"sql": "1", "dialect": "tsql"})[0] == 400
    with Server("--data", tmp_path) as server:
        [saved] = server.call("GET", SAVED)["savedQueries"]
        assert (saved["name"], saved["sql"], saved["dialect"]) == ("a/b", "SELECT 2", "legacy")


def test_only_a_profiled_job_has_a_plan(server):
    def statistics(**options):
        sql = "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 50000)) n WHERE MOD(n, 5000) = 0 ORDER BY n"
        query = {"query": sql, "useLegacySql": False, "useQueryCache": False, **options}
        project = "/bigquery/v2/projects/plans"
        job = server.call("POST", f"{project}/jobs", {"configuration": {"query": query}})
        job_id = job["jobReference"]["jobId"]
        server.call("GET", f"{project}/queries/{job_id}")
        return server.call("GET", f"{project}/jobs/{job_id}")["statistics"]

    steps = statistics(dremlinProfile=True)["dremlinPlan"]
    assert (max(step["rows"] for step in steps), steps[-1]["rows"]) == (50000, 10)
    assert all(source < index for index, step in enumerate(steps) for source in step["inputs"])
    assert "dremlinPlan" not in statistics()
