"""The DALiSM view of one discussion."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cdqi.report.exports.redaction import Redaction
from cdqi.report.pages.figures import (
    Estimate,
    Figure,
    Json,
    axis,
    curve,
    intervals,
    label,
    rows_axis,
    whole_ticks,
)
from cdqi.report.pages.rendering import cell, heading, render
from cdqi.tools.dalism.evolution import Evolution
from cdqi.tools.dalism.measures import MEASURES, Measures
from cdqi.wording import counted, figure
from cdqi.workflows.dynamics_values import Argument, Discussion, Narrative

# Paul Tol's muted scheme, made for colour-blind readers.
_COLOURS = (
    "#332288",
    "#ddcc77",
    "#117733",
    "#cc6677",
    "#88ccee",
    "#882255",
    "#44aa99",
    "#999933",
    "#aa4499",
)
_SMALL, _OUTLIER = "#55606b", "#d5d9dd"
_BOX_PIXELS, _NAMES_PIXELS = 4, 170  # the least that can be seen and pointed at
_FIT_A_PHONE = 42

TIME_AXIS = axis("Course of the discussion", tickformat=".0%", range=[0, 1])
DISTANCE_AXIS = axis("Semantic distance")


def arguments_page(discussion: Discussion, redaction: Redaction, **about: Any) -> str:
    largest_first = sorted(discussion.narratives, key=lambda each: -len(each.arguments))
    markers = _markers(largest_first)
    evolution = discussion.evolution
    return render(
        "arguments",
        redaction,
        discussion=discussion,
        markers=markers,
        timeline=_timeline(discussion, markers, redaction) if discussion.arguments else None,
        least_width=_NAMES_PIXELS + _BOX_PIXELS * len(discussion.arguments),
        profile=_profile(discussion.measures) if discussion.measures else None,
        evolution=_evolution(evolution) if evolution and evolution.smoothed else None,
        **about,
    )


def _markers(largest_first: Sequence[Narrative]) -> dict[int | None, Json]:
    """No two narratives look alike, until the solid and the hollow boxes have run out."""
    looks = [(colour, colour) for colour in _COLOURS] + [("#ffffff", colour) for colour in _COLOURS]
    looks += [(_SMALL, _SMALL)] * len(largest_first)
    numbers = [None, *(each.number for each in largest_first)]
    return {
        number: {"color": fill, "line": {"color": edge, "width": 1.5 * (fill != edge)}}
        for number, (fill, edge) in zip(numbers, [(_OUTLIER, _OUTLIER), *looks], strict=False)
    }


def _timeline(
    discussion: Discussion, markers: Mapping[int | None, Json], redaction: Redaction
) -> Figure:
    speakers = list(dict.fromkeys(each.speaker for each in discussion.arguments))
    row = {speaker: at for at, speaker in enumerate(speakers)}
    by_narrative: dict[int | None, list[Argument]] = defaultdict(list)
    for each in discussion.arguments:
        by_narrative[each.narrative].append(each)
    data = [
        {
            "type": "bar",
            "name": f"Narrative {number}" if number else "In no narrative",
            "meta": number or 0,
            "x": [each.position + 1 for each in own],
            "base": [row[each.speaker] - 0.38 for each in own],
            "y": [0.76] * len(own),
            "width": 0.9,
            "marker": markers[number] if discussion.measures else {"color": _COLOURS[0]},
            "customdata": [f"argument-{each.position}" for each in own],
            "hoverinfo": "none",
        }
        for number, own in sorted(by_narrative.items(), key=lambda item: item[0] or 0)
    ]
    names = [label(redaction.people.speaker(speaker), 28, 1) for speaker in speakers]
    layout = {
        "height": 80
        + len(speakers) * (28 if len(speakers) < 12 else 22 if len(speakers) < 40 else 15),
        "barmode": "overlay",
        "xaxis": axis("Arguments, in the order made", range=[0.3, len(discussion.arguments) + 0.7])
        | whole_ticks(len(discussion.arguments))
        | {"showgrid": False},
        "yaxis": rows_axis(names),
    }
    caption = "A box for each argument. Point at one for its key point, and click to read it."
    caption += " Scroll sideways if it is cut off." * (len(discussion.arguments) > _FIT_A_PHONE)
    if silent := max(len(discussion.speakers) - len(speakers), 0):
        caption += f" Not shown: {counted(silent, 'speaker')} with no argument."
    return Figure("Who argued what, and when", caption, data, layout)


def _profile(measures: Measures) -> Figure:
    estimates = [Estimate(heading(name), getattr(measures, name)) for name in MEASURES]
    caption = "Intensity weighs structure, which comes from the narratives, with participation. "
    caption += measures.undefined or "It measures the variety of argument, and not its quality."
    profile = intervals("Intensity profile", caption, {"": estimates}, {"rangemode": "tozero"})
    figures = [cell(each.value) for each in estimates]
    profile.data[0] |= {"mode": "markers+text", "text": figures, "textposition": "middle right"}
    return replace(profile, layout=profile.layout | {"margin": {"r": 36}})


def _evolution(evolution: Evolution) -> Figure:
    raw = curve("Each window", evolution.time, evolution.distances)
    raw |= {"line": {"color": "#b9c2cb", "width": 1}}
    return Figure(
        "Evolution of the arguments",
        f"The spread of {evolution.window} neighbouring arguments: a rise is divergence. "
        f"Trend {figure(evolution.trend, 3)}, volatility {figure(evolution.volatility, 4)}.",
        [raw, curve("Smoothed", evolution.time, evolution.smoothed)],
        {"height": 324, "xaxis": TIME_AXIS, "yaxis": DISTANCE_AXIS, "showlegend": True},
    )
