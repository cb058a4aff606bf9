"""The step that yields the first codebook."""

from typing import Any

from cdqi.agents.adapter import propose_categories
from cdqi.agents.bottom_up import BOTTOM_UP
from cdqi.agents.drafting import choose_categories, write_categories
from cdqi.agents.examples import supply_examples
from cdqi.agents.hybrid import HYBRID
from cdqi.agents.provenance import trace_sources
from cdqi.agents.research import research
from cdqi.agents.toolbox import Toolbox
from cdqi.agents.top_down import TOP_DOWN
from cdqi.agents.writer import UnusableWriting, Writer
from cdqi.codebooks.schema import Category, Change, Codebook
from cdqi.codebooks.versions import next_version
from cdqi.graphs.induction_context import Context, State, is_borrowed, stored

DRAFTERS = {"top-down": TOP_DOWN, "bottom-up": BOTTOM_UP, "hybrid": HYBRID}

_SMALL_WRITER_PASSAGES = 10
_GATHERED_PASSAGES = 36
_MOST_PASSAGES = 150
_CONTEXT_PER_PASSAGE = 400  # tokens; leaves room for the instructions and the answer


def draft(state: State, context: Context) -> State:
    if isinstance(context.start, Codebook):
        codebook = _adopted(context.start, context)
    else:
        reason = f"Drafted {context.start}."
        codebook = Codebook(
            name=context.run.name,
            language=context.brief.language,
            setting=context.brief.setting,
            categories=tuple(_drafted(context.start, context)),
            history=(Change(version=1, author=str(context.writer.spec), reason=reason),),
        )
    # Examples guard a draft against drift, and calibrated raters cannot count without them.
    if context.annotator.in_process or isinstance(context.start, str):
        context.progress.step("Writing test passages")
        supplied = supply_examples(context.writer, context.brief, codebook.categories)
        codebook = codebook.with_categories(*supplied)
    context.study.keep_version(codebook)
    return {"codebook": stored(codebook), "suggested": _suggested(context)}


def _suggested(context: Context) -> list[dict[str, Any]]:
    """What a borrowed codebook lacks here. They are only offered, since they change the index."""
    start, settings, writer = context.start, context.settings, context.writer
    unattended = settings.max_rounds and not context.interactive
    if isinstance(start, str) or not unattended or not is_borrowed(start, context.study, settings):
        return []
    context.progress.step("Looking for categories that this setting needs")
    transcripts, (gathered, _) = context.drafting_transcripts, _passages(writer)
    try:
        found = propose_categories(
            writer, context.brief, start, transcripts, gathered, settings.seed
        )
    except UnusableWriting as error:
        context.progress.say(f"No category is proposed: {error.cause}.")
        return []
    return [category.model_dump(mode="json") for category in found]


def _passages(writer: Writer) -> tuple[int, int]:
    """How many to gather for the writer, and the most that it can hold."""
    window = writer.model.context_tokens
    room = min(window // _CONTEXT_PER_PASSAGE, _MOST_PASSAGES) if window else _MOST_PASSAGES
    return min(_SMALL_WRITER_PASSAGES if writer.is_small else _GATHERED_PASSAGES, room), room


def _adopted(source: Codebook, context: Context) -> Codebook:
    """The codebook to refine, without what another run measured."""
    update: dict[str, object] = {"name": context.run.name, "certificate": None, "calibration": ()}
    if source.certificate and source.certificate.wording != source.wording:
        source = next_version(source, source.categories, "person", "Edited in the file.")
    return source.model_copy(update=update | {"setting": context.brief.setting or source.setting})


def _drafted(workflow: str, context: Context) -> list[Category]:
    drafter, writer, brief = DRAFTERS[workflow], context.writer, context.brief
    transcripts, (gathered, room) = context.drafting_transcripts, _passages(writer)

    with context.library(transcripts) as library:
        toolbox = Toolbox(library, transcripts, context.settings.seed, room, context.embedder)
        context.progress.step("Reading the sources")
        notes = research(drafter, brief, toolbox, writer.model, writer.asker, gathered)
        context.progress.step("Choosing categories")
        plans = choose_categories(
            writer, brief, drafter.template, toolbox.read, notes, context.embedder
        )
        sources = [
            trace_sources(
                f"{plan['name']}: {plan['definition']}",
                plan.get("citations", ()),
                toolbox.read,
                context.embedder,
            )
            for plan in plans
        ]
    context.progress.say("Categories: " + "; ".join(plan["name"] for plan in plans) + ".")
    context.progress.step("Writing the levels")
    return write_categories(writer, brief, plans, sources)
