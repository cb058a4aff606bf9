"""How a codebook's wording changed, and what that did to α."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from cdqi.codebooks.diff import Edit, diff_codebooks, word_diff
from cdqi.codebooks.files import load_codebook
from cdqi.codebooks.schema import Change, Codebook
from cdqi.errors import InputError
from cdqi.report.pages.figures import Estimate, Figure, axis, joined_means
from cdqi.report.pages.findings import Findings
from cdqi.store.runs import Outcome, Trial


@dataclass(frozen=True)
class Revision:
    change: Change
    round: int | None  # None unless the critic proposed it in this run
    fields: list[tuple[str, list[tuple[Edit, str]]]]  # empty if a version's file is gone


def revisions(found: Findings, codebook: Codebook, trials: Sequence[Trial]) -> list[Revision]:
    @cache
    def wording(version: int) -> Codebook | None:
        try:
            kept = load_codebook(found.study.version_path(codebook.name, version).absolute())
        except InputError:
            return None
        return found.redaction.codebook(kept) if _is_earlier(kept, codebook) else None

    accepted, listed = [each for each in trials if each.outcome == "accepted"], []
    history = zip(codebook.history, found.redaction.codebook(codebook).history, strict=True)
    for change, shown in reversed(list(history)):
        proposed = accepted and accepted[-1].category == change.category
        proposed = proposed and accepted[-1].diagnosis.strip() == change.reason
        before, after = wording(change.version - 1), wording(change.version)
        fields = [
            (
                each.field
                if each.category in (None, change.category)
                else f"{each.category}: {each.field}",
                word_diff(each.before, each.after),
            )
            for each in (diff_codebooks(before, after) if before and after else ())
        ]
        listed.append(Revision(shown, accepted.pop().round if proposed else None, fields))
    return listed[::-1]


def rounds_figure(outcome: Outcome) -> Figure | None:
    if len(alphas := outcome.tuning_alphas) < 2:
        return None
    names = ["Draft", *(f"Round {number}" for number in range(1, len(alphas)))]
    trace = joined_means("Tuning α", names, list(map(Estimate, names, alphas, strict=True)))
    return Figure(
        "Agreement over the rounds",
        "Mean α on the tuning segments, for the draft and after each round of revision.",
        [trace],
        {"height": 280, "yaxis": axis("Krippendorff's α", rangemode="tozero")},
    )


def _is_earlier(kept: Codebook, codebook: Codebook) -> bool:
    """A codebook from elsewhere can have the name of one of this study's."""
    return codebook.history[: len(kept.history)] == kept.history
