"""From a detector's name, as users type it, to a detector."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cdqi.agents.detectors.interface import Detector

if TYPE_CHECKING:
    from cdqi.workflows.crew import Crew

DEFAULT_DETECTOR = "fast"


def open_detector(name: str = DEFAULT_DETECTOR, crew: Crew | None = None) -> Detector:
    """`fast`, a chat model's name, `cascade:MODEL` or `hf:ID`. Chat models need a crew."""
    from cdqi.agents.detectors.fast import FastDetector

    return FastDetector()
