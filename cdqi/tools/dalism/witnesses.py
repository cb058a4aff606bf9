"""How like the witnesses' arguments the members' are, by party and majority status."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from cdqi.tools.dalism import Vectors
from cdqi.tools.dalism.differences import Difference, difference
from cdqi.transcripts.values import Turn

_MEMBER_ROLES = {"member", "chair"}

Side = tuple[str | None, str | None]  # party and majority status


@dataclass(frozen=True)
class WitnessSimilarity:
    party: str | None
    majority: str | None
    similarity: float  # the mean cosine over all pairs in a hearing, then the mean over hearings
    member_arguments: int
    hearings: int = 1


def witness_similarity(vectors: Vectors, turns: Sequence[Turn]) -> list[WitnessSimilarity]:
    """In one hearing, given the turn that each argument is in."""
    testimony: list[int] = []
    sides: dict[Side, list[int]] = defaultdict(list)
    for at, turn in enumerate(turns):
        role = (turn.role or "").casefold()
        if role == "witness":
            testimony.append(at)
        elif role in _MEMBER_ROLES or turn.party:
            sides[turn.party, turn.details.get("majority")].append(at)
    if not testimony:
        return []
    # The mean over all pairs is the product of the two means.
    centre = vectors[testimony].mean(axis=0, dtype=np.float64)
    return [
        WitnessSimilarity(*side, float(vectors[own].mean(axis=0) @ centre), len(own))
        for side, own in sorted(sides.items(), key=lambda item: _order(item[0]))
    ]


def pooled_similarity(found: Iterable[WitnessSimilarity]) -> list[WitnessSimilarity]:
    return [
        WitnessSimilarity(
            *side,
            fmean(each.similarity for each in hearings),
            sum(each.member_arguments for each in hearings),
            len(hearings),
        )
        for side, hearings in _by_side(found).items()
    ]


def majority_effects(found: Iterable[WitnessSimilarity]) -> list[Difference]:
    """For each party, its hearings in the majority against its hearings in the minority."""
    sides = _by_side(found)

    def values(party: str, status: str) -> list[float]:
        return [each.similarity for each in sides.get((party, status), [])]

    parties = dict.fromkeys(party for party, status in sides if party and status)
    return [difference(p, values(p, "majority"), values(p, "minority")) for p in parties]


def _by_side(found: Iterable[WitnessSimilarity]) -> dict[Side, list[WitnessSimilarity]]:
    sides: dict[Side, list[WitnessSimilarity]] = defaultdict(list)
    for each in found:
        sides[each.party, each.majority].append(each)
    return {side: sides[side] for side in sorted(sides, key=_order)}


def _order(side: Side) -> list[tuple[bool, str]]:
    return [(value is None, value or "") for value in side]
