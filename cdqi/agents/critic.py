"""The critic: it reads the worst disagreements, names their cause, and rewords the category.

Unless a person asks, it never changes a definition, which with the name, scale and examples
fixes the construct.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from cdqi.agents.annotator import Annotation, Annotator
from cdqi.agents.drafting import anchor_fields, level_key
from cdqi.agents.evidence import evidence_for
from cdqi.agents.rating_requests import object_schema
from cdqi.agents.writer import Answer, Writer, blank_or_repeated
from cdqi.codebooks.schema import Category, Codebook
from cdqi.errors import CdqiError
from cdqi.models.interface import Request
from cdqi.models.prices import estimate_tokens
from cdqi.store.runs import Trial
from cdqi.tools.agreement import CategoryAgreement, measure_agreement
from cdqi.tools.judgment import Judgment
from cdqi.tools.people import furthest_from_people
from cdqi.tools.race import disagreement_follows, worst_disagreements
from cdqi.tools.ratings import Ratings
from cdqi.transcripts.values import Segment

STRATEGIES = (
    "Sharpen the boundary between the levels that are confused.",
    "Rebuild the levels as a ladder, each adding one sign that a coder can look for.",
)
CASES = 5
SMALL_WRITER_CASES = 2
_UNKNOWN_CONTEXT = 16_000

Settled = Mapping[Segment, int | None]  # a person's rulings; None is not-applicable
Coded = Mapping[Segment, Sequence[int]]  # each human coder's level


@dataclass(frozen=True)
class Assignment:
    category: Category
    settled: Settled = field(default_factory=dict)
    tried: Sequence[Trial] = ()
    instruction: str | None = None  # a person's, in plain words
    coded: Coded = field(default_factory=dict)


@dataclass(frozen=True)
class Proposal:
    category: str
    diagnosis: str
    revised: Category | None  # None when the critic's answer was unusable
    read: tuple[str, ...]  # the segments that the critic saw


@dataclass(frozen=True)
class Critic:
    writer: Writer
    annotator: Annotator
    setting: str | None
    argument_density: Mapping[str, float | None]  # by segment id

    def propose(
        self,
        codebook: Codebook,
        assignments: Sequence[Assignment],
        annotation: Annotation,
        segments: Sequence[Segment],
    ) -> list[Proposal]:
        """A category that `annotation` lacks is reworded on its instruction alone."""
        figures = measure_agreement(annotation.ratings).categories if annotation.ratings else {}
        cases = {each.category.id: self._cases(each, annotation, segments) for each in assignments}
        shown = [
            judgment
            for judgment in annotation.answered
            if any(judgment.segment == case.id for case in cases.get(judgment.category, ()))
        ]
        texts = {segment.id: segment.text for segment in segments}
        evidence = evidence_for(self.annotator, codebook, shown, texts)
        asked = [(each, strategy) for each in assignments for strategy in self._strategies(each)]
        requests = [
            self._request(each, strategy, figures.get(name), cases[name], evidence, annotation)
            for each, strategy in asked
            for name in [each.category.id]
        ]
        replies = self.writer.asker.ask_one(self.writer.model, requests, "critique")
        if unheard := [reply for reply in replies if reply.failure and not reply.reported_model]:
            raise CdqiError(
                f"The critic, {self.writer.spec}, did not answer: {unheard[0].failure}. Run the "
                "same command to continue from here, or choose another --writer."
            )
        return [
            Proposal(
                each.category.id,
                reply.answer["cause"] if reply.answer else str(reply.failure),
                _revised(each.category, reply.answer) if reply.answer else None,
                tuple(case.id for case in cases[each.category.id]),
            )
            for (each, _), reply in zip(asked, replies, strict=True)
        ]

    def _follows_density(self, ratings: Ratings | None) -> float | None:
        if ratings is None:
            return None
        return disagreement_follows(ratings, list(map(self.argument_density.get, ratings.units)))

    def _strategies(self, assignment: Assignment) -> Sequence[str]:
        if assignment.instruction:
            return [f"Make the change that the researcher asks for: {assignment.instruction}"]
        if self.annotator.in_process:  # a slow panel races one candidate a round
            return [STRATEGIES[len(assignment.tried) % len(STRATEGIES)]]
        return STRATEGIES

    def _cases(
        self, assignment: Assignment, annotation: Annotation, segments: Sequence[Segment]
    ) -> list[Segment]:
        """Rulings, missed human codes, then disagreements: most segments are left for the race."""
        ratings = annotation.ratings.get(assignment.category.id)
        most = min(SMALL_WRITER_CASES if self.writer.is_small else CASES, len(segments) // 4)
        worst = [segments[at] for at in worst_disagreements(ratings, most)] if ratings else []
        coded = {each.id: each for each in segments if each in assignment.coded}
        furthest = furthest_from_people(
            (j for j in annotation.judgments if j.category == assignment.category.id),
            {id_: assignment.coded[segment] for id_, segment in coded.items()},
        )
        # Most coded segments stay unread, to test the rewording against people.
        missed = [coded[id_] for id_ in furthest[: min(most, len(assignment.coded) // 4)]]
        room = (self.writer.model.context_tokens or _UNKNOWN_CONTEXT) * 0.5
        chosen = []
        for segment in dict.fromkeys([*list(assignment.settled)[:most], *missed, *worst]):
            room -= estimate_tokens(segment.text)
            if room > 0:
                chosen.append(segment)
        return chosen

    def _request(
        self,
        assignment: Assignment,
        strategy: str,
        figures: CategoryAgreement | None,
        cases: Sequence[Segment],
        evidence: Mapping[Judgment, str],
        annotation: Annotation,
    ) -> Request:
        category, line = assignment.category, self.writer.line
        confusions = _confusions(category, figures) if figures else []
        # Left to itself, a small critic copies the anchors or rewrites them about the excerpts.
        rule_only = self.writer.is_small and not assignment.instruction
        anchors = {} if rule_only else anchor_fields(self.writer, category.values)
        fields = {"cause": line("Cause", 130)} | anchors
        if self.writer.is_small:
            low, high, *_ = confusions[0] if confusions else category.values
            opening = f"Give level {high} rather than level {low} only if a speaker"
            fields["rule"] = line("New rule", 140, opening if rule_only else "")
        else:
            fields["rules"] = {"type": "array", "items": line("Decision rule", 200)}
            fields["not_applicable"] = line("Not applicable when", 200)
            if assignment.instruction:
                fields["definition"] = line("Definition; empty to keep it", 200)
        # Raters go unnamed, so that the critic cannot favour itself or a known brand.
        coders = {rater: f"Coder {n}" for n, rater in enumerate(self.annotator.panel, 1)}
        request = self.writer.request(
            "critic",
            object_schema(fields),
            lambda answer: blank_or_repeated((answer[key] for key in anchors), "anchors"),
            rule_only=rule_only,
            setting=self.setting,
            category=category,
            figures=figures,
            confusions=confusions,
            density_rho=self._follows_density(annotation.ratings.get(category.id)),
            coders=coders,
            excluded=annotation.excluded(category.id),
            cases=cases,
            evidence={j: words for j, words in evidence.items() if j.category == category.id},
            settled=assignment.settled,
            coded=assignment.coded,
            afterwards=bool(self.annotator.in_process),
            trials=[trial for trial in assignment.tried if trial.new_text],
            strategy=strategy,
            instructed=bool(assignment.instruction),
        )
        if self.writer.is_small or len(self._strategies(assignment)) == 1:
            return request
        # The strategies differ only after the cases, so the second reads those from the cache.
        cut = request.suffix.rindex(strategy)
        return replace(request, prefix=request.suffix[:cut], suffix=request.suffix[cut:])


def _confusions(category: Category, figures: CategoryAgreement) -> list[tuple[int, int, int]]:
    pairs = [
        (category.values[low], category.values[high], figures.confusion[low][high])
        for low, high in combinations(range(len(figures.confusion)), 2)
    ]
    return sorted((pair for pair in pairs if pair[2]), key=lambda pair: -pair[2])[:3]


def _revised(category: Category, answer: Answer) -> Category:
    levels = []
    for level in category.levels:
        anchor = answer.get(level_key(level.value), level.anchor).strip()
        levels.append(level.model_copy(update={"anchor": anchor}))
    rules = answer["rules"] if "rules" in answer else [*category.rules, answer["rule"]]
    # A category that always applies stays so.
    not_applicable = category.not_applicable and answer.get("not_applicable", "").strip()
    return category.model_copy(
        update={
            "definition": answer.get("definition", "").strip() or category.definition,
            "levels": tuple(levels),
            "rules": tuple(dict.fromkeys(filter(None, map(str.strip, rules)))) or category.rules,
            "not_applicable": not_applicable or category.not_applicable,
        }
    )
