"""Comparing codebooks, and exporting results."""

from cdqi.api.base import StudyFolder


class ExportMethods(StudyFolder):
    pass
