"""A scoring as tidy tables."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from itertools import product
from typing import Any

from cdqi.report.exports.published import Published
from cdqi.report.exports.tables import (
    Column,
    Row,
    Table,
    columns,
    field_columns,
    field_key,
    with_interval,
)
from cdqi.tools.agreement import Agreement, CategoryAgreement, Coefficients
from cdqi.tools.index import Index, in_index, mean_of_present, segment_indices
from cdqi.tools.scores import STATUSES

_COUNTS = "segments words scored not_applicable failed excluded"
_COEFFICIENTS = [field.name for field in fields(Coefficients)]


def score_tables(scores: Published) -> list[Table]:
    tables = [_discussions(scores), _categories(scores), _segments(scores), _judgments(scores)]
    tables += [_groups(scores)] if scores.grouping.fields else []
    return [*tables, _agreement(scores), _models(scores), _levels(scores)]


def _wide_columns(scores: Published) -> list[Column]:
    categories = [scores.table.categories[at] for at in in_index(scores.table)]
    return [
        Column(f"cdqi_model_{number}", "number", f"The C-DQI by {model} alone")
        for number, model in enumerate(scores.method.panel, 1)
    ] + [
        Column(f"cat_{each.id}", "number", f"{each.name}: the mean level, over models and runs")
        for each in categories
    ]


def _index_columns(scores: Published) -> list[Column]:
    return columns("cdqi cdqi_low cdqi_high normalised") + _wide_columns(scores) + columns(_COUNTS)


def _index_row(index: Index) -> dict[str, Any]:
    return (
        vars(index)
        | with_interval("cdqi", index.interval)
        | {f"cdqi_model_{n}": value for n, value in enumerate(index.models.values(), 1)}
        | {f"cat_{name}": value for name, value in index.categories.items()}
    )


def _field_cells(scores: Published, values: Mapping[str, str]) -> dict[str, str | None]:
    return {field_key(k): scores.redaction.people.field(k, v) for k, v in values.items()}


def _discussions(scores: Published) -> Table:
    transcripts, parts = scores.result.transcripts, scores.study.corpus.parts()
    names = dict.fromkeys(name for each in transcripts for name in each.fields)
    rows = (
        _index_row(each)
        | {"transcript": scores.redaction.people.transcript(each.id), "part": parts[each.id]}
        | _field_cells(scores, each.fields)
        for each in transcripts
    )
    described = columns("transcript part") + field_columns(names, "discussion")
    return Table("discussions", described + _index_columns(scores), rows)


def _groups(scores: Published) -> Table:
    keys = list(map(field_key, scores.grouping.fields))
    rows = (
        _index_row(each) | dict(zip(keys, scores.label(list(each.group.values())), strict=True))
        for each in scores.result.groups
    )
    described = field_columns(scores.grouping.fields, "group") + columns("discussions")
    return Table("groups", described + _index_columns(scores), rows)


def _categories(scores: Published) -> Table:
    raters = ("ensemble", *scores.method.panel)
    rows = (
        {"transcript": scores.redaction.people.transcript(each.id), "category": category}
        | {"model": model, "mean": means[category]}
        for each in scores.result.transcripts
        for category in each.categories
        for model, means in zip(
            raters, (each.categories, *each.model_categories.values()), strict=True
        )
    )
    return Table("categories", columns("transcript category model mean"), rows)


def _segments(scores: Published) -> Table:
    by_speech = scores.method.unit == "speech"
    described = columns("transcript segment first_turn last_turn words")
    described += columns("speaker role party" * by_speech) + columns("cdqi") + _wide_columns(scores)
    described += columns("scored not_applicable failed excluded text")
    return Table("segments", described, _segment_rows(scores, by_speech))


def _segment_rows(scores: Published, by_speech: bool) -> Iterator[Row]:
    wide, texts = [column.key for column in _wide_columns(scores)], scores.texts()
    people = scores.redaction.people
    for id_, (_, own) in zip(scores.ids, scores.table.by_transcript(), strict=True):
        turns = scores.study.corpus.get(id_).turns if by_speech else ()
        models = segment_indices(own)
        means = mean_of_present(mean_of_present(own.levels[:, in_index(own)], 3), 2)
        figures = {"cdqi": mean_of_present(models, 1).tolist()}
        figures |= dict(zip(wide, [*models.T.tolist(), *means.T.tolist()], strict=True))
        figures |= {
            status.replace("-", "_"): own.has_status(status).sum((1, 2, 3)).tolist()
            for status in STATUSES
        }
        for at, unit in enumerate(own.units):
            spoken = turns[unit.first_turn].fields if turns else {}
            yield (
                {name: people.field(name, value) for name, value in spoken.items()}
                | {"transcript": unit.transcript, "segment": unit.id, "text": next(texts)}
                | {"first_turn": unit.first_turn, "last_turn": unit.last_turn, "words": unit.words}
                | {name: values[at] for name, values in figures.items()}
            )


def _judgments(scores: Published) -> Table:
    described = "transcript segment category model run status score stated_score expected_rank"
    described += " evidence failure reported_model"
    return Table("judgments", columns(described), _judgment_rows(scores))


def _judgment_rows(scores: Published) -> Iterator[Row]:
    categories, panel = scores.method.codebook.categories, scores.method.panel
    levels = [(*each.values, None) for each in categories]  # a rank of -1 is no level
    for row, unit, answers in scores.answers():
        cells, segment = scores.table.cells[row].tolist(), unit.id
        for each in answers:
            status, rank, stated, expected = cells[each.category][each.rater][each.repeat]
            yield {
                "transcript": unit.transcript,
                "segment": segment,
                "category": categories[each.category].id,
                "model": panel[each.rater],
                "run": each.repeat + 1,
                "status": STATUSES[status],
                "score": levels[each.category][rank],
                "stated_score": levels[each.category][stated],
                "expected_rank": round(expected, 6),
                "evidence": each.content and each.content.get("evidence"),
                "failure": each.failure,
                "reported_model": each.reported_model,
            }


def _agreement(scores: Published) -> Table:
    agreement = scores.agreement
    described = "category computed_on alpha alpha_low alpha_high alpha_without_length"
    described += f" {' '.join(_COEFFICIENTS)} scored_units undefined_reason"
    parts: dict[str, Agreement | CategoryAgreement] = {"(mean)": agreement, **agreement.categories}
    rows = [
        vars(figures)
        | {"category": name, "computed_on": on}
        | with_interval("alpha", figures.interval)
        for (name, each), on in product(parts.items(), (scores.method.unit, "discussion"))
        if (figures := each.by_discussion if on == "discussion" else each)
    ]
    return Table("agreement", columns(described), rows)


def _models(scores: Published) -> Table:
    calibrated = {each.model for each in scores.method.codebook.calibration}
    rows = (
        {"model_number": number, "model": model, "calibrated": model in calibrated}
        | {"reported_model": "; ".join(scores.reported_models[model])}
        for number, model in enumerate(scores.method.panel, 1)
    )
    return Table("models", columns("model_number model reported_model calibrated"), rows)


def _levels(scores: Published) -> Table:
    rows = (
        {"category": each.id, "category_name": each.name, "definition": each.definition}
        | {"measurement": each.measurement, "score": x.value, "label": x.label, "anchor": x.anchor}
        for each in scores.method.codebook.categories
        for x in each.levels
    )
    described = "category category_name definition measurement score label anchor"
    return Table("levels", columns(described), rows)
