"""What a study has stored, each part read when a page first needs it."""

from collections.abc import Sequence
from functools import cached_property

from cdqi.codebooks.schema import Certificate, Codebook
from cdqi.languages import language_name
from cdqi.report.exports.published import Published
from cdqi.report.exports.redaction import Redaction
from cdqi.report.pseudonyms import Pseudonyms
from cdqi.store.runs import Run
from cdqi.store.study import StudyStore
from cdqi.workflows import comparison
from cdqi.workflows.dynamics_result import DynamicsResult, stored_dynamics
from cdqi.workflows.grouping import discussion_fields
from cdqi.workflows.score_result import TranscriptScore
from cdqi.workflows.validation_result import Validation


class Findings:
    """Results are not redacted here: a page passes what it shows through `redaction`."""

    def __init__(
        self, study: StudyStore, scores: str | None, by: Sequence[str], pseudonyms: bool
    ) -> None:
        self.study = study
        self.by = [name.strip() for each in by for name in each.split(",") if name.strip()]
        self.spending = study.judgments.spending()
        scoring = (
            study.scorings.find(scores) if scores or self.by or study.scorings.names() else None
        )
        self.people = Pseudonyms.of(study) if pseudonyms else Pseudonyms()
        models = [
            *(each.model for each in self.spending),
            *(scoring.method.panel if scoring else ()),
        ]
        self.redaction = Redaction(self.people, models)
        self.scores = Published(study, scoring, self.redaction) if scoring else None

    def shown_value(self, field: str, value: str | None) -> str | None:
        """The same in a chart's group and in the table that the group leads to."""
        if value and field == "language":
            return language_name(value)
        return value and self.people.field(field, value)

    @cached_property
    def fields(self) -> dict[str, dict[str, str]]:
        """Of every transcript in the study."""
        return self.scores.grouping.discussions if self.scores else discussion_fields(self.study)

    @cached_property
    def indices(self) -> dict[str, TranscriptScore]:
        return {each.id: each for each in self.scores.result.transcripts} if self.scores else {}

    @cached_property
    def runs(self) -> dict[str, Run]:
        """The finished ones, the latest last."""
        found = map(self.study.runs.finished, self.study.runs.names())
        return {run.name: run for run in found if run}

    @cached_property
    def codebook(self) -> Codebook | None:
        """The one behind the scores, so that its verdict speaks of them; else the latest run's."""
        if self.scores:
            return self.scores.scoring.method.codebook
        latest = next(reversed(self.runs.values()), None)
        return latest.outcome.codebook if latest and latest.outcome else None

    @cached_property
    def certificate(self) -> Certificate | None:
        """None also when the wording has changed since."""
        if not (self.codebook and (certificate := self.codebook.certificate)):
            return None
        return certificate if certificate.wording == self.codebook.wording else None

    @cached_property
    def run(self) -> Run | None:
        """The run that gave `certificate`, if it was in this study."""
        for run in reversed(self.runs.values()):
            if self.certificate and run.gave(self.certificate):
                return run
        return None

    @property
    def validation(self) -> Validation | None:
        return self.scores.validation if self.scores else None

    @cached_property
    def comparison(self) -> comparison.Comparison | None:
        return self.study.results.load(comparison.KIND, comparison.Comparison)

    @cached_property
    def dynamics(self) -> DynamicsResult | None:
        return stored_dynamics(self.study)

    @cached_property
    def analysed(self) -> frozenset[str]:
        return frozenset(self.dynamics.transcripts.ids if self.dynamics else ())
