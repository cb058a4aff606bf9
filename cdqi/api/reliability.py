"""Agreement among raters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cdqi.api.base import AnyPath, StudyFolder, as_path

if TYPE_CHECKING:
    from cdqi.tools.agreement import Agreement
    from cdqi.tools.ratings import Metric


@dataclass(frozen=True)
class StudyAgreement:
    source: str  # the codebook, the part, and whether scores are calibrated or reused
    figures: Agreement


def agreement(
    ratings: AnyPath, level: Metric = "ordinal", order: Sequence[str] | None = None
) -> Agreement:
    """The reliability of a `unit,rater,category,score` table."""
    from cdqi.tools.agreement import measure_agreement
    from cdqi.workflows.ratings_file import read_ratings

    return measure_agreement(read_ratings(as_path(ratings), level, order))


class ReliabilityMethods(StudyFolder):
    def agreement(
        self, codebook: str | None = None, part: str = "sealed", level: Metric | None = None
    ) -> StudyAgreement:
        """The reliability of the run that made `codebook`, or of the latest run."""
        from cdqi.store.study import StudyStore
        from cdqi.tools.agreement import measure_agreement
        from cdqi.workflows.agreement import study_ratings

        with StudyStore(self.folder) as study:
            source, ratings = study_ratings(study, codebook, part, level)
        return StudyAgreement(source, measure_agreement(ratings))
