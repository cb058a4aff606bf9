"""Which transcripts helped to make a codebook, and so cannot testify for it."""

from cdqi.codebooks.schema import Codebook
from cdqi.store.study import StudyStore


def was_tuned_here(study: StudyStore, codebook: Codebook) -> bool:
    """Whether this study made it, so that a critic could use the tuning part."""
    return codebook.name in study.runs.names() or study.codebook_path(codebook.name).is_file()


def drafting_transcripts(study: StudyStore, codebook: Codebook) -> set[str]:
    """Empty for a built-in or a file, even one refined here: its writer never saw this corpus."""
    drafted = any(change.reason.startswith("Drafted") for change in codebook.history[:1]) or any(
        source.kind == "transcript" for each in codebook.categories for source in each.sources
    )
    return set(study.corpus.ids("drafting") if drafted and was_tuned_here(study, codebook) else ())
