"""What is timed. Each workload is a function of a Session, whose docstring --help shows."""

from bench.workloads import (
    analytics,
    commands,
    dialects,
    files,
    functions,
    idioms,
    javascript,
    latency,
    loads,
    objects,
    pipelines,
    python_client,
    rows,
    storage_api,
    tables,
    warehouse,
)

WORKLOADS = {
    work.__name__: work
    for work in [
        latency.startup,
        latency.small,
        latency.cycle,
        rows.insert,
        loads.load,
        rows.paging,
        analytics.analytics,
        analytics.tpch,
        idioms.idioms,
        tables.dml,
        latency.script,
        tables.partitions,
        functions.functions,
        warehouse.warehouse,
        loads.formats,
        loads.exports,
        files.external,
        objects.objects,
        storage_api.read,
        storage_api.write,
        python_client.python,
        commands.commands,
        javascript.javascript,
        dialects.legacy,
        dialects.fugue,
        pipelines.pipeline,
    ]
}
FIXED_IN_SIZE = ["startup", "small", "cycle", "warehouse"]
