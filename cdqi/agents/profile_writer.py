"""The profile writer: it describes an unknown layout as data, which a parse then checks.

A hosted model writes the profile, and mends it from the check's findings. An in-process model is
too small to write patterns, so it judges the speakers that code's proposals find.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cdqi.agents.profile_trial import Profile, Trial, try_profile, with_reach
from cdqi.agents.rating_requests import object_schema
from cdqi.agents.templates import render
from cdqi.agents.text_candidates import text_candidates
from cdqi.agents.xml_candidates import xml_candidates
from cdqi.errors import CdqiError, InputError
from cdqi.models.interface import Reply, Request
from cdqi.transcripts.markup.parsing import root_name
from cdqi.transcripts.text_profile import TextProfile, text_sample
from cdqi.transcripts.xml_profile import XmlProfile, xml_sample

TRIES = 4

_OTHERS_CHECKED = 2
_ANSWER_TOKENS = 4000
_NAMES_JUDGED = 6

Ask = Callable[[Sequence[Request]], list[Reply]]


class NoProfile(CdqiError):
    """Why none could be written."""


def is_xml(file: Path) -> bool:
    return root_name(file) is not None


def write_profile(
    ask: Ask, file: Path, others: Sequence[Path], name: str, *, is_small: bool
) -> Trial:
    """One without faults. `others` are files of the same kind that may share the layout."""
    proposed = xml_candidates(file, name) if is_xml(file) else text_candidates(file, others, name)
    trials = []
    for profile in proposed:
        with suppress(InputError):
            if not (trial := try_profile(profile, file)).check.faults:
                trials.append(trial)
    others = others[:_OTHERS_CHECKED]
    if not is_small:
        return _compose(ask, file, others, name, trials[0].profile if trials else None)
    for trial in _ranked(ask, trials) if trials else ():
        if not (trial := with_reach(trial, file, others)).check.faults:
            return trial
    if trials:
        raise NoProfile("the labels that recur in it do not look like speakers to the writer")
    raise NoProfile(
        "none of the usual ways of labelling speakers fits it, and an in-process writer can only "
        "choose among those"
    )


def _ranked(ask: Ask, trials: Sequence[Trial]) -> list[Trial]:
    """Those whose speakers the model takes for people sooner than it does ordinary words.

    A small model leans to one answer whatever it is asked, and the comparison cancels that.
    """
    openings = (" ".join(turn.text.split()[:3])[:20] for turn in trials[0].transcript.turns)
    lists = [list(dict.fromkeys(openings)), *(trial.check.names for trial in trials)]
    replies = ask([_judging(names[:_NAMES_JUDGED]) for names in lists])
    if failure := next((reply.failure for reply in replies if reply.failure), None):
        raise NoProfile(failure)
    control, *chances = (
        reply.answer["probabilities"]["names"] for reply in replies if reply.answer
    )
    # Code's own order counts too, so that only a clear preference overturns it.
    merits = {at: chance / (at + 1) for at, chance in enumerate(chances) if chance > control}
    return [trials[at] for at in sorted(merits, key=lambda at: -merits[at])]


def _judging(names: Sequence[str]) -> Request:
    question = render("judge_speakers", names=names)
    return Request(
        render("profile_system"),
        "",
        question,
        {},
        opening="These are ",
        options=("names", "phrases"),
    )


def _compose(
    ask: Ask, file: Path, others: Sequence[Path], name: str, proposal: Profile | None
) -> Trial:
    shape, sampler = (XmlProfile, xml_sample) if is_xml(file) else (TextProfile, text_sample)
    schema = _answer_schema(shape)
    fields = {key: part["description"] for key, part in schema["properties"].items()}
    task = render(
        "write_profile",
        about=" ".join((shape.__doc__ or "").split()),
        fields=fields,
        sample=sampler(file),
        proposal=proposal and proposal.model_dump_json(include=set(fields), exclude_defaults=True),
    )
    history: list[dict[str, Any]] = []
    usable: list[Trial] = []
    for attempt in range(TRIES):
        request = Request(
            render("profile_system"),
            task + "\n\n",
            render("mend_profile", history=history),
            schema,
            repeat=attempt,
            answer_tokens=_ANSWER_TOKENS,
        )
        [reply] = ask([request])
        if reply.answer is None:
            cause = str(reply.failure)
            continue
        if not reply.answer["is_transcript"]:
            cause = "the writer finds that it is no transcript"
            break
        trial, findings = _tried(shape, reply.answer, name, file, others)
        cause = f"the writer's last profile failed its check ({' '.join(findings)})"
        if trial and not trial.check.faults:
            usable.append(trial)
            if not trial.check.doubts or len(usable) > 1:  # doubts earn one more look
                break
        answer = json.dumps(reply.answer, ensure_ascii=False)
        history.append({"answer": answer, "findings": findings, "trial": trial})
    if not usable:
        raise NoProfile(cause)
    return min(reversed(usable), key=lambda trial: len(trial.check.doubts))


def _tried(
    shape: type[Profile], answer: Mapping[str, Any], name: str, file: Path, others: Sequence[Path]
) -> tuple[Trial | None, list[str]]:
    fields = {key: value for key, value in answer.items() if key != "is_transcript"}
    try:
        trial = try_profile(shape.model_validate(fields | {"name": name}), file)
        trial = with_reach(trial, file, others)
    except ValidationError as error:
        return None, [f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors()]
    except InputError as error:
        return None, [str(error)]
    return trial, [*trial.check.faults, *trial.check.doubts]


def _answer_schema(shape: type[Profile]) -> dict[str, Any]:
    """The profile's fields, in the plain form that every provider accepts."""
    properties: dict[str, Any] = {
        "is_transcript": {"type": "boolean", "description": "False if nobody speaks in this file."}
    }
    for key, part in shape.model_json_schema()["properties"].items():
        if key not in ("kind", "name"):
            items = {"items": {"type": "string"}} if part["type"] == "array" else {}
            properties[key] = {"type": part["type"], "description": part["description"], **items}
    return object_schema(properties)
