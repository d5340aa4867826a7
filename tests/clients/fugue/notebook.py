"""FugueSQL on the bq engine, in notebook cells and from Python."""

import contextlib
import io

import fugue.api as fa
import tables
from fugue_bigquery import BigQueryClient
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from matplotlib import pyplot

tables.create()
assert BigQueryClient.get_or_create().project == "local"
IN_JANUARY = "FROM `{{table}}` WHERE moment < '{{end}}'"
VARIABLES = {"table": tables.VISITS, "end": "2026-02-01", "n": 2}


def printed(function, *arguments, **options):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        function(*arguments, **options)
    return text.getvalue()


query = f"SELECT moment, page FROM `{tables.VISITS}` WHERE moment < '2026-01-03'"
assert "200" in printed(fa.show, ("bq", query), with_count=True).splitlines()[-2]
assert "lynx" in printed(fa.show, ("bq", tables.VISITS), n=5)

top_pages = f"""
    SELECT country, page, COUNT(*) AS visits {IN_JANUARY} GROUP BY country, page
    top_pages = TAKE {{{{n}}}} ROWS PREPARTITION BY country PRESORT visits DESC
"""
by_day = f"""
    SELECT page, DATE(moment) AS day, COUNT(*) AS visits {IN_JANUARY}
    AND page IN (SELECT page FROM top_pages) GROUP BY page, day ORDER BY day
"""
result = fa.as_pandas(fa.fugue_sql(top_pages + by_day, engine="bq", **VARIABLES))
totals = {"page6": 13 * 31, "page7": 15 * 31, "page8": 17 * 31, "page9": 19 * 31}
assert result.groupby("page").visits.sum().to_dict() == totals

shell = InteractiveShell.instance()
shell.run_line_magic("load_ext", "fugue_notebook")
shell.display_formatter.active_types = ["text/html"]
shell.push(VARIABLES)


def cell(engine, script):
    """The HTML that the cell shows."""
    with capture_output() as captured:
        shell.run_cell_magic("fsql", engine, script)
    return "".join(output.data["text/html"] for output in captured.outputs)


shown = cell("bq", f"SELECT country, COUNT(*) AS visits {IN_JANUARY} GROUP BY 1 PRINT 3 ROWS")
assert str(64 * 31) in shown, shown
cell("bq", top_pages + "YIELD DATAFRAME")
assert shell.user_ns["top_pages"].as_pandas().set_index("page").visits.to_dict() == totals
cell("bq", by_day + 'OUTPUT USING sns:lineplot(x="day", y="visits", hue="page")')
lines = [line.get_ydata() for line in pyplot.gca().lines]
assert sorted(sum(line) for line in lines if len(line)) == sorted(totals.values())

cell("bq", f"SELECT page, moment {IN_JANUARY} SAMPLE 10 PERCENT YIELD LOCAL DATAFRAME AS tenth")
cell("duckdb", "SELECT COUNT(*) AS n FROM tenth YIELD LOCAL DATAFRAME AS counted")
assert 200 < shell.user_ns["counted"].as_array()[0][0] < 420
assert "2026-01" in cell("duckdb", "SELECT * FROM tenth PRINT 5 ROWS")
