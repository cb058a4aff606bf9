"""Discussions' scores, held against the proxy and the DALiSM measures. Pure computation."""

from collections.abc import Iterable, Mapping

import numpy as np

from cdqi.tools.index import Index
from cdqi.tools.scores import Floats, ScoreTable
from cdqi.tools.spearman import Correlation, spearman
from cdqi.workflows.proxy_result import Proxy
from cdqi.workflows.validation_result import ProxyPoint, ProxyValidity


def proxy_validity(indices: Mapping[str, Index], table: ScoreTable, proxy: Proxy) -> ProxyValidity:
    """Over the table's discussions, of which there is at least one. `indices` may hold more."""
    words_a_turn = {id_: _words_a_turn(own) for id_, own in table.by_transcript()}
    indices = {id_: indices[id_] for id_ in words_a_turn}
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
        words=spearman(_column(words_a_turn.values()), means),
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


def _words_a_turn(discussion: ScoreTable) -> float:
    units = discussion.units
    turns = {at for unit in units for at in range(unit.first_turn, unit.last_turn + 1)}
    return sum(unit.words for unit in units) / len(turns)


def _column(values: Iterable[float | None]) -> Floats:
    return np.array(list(values), dtype=float)
