"""What a replication bundle holds, and its figures as functions of that alone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from cdqi.store.scorings import Method
from cdqi.tools.agreement import measure_agreement
from cdqi.tools.dalism.measures import Weights
from cdqi.tools.index import discussion_index, pooled_index, scale_of
from cdqi.tools.scores import ScoreTable
from cdqi.tools.spearman import spearman
from cdqi.workflows.side_by_side import Entry, side_by_side

MANIFEST, INPUTS, FIGURES, ARGUMENTS = (
    "manifest.json",
    "inputs.json",
    "figures.json",
    "arguments.jsonl",
)

Figures = dict[str, Any]
Label = Sequence[str | None]


class Manifest(BaseModel):
    format: Literal[1]
    cdqi: str
    sha256: dict[str, str]  # of every other file


class Sheet(BaseModel):
    """A table of judgments: a scored corpus, or the sealed sample behind a certificate."""

    name: str
    kind: Literal["scores", "sealed"]
    file: str  # a line for each unit
    method: Method
    units: Annotated[int, Field(ge=0)]
    by: tuple[str, ...] = ()
    proxy: dict[str, float] = {}  # the means that `validate` held these scores to


class ComparisonInputs(BaseModel):
    name: str
    scores: Annotated[list[str], Field(min_length=1, max_length=12)]
    transcripts: list[str]
    proxy: dict[str, float]


class Inputs(BaseModel):
    sheets: list[Sheet]
    comparisons: list[ComparisonInputs]
    weights: Weights | None  # of the Deliberation Intensity Score
    not_recomputed: list[str]


class RawJudgment(BaseModel):
    category: str
    model: str
    run: int  # from 1
    answer: dict[str, Any] | None = None  # as the model gave it; None if it failed
    failure: str | None = None
    reported_model: str | None = None


class RawUnit(BaseModel):
    transcript: str
    index: int
    words: int
    group: list[str | None] = []
    text: str | None = None
    judgments: list[RawJudgment]


class RawDiscussion(BaseModel):
    transcript: str
    turns: dict[str, int]  # by speaker
    speakers: list[str]  # this and the next two have an entry for each argument
    narratives: list[Annotated[int, Field(ge=1, le=100_000)] | None]
    vectors: list[str]  # little-endian float32, in Base64


def score_figures(sheet: Sheet, table: ScoreTable, labels: Sequence[Label]) -> Figures:
    figures: Figures = {"agreement": measure_agreement(table.ratings())}
    if sheet.kind == "sealed":
        return figures
    indices = {id_: discussion_index(own) for id_, own in table.by_transcript()}
    figures["discussions"] = indices
    if indices and not sheet.method.sampled_for:  # groups sampled at different rates do not pool
        figures["overall"] = pooled_index(list(indices.values()), scale_of(table))
    groups: dict[Label, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, label in enumerate(labels if sheet.by else ()):
        groups[tuple(label)][table.units[row].transcript].append(row)
    figures["groups"] = [
        {"group": dict(zip(sheet.by, label, strict=True))}
        | vars(
            pooled_index([discussion_index(table.rows(r)) for r in rows.values()], scale_of(table))
        )
        for label, rows in groups.items()
    ]
    if sheet.proxy:
        own = [indices[id_] for id_ in sheet.proxy if id_ in indices]
        proxy = np.array([mean for id_, mean in sheet.proxy.items() if id_ in indices])

        def against(values: list[float | None]) -> object:
            return spearman(np.array(values, dtype=float), proxy)

        figures["proxy"] = {
            "ensemble": against([each.cdqi for each in own]),
            "models": {m: against([each.models[m] for each in own]) for m in table.raters},
            "categories": {
                name: against([each.categories[name] for each in own])
                for name in next(iter(indices.values())).categories
            },
        }
    return figures


def comparison_figures(inputs: ComparisonInputs, entries: Mapping[str, Entry]) -> Figures:
    chosen = [entries[name] for name in inputs.scores]
    return vars(side_by_side(chosen, inputs.transcripts, inputs.proxy))
