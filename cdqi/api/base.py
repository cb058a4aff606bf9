"""What every part of `Study` shares."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path

from cdqi.terms import Terms

AnyPath = str | PathLike[str]
Paths = AnyPath | Iterable[AnyPath]
Yes = bool | Callable[[], bool]


class StudyFolder:
    def __init__(
        self,
        folder: AnyPath = "study",
        *,
        half_price: bool = False,
        cluster: str | None = None,
        dry_run: bool = False,
    ) -> None:
        """With `dry_run`, a job raises `DryRun` where it would start to ask; see `forecast`."""
        self.folder = as_path(folder)
        self.half_price, self.cluster, self.dry_run = half_price, cluster, dry_run

    def _terms(self, yes: Yes, budget: float | None) -> Terms:
        confirm = yes if callable(yes) else lambda: yes
        return Terms(confirm, budget, self.dry_run, self.half_price, self.cluster)


def as_path(given: AnyPath) -> Path:
    return Path(given).expanduser()


def as_paths(given: Paths) -> list[Path]:
    return list(map(as_path, [given] if isinstance(given, str | PathLike) else given))


def several(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given
