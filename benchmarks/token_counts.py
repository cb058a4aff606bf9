"""A dry run's input tokens against real tokenizers, on rating prompts about real transcripts.

Usage: python -m benchmarks.token_counts TRANSCRIPTS... --tokenizer MODEL=FILE...

FILE is a Hugging Face tokenizer.json, or a .tiktoken file of o200k_base. MODEL is the name under
which cdqi would ask a model that uses it. Only the text is counted, as by a server of one's own.
"""

import argparse
from pathlib import Path
from statistics import fmean

from cdqi.agents.rating_requests import isolated_requests
from cdqi.codebooks.files import load_codebook
from cdqi.models.spec import parse_model
from cdqi.models.tokens import TokenCounter
from cdqi.store.database import Database
from cdqi.store.token_samples import TokenSamples
from cdqi.transcripts.reading import find_files, read_transcripts
from cdqi.transcripts.segments import segment

TEMPLATE_TOKENS = 10  # about what a chat template adds


def load_counter(file):
    if file.endswith(".json"):
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(file)
        return lambda text: len(tokenizer.encode(text, add_special_tokens=False))
    from unittest.mock import patch

    from tiktoken import Encoding
    from tiktoken.load import load_tiktoken_bpe
    from tiktoken_ext import openai_public

    with patch.object(openai_public, "load_tiktoken_bpe", return_value=load_tiktoken_bpe(file)):
        encoding = Encoding(**openai_public.o200k_base())
    return lambda text: len(encoding.encode_ordinary(text))


def prompts(folder, codebook):
    """For each of a few files, every category's request about its first two segments."""
    for file in sorted(find_files([folder]), key=lambda each: each.stat().st_size)[:6]:
        texts = [each.text for each in segment(read_transcripts(file)[0])[:2]]
        yield [
            request
            for category in codebook.categories
            for request in isolated_requests(codebook, category, texts, in_process=False)
        ]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--tokenizer", action="append", required=True)
    arguments = parser.parse_args()
    codebook = load_codebook("bottom-up-corrected")
    corpora = {folder.name: list(prompts(folder, codebook)) for folder in arguments.folders}
    for name, _, file in (each.partition("=") for each in arguments.tokenizer):
        count = load_counter(file)

        def metered(request, count=count):
            return TEMPLATE_TOKENS + count(request.system + request.prefix + request.suffix)

        for corpus, (first, *others) in corpora.items():
            counter = TokenCounter(parse_model(name), TokenSamples(Database(":memory:"), name))
            rest = [request for each in others for request in each]
            truth, before = fmean(map(metered, rest)), counter.mean(rest)
            for request in first:
                counter.observe(request, metered(request))
            after = counter.mean(rest)
            print(
                f"{name} on {corpus}: {before / truth - 1:+.0%} at first, "
                f"{after / truth - 1:+.0%} after one other transcript"
            )


if __name__ == "__main__":
    main()
