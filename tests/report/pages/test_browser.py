"""The report and the server as a reader meets them, in headless Chromium."""

from urllib.parse import quote
from xml.etree import ElementTree

import pytest

from cdqi import Study
from cdqi.report.pages.site import MAIN_PAGES
from cdqi.wording import figure
from tests.debates import write_debates
from tests.report.pages.conftest import MARKED_ID, MARKED_NAME, MARKUP, SPEAKERS
from tests.server.running import running


class Reader:
    """`faults` has every console error, dialog, and request for anything but the document."""

    def __init__(self, browser, url):
        self.page, self.url, self.faults = browser.new_page(), url, []
        self.page.set_default_timeout(90_000)
        self.page.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("dialog", lambda dialog: self.faults.append(dialog.message))
        self.page.on("request", lambda r: r.url.startswith(url) or self.faults.append(r.url))
        self.page.goto(url)

    def open(self, address):
        self.page.evaluate("(address) => { location.hash = address }", address)
        return self.arrived(address)

    def arrived(self, address):
        self.page.wait_for_selector(f'body[data-page="{address}"] main[aria-busy=false]')
        return self.page.locator("main")

    def figure(self, title):
        found = self.page.locator("figure", has=self.page.locator("h3", has_text=title))
        found.scroll_into_view_if_needed()
        found.and_(self.page.locator(".drawn")).wait_for()
        return found

    def point_at(self, mark):
        box = mark.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)

    def click_on(self, mark):
        self.point_at(mark)
        self.page.wait_for_selector(".chart.leads")
        self.page.mouse.down()
        self.page.mouse.up()

    def column(self, number):
        return self.page.locator(f".listing td:nth-child({number})").all_inner_texts()


@pytest.fixture(scope="module")
def opened(browser, report):
    return Reader(browser, report.as_uri())


@pytest.fixture
def reader(opened):
    opened.open("overview")
    yield opened
    faults, opened.faults[:] = list(opened.faults), []
    assert not faults


def test_every_page_draws_fits_a_phone_and_keeps_markup_as_text(reader):
    page, marked = reader.page, quote(MARKED_ID, safe="")
    page.set_viewport_size({"width": 375, "height": 700})
    for name in (*MAIN_PAGES, f"text/{marked}", f"arguments/{marked}"):
        main = reader.open(name)
        page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
        page.evaluate(
            "Promise.all([...document.querySelectorAll('figure')].map(drawn)).then(Boolean)"
        )
        assert main.locator("figure").count() == main.locator("figure.drawn").count()
        assert not main.locator("img, svg a, a[href*='x.test']").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, name
        if name not in ("overview", "validity", "dynamics"):
            assert "</script><img" in main.inner_text(), name
    assert MARKED_NAME in main.locator(".timeline .chart").text_content()
    page.set_viewport_size({"width": 1280, "height": 720})


def test_the_table_sorts_filters_and_leads_to_the_evidence(reader, finished):
    page = reader.page
    page.get_by_role("link", name="Discussions").click()
    reader.arrived("discussions")
    page.get_by_role("button", name="C-DQI").click()
    indices = sorted((each.cdqi for each in finished.scored.transcripts), reverse=True)
    assert reader.column(2) == list(map(figure, indices))
    page.get_by_role("searchbox").fill("=1? ROADS")
    assert reader.column(1) == [MARKED_ID]
    page.locator(".listing td:nth-child(2) a").click()
    unit = reader.arrived(f"text/{quote(MARKED_ID, safe='')}").locator(".unit").first
    assert "item0x0" in unit.inner_text() and "As Quarrender" not in unit.inner_text()
    unit.locator("summary").first.click()
    assert f"As Quarrender says {MARKUP}" in unit.inner_text()


def test_dots_lead_to_their_discussions(reader):
    reader.open("scores")
    reader.click_on(reader.figure("by committee").locator(".point").last)
    reader.arrived("discussions")
    assert sorted(reader.column(1)) == [MARKED_ID, "sitting2", "sitting4", "sitting6"]
    reader.open("scores")
    reader.click_on(reader.figure("over time").locator(".trace").first.locator(".point").last)
    reader.page.wait_for_selector('body[data-page^="text/sitting"]')


def test_titles_are_shown_and_searched(browser, tmp_path):
    for name, title in (("a", f"Bridges {MARKUP}"), ("b", "Schools")):
        said = f"We have to talk about the matter of {name} and what should be done with it."
        (tmp_path / f"{name}.csv").write_text(f"speaker,title,text\nAnn,{title},{said}\n")
    study = Study(tmp_path / "study")
    study.add([tmp_path / "a.csv", tmp_path / "b.csv"])
    reader = Reader(browser, study.report(tmp_path / "r.html").path.as_uri())
    reader.open("discussions").get_by_role("searchbox").fill("bridges")
    assert reader.column(1) == [f"a\nBridges {MARKUP}"]
    reader.page.close()
    assert not reader.faults


def test_disagreements_filter_by_category(reader):
    main = reader.open("codebook")
    kind = main.locator(".case").first.get_attribute("data-kind")
    main.locator("select").select_option({"respect": "reasons", "reasons": "respect"}[kind])
    assert not main.locator(f".case[data-kind={kind}]:visible").count()
    main.locator("select").select_option(kind)
    main.locator(".case summary").first.click()
    assert "is of grade" in main.locator(".case").first.inner_text()


def test_the_timeline_answers_to_pointing_clicking_and_choosing(reader, finished):
    [discussion] = finished.traced.transcripts.only(["sitting1"])
    main = reader.open("arguments/sitting1")
    first = discussion.arguments[discussion.narratives[0].arguments[0]]
    timeline = reader.figure("Who argued")
    assert timeline.locator(".point").count() == len(discussion.arguments)
    box = timeline.locator(".point").nth(discussion.measures.outliers)  # those are drawn first
    reader.point_at(box)
    reader.page.wait_for_selector("#tooltip")
    told = reader.page.locator("#tooltip").inner_text()
    for each in (first.speaker, SPEAKERS[first.speaker], "minority", "Ohio", first.key_point):
        assert each in told
    reader.click_on(box)
    assert first.text in main.locator("#reading").inner_text()

    card = main.locator(f"button[data-narrative='{first.narrative}']")
    box_colour = box.locator("path").evaluate("(e) => getComputedStyle(e).fill")
    assert box_colour == card.evaluate("(e) => getComputedStyle(e).borderTopColor")
    card.click()
    timeline.locator(".trace[style*='opacity: 0.1']").first.wait_for()
    own = discussion.narratives[first.narrative - 1].arguments
    assert main.locator(".argument:not([hidden])").count() == len(own)


def test_a_figure_downloads_as_svg(reader):
    reader.open("arguments/sitting1")
    with reader.page.expect_download() as download:
        reader.figure("Who argued").get_by_role("button").click()
    assert download.value.suggested_filename == "who-argued-what-and-when.svg"
    words = "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    assert MARKED_NAME in words and "Narrative 1" in words


def test_a_text_that_did_not_fit_says_where_to_find_it(reader):
    assert "cdqi serve" in reader.open("text/absent").inner_text()


def test_uploading_a_transcript(browser, finished, tmp_path):
    [debate] = write_debates(tmp_path / "debate", count=1).iterdir()
    with running(finished.folder) as url:
        reader = Reader(browser, url)
        page = reader.page
        assert "item1x0" in reader.open("text/sitting1").inner_text()
        page.get_by_role("link", name="Upload").click()
        page.locator("input[type=file]").set_input_files(debate)
        page.wait_for_selector(".turns")
        assert page.locator(".turns p").count() == 24
        page.get_by_role("link", name="Trace the arguments").click()
        assert reader.figure("Who argued").locator(".point").count() == 12
        assert page.locator("button.narrative").count() == 3

        reader.open("upload")
        hebrew = "speaker,text\nדנה,OECD אמר שאנחנו צריכים לבנות את הגשר.\n"
        hebrew += "יוסי,אני לא מסכים איתך בכלל.\n"
        file = {"name": "ועדה.csv", "mimeType": "text/csv", "buffer": hebrew.encode()}
        page.locator("input[type=file]").set_input_files(file)
        assert page.locator(".turns span").first.evaluate("(e) => e.matches(':dir(rtl)')")
        page.close()
    assert not reader.faults
