"""OpenAI's Responses API, as far as a conversation with tools needs it."""

import json
from uuid import uuid4

from tests.servers import chat_wire
from tests.servers.calls import Call, require, require_known, signature, text_of

PATH = r"/v1/responses"
CACHE_MINIMUM = chat_wire.CACHE_MINIMUM
unknown_model = chat_wire.unknown_model
too_long = chat_wire.too_long
write_error = chat_wire.write_error
_FIELDS = (
    "model input tools tool_choice stream store include max_output_tokens reasoning text truncation"
)


def provider(match, headers):
    return "openai"


def read(call: Call, key):
    chat_wire.require_key(call, key)
    require_known(call.body, _FIELDS, "Unknown parameter: '{}'.")
    call.max_tokens = call.body.get("max_output_tokens")
    call.tools = [tool["name"] for tool in call.body.get("tools", [])]
    awaited, reasoned = set(), False
    for item in call.body["input"]:
        match item.get("type", "message"):
            case "reasoning":
                reasoned = item.get("encrypted_content") == signature("reasoning")
                require(reasoned, "Items are not persisted when `store` is set to false.", 404)
            case "function_call":
                require(reasoned, "'function_call' was provided without its 'reasoning' item.")
                awaited.add(item["call_id"])
            case "function_call_output":
                require(item["call_id"] in awaited, "No tool call found for function call output")
                awaited.remove(item["call_id"])
                call.tool_results.append(text_of(item["output"]))
            case "message" if item["role"] in ("system", "developer"):
                call.system += text_of(item["content"])
            case "message" if item["role"] == "user":
                call.text += text_of(item["content"])
    require(not awaited, "No tool output found for function call")


def write(call, turn):
    reasoning = {"type": "reasoning", "id": f"rs_{uuid4().hex}", "summary": []}
    if "reasoning.encrypted_content" in call.body.get("include", []):
        reasoning["encrypted_content"] = signature("reasoning")
    items = [
        {
            "type": "function_call",
            "id": f"fc_{uuid4().hex}",
            "call_id": f"call_{uuid4().hex}",
            "name": tool.name,
            "arguments": json.dumps(tool.args),
        }
        for tool in turn.tool_calls
    ]
    part = {"type": "output_text", "text": turn.text, "annotations": []}
    if turn.ending == "refused":
        part = {"type": "refusal", "refusal": "I cannot help with that."}
    message = {"type": "message", "id": f"msg_{uuid4().hex}", "role": "assistant"}
    cut = {"truncated": "max_output_tokens", "blocked": "content_filter"}.get(turn.ending)
    return {
        "id": f"resp_{uuid4().hex}",
        "object": "response",
        "created_at": 0,
        "model": turn.model,
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": cut} if cut else None,
        "output": [reasoning, *(items or [message | {"status": "completed", "content": [part]}])],
        "usage": {
            "input_tokens": turn.input_tokens,
            "input_tokens_details": {"cached_tokens": turn.cache_read},
            "output_tokens": turn.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": turn.input_tokens + turn.output_tokens,
        },
    }
