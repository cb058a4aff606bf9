"""The corpus's scores: how they are spread, and how they vary with time and group."""

import re
from math import isqrt

import numpy as np

from cdqi.report.exports.published import Published
from cdqi.report.pages.figures import (
    MOST_COLUMNS,
    Estimate,
    Figure,
    Point,
    axis,
    bars,
    grid,
    intervals,
    joined_means,
    scatter,
)
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.groups import Groups, by_field, score_groups
from cdqi.report.pages.rendering import heading, link, render
from cdqi.tools.index import Index, in_index, mean_interval
from cdqi.wording import counted, figure

_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")
_MOST_GROUPS_DRAWN = 60


def scores_page(found: Findings) -> str:
    if not (scores := found.scores):
        return render("missing", title="Scores", lacks="scores", command="cdqi score")
    result = scores.result
    whole = not result.sampled and any(each.cdqi is not None for each in result.transcripts)
    return render(
        "scores",
        found.redaction,
        scores=scores,
        result=result,
        others=[name for name in found.study.scorings.names() if name != result.name],
        spread=_spread(scores) if whole else None,
        categories=_categories(scores, result.overall) if whole and result.overall else None,
        levels=_level_shares(scores) if whole else None,
        trend=_trend(found, scores) if whole else None,
        groups=[_groups(found, *each) for each in score_groups(found, scores).items()],
    )


def _spread(scores: Published) -> Figure:
    values = [each.cdqi for each in scores.result.transcripts if each.cdqi is not None]
    bins = 6 * min(max(isqrt(len(values)) // 2, 2), 8)
    counts, edges = np.histogram(np.round(values, 10), bins, scores.result.scale)
    heights = [
        Point((low + high) / 2, n, f"{figure(low)} to {figure(high)}: {counted(n, 'discussion')}")
        for n, low, high in zip(counts.tolist(), edges.tolist(), edges[1:].tolist(), strict=False)
    ]
    across = axis("C-DQI", range=scores.result.scale)
    caption = "Discussions by their index, over the whole scale."
    return bars("Distribution of the index", caption, heights, across, "Discussions")


def _categories(scores: Published, overall: Index) -> Figure:
    estimates = []
    for category in (scores.method.codebook.categories[at] for at in in_index(scores.stored)):
        means = (each.categories[category.id] for each in scores.result.transcripts)
        scale = category.values[0], category.values[-1]
        interval = mean_interval([mean for mean in means if mean is not None], scale)
        estimates.append(Estimate(category.name, overall.categories[category.id], interval))
    return intervals(
        "Mean level by category",
        "The mean over discussions, with its 95% interval.",
        {"Mean": estimates},
        axis("Mean level", range=scores.result.scale),
    )


def _level_shares(scores: Published) -> Figure | None:
    categories, declined = (
        scores.method.codebook.categories,
        scores.stored.has_status("not-applicable"),
    )
    values = sorted({value for category in categories for value in category.values})
    if len(values) > MOST_COLUMNS:
        return None
    shares = []
    for at, category in enumerate(categories):
        levels = scores.stored.levels[:, at]
        counts = [int((levels == v).sum()) if v in category.values else None for v in values]
        counts.append(int(declined[:, at].sum()))
        total = sum(filter(None, counts))
        shares.append([None if n is None or not total else 100 * n / total for n in counts])
    return grid(
        "How the levels were used",
        "The percentage of all models' answers at each level.",
        [category.name for category in categories],
        [*map(str, values), "N/A"],
        shares,
        digits=0,
        highest=100,
    )


def _trend(found: Findings, scores: Published) -> Figure | None:
    points = [
        Point(date[0], each.cdqi, f"{shown}, {date[0]}: {figure(each.cdqi)}", link("text", shown))
        for id_, each in found.indices.items()
        if each.cdqi is not None and (date := _DATE.match(found.fields[id_].get("date", "")))
        for shown in [found.people.transcript(id_)]
    ]
    if len({each.x for each in points}) < 2:
        return None
    yearly = len({str(each.x)[:4] for each in points}) > 2
    period, middle = ("year", "-07-01") if yearly else ("month", "-15")
    means = [
        Estimate(when, index.cdqi, index.interval)
        for (when,), index in by_field(found, scores, period).items()
        if when and _DATE.fullmatch(when + middle) and index.discussions > 1
    ]
    caption = "A dot for each discussion."
    caption += f" A diamond is the mean of a {period} with several, with its 95% interval." * bool(
        means
    )
    if undated := len(found.indices) - len(points):
        caption += f" Left out for want of a date or an index: {undated:,}."
    caption += " Click a dot to read its text."
    trend = scatter("The index over time", caption, points, {"type": "date"}, axis("C-DQI"))
    trend.data.append(joined_means("Mean", [each.label + middle for each in means], means))
    return trend


def _groups(found: Findings, fields: tuple[str, ...], groups: Groups) -> Figure:
    of_discussions = {name for own in found.fields.values() for name in own}.issuperset(fields)
    largest = set(sorted(groups, key=lambda each: -groups[each].words)[:_MOST_GROUPS_DRAWN])
    estimates = []
    for group, index in groups.items():
        values = {f: found.shown_value(f, v) for f, v in zip(fields, group, strict=True)}
        name = ", ".join(value or "unknown" for value in values.values())
        where = {heading(field): value or "" for field, value in values.items()}
        table = link("discussions", None, **where) if of_discussions else None
        if group in largest:
            estimates.append(
                Estimate(f"{name} ({index.discussions:,})", index.cdqi, index.interval, table)
            )
    caption = "Each group's mean and 95% interval, with its number of discussions in brackets."
    if any(index.discussions == 1 and index.interval for index in groups.values()):
        caption += " With one discussion, the interval is over its segments."
    if len(groups) > len(largest):
        caption += f" These are the {len(largest)} with most text, of {len(groups):,}."
    caption += " Click a dot to list them." * of_discussions
    title = f"The index by {' and '.join(fields)}"
    return intervals(title, caption, {"Mean": estimates}, axis("C-DQI"))
