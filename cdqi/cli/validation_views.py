"""Validity, the proxy and the choice of a judge, as tables."""

from collections.abc import Mapping

from cdqi.cli.output import cell, print_table, say
from cdqi.tools.alt_test import AltTest
from cdqi.tools.human_agreement import Match
from cdqi.tools.spearman import Correlation
from cdqi.wording import counted, dollars, figure, span
from cdqi.workflows.proxy_result import JudgeChoice, Proxy
from cdqi.workflows.validation_result import ENSEMBLE, HumanValidity, ProxyValidity, Validation
from cdqi.workflows.window_sheets import WindowSheet

_ROWS_SHOWN = 40


def show_validation(result: Validation) -> None:
    names = {ENSEMBLE: "Ensemble"} | {m: f"Model {n}" for n, m in enumerate(result.panel, 1)}
    if result.human:
        _show_people(result.human, names)
    if result.proxy:
        _show_correlations(result.proxy, names)
    if rows := [
        [
            *(check.title * (rater == ENSEMBLE), names[rater], figure(each.alpha)),
            span(each.alpha_interval),
            "" if each.unchanged is None else f"{each.unchanged:.0%}",
            figure(each.shift.value),
        ]
        for check in result.checks
        for rater, each in check.raters.items()
    ]:
        print_table(["Check", "Rater", "α", "95% interval", "Same", "Shift"], rows, left=2)
    if result.groups:
        print_table(
            ["Difference", "Verdict", *names.values()],
            [
                [f"{each.higher} − {each.lower}", each.verdict]
                + [figure(gap.value) for gap in (each.ensemble, *each.models.values())]
                for each in result.groups
            ],
            left=2,
        )
    if result.dynamics:
        _show_dynamics(result.dynamics)
    for model in result.panel:
        say(f"{names[model]}: {model}", "dim")
    for line in result.summary:
        say(line)
    for note in result.notes:
        say(note, "yellow")
    say(f"Saved with {result.name}, for `cdqi report`. This run's cost: {dollars(result.cost)}.")


def _show_people(human: HumanValidity, names: Mapping[str, str]) -> None:
    for each in human.categories.values():
        say(f"{each.name}, against people on {counted(each.units, 'unit')}", "bold")
        rows = [_match("Ensemble", each.ensemble, each.alt_test)]
        rows += [_match(names[m], own, each.model_alt_tests[m]) for m, own in each.models.items()]
        rows += [_match("People", each.people)] if each.people else []
        rows.append(_match("Word count", each.words))
        rows += [["Always one level", "", "", "", "", "passes"]] * each.constant_passes
        print_table(["Rater", "α", "95% interval", "ρ", "95% interval", "Alt-test"], rows)
    means = [(each.name, each.mean) for each in human.categories.values()]
    if corrected := [
        [name, figure(m.model), figure(m.corrected), span(m.interval), span(m.people_only_interval)]
        for name, m in (*means, ("C-DQI", human.index))
        if m and m.corrected is not None
    ]:
        print_table(["Mean", "Models", "Corrected", "95% interval", "People alone"], corrected)


def _match(name: str, match: Match, test: AltTest | None = None) -> list[str]:
    outcome = {True: "passes", False: "fails", None: "too few codes"}[test.passed] if test else ""
    rho = match.correlation
    alpha = figure(match.alpha), span(match.alpha_interval)
    return [name, *alpha, figure(rho.rho), span(rho.interval), outcome]


def _show_correlations(proxy: ProxyValidity, names: Mapping[str, str]) -> None:
    rows: list[tuple[str, Correlation | None]] = [
        ("Ensemble", proxy.ensemble),
        *((names[model], each) for model, each in proxy.models.items()),
        *proxy.categories.items(),
        ("Words a turn", proxy.words),
        ("Ensemble, by the judge's probabilities", proxy.by_probability),
    ]
    print_table(
        ["Against the proxy", "ρ", "95% interval", "p"],
        [
            [name, figure(each.rho), span(each.interval), "" if each.p is None else f"{each.p:.2g}"]
            for name, each in rows
            if each
        ],
    )


def _show_dynamics(by_category: Mapping[str, Mapping[str, Correlation]]) -> None:
    numbered = dict(enumerate(by_category["cdqi"], 1))
    print_table(
        ["ρ with DALiSM", *map(str, numbered)],
        [[name, *(cell(each.rho) for each in row.values())] for name, row in by_category.items()],
    )
    say(", ".join(f"{n}: {name.replace('_', ' ')}" for n, name in numbered.items()), "dim")


def show_proxy(proxy: Proxy) -> None:
    rows = [
        [id_, figure(proxy.means[id_]), span(each.interval), each.rated, each.windows]
        for id_, each in proxy.discussions.items()
    ]
    print_table(["Discussion", "Proxy", "95% interval", "Rated", "Windows"], rows[:_ROWS_SHOWN])
    if len(rows) > _ROWS_SHOWN:
        say(f"{len(rows) - _ROWS_SHOWN:,} more are in --json.", "dim")
    say(f"Judged by {proxy.judge}. Saved for `cdqi validate` and `compare`.")


def show_sheet(sheet: WindowSheet) -> None:
    say(
        f"Wrote {counted(sheet.windows, 'window')} to {sheet.file}, and a guide to {sheet.guide}. "
        "Give each coder a copy, then run `cdqi choose-judge FILE… --candidates A,B`."
    )


def show_choice(choice: JudgeChoice) -> None:
    print_table(
        ["Candidate", "Macro F1", "Range over folds", "Failed"],
        [
            [
                each.model,
                figure(each.macro_f1),
                span((min(each.folds), max(each.folds))),
                each.failed,
            ]
            for each in choice.candidates
        ],
    )
    agreement = (
        f" Their α is {figure(choice.coders_alpha)}, and {choice.disputed} disputed are left out."
    )
    say(
        f"{counted(len(choice.coders), 'coder')} gave {counted(choice.windows, 'window')} a label, "
        f"{choice.good} of them 1.{agreement * (len(choice.coders) > 1)}"
    )
    for line in choice.summary:
        say(line)
