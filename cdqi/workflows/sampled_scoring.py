"""Scoring a growing sample, until each group's mean is as precise as was asked."""

from collections import defaultdict
from collections.abc import Sequence

from cdqi.store.scorings import Scoring
from cdqi.tools.sampling import GroupSample
from cdqi.tools.scores import ScoreTable
from cdqi.tools.split import draw_order
from cdqi.wording import counted
from cdqi.workflows.grouping import Group, Grouping
from cdqi.workflows.scorer import Scorer, units_of


class SampledScoring:
    def __init__(self, scorer: Scorer, scoring: Scoring, grouping: Grouping) -> None:
        self._scorer, self._scoring, self._grouping = scorer, scoring, grouping
        self._study, self._method = scorer.crew.study, scorer.method
        self._orders: dict[str, dict[Group, list[int]]] = {}
        self._asked: dict[str, set[int]] = defaultdict(set)
        self._tables: dict[str, ScoreTable] = {}

    def run(self) -> list[str]:
        """The ids of the transcripts that were read."""
        assert self._method.precision
        members: dict[Group, list[str]] = defaultdict(list)
        for id_ in sorted(self._scoring.transcripts, key=self._random):
            for group in self._groups(id_):
                members[group].append(id_)
        samples = {g: GroupSample(ids, self._method.precision) for g, ids in members.items()}
        while samples := {g: sample for g, sample in samples.items() if not sample.finished}:
            wanted = {
                group: {
                    id_: self._order(id_, group)[:depth] for id_, depth in sample.depths.items()
                }
                for group, sample in samples.items()
            }
            self._read([each for rows in wanted.values() for each in rows.items()])
            for group, rows in wanted.items():
                samples[group].advance(
                    [self._tables[id_].rows(each) for id_, each in rows.items()],
                    [len(self._order(id_, group)) for id_ in rows],
                )
        return sorted(self._tables)

    def _read(self, wanted: Sequence[tuple[str, list[int]]]) -> None:
        new = {
            id_ for id_, rows in wanted if id_ not in self._tables or set(rows) - self._asked[id_]
        }
        for id_, rows in wanted:
            self._asked[id_].update(rows)
        total = sum(map(len, self._asked.values()))
        self._scorer.crew.progress.step(f"Scoring a sample of {counted(total, self._method.unit)}")
        scorings = self._study.scorings
        for scored in self._scorer.rate_all(sorted(new), self._asked):
            scorings.save(self._scoring, scored)
            self._tables |= {each.id: scorings.table(self._scoring, [each.id]) for each in scored}

    def _groups(self, id_: str) -> list[Group]:
        """Only a speaker's group takes loading the transcript."""
        if self._grouping.splits_discussions:
            return list(self._shuffled(id_))
        return list(self._grouping.rows(id_, [0]))

    def _order(self, id_: str, group: Group) -> list[int]:
        return self._shuffled(id_).get(group, [])

    def _shuffled(self, id_: str) -> dict[Group, list[int]]:
        if id_ not in self._orders:
            units = units_of(self._study.corpus.get(id_), self._method)
            groups = self._grouping.rows(id_, [unit.first_turn for unit in units])
            self._orders[id_] = {
                group: sorted(rows, key=lambda row: self._random(units[row].id))
                for group, rows in groups.items()
            }
        return self._orders[id_]

    def _random(self, name: str) -> bytes:
        return draw_order(self._method.seed or 0, name)
