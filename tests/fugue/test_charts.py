from xml.etree import ElementTree

import pytest

from server import refusal


@pytest.fixture
def draw(statistics):
    """Returns a chart's texts, and the marks of each of its series."""

    def run(script):
        [chart] = statistics(script)["query"]["dremlinCharts"]
        picture = ElementTree.fromstring(chart["svg"])
        series = [[mark.attrib for mark in group] for group in picture.findall("{*}g")]
        return [text.text for text in picture.findall("{*}text")], series

    return run


def heights(bars):
    """Each as a share of the first."""
    shares = [float(bar["height"]) / float(bars[0]["height"]) for bar in bars]
    return pytest.approx(shares, abs=0.01)


def test_a_bar_is_the_mean_of_its_category(draw):
    texts, [bars] = draw("OUTPUT scores USING sns:barplot(x='team', y='points')")
    assert [text for text in texts if text in ("red", "blue")] == ["red", "blue"]
    assert heights(bars) == [1, 4 / 8]


def test_each_hue_has_a_line_in_the_order_of_x(draw):
    texts, series = draw("""
        SELECT DATE '2026-03-09' - i AS day, i * i AS n, kind
        FROM UNNEST([1, 2, 3, 4]) i, UNNEST(['<a>', 'b&c']) kind
        OUTPUT USING sns:lineplot {"x": "day", "y": "n", "hue": "kind"}""")
    assert {"n by day", "2026-03-06", "<a>", "b&c"} <= set(texts)
    assert len(series) == 2
    corners = [tuple(map(float, xy.split(","))) for xy in series[0][0]["points"].split()]
    assert len(corners) == 4
    assert corners == sorted(corners) == sorted(corners, key=lambda corner: corner[1])


def test_a_histogram_counts_rows_in_bins(draw):
    _, [bars] = draw("""SELECT v FROM UNNEST([0, 1, 2, 2.9, 3, 8, 9, NULL, IEEE_DIVIDE(1, 0)]) v
        OUTPUT USING sns:histplot PARAMS x=v, bins=3""")
    assert heights(bars) == [1, 1 / 4, 2 / 4]


def test_a_scatter_plot_has_a_point_for_each_row_without_null(draw):
    _, series = draw("OUTPUT scores USING sns:scatterplot(x=player, y=points, hue=team)")
    assert [len(points) for points in series] == [2, 3]


@pytest.mark.parametrize("plot", ["lineplot(x=n, y=n)", "barplot(x=n, y=n)", "histplot(x=n)"])
@pytest.mark.parametrize("count", [0, 1])
def test_few_rows(draw, plot, count):
    _, [marks] = draw(f"SELECT 5 AS n LIMIT {count} OUTPUT USING sns:{plot}")
    assert len(marks) == count
    assert "nan" not in str(marks)


@pytest.mark.parametrize(
    ("plot", "message"),
    [
        ("lineplot(x=n)", "needs the parameter y"),
        ("lineplot(x=n, y=m)", "no column m"),
        ("lineplot(x=n, y=s)", "must hold numbers"),
        ("lineplot(x=n, y=n, style=s)", "lineplot's parameter style"),
        ("scatterplot(x=n, y=n)", "at most 20000 points"),
        ("barplot(x=n, y=n)", "200 values of n"),
        ("histplot(x=n, bins=0)", "bins must be"),
    ],
)
def test_refusals(fugue, plot, message):
    rows = "SELECT n, 'a' AS s FROM UNNEST(GENERATE_ARRAY(0, 20000)) n"
    assert message in refusal(fugue, f"{rows} OUTPUT USING sns:{plot}").message
