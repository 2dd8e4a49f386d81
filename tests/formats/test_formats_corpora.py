"""The public corpora read to the counts that were measured on them independently, and survive conversion."""

import pytest
from corpora import corpus

from asp_hf.formats import read_documents, write_documents


def large(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


ENTITIES = ("sentences", "words", "entities")
RELATIONS = ("sentences", "words", "entities", "relations")
DOCUMENTS = ("documents", "sentences", "words", "entities")
COREFERENCE = ("documents", "sentences", "words", "mentions", "clusters")
UNSEGMENTED = ("documents", "words", "mentions", "clusters")
SCIERC = ("documents", "sentences", "words", "entities", "relations", "clusters")

COUNTS = [
    ("conll04/train.json", RELATIONS, (922, 26_525, 3_377, 1_283)),
    ("conll04/dev.json", RELATIONS, (231, 6_993, 893, 343)),
    ("conll04/test.json", RELATIONS, (288, 8_336, 1_079, 422)),
    large("conll03/eng.train", DOCUMENTS, (946, 14_041, 203_621, 23_499)),
    large("conll03/eng.testa", DOCUMENTS, (216, 3_250, 51_362, 5_942)),
    ("conll03/eng.testb", DOCUMENTS, (231, 3_453, 46_435, 5_648)),
    large("conll2000/train.txt", ENTITIES, (8_936, 211_727, 106_978)),
    ("conll2000/test.txt", ENTITIES, (2_012, 47_377, 23_852)),
    large("litbank/coref/train.conll", COREFERENCE, (80, 6_755, 169_456, 23_218, 6_344)),
    ("litbank/coref/dev.conll", COREFERENCE, (10, 927, 20_438, 3_053, 776)),
    ("litbank/coref/test.conll", COREFERENCE, (10, 880, 20_638, 2_832, 807)),
    large("litbank/entities/train", ENTITIES, (6_755, 169_456, 11_186)),
    ("litbank/entities/dev", ENTITIES, (927, 20_438, 1_463)),
    large("litbank/entities/test", ENTITIES, (880, 20_638, 1_263)),
    ("litbank/brat/entities", ("documents", "entities"), (3, 381)),
    ("litbank/brat/coref", ("documents", "relations"), (3, 6)),
    ("uner/en_ewt-ud-dev.iob2", DOCUMENTS, (318, 2_001, 25_149, 966)),
    large("uner/en_ewt-ud-test.iob2", DOCUMENTS, (316, 2_077, 25_097, 1_088)),
    ("uner/en_pud-ud-test.iob2", DOCUMENTS, (397, 1_000, 21_176, 1_075)),
    large("ewt_nner/train.conll", ENTITIES, (12_543, 204_609, 10_708)),
    ("ewt_nner/dev.conll", ENTITIES, (2_002, 25_150, 1_554)),
    large("ewt_nner/test.conll", ENTITIES, (2_077, 25_097, 1_714)),
    ("wnut17/train.conll", ENTITIES, (3_394, 62_730, 1_975)),
    large("wnut17/dev.conll", ENTITIES, (1_009, 15_733, 836)),
    large("wnut17/test.conll", ENTITIES, (1_287, 23_394, 1_079)),
    ("crossre/*-train.json", RELATIONS, (668, 22_230, 3_264, 2_394)),
    large("crossre/*-dev.json", RELATIONS, (2_151, 72_751, 11_018, 8_199)),
    large("crossre/*-test.json", RELATIONS, (2_446, 82_216, 12_643, 9_168)),
    large("scierc/train.json", SCIERC, (350, 1_861, 45_412, 5_598, 3_219, 720)),
    ("scierc/dev.json", SCIERC, (50, 275, 6_521, 811, 455, 100)),
    ("scierc/test.json", SCIERC, (100, 551, 13_401, 1_685, 974, 195)),
    large("gum/ontogum_open/train.conllu", COREFERENCE, (84, 3_707, 76_760, 9_127, 2_285)),
    ("gum/ontogum_open/dev.conllu", COREFERENCE, (12, 438, 10_631, 1_234, 296)),
    ("gum/ontogum_open/test.conllu", COREFERENCE, (12, 491, 10_972, 1_307, 352)),
    large("gum/ontogum_open/conll/train", UNSEGMENTED, (84, 76_760, 9_127, 2_285)),
    ("gum/ontogum_open/conll/dev", UNSEGMENTED, (12, 10_631, 1_234, 296)),
    large("gum/ontogum_open/conll/test", UNSEGMENTED, (12, 10_972, 1_307, 352)),
    large("gum/gum_open/train", UNSEGMENTED, (84, 76_760, 22_330, 12_665)),
    ("gum/gum_open/dev", UNSEGMENTED, (12, 10_631, 2_993, 1_589)),
    large("gum/gum_open/test", UNSEGMENTED, (12, 10_972, 3_142, 1_809)),
    ("gum/ontogum_restricted/dev", UNSEGMENTED, (18, 17_488, 2_584, 561)),
    large("gum/ontogum_restricted/test", UNSEGMENTED, (18, 17_425, 2_274, 506)),
    ("corefud/gum", COREFERENCE, (6, 272, 5_992, 1_666, 885)),
    ("crossner/ai", ("sentences", "entities"), (100 + 350 + 431, 532 + 1_549 + 1_809)),
    large("crossner/music", ("sentences", "entities"), (100 + 380 + 465, 648 + 2_679 + 3_336)),
    large("crossner/literature", ("sentences", "entities"), (100 + 400 + 416, 541 + 2_130 + 2_266)),
    large("crossner/politics", ("sentences", "entities"), (200 + 541 + 651, 1_304 + 3_482 + 4_209)),
    large("crossner/science", ("sentences", "entities"), (200 + 450 + 543, 1_075 + 2_538 + 3_089)),
]


def read_corpus(pattern, **options):
    folder, _, rest = pattern.partition("/")
    paths = sorted(corpus(folder).glob(rest))
    return [document for path in paths for document in read_documents(path, **options)]


def count(documents, layer):
    return len(documents) if layer == "documents" else sum(len(getattr(document, layer)) for document in documents)


def structure(document):
    """The labels of a document, whatever order they are listed in."""
    entities = document.entities
    relations = {(entities[link.head], entities[link.tail], link.type) for link in document.relations}
    return document.text, set(entities), relations, set(map(frozenset, document.clusters))


@pytest.mark.parametrize(("pattern", "layers", "expected"), COUNTS)
def test_counts(pattern, layers, expected):
    documents = read_corpus(pattern)
    assert tuple(count(documents, layer) for layer in layers) == expected


def test_named_columns_give_a_tag_for_every_word_and_every_chunk():
    documents = read_corpus("conll2000/test.txt", columns="word,pos,chunk")
    layers = [entity.type.partition(":")[0] for document in documents for entity in document.entities]
    assert (layers.count("pos"), layers.count("chunk")) == (47_377, 23_852)


def test_two_encodings_of_ontogum_agree():
    from_conllu = read_corpus("gum/ontogum_open/test.conllu")
    from_conll = read_corpus("gum/ontogum_open/conll/test")
    assert {each.id: structure(each) for each in from_conllu} == {each.id: structure(each) for each in from_conll}


@pytest.mark.slow
def test_two_encodings_of_litbank_agree():
    def cluster_texts(document):
        # Only the CoNLL files make singletons of predicates, as in "she is a young lady".
        return sorted(sorted(map(document.text_of, cluster)) for cluster in document.clusters if cluster[1:])

    from_conll = {document.id: document for document in read_corpus("litbank/coref/train.conll")}
    for document in read_corpus("litbank/brat/coref"):
        assert cluster_texts(document) == cluster_texts(from_conll[f"{document.id}_0"])


def test_corefud_mentions_that_are_not_spans_are_reported(caplog):
    read_corpus("corefud/format_cases")
    assert "TC-NCMB.key: discontinuous mentions skipped: 1" in caplog.text
    assert "TC-ZA.key: mentions on empty nodes skipped: 1" in caplog.text


@pytest.mark.parametrize(
    ("pattern", "format"),
    [
        ("scierc/dev.json", "jsonl"),
        ("scierc/dev.json", "dygie"),
        ("conll04/dev.json", "spert"),
        ("ewt_nner/dev.conll", "conll"),
        ("litbank/coref/dev.conll", "conll2012"),
        ("gum/ontogum_open/dev.conllu", "conll2012"),
    ],
)
def test_round_trip(pattern, format, tmp_path):
    documents = read_corpus(pattern)
    assert not write_documents(documents, tmp_path / "copy", format)
    copies = list(read_documents(tmp_path / "copy"))
    assert list(map(structure, copies)) == list(map(structure, documents))
    assert [(copy.sentences, copy.speakers) for copy in copies] == [(d.sentences, d.speakers) for d in documents]
