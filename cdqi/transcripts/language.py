"""Telling which language a transcript is in."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from cdqi.errors import CdqiError
from cdqi.transcripts.values import Turn

SAMPLE_TURNS = 40
SAMPLE_CHARACTERS = 3000
MIN_LETTERS = 12
MIN_PROBABILITY = 0.5


def detect_language(turns: Sequence[Turn]) -> str:
    """The ISO 639-1 code of the language in turns from across the transcript, or "und"."""
    chosen = turns[:: max(1, len(turns) // SAMPLE_TURNS)]
    sample = " ".join(turn.text[: SAMPLE_CHARACTERS // len(chosen)] for turn in chosen)
    if sum(map(str.isalpha, sample)) < MIN_LETTERS:
        return "und"
    language, probability = _identifier().classify(sample.lower())
    return str(language) if probability >= MIN_PROBABILITY else "und"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    except OSError as error:
        raise CdqiError(
            f"The language detector could not be unpacked into the temporary folder ({error}). "
            "Check the disk's space, or set TMPDIR to another folder, and run it again."
        ) from error
    # Three-letter codes are close relatives, such as Ancient Hebrew, that short texts fall into.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
