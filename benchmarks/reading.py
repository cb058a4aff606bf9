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
    """The XML file with everything under its root repeated."""
    root = etree.parse(file, etree.XMLParser(resolve_entities="internal")).getroot()
    children = list(root)
    for _ in range(times - 1):
        root.extend(map(deepcopy, children))
    copy = folder / f"{times}-{file.name}"
    copy.write_bytes(etree.tostring(root, encoding="utf-8"))
    return copy


def main(folders: Sequence[Path]) -> None:
    kinds = defaultdict(list)
    # This first pass also loads the libraries, the language model and the person lists.
    for file in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        try:
            kinds[read_transcripts(file)[0].format, file.suffix.lower()].append(file)
        except InputError:
            continue

    print(f"{'format':32}{'files':>6}{'MB':>7}{'MB/s':>7}{f'MB/s at {SCALE}x':>14}")
    for (format_, suffix), files in sorted(kinds.items()):
        megabytes = sum(file.stat().st_size for file in files) / 10**6
        once, many = megabytes / seconds(files), SCALE * megabytes / seconds(files * SCALE)
        print(f"{format_ + ' ' + suffix:32}{len(files):6}{megabytes:7.2f}{once:7.1f}{many:14.1f}")

    print(f"\n{f'one file made {SCALE} times longer':32}{'time':>8}{'memory':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for (format_, suffix), files in sorted(kinds.items()):
            if suffix == ".xml":
                largest = max(files, key=lambda file: file.stat().st_size)
                small, large = (enlarged(largest, Path(scratch), times) for times in (1, SCALE))
                slower = min(seconds([large]) for _ in "123") / min(seconds([small]) for _ in "123")
                larger = peak_megabytes(large) / peak_megabytes(small)
                print(f"{format_:32}{slower:7.1f}x{larger:7.1f}x")


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])
