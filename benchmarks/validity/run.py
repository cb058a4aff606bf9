"""The local panel against human codes, through `score` and `validate`.

Usage: python -m benchmarks.validity.run LABELLED_FOLDER WORK_FOLDER TEXTS [--int8]

LABELLED_FOLDER holds europolis_dqi/speeches.csv (Gerber et al. 2018; Falk and Lapesa 2022) and
umod_constructiveness/replies.csv (Falk et al. 2024).
"""

import sys
from pathlib import Path

from benchmarks.validity.rows import SETS, TUNING_ROWS, shuffled_rows
from cdqi import Study
from cdqi.codebooks.files import load_codebook
from cdqi.store.settings import save_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.wording import figure, span


def scored(study, rows, file, codebook, *, is_tuning):
    rows[["discussion", "speaker", "text"]].to_csv(file, index=False)
    study.add(file)
    study.corpus(where={"source": file.name}, save=file.stem, replace=True)
    if is_tuning:  # the first scoring freezes the cut points, on these rows alone
        with StudyStore(study.folder) as store, store.database.transaction() as database:
            database.execute("UPDATE transcripts SET part = 'tuning' WHERE part IS NULL")
    return study.score(codebook=codebook, selection=file.stem, panel="local")


def validated(study, work, name, rows):
    codebook = Path(__file__).with_name(f"{name}.yaml")
    rows = rows.assign(speaker="Speaker", discussion=[f"row{at}" for at in rows.index])
    reported, file = rows.tail(-TUNING_ROWS), work / f"{name}-reported.csv"
    scored(study, rows.head(TUNING_ROWS), work / f"{name}-tuning.csv", codebook, is_tuning=True)
    scores = scored(study, reported, file, codebook, is_tuning=False)
    categories = [category.id for category in load_codebook(codebook).categories]
    codes = reported.melt("discussion", categories, "category", "score").dropna()
    codes = codes.assign(unit=f"{file.stem}:" + codes.discussion, rater="people")
    human = work / f"{name}-codes.csv"
    codes[["unit", "rater", "category", "score"]].to_csv(human, index=False)
    return study.validate(scores.name, human=human, fresh=True).human


def table_row(each):
    panel, gain = each.ensemble.correlation, each.over_words
    cells = [
        each.name,
        each.units,
        f"{figure(panel.rho)} ({span(panel.interval)})" if panel.interval else "none",
        figure(each.words.correlation.rho),
        f"{figure(gain.value)} ({span(gain.interval)})" if gain.interval else "none",
        figure(each.ensemble.alpha),
        " / ".join(figure(match.correlation.rho) for match in each.models.values()),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main(labelled, work, texts, *flags):
    study = Study(Path(work) / "study")
    with StudyStore(study.folder, create=True):
        save_settings(settings_path(study.folder), {"int8": "--int8" in flags})
    print("| Category | Texts | Panel's ρ | Word count's | Difference | α | Each model's ρ |")
    for name in SETS:
        rows = shuffled_rows(Path(labelled), name).head(TUNING_ROWS + int(texts))
        for each in validated(study, Path(work), name, rows).categories.values():
            print(table_row(each), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
