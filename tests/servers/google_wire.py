"""Gemini's generateContent."""

import base64
import json

from tests.servers.calls import Call, require, require_known, signature, subschemas, text_of

PATH = r"/v1(?:beta)?/models/(?P<model>[^:]+):generateContent"
CACHE_MINIMUM = 4096
_FIELDS = "contents systemInstruction generationConfig tools toolConfig safetySettings"
_SETTINGS = (
    "candidateCount maxOutputTokens temperature topP topK seed stopSequences thinkingConfig "
    "responseMimeType responseJsonSchema responseSchema"
)
_KEYWORDS = (
    "type format title description enum items prefixItems minItems maxItems minimum maximum "
    "anyOf oneOf properties additionalProperties required propertyOrdering $id $defs $ref $anchor"
)
_OLDER_KEYWORDS = (
    "type format title description nullable enum items minItems maxItems minimum maximum anyOf "
    "properties required propertyOrdering property_ordering min_items max_items any_of"
)
_UNKNOWN = 'Invalid JSON payload received. Unknown name "{}": Cannot find field.'


def provider(match, headers):
    return "google"


def read(call: Call, key):
    body = call.body
    valid = call.headers.get("x-goog-api-key") == key
    require(valid, "API key not valid. Please pass a valid API key.")
    settings = body.get("generationConfig", {})
    require_known(body, _FIELDS, _UNKNOWN)
    require_known(settings, _SETTINGS, _UNKNOWN)
    call.seed, call.max_tokens = settings.get("seed"), settings.get("maxOutputTokens")
    call.schema = settings.get("responseJsonSchema")
    if call.schema:
        require(settings.get("responseMimeType") == "application/json", "A schema needs JSON")
        for node in subschemas(call.schema):
            require_known(node, _KEYWORDS, _UNKNOWN)
    if older := settings.get("responseSchema"):
        for node in subschemas(older):
            require_known(node, _OLDER_KEYWORDS, _UNKNOWN)
            require(all(isinstance(value, str) for value in node.get("enum", [])), "Invalid enum")
        call.schema = _as_json_schema(older)
    call.system = text_of(body.get("systemInstruction", {}).get("parts"))
    call.tools = [f["name"] for tool in body.get("tools", []) for f in tool["functionDeclarations"]]
    awaited = []
    for content in body["contents"]:
        parts = content["parts"]
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        require(
            sorted(result["name"] for result in results) == sorted(awaited),
            "The number of function response parts must equal the number of function call parts.",
        )
        call.tool_results += [_result_text(result["response"]) for result in results]
        asked = [part for part in parts if "functionCall" in part]
        awaited = [part["functionCall"]["name"] for part in asked]
        # Stricter than the service, which also takes the placeholder that a client puts in
        # for a lost signature, at the price of the model's reasoning.
        require(
            not asked or asked[0].get("thoughtSignature") == _signature(awaited[0]),
            "Function call is missing a thought_signature in functionCall parts.",
        )
        call.text += text_of(parts) if content["role"] == "user" else ""
    require(not awaited, "A function call turn must be followed by a function response turn.")


def _as_json_schema(older):
    """So that a brain sees one kind of schema."""
    node = {"type": older.get("type", "").lower()}
    if "properties" in older:
        node["properties"] = {k: _as_json_schema(v) for k, v in older["properties"].items()}
    if "items" in older:
        node["items"] = _as_json_schema(older["items"])
    if "enum" in older:
        node["enum"] = older["enum"]
    elif node["type"] == "integer" and "minimum" in older and "maximum" in older:
        node["enum"] = list(range(int(older["minimum"]), int(older["maximum"]) + 1))
    return {"anyOf": [node, {"type": "null"}]} if older.get("nullable") else node


def _result_text(response):
    output = response.get("output") if list(response) == ["output"] else response
    return output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)


def _signature(name):
    return base64.urlsafe_b64encode(bytes.fromhex(signature(name))).decode()


def unknown_model(call):
    return 404, f"models/{call.model} is not found for API version v1beta."


def too_long(call, tokens, limit):
    return 400, (
        f"The input token count ({tokens}) exceeds the maximum number of tokens allowed ({limit})."
    )


def write(call, turn):
    usage = {"promptTokenCount": turn.input_tokens, "cachedContentTokenCount": turn.cache_read}
    reply = {"modelVersion": turn.model, "usageMetadata": usage}
    if turn.ending == "blocked":
        return reply | {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
    thoughts = turn.output_tokens // 2
    usage["thoughtsTokenCount"] = thoughts
    usage["candidatesTokenCount"] = turn.output_tokens - thoughts
    usage["totalTokenCount"] = turn.input_tokens + turn.output_tokens
    parts = [{"functionCall": {"name": tool.name, "args": tool.args}} for tool in turn.tool_calls]
    parts = parts or [{"text": turn.text}]
    parts[0]["thoughtSignature"] = _signature(turn.tool_calls[0].name if turn.tool_calls else "")
    reason = {"done": "STOP", "truncated": "MAX_TOKENS", "refused": "SAFETY"}[turn.ending]
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": reason}
    return reply | {"candidates": [candidate]}


def write_error(rejection):
    status = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
    error = {
        "code": rejection.status,
        "message": rejection.message,
        "status": status.get(rejection.status, "UNAVAILABLE"),
    }
    if rejection.retry_after is not None:
        kind = "type.googleapis.com/google.rpc.RetryInfo"
        error["details"] = [{"@type": kind, "retryDelay": f"{rejection.retry_after}s"}]
    return json.dumps({"error": error})
