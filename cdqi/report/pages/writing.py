"""The report as one file, with as many discussions as its size allows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cdqi.errors import InputError
from cdqi.report.pages.document import SIGNATURE, document, pack
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.site import MAIN_PAGES, Site
from cdqi.store.study import StudyStore

_ELEMENT_BYTES = 64  # around each packed page
_NOTICE_BYTES = 1000
_HEAD_BYTES = 400
_MISFITS_TRIED = 20


@dataclass(frozen=True)
class ReportFile:
    path: Path
    bytes: int
    scores: str | None
    discussions: int  # with scores or arguments
    discussions_with_text: int  # of those; the others have only their figures in the file


def write_report(
    folder: Path,
    output: Path,
    scores: str | None,
    by: Sequence[str],
    pseudonyms: bool,
    megabytes: float,
) -> ReportFile:
    if not megabytes > 0:
        raise InputError(f"--megabytes cannot be {megabytes:g}. Give a size above 0.")
    _check(output)
    with StudyStore(folder) as study:
        site = Site(Findings(study, scores, by, pseudonyms))
        title = site.found.people.text(folder.resolve().name)
        pages = {name: pack(site.page(name) or "") for name in MAIN_PAGES}
        room = megabytes * 1e6 - len(document(site, title, pages).encode()) - _NOTICE_BYTES
        packer, results = _Packer(site, room), list(site.results())
        packer.add([name] for name in site.other_codebooks())
        included = packer.add(results)
        packer.add([name] for name in site.unscored())
        shortfall = (included, len(results)) if included < len(results) else None
        content = document(site, title, pages | packer.pages, shortfall).encode()
    _save(content, output)
    name = site.found.scores.scoring.name if site.found.scores else None
    return ReportFile(output, len(content), name, len(results), included)


class _Packer:
    def __init__(self, site: Site, room: float) -> None:
        self._site, self._room = site, room
        self.pages: dict[str, str] = {}

    def add(self, sets: Iterable[Sequence[str]]) -> int:
        """How many of these sets of pages fit. One huge one does not keep out the rest."""
        added = misfits = 0
        for names in sets:
            packed = {name: pack(self._site.page(name) or "") for name in names}
            size = sum(6 * len(name) + len(page) + _ELEMENT_BYTES for name, page in packed.items())
            if size <= self._room:
                self.pages |= packed
                self._room, added = self._room - size, added + 1
            elif (misfits := misfits + 1) == _MISFITS_TRIED:
                break
        return added


def _check(output: Path) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder. Give --output a file, such as report.html.")
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so {output.name} must end in .html.")
    if output.exists() and not (output.is_file() and _is_empty_or_a_report(output)):
        raise InputError(f"{output} exists and is not a cdqi report. Choose another --output.")


def _is_empty_or_a_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return not head or SIGNATURE.encode() in head


def _save(content: bytes, output: Path) -> None:
    """Whole or not at all."""
    target = output.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            (draft := Path(folder, target.name)).write_bytes(content)
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"{output} cannot be written ({error.strerror}). Choose another --output."
        ) from None
