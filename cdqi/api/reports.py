"""The HTML report."""

from cdqi.api.base import StudyFolder


class ReportMethods(StudyFolder):
    pass
