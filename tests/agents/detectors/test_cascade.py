import random

import numpy as np
import pytest

from cdqi.agents.detectors.cascade import SAMPLE, CascadeDetector
from cdqi.agents.detectors.interface import Window
from cdqi.errors import InputError
from tests.literature.fakes import HashingEmbedder


class Teacher:
    identity = "teacher"

    def __init__(self, judge=lambda window: float("weil" in window.text)):
        self.judge, self.asked = judge, []

    def requests(self, windows, language):
        return {"model": list(windows)}

    def confidence(self, windows, language):
        self.asked += windows
        return np.array([self.judge(window) for window in windows])


def german(count):
    draw = random.Random(1)
    words = ["Bus", "Miete", "Schule", "Steuer", "Wald", "Stadt", "Geld", "Bahn", "Markt"]
    said = [
        " ".join([*draw.choices(words, k=5), "weil" if draw.random() < 0.15 else "und", str(at)])
        for at in range(count + 2)
    ]
    return [Window(tuple(said[at : at + 3])) for at in range(count)]


def run(windows, teacher, seed=0):
    return CascadeDetector(teacher, HashingEmbedder(), seed).confidence(windows, "de")


def test_it_learns_the_rest_and_asks_no_more_than_it_said():
    windows, teacher, embedder = german(1000), Teacher(), HashingEmbedder()
    cascade = CascadeDetector(teacher, embedder)
    announced = cascade.requests(windows, "de")["model"]
    assert not teacher.asked
    found = cascade.confidence(windows, "de")
    assert ((found > 0.5) == ["weil" in window.text for window in windows]).mean() > 0.95
    assert SAMPLE < len(set(teacher.asked)) == len(teacher.asked) <= len(announced) == 370
    assert len(embedder.embedded) <= 1003


def test_doubtful_windows_are_cleared_before_they_are_asked():
    teacher, cleared = Teacher(), []

    def clear(jobs):
        assert set(jobs["model"]).isdisjoint(teacher.asked)
        cleared.extend(jobs["model"])

    CascadeDetector(teacher, HashingEmbedder(), clear=clear).confidence(german(1000), "de")
    assert cleared and cleared == teacher.asked[SAMPLE:]


def test_a_small_corpus_is_read_by_the_teacher_alone():
    windows, teacher, embedder = german(20) * 2, Teacher(), HashingEmbedder()
    found = CascadeDetector(teacher, embedder).confidence(windows, "de")
    assert list(found) == list(map(teacher.judge, windows))
    assert (len(teacher.asked), embedder.embedded) == (20, [])


def test_the_seed_decides_the_sample_and_the_order_of_windows_does_not():
    windows, first, other = german(400), Teacher(), Teacher()
    assert run(windows, first) == pytest.approx(run(windows[::-1], Teacher())[::-1])
    run(windows, other, seed=1)
    assert set(first.asked[:SAMPLE]) != set(other.asked[:SAMPLE])


def test_a_failed_judgment_is_never_filled_in():
    windows = german(400)
    teacher = Teacher(lambda w: np.nan if w.text.endswith("7") else float("weil" in w.text))
    failed = {w for w, c in zip(windows, run(windows, teacher), strict=True) if np.isnan(c)}
    assert failed == {w for w in teacher.asked if w.text.endswith("7")} != set()


def test_nothing_is_learnt_from_a_teacher_that_fails():
    assert np.isnan(run(german(400), Teacher(lambda _: np.nan))).all()


def test_a_teacher_with_one_answer_is_refused():
    with pytest.raises(InputError, match="300 of 300"):
        run(german(400), Teacher(lambda _: 0.9))
