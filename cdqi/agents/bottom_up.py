"""The agent that drafts from the transcripts, and never reads a paper."""

from cdqi.agents.research import Drafter
from cdqi.agents.toolbox import Toolbox

_PASSAGES_PER_CONTRAST = 5


def gather_transcripts(toolbox: Toolbox, passages: int) -> None:
    """A varied sample, with a few passages from each extreme of argument density."""
    before = len(toolbox.read)
    if passages >= _PASSAGES_PER_CONTRAST:
        toolbox.dynamics.contrasting_passages(passages // _PASSAGES_PER_CONTRAST)
    toolbox.sample_transcripts(passages - (len(toolbox.read) - before))


BOTTOM_UP = Drafter(
    "bottom_up",
    (
        *("corpus_statistics", "sample_transcripts", "search_transcripts", "read_transcript"),
        *("argument_measures", "argument_densities", "contrasting_passages"),
    ),
    gather_transcripts=gather_transcripts,
)
