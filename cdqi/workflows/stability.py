"""How far levels moved in each check, and whether group differences survive. Pure computation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from cdqi.tools.human_agreement import consensus
from cdqi.tools.index import Index, discussion_index, in_index, mean_of_present
from cdqi.tools.mean_differences import mean_difference, mean_of_clustered
from cdqi.tools.reliability import measure_reliability
from cdqi.tools.scores import Floats, ScoreTable, blank_cells
from cdqi.tools.spearman import Difference
from cdqi.workflows.grouping import Group
from cdqi.workflows.validation_inputs import Variant
from cdqi.workflows.validation_result import ENSEMBLE, Check, GroupDifference, Stability, Survival

TITLES = {
    "order": "Levels in reverse order",
    "paraphrase": "Codebook paraphrased",
    "repeat": "Asked again",
    "names": "Speakers' names swapped",
    "parties": "Parties swapped",
    "mode": "Joint against isolated",
}
MOST_GROUPS = 6


def check_result(table: ScoreTable, name: str, variant: Variant) -> Check | None:
    """None once the scores no longer hold every text that was checked."""
    if not variant.raters:
        return Check(name, TITLES[name], 0, {}, variant.reason)
    row = {(unit.id, unit.text_digest): at for at, unit in enumerate(table.units)}
    if not all(key in row for key in variant.units.items()):
        return None
    own = table.rows([row[key] for key in variant.units.items()])
    columns = [table.raters.index(rater) for rater in variant.raters]
    # The scoring's first run and the variant stand side by side, as two runs of each rater.
    cells = blank_cells(len(own.units), len(own.categories), len(columns), 2)
    cells[..., 0] = own.cells[:, :, columns, 0]
    cells["status"][..., 1], cells["rank"][..., 1] = variant.statuses, variant.ranks
    both = replace(own, raters=variant.raters, cells=cells)
    chosen = {ENSEMBLE: list(range(len(columns)))} | {r: [at] for at, r in enumerate(both.raters)}
    raters = {rater: _stability(both, each) for rater, each in chosen.items()}
    failed = int(both.has_status("failed")[..., 1].sum())
    return Check(
        name, TITLES[name], len(own.units), raters, variant.reason, failed, variant.wordings
    )


def _stability(both: ScoreTable, raters: list[int]) -> Stability:
    counts = both.has_status("scored") | both.has_status("not-applicable")
    answered = (counts[..., 0] & counts[..., 1])[:, :, raters]
    levels = np.where(answered[..., None], both.levels[:, :, raters], np.nan)
    ratings, same = {}, []
    for at, (id_, layout) in enumerate(both.ratings().items()):
        nominal = layout.metric == "nominal"
        pair = np.column_stack(
            [consensus(levels[:, at, :, run], layout.levels, nominal) for run in (0, 1)]
        )
        ratings[id_] = replace(
            layout, scores=pair, not_applicable=np.isnan(pair), raters=("before", "after")
        )
        alike = (pair[:, 0] == pair[:, 1]) | np.isnan(pair).all(1)
        same += alike[answered[:, at].any(1)].tolist()
    alphas = {k: each.alpha for k, each in measure_reliability(ratings).categories.items()}
    overall = measure_reliability({k: ratings[k] for k in ratings if alphas[k] is not None})
    moved: Floats = (levels[..., 1] - levels[..., 0])[:, in_index(both)]
    shift = mean_of_clustered(
        mean_of_present(mean_of_present(moved, 1), 1), [unit.transcript for unit in both.units]
    )
    unchanged = sum(same) / len(same) if same else None
    return Stability(overall.alpha, overall.interval, alphas, unchanged, shift)


def group_differences(
    field: str, groups: Mapping[Group, Sequence[ScoreTable]]
) -> list[GroupDifference]:
    """Between each two of the largest groups, by the ensemble and by each model alone."""
    indices = {
        name: {each.units[0].transcript: discussion_index(each) for each in shares}
        for (name,), shares in groups.items()
        if name is not None
    }
    units = {name: sum(each.segments for each in own.values()) for name, own in indices.items()}
    largest = sorted(units, key=lambda name: -units[name])[:MOST_GROUPS]
    found = []
    for pair in combinations([name for name in indices if name in largest], 2):
        gap = _gap(indices[pair[0]], indices[pair[1]], None).value
        higher, lower = pair[::-1] if gap and gap < 0 else pair
        first, second = indices[higher], indices[lower]
        ensemble = _gap(first, second, None)
        models = {m: _gap(first, second, m) for m in next(iter(first.values())).models}
        verdict = _survival(ensemble, list(models.values()))
        found.append(GroupDifference(field, higher, lower, ensemble, models, verdict))
    return found


def _gap(first: Mapping[str, Index], second: Mapping[str, Index], model: str | None) -> Difference:
    def values(group: Mapping[str, Index]) -> dict[str, float]:
        given = {k: each.models[model] if model else each.cdqi for k, each in group.items()}
        return {id_: value for id_, value in given.items() if value is not None}

    return mean_difference(values(first), values(second))


def _survival(ensemble: Difference, models: Sequence[Difference]) -> Survival:
    signs = {each.sign for each in models}
    if ensemble.sign <= 0:
        return "reverses" if {1, -1} <= signs else "no clear difference"
    if any(each.value is not None and each.value < 0 for each in models):
        return "reverses"
    return "holds" if signs == {1} else "weakens"
