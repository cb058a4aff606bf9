"""Files that a corpus keeps around its sittings, read once however many sittings need them."""

from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path


def until_changed[T](read: Callable[[Path], T]) -> Callable[[Path], T]:
    """Keeps what was read from a file or folder for as long as it stays the same."""

    @lru_cache(maxsize=32)
    def remembered(path: Path, _changed: int, _size: int) -> T:
        return read(path)

    @wraps(read)
    def current(path: Path) -> T:
        try:
            status = path.stat()
        except OSError:
            return read(path)
        return remembered(path.absolute(), status.st_mtime_ns, status.st_size)

    return current


def corpus_folders(sitting: Path) -> list[Path]:
    """Corpora keep their lists beside the sittings, or above a folder for each year or term."""
    return list(sitting.resolve().parents)[:2]


def sitting_name(path: Path) -> str:
    """The name that all forms of one sitting share."""
    return path.stem.removesuffix(".ana").removesuffix("-ana")
