"""A Python function runs on a query's rows, on the engine that the argument names."""

import os
import sys

import fugue.api as fa
import pandas as pd
import tables


# Each engine stays on loopback. By default they look for an outward address.
def start_dask():
    from distributed import Client

    return Client(host="127.0.0.1", n_workers=1, threads_per_worker=2, dashboard_address=None)


def start_ray():
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    ray.init(address="local", num_cpus=2, include_dashboard=False, object_store_memory=2**28)
    return "ray"


def start_spark():
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    os.environ["JAVA_HOME"] = f"{sys.prefix}/lib/jvm"
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    return builder.config("spark.sql.shuffle.partitions", "2").getOrCreate()


# schema: state:str,middle:double
def middle(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"state": [rows.state.iloc[0]], "middle": [rows.number.median()]})


if __name__ == "__main__":
    client = tables.create()
    engine = {"dask": start_dask, "ray": start_ray, "spark": start_spark}[sys.argv[1]]()
    query = f"SELECT state, number FROM `{tables.NAMES}` TABLESAMPLE SYSTEM (1 PERCENT)"
    result = fa.transform(("bq", query), middle, partition="state", engine=engine)
    assert sorted(fa.as_array(result)) == [["AK", 13], ["CA", 26], ["NY", 39], ["TX", 52]]
    temporaries = client.list_tables("FUGUE_TEMP_DATASET")
    assert {table.expires > table.created for table in temporaries} == {True}
