"""The reasons for not reading a file that callers treat differently from other bad input."""

from cdqi.errors import InputError

PROFILE_REMEDY = "If it is a transcript, `cdqi profile` can work out its layout."


class Companion(InputError):
    """The file belongs to a corpus but is no transcript to add: a person list, say."""


class UnknownLayout(InputError):
    """The file is readable text or XML, but no profile fits it. A new profile could."""
