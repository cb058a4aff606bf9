"""How far each cell of a batch has got. The file is only a view: the studies hold the work."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from cdqi.errors import InputError
from cdqi.workflows.batch_plan import Cell
from cdqi.workflows.frames import frame

if TYPE_CHECKING:
    from pandas import DataFrame

State = Literal["waiting", "running", "done", "paused", "failed"]


@dataclass
class CellStatus:
    cell: Cell
    state: State = "waiting"
    step: str | None = None  # the one that it is in, or stopped in
    message: str | None = None
    failed: int = 0  # judgments
    verdict: str | None = None
    sealed_alpha: float | None = None
    scores: str | None = None  # their name in the corpus's study
    alpha: float | None = None  # among the models, over the scored corpus
    cdqi: float | None = None
    interval: tuple[float, float] | None = None
    proxy_rho: float | None = None


@dataclass
class BatchResult:
    folder: Path
    cells: list[CellStatus]
    comparisons: dict[str, str] = field(default_factory=dict)  # by corpus: what became of it
    cost: float | None = 0  # of the last run; None if a price is unknown

    def to_frame(self) -> DataFrame:
        """A row for each cell."""
        return frame(
            asdict(each.cell) | {k: v for k, v in vars(each).items() if k != "cell"}
            for each in self.cells
        )


_RESULT = TypeAdapter(BatchResult)


def batch_lock(folder: Path) -> FileLock:
    return FileLock(folder / ".batch.lock", blocking=False)


def save_status(result: BatchResult) -> None:
    unfinished = result.folder / "status.tmp"
    unfinished.write_bytes(_RESULT.dump_json(result, indent=1, exclude={"folder"}))
    unfinished.replace(result.folder / "status.json")


def load_status(folder: Path, cells: Sequence[Cell]) -> BatchResult:
    """Of these cells, so that an edited plan shows its new ones as waiting."""
    path = folder / "status.json"
    if not path.is_file():
        raise InputError(f"No batch has run in {folder}. Run the command without --status.")
    saved = _RESULT.validate_python(json.loads(path.read_bytes()) | {"folder": folder})
    known = {each.cell: each for each in saved.cells}
    saved.cells = [known.get(cell, CellStatus(cell)) for cell in cells]
    try:
        with batch_lock(folder):
            for each in saved.cells:
                if each.state == "running":
                    each.state, each.message = "paused", "The run was stopped."
    except Timeout:
        pass  # it really is running
    return saved
