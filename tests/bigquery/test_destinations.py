"""The tables that query, load and copy jobs write, and the files that extract jobs write."""

import pytest

from server import refusal


def write(bq, sql, disposition=None, table="t", **options):
    destination = bq.reference(table)
    return bq.run(sql, destinationTable=destination, writeDisposition=disposition, **options)


def test_write_dispositions(bq):
    job = write(bq, "SELECT 1 AS n")
    assert bq.call("GET", f"/queries/{job['jobReference']['jobId']}")["totalRows"] == "1"
    assert bq.failure(write(bq, "SELECT 2 AS n")).startswith("duplicate")
    write(bq, "SELECT n + 2 AS N FROM t", "WRITE_APPEND")
    assert bq.data("t") == [["1"], ["3"]]
    bq.table("t", "PATCH", {"description": "kept"})
    write(bq, "SELECT CAST(MAX(n) AS STRING) AS s FROM t", "WRITE_TRUNCATE")
    assert (bq.data("t"), bq.columns("t")) == ([["3"]], ["s STRING NULLABLE"])
    assert bq.table("t")["description"] == "kept"


def test_truncating_data_keeps_the_schema(bq):
    bq.query("CREATE TABLE t (k INT64 NOT NULL, s STRING DEFAULT 'x'); INSERT t VALUES (1, 'a')")
    assert "cannot be null" in bq.failure(write(bq, "SELECT NULL AS k", "WRITE_TRUNCATE_DATA"))
    assert bq.data("t") == [["1", "a"]]
    write(bq, "SELECT 2 AS k", "WRITE_TRUNCATE_DATA")
    assert bq.data("t") == [["2", "x"]]


def test_appending_matches_fields_by_name(bq):
    write(bq, "SELECT 1 AS k, STRUCT(2 AS a, 'b' AS b) AS r")
    wider = "SELECT STRUCT(4.5 AS c, 3 AS a) AS r, TRUE AS extra"
    assert "Cannot add fields" in bq.failure(write(bq, wider, "WRITE_APPEND"))
    assert "changed type" in bq.failure(write(bq, "SELECT 'x' AS k", "WRITE_APPEND"))
    write(bq, wider, "WRITE_APPEND", schemaUpdateOptions=["ALLOW_FIELD_ADDITION"])
    assert bq.data("t") == [["1", ["2", "b", None], None], [None, ["3", None, "4.5"], "true"]]


@pytest.mark.parametrize("sql", ["DELETE t WHERE TRUE", "DROP TABLE t", "SELECT 1; SELECT 2"])
def test_only_a_query_has_a_destination(bq, sql):
    write(bq, "SELECT 1 AS n")
    assert "destination" in bq.failure(write(bq, sql, table="other"))
    assert bq.data("t") == [["1"]]


def test_a_decorator_replaces_one_partition(bq):
    bq.query(
        "CREATE TABLE t PARTITION BY day AS "
        "SELECT DATE '2026-01-01' + n AS day, n FROM UNNEST([0, 1]) n"
    )
    job = write(bq, "SELECT DATE '2026-01-01' AS day, 5 AS n", "WRITE_TRUNCATE", "t$20260102")
    assert "different partitions" in bq.failure(job)
    write(bq, "SELECT DATE '2026-01-02' AS day, 5 AS n", "WRITE_TRUNCATE", "t$20260102")
    assert bq.rows("SELECT n FROM t ORDER BY day") == [["0"], ["5"]]


def test_a_decorator_sets_the_ingestion_time(bq):
    bq.load("t$20260105", "1", "n INT64", timePartitioning={"type": "DAY"})
    bq.job(copy={"sourceTable": bq.reference("t"), "destinationTable": bq.reference("c")})
    assert bq.rows("SELECT _PARTITIONDATE AS day, n FROM c") == [["2026-01-05", "1"]]


def test_csv_options_are_honoured(bq):
    job = bq.load("t", "1;a,b\n2;c\n", "k INT64, s STRING", fieldDelimiter=";")
    assert bq.data("t") == [["1", "a,b"], ["2", "c"]]
    counts = job["statistics"]["load"]
    assert (counts["outputRows"], counts["outputBytes"], counts["inputFileBytes"]) == (
        "2",
        "24",
        "10",
    )


def test_only_the_null_marker_is_null(bq):
    bq.load("t", "k,s\n1,NA\n2,\n3,null\n", "k INT64, s STRING", skipLeadingRows=1, nullMarker="NA")
    assert bq.data("t") == [["1", None], ["2", ""], ["3", "null"]]


def test_autodetect_takes_no_row_of_data_for_a_header(bq):
    bq.load("t", "7,ash\n8,elm\n", autodetect=True)
    assert bq.columns("t") == ["int64_field_0 INTEGER NULLABLE", "string_field_1 STRING NULLABLE"]
    assert bq.data("t") == [["7", "ash"], ["8", "elm"]]


def test_a_failed_load_changes_nothing(bq):
    assert "No schema" in bq.failure(bq.load("t", "1\n"))
    assert bq.failure(bq.load("t", "1\nx\n", "k INT64")).startswith("invalid")
    assert refusal(bq.table, "t").status == 404
    job = bq.load("t", "1\nx\n", "k INT64", maxBadRecords=1)
    assert (job["statistics"]["load"]["badRecords"], len(job["status"]["errors"])) == ("1", 1)
    assert bq.failure(bq.load("t", "2\nx\n", writeDisposition="WRITE_TRUNCATE"))
    bq.load("t", "3\n")
    assert bq.data("t") == [["1"], ["3"]]


def test_a_load_relaxes_a_field_only_if_allowed(bq):
    bq.create("t", "k INT64 REQUIRED, s STRING")
    assert "changed mode" in bq.failure(bq.load("t", ",a\n", "k INT64, s STRING"))
    bq.load("t", ",a\n", "k INT64, s STRING", schemaUpdateOptions=["ALLOW_FIELD_RELAXATION"])
    assert (bq.data("t"), bq.columns("t")[0]) == ([[None, "a"]], "k INTEGER NULLABLE")


@pytest.mark.parametrize("file_format", ["CSV", "NEWLINE_DELIMITED_JSON", "PARQUET", "AVRO"])
def test_what_is_extracted_loads_back(bq, file_format):
    bq.server.call("POST", f"/storage/v1/b?project={bq.id}", {"name": bq.id})
    bq.query("CREATE TABLE t AS SELECT n, FORMAT('a,%d', n) AS s FROM UNNEST([1, 2]) AS n")
    uris = [f"gs://{bq.id}/out/part-*"]
    extract = {"sourceTable": bq.reference("t"), "destinationUris": uris}
    job = bq.job(extract=extract | {"destinationFormat": file_format})
    assert job["statistics"]["extract"]["destinationUriFileCounts"] == ["1"]
    load = {"sourceUris": uris, "destinationTable": bq.reference("back"), "autodetect": True}
    bq.job(load=load | {"sourceFormat": file_format})
    assert bq.rows("SELECT n, s FROM back ORDER BY n") == [["1", "a,1"], ["2", "a,2"]]
    assert bq.failure(bq.job(load=load | {"sourceUris": [f"gs://{bq.id}/no"]})).startswith(
        "notFound"
    )


def copy(bq, sources, target, **options):
    tables = [bq.reference(source) for source in sources]
    return bq.job(copy={"sourceTables": tables, "destinationTable": bq.reference(target)} | options)


def test_copy_joins_tables_of_one_schema(bq):
    bq.query(
        "CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b AS SELECT 2 AS n; CREATE TABLE s (n DATE)"
    )
    assert copy(bq, "ab", "c")["statistics"]["copy"]["copiedRows"] == "2"
    assert bq.failure(copy(bq, "a", "c")).startswith("duplicate")
    assert bq.failure(copy(bq, "as", "e")).startswith("invalid")
    copy(bq, "c", "c", writeDisposition="WRITE_APPEND")
    assert bq.data("c") == [["1"], ["2"], ["1"], ["2"]]


def test_a_snapshot_is_read_only_and_restores(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS n")
    copy(bq, "t", "s", operationType="SNAPSHOT")
    assert bq.table("s")["snapshotDefinition"]["baseTableReference"] == bq.reference("t")
    assert refusal(bq.stream, "s", {"n": 2}).status == 400
    bq.query("DELETE t WHERE TRUE")
    copy(bq, "s", "t", operationType="RESTORE", writeDisposition="WRITE_TRUNCATE")
    assert bq.data("t") == [["1"]]


def test_a_dropped_table_is_restored_by_a_copy_from_its_past(bq):
    bq.query("CREATE TABLE t AS SELECT 1 AS n")
    then = bq.table("t")["lastModifiedTime"]
    while bq.rows("SELECT UNIX_MILLIS(CURRENT_TIMESTAMP())") == [[then]]:
        pass
    bq.query("UPDATE t SET n = 2 WHERE TRUE; DROP TABLE t")
    copy(bq, [f"t@{then}"], "back")
    assert bq.data("back") == [["1"]]


def test_the_anonymous_dataset_takes_scratch_tables(project):
    job = project.query("SELECT 1 AS n")["jobReference"]["jobId"]
    result = project.call("GET", f"/jobs/{job}")["configuration"]["query"]["destinationTable"]
    dataset, table = result["datasetId"], result["tableId"]
    project.query(f"CREATE TABLE {dataset}.scratch AS SELECT n + 1 AS n FROM {dataset}.{table}")
    assert project.rows(f"SELECT * FROM {dataset}.scratch, {dataset}.{table}") == [["2", "1"]]
    assert "expirationTime" in project.call("GET", f"/datasets/{dataset}/tables/scratch")
    assert len(project.call("GET", "/datasets")["datasets"]) == 1
    replace = f"CREATE OR REPLACE TABLE {dataset}.{table} (n INT64)"
    assert "anonymous table" in refusal(project.query, replace).message
