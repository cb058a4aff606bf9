"""How closely a panel follows human codes."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from cdqi.tools.alpha import krippendorff_alpha
from cdqi.tools.judgment import Judgment
from cdqi.tools.ratings import Metric

Codes = Mapping[str, Sequence[int]]  # each coder's level, by segment id


def alpha_with_people(judgments: Iterable[Judgment], codes: Codes, metric: Metric) -> float | None:
    """α over every pair of one model's level and one person's for the same segment."""
    pairs = [
        (judgment.score, level)
        for judgment in judgments
        if judgment.score is not None
        for level in codes.get(judgment.segment, ())
    ]
    return krippendorff_alpha(np.array(pairs, dtype=float), metric) if pairs else None


def furthest_from_people(judgments: Iterable[Judgment], codes: Codes) -> list[str]:
    """The segments on which people agree and the panel differs from them, the worst first."""
    gaps: dict[str, float] = {}
    for judgment in judgments:
        levels = set(codes.get(judgment.segment, ()))
        if judgment.score is not None and len(levels) == 1:
            gap = abs(judgment.score - levels.pop())
            gaps[judgment.segment] = gaps.get(judgment.segment, 0) + gap
    return sorted((id_ for id_ in gaps if gaps[id_]), key=lambda id_: -gaps[id_])
