"""Speakers' names replaced by numbers, wherever they stand."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import regex

from cdqi.store.study import StudyStore

AMBIGUOUS = "[name]"

Words = tuple[str, ...]

# Scripts without spaces are read a character at a time.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.V1)
_WITHIN_A_NAME = regex.compile(r"[\s.,_'’\"׳״()\-־]{0,3}")
_AFFILIATION = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]|\bof\b.*")
# A label often gives only the surname, so a capitalised word before it in a sentence goes too.
_FIRST_NAME = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}+ $")
_HEBREW_PREFIX = regex.compile(r"ו?(?:כש|[שבלכמ])?")
_NAME_FIELD = regex.compile(r"(?i)(?:^|[\W_])(?:user|full|first|last|sur|nick)?name$|^speaker$")
_IDENTIFYING_FIELD = regex.compile(r"(?i)(?:^|[\W_])id$|mail|url|phone|birth|bioguide|wiki")
# A member named Green must not rename the Green party.
_CATEGORICAL_FIELDS = ("party", "state", "committee", "majority", "gender", "language", "date")
_MOST_WORDS = 12


def _listed(name: str) -> frozenset[str]:
    text = Path(__file__).with_name("word_lists").joinpath(name).read_text(encoding="utf-8")
    return frozenset(text.split())


_TITLES = _listed("titles.txt")  # parts of a speaker's label that name nobody
_COMMON_WORDS = _listed("common_words.txt")  # names only with a capital or, in Hebrew, a title


@dataclass(frozen=True)
class _Numbers:
    speakers: dict[str, int]


class Pseudonyms:
    """`Pseudonyms()` knows no names, and so changes nothing."""

    def __init__(
        self, numbers: Mapping[str, int] | None = None, aliases: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.key = {speaker: f"Speaker {number}" for speaker, number in (numbers or {}).items()}
        self._whole: dict[Words, str] = {}
        self._parts: dict[Words, str] = {}
        self._ids: dict[str, str] = {}
        self._ids_taken: set[str] = set()
        for speaker, name in (*((each, each) for each in self.key), *aliases):
            for words, is_whole in _forms(name):
                known = self._whole if is_whole else self._parts
                clashes = known.setdefault(words, self.key[speaker]) != self.key[speaker]
                known[words] = AMBIGUOUS if clashes else known[words]
        self._all = self._parts | self._whole
        self._openings = {words[:n] for words in self._all for n in range(1, len(words) + 1)}

    @classmethod
    def of(cls, study: StudyStore) -> Self:
        """The study keeps the numbers, so that adding transcripts changes none of them."""
        kept = study.results.load("pseudonyms", _Numbers)
        numbers, aliases = dict(kept.speakers) if kept else {}, set()
        for id_ in study.corpus.parts():
            for turn in study.corpus.get(id_).turns:
                numbers.setdefault(turn.speaker, len(numbers) + 1)
                aliases |= {(turn.speaker, v) for k, v in turn.details.items() if _is_name(k)}
        study.results.save("pseudonyms", "speakers", _Numbers(numbers))
        pseudonyms = cls(numbers, sorted(aliases))
        for id_ in study.corpus.parts():  # in one order, so that every export has the same ids
            pseudonyms.transcript(id_)
        return pseudonyms

    def __bool__(self) -> bool:
        return bool(self.key)

    def speaker(self, name: str) -> str:
        return self.key.get(name) or self.text(name)

    def text(self, text: str, *, whole_names_only: bool = False) -> str:
        """A part of a name that several speakers share becomes `[name]`."""
        if not self:
            return text
        pieces, done = [], 0
        for start, end, pseudonym in self._mentions(text, whole_names_only):
            before = _FIRST_NAME.search(text, max(done, start - 40), start)
            if before and not whole_names_only and _folded(before[0].strip()) not in _TITLES:
                start = before.start()
            pieces += [text[done:start], pseudonym]
            done = end
        return "".join([*pieces, text[done:]])

    def excerpt(self, text: str) -> str:
        """What a rater read: each paragraph opens with a label, which may name only an office."""
        return "\n\n".join(map(self._paragraph, text.split("\n\n"))) if self else text

    def field(self, name: str, value: str) -> str | None:
        """A speaker's or discussion's field, or a group's label. None if it would identify."""
        if name == "transcript":
            return self.transcript(value)
        if self.hides(name):
            return None
        if _is_name(name):
            return self.speaker(value)
        return self.text(value, whole_names_only=name.casefold() in _CATEGORICAL_FIELDS)

    def hides(self, field: str) -> bool:
        return bool(self and _IDENTIFYING_FIELD.search(field))

    def transcript(self, id_: str) -> str:
        """An id can come from a file named after a person. Different ids stay different."""
        if id_ not in self._ids:
            shown = self.text(id_)
            while shown in self._ids_taken:
                shown += f"-{len(self._ids)}"
            self._ids[id_] = shown
            self._ids_taken.add(shown)
        return self._ids[id_]

    def _paragraph(self, text: str) -> str:
        for end in regex.finditer(r": | \(| \[part ", text[:100]):
            if pseudonym := self.key.get(text[: end.start()]):
                return pseudonym + self.text(text[end.start() :])
        return self.text(text)

    def _mentions(self, text: str, whole_names_only: bool) -> Iterator[tuple[int, int, str]]:
        found, at = list(_WORD.finditer(text)), 0
        known = self._whole if whole_names_only else self._all
        while at < len(found):
            length, prefix, pseudonym = 0, 0, ""
            for skipped in _prefix_lengths(found[at][0]):
                for words in self._phrases(text, found, at, skipped):
                    if len(words) > length and words in known and not _is_prose(words, found, at):
                        length, prefix, pseudonym = len(words), skipped, known[words]
            if length:
                yield found[at].start() + prefix, found[at + length - 1].end(), pseudonym
            at += length or 1

    def _phrases(
        self, text: str, found: list[regex.Match[str]], at: int, skipped: int
    ) -> Iterator[Words]:
        """The runs of words from `at` that could still become a name."""
        words: Words = (_folded(found[at][0][skipped:]),)
        while words in self._openings:
            yield words
            last, at = found[at], at + 1
            if at == len(found) or not _WITHIN_A_NAME.fullmatch(
                text, last.end(), found[at].start()
            ):
                return
            words += (_folded(found[at][0]),)


def _is_name(field: str) -> bool:
    return bool(_NAME_FIELD.search(field)) and "party" not in field.casefold()


def _forms(label: str) -> Iterator[tuple[Words, bool]]:
    """The ways in which a speaker may be mentioned, and whether each is a whole name."""
    parts = [_words(part) for part in regex.split(r"[\s,]+", _AFFILIATION.sub(" ", label))]
    names = [part for part in parts if part and "".join(part) not in _TITLES]
    if not names or len(_words(label)) > _MOST_WORDS:
        names = [part for part in names if len("".join(part)) > 2]
    else:
        yield _words(label), len(_words(label)) > 1
    for phrase in (names, names[::-1], [*names[:1], *names[1:][-1:]]):
        if len(phrase) > 1 and len(words := sum(phrase, ())) <= _MOST_WORDS:
            yield words, True
    for part in (*names, *((word,) for name in names for word in name if len(word) > 2)):
        spelled = "".join(part)
        if len(spelled) > 1 and not spelled.isdecimal() and spelled not in _TITLES:
            yield part, False


def _is_prose(words: Words, found: list[regex.Match[str]], at: int) -> bool:
    first = found[at]
    if len(words) > 1:  # "Member A" is a speaker, unlike "a member a year ago"
        return first[0].islower() and all(len(word) == 1 or word in _TITLES for word in words)
    [word] = words
    if word.isdecimal() or (len(word) == 1 and word.isascii()):
        return True
    if word in _COMMON_WORDS and not word.isascii():
        return not at or _folded(found[at - 1][0]) not in _TITLES
    return first[0].islower() and (word in _COMMON_WORDS or len(word) < 3)


def _words(text: str) -> Words:
    return tuple(map(_folded, _WORD.findall(text)))


@lru_cache(maxsize=100_000)
def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def _prefix_lengths(word: str) -> Iterable[int]:
    """Hebrew joins "and", "to" and the like to the name that follows."""
    if not "א" <= word[0] <= "ת":
        return (0,)
    return [
        n for n in range(4) if not n or (len(word) > n + 2 and _HEBREW_PREFIX.fullmatch(word[:n]))
    ]
