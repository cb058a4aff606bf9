"""Merging codebooks into one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cdqi.agents.merger import group_variants, write_merged
from cdqi.agents.progress import Progress
from cdqi.agents.writer import Writer
from cdqi.codebooks.files import save_codebook
from cdqi.codebooks.schema import Change, Codebook
from cdqi.errors import InputError
from cdqi.models.embeddings import DEFAULT_EMBEDDER, Embedder
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.workflows.codebook_history import Found, Shelf
from cdqi.workflows.crew import Crew
from cdqi.workflows.team import estimate_writing, writer_spec


@dataclass(frozen=True)
class Merged:
    codebook: Path
    categories: dict[str, list[str]]  # what each was made from, as "codebook: category"


def merge(
    folder: Path,
    names: Sequence[str | Path],
    output: Path | None,
    options: Mapping[str, Any],
    terms: Terms,
    progress: Progress,
) -> Merged:
    shelf = Shelf(folder)
    found = [shelf.find(name) for name in names]
    if len({each.codebook.wording for each in found}) < max(len(found), 2):
        raise InputError("Merging takes two or more different codebooks. Name each once.")
    if output and output.exists():
        raise InputError(f"{output} exists already. Choose another --output.")
    settings = load_settings(settings_path(folder)).overridden(options)
    codebooks = [each.codebook for each in found]
    with StudyStore(folder, create=True) as study, Crew(study, settings, terms, progress) as crew:
        writer = Writer(crew.open(writer_spec(settings)), crew.asker, settings.language)
        most = 1 + sum(len(each.categories) for each in codebooks)
        crew.agree(estimate_writing(writer.model, settings) * most)
        progress.step("Finding the categories that are the same")
        embedder = Embedder(settings.embedder or DEFAULT_EMBEDDER)
        groups = group_variants(writer, codebooks, embedder)
        embedder.close()
        progress.step("Writing the merged categories")
        categories = write_merged(writer, groups)
        path = output or study.codebook_path(study.unused_name("merged"))
    reason = f"Merged from {' and '.join(each.label for each in found)}."
    merged = Codebook(
        name=path.stem,
        language=settings.language,
        credit=_credit(found),
        filter=codebooks[0].filter if all(each.filter for each in codebooks) else None,
        categories=tuple(categories),
        history=(Change(version=1, author=str(writer.spec), reason=reason),),
    )
    save_codebook(merged, path)
    origins = ([f"{v.codebook.name}: {v.category.name}" for v in group] for group in groups)
    return Merged(path, {each.id: made for each, made in zip(categories, origins, strict=True)})


def _credit(found: Sequence[Found]) -> str | None:
    return " ".join(dict.fromkeys(filter(None, (each.codebook.credit for each in found)))) or None
