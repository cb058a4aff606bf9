"""The table of all discussions, as data that `table.js` sorts, filters and pages."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from cdqi.report.pages.findings import Findings
from cdqi.report.pages.groups import grouping_fields
from cdqi.report.pages.rendering import cell, heading, render
from cdqi.wording import span
from cdqi.workflows.dynamics_values import Discussion


@dataclass(frozen=True)
class Column:
    name: str
    values: list[str | float | None]
    is_figure: bool = False
    leads_to: str | None = None  # the kind of page, for the row's discussion
    captions: list[str | None] | None = None  # a second line under each value


def discussions_page(found: Findings) -> str:
    if not found.fields:
        return render("missing", title="Discussions", lacks="transcripts", command="cdqi add PATH")
    ids = sorted(
        found.fields, key=lambda id_: (id_ not in found.indices, id_ not in found.analysed)
    )
    names: list[str | float | None] = list(map(found.people.transcript, ids))
    columns = [
        Column("Discussion", names, leads_to="text", captions=_values(found, ids, "title")),
        *_score_columns(found, ids),
        *_dynamics_columns(found.dynamics.transcripts if found.dynamics else (), ids),
        *_field_columns(found, ids),
    ]
    filled = [vars(each) for each in columns if any(value is not None for value in each.values)]
    return render("discussions", found.redaction, found=found, columns=filled)


def _figures(
    name: str, ids: list[str], values: Mapping[str, float | None], leads_to: str, digits: int = 2
) -> Column:
    """As text, so that the table rounds as every other page does."""
    shown = [None if (v := values.get(id_)) is None else cell(v, digits) for id_ in ids]
    return Column(name, list(shown), is_figure=True, leads_to=leads_to)


def _score_columns(found: Findings, ids: list[str]) -> Iterator[Column]:
    if not (scores := found.scores):
        return
    indices = found.indices.items()
    units = "Speeches" if scores.method.unit == "speech" else "Segments"
    if scores.result.sampled:
        yield _figures(f"{units} rated", ids, {i: each.segments for i, each in indices}, "text", 0)
        return
    yield _figures("C-DQI", ids, {id_: each.cdqi for id_, each in indices}, "text")
    spans = {id_: span(each.interval) for id_, each in indices if each.interval}
    yield Column("95% interval", [spans.get(id_) for id_ in ids], is_figure=True)
    yield _figures(units, ids, {id_: each.segments for id_, each in indices}, "text", 0)


def _dynamics_columns(analysed: Iterable[Discussion], ids: list[str]) -> Iterator[Column]:
    readers: dict[str, Callable[[Discussion], float | None]] = {
        "Arguments": lambda each: len(each.arguments),
        "Narratives": lambda each: each.measures.narratives if each.measures else None,
        "Intensity": lambda each: each.measures.dis if each.measures else None,
    }
    rows = {each.id: {name: read(each) for name, read in readers.items()} for each in analysed}
    for name in readers:
        values = {id_: row[name] for id_, row in rows.items()}
        yield _figures(name, ids, values, "arguments", 2 if name == "Intensity" else 0)


def _field_columns(found: Findings, ids: list[str]) -> Iterator[Column]:
    for name in dict.fromkeys(("date", *grouping_fields(found))):
        yield Column(heading(name), list(_values(found, ids, name)))


def _values(found: Findings, ids: list[str], field: str) -> list[str | None]:
    return [found.shown_value(field, found.fields[id_].get(field)) for id_ in ids]
