"""The figures of a comparison, from tables of scores alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import get_args

import numpy as np

from cdqi.store.scorings import Method
from cdqi.tools import paired
from cdqi.tools.agreement import measure_agreement
from cdqi.tools.index import Index, discussion_index
from cdqi.tools.scores import Floats, ScoreTable
from cdqi.tools.spearman import spearman, spearman_difference
from cdqi.workflows.comparison import CategoryAlpha, Compared, Difference, Measure


@dataclass(frozen=True)
class Entry:
    name: str
    method: Method
    table: ScoreTable

    @property
    def rated(self) -> set[str]:
        """The transcripts in which something has a level."""
        rows = np.flatnonzero(self.table.has_status("scored").any((1, 2, 3)))
        return {self.table.units[at].transcript for at in rows}

    def within(self, transcripts: Sequence[str]) -> Entry:
        wanted = set(transcripts)
        rows = [at for at in self.table.asked if self.table.units[at].transcript in wanted]
        return Entry(self.name, self.method, self.table.rows(rows))


@dataclass(frozen=True)
class SideBySide:
    scorings: list[Compared]
    differences: list[Difference]
    proxy_means: dict[str, float]  # of the transcripts that have an index in every scoring


def side_by_side(
    entries: Sequence[Entry], transcripts: Sequence[str], proxy: Mapping[str, float]
) -> SideBySide:
    """Every entry must have rated all of `transcripts`."""
    entries = [each.within(transcripts) for each in entries]
    indices = [
        {id_: discussion_index(own) for id_, own in e.table.by_transcript()} for e in entries
    ]
    means = {
        id_: proxy[id_]
        for id_ in transcripts
        if id_ in proxy and all(each[id_].cdqi is not None for each in indices)
    }
    judged = _column(list(means.values()))
    against = [[each[id_] for id_ in means] for each in indices]
    rows = [_compared(e, own, judged) for e, own in zip(entries, against, strict=True)]
    if len(entries) < 2:
        return SideBySide(rows, [], means)

    groups = paired.transcript_groups(transcripts, max(len(e.table.units) for e in entries))
    resampled = [paired.resample_agreement(each.table.ratings(), groups) for each in entries]
    pairs, differences = list(combinations(range(len(entries)), 2)), []
    for measure, (a, b) in product(get_args(Measure), pairs):
        if measure == "proxy_rho" and not means:
            continue
        names = rows[a].name, rows[b].name
        if lacking := [rows[at].name for at in (a, b) if getattr(rows[at], measure) is None]:
            reason = f"the figure is undefined for {' and '.join(lacking)}"
            differences.append(Difference(*names, measure, None, None, reason))
            continue
        gap = getattr(rows[a], measure) - getattr(rows[b], measure)
        if measure == "proxy_rho":
            found = spearman_difference(_ensemble(against[a]), _ensemble(against[b]), judged)
            outcome = found.interval, None if found.interval else paired.NO_SPREAD
        else:
            outcome = paired.paired_interval(gap, resampled[a][measure], resampled[b][measure])
        differences.append(Difference(*names, measure, gap, *outcome))
    return SideBySide(rows, differences, means)


def _compared(entry: Entry, indices: Sequence[Index], judged: Floats) -> Compared:
    method, agreement = entry.method, measure_agreement(entry.table.ratings())
    categories = [
        CategoryAlpha(each.id, each.name, own.alpha, own.interval)
        for each in method.codebook.categories
        for own in [agreement.categories[each.id]]
    ]
    ranked = sorted((c for c in categories if c.alpha is not None), key=lambda c: c.alpha or 0)
    correlation = spearman(_ensemble(indices), judged)
    return Compared(
        name=entry.name,
        codebook=f"{method.codebook.name}@{method.codebook.version}",
        panel=method.panel,
        unit=method.unit,
        calibrated=bool(method.codebook.calibration),
        units=agreement.units,
        alpha=agreement.alpha,
        interval=agreement.interval,
        undefined_reason=agreement.undefined_reason,
        percent_pairwise=agreement.percent_pairwise,
        percent_unanimous=agreement.percent_unanimous,
        spearman_rho=agreement.spearman_rho,
        standardized_alpha=agreement.standardized_alpha,
        index_consistency=agreement.index_consistency,
        by_discussion=agreement.by_discussion,
        categories=categories,
        most_reliable=ranked[-1] if ranked else None,
        least_reliable=ranked[0] if ranked else None,
        proxy_rho=correlation.rho,
        proxy_interval=correlation.interval,
        proxy_rho_by_model={
            model: spearman(_column([i.models[model] for i in indices]), judged).rho
            for model in method.panel
            if len(judged)
        },
    )


def _ensemble(indices: Sequence[Index]) -> Floats:
    return _column([index.cdqi for index in indices])


def _column(values: Sequence[float | None]) -> Floats:
    return np.array(values, dtype=float)
