"""Queries of files in place: in a mounted bucket, and in the Drive folder."""

import gzip
import json
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from server import Project, Server, refusal, unwrap


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.fixture(scope="module")
def server(root):
    with Server("--in-memory", "--bucket", f"files={root}", "--drive", root) as running:
        yield running


@pytest.fixture
def write(root, project):
    """Writes a file of this test's own folder, and returns its path."""

    def write_file(name, content=b""):
        path = root / project.id / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


def create(project, pattern, file_format="CSV", head="", options=""):
    uri = pattern if "://" in pattern else f"gs://files/{project.id}/{pattern}"
    project.query(
        f"CREATE OR REPLACE EXTERNAL TABLE t {head}"
        f" OPTIONS (format = '{file_format}', uris = ['{uri}'] {options})"
    )


def cost(project, sql):
    return int(project.query(sql)["totalBytesProcessed"])


def test_wildcards_gzip_autodetect_and_file_names(project, write):
    write("a.csv.gz", gzip.compress(b"k,s\n1,x\n"))
    write("b.csv.gz", gzip.compress(b"s,k\ny,2\n"))
    write("_SUCCESS")
    create(project, "*", options=", compression = 'GZIP'")
    assert project.rows("SELECT * FROM t ORDER BY k") == [["1", "x"], ["2", "y"]]
    sql = "SELECT _FILE_NAME AS name FROM t WHERE k = 2"
    assert project.rows(sql) == [[f"gs://files/{project.id}/b.csv.gz"]]


def test_a_filter_on_the_file_name_skips_files(project, write):
    write("good", "1\n")
    write("bad", "one\n")
    create(project, "*", head="(k INT64)")
    assert project.rows("SELECT k FROM t WHERE _FILE_NAME LIKE '%good'") == [["1"]]
    assert "/bad" in refusal(project.rows, "SELECT COUNT(*) FROM t").message


def test_files_come_change_and_go(project, write):
    create(project, "*.csv", head="(k INT64, s STRING)", options=", max_bad_records = 1")
    total = "SELECT SUM(k), MAX(s) FROM t"
    assert project.rows(total) == [[None, None]]
    for k in [1, 2]:
        path = write("a.csv", f"{k},a string of some length\nbad,z\n")
        time.sleep(0.05)  # A file that has only just changed gets no columnar copy.
        for _ in range(3):
            assert project.rows(total) == [[str(k), "a string of some length"]]
    write("b.csv", "worse,z\n")
    assert "maxBadRecords" in refusal(project.rows, total).message
    create(project, "a.csv", head="(k INT64, s STRING)")
    path.unlink()
    assert refusal(project.rows, total).status == 404


def test_a_temporary_table_definition(project, write, files):
    write("a.json", '{"k": 1, "r": {"tags": ["x"]}}\n')
    source = {"sourceFormat": "NEWLINE_DELIMITED_JSON", "autodetect": True}
    definitions = {"here": source | {"sourceUris": [f"gs://files/{project.id}/a.json"]}}
    sql = "SELECT a.k, tag FROM here AS a JOIN here AS b USING (k), b.r.tags AS tag"
    job = files.run(
        {"query": {"query": sql, "useLegacySql": False, "tableDefinitions": definitions}}
    )
    page = project.call("GET", f"/queries/{job['jobReference']['jobId']}")
    assert unwrap(page["rows"]) == [["1", "x"]]


def test_hive_keys_prune_files_and_may_be_required(project, write):
    write("day=2026-01-01/city=Oslo/a", "1\n")
    write("day=2026-01-02/city=S%C3%A3o Paulo/a", "20\n")
    write("day=2026-01-02/city=Oslo/a", "300\n")
    prefix = f", hive_partition_uri_prefix = 'gs://files/{project.id}'"
    required = ", require_hive_partition_filter = TRUE"
    create(project, "*", head="(n INT64) WITH PARTITION COLUMNS", options=prefix + required)
    table = project.call("GET", "/datasets/d/tables/t")
    assert table["externalDataConfiguration"]["hivePartitioningOptions"]["fields"] == [
        "day",
        "city",
    ]
    sql = "SELECT * FROM t WHERE day > '2026-01-01' AND city LIKE 'S%'"
    assert (project.rows(sql), cost(project, sql)) == ([["20", "2026-01-02", "São Paulo"]], 3)
    twice = """WITH w AS (SELECT * FROM t)
        SELECT (SELECT SUM(n) FROM w WHERE day = '2026-01-01'),
            (SELECT SUM(n) FROM w WHERE city > 'P')"""
    assert project.rows(twice) == [["1", "20"]]
    for condition in ["TRUE", "city = 'Oslo' OR n = 1", "_FILE_NAME LIKE '%Oslo%'"]:
        message = refusal(project.rows, f"SELECT n FROM t WHERE {condition}").message
        assert "without a filter over column(s) 'day', 'city'" in message


@pytest.mark.parametrize(
    ("condition", "count", "groups"),
    [
        ("n = 15", 1, 1),
        ("n >= 20 AND s < 's25'", 5, 1),
        ("n IN (1, 25) OR n < 0", 2, 2),
        ("n IS NULL", 1, 3),
        ("n > 99", 0, 0),
        ("MOD(n, 10) = 1", 3, 3),
    ],
)
def test_parquet_reads_only_the_columns_and_row_groups_needed(
    project, write, condition, count, groups
):
    columns = {
        "n": [None, *range(1, 30)],
        "s": [f"s{i:02}" for i in range(30)],
        "x": [0.5] * 30,
    }
    pq.write_table(pa.table(columns), write("a.parquet"), row_group_size=10)
    create(project, "*.parquet", "PARQUET")
    assert project.rows(f"SELECT COUNT(x) FROM t WHERE {condition}") == [[str(count)]]
    with_x, without_x = (cost(project, f"SELECT {x} FROM t WHERE {condition}") for x in ["x", 1])
    assert with_x - without_x == groups * 10 * 8
    assert cost(project, "SELECT s FROM t") == 30 * (2 + 3)


def test_an_external_table_is_only_read_by_queries(project, write):
    write("a.csv", "1\n")
    create(project, "a.csv", head="(k INT64)")
    for sql in ["INSERT t VALUES (2)", "TRUNCATE TABLE t", "SELECT * FROM `d.t*`"]:
        assert refusal(project.query, sql).status == 400
    assert refusal(project.call, "GET", "/datasets/d/tables/t/data").status == 400


def test_sheets_in_the_drive_folder(project, write):
    write(f"{project.id}.csv", "Our trees\n,tree,height,remark\n,ash,2,old\n,elm,3\n")
    url = f"https://docs.google.com/spreadsheets/d/{project.id}/edit#gid=0"
    create(project, url, "GOOGLE_SHEETS", options=", sheet_range = 'Trees!B2:C'")
    assert project.rows("SELECT tree, height FROM t") == [["ash", "2"], ["elm", "3"]]


def test_a_synced_link_names_the_download_beside_it(project, write):
    write("Budget.gsheet", json.dumps({"doc_id": "1AbC"}))
    create(project, "https://drive.google.com/open?id=1AbC", "SHEETS", head="(n INT64)")
    assert "Download the sheet" in refusal(project.rows, "SELECT * FROM t").message
    write("Budget.csv", "5,more\n")
    assert project.rows("SELECT * FROM t") == [["5"]]


def test_drive_urls_stay_inside_the_folder(project, write, tmp_path):
    (tmp_path / "outside.csv").write_text("1\n")
    (write("a").parent / "outside.csv").symlink_to(tmp_path / "outside.csv")
    for file_id in ["outside", "..", ""]:
        create(project, f"https://drive.google.com/open?id={file_id}", head="(n INT64)")
        assert refusal(project.rows, "SELECT * FROM t").status == 404


def test_drive_urls_need_the_folder():
    with Server("--in-memory") as server:
        error = refusal(create, Project(server), "https://drive.google.com/open?id=x")
    assert error.status == 403 and "--drive" in error.message
