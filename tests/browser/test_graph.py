import math

import networkx as nx
import numpy as np
import pytest
from made_up_graphs import biographies, cast, corpus_like, graph_of
from scipy.spatial import KDTree

from asp_hf.render.graph_page import graph_page

from .conftest import fits_its_window, settle

# Records the canvas's last frame. Circles are nodes, and a filled path of three corners is an arrowhead. A label is the
# lines written about one origin, and its `points` run along the middle of each line.
SPY = """
let corners = 0, label;
const spies = {
    fillRect() { window.drawn = { words: [], nodes: [], radii: [], looks: [], arrows: 0, ground: this.fillStyle } },
    translate: (x, y) => drawn.words.push(label = { text: "", x, y, points: [] }),
    fillText(text, x, y) {
        const { width } = this.measureText(text);
        const left = x - width * { left: 0, center: 0.5, right: 1 }[this.textAlign];
        for (let along = 0; along <= width; along += 2) {
            const point = this.getTransform().transformPoint({ x: left + along, y });
            label.points.push([point.x, point.y]);
        }
        Object.assign(label, { text: `${label.text} ${text}`.trim(), ink: this.fillStyle });
    },
    arc: (x, y, radius) => drawn.nodes.push([x, y]) && drawn.radii.push(radius),
    beginPath: () => (corners = 0),
    lineTo: () => corners++,
    fill: () => (drawn.arrows += corners === 2),
    stroke() { drawn.looks.push(`${this.strokeStyle} ${this.getLineDash().length ? this.getLineDash() : ""}`) },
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
    graph.edges["Halden", "Oslo", 0]["evidence"][0].update(document="report.pdf", page=3)
    return graph


def words(page):
    return {word["text"]: word for word in drawn(page)["words"]}


def click(page, x, y):
    page.locator("canvas").click(position={"x": x, "y": y})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def is_in_sight(locator):
    box, window = locator.bounding_box(), locator.page.viewport_size
    return box["y"] >= 0 and box["y"] + box["height"] <= window["height"]


def assert_nothing_is_covered(drawing):
    points = np.concatenate([word["points"] for word in drawing["words"]])
    gaps, _ = KDTree(points).query(drawing["nodes"])
    assert (gaps > drawing["radii"]).all()
    owners = np.repeat(range(len(drawing["words"])), [len(word["points"]) for word in drawing["words"]])
    close = KDTree(points).query_pairs(8, output_type="ndarray")
    assert (owners[close[:, 0]] == owners[close[:, 1]]).all()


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
    assert page.locator("cite").all_inner_texts() == ["0.txt", "report.pdf, page 3"]
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    page.get_by_label("nodes without edges").check()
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
    assert page.locator("#shown").inner_text() == "3 of 5 nodes, 2 of 3 edges"
    page.get_by_label("married to").uncheck()
    assert words(page).keys() == {"Zoë Berg", "founded", "Halden"}
    page.get_by_label("company").uncheck()
    assert page.locator("#shown").inner_text() == "0 of 5 nodes, 0 of 3 edges"
    page.locator("#search").fill("oslo")
    assert page.locator("h3").inner_text() == "1 node found"
    page.get_by_label("place").uncheck()
    assert page.locator("h3").inner_text() == "No node found; the filters hide 1"
    press(page, "Reset")
    assert page.locator("#shown").inner_text() == "4 of 5 nodes, 3 edges"
    assert words(page).keys() >= {"Zoë Berg", "Tom Reed", "Halden", "Oslo"}


def test_the_score_that_is_shown_is_the_score_that_is_filtered(show):
    page = show(graph_of(dict.fromkeys("ABC", "x"), [("A", "r", "B", 0.876), ("B", "r", "C", 0.874)]))
    page.get_by_label("Least score").fill("0.88")
    assert page.locator("#panel li .aside").all_inner_texts() == ["score 0.88"]


def test_the_search_ignores_strokes_and_the_kind_of_apostrophe(show):
    names = {"soren": "Søren", "lukasz": "Łukasz", "o'brien": "O\u2019Brien", "strauss": "Strauß", "al hajj": "al-Hajj"}
    page = show(graph_of(dict.fromkeys(names.values(), "person"), []))
    for query, name in names.items():
        page.locator("#search").fill(query)
        assert listed(page) == [name]


@pytest.mark.parametrize(
    ("width", "height", "names", "types"), [(1920, 950, 85, 70), (1366, 650, 70, 30), (390, 844, 30, 0)]
)
def test_it_opens_on_what_is_connected_and_every_type_can_be_told(show, width, height, names, types):
    graph = biographies()
    page = show(graph, width=width, height=height)
    drawing, kinds = drawn(page), set(nx.get_edge_attributes(graph, "type").values())
    assert len(drawing["nodes"]) == len(graph) - nx.number_of_isolates(graph)
    box = page.locator("canvas").bounding_box()
    assert (np.ptp(drawing["nodes"], axis=0) > (0.7 * box["width"], 0.7 * box["height"])).all()
    assert sum(word["text"] in graph for word in drawing["words"]) >= names
    assert sum(word["text"] in kinds for word in drawing["words"]) >= types
    assert {name for name, degree in graph.degree if degree > 5} <= words(page).keys()
    assert len(set(drawing["looks"][: graph.number_of_edges()])) == len(kinds) == 15
    assert_nothing_is_covered(drawing)
    assert fits_its_window(page)
    if width > 800:
        assert all(is_in_sight(label) for label in page.locator("#filters label").all())


def test_no_name_in_sight_is_lost_by_zooming_in(show):
    graph = biographies()
    page = show(graph, width=800, height=600)
    box = page.locator("canvas").bounding_box()
    for _ in range(3):
        middle = {
            name
            for name, word in words(page).items()
            if name in graph and abs(word["x"] / box["width"] - 0.5) < 0.2 > abs(word["y"] / box["height"] - 0.5)
        }
        page.keyboard.press("+")
        assert set() < middle <= words(page).keys()


def test_pointing_at_a_dot_picks_its_node(show):
    page = show(corpus_like(600), width=1280, height=800)
    picked = page.evaluate(
        """() => drawn.nodes.map(([x, y]) => {
            const canvas = document.querySelector("canvas"), { left, top } = canvas.getBoundingClientRect();
            canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: left + x, clientY: top + y }));
            return canvas.title;
        })"""
    )
    assert len(set(picked)) == len(picked) == 580


def test_a_chosen_edge_shows_its_type_however_short_it_is(show):
    kind = "is a wholly owned subsidiary of"
    graph = graph_of({"A": "x", "B": "x"}, [("A", kind, "B", 0.5)])
    page = show(graph, width=240, height=500)
    page.locator("#panel li button").click()
    assert any(text.startswith(kind[:15]) for text in words(page))


def test_the_lists_follow_the_filters_and_name_the_sources(show):
    page = show(firm())
    assert page.locator("h1").inner_text() == page.title() == "Graph of 0.txt, 1.txt, report.pdf and 2 more"
    page.get_by_label("founded").uncheck()
    page.get_by_label("married to").uncheck()
    press(page, "Nodes")
    assert page.locator("#panel li .aside").all_inner_texts() == ["1 edge"] * 2 + ["0 edges"] * 3
    press(page, "Sources")
    assert page.locator(".source").last.text_content() == "report.pdf0 nodes · 1 edge"


@pytest.mark.parametrize("width", [1280, 390])
def test_going_back_keeps_the_place(show, width):
    page = show(biographies(), width=width, height=650)
    press(page, "Nodes")
    page.get_by_text("Show more").click()
    name, row = listed(page)[60], page.locator("#panel li button").nth(60)
    row.click()
    assert all(is_in_sight(page.locator(part).first) for part in ("#back", "h2", "#panel li button"))
    page.locator("#panel li button").first.click()
    page.locator("#back").click()
    assert page.locator("h2").inner_text() == name
    page.keyboard.press("Escape")
    assert is_in_sight(row)
    assert page.locator(":focus > bdi").first.inner_text() == name


def test_a_printout_is_light_and_has_every_edge_with_its_sentence(show, tmp_path):
    pdfplumber = pytest.importorskip("pdfplumber")
    graph = biographies()
    page = show(graph, color_scheme="dark")
    page.locator("#panel li button").first.click()
    before = drawn(page)["nodes"]
    page.pdf(path=tmp_path / "graph.pdf")
    with pdfplumber.open(tmp_path / "graph.pdf") as pdf:
        text = "".join("".join(each.extract_text().split()) for each in pdf.pages)
        assert np.asarray(pdf.pages[0].to_image(30).original.convert("L")).mean() > 225
    assert all(edge["evidence"][0]["text"].replace(" ", "") in text for *_, edge in graph.edges(data=True))
    assert drawn(page)["nodes"] == before


def test_a_character_network_shows_who_matters(show):
    page = show(cast())
    drawing = drawn(page)
    assert drawing["arrows"] == 0
    assert max(drawing["radii"]) > 3 * min(drawing["radii"])
    assert drawing["nodes"][np.argmax(drawing["radii"])] == node_near(page, "Valjean")
    page.get_by_label("Least sentences").fill("20")
    assert page.locator("#panel li").all_text_contents() == [
        "Valjean appears with ↔ Cosette31 sentences",
        "Cosette appears with ↔ Marius21 sentences",
    ]
    press(page, "Nodes")
    assert page.locator("#panel li").first.text_content() == "Valjean person158 mentions"


def test_the_map_pans_and_zooms(show):
    page = show(firm())
    (x, y), other = node_near(page, "Oslo"), node_near(page, "Halden")
    top = page.locator("canvas").bounding_box()["y"]
    page.mouse.move(x, top + y)
    page.mouse.down()
    page.mouse.move(x + 30, top + y + 20)
    page.mouse.up()
    page.keyboard.press("ArrowLeft")
    moved = node_near(page, "Oslo")
    assert math.dist(moved, (x + 90, y + 20)) < 1
    assert not page.locator("blockquote").count()
    page.mouse.move(moved[0], top + moved[1])
    page.mouse.wheel(0, 150)
    assert math.dist(node_near(page, "Oslo"), moved) < 1
    assert math.dist(node_near(page, "Halden"), moved) < 0.8 * math.dist(other, (x, y))
    page.get_by_role("button", name="Fit").click()
    assert node_near(page, "Oslo") == [x, y]
    page.keyboard.press("ArrowLeft")
    assert math.dist(node_near(page, "Oslo"), (x + 60, y)) < 1


def test_markup_stays_text_on_a_dark_phone(show):
    name = '</script><!--<img src=x>"$body' + "W" * 60
    graph = graph_of({name: name, "Bo": "person"}, [(name, name, "Bo", 0.5)])
    page = show(graph, width=320, height=640, has_touch=True, color_scheme="dark")
    word = words(page)["Bo"]
    assert min(bytes.fromhex(word["ink"][1:])) > 200
    page.locator("canvas").tap(position={"x": word["x"], "y": word["y"]})
    assert page.locator("blockquote div").inner_text() == f"{name} {name} Bo."
    assert fits_its_window(page)
    page.locator("#back").tap()
    assert page.locator("#filters bdi").all_inner_texts().count(name) == 2
    assert fits_its_window(page)


def test_two_thousand_nodes_are_drawn_with_their_hubs_named_and_nothing_covered(show):
    graph = corpus_like(2000)
    page = show(graph)
    assert len(drawn(page)["nodes"]) == 2000 - nx.number_of_isolates(graph)
    assert set(sorted(graph, key=graph.degree)[-5:]) <= words(page).keys()
    for _ in range(3):
        assert len(drawn(page)["words"]) > 8
        assert_nothing_is_covered(drawn(page))
        page.keyboard.press("+")
        page.keyboard.press("+")
