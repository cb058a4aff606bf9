"""Windows written out for people to label, and their labels read back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cache
from heapq import nsmallest
from pathlib import Path

from cdqi.agents.proxy_judge import judge_guide
from cdqi.errors import InputError
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.text import Row, heading_key, read_table
from cdqi.tools.split import draw_order
from cdqi.transcripts.windows import Window, window_at, window_count
from cdqi.workflows.coding_files import check_suffix, csv_bytes, write_new

MOST_WINDOWS = 10_000
_COLUMNS = ("window", "label", "coder", "meeting", "before", "exchange", "after")
_REQUIRED = {"window": ("window id", "unit"), "label": ("score", "rating", "code")}
_OPTIONAL = {"coder": ("rater", "annotator")}
_LABEL = re.compile(r"([01])([.,]0*)?")

Place = tuple[str, int]  # a transcript, and the window's first turn from 0


@dataclass(frozen=True)
class WindowSheet:
    file: Path
    guide: Path
    windows: int
    seed: int


@dataclass(frozen=True)
class LabelledWindow:
    window: Window
    labels: dict[str, int]  # by coder


def export_windows(folder: Path, path: Path, size: int, seed: int | None) -> WindowSheet:
    """A simple random sample of the study's windows, with the judge's guide beside it."""
    check_suffix(path, ".csv")
    if not 1 <= size <= MOST_WINDOWS:
        raise InputError(f"--size cannot be {size}. Give 1 to {MOST_WINDOWS:,}.")
    seed = load_settings(settings_path(folder)).overridden({"seed": seed}).seed
    with StudyStore(folder) as study:
        get = study.corpus.get
        places = ((id_, at) for id_ in study.corpus.parts() for at in range(window_count(get(id_))))
        drawn = nsmallest(size, places, key=lambda place: draw_order(seed, f"labels:{place}"))
        rows = [(f"{id_}@{at + 1}", "", "", *astuple(window_at(get(id_), at))) for id_, at in drawn]
    if not rows:
        raise InputError(f"No transcript in {folder} has three turns. Add some with `cdqi add`.")
    guide = path.with_suffix(".guide.txt")
    text = f"{judge_guide()}\n\nWrite 0 or 1 in the label column of your own copy of the sheet.\n"
    write_new({path: csv_bytes([_COLUMNS, *rows]), guide: text.encode()})
    return WindowSheet(path, guide, len(rows), seed)


def read_labels(study: StudyStore, paths: Sequence[Path]) -> list[LabelledWindow]:
    """In the corpus's order, so that sorting a sheet changes nothing."""
    known, get = study.corpus.parts(), cache(study.corpus.get)
    labels: dict[Place, dict[str, int]] = {}
    coders: dict[str, str] = {}
    for path, row in _labelled_rows(paths):
        where, given = f"{path.name}, line {row.line}", row["window"]
        id_, _, number = given.rpartition("@")
        id_ = id_ if id_ in known else id_.removeprefix("'")
        at = int(number) - 1 if number.isdecimal() and len(number) < 10 else -1
        if id_ not in known or not 0 <= at < window_count(get(id_)):
            raise InputError(
                f"{where}: this study has no window {given[:80]!r}. Keep the window column as "
                "`cdqi choose-judge --export` wrote it."
            )
        if not (label := _LABEL.fullmatch(row["label"])):
            raise InputError(
                f"{where}: the label {row['label'][:40]!r} is not 0 or 1. Correct it, or leave "
                "it blank."
            )
        name = row.get("coder") or str(path)
        coder = coders.setdefault(heading_key(name), name)
        if coder in labels.setdefault((id_, at), {}):
            raise InputError(
                f"{where}: {coder} labels the window {given} twice. Remove one row, or give two "
                "coders different names in the coder column."
            )
        labels[id_, at][coder] = int(label[1])
    return [LabelledWindow(window_at(get(id_), at), labels[id_, at]) for id_, at in sorted(labels)]


def _labelled_rows(paths: Sequence[Path]) -> Iterator[tuple[Path, Row]]:
    for path in paths:
        rows = [row for row in read_table(path, _REQUIRED, _OPTIONAL) if row["label"]]
        if not rows:
            raise InputError(f"{path.name} has no labels. Write 0 or 1 in its label column.")
        yield from ((path, row) for row in rows)
