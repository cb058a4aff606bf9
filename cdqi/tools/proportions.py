"""The share of good windows in a discussion, from a sample drawn without replacement."""

import math
from bisect import bisect_left

from cdqi.tools.jackknife import Interval

_Z = 1.959964
_FIRST_DRAW = 10
_MOST_GROWTH = 3  # an early share is too rough to commit to the whole sample that it implies


def share_interval(share: float, drawn: int, population: float = math.inf) -> Interval:
    """Wilson's 95% interval, with the finite-population correction."""
    if drawn >= population:
        return share, share
    unseen = 1 if math.isinf(population) else (population - drawn) / (population - 1)
    pull = _Z**2 * unseen / drawn
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return max(min(low, share), 0), min(max(high, share), 1)


def size_for(precision: float, population: int, share: float = 0.5) -> int:
    """The fewest draws that put both ends of the interval within `precision` of this share."""

    def is_enough(drawn: int) -> bool:
        low, high = share_interval(share, drawn, population)
        return max(share - low, high - share) <= precision

    sizes = range(min(_FIRST_DRAW, population), population + 1)
    return sizes[bisect_left(sizes, True, key=is_enough)] if population else 0


def most_draws(precision: float, population: int) -> int:
    """Wilson's interval is lopsided, so the hardest share lies a little off a half."""
    return size_for(precision, population, 0.5 - precision)


def next_size(precision: float, population: int, drawn: int, share: float | None) -> int:
    """How many to have drawn after the next round; `drawn` itself when it is time to stop."""
    if not drawn:
        return size_for(precision, population, 0)
    wanted = drawn if share is None else size_for(precision, population, share)
    return max(drawn, min(wanted, _MOST_GROWTH * drawn))
