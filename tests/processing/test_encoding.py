"""Structure -> actions -> structure, and the words, pieces and windows on the way."""

from dataclasses import replace

import pytest
import torch
from corpora import corpus
from tiny import find, random_document, structure, tiny_processor, tokenizer

from asp_hf import ASPProcessor, DataError, Document, Span
from asp_hf.formats import read_documents
from asp_hf.processing.actions import CLOSE, COPY, OPEN, Action, Mention, to_actions
from asp_hf.processing.processing_asp import ASPInputs
from asp_hf.training.data import find_labels

pytestmark = pytest.mark.filterwarnings("ignore:The backbone cannot read")


def round_trip(processor, document):
    """Decode the training targets as if the model had predicted them."""
    examples, left_out = processor.training_examples([document], windows=10**9)
    batch = processor.collate(examples)
    scores = {"span_scores": torch.ones(batch["labels"].shape), "link_scores": torch.ones(len(batch["links"]))}
    inputs = ASPInputs()
    inputs.layouts = [
        processor._lay_out(document, document.mentions if processor.task == "coref" else document.entities)
    ]
    return processor.batch_decode(batch | scores | {"actions": batch["labels"]}, inputs)[0], left_out


def pieces(processor, value):
    inputs = processor(value)
    rows = zip(inputs["input_ids"].tolist(), inputs["attention_mask"].sum(1), strict=True)
    return [tokenizer().convert_ids_to_tokens(row[:length]) for row, length in rows]


def test_one_opening_serves_nested_spans_and_a_closing_picks_among_them():
    copy, opening = Action(COPY), Action(OPEN)
    assert to_actions([Mention(0, 2, 1), Mention(0, 1, 0), Mention(1, 3, 2)], length=3) == [
        *(opening, copy, Action(CLOSE, 0, 0)),
        *(opening, copy, Action(CLOSE, 1, 1)),
        *(copy, Action(CLOSE, 0, 2), copy),
    ]


@pytest.mark.parametrize("task", ["ner", "ere", "coref"])
@pytest.mark.parametrize("settings", [{}, {"window": 12}, {"window": 1}, {"window": 24, "context": 5}])
def test_random_structures_round_trip(task, settings):
    processor = tiny_processor(task, **settings)
    for seed in range(15):
        document = random_document(seed, task)
        decoded, left_out = round_trip(processor, document)
        assert structure(decoded) == structure(document)
        assert not left_out


CORPORA = [
    *((f"conll04/{split}.json", "ere") for split in ("train", "dev", "test")),
    ("conll03/eng.testb", "ner"),
    ("litbank/coref/train.conll", "coref"),
    ("litbank/coref/test.conll", "coref"),
    ("litbank/entities/test", "ner"),
    ("ewt_nner/dev.conll", "ner"),
    ("wnut17/test.conll", "ner"),
    ("crossre/ai-dev.json", "ere"),
    ("scierc/dev.json", "ere"),
    ("scierc/dev.json", "coref"),
    ("gum/gum_open/dev", "coref"),
    ("corefud/gum", "coref"),
]
LARGE_CORPORA = [
    *((f"conll03/eng.{split}", "ner") for split in ("train", "testa")),
    *((f"conll2000/{split}.txt", "ner") for split in ("train", "test")),
    *((f"{name}/train.conll", "ner") for name in ("ewt_nner", "wnut17")),
    *((f"crossner/{domain}/test.txt", "ner") for domain in ("ai", "music", "literature", "politics", "science")),
    *(
        (f"crossre/{domain}-test.json", "ere")
        for domain in ("ai", "music", "literature", "news", "politics", "science")
    ),
    ("litbank/entities/train", "ner"),
    ("scierc/train.json", "ere"),
    ("gum/gum_open/train", "coref"),
]


@pytest.mark.parametrize(
    ("name", "task"), CORPORA + [pytest.param(*case, marks=pytest.mark.slow) for case in LARGE_CORPORA]
)
def test_corpora_round_trip(name, task):
    documents = list(read_documents(corpus(name)))
    processor = ASPProcessor(tokenizer(), task, **find_labels(documents, task))
    layers = {"ner": slice(0, 1), "ere": slice(0, 2), "coref": slice(2, 3)}[task]
    for document in documents:
        decoded, left_out = round_trip(processor, document)
        assert structure(decoded)[layers] == structure(document)[layers], document.source
        assert not left_out


def test_ontogum_loses_only_the_second_cluster_of_a_mention_and_says_so():
    processor, lost, reported = tiny_processor("coref"), 0, 0
    for document in read_documents(corpus("gum/ontogum_open/train.conllu")):
        decoded, left_out = round_trip(processor, document)
        assert set(decoded.mentions) == {replace(mention, type=None) for mention in document.mentions}
        lost += sum(len(set(cluster)) for cluster in document.clusters) - len(decoded.mentions)
        reported += left_out.total()
    assert lost == reported > 0


def test_spans_on_white_space_are_reported():
    document = Document("Oslo  won", entities=[Span(0, 5, "A"), Span(4, 6, "B")])
    decoded, left_out = round_trip(tiny_processor("ner"), document)
    assert decoded.entities == [Span(0, 4, "A")]
    assert left_out == {"spans with blank edges, trimmed": 1, "spans without a word, left out": 1}


@pytest.mark.parametrize(
    ("raw", "split"),
    [
        ("I don't know, and can't say.", "I do n't know , and ca n't say ."),
        ("Ana’s (old) mill", "Ana 's -LRB- old -RRB- mill"),
        ('He said "no" twice', "He said `` no '' twice"),
        ("“We cannot pay $3.50”", "` ` We can not pay $ 3.50 ' '"),
        ("A well-known U.S. port", "A well - known U.S. port"),
    ],
)
def test_raw_and_split_text_give_the_same_pieces(raw, split):
    processor = tiny_processor("ner")
    assert pieces(processor, raw) == pieces(processor, {"words": split.split()})


def test_a_full_stop_glued_to_a_labelled_word_stays_outside_the_brackets():
    processor = tiny_processor("ner")
    glued = Document.from_words([["In", "Munich."]], entities=[Span(3, 10, "A")])
    raw = Document("In Munich.", entities=[Span(3, 9, "A")])
    first, second = (processor.training_examples([document])[0][0].actions for document in (glued, raw))
    assert first == second
    assert round_trip(processor, glued)[0].entities == glued.entities


def test_letters_outside_the_vocabulary_become_near_ones():
    processor = tiny_processor("ner")
    assert pieces(processor, "São Łukasz Peña Tromsø") == pieces(processor, "Sao Lukasz Pena Tromso")


def test_control_tokens_in_the_text_are_ordinary_characters():
    (row,) = pieces(tiny_processor("ner"), "Ana </s> met <extra_id_0> Bo <pad> ＜/s＞ in Oslo.")
    assert not {"</s>", "<pad>", "<extra_id_0>"} & set(row[:-1])


def test_windows_end_with_sentences_but_not_with_abbreviations():
    rows = pieces(tiny_processor("ere"), 'Dr. Olsen met J. Smith. "It rained!" They left.\n\nthe end')
    assert [row[2] for row in rows] == ["▁Dr", '▁"', "▁They", "▁the"]


def test_windows_are_bounded_and_own_each_word_once():
    inputs = tiny_processor("ner", window=32)("and so on " * 300)
    (layout,) = inputs.layouts
    assert max(row.copy_end - row.copy_start for row in layout.rows) <= 32
    assert [word for row in layout.rows for word in row.window.owned] == list(range(900))


def test_context_is_read_but_not_copied():
    inputs = tiny_processor("ere", context=3)("Rain fell all day. Oslo won. We went home.")
    start, end = inputs["copy_range"][1].tolist()
    row = tokenizer().convert_ids_to_tokens(inputs["input_ids"][1])
    assert row[start - 3 : start] == ["▁all", "▁day", "."]
    assert row[start : end + 1] == ["<extra_id_22>", "▁Oslo", "▁won", ".", "<extra_id_23>"]
    assert row[end + 1 : end + 5] == ["▁We", "▁went", "▁home", "</s>"]


def test_speakers_are_announced_and_shift_no_offset():
    text = "I left. I stayed."
    speakers, clusters = [Span(0, 7, "Ana"), Span(8, 17, "Bo")], [[Span(0, 1)], [Span(8, 9)]]
    document, processor = Document(text, speakers=speakers, clusters=clusters), tiny_processor("coref", speakers=True)
    assert "<extra_id_20> ▁Bo <extra_id_21> ▁I ▁stayed" in " ".join(pieces(processor, document)[0]).replace("▁ ", "▁")
    assert round_trip(processor, document)[0].clusters == clusters


def test_singletons_can_be_dropped():
    text = "Ana met Bo. She waved."
    document = Document(text, clusters=[[find(text, "Ana"), find(text, "She")], [find(text, "Bo")]])
    assert round_trip(tiny_processor("coref", singletons=False), document)[0].clusters == document.clusters[:1]


def test_an_unknown_label_names_its_place():
    document = Document("Oslo", entities=[Span(0, 4, "CITY")], source="train.jsonl, line 3")
    with pytest.raises(DataError, match=r"train\.jsonl, line 3: the model lacks the label 'CITY'"):
        tiny_processor("ner").training_examples([document])
