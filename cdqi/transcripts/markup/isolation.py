"""Running a profile that a user or a model wrote.

XPath can be written to take for ever and cannot be interrupted, so it gets a process to itself.
"""

import pickle
import subprocess
import sys
from pathlib import Path

from lxml import etree

from cdqi.errors import InputError
from cdqi.text import read_bytes
from cdqi.transcripts.draft import Draft
from cdqi.transcripts.markup.engine import read_drafts
from cdqi.transcripts.markup.parsing import parse
from cdqi.transcripts.xml_profile import XmlProfile

BASE_SECONDS = 15.0
SECONDS_PER_MEGABYTE = 2.0


def read_in_own_process(path: Path, profile: XmlProfile) -> list[Draft]:
    seconds = BASE_SECONDS + SECONDS_PER_MEGABYTE * len(read_bytes(path)) / 10**6
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((path, profile)),
            capture_output=True,
            timeout=seconds,
            check=True,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(
            f"The profile '{profile.name}' ran past the time limit of {seconds:.0f} seconds on "
            f"{path.name}. Simplify it: avoid // inside [brackets], and a repeat inside a repeat."
        ) from error
    except subprocess.CalledProcessError as error:
        last_words = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise _failure(profile, path, last_words or "it was stopped") from error
    result: list[Draft] | InputError = pickle.loads(child.stdout)
    if isinstance(result, InputError):
        raise result
    return result


def _failure(profile: XmlProfile, path: Path, cause: object) -> InputError:
    return InputError(
        f"The profile '{profile.name}' fails on {path.name} ({cause}). "
        "Check that its paths are XPath 1.0 without prefixes."
    )


def _answer(path: Path, profile: XmlProfile) -> list[Draft] | InputError:
    try:
        return read_drafts(parse(path), profile, path)
    except InputError as error:
        return error
    except etree.XPathError as error:
        return _failure(profile, path, error)


if __name__ == "__main__":
    pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
