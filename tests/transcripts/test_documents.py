"""Web pages, Word files and PDFs. The meetings and the people in them are invented."""

import gzip
import io

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from cdqi.errors import InputError
from cdqi.transcripts.containers.web_page import read_page_lines

TURNS = [("Ana Reed", "Order."), ("Ben Lund", "I object."), ("Ana Reed", "Why?"), ("Cy", "Cost.")]


def said(transcript):
    return [(turn.speaker, turn.text) for turn in transcript.turns]


@pytest.mark.parametrize(
    "turn",
    [
        "<p>{}: {}</p>",
        "{}: {}<br>",
        "<p><b>{}</b> {}</p>",
        "<p><strong>{}.</strong>&nbsp;—\n {}</p>",
        "<p><b><a href='#'>{}</a></b> (North (East)) (Lab):</p><p>{}</p>",
        "<div><span class='speaker-name'>{}</span></div><div>{}</div>",
        "<h3>{}</h3><p>{}</p>",
        "<p class='who'>{}</p><p>{}</p>",
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        "<table><tr><td><p>{}</p></td><td>{}</td></tr></table>",
    ],
)
def test_labels_on_web_pages(read, turn):
    body = "".join(turn.format(*each) for each in TURNS[:2]) + "<h2>Second Item</h2>"
    body += "".join(turn.format(*each) for each in TURNS[2:])
    page = (
        "<!DOCTYPE html><html><head><title>A: b</title></head><body><nav>Menu: Home</nav>"
        f"<script>x: 1</script>{body}<footer>Contact: us</footer></body></html>"
    )
    assert said(read(page)) == TURNS


@given(
    st.lists(st.sampled_from(["<p>", "</p>", "<b>", "</b>", "<div>", "<br>", "<td>", " w ", " é "]))
)
def test_no_word_of_a_page_is_lost_or_repeated(pieces):
    lines = read_page_lines("<html><body>" + "".join(pieces))
    assert " ".join(x.text for x in lines).split() == [x.strip() for x in pieces if "<" not in x]


def test_a_deeply_nested_page_is_read_to_its_end(read):
    assert len(read("<html>" + "<div>Ana: Yes.<div>Ben: No." * 1500).turns) == 3000


@pytest.mark.parametrize("way", ["bold", "character style", "paragraph style", "table"])
def test_labels_in_word_files(read, way):
    document = docx.Document()
    document.styles.add_style("Who", 1)
    document.styles.add_style("Speaker Name", 2)
    for number, (name, text) in enumerate(TURNS):
        document.add_heading(f"Item {number}")
        if way == "paragraph style":
            document.add_paragraph(name, "Who")
            document.add_paragraph(text)
        elif way == "table":
            row = document.add_table(1, 2).rows[0]
            row.cells[0].text, row.cells[1].text = name, text
        else:
            paragraph = document.add_paragraph()
            paragraph.add_run(name, None if way == "bold" else "Speaker Name").bold = way == "bold"
            paragraph.add_run(f"\t{text}")
    document.save(data := io.BytesIO())
    assert said(read(data.getvalue())) == TURNS


def pdf(*pages):
    """Text before a bar is set in bold."""
    writer = PdfWriter()

    def entries(**values):
        return DictionaryObject(
            {
                NameObject(f"/{k}"): NameObject(x) if isinstance(x, str) else x
                for k, x in values.items()
            }
        )

    fonts = entries(
        R=entries(Subtype="/Type1", BaseFont="/Times-Roman"),
        B=entries(Subtype="/Type1", BaseFont="/Times-Bold"),
    )
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = entries(Font=fonts)
        shown = (
            f"BT 50 {780 - 20 * n} Td /B 11 Tf ({bold}) Tj /R 11 Tf ({plain}) Tj ET"
            for n, (bold, _, plain) in enumerate(line.rpartition("|") for line in lines)
        )
        (stream := StreamObject()).set_data("\n".join(shown).encode())
        page.replace_contents(stream)
    writer.write(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("mark", [":", ".|"])
def test_a_pdf_loses_its_running_heads_and_broken_words(read, mark):
    bodies = [
        [f"Ana Reed{mark} Order.", f"Ben Lund{mark} I object, because the harbour com-"],
        ["mittee has not yet seen any of the accounts of the", "Ferry League."],
        [f"Ana Reed{mark} Noted."],
    ]
    pages = (["Harbour Board, 4 March", *body, f"- {n} -"] for n, body in enumerate(bodies, 1))
    speech = "I object, because the harbour committee has not yet seen any of the accounts of the"
    assert said(read(pdf(*pages))) == [
        ("Ana Reed", "Order."), ("Ben Lund", f"{speech} Ferry League."), ("Ana Reed", "Noted."),
    ]  # fmt: skip


def test_numbered_lines_lose_their_numbers(read):
    lines = [f"{n} {name}: {text}" for n, (name, text) in enumerate(TURNS * 3, 1)]
    assert said(read(pdf(lines))) == TURNS * 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pdf([], []), "looks scanned"),
        (b"%PDF-1.7 broken", "corrupt"),
        (gzip.compress(b"Ana: Yes."), "Unpack it"),
        ('[{"a": ' * 300 + "1" + "}]" * 300, "deeper than the limit of 500"),
        ('{"a": 1}\n{"a": }', "not valid JSON .line 2"),
        ('{"a": ' + "9" * 5000 + "}", "number is too long"),
        ('[{"kind": "Listing"}]', "no list of objects with the keys speaker and text"),
    ],
    ids=lambda value: value[:10] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_file_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"sample.txt.*{message}"):
        read(content)
