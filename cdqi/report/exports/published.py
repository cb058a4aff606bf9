"""One stored scoring as it may be shown to others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cdqi.errors import InputError
from cdqi.report.exports.answers import Answer, unit_answers
from cdqi.report.exports.redaction import Redaction
from cdqi.store.scorings import Scoring
from cdqi.store.study import StudyStore
from cdqi.tools.agreement import Agreement, measure_agreement
from cdqi.tools.scores import Unit
from cdqi.workflows.coding_files import spelled_out
from cdqi.workflows.grouping import Grouping
from cdqi.workflows.score_result import ScoreResult, require_representative, score_result
from cdqi.workflows.validation_figures import current_validation
from cdqi.workflows.validation_result import Validation


@dataclass(frozen=True)
class UnitRecord:
    unit: Unit
    text: str | None
    group: list[str | None]  # a value for each field that results are grouped by
    answers: list[Answer]


class Published:
    """`method` and `table` are redacted; `scoring`, `stored` and `result` are not."""

    def __init__(
        self, study: StudyStore, scoring: Scoring, redaction: Redaction, by: Sequence[str] = ()
    ) -> None:
        self.study, self.scoring, self.redaction = study, scoring, redaction
        self.stored = study.scorings.table(scoring)
        self.method, self.table = redaction.method(scoring.method), redaction.table(self.stored)
        self.ids = self.stored.transcripts
        self.grouping = Grouping(study, by, scoring.method.unit, scoring.transcripts)
        require_representative(scoring, self.grouping)
        if hidden := list(filter(redaction.people.hides, self.grouping.fields)):
            raise InputError(f"--pseudonyms hides the field {hidden[0]}. Use --by speaker instead.")

    @cached_property
    def result(self) -> ScoreResult:
        return score_result(self.study, self.scoring, self.grouping)

    @cached_property
    def agreement(self) -> Agreement:
        return measure_agreement(self.table.ratings())

    @cached_property
    def validation(self) -> Validation | None:
        return current_validation(self.study, self.scoring)

    @cached_property
    def reported_models(self) -> dict[str, list[str]]:
        """The ids that servers gave with these very judgments."""
        found: dict[int, set[str]] = defaultdict(set)
        for id_ in self.ids:
            keys = self.study.scorings.judgment_keys(self.scoring, id_)
            for rater in range(len(self.method.panel)):
                answered = self.study.judgments.answered(keys[:, :, rater].ravel().tolist())
                found[rater] |= {reported for _, reported in answered.values() if reported}
        return {
            model: sorted(set(map(self.redaction.model_id, found[at])))
            for at, model in enumerate(self.method.panel)
        }

    def answers(self) -> Iterator[tuple[int, Unit, list[Answer]]]:
        """Each unit with its row in `table`."""
        for row, _, answers in unit_answers(self.study, self.scoring, self.stored, self.redaction):
            yield row, self.table.units[row], answers

    def texts(self) -> Iterator[str]:
        for _, own in self.stored.by_transcript():
            for text in self.study.scorings.texts(own.units):
                yield spelled_out(self.redaction.people.excerpt(text))

    def label(self, group: Sequence[str | None]) -> list[str | None]:
        shown = self.redaction.people.field
        fields = zip(self.grouping.fields, group, strict=True)
        return [value and shown(name, value) for name, value in fields]

    def records(self) -> Iterator[UnitRecord]:
        parts = zip(self.answers(), self.texts(), self.labels(), strict=True)
        return (UnitRecord(unit, text, group, answers) for (_, unit, answers), text, group in parts)

    def labels(self) -> Iterator[list[str | None]]:
        """The group of each unit."""
        for id_, own in self.stored.by_transcript():
            groups = self.grouping.rows(id_, [unit.first_turn for unit in own.units])
            labels = {at: self.label(group) for group, rows in groups.items() for at in rows}
            yield from (labels[at] for at in range(len(own.units)))
