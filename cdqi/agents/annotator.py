"""The panel of raters applying a codebook to segments."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from cdqi.agents.asker import Answered, Asker
from cdqi.agents.calibrator import calibrate
from cdqi.agents.examples import example_pair
from cdqi.agents.rating_requests import isolated_requests, joint_requests
from cdqi.codebooks.schema import Calibration, Category, Codebook, excluded_raters
from cdqi.models.interface import Model, Request
from cdqi.store.settings import Mode
from cdqi.tools.calibration import calibrated_level, expected_level, stated_level
from cdqi.tools.judgment import Judgment, Status, tabulate
from cdqi.tools.ratings import Ratings
from cdqi.transcripts.values import Segment

Answers = dict[tuple[str, str], list[Answered]]  # by rater and category, one for each text


@dataclass(frozen=True)
class Annotation:
    judgments: tuple[Judgment, ...]
    ratings: dict[str, Ratings]
    calibration: tuple[Calibration, ...]

    @property
    def reported_models(self) -> dict[str, set[str]]:
        reported: dict[str, set[str]] = defaultdict(set)
        for judgment in self.judgments:
            if judgment.reported_model:
                reported[judgment.rater].add(judgment.reported_model)
        return reported

    @property
    def answered(self) -> list[Judgment]:
        """Those that count: a level, or not-applicable."""
        return [j for j in self.judgments if j.status in ("scored", "not-applicable")]

    def excluded(self, category: str) -> tuple[str, ...]:
        return excluded_raters(self.calibration, category)

    @property
    def failures(self) -> Counter[str]:
        return Counter(f"{j.rater}: {j.failure}" for j in self.judgments if j.status == "failed")


class Annotator:
    def __init__(self, panel: Sequence[Model], mode: Mode, asker: Asker) -> None:
        self.panel = {str(model.spec): model for model in panel}
        self.in_process = [name for name, m in self.panel.items() if m.spec.provider == "local"]
        self.mode, self.asker = mode, asker

    def tune(
        self,
        codebook: Codebook,
        segments: Sequence[Segment],
        only: Sequence[Category] | None = None,
    ) -> Annotation:
        """Rate tuning segments, and fit the in-process raters' cut points on them."""
        categories = codebook.categories if only is None else only
        answers = self._ask(codebook, categories, [s.text for s in segments], self.in_process)
        calibration = [
            fitted
            for category in categories
            if category.measurement != "nominal" and self.in_process
            for fitted in self._calibrate(category, answers, len(segments))
        ]
        return self._annotation(categories, segments, answers, calibration)

    def apply(
        self,
        codebook: Codebook,
        segments: Sequence[Segment],
        repeat: int = 0,
        step: str = "rating",
        only: Sequence[Category] | None = None,
    ) -> Annotation:
        """Rate segments with the cut points that are frozen in the codebook."""
        texts = [segment.text for segment in segments]
        categories = codebook.categories if only is None else only
        answers = self._ask(codebook, categories, texts, [], repeat, step)
        return self._annotation(categories, segments, answers, codebook.calibration)

    def orders_examples(self, codebook: Codebook, category: Category) -> bool:
        """Whether the panel, on average, rates the high example above the low one."""
        answers = self._ask(codebook, [category], [], list(self.panel))
        rated = [[self._figure(each, category) for each in pair] for pair in answers.values()]
        gaps = [pair[1] - pair[0] for pair in rated if pair and None not in pair]  # type: ignore[operator]
        return bool(gaps) and fmean(gaps) > 0

    def jobs(
        self,
        codebook: Codebook,
        categories: Sequence[Category],
        segments: Sequence[Segment],
        repeat: int = 0,
    ) -> dict[Model, list[Request]]:
        """What rating these segments would ask of each model, for estimates."""
        texts = [segment.text for segment in segments]
        asked = categories[: 1 if self.mode == "joint" else None]
        return {
            model: [
                r
                for category in asked
                for r in self._requests(rater, codebook, category, texts, repeat)
            ]
            for rater, model in self.panel.items()
        }

    def _requests(
        self, rater: str, codebook: Codebook, category: Category, texts: Sequence[str], repeat: int
    ) -> list[Request]:
        if rater in self.in_process:  # nothing is sampled, so every repeat has the same answer
            return isolated_requests(codebook, category, texts, in_process=True)
        if self.mode == "joint":
            requests = joint_requests(codebook, texts)
        else:
            requests = isolated_requests(codebook, category, texts, in_process=False)
        return [replace(request, repeat=repeat) for request in requests] if repeat else requests

    def _ask(
        self,
        codebook: Codebook,
        categories: Sequence[Category],
        texts: Sequence[str],
        with_examples: Sequence[str],
        repeat: int = 0,
        step: str = "rating",
    ) -> Answers:
        """The raters in `with_examples` also rate each category's example pair, after the texts."""
        asked = {
            (rater, category.id): self._requests(
                rater,
                codebook,
                category,
                [*texts, *((rater in with_examples and example_pair(category)) or ())],
                repeat,
            )
            for rater in self.panel
            for category in categories
        }
        jobs: dict[Model, list[Request]] = defaultdict(list)
        for (rater, _), requests in asked.items():
            jobs[self.panel[rater]] += requests
        answered = {model: iter(each) for model, each in self.asker.ask(jobs, step).items()}
        return {
            (rater, category): [next(answered[self.panel[rater]]) for _ in requests]
            for (rater, category), requests in asked.items()
        }

    def _calibrate(self, category: Category, answers: Answers, segments: int) -> list[Calibration]:
        def figures(part: slice) -> dict[str, list[float]]:
            return {
                rater: [
                    figure
                    for each in answers[rater, category.id][part]
                    if (figure := self._figure(each, category)) is not None
                ]
                for rater in self.in_process
            }

        return calibrate(category, figures(slice(segments, None)), figures(slice(segments)))

    def _answer(self, answered: Answered, category: Category) -> Mapping[str, Any] | None:
        answer = answered.reply.answer
        return answer[category.id] if answer and self.mode == "joint" else answer

    def _stated(self, answer: Mapping[str, Any], category: Category) -> int | None:
        if "probabilities" in answer:
            return stated_level(answer["probabilities"], category.values)
        return None if answer["score"] is None else int(answer["score"])

    def _figure(self, answered: Answered, category: Category) -> float | None:
        """The finest measure of the level that the answer holds; None if it holds no level."""
        answer = self._answer(answered, category)
        if answer is None or (stated := self._stated(answer, category)) is None:
            return None
        if "probabilities" in answer:
            return expected_level(answer["probabilities"], category.values)
        return category.values.index(stated)

    def _annotation(
        self,
        categories: Sequence[Category],
        segments: Sequence[Segment],
        answers: Answers,
        calibration: Sequence[Calibration],
    ) -> Annotation:
        cuts = {(each.model, each.category, each.wording): each for each in calibration}
        judgments = [
            self._judgment(category, segment, rater, answered, fitted)
            for category in categories
            for rater in self.panel
            for fitted in [cuts.get((rater, category.id, category.wording))]
            for segment, answered in zip(segments, answers[rater, category.id], strict=False)
        ]
        ratings = tabulate(judgments, categories, list(self.panel))
        return Annotation(tuple(judgments), ratings, tuple(calibration))

    def _judgment(
        self,
        category: Category,
        segment: Segment,
        rater: str,
        answered: Answered,
        fitted: Calibration | None,
    ) -> Judgment:
        answer = self._answer(answered, category)
        score = stated = self._stated(answer, category) if answer else None
        expected = None
        if answer and stated is not None and "probabilities" in answer:
            expected = expected_level(answer["probabilities"], category.values)
        status: Status = "scored"
        if answer is None:
            status = "failed"
        elif fitted and not fitted.orders_examples:
            status, score = "excluded", None
        elif stated is None:
            status = "not-applicable"
        elif fitted and expected is not None:
            score = calibrated_level(expected, fitted.cuts, category.values)
        return Judgment(
            category=category.id,
            segment=segment.id,
            transcript=segment.transcript_id,
            words=segment.words,
            rater=rater,
            status=status,
            score=score,
            stated_score=stated,
            key=answered.key,
            evidence=answer.get("evidence") if answer else None,
            failure=answered.reply.failure,
            reported_model=answered.reply.reported_model,
            expected=expected,
        )
