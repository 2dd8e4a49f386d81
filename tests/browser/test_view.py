import io
import math
import random
import re
from dataclasses import replace
from itertools import combinations

import pytest

from asp_hf.processing.document import Document, Relation, Span
from asp_hf.render import render

from .conftest import fits_its_window, settle

PHONE = {"width": 320, "height": 640, "has_touch": True}


def marked(source, relations=()):
    """A document from text with `[words|label]` in it."""
    text, entities = "", []
    for plain, words, label in re.findall(r"([^[]*)(?:\[(.*?)\|(.*?)\])?", source):
        text += plain + words
        if words:
            entities.append(Span(len(text) - len(words), len(text), label, 0.9))
    return Document(text, entities=entities, relations=list(relations))


def jobs(numbers):
    """One sentence and one relation for each number, of uneven lengths so that arcs also run between lines."""
    sentences = (
        f"[Head{n}|person] has {'long ' * random.Random(n).randrange(9)}served [Tail{n}|firm]." for n in numbers
    )
    return marked(" ".join(sentences), [Relation(2 * n, 2 * n + 1, "serves", 0.25) for n in range(len(numbers))])


def lit(page):
    return page.locator("mark.lit").evaluate_all(
        "marks => marks.map(mark => [...mark.childNodes].find(node => node.nodeType === Node.TEXT_NODE).data)"
    )


def tip(page):
    return page.locator("#tip").inner_text() if page.locator("#tip").is_visible() else None


# Each line's letters and digits from left to right, without our labels.
VISUAL_ORDER = """element => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range(), lines = [[]];
    while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node.parentElement.closest("small, svg")) continue;
        [...node.data].forEach((character, index) => {
            range.setStart(node, index), range.setEnd(node, index + 1);
            if (character === "\\n") lines.push([]);
            if (/[\\p{L}\\d]/u.test(character)) lines.at(-1).push([range.getBoundingClientRect().x, character]);
        });
    }
    return lines.map(line => line.sort((a, b) => a[0] - b[0]).map(([, character]) => character).join(""));
}"""
MIXED = [
    ("ltr", "[محمد صلاح|PER] signed for [Liverpool|ORG]."),
    ("ltr", "[Marta Olsen|PER] hired [Tom Reed|PER]."),
    ("ltr", "The guests were [דוד כהן|PER], [Tom Reed|PER], [محمد صلاح|PER], [ليلى|PER] and [Ann|שם]."),
    ("rtl", "[Tim Cook|PER] قال إن [Apple|ORG] [Park|LOC] ستفتح في [دبي|LOC] عام [2020|DATE]."),
    ("rtl", "הם עברו אל [New York|LOC] or [Boston|LOC] בשנה שעברה."),
    ("ltr", "She quoted \u2067[דוד|PER] with [Ann|PER]\u2069 and \u202b[ليلى|PER] 12\u202c at length."),
]


def test_words_keep_the_order_that_they_have_in_plain_text(visit):
    plain = visit("<meta charset=utf-8>" + "".join(f"<p dir={way}>{marked(line).text}</p>" for way, line in MIXED))
    expected = [line.evaluate(VISUAL_ORDER)[0] for line in plain.locator("p").all()]
    document = marked("\n".join(line for _, line in MIXED), [Relation(0, 1, "at"), Relation(9, 11, "في")])
    page = visit(render(document).html)
    shown = page.locator(".text").evaluate(VISUAL_ORDER)
    assert shown == expected
    assert shown[1] == "MartaOlsenhiredTomReed"
    # A label that strayed from its words would leave its mark in two boxes.
    gaps = page.locator("mark").evaluate_all(
        """marks => marks.map(mark => {
            const boxes = [...mark.getClientRects()];
            return mark.getBoundingClientRect().width - boxes.reduce((sum, box) => sum + box.width, 0);
        })"""
    )
    assert max(gaps) < 1


def words_under(sheet, points):
    """The word of a PDF page that each point stands on."""
    words = [word for word in sheet.extract_words(x_tolerance=1) if word["text"].startswith(("Head", "Tail"))]
    for x, y in points:
        # A mark reaches past its word by the width of its label.
        yield from (word["text"] for word in words if 0 < word["top"] - y < 8 and word["x0"] < x < word["x1"] + 35)


def test_a_printout_has_every_arc_on_its_own_words(visit):
    pdfplumber = pytest.importorskip("pdfplumber")
    page = visit(render([jobs(range(40)), *(jobs([n]) for n in range(40, 60))]).html, width=1400)
    before = page.locator(".arc .line").first.get_attribute("d")
    printout = page.pdf(format="A4", margin=dict.fromkeys(("top", "right", "bottom", "left"), "12mm"))
    starts, arrowheads, text = [], [], ""
    with pdfplumber.open(io.BytesIO(printout)) as pdf:
        assert "Head39 person" not in pdf.pages[0].extract_text()  # So a page break falls inside a document.
        for sheet in pdf.pages:
            triangles = (shape for shape in sheet.curves if shape["fill"] and len(set(shape["pts"])) == 3)
            arrowheads += words_under(sheet, (shape["pts"][0] for shape in triangles))
            lines = (shape for shape in sheet.curves if shape["stroke"] and shape["path"][-1][0] != "h")
            starts += words_under(sheet, (shape["pts"][0] for shape in lines))
            text += sheet.extract_text()
    assert sorted(starts) == sorted(f"Head{n}" for n in range(60))
    assert sorted(arrowheads) == sorted(f"Tail{n}" for n in range(60))
    assert text.count("\N{RIGHTWARDS ARROW}") == 60
    settle(page)
    assert page.locator(".arc .line").first.get_attribute("d") == before


def test_arcs_that_pass_each_other_in_the_margin_keep_apart(visit):
    document = marked("\n".join(f"[w{n}|x]" for n in range(20)), [Relation(n, 19 - n, "r") for n in range(10)])
    edges = (
        visit(render(document).html)
        .locator(".arc .line")
        .evaluate_all("lines => lines.map(line => Math.round(line.getBoundingClientRect().right))")
    )
    assert len(set(edges)) == 10


def test_a_chosen_relation_lights_both_arguments_and_shows_its_own_score(visit):
    page = visit(render(jobs(range(3))).html, **PHONE)
    page.locator("footer button").nth(1).tap()
    assert (lit(page), tip(page)) == (["Head1", "Tail1"], "serves · probability 0.25")
    page.locator("mark").first.locator("small").tap()
    assert (lit(page), tip(page)) == (["Head0"], "person · probability 0.90")
    page.locator('.arc[data-arc="2"] text').tap()
    assert (lit(page), tip(page)) == (["Head2", "Tail2"], "serves · probability 0.25")


def story():
    document = marked("\n".join(f"[{('Ann', 'Bo')[n % 2]}|] spoke." for n in range(80)))
    return Document(document.text, clusters=[document.entities[::2], document.entities[1::2]])


def test_a_chosen_cluster_stays_lit_until_it_is_let_go(visit):
    page = visit(render(story()).html)
    page.locator("mark").nth(1).hover()
    assert set(lit(page)) == {"Bo"}
    page.locator("mark").first.click()
    page.mouse.wheel(0, 32)
    page.wait_for_function("() => scrollY === 32")
    page.locator("mark").nth(3).hover()
    assert set(lit(page)) == {"Ann"}
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    settle(page)
    assert (set(lit(page)), tip(page)) == ({"Ann"}, "#1 · probability 0.90 · 21 of 40 ← →")
    page.keyboard.press("Escape")
    assert lit(page) == []


def error_page(count=30):
    """Every document has one missed firm, and every third a person taken for a place too."""
    gold = [marked(f"[Head{n}|person] serves [Tail{n}|firm].") for n in range(count)]
    predicted = [marked(f"[Head{n}|{'person' if n % 3 else 'place'}] serves Tail{n}.") for n in range(count)]
    return render(predicted, gold).html


def test_the_focus_never_hides_under_the_bar(visit):
    page = visit(error_page(6), height=500)
    page.locator("footer button").last.focus()
    for _ in range(18):
        page.keyboard.press("Shift+Tab")
        settle(page)
        assert page.evaluate(
            """document.activeElement.getBoundingClientRect().top
                >= document.querySelector("nav").getBoundingClientRect().bottom"""
        )


def test_next_error_goes_on_from_where_the_reader_is(visit):
    page = visit(error_page())
    page.locator("nav").get_by_text("missed").click()
    button = page.locator("#next-error")
    button.click()
    button.click()
    assert lit(page) == ["Tail1"]
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    assert lit(page) == ["Tail2"]
    button.focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert lit(page) == ["Tail4"]
    page.locator("article").nth(20).evaluate("article => article.scrollIntoView()")
    settle(page)
    button.click()
    assert lit(page) == ["Tail20"]
    page.keyboard.press("Shift+N")
    assert lit(page) == ["Tail19"]


def test_a_type_narrows_the_documents_the_counts_and_the_errors_to_step_through(visit):
    page = visit(error_page())
    page.locator("header label", has_text="person").click()
    assert page.locator("nav label").all_inner_texts() == ["all\n30", "with errors\n10", "missed\n0", "wrong type\n10"]
    page.get_by_text("with errors").click()
    assert page.locator("article:visible").count() == 10
    assert page.locator("#shown").inner_text() == "10 of 30 documents"
    page.keyboard.press("n")
    page.keyboard.press("n")
    assert lit(page) == ["Head3"]
    page.get_by_text("all types").click()
    assert page.locator("article:visible").count() == 30


def test_a_phone_shows_whole_lists_and_fifty_labels_of_any_kind(visit):
    labels = [f"kind {n}" for n in range(46)] + ["all", '"]<b>', "unbroken" * 12, "a label of many words " * 5]
    document = jobs(range(25))
    document.entities = [replace(span, type=label) for span, label in zip(document.entities, labels, strict=True)]
    document.relations[0] = Relation(0, 1, labels[-1])
    page = visit(render([document, jobs([0])]).html, **PHONE)
    assert page.locator("article").first.bounding_box()["y"] < PHONE["height"]
    assert page.locator("footer").first.evaluate("list => list.scrollHeight === list.clientHeight")
    label = page.locator('.arc[data-arc="0"] text').first.bounding_box()
    assert 0 < label["x"] < label["x"] + label["width"] < PHONE["width"]
    page.get_by_text("more").tap()
    assert fits_its_window(page)
    assert min(page.locator("button, label").evaluate_all("nodes => nodes.map(node => node.offsetHeight)")) >= 44
    page.locator("label", has_text=labels[47]).tap()
    assert page.locator("article:visible mark:not(.aside)").all_text_contents() == ["Tail23" + labels[47]]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_first_twelve_clusters_differ_in_colour(visit, scheme):
    document = marked(" ".join(f"[w{n}|]" for n in range(12)))
    page = visit(render(Document(document.text, clusters=[[s] for s in document.entities])).html, color_scheme=scheme)
    fills = page.locator("mark").evaluate_all("marks => marks.map(mark => getComputedStyle(mark).backgroundColor)")
    polar = [map(float, re.fullmatch(r"oklch\((.*)\)", fill)[1].split()) for fill in fills]
    points = [(light, c * math.cos(math.radians(h)), c * math.sin(math.radians(h))) for light, c, h in polar]
    # In Oklab, a distance of about 0.02 is just noticeable.
    assert min(math.dist(*pair) for pair in combinations(points, 2)) > 0.04
