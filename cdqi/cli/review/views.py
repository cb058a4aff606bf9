"""What each page of a review shows. Users' text comes last on a line, where Hebrew sits well."""

from collections.abc import Mapping, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cdqi.cli.output import cell, plain
from cdqi.cli.wording_views import category_view, changes_view, labelled, sources_view
from cdqi.codebooks.diff import diff_codebooks
from cdqi.codebooks.schema import Category, Codebook
from cdqi.graphs.review_values import Offer
from cdqi.literature.passages import Passage
from cdqi.store.reviews import Card, Case, text_key
from cdqi.wording import counted, duration, figure, span
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.review import Review

_BARS = "·▁▂▃▄▅▆▇█"
_TREND_ROUNDS = 3
_RACE = {
    "accepted": "It won its race.",
    "lost": "It did not win its race.",
    "refused": "An unattended run would refuse it.",
}


def overview(review: Review) -> RenderableType:
    table = _table("", "α", "95% interval", "By round", "Levels", "", "Category")
    for number, category in enumerate(review.codebook.categories, 1):
        card = review.card(category)
        trend = " ".join(map(cell, review.trend(category)[-_TREND_ROUNDS:]))
        figures = ["", "not measured", trend, ""]
        if card:
            figures = [figure(card.alpha), span(card.interval), trend, _bars(card.distribution)]
        flag = "locked" if category.locked else "weak" if card and card.weak else ""
        table.add_row(
            plain(number, "bold cyan"),
            *map(plain, figures),
            plain(flag, "yellow"),
            plain(category.name),
        )
    return Group(Text(), table, Text(), plain(_standing(review)))


def category_page(review: Review, category: Category) -> RenderableType:
    card = review.card(category)
    if card is None:
        return Group(plain("This wording is not measured yet.\n"), category_view(category))
    standing = f"α {figure(card.alpha)} (95% interval {span(card.interval)}); "
    standing += f"{figure(card.alpha_without_length)} without length. "
    standing += f"{card.not_applicable} answers not applicable, {card.failed} failed."
    matches = [
        score == level
        for key, level in review.rulings(category).items()
        for score in card.scores.get(key, ())
    ]
    if matches:
        standing += f" {sum(matches)} of {len(matches)} answers match your rulings."
    bias = [
        (
            "does not count" if rater in card.excluded else "–" if each is None else f"{each:+.2f}",
            rater,
        )
        for rater, each in card.bias.items()
    ]
    return Group(
        plain(standing + "\n"),
        category_view(category, sources=False),
        plain("\nHow often two raters gave each pair of levels", "bold"),
        _confusion(category, card),
        plain("\nEach rater's levels above the others", "bold"),
        labelled(bias),
        plain("\nSources" if category.sources else "\nNo sources are recorded.", "bold"),
        sources_view(category),
    )


def case_page(category: Category, case: Case, rulings: Mapping[str, int | None]) -> RenderableType:
    table = _table("Level", "Rater", "Evidence")
    table.columns[1].max_width, table.columns[1].no_wrap = 28, False
    for answer in case.answers:
        evidence = answer.evidence + (
            " (written afterwards)" * answer.afterwards if answer.evidence else ""
        )
        table.add_row(
            plain(_level(answer.score), "bold"), plain(_short(answer.rater)), plain(evidence)
        )
    key = text_key(case.text)
    ruling = [plain(f"Your ruling: {_level(rulings[key])}", "bold green")] if key in rulings else []
    return Group(
        *ruling,
        table,
        plain(f"\n{case.segment}", "dim"),
        plain(case.text + "\n"),
        category_view(category, sources=False),
    )


def offer_page(codebook: Codebook, offer: Offer) -> RenderableType:
    effect = " ".join(filter(None, (_RACE.get(offer.trial.outcome), offer.trial.reason)))
    return Group(
        labelled([("By", offer.author), ("Why", offer.trial.diagnosis), ("Effect", effect)]),
        Text(),
        changes_view(diff_codebooks(codebook, codebook.with_categories(offer.revised))),
    )


def history_page(codebook: Codebook) -> RenderableType:
    rows = []
    for change in reversed(codebook.history):
        alphas = map(cell, (change.alpha_before, change.alpha_after))
        what = f"{change.category or 'whole codebook'}, α {' → '.join(alphas)}, by {change.author}"
        rows.append((f"v{change.version}", f"{what}\n{change.reason}"))
    return labelled(rows) if rows else plain("Nothing has been changed yet.")


def passages_page(passages: Sequence[Passage]) -> RenderableType:
    parts = []
    for passage in passages:
        where = ", ".join(filter(None, (passage.reference, passage.location)))
        parts += [
            plain(where + " (a summary)" * (passage.kind == "summary"), "cyan"),
            plain(passage.text + "\n"),
        ]
    return Group(*parts or [plain("Nothing was found.")])


def cost(estimate: Estimate) -> str:
    if not estimate.requests:
        return "Every answer is already stored."
    money = f"about ${estimate.dollars:.2f}" if estimate.dollars else "no cost"
    if estimate.unpriced:
        money = f"an unknown cost for {', '.join(sorted(estimate.unpriced))}" + (
            f" and {money} for the rest" if estimate.dollars else ""
        )
    return f"About {counted(estimate.requests, 'request')}, {duration(estimate.seconds)}, {money}."


def _standing(review: Review) -> str:
    dollars, unpriced = review.spent
    spent = f"Spent in this study: ${dollars:.2f}{', plus models of unknown price' * unpriced}."
    cards = [review.card(category) for category in review.codebook.categories]
    mean = f"Mean tuning α {figure(review.alpha)}; threshold {review.settings.threshold:g}. "
    if review.offers:
        step = f"{counted(len(review.offers), 'proposal')} to decide on: press p."
    elif not all(cards):
        step = "Press a number to read a category, or m to measure the wording."
    elif any(card and card.weak for card in cards):
        step = "Press a number to look into a category, or c to ask the critic."
    else:
        step = "No category is weak. Press f to certify on sealed segments."
    return f"{mean if all(cards) else ''}{spent}\n{step}"


def _table(*headings: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim", padding=(0, 1))
    for heading in headings:
        table.add_column(heading, overflow="fold", no_wrap=heading != headings[-1])
    return table


def _confusion(category: Category, card: Card) -> Table:
    table = _table("", *map(str, category.values), "Scores given")
    for value, row, given in zip(category.values, card.confusion, card.distribution, strict=False):
        table.add_row(plain(value, "cyan"), *map(plain, row), plain(given))
    return table


def _bars(counts: Sequence[int]) -> str:
    """One bar a level, from the lowest."""
    most = max(counts, default=0) or 1
    return "".join(_BARS[-(-count * (len(_BARS) - 1) // most)] for count in counts)


def _level(score: int | None) -> str:
    return "N/A" if score is None else str(score)


def _short(rater: str) -> str:
    return rater.partition(":")[2].partition("@http")[0].rpartition("/")[2]
