"""Made-up tables for the real Fugue to read."""

from google.cloud import bigquery

VISITS = "open-data.web.visits"
NAMES = "open-data.people.names"


def create():
    """There are 6,000 visits in 60 days, and 4 states with 25 names each."""
    client = bigquery.Client()
    client.query_and_wait(f"""
        CREATE SCHEMA `open-data.web`;
        CREATE SCHEMA `open-data.people`;
        CREATE TABLE `{VISITS}` PARTITION BY DATE(moment) OPTIONS (require_partition_filter = TRUE)
        AS SELECT TIMESTAMP '2026-01-01 12:00:00' + INTERVAL DIV(i, 100) DAY AS moment,
          IF(MOD(i, 100) < 64, 'NO', 'PE') AS country,
          FORMAT('page%d', CAST(FLOOR(SQRT(MOD(i, 100))) AS INT64)) AS page,
          STRUCT(STRUCT('lynx' AS name, 2 AS version) AS browser) AS agent
        FROM UNNEST(GENERATE_ARRAY(0, 5999)) i;
        CREATE TABLE `{NAMES}` AS
        SELECT state, FORMAT('name%d', i) AS name, i * (k + 1) AS number
        FROM UNNEST(['AK', 'CA', 'NY', 'TX']) state WITH OFFSET k, UNNEST(GENERATE_ARRAY(1, 25)) i
    """)
    temporary = bigquery.Dataset(f"{client.project}.FUGUE_TEMP_DATASET")
    temporary.default_table_expiration_ms = 24 * 3600 * 1000
    client.create_dataset(temporary)
    return client
