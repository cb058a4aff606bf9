"""The step that looks at sealed segments and gives the verdict."""

from collections import Counter

from cdqi.agents.annotator import Annotation
from cdqi.codebooks.schema import Category, Certificate, Codebook
from cdqi.digests import digest
from cdqi.graphs.induction_context import (
    Context,
    State,
    codebook_of,
    next_sealed_sample,
    sample_segments,
)
from cdqi.graphs.tuning_steps import unlocked
from cdqi.store.ledger import Look
from cdqi.store.runs import Outcome, Trial
from cdqi.tools.decision import MIN_SEALED_SEGMENTS, Decision, decide, weak_categories
from cdqi.tools.reliability import measure_reliability
from cdqi.tools.transfer import Transfer
from cdqi.wording import figure

MAX_LOOKS = 2


def certify(state: State, context: Context) -> State:
    codebook = codebook_of(state)
    look = _look(codebook, context)
    sealed, decision = _decide(codebook, look, context)
    number = context.study.ledger.record(look) if look.segments else None
    looks = [*state["looks"], codebook.wording]
    weak = unlocked(weak_categories(decision.agreement, context.settings.threshold), codebook)
    revisable = bool(weak) or context.interactive
    if decision.verdict == "not-reached" and revisable and _may_try_again(state, looks, context):
        news = f"Sealed α is {figure(decision.agreement.alpha)}: not reached. One look is left."
        context.progress.say(news)
        return {"looks": looks, "weak": weak, "ready": False, "news": news}
    undecided = (Trial(**offer["trial"] | {"outcome": "undecided"}) for offer in state["proposals"])
    so_far = Outcome(
        codebook=codebook,
        tuning_alphas=tuple(state["tuning_alphas"]),
        trials=(*(Trial(**trial) for trial in state["trials"]), *undecided),
        look=number,
        transfer={name: Transfer(**each) for name, each in state.get("transfer", {}).items()},
        suggested=tuple(map(Category.model_validate, state.get("suggested", ()))),
    )
    _finish(so_far, look, sealed, decision, context)
    return {"looks": looks, "finished": True}


def ask_again(outcome: Outcome, context: Context) -> None:
    """Complete a finished run's failed judgments, with its wording, cuts and segments unchanged."""
    taken = context.study.ledger.numbered(outcome.look) if outcome.look else None
    look = taken or _look(outcome.codebook, context)
    _finish(outcome, look, *_decide(outcome.codebook, look, context), context)


def _decide(codebook: Codebook, look: Look, context: Context) -> tuple[Annotation, Decision]:
    context.progress.step(f"Rating {len(look.segments)} sealed segments")
    sealed = context.annotator.apply(codebook, look.segments)
    failed = Counter((j.rater, j.category) for j in sealed.judgments if j.status == "failed")
    return sealed, decide(
        sealed.ratings,
        threshold=context.settings.threshold,
        reported_models=sealed.reported_models,
        reused=look.reused,
        most_failed={rater: count for (rater, _), count in reversed(failed.most_common())},
    )


def _finish(
    so_far: Outcome, look: Look, sealed: Annotation, decision: Decision, context: Context
) -> None:
    tuning = context.annotator.apply(so_far.codebook, context.tuning_segments)
    certificate = _certificate(so_far.codebook, decision, look, context)
    update = {
        "codebook": so_far.codebook.model_copy(update={"certificate": certificate}),
        "reasons": decision.reasons,
        "tuning_alphas": (*so_far.tuning_alphas[:-1], measure_reliability(tuning.ratings).alpha),
        "failures": dict(tuning.failures + sealed.failures),
    }
    parts = {"tuning": tuning.judgments, "sealed": sealed.judgments}
    context.study.runs.finish(context.run, so_far.model_copy(update=update), parts)


def _look(codebook: Codebook, context: Context) -> Look:
    """Fresh segments for anything new; the same ones again for a question already asked."""
    study, settings = context.study, context.settings
    scope = digest(
        [
            codebook.wording,
            sorted(digest(model.identity) for model in context.annotator.panel.values()),
            sorted((c.model, c.category, c.cuts, c.orders_examples) for c in codebook.calibration),
            [settings.mode, settings.segment_words, settings.sealed_segments],
            study.corpus.ids("sealed"),
        ]
    )
    if taken := study.ledger.find(scope, settings.threshold):
        return taken
    segments, reused = next_sealed_sample(study, settings)
    return Look(scope, settings.threshold, tuple(segments), reused)


def _may_try_again(state: State, looks: list[str], context: Context) -> bool:
    return (
        len(looks) < MAX_LOOKS
        and (context.interactive or state["rounds"] < context.settings.max_rounds)
        and len(sample_segments(context.study, context.settings, "sealed")) >= MIN_SEALED_SEGMENTS
    )


def _certificate(
    codebook: Codebook, decision: Decision, look: Look, context: Context
) -> Certificate:
    sealed, settings = decision.agreement, context.settings
    return Certificate(
        verdict=decision.verdict,
        alpha=sealed.alpha,
        interval=sealed.interval,
        threshold=settings.threshold,
        segments=sealed.units,
        transcripts=sealed.clusters,
        reused=look.reused,
        wording=codebook.wording,
        panel=tuple(context.annotator.panel),
        segment_words=settings.segment_words,
        languages=context.brief.spoken,
        mode=settings.mode,
        calibrated=bool(codebook.calibration),
    )
