"""The HTML report."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cdqi.api.base import AnyPath, StudyFolder, as_path, several

if TYPE_CHECKING:
    from cdqi.report.pages.writing import ReportFile

MEGABYTES = 14.5


class ReportMethods(StudyFolder):
    def report(
        self,
        output: AnyPath = "report.html",
        *,
        scores: str | None = None,
        by: str | Sequence[str] = (),
        pseudonyms: bool = False,
        megabytes: float = MEGABYTES,
    ) -> ReportFile:
        """Write one HTML file that opens offline. It replaces only an earlier report.

        Discussions' texts are included until the file reaches `megabytes`. No model is asked.
        """
        from cdqi.report.pages.writing import write_report

        return write_report(
            self.folder, as_path(output), scores, several(by), pseudonyms, megabytes
        )
