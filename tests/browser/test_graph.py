import math
from itertools import combinations

import networkx as nx
import pytest
from made_up_graphs import corpus_like, graph_of

from asp_hf.render.graph_page import graph_page

from .conftest import fits_its_window, settle

# Records the canvas's last frame. Circles are nodes, and a filled path without a circle is an arrowhead.
SPY = """
let isCircle = false;
const spies = {
    fillRect: () => (window.drawn = { words: [], nodes: [], arrows: 0 }),
    fillText(text, x, y) {
        drawn.words.push({ text, x, y, width: this.measureText(text).width, ink: this.fillStyle });
    },
    arc: (x, y) => drawn.nodes.push([x, y]) && (isCircle = true),
    beginPath: () => (isCircle = false),
    fill: () => (drawn.arrows += !isCircle),
};
for (const [name, spy] of Object.entries(spies)) {
    const original = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...values) {
        spy.apply(this, values);
        original.apply(this, values);
    };
}
"""


@pytest.fixture
def show(visit):
    return lambda graph, **options: visit(graph_page(graph), script=SPY, **options)


def drawn(page):
    settle(page)
    return page.evaluate("drawn")


def firm():
    types = {"Zoë Berg": "person", "Tom Reed": "person", "Halden": "company", "Oslo": "place", "Rome": "place"}
    facts = [
        ("Zoë Berg", "founded", "Halden", 0.9),
        ("Zoë Berg", "married to", "Tom Reed", 0.7),
        ("Halden", "based in", "Oslo", 0.55),
    ]
    graph = graph_of(types, facts)
    graph.nodes["Halden"]["aliases"] = ["Halden Mills AS"]
    graph.nodes["Rome"]["mentions"] = [{"document": 7, "start": 16, "end": 20}]
    graph.nodes["Rome"]["evidence"] = [{"document": 7, "start": 10, "end": 21, "text": "🙂\r\nTo Rome."}]
    return graph


def words(page):
    return {word["text"]: word for word in drawn(page)["words"]}


def click(page, x, y):
    page.locator("canvas").click(position={"x": x, "y": y})


def node_near(page, name):
    drawing = drawn(page)
    [word] = (word for word in drawing["words"] if word["text"] == name)
    return min(drawing["nodes"], key=lambda node: math.dist(node, (word["x"], word["y"])))


def listed(page):
    return page.locator("#panel li button > bdi:first-child").all_inner_texts()


def test_a_click_on_a_node_or_an_edge_shows_its_sentences(show):
    page = show(firm())
    assert drawn(page)["arrows"] == 2
    (x1, y1), (x2, y2) = node_near(page, "Zoë Berg"), node_near(page, "Halden")
    click(page, 0.8 * x1 + 0.2 * x2, 0.8 * y1 + 0.2 * y2)
    assert page.locator("blockquote").all_text_contents() == ["Zoë Berg founded Halden.0.txt"]
    assert page.locator("mark").all_inner_texts() == ["Zoë Berg", "Halden"]
    assert "score 0.90" in page.locator("#panel").inner_text()
    click(page, x2, y2)
    assert page.locator("blockquote div").all_inner_texts() == ["Zoë Berg founded Halden.", "Halden based in Oslo."]
    page.keyboard.press("Escape")
    click(page, *node_near(page, "Rome"))
    assert (page.locator("mark").inner_text(), page.locator("cite").inner_text()) == ("Rome", "document 7")


def test_the_keyboard_reaches_a_sentence_through_the_search(show):
    page = show(firm())
    for query, found in (("ZOE", ["Zoë Berg"]), ("nobody", []), ("mills hal", ["Halden"])):
        page.locator("canvas").press("/")
        page.keyboard.insert_text(query)
        assert listed(page) == list(words(page)) == found
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("blockquote div").all_inner_texts() == ["Halden based in Oslo."]


def test_filters_combine(show):
    page = show(firm())
    page.get_by_label("Least score").fill("0.7")
    assert page.locator("#shown").inner_text() == "5 nodes, 2 of 3 edges"
    page.get_by_label("married to").uncheck()
    page.get_by_label("nodes without edges").uncheck()
    assert words(page).keys() == {"Zoë Berg", "founded", "Halden"}
    page.get_by_label("company").uncheck()
    assert page.locator("#shown").inner_text() == "0 of 5 nodes, 0 of 3 edges"
    page.locator("#search").fill("oslo")
    assert page.locator("h3").inner_text() == "No node found; the filters hide 1"


def test_a_character_network_is_filtered_by_shared_sentences(show):
    graph = firm()
    nx.set_edge_attributes(graph, dict(zip(graph.edges, (9, 4, 1), strict=True)), "weight")
    nx.set_edge_attributes(graph, True, "symmetric")
    page = show(graph)
    page.get_by_label("Least shared sentences").fill("5")
    assert page.locator("#shown").inner_text() == "5 nodes, 1 of 3 edges"
    assert drawn(page)["arrows"] == 0


def test_the_map_pans_and_zooms(show):
    page = show(firm())
    (x, y), other = node_near(page, "Oslo"), node_near(page, "Halden")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y + 20)
    page.mouse.up()
    page.keyboard.press("ArrowLeft")
    moved = node_near(page, "Oslo")
    assert math.dist(moved, (x + 90, y + 20)) < 1
    assert not page.locator("blockquote").count()
    page.mouse.move(*moved)
    page.mouse.wheel(0, 150)
    assert math.dist(node_near(page, "Oslo"), moved) < 1
    assert math.dist(node_near(page, "Halden"), moved) < 0.8 * math.dist(other, (x, y))
    page.get_by_role("button", name="Fit").click()
    assert node_near(page, "Oslo") == [x, y]


def test_markup_stays_text_on_a_dark_phone(show):
    name = '</script><!--<img src=x>"$body' + "W" * 60
    graph = graph_of({name: name, "Bo": "person"}, [(name, name, "Bo", 0.5)])
    page = show(graph, width=320, height=640, has_touch=True, color_scheme="dark")
    word = words(page)["Bo"]
    assert min(bytes.fromhex(word["ink"][1:])) > 200
    page.locator("canvas").tap(position={"x": word["x"], "y": word["y"]})
    page.get_by_text("Filters").tap()
    assert page.locator("blockquote div").inner_text() == f"{name} {name} Bo."
    assert page.locator("#filters bdi").all_inner_texts().count(name) == 2
    assert fits_its_window(page)


def test_two_thousand_nodes_are_all_drawn_and_their_names_never_overlap(show):
    graph = corpus_like(2000)
    page = show(graph)
    assert len(drawn(page)["nodes"]) == 2000
    hub = max(graph, key=graph.degree)
    assert hub == listed(page)[0] in words(page)
    for _ in range(3):
        shown = drawn(page)["words"]
        assert len(shown) > 15
        for a, b in combinations(shown, 2):
            assert abs(a["x"] - b["x"]) > (a["width"] + b["width"]) / 2 or abs(a["y"] - b["y"]) > 12
        page.keyboard.press("+")
        page.keyboard.press("+")
    page.get_by_text("Show more").click()
    assert len(listed(page)) == 80
