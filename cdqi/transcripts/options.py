"""What a user can say about how files are to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class ReadOptions:
    # A table's own headings, by what they hold: {"speaker": "Redner", "text": "Beitrag"}.
    columns: Mapping[str, str] = field(default_factory=dict)
    profiles: Sequence[Path] = ()  # profile files, tried before the built-in ones
