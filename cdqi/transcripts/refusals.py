"""The reasons for not reading a file that callers treat differently from other bad input."""

from cdqi.errors import InputError

PROFILE_REMEDY = "If it is a transcript, `cdqi profile` can work out its layout."
RELABEL_REMEDY = "this layout needs a profile, which `cdqi profile --anyway` can write."


class Companion(InputError):
    """The file belongs to a corpus but is no transcript to add: a person list, say."""


class UnknownLayout(InputError):
    """The file is readable text or XML, but no profile fits it. A new profile could."""
