"""The first screen: the verdict, the evidence for it, and what is still to do."""

from dataclasses import dataclass

from cdqi.codebooks.schema import Certificate
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.rendering import render
from cdqi.tools.decision import PAPER_ALPHAS
from cdqi.tools.judgment import tabulate
from cdqi.tools.reliability import measure_reliability
from cdqi.wording import counted, figure

_VERDICTS = {
    "reached": "The models agree on unseen text, and the codebook is certified as reliable.",
    "not-reached": "The codebook did not pass the test of reliability, and is not certified.",
    "insufficient-data": "There was too little unseen text to tell if the codebook is reliable.",
}


@dataclass(frozen=True)
class Step:
    command: str
    purpose: str


def overview_page(found: Findings) -> str:
    certificate, outcome = found.certificate, found.run.outcome if found.run else None
    priced = [each.dollars for each in found.spending if each.dollars is not None]
    return render(
        "overview",
        found.redaction,
        found=found,
        verdict=_verdict(found),
        alpha=certificate and sealed_alpha(certificate),
        raw_alpha=_raw_alpha(found),
        paper_alphas=PAPER_ALPHAS,
        reasons=outcome.reasons if outcome else (),
        cost=sum(priced),
        unpriced=len(priced) < len(found.spending),
        steps=_missing_steps(found),
    )


def sealed_alpha(certificate: Certificate) -> str:
    """Two decimals could round a miss up to the threshold, or a pass down from it."""
    close = certificate.alpha is not None and abs(certificate.alpha - certificate.threshold) < 0.01
    return figure(certificate.alpha, 4 if close else 2)


def _verdict(found: Findings) -> str:
    if found.certificate:
        return _VERDICTS[found.certificate.verdict]
    if found.codebook and found.codebook.certificate:
        return "The codebook was edited after its test, so its reliability is not known."
    if found.codebook:
        return "These scores come from a codebook that has not been tested on unseen text."
    if found.analysed:
        traced = counted(len(found.analysed), "discussion")
        return f"Arguments were traced in {traced}. No codebook has been tested yet."
    return f"This study has {counted(len(found.fields), 'transcript')}, and no tested codebook yet."


def _raw_alpha(found: Findings) -> str | None:
    certificate, codebook, run = found.certificate, found.codebook, found.run
    if not (certificate and certificate.calibrated and codebook and run):
        return None
    sealed = found.study.runs.judgments(run, "sealed")
    stated = tabulate(sealed, codebook.categories, certificate.panel, stated=True)
    return figure(measure_reliability(stated).alpha)


def _missing_steps(found: Findings) -> list[Step]:
    validation, dynamics = found.validation, found.dynamics
    induce = "cdqi induce --from CODEBOOK" if found.codebook else "cdqi induce"
    paused = set(found.study.runs.names()) - set(found.runs)
    steps = [
        (not found.fields, "cdqi add FOLDER", "Add transcripts."),
        (not found.certificate, induce, "Test a codebook's reliability on sealed text."),
        (
            paused,
            "cdqi review",
            "Reopen a paused run, or repeat the command that began it to finish it.",
        ),
        (not found.scores, "cdqi score", "Give each discussion its C-DQI."),
        (
            not (validation and validation.human),
            "cdqi validate --human FILE",
            "Hold the scores against people's codes. To collect some, run cdqi code.",
        ),
        (
            not (validation and validation.proxy),
            "cdqi validate --judge MODEL",
            "Hold the scores against an independent judge.",
        ),
        (not found.comparison, "cdqi compare", "Compare two codebooks, after scoring with each."),
        (
            not dynamics or dynamics.method.detect_only,
            "cdqi dynamics",
            "Trace arguments, narratives and the intensity of deliberation.",
        ),
        (
            dynamics and not dynamics.comparison,
            "cdqi dynamics --against FOLDER",
            "Compare argument dynamics with another corpus.",
        ),
    ]
    return [Step(command, why) for missing, command, why in steps if missing]
