"""Dividing scored units by fields of their discussion or of their speaker."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cdqi.errors import InputError
from cdqi.store.scorings import UnitKind
from cdqi.store.study import StudyStore
from cdqi.tools.scores import ScoreTable

Group = tuple[str | None, ...]  # a value for each field; None where it is not known

_DATE_PARTS = {"year": 4, "month": 7}


def discussion_fields(study: StudyStore) -> dict[str, dict[str, str]]:
    """By transcript: its metadata, its id as `transcript`, and the year and month of its date."""
    return {
        id_: _date_parts(fields.get("date", "")) | fields | {"transcript": id_}
        for id_, fields in study.corpus.metadata().items()
    }


class Grouping:
    """Made before any model is asked, so that a mistyped field costs nothing."""

    def __init__(
        self, study: StudyStore, by: Sequence[str], unit: UnitKind, ids: Sequence[str]
    ) -> None:
        self._study, self.discussions = study, discussion_fields(study)
        known = {name.casefold(): name for id_ in ids for name in self.discussions[id_]}
        named = [name.strip().casefold() for each in by for name in each.split(",") if name.strip()]
        spoken = self._speaker_fields(ids, set(named) - set(known))
        if unknown := [name for name in named if name not in known | spoken]:
            raise InputError(
                f"No transcript has a field named {unknown[0]!r}. "
                f"There are: {', '.join(sorted(known | spoken))}."
            )
        self._of_speaker = {spoken[name] for name in named if name not in known}
        if self._of_speaker and unit != "speech":
            raise InputError(
                f"A segment holds several speakers, so it has no {min(self._of_speaker)}. "
                "Score with --unit speech to compare speakers."
            )
        self.fields = tuple(dict.fromkeys((spoken | known)[name] for name in named))

    @property
    def splits_discussions(self) -> bool:
        return bool(self._of_speaker)

    def rows(self, transcript: str, first_turns: Sequence[int]) -> dict[Group, list[int]]:
        """The positions of a transcript's units in each group."""
        shared = self.discussions[transcript]
        turns = self._study.corpus.get(transcript).turns if self._of_speaker else ()
        rows: dict[Group, list[int]] = defaultdict(list)
        for at, turn in enumerate(first_turns):
            own: Mapping[str, str] = turns[turn].fields if turns else {}
            values = ((own if f in self._of_speaker else shared).get(f) for f in self.fields)
            rows[tuple(values)].append(at)
        return rows

    def divide(self, table: ScoreTable) -> dict[Group, list[ScoreTable]]:
        """Each group's share of each discussion that it appears in, the groups in order."""
        groups: dict[Group, list[ScoreTable]] = defaultdict(list)
        for id_, own in table.by_transcript():
            for group, rows in self.rows(id_, [unit.first_turn for unit in own.units]).items():
                groups[group].append(own.rows(rows))
        return {group: groups[group] for group in sorted(groups, key=group_order)}

    def _speaker_fields(self, ids: Sequence[str], wanted: set[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for id_ in ids:
            if wanted <= set(found):
                break
            turns = self._study.corpus.get(id_).turns
            found |= {name.casefold(): name for turn in turns for name in turn.fields}
        return found


def group_order(group: Group) -> list[tuple[bool, int, str]]:
    """Unknown last, and the 9th term before the 10th."""
    return [(v is None, len(v) if v and v.isdecimal() else 99, v or "") for v in group]


def _date_parts(date: str) -> dict[str, str]:
    is_iso = date[:4].isdecimal() and date[4:5] == "-"
    return {name: date[:length] for name, length in _DATE_PARTS.items() if is_iso}
