"""The ways in which a plain transcript can mark who speaks. Each finds labels by line number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cdqi.text import count_words, is_unspaced
from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import Line
from cdqi.transcripts.refusals import RELABEL_REMEDY
from cdqi.wording import counted

LAYOUT = load_layout("dialogue")
MAX_NAME_WORDS = 6
MAX_UNCASED_NAME_WORDS = 3
MAX_MARKED_LABEL_WORDS = 25
MAX_REPEATS_AS_SPEECH = 2
MAX_JOINING_WORD_LETTERS = 3  # "w", "og", "und"
WRAPPED_SHARE = 0.1  # of the lines open in lower case
FULL_LINE_SHARE = 0.7  # of the upper quartile of line lengths

_DASH = re.compile(r"[ .][–—-] ")


class Label(NamedTuple):
    name: str
    text: str = ""  # the speech that follows on the same line
    aside: str = ""  # what stands in brackets or after a comma
    time: str = ""
    is_numbered: bool = False  # as a question is


Labels = dict[int, Label]


def by_colon(texts: Sequence[str]) -> tuple[Labels, Labels]:
    """`Name: text`. Gives the labels, and the lines that open like one with what is no name."""
    with_colon = [(i, x) for i, x in enumerate(texts) if ":" in x or "：" in x]
    found = _matches("label", with_colon)
    names = _speaker_names(label.name for label in found.values())
    labels = {i: label for i, label in found.items() if label.name.casefold() in names}
    stand_alone = sum(not label.text for label in labels.values()) * 2 > len(labels)
    for i, label in _matches("long_label", (x for x in with_colon if x[0] not in labels)).items():
        is_alone = stand_alone and not label.text
        if (label.aside and label.name.casefold() in names) or _is_long_label(label, is_alone):
            labels[i] = label
    if sum(label.name.isupper() for label in labels.values()) * 2 > len(labels):
        labels = _matches("capitals_label", with_colon) | labels
    return labels, {i: label for i, label in found.items() if i not in labels}


def _is_long_label(label: Label, is_alone: bool) -> bool:
    """An office, or a questioner after a number. Lists in speech look alike, so it needs proof."""
    words = label.name.split()
    if len(words) < 2 or not words[-1][0].isupper():
        return False
    is_title = is_capitalised(" ".join(x for x in words if len(x) > MAX_JOINING_WORD_LETTERS))
    if is_alone and is_title and not label.is_numbered:
        return bool(label.aside) or (len(words) > MAX_NAME_WORDS and words[-2][0].isupper())
    return is_title and is_described(label)


def is_described(label: Label) -> bool:
    """Whether the label gives a party, or an office and its holder."""
    if LAYOUT["minister"].match(label.name) or LAYOUT["chair"].match(label.name):
        return bool(label.aside)
    if LAYOUT["member_aside"].search(label.aside):
        return True
    return any(LAYOUT["party"].match(x) or LAYOUT["minister"].match(x) for x in asides(label))


def asides(label: Label) -> list[str]:
    return [x for x in map(str.strip, re.split(r"[,;()（）—]", label.aside)) if x]


def by_line(texts: Sequence[str]) -> tuple[Labels, Labels]:
    """A name alone on its line, as in Hansard's text. Also gives the lines that may be names.

    Headings look the same, so the file must show a chair, and members with their parties.
    """
    found = _matches("bare_label", enumerate(texts))
    found = {i: label for i, label in found.items() if is_capitalised(label.name)}
    described = {label.name for label in found.values() if is_described(label)}
    chairs = {label.name for label in found.values() if LAYOUT["chair"].match(label.name)}
    if not chairs or len(described) < 2:
        return {}, {}
    holders = {x for label in found.values() if label.name in described for x in asides(label)}
    known = described | chairs | holders
    # Later labels may keep only the title and surname: "Mr Reed" for "Mr Ben Reed".
    known |= {f"{name.split()[0]} {name.split()[-1]}" for name in known}
    labels = {
        i: label
        for i, label in found.items()
        if label.name in known or LAYOUT["titled_name"].match(label.name)
    }
    return labels, {i: label for i, label in found.items() if i not in labels}


def by_time(texts: Sequence[str]) -> Labels:
    """`Name [10:00]` on a line of its own, as transcription services write it."""
    found = _matches("timed_label", ((i, x) for i, x in enumerate(texts) if ":" in x[-12:]))
    names = _speaker_names(label.name for label in found.values())
    return {i: label for i, label in found.items() if label.name.casefold() in names}


def by_stop(texts: Sequence[str]) -> Labels:
    """`Mr. SMITH. text`, or `PRESIDENTE. text`: capitals or a title, and names that recur."""
    return _if_recurring(_matches("stopped_label", enumerate(texts)))


def by_dash(texts: Sequence[str]) -> Labels:
    """`President. – text` or `ANA REED (Fife) – text`. Lists look alike, but have no chair."""
    found = _matches("dashed_label", ((i, x) for i, x in enumerate(texts) if _DASH.search(x)))
    if not any(map(LAYOUT["chair"].match, {label.name for label in found.values()})):
        return {}
    names = _speaker_names(label.name for label in found.values())
    return _if_recurring({i: x for i, x in found.items() if x.name.casefold() in names})


def run_ons(labels: Labels, texts: Sequence[str]) -> Labels:
    """The labels in wrapped text that are a name seen once, in the middle of a sentence."""
    if sum(text[0].islower() for text in texts) <= WRAPPED_SHARE * len(texts):
        return {}
    counts = Counter(label.name.casefold() for label in labels.values())
    full_line = FULL_LINE_SHARE * sorted(map(len, texts))[len(texts) * 3 // 4]

    def is_unfinished(above: str) -> bool:
        return len(above) > full_line and (above[-1].islower() or above[-1] == ",")

    following = {i: labels[i] for i in sorted(labels)[1:] if is_unfinished(texts[i - 1])}
    if len(following) * 2 > len(labels):  # the file has no punctuation to go by
        return {}
    return {i: x for i, x in following.items() if counts[x.name.casefold()] == 1 and not x.aside}


def _if_recurring(found: Labels) -> Labels:
    found = {i: x for i, x in found.items() if not LAYOUT["not_a_name"].match(x.name)}
    counts = Counter(label.name for label in found.values())
    return found if len(counts) > 1 and max(counts.values()) > 1 else {}


def by_lead(lines: Sequence[Line]) -> Labels:
    """A bold name, or one in a character style for speakers, that opens its paragraph."""
    found = {
        i: (label, line)
        for i, line in enumerate(lines)
        if line.lead
        and line.text.startswith(line.lead)
        and (label := _marked_label(line.lead, line.text[len(line.lead) :]))
    }
    counts = Counter(label.name.casefold() for label, _ in found.values())
    inline = sum(bool(label.text) for label, _ in found.values())

    def is_label(i: int, label: Label, line: Line) -> bool:
        if counts[label.name.casefold()] > 1 or LAYOUT["closed_lead"].match(line.text):
            return not line.is_heading or counts[label.name.casefold()] > 1
        if label.text:  # unlike an emphasised word, a label does not run on into its sentence
            return not label.text[0].islower() and is_capitalised(label.name)
        # Alone on its line, a name seen once looks like a heading, but speech follows a name.
        precedes_speech = i + 1 < len(lines) and i + 1 not in found
        is_name = is_capitalised(label.name) and count_words(label.name) <= MAX_NAME_WORDS
        return inline * 2 < len(found) and precedes_speech and is_name and not line.is_heading

    labels = {i: label for i, (label, line) in found.items() if is_label(i, label, line)}
    return labels if max(counts.values(), default=0) > 1 or inline > 1 else {}


def by_style(lines: Sequence[Line]) -> Labels:
    """Paragraphs in a style, or a table's column, that holds nothing but names."""
    numbers: dict[str, list[int]] = defaultdict(list)
    for i, line in enumerate(lines):
        if line.style:
            numbers[line.style].append(i)
    labels: Labels = {}
    for style, members in numbers.items():
        found = {i: label for i in members if (label := _marked_label(lines[i].text, ""))}
        alone = sum(i + 1 < len(lines) and lines[i + 1].style != style for i in found)
        names = {label.name.casefold() for label in found.values()}
        recur = 1 < len(names) <= 0.8 * len(found) and all(map(is_capitalised, _names(found)))
        if alone >= 0.8 * len(members) and (recur or LAYOUT["label_style"].search(style)):
            labels |= found
    return labels


def missed(speech: Iterable[str], labels: Sequence[str]) -> Iterator[str]:
    """A warning of a label that no pattern found. It recurs, or is shaped like the others."""
    match = LAYOUT["possible_label"].match
    colons = (line for line in speech if ":" in line or "：" in line)
    openings = Counter(found["label"] for found in map(match, colons) if found)
    first_words = Counter(label.partition(" ")[0] for label in set(labels) if " " in label)
    prints_offices = sum(label.count(" ") > 1 for label in labels) * 2 > len(labels)
    for opening, count in openings.most_common():
        word, _, rest = opening.partition(" ")
        may_be_person = first_words[word] > 1 or opening.endswith("):")
        is_titled = may_be_person and is_capitalised(re.split("[,(]", rest)[0])
        # Speakers often open a point with one word and a colon.
        often = MAX_REPEATS_AS_SPEECH if rest else max(MAX_REPEATS_AS_SPEECH, len(labels) / 20)
        is_official = prints_offices and LAYOUT["ends_in_name"].search(opening)
        if is_titled or is_official or count > often:
            yield (
                f"'{opening}' opens {counted(count, 'line')} that cdqi read as speech. If it is a "
                f"speaker, {RELABEL_REMEDY}"
            )
            return


def _names(labels: Labels) -> set[str]:
    return {label.name.partition(",")[0] for label in labels.values()}


def is_capitalised(name: str) -> bool:
    words = [word for word in name.split() if not LAYOUT["name_particle"].match(word)]
    return bool(words) and not any(word.islower() for word in words)


def _matches(pattern: str, texts: Iterable[tuple[int, str]]) -> Labels:
    match = LAYOUT[pattern].match
    return {
        i: Label(
            x["name"],
            text[x.end() :],
            x["aside"] or "",
            x["time"] or x["late"] or "",
            text[0].isdigit() and not x["time"],
        )
        for i, text in texts
        if (x := match(text))
    }


def _marked_label(lead: str, rest: str) -> Label | None:
    """A label whose extent the formatting gives, so that it may be long and hold anything."""
    head = LAYOUT["marked_name"].match(lead)
    if not head or count_words(lead) > MAX_MARKED_LABEL_WORDS:
        return None
    name = head["name"].strip(" .,—–-")
    if LAYOUT["front_heading"].match(name) or LAYOUT["not_a_name"].match(name):
        return None
    _, colon, said = lead[head.end() :].partition(": ")
    if colon and not said[:1].isdigit():  # the bold type runs on into the speech
        return Label(name, said + rest)
    tail = LAYOUT["marked_tail"].match(lead[head.end() :] + rest)
    assert tail  # every part of it is optional
    return Label(name, tail.string[tail.end() :], tail["aside"] or "", tail["time"] or "")


def _speaker_names(candidates: Iterable[str]) -> set[str]:
    """The candidates that are names, case-folded."""
    spellings = Counter(candidates)
    counts: Counter[str] = Counter()
    for name, count in spellings.items():
        counts[name.casefold()] += count
    possible = [
        name
        for name in spellings
        if not LAYOUT["front_heading"].match(name) and not LAYOUT["not_a_name"].match(name)
    ]
    all_lower_case = not any(name[0].isupper() for name in possible)
    has_inverted = any("," in name and spellings[name] > 1 for name in possible)
    names = set()
    for name in possible:
        words, recurs = count_words(name), counts[name.casefold()] > 1
        is_short = words <= MAX_UNCASED_NAME_WORDS
        if LAYOUT["chorus"].match(name):
            is_name = True
        elif is_unspaced(name):
            is_name = words <= MAX_NAME_WORDS and not LAYOUT["unspaced_speech"].search(name)
        elif name.lower() == name.upper():  # a script without capitals
            is_name = is_short or (recurs and words <= MAX_NAME_WORDS)
        elif is_capitalised(name):
            is_name = recurs or (words <= MAX_NAME_WORDS and ("," not in name or has_inverted))
        else:
            is_name = (recurs and is_short) or (all_lower_case and words < 3)
        if is_name:
            names.add(name.casefold())
    return names
