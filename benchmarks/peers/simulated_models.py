"""Raters and a critic that see nothing but the prompt and the form of answer that it asks for."""

import json
import random
import re
from collections import Counter
from functools import cache
from threading import Lock

import numpy as np

from benchmarks.peers.invented import ANCHORS, SEGMENT_MARK, Note, notes_in
from cdqi.tools.alpha import krippendorff_alpha
from tests.tools.simulated_raters import LEVEL_SHARE, on_four_levels

RATERS = ("rater-a", "rater-b", "rater-c")
# A rewording multiplies the raters' noise by a lognormal factor: three in five help.
_MEDIAN_FACTOR, _SPREAD_OF_FACTOR = 0.9, 0.35
_BEST_ALPHA = 0.85
_EVIDENCE_WORDS = 25


class SimulatedModels:
    def __init__(self, seed=0):
        self.seed, self.rewordings, self._lock = seed, Counter(), Lock()

    def __call__(self, call):
        notes = notes_in(call.prompt)
        if not notes:
            return "OK"  # a client is trying the connection
        tags = re.findall(r"<(\w+)>\n\{\1\}", call.text)
        listed = re.findall(r"`(\w+)`", call.text.partition("order of fields:")[2])
        in_schema = list(call.schema["properties"]) if call.schema else []
        fields = in_schema or tags or listed or [note.category for note in notes]
        if {"cause", "new_instruction"} & set(fields):
            answer = self._critique(notes[0], fields)
        else:
            answer = self._ratings(call, notes, fields)
        return "\n".join(f"<{t}>\n{answer[t]}\n</{t}>" for t in tags) or json.dumps(answer)

    def level(self, rater, hearing, item, note):
        error = self._normal(rater, hearing, item, note.category, note.number)
        return int(
            _levels(self._quality(hearing, item, note.category), noise_of(note.alpha), error)
        )

    def _ratings(self, call, notes, fields):
        mark = SEGMENT_MARK.search(call.prompt)
        levels = {n.category: self.level(call.model, *map(int, mark.groups()), n) for n in notes}
        quoted = " ".join(call.prompt[mark.end() :].split(maxsplit=_EVIDENCE_WORDS)[:-1])

        def rating(note, wanted):
            whole = {"evidence": quoted, "score": levels[note.category]}
            return {name: whole[name] for name in wanted}

        if "score" in fields:
            return rating(notes[0], fields)
        forms = call.schema["properties"] if call.schema else {}
        return {
            note.category: rating(note, nested) if nested else levels[note.category]
            for note in notes
            for nested in [forms.get(note.category, {}).get("properties")]
        }

    def _critique(self, note, fields):
        """The nth rewording of a category has the same luck, whoever asks for it and how."""
        with self._lock:
            self.rewordings[note.category] += 1
            number = self.rewordings[note.category]
        luck = self._normal("critic", note.category, number)
        noise = noise_of(note.alpha) * _MEDIAN_FACTOR * np.exp(_SPREAD_OF_FACTOR * luck)
        new = Note(note.category, min(float(np.interp(noise, *_alphas())), _BEST_ALPHA), number)
        answer = {f"level_{at}": anchor for at, anchor in enumerate(ANCHORS, 1)}
        answer |= {"cause": "Two levels overlap.", "rules": [new.rule], "not_applicable": ""}
        return {name: (answer | {"new_instruction": new.wording})[name] for name in fields}

    def _quality(self, hearing, item, category):
        """Standard normal. Half of it is shared by the categories."""

        def partly_shared(*unit):
            return (self._normal(*unit) + self._normal(*unit, category)) / 2**0.5

        between, within = partly_shared(hearing), partly_shared(hearing, item)
        return LEVEL_SHARE**0.5 * between + (1 - LEVEL_SHARE) ** 0.5 * within

    def _normal(self, *names):
        return _seeded_normal(repr((self.seed, *names)))


@cache
def _seeded_normal(name):
    return random.Random(name).gauss(0, 1)


def _levels(quality, noise, error):
    return on_four_levels((quality + noise * error) / (1 + noise**2) ** 0.5)


@cache
def _alphas():
    """Amounts of noise, rising, and the α that each gives."""
    draw, noises = np.random.default_rng(0), np.geomspace(0.1, 6, 40)
    quality, errors = draw.normal(size=(40_000, 1)), draw.normal(size=(40_000, len(RATERS)))
    return noises, np.array(
        [krippendorff_alpha(_levels(quality, n, errors), "ordinal") for n in noises]
    )


@cache
def noise_of(alpha):
    noises, alphas = _alphas()
    return float(np.interp(-alpha, -alphas, noises))
