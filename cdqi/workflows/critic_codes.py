"""The human codes that the critic may use: those of tuning segments."""

from cdqi.codebooks.schema import Category
from cdqi.store.human_codes import HumanCodes
from cdqi.store.study import StudyStore
from cdqi.transcripts.values import Segment
from cdqi.workflows.validation_inputs import stored_inputs


def critic_codes(study: StudyStore, category: Category) -> dict[Segment, list[int]]:
    """From `cdqi code`, or else from the last file that `cdqi validate` was given."""
    return HumanCodes(study.database).tuning_codes(category) or _from_a_file(study, category)


def _from_a_file(study: StudyStore, category: Category) -> dict[Segment, list[int]]:
    for scoring in map(study.scorings.find, reversed(study.scorings.names())):
        given = stored_inputs(study, scoring.name).file_codes
        if not given or not any(map(category.measures_as, scoring.method.codebook.categories)):
            continue
        table = study.scorings.table(scoring, study.corpus.ids("tuning"))
        units = {(unit.id, unit.text_digest): unit for unit in table.units}
        codes: dict[Segment, list[int]] = {}
        for code in given.codes:
            unit, level = units.get((code.unit, code.text_digest)), code.level
            if unit and level is not None and code.category == category.id:
                [text] = study.scorings.texts([unit])
                place = unit.transcript, unit.index, unit.first_turn, unit.last_turn
                nearest = min(category.values, key=lambda value: abs(value - level))
                codes.setdefault(Segment(*place, text, unit.words), []).append(nearest)
        return codes
    return {}
