"""What a validation is computed from, beside the scores: kept, so that it needs no model."""

from dataclasses import dataclass, field

from cdqi.store.study import StudyStore

_KIND = "validation-inputs"


@dataclass(frozen=True, slots=True)
class UnitCode:
    unit: str
    text_digest: str  # of the text when it was coded
    coder: str
    category: str
    level: float | None  # None is not applicable
    probability: float = 1  # that the unit was coded; only its ratio to the others' matters


@dataclass(frozen=True)
class Codes:
    source: str
    codes: list[UnitCode]
    frame: tuple[str, ...] | None = None  # the transcripts that they were drawn from; None is all
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Variant:
    """A sample of units, rated again after one change."""

    units: dict[str, str] = field(default_factory=dict)  # each one's text digest
    raters: tuple[str, ...] = ()
    statuses: list[list[list[int]]] = field(default_factory=list)  # units × categories × raters
    ranks: list[list[list[int]]] = field(default_factory=list)  # both as in `ScoreTable.cells`
    reason: str | None = None  # why some or all raters were not asked
    wordings: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ValidationInputs:
    judge: str | None = None  # None: the study's latest independent proxy
    file_codes: Codes | None = None  # None: those of `cdqi code`
    with_tuning: bool = False
    epsilon: float = 0.15  # what its authors advise for trained coders
    by: tuple[str, ...] = ()
    variants: dict[str, Variant] = field(default_factory=dict)  # by check

    def save(self, study: StudyStore, scores: str) -> None:
        study.results.save(_KIND, scores, self)


def stored_inputs(study: StudyStore, scores: str) -> ValidationInputs:
    return study.results.load(_KIND, ValidationInputs, scores) or ValidationInputs()
