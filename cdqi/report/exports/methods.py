"""A paragraph for a paper's methods section, from what the study has stored and nothing else."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from cdqi.codebooks.schema import Codebook
from cdqi.languages import language_name
from cdqi.report.exports.published import Published
from cdqi.tools.index import Interval
from cdqi.tools.scores import STATUSES
from cdqi.wording import counted, figure, span

_VERDICTS = {
    "reached": "which met the criteria for certification",
    "not-reached": "which did not meet the criteria for certification",
    "insufficient-data": "on too little text for certification",
}


def methods_paragraph(scores: Published) -> str:
    parts = (_design, _calibration, _index, _reliability, _validity)
    return " ".join(sentence for part in parts for sentence in part(scores))


def certificate_sentence(codebook: Codebook) -> str:
    if not (certificate := codebook.certificate):
        return "The codebook has no reliability certificate."
    if certificate.wording != codebook.wording:
        return "The codebook's wording has changed since its reliability was tested."
    sample = "that an earlier test had already used" if certificate.reused else "held out from"
    return (
        f"The codebook was tested on {counted(certificate.segments, 'segment')} of up to "
        f"{certificate.segment_words:,} words from "
        f"{counted(certificate.transcripts, 'transcript')} in "
        f"{_listed(list(map(language_name, certificate.languages)))} {sample}"
        f"{' drafting and revision' * (not certificate.reused)}, rated by "
        f"{_listed(certificate.panel)} in {certificate.mode} mode"
        f"{' with calibration' * certificate.calibrated}: mean Krippendorff's α was "
        f"{_estimate(certificate.alpha, certificate.interval)} against a threshold of "
        f"{certificate.threshold:g}, {_VERDICTS[certificate.verdict]}."
    )


def _design(scores: Published) -> Iterator[str]:
    method, codebook = scores.method, scores.method.codebook
    yield (
        f"We measured discourse quality with the Computational Discourse Quality Index (C-DQI), "
        f"using cdqi {version('cdqi')} and the codebook {codebook.name} (version "
        f"{codebook.version}): {_listed([each.name for each in codebook.categories], '; ')}."
    )
    size, units = f"{method.segment_words:,} words", len(scores.table.units)
    transcripts = counted(len(scores.ids), "transcript")
    if method.unit == "speech":
        yield (
            f"The unit was the speech: each turn of at least {method.shortest_speech} words, in "
            f"parts if longer than {size}, which gave {counted(units, 'unit')} in {transcripts}."
        )
    else:
        yield f"We divided {transcripts} into {counted(units, 'segment')} of up to {size}."
    rated = len(scores.table.asked)
    if method.precision is not None:
        groups = f" by {_listed(method.sampled_for)}" if method.sampled_for else ""
        yield (
            f"These transcripts were drawn from {method.sampled_from}, and a random sample of "
            f"{counted(rated, 'unit')} in them was rated (seed {method.seed}), aiming at a "
            f"precision of ±{method.precision:g} for the mean{groups}."
        )
    models = [
        f"{model} (reported as {', '.join(ids)})" if ids else model
        for model, ids in scores.reported_models.items()
    ]
    asked = (
        "one category per request (isolated mode)"
        if method.mode == "isolated"
        else "all categories in one request (joint mode)"
    )
    runs = "once" if method.repeats == 1 else f"in {method.repeats} runs"
    yield (
        f"Each unit was rated {runs} by {counted(len(models), 'language model')}, {asked}: "
        f"{_listed(models)}."
    )


def _calibration(scores: Published) -> Iterator[str]:
    calibration = scores.method.codebook.calibration
    if not calibration:
        yield "Levels were used as the models gave them, without calibration."
        return
    models = list(dict.fromkeys(each.model for each in calibration))
    yield (
        f"For {_listed(models)}, levels were calibrated: the probability-weighted level was cut "
        "at points fixed for each model and category (method: "
        f"{_listed(sorted({each.method for each in calibration}))})."
    )
    if left_out := [f"{c.model} in {c.category}" for c in calibration if not c.orders_examples]:
        yield f"We excluded {_listed(left_out)} for misordering that category's example passages."


def _index(scores: Published) -> Iterator[str]:
    categories = scores.method.codebook.categories
    yield (
        "A discussion's index is the mean over units, then categories, "
        f"{'then runs, ' * (scores.method.repeats > 1)}then models."
    )
    if nominal := [each.name for each in categories if each.measurement == "nominal"]:
        yield f"Nominal categories ({'; '.join(nominal)}) are not part of it."
    counts = {status: int(scores.table.has_status(status).sum()) for status in STATUSES[1:]}
    excluded = f", {counts['excluded']:,} were excluded" if counts["excluded"] else ""
    yield (
        f"Of {counted(sum(counts.values()), 'judgment')}, {counts['not-applicable']:,} were not "
        f"applicable{excluded} and {counts['failed']:,} failed; these do not enter the index."
    )


def _reliability(scores: Published) -> Iterator[str]:
    agreement, method = scores.agreement, scores.method
    if len(method.panel) < 2:
        yield "With one model, agreement between models could not be measured on this corpus."
    else:
        yield (
            f"Over all rated units{' in the first run' * (method.repeats > 1)}, agreement between "
            "the models (Krippendorff's α, averaged over categories) was "
            f"{_estimate(agreement.alpha, agreement.interval)}."
        )
    certificate = method.codebook.certificate
    used = scores.scoring.method.codebook  # pseudonyms can change the published wording
    yield certificate_sentence(used.model_copy(update={"certificate": certificate}))
    if certificate and certificate.wording == used.wording:
        if method.outside_certificate:
            yield "No certificate covers the present scores."
            yield from method.outside_certificate
        else:
            yield "The present scores lie within that scope, which concerns reliability only."


def _validity(scores: Published) -> Iterator[str]:
    found = scores.validation
    if not found or not (found.proxy or found.human):
        yield "Validity was not checked against human codes or an independent judge."
        return
    if proxy := found.proxy:
        yield (
            f"Over {counted(proxy.ensemble.n, 'discussion')}"
            f"{' outside the drafting part' * bool(found.left_out)}, Spearman's "
            f"ρ between the index and the ratings of three-turn exchanges by an independent model "
            f"({scores.redaction.model(proxy.judge)}) was "
            f"{_estimate(proxy.ensemble.rho, proxy.ensemble.interval)}."
        )
    if not (human := found.human):
        yield "The scores were not compared with human codes."
        return
    matches = [
        f"{each.name}, α = {figure(each.ensemble.alpha)} and ρ = "
        f"{figure(each.ensemble.correlation.rho)} (word count: ρ = "
        f"{figure(each.words.correlation.rho)})"
        for each in human.categories.values()
    ]
    yield (
        f"Against the codes of {counted(len(human.coders), 'coder')} on "
        f"{counted(human.units, 'unit')}, the ensemble's agreement was: {'; '.join(matches)}."
    )
    if human.includes_tuning:
        yield "Some of these codes may have been used in revising the codebook."


def _estimate(value: float | None, interval: Interval | None) -> str:
    return figure(value) + (f" (95% interval {span(interval)})" if interval else "")


def _listed(items: Sequence[str], between: str = ", ") -> str:
    if between != ", " or len(items) < 2:
        return between.join(items)
    return f"{between.join(items[:-1])} and {items[-1]}"
