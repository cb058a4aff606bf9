"""Which transcripts helped to make a codebook, and so cannot testify for it."""

from cdqi.codebooks.schema import Codebook
from cdqi.store.study import StudyStore


def was_tuned_here(study: StudyStore, codebook: Codebook) -> bool:
    """Whether a run of this study made it, so that its critic could use the tuning part."""
    return codebook.name in study.runs.names()


def drafting_transcripts(study: StudyStore, codebook: Codebook) -> set[str]:
    """None for a built-in or a file, even one refined here: its writer never saw this corpus."""
    drafted = any(change.reason.startswith("Drafted") for change in codebook.history[:1])
    return set(study.corpus.ids("drafting") if drafted and was_tuned_here(study, codebook) else ())
