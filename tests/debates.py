"""Invented debates whose arguments and narratives are known, and a detector that finds them."""

import csv
import random

import numpy as np

from cdqi.agents.detectors.interface import Description
from cdqi.errors import InputError

THEMES = [
    "Rents should be capped because tenants cannot afford housing",
    "That bridge must close because its rusty girders will collapse",
    "Schools need nurses because sick pupils miss lessons",
]
SMALL_TALK = "Thank you very much. I call the next person on the list."
GERMAN = [("Anna", "Wir müssen die Brücke schließen, weil sie sonst einstürzen wird.")] * 2


def write_debate(path, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("speaker", "text", "role", "party")[: len(rows[0])], *rows])
    return path


def write_debates(folder, count=3, seed=0, arguments=12):
    """The chair speaks after every argument. Ann, Bo, Cy and Di go round the three themes."""
    people = [
        ("Ann", "member", "Red"),
        ("Bo", "member", "Blue"),
        ("Cy", "witness", ""),
        ("Di", "witness", ""),
    ]
    for number in range(count):
        draw, rows = random.Random(f"{seed} {number}"), []
        for at in range(arguments):
            name, *known = people[at % 4]
            extra = " ".join(f"item{draw.randrange(9999)}" for _ in range(draw.randint(1, 2)))
            rows += [
                (name, f"{THEMES[at % 3]} {extra}.", *known),
                ("Chair", SMALL_TALK, "chair", ""),
            ]
        write_debate(folder / f"{folder.name}{number}.csv", rows)
    return folder


class BecauseDetector:
    """Simulated: each "because" adds confidence. `read` lists the windows of each call."""

    identity = "because"
    learns_from_corpus = False

    def __init__(self):
        self.read, self.fails_on = [], None

    def requests(self, windows, language):
        if language != "en":
            raise InputError("This detector reads only English.")
        return {}

    description_requests = requests

    def confidence(self, windows, language):
        self.requests(windows, language)
        self.read.append([each.text for each in windows])
        return np.array([self._judge(each.text) for each in windows], dtype=float)

    def describe(self, arguments, language):
        return [Description(each.text.split()[0], "for") for each in arguments]

    def _judge(self, text):
        failed = self.fails_on and self.fails_on in text
        return np.nan if failed else 1 - 0.3 ** text.count("because")
