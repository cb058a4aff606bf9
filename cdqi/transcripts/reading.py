"""From files to transcripts."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from cdqi.errors import InputError
from cdqi.transcripts.finishing import finish
from cdqi.transcripts.markup.formats import read_marked_up
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.readers.text_formats import read_text_formats
from cdqi.transcripts.values import Transcript

_FOLDER_NOTES = {"readme", "00readme", "license", "licence", "sources"}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_NO_OPTIONS = ReadOptions()


def read_transcripts(path: Path, options: ReadOptions = _NO_OPTIONS) -> list[Transcript]:
    """The discussions in a file. Its content chooses the reader; its name gives only the id."""
    return read_marked_up(path, options.profiles) or [
        finish(draft, path, reader.format, reader.usual_left_out)
        for reader, draft in read_text_formats(path, options)
    ]


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The given files and those inside the given folders, each once, a folder's files sorted."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a path it may not read)
            raise InputError(f"{path} does not exist. Check the path.")
        for file in sorted(_walk(path)) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be opened. Check its permissions.") from error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = filter(_is_content, folders)
        files = (Path(parent, name) for name in names if _is_content(name))
        yield from (file for file in files if file.is_file())


def _is_content(name: str) -> bool:
    about_the_folder = name.lower().removesuffix(".md").removesuffix(".txt") in _FOLDER_NOTES
    return not (name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES or about_the_folder)
