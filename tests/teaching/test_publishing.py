"""The book and the slides in Chromium, opened from disk with every outside request blocked."""

import re
import subprocess
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

import pytest
from classroom_tools import command
from jupyterlab_driver import chromium

from coursekit.checking import bank
from coursekit.syllabus import workbook
from coursekit.teaching.publishing.book import build_book
from coursekit.teaching.publishing.notebooks import read
from coursekit.workspace import populate

pytestmark = pytest.mark.slow

LESSONS = bank.names()
NOT_PROSE = r"(?sm)```.*?```|\$\$.*?\$\$|\$.*?\$|\{.*?\}|^\|[^\n]*"
TWO_SITTINGS = ("09", "11", "13", "19")
RAW_TEX = r"""() => {
    const copy = document.querySelector("article, .slides, body").cloneNode(true);
    const errors = [...copy.querySelectorAll(".katex-error, .katex [style*='#cc0000']")];
    copy.querySelectorAll(".katex, pre, code, script").forEach((node) => node.remove());
    return [...errors.map((node) => node.textContent), ...(copy.textContent.match(/.*(\$|\\[a-z(\[]).*/g) ?? [])];
}"""
OVERFLOW = """() => Reveal.getSlides().flatMap((slide, number) => {
    Reveal.slide(number, 0, 99);
    const kinds = ".ck-body > *, .ck-text > *, .katex-html > .base, td, img, .ck-player";
    const parts = [...slide.querySelectorAll(kinds)];
    const boxes = parts.map((part) => part.getBoundingClientRect()).filter((box) => box.width);
    const spills = boxes.some((box) => box.left < 0 || box.right > 1280 || box.bottom > 720);
    const cut = [...slide.querySelectorAll("pre")].some((pre) => pre.scrollWidth > pre.clientWidth + 2);
    const scale = slide.firstChild.getBoundingClientRect().width / slide.firstChild.offsetWidth;
    return spills || cut || scale < 0.6 ? [`${number}: ${slide.innerText.slice(0, 60)}`] : [];
})"""
CUT_OFF_UNMARKED = """async () => {
    await document.fonts.ready;
    for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
    return [...document.querySelectorAll("article :is(div.math, .pst-scrollable-table-container)")]
        .filter((node) => node.checkVisibility() && node.scrollWidth > node.clientWidth + 2)
        .filter((node) => !node.matches(".ck-scrolls"))
        .map((node) => node.textContent);
}"""


@pytest.fixture(scope="module")
def browser(program):
    program("npm"), program("chromium")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def book(browser, tmp_path_factory):
    out = tmp_path_factory.mktemp("book")
    assert build_book(workbook(), out) == []
    return out


@pytest.fixture(scope="module")
def decks(browser, tmp_path_factory):
    command("slides", "--out", out := tmp_path_factory.mktemp("slides"))
    return out


@contextmanager
def opened(browser, path, width=1280, height=720, query=""):
    page, faults = browser.new_page(viewport={"width": width, "height": height}, offline=True), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.goto(path.as_uri() + query)
    yield page
    assert page.evaluate(RAW_TEX) == [] and faults == []
    page.close()


def picture(explorer):
    explorer.locator(".ck-player").scroll_into_view_if_needed()
    return explorer.evaluate(
        """async (root) => {
            // A player draws only once the browser has told it that it is in view.
            await new Promise((told) => new IntersectionObserver(told).observe(root));
            for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
            const drawn = [...root.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL());
            return drawn.join() + root.querySelector(".ck-readouts").innerHTML;
        }"""
    )


def try_every_control(explorer):
    if explorer.locator(".ck-play").is_visible():
        explorer.locator(".ck-scrubber").fill("200")
    start, slider = picture(explorer), explorer.locator(".ck-controls input")
    assert len(start) > 5000, "a blank box"
    ends = set()
    for end in ("0", slider.get_attribute("max")):
        slider.fill(end)
        ends.add(picture(explorer))
    assert len(ends) == 2
    *presets, reset = explorer.locator(".ck-presets button").all()
    seen = set()
    for button in [*presets, reset]:
        button.dispatch_event("click")
        seen.add(picture(explorer))
    assert len(seen) >= len(presets) and picture(explorer) == start
    for guess in explorer.locator(".ck-guesses button").all()[:1]:
        guess.click()
        assert picture(explorer) != start and "You said" in explorer.inner_text()


@pytest.mark.parametrize(
    "name",
    [f"{kind}/{lesson}" for kind in ("notebooks", "exercises") for lesson in LESSONS]
    + ["index", "glossary", "formulas", "api"],
)
@pytest.mark.one_in(5)
def test_a_page_of_the_book_on_a_phone(browser, book, name):
    with opened(browser, book / f"{name}.html", width=390, height=800) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert (
            page.evaluate("[...document.images].filter(i => !i.naturalWidth || !i.alt).length") == 0
        )
        assert page.evaluate(CUT_OFF_UNMARKED) == []
        assert bool(page.locator(".ck-recorded").count()) == name.startswith("notebooks")
        if name.startswith("exercises"):
            count = len(bank.questions_of(name.partition("/")[2]))
            assert (
                page.locator("details:not([open]) > summary:text-is('Solution')").count() >= count
            )


@pytest.mark.one_in(14)
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_books_explorers_work_on_a_phone_with_the_machine_in_view(browser, book, lesson):
    with opened(browser, book / f"notebooks/{lesson}.html", width=390, height=800) as page:
        for explorer in page.locator(".ck-recorded").all():
            explorer.locator(".ck-controls input").evaluate("e => e.scrollIntoView({block: 'end'})")
            assert explorer.locator("canvas:visible").first.bounding_box()["y"] >= 0
            try_every_control(explorer)


def test_every_formula_of_the_book_renders_strictly(browser, book):
    pages = "".join(path.read_text("utf-8") for path in book.rglob("*.html"))
    formulas = {found[0] for found in re.finditer(r'(?s)<(span|div) class="math .*?</\1>', pages)}
    assert len(formulas) > 2000
    with opened(browser, book / "formulas.html") as page:
        page.evaluate(
            """html => {
                Object.assign(document.querySelector("article"), { hidden: true, innerHTML: html });
                typeset();
            }""",
            "".join(formulas),
        )
        assert page.locator("article .katex").count() == len(formulas)


def test_every_link_of_the_book_leads_somewhere(book):
    pages = {
        path: path.read_text("utf-8")
        for path in book.rglob("*.html")
        if "_static" not in path.parts
    }
    for path, text in pages.items():
        for link in map(urlsplit, set(re.findall(r'<a [^>]*href="([^"]+)"', text))):
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.exists(), (path.name, link)
                assert not link.fragment or f'id="{link.fragment}"' in pages[target], (
                    path.name,
                    link,
                )
        assert str(workbook()) not in text
    assert len(list(book.rglob("*.ipynb"))) == 3 * len(LESSONS)


def test_search_and_print(browser, book):
    with opened(browser, book / "search.html", query="?q=Stribeck") as page:
        page.locator(
            "#search-results li:has(a[href*='13-friction']) :text('Stribeck')"
        ).first.wait_for()
    for name in ("Mechanism", "check_working"):
        with opened(browser, book / "search.html", query=f"?q={name}") as page:
            page.locator(f"#search-results a[href*='api.html'][href$='.{name}']").first.wait_for()
    with opened(browser, book / "notebooks/07-crank-slider-dynamics.html") as page:
        page.emulate_media(media="print")
        assert page.locator(".ck-replaced").is_visible() and page.locator("article h1").is_visible()
        assert page.locator(".ck-recorded:visible, .bd-sidebar-primary:visible").count() == 0
        assert 5 < len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) < 25


def test_a_lesson_downloads_from_disk_and_the_glossary_has_each_term_once(browser, book):
    with opened(browser, book / "notebooks/03-free-body-elimination.html") as page:
        with page.expect_download() as started:
            page.get_by_text("Download this lesson").click()
        name = started.value.suggested_filename
        assert started.value.path().read_bytes() == (book / "notebooks" / name).read_bytes()
    with opened(browser, book / "glossary.html") as page:
        terms = page.locator("article p > strong:first-child").all_inner_texts()
        assert len({term.lower() for term in terms}) == len(terms) > 100


def test_a_book_without_solutions_replaces_an_earlier_build_and_no_other_file(browser, tmp_path):
    populate(source := tmp_path / "mine")
    for path in source.glob("notebooks/*"):
        if not path.name.startswith("03"):
            path.unlink()
    out, worked = tmp_path / "book", "Call that"
    sheet = source / "exercises/03-free-body-elimination.ipynb"
    sheet.write_bytes(sheet.read_bytes().replace(b"answer = ...", b"answer = 'my own'"))
    assert b"my own" in sheet.read_bytes()
    command("book", "--out", out, "--source", source)
    assert worked in (out / "exercises/03-free-body-elimination.html").read_text("utf-8")
    (out / "notes.txt").write_text("mine")
    command("book", "--out", out, "--source", source, "--no-solutions")
    files = [path for path in out.rglob("*") if path.is_file()]
    assert out / "notes.txt" in files and not any(worked.encode() in p.read_bytes() for p in files)
    for path in out.glob("*/*.ipynb"):
        assert not re.search(rb"answer = 'my own'|solutions/", path.read_bytes()), path.name
    assert "holds the book" in command("slides", "--out", out, code=1)
    (out / "index.html").write_text("edited")
    assert "Move it away" in command("book", "--out", out, code=1)


def test_a_missing_tool_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    assert "Install Node.js" in command("book", "--out", tmp_path, code=1)


@pytest.mark.parametrize("lesson", LESSONS)
@pytest.mark.one_in(7)
def test_a_deck(browser, decks, lesson):
    assert f"{lesson}.html" in (decks / "index.html").read_text("utf-8")
    with opened(browser, decks / f"{lesson}.html") as page:
        page.wait_for_selector(".reveal.ready")
        assert (
            "import " not in page.locator(".slides").text_content().replace("import control", "")
            or lesson < "01"
        )
        assert page.locator(".slides section:not(:has(aside.notes))").count() == 0
        assert page.locator(".slides .ck-text .ck-figure ~ .ck-printed").count() == 0
        timings = page.evaluate("Reveal.getSlides().map(slide => Number(slide.dataset.timing))")
        sittings = 2 if lesson[:2] in TWO_SITTINGS else 1
        assert 40 * 60 <= sum(timings) / sittings <= 60 * 60
        page.evaluate(
            "Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector('.ck-recorded')))"
        )
        explorer = page.locator(".present .ck-recorded")
        assert len(picture(explorer)) > 5000 and "You said" not in explorer.inner_text()
        explorer.locator(".ck-guesses button").first.click()
        picture(explorer)
        assert page.evaluate(OVERFLOW) == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_deck_is_authored_in_few_words(lesson):
    cells = read(workbook() / f"notebooks/{lesson}.ipynb").cells
    slides = [s for cell in cells for s in cell.metadata.get("slideshow", {}).get("slides", ())]
    prose = [re.sub(NOT_PROSE, " ", s.get("text", "")) for s in slides]
    assert slides and [text for text in prose if len(re.findall(r"\w[\w'’.-]*", text)) > 45] == []


def test_a_clicker_works_after_a_click_and_a_slide_prints_whole(browser, decks, program, tmp_path):
    with opened(browser, decks / "07-crank-slider-dynamics.html") as page:
        page.wait_for_selector(".reveal.ready")
        number = page.evaluate("Reveal.getSlides().findIndex(s => s.querySelector('.ck-recorded'))")
        for control in (".ck-controls input", ".ck-presets button"):
            page.evaluate("number => Reveal.slide(number, 0, 99)", number)
            page.locator(f".present {control}").first.click()
            page.keyboard.press("PageDown")
            assert page.evaluate("Reveal.getIndices().h") == number + 1
        count = page.evaluate("Reveal.getTotalSlides()")
        page.pdf(path=tmp_path / "deck.pdf", prefer_css_page_size=True)
    program("pdftotext")
    text = subprocess.check_output(["pdftotext", tmp_path / "deck.pdf", "-"], encoding="utf-8")
    pages = text.split("\f")[:-1]
    assert len(pages) == count and all(each.strip() for each in pages)
