"""What `validate` held a scoring to, as a bundle can carry it."""

from dataclasses import replace

from cdqi.report.exports.bundle_contents import ValidationData
from cdqi.report.exports.published import Published
from cdqi.tools.scores import ScoreTable
from cdqi.workflows.counted_codes import counted_codes
from cdqi.workflows.grouping import Grouping
from cdqi.workflows.proxy_result import PROXY, Proxy
from cdqi.workflows.validation_figures import held_out_table
from cdqi.workflows.validation_inputs import Codes, ValidationInputs, Variant, stored_inputs
from cdqi.workflows.validation_result import Validation

UnitIds = dict[tuple[str, str], str]  # from a unit's id and text digest to its published id


def validation_data(scores: Published, found: Validation) -> ValidationData:
    study, people = scores.study, scores.redaction.people
    table, given = held_out_table(study, scores.scoring), stored_inputs(study, scores.scoring.name)
    shown = scores.redaction.table(table).units
    ids = {(own.id, own.text_digest): new.id for own, new in zip(table.units, shown, strict=True)}
    transcripts = table.transcripts
    groups: dict[str, dict[str, list[str]]] = {}
    for field in dict.fromkeys(each.field for each in found.groups):
        divided = Grouping(study, [field], scores.method.unit, transcripts).divide(table)
        groups[field] = {}
        for number, ((label,), shares) in enumerate(divided.items(), 1):
            if label is not None:
                members = [ids[u.id, u.text_digest] for share in shares for u in share.units]
                name = people.field(field, label) or f"Group {number}"
                groups[field].setdefault(name, []).extend(members)
    return ValidationData(
        transcripts=list(map(people.transcript, transcripts)),
        proxy=_proxy(scores, found),
        codes=_codes(scores, given, table, ids) if found.human else None,
        epsilon=given.epsilon,
        includes_tuning=bool(found.human and found.human.includes_tuning),
        variants={
            check.name: _variant(scores, given.variants[check.name], ids)
            for check in found.checks
            if check.name in given.variants
            and all(key in ids for key in given.variants[check.name].units.items())
        },
        groups=groups,
    )


def _proxy(scores: Published, found: Validation) -> Proxy | None:
    proxy = found.proxy and scores.study.results.load(PROXY, Proxy, found.proxy.judge)
    if not proxy:
        return None
    shown = scores.redaction.people.transcript
    return Proxy(
        scores.redaction.model(proxy.judge),
        {shown(id_): mean for id_, mean in proxy.means.items()},
        {shown(id_): each for id_, each in proxy.discussions.items()},
    )


def _codes(scores: Published, given: ValidationInputs, table: ScoreTable, ids: UnitIds) -> Codes:
    """Those that counted, with the coders numbered."""
    every = counted_codes(scores.study, scores.scoring.method, table, given).codes
    kept = every.codes
    coders = {name: f"coder {n:04}" for n, name in enumerate(sorted({c.coder for c in kept}), 1)}
    codes = [
        replace(c, unit=ids[c.unit, c.text_digest], text_digest="", coder=coders[c.coder])
        for c in kept
    ]
    frame = every.frame and tuple(map(scores.redaction.people.transcript, every.frame))
    return Codes("human codes", codes, frame)


def _variant(scores: Published, variant: Variant, ids: UnitIds) -> Variant:
    redaction = scores.redaction
    return replace(
        variant,
        units={ids[key]: "" for key in variant.units.items()},
        raters=tuple(map(redaction.model, variant.raters)),
        reason=variant.reason and redaction.message(variant.reason),
        wordings={id_: redaction.speech(text) for id_, text in variant.wordings.items()},
    )
