"""What a replication bundle holds, and its figures as functions of that alone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from cdqi.store.scorings import Method
from cdqi.tools.agreement import measure_agreement
from cdqi.tools.dalism.measures import Weights
from cdqi.tools.index import Index, discussion_index, pooled_index, scale_of
from cdqi.tools.scores import ScoreTable
from cdqi.workflows.discussion_validity import proxy_validity
from cdqi.workflows.grouping import Group
from cdqi.workflows.human_validity import human_validity
from cdqi.workflows.proxy_result import Proxy
from cdqi.workflows.side_by_side import Entry, side_by_side
from cdqi.workflows.stability import check_result, group_differences
from cdqi.workflows.validation_inputs import Codes, Variant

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


class ValidationData(BaseModel):
    """What `validate` held the scores to."""

    transcripts: list[str]
    proxy: Proxy | None
    codes: Codes | None
    epsilon: float
    includes_tuning: bool
    variants: dict[str, Variant]  # by check
    groups: dict[str, dict[str, list[str]]]  # the units' ids, by field and label


class Sheet(BaseModel):
    """A table of judgments: a scored corpus, or the sealed sample behind a certificate."""

    name: str
    kind: Literal["scores", "sealed"]
    file: str  # a line for each unit
    method: Method
    units: Annotated[int, Field(ge=0)]
    by: tuple[str, ...] = ()
    validation: ValidationData | None = None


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
    first_turn: Annotated[int, Field(ge=0)]
    last_turn: Annotated[int, Field(le=10_000_000)]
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
    agreement = measure_agreement(table.ratings())
    if sheet.kind == "sealed":
        return {"agreement": agreement}
    indices = {id_: discussion_index(own) for id_, own in table.by_transcript()}
    figures: Figures = {"discussions": indices, "agreement": agreement}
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
    if sheet.validation:
        figures["validation"] = _validation_figures(sheet.validation, table, indices)
    return figures


def _validation_figures(
    data: ValidationData, whole: ScoreTable, indices: Mapping[str, Index]
) -> Figures:
    held_out = set(data.transcripts)
    table = whole.rows([at for at, unit in enumerate(whole.units) if unit.transcript in held_out])
    row = {unit.id: at for at, unit in enumerate(table.units)}
    groups: list[object] = []
    for field, members in data.groups.items():
        shares: dict[Group, list[ScoreTable]] = {
            (label,): [each for _, each in table.rows(sorted(row[i] for i in ids)).by_transcript()]
            for label, ids in members.items()
        }
        groups += group_differences(field, shares)
    codes = data.codes if data.codes and data.codes.codes else None
    return {
        "proxy": data.proxy and proxy_validity(indices, table, data.proxy),
        "human": codes
        and human_validity(table, codes, data.epsilon, includes_tuning=data.includes_tuning),
        "checks": [check_result(table, name, each) for name, each in data.variants.items()],
        "groups": groups,
    }


def comparison_figures(inputs: ComparisonInputs, entries: Mapping[str, Entry]) -> Figures:
    chosen = [entries[name] for name in inputs.scores]
    return vars(side_by_side(chosen, inputs.transcripts, inputs.proxy))
