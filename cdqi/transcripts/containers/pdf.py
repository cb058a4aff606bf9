"""The paragraphs of a PDF, without its running heads, page numbers and broken words."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from cdqi.errors import InputError
from cdqi.text import is_unspaced
from cdqi.transcripts.containers.typesetting import restore_words
from cdqi.transcripts.lines import Line

if TYPE_CHECKING:
    from pypdf import PageObject, PdfReader

MAX_PAGES = 1000
SMALLEST_LEGIBLE_POINTS = 1.5
EDGE_LINES = 3
FULL_LINE = 0.75  # of the usual length; a shorter line ends its paragraph

OCR_REMEDY = "Run it through OCR (ocrmypdf, for example) and add the result."
_BOLD_FONT = re.compile(r"(?i)bold|black|heavy|demi|cmbx")
_SENTENCE_END = re.compile(r"""[.!?:。！？…)\]—–]["'”’»」]?\Z""")
_LINE_NUMBER = re.compile(r"\A(\d{1,2})(?:\s+|\Z)")


@contextmanager
def opened_pdf(data: bytes, name: str) -> Iterator[PdfReader]:
    """The PDF, if it is within the limit. Damage met while reading it is refused too."""
    from pypdf import PasswordType, PdfReader

    logger = logging.getLogger("pypdf")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(data))
        # Files that only forbid printing or editing open with an empty password.
        if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
            raise InputError(
                f"{name} is encrypted. Open it with its password, save a copy without one, and "
                "add the copy."
            )
        if len(reader.pages) > MAX_PAGES:
            raise InputError(
                f"{name} has {len(reader.pages):,} pages; the limit is {MAX_PAGES:,}. Split it."
            )
        yield reader
    except InputError:
        raise
    except Exception as error:  # pypdf meets damage with KeyError, TypeError and more
        raise InputError(
            f"{name} is corrupt or is not a PDF. Download it again, or save its text as .txt."
        ) from error
    finally:
        logger.setLevel(level)


def read_pdf_lines(data: bytes, name: str) -> tuple[list[Line], list[str]]:
    """A line for each paragraph, and warnings about the pages."""
    with opened_pdf(data, name) as reader:
        pages = [_without_line_numbers(_printed_lines(page)) for page in reader.pages]
    pages = _without_furniture(pages)
    blank = sum(not page for page in pages)
    if blank * 2 > len(pages) or not pages:
        raise InputError(
            f"{name} looks scanned: {blank} of its {len(pages)} pages hold no text. {OCR_REMEDY}"
        )
    warnings = []
    if blank > max(2, len(pages) / 10):
        warnings.append(
            f"{blank} of the {len(pages)} pages hold no text, and may be scans. {OCR_REMEDY}"
        )

    paragraphs = list(_paragraphs(_with_full_stops([line for page in pages for line in page])))
    restored = restore_words([part for x in paragraphs for part in (x.text, x.lead)])
    texts = [text.replace("\n", "" if is_unspaced(text) else " ") for text in restored]
    lines = [Line(text, lead=lead) for text, lead in zip(texts[::2], texts[1::2], strict=True)]
    return lines, warnings


def _printed_lines(page: PageObject) -> list[Line]:
    lines = [Line("")]

    def collect(text: str, frame: Any, matrix: Any, font: Any, size: float) -> None:
        scale = max(map(abs, matrix[:4])) * max(map(abs, frame[:4]))
        is_bold = _BOLD_FONT.search(str((font or {}).get("/BaseFont", "")))
        for number, piece in enumerate(text.split("\n")):
            if number:
                lines.append(Line(""))
            # Typesetters hide bookmarks in type too small to see. A longer piece may start with
            # one and go on in legible type, which pypdf does not report.
            if len(piece.split()) != 1 or abs(size) * scale >= SMALLEST_LEGIBLE_POINTS:
                last = lines[-1]
                leads = last.lead == last.text and (is_bold or not piece.strip())
                lines[-1] = Line(last.text + piece, lead=last.lead + piece if leads else last.lead)

    page.extract_text(visitor_text=collect)
    return [Line(x.text.strip(), lead=x.lead.strip()) for x in lines if x.text.strip()]


def _without_line_numbers(page: list[Line]) -> list[Line]:
    """Court reporters and many US legislatures number each page's lines from 1."""
    numbers = [int(found[1]) for line in page if (found := _LINE_NUMBER.match(line.text))]
    if len(numbers) < max(10, len(page) * 0.8) or not set(range(1, 11)) <= set(numbers):
        return page

    def cut(text: str) -> str:
        return _LINE_NUMBER.sub("", text)

    return [Line(cut(line.text), lead=cut(line.lead)) for line in page if cut(line.text)]


def _without_furniture(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Drops the lines that recur at the top or bottom of pages and seldom anywhere else."""
    shapes = [[re.sub(r"\d+", "0", line.text).casefold() for line in page] for page in pages]
    at_edge = Counter(x for page in shapes for x in {*page[:EDGE_LINES], *page[-EDGE_LINES:]})
    anywhere = Counter(shape for page in shapes for shape in page)
    often = max(2, len(pages) // 3)  # left and right pages often carry different heads
    furniture = {
        shape
        for shape, count in at_edge.items()
        if count >= often
        and (shape == "0" or anywhere[shape] <= 1.25 * count + 1)
        and not re.search(r"\D[:：](?!\d)|\A\D*[.?!]\Z", shape)  # so may a label, or "Yes."
    }
    return [
        [
            line
            for at, (line, shape) in enumerate(zip(page, page_shapes, strict=True))
            if shape not in furniture or EDGE_LINES <= at < len(page) - EDGE_LINES
        ]
        for page, page_shapes in zip(pages, shapes, strict=True)
    ]


def _with_full_stops(lines: list[Line]) -> list[Line]:
    """Some fonts give no character for the full stop. It shows by where the gaps fall."""
    text = "\n".join(line.text for line in lines)
    gaps = len(re.findall(r"\w\ufffd", text))
    if len(re.findall(r"\w\ufffd[”’)]?(?:\n| +[A-Z“])", text)) <= 0.8 * gaps:
        return lines
    return [Line(x.text.replace("\ufffd", "."), lead=x.lead.replace("\ufffd", ".")) for x in lines]


def _paragraphs(lines: list[Line]) -> Iterator[Line]:
    """Lines that run on are joined, with their line ends kept for mending the broken words."""
    lengths = sorted(len(line.text) for line in lines)
    full = FULL_LINE * lengths[3 * len(lengths) // 4]
    group = lines[:1]
    for line in (*lines[1:], None):
        if line is not None and _runs_on(group[-1], line, full):
            group.append(line)
            continue
        leading = next((i for i, x in enumerate(group) if x.lead != x.text), len(group))
        lead = "\n".join(x.lead for x in group[: leading + 1])
        yield Line("\n".join(x.text for x in group), lead=lead)
        group = [line] if line else []


def _runs_on(last: Line, line: Line, full: float) -> bool:
    if re.search(r"\w[-‐\xad]\Z", last.text) and line.text[0].islower():
        return True
    if last.lead == last.text and line.lead and last.text.count("(") > last.text.count(")"):
        return True  # a long label, wrapped
    if line.lead:
        return last.lead == last.text and len(last.text) >= full and line.lead == line.text
    if line.text[0].islower() and not _SENTENCE_END.search(last.text):
        return True
    opens_turn = re.match(r"[○◯]|(?:[^\W\d_][\w.'’-]* ?){1,4}+[:：](?!\d)", line.text)
    return len(last.text) >= full and not _SENTENCE_END.search(last.text) and not opens_turn
