import random
from collections import defaultdict
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

import pytest

from asp_hf.processing.document import DataError, Document, Relation, Span
from asp_hf.render import render

TEXT = "Ana joined Oslo University. She left it."
ANA, OSLO, UNIVERSITY = Span(0, 3, "PER"), Span(11, 15, "LOC"), Span(11, 26, "ORG")
SHE, IT = Span(28, 31), Span(37, 39)


@dataclass
class Node:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    def find(self, tag=None):
        for child in self.children:
            if isinstance(child, Node):
                if tag in (None, child.tag):
                    yield child
                yield from child.find(tag)

    def one(self, tag):
        [node] = self.find(tag)
        return node

    def text(self, without=None):
        kept = (child for child in self.children if isinstance(child, str) or child.tag != without)
        return "".join(child if isinstance(child, str) else child.text(without) for child in kept)


class StrictParser(HTMLParser):
    """Builds a tree, and fails on tags that do not nest."""

    def __init__(self):
        super().__init__()
        self.stack = [Node("root", {})]

    def handle_starttag(self, tag, attrs):
        node = Node(tag, dict(attrs))
        self.stack[-1].children.append(node)
        if tag not in ("meta", "input"):
            self.stack.append(node)

    def handle_endtag(self, tag):
        assert self.stack.pop().tag == tag

    def handle_data(self, data):
        self.stack[-1].children.append(data)


def parse(html):
    parser = StrictParser()
    parser.feed(html)
    [root] = parser.stack
    return root


def show(*arguments, **options):
    return parse(render(*arguments, **options).html)


def highlighted(page):
    """The words of each mark, with its pieces put together."""
    words = defaultdict(str)
    for mark in page.find("mark"):
        words[int(mark.attributes["data-mark"])] += mark.text(without="small")
    return dict(words)


def tips(page, tag):
    return sorted(
        node.attributes["data-tip"] for node in page.one("article").find(tag) if "data-tip" in node.attributes
    )


def relations(page):
    words = highlighted(page)
    notes = (note.attributes for note in page.find("button") if "data-head" in note.attributes)
    return [(words[int(note["data-head"])], words[int(note["data-tail"])], note["data-tip"]) for note in notes]


@pytest.mark.parametrize("seed", range(20))
def test_nested_and_crossing_spans_cover_exactly_their_words(seed):
    generator = random.Random(seed)
    spans = [Span(*sorted(generator.sample(range(len(TEXT) + 1), 2)), f"T{index}") for index in range(12)]
    page = show(Document(TEXT, entities=spans))
    assert page.one("p").text(without="small") == TEXT
    assert highlighted(page) == {index: TEXT[span.start : span.end] for index, span in enumerate(spans)}
    assert sorted(label.text() for label in page.one("p").find("small")) == sorted(span.type for span in spans)


def test_a_span_shows_both_of_its_labels_or_none():
    page = show(Document(TEXT, entities=[ANA, replace(ANA, type="LOC"), SHE]))
    assert highlighted(page) == {0: "Ana", 1: "Ana", 2: "She"}
    assert [label.text() for label in page.one("p").find("small")] == ["PER", "LOC"]


def test_relations_point_at_their_arguments_and_carry_probabilities():
    entities = [replace(UNIVERSITY, score=0.0), replace(ANA, score=0.987)]
    page = show(Document(TEXT, entities=entities, relations=[Relation(1, 0, "Work_For", 0.5)]))
    assert relations(page) == [("Ana", "Oslo University", "Work_For · probability 0.50")]
    assert tips(page, "mark") == ["ORG · probability 0.00", "PER · probability 0.99"]


def test_mentions_of_a_cluster_share_a_key_and_take_keyboard_focus():
    marks = list(show(Document(TEXT, clusters=[[ANA, SHE], [UNIVERSITY, IT]])).find("mark"))
    assert [mark.attributes["data-clusters"] for mark in marks] == ["1", "2", "1", "2"]
    assert all(mark.attributes["tabindex"] == "0" for mark in marks)


def test_a_type_keeps_its_colour_across_documents():
    page = show(Document(TEXT, entities=entities) for entities in ([ANA, OSLO], [OSLO]))
    person, place, same_place = (mark.attributes["style"] for mark in page.find("mark"))
    assert person != place == same_place


def test_line_breaks_are_kept():
    page = show(Document("Ferries leave New\r\nYork\n\n\tdaily.", entities=[Span(14, 23, "LOC")]))
    assert page.one("p").text(without="small") == "Ferries leave New\nYork\n\n\tdaily."
    assert show(Document("One.\fTwo.\vThree.")).one("p").text() == "One.\nTwo.\nThree."


@pytest.mark.parametrize("brackets", ["\u2068\u2069", "\u202a\u202c", "\u202b\u202c", "\u2067\u2069"])
def test_direction_brackets_stay_in_the_text_and_out_of_the_lists(brackets):
    text = "Ana".join(brackets) + " left."
    page = show(Document(text, entities=[Span(0, 4, "PER")], relations=[Relation(0, 0, "Is")]))
    assert page.one("p").text(without="small") == text
    assert [quote.text() for quote in page.one("footer").find("bdi")] == ["Ana", "Ana"]


@pytest.mark.parametrize("against_gold", [False, True])
@pytest.mark.parametrize("words", ["<script>alert(1)</script>", '"><img src=x>', "' &amp; <!--", "$script ${x}"])
def test_markup_stays_text(words, against_gold):
    def document(label):
        entities = [Span(0, len(words), label)]
        return Document(words, id=words, entities=entities, relations=[Relation(0, 0, label)])

    page = show(document(words), document(words + "!") if against_gold else None)
    assert not list(page.find("img"))
    assert "alert" not in page.one("script").text()
    assert page.one("h2").text() == page.one("p").text(without="small") == words
    assert page.one("p").one("small").text().startswith(words)
    assert tips(page, "mark")[0].startswith(words)


@pytest.mark.parametrize("character", ["\0", "\x1b", "\x9b", "\u202e", "\ud800"])
def test_control_characters_and_surrogates_become_visible(character):
    text = f"a{character}b"
    html = render(Document(text, id=text, entities=[Span(0, 3, text)], relations=[Relation(0, 0, text)])).html
    assert character not in html
    assert highlighted(parse(html)) == {0: "a\ufffdb"}


def test_the_page_is_self_contained():
    page = show(Document(TEXT, entities=[ANA]))
    assert not [node for node in page.find() if {"src", "href"} & node.attributes.keys()]
    assert "url(" not in page.one("style").text()


def test_a_notebook_gets_the_same_page_in_a_frame_of_its_own():
    view = render(Document('"Ana" & <Bo>', entities=[Span(1, 4, "PER")]))
    [frame] = parse(view._repr_html_()).find()
    assert (frame.tag, frame.attributes["srcdoc"]) == ("iframe", view.html)


def test_nothing_to_show():
    assert not list(show([], []).find("article"))
    assert show(Document("")).one("p").text() == ""


def test_entities_against_gold():
    predicted = Document(TEXT, entities=[ANA, replace(OSLO, type="ORG"), replace(SHE, type="PER")])
    page = show(predicted, Document(TEXT, entities=[UNIVERSITY, OSLO, ANA]))
    errors = ["ORG · missed", "ORG · wrong type · gold: LOC", "PER · spurious"]
    assert tips(page, "mark") == sorted([*errors, "PER · correct"])
    assert tips(page, "button") == errors


def test_one_of_two_labels_is_missed_rather_than_wrong():
    page = show(Document(TEXT, entities=[OSLO]), Document(TEXT, entities=[replace(OSLO, type="ORG"), OSLO]))
    assert tips(page, "mark") == ["LOC · correct", "ORG · missed"]


@pytest.mark.parametrize(
    ("entities", "found", "symmetric", "expected"),
    [
        ([UNIVERSITY, ANA], [Relation(1, 0, "At")], (), ["At · correct"]),
        ([ANA], [], (), ["At · missed"]),
        ([ANA, OSLO], [Relation(0, 1, "At")], (), ["At · spurious", "At · missed"]),
        ([ANA, UNIVERSITY], [Relation(0, 1, "Owns")], (), ["Owns · wrong type · gold: At"]),
        ([ANA, UNIVERSITY], [Relation(1, 0, "At")], (), ["At · wrong link · reversed"]),
        ([ANA, UNIVERSITY], [Relation(1, 0, "At")], ["At"], ["At · correct"]),
        ([ANA, replace(UNIVERSITY, type="LOC")], [Relation(0, 1, "At")], (), ["At · wrong type · argument type"]),
    ],
)
def test_relations_against_gold(entities, found, symmetric, expected):
    gold = Document(TEXT, entities=[ANA, UNIVERSITY], relations=[Relation(0, 1, "At")])
    page = show(Document(TEXT, entities=entities, relations=found), gold, symmetric=symmetric)
    assert [tip for _, _, tip in relations(page)] == expected


@pytest.mark.parametrize(
    ("clusters", "errors"),
    [
        ([[IT, Span(11, 26)], [SHE, Span(0, 3)]], []),
        ([[ANA, SHE, IT], [UNIVERSITY]], ["#1 · wrong link · gold: #2"]),
        ([[ANA], [SHE], [UNIVERSITY, IT]], ["#3 · wrong link · gold: #1"]),
        ([[ANA, SHE], [OSLO, IT]], ["#2 · missed", "#2 · spurious"]),
    ],
)
def test_clusters_against_gold(clusters, errors):
    page = show(Document(TEXT, clusters=clusters), Document(TEXT, clusters=[[ANA, SHE], [UNIVERSITY, IT]]))
    assert tips(page, "button") == errors


def test_filters_count_documents_apart_from_errors():
    gold = Document(TEXT, entities=[ANA, OSLO])
    page = show([gold, Document(TEXT, entities=[SHE])], [gold, gold])
    rows = {
        row.attributes["aria-label"]: {
            label.one("bdi").text(): label.one("small").text() for label in row.find("label")
        }
        for row in page.one("nav").find("div")
    }
    assert rows == {"Documents": {"all": "2", "with errors": "1"}, "Errors": {"missed": "2", "spurious": "1"}}


def test_the_error_page_has_the_scores():
    page = show(Document(TEXT, entities=[ANA, replace(SHE, type="PER")]), Document(TEXT, entities=[ANA]))
    assert page.one("summary").text().strip() == "Entities precision 50.0, recall 100.0, F1 66.7"
    [row, *_] = page.one("tbody").find("tr")
    assert [cell.text() for cell in row.children] == ["PER", "50.0", "100.0", "66.7", "1"]


def test_gold_without_labels_has_errors_but_no_scores():
    page = show(Document(TEXT, entities=[ANA]), Document(TEXT))
    assert tips(page, "mark") == ["PER · spurious"]
    assert not list(page.find("table"))


@pytest.mark.parametrize(
    ("entities", "relation", "struck", "meaning"),
    [
        ([ANA, UNIVERSITY], Relation(0, 1, "Owns"), ["Owns"], "the predicted type, struck out"),
        ([ANA, UNIVERSITY], Relation(1, 0, "At"), [], "gold points the other way"),
        ([ANA, replace(UNIVERSITY, type="LOC")], Relation(0, 1, "At"), [], "entities has the wrong type"),
    ],
)
def test_only_a_wrong_relation_label_is_struck_out_and_the_page_explains_it(entities, relation, struck, meaning):
    gold = Document(TEXT, entities=[ANA, UNIVERSITY], relations=[Relation(0, 1, "At")])
    page = show(Document(TEXT, entities=entities, relations=[relation]), gold)
    [note] = (button for button in page.find("button") if "data-arc" in button.attributes)
    assert [label.text() for label in note.find("del")] == struck
    assert meaning in page.one("ul").text()


def test_results_of_pipelines_show_like_documents():
    def span(start, end, **fields):
        return {"word": TEXT[start:end], "start": start, "end": end, "score": 0.5, **fields}

    ner = [span(0, 3, entity_group="PER"), span(11, 26, entity_group="ORG")]
    ere = {"entities": ner, "relations": [{"type": "At", "head": 0, "tail": 1, "score": 0.25}]}
    coref = {"clusters": [[span(0, 3), span(28, 31)]]}
    assert tips(show({"text": TEXT, "entities": ner}), "mark") == ["ORG · probability 0.50", "PER · probability 0.50"]
    assert relations(show([{"text": TEXT, **ere}])) == [("Ana", "Oslo University", "At · probability 0.25")]
    assert highlighted(show(iter([{"text": TEXT, **coref}]))) == {0: "Ana", 1: "She"}
    assert tips(show(Document(TEXT), {"text": TEXT, "entities": ner}), "mark") == [
        "ORG · probability 0.50 · missed",
        "PER · probability 0.50 · missed",
    ]


@pytest.mark.parametrize("result", [TEXT, {"entities": []}, [{"start": 0, "end": 3}], [[{"start": 0, "end": 3}]]])
def test_a_result_without_its_text_is_refused(result):
    with pytest.raises(DataError, match=r"item 1: .* with its text"):
        render(result)


def test_gold_must_be_for_the_same_texts():
    with pytest.raises(DataError, match="2 gold, 1 predicted"):
        render(Document(TEXT), [Document(TEXT)] * 2)
    with pytest.raises(DataError, match="line 3: the gold text differs"):
        render(Document(TEXT), Document("Go.", source="gold.jsonl, line 3"))


def test_nesting_may_be_deeper_than_the_recursion_limit():
    entities = [Span(0, end) for end in range(1, 1501)]
    assert render(Document("a" * 1500, entities=entities)).html.count("</mark>") == 1500
