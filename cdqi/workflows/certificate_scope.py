"""How a use of a codebook differs from the one that was certified."""

from collections.abc import Iterable

from cdqi.languages import language_name
from cdqi.store.scorings import Method


def outside_certificate(method: Method, languages: Iterable[str]) -> tuple[str, ...]:
    codebook, certificate = method.codebook, method.codebook.certificate
    if certificate is None:
        return ("The codebook has no certificate.",)
    if certificate.wording != codebook.wording:
        return ("The codebook's wording has changed since its certificate.",)
    notes = []
    if certificate.verdict != "reached":
        notes.append(f"The codebook's run ended {certificate.verdict}, so it is not certified.")
    if set(certificate.panel) != set(method.panel):
        notes.append(f"It was measured with another panel: {', '.join(certificate.panel)}.")
    if method.unit != "segment" or certificate.segment_words != method.segment_words:
        notes.append(f"It was measured on segments of up to {certificate.segment_words:,} words.")
    if certificate.mode != method.mode:
        notes.append(f"It was measured in {certificate.mode} mode.")
    if new := sorted(set(languages) - {*certificate.languages, "und"}):
        notes.append(f"It was not measured on {' or '.join(map(language_name, new))}.")
    if certificate.calibrated and not codebook.calibration:
        notes.append("It was measured with cut points that the file no longer has.")
    return tuple(notes)
