"""The groups whose scores a report compares."""

from collections import defaultdict
from collections.abc import Mapping

from cdqi.errors import InputError
from cdqi.report.exports.published import Published
from cdqi.report.pages.findings import Findings
from cdqi.tools.index import Index, pooled_index
from cdqi.workflows.grouping import Group, Grouping, group_order
from cdqi.workflows.score_result import score_result

Groups = Mapping[Group, Index]

_MOST_GROUPS, _MOST_FIELDS = 30, 4
_NAMING_OR_DATING = ("transcript", "title", "source", "date", "year", "month")
_OF_SPEAKERS = ("party", "role", "majority")
_TRANSCRIPTS_SEARCHED = 50


def grouping_fields(found: Findings) -> list[str]:
    """The discussions' fields that were asked for, or else some that divide them into a few."""
    values = defaultdict(set)
    for fields in found.fields.values():
        for name, value in fields.items():
            values[name].add(value)
    sampled_for = found.scores.method.sampled_for if found.scores else ()
    if asked := {name.casefold() for name in (*found.by, *sampled_for)}:
        return [n for n in values if n.casefold() in asked and not found.people.hides(n)]
    most = min(_MOST_GROUPS, len(found.fields) - 1)
    dividing = [
        name
        for name, own in values.items()
        if 1 < len(own) <= most and name not in _NAMING_OR_DATING and not found.people.hides(name)
    ]
    return sorted(dividing, key=lambda name: name != "committee")[:_MOST_FIELDS]


def score_groups(found: Findings, scores: Published) -> dict[tuple[str, ...], Groups]:
    """By the fields that define them. A sample serves only the groups that it was drawn for."""
    if scores.result.sampled:
        fields = found.by or scores.method.sampled_for
        return dict([_regrouped(scores, *fields)]) if fields else {}
    of_discussions = grouping_fields(found)
    known = {name.casefold() for name in of_discussions}
    others = [n for n in found.by or _speaker_fields(scores) if n.casefold() not in known]
    pooled = {(name,): by_field(found, scores, name) for name in of_discussions}
    return dict(_regrouped(scores, name) for name in others) | pooled


def by_field(found: Findings, scores: Published, field: str) -> Groups:
    members: dict[Group, list[Index]] = defaultdict(list)
    for id_, index in found.indices.items():
        members[(found.fields[id_].get(field),)].append(index)
    scale = scores.result.scale
    return {each: pooled_index(members[each], scale) for each in sorted(members, key=group_order)}


def _regrouped(scores: Published, *fields: str) -> tuple[tuple[str, ...], Groups]:
    grouping = Grouping(scores.study, fields, scores.method.unit, scores.scoring.transcripts)
    if hidden := list(filter(scores.redaction.people.hides, grouping.fields)):
        raise InputError(f"--pseudonyms hides the field {hidden[0]}. Use --by speaker instead.")
    groups = score_result(scores.study, scores.scoring, grouping).groups
    return grouping.fields, {tuple(each.group.values()): each for each in groups}


def _speaker_fields(scores: Published) -> list[str]:
    if scores.method.unit != "speech":
        return []
    transcripts = map(scores.study.corpus.get, scores.ids[:_TRANSCRIPTS_SEARCHED])
    known = {name for each in transcripts for turn in each.turns for name in turn.fields}
    return [name for name in _OF_SPEAKERS if name in known]
