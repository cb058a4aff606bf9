"""A plan file, and the cells of its matrix."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from cdqi.errors import InputError
from cdqi.store.settings import Section, Settings
from cdqi.text import read_text
from cdqi.workflows.checks import chosen_checks

MOST_CELLS = 1000
_SHIPPED = Path(__file__).parents[1] / "plans"

type Several[T] = Annotated[
    tuple[T, ...], BeforeValidator(lambda v: v if isinstance(v, list) else [v])
]
FolderName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]{0,60}$")]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class CorpusPlan(Section):
    paths: Several[Path] = ()
    papers: Several[Path] = ()
    speakers: Several[Path] = ()
    metadata: Several[Path] = ()
    human: Path | None = None
    setting: str | None = None
    where: Several[str] = ()
    keywords: Several[str] = ()
    sample: Annotated[int, Field(ge=1)] | None = None
    stratify: Several[str] = ()


class Matrix(Section):
    workflows: Several[Literal["top-down", "bottom-up", "hybrid"]] = ()
    refine: Several[str] = ()  # codebooks to adapt and refine first
    codebooks: Several[str] = ()  # codebooks to score as they are
    languages: Several[str] = ()
    panels: Several[str | tuple[str, ...]] = ()
    seeds: Several[Annotated[int, Field(ge=0)]] = ()

    @model_validator(mode="after")
    def _has_a_start(self) -> Self:
        if not (self.workflows or self.refine or self.codebooks):
            raise ValueError("name some workflows, codebooks, or codebooks to refine")
        return self


class ScorePlan(Section):
    unit: Literal["segment", "speech"] = "segment"
    repeats: Annotated[int, Field(ge=1)] = 1
    by: Several[str] = ()
    precision: Positive | None = None


class ValidatePlan(Section):
    judge: str | None = None
    proxy_precision: Positive | None = None
    checks: bool | Several[str] = False


class Plan(Section):
    settings: Settings = Settings()
    corpora: Annotated[dict[FolderName, CorpusPlan], Field(min_length=1)]
    matrix: Matrix
    score: ScorePlan = ScorePlan()
    validation: ValidatePlan = Field(ValidatePlan(), alias="validate")


@dataclass(frozen=True)
class Cell:
    corpus: str
    kind: Literal["draft", "refine", "apply"]
    start: str  # a workflow, or a codebook's name or file
    language: str | None  # this and the seed are None where they would change nothing
    panel: str
    seed: int | None


def plan_path(name: str | Path) -> Path:
    """A file, or else a plan that ships with cdqi."""
    path, shipped = Path(name).expanduser(), {each.stem: each for each in _SHIPPED.glob("*.toml")}
    if not path.is_file() and str(name) not in shipped:
        raise InputError(f"There is no plan {name}. Name a TOML file, or: {', '.join(shipped)}.")
    return path if path.is_file() else shipped[str(name)]


def load_plan(path: Path, corpus: Sequence[Path] = ()) -> Plan:
    """Its paths start from its own folder. `corpus` is for a corpus that names no files."""
    try:
        plan = Plan.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    except ValidationError as error:
        first = error.errors()[0]
        cause = "there is no such key" if first["type"] == "extra_forbidden" else first["msg"]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}, {where}: {cause.removeprefix('Value error, ')}.") from error
    chosen_checks(plan.validation.checks)  # a mistyped one would fail only hours later
    if corpus and sum(not each.paths for each in plan.corpora.values()) != 1:
        raise InputError(f"Files on the command line need one corpus without `paths` in {path}.")

    def placed(each: CorpusPlan) -> CorpusPlan:
        update: dict[str, Any] = {
            name: tuple(path.parent / file.expanduser() for file in getattr(each, name))
            for name in ("paths", "papers", "speakers", "metadata")
        }
        update["paths"] = update["paths"] or tuple(corpus)
        update["human"] = each.human and path.parent / each.human.expanduser()
        return each.model_copy(update=update)

    def found(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(str(path.parent / n) if (path.parent / n).is_file() else n for n in names)

    matrix = plan.matrix
    files = {"refine": found(matrix.refine), "codebooks": found(matrix.codebooks)}
    corpora = {name: placed(each) for name, each in plan.corpora.items()}
    return plan.model_copy(update={"corpora": corpora, "matrix": matrix.model_copy(update=files)})


def cells_of(plan: Plan) -> list[Cell]:
    matrix, settings = plan.matrix, plan.settings
    panels = [p if isinstance(p, str) else ",".join(p) for p in matrix.panels or [settings.panel]]
    languages, seeds = matrix.languages or [settings.language], matrix.seeds or [settings.seed]
    starts = len(matrix.workflows) * len(languages) + len(matrix.refine) + len(matrix.codebooks)
    if len(plan.corpora) * len(panels) * len(seeds) * starts > MOST_CELLS:
        raise InputError(f"The matrix has more than {MOST_CELLS:,} cells. Split the plan.")
    cells: list[Cell] = []
    for corpus, panel in product(plan.corpora, panels):
        for seed in seeds:
            drafts = product(matrix.workflows, languages)
            cells += [Cell(corpus, "draft", w, language, panel, seed) for w, language in drafts]
            cells += [Cell(corpus, "refine", name, None, panel, seed) for name in matrix.refine]
            sampled = seed if plan.score.precision else None
            cells += [Cell(corpus, "apply", n, None, panel, sampled) for n in matrix.codebooks]
    return list(dict.fromkeys(cells))
