"""The proxy, and the checks of validity."""

from cdqi.api.base import StudyFolder


class ValidationMethods(StudyFolder):
    pass
