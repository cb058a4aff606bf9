"""Argument dynamics over the corpus, and against another."""

from collections.abc import Sequence

import numpy as np

from cdqi.report.pages.arguments import DISTANCE_AXIS, TIME_AXIS
from cdqi.report.pages.figures import Estimate, Figure, band, curve, intervals
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.rendering import heading, render
from cdqi.tools.dalism.differences import Sample, difference
from cdqi.tools.dalism.measures import MEASURES
from cdqi.workflows.dynamics_overview import Tally
from cdqi.workflows.dynamics_result import Corpus

_LISTED = 12


def dynamics_page(found: Findings) -> str:
    if not (dynamics := found.dynamics):
        return render(
            "missing", title="Argument dynamics", lacks="arguments", command="cdqi dynamics"
        )
    if compared := dynamics.comparison:
        corpora = [compared.first, compared.second]
        differences = compared.differences
    else:
        tally = Tally("This corpus", dynamics.transcripts)
        corpora = [tally.corpus()]
        differences = [difference(name, values, []) for name, values in tally.figures.items()]
    names = [
        f"{letter}: " * bool(compared) + found.people.text(found.redaction.message(corpus.name))
        for letter, corpus in zip("AB", corpora, strict=False)
    ]
    measured = [each for each in differences if each.measure in MEASURES]
    sides = [
        [_mean(d.measure, d.first) for d in measured],
        [_mean(d.measure, d.second) for d in measured],
    ]
    return render(
        "dynamics",
        found.redaction,
        dynamics=dynamics,
        names=names,
        listed=dynamics.transcripts[:_LISTED],
        titles={id_: fields.get("title") for id_, fields in found.fields.items()},
        profile=_profile(dict(zip(names, sides, strict=False))) if measured else None,
        evolution=_evolution(names, corpora) if any(each.curve for each in corpora) else None,
    )


def _mean(measure: str, sample: Sample) -> Estimate:
    mean, sd = sample.mean, sample.sd
    reach = None if mean is None or sd is None else (mean - sd, mean + sd)
    return Estimate(heading(measure), mean, reach)


def _profile(series: dict[str, list[Estimate]]) -> Figure:
    caption = "The mean over discussions, and one standard deviation to each side."
    return intervals("Intensity profile", caption, series, {"rangemode": "tozero"})


def _evolution(names: Sequence[str], corpora: Sequence[Corpus]) -> Figure:
    data = []
    for at, (name, corpus) in enumerate(zip(names, corpora, strict=True)):
        time = np.linspace(0, 1, len(corpus.curve)).tolist()
        data += [band(time, corpus.curve, corpus.curve_sd, at)] if corpus.curve_sd else []
        data.append(curve(name, time, corpus.curve, at))
    return Figure(
        "Evolution of the arguments",
        "How far apart neighbouring arguments are: the mean over discussions, and one standard "
        "deviation to each side. A rise is divergence.",
        data,
        {"height": 400, "xaxis": TIME_AXIS, "yaxis": DISTANCE_AXIS, "showlegend": len(names) > 1},
    )
