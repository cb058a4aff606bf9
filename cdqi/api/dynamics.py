"""Argument dynamics."""

from cdqi.api.base import StudyFolder


class DynamicsMethods(StudyFolder):
    pass
