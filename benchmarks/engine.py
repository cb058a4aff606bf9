"""The in-process engine against one transformers pass for each segment and category.

Usage: python -m benchmarks.engine [MODEL]

The job is a 1,500-word segment of the example meetings, on the seven categories of a built-in
codebook. Loading is left out of every time. CPU seconds on one thread are counted.
"""

import sys
import time
from dataclasses import replace
from threading import Event

import numpy as np
import torch
from transformers import AutoModelForCausalLM

from cdqi import read
from cdqi.agents.rating_requests import isolated_requests
from cdqi.codebooks.files import load_codebook
from cdqi.models.local.model import LocalModel
from cdqi.models.local.network import load_network
from cdqi.models.local.readout import pose
from cdqi.models.spec import ModelSpec
from cdqi.transcripts.segments import segment
from cdqi.workflows.demo import EXAMPLE_FILES


def job():
    meetings = read(EXAMPLE_FILES).transcripts
    joined = replace(meetings[0], turns=tuple(turn for each in meetings for turn in each.turns))
    text, codebook = segment(joined, 1500)[0].text, load_codebook("bottom-up-corrected")
    return [isolated_requests(codebook, c, [text], in_process=True)[0] for c in codebook.categories]


def plain(model, requests):
    network = AutoModelForCausalLM.from_pretrained(model.checkpoint.folder, dtype=torch.float32)
    questions, start = [pose(model.checkpoint, each) for each in requests], time.process_time()
    with torch.inference_mode():
        logits = [
            network(torch.tensor([each.tokens]), logits_to_keep=2, use_cache=False).logits[0]
            for each in questions
        ]
    return time.process_time() - start, list(map(level_chances, questions, logits, strict=True))


def level_chances(question, logits):
    """Given a level: all of them leave the prompt at its end."""
    tokens = [token for option, (_, token) in question.exits.items() if option.isdigit()]
    return logits[-1, tokens].softmax(0).tolist()


def engine(model, requests):
    load_network(model.checkpoint.folder, model.int8)
    replies, start = {}, time.process_time()
    model.ask(requests, replies.__setitem__, Event())
    seconds = time.process_time() - start
    chances = np.array(
        [
            [p for option, p in replies[at].answer["probabilities"].items() if option.isdigit()]
            for at in range(len(requests))
        ]
    )
    return seconds, chances / chances.sum(axis=1, keepdims=True)


def main(name="HuggingFaceTB/SmolLM2-360M-Instruct"):
    torch.set_num_threads(1)
    spec, requests = ModelSpec("local", name), job()
    tokens = [LocalModel(spec).count_tokens(each) for each in requests]
    slow, expected = plain(LocalModel(spec), requests)
    print(f"{len(tokens)} passes of {np.mean(tokens):,.0f} tokens: {slow:.1f} s", flush=True)
    for int8 in (False, True):
        seconds, chances = engine(LocalModel(spec, int8=int8), requests)
        print(
            f"{'int8' if int8 else 'float32'}: {seconds:.1f} s, {slow / seconds:.1f}× as fast; "
            f"probabilities differ by at most {np.abs(chances - expected).max():.1e}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
