"""Discussions' scores, held against the proxy and the DALiSM measures. Pure computation."""

from collections.abc import Iterable, Mapping

import numpy as np

from cdqi.tools.index import Index
from cdqi.tools.scores import Floats
from cdqi.tools.spearman import Correlation, spearman
from cdqi.workflows.proxy_result import Proxy
from cdqi.workflows.validation_result import ProxyPoint, ProxyValidity


def proxy_validity(
    indices: Mapping[str, Index], words_a_turn: Mapping[str, float], proxy: Proxy
) -> ProxyValidity:
    """`indices` and `words_a_turn` are by discussion, and the first is not empty."""
    means, first = _column(proxy.means.get(id_) for id_ in indices), next(iter(indices.values()))
    own, cdqi = indices.values(), _column(each.cdqi for each in indices.values())
    chances = _column(
        each.probability if (each := proxy.discussions.get(id_)) else None for id_ in indices
    )
    return ProxyValidity(
        judge=proxy.judge,
        ensemble=spearman(cdqi, means),
        models={m: spearman(_column(i.models[m] for i in own), means) for m in first.models},
        categories={
            c: spearman(_column(i.categories[c] for i in own), means) for c in first.categories
        },
        words=spearman(_column(words_a_turn[id_] for id_ in indices), means),
        by_probability=spearman(cdqi, chances) if np.isfinite(chances).any() else None,
        points=[ProxyPoint(id_, each.cdqi, proxy.means.get(id_)) for id_, each in indices.items()],
    )


def dynamics_correlations(
    indices: Mapping[str, Index], measures: Mapping[str, Mapping[str, float | None]]
) -> dict[str, dict[str, Correlation]]:
    """By category, with `cdqi` for the index, and then by measure. `measures` is by discussion."""
    if not (ids := [id_ for id_ in indices if id_ in measures]):
        return {}
    scores = [indices[id_].categories | {"cdqi": indices[id_].cdqi} for id_ in ids]
    columns = {name: _column(measures[id_][name] for id_ in ids) for name in measures[ids[0]]}
    return {
        category: {
            name: spearman(_column(each[category] for each in scores), column)
            for name, column in columns.items()
        }
        for category in scores[0]
    }


def _column(values: Iterable[float | None]) -> Floats:
    return np.array(list(values), dtype=float)
