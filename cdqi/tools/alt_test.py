"""The alternative-annotator test of Calderon, Reichart and Dror (ACL 2025).

Each coder is left out in turn, and the model and that coder are compared with the other coders.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from cdqi.tools.alpha import Floats

FEWEST_UNITS = 30  # for each coder, so that the t-test holds
_FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class AltTest:
    passed: bool | None
    winning_rate: float | None  # the share of coders whom the model can replace; 0.5 passes
    advantage: float | None  # how often it is at least as close to the others as the coder is
    p_values: dict[str, float]  # by coder, before the correction for testing several
    undefined_reason: str | None = None


@dataclass(frozen=True)
class Contest:
    model: Floats  # a level for each unit, or NaN
    coders: Mapping[str, Floats]
    nominal: bool = False


def alt_tests(contests: Mapping[str, Contest], epsilon: float) -> dict[str, AltTest]:
    """One test for each category, with false discoveries controlled over all of them together.

    `epsilon` is the head start that a model gets for being cheaper than a person.
    """
    from scipy.stats import false_discovery_control

    duels = {name: _duels(contest, epsilon) for name, contest in contests.items()}
    p_values = [p for each in duels.values() for p, _ in each.values()]
    adjusted = iter(np.atleast_1d(false_discovery_control(p_values or [1], method="by")))
    tests = {}
    for name, each in duels.items():
        if not each:
            reason = f"it takes {FEWEST_UNITS} units that a coder shares with another coder"
            tests[name] = AltTest(None, None, None, {}, reason)
            continue
        rate = fmean(bool(next(adjusted) <= _FALSE_DISCOVERY_RATE) for _ in each)
        advantage = fmean(share for _, share in each.values())
        tests[name] = AltTest(rate >= 0.5, rate, advantage, {c: p for c, (p, _) in each.items()})
    return tests


def _duels(contest: Contest, epsilon: float) -> dict[str, tuple[float, float]]:
    """By coder with enough units: the p-value, and how often the model did at least as well."""
    codes, duels = np.column_stack(list(contest.coders.values())), {}
    shared = np.isfinite(contest.model) & (np.isfinite(codes).sum(axis=1) >= 2)
    for at, coder in enumerate(contest.coders):
        rows = shared & np.isfinite(codes[:, at])
        if rows.sum() >= FEWEST_UNITS:
            others = np.delete(codes[rows], at, axis=1)
            model, person = (
                _distance(own, others, contest.nominal)
                for own in (contest.model[rows], codes[rows, at])
            )
            coder_ahead = np.sign(np.round(model - person, 10))
            duels[coder] = _p_below(coder_ahead, epsilon), float(np.mean(coder_ahead <= 0))
    return duels


def _distance(own: Floats, others: Floats, nominal: bool) -> Floats:
    """Orders raters as the paper's accuracy or root mean squared error does."""
    gaps = np.abs(others - own[:, None])
    return np.asarray(np.nanmean(np.sign(gaps) if nominal else gaps**2, axis=1))


def _p_below(values: Floats, limit: float) -> float:
    from scipy.stats import ttest_1samp

    if values.min() == values.max():
        return float(values[0] >= limit)
    return float(ttest_1samp(values, limit, alternative="less").pvalue)
