"""Which human codes count for a scoring, and what a reader should know about them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cdqi.store.human_codes import HumanCodes
from cdqi.store.scorings import Method
from cdqi.store.study import StudyStore
from cdqi.tools.scores import ScoreTable
from cdqi.wording import counted
from cdqi.workflows.held_out import was_tuned_here
from cdqi.workflows.study_codes import study_codes
from cdqi.workflows.validation_inputs import Codes, ValidationInputs

_UNEVEN_WEIGHTS = 1.5
_CODES_TO_SHOW_A_SCALE = 50


@dataclass(frozen=True)
class CountedCodes:
    codes: Codes  # each of a unit in the table
    includes_tuning: bool


def counted_codes(
    study: StudyStore, method: Method, table: ScoreTable, inputs: ValidationInputs
) -> CountedCodes:
    given = inputs.file_codes or study_codes(study, method.codebook, table)
    notes = list(given.notes)
    if inputs.file_codes and HumanCodes(study.database).coders():
        notes.append(
            f"The codes in {given.source} are used in place of those from `cdqi code`. "
            "--fresh goes back to those."
        )
    homes = {(unit.id, unit.text_digest): unit.transcript for unit in table.units}
    codes = [code for code in given.codes if (code.unit, code.text_digest) in homes]
    if gone := len(given.codes) - len(codes):
        notes.append(
            "Left out, as of drafting transcripts or of text that is no longer scored: "
            f"{counted(gone, 'human code')}."
        )
    tuning = set(study.corpus.ids("tuning") if was_tuned_here(study, method.codebook) else ())
    unused = [code for code in codes if homes[code.unit, code.text_digest] not in tuning]
    used = len(codes) - len(unused)
    if used and not inputs.with_tuning:
        codes = unused
        notes.append(
            "Left out, as the critic could use the tuning part: "
            f"{counted(used, 'human code')}. --with-tuning includes them."
        )
    kept = replace(given, codes=codes)
    if any(code.level is not None for code in codes):
        notes += [*_on_scales(kept, table), *_on_sampling(kept, table, method)]
    elif codes:
        notes.append("Every human code is not-applicable, so there is no level to compare.")
    return CountedCodes(replace(kept, notes=notes), bool(used) and inputs.with_tuning)


def _on_scales(given: Codes, table: ScoreTable) -> Iterator[str]:
    uncoded, averaged = [], []
    for category in table.categories:
        own = (code.level for code in given.codes if code.category == category.id)
        levels = [level for level in own if level is not None]
        if not levels:
            uncoded.append(category.id)
        elif not set(levels) <= set(category.values):
            averaged.append(category.id)
        elif len(levels) >= _CODES_TO_SHOW_A_SCALE and category.measurement != "nominal":
            low, high = category.values[0], category.values[-1]
            if (min(levels), max(levels)) != (low, high):
                yield (
                    f"The codes for {category.id} run from {min(levels):g} to {max(levels):g}, "
                    f"and its scale from {low} to {high}. Check that people used this scale."
                )
    if uncoded:
        yield f"No one gave a level for {', '.join(uncoded)}, so these scores are unchecked there."
    if averaged:
        yield (
            f"Some codes for {', '.join(averaged)} lie between two levels, so they are read as "
            "means of several people's, and α is for an interval scale."
        )


def _on_sampling(given: Codes, table: ScoreTable, method: Method) -> Iterator[str]:
    transcripts = {unit.transcript for unit in table.units}
    if given.frame and (later := len(transcripts - set(given.frame))):
        yield (
            f"The corrected means leave out {counted(later, 'transcript')} added after the "
            "sample was drawn."
        )
    chances = [code.probability for code in given.codes]
    if max(chances) > _UNEVEN_WEIGHTS * min(chances):
        yield (
            "Units were coded with unequal probabilities. ρ and the means are weighted for "
            "that; α and the alternative-annotator test describe the coded units."
        )
    if method.sampled_for:
        yield (
            f"Each {' and '.join(method.sampled_for)} was sampled at its own rate, so the "
            "corrected means are of the scored discussions and not of the corpus."
        )
