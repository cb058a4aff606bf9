"""Adding transcripts, papers and tables to a study, and taking transcripts out."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.literature.papers import read_paper
from cdqi.store.corpus import Corpus, Origin, speech_digest
from cdqi.store.lookup_tables import TableKind
from cdqi.store.study import StudyStore
from cdqi.text import read_bytes
from cdqi.tools.participation import participation
from cdqi.transcripts.reading import find_files
from cdqi.transcripts.values import Transcript
from cdqi.wording import counted
from cdqi.workflows.enriching import Enricher, MetadataReport, SpeakerReport, by_transcript
from cdqi.workflows.parsing import Mapper, Reader, Refusal, read_each, transcript_reader
from cdqi.workflows.table_files import read_lookup_table


@dataclass(frozen=True)
class AddOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    profiles: Sequence[Path] = ()
    speakers: Sequence[Path] = ()  # tables
    metadata: Sequence[Path] = ()  # tables
    replace: bool = False  # these files take the place of their earlier versions
    keep_similar: bool = False  # what looks like another version of a meeting is added too


@dataclass(frozen=True)
class AddedTranscript:
    id: str  # for one that was not added, the id of the transcript that is already there
    file: str
    status: str  # added, replaced, duplicate, near-duplicate or reread
    language: str
    turns: int
    speakers: int
    words: int
    left_out: float
    warnings: tuple[str, ...]

    @property
    def is_new(self) -> bool:
        return self.status in ("added", "replaced")

    @property
    def why_not_added(self) -> str | None:
        return {
            "near-duplicate": f"{self.file} is another version of {self.id}.",
            "reread": f"{self.file} is in the study as {self.id}, and was read differently then.",
        }.get(self.status)


@dataclass(frozen=True)
class AddedPaper:
    reference: str
    file: str
    status: Literal["added", "duplicate"]
    pages: int


@dataclass(frozen=True)
class Added:
    transcripts: list[AddedTranscript] = field(default_factory=list)
    papers: list[AddedPaper] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    skipped: list[Refusal] = field(default_factory=list)  # companions, such as person lists
    speakers: SpeakerReport | None = None  # None where no table was applied
    metadata: MetadataReport | None = None


_DEFAULTS = AddOptions()


def add_files(
    study: StudyStore,
    paths: Sequence[Path],
    papers: Sequence[Path],
    options: AddOptions = _DEFAULTS,
    *,
    mapper: Mapper = map,
    on_unknown: Callable[[list[Path]], object] | None = None,
) -> Added:
    """`on_unknown` may save profiles for files in an unknown layout, which are then read again."""
    added = Added()
    # A mistyped path or a bad table stops the command before anything is added.
    find_files([*paths, *papers, *options.profiles])
    has_new_tables = _save_tables(study.corpus, options)
    enricher = Enricher(study)
    if has_new_tables:
        enricher.apply_to_study()
    reader = partial(transcript_reader, study.folder, options.columns, options.profiles)

    def for_unknown(files: list[Path]) -> Reader[list[Transcript]]:
        assert on_unknown
        on_unknown(files)
        return reader()

    tables = {table.resolve() for table in (*options.speakers, *options.metadata)}
    adder = _Adder(study.corpus, enricher, options)
    second = for_unknown if on_unknown else None
    # Of a sitting named in two forms the first is kept, and markup says more than text.
    paths = sorted(paths, key=lambda path: path.suffix.lower() != ".xml")
    for file, found in read_each(paths, reader(), added.refused, added.skipped, mapper, second):
        try:
            added.transcripts.extend(adder.add(file, found))
        except InputError as error:
            added.refused.append(Refusal(str(file), str(error)))
    for file, paper in read_each(papers, read_paper, added.refused, mapper=mapper):
        is_new = study.corpus.add_paper(asdict(paper))
        added.papers.append(
            AddedPaper(
                paper.reference, str(file), "added" if is_new else "duplicate", len(paper.pages)
            )
        )
    if options.replace:
        study.corpus.selections.prune()
    return replace(
        added,
        refused=[each for each in added.refused if Path(each.file).resolve() not in tables],
        speakers=enricher.speaker_report(),
        metadata=enricher.metadata_report(),
    )


def report_added(added: Added, progress: Progress) -> None:
    for refusal in added.refused:
        progress.say(f"Left out: {refusal.error}")
    for reason in dict.fromkeys(filter(None, (t.why_not_added for t in added.transcripts))):
        progress.say(f"Left out: {reason}")
    for each in added.transcripts:
        for warning in each.warnings if each.is_new else ():
            progress.say(f"{each.id}: {warning}")
    if added.speakers and (unmatched := {each.speaker for each in added.speakers.unmatched}):
        progress.say(f"The speakers table has no match for {counted(len(unmatched), 'speaker')}.")


def remove_transcripts(study: StudyStore, ids: Sequence[str]) -> list[str]:
    present = study.corpus.parts()
    if unknown := [id_ for id_ in ids if id_ not in present]:
        raise InputError(
            f"{study.folder} has no transcript {unknown[0]!r}. `cdqi corpus --list` shows the ids."
        )
    study.corpus.remove(ids)
    study.corpus.selections.prune()
    return list(dict.fromkeys(ids))


def _save_tables(corpus: Corpus, options: AddOptions) -> bool:
    given: dict[TableKind, Sequence[Path]] = {
        "metadata": options.metadata,
        "speakers": options.speakers,
    }
    for paths in given.values():
        first: dict[str, Path] = {}
        for path in paths:
            if (other := first.setdefault(path.name, path)).resolve() != path.resolve():
                raise InputError(
                    f"{other} and {path} have the same file name, so one table would replace the "
                    "other. Rename one."
                )
    tables = [(k, path.name, read_lookup_table(path, k)) for k in given for path in given[k]]
    for kind, name, rows in tables:
        if kind == "metadata":
            by_transcript(name, rows)  # refuses rows that contradict each other
    for table in tables:
        corpus.tables.save(*table)
    return bool(tables)


class _Adder:
    def __init__(self, corpus: Corpus, enricher: Enricher, options: AddOptions) -> None:
        self._corpus, self._enricher, self._options = corpus, enricher, options
        self._met: set[str] = set()  # by this command, whose files do not replace one another

    def add(self, file: Path, found: list[Transcript]) -> Iterator[AddedTranscript]:
        origin = Origin(_hash(os.fsencode(file.resolve())), _hash(read_bytes(file)))
        outdated = self._outdated(origin, found)
        reread = [id_ for id_, was in outdated.items() if was.content == origin.content]
        keep_similar = self._options.keep_similar
        if self._options.replace:
            versions = () if keep_similar else filter(None, map(self._other_version, found))
            replaced = {*outdated, *versions} - self._met
            self._corpus.remove(replaced)
            new, outdated = "replaced" if replaced else "added", {}
        elif reread:
            yield from (_summary(each, file, reread[0], "reread") for each in found)
            return
        else:
            new = "added"
        siblings: set[str] = set()  # the file itself says that these are other discussions
        for as_read in found:
            transcript = self._enricher.apply(as_read)
            changed = as_read if transcript != as_read else None
            id_, status = self._corpus.add_transcript(
                transcript, origin, changed, is_distinct=lambda x: keep_similar or x in siblings
            )
            if status != "near-duplicate":
                siblings.add(id_)
            self._met.add(id_)
            if status == "added":
                status = new
                self._enricher.count(as_read, transcript)
                if transcript.id in outdated:
                    doubt = (
                        f"The file has changed since it was added as {transcript.id}, and both "
                        "are now in the study. If they are one meeting, `cdqi remove` one."
                    )
                    transcript = replace(transcript, warnings=(*transcript.warnings, doubt))
            yield _summary(transcript, file, id_, status)

    def _outdated(self, origin: Origin, found: list[Transcript]) -> dict[str, Origin]:
        """What the study has from this file, and the file no longer gives."""
        earlier = self._corpus.from_file(origin)
        speeches = set(map(speech_digest, found)) if earlier else set()
        return {id_: was for id_, (speech, was) in earlier.items() if speech not in speeches}

    def _other_version(self, transcript: Transcript) -> str | None:
        if id_ := self._corpus.find_meeting(transcript):
            stored = self._corpus.as_read(self._corpus.get(id_))
            if (stored.turns, stored.metadata) != (transcript.turns, transcript.metadata):
                return id_
        return None


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _summary(transcript: Transcript, file: Path, id_: str, status: str) -> AddedTranscript:
    figures = participation(transcript.turns)
    return AddedTranscript(
        id=id_,
        file=str(file),
        status=status,
        language=transcript.language,
        turns=figures.turns,
        speakers=figures.speakers,
        words=figures.words,
        left_out=transcript.left_out,
        warnings=transcript.warnings,
    )
