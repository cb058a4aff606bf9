"""A codebook: its wording, how far the models agree on it, and where they do not."""

from collections.abc import Sequence
from itertools import combinations

from cdqi.codebooks.schema import Category, Codebook
from cdqi.report.pages.figures import MOST_COLUMNS, Estimate, Figure, axis, grid, intervals
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.rendering import render
from cdqi.report.pages.revisions import revisions, rounds_figure
from cdqi.report.pages.samples import Sample, run_samples, scored_sample
from cdqi.store.runs import Run
from cdqi.tools.agreement import Agreement, CategoryAgreement, measure_agreement
from cdqi.tools.alpha import krippendorff_alpha
from cdqi.tools.coefficients import mean_of_defined
from cdqi.tools.decision import CATEGORY_FLOOR
from cdqi.tools.race import worst_disagreements
from cdqi.wording import figure

_CASES_A_CATEGORY = 5


def codebook_page(found: Findings, run: Run | None) -> str:
    """With no run, of the codebook behind the scores."""
    outcome = run.outcome if run else None
    if not (codebook := outcome.codebook if outcome else found.codebook):
        return render("missing", title="Codebook", lacks="codebook", command="cdqi induce")
    samples = run_samples(found, run) if run else []
    if not run and found.scores and found.scores.ids:
        samples = [scored_sample(found.scores)]
    shown = found.redaction.codebook(codebook)
    return render(
        "codebook",
        found.redaction,
        found=found,
        codebook=shown,
        run=run,
        rounds=rounds_figure(outcome) if outcome else None,
        revisions=revisions(found, codebook, outcome.trials if outcome else ()),
        **_agreement(found, shown, samples),
    )


def _agreement(found: Findings, codebook: Codebook, samples: Sequence[Sample]) -> dict[str, object]:
    if not samples or len(next(iter(samples[0].ratings.values())).raters) < 2:
        return {"agreement": None}
    measured = {each.name: measure_agreement(each.ratings) for each in samples}
    sample, agreement = samples[0], measured[samples[0].name]
    return {
        "agreement": agreement,
        "basis": sample.name,
        "alphas": _alphas(codebook, measured),
        "pairs": _pairs(sample, list(map(found.redaction.model, agreement.raters))),
        "confusion": {c.id: _confusion(c, agreement.categories[c.id]) for c in codebook.categories},
        "cases": [
            (category, sample.case(category.id, row))
            for category in codebook.categories
            for row in worst_disagreements(sample.ratings[category.id], _CASES_A_CATEGORY)
        ],
    }


def _alphas(codebook: Codebook, measured: dict[str, Agreement]) -> Figure:
    series = {
        name.capitalize(): [
            Estimate(c.name, each.categories[c.id].alpha, each.categories[c.id].interval)
            for c in codebook.categories
        ]
        + [Estimate("Mean", each.alpha, each.interval)]
        for name, each in measured.items()
    }
    caption = f"On {' and '.join(measured)}, with 95% intervals. 1 is full agreement, 0 is chance."
    if "tuning segments" in measured:
        caption += " The wording was fitted to the tuning segments, so their α flatters it."
    caption += " Levels are calibrated." * bool(codebook.calibration)
    threshold = codebook.certificate.threshold if codebook.certificate else None
    if threshold is not None:
        caption += f" The threshold is for the mean; a category needs {figure(CATEGORY_FLOOR)}."
    mark = None if threshold is None else (f"Threshold {threshold:g}", threshold)
    across = axis("Krippendorff's α", rangemode="tozero")
    return intervals("Agreement by category", caption, series, across, mark)


def _pairs(sample: Sample, models: Sequence[str]) -> Figure:
    values: list[list[float | None]] = [[None] * len(models) for _ in models]
    for first, second in combinations(range(len(models)), 2):
        values[first][second] = values[second][first] = mean_of_defined(
            krippendorff_alpha(each.scores[:, [first, second]], each.metric)
            for each in sample.ratings.values()
        )
    numbers = [str(number) for number in range(1, len(models) + 1)]
    return grid(
        "Agreement model by model",
        f"α of each pair on {sample.name}, averaged over the categories in which it is defined.",
        [
            f"{number}.\N{NO-BREAK SPACE}{model}"
            for number, model in zip(numbers, models, strict=True)
        ],
        numbers,
        values,
        digits=2,
        highest=1,
    )


def _confusion(category: Category, figures: CategoryAgreement) -> Figure | None:
    if not (figures.scored_units and 0 < len(figures.levels) <= MOST_COLUMNS):
        return None
    levels = list(map(str, category.values))
    return grid(
        f"Confusion between levels: {category.name}",
        "How often two models gave these two levels to one unit. The diagonal is agreement.",
        [f"Level {level}" for level in levels],
        levels,
        figures.confusion,
        digits=0,
        highest=max(map(max, figures.confusion)),
    )
