"""Processor time of adding and surveying a large corpus of generated transcripts."""

import argparse
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cdqi import Study
from cdqi.store.study import StudyStore
from cdqi.transcripts.values import Transcript, Turn


@contextmanager
def timed(title: str) -> Iterator[None]:
    started = time.process_time()
    yield
    print(f"{title}: {time.process_time() - started:.1f} CPU seconds", flush=True)


def generated(count: int, turns: int) -> Iterator[Transcript]:
    draw = random.Random(0)
    vocabulary = ["".join(draw.choices("abcdefghilmnoprstu", k=5)) for _ in range(20_000)]
    speeches = [
        " ".join(draw.choices(vocabulary, k=int(draw.lognormvariate(2.3, 1.2)) + 1))
        + " budget" * (number % 500 == 0)
        for number in range(50_000)
    ]
    for number in range(count):
        said = tuple(
            Turn(f"Member {at % 9}", text, "chair" if at % 9 == 0 else "member")
            for at, text in enumerate(draw.choices(speeches, k=turns))
        )
        fields = {
            "term": str(20 + number % 6),
            "committee": f"Committee {draw.randrange(25)}",
            "date": f"{2018 + number % 8}-{1 + number % 12:02}-15",
        }
        yield Transcript(f"meeting{number}", said, "table", "en", metadata=fields)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transcripts", type=int, default=30_000)
    parser.add_argument("--turns", type=int, default=30)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        with StudyStore(Path(folder), create=True) as store, timed("Generating and storing"):
            for transcript in generated(options.transcripts, options.turns):
                store.corpus.add_transcript(transcript)
        study = Study(folder)
        with timed("Statistics"):
            result = study.corpus()
        print(f"  {len(result.transcripts):,} transcripts, {result.words:,} words")
        with timed("Filter and stratified sample"):
            study.corpus(where="date=2019..2023", sample=100, by="term,committee")
        with timed("Keywords"):
            study.corpus(keywords="budget,deficit*", min_mentions=1)


if __name__ == "__main__":
    main()
