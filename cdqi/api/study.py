"""`cdqi.Study`, put together from a part for each job."""

from typing import Any

from cdqi.api.batch import BatchMethods
from cdqi.api.coding import CodingMethods
from cdqi.api.corpus import CorpusMethods
from cdqi.api.dynamics import DynamicsMethods
from cdqi.api.exports import ExportMethods
from cdqi.api.induction import InductionMethods
from cdqi.api.reliability import ReliabilityMethods
from cdqi.api.reports import ReportMethods
from cdqi.api.scoring import ScoringMethods
from cdqi.api.validation import ValidationMethods
from cdqi.terms import DryRun, Forecast


class Study(
    CorpusMethods,
    InductionMethods,
    CodingMethods,
    ReliabilityMethods,
    ScoringMethods,
    ValidationMethods,
    ExportMethods,
    DynamicsMethods,
    ReportMethods,
    BatchMethods,
):
    """A folder with transcripts, papers, judgments and codebooks."""

    def forecast(self, job: str, *args: Any, **options: Any) -> Forecast:
        """What the method named `job` would take with these arguments. No model is asked."""
        rehearsal = Study(
            self.folder, half_price=self.half_price, cluster=self.cluster, dry_run=True
        )
        try:
            getattr(rehearsal, job)(*args, **options)
        except DryRun as stopped:
            return stopped.forecast
        return Forecast((), 0, 0, 0, 0, 0, None)
