"""The independent judge, who says of a three-turn window whether it is good deliberation."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial

from cdqi.agents.rating_requests import object_schema
from cdqi.agents.templates import render
from cdqi.models.interface import Model, Reply, Request
from cdqi.transcripts.windows import Window

_SCHEMA = object_schema(
    {"evidence": {"type": "string"}, "score": {"type": "integer", "enum": [0, 1]}}
)


def judge_guide() -> str:
    """People who label windows get the same words."""
    return render("proxy_guide")


def judge_requests(judge: Model, windows: Iterable[Window]) -> list[Request]:
    in_process = judge.spec.provider == "local"
    # The guide is in the system prompt, which every engine reads once for all windows.
    ask = partial(Request, f"{render('proxy_system')}\n\n{judge_guide()}")
    prompts = (render("proxy_window", parts=asdict(w), in_process=in_process) for w in windows)
    if in_process:
        return [ask(each, "", {}, opening='{"score": ', options=("0", "1")) for each in prompts]
    return [ask("", each, _SCHEMA) for each in prompts]


def chance_of_good(reply: Reply) -> float | None:
    """Only an in-process judge has one."""
    chances = (reply.answer or {}).get("probabilities")
    return float(chances["1"]) if chances else None


def label_of(reply: Reply) -> int | None:
    """None for a failure."""
    if (chance := chance_of_good(reply)) is not None:
        return int(chance > 0.5)
    return int(reply.answer["score"]) if reply.answer else None
