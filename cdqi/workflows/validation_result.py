"""The evidence on whether one scoring is valid."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from cdqi.tools.alt_test import AltTest
from cdqi.tools.corrected_means import CorrectedMean
from cdqi.tools.human_agreement import Match
from cdqi.tools.spearman import Correlation, Difference
from cdqi.workflows.frames import frame

if TYPE_CHECKING:
    from pandas import DataFrame

VALIDATION = "validation"  # the kind in `study.results`; the name is the scoring's
ENSEMBLE = "ensemble"

Survival = Literal["holds", "weakens", "reverses", "no clear difference"]


@dataclass(frozen=True)
class ProxyPoint:
    transcript: str
    cdqi: float | None
    proxy: float | None


@dataclass(frozen=True)
class ProxyValidity:
    """Correlations over discussions."""

    judge: str
    ensemble: Correlation
    models: dict[str, Correlation]
    categories: dict[str, Correlation]
    words: Correlation  # of words a turn with the proxy
    by_probability: Correlation | None  # with an in-process judge's mean probability of a 1
    points: list[ProxyPoint]


@dataclass(frozen=True)
class HumanPoint:
    unit: str
    people: float  # the coders' mean; in a nominal category, their commonest level
    model: float | None  # the ensemble's, likewise
    words: int


@dataclass(frozen=True)
class CategoryValidity:
    name: str
    units: int  # to which people gave a level
    ensemble: Match
    models: dict[str, Match]
    people: Match | None  # with each other; None with a single coder
    words: Match  # the word-count baseline
    over_words: Difference  # the ensemble's ρ less the size of the baseline's, paired
    alt_test: AltTest  # of the ensemble
    model_alt_tests: dict[str, AltTest]
    mean: CorrectedMean | None  # None in a nominal category
    applicability_disputes: int  # units that only the people or only the models would rate
    points: list[HumanPoint]
    unanswered: int = 0  # of `units`, those with no answer from any model: failed, or not sampled
    constant_passes: bool = False  # whether always giving one level would pass the alt-test too


@dataclass(frozen=True)
class HumanValidity:
    source: str  # a file's name, or "cdqi code"
    coders: tuple[str, ...]
    units: int
    includes_tuning: bool  # true if the critic may have used some of these codes
    epsilon: float  # of the alternative-annotator test
    categories: dict[str, CategoryValidity]
    index: CorrectedMean | None  # the corrected C-DQI; None unless every category has a mean


@dataclass(frozen=True)
class Stability:
    """Of one rater's levels, before and after a change that should not matter."""

    alpha: float | None  # the mean over the categories in which it is defined
    alpha_interval: tuple[float, float] | None
    categories: dict[str, float | None]  # α; None where every level is the same
    unchanged: float | None  # the share of answers, not-applicable ones included
    shift: Difference  # of the mean level


@dataclass(frozen=True)
class Check:
    name: str  # order, paraphrase, repeat, names, parties or mode
    title: str
    units: int
    raters: dict[str, Stability]  # by model, and ENSEMBLE; empty if the check does not apply
    reason: str | None = None  # why it does not apply, to some models or to all
    failed: int = 0
    wordings: dict[str, str] = field(default_factory=dict)  # the paraphrases, by category


@dataclass(frozen=True)
class GroupDifference:
    """The C-DQI of the `higher` group less that of the `lower`, by the ensemble's order."""

    field: str
    higher: str
    lower: str
    ensemble: Difference
    models: dict[str, Difference]
    verdict: Survival


@dataclass(frozen=True)
class Validation:
    name: str  # of the scoring
    codebook: str
    panel: tuple[str, ...]
    discussions: int
    left_out: tuple[str, ...]  # drafting transcripts
    proxy: ProxyValidity | None
    human: HumanValidity | None
    checks: list[Check]
    groups: list[GroupDifference]
    dynamics: dict[str, dict[str, Correlation]]  # by category, then by DALiSM measure
    summary: list[str]
    notes: list[str]
    failures: dict[str, int] = field(default_factory=dict)  # by model and cause
    requests: int = 0  # this and the next are of the run that returned the result
    cost: float | None = 0
    basis: str = ""  # a digest of what it was computed from, for `current_validation`

    def to_frame(self) -> DataFrame:
        """A row for each standard (people or the proxy), category and rater."""
        rows = []
        for id_, each in (self.human.categories if self.human else {}).items():
            others = {"people": each.people, "word count": each.words}
            for rater, match in {ENSEMBLE: each.ensemble, **each.models, **others}.items():
                if match:
                    alpha = _with_interval("alpha", match.alpha, match.alpha_interval)
                    rows.append(_row("people", id_, rater, match.correlation) | alpha)
        if proxy := self.proxy:
            raters = {ENSEMBLE: proxy.ensemble, **proxy.models, "word count": proxy.words}
            rows += [_row("proxy", "cdqi", rater, each) for rater, each in raters.items()]
            rows += [_row("proxy", id_, ENSEMBLE, each) for id_, each in proxy.categories.items()]
        return frame(rows)

    def means_frame(self) -> DataFrame:
        """A row for each corrected mean."""
        human = self.human
        means = [(id_, each.mean) for id_, each in human.categories.items()] if human else []
        return frame(
            {"category": id_, "codes": mean.codes, "model": mean.model}
            | _with_interval("corrected", mean.corrected, mean.interval)
            | _with_interval("people_only", mean.people_only, mean.people_only_interval)
            for id_, mean in (*means, ("cdqi", human.index if human else None))
            if mean
        )


def _row(standard: str, category: str, rater: str, found: Correlation) -> dict[str, Any]:
    names = {"standard": standard, "category": category, "rater": rater, "n": found.n}
    return names | _with_interval("rho", found.rho, found.interval) | {"p": found.p}


def _with_interval(
    name: str, value: float | None, interval: tuple[float, float] | None
) -> dict[str, Any]:
    low, high = interval or (None, None)
    return {name: value, f"{name}_low": low, f"{name}_high": high}
