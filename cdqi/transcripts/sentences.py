"""Finding where sentences end."""

import re
from itertools import pairwise

_LEADING_MARKER = re.compile(r"^\s*\S{1,8}(?=\s)")
_BRACKETS_AND_QUOTES = re.compile(r"""[][(){}“”«»"`•「」『』（）]|(?<!\w)['‘’]|['‘’](?!\w)""")
# What follows a sentence's stop and belongs to it. Chinese and Japanese have no space to end that.
_GAP = re.compile(r"(?=[「『（]|“[\u3000-\u9fff])|[」』）]+\s*|”(?=[\u3000-\u9fff])|\S*\s*")


def sentences(text: str, language: str = "en") -> list[str]:
    """Pieces that join to exactly `text`, each with the space that follows it."""
    import sentencex

    # sentencex reads on to the end after a leading "(a)", and never splits inside brackets or
    # quotation marks. It gets a copy of equal length without them.
    masked = _LEADING_MARKER.sub(lambda marker: "x" * len(marker[0]), text)
    masked = _BRACKETS_AND_QUOTES.sub(" ", masked)
    cuts, position = {0, len(text)}, 0
    for sentence in filter(None, map(str.strip, sentencex.segment(language, masked))):
        if (start := masked.find(sentence, position)) >= 0:
            position = start + len(sentence)
            closes = masked[position : position + 1].isspace() and _GAP.match(text, position)
            cuts.add(closes.end() if closes else position)
    return [text[start:end] for start, end in pairwise(sorted(cuts))]
