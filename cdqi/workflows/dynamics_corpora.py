"""Which discussions a run of argument dynamics takes, and which it compares them with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.store.corpus import speech_digest
from cdqi.store.study import StudyStore
from cdqi.transcripts.values import Transcript
from cdqi.workflows.adding import Added, add_files, report_added
from cdqi.workflows.enriching import Enricher
from cdqi.workflows.parsing import Mapper, read_each, transcript_reader


@dataclass(frozen=True)
class Side:
    name: str
    ids: list[str]
    get: Callable[[str], Transcript]


def choose_corpora(
    study: StudyStore,
    paths: Sequence[Path],
    selection: str | None,
    against: str | Path | None,
    progress: Progress,
    mapper: Mapper,
) -> list[Side]:
    """The files named, or else the selection, or else the study; and then what is `against`."""
    if paths and selection:
        raise InputError("Name either files or a --selection to analyse, not both.")
    ids = study.corpus.selected(selection)
    other = None if against is None else _second(study, against, progress, mapper)
    added = add_files(study, paths, (), mapper=mapper)
    report_added(added, progress)
    if paths:
        ids = list(dict.fromkeys(each.id for each in added.transcripts))
    name = selection or (paths[0].resolve().name if len(paths) == 1 else "the study")
    if other:
        in_both = {study.corpus.find_meeting(other.get(id_)) for id_ in other.ids}
        if (paths or selection) and (shared := [id_ for id_ in ids if id_ in in_both]):
            raise InputError(
                f"{shared[0]} is on both sides of the comparison, whose tests need two separate "
                "corpora. Give --against other discussions."
            )
        ids = [id_ for id_ in ids if id_ not in in_both]
    if not ids:
        besides = f" besides those in {other.name}" if other else ""
        raise InputError(
            f"{selection or study.folder} has no transcripts{besides}. Name some files, or add "
            "them with `cdqi add PATH`."
        )
    first = Side("the files named" if len(paths) > 1 else name, ids, study.corpus.get)
    return [first, other] if other else [first]


def _second(study: StudyStore, against: str | Path, progress: Progress, mapper: Mapper) -> Side:
    """Files are read and not added, or other jobs would take them for part of the corpus."""
    saved, path = study.corpus.selections.all(), Path(against).expanduser()
    if isinstance(against, str) and against in saved:
        if not saved[against].ids:
            raise InputError(f"The selection {against} is empty. Give --against another.")
        return Side(against, saved[against].ids, study.corpus.get)
    if not against or not path.exists():
        raise InputError(
            f"--against {against} is neither a file, a folder nor a saved selection. Check the "
            "path, or save a selection with `cdqi corpus --save NAME`."
        )
    read, enricher = Added(), Enricher(study)
    distinct: dict[str, Transcript] = {}
    reader = transcript_reader(study.folder)
    for _, transcripts in read_each([path], reader, read.refused, read.skipped, mapper):
        for each in map(enricher.apply, transcripts):
            distinct.setdefault(speech_digest(each), each)
    report_added(read, progress)
    by_id: dict[str, Transcript] = {}
    for content, each in distinct.items():
        id_ = f"{each.id}-{content[:6]}" if each.id in by_id else each.id
        by_id[id_] = replace(each, id=id_)
    return Side(path.resolve().name, list(by_id), by_id.__getitem__)
