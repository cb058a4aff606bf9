"""The kinds of chart, as plotly.js specifications. `charts.js` adds their common look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from textwrap import wrap
from typing import Any

from cdqi.report.pages.rendering import cell
from cdqi.tools.jackknife import Interval
from cdqi.wording import figure, span
from cdqi.workflows.coding_files import spelled_out

Json = dict[str, Any]

# Okabe and Ito's blue, vermilion and green, which colour-blind readers tell apart.
SERIES = ("#0072b2", "#d55e00", "#009e73")
INK = "#1f2933"
_SYMBOLS = ("circle", "diamond", "square")
_DASHES = ("solid", "dash", "dot")
_MOST_POINTS = 2000
MOST_COLUMNS = 12  # of a grid


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    data: list[Json]
    layout: Json


@dataclass(frozen=True)
class Estimate:
    label: str
    value: float | None
    interval: Interval | None = None
    link: str | None = None  # where a click leads


@dataclass(frozen=True)
class Point:
    x: float | str
    y: float
    label: str
    link: str | None = None


def label(text: str, width: int = 22, lines: int = 3) -> str:
    """Wrapped, and escaped because plotly reads some HTML. Each line keeps its own direction."""
    wrapped = wrap(spelled_out(text), width, max_lines=lines, placeholder="…")
    return "<br>".join(f"\u2068{escape(line, quote=False)}\u2069" for line in wrapped)


def axis(title: str, **settings: Any) -> Json:
    return {"title": {"text": label(title, 48)}} | settings


def whole_ticks(highest: float) -> Json:
    """Plotly would mark halves on a short axis of counts."""
    return {"dtick": 1} if highest < 10 else {}


def rows_axis(labels: Sequence[str]) -> Json:
    """By position, so that two rows with one name stay two."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": list(labels),
        "range": [len(labels) - 0.5, -0.5],
        "zeroline": False,
    }


def intervals(
    title: str,
    caption: str,
    series: Mapping[str, Sequence[Estimate]],
    across: Json,
    mark: tuple[str, float] | None = None,
) -> Figure:
    """A dot and its interval in each row. All series have the same rows."""
    first = next(iter(series.values()))
    names = [
        label(each.label + " (undefined)" * all(own[row].value is None for own in series.values()))
        for row, each in enumerate(first)
    ]
    data = [
        _dots(name, estimates, at)
        | {
            "x": [each.value for each in estimates],
            "y": [row + 0.26 * (at - (len(series) - 1) / 2) for row in range(len(first))],
            "error_x": _error_bars(estimates),
        }
        for at, (name, estimates) in enumerate(series.items())
    ]
    lines = max((name.count("<br>") + 1 for name in names), default=1)
    row_height = max(16 * lines + 12, 20 * len(series))
    layout = {
        "height": 100 + row_height * len(first),
        "xaxis": across,
        "yaxis": rows_axis(names),
        "showlegend": len(series) > 1,
    }
    return Figure(title, caption, data, layout | (_mark(*mark) if mark else {}))


def bars(title: str, caption: str, heights: Sequence[Point], across: Json, up: str) -> Figure:
    trace = _placed(heights) | {"type": "bar", "marker": {"color": SERIES[0]}}
    counts = axis(up, **whole_ticks(max(each.y for each in heights)))
    layout = {"height": 280, "xaxis": across, "yaxis": counts, "bargap": 0.08}
    return Figure(title, caption, [trace], layout)


def scatter(title: str, caption: str, points: Sequence[Point], across: Json, up: Json) -> Figure:
    if len(points) > _MOST_POINTS:
        caption += f" {_MOST_POINTS:,} of the {len(points):,} points are drawn."
        points = [points[at * len(points) // _MOST_POINTS] for at in range(_MOST_POINTS)]
    marker = {"color": SERIES[0], "size": 8 if len(points) < 200 else 5, "opacity": 0.55}
    trace = _placed(points) | {"mode": "markers", "marker": marker, "showlegend": False}
    return Figure(title, caption, [trace], {"height": 340, "xaxis": across, "yaxis": up})


def joined_means(name: str, places: Sequence[float | str], means: Sequence[Estimate]) -> Json:
    return _dots(name, means, 1) | {
        "mode": "lines+markers",
        "line": {"color": SERIES[1]},
        "x": list(places),
        "y": [each.value for each in means],
        "error_y": _error_bars(means),
    }


def curve(name: str, xs: Sequence[float], ys: Sequence[float | None], series: int = 0) -> Json:
    return {
        "name": label(name, 40, 1),
        "x": [round(x, 4) for x in xs],
        "y": [y and round(y, 5) for y in ys],
        "mode": "lines",
        "line": {"color": SERIES[series], "dash": _DASHES[series], "width": 2.5},
        "hovertemplate": "%{y:.3f}<extra></extra>",
    }


def band(xs: Sequence[float], middle: Sequence[float], reach: Sequence[float], series: int) -> Json:
    pairs = list(zip(middle, reach, strict=True))
    edge = [y + r for y, r in pairs] + [y - r for y, r in reversed(pairs)]
    return curve("", [*xs, *reversed(xs)], edge, series) | {
        "fill": "toself",
        "fillcolor": SERIES[series],
        "opacity": 0.13,
        "line": {"width": 0},
        "hovertemplate": None,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def grid(
    title: str,
    caption: str,
    rows: Sequence[str],
    columns: Sequence[str],
    values: Sequence[Sequence[float | None]],
    digits: int,
    highest: float,
) -> Figure:
    """Every cell also shows its figure, so that nothing rests on the shade."""
    trace = {
        "type": "heatmap",
        "z": values,
        "text": [[cell(value, digits) if value is not None else "" for value in r] for r in values],
        "texttemplate": "%{text}",
        "textfont": {"color": INK, "size": 13},
        "colorscale": [[0, "#f4f8fb"], [1, "#6db1dc"]],
        "zmin": 0,
        "zmax": highest,
        "showscale": False,
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    across = rows_axis([label(each, 8) for each in columns]) | {"range": [-0.5, len(columns) - 0.5]}
    layout = {
        "height": 70 + 50 * len(rows),
        "xaxis": across | {"showgrid": False},
        "yaxis": rows_axis(list(map(label, rows))) | {"showgrid": False},
    }
    return Figure(title, caption, [trace], layout)


def _placed(points: Sequence[Point]) -> Json:
    return {
        "x": [each.x for each in points],
        "y": [each.y for each in points],
        "hovertext": [label(each.label, 44) for each in points],
        "hoverinfo": "text",
        "customdata": [each.link for each in points],
    }


def _dots(name: str, estimates: Sequence[Estimate], series: int) -> Json:
    return {
        "name": label(name, 40, 1),
        "mode": "markers",
        "marker": {"color": SERIES[series], "symbol": _SYMBOLS[series], "size": 9},
        "hovertext": [
            f"{label(each.label, 44)}<br><b>{figure(each.value)}</b>"
            + f" ({span(each.interval)})" * bool(each.interval)
            for each in estimates
        ],
        "hoverinfo": "text",
        "customdata": [each.link for each in estimates],
        "cliponaxis": False,
    }


def _error_bars(estimates: Sequence[Estimate]) -> Json:
    reaches = [
        (each.value - each.interval[0], each.interval[1] - each.value)
        if each.interval and each.value is not None
        else (None, None)
        for each in estimates
    ]
    below, above = ([reach[side] for reach in reaches] for side in (0, 1))
    return {"array": above, "arrayminus": below, "symmetric": False, "width": 0, "thickness": 1.5}


def _mark(name: str, at: float) -> Json:
    line = {"color": INK, "width": 1, "dash": "dash"}
    place = {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    return {
        "shapes": [
            {"type": "line", "x0": at, "x1": at, "yref": "paper", "y0": 0, "y1": 1, "line": line}
        ],
        "annotations": [place | {"x": at, "text": label(name, 40)}] if name else [],
        "margin": {"t": 48 if name else 24},  # room for the name under a legend
    }
