"""Loading and saving codebooks, built in or the user's."""

import os
import sys
import uuid
from difflib import get_close_matches
from pathlib import Path

import yaml

from cdqi.codebooks.parsing import parse_codebook
from cdqi.codebooks.schema import Codebook
from cdqi.errors import InputError
from cdqi.text import read_text

MAX_BYTES = 1_000_000
_BUILTIN_FOLDER = Path(__file__).with_name("builtin")


def builtin_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _BUILTIN_FOLDER.glob("*.yaml")))


def load_codebook(name_or_path: str | Path) -> Codebook:
    """A built-in codebook by its name, or the one in a YAML or REFI-QDA file."""
    given = str(name_or_path)
    is_builtin = given in builtin_names()
    path = _BUILTIN_FOLDER / f"{given}.yaml" if is_builtin else Path(name_or_path)
    try:
        if not path.is_file():
            raise _not_found(given)
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                f"{given} is larger than the {MAX_BYTES:,} bytes that a codebook may take. "
                "Check that it is the right file, or shorten it."
            )
        if path.suffix.lower() == ".qdc":
            from cdqi.codebooks.qdc_reading import parse_qdc

            return parse_qdc(path.read_bytes(), path.stem, given)
        text = read_text(path)
    except OSError as error:
        raise InputError(
            f"{given} cannot be read ({error.strerror}). Check its path and permissions."
        ) from None
    return parse_codebook(text, given)


def _not_found(given: str) -> InputError:
    names = builtin_names()
    near = get_close_matches(given.lower(), names, n=1)
    return InputError(
        f"{given} is neither a file nor a built-in codebook. "
        + (f"Did you mean {near[0]}? " if near else "")
        + f"Give the path of a YAML file, or one of: {', '.join(names)}."
    )


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = "|" if "\n" in data else None
        # These count as line breaks in YAML and survive only as escapes.
        if any(character in data for character in "\x85\u2028\u2029"):
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump_codebook(codebook: Codebook) -> str:
    """YAML with one unwrapped line per field, so that a diff shows only what changed."""
    header = {"format": codebook.format, "name": codebook.name, "version": codebook.version}
    content = header | codebook.model_dump(exclude_defaults=True)
    return yaml.dump(
        content, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )


def save_codebook(codebook: Codebook, path: str | Path) -> None:
    """Write the file whole or not at all, creating its folder."""
    content = dump_codebook(codebook).encode()
    target = Path(path).resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). "
            "Check the folder's permissions and free space, or choose another path."
        ) from None
