"""The codes given through `cdqi code`, matched to scored units."""

from collections import Counter
from dataclasses import replace

from cdqi.codebooks.schema import Codebook
from cdqi.store.human_codes import Code, HumanCodes, Item, coded_wording
from cdqi.store.study import StudyStore
from cdqi.tools.scores import ScoreTable, Unit
from cdqi.wording import counted
from cdqi.workflows.validation_inputs import Codes, UnitCode


def study_codes(study: StudyStore, codebook: Codebook, table: ScoreTable) -> Codes:
    """All samples together. A code counts under any wording with the same definition and scale.

    The critic cannot change those, and people's codes would be lost at each rewording otherwise.
    """
    store, units = HumanCodes(study.database), {unit.id: unit for unit in table.units}
    parts, kinship = study.corpus.parts(), _Kinship(store, codebook)
    codes: dict[tuple[str, str, str], UnitCode] = {}
    exact: set[tuple[str, str, str]] = set()
    missed: dict[tuple[str, str], float] = {}  # a unit's chance, by transcript and category
    frame, left_out = set(study.corpus.ids("drafting")), Counter[str]()
    for seed, sample in store.samples().items():
        items = {item.number: item for item in store.items(seed)}
        scored = _scored(study, list(items.values()), units)
        coded: dict[tuple[str, str], set[int]] = {}
        for code in store.codes(seed):
            if not (kind := kinship.of(code)) or code.item not in scored:
                left_out["text" if kind else "construct"] += 1
                continue
            left_out["reworded"] += kind == "reworded"
            unit, item = scored[code.item], items[code.item]
            coded.setdefault((item.part, code.category), set()).add(code.item)
            key = unit.id, code.coder, code.category
            if kind == "same":
                exact.add(key)
            if kind == "same" or key not in exact:  # otherwise, a coder's latest code stands
                codes[key] = UnitCode(unit.id, unit.text_digest, *key[1:], code.level)
        for part, ids in sample.transcripts.items():
            frame.update(ids if coded else ())
            drawn = [items[number] for number in scored if items[number].part == part]
            for category in codebook.categories:
                # Items come in random order, so those coded so far are a smaller random sample.
                done = len(coded.get((part, category.id), ()))
                chance = drawn[0].probability * done / len(drawn) if done else 0
                for id_ in ids:
                    missed[id_, category.id] = missed.get((id_, category.id), 1) * (1 - chance)
    weighted = [
        replace(code, probability=1 - missed[units[code.unit].transcript, code.category])
        for code in codes.values()
    ]
    return Codes("cdqi code", weighted, tuple(sorted(frame & set(parts))), _notes(left_out))


class _Kinship:
    def __init__(self, store: HumanCodes, codebook: Codebook) -> None:
        self._store, self._codebook = store, codebook
        self._known: dict[tuple[str, str], str | None] = {}

    def of(self, code: Code) -> str | None:
        """`same`, `reworded`, or None where the coder was asked about something else."""
        if (key := (code.codebook, code.category)) not in self._known:
            self._known[key] = self._compare(code)
        return self._known[key]

    def _compare(self, code: Code) -> str | None:
        now = next((c for c in self._codebook.categories if c.id == code.category), None)
        if not now or not (kept := self._store.codebook(code.codebook)):
            return None
        if code.wording == coded_wording(self._codebook, now):
            return "same"
        shown = kept.codebook.category(code.category)
        return (
            "reworded" if (shown.definition, shown.values) == (now.definition, now.values) else None
        )


def _scored(study: StudyStore, items: list[Item], units: dict[str, Unit]) -> dict[int, Unit]:
    """The items whose text is exactly what the raters read."""
    named = [item for item in items if item.segment.id in units]
    texts = study.scorings.texts([units[item.segment.id] for item in named])
    return {
        item.number: units[item.segment.id]
        for item, text in zip(named, texts, strict=True)
        if item.segment.text == text
    }


def _notes(counts: Counter[str]) -> list[str]:
    sentences = {
        "text": "Left out, as these scores lack the text that was coded: {}. Score the whole "
        "corpus by segment, with the --segment-words of the sample.",
        "construct": "Left out, as given for another definition or scale: {}.",
        "reworded": "Given under other anchors or rules of the same definition and scale: {}.",
    }
    return [sentences[k].format(counted(n, "human code")) for k, n in counts.items() if n]
