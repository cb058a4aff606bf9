"""The steps that serve a person: each does what was asked, and the run pauses again."""

from collections.abc import Sequence

from cdqi.agents.critic import Proposal
from cdqi.agents.drafting import write_categories
from cdqi.agents.evidence import Scored, explanations
from cdqi.agents.examples import supply_examples
from cdqi.codebooks.schema import Codebook
from cdqi.codebooks.versions import next_version, replacing
from cdqi.digests import digest
from cdqi.graphs.cards import make_card
from cdqi.graphs.induction_context import Context, State, codebook_of, stored
from cdqi.graphs.review_values import LOCKED, TRIAL_SEGMENTS, UNLOCKED, Action, Offer, card_key
from cdqi.graphs.tuning_steps import contest, critique, trial_of
from cdqi.tools.race import Ruling
from cdqi.tools.reliability import mean_if_all_defined


def present(state: State, context: Context) -> State:
    """Save all that the screen needs, so that it reopens without the graph or a model."""
    update: State = {"sample": _sample(context)}
    context.study.reviews.save_state(context.run, state | update)
    return update


def chart(state: State, context: Context) -> State:
    """Keep each category's figures, and enter them in the history of the edits that led here."""
    codebook, reviews, state = (
        codebook_of(state),
        context.study.reviews,
        state | {"sample": _sample(context)},
    )
    annotation = context.annotator.apply(codebook, context.tuning_segments)
    alphas, anything_new = {}, False
    for category in codebook.categories:
        key = card_key(state, codebook, category, context.settings.mode)
        card = reviews.card(context.run, key)
        if card is None or card.failed:
            card, anything_new = make_card(category, annotation, context), True
            reviews.save_card(context.run, key, card)
        alphas[category.id] = card.alpha
    codebook = _with_effects(codebook, alphas)
    context.study.keep_version(codebook)
    trends = state["trends"]
    if anything_new or alphas != {name: trend[-1] for name, trend in trends.items()}:
        trends = {name: [*trends.get(name, []), alpha] for name, alpha in alphas.items()}
        return {"codebook": stored(codebook), "trends": trends}
    return {"codebook": stored(codebook), "tuning_alphas": state["tuning_alphas"][:-1]}


def advise(state: State, context: Context) -> State:
    """The critic proposes, and its proposals race, but the person decides."""
    action, codebook, read = Action(**state["action"]), codebook_of(state), dict(state["read"])
    categories = list(map(codebook.category, action.categories))
    keys = (card_key(state, codebook, each, context.settings.mode) for each in categories)
    measured = all(context.study.reviews.card(context.run, key) for key in keys)
    context.progress.step("The critic is at work")
    instructions = dict.fromkeys(action.categories, action.instruction)
    proposals = critique(state, context, categories, instructions, measured=measured)
    unraced = Ruling("undecided", "It is untested, since the category is not measured.", None, None)
    rulings = [
        contest(context, codebook, proposal, read) if measured or not proposal.revised else unraced
        for proposal in proposals
    ]
    author = str(context.writer.spec)
    if action.instruction:
        author += f", as {action.author} asked (“{action.instruction}”)"
    return _offered(state, proposals, rulings, author) | {
        "read": read,
        "rounds": state["rounds"] + 1,
    }


def try_wording(state: State, context: Context) -> State:
    action = Action(**state["action"])
    assert action.wording
    proposal = Proposal(action.wording.id, action.reason, action.wording, ())
    ruling = contest(context, codebook_of(state), proposal, {}, TRIAL_SEGMENTS)
    return _offered(state, [proposal], [ruling], action.author)


def write(state: State, context: Context) -> State:
    """The writer gives levels to the categories that the person added, split or merged."""
    action, codebook, writer = Action(**state["action"]), codebook_of(state), context.writer
    sources = tuple(s for name in action.categories for s in codebook.category(name).sources)
    context.progress.step("Writing the levels")
    plans = [plan.model_dump() for plan in action.plans]
    others = replacing(codebook, action.categories, [])
    written = write_categories(writer, context.brief, plans, [sources] * len(plans), others)
    written = supply_examples(writer, context.brief, written)
    codebook = next_version(
        codebook,
        replacing(codebook, action.categories, written),
        f"{action.author}, with levels by {writer.spec}",
        action.reason,
        alphas=(action.alpha_before, None),
    )
    context.study.keep_version(codebook)
    return {"codebook": stored(codebook)}


def explain(state: State, context: Context) -> State:
    """In-process raters write their evidence for one disagreement."""
    action, codebook = Action(**state["action"]), codebook_of(state)
    category = codebook.category(action.categories[0])
    key = card_key(state, codebook, category, context.settings.mode)
    card = context.study.reviews.card(context.run, key)
    assert card
    case = next(case for case in card.cases if case.segment == action.segment)
    context.progress.step("Asking the raters why")
    silent = [answer for answer in case.answers if answer.afterwards]
    questions = [Scored(each.rater, category, case.text, each.score) for each in silent]
    for answer, words in zip(silent, explanations(context.annotator, questions), strict=True):
        answer.evidence = words
    context.study.reviews.save_card(context.run, key, card)
    return {}


def _sample(context: Context) -> str:
    panel = [model.identity for model in context.annotator.panel.values()]
    return digest([list(context.tuning_by_text), panel])


def _offered(
    state: State, proposals: Sequence[Proposal], rulings: Sequence[Ruling], author: str
) -> State:
    codebook, offers, dropped = codebook_of(state), list(state["proposals"]), []
    for proposal, ruling in zip(proposals, rulings, strict=True):
        trial = trial_of(state["rounds"] + 1, proposal, ruling)
        wording = codebook.category(proposal.category).wording
        if proposal.revised is None or proposal.revised.wording == wording:
            dropped.append(trial)
            continue
        offer = Offer(
            revised=proposal.revised,
            replaces=wording,
            author=author,
            trial=trial,
        ).model_dump(mode="json")
        if all(
            (offer["revised"], wording) != (each["revised"], each["replaces"]) for each in offers
        ):
            offers.append(offer)
    return {
        "proposals": offers,
        "trials": [*state["trials"], *(trial.model_dump(mode="json") for trial in dropped)],
        "news": " ".join(dict.fromkeys(f"{t.category}: {t.reason}" for t in dropped)),
    }


def _with_effects(codebook: Codebook, alphas: dict[str, float | None]) -> Codebook:
    """Only the latest change to a category, or to the whole, is what has just been measured."""
    history, seen = list(codebook.history), set[str]()
    for at in reversed(range(len(history))):
        if (change := history[at]).reason in (LOCKED, UNLOCKED):
            continue
        if change.alpha_after is None and change.category not in seen:
            whole = mean_if_all_defined(list(alphas.values())) if not seen else None
            after = alphas.get(change.category) if change.category else whole
            history[at] = change.model_copy(update={"alpha_after": after})
        if change.category is None:
            break
        seen.add(change.category)
    return codebook.model_copy(update={"history": tuple(history)})
