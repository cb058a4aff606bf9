"""The agent that reads a new setting's transcripts for what a borrowed codebook misses."""

from collections.abc import Sequence
from itertools import islice, zip_longest

from cdqi.agents.brief import Brief
from cdqi.agents.drafting import plan_schema, write_categories
from cdqi.agents.provenance import checked_citations
from cdqi.agents.templates import render
from cdqi.agents.writer import Answer, Writer, blank_or_repeated
from cdqi.codebooks.schema import Category, Codebook
from cdqi.literature.passages import Passage, transcript_passages
from cdqi.tools.split import draw_order
from cdqi.tools.transfer import Transfer
from cdqi.transcripts.values import Transcript

MOST_PROPOSALS = 2


def propose_categories(
    writer: Writer,
    brief: Brief,
    codebook: Codebook,
    transcripts: Sequence[Transcript],
    passages: int,
    seed: int,
) -> list[Category]:
    """A capable writer's proposal counts only if one of its quotations is in the transcripts."""
    read = {f"S{n}": each for n, each in enumerate(_sample(transcripts, passages, seed), 1)}
    request = writer.request(
        "propose_categories",
        plan_schema(writer, 1),
        _unusable,
        brief=brief,
        codebook=codebook,
        passages=read,
        most=MOST_PROPOSALS,
    )
    [answer] = writer.write([request], "the categories that this setting needs")
    known = {category.name.casefold() for category in codebook.categories}
    cited = [
        (plan, sources)
        for plan in answer["categories"]
        for sources in [checked_citations(plan.get("citations", ()), read)]
        if plan["name"].strip().casefold() not in known and (sources or writer.is_small)
    ][:MOST_PROPOSALS]
    plans, sources = [plan for plan, _ in cited], [found for _, found in cited]
    return write_categories(writer, brief, plans, sources, codebook.categories)


def refit_instruction(transfer: Transfer, setting: str | None) -> str:
    return render("refit", transfer=transfer, setting=setting)


def _sample(transcripts: Sequence[Transcript], size: int, seed: int) -> list[Passage]:
    shuffled = [
        sorted(transcript_passages(each), key=lambda passage: draw_order(seed, passage.id))
        for each in transcripts
    ]
    return list(islice((p for row in zip_longest(*shuffled) for p in row if p), size))


def _unusable(answer: Answer) -> str | None:
    texts = (plan[field] for plan in answer["categories"] for field in ("name", "definition"))
    return blank_or_repeated(texts, "names and definitions")
