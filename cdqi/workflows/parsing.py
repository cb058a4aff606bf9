"""Reading many files, so that one bad file does not stop the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from cdqi.errors import CdqiError, InputError
from cdqi.transcripts.markup.companions import other_forms
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.profiles import load_profile
from cdqi.transcripts.reading import find_files, read_transcripts
from cdqi.transcripts.refusals import Companion, UnknownLayout
from cdqi.transcripts.values import Transcript

type Reader[T] = Callable[[Path], T]
Mapper = Callable[[Callable[[Path], Any], Sequence[Path]], Iterable[Any]]
"""Like `map` or `Executor.map`: it gives the results in the order of the files."""


@dataclass(frozen=True)
class Refusal:
    file: str
    error: str
    kind: Literal["bad", "unknown-layout", "companion"] = "bad"


def profiles_folder(study_folder: Path) -> Path:
    return study_folder / "profiles"


def transcript_reader(
    study_folder: Path | None,
    columns: Mapping[str, str] | None = None,
    profiles: Sequence[Path] = (),
) -> Reader[list[Transcript]]:
    """It tries the given profiles, then those saved in the study, then the built-in ones."""
    saved = sorted(profiles_folder(study_folder).glob("*.toml")) if study_folder else []
    for profile in (*profiles, *saved):
        load_profile(profile)  # a broken one is refused once, and not for every file
    return partial(read_transcripts, options=ReadOptions(dict(columns or {}), (*profiles, *saved)))


def files_to_read(paths: Sequence[Path]) -> tuple[list[Path], list[Refusal]]:
    """The files, and apart from them the folders' copies of sittings that are there as TEI."""
    files = find_files(paths)
    copies = other_forms(files).difference(paths)
    return [file for file in files if file not in copies], [
        Refusal(str(file), f"{file.name} is a copy of a sitting that is read as TEI.", "companion")
        for file in sorted(copies)
    ]


def parse_files[T](
    files: Sequence[Path], read: Reader[T], mapper: Mapper = map
) -> Iterator[tuple[Path, T | Refusal]]:
    """All parsing goes through here. What `mapper` is given and gives back can be pickled."""
    return zip(files, mapper(partial(_attempt, read), files), strict=True)


def read_each[T](
    paths: Sequence[Path],
    read: Reader[T],
    refused: list[Refusal],
    skipped: list[Refusal] | None = None,
    mapper: Mapper = map,
    for_unknown: Callable[[list[Path]], Reader[T]] | None = None,
) -> Iterator[tuple[Path, T]]:
    """A bad file in a folder goes to `refused`, a companion to `skipped`, and the rest are read.

    Files in an unknown layout have a second reading, by the reader that `for_unknown` makes.
    A bad file named outright, or a folder with nothing usable, raises once the rest are done.
    """
    files, copies = files_to_read(paths)
    if paths and not files:
        raise InputError(f"There are no files in {', '.join(map(str, paths))}. Check the path.")
    unread: dict[Path, Refusal] = {}

    def reading(some: Sequence[Path], reader: Reader[T]) -> Iterator[tuple[Path, T]]:
        for file, outcome in parse_files(some, reader, mapper):
            if isinstance(outcome, Refusal):
                unread[file] = outcome
            else:
                unread.pop(file, None)
                yield file, outcome

    yield from reading(files, read)
    unknown = [file for file, refusal in unread.items() if refusal.kind == "unknown-layout"]
    if unknown and for_unknown:
        yield from reading(unknown, for_unknown(unknown))

    bad = {file: refusal for file, refusal in unread.items() if refusal.kind != "companion"}
    refused += bad.values()
    if skipped is not None:
        skipped += copies
        skipped += (refusal for file, refusal in unread.items() if file not in bad)
    named = set(paths)
    nothing_read = len(unread) == len(files)
    if fatal := [
        r for file, r in (bad or unread).items() if nothing_read or (bad and file in named)
    ]:
        more = f" ({len(fatal) - 1} more could not be read either.)" if len(fatal) > 1 else ""
        raise InputError(f"{fatal[0].error}{more}")


def _attempt[T](read: Reader[T], file: Path) -> T | Refusal:
    try:
        return read(file)
    except Companion as error:
        return Refusal(str(file), str(error), "companion")
    except UnknownLayout as error:
        return Refusal(str(file), str(error), "unknown-layout")
    except InputError as error:
        return Refusal(str(file), str(error))
    except CdqiError:  # a full disk, say, which is no fault of this file
        raise
    except Exception as error:  # a reader's own fault must not cost the rest of a long job
        return Refusal(
            str(file),
            f"{file.name} could not be read, because of a fault in cdqi ({error!r:.200}). "
            "Save it in another format, and please report this.",
        )
