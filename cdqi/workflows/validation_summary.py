"""A validation in plain sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cdqi.tools.corrected_means import CorrectedMean
from cdqi.tools.spearman import Correlation, Difference
from cdqi.wording import counted, figure, span
from cdqi.workflows.validation_result import (
    ENSEMBLE,
    CategoryValidity,
    Check,
    GroupDifference,
    HumanValidity,
    ProxyValidity,
    Validation,
)

_STABLE_ALPHA = 0.8  # Krippendorff's standard for relying on data
_FEWEST_CODERS = 3  # that the alternative-annotator test's authors advise
_MANY_DISPUTES = 0.1  # over applicability, for each unit with a level
_AGAINST_WORDS = {
    1: "That beats word count",
    0: "That is not clearly different from word count",
    -1: "That is worse than word count",
}
_SURVIVAL = {
    "holds": "Every model finds this on its own.",
    "weakens": "No model points the other way, but not every one finds it on its own.",
    "reverses": "At least one model points the other way, so it depends on the choice of model.",
}


def summarise(result: Validation) -> list[str]:
    lines = [*_human(result.human)] if result.human else []
    lines += [_proxy(result.proxy)] if result.proxy else []
    if not lines:
        lines.append(
            "These scores have not been held against people or a judge. Give --human FILE or "
            "--judge MODEL, or code a sample with `cdqi code`."
        )
    return [*lines, *map(_check, result.checks), *_groups(result.groups)]


def _rho(found: Correlation) -> str:
    if found.rho is None:
        return f"ρ is undefined, because {found.undefined_reason}"
    return f"ρ is {figure(found.rho)} (95% interval {span(found.interval)})"


def _gap(found: Difference) -> str:
    return figure(found.value) + (f", 95% interval {span(found.interval)}" * bool(found.interval))


def _proxy(proxy: ProxyValidity) -> str:
    found = proxy.ensemble
    p = "" if found.p is None else ", p < 0.001" if found.p < 0.001 else f", p = {found.p:.3f}"
    words = f" For words a turn alone it is {figure(proxy.words.rho)}." * (
        proxy.words.rho is not None
    )
    return (
        f"Against the proxy by {proxy.judge}, over {counted(found.n, 'discussion')}, "
        f"{_rho(found)}{p}.{words}"
    )


def _human(human: HumanValidity) -> Iterator[str]:
    tuning = ", including the tuning part that the critic could use" * human.includes_tuning
    yield (
        f"Against {counted(len(human.coders), 'coder')} on {counted(human.units, 'unit')} "
        f"({human.source}{tuning}):"
    )
    for each in human.categories.values():
        yield " ".join(_category(each, human.epsilon))
    if human.index and len(human.categories) > 1:
        yield _corrected("C-DQI", human.index)


def _category(found: CategoryValidity, epsilon: float) -> Iterator[str]:
    alpha, rho = f"α is {figure(found.ensemble.alpha)}", found.ensemble.correlation
    among = f" (people with each other: {figure(found.people.alpha)})" if found.people else ""
    yield f"{found.name}: {alpha}{among}" + (f" and {_rho(rho)}." if found.mean else ".")
    if (words := found.words.correlation.rho) is not None and found.over_words.value is not None:
        yield (
            f"{_AGAINST_WORDS[found.over_words.sign]} (ρ {figure(abs(words))} in its better "
            f"direction; difference {_gap(found.over_words)})."
        )
    if found.alt_test.passed is not None:
        yield from _alt_test(found, epsilon)
    if disputed := found.applicability_disputes:
        yield (
            "α and ρ leave out "
            f"{counted(disputed, 'unit')} that only people or only the models found applicable."
        )
    if found.unanswered:
        yield f"No model's answer is there for {found.unanswered:,} of the coded units."
    if found.mean:
        yield _corrected("mean", found.mean)
        if found.mean.corrected is not None and disputed >= _MANY_DISPUTES * found.units:
            yield "That mean may lean towards discussions in which the category often applies."


def _alt_test(found: CategoryValidity, epsilon: float) -> Iterator[str]:
    test, coders = found.alt_test, len(found.alt_test.p_values)
    matched = round((test.winning_rate or 0) * coders)
    yield (
        f"The ensemble {'passes' if test.passed else 'does not pass'} the alternative-annotator "
        f"test at ε = {epsilon:g}, matching {matched} of {counted(coders, 'coder')}."
    )
    if test.passed and found.constant_passes:
        yield "Always giving the commonest level passes too, so that shows little."
    elif test.passed and coders < _FEWEST_CODERS:
        yield f"Its authors ask for at least {_FEWEST_CODERS} coders."


def _corrected(what: str, mean: CorrectedMean) -> str:
    if mean.corrected is None:
        return f"There is no corrected {what}, because {mean.undefined_reason}."
    interval = (
        f"95% interval {span(mean.interval)}" if mean.interval else "no interval: nothing varies"
    )
    if mean.model is None:
        return (
            f"The models gave no level; people's {what} is {figure(mean.corrected)} ({interval})."
        )
    return (
        f"The models' {what} of {figure(mean.model)} is corrected to {figure(mean.corrected)} "
        f"({interval})."
    )


def _check(check: Check) -> str:
    if not check.raters:
        return f"{check.title}: not checked. {check.reason}"
    found = check.raters[ENSEMBLE]
    if found.unchanged is None:
        return f"{check.title}: no rater answered both times."
    line = (
        f"{check.title}: {found.unchanged:.0%} of the ensemble's levels on "
        f"{counted(check.units, 'unit')} are unchanged, and α is {figure(found.alpha)}."
    )
    shaky = [
        k
        for k, each in check.raters.items()
        if (each.alpha is not None and round(each.alpha, 2) < _STABLE_ALPHA)
    ]
    line += f" Below {_STABLE_ALPHA}: {', '.join(shaky)}." * bool(shaky)
    line += f" The mean level shifts ({_gap(found.shift)})." * bool(found.shift.sign)
    line += f" It lacks {counted(check.failed, 'failed judgment')}." * bool(check.failed)
    return line + f" Some raters are left out: {check.reason}" * bool(check.reason)


def _groups(differences: Sequence[GroupDifference]) -> Iterator[str]:
    for field, pairs in groupby(differences, lambda each: each.field):
        unclear = 0
        for each in pairs:
            if each.verdict in _SURVIVAL:
                gap = f"{each.higher} less {each.lower} is {_gap(each.ensemble)}"
                yield f"By {field}, {gap}. {_SURVIVAL[each.verdict]}"
            else:
                unclear += 1
        if unclear:
            yield f"By {field}, there is no clear difference in {counted(unclear, 'pair')}."
