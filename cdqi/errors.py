"""Failures that a user can act on. Each message names the cause and the remedy."""


class CdqiError(Exception):
    """The job failed."""

    exit_code = 1


class InputError(CdqiError):
    """A file, option or setting cannot be used as given."""

    exit_code = 2


class Paused(CdqiError):
    """The job stopped with its work saved; the same command continues it."""

    exit_code = 4


class AwaitingReview(Paused):
    """An interactive run has paused for a person."""


class AwaitingBatch(Paused):
    """Some answers wait on a provider's batch. The job may go on to submit its other requests."""
