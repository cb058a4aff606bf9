"""Importing this does a command's slow loading, so that forks of the process start at once."""

from importlib import import_module

from cdqi.transcripts.language import detect_language
from cdqi.transcripts.values import Turn

for name in (
    "cdqi.cli.main",
    "cdqi.graphs.induction",
    "cdqi.workflows.induction",
    "cdqi.workflows.scoring",
    "chromadb",
    "genai_prices.data",
    "jsonschema",
    "langchain_anthropic",
    "langchain_google_genai",
    "langchain_openai",
    "anthropic.resources.messages",
    "openai.resources.chat",
    "openai.resources.responses",
):
    import_module(name)

detect_language([Turn(speaker="A", text="The model is unpacked into a large temporary file.")])
