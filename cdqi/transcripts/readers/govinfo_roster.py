"""Who sits on a committee of the US Congress, from the roster at the front of a hearing.

A roster names the chair above two columns: the majority on the left, the minority on the right.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from cdqi.transcripts.dates import iso_date
from cdqi.transcripts.layouts import load_layout

LAYOUT = load_layout("congress")
MAX_ROSTER_LINES = 90
LEAST_CENTRED_INDENT = 6
ONE_COLUMN = 999  # a middle that no line reaches
_OTHER_PARTY = {"D": "R", "R": "D"}


@dataclass(frozen=True, slots=True)
class Seat:
    names: tuple[str, ...]  # in the form that `name_key` gives, the surname last
    state: str
    side: str | None = None
    party: str | None = None
    is_chair: bool = False


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    return re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", name).lower())


def read_roster(front: str, metadata: dict[str, str]) -> list[Seat]:
    """A seat for each printed name, so two for someone who is on a subcommittee too."""
    front = LAYOUT["contents"].split(front, maxsplit=1)[0]
    lines = [line.expandtabs().rstrip() for line in front.split("\n") if line.strip()]
    starts = [
        i
        for i, line in enumerate(lines)
        if LAYOUT["chair_line"].match(line) or LAYOUT["chamber_columns"].match(line)
    ]
    seats = [
        seat
        for start, stop in pairwise([*starts, len(lines)])
        for seat in _read_block(lines[start : min(stop, start + MAX_ROSTER_LINES)])
    ]
    chamber = LAYOUT["chamber"].search(front)
    term = f"{chamber[1] if chamber else ''} {metadata.get('term')}"
    is_joint = any(LAYOUT["chamber_columns"].match(lines[i]) for i in starts)
    if is_joint or LAYOUT["unsettled"].match(f"{term} {iso_date(metadata.get('date', ''))}"):
        return [replace(seat, side=None) for seat in seats]
    ruling = LAYOUT.classify("majority_party", term)
    return [replace(seat, party=_party(seat, ruling, term)) for seat in seats]


def find_seat(seats: list[Seat], surname: str, given: str = "", state: str = "") -> Seat | None:
    """What holds for everyone on the roster whom these names could mean."""
    fitting = [x for x in seats if x.names[-1] == surname and state.strip() in ("", x.state)]
    first_names = set(map(name_key, given.split()))
    fitting = [x for x in fitting if first_names & set(x.names[:-1])] or fitting
    if not fitting:
        return None

    def agreed(values: set[str | None]) -> str | None:
        return values.pop() if len(values) == 1 else None

    state = agreed({seat.state for seat in fitting}) or ""
    # One person's side may show on one of two rosters only.
    known = [seat for seat in fitting if seat.side] if state else fitting
    side, party = agreed({x.side for x in known}), agreed({x.party for x in known})
    return Seat((surname,), state, side, party)


def _read_block(lines: list[str]) -> Iterator[Seat]:
    gaps = Counter(gap.end() for line in lines[1:] for gap in LAYOUT["gap"].finditer(line))
    middle = gaps.most_common(1)[0][0] if gaps else ONE_COLUMN
    centred = [x for x in lines if _indent(x) >= LEAST_CENTRED_INDENT and _spans(x, middle)]
    columns = [line for line in lines[1:] if line not in centred]
    left = " ".join(line[:middle].strip() for line in columns)
    right = " ".join(line[middle:].strip() for line in columns)
    on_left, on_right = _seats(left), _seats(right)

    deputies = 0
    for line in dict.fromkeys([lines[0], *centred]):
        for seat in _seats(line):
            if line == lines[0]:
                yield replace(seat, side="majority", is_chair=True)
            else:
                deputies += not LAYOUT["ranking"].search(line)
                yield replace(seat, side="minority" if LAYOUT["ranking"].search(line) else None)

    # The columns are sometimes swapped, and a vice chair may be of either party. The sides count
    # as known only where the left column can be nothing but the majority.
    lead = len(on_left) - len(on_right)
    is_marked = LAYOUT["ranking"].search(right) is not None
    is_usual = is_marked or (lead > 0 if deputies else lead >= -1)
    is_clear = bool(on_right) and is_usual and not LAYOUT["ranking"].search(left)
    yield from (replace(seat, side="majority" if is_clear else None) for seat in on_left)
    yield from (replace(seat, side="minority" if is_clear else None) for seat in on_right)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _spans(line: str, middle: int) -> bool:
    return middle == ONE_COLUMN or (
        _indent(line) < middle < len(line) and line[middle - 2 : middle] != "  "
    )


def _seats(column: str) -> list[Seat]:
    return [
        Seat(tuple(filter(None, map(name_key, entry["name"].split()))), entry["state"])
        for entry in LAYOUT["entry"].finditer(" ".join(column.split()))
    ]


def _party(seat: Seat, ruling: str | None, term: str) -> str | None:
    if not (ruling and seat.side):
        return None
    who = f"{term} {seat.names[-1]} {seat.state}"
    if LAYOUT["independent"].match(who):
        return "I"
    if LAYOUT["changed_party"].match(who):
        return None
    return ruling if seat.side == "majority" else _OTHER_PARTY[ruling]
