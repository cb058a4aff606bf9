"""XML layouts as data: a few paths that say which elements hold speech and who speaks."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.json_schema import SkipJsonSchema as Advanced

from cdqi.errors import InputError
from cdqi.transcripts.draft import USUAL_LEFT_OUT
from cdqi.transcripts.markup.paths import check_path
from cdqi.transcripts.markup.sample import xml_sample
from cdqi.transcripts.timed_patterns import compile_pattern
from cdqi.transcripts.values import Transcript

__all__ = ["XmlProfile", "read_with_xml_profile", "xml_sample"]


def _as_list(value: object) -> object:
    values = [value] if isinstance(value, str) else value
    return [each for each in values if each != ""] if isinstance(values, list | tuple) else values


def _check_pattern(pattern: str) -> str:
    compile_pattern(pattern)
    return pattern


_Pattern = Annotated[str, AfterValidator(_check_pattern)]
_Patterns = Annotated[tuple[_Pattern, ...], BeforeValidator(_as_list)]
_Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
_Paths = Annotated[
    tuple[Annotated[str, AfterValidator(check_path)], ...], BeforeValidator(_as_list)
]


class PrintedText(BaseModel):
    """Where an element holds whole printed pages, the patterns that find the speech in them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    element: _Paths
    start: _Patterns
    end: _Pattern
    furniture: _Patterns = ()
    broken_word: _Pattern = ""
    label: _Pattern
    remark: _Pattern


class XmlProfile(BaseModel):
    """How one parliament marks up its transcripts. A path is an element's name or XPath 1.0,
    written without namespace prefixes. Give `turn`, `label` or both."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: Literal["xml"] = "xml"
    name: str = Field(pattern=r"^[\w-]{1,60}$", description="A short name, such as 'riksdag'.")
    root: _Names = Field(min_length=1, description="The name of the file's outermost element.")
    contains: str = Field(
        "",
        pattern=r"^(?:[^\W\d][\w.-]*)?$",
        description="The name of an element that every such file has, if the root is a common one.",
    )
    turn: _Paths = Field(
        (), description="Paths of elements that each hold all the words of one speaker's turn."
    )
    label: _Paths = Field(
        (),
        description="Only where no element holds a turn: paths of elements that hold just a "
        "speaker's name. What follows one is that speaker's, until the next.",
    )
    speaker: _Paths = Field(
        (),
        description="Paths from a turn to its speaker's name, such as '@who' or 'speaker/name'. "
        "The first that finds text is used.",
    )
    party: _Paths = Field((), description="Paths from a turn to its speaker's party.")
    role: _Paths = Field((), description="Paths from a turn to its speaker's role or office.")
    name_patterns: _Patterns = Field(
        (),
        description="Only where the name comes with more: regular expressions for the whole of "
        "it, with the groups (?P<name>...), (?P<party>...) or (?P<office>...).",
    )
    chair: _Pattern = Field("", description="Found in the name or role of whoever chairs.")
    government: _Pattern = Field("", description="Found in the name or role of a minister.")
    guest: _Pattern = Field("", description="Found in the name or role of a witness or guest.")
    member: _Pattern = Field("", description="Found in the name or role of an ordinary member.")
    skip: _Paths = Field(
        (), description="Paths of elements that are not speech, such as applause, times and votes."
    )
    pause: _Paths = Field(
        (), description="Paths of headings after which nothing is speech until the next label."
    )
    paragraphs: _Names = Field((), description="Names of the elements that are paragraphs.")
    date: _Paths = Field((), description="Paths to the date of the sitting.")
    title: _Paths = Field((), description="Paths to the title of the sitting.")

    # For people who write profiles; a model is not shown these. See docs/xml-formats.md.
    discussion: Advanced[_Paths] = ()
    ignore: Advanced[_Paths] = ()
    remove: Advanced[_Patterns] = ()
    lead_in: Advanced[_Pattern] = r":\s*"
    honorific: Advanced[_Pattern] = ""
    speaker_id: Advanced[_Paths] = ()
    people: Advanced[_Paths] = ()
    person_id: Advanced[_Paths] = ()
    person_name: Advanced[_Paths] = ()
    person_party: Advanced[_Paths] = ()
    heckles: Advanced[_Paths] = ()
    heckle: Advanced[_Pattern] = ""
    parties: Advanced[dict[str, _Pattern]] = {}
    printed: Advanced[PrintedText | None] = None
    details: Advanced[dict[str, _Paths]] = {}
    metadata: Advanced[dict[str, _Paths]] = {}
    warnings: Advanced[dict[str, _Paths]] = {}
    usual_left_out: Advanced[float] = USUAL_LEFT_OUT

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.turn and not self.label:
            raise ValueError("it needs 'turn' or 'label', to say where speech starts")
        if self.turn and not self.speaker and not self.speaker_id:
            raise ValueError("it needs 'speaker', to say whose each turn is")
        if self.heckles and not {"label", "text"} <= set(compile_pattern(self.heckle).groupindex):
            raise ValueError("'heckle' needs the groups (?P<label>...) and (?P<text>...)")
        return self


def read_with_xml_profile(path: Path, profile: XmlProfile) -> list[Transcript]:
    """The file as the profile reads it, whatever its root, under a time limit."""
    from cdqi.transcripts.finishing import finish
    from cdqi.transcripts.markup.isolation import read_in_own_process

    drafts = read_in_own_process(path, profile)
    if not drafts:
        raise InputError(
            f"The profile '{profile.name}' finds no speech in {path.name}. "
            "Check its 'turn', 'label' and 'skip' paths."
        )
    return [finish(draft, path, profile.name, profile.usual_left_out) for draft in drafts]
