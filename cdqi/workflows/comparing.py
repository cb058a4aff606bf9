"""From the names of stored scorings to a saved comparison."""

from collections.abc import Sequence

from cdqi.errors import InputError
from cdqi.models.embeddings import Embedder
from cdqi.models.spec import parse_model
from cdqi.store.scorings import Scoring
from cdqi.store.study import StudyStore
from cdqi.tools.spearman import FEWEST_PAIRS
from cdqi.wording import counted
from cdqi.workflows.category_overlap import category_overlap
from cdqi.workflows.comparison import KIND, VERSUS, CategoryOverlap, Comparison
from cdqi.workflows.held_out import was_tuned_here
from cdqi.workflows.independence import Independence
from cdqi.workflows.proxy_result import PROXY, Proxy
from cdqi.workflows.scoring_names import edited_since, find_scoring
from cdqi.workflows.side_by_side import Entry, side_by_side

MOST_SCORINGS = 12


def compare(study: StudyStore, names: Sequence[str], *, by_meaning: bool = False) -> Comparison:
    """With no names, all of the study's scorings but its samples."""
    entries = [Entry(s.name, s.method, study.scorings.table(s)) for s in _chosen(study, names)]
    rated, drafting = [each.rated for each in entries], set(study.corpus.ids("drafting"))
    common = set.intersection(*rated)
    if not (shared := sorted(common - drafting)):
        raise InputError(
            f"{' and '.join(each.name for each in entries)} have no scored transcript in common "
            "outside the drafting part. Run `cdqi score` with each codebook on the same corpus."
        )
    proxy = _independent_proxy(study, entries)
    means = {id_: m for id_, m in proxy.means.items() if m is not None} if proxy else {}
    figures = side_by_side(entries, shared, means)
    codebooks = {each.name: each.method.codebook for each in entries if len(entries) > 1}
    overlap = category_overlap(codebooks, Embedder() if by_meaning else None)
    notes = []
    if drafted := len(common & drafting):
        notes.append(f"Left out, as the drafting part: {counted(drafted, 'transcript')}.")
    if partly := len(set.union(*rated) - common):
        notes.append(f"Left out, as not scored by all: {counted(partly, 'transcript')}.")
    notes += _method_notes(study, entries, shared, overlap)
    notes += _proxy_notes(proxy, len(figures.proxy_means), len(shared))
    comparison = Comparison(
        name=VERSUS.join(each.name for each in entries),
        transcripts=shared,
        proxy_judge=proxy.judge if proxy and figures.proxy_means else None,
        matched_by="meaning" if by_meaning else "words",
        categories=overlap,
        notes=notes,
        **vars(figures),
    )
    study.results.save(KIND, comparison.name, comparison)
    return comparison


def _chosen(study: StudyStore, names: Sequence[str]) -> list[Scoring]:
    stored = sorted(study.scorings.names())
    unsampled = [name for name in stored if not study.scorings.find(name).method.precision]
    wanted: Sequence[str | None] = names or unsampled or stored or [None]
    if len(wanted) > MOST_SCORINGS:
        raise InputError(
            f"At most {MOST_SCORINGS} sets of scores can be compared at once. Name some of: "
            f"{', '.join(study.scorings.names())}."
        )
    scorings = [find_scoring(study, name) for name in wanted]
    found = [each.name for each in scorings]
    if twice := [name for name in found if found.count(name) > 1]:
        raise InputError(f"The scores {twice[0]} are named twice. Name each once.")
    return scorings


def _method_notes(
    study: StudyStore, entries: Sequence[Entry], shared: list[str], overlap: list[CategoryOverlap]
) -> list[str]:
    notes = []
    if len(entries) == 1:
        notes.append("Score another codebook to see differences and shared categories.")
    aspects: dict[str, set[object]] = {
        "panel": {frozenset(each.method.panel) for each in entries},
        "unit": {(each.method.unit, each.method.segment_words) for each in entries},
        "mode": {each.method.mode for each in entries},
    }
    if differing := [aspect for aspect, values in aspects.items() if len(values) > 1]:
        notes.append(
            f"These scores differ in {' and '.join(differing)}, so a difference need not be due "
            "to the codebook."
        )
    for entry in entries:
        codebook, table = entry.method.codebook, entry.within(shared).table
        revised = any(change.alpha_after is not None for change in codebook.history)
        if (
            revised
            and was_tuned_here(study, codebook)
            and {*shared} & {*study.corpus.ids("tuning")}
        ):
            notes.append(
                f"{entry.name} was revised on some of these transcripts, so its figures here are "
                "optimistic. Report its sealed α."
            )
        notes += edited_since(study, study.scorings.find(entry.name))
        if entry.method.precision:
            notes.append(
                f"{entry.name} is a sample, with often one segment of a discussion. That lowers "
                "its figures by discussion and its correlation with the proxy."
            )
        if codebook.calibration:
            notes.append(f"{entry.name} has calibrated levels from its in-process models.")
        if failed := int(table.has_status("failed").sum()):
            notes.append(f"{entry.name} lacks {counted(failed, 'failed judgment')}.")
        if entry.method.repeats > 1:
            notes.append(f"The agreement of {entry.name} is that of its first run.")
    if len({each.method.codebook.language for each in entries}) > 1 and any(
        each.status == "unknown" for each in overlap
    ):
        notes.append(
            "Categories in different languages cannot be matched by their words. --by-meaning "
            "matches them with an embedding model."
        )
    return notes


def _independent_proxy(study: StudyStore, entries: Sequence[Entry]) -> Proxy | None:
    """The latest whose judge is on none of the panels."""
    panels = [Independence(study, each.method.panel) for each in entries]
    for judge in reversed(study.results.names(PROXY)):
        if not any(panel.twin(parse_model(judge)) for panel in panels):
            return study.results.load(PROXY, Proxy, judge)
    return None


def _proxy_notes(proxy: Proxy | None, covered: int, shared: int) -> list[str]:
    notes = []
    if proxy is None:
        notes.append(
            "Validity is not compared: no judge from outside these panels has given proxy scores. "
            "Run `cdqi proxy --judge MODEL`."
        )
    elif covered < max(shared, FEWEST_PAIRS):
        notes.append(
            f"The proxy covers {covered:,} of {counted(shared, 'transcript')}"
            f"{f', and a correlation needs {FEWEST_PAIRS}' * (covered < FEWEST_PAIRS)}."
        )
    return notes
