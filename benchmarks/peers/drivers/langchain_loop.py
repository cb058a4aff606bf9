"""What a researcher would write with LangChain alone."""

import json

import krippendorff
import numpy as np
from langchain_openai import ChatOpenAI
from oracle import shortfall

LEVEL, TEXT = {"type": "integer", "enum": [1, 2, 3, 4]}, {"type": "string"}
CASES = 5


def score(job):
    rater = _asker(job, job.model, score=LEVEL)
    rows = [{} for _ in job.texts]
    for name, wording in job.wordings.items():
        prompts = [_prompt(wording, text, job.segment_first) for text in job.texts]
        for row, reply in zip(rows, rater.batch(prompts, return_exceptions=True), strict=True):
            if not isinstance(reply, Exception):
                row[name] = _answer(reply)["score"]
    return rows


def score_jointly(job):
    rater = _asker(job, job.model, **dict.fromkeys(job.wordings, LEVEL))
    codebook = "\n\n".join(job.wordings.values())
    return [_answer(reply) for reply in rater.batch([_prompt(codebook, t) for t in job.texts])]


def induce(job):
    """Reword the weakest category, rate the tuning set again, and keep the wording if α rose.

    Only the reworded category is sent. Sending the others too would repeat earlier requests word
    for word, so their tokens are added up in `repeated`.
    """
    raters = [_asker(job, model, evidence=TEXT, score=LEVEL) for model in job.raters]
    critic = _asker(job, job.raters[0], new_instruction=TEXT)

    def annotate(wording):
        prompts = [_prompt(wording, text, segment_first=True) for text in job.texts]
        return [rater.batch(prompts) for rater in raters]

    wordings, repeated = dict(job.wordings), {"input_tokens": 0, "output_tokens": 0}
    replies = {name: annotate(wording) for name, wording in wordings.items()}
    tried = 0
    while shortfall(wordings, job.goal) > 0 and tried < job.most:
        tried += 1
        weakest = min(wordings, key=lambda name: _alpha(replies[name]))
        complaint = _complaint(wordings[weakest], replies[weakest], job.texts)
        candidate = _answer(critic.invoke(complaint))["new_instruction"]
        others = [r for name in wordings if name != weakest for by in replies[name] for r in by]
        for kind in repeated:
            repeated[kind] += sum(reply.usage_metadata[kind] for reply in others)
        if _alpha(new := annotate(candidate)) > _alpha(replies[weakest]):
            wordings[weakest], replies[weakest] = candidate, new
    return {"wordings": wordings, "repeated": repeated}


def _asker(job, model, **fields):
    """It sends what `with_structured_output` does, for less CPU, and keeps each reply's usage."""
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    named = {"name": "answer", "strict": True, "schema": schema | {"additionalProperties": False}}
    body = {"response_format": {"type": "json_schema", "json_schema": named}}
    return ChatOpenAI(model=model, base_url=job.url, api_key=job.key, extra_body=body)


def _answer(reply):
    return json.loads(reply.text)


def _prompt(wording, text, segment_first=False):
    parts = [f"Rate the excerpt on this.\n{wording}", f"Excerpt:\n{text}"]
    return "\n\n".join(reversed(parts) if segment_first else parts)


def _scores(replies):
    return np.array([[_answer(reply)["score"] for reply in rater] for rater in replies])


def _alpha(replies):
    return krippendorff.alpha(_scores(replies), level_of_measurement="ordinal")


def _complaint(wording, replies, texts):
    worst = np.argsort(-_scores(replies).var(axis=0))[:CASES]
    cases = [f"{texts[at]}\nAnswers: {[rater[at].text for rater in replies]}" for at in worst]
    return "\n\n".join([f"Coders disagree on this category. Reword it.\n{wording}", *cases])
