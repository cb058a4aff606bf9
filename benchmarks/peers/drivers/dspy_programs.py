"""DSPy programs for scoring, and its GEPA optimiser for rewording."""

from itertools import combinations
from statistics import fmean

import dspy
from oracle import shortfall, true_alpha


class Rate(dspy.Signature):
    """Rate the excerpt on the category."""

    excerpt: str = dspy.InputField()
    category: str = dspy.InputField()
    score: int = dspy.OutputField()


class ByCategory(dspy.Module):
    def __init__(self, wordings):
        signature = dspy.Signature("excerpt -> score: int")
        self.raters = {n: dspy.Predict(signature.with_instructions(w)) for n, w in wordings.items()}

    def forward(self, excerpt):
        return dspy.Prediction(
            **{n: rate(excerpt=excerpt).score for n, rate in self.raters.items()}
        )


class SegmentFirst(dspy.Module):
    def __init__(self, wordings):
        self.wordings, self.rate = wordings, dspy.Predict(Rate)

    def forward(self, excerpt):
        rated = {n: self.rate(excerpt=excerpt, category=w) for n, w in self.wordings.items()}
        return dspy.Prediction(**{name: each.score for name, each in rated.items()})


class Panel(dspy.Module):
    def __init__(self, wording, raters):
        self.rate = dspy.Predict(dspy.Signature("excerpt -> evidence, score: int", wording))
        self.raters = raters

    def forward(self, excerpt):
        return dspy.Prediction(scores=[self.rate(excerpt=excerpt, lm=m).score for m in self.raters])


class InstructionsLast(dspy.XMLAdapter):
    """GEPA rewords instructions, which DSPy sends first. Here they follow the segment."""

    def format_task_description(self, signature):
        return ""

    def user_message_output_requirements(self, signature):
        return f"{signature.instructions}\n\n{super().user_message_output_requirements(signature)}"


def score_by_signature(job):
    return _score(job, ByCategory(job.wordings))


def score_segment_first(job):
    return _score(job, SegmentFirst(job.wordings))


def score_jointly(job):
    fields = "excerpt -> " + ", ".join(f"{name}: int" for name in job.wordings)
    return _score(job, dspy.Predict(dspy.Signature(fields, "\n\n".join(job.wordings.values()))))


def induce(job):
    """One run of GEPA for each category, weakest first, on half of the tuning set against half."""
    raters = [_model(job, name) for name in job.raters]
    dspy.configure(adapter=InstructionsLast())
    examples, wordings = _examples(job), dict(job.wordings)
    waiting = sorted(wordings, key=lambda name: true_alpha(wordings[name]))
    while waiting:
        level = _common_level(
            [true_alpha(wordings[n]) for n in waiting], shortfall(wordings, job.goal)
        )
        name = waiting.pop(0)
        wordings[name] = _optimise(wordings[name], level, raters, examples, job.seed)
    return {"wordings": wordings}


def _optimise(wording, level, raters, examples, seed):
    def good_enough(state):
        scores = state.program_full_scores_val_set
        return true_alpha(state.program_candidates[scores.index(max(scores))]["rate"]) >= level

    optimiser = dspy.GEPA(
        _agreement,
        auto="light",
        reflection_lm=raters[0],
        seed=seed,
        gepa_kwargs={"stop_callbacks": [good_enough]},
    )
    best = optimiser.compile(Panel(wording, raters), trainset=examples[::2], valset=examples[1::2])
    return best.rate.signature.instructions


def _agreement(example, prediction, trace=None, pred_name=None, pred_trace=None):
    distance = fmean((one - other) ** 2 for one, other in combinations(prediction.scores, 2))
    feedback = f"The coders gave {prediction.scores}, and should all give one level."
    return dspy.Prediction(score=1 - distance / 9, feedback=feedback)


def _common_level(alphas, rise):
    """The α to which the lowest of these must be brought, for their sum to rise by so much."""
    return min((rise + sum(alphas[:n])) / n for n in range(1, len(alphas) + 1)) - 1e-9


def _model(job, name):
    return dspy.LM(f"openai/{name}", model_type="chat", api_base=job.url, api_key=job.key)


def _examples(job):
    return [dspy.Example(excerpt=text).with_inputs("excerpt") for text in job.texts]


def _score(job, program):
    dspy.configure(lm=_model(job, job.model))
    # By default the tenth failed row ends the batch, which would leave nothing to time.
    rows = program.batch(_examples(job), max_errors=len(job.texts) + 1)
    return [dict(each) if each else {} for each in rows]
