"""A bundle's figures, recomputed from its raw judgments and held to the recorded ones."""

import hashlib
import json
import math
import zlib
from base64 import b64decode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from cdqi.codebooks.schema import Calibration, Category
from cdqi.errors import InputError
from cdqi.report.exports import bundle_contents as contents
from cdqi.report.exports.bundle_contents import Figures, Label, RawDiscussion, RawUnit, Sheet
from cdqi.report.exports.bundle_reading import Archive, PastLimit
from cdqi.tools.calibration import calibrated_level, expected_level, stated_level
from cdqi.tools.dalism import OUTLIER
from cdqi.tools.dalism.clusters import centroids
from cdqi.tools.dalism.evolution import evolve
from cdqi.tools.dalism.measures import Weights, measure
from cdqi.tools.scores import STATUSES, ScoreTable, Unit, blank_cells
from cdqi.workflows.side_by_side import Entry

MOST_CELLS, MOST_MODELS = 100_000_000, 100
_TOLERANCE = 1e-6  # embeddings are single precision, and machines round them differently
_MOST_LISTED = 50
_MALFORMED = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError)


@dataclass(frozen=True)
class Mismatch:
    figure: str  # its path in figures.json
    recorded: Any
    recomputed: Any


@dataclass(frozen=True)
class Replication:
    replicated: bool
    sha256: str  # of the bundle, to hold against the one that its authors published
    written_by: str  # the version of cdqi
    altered_files: list[str]  # if there are any, nothing is recomputed
    judgments: int
    figures: int
    differing: int
    mismatches: list[Mismatch]  # the first few
    not_recomputed: list[str]
    recomputed: Figures


def replicate(path: Path, sha256: str | None = None) -> Replication:
    """`sha256` is the published checksum, which also shows a forgery that is consistent."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give the zip file that `cdqi export` wrote.")
    with path.open("rb") as packed:
        checksum = hashlib.file_digest(packed, "sha256").hexdigest()
    try:
        with ZipFile(path) as file:
            archive = Archive(file, path.stat().st_size)
            altered = archive.altered()
            altered += [path.name] * (sha256 is not None and sha256.strip().lower() != checksum)
            if altered:
                return Replication(
                    False, checksum, archive.manifest.cdqi, altered, 0, 0, 0, [], [], {}
                )
            return _replicated(archive, checksum)
    except PastLimit as error:
        raise InputError(f"{path.name} is refused: {error}. Check that it is a bundle.") from None
    except _MALFORMED as error:
        raise InputError(
            f"{path.name} is damaged, or is not a bundle that this cdqi can read "
            f"({_cause(error)}). Get the zip file again as `cdqi export` wrote it, or upgrade cdqi."
        ) from error


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"{error.title} {' '.join(map(str, fault['loc']))}: {fault['msg']}"
    return str(error)[:200]


def _replicated(archive: Archive, checksum: str) -> Replication:
    inputs = contents.Inputs.model_validate_json(archive.read(contents.INPUTS))
    figures: Figures = {"scores": {}, "sealed": {}, "comparisons": {}, "dynamics": {}}
    entries, judgments = {}, 0
    if sum(math.prod(_shape(each)) for each in inputs.sheets) > MOST_CELLS:
        raise PastLimit(f"it has more than {MOST_CELLS:,} judgments")
    for sheet in inputs.sheets:
        table, labels = _table(sheet, archive.lines(sheet.file))
        judgments += int((~table.has_status("unasked")).sum())
        figures[sheet.kind][sheet.name] = contents.score_figures(sheet, table, labels)
        if sheet.kind == "scores":
            entries[sheet.name] = Entry(sheet.name, sheet.method, table)
    for each in inputs.comparisons:
        figures["comparisons"][each.name] = contents.comparison_figures(each, entries)
    if inputs.weights:
        for raw in map(RawDiscussion.model_validate_json, archive.lines(contents.ARGUMENTS)):
            figures["dynamics"][raw.transcript] = _dynamics(raw, inputs.weights)
    recomputed, checked, differing = to_jsonable_python(figures), 0, 0
    listed: list[Mismatch] = []
    for place, before, now in _leaves("", json.loads(archive.read(contents.FIGURES)), recomputed):
        checked += isinstance(before, int | float)
        if not _same(before, now):
            differing += 1
            listed += [Mismatch(place, before, now)] * (len(listed) < _MOST_LISTED)
    return Replication(
        replicated=bool(checked) and not differing,
        sha256=checksum,
        written_by=archive.manifest.cdqi,
        altered_files=[],
        judgments=judgments,
        figures=checked,
        differing=differing,
        mismatches=listed,
        not_recomputed=inputs.not_recomputed,
        recomputed=recomputed,
    )


def _shape(sheet: Sheet) -> tuple[int, ...]:
    method = sheet.method
    if len(method.panel) > MOST_MODELS or method.repeats < 1:
        raise PastLimit(f"a panel needs a run, and at most {MOST_MODELS} models")
    return sheet.units, *method.shape


def _table(sheet: Sheet, lines: Iterable[bytes]) -> tuple[ScoreTable, list[Label]]:
    method, cells = sheet.method, blank_cells(*_shape(sheet))
    categories = {each.id: (at, each) for at, each in enumerate(method.codebook.categories)}
    raters = {name: at for at, name in enumerate(method.panel)}
    cuts = {(each.model, each.category): each for each in method.codebook.calibration}
    units, labels = [], list[Label]()
    for row, raw in enumerate(map(RawUnit.model_validate_json, lines)):
        units.append(Unit(raw.transcript, raw.index, raw.first_turn, raw.last_turn, raw.words, ""))
        labels.append(raw.group)
        for each in raw.judgments:
            at, category = categories[each.category]
            status, rank = _judged(each.answer, category, cuts.get((each.model, each.category)))
            cells[row, at, raters[each.model], each.run - 1] = STATUSES.index(status), rank, -1, 0
    if len(units) != sheet.units:
        raise ValueError(f"{sheet.file} has {len(units):,} of {sheet.units:,} lines")
    return ScoreTable(tuple(units), method.codebook.categories, method.panel, cells), labels


def _judged(
    answer: dict[str, Any] | None, category: Category, fitted: Calibration | None
) -> tuple[str, int]:
    """The status, and the level's rank or -1."""
    if answer is None:
        return "failed", -1
    if fitted and not fitted.orders_examples:
        return "excluded", -1
    values, probabilities = category.values, answer.get("probabilities")
    level = stated_level(probabilities, values) if probabilities else answer["score"]
    if level is None:
        return "not-applicable", -1
    if fitted and probabilities:
        level = calibrated_level(expected_level(probabilities, values), fitted.cuts, values)
    return "scored", values.index(level)


def _dynamics(raw: RawDiscussion, weights: Weights) -> Figures:
    vectors = np.stack([np.frombuffer(b64decode(each), "<f4") for each in raw.vectors])
    labels = np.array([OUTLIER if each is None else each - 1 for each in raw.narratives])
    centres, speakers = centroids(vectors, labels), np.array(raw.speakers)
    statements = sum(raw.turns.values())
    return {
        "measures": measure(labels, centres, len(set(raw.speakers)), statements, weights),
        "evolution": evolve(vectors).figures,
        "speakers": {
            name: measure(labels[speakers == name], centres, int(name in speakers), turns, weights)
            for name, turns in raw.turns.items()
        },
    }


def _leaves(place: str, first: Any, second: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(first, list) and isinstance(second, list):
        first, second = dict(enumerate(first)), dict(enumerate(second))
    if not (isinstance(first, dict) and isinstance(second, dict)):
        yield place, first, second
        return
    for key in first | second:
        within = f"{place}/{key}" if place else key
        yield from _leaves(within, first.get(key, "(absent)"), second.get(key, "(absent)"))


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=0, abs_tol=_TOLERANCE)
    return bool(first == second)
