"""Rating a sample again after changes that should not matter."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from cdqi.agents.annotator import Annotator
from cdqi.agents.paraphraser import paraphrase_request, paraphrased
from cdqi.agents.templates import render
from cdqi.agents.writer import Writer
from cdqi.codebooks.schema import Category, Codebook
from cdqi.errors import InputError
from cdqi.models.interface import Model, Request
from cdqi.models.spec import parse_model
from cdqi.store.scorings import Scoring
from cdqi.store.settings import Mode
from cdqi.tools.calibration import calibrated_level
from cdqi.tools.judgment import Judgment
from cdqi.tools.scores import STATUSES, ScoreTable, Unit
from cdqi.tools.split import draw_order
from cdqi.transcripts.swaps import name_swaps, party_swaps, swapped
from cdqi.transcripts.values import Segment, Turn
from cdqi.workflows.crew import Crew
from cdqi.workflows.estimate import Estimate, estimate_requests
from cdqi.workflows.stability import TITLES
from cdqi.workflows.submitting import submitting_all
from cdqi.workflows.validation_inputs import Variant

MOST_UNITS = 5_000  # to check, and to search for the names of parties
_ONLY_HOSTED = {
    "repeat": "local: raters are deterministic, so a repeat gives the same answers.",
    "mode": "local: raters have no joint mode.",
}
_NOTHING_TO_SWAP = {
    "names": "There is no second speaker whose name could be given.",
    "parties": "Raters are not shown speakers' parties, and no text names one.",
}


@dataclass(frozen=True)
class _Plan:
    texts: dict[Unit, str]
    codebook: Codebook
    raters: tuple[str, ...]
    mode: Mode
    repeat: int = 0
    reason: str | None = None
    wordings: dict[str, str] = field(default_factory=dict)

    @property
    def segments(self) -> list[Segment]:
        return [
            Segment(u.transcript, u.index, u.first_turn, u.last_turn, text, u.words)
            for u, text in self.texts.items()
        ]


def chosen_checks(given: bool | str | Sequence[str]) -> list[str]:
    if isinstance(given, bool):
        return list(TITLES) * given
    texts = [given] if isinstance(given, str) else given
    names = [name.strip().casefold() for text in texts for name in text.split(",") if name.strip()]
    if unknown := [name for name in names if name not in TITLES]:
        raise InputError(f"There is no check {unknown[0]!r}. There are: {', '.join(TITLES)}.")
    return [name for name in TITLES if name in names]


class CheckRun:
    def __init__(
        self, crew: Crew, scoring: Scoring, table: ScoreTable, names: Sequence[str], size: int
    ) -> None:
        if not 2 <= size <= MOST_UNITS:
            raise InputError(f"--check-units cannot be {size}. Give 2 to {MOST_UNITS:,}.")
        self._crew, self._method, self._names, self._size = crew, scoring.method, names, size
        units = [table.units[at] for at in table.asked]
        units.sort(key=lambda unit: draw_order(crew.settings.seed, f"checks:{unit.id}"))
        self._order = units[:MOST_UNITS]
        self.failures = Counter[str]()

    def estimate(self) -> Estimate:
        crew, total = self._crew, Estimate()
        for name in self._names:
            if name == "paraphrase":
                writing = crew.estimate({self._writer.model: self._paraphrase_requests})
                if writing.requests:  # the new words are not known yet, but are about as many
                    jobs = self._jobs(self._unchanged)
                    total += writing + estimate_requests(jobs, crew.settings)
                    continue
            total += crew.estimate(self._jobs(self._plan(name)))
        return total

    def run(self) -> dict[str, Variant]:
        variants = {}
        with submitting_all() as step:
            for name in self._names:
                self._crew.progress.step(f"Checking: {TITLES[name].lower()}")
                with step():
                    variants[name] = self._rate(self._plan(name))
        return variants

    @cached_property
    def _unchanged(self) -> _Plan:
        method, units = self._method, self._order[: self._size]
        texts = dict(zip(units, self._crew.study.scorings.texts(units), strict=True))
        return _Plan(texts, method.codebook, method.panel, method.mode)

    def _plan(self, name: str) -> _Plan:
        plan = self._unchanged
        if name in _ONLY_HOSTED:
            hosted = tuple(r for r in plan.raters if parse_model(r).provider != "local")
            reason = _ONLY_HOSTED[name] if hosted != plan.raters else None
            other: Mode = "joint" if plan.mode == "isolated" else "isolated"
            plan = replace(plan, raters=hosted, reason=reason)
            return replace(plan, repeat=1) if name == "repeat" else replace(plan, mode=other)
        if name in _NOTHING_TO_SWAP:
            texts = self._other_names() if name == "names" else self._other_parties()
            return replace(plan, texts=texts, reason=None if texts else _NOTHING_TO_SWAP[name])
        if name == "paraphrase":
            return self._paraphrased()
        turned = (c.model_copy(update={"levels": c.levels[::-1]}) for c in plan.codebook.categories)
        return replace(plan, codebook=plan.codebook.with_categories(*turned))

    @cached_property
    def _turns(self) -> dict[Unit, Sequence[Turn]]:
        get, units = self._crew.study.corpus.get, self._unchanged.texts
        return {u: get(u.transcript).turns[u.first_turn : u.last_turn + 1] for u in units}

    def _other_names(self) -> dict[Unit, str]:
        everyone = list({t.speaker: t for turns in self._turns.values() for t in turns}.values())
        texts = {}
        for at, (unit, text) in enumerate(self._unchanged.texts.items()):
            others = everyone[at % len(everyone) :] + everyone[: at % len(everyone)]
            if (new := swapped(text, name_swaps(text, self._turns[unit], others))) != text:
                texts[unit] = new
        return texts

    def _other_parties(self) -> dict[Unit, str]:
        swaps = party_swaps([turn for turns in self._turns.values() for turn in turns])
        texts = zip(self._order, self._crew.study.scorings.texts(self._order), strict=True)
        changed = ((unit, new) for unit, text in texts if (new := swapped(text, swaps)) != text)
        return dict(islice(changed, self._size))

    @cached_property
    def _writer(self) -> Writer:
        crew = self._crew
        model = crew.open(parse_model(crew.settings.writer or self._method.panel[0]))
        return Writer(model, crew.asker, self._method.codebook.language)

    @cached_property
    def _paraphrase_requests(self) -> list[Request]:
        return [paraphrase_request(self._writer, c) for c in self._method.codebook.categories]

    def _paraphrased(self) -> _Plan:
        plan, writer = self._unchanged, self._writer
        replies = writer.asker.ask_one(writer.model, self._paraphrase_requests, "checks")
        if cause := next((each.failure for each in replies if each.failure), None):
            self.failures[f"{writer.spec}: {cause}"] += 1
            reason = f"{writer.spec} could not paraphrase the codebook. Name another --writer."
            return replace(plan, raters=(), reason=reason)
        answers = zip(plan.codebook.categories, replies, strict=True)
        categories = [paraphrased(each, reply.answer or {}) for each, reply in answers]
        wordings = {each.id: render("category", category=each) for each in categories}
        return replace(plan, codebook=plan.codebook.with_categories(*categories), wordings=wordings)

    def _annotator(self, plan: _Plan) -> Annotator:
        return self._crew.annotator(list(map(parse_model, plan.raters)), plan.mode)

    def _jobs(self, plan: _Plan) -> dict[Model, list[Request]]:
        codebook = plan.codebook
        return self._annotator(plan).jobs(codebook, codebook.categories, plan.segments, plan.repeat)

    def _rate(self, plan: _Plan) -> Variant:
        if not (plan.raters and plan.texts):
            return Variant(reason=plan.reason)
        bare = plan.codebook.model_copy(update={"calibration": ()})
        annotation = self._annotator(plan).apply(bare, plan.segments, plan.repeat, "checks")
        self.failures += annotation.failures
        cells = [self._cell(each, bare.category(each.category)) for each in annotation.judgments]
        shape = len(bare.categories), len(plan.raters), len(plan.texts), 2
        statuses, ranks = np.reshape(cells, shape).transpose(3, 2, 0, 1).tolist()
        units = {unit.id: unit.text_digest for unit in plan.texts}
        return Variant(units, plan.raters, statuses, ranks, plan.reason, plan.wordings)

    def _cell(self, judgment: Judgment, shown: Category) -> tuple[int, int]:
        """Its status and rank under the scoring's own cut points, as a user would get them."""
        codebook, score = self._method.codebook, judgment.score
        values = codebook.category(shown.id).values
        for fitted in codebook.calibration:
            if (fitted.model, fitted.category) == (judgment.rater, shown.id):
                if not fitted.orders_examples:
                    return STATUSES.index("excluded"), -1
                if (expected := judgment.expected) is not None:
                    rank = expected if shown.values == values else len(values) - 1 - expected
                    score = calibrated_level(rank, fitted.cuts, values)
        return STATUSES.index(judgment.status), -1 if score is None else values.index(score)
