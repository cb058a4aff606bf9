"""The HTML report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cdqi.api.base import AnyPath, StudyFolder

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

        fields = [by] if isinstance(by, str) else by
        path = Path(output).expanduser()
        return write_report(self.folder, path, scores, fields, pseudonyms, megabytes)
