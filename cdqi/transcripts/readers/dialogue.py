"""Plain transcripts, in which each turn opens with its speaker's name."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cdqi.transcripts.documents import Document
from cdqi.transcripts.draft import Draft
from cdqi.transcripts.lines import Line
from cdqi.transcripts.readers import labels as ways
from cdqi.transcripts.readers.cast import Cast
from cdqi.transcripts.readers.labels import LAYOUT, Label, Labels
from cdqi.transcripts.refusals import RELABEL_REMEDY
from cdqi.transcripts.stage_notes import without_notes
from cdqi.wording import counted

# Formatting is better evidence than punctuation, so it wins even when it finds somewhat fewer.
MARKED_PREFERENCE = 1.5
MAX_SPEAKERS_ALL_ONCE = 4


def is_settings(document: Document) -> bool:
    lines = [line for line in document.opening.split("\n") if line.strip()]
    nested = [x for x in lines if x[0] in " -" and LAYOUT["settings_line"].match(x)]
    return len(nested) * 4 > len(lines)


def recognises(document: Document) -> bool:
    return bool(document.text)


def read(document: Document) -> list[Draft]:
    lines = document.lines
    texts = [line.text for line in lines]
    plain, unread = _unformatted_labels(texts)
    run_ons = ways.run_ons(plain, texts)
    plain = {i: label for i, label in plain.items() if i not in run_ons}
    marked = (
        max(ways.by_style(lines), ways.by_lead(lines), key=len) if document.styled_lines else {}
    )
    is_marked = len(marked) * MARKED_PREFERENCE >= len(plain)
    labels = _with_unmarked(marked, plain) if is_marked else plain
    if len(labels) < 2:
        return []

    draft = Draft(metadata=LAYOUT.extract("metadata", "\n".join(texts[: min(labels)])))
    cast = Cast()
    for i, line in enumerate(lines):
        if label := labels.get(i):
            below = texts[i + 1] if i + 1 < len(texts) else ""
            if not label.text and LAYOUT["aside_line"].match(below):
                label = label._replace(aside=label.aside + below)
            draft.start_turn(cast.speaker(label), without_notes(label.text, draft))
        elif _is_unspoken(line, is_marked and not draft.awaits_speech):
            draft.skip(line.text)
        else:
            draft.add(without_notes(line.text, draft))
    if is_marked:
        leads = ((i, x.lead) for i, x in enumerate(lines) if x.lead not in ("", x.text))
        unread = {i: Label(lead) for i, lead in leads}
    unread = {i: label for i, label in unread.items() if i not in labels}
    draft.warnings.extend(_doubts(lines, labels, unread))
    draft.warnings.extend(_cut_off_doubt([x for i, x in run_ons.items() if i not in labels]))
    return [draft]


def unnamed_warning(names: set[str]) -> Iterator[str]:
    if sum(bool(LAYOUT["numbered_speaker"].match(name)) for name in names) * 2 > len(names):
        yield (
            "The speakers have numbers and no names. Software told their voices apart, so check "
            "figures by speaker, and name them with a speakers table."
        )


def _unformatted_labels(texts: Sequence[str]) -> tuple[Labels, Labels]:
    """The kind of label that fits best, and the other lines that open like a label."""
    by_colon, unread = ways.by_colon(texts)
    plain = max(by_colon, ways.by_time(texts), key=_evidence)
    if len(plain) * 2 < len(texts):
        plain = max(plain, ways.by_dash(texts), ways.by_stop(texts), key=_evidence)
        by_line, maybe_names = ways.by_line(texts)
        if plain is not by_colon:
            unread = by_colon
        if len(by_line) > len(plain):
            plain, unread = by_line, maybe_names
    return plain, unread


def _evidence(labels: Labels) -> tuple[bool, int]:
    """One name alone, however often it comes, may be a word such as "Time"."""
    return len({label.name for label in labels.values()}) > 1, len(labels)


def _with_unmarked(marked: Labels, plain: Labels) -> Labels:
    """Typists forget the formatting now and then, so a known name counts without it."""
    known = {label.name.casefold() for label in marked.values()}
    return {
        i: label
        for i, label in plain.items()
        if label.name.casefold() in known or ways.is_described(label)
    } | marked


def _is_unspoken(line: Line, is_bold_a_heading: bool) -> bool:
    is_all_bold = is_bold_a_heading and line.lead == line.text and line.text[-1] not in ".!?"
    is_note = LAYOUT["note"].match(line.text) or LAYOUT["procedure"].match(line.text)
    return line.is_heading or is_all_bold or bool(is_note)


def _cut_off_doubt(run_ons: Sequence[Label]) -> Iterator[str]:
    """A new sentence after the name may be someone cutting in, and no wrapped line."""
    if names := [label.name for label in run_ons if not label.text[:1].islower()]:
        yield (
            f"{counted(len(names), 'name')} in the middle of a sentence, such as '{names[0]}', "
            "stayed in the speech. If someone cuts in there, end the line above with a dash."
        )


def _doubts(lines: Sequence[Line], labels: Labels, unread: Labels) -> Iterator[str]:
    counts = Counter(label.name.casefold() for label in labels.values())
    once = [label.name for label in labels.values() if counts[label.name.casefold()] == 1]
    if len(once) * 2 > len(counts) and len(lines) > 3 * len(labels):
        yield (
            f"Most speakers ({', '.join(once[:3])}) appear once, and most lines name none. "
            "Check that these are people and not headings."
        )
    elif len(once) == len(labels) > MAX_SPEAKERS_ALL_ONCE and not any(
        x.aside for x in labels.values()
    ):
        yield (
            f"No speaker ({', '.join(once[:3])}) appears twice. "
            "Check that these are people and not headings."
        )
    first = min(labels)
    passed = [label.name for i, label in unread.items() if i > first]
    if len(passed) * 5 > len(labels) and len(passed) > 1:
        yield (
            f"{len(passed)} lines that open like '{passed[0]}' were read as speech, not as a new "
            f"speaker. If they are speakers, {RELABEL_REMEDY}"
        )
    speech = [line.text for i, line in enumerate(lines) if i > first and i not in labels]
    examined = Counter(x[1] for x in map(LAYOUT["question_or_answer"].match, speech) if x)
    if len(examined) > 1:
        yield (
            f"{examined.total()} lines open with 'Q.' or 'A.', and were read as the last named "
            "speaker's. Put the questioner's or the witness's name in place of each."
        )
    yield from ways.missed(speech, [label.name for label in labels.values()])
    yield from unnamed_warning(set(counts))
