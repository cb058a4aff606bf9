"""The scores against people and the proxy, and codebooks side by side."""

from collections.abc import Sequence
from random import Random

from cdqi.report.pages.figures import Estimate, Figure, Point, axis, intervals, scatter
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.rendering import link, render
from cdqi.tools.spearman import Correlation
from cdqi.wording import counted, figure
from cdqi.workflows.comparison import Comparison
from cdqi.workflows.validation_result import CategoryValidity, HumanValidity, ProxyValidity

_JITTER = 0.08
_MEASURES = {
    "alpha": "α",
    "percent_pairwise": "Agreement",
    "spearman_rho": "ρ between models",
    "standardized_alpha": "Standardized α",
    "proxy_rho": "ρ with the proxy",
}


def validity_page(found: Findings) -> str:
    validation, comparison = found.validation, found.comparison
    proxy, human = (validation.proxy, validation.human) if validation else (None, None)
    return render(
        "validity",
        found.redaction,
        scored=bool(found.scores),
        validation=validation,
        names={each.id: each.name for each in found.codebook.categories} if found.codebook else {},
        proxy_figures=[_against_proxy(found, proxy), _proxy_rhos(found, proxy)] if proxy else [],
        human_figures=_human_figures(found, human) if human else [],
        comparison=comparison,
        compared=_compared(comparison) if comparison else None,
        measures=_MEASURES,
    )


def _against_proxy(found: Findings, proxy: ProxyValidity) -> Figure:
    points = [
        Point(each.proxy, each.cdqi, f"{shown}: {figure(each.cdqi)}", link("text", shown))
        for each in proxy.points
        if each.proxy is not None and each.cdqi is not None
        for shown in [found.people.transcript(each.transcript)]
    ]
    caption = "A dot for each discussion. Click one to read its text."
    across = axis("Share of exchanges that the judge rated good")
    return scatter("C-DQI against the proxy", caption, points, across, axis("C-DQI"))


def _proxy_rhos(found: Findings, proxy: ProxyValidity) -> Figure:
    models = {found.redaction.model(name): each for name, each in proxy.models.items()}
    rows = {"Ensemble": proxy.ensemble, **models, "Words a turn": proxy.words}
    return intervals(
        "Correlation with the proxy",
        f"Over {counted(proxy.ensemble.n, 'discussion')}, with 95% intervals. Words a turn is "
        "what length alone achieves.",
        {"ρ": [_rho(name, each) for name, each in rows.items()]},
        axis("Spearman's ρ", range=[-1, 1]),
        ("", 0),
    )


def _human_figures(found: Findings, human: HumanValidity) -> list[Figure]:
    ordered = [each for each in human.categories.values() if each.mean]
    series = {
        "Ensemble": [_rho(each.name, each.ensemble.correlation) for each in ordered],
        "Word count": [_rho(each.name, each.words.correlation) for each in ordered],
    }
    caption = "With 95% intervals. Word count is what length alone achieves."
    across = axis("Spearman's ρ", range=[-1, 1])
    rhos = intervals("Correlation with people's codes", caption, series, across, ("", 0))
    levels = {each.id: each.values for each in found.codebook.categories} if found.codebook else {}
    each_category = [_against_people(found, c, levels[id_]) for id_, c in human.categories.items()]
    return [rhos] * bool(ordered) + each_category


def _against_people(found: Findings, category: CategoryValidity, levels: Sequence[int]) -> Figure:
    draw, points = Random(0), []
    for each in category.points:
        if each.model is None:
            continue
        id_, _, index = each.unit.rpartition("#")
        if each.unit in found.indices or id_ not in found.indices:
            id_, index = each.unit, ""
        shown = found.people.transcript(id_)
        x, y = (round(v + draw.uniform(-_JITTER, _JITTER), 3) for v in (each.people, each.model))
        said = f"{shown}: people {figure(each.people)}, models {figure(each.model)}"
        text = link("text", shown, at=f"unit-{index}") if id_ in found.indices else None
        points.append(Point(x, y, said, text))
    caption = "A dot for each coded unit, moved a little so that all show. Click one to read it."
    title = f"Models against people: {category.name}"
    scale = {"range": [levels[0] - 0.3, levels[-1] + 0.3], "tickvals": list(levels)}
    across, up = axis("People's level", **scale), axis("Models' level", **scale)
    return scatter(title, caption, points, across, up)


def _compared(comparison: Comparison) -> Figure:
    rows = comparison.scorings
    series = {"α between models": [Estimate(s.name, s.alpha, s.interval) for s in rows]}
    if comparison.proxy_judge:
        series["ρ with the proxy"] = [Estimate(s.name, s.proxy_rho, s.proxy_interval) for s in rows]
    shared = counted(len(comparison.transcripts), "transcript")
    caption = f"On the {shared} that all of them scored, with 95% intervals."
    across = axis(" and ".join(series), rangemode="tozero")
    return intervals("Codebooks compared", caption, series, across)


def _rho(name: str, found: Correlation) -> Estimate:
    return Estimate(name, found.rho, found.interval)
