"""The result of a finished run, for the terminal."""

from typing import TYPE_CHECKING

from cdqi.cli.output import out, print_json, print_table, say
from cdqi.wording import counted, figure, span

if TYPE_CHECKING:
    from cdqi.workflows.induction_result import InductionResult

_NO_CERTIFICATE = 3


def exit_code(result: InductionResult) -> int:
    return 1 if result.failures else 0 if result.verdict == "reached" else _NO_CERTIFICATE


def show_verdict(result: InductionResult, as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    calibrated, categories = result.certificate.calibrated, result.categories.values()
    rows = [
        [each.name, each.tuning_alpha, each.alpha, each.interval, each.raw_alpha]
        for each in categories
    ]
    rows.append(["Mean", result.tuning_alphas[-1], result.alpha, result.interval, result.raw_alpha])
    out.print()
    _show_transfer(result)
    print_table(
        ["Category", "Tuning α", "Sealed α", "95% interval", "Raw α"][: 4 + calibrated],
        [
            [name, figure(tuning), figure(sealed), span(interval), figure(raw)][: 4 + calibrated]  # type: ignore[arg-type]
            for name, tuning, sealed, interval, raw in rows
        ],
    )
    say(f"{result.verdict}: {result.summary}", "bold")
    for reason in result.reasons:
        say(f"- {reason}")
    for each in categories:
        if each.not_applicable:
            left_out = counted(each.not_applicable, "not-applicable answer")
            say(f"- α for {each.name} leaves out {left_out}.")
        for rater in each.excluded_raters:
            say(f"- {rater} does not count for {each.name}: it failed the test passages.")
    for cause, times in result.failures.items():
        say(f"- {counted(times, 'judgment')} failed ({cause}). Run again to retry.", "red")
    out.print()
    if result.trials:
        accepted = sum(trial.outcome == "accepted" for trial in result.trials)
        say(
            f"Rewordings proposed: {len(result.trials)}; adopted: {accepted}. "
            f"Tuning α by round: {', '.join(map(figure, result.tuning_alphas))}."
        )
    if result.look and result.look > 1:
        say(f"This was look {result.look} at this study's sealed transcripts. Report them all.")
    if result.cost != 0:
        say("Spent: unknown." if result.cost is None else f"Spent: ${result.cost:.2f}.")
    out.print(f"Codebook (version {result.version}): {result.codebook}", soft_wrap=True)
    if result.extended_codebook:
        say("\nProposed for this setting, and not yet measured:")
        for category in result.suggested:
            say(f"- {category.name}: {category.definition}")
        say(f"To add them: cdqi induce --from {result.extended_codebook.stem}")


def _show_transfer(result: InductionResult) -> None:
    rewritten = {trial.category for trial in result.trials if trial.outcome == "accepted"}
    rows = [
        [
            each.name,
            found.finding + ", rewritten" * (id_ in rewritten),
            figure(found.alpha),
            f"{found.not_applicable:.0%}",
            f"{found.commonest_level:.0%}",
        ]
        for id_, each in result.categories.items()
        if (found := each.transfer)
    ]
    if rows:
        print_table(["As it came", "Here", "Tuning α", "N/A", "On one level"], rows, left=2)
