"""From a detector's name, as users type it, to a detector."""

from collections.abc import Callable
from typing import get_args

from cdqi.agents.detectors import wiba
from cdqi.agents.detectors.cascade import CascadeDetector
from cdqi.agents.detectors.chat import ChatDetector
from cdqi.agents.detectors.classifier import ClassifierDetector
from cdqi.agents.detectors.fast import FastDetector
from cdqi.agents.detectors.interface import Detector, Jobs
from cdqi.errors import InputError
from cdqi.models.cluster_embedder import placed
from cdqi.models.embeddings import SMALL_EMBEDDER, Embedder
from cdqi.models.spec import Provider, parse_model
from cdqi.models.stored_embeddings import StoredEmbedder
from cdqi.store.dynamics import StoredVectors
from cdqi.workflows.crew import Crew, lasting_name


def open_detector(
    name: str = "fast", crew: Crew | None = None, clear: Callable[[Jobs], None] = lambda _: None
) -> Detector:
    """No weights are loaded and no model is asked. Only chat models need a crew."""
    kind, _, rest = (part.strip() for part in name.partition(":"))
    match kind.lower(), rest:
        case "fast", "":
            return FastDetector()
        case "wiba", "":
            return _classifier(f"{wiba.DETECTION},{wiba.TOPIC},{wiba.STANCE}")
        case "hf", _ if rest:
            return _classifier(rest)
        case "cascade", _ if rest:
            crew = _required(crew)
            model = placed(Embedder(SMALL_EMBEDDER), crew.cluster)
            embedder = StoredEmbedder(model, StoredVectors(crew.study.database))
            return CascadeDetector(_chat(rest, crew), embedder, crew.settings.seed, clear)
        case provider, _ if provider in get_args(Provider):
            return _chat(name, _required(crew))
    raise InputError(
        f"{kind!r} is not a detector's full name. Write fast, a chat model such as ollama:ID, "
        "cascade: before a chat model, hf:HUB_ID_OR_FOLDER, or wiba."
    )


def _chat(name: str, crew: Crew) -> Detector:
    model = crew.open(parse_model(name))
    return ChatDetector(model, crew.asker, lasting_name(model))


def _classifier(names: str) -> Detector:
    first, *others = (each.strip() for each in names.split(","))
    if len(others) not in (0, 2) or not all([first, *others]):
        raise InputError("After hf: name one model, or three: for detection, topic and stance.")
    model, _, label = first.partition("#")
    return ClassifierDetector(model, label or None, wiba.WibaDescriber(*others) if others else None)


def _required(crew: Crew | None) -> Crew:
    if crew is None:
        raise InputError("A chat model's answers are kept in a study. Use Study.dynamics.")
    return crew
