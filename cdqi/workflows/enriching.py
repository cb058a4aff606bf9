"""Giving transcripts what a study's tables say of their discussions and speakers."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cdqi.errors import InputError
from cdqi.store.study import StudyStore
from cdqi.tools.speakers import Match, Outcome, SpeakerTable, transcript_keys, with_values
from cdqi.transcripts.values import Transcript

_BEST_FIRST: tuple[Outcome, ...] = ("full", "partial", "ambiguous", "out of range", "absent")


@dataclass(frozen=True)
class SpeakerMatch:
    speaker: str  # the label in the transcripts
    outcome: Outcome
    people: tuple[str, ...]  # in the table: the one matched, or those whom it could be
    turns: int


@dataclass(frozen=True)
class SpeakerReport:
    """The lists have the most turns first. Interjections that match nobody are not counted."""

    turns: int
    matched_turns: int
    overruled_turns: int  # in which a table replaced a value that the file gave
    partial: list[SpeakerMatch]  # matched by surname or initials, and so worth a look
    unmatched: list[SpeakerMatch]


@dataclass(frozen=True)
class MetadataReport:
    matched: int
    unmatched: list[str]  # transcripts that no row names


def by_transcript(name: str, rows: Sequence[Mapping[str, str]]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        fields = found[row["transcript"].casefold()]
        for column, value in row.items():
            if column != "transcript" and fields.setdefault(column, value) != value:
                raise InputError(
                    f"{name} gives {row['transcript']} two values of {column}: "
                    f"{fields[column]!r} and {value!r}. Keep one."
                )
    return dict(found)


class Enricher:
    """A later table overrules an earlier one, and any table overrules the file."""

    def __init__(self, study: StudyStore) -> None:
        self._corpus = study.corpus
        tables = study.corpus.tables
        self._speakers = [SpeakerTable(rows) for rows in tables.load("speakers").values()]
        self._metadata = [by_transcript(*table) for table in tables.load("metadata").items()]
        self._turns: Counter[tuple[str, Outcome, tuple[str, ...]]] = Counter()
        self._overruled = 0
        self._described: dict[str, bool] = {}

    def apply(self, as_read: Transcript) -> Transcript:
        described = replace(as_read, metadata=as_read.metadata | self._fields(as_read))
        turns = described.turns
        for table in self._speakers:
            matches = table.match(described)
            turns = tuple(with_values(turn, matches[turn.speaker]) for turn in turns)
        return replace(described, turns=turns)

    def apply_to_study(self) -> None:
        for id_ in self._corpus.parts():
            stored = self._corpus.get(id_)
            as_read = self._corpus.as_read(stored)
            if (enriched := self.apply(as_read)) != stored:
                self._corpus.revise(enriched, as_read)
            self.count(as_read, enriched)

    def count(self, as_read: Transcript, enriched: Transcript) -> None:
        """Take this transcript into the reports."""
        self._described[enriched.id] = bool(self._fields(as_read))
        if not self._speakers:
            return
        by_table = [
            table.match(replace(as_read, metadata=enriched.metadata)) for table in self._speakers
        ]
        best = {label: _best([each[label] for each in by_table]) for label in by_table[0]}
        for before, after in zip(as_read.turns, enriched.turns, strict=True):
            match = best[before.speaker]
            if match.found or before.role != "interjection":
                self._turns[before.speaker, match.outcome, match.people] += 1
            self._overruled += not before.fields.items() <= after.fields.items()

    def speaker_report(self) -> SpeakerReport | None:
        if not self._turns:
            return None
        found = [SpeakerMatch(*key, turns) for key, turns in self._turns.most_common()]
        unmatched = [each for each in found if each.outcome not in ("full", "partial")]
        return SpeakerReport(
            turns=self._turns.total(),
            matched_turns=self._turns.total() - sum(each.turns for each in unmatched),
            overruled_turns=self._overruled,
            partial=[each for each in found if each.outcome == "partial"],
            unmatched=unmatched,
        )

    def metadata_report(self) -> MetadataReport | None:
        if not self._metadata or not self._described:
            return None
        unmatched = [id_ for id_, described in self._described.items() if not described]
        return MetadataReport(len(self._described) - len(unmatched), unmatched)

    def _fields(self, transcript: Transcript) -> dict[str, str]:
        keys = transcript_keys(transcript)
        rows = [table[key] for table in self._metadata for key in keys if key in table]
        return {column: value for row in rows for column, value in row.items()}


def _best(matches: Sequence[Match]) -> Match:
    return min(matches, key=lambda match: _BEST_FIRST.index(match.outcome))
