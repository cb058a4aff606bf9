"""The invented corpus and codebook that every tool is given.

The marks in them are all that the simulated models read: a segment names itself in its first
words, and a category's rule cites a note that says how clear the wording is.
"""

import csv
import random
import re
from importlib.resources import files
from typing import NamedTuple

from cdqi.agents.templates import render
from cdqi.codebooks.schema import Category, Codebook, Level
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.segments import segment

SEGMENT_WORDS, _TURN_WORDS = 1500, 100
SEGMENT_MARK = re.compile(r"Hearing (\d+) item (\d+)\.")
GROUPS = ("finance", "health")
# The mean and spread are like those of the C-DQI paper's drafts.
DRAFT_ALPHAS = {
    "justification": 0.25,
    "respect": 0.35,
    "reciprocity": 0.45,
    "relevance": 0.50,
    "compromise": 0.55,
    "evidence": 0.65,
    "decorum": 0.72,
}
# With the rule, a category is 100 words of about 6 bytes, as in the built-in codebooks.
DEFINITION = (
    "How far the participants in this discussion demonstrate {} when they address the matter "
    "under debate."
)
ANCHORS = (
    "No participant shows any sign of it, or several speakers deliberately act "
    "against it throughout.",
    "One participant shows it in passing, and nobody else acknowledges it afterwards "
    "or responds in kind.",
    "Several participants show it, although at least one exchange that calls for it "
    "passes without.",
    "Every participant who has occasion to demonstrate it does so, and others respond in kind.",
)


class Note(NamedTuple):
    category: str
    alpha: float  # the raters' true agreement under this wording
    number: int  # 0 in the draft

    @property
    def rule(self):
        mark = f"{self.category}/{self.alpha:.3f}/{self.number}"
        return f"Where two levels seem to fit equally well, follow note {mark} and choose."

    @property
    def category_with_it(self):
        return Category(
            id=self.category,
            name=self.category.title(),
            definition=DEFINITION.format(self.category),
            levels=[Level(value=at, anchor=each) for at, each in enumerate(ANCHORS, 1)],
            rules=[self.rule],
        )

    @property
    def wording(self):
        """The 100 words that a rater reads, whichever tool sends them."""
        return render("category", category=self.category_with_it)


DRAFT = [Note(name, alpha, 0) for name, alpha in DRAFT_ALPHAS.items()]
CODEBOOK = Codebook(name="draft", categories=[note.category_with_it for note in DRAFT])
WORDINGS = {note.category: note.wording for note in DRAFT}


def notes_in(text):
    found = re.findall(r"note (\w+)/(\d\.\d+)/(\d+)", text)
    return [Note(name, float(alpha), int(number)) for name, alpha, number in found]


def write_hearings(folder, hearings, items):
    """Each item is one segment. Its words are drawn from the example corpus, in no order."""
    example = [each for each in files("cdqi.example").iterdir() if each.suffix == ".csv"]
    words = [w for path in sorted(example) for t in _read(path).turns for w in t.text.split()]
    folder.mkdir()
    for hearing in range(hearings):
        draw = random.Random(hearing)
        with (folder / f"hearing-{hearing}.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["speaker", "text", "committee"])
            for item in range(items):
                said = f"Hearing {hearing} item {item}.".split()
                said += draw.choices(words, k=SEGMENT_WORDS - len(said))
                for turn, at in enumerate(range(0, SEGMENT_WORDS, _TURN_WORDS)):
                    text = " ".join(said[at : at + _TURN_WORDS])
                    table.writerow([f"Member {'ABCD'[turn % 4]}", text, group_of(hearing)])
    return folder


def group_of(hearing):
    return GROUPS[hearing % len(GROUPS)]


def segment_texts(folder):
    """As cdqi cuts them, so that the peers are sent the same text."""
    return [each.text for path in sorted(folder.iterdir()) for each in segment(_read(path))]


def _read(path):
    [transcript] = read_transcripts(path)
    return transcript
