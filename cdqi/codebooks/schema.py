"""What a codebook is. The YAML format is these models, field for field."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from cdqi.digests import digest

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Measurement = Literal["nominal", "ordinal", "interval"]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Level(Value):
    value: int
    label: Text | None = None
    anchor: Text
    added: bool = False  # true where the credited source gives no anchor for this level
    example: Text | None = None  # an invented passage that tests raters; never in their prompt


class Source(Value):
    kind: Literal["paper", "summary", "transcript"]
    reference: Text
    location: Text | None = None  # "p. 4" or "turns 12–15"
    quote: Text | None = None  # only words that were found in the source
    retrieved: bool = False  # true where similarity chose it, because the writer cited nothing


class Category(Value):
    id: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,62}$")]
    name: Text
    definition: Text
    measurement: Measurement = "ordinal"
    levels: Annotated[tuple[Level, ...], Field(min_length=2)]
    rules: tuple[Text, ...] = ()
    not_applicable: Text | None = None
    sources: tuple[Source, ...] = ()
    locked: bool = False  # the critic leaves it alone

    @model_validator(mode="after")
    def _levels_rise(self) -> Self:
        if list(self.values) != sorted(set(self.values)):
            raise ValueError("list each level once, from the lowest value to the highest")
        return self

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(level.value for level in self.levels)

    @property
    def wording(self) -> str:
        """A digest of all that a rater reads of this category."""
        levels = [(level.value, level.label, level.anchor) for level in self.levels]
        return digest([self.name, self.definition, levels, self.rules, self.not_applicable])[:16]

    def measures_as(self, other: Category) -> bool:
        """Whether codes given for one hold for the other, however the levels are reworded."""
        mine, theirs = ((each.id, each.definition, each.values) for each in (self, other))
        return mine == theirs


class Change(Value):
    version: int
    author: Text  # a model's name, or a person's
    reason: Text
    category: str | None = None
    alpha_before: float | None = None
    alpha_after: float | None = None


class Calibration(Value):
    """How one in-process rater's probabilities become one category's levels."""

    model: Text
    category: str
    wording: str
    method: Text
    cuts: tuple[float, ...]
    orders_examples: bool


def excluded_raters(calibration: Iterable[Calibration], category: str) -> tuple[str, ...]:
    return tuple(c.model for c in calibration if c.category == category and not c.orders_examples)


class Certificate(Value):
    """A sealed result and the scope in which it holds."""

    verdict: Literal["reached", "not-reached", "insufficient-data"]
    alpha: float | None
    interval: tuple[float, float] | None
    threshold: float
    segments: int
    transcripts: int
    reused: bool = False
    wording: str
    panel: tuple[str, ...]
    segment_words: int
    languages: tuple[str, ...]
    mode: Literal["isolated", "joint"]
    calibrated: bool
    validity_checked: bool = False  # a certificate speaks of reliability only


class Codebook(Value):
    format: Literal[1] = 1
    name: Text
    version: Annotated[int, Field(ge=1)] = 1
    language: Text = "en"
    setting: Text | None = None
    credit: Text | None = None
    filter: Text | None = None  # text that fails it is not applicable in every category
    categories: Annotated[tuple[Category, ...], Field(min_length=1)]
    history: tuple[Change, ...] = ()
    calibration: tuple[Calibration, ...] = ()
    certificate: Certificate | None = None

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        ids = [category.id for category in self.categories]
        if repeated := sorted({id_ for id_ in ids if ids.count(id_) > 1}):
            raise ValueError(f"two categories share the id {repeated[0]!r}; rename one")
        return self

    @property
    def wording(self) -> str:
        """A digest of what raters read and how it is measured: all that a certificate covers."""
        categories = [(category.wording, category.measurement) for category in self.categories]
        return digest([self.filter, categories])[:16]

    def category(self, category_id: str) -> Category:
        return next(category for category in self.categories if category.id == category_id)

    def with_categories(self, *replacements: Category) -> Codebook:
        """The same codebook with the categories of these ids replaced."""
        by_id = {category.id: category for category in replacements}
        categories = tuple(by_id.get(category.id, category) for category in self.categories)
        return self.model_copy(update={"categories": categories})
