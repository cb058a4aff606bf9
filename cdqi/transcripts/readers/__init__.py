"""One reader for each kind of format."""

from collections.abc import Callable
from dataclasses import dataclass

from cdqi.transcripts.documents import Document
from cdqi.transcripts.draft import USUAL_LEFT_OUT, Draft


@dataclass(frozen=True, slots=True)
class Reader:
    format: str
    recognises: Callable[[Document], bool]
    read: Callable[[Document], list[Draft]]
    usual_left_out: float = USUAL_LEFT_OUT
