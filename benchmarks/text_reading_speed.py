"""How fast each kind of text file is read, at one size and at ten times that size.

The files are generated, and the figures are megabytes for each second of processor time.
"""

import json
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from cdqi.transcripts.reading import read_transcripts

TURNS = (2_000, 20_000)
SENTENCE = "the committee should consider whether this amendment will help people who need it"
WORDS = SENTENCE.split()
NAMES = ("Reed", "Stone", "Moss", "Lund")


def wrapped(text: str, words: int) -> list[str]:
    parts = text.split()
    return [" ".join(parts[at : at + words]) for at in range(0, len(parts), words)]


def comment(n: int, name: str, text: str) -> str:
    fields = {"id": f"c{n}", "link_id": f"t3_{n // 500}", "created_utc": 1_200_000_000 + n}
    return json.dumps(fields | {"author": name, "body": text}) + "\n"


FORMATS: dict[str, tuple[str, Callable[[int, str, str], str]]] = {
    "dialogue": ("", lambda n, name, text: f"{name}: {text}\n"),
    "csv": ("id,speaker,text\n", lambda n, name, text: f'{n},{name},"{text}"\n'),
    "jsonl": ("", lambda n, name, text: json.dumps({"speaker": name, "text": text}) + "\n"),
    "reddit": ("", comment),
    "webvtt": (
        "WEBVTT\n\n",
        lambda n, name, text: "".join(
            f"{n}\n00:00:01.000 --> 00:00:02.000\n{name}: {cue}\n\n" for cue in wrapped(text, 16)
        ),
    ),
    "html": ("<html><body>", lambda n, name, text: f"<p><b>{name}:</b> {text}</p>\n"),
    "govinfo": (
        "[House Hearing, 111 Congress]\n\n    The committee met, pursuant to notice.\n",
        lambda n, name, text: (
            f"    Mr. {name}. So\n" + "".join(f"{line}\n" for line in wrapped(text, 8))
        ),
    ),
    "profile": ("M. le président. Oui.\n", lambda n, name, text: f"M. Ali {name}. {text}\n"),
}


def speed(path: Path, head: str, turn: Callable[[int, str, str], str], turns: int) -> float:
    chance = random.Random(0)
    texts = (" ".join(chance.choices(WORDS, k=chance.randint(5, 155))) for _ in range(turns))
    body = "".join(turn(n, NAMES[n % len(NAMES)], f"Café {x}.") for n, x in enumerate(texts))
    path.write_text(head + body, encoding="utf-8")
    start = time.process_time()
    transcripts = read_transcripts(path)
    seconds = time.process_time() - start
    assert sum(len(transcript.turns) for transcript in transcripts) >= turns
    return path.stat().st_size / 10**6 / seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sample")
        for name, (head, turn) in FORMATS.items():
            speed(path, head, turn, 20)  # loads the libraries
            print(name, *(f"{speed(path, head, turn, turns):.1f}" for turns in TURNS), sep="\t")


if __name__ == "__main__":
    main()
