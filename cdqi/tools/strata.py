"""Seeded samples of discussions that mirror a corpus's strata."""

from collections.abc import Sequence

from cdqi.tools.split import draw_order


def proportional_sample(strata: Sequence[Sequence[str]], size: int, seed: int) -> list[str]:
    """Every k-th of the shuffled strata laid end to end, from a seeded start.

    So every id has the same chance, and any run of neighbouring strata gets its share, give or
    take less than one. Rounding each stratum's share would never draw from the smallest.
    """
    line = [id_ for stratum in strata for id_ in _shuffled(stratum, seed)]
    if size >= len(line):
        return line
    start = int.from_bytes(draw_order(seed, "")) % len(line)
    return [line[(start + step * len(line)) // size] for step in range(size)]


def equal_sample(strata: Sequence[Sequence[str]], each: int, seed: int) -> list[str]:
    """`each` from every stratum, or all of a smaller one."""
    return [id_ for stratum in strata for id_ in _shuffled(stratum, seed)[:each]]


def _shuffled(ids: Sequence[str], seed: int) -> list[str]:
    return sorted(ids, key=lambda id_: draw_order(seed, id_))
