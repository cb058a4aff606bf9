"""The steps of a round on the tuning segments: annotate, measure and revise."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial

from cdqi.agents.adapter import refit_instruction
from cdqi.agents.annotator import Annotator
from cdqi.agents.critic import Assignment, Critic, Proposal
from cdqi.agents.examples import supply_examples
from cdqi.agents.racing import Judge, race
from cdqi.codebooks.schema import Category, Codebook
from cdqi.codebooks.versions import next_version
from cdqi.graphs.induction_context import Context, State, codebook_of, is_borrowed, stored
from cdqi.store.runs import Trial
from cdqi.store.settings import Settings
from cdqi.tools.decision import ready_to_certify, weak_categories
from cdqi.tools.race import Ruling
from cdqi.tools.reliability import measure_reliability
from cdqi.tools.transfer import MISFITS, Transfer, judge_refit, measure_transfer
from cdqi.wording import figure

# Tuning α flatters a wording that was chosen on it, and a failed look costs several rounds.
_OPTIMISM = 0.04


def annotate(state: State, context: Context) -> State:
    codebook = codebook_of(state)
    context.progress.step(f"Rating {len(context.tuning_segments)} tuning segments")
    if context.annotator.in_process:  # a person may have added a category, or removed an example
        supplied = supply_examples(context.writer, context.brief, codebook.categories)
        codebook = codebook.with_categories(*supplied)
    calibration = context.annotator.tune(codebook, context.tuning_segments).calibration
    return {"codebook": stored(codebook.model_copy(update={"calibration": calibration}))}


def measure(state: State, context: Context) -> State:
    codebook = codebook_of(state)
    annotation = context.annotator.apply(codebook, context.tuning_segments)
    tuning, threshold = measure_reliability(annotation.ratings), context.settings.threshold
    weak = weak_categories(tuning, threshold)
    alpha = figure(tuning.alpha)
    context.progress.say(f"Tuning α is {alpha}. Weak categories: {', '.join(weak) or 'none'}.")
    measured: State = {"tuning_alphas": [*state["tuning_alphas"], tuning.alpha]}
    if not state["tuning_alphas"] and is_borrowed(context.start, context.study, context.settings):
        transfer = measure_transfer(annotation.ratings, threshold)
        measured["transfer"] = {name: asdict(each) for name, each in transfer.items()}
    misfits = unlocked(_misfits(state | measured), codebook)
    reworded = any(trial["outcome"] == "accepted" for trial in state["trials"])
    return measured | {
        "weak": list(dict.fromkeys([*misfits, *unlocked(weak, codebook)])),
        "ready": ready_to_certify(tuning, threshold + _OPTIMISM * reworded) and not misfits,
    }


def revise(state: State, context: Context) -> State:
    """The critic's round when no person decides: a rewording that wins its race is adopted."""
    codebook = before = codebook_of(state)
    round_ = state["rounds"] + 1
    trials, read = list(state["trials"]), dict(state["read"])
    untried_first = sorted(state["weak"], key=lambda name: len(_tried(state, name)))
    weak = untried_first[: reworded_per_round(context.settings, context.annotator)]
    context.progress.step(f"Round {round_}: the critic reads the disagreements")
    misfits = _misfits(state)
    refits = {
        name: refit_instruction(each, context.brief.setting) for name, each in misfits.items()
    }
    for proposal in critique(state, context, list(map(codebook.category, weak)), refits):
        if codebook.category(proposal.category) != before.category(proposal.category):
            continue  # it was written to mend the wording that has just been replaced
        refit = partial(judge_refit, threshold=context.settings.threshold)
        judge = refit if proposal.category in misfits else None
        ruling = contest(context, codebook, proposal, read, judge=judge)
        if proposal.revised and ruling.outcome == "winning":
            codebook = next_version(
                codebook,
                codebook.with_categories(proposal.revised).categories,
                str(context.writer.spec),
                proposal.diagnosis,
                proposal.category,
                (ruling.alpha_before, ruling.alpha_after),
            )
            context.study.keep_version(codebook)
        trial = trial_of(round_, proposal, ruling)
        trials.append(trial.model_dump(mode="json"))
        context.progress.say(f"Rewording of {trial.category}: {trial.outcome}. {trial.reason}")
    return {"codebook": stored(codebook), "rounds": round_, "read": read, "trials": trials}


def reworded_per_round(settings: Settings, annotator: Annotator) -> int | None:
    """None for all that are weak. With in-process raters, each costs minutes of a processor."""
    return settings.reworded_per_round or (2 if annotator.in_process else None)


def unlocked(names: Iterable[str], codebook: Codebook) -> list[str]:
    return [name for name in names if not codebook.category(name).locked]


def critique(
    state: State,
    context: Context,
    categories: Sequence[Category],
    instructions: Mapping[str, str | None],
    *,
    measured: bool = True,
) -> list[Proposal]:
    codebook, segments = codebook_of(state), context.tuning_segments
    annotation = context.annotator.tune(codebook, segments, categories if measured else [])
    assignments = [
        Assignment(
            each,
            context.settled(each),
            _tried(state, each.id),
            instructions.get(each.id),
            context.coded(each),
        )
        for each in categories
    ]
    critic = Critic(
        context.writer, context.annotator, context.brief.setting, context.argument_density
    )
    return critic.propose(codebook, assignments, annotation, segments)


def contest(
    context: Context,
    codebook: Codebook,
    proposal: Proposal,
    read: dict[str, list[str]],
    most: int | None = None,
    judge: Judge | None = None,
) -> Ruling:
    """Race a proposal on at most `most` segments, and add those that its author saw to `read`."""
    name = proposal.category
    read[name] = sorted({*read.get(name, ()), *proposal.read})
    if proposal.revised is None:
        return Ruling(
            "lost", f"The critic's answer was unusable: {proposal.diagnosis}.", None, None
        )
    context.progress.step(f"Testing a rewording of {name}")
    unread = [segment for segment in context.tuning_segments if segment.id not in read[name]]
    settled = context.settled(proposal.revised)
    coded = context.coded(codebook.category(name))
    unread_codes = {each: levels for each, levels in coded.items() if each.id not in read[name]}
    return race(
        context.annotator, codebook, proposal.revised, unread[:most], settled, unread_codes, judge
    )


def trial_of(round_: int, proposal: Proposal, ruling: Ruling) -> Trial:
    outcome = "accepted" if ruling.outcome == "winning" else ruling.outcome
    revised = proposal.revised
    return Trial(
        round=round_,
        category=proposal.category,
        diagnosis=proposal.diagnosis if revised else "",
        new_text=(*(level.anchor for level in revised.levels), *revised.rules) if revised else (),
        outcome=outcome if revised else "invalid",
        reason=ruling.reason,
    )


def _misfits(state: State) -> dict[str, Transfer]:
    """Borrowed categories that do not fit this setting. Each gets one rewriting for it."""
    transfer = {name: Transfer(**each) for name, each in state.get("transfer", {}).items()}
    return {
        n: each for n, each in transfer.items() if each.finding in MISFITS and not _tried(state, n)
    }


def _tried(state: State, category: str) -> list[Trial]:
    return [Trial(**trial) for trial in state["trials"] if trial["category"] == category]
