"""Finding stored scores by their own name or by their codebook's."""

import shlex
from contextlib import suppress

from cdqi.errors import InputError
from cdqi.store.scorings import Scoring
from cdqi.store.study import StudyStore
from cdqi.workflows.codebook_history import Shelf


def find_scoring(study: StudyStore, name: str | None, *, codebook: bool = False) -> Scoring:
    """By its own name, or else the latest that used this `codebook` as it is worded now."""
    stored = study.scorings.names()
    if name is None or (name in stored and not codebook):
        return study.scorings.find(name)
    try:
        wording = Shelf(study.folder).find(name).codebook.wording
    except InputError:
        return study.scorings.find(name)  # raises, and lists what there is
    for scoring in sorted(map(study.scorings.find, reversed(stored)), key=_is_partial):
        if scoring.method.codebook.wording == wording:
            return scoring
    command = ["cdqi", "score", "--codebook", name]
    if stored:  # the same panel and unit, so that only the codebook differs
        like = study.scorings.find().method
        command += ["--panel", ",".join(like.panel), "--segment-words", str(like.segment_words)]
        command += ["--unit", like.unit] * (like.unit != "segment")
    command += ["--study", str(study.folder)] * (str(study.folder) != "study")
    raise InputError(
        f"{name} is a codebook that has not been scored in this study. Run: {shlex.join(command)}"
    )


def edited_since(study: StudyStore, scoring: Scoring) -> list[str]:
    """A note, if the scores bear the name of a codebook that is now worded otherwise."""
    with suppress(InputError):
        if (
            Shelf(study.folder).find(scoring.name).codebook.wording
            != scoring.method.codebook.wording
        ):
            return [f"{scoring.name} has been edited since. These scores are of its old wording."]
    return []


def _is_partial(scoring: Scoring) -> bool:
    return bool(scoring.method.precision or scoring.method.selection)
