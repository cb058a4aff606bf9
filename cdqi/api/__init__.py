"""The Python face of every command. Imports wait until they are needed, to keep start-up quick."""

from cdqi.api.corpus import read
from cdqi.api.reliability import agreement
from cdqi.api.study import Study

__all__ = ["Study", "agreement", "read"]
