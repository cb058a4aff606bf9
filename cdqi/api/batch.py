"""Whole experiments from a plan."""

from cdqi.api.base import StudyFolder


class BatchMethods(StudyFolder):
    pass
