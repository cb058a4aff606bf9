"""A comparison of codebooks, as tables."""

from collections.abc import Sequence

from cdqi.cli.output import print_table, say
from cdqi.wording import counted, figure, span
from cdqi.workflows.comparison import CategoryAlpha, CategoryOverlap, Compared, Comparison

_MEASURES = {
    "alpha": "α",
    "percent_pairwise": "Agreement",
    "spearman_rho": "ρ",
    "standardized_alpha": "Std. α",
    "proxy_rho": "ρ with proxy",
}


def show_comparison(result: Comparison) -> None:
    rows = result.scorings
    _show_agreement(rows, len(result.transcripts))
    _table(
        "Most and least reliable categories",
        ["Scores", "Most", "α", "Least", "α"],
        [[s.name, *_named(s.most_reliable), *_named(s.least_reliable)] for s in rows],
    )
    if result.proxy_judge:
        _show_validity(result)
    _table(
        "Differences, paired by transcript (* where the interval excludes 0)",
        ["Figure", "Scores", "Difference", "95% interval"],
        [
            [_MEASURES[d.measure], f"{d.first} − {d.second}", figure(d.difference) + mark, shown]
            for d in result.differences
            for mark in ["*" if d.interval and d.interval[0] * d.interval[1] > 0 else " "]
            for shown in [span(d.interval) if d.interval else d.undefined_reason]
        ],
        left=2,
    )
    _table(
        f"Shared and unique categories, matched by {result.matched_by}",
        ["Scores", "Category", "Also in"],
        [[each.scores, each.name, _counterparts(each)] for each in result.categories],
        left=3,
    )
    reasons = [f"{each.name}: {each.undefined_reason}" for each in rows if each.undefined_reason]
    for note in reasons + result.notes:
        say(note)


def _show_agreement(rows: Sequence[Compared], transcripts: int) -> None:
    headings = ["Scores", "α", "95% interval", "Agreement", "Unanimous", "ρ", "Std. α"]
    levels = {
        f"Agreement between models, unit by unit, in {counted(transcripts, 'transcript')}": rows,
        "Agreement on each discussion's mean": [each.by_discussion for each in rows],
    }
    for title, figures in levels.items():
        cells = [
            [
                *(scores.name, figure(each.alpha), span(each.interval)),
                *map(figure, (each.percent_pairwise, each.percent_unanimous)),
                *map(figure, (each.spearman_rho, each.standardized_alpha)),
            ]
            for scores, each in zip(rows, figures, strict=True)
            if each
        ]
        _table(title, headings, cells)
    consistency = ", ".join(f"{each.name} {figure(each.index_consistency)}" for each in rows)
    say(f"Standardized α of the index, with its categories as items: {consistency}.\n")


def _show_validity(result: Comparison) -> None:
    models = list(dict.fromkeys(model for each in result.scorings for model in each.panel))
    discussions = counted(len(result.proxy_means), "discussion")
    _table(
        f"ρ with the proxy ({result.proxy_judge}), in {discussions}",
        ["Scores", "Ensemble", "95% interval", *(f"Model {n + 1}" for n in range(len(models)))],
        [
            [s.name, figure(s.proxy_rho), span(s.proxy_interval)]
            + [figure(s.proxy_rho_by_model[m]) if m in s.panel else "" for m in models]
            for s in result.scorings
        ],
    )
    say("\n".join(f"Model {n}: {model}" for n, model in enumerate(models, 1)) + "\n", "dim")


def _table(
    title: str, headings: Sequence[str], rows: Sequence[Sequence[object]], left: int = 1
) -> None:
    if rows:
        say(title, "bold")
        print_table(headings, rows, left)


def _named(category: CategoryAlpha | None) -> tuple[str, str]:
    return (category.name, figure(category.alpha)) if category else ("", "")


def _counterparts(category: CategoryOverlap) -> str:
    found = "; ".join(f"{each.scores}: {each.id}" for each in category.counterparts)
    return found or {"unique": "(unique)", "unknown": "(cannot tell)"}[category.status]
