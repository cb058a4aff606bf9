"""Time the readers on folders of transcripts, once and at ten times their size.

Usage: python -m benchmarks.reading FOLDER...
"""

import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

from lxml import etree

from cdqi.errors import InputError
from cdqi.transcripts.reading import read_transcripts

SCALE = 10
PACKED = (".docx", ".doc", ".pdf", ".xlsx")  # compressed, so their MB/s is not comparable


def seconds(files: Sequence[Path]) -> float:
    """Processor time, with language detection."""
    start = time.process_time()
    for file in files:
        read_transcripts(file)
    return time.process_time() - start


def peak_megabytes(file: Path) -> float:
    """Of Python's objects; libxml2's tree comes on top."""
    tracemalloc.start()
    read_transcripts(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 10**6


def enlarged(file: Path, folder: Path, times: int) -> Path:
    """The text repeated, or everything under the root of an XML file."""
    copy = folder / f"{times}-{file.name}"
    if file.suffix != ".xml":
        copy.write_bytes(file.read_bytes() * times)
        return copy
    root = etree.parse(file, etree.XMLParser(resolve_entities="internal")).getroot()
    children = list(root)
    for _ in range(times - 1):
        root.extend(map(deepcopy, children))
    copy.write_bytes(etree.tostring(root, encoding="utf-8"))
    return copy


def growth(file: Path) -> list[str]:
    """How time and memory grow when the file is made longer."""
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (enlarged(file, Path(scratch), times) for times in (1, SCALE))
        slower = min(seconds([large]) for _ in "12") / min(seconds([small]) for _ in "123")
        return [f"{slower:.1f}×", f"{peak_megabytes(large) / peak_megabytes(small):.1f}×"]


def main(folders: Sequence[Path]) -> None:
    kinds = defaultdict(list)
    # This first pass also loads the libraries, the language model and the person lists.
    for file in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        try:
            kinds[read_transcripts(file)[0].format, file.suffix.lower()].append(file)
        except InputError:
            continue

    print(f"| Format | Files | MB | MB/s | MB/s, {SCALE} times the files | Time | Memory |")
    for (format_, suffix), files in sorted(kinds.items()):
        megabytes = sum(file.stat().st_size for file in files) / 10**6
        cells = [f"`{format_}` {suffix}", str(len(files)), f"{megabytes:.2f}"]
        cells.append(f"{megabytes / seconds(files):.1f}")
        if suffix not in PACKED:
            cells.append(f"{SCALE * megabytes / seconds(files * SCALE):.1f}")
        if suffix == ".xml" or format_ in ("govinfo", "captions", "table", "dialogue"):
            cells += growth(max(files, key=lambda file: file.stat().st_size))
        print("|", " | ".join(cells + [""] * (7 - len(cells))), "|", flush=True)


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
