"""Turns, the proxy, validation, the comparison and argument dynamics as tidy tables."""

from collections.abc import Sequence
from typing import Any

from cdqi.report.exports.redaction import Redaction
from cdqi.report.exports.tables import Row, Table, columns, field_columns, field_key, with_interval
from cdqi.store.study import StudyStore
from cdqi.text import count_words
from cdqi.tools.dalism.measures import MEASURES
from cdqi.workflows.comparison import Comparison, summary_row
from cdqi.workflows.dynamics_result import DynamicsResult, discussion_figures
from cdqi.workflows.proxy_result import Proxy
from cdqi.workflows.validation_result import Validation

_MEASURES = f"statements arguments debaters narratives outliers {' '.join(MEASURES)}"
_EVOLUTION = "mean_distance trend volatility volatility_early volatility_middle volatility_late"


def turns_table(study: StudyStore, ids: Sequence[str], redaction: Redaction) -> Table:
    people = redaction.people
    details = {name: None for id_ in ids for t in study.corpus.get(id_).turns for name in t.details}
    rows = (
        {"transcript": people.transcript(id_), "turn": at, "cut_off": turn.cut_off}
        | {"words": count_words(turn.text), "text": people.text(turn.text)}
        | _speaker(turn, redaction)
        | {field_key(name): people.field(name, value) for name, value in turn.details.items()}
        for id_ in ids
        for at, turn in enumerate(study.corpus.get(id_).turns)
    )
    described = columns("transcript turn speaker role party") + field_columns(details, "turn")
    return Table("turns", described + columns("words cut_off text"), rows)


def proxy_table(proxy: Proxy, redaction: Redaction) -> Table:
    rows = (
        {"transcript": redaction.people.transcript(id_), "judge": redaction.model(proxy.judge)}
        | {"proxy": proxy.means[id_], "failed_windows": each.failed}
        | with_interval("proxy", each.interval)
        | vars(each)
        for id_, each in proxy.discussions.items()
    )
    described = "transcript judge proxy proxy_low proxy_high windows rated good failed_windows"
    return Table("proxy", columns(described), rows)


def validation_tables(validation: Validation, redaction: Redaction) -> list[Table]:
    def rater(name: str) -> str:
        return redaction.model(name) if name in validation.panel else name

    matches = [r | {"rater": rater(r["rater"])} for r in _records(validation.to_frame())]
    checks = [
        {"check": check.name, "rater": rater(name), "n": check.units, "alpha": each.alpha}
        | with_interval("alpha", each.alpha_interval)
        | {"unchanged": each.unchanged, "difference": each.shift.value}
        | with_interval("difference", each.shift.interval)
        for check in validation.checks
        for name, each in check.raters.items()
    ]
    alternatives = [
        {"category": id_, "rater": rater(name)} | vars(test)
        for id_, each in (validation.human.categories if validation.human else {}).items()
        for name, test in {"ensemble": each.alt_test, **each.model_alt_tests}.items()
    ]
    groups = [
        {"field": each.field, "rater": rater(name), "verdict": each.verdict}
        | {"first": redaction.people.field(each.field, each.higher), "difference": gap.value}
        | {"second": redaction.people.field(each.field, each.lower)}
        | with_interval("difference", gap.interval)
        for each in validation.groups
        for name, gap in {"ensemble": each.ensemble, **each.models}.items()
    ]
    means = [r | {"uncorrected": r["model"]} for r in _records(validation.means_frame())]
    alpha, gap = "alpha alpha_low alpha_high", "difference difference_low difference_high"
    corrected = (
        "corrected corrected_low corrected_high people_only people_only_low people_only_high"
    )
    parts: list[tuple[str, str, Sequence[Row]]] = [
        ("validation", f"standard category rater n rho rho_low rho_high p {alpha}", matches),
        ("corrected_means", f"category codes uncorrected {corrected}", means),
        (
            "alt_tests",
            "category rater passed winning_rate advantage undefined_reason",
            alternatives,
        ),
        ("stability", f"check rater n {alpha} unchanged {gap}", checks),
        ("group_differences", f"field first second rater {gap} verdict", groups),
    ]
    return [Table(name, columns(described), rows) for name, described, rows in parts if rows]


def comparison_tables(comparison: Comparison, redaction: Redaction) -> list[Table]:
    rows = list(map(summary_row, comparison.scorings))
    differences = [
        vars(d) | with_interval("difference", d.interval) for d in comparison.differences
    ]
    by_model = [
        {"scores": each.name, "model": redaction.model(model), "proxy_rho": rho}
        for each in comparison.scorings
        for model, rho in each.proxy_rho_by_model.items()
    ]
    described = "first second measure difference difference_low difference_high undefined_reason"
    tables = [
        Table("comparison", columns(" ".join(rows[0])), rows),
        Table("comparison_differences", columns(described), differences),
        Table("comparison_models", columns("scores model proxy_rho"), by_model),
    ]
    return [table for table in tables if table.rows]


def dynamics_tables(dynamics: DynamicsResult, redaction: Redaction) -> list[Table]:
    people = redaction.people

    discussions = (
        {"transcript": people.transcript(each.id)}
        | discussion_figures(each)
        | {"undefined_reason": each.measures and each.measures.undefined}
        for each in dynamics.transcripts
    )
    arguments = (
        vars(argument)
        | {"transcript": people.transcript(each.id), "text": people.text(argument.text)}
        | {name: people.text(getattr(argument, name) or "") for name in ("topic", "key_point")}
        | _speaker(argument, redaction)
        for each in dynamics.transcripts
        for argument in each.arguments
    )
    narratives = (
        {"transcript": people.transcript(each.id), "narrative": narrative.number}
        | {"summary": people.text(narrative.summary), "arguments": len(narrative.arguments)}
        | {"raised_by": people.speaker(narrative.raised_by), "first_turn": narrative.first_turn}
        for each in dynamics.transcripts
        for narrative in each.narratives
    )
    speakers = (
        {"transcript": people.transcript(each.id), "raised": speaker.raised}
        | {"took_up": speaker.took_up}
        | vars(speaker.measures)
        | _speaker(speaker, redaction)
        for each in dynamics.transcripts
        for speaker in each.speakers
    )
    who = "speaker role party"
    argued = f"transcript position turn {who} confidence topic stance narrative key_point text"
    measured = f"transcript {_MEASURES} {_EVOLUTION} failed_windows undefined_reason"
    narrated = "transcript narrative raised_by first_turn arguments summary"
    return [
        Table("dynamics", columns(measured), discussions),
        Table("arguments", columns(argued), arguments),
        Table("narratives", columns(narrated), narratives),
        Table("debaters", columns(f"transcript {who} {_MEASURES} raised took_up"), speakers),
    ]


def _speaker(of: Any, redaction: Redaction) -> dict[str, str | None]:
    known = ((name, getattr(of, name)) for name in ("speaker", "role", "party"))
    return {name: value and redaction.people.field(name, value) for name, value in known}


def _records(frame: Any) -> list[dict[str, Any]]:
    return list(frame.to_dict("records"))
