"""Undoing what typesetting does to words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_LIGATURE = re.compile("[\ufb00-\ufb4f]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SOFT_HYPHEN = re.compile("\xad(?: *\n)?")
# TeX sets an accent as a character of its own before the letter: "B¨achtiger".
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303"}
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜])([aeiounAEIOU])")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)[-‐] *\n *([^\W\d_]+)")
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"\b(?=([^\W\d_]+-[^\W\d_]+))")


def restore_words(pages: Sequence[str]) -> tuple[str, ...]:
    """Spell out ligatures and rejoin the words broken at line ends. Other line ends stay."""
    plain = [_plain_letters(page) for page in pages]
    unbroken = _BROKEN_WORD.sub(" ", "\n".join(plain)).casefold()
    seen = Counter(_WORD.findall(unbroken) + _COMPOUND.findall(unbroken))
    return tuple(
        _BROKEN_WORD.sub(lambda broken: _rejoin(broken[1], broken[2], seen), page).strip()
        for page in plain
    )


def _plain_letters(text: str) -> str:
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    text = _LOOSE_ACCENT.sub(lambda loose: loose[2] + _ACCENTS[loose[1]], text)
    text = _SOFT_HYPHEN.sub("", _UNPRINTABLE.sub(" ", text))
    return unicodedata.normalize("NFC", re.sub(r"[^\S\n]+", " ", text))


def _rejoin(head: str, tail: str, seen: Counter[str]) -> str:
    """The paper's own spelling elsewhere tells "ex-change" from "first-person"."""
    solid, compound = head + tail, f"{head}-{tail}"
    as_solid, as_compound = seen[solid.casefold()], seen[compound.casefold()]
    if as_solid or as_compound:
        return solid if as_solid >= as_compound else compound
    both_words = all(len(half) > 2 and seen[half.casefold()] for half in (head, tail))
    return compound if both_words or not tail[0].islower() else solid
