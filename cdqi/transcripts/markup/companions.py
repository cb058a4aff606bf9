"""The files of a published corpus that are not further transcripts."""

from collections.abc import Sequence
from pathlib import Path

from cdqi.transcripts.markup.corpus_text import is_corpus_text
from cdqi.transcripts.markup.nearby import sitting_name
from cdqi.transcripts.markup.parsing import opening, root_name
from cdqi.transcripts.markup.speech_tables import is_corpus_table
from cdqi.transcripts.refusals import Companion

_BY_ROOT = {
    "listPerson": "a list of persons",
    "listOrg": "a list of organisations",
    "taxonomy": "a taxonomy",
    "grammar": "a schema",
    "schema": "a schema",
    "stylesheet": "a stylesheet",
}
_BY_SUFFIX = {
    ".dtd": "a schema",
    ".rnc": "a schema",
    ".conllu": "a linguistic annotation",
    ".vert": "a linguistic annotation",
}


def companion(path: Path, kind: str) -> Companion:
    return Companion(f"{path.name} is {kind}, not a transcript. Only the sittings need adding.")


def refuse_companion(path: Path, root: str | None) -> None:
    if kind := _BY_ROOT.get(root or "") or _BY_SUFFIX.get(path.suffix.lower()):
        raise companion(path, kind)
    if is_corpus_table(path):
        raise companion(path, "a table that describes speeches or sittings")


def other_forms(files: Sequence[Path]) -> set[Path]:
    """The annotated and plain-text copies of the TEI sittings among the files."""
    by_name: dict[str, list[Path]] = {}
    for file in files:
        if file.suffix.lower() in (".xml", ".txt"):
            by_name.setdefault(sitting_name(file), []).append(file)
    copies: set[Path] = set()
    for name, forms in by_name.items():
        sittings = [file for file in forms if len(forms) > 1 and _is_sitting(file, name)]
        if best := min(sittings, key=lambda file: len(file.name), default=None):
            annotated = [file for file in sittings if file.name != best.name]
            copies.update(annotated, filter(is_corpus_text, forms))
    return copies


def _is_sitting(file: Path, name: str) -> bool:
    """A file named after its own id, so that namesakes elsewhere are the same sitting."""
    return root_name(file) == "TEI" and f'xml:id="{name}' in opening(file)
