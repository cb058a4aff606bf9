"""Which human-coded rows are rated, and their codes on the scales of the codebooks here."""

from pathlib import Path

import pandas as pd

SETS = ("umod_constructiveness", "europolis_dqi")
TUNING_ROWS = 16


def shuffled_rows(labelled: Path, name: str) -> pd.DataFrame:
    """All rows in a seeded order, less the 30 on which the calibration method was chosen."""
    if name == "europolis_dqi":
        rows = pd.read_csv(labelled / name / "speeches.csv")
        rows = rows.assign(interactivity=(rows.interactivity > 0).astype(int))
        shortest, longest = 30, 110
    else:
        rows = pd.read_csv(labelled / name / "replies.csv")
        rows = rows.assign(civility=6 - rows.aggressiveness)
        shortest, longest = 15, 70
    eligible = rows[rows.text.str.split().str.len().between(shortest, longest)]
    return rows.drop(eligible.sample(30, random_state=0).index).sample(frac=1, random_state=1)
