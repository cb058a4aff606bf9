"""Stored scorings side by side. `cdqi compare` saves one in `study.results`."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

from cdqi.tools.agreement import DiscussionAgreement
from cdqi.tools.jackknife import Interval
from cdqi.workflows.frames import frame

if TYPE_CHECKING:
    from pandas import DataFrame

KIND = "comparison"
VERSUS = " vs "  # between the scorings in a comparison's name

Measure = Literal["alpha", "percent_pairwise", "spearman_rho", "standardized_alpha", "proxy_rho"]


@dataclass(frozen=True)
class CategoryAlpha:
    id: str
    name: str
    alpha: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Compared:
    """One scoring. Its agreement figures are means over its categories, unit by unit."""

    name: str
    codebook: str
    panel: tuple[str, ...]
    unit: str
    calibrated: bool
    units: int
    alpha: float | None
    interval: Interval | None  # 95%, of `alpha`
    undefined_reason: str | None
    percent_pairwise: float | None  # this and the next are shares, from 0 to 1
    percent_unanimous: float | None
    spearman_rho: float | None
    standardized_alpha: float | None  # with the models as items
    index_consistency: float | None  # standardized α with the categories as items
    by_discussion: DiscussionAgreement | None  # the same, on each model's mean for a discussion
    categories: list[CategoryAlpha]
    most_reliable: CategoryAlpha | None
    least_reliable: CategoryAlpha | None
    proxy_rho: float | None  # the ensemble's index against the proxy, over discussions
    proxy_interval: Interval | None
    proxy_rho_by_model: dict[str, float | None]


@dataclass(frozen=True)
class Difference:
    first: str
    second: str
    measure: Measure
    difference: float | None  # first minus second
    interval: Interval | None  # 95%, paired by transcript
    undefined_reason: str | None  # why the difference or its interval is None


@dataclass(frozen=True)
class Counterpart:
    scores: str
    id: str
    name: str
    similarity: float  # 1 for the same wording


@dataclass(frozen=True)
class CategoryOverlap:
    scores: str
    id: str
    name: str
    status: Literal["shared", "unique", "unknown"]  # unknown: another codebook's language differs
    counterparts: list[Counterpart]


@dataclass(frozen=True)
class Comparison:
    name: str
    transcripts: list[str]  # those that every scoring covers, without the drafting part
    proxy_judge: str | None
    proxy_means: dict[str, float]  # of the transcripts that every correlation is over
    scorings: list[Compared]
    differences: list[Difference]
    matched_by: Literal["words", "meaning"]
    categories: list[CategoryOverlap]
    notes: list[str]

    def to_frame(self) -> DataFrame:
        """A row for each scoring."""
        return frame([summary_row(each) for each in self.scorings])

    def differences_frame(self) -> DataFrame:
        return frame(list(map(asdict, self.differences)))

    def categories_frame(self) -> DataFrame:
        return frame(list(map(asdict, self.categories)))


def summary_row(each: Compared) -> dict[str, Any]:
    figures = ("percent_pairwise", "percent_unanimous", "spearman_rho", "standardized_alpha")
    row: dict[str, Any] = {"scores": each.name, "codebook": each.codebook, "alpha": each.alpha}
    row["alpha_low"], row["alpha_high"] = each.interval or (None, None)
    row |= {name: getattr(each, name) for name in (*figures, "index_consistency", "proxy_rho")}
    row["proxy_rho_low"], row["proxy_rho_high"] = each.proxy_interval or (None, None)
    for end, category in (("most", each.most_reliable), ("least", each.least_reliable)):
        row[f"{end}_reliable"] = category and category.id
        row[f"{end}_reliable_alpha"] = category and category.alpha
    return row
