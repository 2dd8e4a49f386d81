"""Writers keep what their format can hold, count the rest, and leave no half-written file."""

import io
import random
from dataclasses import replace

import pytest

from asp_hf.formats import atomic_write, read_documents, write_documents
from asp_hf.formats.writing import FILE_FORMATS
from asp_hf.processing.document import DataError, Document, Relation, Span

STORY = Document.from_words(
    [["Ana", "left", "Oslo", "Bank"], ["She", "waved"]],
    id="story_2",
    entities=[Span(0, 3, "PER", 0.9), Span(9, 18, "ORG"), Span(9, 13, "LOC")],
    relations=[Relation(0, 1, "Left")],
    clusters=[[Span(0, 3), Span(19, 22)]],
    speakers=[Span(0, 18, "Bo")],
)
LAYERS = {
    "jsonl": ("entities", "relations", "clusters"),
    "dygie": ("entities", "relations", "clusters"),
    "spert": ("entities", "relations"),
    "conll": ("entities",),
    "conll2012": ("clusters",),
}


def written(documents, format):
    stream = io.StringIO()
    lost = write_documents(documents, stream, format)
    return stream.getvalue(), lost


def round_trip(documents, format, folder):
    lost = write_documents(documents, folder / "copy", format)
    return list(read_documents(folder / "copy")), lost


def labels(document, layer):
    """A layer as a set that depends neither on order nor on spacing."""

    def place(span):
        return *(len("".join(document.text[:offset].split())) for offset in (span.start, span.end)), span.type

    entities = list(map(place, document.entities))
    return {
        "entities": set(entities),
        "relations": {(entities[link.head], entities[link.tail], link.type) for link in document.relations},
        "clusters": {frozenset(map(place, cluster)) for cluster in document.clusters},
    }[layer]


def random_document(generator):
    """Raw text, with spans that nest, cross and cut through words."""
    text = (
        "".join(generator.choices(["ab", "é", "上海", " ", "\n", "#", "(", "|", "-", "_", "O", '"', "🙂"], k=30)) + "."
    )
    letters = [index for index, character in enumerate(text) if not character.isspace()]
    bounds = sorted({tuple(sorted(generator.choices(letters, k=2))) for _ in range(generator.randrange(1, 7))})
    spans = [Span(first, last + 1) for first, last in bounds]
    return Document(
        text,
        entities=[replace(span, type=generator.choice(["A", "B-x"])) for span in spans],
        relations=[Relation(*generator.choices(range(len(spans)), k=2), "R") for _ in range(3)],
        clusters=[[span] for span in spans],
    )


def test_conll():
    text, _ = written([Document.from_words([["Hi"]]), STORY], "conll")
    assert text.replace("\t", " ") == (
        "Hi O O\n\n-DOCSTART- O O\n\nAna B-PER O\nleft O O\nOslo B-ORG B-LOC\nBank I-ORG O\n\nShe O O\nwaved O O\n\n"
    )


def test_conll2012():
    rows = written([STORY], "conll2012")[0].replace("\t", " ").splitlines()
    assert rows[:2] == ["#begin document (story); part 002", "story 2 0 Ana - * - - - Bo * (0)"]
    assert rows[-4:] == ["story 2 0 She - * - - - - * (0)", "story 2 1 waved - * - - - - * -", "", "#end document"]


def test_dygie():
    assert written([STORY], "dygie")[0] == (
        '{"doc_key": "story_2", "dataset": "default", '
        '"sentences": [["Ana", "left", "Oslo", "Bank"], ["She", "waved"]], '
        '"ner": [[[0, 0, "PER"], [2, 3, "ORG"], [2, 2, "LOC"]], []], "relations": [[[0, 0, 2, 3, "Left"]], []], '
        '"clusters": [[[0, 0], [4, 4]]], "speakers": [["Bo", "Bo", "Bo", "Bo"], ["-", "-"]]}\n'
    )


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("jsonl", {}),
        ("dygie", {"probabilities": 1}),
        ("spert", {"probabilities": 1, "clusters": 1, "speakers": 1, "sentence breaks": 1}),
        ("conll", {"probabilities": 1, "clusters": 1, "speakers": 1, "relations": 1, "ids": 1}),
        ("conll2012", {"entities": 3, "relations": 1}),
    ],
)
def test_losses_are_counted(format, expected):
    assert written([STORY], format)[1] == expected


@pytest.mark.parametrize("format", LAYERS)
def test_random_documents_keep_their_labels(format, tmp_path):
    generator = random.Random(0)
    documents = [random_document(generator) for _ in range(150)]
    copies, _ = round_trip(documents, format, tmp_path)
    for layer in LAYERS[format]:
        assert [labels(copy, layer) for copy in copies] == [labels(document, layer) for document in documents]


@pytest.mark.parametrize("format", FILE_FORMATS)
def test_no_documents(format, tmp_path):
    assert round_trip([], format, tmp_path) == ([], {})


def test_jsonl_holds_any_string(tmp_path):
    document = Document("\ufeff\0 \ud800 \u2028 \r\n Łódź")
    assert round_trip([document], "jsonl", tmp_path) == ([document], {})
    assert len(written([document], "jsonl")[0].splitlines()) == 1


def test_spans_that_do_not_fit_the_words_are_reported(tmp_path):
    entities = [Span(0, 4, "LOC"), Span(8, 9, "GAP"), Span(8, 12, "ACT")]
    document = Document("Osloites won.", entities=entities, relations=[Relation(0, 1, "R"), Relation(0, 2, "R")])
    (copy,), lost = round_trip([document], "spert", tmp_path)
    assert (copy.text, [copy.text_of(entity) for entity in copy.entities]) == ("Oslo ites won .", ["Oslo", "won"])
    assert copy.relations == [Relation(0, 1, "R")]
    assert lost == {
        "words that a span cuts through, which were split": 1,
        "spans without a word": 1,
        "relations of spans without a word": 1,
        "white space at the edge of spans": 1,
        "the spacing of texts": 1,
    }


def test_a_span_keeps_its_sentences_together(tmp_path):
    document = Document.from_words([["St", "."], ["Olav"], ["Yes"]], entities=[Span(0, 9, "PER")])
    (copy,), lost = round_trip([document], "conll", tmp_path)
    assert (copy.entities, copy.sentences) == (document.entities, [Span(0, 9), Span(10, 13)])
    assert lost == {"sentence breaks inside a span": 1}


def test_crossing_mentions_of_one_cluster_are_not_garbled(tmp_path):
    document = Document.from_words([list("abcd")], clusters=[[Span(0, 5), Span(2, 7)], [Span(4, 7)]])
    (copy,), lost = round_trip([document], "conll2012", tmp_path)
    assert copy.clusters == [[Span(0, 5)], [Span(4, 7)]]
    assert lost == {"mentions that cross another of their cluster": 1}


@pytest.mark.parametrize("types", [["PER", "NP"], ["NP", "PER"]])
def test_noun_phrases_are_not_taken_for_syntax(types, tmp_path):
    document = Document.from_words([["Ana", "left"]], entities=[Span(0, 3, name) for name in types])
    assert round_trip([document], "conll", tmp_path) == ([document], {})


def test_a_word_that_would_read_as_a_byte_order_mark_is_counted(tmp_path):
    (copy,), lost = round_trip([Document.from_words([["\ufeff", "a"]])], "conll", tmp_path)
    assert (copy.text, lost.total()) == ("_ a", 1)


def test_a_failure_leaves_the_old_file(tmp_path):
    def failing():
        yield STORY
        raise DataError("bad input")

    (tmp_path / "out").write_text("old")
    with pytest.raises(DataError):
        write_documents(failing(), tmp_path / "out")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "new" / "out"
    with atomic_write(path) as stream:
        stream.write("Łódź\n")
        stream.flush()
        assert not path.exists()
    assert path.read_bytes() == "Łódź\n".encode()
