"""A study's folder and what is kept where in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from cdqi.codebooks.files import save_codebook
from cdqi.codebooks.schema import Codebook
from cdqi.errors import CdqiError, InputError
from cdqi.store.corpus import Corpus
from cdqi.store.database import Database
from cdqi.store.judgments import Judgments
from cdqi.store.ledger import Ledger
from cdqi.store.results import Results
from cdqi.store.reviews import Reviews
from cdqi.store.runs import Runs
from cdqi.store.scorings import Scorings


class StudyStore:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        self.database_path = folder / "study.sqlite"
        self.index_path = folder / "index"
        if not create and not self.database_path.exists():
            raise InputError(
                f"There is no study in {folder}. Start one with `cdqi add PATH`, or name "
                "another folder with --study."
            )
        if folder.is_file():
            raise InputError(f"{folder} is a file. Give --study a folder.")
        folder.mkdir(parents=True, exist_ok=True)
        if create:
            settings_path(folder).touch()
        self.database = Database(self.database_path)
        self.corpus = Corpus(self.database)
        self.judgments = Judgments(self.database)
        self.ledger = Ledger(self.database)
        self.runs = Runs(self.database)
        self.reviews = Reviews(self.database)
        self.results = Results(self.database)
        self.scorings = Scorings(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    @contextmanager
    def long_run(self) -> Iterator[None]:
        lock = FileLock(self.folder / ".run.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise CdqiError(
                f"Another run is using {self.folder}. Wait for it to end, or name another "
                "folder with --study."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def codebook_path(self, name: str) -> Path:
        return self.folder / "codebooks" / f"{name}.yaml"

    def version_path(self, name: str, version: int) -> Path:
        return self.folder / "codebooks" / f"{name}.versions" / f"v{version}.yaml"

    def keep_version(self, codebook: Codebook) -> None:
        """Save the wording as it stands. These files are cdqi's record, and not for editing."""
        bare = codebook.model_copy(update={"calibration": (), "certificate": None})
        save_codebook(bare, self.version_path(codebook.name, codebook.version))

    def unused_name(self, stem: str) -> str:
        """A name that no earlier codebook has, and that cannot be taken for a built-in's."""
        taken = self.runs.names()
        names = (f"{stem}-{number}" for number in count(1))
        return next(n for n in names if n not in taken and not self.codebook_path(n).exists())


def settings_path(folder: Path) -> Path:
    return folder / "study.toml"
