"""Reading a reply that arrived with HTTP 200, which does not yet make it an answer."""

import json
import re
from typing import TYPE_CHECKING, Any

from cdqi.models.hosted.faults import Fault, Kind
from cdqi.models.interface import Request, Usage

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

_FINISHED = {"end_turn", "tool_use", "stop", "tool_calls", "eos", "eos_token", "completed"}
_TRUNCATED = {"max_tokens", "length", "max_output_tokens"}
_REFUSED = {
    "refusal",
    "content_filter",
    "safety",
    "recitation",
    "prohibited_content",
    "blocklist",
    "spii",
}


def usage_of(message: AIMessage) -> Usage | None:
    counts = message.usage_metadata
    if not counts or not counts["input_tokens"]:
        return None
    details: dict[str, Any] = dict(counts.get("input_token_details", {}))

    def total(*endings: str) -> int:
        # Writes are split by lifetime on Anthropic, and OpenAI prefixes its service tier.
        return sum(count or 0 for name, count in details.items() if name.endswith(endings))

    written = total("cache_creation", "5m_input_tokens", "1h_input_tokens")
    return Usage(counts["input_tokens"], counts["output_tokens"], total("cache_read"), written)


def require_finished(message: AIMessage) -> None:
    facts = message.response_metadata
    if blocked := (facts.get("prompt_feedback") or {}).get("block_reason"):
        raise fault_of_block(blocked)
    reason = (
        (facts.get("incomplete_details") or {}).get("reason")
        or facts.get("finish_reason")
        or facts.get("status")
    )
    if facts.get("normalized_finish_reason") == "refusal" and str(reason).lower() not in _REFUSED:
        reason = "refusal"
    if fault := fault_of_ending(reason, message.additional_kwargs.get("refusal")):
        raise fault


def fault_of_block(reason: object) -> Fault:
    return Fault(Kind.REFUSED, f"the prompt was blocked: {getattr(reason, 'name', reason)}")


def fault_of_ending(ending: object, refusal: str | None = None) -> Fault | None:
    # Some compatible servers give no ending; cut JSON still fails to parse.
    reason = str(ending or "stop").lower()
    if refusal or reason in _REFUSED:
        return Fault(Kind.REFUSED, f"the model refused: {refusal or reason}")
    if reason == "model_context_window_exceeded":
        return Fault(Kind.CONTEXT, "no room was left for the answer")
    if reason in _TRUNCATED:
        return Fault(Kind.TRUNCATED, "the reply was cut off at the token limit")
    return None if reason in _FINISHED else Fault(Kind.UNUSABLE, f"the reply ended with {reason}")


def answer_of(text: str, request: Request) -> dict[str, Any]:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    try:
        answer = json.loads(_unwrapped(text), object_pairs_hook=_object, parse_float=_number)
        # Half a surrogate pair or a NaN would parse here, then break the store.
        json.dumps(answer, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise Fault(Kind.UNUSABLE, f"the reply is not JSON: {error}") from None
    if misfit := best_match(Draft202012Validator(request.schema).iter_errors(answer)):
        cause = f"the reply does not fit the schema at {misfit.json_path}: {misfit.message}"
        raise Fault(Kind.UNUSABLE, cause)
    if request.check and (objection := request.check(answer)):
        raise Fault(Kind.UNUSABLE, objection)
    return dict(answer)


def turn_of(message: AIMessage) -> dict[str, Any]:
    from langchain_core.messages import message_to_dict

    if message.invalid_tool_calls:
        raise Fault(Kind.UNUSABLE, "the arguments of a tool call are not JSON")
    return dict(json.loads(json.dumps(message_to_dict(message), default=str)))


def _unwrapped(text: str) -> str:
    text = text.strip()
    # The opening tag is often in the chat template, so only the closing one is sure to come.
    if not text.startswith(("{", "```")) and "</think>" in text:
        text = text.partition("</think>")[2].strip()
    fenced = re.fullmatch(r"```(?:json)?(.*)```", text, re.DOTALL | re.IGNORECASE)
    return fenced[1] if fenced else text


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("it gives one field twice")
    return members


def _number(text: str) -> float:
    """JSON Schema counts 3.0 as an integer, so callers must get it as one."""
    return int(number) if (number := float(text)).is_integer() else number
