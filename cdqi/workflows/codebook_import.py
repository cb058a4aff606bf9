"""Bringing a codebook file into a study."""

import re
from pathlib import Path

from cdqi.codebooks.files import builtin_names, load_codebook, save_codebook
from cdqi.errors import InputError
from cdqi.store.study import StudyStore
from cdqi.workflows.codebook_history import Found

_NAME = re.compile(r"\w[\w.-]{0,79}")


def import_codebook(folder: Path, file: Path, name: str | None) -> Found:
    codebook = load_codebook(file)
    name = name or re.sub(r"[^\w.-]+", "-", file.stem).strip(".-")[:80]
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a codebook. Give --name up to 80 letters, digits and hyphens."
        )
    with StudyStore(folder, create=True) as study:
        path = study.codebook_path(name)
        if path.exists() or name in (*builtin_names(), *study.runs.names()):
            raise InputError(f"There is already a codebook named {name}. Give another --name.")
        codebook = codebook.model_copy(update={"name": name})
        save_codebook(codebook, path)
    return Found(name, path, codebook)
