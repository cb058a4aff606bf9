"""Argument dynamics in the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cdqi.cli.output import cell, err, print_table, say
from cdqi.wording import counted, dollars, figure

if TYPE_CHECKING:
    from cdqi.tools.dalism.differences import Difference
    from cdqi.workflows.dynamics_result import Comparison, DynamicsResult
    from cdqi.workflows.dynamics_values import Discussion

_ROWS_SHOWN = 40
_EXAMPLES_SHOWN = 5
_MOST_CHARACTERS = 240
_NONE = "–"


def show(result: DynamicsResult) -> None:
    shown = result.transcripts[:_ROWS_SHOWN]
    if result.method.detect_only:
        _show_detected(shown)
    else:
        _show_measured(shown)
        _show_speakers(result)
        _show_witnesses(result)
        _show_robustness(result.robustness)
    if result.comparison:
        _show_comparison(result.comparison)
    if (more := len(result.transcripts) - len(shown)) > 0:
        say(f"{more:,} more discussions were analysed than are listed.", "dim")
    for note in result.notes:
        say(note)
    say(
        "Every argument is in --json, `cdqi export` and `cdqi report`. "
        f"This run's cost: {dollars(result.cost)}."
    )


def show_problems(result: DynamicsResult) -> None:
    left_out = [f"Left out {each.id}: {each.reason}" for each in result.left_out]
    for lines in (left_out, result.failures):
        for line in lines[:_EXAMPLES_SHOWN]:
            say(line, "red", err)
        if len(lines) > _EXAMPLES_SHOWN:
            say(f"{len(lines) - _EXAMPLES_SHOWN:,} more are in --json.", "red", err)
    if result.failures:
        say("The same command asks again for what failed, and for nothing else.", "red", err)


def _show_detected(discussions: Sequence[Discussion]) -> None:
    print_table(
        ["Discussion", "Turns", "Windows", "Arguments"],
        [[d.id, d.statements, d.windows, len(d.arguments)] for d in discussions],
    )
    if len(discussions) == 1 and (arguments := discussions[0].arguments):
        surest = sorted(arguments, key=lambda each: -each.confidence)[:_EXAMPLES_SHOWN]
        say("The clearest arguments", "bold")
        print_table(
            ["Speaker", "Argument", "Confidence"],
            [[a.speaker, _short(a.text), figure(a.confidence)] for a in surest],
            left=2,
        )


def _show_measured(discussions: Sequence[Discussion]) -> None:
    print_table(
        ["Discussion", "Arguments", "Narratives", "Structure", "Participation", "DIS", "Trend"],
        [
            [
                *(d.id, len(d.arguments), m.narratives if m else _NONE),
                *map(cell, (m.structure, m.participation, m.dis) if m else [None] * 3),
                cell(d.evolution.trend if d.evolution else None, 3),
            ]
            for d in discussions
            for m in [d.measures]
        ],
    )
    if len(discussions) == 1:
        _show_parts(discussions[0])
    if len(discussions) == 1 and (narratives := discussions[0].narratives):
        largest = sorted(narratives, key=lambda each: -len(each.arguments))[:_EXAMPLES_SHOWN]
        print_table(
            ["Largest narratives", "Raised by", "Taken up by", "Arguments"],
            [
                [_short(n.summary), n.raised_by, len(n.taken_up_by), len(n.arguments)]
                for n in largest
            ],
            left=2,
        )


def _show_parts(discussion: Discussion) -> None:
    from cdqi.tools.dalism.measures import MEASURES

    measures, evolution = discussion.measures, discussion.evolution
    if measures and evolution:
        figures = {name: getattr(measures, name) for name in MEASURES} | evolution.figures
        print_table(
            ["Measure", "Value"],
            [[_label(name), cell(value, _digits(name))] for name, value in figures.items()],
        )
        for reason in filter(None, (measures.undefined, evolution.undefined)):
            say(reason)


def _show_speakers(result: DynamicsResult) -> None:
    if result.most_argumentative:
        print_table(
            ["Most argumentative", "In", "Arguments", "Turns", "Per turn"],
            [
                [d.speaker, d.transcript, d.arguments, d.statements, figure(d.argumentativeness)]
                for d in result.most_argumentative[:_EXAMPLES_SHOWN]
            ],
            left=2,
        )
    if result.speaker_groups:
        print_table(
            ["Speakers by", "", "Arguments", "Turns", "Per turn"],
            [
                [g.field, g.value, g.arguments, g.statements, figure(g.argumentativeness)]
                for g in result.speaker_groups[:_ROWS_SHOWN]
            ],
            left=2,
        )


def _show_witnesses(result: DynamicsResult) -> None:
    if result.witness_similarity:
        print_table(
            ["Members' party", "Status", "Hearings", "Similarity to witnesses"],
            [
                [s.party or "unknown", s.majority or "unknown", s.hearings, figure(s.similarity, 3)]
                for s in result.witness_similarity
            ],
            left=2,
        )
    for each in result.majority_effects:
        if each.difference is not None:
            test = each.undefined or f"Welch's p {_p(each.t_p)}."
            say(f"{each.measure}, majority less minority: {figure(each.difference, 3)}. {test}\n")


def _show_robustness(differences: Sequence[Difference]) -> None:
    if any(each.first.n for each in differences):
        print_table(
            ["Robustness", "Discussions", "Communities", "HDBSCAN", "t-test p", "Paired p"],
            [
                [_label(d.measure), d.first.n, *_means(d), _p(d.t_p), _p(d.paired_p)]
                for d in differences
            ],
        )


def _show_comparison(comparison: Comparison) -> None:
    for letter, corpus in (("A", comparison.first), ("B", comparison.second)):
        say(f"{letter}: {corpus.name}, {counted(corpus.discussions, 'discussion')}", "bold")
    print_table(
        ["Measure", "n", "A", "B", "Hedges' g", "t-test p", "KS", "KS p"],
        [
            [
                *(_label(d.measure), f"{d.first.n}, {d.second.n}", *_means(d)),
                *(cell(d.hedges_g), _p(d.t_p), cell(d.ks), _p(d.ks_p)),
            ]
            for d in comparison.differences
        ],
    )
    for reason in dict.fromkeys(d.undefined for d in comparison.differences if d.undefined):
        say(reason)


def _label(name: str) -> str:
    return "DIS" if name == "dis" else name.replace("_", " ").capitalize()


def _digits(name: str) -> int:
    return 4 if name.startswith("volatility") else 3


def _means(difference: Difference) -> list[str]:
    digits = _digits(difference.measure)
    return [cell(side.mean, digits) for side in (difference.first, difference.second)]


def _p(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else cell(value, 3)


def _short(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"
