"""`study.toml`: what a study is about and which models it uses."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from tomlkit.exceptions import TOMLKitError

from cdqi.codebooks.schema import Text
from cdqi.errors import InputError
from cdqi.text import read_text

Mode = Literal["isolated", "joint"]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class PriceSettings(Section):
    """US dollars per million tokens."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class ModelSettings(Section):
    key_variable: str | None = None
    concurrency: Annotated[int, Field(ge=1, le=256)] = 64
    timeout: Annotated[float, Field(gt=0)] = 180
    temperature: Annotated[float, Field(ge=0)] | None = None
    context_tokens: Annotated[int, Field(ge=1)] | None = None
    price: PriceSettings | None = None


class Settings(Section):
    setting: Text | None = None
    language: Text = "en"
    panel: str | tuple[str, ...] = "local"
    writer: str | None = None
    threshold: Annotated[float, Field(gt=0, le=1)] = 0.667
    mode: Mode = "isolated"
    segment_words: Annotated[int, Field(ge=20)] = 1500
    tuning_segments: Annotated[int, Field(ge=2)] = 80
    sealed_segments: Annotated[int, Field(ge=2)] = 280
    categories: Annotated[int, Field(ge=1, le=12)] | None = None
    max_rounds: Annotated[int, Field(ge=0, le=50)] = 3
    reworded_per_round: Annotated[int, Field(ge=1)] | None = None
    seed: Annotated[int, Field(ge=0)] = 0
    embedder: str | None = None
    int8: bool = False
    models: dict[str, ModelSettings] = {}

    def overridden(self, options: Mapping[str, Any]) -> Settings:
        """With every option that is not None in place of the saved value."""
        given = {name: value for name, value in options.items() if value is not None}
        try:
            return Settings.model_validate(self.model_dump() | given)
        except ValidationError as error:
            first = error.errors()[0]
            option = str(first["loc"][0]).replace("_", "-")
            raise InputError(f"--{option} cannot be {first['input']!r}: {first['msg']}.") from error


def load_settings(path: Path) -> Settings:
    try:
        return Settings.model_validate(_document(path).unwrap())
    except ValidationError as error:
        first = error.errors()[0]
        cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}, {where}: {cause}. Correct or remove that line.") from error


def save_settings(path: Path, values: Mapping[str, Any]) -> None:
    """Set these keys, and leave the file's comments and other keys as they are."""
    document = _document(path)
    document.update(values)
    unfinished = path.with_suffix(".tmp")
    unfinished.write_text(tomlkit.dumps(document), encoding="utf-8")
    unfinished.replace(path)


def _document(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(read_text(path) if path.exists() and path.stat().st_size else "")
    except TOMLKitError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from error
